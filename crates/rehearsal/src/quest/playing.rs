//! Plays one move in a simulation, until the state of the story changes.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, PoisonError, RwLock};

use greenroom_director::handles::ActorIx;
use greenroom_director::program::{Expression, Instruction, Linker};
use greenroom_director::stage::Interactable;
use greenroom_director::{Dice, Entry, Event, FixedRolls, Offer};
use greenroom_model::Project;
use greenroom_model::units::Ticks;
use greenroom_world::{Simulation, World};

use super::facts::FactKind;
use super::game_moves::GameAction;
use super::items::{ItemIx, Items};
use super::moves::Move;
use super::outlook::{Outlook, StateKey};
use super::prospects::SeenValues;
use super::slice::Slice;
use crate::Cue;
use crate::progress::ProgressMeter;

/// How many mixes of outcomes of `chance` are tried for one move.
const MAX_LUCKS: usize = 128;
/// How long the player's fights last.
const FIGHT: Ticks = Ticks(20);

/// A moment of a run, at which the player can make a move.
#[derive(Clone)]
pub(super) struct Moment {
    pub simulation: Simulation,
    pub outlook: Outlook,
    /// The rolls of `chance` that may be looked at again.
    rolls: BTreeMap<Dice, bool>,
    /// In the first moment of a search, the events so far.
    earlier: Vec<Entry>,
}

/// A moment that a move has led to, and what happened on the way.
#[derive(Clone)]
pub(super) struct Outcome {
    pub moment: Moment,
    pub record: Record,
}

/// What has happened during a move.
#[derive(Clone, Default)]
pub(super) struct Record {
    pub cues: Vec<Cue>,
    pub reached: Vec<ItemIx>,
    pub errors: Vec<(Ticks, String)>,
    /// Another quest has come to an ending.
    pub has_other_ending: bool,
    /// The time for a choice has run out.
    pub has_lapse: bool,
    /// Something has been left to chance.
    pub has_luck: bool,
}

/// How closely moves are played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fidelity {
    /// The world has only the actors that matter, and the player skips uneventful walks.
    Simplified,
    /// The world is whole, and `chance` comes out both ways.
    EveryLuck,
    /// The moves are played just as a take would play them.
    Real,
}

/// The commands of each cue so far, or `None` if they have an error.
type CompiledCues = HashMap<Arc<str>, Option<Arc<[Instruction]>>>;

/// Plays moves in the runs of one slice.
pub(super) struct Mover<'a> {
    pub project: &'a Project,
    pub slice: &'a Slice<'a>,
    pub items: &'a Items,
    pub meter: &'a ProgressMeter<'a>,
    pub fidelity: Fidelity,
    /// Play stops as soon as one of these is reached, or this condition is true.
    pub goals: &'a [ItemIx],
    pub expected: Option<&'a Expression>,
    /// The commands with which every run begins, after the game's own.
    pub opening: Vec<String>,
    pub compiled: RwLock<CompiledCues>,
    /// Every value that a fact has had in play, if that is to be noted.
    pub seen: Option<&'a SeenValues>,
    /// The work done so far, in steps of one actor.
    pub work: AtomicU64,
}

/// A move that is being played.
pub(super) struct Play<'a> {
    pub mover: &'a Mover<'a>,
    /// The state in which the move began.
    pub from: &'a Outlook,
    pub simulation: Simulation,
    /// The events of the last tick.
    pub events: Vec<Entry>,
    record: Record,
    rolls: Option<Arc<FixedRolls>>,
    is_at_goal: bool,
    work: u64,
}

impl Mover<'_> {
    pub fn first_moment(&self, simulation: Simulation, earlier: Vec<Entry>) -> Moment {
        let outlook = self.slice.outlook(&simulation);
        Moment { outlook, simulation, rolls: BTreeMap::new(), earlier }
    }

    /// The moments that a move can lead to, and whether those are all. There are none if the move
    /// cannot be made. Play stops early if it comes to the `wanted` state.
    pub fn outcomes(
        &self,
        from: &Moment,
        action: &Move,
        wanted: Option<StateKey>,
    ) -> (Vec<Outcome>, bool) {
        let is_chance = |fact: &usize| self.slice.facts[*fact].kind == FactKind::Chance;
        let has_chance = from.outlook.near.iter().any(is_chance);
        if self.fidelity == Fidelity::Real {
            let rolls = has_chance.then(|| Arc::new(FixedRolls::new(BTreeMap::new())));
            return (self.play(from, action, rolls, wanted), true);
        }
        let (mut outcomes, mut lucks) =
            (Vec::<Outcome>::new(), VecDeque::from([from.rolls.clone()]));
        for _ in 0..MAX_LUCKS {
            let Some(mut fixed) = lucks.pop_front() else { break };
            let rolls = has_chance.then(|| Arc::new(FixedRolls::new(fixed.clone())));
            outcomes.extend(self.play(from, action, rolls.clone(), wanted));
            for (roll, outcome) in rolls.iter().flat_map(|rolls| rolls.rolled()) {
                if !fixed.contains_key(&roll) && lucks.len() <= MAX_LUCKS {
                    lucks.push_back(fixed.clone().into_iter().chain([(roll, !outcome)]).collect());
                    fixed.insert(roll, outcome);
                }
            }
        }
        (outcomes, lucks.is_empty())
    }

    fn play(
        &self,
        from: &Moment,
        action: &Move,
        rolls: Option<Arc<FixedRolls>>,
        wanted: Option<StateKey>,
    ) -> Vec<Outcome> {
        let mut play = Play {
            mover: self,
            from: &from.outlook,
            simulation: from.simulation.clone(),
            events: from.earlier.clone(),
            record: Record::default(),
            rolls: rolls.clone(),
            is_at_goal: false,
            work: 0,
        };
        play.simulation.fix_rolls(rolls);
        let mut outcomes = Vec::new();
        let is_timed = |offer: Offer| offer.seconds.is_some();
        play.record.has_lapse =
            *action == Move::Wait && from.simulation.director().offers().any(is_timed);
        let is_made = play.make(action).is_some();
        if is_made && matches!(action, Move::Begin(_)) {
            let outlook = play.look();
            outcomes.push(play.outcome(outlook));
        } else if is_made {
            // A wait or a walk may change the state only after other things have come and gone.
            let looks_further = matches!(action, Move::Wait | Move::Go(_));
            play.let_time_pass(looks_further, wanted, &mut outcomes);
        }
        if play.is_at_goal {
            let values = self.slice.values(&play.simulation);
            let outlook = Outlook { key: StateKey::GOAL, values, ..from.outlook.clone() };
            outcomes.push(play.outcome(outlook));
        } else if is_made && outcomes.is_empty() {
            outcomes.push(play.outcome(from.outlook.clone()));
        }
        self.work.fetch_add(play.work, Ordering::Relaxed);
        outcomes
    }

    fn compile(&self, text: &Arc<str>, simulation: &Simulation) -> Option<Arc<[Instruction]>> {
        let known = self.compiled.read().unwrap_or_else(PoisonError::into_inner).get(text).cloned();
        known.unwrap_or_else(|| {
            let linker = Linker::global(simulation.director().program(), self.project);
            let code = linker.commands(text).ok().map(Arc::from);
            let mut compiled = self.compiled.write().unwrap_or_else(PoisonError::into_inner);
            compiled.insert(text.clone(), code.clone());
            code
        })
    }
}

impl Play<'_> {
    pub fn world(&self) -> &World {
        self.simulation.world()
    }

    pub fn id_of(&self, actor: ActorIx) -> Arc<str> {
        self.simulation.director().program().names.actors.id(actor).clone()
    }

    pub fn has_acted(&self) -> bool {
        self.work > 0
    }

    pub fn look(&mut self) -> Outlook {
        self.work += 50 + self.mover.slice.nodes.len() as u64 / 2;
        let outlook = self.mover.slice.outlook(&self.simulation);
        self.mover.seen.inspect(|seen| seen.add(self.mover.slice, &outlook.values));
        outlook
    }

    pub fn outcome(&self, outlook: Outlook) -> Outcome {
        let rolls = BTreeMap::from_iter(self.rolls.iter().flat_map(|rolls| rolls.rolled()));
        let record = Record { has_luck: !rolls.is_empty(), ..self.record.clone() };
        let moment =
            Moment { simulation: self.simulation.clone(), outlook, rolls, earlier: Vec::new() };
        Outcome { moment, record }
    }

    /// Plays one tick. Returns `None` if a goal is reached or the search is cancelled.
    pub fn step(&mut self) -> Option<()> {
        self.step_with(&[])
    }

    /// Gives commands, and plays their tick. Returns `None` also if they are refused.
    pub fn cue(&mut self, commands: impl Into<Arc<str>>) -> Option<()> {
        self.step_with(&[commands.into()])
    }

    fn step_with(&mut self, commands: &[Arc<str>]) -> Option<()> {
        let (mover, at) = (self.mover, self.simulation.next_tick());
        let code = commands.iter().map(|text| mover.compile(text, &self.simulation));
        let code = code.collect::<Option<Vec<_>>>()?;
        self.record.cues.extend(commands.iter().map(|text| Cue { at, text: text.clone() }));
        self.events.clear();
        self.simulation.step(code.iter().map(|code| &**code), &mut self.events);
        self.work += 4 + self.simulation.world().unshrunk().size_hint().1.unwrap_or(0) as u64;
        if at.0 % 1024 == 1023 {
            mover.meter.add(0.0)?;
        }
        self.record_events(commands)
    }

    /// Returns `None` if a goal is reached, or if one of the `commands` was refused.
    fn record_events(&mut self, commands: &[Arc<str>]) -> Option<()> {
        let mover = self.mover;
        for entry in &self.events {
            if let Event::Error { message } = &entry.event {
                let command = message.split(':').next().unwrap_or_default();
                if entry.culprit.is_none() && commands.iter().any(|own| own.starts_with(command)) {
                    return None;
                }
                self.record.errors.push((entry.at, message.clone()));
            }
            let item = mover.items.reached_by(&entry.event);
            self.record.reached.extend(item);
            self.is_at_goal |= item.is_some_and(|item| mover.goals.contains(&item));
            self.record.has_other_ending |= mover.items.is_other_ending(&entry.event);
        }
        let holds = |condition| self.simulation.evaluate(condition).is_ok_and(|it| it.is_true());
        self.is_at_goal |= mover.expected.is_some_and(holds);
        (!self.is_at_goal).then_some(())
    }

    fn make(&mut self, action: &Move) -> Option<()> {
        let program = self.simulation.director().program().clone();
        let names = &program.names;
        match *action {
            Move::Begin(ref actions) => {
                self.record_events(&[])?;
                let commands =
                    actions.iter().map(GameAction::commands).chain(self.mover.opening.clone());
                self.step_with(&Vec::from_iter(commands.map(Arc::from)))
            }
            Move::Wait => Some(()),
            Move::WaitUntil(hour) => self.cue(format!("set_clock({hour})")),
            Move::Choose(scene, ref option) => {
                let is_offered =
                    self.simulation.report(scene)?.available_options().any(|it| it == option);
                is_offered
                    .then(|| self.cue(format!("choose({}.{option})", names.scenes.id(scene))))?
            }
            Move::Talk(actor) => self.talk(actor),
            Move::EndTalk(_) => self.world().talking().and_then(|_| self.cue("end_talk()")),
            Move::Use(marker) => {
                self.approach(Interactable::Marker(marker))?;
                self.cue(format!("interact({})", names.markers.id(marker)))
            }
            Move::Unlock(door) => {
                self.approach(Interactable::Door(door))?;
                self.cue(format!("interact({})", names.doors.id(door)))
            }
            Move::Enter(region) => self.cross(region, true),
            Move::Leave(region) => self.cross(region, false),
            Move::Go(ref errand) => self.run_errand(**errand),
            Move::Kill(actor) => self.cue(format!("kill({})", self.active(actor)?)),
            Move::Fight(actor, _) => {
                self.cue(format!("start_combat(player, {})", self.active(actor)?))?;
                (1..FIGHT.0).try_for_each(|_| self.step())?;
                self.cue("stop_combat(player)")
            }
            Move::EndFight(actor) => self.cue(format!("stop_combat({})", self.active(actor)?)),
            Move::Distract(actor) => self.distract(actor),
            Move::Game(ref action) => match &**action {
                GameAction::Meeting(meeting) => self.meet(meeting, &action.commands()),
                _ => self.cue(action.commands()),
            },
        }
    }

    /// The id of an actor who is alive and in the world.
    pub fn active(&self, actor: ActorIx) -> Option<Arc<str>> {
        self.world().body(actor)?.is_active().then(|| self.id_of(actor))
    }

    fn talk(&mut self, actor: ActorIx) -> Option<()> {
        if self.world().player().is_some() {
            self.approach(Interactable::Actor(actor))?;
            self.cue(format!("interact({})", self.active(actor)?))?;
        } else {
            self.cue(format!("talk({})", self.active(actor)?))?;
        }
        if self.world().talking().is_some() && self.simulation.director().conversation().is_none() {
            self.cue("end_talk()")?;
        }
        Some(())
    }
}
