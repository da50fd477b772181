//! One actor, as it is at this tick.

use std::sync::Arc;

use greenroom_director::handles::{ActorIx, CharacterIx};
use greenroom_director::relink;
use greenroom_director::stage::{
    Engagement, Gait, Gaze, Obstacle, Package, Place, Posture, Status, Ticket,
};
use greenroom_director::{Dice, RandomStream};
use greenroom_model::definitions::Emotion;
use greenroom_model::units::{Degrees, Ticks};
use serde::{Deserialize, Serialize};

use crate::cutscene::CutscenePart;
use crate::detection::AwarenessRecord;
use crate::navigation::Course;
use crate::package::ActivePackage;
use crate::routine::CurrentTask;
use crate::shrinking::Shrunk;
use crate::static_world::{Pose, Spot};
use crate::{Alertness, SocialState};

/// The state of one actor in the world.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Body {
    /// The actor's position. This is out of date for a shrunk actor on a journey, so prefer
    /// `World::spot_of`.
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
    /// The actor's position at the previous tick.
    pub(crate) came_from: Spot,
    pub(crate) shrunk: Option<Shrunk>,
    /// When something other than the routine last moved the actor. While this is set, a shrunk
    /// actor walks back to its task instead of jumping there.
    #[serde(default)]
    pub(crate) displaced_at: Option<Ticks>,
    pub(crate) engagement: Option<Engagement>,
    /// The actor's part in the cutscene that is showing, if it has one.
    #[serde(rename = "portrayal")]
    pub(crate) cutscene_part: Option<CutscenePart>,
    #[serde(rename = "notices")]
    pub(crate) awareness_records: Vec<AwarenessRecord>,
    /// The actor's current bark, and the tick at which it ends.
    pub(crate) bark: Option<(Arc<str>, Ticks)>,
    /// Where the actor was placed or spawned.
    pub(crate) home: Pose,
    /// The AI state is boxed, so that the passes that do not need it read less memory.
    #[serde(rename = "mind")]
    pub(crate) ai: Box<AiState>,
    pub(crate) stream: RandomStream,
}

/// Everything that an actor has been given to do. The module `behaviour` decides which of it
/// applies.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct AiState {
    /// The orders from the actor's scene, oldest first.
    #[serde(rename = "parts")]
    pub scene_orders: Vec<SceneOrder>,
    pub order: Option<MoveCommand>,
    #[serde(rename = "duty")]
    pub current_task: CurrentTask,
    /// A creature's flight from whatever startled it.
    pub flight: Option<Box<ActivePackage>>,
    /// The route to the actor's victim, its conversation partner or its interest.
    pub course: Course,
    /// What controlled the actor at the last tick.
    pub driver: Driver,
}

/// What controls an actor.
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

/// A command to move, from a cue, a fragment or the keyboard.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum MoveCommand {
    Go(Box<ActivePackage>),
    Steer { heading: Degrees, run: bool },
}

/// An order that a scene has given an actor, with its ticket.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SceneOrder {
    pub ticket: Ticket,
    pub held: bool,
    #[serde(rename = "deed")]
    pub kind: OrderKind,
}

/// What a scene's order has the actor do.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum OrderKind {
    #[serde(rename = "Errand")]
    Package(Box<ActivePackage>),
    Say(Arc<str>, Gaze),
    Look(Gaze),
    Animate(Arc<str>),
    Converse {
        with: ActorIx,
        approaches: bool,
    },
}

relink!(struct Body {
    spot, facing, dead, disabled, sneaking, gait, posture, character, alertness, sociability,
    came_from, shrunk, displaced_at, engagement, cutscene_part, awareness_records, bark, home, ai,
    stream
});
relink!(struct AiState { scene_orders, order, current_task, flight, course, driver });
relink!(
    enum Driver {
        Nothing,
        Cutscene,
        Combat,
        Alert,
        Scene,
        Order,
        Conversation,
        Routine,
    }
);
relink!(enum MoveCommand { Go(package), Steer { heading, run } });
relink!(struct SceneOrder { ticket, held, kind });
relink!(enum OrderKind {
    Package(package), Say(text, gaze), Look(gaze), Animate(clip), Converse { with, approaches }
});

impl AiState {
    /// The scene's latest package, which controls the actor, and whether it is held.
    pub fn scene_package(&mut self) -> Option<(&mut ActivePackage, bool)> {
        self.scene_orders.iter_mut().rev().find_map(|scene_order| match &mut scene_order.kind {
            OrderKind::Package(active_package) => Some((&mut **active_package, scene_order.held)),
            _ => None,
        })
    }

    /// The partner that a scene has given the actor, and whether the actor should walk up to them
    /// now.
    pub fn conversation(&self) -> Option<(ActorIx, bool)> {
        self.scene_orders.iter().rev().find_map(|scene_order| match scene_order.kind {
            OrderKind::Converse { with, approaches } => {
                Some((with, approaches && !scene_order.held))
            }
            _ => None,
        })
    }

    /// The package that controlled the actor at the last tick.
    pub fn current_package(&self) -> Option<&ActivePackage> {
        match (self.driver, &self.order) {
            (Driver::Alert, _) => self.flight.as_deref(),
            (Driver::Scene, _) => self
                .scene_orders
                .iter()
                .rev()
                .find_map(|scene_order| scene_order.kind.active_package()),
            (Driver::Order, Some(MoveCommand::Go(active_package))) => Some(active_package),
            (Driver::Routine, _) => self.current_task.active_package.as_ref(),
            _ => None,
        }
    }
}

impl OrderKind {
    pub fn active_package(&self) -> Option<&ActivePackage> {
        if let Self::Package(active_package) = self { Some(active_package) } else { None }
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
            cutscene_part: None,
            awareness_records: Vec::new(),
            bark: None,
            home,
            ai: Box::default(),
            stream: dice.stream(),
        }
    }

    /// Whether the actor is alive and in the world.
    pub fn is_active(&self) -> bool {
        !self.dead && !self.disabled
    }

    /// Whether the actor is far from the player, and runs no AI.
    pub fn is_shrunk(&self) -> bool {
        self.shrunk.is_some()
    }

    /// Whether the actor is in a scene or a cutscene, or a scene holds it for a conversation.
    pub(crate) fn is_in_scene(&self) -> bool {
        self.engagement.is_some()
            || self.cutscene_part.is_some()
            || !self.ai.scene_orders.is_empty()
    }

    pub(crate) fn ignores_alerts(&self) -> bool {
        self.engagement.is_some_and(|engagement| engagement.ignores_alerts)
    }

    pub fn is_fleeing(&self) -> bool {
        let flees = |active_package: &ActivePackage| {
            matches!(active_package.package, Package::Flee { .. })
                && active_package.status != Status::Done
        };
        self.is_active() && !self.is_shrunk() && self.ai.current_package().is_some_and(flees)
    }

    /// The line that the actor is saying, or else its bark.
    pub fn speech(&self) -> Option<&Arc<str>> {
        let mut scene_orders = self.ai.scene_orders.iter();
        let line = scene_orders.find_map(|scene_order| {
            if let OrderKind::Say(text, _) = &scene_order.kind { Some(text) } else { None }
        });
        line.or(self.bark.as_ref().map(|(text, _)| text))
    }

    /// The animation that the actor plays.
    pub fn animation(&self) -> Option<&Arc<str>> {
        if let Some(cutscene_part) = &self.cutscene_part {
            return cutscene_part.clip.as_ref();
        }
        let mut latest_first = self.ai.scene_orders.iter().rev();
        latest_first.find_map(|scene_order| {
            if let OrderKind::Animate(clip) = &scene_order.kind { Some(clip) } else { None }
        })
    }

    /// Where the actor looks: at what alerted it, or else where its scene's latest order says.
    pub fn gaze(&self) -> Option<Gaze> {
        if self.cutscene_part.is_some() {
            return None;
        }
        if let Some(spot) = self.alertness.gaze_target().filter(|_| !self.ignores_alerts()) {
            return Some(Gaze { at: Some(spot.into()), face: false, emotion: Emotion::Neutral });
        }
        self.ai.scene_orders.iter().rev().filter(|scene_order| !scene_order.held).find_map(
            |scene_order| match scene_order.kind {
                OrderKind::Say(_, gaze) | OrderKind::Look(gaze) => gaze.at.map(|_| gaze),
                _ => None,
            },
        )
    }

    /// The points that the actor is about to walk through.
    pub fn path(&self) -> impl Iterator<Item = Spot> {
        let course = match self.ai.driver {
            Driver::Alert if let Some(flight) = &self.ai.flight => Some(flight.course()),
            Driver::Combat | Driver::Alert | Driver::Conversation => Some(&self.ai.course),
            _ => self.ai.current_package().map(ActivePackage::course),
        };
        course.filter(|_| self.gait != Gait::Still).into_iter().flat_map(Course::ahead)
    }

    /// Whether the actor has a `walk`, `run` or `steer` that it has not finished.
    pub fn has_order(&self) -> bool {
        self.ai.order.is_some()
    }

    /// What controlled the actor at the last tick.
    pub fn driver(&self) -> Driver {
        self.ai.driver
    }

    /// The package that controlled the actor at the last tick, and its progress.
    pub fn package(&self) -> Option<(&Package, Status)> {
        self.ai
            .current_package()
            .map(|active_package| (&active_package.package, active_package.status))
    }

    /// Where the actor's move command leads, or else its task.
    pub(crate) fn destination(&self) -> Option<Place> {
        match &self.ai.order {
            Some(MoveCommand::Go(active_package)) => active_package.package.destination(),
            Some(MoveCommand::Steer { .. }) => None,
            None => self.ai.current_task.active_package.as_ref()?.package.destination(),
        }
    }

    /// The actor that this one walks up to, or stays with, for a conversation.
    pub fn talk_partner(&self) -> Option<ActorIx> {
        let own = self.sociability.approach.map(|approach| approach.target);
        self.ai.conversation().map(|(other, _)| other).or(own)
    }

    /// Why the actor stands still although it has somewhere to go.
    pub fn obstacle(&self) -> Option<Obstacle> {
        if let Status::Blocked(obstacle) = self.ai.current_package()?.status {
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
