//! The demo for 24 hours of play, under a random command every quarter of a second.

use greenroom_model::Project;
use greenroom_model::units::Ticks;
use greenroom_rehearsal::{RewindableRun, Run, Setup};
use greenroom_world::{Simulation, World};

use crate::random_commands::{END, random_commands};
use crate::{HEAP, Outcome, megabytes};

const HOURS: u64 = 24;
/// A batch is the random commands of one call of `random_commands`.
const BATCHES_AN_HOUR: u64 = 12;
const MOST_FOR_CHECKPOINTS: usize = 64_000_000;
/// The most bytes for the simulation and all that it shares, apart from the parts that never change.
const MOST_FOR_THE_SIMULATION: usize = 100_000;
/// What the simulation holds after the first hour may grow so many times.
const MOST_GROWTH: usize = 2;

pub fn soak(demo: &Project) -> Outcome<()> {
    let (mut rewindable, mut first) = (RewindableRun::new(Run::new(demo, Setup::default())?), None);
    println!("| Hour | Commands | Events | Simulation | Checkpoints | Cues and trace |");
    println!("|---|---|---|---|---|---|");
    for hour in 0..HOURS {
        for batch in 0..BATCHES_AN_HOUR {
            play(&mut rewindable, demo, hour * BATCHES_AN_HOUR + batch)?;
        }
        check_rewinding(&mut rewindable);
        let run = rewindable.run();
        let (simulation, record) =
            (allocated_by(|| run.simulation().clone()), allocated_by(|| run.clone()));
        let checkpoints = allocated_by(|| rewindable.clone()) - record;
        println!(
            "| {} | {} | {} | {:.3} MB | {:.1} MB | {:.1} MB |",
            hour + 1,
            run.cues().count(),
            run.trace().len(),
            megabytes(simulation),
            megabytes(checkpoints),
            megabytes(record - simulation),
        );
        assert!(simulation <= MOST_GROWTH * *first.get_or_insert(simulation));
        assert!(checkpoints <= MOST_FOR_CHECKPOINTS);
    }
    // A clone shares much, so its weight is not all of the truth. What dropping frees is.
    let (present, layout) = (
        rewindable.run().simulation().clone(),
        rewindable.run().simulation().world().static_world().clone(),
    );
    let (history, simulation) = (freed(rewindable), freed(present));
    drop(layout);
    let [all, own] = [history, simulation].map(megabytes);
    println!("At the end, all history holds {all:.1} MB, and the simulation {own:.3} MB.");
    assert!(simulation <= MOST_FOR_THE_SIMULATION);
    Ok(())
}

fn play(rewindable: &mut RewindableRun, demo: &Project, seed: u64) -> Outcome<()> {
    let mut cues = random_commands(demo, seed).into_iter().map(|(_, cue)| cue).peekable();
    for tick in (0..END.0).map(Ticks) {
        if let Some(cue) = cues.next_if(|cue| cue.at == tick) {
            rewindable.queue_commands(&cue.text)?;
        }
        rewindable.step();
        check(rewindable.run().simulation().world());
    }
    Ok(())
}

fn check(world: &World) {
    for (actor, body) in world.bodies() {
        let who = (world.static_world().program().names.actors.id(actor), world.now());
        assert!(body.spot.at.is_finite() && body.facing.0.is_finite(), "{who:?} is nowhere");
        assert!(body.is_active() || world.opponent(actor).is_none(), "{who:?} fights, but is gone");
    }
    let unshrunk = world.bodies().filter(|(_, body)| !body.is_shrunk()).map(|(actor, _)| actor);
    assert!(unshrunk.eq(world.unshrunk().map(|(actor, _)| actor)), "at {:?}", world.now());
}

/// Going back and playing on gives the very same present.
fn check_rewinding(rewindable: &mut RewindableRun) {
    let state = |simulation: &Simulation| {
        let bodies: Vec<_> = simulation.world().bodies().collect();
        format!("{bodies:?} {:?}", simulation.world().cans())
    };
    let (now, present) = (rewindable.now(), state(rewindable.run().simulation()));
    rewindable.seek(now - END);
    while rewindable.is_rewound() {
        rewindable.step();
    }
    assert!(state(rewindable.run().simulation()) == present, "at {now:?}");
}

/// The bytes that something holds of its own.
fn allocated_by<T>(make: impl FnOnce() -> T) -> usize {
    let before = HEAP.allocated();
    let _thing = make();
    HEAP.allocated() - before
}

fn freed<T>(thing: T) -> usize {
    let before = HEAP.allocated();
    drop(thing);
    before - HEAP.allocated()
}
