//! The options on a choice's card: what each says and does, and how it stands in play.

use egui::{Align2, CursorIcon, FontId, Key, Modifiers, Rect, Sense, StrokeKind, Ui, pos2, vec2};
use egui_phosphor::regular as icons;
use greenroom_director::Offer;
use greenroom_model::definitions::{Choice, ChoiceOption};

use super::dragging::Dragged;
use super::geometry::text_rows;
use super::layout::{Card, INSET};
use super::typing::Target;
use super::{Board, BoardFrame, arrows, menus};
use crate::editor::labels;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::theme::{font, size};
use crate::editor::views::common;
use crate::editor::widgets::{self, Draft};

/// The most lines of an option's words that its card shows.
const MOST_LINES: usize = 3;
/// The width of the icon before each of an option's details, and of the handle beside its words.
const ICON: f32 = 15.0;
/// The space above and below an option's lines.
const MARGIN: f32 = 3.0;

/// How an option stands in the run.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Standing {
    Idle,
    Offered,
    /// The choice is on offer, but this option is greyed out or hidden.
    Unavailable,
    /// The option was picked in the live phase.
    Picked,
}

/// The words for an option's flags, such as "once".
fn marks(choice: Choice<'_>, option: &ChoiceOption) -> impl Iterator<Item = &'static str> + use<> {
    let is_default = choice.default_option().is_some_and(|own| own.id == option.id);
    let all = [
        (option.once, "once"),
        (option.spoken, "spoken"),
        (choice.marks_as_greyed(option), "always shown"),
        (is_default, "when time is up"),
    ];
    all.into_iter().filter(|(is_set, _)| *is_set).map(|(_, words)| words)
}

/// The number of lines for an option's words, on a card of this width.
fn word_lines(option: &ChoiceOption, width: f32) -> usize {
    text_rows(option.text.as_str(), width - ICON).min(MOST_LINES)
}

fn option_height(choice: Choice<'_>, option: &ChoiceOption, width: f32) -> f32 {
    let details = [
        marks(choice, option).next().is_some(),
        option.when.is_some(),
        option.on_pick.is_some(),
        option.next.is_some(),
    ];
    let lines =
        word_lines(option, width) + details.into_iter().filter(|is_shown| *is_shown).count();
    lines as f32 * size::CARD_LINE + 2.0 * MARGIN
}

/// The height of a choice's options, with the row that adds one.
pub(super) fn height(choice: Choice<'_>, width: f32) -> f32 {
    let options = choice.options.iter().map(|option| option_height(choice, option, width));
    options.sum::<f32>() + size::CARD_LINE
}

/// Each option of a card, with its place. On a card of one line, that is the whole card.
pub(super) fn places<'a>(
    card: &Card<'a>,
) -> impl Iterator<Item = (&'a ChoiceOption, Rect)> + use<'a> {
    let (whole, is_one_line) = (card.rect, card.lines == 0);
    let mut top = whole.top() + size::CARD_CAPTION;
    let choice = card.action.choice().into_iter();
    let options = choice.flat_map(|choice| choice.options.iter().map(move |it| (choice, it)));
    options.map(move |(choice, option)| {
        let y = top..=top + option_height(choice, option, whole.width());
        top = *y.end();
        let own = Rect::from_x_y_ranges(whole.left() + 4.0..=whole.right() - 1.0, y);
        (option, if is_one_line { whole } else { own })
    })
}

/// The row under a card's options, in which a new one is typed.
pub(super) fn free_row(card: &Card<'_>) -> Rect {
    let top = card.rect.bottom() - size::CARD_LINE - size::GAP;
    card.rect.with_min_y(top.max(card.rect.top())).with_min_x(card.rect.left() + 4.0)
}

impl Board {
    pub(super) fn options(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        board: &BoardFrame<'_>,
        card: &Card<'_>,
    ) {
        let Some(choice) = card.action.choice().filter(|_| card.lines > 0) else { return };
        let live = board.report.filter(|report| {
            report.live_phase().map(|id| &**id)
                == Some(board.scene.phases[*card.span.start()].id.as_str())
        });
        let (offer, picked) = (live.and_then(|it| it.offer()), live.and_then(|it| it.picked()));
        let near = board.body.y_range().expand(size::ROLE_ROW);
        for (option, rect) in places(card).filter(|(_, rect)| rect.y_range().intersects(near)) {
            let standing = standing(option, offer.as_ref(), picked.map(|id| &**id));
            self.option(ui, panel, board, &OptionRow { choice, option, rect, standing });
        }
        let (rect, colours) = (free_row(card), panel.colours);
        let add = ui.interact(rect, ui.id().with(("new option", choice.id)), Sense::click());
        let phase = || board.file.item_name(board.scene.phases[*card.span.start()].id.as_str());
        widgets::name(&add, || format!("Add an option in {}", phase()));
        let ink = if add.hovered() || add.has_focus() { colours.text } else { colours.faint };
        let at = rect.left_center() + vec2(INSET - 2.0, 0.0);
        ui.painter_at(board.body).text(at, Align2::LEFT_CENTER, "+ Option", font::small(), ink);
        if widgets::takes_key(&add, Modifiers::NONE, Key::Enter) || add.clicked() {
            let target = Target::NewOption(choice.id.to_string());
            self.begin_typing(panel, board, target, Draft::default());
        }
    }

    fn option(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        board: &BoardFrame<'_>,
        row: &OptionRow<'_>,
    ) {
        let OptionRow { option, rect, .. } = *row;
        let id = option.id.as_str();
        let response = ui.interact(rect, ui.id().with(("option", id)), Sense::click());
        widgets::name(&response, || format!("Option {}", option.text));
        if self.select_on_input(panel, board, &response, id) {
            board.bring_into_sight(ui, rect);
        }
        if response.double_clicked() || widgets::takes_key(&response, Modifiers::NONE, Key::Enter) {
            let draft = Draft::of(option.text.as_str());
            self.begin_typing(panel, board, Target::Option(id.to_owned()), draft);
        }
        if option.spoken {
            common::take_dropped_sound(&response, panel, || board.address(id));
        }
        widgets::context_menu(&response, |ui| {
            menus::option(ui, panel, board, option, row.standing == Standing::Offered);
        });
        let is_selected = panel.selection.has_item(board.file.path(), id);
        if is_selected {
            widgets::focus::skip_ring(&response);
        }
        let corner =
            Rect::from_min_size(rect.right_top() + vec2(-ICON - 2.0, MARGIN), vec2(ICON, ICON));
        let handle = ui.interact(corner, response.id.with("jump"), Sense::DRAG);
        widgets::name(&handle, || format!("Jump from {}", option.text));
        self.drag.begin(&handle, |pressed| Dragged::Jump {
            option: id.to_owned(),
            pressed: pressed - board.layout.origin,
        });
        let is_cut_short = row.paint(ui, panel, board, is_selected);
        if is_selected || response.contains_pointer() {
            let stroke = (1.5, panel.colours.speech);
            ui.painter_at(board.body).circle(corner.center(), 4.5, panel.colours.card, stroke);
        }
        handle
            .on_hover_cursor(CursorIcon::Crosshair)
            .on_hover_text("Drag to the phase that follows");
        common::badges(ui, panel, board.file.path(), id, rect);
        widgets::describe(&response, || row.in_words(board).join(" · "));
        if !is_cut_short && board.problem(id).is_none() {
            return;
        }
        response.on_hover_ui(|ui| {
            ui.strong(option.text.as_str());
            row.in_words(board).into_iter().for_each(|words| _ = ui.label(words));
            board.problem(id).into_iter().for_each(|own| widgets::problem(ui, panel.colours, own));
        });
    }
}

fn standing(option: &ChoiceOption, offer: Option<&Offer>, picked: Option<&str>) -> Standing {
    let id = option.id.as_str();
    match offer {
        _ if picked == Some(id) => Standing::Picked,
        Some(offer) if offer.options.iter().any(|it| it.available && *it.id == *id) => {
            Standing::Offered
        }
        Some(_) => Standing::Unavailable,
        None => Standing::Idle,
    }
}

/// An option on its card, in one frame.
struct OptionRow<'a> {
    choice: Choice<'a>,
    option: &'a ChoiceOption,
    rect: Rect,
    standing: Standing,
}

/// A line under an option's words.
struct DetailLine {
    icon: &'static str,
    text: String,
    is_code: bool,
}

impl OptionRow<'_> {
    fn details(&self, board: &BoardFrame<'_>) -> Vec<DetailLine> {
        let (option, marks) = (self.option, Vec::from_iter(marks(self.choice, self.option)));
        let line = |icon, text: String, is_code| DetailLine {
            icon,
            text: text.replace('\n', "; "),
            is_code,
        };
        let lines = [
            (!marks.is_empty()).then(|| line(icons::TAG, marks.join(", "), false)),
            option.when.as_ref().map(|when| line(icons::GIT_BRANCH, format!("if {when}"), true)),
            option.on_pick.as_ref().map(|effect| line(icons::LIGHTNING, effect.to_string(), true)),
            (option.next.as_ref())
                .map(|next| line(arrows::icon(next), labels::next(&board.scope, next), false)),
        ];
        lines.into_iter().flatten().collect()
    }

    fn times_picked(&self, board: &BoardFrame<'_>) -> u32 {
        board.report.map_or(0, |report| report.times_chosen(self.option.id.as_str()))
    }

    /// Everything that is painted besides the option's words.
    fn in_words(&self, board: &BoardFrame<'_>) -> Vec<String> {
        let standing = match self.standing {
            Standing::Idle => None,
            Standing::Offered => Some("on offer"),
            Standing::Unavailable => Some("unavailable"),
            Standing::Picked => Some("just picked"),
        };
        let times = Some(self.times_picked(board) as usize).filter(|times| *times > 0);
        let details = self.details(board).into_iter().map(|line| line.text);
        let times = times.map(|times| format!("picked {}", labels::counted(times, "time")));
        details.chain(standing.map(str::to_owned)).chain(times).collect()
    }

    /// Says whether the row was too small for any of its texts.
    fn paint(
        &self,
        ui: &Ui,
        panel: &PanelContext<'_>,
        board: &BoardFrame<'_>,
        is_selected: bool,
    ) -> bool {
        let (Self { option, rect, standing, .. }, colours) = (self, panel.colours);
        let (painter, plate) = (ui.painter_at(board.body), rect.shrink(1.0));
        painter.hline(rect.x_range().shrink(INSET - 2.0), rect.bottom(), (1.0, colours.line));
        if matches!(standing, Standing::Offered | Standing::Picked) {
            let width = if *standing == Standing::Picked { 2.0 } else { 1.0 };
            painter.rect(plate, 3.0, colours.live, (width, colours.accent), StrokeKind::Inside);
        }
        if is_selected {
            painter.rect_stroke(plate, 3.0, (1.5, colours.text), StrokeKind::Inside);
        }
        let strength = if *standing == Standing::Unavailable { 0.45 } else { 1.0 };
        let (words, ink) = match option.text.as_str() {
            "" => ("No words yet", colours.faint),
            words => (words, colours.text.gamma_multiply(strength)),
        };
        let mut at = rect.min + vec2(INSET - 2.0, MARGIN);
        let (width, lines) = (rect.right() - at.x - ICON, word_lines(option, rect.width() + 5.0));
        let words = widgets::fitted(ui, words, font::body(), ink, width, lines);
        let mut is_cut_short = words.elided;
        painter.galley(at, words, ink);
        let problem = board.problem(option.id.as_str()).map(|it| widgets::severity(colours, it));
        let in_play = match standing {
            Standing::Unavailable => Some((icons::PROHIBIT, colours.muted)),
            _ if self.times_picked(board) > 0 => Some((icons::CHECK, colours.accent)),
            Standing::Idle | Standing::Offered | Standing::Picked => None,
        };
        if let Some((glyph, colour)) = problem.or(in_play) {
            painter.text(
                pos2(rect.right() - 3.0, at.y + 1.0),
                Align2::RIGHT_TOP,
                glyph,
                font::icon(),
                colour,
            );
        }
        at.y += lines as f32 * size::CARD_LINE;
        for DetailLine { icon, text, is_code } in self.details(board) {
            let (face, ink) =
                if is_code { (font::code(), colours.code) } else { (font::small(), colours.muted) };
            let (ink, small) =
                (ink.gamma_multiply(strength), FontId { size: 11.5, ..font::icon() });
            painter.text(at + vec2(0.0, 2.0), Align2::LEFT_TOP, icon, small, ink);
            let text = widgets::fitted(ui, text, face, ink, width - 2.0, 1);
            is_cut_short |= text.elided;
            painter.galley(at + vec2(ICON, 1.0), text, ink);
            at.y += size::CARD_LINE;
        }
        is_cut_short
    }
}
