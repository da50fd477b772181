//! The director and the world together: one cloneable value, whose step is pure.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use greenroom_director::handles::{ActorIx, SceneIx};
use greenroom_director::program::{ActorRef, Condition, Expression, Instruction};
use greenroom_director::{
    Comment, ConditionResult, Dice, Director, Entry, EvalError, Event, FixedRolls, Pair,
    SceneReport, Value,
};
use greenroom_model::definitions::StoryEvent;
use greenroom_model::units::{Ticks, TimeOfDay};

use crate::neighbours::Neighbours;
use crate::save::GameStart;
use crate::world::Notification;
use crate::{StaticWorld, World, WorldStart};

/// A director and the world that it plays in.
#[derive(Clone, Debug)]
pub struct Simulation {
    pub(crate) director: Director,
    pub(crate) world: World,
    /// The seed for questions from outside, which get the same `chance` however often they are
    /// asked.
    pub(crate) outside_dice: Dice,
    pub(crate) next_tick: Ticks,
    pub(crate) neighbours: Neighbours,
    /// Each observer and target whose awareness a take asks about.
    pub(crate) asked_pairs: BTreeSet<[ActorIx; 2]>,
    /// The start of the game, which is worked out again for the first save.
    pub(crate) start: Arc<OnceLock<GameStart>>,
}

impl Simulation {
    /// The world before its first tick, with its opening quests started.
    pub fn new(
        static_world: Arc<StaticWorld>,
        seed: u64,
        clock: TimeOfDay,
        trace: &mut Vec<Entry>,
    ) -> Self {
        Self::from_start(&WorldStart::new(static_world.clone(), clock), static_world, seed, trace)
    }

    /// Like [`new`](Self::new), but from a start that other runs share. `static_world` is the one
    /// that the start was made from, or a preview's copy of it.
    pub fn from_start(
        start: &WorldStart,
        static_world: Arc<StaticWorld>,
        seed: u64,
        trace: &mut Vec<Entry>,
    ) -> Self {
        let program = static_world.program.clone();
        let mut world = start.world(static_world, seed);
        let director = Director::start(program, seed, &mut world, trace);
        world.is_opening = false;
        let mut simulation = Self {
            director,
            world,
            outside_dice: Dice::new(seed).named("onlooker"),
            next_tick: Ticks::ZERO,
            neighbours: Neighbours::default(),
            asked_pairs: BTreeSet::new(),
            start: Arc::default(),
        };
        simulation.update_tasks_and_shrinking(trace);
        simulation
    }

    /// Tracks the awareness of these observers and targets, besides those that the project names.
    pub fn track(&mut self, pairs: impl IntoIterator<Item = [ActorRef; 2]>) {
        self.asked_pairs.extend(pairs.into_iter().filter_map(|pair| match pair {
            [ActorRef::Actor(observer), ActorRef::Actor(target)] => Some([observer, target]),
            _ => None,
        }));
    }

    /// Plays one tick: time passes, the commands act, actors take in what is around them, and
    /// then scenes and routines respond.
    pub fn step<'a>(
        &mut self,
        commands: impl IntoIterator<Item = &'a [Instruction]>,
        trace: &mut Vec<Entry>,
    ) {
        if self.next_tick > Ticks::ZERO {
            self.director.elapse();
            self.world.elapse();
            self.world.sounds.elapse();
        }
        self.next_tick += Ticks::ONE;
        self.flush_notifications(trace);
        for command in commands {
            self.director.command(command, &mut self.world, trace);
            self.flush_notifications(trace);
        }
        self.world.end_talk_if_left();
        self.update_tasks_and_shrinking(trace);
        self.perceive(trace);
        self.socialise(trace);
        self.director.settle(&mut self.world, trace);
        // A fragment may have moved the player.
        if self.flush_notifications(trace) {
            self.director.settle(&mut self.world, trace);
        }
        self.world.mark_conditional_dirty();
        self.update_tasks_and_shrinking(trace);
    }

    /// Updates tasks and shrinking. Tasks decide where shrunk actors are, and that decides who is
    /// shrunk.
    fn update_tasks_and_shrinking(&mut self, trace: &mut Vec<Entry>) {
        let Self { director, world, .. } = self;
        world.mark_dirty(director.take_changes());
        world.poll(director);
        world.choose_tasks(director, trace);
        world.shrink_and_unshrink();
        world.choose_tasks(director, trace);
        self.flush_notifications(trace);
    }

    fn perceive(&mut self, trace: &mut Vec<Entry>) {
        let Self { director, world, neighbours, asked_pairs, .. } = self;
        neighbours.rebuild(world);
        world.advance_cans(neighbours);
        if world.is_time_to_detect() {
            let named =
                BTreeSet::from_iter(director.named_pairs().chain(asked_pairs.iter().copied()));
            if named != *world.named_pairs {
                world.set_named_pairs(named);
            }
            world.detect(neighbours);
        }
        world.each_unshrunk(World::update_alertness);
        self.flush_notifications(trace);
    }

    /// Sends greetings and conversations. Each event is answered before the next actor's turn,
    /// since its scene may take that actor.
    fn socialise(&mut self, trace: &mut Vec<Entry>) {
        let Self { director, world, neighbours, .. } = self;
        let is_blocked =
            |world: &World, director: &Director| world.global_talk_blocker(director).is_some();
        let mut next = 0;
        while let Some(&initiator) = world.bodies.unshrunk().get(next) {
            let mut greeted = None;
            while !is_blocked(world, director)
                && let Some(target) = world.greet(initiator, greeted, neighbours)
            {
                director.send(StoryEvent::Hello, Pair { initiator, target }, world, trace);
                greeted = Some(target);
            }
            let partner =
                world.seek_conversation(initiator, is_blocked(world, director), neighbours);
            if let Some(target) = partner {
                director.send(StoryEvent::Dialogue, Pair { initiator, target }, world, trace);
            }
            next = match greeted.or(partner) {
                // The event's scene may have unshrunk other actors.
                Some(_) => world.bodies.unshrunk().partition_point(|other| *other <= initiator),
                None => next + 1,
            };
        }
        self.flush_notifications(trace);
    }

    /// Passes the world's notifications to the director and the trace. Returns whether the player
    /// has left a map.
    fn flush_notifications(&mut self, trace: &mut Vec<Entry>) -> bool {
        let mut has_left = false;
        for notifications in std::mem::take(&mut self.world.notifications) {
            let event = match notifications {
                Notification::Event(event) => Some(event),
                Notification::Comment(actor, comment) => self.bark(actor, comment, trace),
                Notification::PlayerLeft(map) => {
                    self.director.player_left(map, &self.world);
                    has_left = true;
                    None
                }
            };
            trace.extend(event.map(|event| Entry::new(self.now(), event)));
        }
        has_left
    }

    fn bark(&mut self, actor: ActorIx, comment: Comment, trace: &mut Vec<Entry>) -> Option<Event> {
        let Self { director, world, .. } = self;
        let body = world.body_mut(actor)?;
        let (character, dice) = (body.character, body.stream.dice());
        let bark = director.bark(character, comment, dice, world, trace);
        world.body_mut(actor)?.bark = Some((bark.text.clone(), director.now() + bark.length));
        let (actor, Comment { kind, again }) =
            (director.program().names.actors.id(actor).clone(), comment);
        Some(Event::Comment { actor, kind, again, text: bark.text, recordings: bark.recordings })
    }

    /// The tick that was played last.
    pub fn now(&self) -> Ticks {
        self.director.now()
    }

    /// The tick that [`step`](Self::step) will play.
    pub fn next_tick(&self) -> Ticks {
        self.next_tick
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn director(&self) -> &Director {
        &self.director
    }

    /// Lets `rolls` decide and record `chance` from now on.
    pub fn fix_rolls(&mut self, rolls: Option<Arc<FixedRolls>>) {
        self.director.fix_rolls(rolls);
    }

    pub fn report(&self, scene: SceneIx) -> Option<SceneReport<'_>> {
        self.director.report(scene, &self.world)
    }

    pub fn evaluate(&self, expression: &Expression) -> Result<Value, EvalError> {
        self.director.evaluate(expression, self.outside_dice, &self.world)
    }

    /// As [`evaluate`](Self::evaluate), but `chance` is rolled anew at each tick.
    pub fn ask(&self, expression: &Expression) -> Result<Value, EvalError> {
        let dice = self.outside_dice.with(self.next_tick.0.into());
        self.director.evaluate(expression, dice, &self.world)
    }

    /// As [`evaluate`](Self::evaluate), with the value of each part.
    pub fn test(&self, condition: &Condition) -> ConditionResult {
        self.director.test(condition, self.outside_dice, &self.world)
    }

    /// Returns the director as it would be after an event was sent now. The simulation does not
    /// change.
    pub fn try_event(&self, event: StoryEvent, pair: Pair) -> Director {
        let Self { mut director, mut world, .. } = self.clone();
        director.send(event, pair, &mut world, &mut Vec::new());
        director
    }
}
