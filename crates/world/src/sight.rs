//! Lines of sight and light, and their outlines on a map.

use glam::DVec2;
use greenroom_director::handles::{ActorIx, LightIx, MapIx};
use greenroom_director::stage::Posture;
use greenroom_model::definitions::Light;
use greenroom_model::units::{Degrees, Metres};

use crate::geometry::{Segment, TOLERANCE, is_in_cone};
use crate::{Body, Spot, StaticWorld, World};

pub(crate) const FULL_LIGHT: f64 = 100.0;

/// Why an observer has no line of sight to a spot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SightBlocker {
    EyesShut,
    OtherMap,
    OutsideCone,
    BehindWall,
}

impl StaticWorld {
    /// How far anyone on this map can be detected.
    pub fn detection_range(&self, map: MapIx) -> Metres {
        let settings = &self.program.settings.detection;
        Metres(
            settings.max_distance.0
                * if self.maps[map].interior { 1.0 } else { settings.exterior_mult },
        )
    }

    /// The light level at a spot, from 0 to 100: the map's own light, plus each light that is on
    /// and has no wall between.
    pub fn light_at(&self, spot: Spot) -> f64 {
        let geometry = &self.maps[spot.map];
        let share = |(handle, light): &(LightIx, Light)| {
            let ray = Segment::new(light.at.0, spot.at);
            let strength = 1.0 - ray.vector().length() / light.radius.0;
            (strength > 0.0
                && self.is_lit(*handle)
                && !self.walls(spot.map).lies_across(ray, false))
            .then_some(light.level * strength)
        };
        (geometry.light + geometry.lights.iter().filter_map(share).sum::<f64>()).min(FULL_LIGHT)
    }

    /// The edge of what a light at `centre` reaches, in order around it.
    pub fn light_outline(&self, centre: Spot, radius: Metres) -> Vec<DVec2> {
        self.outline(centre, radius, Degrees(0.0), Degrees(360.0), false)
    }

    /// Casts rays at even steps and to either side of each corner. Each ray ends at the first wall.
    fn outline(
        &self,
        centre: Spot,
        radius: Metres,
        facing: Degrees,
        width: Degrees,
        low_too: bool,
    ) -> Vec<DVec2> {
        const STEP: f64 = 4.0;
        const GRAZE: f64 = 0.01;
        let (walls, first) = (self.walls(centre.map), facing.0 - width.0 / 2.0);
        let turn_to = |at: DVec2| (Degrees::of(at - centre.at).0 - first).rem_euclid(360.0);
        let sides = walls.sides_within(centre.at, radius.0).filter(|side| low_too || !side.low);
        let sides: Vec<_> =
            sides.map(|side| (side, [side.segment.from, side.segment.to].map(turn_to))).collect();

        let steps = (width.0 / STEP).ceil().max(1.0);
        let even = (0..=steps as u32).map(|step| width.0 * f64::from(step) / steps);
        let corners = sides.iter().flat_map(|(_, turns)| *turns);
        let grazing = corners.flat_map(|turn| [turn - GRAZE, turn + GRAZE]);
        let mut turns: Vec<_> =
            even.chain(grazing.filter(|turn| (0.0..=width.0).contains(turn))).collect();
        turns.sort_unstable_by(f64::total_cmp);
        turns.dedup();
        let ray = |turn: &f64| {
            Segment::new(centre.at, centre.at + Degrees(first + turn).direction() * radius.0)
        };
        let rays: Vec<_> = turns.iter().map(ray).collect();

        // How far each ray comes, and which side stops it. A side meets only the rays it spans.
        let mut stops = vec![(1.0, None); rays.len()];
        for (side, [one, other]) in sides {
            let start = turns.partition_point(|turn| *turn < one.min(other) - TOLERANCE);
            let end = turns.partition_point(|turn| *turn <= one.max(other) + TOLERANCE);
            let spanned = if (one - other).abs() <= 180.0 {
                [start..end, 0..0]
            } else {
                [0..turns.len().min(start + 1), end.saturating_sub(1)..turns.len()]
            };
            for at in spanned.into_iter().flatten() {
                let along = rays[at].crossing(side.segment).filter(|along| *along > TOLERANCE);
                if let Some(along) = along.filter(|along| *along < stops[at].0) {
                    stops[at] = (along, Some(side.number));
                }
            }
        }

        // Most corners are hidden, and their rays only repeat the side that hides them.
        let mut last = f64::NEG_INFINITY;
        let is_needed = |at: &usize| {
            let around = stops.get(at.wrapping_sub(1)..at + 2);
            let repeats = matches!(around, Some([a, b, c]) if a.1 == b.1 && b.1 == c.1);
            let is_needed = !repeats || turns[*at] - last >= STEP / 2.0;
            last = if is_needed { turns[*at] } else { last };
            is_needed
        };
        (0..rays.len()).filter(is_needed).map(|at| rays[at].at(stops[at].0)).collect()
    }
}

impl Body {
    pub(crate) fn has_eyes_open(&self) -> bool {
        self.is_active() && self.posture != Posture::Asleep
    }
}

impl World {
    /// The far edge of what an observer can see, from one side of its cone to the other. Low walls
    /// cut the view too if the target `sneaks`. The outline is empty if the observer is asleep,
    /// dead or disabled.
    pub fn sight_outline(&self, observer: ActorIx, sneaks: bool) -> Vec<DVec2> {
        let Some(body) = self.body(observer).filter(|body| body.has_eyes_open()) else {
            return Vec::new();
        };
        let range = self.static_world.detection_range(body.spot.map);
        self.static_world.outline(
            body.spot,
            range,
            body.facing,
            self.character_of(body).view_degrees,
            sneaks,
        )
    }

    /// Whether a spot is in a cone of this width before the observer's open eyes, behind no wall.
    pub(crate) fn is_in_view(
        &self,
        observer: &Body,
        width: Degrees,
        spot: Spot,
        low_too: bool,
    ) -> bool {
        self.sight_blocker(observer, width, spot, low_too).is_none()
    }

    /// The first thing that keeps a spot out of such a view.
    pub fn sight_blocker(
        &self,
        observer: &Body,
        width: Degrees,
        spot: Spot,
        low_too: bool,
    ) -> Option<SightBlocker> {
        let line = Segment::new(observer.spot.at, spot.at);
        if !observer.has_eyes_open() {
            Some(SightBlocker::EyesShut)
        } else if observer.spot.map != spot.map {
            Some(SightBlocker::OtherMap)
        } else if !is_in_cone(observer.facing, width, line.vector()) {
            Some(SightBlocker::OutsideCone)
        } else {
            self.static_world
                .walls(spot.map)
                .lies_across(line, low_too)
                .then_some(SightBlocker::BehindWall)
        }
    }

    pub(crate) fn has_wall_between(&self, from: Spot, to: Spot) -> bool {
        from.map == to.map
            && self.static_world.walls(from.map).lies_across(Segment::new(from.at, to.at), false)
    }

    pub(crate) fn sees_fight(&self, actor: ActorIx) -> bool {
        let Some(observer) = self.body(actor) else { return false };
        let (range, width) = (
            self.static_world.detection_range(observer.spot.map),
            self.character_of(observer).view_degrees,
        );
        let fighters = self.fights.iter().filter(|fight| !fight.contains(&actor)).flatten();
        fighters.filter_map(|fighter| self.body(fighter)).any(|fighter| {
            observer.spot.distance(fighter.spot) <= range.0
                && self.is_in_view(observer, width, fighter.spot, fighter.sneaking)
        })
    }
}
