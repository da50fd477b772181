//! Connects a game's stage, which uses ids, to the director, which uses indices.

use std::ops::{Deref, DerefMut};

use greenroom_director::declare::ToPublic;
use greenroom_director::handles::{ActorIx, MarkerIx, Names};
use greenroom_director::stage::{Directive, Host, Indexed, Order, Query, Status};

use crate::{Answer, Engagement, Pose, Situation, Stage, Ticket};

/// A game's stage, wrapped for the director.
pub(crate) struct Adapter<'a> {
    pub names: &'a Names,
    pub stage: StageRef<'a>,
}

/// A borrowed stage. The director takes the same trait whether it gives orders or only asks.
pub(crate) enum StageRef<'a> {
    Shared(&'a dyn Stage),
    Mutable(&'a mut dyn Stage),
}

impl<'a> Deref for StageRef<'a> {
    type Target = dyn Stage + 'a;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Shared(stage) => *stage,
            Self::Mutable(stage) => *stage,
        }
    }
}

impl DerefMut for StageRef<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        match self {
            Self::Shared(_) => unreachable!("a shared stage is only passed by shared reference"),
            Self::Mutable(stage) => *stage,
        }
    }
}

impl Host for Adapter<'_> {
    fn disengage_removed(&mut self, actor: &str) {
        self.stage.engage(actor, None);
    }
}

impl Stage<Indexed> for Adapter<'_> {
    fn situation(&self, actor: ActorIx) -> Situation {
        self.stage.situation(self.names.actors.id(actor))
    }

    fn ask(&self, query: &Query) -> Option<Answer> {
        self.stage.ask(query.to_public(self.names))
    }

    fn perform(&mut self, directive: &Directive) -> Result<(), String> {
        self.stage.perform(directive.to_public(self.names))
    }

    fn order(&mut self, order: Order) -> Ticket {
        self.stage.order(order.to_public(self.names))
    }

    fn status(&self, ticket: Ticket) -> Status {
        Status::from_public(self.stage.status(ticket))
    }

    fn hold(&mut self, ticket: Ticket, held: bool) {
        self.stage.hold(ticket, held);
    }

    fn release(&mut self, ticket: Ticket) {
        self.stage.release(ticket);
    }

    fn engage(&mut self, actor: ActorIx, engagement: Option<Engagement>) {
        self.stage.engage(self.names.actors.id(actor), engagement);
    }

    fn marker(&self, marker: MarkerIx) -> Option<Pose> {
        self.stage.marker(self.names.markers.id(marker))
    }
}
