//! What the player is shown over the map: the choice on offer, and the journal.

use egui::{Button, Frame, Key, Label, Rect, RichText, Sense, Ui, UiBuilder, pos2, vec2};
use egui_phosphor::regular as icons;
use greenroom_director::JournalEntry;
use greenroom_model::units::Ticks;

use super::Canvas;
use crate::editor::command::Typing;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::theme::{Colours, font, size};
use crate::editor::views::common::{OptionList, ending_mark};
use crate::editor::widgets;

const CHOICE_WIDTH: f32 = 440.0;
const JOURNAL_WIDTH: f32 = 240.0;
/// The share of the map's width that the journal may take.
const JOURNAL_SHARE: f32 = 0.42;
/// The row of switches at the bottom of the map, with its margins.
const SWITCHES: f32 = size::ROW + 2.0 * size::GAP;

/// The state of the panels that the player sees.
#[derive(Default)]
pub struct PlayerPanels {
    /// Whether the Conversation view shows the options already.
    pub is_conversation_in_sight: bool,
    /// While the journal is folded away, the tick of the newest entry that was seen.
    folded_at: Option<Ticks>,
    /// Where the journal was in the last frame.
    journal_place: Option<Rect>,
}

impl PlayerPanels {
    /// Keeps names and the prompt out from under the journal, which is drawn after them.
    pub(super) fn reserve(&mut self, canvas: &Canvas<'_>) {
        if let Some(place) = self.journal_place.take_if(|_| canvas.controls_player) {
            canvas.labels.reserve(place);
        }
    }

    /// `bar` is where the map's buttons are.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        canvas: &Canvas<'_>,
        bar: Rect,
    ) {
        let mut room = canvas.transform.rect.shrink(size::GAP);
        room.max.y = canvas.transform.rect.bottom() - SWITCHES;
        let below_the_bar = room.with_min_y(room.top().max(bar.bottom() + size::GAP));
        let choice =
            (!self.is_conversation_in_sight).then(|| choice(ui, panel, below_the_bar)).flatten();
        if !canvas.controls_player {
            return;
        }
        room.min.x = room.right() - JOURNAL_WIDTH.min(room.width() * JOURNAL_SHARE);
        if room.intersects(bar) {
            room.min.y = bar.bottom() + size::GAP;
        }
        if let Some(choice) = choice.filter(|choice| choice.intersects(room)) {
            room.max.y = choice.top() - size::GAP;
        }
        self.journal(ui, panel, room);
    }

    fn journal(&mut self, ui: &mut Ui, panel: &PanelContext<'_>, room: Rect) {
        let Some(playback) = panel.playback.filter(|_| room.height() >= SWITCHES) else { return };
        let entries = Vec::from_iter(playback.run().simulation().director().journal());
        let Some(newest) = entries.last() else { return };
        let is_free =
            widgets::typing_target(ui.ctx()) == Typing::Nobody && widgets::may_use_keys(ui);
        let mut toggles = is_free && widgets::takes_fresh_key(ui.ctx(), Key::J);
        let place = plate(ui, panel.colours, "journal", room, |ui| {
            let (caret, title) = match self.folded_at {
                None => (icons::CARET_DOWN, "Journal (J)"),
                Some(seen) if seen == newest.tick => (icons::CARET_RIGHT, "Journal (J)"),
                Some(_) => (icons::CARET_RIGHT, "Journal (J): new entry"),
            };
            let face = (widgets::icon(caret), RichText::new(title).font(font::small()));
            ui.spacing_mut().interact_size.y = 0.0;
            let header = ui.add(Button::new(face).frame(false).truncate());
            widgets::name(&header, || title.to_owned());
            toggles |= header.on_hover_text("Fold the journal away, or open it").clicked();
            if self.folded_at.is_none() && ui.available_height() >= size::CARD_LINE {
                let area = widgets::scroll_area().auto_shrink([false, true]).id_salt(newest.tick);
                area.show(ui, |ui| quests(ui, panel, &entries));
            }
        });
        self.journal_place = Some(place);
        if toggles {
            self.folded_at = self.folded_at.xor(Some(newest.tick));
            ui.ctx().request_repaint();
        }
    }
}

/// A panel that lies on the map, and keeps clicks from reaching the ground. Returns its place.
fn plate(
    ui: &mut Ui,
    colours: &Colours,
    name: &str,
    room: Rect,
    contents: impl FnOnce(&mut Ui),
) -> Rect {
    let frame = Frame::NONE
        .fill(colours.panel)
        .stroke((1.0, colours.line))
        .corner_radius(size::RADIUS)
        .inner_margin(size::GAP);
    let mut outer = ui.new_child(UiBuilder::new().id(ui.id().with(name)).max_rect(room));
    let shown = outer.scope_builder(UiBuilder::new().sense(Sense::CLICK | Sense::DRAG), |ui| {
        frame.show(ui, |ui| {
            ui.set_min_width(ui.available_width());
            contents(ui);
        })
    });
    shown.response.rect
}

/// Shows the options under the line that they answer, and returns their place.
fn choice(ui: &mut Ui, panel: &mut PanelContext<'_>, room: Rect) -> Option<Rect> {
    let (playback, margins) = (panel.playback?, 2.0 * (size::GAP + 1.0));
    let width = CHOICE_WIDTH.min(room.width());
    let options = OptionList::new(ui, panel, width - margins)?;
    let rows = playback.rewindable().conversation().rows_until(playback.now()).iter().rev();
    let mut recent = rows.skip(1).take_while(|row| row.choice().is_none());
    let question = recent.find_map(|row| row.line().filter(|line| !line.is_option)).map(|line| {
        let words =
            format!("{}: {}", panel.speaker_name(&line.actor, Some(&line.scene)), line.text);
        widgets::fitted(ui, words, font::body(), panel.colours.text, width - margins, 3)
    });
    let above = question.as_ref().map_or(0.0, |text| text.size().y + size::GAP);
    let height = (above + options.height() + margins).min(room.height()).max(size::ROW + margins);
    let corner = pos2(room.center().x - width / 2.0, room.bottom() - height);
    let (place, colours) = (Rect::from_min_size(corner, vec2(width, height)), panel.colours);
    Some(plate(ui, colours, "choice", place, |ui| {
        ui.spacing_mut().item_spacing.y = size::GAP;
        if let Some(question) = question {
            ui.add(Label::new(question));
        }
        widgets::scroll_area().show(ui, |ui| options.show(ui, panel));
    }))
}

/// Lists the entries by quest. The newest quest comes first, and so does each quest's newest entry.
fn quests(ui: &mut Ui, panel: &PanelContext<'_>, entries: &[JournalEntry]) {
    let (colours, mut listed) = (panel.colours, Vec::new());
    ui.spacing_mut().item_spacing.y = 3.0;
    for latest in entries.iter().rev() {
        if listed.contains(&&latest.quest) {
            continue;
        }
        if !listed.is_empty() {
            ui.separator();
        }
        let own = Vec::from_iter(entries.iter().rev().filter(|entry| entry.quest == latest.quest));
        ui.horizontal_wrapped(|ui| {
            ui.label(RichText::new(&*latest.title).font(font::strong()));
            if let Some(ending) = own.iter().find_map(|entry| entry.ending) {
                let (glyph, word, colour) = ending_mark(colours, ending);
                ui.spacing_mut().item_spacing.x = 3.0;
                ui.label(widgets::icon(glyph).color(colour));
                ui.label(RichText::new(word).font(font::small()).color(colour));
            } else if listed.is_empty() {
                ui.label(widgets::caption("New").color(colours.code));
            }
        });
        for (position, entry) in own.iter().enumerate() {
            let text = RichText::new(&*entry.text);
            ui.label(if position == 0 { text } else { text.font(font::small()).weak() });
        }
        listed.push(&latest.quest);
    }
}
