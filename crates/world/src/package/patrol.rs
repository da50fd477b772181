//! The markers of a patrol, and what an actor does at each.

use greenroom_director::handles::MarkerIx;
use greenroom_director::stage::{Package, PatrolStop};
use greenroom_model::units::{Degrees, Seconds, Ticks};

/// The fields of a patrol's package.
#[derive(Clone, Copy)]
pub(crate) struct Patrol<'a> {
    pub route: &'a [MarkerIx],
    pub repeat: bool,
    pause: Seconds,
    stops: &'a [PatrolStop],
}

impl<'a> Patrol<'a> {
    /// Returns `None` for any other package.
    pub fn of(package: &'a Package) -> Option<Self> {
        let Package::Patrol { route, repeat, pause, stops } = package else { return None };
        Some(Self { route, repeat: *repeat, pause: *pause, stops })
    }

    /// How long the actor stands at a marker. A patrol that does not repeat is done at its last
    /// marker, unless that has a pause of its own.
    pub fn pause(self, stop: usize) -> Ticks {
        let usual = (self.repeat || stop + 1 < self.route.len()).then_some(self.pause);
        self.stops.get(stop).and_then(|own| own.pause).or(usual).map_or(Ticks::ZERO, Seconds::ticks)
    }

    pub fn facing(self, stop: usize) -> Option<Degrees> {
        self.stops.get(stop)?.facing.map(|facing| Degrees(facing.0.rem_euclid(360.0)))
    }

    /// The number of the marker after this one. It is past the route's end if the patrol is over.
    pub fn after(self, stop: usize) -> usize {
        if self.repeat { (stop + 1) % self.route.len() } else { stop + 1 }
    }
}
