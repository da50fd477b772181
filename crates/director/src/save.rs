//! The director's state by id, so that a saved game outlives additions to the project.
//! Tickets are kept as they are: the stage saves its own side of them, and whom scenes have engaged.
//! Players keep this in their saved games, so a field keeps its name, and a new one needs a default.

mod casting;
mod cutscene;
mod player;
mod run;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use greenroom_model::units::Ticks;
use serde::{Deserialize, Serialize};
use typed_index_collections::TiVec;

use crate::answers::Answers;
use crate::handles::{ActorIx, AliasIx, Directory, Names};
use crate::state::{Instance, InstanceKey, InstanceSlot, QuestProgress, RunKey, SceneState, State};
use crate::story::{NodeMemory, StoryState};
use crate::{Dice, Director, EvalError, Pair, PortableValue, Program, RandomStream, Value};
use casting::SavedCasting;
use cutscene::SavedShowing;
use player::SavedPlayer;
use run::SavedRun;

type Id = Arc<str>;

/// The director's state as plain data, with ids in place of indices.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Saved {
    now: Ticks,
    dice: Dice,
    stream: RandomStream,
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
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedStory {
    is_complex_scene: bool,
    /// Each node's memory, with the ids of its story and of the node.
    nodes: Vec<(Id, Id, NodeMemory)>,
    events_sent: BTreeMap<Id, u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedInstance {
    quest: Id,
    slot: InstanceSlot,
    aliases: BTreeMap<Id, Id>,
    conversation: Option<Pair<Id>>,
    #[serde(rename = "story")]
    progress: QuestProgress,
}

/// The id of something that a save needs, and that the project has lost or changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the saved state needs `{0}`, which the project no longer has as it was")]
pub struct RestoreError(Id);

type Restored<T> = Result<T, RestoreError>;

fn find<H: From<usize> + Into<usize>>(directory: &Directory<H>, id: &Id) -> Restored<H> {
    directory.find(id).ok_or_else(|| RestoreError(id.clone()))
}

impl Director {
    pub fn save(&self) -> Saved {
        let (program, state, names) = (&*self.program, &self.state, &self.program.names);
        let variables = names
            .variables
            .iter()
            .map(|(at, id)| (id.clone(), state.variables[at].to_portable(program)));
        let instances = state.instances.iter().map(|(key, instance)| SavedInstance {
            quest: names.quests.id(key.quest).clone(),
            slot: key.slot,
            aliases: save_cast(
                program.quests[key.quest].aliases.iter().map(|alias| &alias.id),
                &instance.aliases.raw,
                names,
            ),
            conversation: instance.conversation.map(|pair| save_pair(pair, names)),
            progress: instance.progress.clone(),
        });
        let ended = state.runs.keys().filter(|key| !state.live.contains(key));
        Saved {
            now: state.now,
            dice: state.dice,
            stream: state.stream,
            variables: variables.collect(),
            instances: instances.collect(),
            runs: ended
                .chain(&state.live)
                .map(|key| SavedRun::of(*key, &state.runs[key], program))
                .collect(),
            showing: state.showing.as_ref().map(|showing| SavedShowing::of(showing, program)),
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
        }
    }

    /// Restores a director. Anything that the project has gained starts as in a new run. A scene
    /// that is under way keeps its cast.
    pub fn restore(program: Arc<Program>, saved: &Saved) -> Restored<Self> {
        let mut new = Self::new(program, 0);
        saved.casting.restore(&mut new);
        let (program, first_state) = (new.program, new.state);
        let names = &program.names;
        let mut state = State {
            now: saved.now,
            dice: saved.dice,
            stream: saved.stream,
            showing: saved.showing.as_ref().map(|showing| showing.restore(&program)).transpose()?,
            story: saved.story.restore(&program),
            answers: saved.answers.clone(),
            reported: saved.reported.clone(),
            ..first_state
        };
        for (cutscene, by) in &saved.waiting_cutscenes {
            let by = by.as_ref().and_then(|by| names.scenes.find(by));
            state.waiting_cutscenes.push_back((find(&names.cutscenes, cutscene)?, by));
        }
        for (id, value) in &saved.variables {
            let (variable, value) =
                (&mut state.variables[find(&names.variables, id)?], Value::from(value.clone()));
            if std::mem::discriminant(variable) != std::mem::discriminant(&value) {
                return Err(RestoreError(id.clone()));
            }
            *variable = value;
        }
        for instance in &saved.instances {
            let quest = find(&names.quests, &instance.quest)?;
            let aliases = restore_cast::<AliasIx>(
                program.quests[quest].aliases.iter().map(|alias| &alias.id),
                &instance.aliases,
                names,
            )?;
            let usual = program.quests[quest].aliases.iter().map(|alias| alias.usual);
            let aliases =
                aliases.into_iter().zip(usual).map(|(saved, usual)| saved.or(usual)).collect();
            if instance.progress.number > 0 {
                state.opening_quests.retain(|opening| *opening != quest);
            }
            let restored = Instance {
                aliases,
                conversation: restore_pair(instance.conversation.as_ref(), names)?,
                progress: instance.progress.clone(),
            };
            state.instances.insert(InstanceKey { quest, slot: instance.slot }, restored);
        }
        for saved_run in &saved.runs {
            let key =
                RunKey { scene: find(&names.scenes, &saved_run.scene)?, slot: saved_run.slot };
            let run = saved_run.restore(&program.scenes[key.scene], names)?;
            if run.state.is_active() {
                state.holders.extend(run.actors().map(|actor| (actor, key)));
            }
            if !matches!(run.state, SceneState::Ended(_)) {
                state.live.push(key);
            }
            state.runs.insert(key, run);
        }
        saved.player.restore(&mut state, &program);
        Ok(Self { program, state })
    }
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

fn restore_cast<'a, K>(
    parts: impl Iterator<Item = &'a Id>,
    saved: &BTreeMap<Id, Id>,
    names: &Names,
) -> Restored<TiVec<K, Option<ActorIx>>> {
    parts.map(|part| saved.get(part).map(|actor| find(&names.actors, actor)).transpose()).collect()
}

fn save_pair(pair: Pair, names: &Names) -> Pair<Id> {
    let [initiator, target] = pair.both().map(|actor| names.actors.id(actor).clone());
    Pair { initiator, target }
}

fn restore_pair(saved: Option<&Pair<Id>>, names: &Names) -> Restored<Option<Pair>> {
    let Some(Pair { initiator, target }) = saved else { return Ok(None) };
    Ok(Some(Pair {
        initiator: find(&names.actors, initiator)?,
        target: find(&names.actors, target)?,
    }))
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

    /// Drops the memory of any node or actor that is gone, since nothing depends on it.
    fn restore(&self, program: &Program) -> StoryState {
        let names = &program.names;
        let nodes = self.nodes.iter().filter_map(|(story, node, memory)| {
            let story = names.stories.find(story)?;
            Some(((story, program.stories[story].node_ids.find(node)?), *memory))
        });
        let sent = self
            .events_sent
            .iter()
            .filter_map(|(id, count)| Some((names.actors.find(id)?, *count)));
        StoryState {
            is_complex_scene: self.is_complex_scene,
            nodes: nodes.collect(),
            events_sent: sent.collect(),
            paths: BTreeMap::new(),
        }
    }
}
