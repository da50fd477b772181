//! The top bar: the menus, the transport, and the button that opens the palette.

use std::path::PathBuf;

use egui::{Align, Button, Layout, RichText, ScrollArea, TextWrapMode, Ui, vec2};

use super::transport;
use crate::editor::command::{Command, Group};
use crate::editor::session::Session;
use crate::editor::state::request::Request;
use crate::editor::theme::{self, size};
use crate::editor::widgets;

/// The least room beside the clock in which the palette's button is shown, in points.
const ROOM_FOR_ALL: f32 = 480.0;

/// Returns a recent project, if one was chosen.
pub fn show(
    ui: &mut Ui,
    session: &Session,
    recent: &[PathBuf],
    requests: &mut Vec<Request>,
) -> Option<PathBuf> {
    let mut chosen = None;
    ui.add_space((size::TOP_BAR - size::ROW) / 2.0 - 2.0);
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding = vec2(size::PADDING, 5.0);
        for (title, groups) in Command::MENUS {
            widgets::menu_button(ui, title, |ui| {
                let room = ui.ctx().content_rect().height() - size::TOP_BAR - size::ROW;
                // A bar that floated would lie over the shortcuts.
                ui.spacing_mut().scroll.floating_allocated_width = size::PADDING;
                ui.style_mut().wrap_mode = Some(TextWrapMode::Extend);
                ScrollArea::vertical()
                    .id_salt(title)
                    .max_height(room)
                    .min_scrolled_height(room)
                    .show(ui, |ui| {
                        for (position, group) in groups.iter().enumerate() {
                            let is_submenu = |at: usize| groups[at].submenu.is_some();
                            if position > 0 && !(is_submenu(position - 1) && is_submenu(position)) {
                                ui.separator();
                            }
                            group_of_entries(ui, session, group, requests);
                            if group.commands.contains(&Command::OpenProject) {
                                chosen = recent_menu(ui, recent);
                            }
                        }
                    });
            });
        }
        ui.add_space(size::PADDING);
        ui.scope(|ui| {
            ui.reset_style();
            transport::buttons(ui, session, requests);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let keys = Command::GoToAnything
                    .shortcut()
                    .map(|keys| ui.ctx().format_shortcut(&keys))
                    .unwrap_or_default();
                let field = Button::new(RichText::new("Go to anything").weak())
                    .shortcut_text(keys)
                    .fill(theme::colours(ui.ctx()).well);
                let width = (ui.available_width() * 0.27).min(size::POPUP);
                let field = field.truncate().min_size(vec2(width, size::ROW + 4.0));
                if ui.available_width() > ROOM_FOR_ALL && ui.add(field).clicked() {
                    requests.push(Request::Command(Command::GoToAnything));
                }
                ui.add_space(size::PADDING);
                transport::right_hand_buttons(ui, session, requests);
            });
        });
    });
    chosen
}

fn group_of_entries(ui: &mut Ui, session: &Session, group: &Group, requests: &mut Vec<Request>) {
    let mut entries = |ui: &mut Ui| {
        let clicked = group.commands.iter().filter(|command| entry(ui, session, **command));
        requests.extend(clicked.copied().map(Request::Command));
    };
    match group.submenu {
        Some(title) => _ = ui.menu_button(title, entries),
        None => entries(ui),
    }
}

fn entry(ui: &mut Ui, session: &Session, command: Command) -> bool {
    let step = match command {
        Command::Undo => session.store.history.undo_name(),
        Command::Redo => session.store.history.redo_name(),
        _ => None,
    };
    let label = step
        .map_or_else(|| command.label().to_owned(), |step| format!("{}: {step}", command.label()));
    widgets::command_button(ui, command, &label, session.is_enabled(command)).clicked()
}

fn recent_menu(ui: &mut Ui, recent: &[PathBuf]) -> Option<PathBuf> {
    let list = |ui: &mut Ui| {
        recent.iter().filter(|path| ui.button(path.display().to_string()).clicked()).last().cloned()
    };
    ui.add_enabled_ui(!recent.is_empty(), |ui| ui.menu_button("Open recent", list).inner.flatten())
        .inner
}
