//! One actor, as it is at this tick.

use std::sync::Arc;

use greenroom_director::handles::CharacterIx;
use greenroom_director::stage::{Gaze, Obstacle, Posture, Status, Ticket};
use greenroom_director::{Dice, Stream};
use greenroom_model::units::Degrees;

use crate::errand::Errand;
use crate::layout::{Pose, Spot};
use crate::navigation::Course;
use crate::routine::Duty;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Gait {
    #[default]
    Still,
    Walking,
    Running,
}

#[derive(Clone, Debug)]
pub struct Body {
    pub spot: Spot,
    pub facing: Degrees,
    pub dead: bool,
    pub disabled: bool,
    pub sneaking: bool,
    pub gait: Gait,
    pub posture: Posture,
    pub character: Option<CharacterIx>,
    /// Where it was placed or spawned.
    pub(crate) home: Pose,
    pub(crate) mind: Mind,
    pub(crate) stream: Stream,
}

/// All that an actor has been given to do. `behaviour` decides which of it counts.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mind {
    /// What its scene has ordered, oldest first.
    pub parts: Vec<Part>,
    pub order: Option<Bidding>,
    pub duty: Duty,
    /// Its way to whom it attacks.
    pub charge: Course,
    /// What moved it at the last tick.
    pub driver: Driver,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Driver {
    #[default]
    Nothing,
    Combat,
    Scene,
    Order,
    Routine,
}

/// An order from a cue, a fragment or the keyboard.
#[derive(Clone, Debug)]
pub(crate) enum Bidding {
    Go(Box<Errand>),
    Steer { heading: Degrees, run: bool },
}

#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub ticket: Ticket,
    pub held: bool,
    pub deed: Deed,
}

#[derive(Clone, Debug)]
pub(crate) enum Deed {
    Errand(Errand),
    Say(Arc<str>, Gaze),
    Look(Gaze),
    Animate(Arc<str>),
}

impl Mind {
    /// Of a scene's packages, the latest has the actor.
    pub fn package(&mut self) -> Option<(&mut Errand, bool)> {
        self.parts.iter_mut().rev().find_map(|part| match &mut part.deed {
            Deed::Errand(errand) => Some((errand, part.held)),
            _ => None,
        })
    }

    /// The package that moved it at the last tick.
    pub fn errand(&self) -> Option<&Errand> {
        match (self.driver, &self.order) {
            (Driver::Scene, _) => self.parts.iter().rev().find_map(|part| part.deed.errand()),
            (Driver::Order, Some(Bidding::Go(errand))) => Some(errand),
            (Driver::Routine, _) => self.duty.errand.as_ref(),
            _ => None,
        }
    }
}

impl Deed {
    pub fn errand(&self) -> Option<&Errand> {
        if let Self::Errand(errand) = self { Some(errand) } else { None }
    }
}

impl Body {
    pub(crate) fn new(home: Pose, character: Option<CharacterIx>, dice: Dice) -> Self {
        Self {
            spot: home.spot,
            facing: home.facing,
            dead: false,
            disabled: false,
            sneaking: false,
            gait: Gait::Still,
            posture: Posture::Standing,
            character,
            home,
            mind: Mind::default(),
            stream: dice.stream(),
        }
    }

    /// Whether it is alive and in the world.
    pub fn is_active(&self) -> bool {
        !self.dead && !self.disabled
    }

    /// The line that it is saying.
    pub fn speech(&self) -> Option<&Arc<str>> {
        self.mind
            .parts
            .iter()
            .find_map(|part| if let Deed::Say(text, _) = &part.deed { Some(text) } else { None })
    }

    /// The clip that it plays.
    pub fn animation(&self) -> Option<&Arc<str>> {
        let mut latest_first = self.mind.parts.iter().rev();
        latest_first
            .find_map(|part| if let Deed::Animate(clip) = &part.deed { Some(clip) } else { None })
    }

    /// The latest of its scene's looks that has something to look at.
    pub fn gaze(&self) -> Option<Gaze> {
        self.mind.parts.iter().rev().filter(|part| !part.held).find_map(|part| match part.deed {
            Deed::Say(_, gaze) | Deed::Look(gaze) => gaze.at.map(|_| gaze),
            _ => None,
        })
    }

    /// The points that it is about to walk through.
    pub fn path(&self) -> impl Iterator<Item = Spot> {
        let course = match self.mind.driver {
            Driver::Combat => Some(&self.mind.charge),
            _ => self.mind.errand().map(Errand::course),
        };
        course.filter(|_| self.gait != Gait::Still).into_iter().flat_map(Course::ahead)
    }

    /// Why it stands although it has somewhere to go.
    pub fn obstacle(&self) -> Option<Obstacle> {
        if let Status::Blocked(obstacle) = self.mind.errand()?.status {
            Some(obstacle)
        } else {
            None
        }
    }

    pub(crate) fn turn_toward(&mut self, spot: Spot) {
        if spot.map == self.spot.map && spot.at != self.spot.at {
            self.facing = Degrees::of(spot.at - self.spot.at);
        }
    }
}
