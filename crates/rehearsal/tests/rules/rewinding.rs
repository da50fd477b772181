//! A rewindable run: seeking, branching, breakpoints, following an edit, and becoming a take.

use greenroom_director::Event;
use greenroom_model::definitions::Take;
use greenroom_model::document::Value;
use greenroom_model::units::{Seconds, Ticks};
use greenroom_model::{Content, FileKind, FilePath, Kind, Project, Symbol};
use greenroom_rehearsal::{
    Breakpoint, RewindableRun, Run, RunAtPhase, Setup, TakeRun, take_document,
};
use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, TestRng, TestRunner};

use crate::builder::{ProjectBuilder, timed, timed_with};
use crate::demo::tollgate;
use crate::random_commands::random_commands;
use crate::scenario::log;
use crate::village::play_until;

fn at(seconds: f64) -> Ticks {
    Seconds(seconds).ticks()
}

fn preview(project: &Project, scene: &str) -> RewindableRun {
    let mut setup = Setup::default();
    setup.options.preview = Some(scene.into());
    RewindableRun::new(Run::new(project, setup).expect("it links"))
}

/// The whole state of a run at its present moment, including private fields.
fn state_of(run: &Run) -> String {
    let (simulation, world) = (run.simulation(), run.simulation().world());
    let variables = run.program().names.variables.iter();
    let variables: Vec<_> = variables.map(|(at, _)| simulation.director().variable(at)).collect();
    let (bodies, scenes) =
        (Vec::from_iter(world.bodies()), Vec::from_iter(run.why().live_scenes()));
    format!(
        "{:?}",
        (simulation.now(), world.clock(), world.cans(), bodies, variables, scenes, run.trace())
    )
}

#[test]
fn seeking_to_a_tick_equals_playing_to_it() {
    let project = tollgate();
    let config = ProptestConfig {
        cases: 12,
        failure_persistence: None,
        max_shrink_iters: 20,
        ..Default::default()
    };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let step = (0..500_u32, proptest::option::weighted(0.3, 0..1000_usize));
    let outcome =
        runner.run(&(any::<u64>(), proptest::collection::vec(step, 2..7)), |(seed, steps)| {
            let cues: Vec<_> =
                random_commands(&project, seed).into_iter().map(|(_, cue)| cue).collect();
            let setup = Setup { seed, ..Setup::default() };
            let opening = cues.iter().step_by(3).cloned();
            let mut rewindable =
                RewindableRun::new(Run::with_project(&project, setup.clone(), opening).unwrap());
            for (tick, command) in steps {
                rewindable.seek(Ticks(tick));
                let mut played =
                    Run::with_project(&project, setup.clone(), rewindable.run().cues().cloned())
                        .unwrap();
                play_until(&mut played, Ticks(tick));
                prop_assert!(state_of(rewindable.run()) == state_of(&played), "at tick {tick}");
                play_until(&mut played, rewindable.furthest());
                prop_assert!(rewindable.events() == played.trace(), "at tick {tick}");
                command
                    .into_iter()
                    .for_each(|n| rewindable.queue_commands(&cues[n % cues.len()].text).unwrap());
            }
            Ok(())
        });
    outcome.unwrap();
}

#[test]
fn a_run_so_long_that_it_was_thinned_still_seeks_exactly() {
    let idler = r#"routine: [Task(id: "idle", package: Sandbox(radius: 9))]"#;
    let start =
        Run::new(&ProjectBuilder::empty().actor("ann", (0, 0), idler).project(), Setup::default())
            .unwrap();
    let (mut rewindable, mut played) = (RewindableRun::new(start.clone()), start);
    rewindable.seek(Ticks(24_000));
    for tick in [0, 1, 15, 5399, 5401, 17_777, 24_000].map(Ticks) {
        rewindable.seek(tick);
        play_until(&mut played, tick);
        assert_eq!(state_of(rewindable.run()), state_of(&played));
        assert_eq!(rewindable.furthest(), Ticks(24_000));
    }
}

#[test]
fn a_cue_in_the_past_starts_a_branch_but_a_mistyped_one_does_not() {
    let mut rewindable = preview(&tollgate(), "the_toll");
    rewindable.seek(at(3.0));
    rewindable.queue_commands("kill(bram)").unwrap();
    rewindable.seek(at(10.0));
    let events = rewindable.events().len();
    rewindable.seek(at(1.0));
    assert!(rewindable.queue_commands("gold = ").is_err());
    assert_eq!(
        (rewindable.furthest(), rewindable.events().len(), rewindable.is_rewound()),
        (at(10.0), events, true)
    );
    rewindable.queue_commands("gold = 3").unwrap();
    rewindable.queue_commands("rumours = 1").unwrap();
    assert_eq!((rewindable.furthest(), rewindable.events()), (at(1.0), rewindable.run().trace()));
    rewindable.seek(at(30.0));
    let holds = "finished(the_toll) and not (dead(bram) or toll_paid) and rumours >= 1";
    assert!(rewindable.run().ask(holds).unwrap().is_true());
}

#[test]
fn breakpoints_stop_at_a_phase_an_action_and_a_condition_and_again_after_rewinding() {
    let second = r#"Phase(id: "b", on_start: "n = 1", actions: [Timer(id: "late", seconds: 1, delay: 0.5),
        Timer(id: "instant", seconds: 0, delay: 1)])"#;
    let phases = [timed("a", 1.0), second.into(), timed_with("c", 1.0, r#"on_complete: "n = 2""#)];
    let mut rewindable =
        preview(&ProjectBuilder::new().scene("s", &["ann"], "", &phases).project(), "s");
    let item = |kind, id| Breakpoint::Item(Symbol::item(kind, "s", id));
    let points = [
        (0.0, item(Kind::Phase, "a")),
        (1.0, item(Kind::Phase, "b")),
        (1.5, item(Kind::Action, "late")),
        (2.0, item(Kind::Action, "instant")),
        (3.5, Breakpoint::Condition("n >= 2".into())),
    ]
    .map(|(seconds, point)| (at(seconds), point));
    let mistyped = Breakpoint::Condition("m > 0".into());
    let refused = rewindable
        .set_breakpoints(points.iter().map(|(_, point)| point.clone()).chain([mistyped.clone()]));
    assert_eq!(Vec::from_iter(refused.into_iter().map(|(point, _)| point)), [mistyped]);
    let stops = |rewindable: &mut RewindableRun| -> Vec<_> {
        (0..100)
            .filter_map(|_| rewindable.step().cloned().map(|point| (rewindable.now(), point)))
            .collect()
    };
    assert_eq!(stops(&mut rewindable), points);
    rewindable.seek(at(1.2));
    assert_eq!(stops(&mut rewindable), points[2..]);
}

#[test]
fn a_replay_returns_to_the_same_moment_with_the_new_content() {
    let with = |take: &str| ProjectBuilder::new().file("takes/t.ron", take).project();
    let old = with(r#"Take(seconds: 9, cues: [Cue(at: 1, run: "n = 1")])"#);
    let file = old.file_with_id(FileKind::Take, "t").unwrap();
    let mut rewindable =
        RewindableRun::new(TakeRun::new(&old, file, |_, _| {}).unwrap().into_run());
    rewindable.seek(at(2.0));
    rewindable.queue_commands("print(n)").unwrap();
    rewindable.seek(at(5.0));
    rewindable.seek(at(1.5));
    let new = with(r#"Take(seconds: 9, cues: [Cue(at: 1, run: "n = 7")])"#);
    assert!(rewindable.replay().play(&new, |_, _| None).is_none());
    let mut again = rewindable.replay().play(&new, |_, _| Some(())).unwrap();
    assert_eq!((again.now(), again.furthest()), (at(1.5), at(5.0)));
    again.seek(at(5.0));
    assert_eq!(log(again.run()), ["2.05 print 7"]);
}

#[test]
fn a_recorded_take_replays_exactly_and_gets_what_the_transcript_made_it_expect() {
    let mut project = tollgate();
    let mut setup = Setup { seed: u64::MAX - 2, ..Setup::default() };
    (setup.options.preview, setup.options.language) = (Some("the_toll".into()), Some("de".into()));
    let mut rewindable = RewindableRun::new(Run::new(&project, setup).unwrap());
    for (seconds, text) in [
        (1.1, "talk(bram)\nprint('a \"b\" \\\\')"),
        (2.0, "end_talk()"),
        (21.0, "throw_decoy(player, osk)"),
    ] {
        rewindable.seek(at(seconds));
        rewindable.queue_commands(text).unwrap();
    }
    rewindable.seek(at(45.0));
    rewindable.seek(at(3.0));
    let expect: Vec<_> =
        rewindable.events().iter().filter_map(|entry| rewindable.expectation(entry)).collect();
    let written: Vec<_> =
        expect.iter().map(|expectation| Value::of(expectation).to_string()).collect();
    for wanted in [
        r#"At(1.15, "paused(the_toll)")"#,
        r#"Never("in_phase(the_toll.refused)")"#,
        r#"By(0, "stage_done(toll, 10)")"#,
    ] {
        assert!(written.iter().any(|text| text == wanted), "{wanted} is not in {written:#?}");
    }
    let (path, take) =
        (FilePath::new(FileKind::Take, "recorded"), Take { expect, ..rewindable.to_take() });
    project.update([(path.clone(), Some(Content::Text(take_document(&take))))]);
    let mut again = TakeRun::new(&project, project.file(&path).unwrap(), |_, _| {}).unwrap();
    again.play_to_the_end();
    assert_eq!((again.failures(), again.run().setup()), (Vec::new(), rewindable.run().setup()));
    assert!(again.run().trace() == rewindable.events());
}

#[test]
fn a_phase_that_takes_no_time_cannot_be_expected() {
    let project = ProjectBuilder::new()
        .scene("s", &["ann"], "", &[r#"Phase(id: "blink")"#.into(), timed("b", 1.0)])
        .project();
    let mut rewindable = preview(&project, "s");
    rewindable.seek(at(2.0));
    let starts = rewindable
        .events()
        .iter()
        .filter(|entry| matches!(entry.event, Event::PhaseStarted { .. }));
    assert_eq!(
        Vec::from_iter(starts.map(|entry| rewindable.expectation(entry).is_some())),
        [false, true]
    );
}

#[test]
fn play_from_here_simulates_its_way_and_says_when_it_had_to_force_it() {
    let phases = [
        timed_with("a", 1.0, r#"on_complete: "word = 'pepper'""#),
        timed("b", 1.0),
        timed_with("rich", 1.0, r#"start_if: "n > 9""#),
        timed_with("mourn", 1.0, r#"start_if: "dead(bob)""#),
        r#"Phase(id: "wait", ends: When("distance(player, field.east) < 1"))"#.into(),
        r#"Phase(id: "stuck", ends: When("dead(cat)"))"#.into(),
        timed("beyond", 1.0),
    ];
    let builder = ProjectBuilder::new().player((-9, 0)).settings("rehearsal: (stall_seconds: 5)");
    let project = builder.scene("s", &["ann"], "", &phases).project();
    let arrive = |phase| {
        RunAtPhase::play_to(
            &project,
            Setup::default(),
            &Symbol::item(Kind::Phase, "s", phase),
            &|_| Some(()),
        )
    };
    for (phase, seconds, forced) in [
        ("b", 1.0, None),
        ("rich", 2.0, Some("`n = 10` at 0:00.00.")),
        ("mourn", 2.0, Some("`jump_to(s.mourn)` at 0:02.00.")),
        ("stuck", 3.05, Some("`teleport(player, field.east)` at 0:03.05.")),
        ("beyond", 4.1, Some("`teleport(player, field.east)` at 0:03.05, `kill(cat)` at 0:04.10.")),
    ] {
        let RunAtPhase { rewindable, forced: notice } = arrive(phase).unwrap().unwrap();
        let how = notice.as_deref().map(|notice| notice.split_once("forced with ").unwrap().1);
        assert_eq!((rewindable.now(), how), (at(seconds), forced), "{phase}");
        assert!(
            rewindable
                .run()
                .ask(&format!("in_phase(s.{phase}) and word == 'pepper'"))
                .unwrap()
                .is_true()
        );
    }
    assert!(arrive("nowhere").unwrap().unwrap_err().to_string().contains("there is no phase"));
}
