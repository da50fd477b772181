//! One actor, as it is at this tick.

use std::sync::Arc;

use greenroom_director::handles::{ActorIx, CharacterIx};
use greenroom_director::stage::{
    Engagement, Gait, Gaze, Obstacle, Package, Place, Posture, Status, Ticket,
};
use greenroom_director::{Dice, Stream};
use greenroom_model::definitions::Emotion;
use greenroom_model::units::{Degrees, Ticks};
use serde::{Deserialize, Serialize};

use crate::cutscene::Portrayal;
use crate::detection::Notice;
use crate::errand::ActivePackage;
use crate::navigation::Course;
use crate::routine::Duty;
use crate::shrinking::Shrunk;
use crate::static_world::{Pose, Spot};
use crate::{Alertness, SocialState};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Body {
    /// Out of date for a shrunk actor who is on its way somewhere: see `World::spot_of`.
    pub spot: Spot,
    pub facing: Degrees,
    pub dead: bool,
    pub disabled: bool,
    pub sneaking: bool,
    pub gait: Gait,
    pub posture: Posture,
    pub character: Option<CharacterIx>,
    pub alertness: Alertness,
    pub sociability: SocialState,
    /// Where it was at the tick before.
    pub(crate) came_from: Spot,
    pub(crate) shrunk: Option<Shrunk>,
    /// When something other than its routine last moved it. It then takes no short cut back to its
    /// task while shrunk.
    #[serde(default)]
    pub(crate) displaced_at: Option<Ticks>,
    pub(crate) engagement: Option<Engagement>,
    /// It is in the cutscene that is showing.
    pub(crate) portrayal: Option<Portrayal>,
    pub(crate) notices: Vec<Notice>,
    /// What it calls out, and until when.
    pub(crate) bark: Option<(Arc<str>, Ticks)>,
    /// Where it was placed or spawned.
    pub(crate) home: Pose,
    /// Boxed, so that the passes of a tick that do not need it have less memory to cross.
    pub(crate) mind: Box<Mind>,
    pub(crate) stream: Stream,
}

/// All that an actor has been given to do. `behaviour` decides which of it counts.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Mind {
    /// What its scene has ordered, oldest first.
    pub parts: Vec<Part>,
    pub order: Option<Bidding>,
    pub duty: Duty,
    /// A creature's, from what has startled it.
    pub flight: Option<Box<ActivePackage>>,
    /// Its way to whom it attacks or would talk to, or to its interest.
    pub course: Course,
    /// What moved it at the last tick.
    pub driver: Driver,
}

/// What has the say over an actor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Driver {
    #[default]
    Nothing,
    Cutscene,
    Combat,
    Alert,
    Scene,
    Order,
    Conversation,
    Routine,
}

/// An order from a cue, a fragment or the keyboard.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Bidding {
    Go(Box<ActivePackage>),
    Steer { heading: Degrees, run: bool },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Part {
    pub ticket: Ticket,
    pub held: bool,
    pub deed: OrderKind,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum OrderKind {
    #[serde(rename = "Errand")]
    Package(ActivePackage),
    Say(Arc<str>, Gaze),
    Look(Gaze),
    Animate(Arc<str>),
    Converse {
        with: ActorIx,
        approaches: bool,
    },
}

impl Mind {
    /// Of a scene's packages, the latest has the actor.
    pub fn package(&mut self) -> Option<(&mut ActivePackage, bool)> {
        self.parts.iter_mut().rev().find_map(|part| match &mut part.deed {
            OrderKind::Package(errand) => Some((errand, part.held)),
            _ => None,
        })
    }

    /// With whom a scene has it converse, and whether it is to walk up to them now.
    pub fn conversation(&self) -> Option<(ActorIx, bool)> {
        self.parts.iter().rev().find_map(|part| match part.deed {
            OrderKind::Converse { with, approaches } => Some((with, approaches && !part.held)),
            _ => None,
        })
    }

    /// The package that moved it at the last tick.
    pub fn errand(&self) -> Option<&ActivePackage> {
        match (self.driver, &self.order) {
            (Driver::Alert, _) => self.flight.as_deref(),
            (Driver::Scene, _) => self.parts.iter().rev().find_map(|part| part.deed.errand()),
            (Driver::Order, Some(Bidding::Go(errand))) => Some(errand),
            (Driver::Routine, _) => self.duty.errand.as_ref(),
            _ => None,
        }
    }
}

impl OrderKind {
    pub fn errand(&self) -> Option<&ActivePackage> {
        if let Self::Package(errand) = self { Some(errand) } else { None }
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
            alertness: Alertness::default(),
            sociability: SocialState::default(),
            came_from: home.spot,
            shrunk: None,
            displaced_at: None,
            engagement: None,
            portrayal: None,
            notices: Vec::new(),
            bark: None,
            home,
            mind: Box::default(),
            stream: dice.stream(),
        }
    }

    /// Whether it is alive and in the world.
    pub fn is_active(&self) -> bool {
        !self.dead && !self.disabled
    }

    /// Whether it is far from the player, and runs no AI.
    pub fn is_shrunk(&self) -> bool {
        self.shrunk.is_some()
    }

    /// Whether it is in a scene or a cutscene, or a scene holds it for a conversation.
    pub(crate) fn has_a_part(&self) -> bool {
        self.engagement.is_some() || self.portrayal.is_some() || !self.mind.parts.is_empty()
    }

    pub(crate) fn ignores_alerts(&self) -> bool {
        self.engagement.is_some_and(|engagement| engagement.ignores_alerts)
    }

    pub fn is_fleeing(&self) -> bool {
        let flees = |errand: &ActivePackage| {
            matches!(errand.package, Package::Flee { .. }) && errand.status != Status::Done
        };
        self.is_active() && !self.is_shrunk() && self.mind.errand().is_some_and(flees)
    }

    /// The line that it is saying, or else what it calls out.
    pub fn speech(&self) -> Option<&Arc<str>> {
        let mut parts = self.mind.parts.iter();
        let line = parts.find_map(|part| {
            if let OrderKind::Say(text, _) = &part.deed { Some(text) } else { None }
        });
        line.or(self.bark.as_ref().map(|(text, _)| text))
    }

    /// The clip that it plays.
    pub fn animation(&self) -> Option<&Arc<str>> {
        if let Some(portrayal) = &self.portrayal {
            return portrayal.clip.as_ref();
        }
        let mut latest_first = self.mind.parts.iter().rev();
        latest_first.find_map(|part| {
            if let OrderKind::Animate(clip) = &part.deed { Some(clip) } else { None }
        })
    }

    /// What has alerted it, or else the latest of its scene's looks that has something to look at.
    pub fn gaze(&self) -> Option<Gaze> {
        if self.portrayal.is_some() {
            return None;
        }
        if let Some(spot) = self.alertness.regard().filter(|_| !self.ignores_alerts()) {
            return Some(Gaze { at: Some(spot.into()), face: false, emotion: Emotion::Neutral });
        }
        self.mind.parts.iter().rev().filter(|part| !part.held).find_map(|part| match part.deed {
            OrderKind::Say(_, gaze) | OrderKind::Look(gaze) => gaze.at.map(|_| gaze),
            _ => None,
        })
    }

    /// The points that it is about to walk through.
    pub fn path(&self) -> impl Iterator<Item = Spot> {
        let course = match self.mind.driver {
            Driver::Alert if let Some(flight) = &self.mind.flight => Some(flight.course()),
            Driver::Combat | Driver::Alert | Driver::Conversation => Some(&self.mind.course),
            _ => self.mind.errand().map(ActivePackage::course),
        };
        course.filter(|_| self.gait != Gait::Still).into_iter().flat_map(Course::ahead)
    }

    /// What moved it at the last tick.
    pub fn driver(&self) -> Driver {
        self.mind.driver
    }

    /// The package that moved it at the last tick, and how far that has come.
    pub fn package(&self) -> Option<(&Package, Status)> {
        self.mind.errand().map(|errand| (&errand.package, errand.status))
    }

    /// Where its order leads, or else its task.
    pub(crate) fn destination(&self) -> Option<Place> {
        match &self.mind.order {
            Some(Bidding::Go(errand)) => errand.package.destination(),
            Some(Bidding::Steer { .. }) => None,
            None => self.mind.duty.errand.as_ref()?.package.destination(),
        }
    }

    /// Whom it walks up to, or stays with, for a conversation.
    pub fn talk_partner(&self) -> Option<ActorIx> {
        let own = self.sociability.approach.map(|approach| approach.target);
        self.mind.conversation().map(|(other, _)| other).or(own)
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
