//! A scene as a board: phases are columns, roles are rows, and actions are cards.

mod arrows;
mod branches;
mod card_content;
mod cards;
mod cells;
mod dragging;
mod geometry;
mod layout;
mod menus;
mod options;
mod overview;
mod phases;
mod roles;
mod typing;

use std::collections::HashSet;
use std::sync::Arc;

use egui::style::ScrollAnimation;
use egui::{Rect, Response, ScrollArea, Sense, Ui, Vec2, vec2};
use greenroom_director::SceneReport;
use greenroom_model::definitions::Scene;
use greenroom_model::document::{Node, Path};
use greenroom_model::ids::RoleId;
use greenroom_model::{Address, Kind, Problem, ProjectFile, Scope};
use greenroom_ops as ops;
use greenroom_ops::scene::{Cell, SceneOps};

use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::FocusRequest;
use crate::editor::theme::size;
use crate::editor::widgets::{self, Draft, Drag};
use branches::Branches;
use dragging::Dragged;
use geometry::BoardGeometry;
use layout::{Card, Layout};
use typing::Target;

/// The board of one scene, and its state between frames.
pub struct Board {
    column: f32,
    folded: HashSet<RoleId>,
    /// Whether cards have one line. The size of the cast decides this when the board opens.
    is_compact: Option<bool>,
    /// Where to scroll to in the next frame.
    jump: Option<Vec2>,
    geometry: Option<BoardGeometry>,
    typing: Option<(Target, Draft)>,
    /// The id of a choice that has just been added. Typing begins in its first option.
    new_choice: Option<String>,
    drag: Drag<Dragged>,
    /// The live phase when the board last scrolled to it.
    followed: Option<Arc<str>>,
    /// The widget that takes the focus when it is next drawn, unless something else has it.
    refocus: Option<Refocus>,
}

#[derive(PartialEq)]
enum Refocus {
    Selection,
    Cell(Cell),
}

impl Default for Board {
    fn default() -> Self {
        Self {
            column: size::PHASE_COLUMN,
            folded: HashSet::new(),
            is_compact: None,
            jump: None,
            geometry: None,
            typing: None,
            new_choice: None,
            drag: Drag::default(),
            followed: None,
            refocus: None,
        }
    }
}

/// One frame of a board: the scene, where its parts lie on the screen, and how it is playing.
struct BoardFrame<'a> {
    file: &'a ProjectFile,
    scene: &'a Scene,
    layout: Layout<'a>,
    branches: Arc<Branches>,
    /// The visible part of the board, including the pinned headers.
    window: Rect,
    /// The visible part of the cells.
    body: Rect,
    report: Option<SceneReport<'a>>,
    scene_ops: SceneOps<'a>,
    scope: Scope<'a>,
}

impl BoardFrame<'_> {
    fn address(&self, id: impl std::fmt::Display) -> Address {
        Address::item(self.file.path(), id)
    }

    /// Whether an item is selected, or a line inside it, which has no card of its own.
    fn shows_selected(&self, panel: &PanelContext<'_>, id: &str) -> bool {
        let holder = || {
            let line =
                panel.selection.items().last().filter(|item| item.file == *self.file.path())?;
            let outward =
                std::iter::successors(ops::node(panel.project, line), |node| node.parent());
            outward
                .filter_map(Node::item_key)
                .find(|key| self.file.item_kind(key) != Some(Kind::Line))
        };
        let is_line = |item: &Address| {
            item.path.item.as_deref().and_then(|id| self.file.item_kind(id)) == Some(Kind::Line)
        };
        panel.selection.has_item(self.file.path(), id)
            || (panel.selection.items().last().is_some_and(is_line)
                && holder().is_some_and(|key| key == id))
    }

    /// The most severe problem of an item, or of the lines and options inside it.
    fn problem(&self, id: &str) -> Option<&Problem> {
        let node = || self.file.document()?.find(&Path::item(id));
        let span = (!self.file.problems().is_empty()).then(node)??.span().range();
        let is_own = |problem: &&Problem| match problem.path.item.as_deref() {
            Some(item) if matches!(self.file.item_kind(item), Some(Kind::Line | Kind::Option)) => {
                span.contains(&problem.span.start)
            }
            item => item == Some(id),
        };
        widgets::worst(self.file.problems().iter().filter(is_own))
    }

    /// Scrolls without animation, because the next arrow key starts from the position on screen.
    fn bring_into_sight(&self, ui: &Ui, rect: Rect) {
        ui.scroll_with_delta_animation(self.scroll_into_view(rect), ScrollAnimation::none());
    }

    /// The least scrolling that brings `rect` out from under the headers and into sight.
    fn scroll_into_view(&self, rect: Rect) -> Vec2 {
        let shortfall = |axis: usize| {
            let (before, after) =
                (self.body.min[axis] - rect.min[axis], self.body.max[axis] - rect.max[axis]);
            if before > 0.0 { before } else { after.min(0.0).max(before) }
        };
        vec2(shortfall(0), shortfall(1))
    }
}

impl Board {
    pub fn show<'a>(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'a>,
        file: &'a ProjectFile,
        scene: &'a Scene,
    ) {
        let area = self.jump.take().into_iter().fold(ScrollArea::both(), ScrollArea::scroll_offset);
        area.auto_shrink(false).show_viewport(ui, |ui, viewport| {
            let origin = ui.max_rect().min;
            let whole = viewport.translate(origin.to_vec2());
            let is_compact = *self.is_compact.get_or_insert(overview::has_a_large_cast(scene));
            let footer =
                if is_compact || overview::is_wanted(scene) { size::OVERVIEW } else { 0.0 };
            let (window, footer) = whole.split_top_bottom_at_y(whole.bottom() - footer);
            let (width, folded) = (self.column, &self.folded);
            self.geometry.take_if(|geometry| {
                geometry.is_compact != is_compact || !geometry.is_of(file, width, folded)
            });
            let geometry = self
                .geometry
                .get_or_insert_with(|| BoardGeometry::new(file, scene, width, folded, is_compact));
            let board = BoardFrame {
                file,
                scene,
                layout: Layout::new(scene, origin, geometry),
                branches: geometry.branches.clone(),
                window,
                body: Rect::from_min_max(
                    window.min + vec2(size::ROLE_COLUMN, geometry.branches.header_height()),
                    window.max,
                ),
                report: panel.playback.and_then(|playback| playback.report(file.id())),
                scene_ops: SceneOps {
                    project: panel.project,
                    file: file.path(),
                    scene,
                    id_suffixes: panel.id_suffixes,
                },
                scope: Scope::of_file(panel.project, file.path()),
            };
            ui.set_min_size(board.layout.size() + Vec2::Y * footer.height());
            let background =
                ui.interact(window, ui.id().with("background"), Sense::CLICK | Sense::DRAG);
            self.drag.begin(&background, |pressed| Dragged::Box(pressed - origin));
            self.type_in_new_choice(panel, &board);
            self.cells(ui, panel, &board, &background);
            self.cards(ui, panel, &board);
            self.role_headers(ui, panel, &board);
            self.phase_headers(ui, panel, &board);
            arrows::paint_arrows(ui, panel, &board);
            arrows::paint_passages(ui, panel, &board);
            if footer.height() > 0.0 {
                self.overview(ui, panel, &board, footer);
            }
            self.refocus = None;
            self.continue_drag(ui, panel, &board);
            dragging::reorder_by_keys(ui, panel, &board);
            self.continue_typing(ui, panel, &board);
            self.pan_and_zoom(ui, &board);
            self.follow(ui, panel, &board);
        });
    }

    /// Selects a card or a header as the pointer or the keyboard asks, and says whether the focus
    /// has just come to it.
    fn select_on_input(
        &self,
        panel: &mut PanelContext<'_>,
        board: &BoardFrame<'_>,
        response: &Response,
        id: &str,
    ) -> bool {
        panel.select_by(response, || board.address(id));
        let is_selected = panel.selection.has_item(board.file.path(), id);
        let has_just_gained_focus = widgets::has_just_gained_focus(response);
        if has_just_gained_focus && !is_selected && !response.clicked() {
            panel.select(board.address(id));
        }
        let resumes =
            is_selected && self.refocus == Some(Refocus::Selection) && is_unfocused(response);
        if response.clicked() || resumes {
            response.request_focus();
            // Neither case counts as gaining the focus, which would reselect what Ctrl+click
            // deselected.
            widgets::has_just_gained_focus(response);
        }
        has_just_gained_focus
    }

    /// Zooming changes the width of the columns, so that the words stay readable.
    fn pan_and_zoom(&mut self, ui: &Ui, board: &BoardFrame<'_>) {
        let Some(gesture) = widgets::pan_and_zoom(ui, board.window) else { return };
        let (narrowest, widest) = size::PHASE_COLUMN_RANGE;
        let new = (self.column * gesture.zoom).clamp(narrowest, widest);
        let old = std::mem::replace(&mut self.column, new);
        let columns_before = (gesture.pointer.x - board.layout.column(0).min) / old;
        let delta = gesture.pan + Vec2::X * columns_before * (old - new);
        if delta != Vec2::ZERO {
            ui.scroll_with_delta_animation(delta, ScrollAnimation::none());
        }
    }

    /// Keeps the live phase and its first line in sight, and the selection when that is asked for.
    fn follow(&mut self, ui: &Ui, panel: &mut PanelContext<'_>, board: &BoardFrame<'_>) {
        let column =
            |phase: usize| Rect::from_x_y_ranges(board.layout.column(phase), board.body.y_range());
        let live = board.report.and_then(|report| report.live_phase());
        if self.followed.as_ref() != live && !self.drag.is_active() && self.typing.is_none() {
            self.followed = live.cloned();
            if let Some(phase) = live.and_then(|id| board.scene.phase_index(id)) {
                let mut way = board.scroll_into_view(column(phase).union(column(phase + 1)));
                let is_spoken = |card: &&Card<'_>| {
                    *card.span.start() == phase
                        && (card.action.speech().is_some() || card.action.choice().is_some())
                };
                if let Some(line) = board.layout.cards.iter().find(is_spoken) {
                    way.y = board.scroll_into_view(line.rect.expand(size::ROLE_ROW)).y;
                }
                ui.scroll_with_delta(way);
            }
        }
        let is_at_hand = panel.selection.file() == Some(board.file.path());
        if panel.focus_request.is_none() || !is_at_hand || self.typing.is_some() {
            return;
        }
        let is_selected = |id: &str| board.shows_selected(panel, id);
        let cards = board
            .layout
            .cards
            .iter()
            .filter(|card| is_selected(card.action.id().as_str()))
            .map(|card| card.rect.expand(size::GAP));
        let phases = board
            .scene
            .phases
            .iter()
            .enumerate()
            .filter(|(_, phase)| is_selected(phase.id.as_str()))
            .map(|(phase, _)| column(phase));
        let rows = board
            .layout
            .rows
            .iter()
            .filter(|row| row.role.is_some_and(|role| is_selected(role.id.as_str())));
        let options = board.layout.cards.iter().flat_map(options::places);
        let options = options.filter(|(option, _)| is_selected(option.id.as_str()));
        let selected = cards
            .chain(options.map(|(_, rect)| rect.expand(size::GAP)))
            .chain(phases)
            .chain(rows.map(|row| Rect::from_x_y_ranges(board.body.x_range(), row.y)))
            .reduce(Rect::union);
        if panel.take_focus_request(&FocusRequest::Show) {
            if let Some(rect) = selected {
                board.bring_into_sight(ui, rect);
            }
            self.refocus = Some(Refocus::Selection);
            ui.ctx().request_repaint();
        } else if panel.take_focus_request(&FocusRequest::Frame) {
            match selected {
                Some(rect) => ui.scroll_with_delta(board.body.center() - rect.center()),
                None => {
                    let (narrowest, _) = size::PHASE_COLUMN_RANGE;
                    self.column = (board.body.width() / (board.scene.phases.len() + 1) as f32)
                        .clamp(narrowest, size::PHASE_COLUMN);
                }
            }
        }
    }
}

fn is_unfocused(response: &Response) -> bool {
    response.ctx.memory(|memory| memory.focused().is_none())
}
