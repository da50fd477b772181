//! The menus, the transport, and the way into the palette.

use std::path::PathBuf;

use egui::{Align, Button, DragValue, Layout, RichText, Ui, vec2};
use egui_phosphor::regular as icons;
use greenroom_model::FileKind;
use greenroom_model::units::Ticks;

use crate::editor::command::Command;
use crate::editor::playback::{Playback, Source};
use crate::editor::projector::Projector;
use crate::editor::session::Session;
use crate::editor::theme::{self, font, size};
use crate::editor::view::Request;
use crate::editor::widgets;

const SPEEDS: [f64; 7] = [0.25, 0.5, 1.0, 2.0, 4.0, 10.0, 50.0];

/// Returns a recent project, if one was chosen.
pub fn show(
    ui: &mut Ui,
    session: &mut Session,
    recent: &[PathBuf],
    requests: &mut Vec<Request>,
) -> Option<PathBuf> {
    let mut chosen = None;
    ui.add_space((size::TOP_BAR - size::ROW) / 2.0 - 2.0);
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding = vec2(size::PADDING, 5.0);
        for (title, groups) in Command::MENUS {
            ui.menu_button(*title, |ui| {
                for (position, group) in groups.iter().enumerate() {
                    if position > 0 {
                        ui.separator();
                    }
                    requests.extend(
                        group
                            .iter()
                            .filter(|command| entry(ui, session, **command))
                            .map(|command| Request::Command(*command)),
                    );
                    if group.contains(&Command::OpenProject) {
                        chosen = recent_menu(ui, recent);
                    }
                }
            });
        }
        ui.add_space(3.0 * size::PADDING);
        ui.scope(|ui| {
            ui.reset_style();
            transport(ui, session, requests);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let keys = Command::GoToAnything
                    .shortcut()
                    .map(|keys| ui.ctx().format_shortcut(&keys))
                    .unwrap_or_default();
                let field = Button::new(RichText::new("Go to anything").weak())
                    .shortcut_text(keys)
                    .fill(theme::colours(ui.ctx()).well);
                if ui
                    .add(
                        field
                            .truncate()
                            .min_size(vec2(size::POPUP.min(ui.available_width()), size::ROW + 4.0)),
                    )
                    .clicked()
                {
                    requests.push(Request::Command(Command::GoToAnything));
                }
            });
        });
    });
    chosen
}

fn entry(ui: &mut Ui, session: &Session, command: Command) -> bool {
    let step = match command {
        Command::Undo => session.history.undo_name(),
        Command::Redo => session.history.redo_name(),
        _ => None,
    };
    let label = step
        .map_or_else(|| command.label().to_owned(), |step| format!("{}: {step}", command.label()));
    widgets::command_button(ui, command, &label, session.can(command)).clicked()
}

fn recent_menu(ui: &mut Ui, recent: &[PathBuf]) -> Option<PathBuf> {
    let list = |ui: &mut Ui| {
        recent.iter().filter(|path| ui.button(path.display().to_string()).clicked()).last().cloned()
    };
    ui.add_enabled_ui(!recent.is_empty(), |ui| ui.menu_button("Open recent", list).inner.flatten())
        .inner
}

fn transport(ui: &mut Ui, session: &mut Session, requests: &mut Vec<Request>) {
    let colours = theme::colours(ui.ctx());
    ui.spacing_mut().interact_size.y = size::ROW + 4.0;
    let is_playing = session.playback.as_ref().is_some_and(|playback| playback.is_playing)
        || session.projector().is_some_and(Projector::is_playing);
    let (glyph, verb) = if is_playing { (icons::PAUSE, "Pause") } else { (icons::PLAY, "Play") };
    let face = (
        widgets::icon(glyph).color(colours.on_accent),
        RichText::new(verb).font(font::strong()).color(colours.on_accent),
    );
    let main = Button::new(face).fill(colours.accent).min_size(vec2(80.0, 0.0));
    let plain = |glyph| Button::new(widgets::icon(glyph));
    for (command, label, button) in [
        (Command::PlayOrPause, verb, main),
        (Command::Stop, Command::Stop.label(), plain(icons::STOP)),
        (Command::Step, Command::Step.label(), plain(icons::SKIP_FORWARD)),
    ] {
        let response = ui.add_enabled(session.can(command), button);
        widgets::name(&response, || label.to_owned());
        let keys =
            command.shortcut().map(|keys| ui.ctx().format_shortcut(&keys)).unwrap_or_default();
        if response.on_hover_text(format!("{label} ({keys})")).clicked() {
            requests.push(Request::Command(command));
        }
    }
    let speeds = ui.menu_button(format!("{}×", session.speed), |ui| {
        SPEEDS.into_iter().for_each(|speed| {
            _ = ui.selectable_value(&mut session.speed, speed, format!("{speed}×"))
        });
    });
    widgets::name(&speeds.response, || "Speed".to_owned());
    speeds.response.on_hover_text("Speed");
    let seed =
        ui.add(DragValue::new(&mut session.seed).range(0..=u32::MAX).speed(0.1).prefix("seed "));
    widgets::name_field(&seed, "Seed");
    seed.on_hover_text("The same seed gives the same run. It counts from the next Play.");
    ui.add_space(size::GAP);
    let now =
        session.playback.as_ref().map(Playback::now).or(session.projector().map(Projector::tick));
    let clock = RichText::new(now.unwrap_or(Ticks::ZERO).to_string()).font(font::clock());
    ui.label(if now.is_some() { clock } else { clock.weak() });
    let Some(playback) = &session.playback else { return };
    match playback.catching_up() {
        Some(fraction) => {
            _ = ui.weak(format!("Replaying with your change: {:.0}%", fraction * 100.0))
        }
        None => {
            let file = match &playback.source {
                Source::Scene(id) => session.project().file_with_id(FileKind::Scene, id.as_str()),
                Source::Take(path) | Source::Tour(path) => session.project().file(path),
                Source::World => None,
            };
            let name = file.map_or_else(|| "The world".to_owned(), |file| file.name());
            let state = if playback.is_over() { " has ended" } else { "" };
            ui.add(egui::Label::new(RichText::new(format!("{name}{state}")).weak()).truncate());
        }
    }
}
