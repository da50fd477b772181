//! The director and the world together: one cloneable value, whose step is pure.

use std::collections::BTreeSet;
use std::sync::Arc;

use greenroom_director::handles::{ActorIx, SceneIx};
use greenroom_director::program::{ActorRef, Condition, Expression, Instruction};
use greenroom_director::{
    Comment, ConditionResult, Dice, Director, Entry, EvalError, Event, Pair, SceneReport, Value,
};
use greenroom_model::definitions::StoryEvent;
use greenroom_model::units::{Ticks, TimeOfDay};

use crate::neighbours::Neighbours;
use crate::world::News;
use crate::{StaticWorld, World, WorldStart};

#[derive(Clone, Debug)]
pub struct Simulation {
    pub(crate) director: Director,
    pub(crate) world: World,
    /// For questions from outside, which get the same `chance` however often they are asked.
    pub(crate) onlooker: Dice,
    pub(crate) next_tick: Ticks,
    pub(crate) neighbours: Neighbours,
    /// Each observer and target whose awareness a take asks about.
    pub(crate) asked_pairs: BTreeSet<[ActorIx; 2]>,
}

impl Simulation {
    /// The world before its first tick, with its opening quests started.
    pub fn new(
        layout: Arc<StaticWorld>,
        seed: u64,
        clock: TimeOfDay,
        trace: &mut Vec<Entry>,
    ) -> Self {
        Self::from_start(&WorldStart::new(layout.clone(), clock), layout, seed, trace)
    }

    /// Like [`new`](Self::new), but from a start that other runs share. `layout` is the one that
    /// the start was made from, or a preview's layout made from that one.
    pub fn from_start(
        start: &WorldStart,
        layout: Arc<StaticWorld>,
        seed: u64,
        trace: &mut Vec<Entry>,
    ) -> Self {
        let program = layout.program.clone();
        let mut world = start.world(layout, seed);
        let director = Director::start(program, seed, &mut world, trace);
        world.is_opening = false;
        let mut simulation = Self {
            director,
            world,
            onlooker: Dice::new(seed).named("onlooker"),
            next_tick: Ticks::ZERO,
            neighbours: Neighbours::default(),
            asked_pairs: BTreeSet::new(),
        };
        simulation.place_everyone(trace);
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
        self.pass_on_news(trace);
        for command in commands {
            self.director.command(command, &mut self.world, trace);
            self.pass_on_news(trace);
        }
        self.world.end_talk_if_left();
        self.place_everyone(trace);
        self.perceive(trace);
        self.socialise(trace);
        self.director.settle(&mut self.world, trace);
        // A fragment may have moved the player.
        if self.pass_on_news(trace) {
            self.director.settle(&mut self.world, trace);
        }
        self.world.mark_conditional_dirty();
        self.place_everyone(trace);
    }

    /// Tasks say where the shrunk are, and that says who is shrunk.
    fn place_everyone(&mut self, trace: &mut Vec<Entry>) {
        let Self { director, world, .. } = self;
        world.mark_dirty(director.take_changes());
        world.poll(director);
        world.choose_tasks(director, trace);
        world.shrink_and_unshrink();
        world.choose_tasks(director, trace);
        self.pass_on_news(trace);
    }

    fn perceive(&mut self, trace: &mut Vec<Entry>) {
        let Self { director, world, neighbours, asked_pairs, .. } = self;
        neighbours.survey(world);
        world.advance_cans(neighbours);
        if world.is_time_to_detect() {
            let named =
                BTreeSet::from_iter(director.named_pairs().chain(asked_pairs.iter().copied()));
            if named != *world.named_pairs {
                world.set_named_pairs(named);
            }
            world.detect(neighbours);
        }
        world.each_unshrunk(World::age_alertness);
        self.pass_on_news(trace);
    }

    /// Each event is answered before the next actor has its turn, since it may take that actor.
    fn socialise(&mut self, trace: &mut Vec<Entry>) {
        let Self { director, world, neighbours, .. } = self;
        let is_hushed =
            |world: &World, director: &Director| world.global_talk_blocker(director).is_some();
        let mut next = 0;
        while let Some(&initiator) = world.crowd.unshrunk().get(next) {
            let mut greeted = None;
            while !is_hushed(world, director)
                && let Some(target) = world.greet(initiator, greeted, neighbours)
            {
                director.send(StoryEvent::Hello, Pair { initiator, target }, world, trace);
                greeted = Some(target);
            }
            let company = world.seek_company(initiator, is_hushed(world, director), neighbours);
            if let Some(target) = company {
                director.send(StoryEvent::Dialogue, Pair { initiator, target }, world, trace);
            }
            next = match greeted.or(company) {
                // Its scene may have unshrunk others.
                Some(_) => world.crowd.unshrunk().partition_point(|other| *other <= initiator),
                None => next + 1,
            };
        }
        self.pass_on_news(trace);
    }

    /// Says whether the player has left a map.
    fn pass_on_news(&mut self, trace: &mut Vec<Entry>) -> bool {
        let mut has_left = false;
        for news in std::mem::take(&mut self.world.news) {
            let event = match news {
                News::Event(event) => Some(event),
                News::Comment(actor, comment) => self.bark(actor, comment, trace),
                News::PlayerLeft(map) => {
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

    pub fn report(&self, scene: SceneIx) -> Option<SceneReport<'_>> {
        self.director.report(scene, &self.world)
    }

    pub fn evaluate(&self, expression: &Expression) -> Result<Value, EvalError> {
        self.director.evaluate(expression, self.onlooker, &self.world)
    }

    /// As [`evaluate`](Self::evaluate), with the value of each part.
    pub fn test(&self, condition: &Condition) -> ConditionResult {
        self.director.test(condition, self.onlooker, &self.world)
    }

    /// What the stories would make of an event, if it were sent now. Nothing changes.
    pub fn try_event(&self, event: StoryEvent, pair: Pair) -> Director {
        let Self { mut director, mut world, .. } = self.clone();
        director.send(event, pair, &mut world, &mut Vec::new());
        director
    }
}
