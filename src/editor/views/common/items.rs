//! How any view shows an item of the project: its portrait and its menu.

use egui::{Align2, Painter, Pos2, Ui};
use greenroom_model::{FileKind, Kind, Problem};
use greenroom_ops as ops;

use crate::editor::command::Command;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::Request;
use crate::editor::theme::font;
use crate::editor::widgets;

/// An actor's initial on its colour, or else the mark of its role's problem.
pub fn portrait(
    painter: &Painter,
    panel: &PanelContext<'_>,
    centre: Pos2,
    actor: &str,
    problem: Option<&Problem>,
) {
    if let Some((glyph, colour)) = problem.map(|problem| widgets::severity(panel.colours, problem))
    {
        painter.text(centre, Align2::CENTER_CENTER, glyph, font::icon(), colour);
    } else {
        let initial = panel.actor_name(actor).chars().next().unwrap_or(' ');
        painter.circle_filled(centre, 9.0, panel.actor_colour(actor));
        painter.text(
            centre,
            Align2::CENTER_CENTER,
            initial,
            font::caption(),
            panel.colours.on_accent,
        );
    }
}

/// The context menu that every selected item has.
pub fn item_menu(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let is_item = panel.selection.items().iter().any(|item| item.path.item.is_some());
    let Some(item) = panel.selection.subject() else { return };
    let kind = ops::kind_at(panel.project, &item);
    if let Some(source) = super::TriggerSource::at(panel, &item) {
        source.submenu(ui, panel);
        ui.separator();
    }
    let is_played = item.file.kind() == FileKind::Scene
        && matches!(kind, Some(Kind::Phase | Kind::Action | Kind::Line | Kind::Option));
    for (command, applies) in [
        (Command::Rename, ops::can_rename(panel.project, &item)),
        (Command::ChangeId, ops::can_change_id(panel.project, &item)),
        (Command::FindUses, true),
        (Command::FindRoutes, kind == Some(Kind::Marker)),
        (Command::PlayFromHere, is_played),
        (Command::WatchFirstCut, kind == Some(Kind::File(FileKind::Scene))),
        (Command::MakeFirstCut, kind == Some(Kind::File(FileKind::Scene))),
        (Command::Breakpoint, matches!(kind, Some(Kind::Phase | Kind::Action))),
        (Command::Cut, is_item),
        (Command::Copy, is_item),
        (Command::Duplicate, ops::can_duplicate(&item)),
        (Command::Delete, ops::can_delete(&item)),
    ] {
        if applies && widgets::command_button(ui, command, command.label(), true).clicked() {
            panel.request(Request::Command(command));
        }
    }
}
