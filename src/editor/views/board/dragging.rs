//! Drags on the board. Each shows where it would land, and becomes one change when it is dropped.

use egui::{CursorIcon, Key, Modifiers, Painter, Pos2, Rect, StrokeKind, Ui, Vec2, vec2};
use greenroom_model::definitions::Next;
use greenroom_model::ids::RoleId;
use greenroom_ops::ChangeSet;

use super::card_content::CardContent;
use super::layout::{Card, INSET};
use super::{Board, BoardFrame, phases};
use crate::editor::state::panel_context::PanelContext;
use crate::editor::theme::size;
use crate::editor::widgets;

/// The scroll speed for a drag past the board's edge, in points per frame per point of overshoot.
const EDGE_SCROLL: f32 = 0.3;

/// Presses are measured from the board's origin, which scrolling moves.
#[derive(Clone, Debug)]
pub(super) enum Dragged {
    Cards {
        held: String,
        pressed: Vec2,
    },
    Edge {
        card: String,
        edge: Edge,
    },
    /// An option is being given a jump.
    Jump {
        option: String,
        pressed: Vec2,
    },
    Phase(String),
    Role(RoleId),
    Box(Vec2),
}

/// The end of a card that is being dragged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Edge {
    First,
    Last,
}

impl Board {
    pub(super) fn continue_drag(
        &mut self,
        ui: &Ui,
        panel: &mut PanelContext<'_>,
        board: &BoardFrame<'_>,
    ) {
        let Some(drag) = self.drag.progress(ui.ctx()) else { return };
        let (layout, pointer, painter) = (&board.layout, drag.pointer, ui.painter_at(board.window));
        let marker = (2.0, panel.colours.accent);
        let beyond = widgets::within(board.window.shrink(size::PADDING), pointer) - pointer;
        if beyond != Vec2::ZERO {
            ui.scroll_with_delta_animation(
                beyond * EDGE_SCROLL,
                egui::style::ScrollAnimation::none(),
            );
            ui.ctx().request_repaint();
        }
        let card = |id: &str| layout.cards.iter().find(|card| card.action.id().as_str() == id);
        let change = match drag.what {
            Dragged::Cards { held, pressed } => {
                ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
                card(&held).map(|held| {
                    move_cards(&painter, panel, board, held, (layout.origin + pressed, pointer))
                })
            }
            Dragged::Edge { card: id, edge } => card(&id).map(|card| {
                let (phase, (first, last)) =
                    (layout.phase_at(pointer.x), card.span.clone().into_inner());
                let span = if edge == Edge::First {
                    phase.min(last)..=last
                } else {
                    first..=phase.max(first)
                };
                ghost(
                    &painter,
                    panel,
                    board,
                    card,
                    Rect::from_x_y_ranges(layout.columns(&span).shrink(INSET), card.rect.y_range()),
                );
                board.scene_ops.stretch(&id, &span)
            }),
            Dragged::Jump { option, pressed } => {
                jump(&painter, panel, board, &option, (layout.origin + pressed, pointer))
            }
            Dragged::Phase(moved) => {
                let gap = layout.gap_at(pointer.x);
                painter.vline(layout.column(gap).min, board.window.top()..=layout.bottom(), marker);
                (board.scene.phase_index(&moved))
                    .filter(|moved| gap != *moved && gap != moved + 1)
                    .map(|moved| board.scene_ops.move_phase(moved, gap))
            }
            Dragged::Role(moved) => {
                let gap = layout
                    .rows
                    .iter()
                    .take(board.scene.cast.len())
                    .filter(|row| row.y.center() < pointer.y)
                    .count();
                painter.hline(
                    board.window.x_range(),
                    layout.rows.get(gap).map_or(layout.bottom(), |row| row.y.min),
                    marker,
                );
                (board.scene.role_index(&moved))
                    .filter(|moved| gap != *moved && gap != moved + 1)
                    .map(|moved| board.scene_ops.move_role(moved, gap))
            }
            Dragged::Box(pressed) => {
                let rect = Rect::from_two_pos(layout.origin + pressed, pointer);
                widgets::paint_selection_box(&painter, panel.colours, rect);
                if drag.is_dropped {
                    let caught = layout.cards.iter().filter(|card| card.rect.intersects(rect));
                    panel.select_boxed(
                        ui.ctx(),
                        board.file.path(),
                        caught.map(|card| board.address(card.action.id())).collect(),
                    );
                }
                None
            }
        };
        if let Some(change) = change.filter(|_| drag.is_dropped) {
            panel.change(change);
        }
    }
}

/// Shows where an option would lead: to the phase under the pointer, or to a new one after the last.
fn jump(
    painter: &Painter,
    panel: &PanelContext<'_>,
    board: &BoardFrame<'_>,
    option: &str,
    (pressed, pointer): (Pos2, Pos2),
) -> Option<ChangeSet> {
    let (choice, position) = board.scene_ops.choice_with(option)?;
    let (stroke, count) = ((2.0, panel.colours.accent), board.scene.phases.len());
    painter.line_segment([pressed, pointer], stroke);
    painter.circle_filled(pointer, 4.0, panel.colours.accent);
    let is_beyond = pointer.x > board.layout.column(count).min;
    let target = if is_beyond { count } else { board.layout.phase_at(pointer.x) };
    // A slip of the hand must not make a loop.
    if target == board.layout.phase_at(pressed.x) && pointer.y > board.body.top() {
        return None;
    }
    let column = phases::header_rect(board, target).with_max_y(board.layout.bottom());
    painter.rect_stroke(column, size::RADIUS, stroke, StrokeKind::Inside);
    Some(match board.scene.phases.get(target) {
        Some(phase) => board.scene_ops.change_next(option, Some(&Next::Goto(phase.id.clone()))),
        None => board.scene_ops.add_branch(&choice.options[position]),
    })
}

/// Paints the outline of a dragged card where it would land.
fn ghost(
    painter: &Painter,
    panel: &PanelContext<'_>,
    board: &BoardFrame<'_>,
    card: &Card<'_>,
    rect: Rect,
) {
    let colour = CardContent::of(card.action, &board.scope, panel.colours).colour;
    painter.rect(
        rect,
        size::RADIUS,
        colour.gamma_multiply(0.22),
        (1.5, colour),
        StrokeKind::Middle,
    );
}

/// The cards that a drag moves: the held card and, if it is selected, the rest of the selection.
fn dragged_cards<'a>(
    panel: &PanelContext<'_>,
    board: &'a BoardFrame<'a>,
    held: &Card<'_>,
) -> Vec<&'a Card<'a>> {
    let is_selected =
        |card: &Card<'_>| panel.selection.has_item(board.file.path(), card.action.id().as_str());
    let goes_along = |card: &&Card<'_>| {
        card.action.id() == held.action.id() || (is_selected(held) && is_selected(card))
    };
    board.layout.cards.iter().filter(goes_along).collect()
}

fn ids(cards: &[&Card<'_>]) -> Vec<String> {
    cards.iter().map(|card| card.action.id().to_string()).collect()
}

fn move_cards(
    painter: &Painter,
    panel: &PanelContext<'_>,
    board: &BoardFrame<'_>,
    held: &Card<'_>,
    (pressed, pointer): (Pos2, Pos2),
) -> ChangeSet {
    let (layout, dragged_cards) = (&board.layout, dragged_cards(panel, board, held));
    let ids = ids(&dragged_cards);
    let shift = board.scene_ops.clamp_shift(
        &ids,
        layout.phase_at(pointer.x) as isize - layout.phase_at(pressed.x) as isize,
    );
    let row = Some(layout.row_at(pointer.y))
        .filter(|row| held.action.accepts_role(layout.role_of(*row)))
        .unwrap_or(held.row);
    let beyond = layout.free_strip(board.scene.phases.len(), row);
    if dragged_cards.len() == 1 && beyond.x_range().contains(pointer.x) {
        ghost(painter, panel, board, held, beyond.with_max_y(beyond.top() + held.rect.height()));
        return board.scene_ops.move_to_new_phase(held.action, layout.role_of(row));
    }
    let phase = held.span.start().saturating_add_signed(shift);
    let is_below = |card: &&Card<'_>| {
        (card.row, *card.span.start()) == (row, phase)
            && card.rect.center().y > pointer.y
            && !ids.iter().any(|id| id == card.action.id().as_str())
    };
    let before = layout.cards.iter().find(is_below);
    for card in &dragged_cards {
        let own_row = if card.row == held.row && card.action.accepts_role(layout.role_of(row)) {
            row
        } else {
            card.row
        };
        let first = card.span.start().saturating_add_signed(shift);
        let span =
            first..=card.span.end().saturating_add_signed(shift).min(board.scene.phases.len() - 1);
        let top =
            match before.filter(|before| (before.row, *before.span.start()) == (own_row, first)) {
                _ if layout.rows[own_row].is_folded => layout.rows[own_row].y.min,
                Some(before) => before.rect.top() - size::PADDING,
                None if (shift, own_row) == (0, card.row) => card.rect.top(),
                None => layout.free_strip(first, own_row).top(),
            };
        let x = layout.columns(&span).shrink(INSET);
        ghost(
            painter,
            panel,
            board,
            card,
            Rect::from_min_size(egui::pos2(x.min, top), vec2(x.span(), card.rect.height())),
        );
    }
    if (shift, row) == (0, held.row) && held.rect.y_range().contains(pointer.y) {
        return ChangeSet::default();
    }
    let rows = (layout.role_of(held.row), layout.role_of(row));
    board.scene_ops.move_cards(&ids, shift, rows, before.map(|card| card.action.id().as_str()))
}

const SIDEWAYS: [Key; 2] = [Key::ArrowLeft, Key::ArrowRight];
const UPRIGHT: [Key; 2] = [Key::ArrowUp, Key::ArrowDown];

/// Edits a selected card by keyboard. Alt and an arrow moves the card, and adding Shift moves
/// its end. Returns whether one of these keys was pressed.
pub(super) fn move_by_keys(
    ui: &Ui,
    panel: &mut PanelContext<'_>,
    board: &BoardFrame<'_>,
    card: &Card<'_>,
) -> bool {
    if !widgets::may_use_keys(ui) {
        return false;
    }
    let stretch = widgets::step_by_keys(ui, Modifiers::ALT | Modifiers::SHIFT, SIDEWAYS);
    let across = widgets::step_by_keys(ui, Modifiers::ALT, SIDEWAYS);
    let down = widgets::step_by_keys(ui, Modifiers::ALT, UPRIGHT);
    let (first, last) = card.span.clone().into_inner();
    let ids = ids(&dragged_cards(panel, board, card));
    let shift = board.scene_ops.clamp_shift(&ids, across);
    let row = card.row.saturating_add_signed(down).min(board.layout.rows.len() - 1);
    if stretch != 0 {
        let last = last.saturating_add_signed(stretch).clamp(first, board.scene.phases.len() - 1);
        panel.change(board.scene_ops.stretch(card.action.id().as_str(), &(first..=last)));
    } else if (shift, row) != (0, card.row) {
        let rows = (board.layout.role_of(card.row), board.layout.role_of(row));
        panel.change(board.scene_ops.move_cards(&ids, shift, rows, None));
    }
    (stretch, across, down) != (0, 0, 0)
}

/// Alt and an arrow moves the selected phase, role or option past its neighbour.
pub(super) fn reorder_by_keys(ui: &Ui, panel: &mut PanelContext<'_>, board: &BoardFrame<'_>) {
    let [item] = panel.selection.items() else { return };
    let Some(id) = item.path.item.as_deref() else { return };
    if item.file != *board.file.path() || !widgets::may_use_keys(ui) {
        return;
    }
    let gap =
        |position: usize, count: usize, keys| match widgets::step_by_keys(ui, Modifiers::ALT, keys)
        {
            -1 => position.checked_sub(1),
            1 => Some(position + 2).filter(|gap| *gap <= count),
            _ => None,
        };
    let (scene, scene_ops) = (board.scene, board.scene_ops);
    let change = match (scene.phase_index(id), scene.role_index(&id.into())) {
        (Some(phase), _) => {
            gap(phase, scene.phases.len(), SIDEWAYS).map(|gap| scene_ops.move_phase(phase, gap))
        }
        (_, Some(role)) => {
            gap(role, scene.cast.len(), UPRIGHT).map(|gap| scene_ops.move_role(role, gap))
        }
        _ => scene_ops.choice_with(id).and_then(|(choice, option)| {
            let gap = gap(option, choice.options.len(), UPRIGHT)?;
            Some(scene_ops.move_option(choice, option, gap))
        }),
    };
    if let Some(change) = change {
        panel.change(change.selecting(vec![item.clone()]));
    }
}
