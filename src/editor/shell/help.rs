//! What the Help menu shows.

use egui::{Grid, RichText, ScrollArea, Ui};
use greenroom_model::language::{self, Question};

use crate::editor::command::Command;
use crate::editor::theme::{self, font, size};
use crate::editor::widgets;

const GESTURES: [(&str, &str); 18] = [
    ("Click a cell, and type", "Add a line"),
    ("Enter, while typing a line", "Go on to the reply, in the next phase"),
    ("Tab, while typing a line", "Give it to the next role"),
    ("Arrows, Tab", "Go from card to cell to header"),
    ("Alt+arrow on a header", "Reorder phases or roles"),
    ("Right-click, or Shift+F10", "Add any other action, and all the rest"),
    ("Double-click, or Enter", "Edit a line or a name in place"),
    ("Drag a card, or Alt+arrow", "Move it to another phase or role"),
    ("Drag its end, or Alt+Shift+arrow", "Stretch it across phases"),
    ("Drag a header", "Reorder phases or roles"),
    ("Double-click a track", "Add a clip to a cutscene"),
    ("Drag a clip, or Alt+arrow", "Move it in time, or to another role"),
    ("Drag its edge, or Alt+Shift+arrow", "Trim it"),
    ("Home, End, Page Up, Page Down", "Go to the start, the end, or the next edge of a clip"),
    ("Drag on empty space", "Select with a box"),
    ("Ctrl+click", "Select more"),
    ("Ctrl+wheel, middle drag", "Zoom at the pointer, pan"),
    ("Escape", "Abandon a drag or what is being typed"),
];

fn page(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let height = ui.ctx().content_rect().height() * 0.6;
    ScrollArea::vertical()
        .max_height(height)
        .min_scrolled_height(height)
        .auto_shrink([false, true])
        .show(ui, contents);
}

pub fn keys(ui: &mut Ui) {
    let keys = Command::all().filter_map(|command| {
        Some((ui.ctx().format_shortcut(&command.shortcut()?), command.label()))
    });
    let rows: Vec<_> = GESTURES
        .into_iter()
        .map(|(gesture, effect)| (gesture.to_owned(), effect))
        .chain(keys)
        .collect();
    page(ui, |ui| {
        Grid::new("keys").spacing([2.0 * size::PADDING, 0.0]).show(ui, |ui| {
            for (keys, effect) in rows {
                ui.weak(keys);
                ui.label(effect);
                ui.end_row();
            }
        });
    });
}

pub fn language(ui: &mut Ui) {
    let questions: Vec<_> = Question::ALL.iter().map(|question| question.signature()).collect();
    let commands: Vec<_> =
        language::Command::ALL.iter().map(|command| command.signature()).collect();
    page(ui, |ui| {
        for (title, signatures) in [
            ("Questions, for conditions", questions),
            ("Commands, for fragments and the console", commands),
        ] {
            ui.label(widgets::caption(title));
            for signature in signatures {
                ui.horizontal_wrapped(|ui| {
                    ui.label(
                        RichText::new(signature.to_string())
                            .font(font::code())
                            .color(theme::colours(ui.ctx()).code),
                    );
                    ui.weak(signature.help);
                });
            }
        }
    });
}

pub fn about(ui: &mut Ui) {
    ui.label(format!("Version {}. {}.", env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_DESCRIPTION")));
    ui.weak(format!("Licence: {}.", env!("CARGO_PKG_LICENSE")));
    ui.weak("Its fonts are Inter (SIL Open Font License 1.1), Hack (MIT), and egui's fallbacks (Ubuntu Font Licence, OFL and MIT). Its icons are Phosphor (MIT).");
}
