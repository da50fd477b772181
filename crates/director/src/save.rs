//! The director's state by id, so that a saved game outlives additions to the project.
//! Tickets are kept as they are: the stage saves its own side of them, and whom scenes have engaged.
//! Players keep this in their saved games, so a field keeps its name, and a new one needs a default.

mod cutscene;
mod player;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use greenroom_model::units::Ticks;
use serde::{Deserialize, Serialize};
use typed_index_collections::TiVec;

use crate::handles::{ActorIx, AliasIx, Directory, Names, SceneIx};
use crate::program::{ActionKind, Scene};
use crate::stage::Ticket;
use crate::state::{
    ActionOutcome, ActionProgress, ActionState, ActiveAction, Instance, InstanceKey, InstanceSlot,
    MeetingOrders, PhaseCursor, PhaseStatus, QuestProgress, RunCounters, RunKey, SceneRun,
    SceneState, ShownOption, State, StopCause,
};
use crate::story::{NodeMemory, StoryState};
use crate::{Dice, Director, EvalError, Pair, PortableValue, Program, RandomStream, Value};
use cutscene::SavedShowing;
use player::SavedPlayer;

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

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedRun {
    scene: Id,
    slot: InstanceSlot,
    #[serde(rename = "standing")]
    state: SceneState<Id, Id>,
    cast: BTreeMap<Id, Id>,
    position: PhaseCursor<Id>,
    phases: BTreeMap<Id, PhaseStatus>,
    outcomes: BTreeMap<Id, ActionOutcome>,
    active: Vec<SavedActive>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    shown: Vec<ShownOption<Id>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    picked: Option<Id>,
    gathering: Option<Pair<Id>>,
    meeting_tickets: Vec<Ticket>,
    left_on: Option<Id>,
    #[serde(rename = "tally")]
    counters: RunCounters,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedActive {
    action: Id,
    /// The line that is being said.
    line: Option<Id>,
    #[serde(rename = "work")]
    progress: ActionProgress,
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
            reported: state.reported.clone(),
        }
    }

    /// Restores a director. Anything that the project has gained starts as in a new run. A scene
    /// that is under way keeps its cast.
    pub fn restore(program: Arc<Program>, saved: &Saved) -> Restored<Self> {
        let names = &program.names;
        let mut state = State {
            now: saved.now,
            dice: saved.dice,
            stream: saved.stream,
            showing: saved.showing.as_ref().map(|showing| showing.restore(&program)).transpose()?,
            story: saved.story.restore(&program),
            reported: saved.reported.clone(),
            ..State::new(&program, 0)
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

impl SavedRun {
    fn of(key: RunKey, run: &SceneRun, program: &Program) -> Self {
        let (scene, names) = (&program.scenes[key.scene], &program.names);
        let save_active = |active: &ActiveAction| SavedActive {
            action: scene.action_ids.id(active.action).clone(),
            line: match &scene.actions[active.action].kind {
                ActionKind::Dialogue { speech, .. } => {
                    speech.lines[active.lines.clone()].first().map(|line| line.id.clone())
                }
                _ => None,
            },
            progress: active.progress,
        };
        let actor_id =
            |actor: ActorIx| Ok::<_, std::convert::Infallible>(names.actors.id(actor).clone());
        let Ok(state) =
            run.state.convert(actor_id, |scene: SceneIx| Ok(names.scenes.id(scene).clone()));
        let Ok(position) = run
            .position
            .convert(|phase| Ok::<_, std::convert::Infallible>(scene.phase_ids.id(phase).clone()));
        let outcomes =
            scene.action_ids.iter().filter_map(|(at, id)| Some((id.clone(), run.outcomes[at]?)));
        Self {
            scene: names.scenes.id(key.scene).clone(),
            slot: key.slot,
            state,
            cast: save_cast(scene.cast.iter().map(|role| &role.id), &run.cast.raw, names),
            position,
            phases: scene.phase_ids.iter().map(|(at, id)| (id.clone(), run.phases[at])).collect(),
            outcomes: outcomes.collect(),
            active: run.active.iter().map(save_active).collect(),
            shown: (run.shown.iter())
                .map(|&ShownOption { option, available }| ShownOption {
                    option: scene.option_ids.id(option).clone(),
                    available,
                })
                .collect(),
            picked: run.phase().and(run.picked).map(|option| scene.option_ids.id(option).clone()),
            gathering: run.meeting.gathering.map(|pair| save_pair(pair, names)),
            meeting_tickets: run.meeting.tickets.clone(),
            left_on: run.left_on.map(|map| names.maps.id(map).clone()),
            counters: run.counters,
        }
    }

    fn restore(&self, scene: &Scene, names: &Names) -> Restored<SceneRun> {
        if !scene.is_playable {
            return Err(RestoreError(self.scene.clone()));
        }
        let cast = restore_cast(scene.cast.iter().map(|role| &role.id), &self.cast, names)?;
        let position = self.position.clone().convert(|phase| find(&scene.phase_ids, &phase))?;
        let mut run = SceneRun {
            state: self
                .state
                .clone()
                .convert(|id| find(&names.actors, &id), |id| find(&names.scenes, &id))?,
            cast: cast.into_boxed_slice().into(),
            position,
            phases: scene
                .phase_ids
                .iter()
                .map(|(_, id)| self.phases.get(id).copied().unwrap_or_default())
                .collect(),
            outcomes: scene
                .action_ids
                .iter()
                .map(|(_, id)| self.outcomes.get(id).copied())
                .collect(),
            active: self
                .active
                .iter()
                .map(|active| active.restore(scene))
                .collect::<Restored<_>>()?,
            // The options are tested again at the next tick, and offered anew if they have changed.
            shown: (self.shown.iter())
                .filter_map(|shown| {
                    Some(ShownOption {
                        option: scene.option_ids.find(&shown.option)?,
                        available: shown.available,
                    })
                })
                .collect(),
            picked: self.picked.as_ref().map(|id| find(&scene.option_ids, id)).transpose()?,
            skips: BTreeMap::new(),
            meeting: MeetingOrders {
                gathering: restore_pair(self.gathering.as_ref(), names)?,
                tickets: self.meeting_tickets.clone(),
            },
            left_on: self.left_on.as_ref().map(|map| find(&names.maps, map)).transpose()?,
            counters: self.counters,
        };
        // Opening the phase again starts only the actions that it has gained.
        if let Some(phase) = run.phase().filter(|phase| position == PhaseCursor::In(*phase)) {
            run.open(scene, phase);
        }
        Ok(run)
    }
}

impl SavedActive {
    fn restore(&self, scene: &Scene) -> Restored<ActiveAction> {
        let action = find(&scene.action_ids, &self.action)?;
        let kind = &scene.actions[action].kind;
        let lines = match (&self.line, kind) {
            _ if !self.progress.state.fits(kind) => None,
            (None, _) => Some(0..0),
            (Some(id), ActionKind::Dialogue { speech, .. }) => {
                let line = speech.lines.iter().position(|line| line.id == *id);
                line.and_then(|line| {
                    Some(line..speech.variants().find(|lines| lines.contains(&line))?.end)
                })
            }
            (Some(_), _) => None,
        };
        Ok(ActiveAction {
            action,
            progress: self.progress,
            lines: lines.ok_or_else(|| RestoreError(self.action.clone()))?,
        })
    }
}

impl ActionState {
    fn fits(self, kind: &ActionKind) -> bool {
        let fits = match kind {
            ActionKind::Dialogue { .. } => {
                matches!(self, Self::Queued { .. } | Self::Speaking { .. })
            }
            ActionKind::Choice(_) => {
                matches!(self, Self::Offering { .. } | Self::Queued { .. } | Self::Speaking { .. })
            }
            ActionKind::Package(_) => matches!(self, Self::Ordered { .. }),
            ActionKind::Timed { .. } => matches!(self, Self::Timed { .. }),
            ActionKind::Look(_) => matches!(self, Self::Looking),
            ActionKind::Cutscene(_) => matches!(self, Self::Queued { .. } | Self::Showing { .. }),
        };
        fits || matches!(self, Self::Before)
    }
}

impl<A, S> SceneState<A, S> {
    fn convert<B, T, E>(
        self,
        actor: impl Fn(A) -> Result<B, E>,
        scene: impl Fn(S) -> Result<T, E>,
    ) -> Result<SceneState<B, T>, E> {
        let pause = |pause: StopCause<A>| {
            Ok(StopCause { reason: pause.reason, actor: pause.actor.map(&actor).transpose()? })
        };
        Ok(match self {
            Self::Waiting { actor: held, held_by } => {
                SceneState::Waiting { actor: actor(held)?, held_by: scene(held_by)? }
            }
            Self::Playing => SceneState::Playing,
            Self::Paused(cause) => SceneState::Paused(pause(cause)?),
            Self::Ended(cause) => SceneState::Ended(pause(cause)?),
        })
    }
}

impl<P> PhaseCursor<P> {
    fn convert<Q, E>(self, convert: impl Fn(P) -> Result<Q, E>) -> Result<PhaseCursor<Q>, E> {
        Ok(match self {
            Self::Before(phase) => PhaseCursor::Before(convert(phase)?),
            Self::Jumping(phase) => PhaseCursor::Jumping(convert(phase)?),
            Self::Opening(phase) => PhaseCursor::Opening(convert(phase)?),
            Self::In(phase) => PhaseCursor::In(convert(phase)?),
            Self::AfterLast => PhaseCursor::AfterLast,
            Self::Repeating(since) => PhaseCursor::Repeating(since),
        })
    }
}
