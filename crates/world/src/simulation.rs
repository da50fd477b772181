//! The director and the world together: one cloneable value, whose step is pure.

use std::sync::Arc;

use greenroom_director::handles::SceneIx;
use greenroom_director::program::{Expression, Instruction};
use greenroom_director::{Datum, Dice, Director, Entry, Mishap, SceneReport};
use greenroom_model::units::{Ticks, TimeOfDay};

use crate::routine::choose_tasks;
use crate::{Layout, World};

#[derive(Clone, Debug)]
pub struct Simulation {
    director: Director,
    world: World,
    /// For questions from outside, which get the same `chance` however often they are asked.
    onlooker: Dice,
    next_tick: Ticks,
}

impl Simulation {
    /// The world before its first tick, with its opening quests and its preview started.
    pub fn new(layout: Arc<Layout>, seed: u64, clock: TimeOfDay, trace: &mut Vec<Entry>) -> Self {
        let program = layout.program.clone();
        let mut world = World::new(layout, seed, clock);
        let mut director = Director::start(program, seed, &mut world, trace);
        choose_tasks(&mut world, &mut director, trace);
        Self {
            director,
            world,
            onlooker: Dice::new(seed).named("onlooker"),
            next_tick: Ticks::ZERO,
        }
    }

    /// Plays one tick: time passes, then the commands act, and then scenes and routines respond.
    pub fn step<'a>(
        &mut self,
        commands: impl IntoIterator<Item = &'a [Instruction]>,
        trace: &mut Vec<Entry>,
    ) {
        let Self { director, world, .. } = self;
        if self.next_tick > Ticks::ZERO {
            director.elapse();
            world.elapse();
        }
        self.next_tick += Ticks::ONE;
        report_departures(world, director);
        for command in commands {
            director.command(command, world, trace);
            report_departures(world, director);
        }
        director.settle(world, trace);
        // A fragment may have moved the player.
        if report_departures(world, director) {
            director.settle(world, trace);
        }
        choose_tasks(world, director, trace);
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

    pub fn evaluate(&self, expression: &Expression) -> Result<Datum, Mishap> {
        self.director.evaluate(expression, self.onlooker, &self.world)
    }
}

/// Says whether there were any.
fn report_departures(world: &mut World, director: &mut Director) -> bool {
    let departures = std::mem::take(&mut world.departures);
    departures.iter().for_each(|map| director.player_left(*map, world));
    !departures.is_empty()
}
