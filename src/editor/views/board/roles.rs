//! The pinned headers of the rows: each role, and who plays it.

use std::sync::Arc;

use egui::{
    Align2, Button, Galley, Key, Modifiers, PopupCloseBehavior, Rect, Response, RichText, Sense,
    Ui, UiBuilder, pos2, vec2,
};
use egui_phosphor::regular as icons;
use greenroom_model::Kind;
use greenroom_model::definitions::{Fill, Quest, Role};
use greenroom_ops::order;

use super::dragging::Dragged;
use super::typing::Target;
use super::{Board, BoardFrame, is_unfocused};
use crate::editor::labels;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::theme::{font, size};
use crate::editor::views::common;
use crate::editor::widgets::{self, Draft, Picked, Picker, PickerEntry};

pub(super) fn header_rect(board: &BoardFrame<'_>, row: usize) -> Rect {
    Rect::from_x_y_ranges(board.window.left()..=board.body.left(), board.layout.rows[row].y)
}

impl Board {
    pub(super) fn role_headers(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        board: &BoardFrame<'_>,
    ) {
        let band =
            Rect::from_x_y_ranges(board.window.left()..=board.body.left(), board.body.y_range());
        let mut inner = ui.new_child(UiBuilder::new().max_rect(band));
        inner.shrink_clip_rect(band);
        // This widget keeps the pointer from the cards that have scrolled under the headers.
        inner.interact(band, ui.id().with("roles"), Sense::CLICK | Sense::DRAG);
        // One extra row is laid out on each side, so that the keyboard can reach it.
        let near = band.y_range().expand(size::ROLE_ROW);
        for (position, row) in
            board.layout.rows.iter().enumerate().filter(|(_, row)| row.y.intersects(near))
        {
            let rect = header_rect(board, position);
            inner.painter().hline(
                rect.left() + size::GAP..=rect.right(),
                rect.top(),
                (1.0, panel.colours.line),
            );
            match row.role {
                Some(role) => self.role_header(&mut inner, panel, board, position, role),
                None => {
                    _ = inner.painter().text(
                        rect.min + vec2(size::PADDING, size::PADDING),
                        Align2::LEFT_TOP,
                        "No role",
                        font::strong(),
                        panel.colours.muted,
                    )
                }
            }
        }
        // The button stays in sight under a long cast.
        let top = (board.layout.bottom() + size::GAP).min(band.bottom() - size::ROW - size::GAP);
        let rect = Rect::from_min_size(
            pos2(band.left() + size::GAP, top),
            vec2(size::ROLE_COLUMN - 2.0 * size::GAP, size::ROW),
        );
        let footer = rect.expand2(vec2(size::GAP, 2.0)).with_max_y(band.bottom());
        if footer.top() < board.layout.bottom() {
            inner.painter().rect_filled(footer, 0.0, panel.colours.well);
            inner.painter().hline(footer.x_range(), footer.top(), (1.0, panel.colours.line));
        }
        let button = add_role(
            &mut inner.new_child(UiBuilder::new().id(ui.id().with("add role")).max_rect(rect)),
            panel,
            board,
        );
        // A new scene has nothing else to begin with.
        if board.scene.cast.is_empty() && self.refocus.is_some() && is_unfocused(&button) {
            button.request_focus();
        }
    }

    fn role_header(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        board: &BoardFrame<'_>,
        position: usize,
        role: &Role,
    ) {
        let (rect, colours, name) =
            (header_rect(board, position), panel.colours, board.file.item_name(role.id.as_str()));
        let is_folded = board.layout.rows[position].is_folded;
        let response = ui.interact(rect, ui.id().with(("role", &role.id)), Sense::click_and_drag());
        widgets::name(&response, || format!("Role {name}"));
        if self.select_on_input(panel, board, &response, role.id.as_str()) {
            board.bring_into_sight(ui, Rect::from_x_y_ranges(board.body.x_range(), rect.y_range()));
        }
        self.drag.begin(&response, |_| Dragged::Role(role.id.clone()));
        if response.double_clicked() || widgets::takes_key(&response, Modifiers::NONE, Key::Enter) {
            self.begin_typing(
                panel,
                board,
                Target::Name(role.id.to_string()),
                Draft::replacing(&name),
            );
        }
        widgets::context_menu(&response, |ui| {
            if ui.button(if is_folded { "Expand this row" } else { "Collapse this row" }).clicked()
            {
                self.fold_or_unfold(role);
            }
            if ui.button("Collapse all other rows").clicked() {
                self.folded = board
                    .scene
                    .cast
                    .iter()
                    .map(|other| other.id.clone())
                    .filter(|other| *other != role.id)
                    .collect();
            }
            if ui.add_enabled(!self.folded.is_empty(), Button::new("Expand all rows")).clicked() {
                self.folded.clear();
            }
            self.compact_switch(ui, panel);
            ui.separator();
            common::item_menu(ui, panel);
        });
        if panel.selection.has_item(board.file.path(), role.id.as_str()) {
            ui.painter().rect_filled(rect.shrink2(vec2(4.0, 2.0)), size::RADIUS, colours.selected);
        }
        let (actor, played_by) = player(panel, board, role);
        widgets::describe(&response, || played_by.clone());
        let is_one_line = is_folded || board.layout.is_compact;
        let centre = rect.min
            + vec2(
                size::PADDING + 9.0,
                if is_one_line { size::FOLDED_ROW / 2.0 } else { size::ROW },
            );
        let problem = board.problem(role.id.as_str());
        common::portrait(ui.painter(), panel, centre, &actor, problem);
        let (left, width) = (centre.x + 15.0, rect.right() - centre.x - 19.0);
        let has_button = response.contains_pointer() || is_folded;
        let title =
            shortened(ui, panel, &name, width - if has_button { size::CARD_LINE } else { 0.0 });
        ui.painter().galley(
            pos2(left, centre.y - if is_one_line { 8.0 } else { 15.0 }),
            title,
            colours.text,
        );
        if !is_one_line {
            ui.painter().galley(
                pos2(left, centre.y + 1.0),
                widgets::fitted(ui, &played_by, font::small(), colours.muted, width, 1),
                colours.muted,
            );
        }
        common::badges(
            ui,
            panel,
            board.file.path(),
            role.id.as_str(),
            rect.shrink2(vec2(0.0, size::GAP)),
        );
        if has_button {
            let corner = Rect::from_min_size(
                rect.right_top() + vec2(-size::ROW, 2.0),
                vec2(size::ROW, size::ROW),
            );
            let (glyph, verb) = if is_folded {
                (icons::CARET_RIGHT, "Expand")
            } else {
                (icons::CARET_DOWN, "Collapse")
            };
            let mut inner =
                ui.new_child(UiBuilder::new().id(response.id.with("fold")).max_rect(corner));
            if widgets::icon_button(&mut inner, glyph, &format!("{verb} {name}")).clicked() {
                self.fold_or_unfold(role);
            }
        }
        response.on_hover_ui(|ui| {
            ui.strong(name);
            ui.label(format!("Played by {played_by}"));
            problem.into_iter().for_each(|problem| widgets::problem(ui, colours, problem));
        });
    }

    fn fold_or_unfold(&mut self, role: &Role) {
        if !self.folded.remove(&role.id) {
            self.folded.insert(role.id.clone());
        }
    }
}

/// A name that does not fit loses its middle, since those of a large cast differ at their ends.
fn shortened(ui: &Ui, panel: &PanelContext<'_>, name: &str, width: f32) -> Arc<Galley> {
    const LONGEST: usize = 24;
    let fit =
        |text: String| widgets::fitted(ui, text, font::strong(), panel.colours.text, width, 1);
    let (whole, letters) = (fit(name.to_owned()), Vec::from_iter(name.chars()));
    let cut = |kept: usize| {
        let (head, tail) = (&letters[..kept / 2], &letters[letters.len() - kept.div_ceil(2)..]);
        fit(head.iter().chain(&['…']).chain(tail).collect())
    };
    let tries = (1..letters.len().min(LONGEST)).rev().filter(|_| whole.elided);
    tries.map(cut).find(|galley| !galley.elided).unwrap_or(whole.clone())
}

/// The id and the description of the actor who plays a role, in this run or in a preview.
fn player(panel: &PanelContext<'_>, board: &BoardFrame<'_>, role: &Role) -> (String, String) {
    let quest = board
        .scene
        .quest
        .as_ref()
        .and_then(|quest| panel.project.definition::<Quest>(quest.as_str()));
    let alias = quest.and_then(|quest| {
        quest.aliases.iter().find(|alias| Some(&alias.id) == role.alias.as_ref())
    });
    let usual = alias.and_then(|alias| {
        if let Fill::Actor(actor) = &alias.fill { Some(actor) } else { alias.preview.as_ref() }
    });
    let live = || {
        Some(
            panel
                .playback?
                .run()
                .program()
                .names
                .actors
                .id(board.report?.actor(role.id.as_str())?)
                .to_string(),
        )
    };
    let written = role.actor.as_ref().or(usual);
    let actor = live().or(written.map(ToString::to_string)).unwrap_or_else(|| role.id.to_string());
    let played_by = match (&role.alias, written) {
        (Some(alias), _) => {
            let alias = labels::reference(&board.scope, &[Kind::Alias], alias.as_str());
            match panel.actor_name(&actor) {
                name if name == alias => name,
                name => format!("{name}, as {alias}"),
            }
        }
        (None, Some(_)) => panel.actor_name(&actor),
        (None, None) => "a stand-in".to_owned(),
    };
    (actor, played_by)
}

fn add_role(ui: &mut Ui, panel: &mut PanelContext<'_>, board: &BoardFrame<'_>) -> Response {
    let button = ui.add(
        Button::new(RichText::new("+ Role").weak())
            .frame_when_inactive(board.scene.cast.is_empty()),
    );
    widgets::name(&button, || "Add a role".to_owned());
    egui::Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        ui.set_width(size::POPUP);
        let is_cast = |id: &str| {
            board.scene.cast.iter().any(|role| {
                role.actor.as_ref().is_some_and(|actor| actor.as_str() == id)
                    || role.alias.as_ref().is_some_and(|alias| alias.as_str() == id)
            })
        };
        let free = order::candidates(&board.scope, &[Kind::Alias, Kind::Actor])
            .into_iter()
            .filter(|(id, _)| !is_cast(id));
        let choices = free.map(|(id, symbol)| {
            let (label, noun) = (panel.project.name_of(&symbol), symbol.kind.noun());
            PickerEntry { label: label.clone(), detail: noun.to_owned(), value: (label, noun, id) }
        });
        let picker = Picker {
            id: button.id,
            hint: "An actor, or a new name",
            new: Some("played by a stand-in"),
        };
        let Some(picked) = picker.show(ui, &Vec::from_iter(choices)) else { return };
        panel.change(match picked {
            Picked::Existing((name, field, id)) => {
                board.scene_ops.add_role(&name, Some((field, &id)))
            }
            Picked::New(name) => board.scene_ops.add_role(&name, None),
        });
        ui.close();
    });
    button
}
