//! Notes whether the actor to whom each line is spoken is alive.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use greenroom_director::handles::ActorIx;
use greenroom_model::definitions::Action;
use greenroom_model::ids::Someone;
use greenroom_model::{Kind, Scope};

use super::scene_rehearsal::SceneRehearsal;
use super::tested::actor_named;
use crate::Run;

/// The lines that the rehearsed scene has said in one run.
#[derive(Clone, Debug, Default)]
pub(super) struct SaidLines {
    /// The dialogue actions that have spoken.
    pub actions: BTreeSet<Arc<str>>,
    pub to_the_living: BTreeSet<Arc<str>>,
    /// The lines whose listener was dead, each with its action and its listener.
    pub to_the_dead: BTreeMap<Arc<str>, (Arc<str>, ActorIx)>,
}

impl SaidLines {
    /// Notes a line that began at the run's last tick.
    pub fn note(
        &mut self,
        action: &Arc<str>,
        line: &Arc<str>,
        run: &Run,
        rehearsal: &SceneRehearsal<'_>,
    ) {
        self.actions.insert(action.clone());
        let Some(listener) = listener(action, run, rehearsal) else { return };
        // The line may have begun just before the death that ended its phase or its scene.
        let is_being_said = || {
            let done = rehearsal.item(Kind::Action, action);
            run.ask(&format!("done({})", done.id)).is_ok_and(|is| !is.is_true())
        };
        if run.simulation().world().body(listener).is_some_and(|body| body.dead) && is_being_said()
        {
            self.to_the_dead.insert(line.clone(), (action.clone(), listener));
        } else {
            self.to_the_living.insert(line.clone());
        }
    }
}

/// A line is spoken to whomever its speaker looks at. In a scene for two, a line that looks at
/// nothing is spoken to the other role, if that role has yet to answer.
fn listener(action: &str, run: &Run, rehearsal: &SceneRehearsal<'_>) -> Option<ActorIx> {
    let scene = rehearsal.definition;
    let actions = scene.phases.iter().flat_map(|phase| &phase.actions);
    let mut rest = actions.skip_while(|it| it.id().as_str() != action);
    let Action::Dialogue { role, look_at, .. } = rest.next()? else { return None };
    let symbol = match (look_at, &scene.cast[..]) {
        (Some(target), _) => {
            let scope = Scope::of_file(run.project(), rehearsal.file.path());
            scope.resolve(Someone::KINDS, target.as_str())?
        }
        (None, [_, _]) => {
            let answer = rest.filter_map(Action::speech).find(|speech| speech.role != role)?;
            rehearsal.item(Kind::Role, answer.role.as_str())
        }
        (None, _) => return None,
    };
    actor_named(&symbol, run)
}
