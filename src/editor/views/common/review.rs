//! The controls for the review status and the comments of one line, or of several at once.

use egui::{
    Align, Align2, Button, Color32, FontId, Frame, Label, Layout, Popup, Pos2, RichText, Sense,
    TextEdit, Ui, WidgetInfo, WidgetType,
};
use egui_phosphor::regular as icons;
use greenroom_model::Address;
use greenroom_model::definitions::{Comment, ReviewStatus};
use greenroom_ops::DraftEnd;
use greenroom_ops::review::{self, Review};

use crate::editor::labels::counted;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::Request;
use crate::editor::theme::{Colours, font, size};
use crate::editor::widgets::{self, Draft};

/// With less room than this beside the status, the Comment button shows only its icon.
const ROOM_FOR_A_LABEL: f32 = 130.0;

/// A glyph and its colour.
pub type Mark = (&'static str, Color32);

pub fn status_label(status: Option<ReviewStatus>) -> &'static str {
    status.map_or("No status", ReviewStatus::label)
}

pub fn status_mark(colours: &Colours, status: Option<ReviewStatus>) -> Mark {
    match status {
        None => (icons::CIRCLE_DASHED, colours.faint),
        Some(ReviewStatus::Draft) => (icons::NOTE_PENCIL, colours.muted),
        Some(ReviewStatus::Ready) => (icons::EYE, colours.speech),
        Some(ReviewStatus::NeedsWork) => (icons::WRENCH, colours.warning),
        Some(ReviewStatus::Final) => (icons::CHECK, colours.accent),
    }
}

pub fn comment_mark(colours: &Colours) -> Mark {
    (icons::CHAT, colours.code)
}

/// The marks for a line's status and for its open comments, each with its tooltip.
pub fn marks(colours: &Colours, review: &Review) -> Vec<(Mark, String)> {
    let status = review
        .status
        .map(|own| (status_mark(colours, Some(own)), format!("Review status: {}", own.label())));
    let open = Vec::from_iter(review.open_comments().map(signed));
    let comments = (!open.is_empty()).then(|| (comment_mark(colours), open.join("\n")));
    status.into_iter().chain(comments).collect()
}

/// Paints a line's marks to the left of `corner`, and returns the width that they take.
pub fn paint_marks(ui: &Ui, panel: &PanelContext<'_>, item: &Address, corner: Pos2) -> f32 {
    let (review, mut at) = (Review::of(panel.project, item).unwrap_or_default(), corner);
    for ((glyph, colour), words) in marks(panel.colours, &review) {
        let small = FontId { size: 13.0, ..font::icon() };
        let rect = ui.painter().text(at, Align2::RIGHT_TOP, glyph, small, colour);
        let response = ui.interact(rect, ui.next_auto_id().with((item, glyph)), Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, &words));
        response.on_hover_text(&words);
        at.x = rect.left() - 1.0;
    }
    corner.x - at.x
}

fn author(comment: &Comment) -> &str {
    comment.author.as_deref().unwrap_or("Somebody")
}

/// A comment with its author's name before it.
pub fn signed(comment: &Comment) -> String {
    format!("{}: {}", author(comment), comment.text)
}

/// What the text that is being typed will become.
#[derive(Clone, PartialEq)]
enum Purpose {
    NewComment(Vec<Address>),
    /// The comment at this position among a line's comments.
    Comment(Address, usize),
    Author,
}

/// The state of the controls in one view.
#[derive(Default)]
pub struct ReviewControls {
    typing: Option<(Purpose, Draft)>,
    /// Whether the field of `typing` has been drawn in this frame.
    is_shown: bool,
}

impl ReviewControls {
    /// Keeps what was typed if its field has gone out of sight. This must run in every frame.
    pub fn end_frame(&mut self, panel: &mut PanelContext<'_>) {
        let is_new = self.typing.as_ref().is_some_and(|(_, draft)| draft.is_new());
        if !std::mem::take(&mut self.is_shown) && !is_new {
            self.commit(panel, DraftEnd::Left);
        }
    }

    fn commit(&mut self, panel: &mut PanelContext<'_>, ending: DraftEnd) {
        let Some((purpose, Draft { text, original, .. })) = self.typing.take() else { return };
        if text.trim().is_empty() || text == original {
            return;
        }
        match purpose {
            Purpose::NewComment(items) => {
                let change = review::add_comment(panel.project, &items, panel.author, &text);
                panel.change(change.typed(ending));
            }
            Purpose::Comment(item, position) => {
                // A reload may have moved or removed the comment, and then the text is a new one.
                let comments = Review::of(panel.project, &item).unwrap_or_default().comments;
                let change = match comments.get(position) {
                    Some(old) if old.text.as_str() == original => {
                        review::reword_comment(&item, position, &text)
                    }
                    _ => review::add_comment(panel.project, &[item], panel.author, &text),
                };
                panel.change(change.typed(ending));
            }
            Purpose::Author if ending == DraftEnd::Cancelled => {}
            Purpose::Author => panel.request(Request::SetAuthor(text.trim().to_owned())),
        }
    }

    fn begin(&mut self, ui: &Ui, panel: &mut PanelContext<'_>, purpose: Purpose, draft: Draft) {
        self.commit(panel, DraftEnd::Left);
        self.typing = Some((purpose, draft));
        ui.ctx().request_repaint();
    }

    /// Shows the field if the user is typing for this purpose, and returns whether they are.
    fn field(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>, purpose: &Purpose) -> bool {
        let Some((_, draft)) = self.typing.as_mut().filter(|(own, _)| own == purpose) else {
            return false;
        };
        self.is_shown = true;
        let (label, hint) = match purpose {
            Purpose::NewComment(_) | Purpose::Comment(..) => {
                ("Text of the comment", "Type a comment, and press Enter")
            }
            Purpose::Author => ("Your name", "The name that your comments are signed with"),
        };
        let (id, is_new) = (ui.id().with("typed in the review"), draft.is_new());
        let ending = draft.show(ui, id, label, |text| {
            TextEdit::multiline(text).hint_text(hint).desired_rows(1).desired_width(f32::INFINITY)
        });
        if is_new {
            ui.scroll_to_cursor(None);
        }
        if let Some(ending) = ending {
            self.commit(panel, ending);
            ui.ctx().request_repaint();
        }
        true
    }

    /// Shows the controls for lines, or nothing if there are none.
    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>, items: &[Address]) {
        if !items.is_empty() {
            ui.horizontal_wrapped(|ui| self.buttons(ui, panel, items));
            self.comments(ui, panel, items);
        }
    }

    /// Shows the status, and the buttons for comments, in the row that `ui` lays out.
    pub fn buttons(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>, items: &[Address]) {
        let reviews =
            Vec::from_iter(items.iter().filter_map(|item| Review::of(panel.project, item)));
        let first = reviews.first().and_then(|review| review.status);
        let shared = reviews.iter().all(|review| review.status == first).then_some(first);
        let label = shared.map_or("Mixed", status_label);
        let (glyph, colour) = status_mark(panel.colours, shared.flatten());
        let button = ui.add(Button::new((
            widgets::icon(glyph).color(colour),
            label,
            widgets::icon(icons::CARET_DOWN).size(10.0),
        )));
        widgets::name(&button, || format!("Set review status: {label}"));
        let entries = |ui: &mut Ui| {
            for status in ReviewStatus::ALL.map(Some).into_iter().chain([None]) {
                let (glyph, colour) = status_mark(panel.colours, status);
                let entry = (widgets::icon(glyph).color(colour), status_label(status));
                let entry = ui.add(Button::selectable(shared == Some(status), entry));
                widgets::name(&entry, || format!("Set to {}", status_label(status)));
                if entry.clicked() {
                    panel.change(review::set_status(panel.project, items, status));
                }
            }
        };
        Popup::menu(&button).show(|ui| widgets::menu(ui, button.id, entries));
        button.on_hover_text("How far the work on the line has come. This does not affect play.");

        let add = match ui.available_size_before_wrap().x < ROOM_FOR_A_LABEL {
            true => ui.button(widgets::icon(icons::CHAT)),
            false => ui.button((widgets::icon(icons::CHAT), "Comment")),
        };
        widgets::name(&add, || "Add a comment".to_owned());
        if add.on_hover_text("Add a comment").clicked() {
            self.begin(ui, panel, Purpose::NewComment(items.to_vec()), Draft::default());
        }
        let signature = match panel.author {
            "" => "Set the name that your comments are signed with".to_owned(),
            name => format!("Your comments are signed “{name}”. Click to change that."),
        };
        let sign = widgets::icon_button(ui, icons::USER_CIRCLE, &signature);
        widgets::name(&sign, || "Change your name".to_owned());
        if sign.clicked() {
            self.begin(ui, panel, Purpose::Author, Draft::replacing(panel.author));
        }
        let open: usize = reviews.iter().map(|review| review.open_comments().count()).sum();
        if items.len() > 1
            && open > 0
            && ui.button(format!("Resolve {}", counted(open, "comment"))).clicked()
        {
            panel.change(review::resolve_all(panel.project, items));
        }
    }

    /// Shows the comments of a single line, and whatever is being typed.
    pub fn comments(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>, items: &[Address]) {
        self.field(ui, panel, &Purpose::Author);
        if let [item] = items {
            let comments = Review::of(panel.project, item).unwrap_or_default().comments;
            for (position, comment) in comments.iter().enumerate() {
                let frame = Frame::NONE.fill(panel.colours.inset).corner_radius(size::RADIUS);
                ui.push_id((item, position), |ui| {
                    let frame = frame.inner_margin(egui::vec2(size::GAP, 2.0));
                    frame.show(ui, |ui| self.comment(ui, panel, item, position, comment))
                });
            }
        }
        // The field stays if the selection changes, until the typing ends.
        if let Some((purpose @ Purpose::NewComment(_), _)) = self.typing.clone() {
            self.field(ui, panel, &purpose);
        }
    }

    fn comment(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        item: &Address,
        position: usize,
        comment: &Comment,
    ) {
        let (purpose, colours) = (Purpose::Comment(item.clone(), position), panel.colours);
        ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
        let row = egui::vec2(ui.available_width(), size::ROW);
        ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), |ui| {
            let mut button = |glyph, verb: &str| {
                let response = widgets::icon_button(ui, glyph, verb);
                widgets::name(&response, || format!("{verb} “{}”", comment.text));
                response.clicked()
            };
            if button(icons::TRASH, "Delete") {
                panel.change(review::delete_comment(item, position));
            }
            let edits = button(icons::PENCIL_SIMPLE, "Edit");
            let (glyph, verb) = match comment.resolved {
                true => (icons::ARROW_COUNTER_CLOCKWISE, "Reopen"),
                false => (icons::CHECK, "Resolve"),
            };
            if button(glyph, verb) {
                panel.change(review::set_resolved(item, position, !comment.resolved));
            }
            if edits {
                self.begin(ui, panel, purpose.clone(), Draft::of(comment.text.as_str()));
            }
            let title = match comment.resolved {
                true => {
                    RichText::new(format!("{} (resolved)", author(comment))).color(colours.muted)
                }
                false => RichText::new(author(comment)).color(comment_mark(colours).1),
            };
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(title.small()).truncate())
            });
        });
        if !self.field(ui, panel, &purpose) {
            let ink = if comment.resolved { colours.muted } else { colours.text };
            ui.add(Label::new(RichText::new(comment.text.as_str()).color(ink)).wrap());
        }
        ui.add_space(2.0);
    }
}
