//! Names and speech on a map, placed so that none covers another.

use std::cell::RefCell;

use egui::{Align2, Color32, Pos2, Rect, Sense, Shape, Stroke, Ui, Vec2, pos2, vec2};

use super::Canvas;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::theme::{font, size};
use crate::editor::widgets;

/// More names than this in one view could not be read anyway.
const MOST_NAMES: usize = 120;
const MOST_BUBBLES: usize = 12;
/// The plate behind a name dims a wall or a route enough to read the name, but does not hide it.
const BACKING_OPACITY: f32 = 0.8;

/// The priority of a name when two would overlap, highest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LabelPriority {
    Selected,
    Actor,
    Marker,
}

struct Name {
    rank: LabelPriority,
    at: Pos2,
    id: String,
    colour: Color32,
}

/// The names and speech that are gathered while the map is drawn, and painted over it at the end.
#[derive(Default)]
pub struct Labels {
    names: RefCell<Vec<Name>>,
    speech: RefCell<Vec<(Pos2, String)>>,
    remarks: RefCell<Vec<(Pos2, String, Color32)>>,
    reserved: RefCell<Vec<Rect>>,
}

impl Labels {
    /// Adds a name. `id` is the id of an actor or of an item of this map.
    pub fn name(&self, rank: LabelPriority, at: Pos2, id: &str, colour: Color32) {
        self.names.borrow_mut().push(Name { rank, at, id: id.to_owned(), colour });
    }

    pub fn speech(&self, at: Pos2, words: String) {
        self.speech.borrow_mut().push((at, words));
    }

    /// A word or two about how an actor stands, such as its alert level.
    pub fn remark(&self, at: Pos2, words: String, colour: Color32) {
        self.remarks.borrow_mut().push((at, words, colour));
    }

    /// Keeps names and speech off something that is drawn already.
    pub fn reserve(&self, rect: Rect) {
        self.reserved.borrow_mut().push(rect);
    }

    /// The area of named and reserved things that something drawn in `rect` would overlap.
    pub(super) fn area_under(&self, rect: Rect) -> f32 {
        let (names, reserved) = (self.names.borrow(), self.reserved.borrow());
        let extent = Vec2::splat(2.0 * size::ACTOR);
        let named = names.iter().map(|name| Rect::from_center_size(name.at, extent));
        let overlaps = named.chain(reserved.iter().copied()).map(|other| other.intersect(rect));
        overlaps.filter(Rect::is_positive).map(|overlap| overlap.area()).sum()
    }

    pub(super) fn paint(&self, ui: &Ui, panel: &PanelContext<'_>, canvas: &Canvas<'_>) {
        let mut names = self.names.take();
        names.sort_by_key(|name| name.rank);
        if names.len() > MOST_NAMES {
            names.retain(|name| name.rank == LabelPriority::Selected);
            names.truncate(MOST_NAMES);
        }
        let figures = names.iter().filter(|name| name.rank != LabelPriority::Marker);
        let figures: Vec<_> = figures
            .map(|name| Rect::from_center_size(name.at, Vec2::splat(1.5 * size::ACTOR)))
            .collect();
        let mut taken = Vec::new();
        for (at, words) in self.speech.take().into_iter().take(MOST_BUBBLES) {
            taken.push(bubble(ui, panel, canvas, (at, words), &taken, &figures));
        }
        let bubbles = taken.clone();
        taken.extend(self.reserved.take());
        let mut remarked = Vec::new();
        for (at, words, colour) in self.remarks.take().into_iter().take(MOST_BUBBLES * 2) {
            let text =
                canvas.painter.layout_no_wrap(words, font::caption(), panel.colours.on_accent);
            let rect = beside(at, text.size() + vec2(8.0, 3.0), canvas.transform.rect);
            if remarked.iter().any(|other: &Rect| other.intersects(rect)) {
                continue;
            }
            remarked.push(rect);
            canvas.painter.rect_filled(rect, size::RADIUS, colour);
            announce(ui, rect, taken.len(), || text.text().to_owned());
            canvas.painter.galley(rect.center() - text.size() / 2.0, text, colour);
            taken.push(rect);
        }
        taken.extend(figures);
        let backing = panel.colours.ground.gamma_multiply(BACKING_OPACITY);
        for Name { rank, at, id, colour } in names {
            let own = canvas.source.filter(|(file, _)| file.item_kind(&id).is_some());
            let text =
                own.map_or_else(|| panel.speaker_name(&id, None), |(file, _)| file.item_name(&id));
            let text = canvas.painter.layout_no_wrap(text, font::small(), colour);
            let gap = size::ACTOR + 3.0;
            let sides = [
                (Align2::CENTER_TOP, vec2(0.0, gap)),
                (Align2::LEFT_CENTER, vec2(gap + 4.0, 0.0)),
                (Align2::RIGHT_CENTER, vec2(-gap - 4.0, 0.0)),
                (Align2::CENTER_BOTTOM, vec2(0.0, -gap)),
            ];
            let places = sides.map(|(anchor, offset)| anchor.anchor_size(at + offset, text.size()));
            let tried = if rank == LabelPriority::Marker { &places[..1] } else { &places[..] };
            let free =
                tried.iter().find(|place| taken.iter().all(|other| !other.intersects(**place)));
            let free = free.filter(|place| canvas.transform.rect.contains_rect(**place));
            let is_legible = |place: &&Rect| !bubbles.iter().any(|own| own.intersects(**place));
            let forced = places.iter().find(is_legible).filter(|_| rank == LabelPriority::Selected);
            if let Some(place) = free.or(forced) {
                canvas.painter.rect_filled(place.expand2(vec2(2.0, 0.0)), size::RADIUS, backing);
                canvas.painter.galley(place.min, text, colour);
                taken.push(*place);
            }
        }
    }
}

/// A place to the right of a point, or else to its left. It lies in the window if the point does.
fn beside(at: Pos2, extent: Vec2, window: Rect) -> Rect {
    let gap = vec2(size::ACTOR + 8.0, 0.0);
    let right = Align2::LEFT_CENTER.anchor_size(at + gap, extent);
    if !window.contains(at) {
        return right;
    }
    let fits = right.right() <= window.right();
    let rect = if fits { right } else { Align2::RIGHT_CENTER.anchor_size(at - gap, extent) };
    Rect::from_center_size(widgets::within(window.shrink2(extent / 2.0), rect.center()), extent)
}

/// Draws a bubble above its speaker, or below if that hides less, and clear of other bubbles.
fn bubble(
    ui: &Ui,
    panel: &PanelContext<'_>,
    canvas: &Canvas<'_>,
    (at, words): (Pos2, String),
    others: &[Rect],
    figures: &[Rect],
) -> Rect {
    let (colours, window) = (panel.colours, canvas.transform.rect.shrink(2.0));
    let text = widgets::fitted(ui, words, font::small(), colours.on_bubble, size::BUBBLE, 5);
    let extent = text.size() + vec2(16.0, 10.0);
    // `side` is -1 above and 1 below. The mouth clears the meter above, and the name below.
    let place = |side: f32| {
        let mouth =
            at + vec2(0.0, side * (size::ACTOR + 2.0 * size::GAP) + side.max(0.0) * size::GAP);
        let x = at.x.min(window.right() - extent.x / 2.0).max(window.left() + extent.x / 2.0);
        let mut rect =
            Rect::from_center_size(pos2(x, mouth.y + side * (size::GAP + extent.y / 2.0)), extent);
        while others.iter().any(|other| other.intersects(rect)) {
            rect = rect.translate(vec2(0.0, side * size::GAP));
        }
        (rect, mouth, side)
    };
    let cost = |(rect, ..): &(Rect, Pos2, f32)| {
        (
            !window.expand(1.0).contains_rect(*rect),
            figures.iter().filter(|figure| figure.intersects(*rect)).count(),
        )
    };
    let (rect, mouth, side) = std::cmp::min_by_key(place(-1.0), place(1.0), cost);
    let x = widgets::within(rect.shrink(size::PADDING), at).x;
    let root = pos2(x, rect.center().y - side * (extent.y / 2.0 - 1.0));
    let tail = vec![root + vec2(5.0 * side, 0.0), root - vec2(5.0 * side, 0.0), mouth];
    canvas.painter.rect_filled(rect.translate(vec2(0.0, 1.5)), size::RADIUS, colours.shadow);
    canvas.painter.add(Shape::convex_polygon(tail, colours.bubble, Stroke::NONE));
    canvas.painter.rect_filled(rect, size::RADIUS, colours.bubble);
    announce(ui, rect, others.len(), || format!("“{}”", text.text()));
    canvas.painter.galley(rect.min + vec2(8.0, 5.0), text, colours.on_bubble);
    rect
}

/// Words on a plate in the colour of a warning, at a point or as near it as fits in the map.
pub(super) fn caveat(
    ui: &Ui,
    panel: &PanelContext<'_>,
    canvas: &Canvas<'_>,
    at: Pos2,
    words: String,
) {
    let (window, ink) = (canvas.transform.rect.shrink(size::GAP), panel.colours.on_accent);
    let text = widgets::fitted(ui, &words, font::small(), ink, window.width(), 1);
    let extent = text.size() + vec2(2.0 * size::GAP, size::GAP);
    let centre = widgets::within(window.shrink2(extent / 2.0), at);
    let plate = Rect::from_center_size(centre, extent);
    canvas.painter.rect_filled(plate, size::RADIUS, panel.colours.warning);
    canvas.painter.galley(centre - text.size() / 2.0, text, ink);
    canvas.labels.reserve(plate);
    announce(ui, plate, &words, || words.clone());
}

/// Tells a screen reader of words that are painted.
pub fn announce(ui: &Ui, rect: Rect, salt: impl egui::AsIdSalt, words: impl Fn() -> String) {
    let response = ui.interact(rect, ui.id().with(("words", salt)), Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Label, true, words()));
}
