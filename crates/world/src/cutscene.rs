//! Lends actors to a cutscene, which then alone decides where they are.

use std::sync::Arc;

use greenroom_director::cutscene::Figure;
use greenroom_director::handles::ActorIx;
use greenroom_director::stage::{Posture, Ticket};
use serde::{Deserialize, Serialize};

use crate::{Gait, Spot, World};

/// The cutscene that is showing.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ActiveCutscene {
    ticket: Ticket,
    cast: Arc<[ActorIx]>,
}

/// What a cutscene has one of its cast do, besides being somewhere.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Portrayal {
    pub clip: Option<Arc<str>>,
}

impl World {
    pub(crate) fn lend(&mut self, cast: Arc<[ActorIx]>, ticket: Ticket) {
        for &actor in &*cast {
            self.unshrink(actor);
            self.end_approach(actor);
            if let Some(body) = self.body_mut(actor) {
                (body.portrayal, body.bark) = (Some(Portrayal::default()), None);
            }
            self.take_stock(actor);
        }
        self.loan = Some(ActiveCutscene { ticket, cast });
    }

    /// Does nothing unless the ticket is the cutscene's.
    pub(crate) fn end_loan(&mut self, ticket: Ticket) {
        let Some(loan) = self.loan.take_if(|loan| loan.ticket == ticket) else { return };
        for &actor in &*loan.cast {
            if let Some(body) = self.body_mut(actor) {
                body.portrayal = None;
            }
        }
    }

    /// The dead stay where they fell.
    pub(crate) fn portray(&mut self, figure: &Figure) {
        let Some(body) = self.body_mut(figure.actor).filter(|body| !body.dead) else { return };
        let Some(portrayal) = &mut body.portrayal else { return };
        portrayal.clip = figure.clip.as_ref().map(|clip| clip.name.clone());
        body.gait = if figure.walking { Gait::Walking } else { Gait::Still };
        (body.facing, body.posture) = (figure.pose.facing, Posture::Standing);
        self.relocate(figure.actor, Spot { map: figure.pose.map, at: figure.pose.at });
    }

    /// Whether a cutscene keeps everyone from detecting this actor.
    pub(crate) fn is_screened(&self, actor: ActorIx) -> bool {
        self.loan.as_ref().is_some_and(|loan| self.is_player(actor) || loan.cast.contains(&actor))
    }
}
