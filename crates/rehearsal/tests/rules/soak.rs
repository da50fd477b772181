//! The demo under random commands and questions from the whole vocabulary.

use greenroom_model::language::Command;
use greenroom_model::units::Ticks;
use greenroom_rehearsal::{Run, Setup};
use greenroom_world::Body;

use crate::demo::tollgate;
use crate::random_commands::{END, random_commands};
use crate::village::play_until;

const SEEDS: u64 = 4;

#[test]
fn any_commands_give_the_same_trace_twice_and_from_a_clone_taken_midway() {
    let (project, mut unused) = (tollgate(), Command::ALL.to_vec());
    for seed in 0..SEEDS {
        let (commands, cues): (Vec<_>, Vec<_>) =
            random_commands(&project, seed).into_iter().unzip();
        unused.retain(|command| !commands.contains(command));
        let start = || {
            Run::with_project(&project, Setup { seed, ..Setup::default() }, cues.clone()).unwrap()
        };
        let mut first = start();
        play_until(&mut first, Ticks(END.0 / 2));
        let clone = first.clone();
        play_until(&mut first, END);
        for mut other in [clone, start()] {
            play_until(&mut other, END);
            assert!(first.trace() == other.trace(), "seed {seed}");
        }
        let is_finite = |body: &Body| body.spot.at.is_finite() && body.facing.0.is_finite();
        assert!(
            first.simulation().world().bodies().all(|(_, body)| is_finite(body)),
            "seed {seed}"
        );
    }
    assert_eq!(unused, []);
}
