//! Hands actors over to a cutscene, which then alone decides where they are.

use std::sync::Arc;

use greenroom_director::cutscene::Figure;
use greenroom_director::handles::ActorIx;
use greenroom_director::relink;
use greenroom_director::stage::{Posture, Ticket};
use serde::{Deserialize, Serialize};

use crate::{Gait, Spot, World};

/// The cutscene that is showing.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ActiveCutscene {
    ticket: Ticket,
    cast: Vec<ActorIx>,
}

/// What a cutscene has a member of its cast do, besides standing somewhere.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct CutscenePart {
    pub clip: Option<Arc<str>>,
}

relink!(struct ActiveCutscene { ticket, cast });
relink!(struct CutscenePart { clip });

impl World {
    pub(crate) fn begin_cutscene(&mut self, cast: Arc<[ActorIx]>, ticket: Ticket) {
        for &actor in &*cast {
            self.unshrink(actor);
            self.end_approach(actor);
            if let Some(body) = self.body_mut(actor) {
                (body.cutscene_part, body.bark) = (Some(CutscenePart::default()), None);
            }
            self.replan(actor);
        }
        self.cutscene = Some(ActiveCutscene { ticket, cast: cast.to_vec() });
    }

    /// Does nothing unless the ticket is the cutscene's.
    pub(crate) fn end_cutscene(&mut self, ticket: Ticket) {
        let Some(cutscene) = self.cutscene.take_if(|cutscene| cutscene.ticket == ticket) else {
            return;
        };
        for &actor in &cutscene.cast {
            if let Some(body) = self.body_mut(actor) {
                body.cutscene_part = None;
            }
        }
    }

    /// Poses an actor for a cutscene. A dead actor stays where it fell.
    pub(crate) fn portray(&mut self, figure: &Figure) {
        let Some(body) = self.body_mut(figure.actor).filter(|body| !body.dead) else { return };
        let Some(cutscene_part) = &mut body.cutscene_part else { return };
        cutscene_part.clip = figure.clip.as_ref().map(|clip| clip.name.clone());
        body.gait = if figure.walking { Gait::Walking } else { Gait::Still };
        (body.facing, body.posture) = (figure.pose.facing, Posture::Standing);
        self.relocate(figure.actor, Spot { map: figure.pose.map, at: figure.pose.at });
    }

    /// Whether a cutscene keeps everyone from detecting this actor.
    pub(crate) fn is_hidden_by_cutscene(&self, actor: ActorIx) -> bool {
        self.cutscene
            .as_ref()
            .is_some_and(|cutscene| self.is_player(actor) || cutscene.cast.contains(&actor))
    }
}
