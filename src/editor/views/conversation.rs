//! The conversation as the player has it: what has been said, and the options to answer with.

mod rows;

use egui::{Align, Button, Layout, Rect, RichText, Ui, UiBuilder};
use egui_phosphor::regular as icons;

use crate::editor::command::Command;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::playback::{Playback, RunSource};
use crate::editor::state::request::Request;
use crate::editor::theme::{font, size};
use crate::editor::views::common::OptionList;
use crate::editor::widgets;

/// Wider lines than this are hard to read.
const WIDEST: f32 = 680.0;
/// The options leave at least this much room for the lines above them.
const LEAST_FOR_LINES: f32 = 44.0;

/// The Conversation view.
#[derive(Default)]
pub struct ConversationView {
    /// How high each row was when it was last in sight. The others are not laid out.
    heights: Vec<f32>,
    /// The number of rows, their room and their whole height, when the list last went to its end.
    followed: (usize, f32, f32),
}

impl ConversationView {
    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        let Some(playback) = panel.playback else { return invitation(ui, panel) };
        let whole = ui.available_rect_before_wrap();
        let room = whole.shrink2(egui::vec2((whole.width() - WIDEST).max(0.0) / 2.0, 0.0));
        let ui = &mut ui.new_child(UiBuilder::new().max_rect(room));
        toolbar(ui, panel, playback);
        if let Some(reason) = playback.rewindable().lost_path() {
            let words = format!("Your edit stops the replay here. {reason}");
            let style = |words: RichText| words.font(font::small()).color(panel.colours.warning);
            ui.label(widgets::prose(ui, &words, style));
        }
        let rest = ui.available_rect_before_wrap();
        let options = OptionList::new(ui, panel, rest.width());
        let most = (rest.height() - LEAST_FOR_LINES).max(size::ROW);
        let needed = options.as_ref().map_or(0.0, |list| (list.height() + size::GAP).min(most));
        let (above, below) = rest.split_top_bottom_at_y(rest.bottom() - needed);
        self.lines(&mut part(ui, "lines", above), panel, playback);
        if let Some(options) = options {
            let ui = &mut part(ui, "options", below.with_min_y(below.top() + size::GAP));
            widgets::scroll_area().show(ui, |ui| options.show(ui, panel));
        }
    }

    fn lines(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>, playback: &Playback) {
        let all = playback.rewindable().conversation().rows_until(playback.now());
        if all.is_empty() {
            let hint = "Nobody has spoken to the player yet. Play a scene, or take control of the \
                player and press E beside an actor. The Transcript lists what else is going on.";
            return widgets::hint(ui, hint);
        }
        self.heights.resize(all.len(), 0.0);
        let (mut area, room) = (widgets::scroll_area(), ui.available_height());
        let state = (all.len(), room, self.heights.iter().sum());
        if std::mem::replace(&mut self.followed, state) != state {
            area = area.vertical_scroll_offset((state.2 - room).max(0.0));
        }
        let current = playback.current_line();
        area.show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (position, (row, height)) in all.iter().zip(&mut self.heights).enumerate() {
                let (top, clip) = (ui.cursor().top(), ui.clip_rect().expand(size::ROW));
                if *height > 0.0 && (top > clip.bottom() || top + *height < clip.top()) {
                    ui.add_space(*height);
                    continue;
                }
                let is_current = row.line().zip(current).is_some_and(|(a, b)| std::ptr::eq(a, b));
                *height = rows::show(ui, panel, playback, (position, row), is_current);
            }
        });
        if self.heights.iter().sum::<f32>() != state.2 {
            ui.ctx().request_repaint();
        }
    }
}

fn part(ui: &mut Ui, name: &str, rect: Rect) -> Ui {
    ui.new_child(UiBuilder::new().id_salt(name).max_rect(rect))
}

fn invitation(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let Some(scene) = panel.scene.and_then(|path| panel.project.file(path)) else {
        return widgets::hint(ui, "Open a scene and press Play. You can then answer it here.");
    };
    widgets::invitation(
        ui,
        "Play a scene to read its lines here, and to pick the player's answers.",
    );
    if ui.vertical_centered(|ui| ui.button(format!("Play “{}”", scene.name())).clicked()).inner
    {
        panel.request(Request::Play(RunSource::Scene(scene.id().into())));
    }
}

fn toolbar(ui: &mut Ui, panel: &mut PanelContext<'_>, playback: &Playback) {
    let button = |ui: &mut Ui, (glyph, word): (&str, &str), command: Command, is_enabled| {
        let face = (widgets::icon(glyph), RichText::new(word).font(font::small()));
        let response = ui.add_enabled(is_enabled, Button::new(face));
        widgets::name(&response, || command.label().to_owned());
        let keys = command.shortcut().map(|keys| format!(" ({})", ui.ctx().format_shortcut(&keys)));
        let help = format!("{}{}", command.label(), keys.unwrap_or_default());
        let is_clicked = response.on_hover_text(&help).on_disabled_hover_text(&help).clicked();
        is_clicked.then_some(Request::Command(command))
    };
    ui.horizontal(|ui| {
        (ui.spacing_mut().button_padding.x, ui.spacing_mut().item_spacing.x) = (size::GAP, 4.0);
        if widgets::icon_button(ui, icons::ARROW_COUNTER_CLOCKWISE, "Play again from the start")
            .clicked()
        {
            panel.request(Request::Play(playback.source.clone()));
        }
        let (can_go_back, can_skip) =
            (playback.previous_choice().is_some(), playback.current_line().is_some());
        let (back, skip) = ((icons::ARROW_U_UP_LEFT, "Back"), (icons::FAST_FORWARD, "Skip"));
        panel.requests.extend(button(ui, back, Command::PreviousChoice, can_go_back));
        panel.requests.extend(button(ui, skip, Command::SkipLine, can_skip));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let save = (icons::FILM_SLATE, "Save path");
            panel.requests.extend(button(ui, save, Command::SavePath, true));
            let glyph = widgets::icon(icons::HOURGLASS_MEDIUM);
            let clock = ui.add(Button::selectable(playback.lets_time_pass, glyph));
            widgets::name(&clock, || "Let time pass at choices".to_owned());
            let help = "Let time pass at choices. Otherwise the clock stops while a choice waits.";
            if clock.on_hover_text(help).clicked() {
                panel.request(Request::LetTimePass(!playback.lets_time_pass));
            }
        });
    });
}
