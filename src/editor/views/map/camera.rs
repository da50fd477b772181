//! What part of a map is in sight. World positions are metres; screen positions are points.

use egui::{Pos2, Rect, Ui, Vec2};
use glam::DVec2;
use greenroom_model::units::EXTENT;

use crate::editor::widgets;

/// The least and the greatest zoom, in points per metre.
const SCALES: (f64, f64) = (0.02, 400.0);
/// Framing comes no nearer than this, so that one marker is seen with its surroundings.
const NEAREST_FRAMING: f64 = 26.0;
/// The least that is seen around an actor who is followed, in metres.
const SURROUNDINGS: f64 = 6.0;
/// How eagerly the camera follows, per second.
const DRIFT: f32 = 1.5;
/// The margin that framing leaves for names, speech and the tools, in points.
const MARGIN: Vec2 = Vec2::new(60.0, 56.0);

/// The centre and the zoom of a map view.
#[derive(Clone, Copy, Debug)]
pub struct Camera {
    centre: DVec2,
    scale: f64,
}

/// Converts between world and screen positions, for a camera and a rectangle on the screen.
#[derive(Clone, Copy, Debug)]
pub struct MapTransform {
    camera: Camera,
    pub rect: Rect,
}

pub fn bounds(points: &[DVec2]) -> Option<(DVec2, DVec2)> {
    points
        .iter()
        .map(|point| (*point, *point))
        .reduce(|(low, high), (point, _)| (low.min(point), high.max(point)))
}

/// Leaves out what lies far from the rest, such as one marker down a long road.
pub fn without_outliers(mut points: Vec<DVec2>) -> Vec<DVec2> {
    let median = |mut values: Vec<f64>| {
        values.sort_by(f64::total_cmp);
        values.get(values.len() / 2).copied().unwrap_or(0.0)
    };
    let centre =
        DVec2::from([0, 1].map(|axis| median(points.iter().map(|point| point[axis]).collect())));
    let usual = median(points.iter().map(|point| point.distance(centre)).collect());
    points.retain(|point| point.distance(centre) <= 3.0 * usual);
    points
}

impl Camera {
    pub fn framing(rect: Rect, points: &[DVec2]) -> Self {
        let (low, high) = bounds(points).unwrap_or_default();
        let room = (rect.size() - 2.0 * MARGIN).max(rect.size() / 2.0);
        let scale = (DVec2::new(room.x.into(), room.y.into()) / (high - low)).min_element();
        Self { centre: (low + high) / 2.0, scale: scale.min(NEAREST_FRAMING).max(SCALES.0) }
    }

    fn shows(self, rect: Rect, points: &[DVec2]) -> bool {
        points.iter().all(|point| {
            rect.shrink2(MARGIN / 4.0).contains(self.transform(rect).to_screen(*point))
        })
    }

    pub fn bring_into_sight(&mut self, rect: Rect, points: &[DVec2]) {
        if !self.shows(rect, points) {
            let framing = Self::framing(rect, points);
            *self = Self { scale: framing.scale.min(self.scale), ..framing };
        }
    }

    /// Frames the points, unless they are in sight and not much smaller than they could be.
    pub fn make_room_for(&mut self, rect: Rect, points: &[DVec2]) {
        let framing = Self::framing(rect, points);
        if !points.is_empty() && (!self.shows(rect, points) || self.scale < framing.scale * 0.6) {
            *self = framing;
        }
    }

    /// Frames an actor with a ring of a given radius around it, or else with its neighbours.
    pub fn around(rect: Rect, centre: DVec2, mut company: Vec<DVec2>, ring: Option<f64>) -> Self {
        if let Some(ring) = ring {
            let scale = f64::from(rect.size().min_elem()) / (2.2 * ring);
            return Self { centre, scale: scale.clamp(SCALES.0, SCALES.1) };
        }
        company.extend([centre - SURROUNDINGS, centre + SURROUNDINGS]);
        Self::framing(rect, &company)
    }

    /// A view that changes its size shows as much of the map as before.
    pub fn keep_what_is_shown(&mut self, old: Vec2, new: Vec2) {
        if old != new && old.min(new).min_elem() > 1.0 {
            let growth = f64::from((new.x * new.y / (old.x * old.y)).sqrt());
            self.scale = (self.scale * growth).clamp(SCALES.0, SCALES.1);
        }
    }

    /// Drifts so as to keep `at` near the middle, with room to see what lies ahead of it.
    pub fn follow(&mut self, rect: Rect, at: DVec2, seconds: f32) {
        let slack = f64::from(rect.size().min_elem().max(0.0)) / (10.0 * self.scale);
        let wanted = self.centre.clamp(at - slack, at + slack);
        self.centre = self.centre.lerp(wanted, f64::from(seconds * DRIFT).min(1.0));
    }

    pub fn steer(&mut self, ui: &Ui, rect: Rect) {
        let Some(gesture) = widgets::pan_and_zoom(ui, rect) else { return };
        let held = self.transform(rect).to_world(gesture.pointer);
        self.scale = (self.scale * f64::from(gesture.zoom)).clamp(SCALES.0, SCALES.1);
        let pan = gesture.pan + ui.input(|input| input.smooth_scroll_delta);
        self.centre += held - self.transform(rect).to_world(gesture.pointer + pan);
        self.centre = self.centre.clamp(DVec2::splat(-EXTENT), DVec2::splat(EXTENT));
    }

    pub fn transform(self, rect: Rect) -> MapTransform {
        MapTransform { camera: self, rect }
    }
}

impl MapTransform {
    pub fn to_screen(self, world: DVec2) -> Pos2 {
        let offset = (world - self.camera.centre) * self.camera.scale;
        self.rect.center() + Vec2::new(offset.x as f32, offset.y as f32)
    }

    /// The corners of what is in sight, in the world, clockwise from the top left.
    pub fn corners(self) -> [DVec2; 4] {
        let rect = self.rect;
        [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom()]
            .map(|corner| self.to_world(corner))
    }

    pub fn to_world(self, screen: Pos2) -> DVec2 {
        let offset = screen - self.rect.center();
        self.camera.centre + DVec2::new(offset.x.into(), offset.y.into()) / self.camera.scale
    }

    /// A length in metres, on the screen.
    pub fn points(self, metres: f64) -> f32 {
        (metres * self.camera.scale) as f32
    }

    /// Whether there is room for the names of things.
    pub fn is_close(self) -> bool {
        self.camera.scale >= 5.0
    }
}

pub fn direction(facing: greenroom_model::units::Degrees) -> Vec2 {
    facing.direction().as_vec2().to_array().into()
}
