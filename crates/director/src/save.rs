//! The director's state by id, so that a saved game outlives patches to the project.
//! Tickets are kept as they are: the stage saves its own side of them, and whom scenes have engaged.
//! Players keep this in their saved games, so a field keeps its name, and a new one needs a default.

mod action;
mod casting;
mod cutscene;
pub(crate) mod patch;
mod player;
mod quest;
mod run;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use greenroom_model::units::Ticks;
use greenroom_model::{FileKind, Kind};
use serde::{Deserialize, Serialize};

use crate::answers::Answers;
use crate::handles::{ActorIx, Names, VariableIx};
use crate::relink::{IdTable, Saving};
use crate::state::State;
use crate::story::{NodeMemory, StoryState};
use crate::turn::Repair;
use crate::{
    Dice, Director, EvalError, Pair, Patch, PortableValue, Program, RandomStream,
    RestoreChangeKind, Value,
};
use casting::SavedCasting;
use cutscene::SavedShowing;
use player::SavedPlayer;
use quest::SavedInstance;
use run::SavedRun;

type Id = Arc<str>;

/// The director's state as plain data, with ids in place of indices.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Saved {
    now: Ticks,
    dice: Dice,
    stream: RandomStream,
    /// The variables that play has set. The others have the starting values of the present project.
    variables: BTreeMap<Id, PortableValue>,
    instances: Vec<SavedInstance>,
    /// The runs that have ended, and then the live ones, oldest first.
    runs: Vec<SavedRun>,
    showing: Option<SavedShowing>,
    /// Each cutscene that waits, and the scene that asked for it.
    #[serde(default)]
    waiting_cutscenes: Vec<(Id, Option<Id>)>,
    story: SavedStory,
    #[serde(default)]
    player: SavedPlayer,
    #[serde(default, skip_serializing_if = "Answers::is_empty")]
    answers: Answers,
    #[serde(default, skip_serializing_if = "SavedCasting::is_empty")]
    casting: SavedCasting,
    reported: BTreeSet<EvalError>,
    /// The ids for the indices in the packages of the runs.
    #[serde(default, skip_serializing_if = "IdTable::is_empty")]
    ids: IdTable,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    repairs: Vec<Repair>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedStory {
    is_complex_scene: bool,
    /// Each node's memory, with the ids of its story and of the node.
    nodes: Vec<(Id, Id, NodeMemory)>,
    events_sent: BTreeMap<Id, u64>,
}

impl Director {
    pub fn save(&self) -> Saved {
        let (program, state, names) = (&*self.program, &self.state, &self.program.names);
        let variables = (state.assigned.iter())
            .map(|at| (names.variables.id(*at).clone(), state.variables[*at].to_portable(program)));
        let instances =
            state.instances.iter().map(|(key, own)| SavedInstance::of(*key, own, program));
        let mut links = Saving::default();
        let ended = state.runs.keys().filter(|key| !state.live.contains(key));
        Saved {
            now: state.now,
            dice: state.dice,
            stream: state.stream,
            variables: variables.collect(),
            instances: instances.collect(),
            runs: ended
                .chain(&state.live)
                .map(|key| SavedRun::of(*key, state, program, &mut links))
                .collect(),
            showing: state
                .showing
                .as_ref()
                .map(|showing| SavedShowing::of(showing, state, program)),
            waiting_cutscenes: (state.waiting_cutscenes.iter())
                .map(|(cutscene, by)| {
                    (
                        names.cutscenes.id(*cutscene).clone(),
                        by.map(|by| names.scenes.id(by).clone()),
                    )
                })
                .collect(),
            story: SavedStory::of(&state.story, program),
            player: SavedPlayer::of(state, program),
            answers: state.answers.clone(),
            casting: SavedCasting::of(self),
            reported: state.reported.clone(),
            ids: links.finish(names, &[]),
            repairs: state.repairs.clone(),
        }
    }

    /// Restores a director. Anything that the project has gained starts as in a new run, and `patch`
    /// reports what it has lost or changed. What that means for the stage is done by the next call
    /// that has one.
    pub fn restore(program: Arc<Program>, saved: &Saved, patch: &mut Patch) -> Self {
        let mut new = Self::new(program, 0);
        saved.casting.restore(&mut new, patch);
        let (program, first_state) = (new.program, new.state);
        let names = &program.names;
        let mut state = State {
            now: saved.now,
            dice: saved.dice,
            stream: saved.stream,
            story: saved.story.restore(&program, patch),
            answers: saved.answers.restore(&program, patch),
            reported: saved.reported.clone(),
            repairs: saved.repairs.clone(),
            ..first_state
        };
        state.repairs.iter_mut().for_each(|repair| repair.follow(names, patch));
        for (variable, value) in restore_variables(&saved.variables, &program, patch) {
            state.variables[variable] = value.into();
            state.assigned.insert(variable);
        }
        if let Some(showing) = &saved.showing {
            state.showing = showing.restore(&program, &mut state.repairs, patch);
        }
        for (cutscene, by) in &saved.waiting_cutscenes {
            let by = by.as_ref().and_then(|by| patch.find(&names.scenes, by));
            state.waiting_cutscenes.extend(patch.find(&names.cutscenes, cutscene).zip(Some(by)));
        }
        for instance in &saved.instances {
            instance.restore(&mut state, &program, patch);
        }
        let mut links = saved.ids.links(names, &[], patch);
        SavedRun::restore_all(&saved.runs, &mut state, &program, patch, &mut links);
        saved.player.restore(&mut state, &program, patch);
        Self { program, state }
    }
}

/// The saved values of the variables that still exist, and still have the same type.
fn restore_variables(
    saved: &BTreeMap<Id, PortableValue>,
    program: &Program,
    patch: &mut Patch,
) -> Vec<(VariableIx, PortableValue)> {
    let restore = |(id, value): (&Id, &PortableValue)| {
        let variable = patch.find(&program.names.variables, id)?;
        let (old, start) = (Value::from(value.clone()), &program.variables[variable]);
        if std::mem::discriminant(&old) == std::mem::discriminant(start) {
            return Some((variable, value.clone()));
        }
        let what = "has its starting value again, since its type has changed";
        patch.note(RestoreChangeKind::Reset, Kind::Variable.word(), id, what);
        None
    };
    saved.iter().filter_map(restore).collect()
}

fn save_cast<'a>(
    parts: impl Iterator<Item = &'a Id>,
    actors: &[Option<ActorIx>],
    names: &Names,
) -> BTreeMap<Id, Id> {
    parts
        .zip(actors)
        .filter_map(|(part, actor)| Some((part.clone(), names.actors.id((*actor)?).clone())))
        .collect()
}

fn save_pair(pair: Pair, names: &Names) -> Pair<Id> {
    let [initiator, target] = pair.both().map(|actor| names.actors.id(actor).clone());
    Pair { initiator, target }
}

fn restore_pair(saved: &Pair<Id>, names: &Names, patch: &mut Patch) -> Option<Pair> {
    Some(Pair {
        initiator: patch.find(&names.actors, &saved.initiator)?,
        target: patch.find(&names.actors, &saved.target)?,
    })
}

impl SavedStory {
    fn of(story: &StoryState, program: &Program) -> Self {
        let names = &program.names;
        let nodes = story.nodes.iter().map(|(&(story, node), memory)| {
            let node = program.stories[story].node_ids.id(node);
            (names.stories.id(story).clone(), node.clone(), *memory)
        });
        let sent = story
            .events_sent
            .iter()
            .map(|(actor, count)| (names.actors.id(*actor).clone(), *count));
        Self {
            is_complex_scene: story.is_complex_scene,
            nodes: nodes.collect(),
            events_sent: sent.collect(),
        }
    }

    fn restore(&self, program: &Program, patch: &mut Patch) -> StoryState {
        let names = &program.names;
        let nodes = self.nodes.iter().filter_map(|(id, node, memory)| {
            let story = patch.find(&names.stories, id)?;
            let find = |_: &str, node: &str| program.stories[story].node_ids.find(node);
            Some((
                (story, patch.find_item(Kind::Node, FileKind::Story, [id, node], find)?),
                *memory,
            ))
        });
        StoryState {
            is_complex_scene: self.is_complex_scene,
            nodes: nodes.collect(),
            events_sent: (self.events_sent.iter())
                .filter_map(|(id, count)| Some((patch.find(&names.actors, id)?, *count)))
                .collect(),
            paths: BTreeMap::new(),
        }
    }
}
