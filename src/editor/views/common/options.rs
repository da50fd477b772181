//! The options of the choice on offer, as the Conversation view and the map both show them.

use std::sync::Arc;

use egui::{Align2, CursorIcon, Galley, Rect, Sense, Ui, WidgetInfo, WidgetType, pos2, vec2};
use egui_phosphor::regular as icons;
use greenroom_director::{Offer, OfferedOption};
use greenroom_model::{Kind, Symbol};
use greenroom_rehearsal::PlayerInput;

use crate::editor::labels::counted;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::playback::Playback;
use crate::editor::state::request::Request;
use crate::editor::theme::{font, size};
use crate::editor::widgets;

/// The room for an option's number on the left, and for its mark on the right.
const NUMBER: f32 = 26.0;
const MARK: f32 = 22.0;
const SPACING: f32 = 3.0;
/// The height of the countdown, and of the note on hidden options.
const NOTE: f32 = 16.0;
const MOST_ROWS: usize = 6;

/// The choice on offer, laid out for a width, so that its height is known before it is shown.
pub struct OptionList<'a> {
    playback: &'a Playback,
    offer: Offer,
    texts: Vec<Arc<Galley>>,
    /// The ids and the words of the options that the player is not shown.
    hidden: Vec<(&'a str, &'a str)>,
}

impl<'a> OptionList<'a> {
    pub fn new(ui: &Ui, panel: &PanelContext<'a>, width: f32) -> Option<Self> {
        let playback = panel.playback?;
        let offer = playback.run().offer()?;
        let texts = offer.options.iter().map(|option| {
            let ink = if option.available { panel.colours.text } else { panel.colours.faint };
            widgets::fitted(ui, &*option.text, font::body(), ink, width - NUMBER - MARK, MOST_ROWS)
        });
        let written = playback.run().written_options(&offer).iter();
        let hidden = written.map(|option| (option.id.as_str(), option.text.as_str()));
        let hidden = hidden.filter(|(id, _)| offer.options.iter().all(|shown| *shown.id != **id));
        Some(Self { playback, texts: texts.collect(), hidden: hidden.collect(), offer })
    }

    pub fn height(&self) -> f32 {
        let notes = [self.offer.seconds.is_some(), !self.hidden.is_empty()];
        let notes = notes.into_iter().filter(|is_shown| *is_shown).map(|_| NOTE);
        let rows = self.texts.iter().map(|text| row_height(text)).chain(notes);
        rows.map(|height| height + SPACING).sum::<f32>() - SPACING
    }

    pub fn show(&self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        ui.spacing_mut().item_spacing.y = SPACING;
        self.countdown(ui, panel);
        for ((option, text), number) in self.offer.options.iter().zip(&self.texts).zip(1..) {
            self.option(ui, panel, option, text, number);
        }
        self.hidden_note(ui, panel);
    }

    fn countdown(&self, ui: &mut Ui, panel: &PanelContext<'_>) {
        let Some((whole, left)) = self.offer.seconds.zip(self.offer.seconds_left) else { return };
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), NOTE), Sense::hover());
        let (words, colours) = (format!("{:.1} s left", left.0), panel.colours);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, &words));
        let painter = ui.painter();
        painter.text(
            rect.left_center(),
            Align2::LEFT_CENTER,
            icons::TIMER,
            font::icon(),
            colours.warning,
        );
        painter.text(
            rect.right_center(),
            Align2::RIGHT_CENTER,
            &words,
            font::small(),
            colours.warning,
        );
        let (from, to) = (rect.left() + NUMBER, rect.right() - 2.5 * NUMBER);
        let share = (left.0 / whole.0.max(f64::EPSILON)) as f32;
        painter.hline(from..=to, rect.center().y, (4.0, colours.line));
        painter.hline(from..=egui::lerp(from..=to, share), rect.center().y, (4.0, colours.warning));
    }

    fn option(
        &self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        option: &OfferedOption,
        text: &Arc<Galley>,
        number: usize,
    ) {
        let (colours, run) = (panel.colours, self.playback.run());
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), row_height(text)), Sense::click());
        response.widget_info(|| {
            let label = format!("{number}. {}", option.text);
            WidgetInfo::labeled(WidgetType::Button, option.available, label)
        });
        let is_lit = option.available && (response.hovered() || response.has_focus());
        let (fill, edge, ink) = match (option.available, is_lit) {
            (false, _) => (colours.inset, colours.inset, colours.faint),
            (true, false) => (colours.card, colours.line, colours.accent),
            (true, true) => (colours.hover, colours.accent, colours.accent),
        };
        let (painter, first_row) = (ui.painter(), rect.top() + size::ROW / 2.0);
        painter.rect(rect, size::RADIUS, fill, (1.0, edge), egui::StrokeKind::Inside);
        let centre = pos2(rect.left() + NUMBER / 2.0, first_row);
        painter.text(centre, Align2::CENTER_CENTER, number, font::strong(), ink);
        let corner = pos2(rect.left() + NUMBER, rect.center().y - text.size().y / 2.0);
        painter.galley(corner, text.clone(), ink);
        let mark = self.mark(option);
        if let Some((glyph, _)) = mark {
            let place = Rect::from_x_y_ranges(rect.right() - MARK..=rect.right(), rect.y_range());
            painter.text(place.center(), Align2::CENTER_CENTER, glyph, font::icon(), colours.muted);
        }
        let symbol = Symbol::item(Kind::Option, &self.offer.scene, &option.id);
        widgets::context_menu(&response, |ui| {
            if ui.button("Edit this option").clicked() {
                panel.requests.extend(panel.project.address_of(&symbol).map(Request::Reveal));
            }
        });
        let why = (!option.available).then(|| run.why_unavailable(&self.offer, &option.id));
        let remark = mark.map(|(_, words)| match why.flatten() {
            Some(why) => format!("{words} {why}"),
            None => words.to_owned(),
        });
        if let Some(remark) = &remark {
            widgets::describe(&response, || remark.clone());
            response.clone().on_hover_text(remark);
        }
        if !option.available {
            panel.requests.extend(remark.filter(|_| response.clicked()).map(Request::Refuse));
        } else if response.on_hover_cursor(CursorIcon::PointingHand).clicked() {
            let (scene, option) = (self.offer.scene.clone(), option.id.clone());
            panel.request(Request::Answer(PlayerInput::Pick { scene, option }));
        }
    }

    /// The icon at the right of an option, and what it means.
    fn mark(&self, option: &OfferedOption) -> Option<(&'static str, &'static str)> {
        let (run, conversation) = (self.playback.run(), self.playback.rewindable().conversation());
        let open = conversation.open_choice(self.playback.now());
        let before = open.and_then(|row| row.choice()?.picked.as_ref());
        if !option.available {
            Some((icons::LOCK_SIMPLE, "This option is unavailable."))
        } else if before.is_some_and(|picked| picked.id == option.id) {
            Some((icons::ARROW_U_UP_LEFT, "You picked this before you stepped back."))
        } else if run.report(&self.offer.scene)?.times_chosen(&option.id) > 0 {
            Some((icons::CHECK, "You have picked this earlier in the run."))
        } else {
            None
        }
    }

    fn hidden_note(&self, ui: &mut Ui, panel: &PanelContext<'_>) {
        if self.hidden.is_empty() {
            return;
        }
        let words = counted(self.hidden.len(), "hidden option");
        let (rect, response) = ui.allocate_exact_size(
            vec2(ui.available_width(), NOTE),
            Sense::focusable_noninteractive(),
        );
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, &words));
        let (painter, ink) = (ui.painter(), panel.colours.muted);
        let at = |x| rect.left_center() + vec2(x, 0.0);
        painter.text(at(NUMBER / 2.0), Align2::CENTER_CENTER, icons::EYE_SLASH, font::icon(), ink);
        painter.text(at(NUMBER), Align2::LEFT_CENTER, &words, font::small(), ink);
        let reasons = || {
            let reasons = self.hidden.iter().map(|(id, text)| {
                let why = self.playback.run().why_unavailable(&self.offer, id);
                format!("“{text}” is hidden. {}", why.unwrap_or_default())
            });
            Vec::from_iter(reasons).join("\n")
        };
        widgets::describe(&response, reasons);
        response.on_hover_ui(|ui| _ = ui.label(reasons()));
    }
}

fn row_height(text: &Galley) -> f32 {
    (text.size().y + 8.0).max(size::ROW)
}
