//! Paints where play can go: the arrows above the headers, and the passages between the columns.

use std::collections::BTreeSet;

use egui::{Align2, Color32, FontId, Painter, Rangef, Shape, Stroke, Ui, pos2, vec2};
use egui_phosphor::regular as icons;
use greenroom_model::definitions::Next;

use super::BoardFrame;
use super::branches::{Arrow, Passage, Port};
use super::phases::header_rect;
use crate::editor::labels;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::theme::{font, size};

/// The radius of an arrow's corners.
const BEND: f32 = 5.0;
/// The length of an arrow's head.
const HEAD: f32 = 6.0;

pub(super) fn icon(next: &Next) -> &'static str {
    match next {
        Next::Following => icons::ARROW_RIGHT,
        Next::Goto(_) => icons::ARROW_BEND_UP_RIGHT,
        Next::Play(_) => icons::PLAY_CIRCLE,
        Next::End => icons::STOP_CIRCLE,
    }
}

/// The icon and the words that say where a phase leads, in a scene that has branches.
pub(super) fn way_out(board: &BoardFrame<'_>, position: usize) -> Option<(&'static str, String)> {
    let (phase, passage) = (&board.scene.phases[position], board.branches.passages.get(position)?);
    let own = match &phase.next {
        Next::Following if position + 1 < board.scene.phases.len() => &Next::Following,
        Next::Following if board.scene.repeat_while.is_some() => {
            return Some((icons::REPEAT, "repeat or end".to_owned()));
        }
        Next::Following => &Next::End,
        own @ (Next::Goto(_) | Next::Play(_) | Next::End) => own,
    };
    let mut options = phase.choice().into_iter().flat_map(|choice| choice.options);
    let words = labels::next(&board.scope, own);
    Some(if !options.any(|option| option.next.is_some()) {
        (icon(own), words)
    } else if phase.next == Next::Following && *passage != Passage::Open {
        (icons::ARROWS_SPLIT, "as picked".to_owned())
    } else {
        (icons::ARROWS_SPLIT, format!("as picked, or {words}"))
    })
}

/// Says in words which phases lead to this one, if any jump does or if none can fall through to it.
pub(super) fn ways_in(board: &BoardFrame<'_>, position: usize) -> Option<String> {
    const MOST_NAMES: usize = 5;
    let arrows = board.branches.arrows.iter().filter(|arrow| arrow.to.phase == position);
    let sources = BTreeSet::from_iter(arrows.map(|arrow| arrow.from.phase));
    let name = |phase: &usize| board.file.item_name(board.scene.phases[*phase].id.as_str());
    let mut names = Vec::from_iter(sources.iter().take(MOST_NAMES).map(name));
    if sources.len() > MOST_NAMES {
        names.push(format!("{} more", sources.len() - MOST_NAMES));
    }
    let passage = position.checked_sub(1).and_then(|before| board.branches.passages.get(before));
    match (passage == Some(&Passage::Closed), names.join(", ")) {
        (true, names) if names.is_empty() => Some("No phase leads here.".to_owned()),
        (true, names) => Some(format!("Reached only by a jump from {names}.")),
        (false, names) if names.is_empty() => None,
        (false, names) => Some(format!("Also reached by a jump from {names}.")),
    }
}

/// Draws a wall where play does not go on to the next column, and an arrow where it does.
pub(super) fn paint_passages(ui: &Ui, panel: &PanelContext<'_>, board: &BoardFrame<'_>) {
    let (painter, colours) =
        (ui.painter_at(board.body.with_min_y(board.window.top())), panel.colours);
    let columns = board.layout.columns_near(board.body.x_range());
    for phase in columns.filter(|phase| phase + 1 < board.branches.passages.len()) {
        let (x, header) = (board.layout.column(phase).max, header_rect(board, phase));
        let wall = [pos2(x, header.top()), pos2(x, board.layout.bottom().min(board.body.bottom()))];
        let stroke = Stroke::new(2.0, colours.faint);
        match board.branches.passages[phase] {
            Passage::Closed => _ = painter.line_segment(wall, stroke),
            Passage::IfSkipped => painter.extend(Shape::dashed_line(&wall, stroke, 6.0, 6.0)),
            Passage::Open => {
                let centre = pos2(x, header.bottom() - size::PADDING);
                painter.circle(centre, 7.0, colours.card, (1.0, colours.line));
                let small = FontId { size: 10.0, ..font::icon() };
                painter.text(
                    centre,
                    Align2::CENTER_CENTER,
                    icons::ARROW_RIGHT,
                    small,
                    colours.text,
                );
            }
        }
    }
}

/// Draws the arrows that are in sight. Those of the selection, and of the option that has been
/// picked, stand out.
pub(super) fn paint_arrows(ui: &Ui, panel: &PanelContext<'_>, board: &BoardFrame<'_>) {
    let (branches, colours) = (&board.branches, panel.colours);
    let pen = Pen { painter: &ui.painter_at(board.body.with_min_y(board.window.top())), board };
    for bundle in branches.bundles.iter().filter(|bundle| pen.sees(bundle.extent)) {
        let stroke =
            Stroke::new(1.5, if bundle.is_back { colours.movement } else { colours.speech });
        match bundle.lane {
            Some(lane) => pen.connect(bundle.ports.iter().copied(), bundle.extent, lane, stroke),
            None => bundle.ports.iter().for_each(|port| pen.loose_end(*port, stroke)),
        }
    }
    let subject = panel.selection.items().last().filter(|item| item.file == *board.file.path());
    let selected = subject.and_then(|item| item.path.item.as_deref());
    let phase = selected.and_then(|id| board.scene.phase_index(id));
    let picked = board.report.and_then(|report| report.picked()).map(|id| &**id);
    let is_of =
        |arrow: &Arrow, id| arrow.option.as_ref().is_some_and(|own| Some(own.as_str()) == id);
    pen.highlight(colours.text, |arrow| {
        is_of(arrow, selected)
            || phase.is_some_and(|it| [arrow.from.phase, arrow.to.phase].contains(&it))
    });
    pen.highlight(colours.accent, |arrow| is_of(arrow, picked));
}

/// Paints arrows in the lanes of one board.
struct Pen<'a> {
    painter: &'a Painter,
    board: &'a BoardFrame<'a>,
}

impl Pen<'_> {
    fn x(&self, columns: f32) -> f32 {
        let first = self.board.layout.column(0);
        first.min + columns * first.span()
    }

    fn y(&self, lane: usize) -> f32 {
        self.floor() - (lane as f32 + 1.6) * size::ARROW_LANE
    }

    fn floor(&self) -> f32 {
        header_rect(self.board, 0).top()
    }

    fn sight(&self) -> Rangef {
        self.board.body.x_range().expand(size::PADDING)
    }

    fn sees(&self, columns: Rangef) -> bool {
        self.sight().intersects(Rangef::new(self.x(columns.min), self.x(columns.max)))
    }

    /// Draws some arrows again, more heavily. Those of one bundle still share their line.
    fn highlight(&self, colour: Color32, is_wanted: impl Fn(&Arrow) -> bool) {
        let branches = &self.board.branches;
        let mut arrows = Vec::from_iter(branches.arrows.iter().filter(|arrow| is_wanted(arrow)));
        arrows.sort_by_key(|arrow| arrow.bundle);
        for same in arrows.chunk_by(|one, other| one.bundle == other.bundle) {
            let ports = BTreeSet::from_iter(same.iter().flat_map(|arrow| [arrow.from, arrow.to]));
            let extent = ports.iter().fold(Rangef::NOTHING, |all, port| {
                Rangef::new(all.min.min(port.position()), all.max.max(port.position()))
            });
            let lane = branches.bundles[same[0].bundle].lane.unwrap_or(branches.lanes - 1);
            if self.sees(extent) {
                self.connect(ports.into_iter(), extent, lane, Stroke::new(2.0, colour));
            }
        }
    }

    fn connect(
        &self,
        ports: impl Iterator<Item = Port>,
        extent: Rangef,
        lane: usize,
        stroke: Stroke,
    ) {
        let (y, line) = (self.y(lane), Rangef::new(self.x(extent.min), self.x(extent.max)));
        self.painter.hline(line.shrink(BEND).intersection(self.sight()), y, stroke);
        for port in ports.filter(|port| self.sees(Rangef::point(port.position()))) {
            let x = self.x(port.position());
            // The corner bends towards the arrow's other end.
            let side = if port.is_entry == port.is_back { BEND } else { -BEND };
            let foot = self.floor() - if port.is_entry { HEAD } else { 0.0 };
            let corner = [(side, 0.0), (0.3 * side, 0.3 * BEND), (0.0, BEND), (0.0, foot - y)];
            let points = corner.map(|(right, down)| pos2(x + right, y + down));
            self.painter.add(Shape::line(points.into(), stroke));
            self.end(port, stroke.color);
        }
    }

    /// Draws the end of an arrow that has no lane, as a dotted line that leaves the board.
    fn loose_end(&self, port: Port, stroke: Stroke) {
        if self.sees(Rangef::point(port.position())) {
            let x = self.x(port.position());
            let line = [pos2(x, self.floor()), pos2(x, self.board.window.top())];
            self.painter.extend(Shape::dashed_line(&line, stroke, 2.0, 3.0));
            self.end(port, stroke.color);
        }
    }

    /// Draws a dot where an arrow leaves a phase, or a head where it enters one.
    fn end(&self, port: Port, colour: Color32) {
        let tip = pos2(self.x(port.position()), self.floor());
        if port.is_entry {
            let head = vec![tip + vec2(0.0, 1.0), tip + vec2(-4.0, -HEAD), tip + vec2(4.0, -HEAD)];
            self.painter.add(Shape::convex_polygon(head, colour, Stroke::NONE));
        } else {
            self.painter.circle_filled(tip, 2.5, colour);
        }
    }
}
