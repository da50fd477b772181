//! Drags on the board. Each shows where it would land, and becomes one change when it is dropped.

use egui::{CursorIcon, Key, Modifiers, Painter, Pos2, Rect, StrokeKind, Ui, Vec2, vec2};
use greenroom_model::ids::RoleId;

use super::layout::{Card, INSET};
use super::{Board, Sheet, cards};
use crate::editor::compose::scene::fits_row;
use crate::editor::theme::size;
use crate::editor::view::{Change, View};
use crate::editor::widgets;

/// How fast the board scrolls under a drag past its edge: points a frame for each point past it.
const EDGE_SCROLL: f32 = 0.3;

/// Presses are measured from the board's origin, which scrolling moves.
#[derive(Clone, Debug)]
pub(super) enum Dragged {
    Cards { held: String, pressed: Vec2 },
    Edge { card: String, edge: Edge },
    Phase(String),
    Role(RoleId),
    Box(Vec2),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Edge {
    First,
    Last,
}

impl Board {
    pub(super) fn continue_drag(&mut self, ui: &Ui, view: &mut View<'_>, sheet: &Sheet<'_>) {
        let Some(drag) = self.drag.progress(ui.ctx()) else { return };
        let (layout, pointer, painter) = (&sheet.layout, drag.pointer, ui.painter_at(sheet.window));
        let marker = (2.0, view.colours.accent);
        let beyond = widgets::within(sheet.window.shrink(size::PADDING), pointer) - pointer;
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
                    move_cards(&painter, view, sheet, held, (layout.origin + pressed, pointer))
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
                    view,
                    card,
                    Rect::from_x_y_ranges(layout.columns(&span).shrink(INSET), card.rect.y_range()),
                );
                sheet.composer.stretch(&id, &span)
            }),
            Dragged::Phase(moved) => {
                let gap = layout.gap_at(pointer.x);
                painter.vline(layout.column(gap).min, sheet.window.top()..=layout.bottom(), marker);
                (sheet.scene.phase_index(&moved))
                    .filter(|moved| gap != *moved && gap != moved + 1)
                    .map(|moved| sheet.composer.move_phase(moved, gap))
            }
            Dragged::Role(moved) => {
                let gap = layout
                    .rows
                    .iter()
                    .take(sheet.scene.cast.len())
                    .filter(|row| row.y.center() < pointer.y)
                    .count();
                painter.hline(
                    sheet.window.x_range(),
                    layout.rows.get(gap).map_or(layout.bottom(), |row| row.y.min),
                    marker,
                );
                (sheet.scene.role_index(&moved))
                    .filter(|moved| gap != *moved && gap != moved + 1)
                    .map(|moved| sheet.composer.move_role(moved, gap))
            }
            Dragged::Box(pressed) => {
                let rect = Rect::from_two_pos(layout.origin + pressed, pointer);
                widgets::paint_selection_box(&painter, view.colours, rect);
                if drag.is_dropped {
                    let caught = layout.cards.iter().filter(|card| card.rect.intersects(rect));
                    view.select_boxed(
                        ui.ctx(),
                        sheet.file.path(),
                        caught.map(|card| sheet.address(card.action.id())).collect(),
                    );
                }
                None
            }
        };
        if let Some(change) = change.filter(|_| drag.is_dropped) {
            view.change(change);
        }
    }
}

fn ghost(painter: &Painter, view: &View<'_>, card: &Card<'_>, rect: Rect) {
    let colour = cards::colour(view.colours, card.action);
    painter.rect(
        rect,
        size::RADIUS,
        colour.gamma_multiply(0.22),
        (1.5, colour),
        StrokeKind::Middle,
    );
}

/// The held card and, if it is selected, the other selected ones.
fn carried<'a>(view: &View<'_>, sheet: &'a Sheet<'a>, held: &Card<'_>) -> Vec<&'a Card<'a>> {
    let is_selected =
        |card: &Card<'_>| view.selection.has_item(sheet.file.path(), card.action.id().as_str());
    let goes_along = |card: &&Card<'_>| {
        card.action.id() == held.action.id() || (is_selected(held) && is_selected(card))
    };
    sheet.layout.cards.iter().filter(goes_along).collect()
}

fn ids(cards: &[&Card<'_>]) -> Vec<String> {
    cards.iter().map(|card| card.action.id().to_string()).collect()
}

fn move_cards(
    painter: &Painter,
    view: &View<'_>,
    sheet: &Sheet<'_>,
    held: &Card<'_>,
    (pressed, pointer): (Pos2, Pos2),
) -> Change {
    let (layout, carried) = (&sheet.layout, carried(view, sheet, held));
    let ids = ids(&carried);
    let shift = sheet.composer.possible_shift(
        &ids,
        layout.phase_at(pointer.x) as isize - layout.phase_at(pressed.x) as isize,
    );
    let row = Some(layout.row_at(pointer.y))
        .filter(|row| fits_row(held.action, layout.role_of(*row)))
        .unwrap_or(held.row);
    let beyond = layout.free_strip(sheet.scene.phases.len(), row);
    if carried.len() == 1 && beyond.x_range().contains(pointer.x) {
        ghost(painter, view, held, beyond.with_max_y(beyond.top() + held.rect.height()));
        return sheet.composer.move_to_new_phase(held.action, layout.role_of(row));
    }
    let phase = held.span.start().saturating_add_signed(shift);
    let is_below = |card: &&Card<'_>| {
        (card.row, *card.span.start()) == (row, phase)
            && card.rect.center().y > pointer.y
            && !ids.iter().any(|id| id == card.action.id().as_str())
    };
    let before = layout.cards.iter().find(is_below);
    for card in &carried {
        let own_row = if card.row == held.row && fits_row(card.action, layout.role_of(row)) {
            row
        } else {
            card.row
        };
        let first = card.span.start().saturating_add_signed(shift);
        let span =
            first..=card.span.end().saturating_add_signed(shift).min(sheet.scene.phases.len() - 1);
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
            view,
            card,
            Rect::from_min_size(egui::pos2(x.min, top), vec2(x.span(), card.rect.height())),
        );
    }
    if (shift, row) == (0, held.row) && held.rect.y_range().contains(pointer.y) {
        return Change::default();
    }
    let rows = (layout.role_of(held.row), layout.role_of(row));
    sheet.composer.move_cards(&ids, shift, rows, before.map(|card| card.action.id().as_str()))
}

const SIDEWAYS: [Key; 2] = [Key::ArrowLeft, Key::ArrowRight];
const UPRIGHT: [Key; 2] = [Key::ArrowUp, Key::ArrowDown];

/// What the pointer does to a selected card, from the keyboard: Alt and an arrow moves it, and
/// with Shift too its end. Says whether one of them was pressed.
pub(super) fn move_by_keys(
    ui: &Ui,
    view: &mut View<'_>,
    sheet: &Sheet<'_>,
    card: &Card<'_>,
) -> bool {
    if !widgets::has_the_keys(ui) {
        return false;
    }
    let stretch = widgets::step_by_keys(ui, Modifiers::ALT | Modifiers::SHIFT, SIDEWAYS);
    let across = widgets::step_by_keys(ui, Modifiers::ALT, SIDEWAYS);
    let down = widgets::step_by_keys(ui, Modifiers::ALT, UPRIGHT);
    let (first, last) = card.span.clone().into_inner();
    let ids = ids(&carried(view, sheet, card));
    let shift = sheet.composer.possible_shift(&ids, across);
    let row = card.row.saturating_add_signed(down).min(sheet.layout.rows.len() - 1);
    if stretch != 0 {
        let last = last.saturating_add_signed(stretch).clamp(first, sheet.scene.phases.len() - 1);
        view.change(sheet.composer.stretch(card.action.id().as_str(), &(first..=last)));
    } else if (shift, row) != (0, card.row) {
        let rows = (sheet.layout.role_of(card.row), sheet.layout.role_of(row));
        view.change(sheet.composer.move_cards(&ids, shift, rows, None));
    }
    (stretch, across, down) != (0, 0, 0)
}

/// Alt and an arrow moves the selected phase or role past its neighbour.
pub(super) fn reorder_by_keys(ui: &Ui, view: &mut View<'_>, sheet: &Sheet<'_>) {
    let [item] = view.selection.items() else { return };
    let Some(id) = item.path.item.as_deref() else { return };
    if item.file != *sheet.file.path() || !widgets::has_the_keys(ui) {
        return;
    }
    let gap =
        |position: usize, count: usize, keys| match widgets::step_by_keys(ui, Modifiers::ALT, keys)
        {
            -1 => position.checked_sub(1),
            1 => Some(position + 2).filter(|gap| *gap <= count),
            _ => None,
        };
    let (scene, composer) = (sheet.scene, sheet.composer);
    let change = match (scene.phase_index(id), scene.role_index(&id.into())) {
        (Some(phase), _) => {
            gap(phase, scene.phases.len(), SIDEWAYS).map(|gap| composer.move_phase(phase, gap))
        }
        (_, Some(role)) => {
            gap(role, scene.cast.len(), UPRIGHT).map(|gap| composer.move_role(role, gap))
        }
        _ => None,
    };
    if let Some(change) = change {
        view.change(change.selecting(vec![item.clone()]));
    }
}
