//! Playing a conversation: waiting, going back, following an edit, playing from a line, and keeping
//! the path as a take.

use greenroom_model::definitions::Take;
use greenroom_model::document::Value;
use greenroom_model::units::{Seconds, Ticks};
use greenroom_model::{Kind, Project, Symbol};
use greenroom_rehearsal::{
    Breakpoint, PlayerInput, RewindableRun, RowKind, Run, RunAtPhase, Setup, TakeRun,
};
use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, TestRng, TestRunner};

use crate::builder::ProjectBuilder;

const ASK: &str = r#"Scene(cast: [Role(id: "ann"), Role(id: "me")], phases: [
    Phase(id: "hello", actions: [Dialogue(id: "hi", role: "ann", text: "Hello.", seconds: 2)]),
    Phase(id: "hub", actions: [Choice(id: "menu", role: "me", options: [
        Option(id: "news", text: "Any news?", once: true, spoken: true, next: Goto("rats")),
        Option(id: "help", text: "I will help.", when: "flag", show_unavailable: true, next: Play("cellar")),
        Option(id: "bribe", text: "Take this.", when: "n >= 5", next: Goto("rich")),
        Option(id: "bye", text: "Goodbye.", next: End)])]),
    Phase(id: "rats", on_complete: "flag = true; set_stage(q, 10)", next: Goto("hub"), actions: [
        Dialogue(id: "one", role: "ann", text: "Rats.", seconds: 3, then: [
            Line(id: "two", text: "Big ones.", seconds: 4)])]),
    Phase(id: "rich", next: End, actions: [Dialogue(id: "gold", role: "ann", text: "Gold!")]),
    Phase(id: "lost", actions: [Dialogue(id: "never", role: "ann", text: "Unheard.")])])"#;

const CELLAR: &str = r#"Scene(cast: [Role(id: "ann")], phases: [
    Phase(id: "leap", actions: [Choice(id: "react", seconds: 3, options: [
        Option(id: "duck", text: "Duck!", next: End)])]),
    Phase(id: "bitten", actions: [Dialogue(id: "ouch", role: "ann", text: "Ouch.", seconds: 1),
        Choice(id: "after", options: [Option(id: "leave", text: "Leave.")])])])"#;

/// The project, with each of these replacements made in its two scenes.
fn builder(edits: &[(&str, &str)]) -> ProjectBuilder {
    let edited = |text: &str| {
        edits.iter().fold(text.to_owned(), |text, (old, new)| text.replacen(old, new, 1))
    };
    assert!(edits.iter().all(|(old, _)| ASK.contains(old) || CELLAR.contains(old)));
    ProjectBuilder::new()
        .quest("q", r#"starts_running: true, stages: [Stage(number: 10, journal: "Kill rats.")]"#)
        .file("scenes/ask.ron", &edited(ASK))
        .file("scenes/cellar.ron", &edited(CELLAR))
}

fn project(edits: &[(&str, &str)]) -> Project {
    builder(edits).project()
}

fn preview() -> RewindableRun {
    let setup = builder(&[]).preview("ask").setup;
    let mut rewindable = RewindableRun::new(Run::new(&project(&[]), setup).expect("it links"));
    rewindable.step();
    rewindable
}

fn wait(rewindable: &mut RewindableRun, seconds: f64) {
    rewindable.seek(rewindable.now() + Seconds(seconds).ticks());
}

fn play_to_a_choice(rewindable: &mut RewindableRun) {
    for _ in 0..1000 {
        if rewindable.run().offer().is_some() {
            return;
        }
        rewindable.step();
    }
    panic!("no choice came: {:?}", heard(rewindable));
}

fn pick(rewindable: &mut RewindableRun, option: &str) {
    play_to_a_choice(rewindable);
    let scene = rewindable.run().offer().expect("a choice").scene;
    rewindable.answer(&PlayerInput::Pick { scene, option: option.into() }).expect("it is on offer");
    rewindable.step();
}

fn skip(rewindable: &mut RewindableRun) {
    let line = rewindable.conversation().current_line(rewindable.run()).expect("a line");
    rewindable.answer(&PlayerInput::SkipLine { scene: line.scene.clone() }).expect("it is skipped");
    rewindable.step();
}

/// The conversation up to the present, in brief. An open choice is `?`.
fn heard(rewindable: &RewindableRun) -> String {
    let rows = rewindable.conversation().rows_until(rewindable.now()).iter();
    let words = rows.filter_map(|row| match &row.kind {
        RowKind::Line(line) => (!line.is_option).then(|| line.id.to_string()),
        RowKind::Choice(choice) if !choice.is_closed_by(rewindable.now()) => Some("?".into()),
        RowKind::Choice(choice) => {
            Some(format!(">{}", choice.picked.as_ref().map_or("", |picked| &picked.id)))
        }
        RowKind::Journal { .. } => Some("journal".into()),
        RowKind::Error { message } => Some(format!("error: {message}")),
        RowKind::SceneEnded { .. } => Some("end".into()),
        RowKind::SceneStarted { .. } => None,
    });
    Vec::from_iter(words).join(" ")
}

fn after_edits(rewindable: &RewindableRun, edits: &[(&str, &str)]) -> RewindableRun {
    rewindable.replay().play(&project(edits), |_, _| Some(())).expect("it plays")
}

#[test]
fn a_run_awaits_a_pick_only_at_an_untimed_choice_and_never_stalls_there() {
    let mut run = preview();
    assert!(!run.run().awaits_a_pick());
    play_to_a_choice(&mut run);
    wait(&mut run, 200.0);
    assert!(run.run().awaits_a_pick() && !run.run().report("ask").unwrap().is_stalled());
    let offer = run.run().offer().unwrap();
    let why = |option| run.run().why_unavailable(&offer, option);
    assert_eq!(
        (why("bye"), why("bribe").unwrap()),
        (None, "It needs “n >= 5”, but n is 0.".into())
    );
    for option in ["news", "help"] {
        pick(&mut run, option);
    }
    assert_eq!(heard(&run), "hi >news one two journal >help end ?");
    assert!(!run.run().awaits_a_pick(), "the countdown runs");
}

#[test]
fn a_breakpoint_on_a_choice_stops_when_the_choice_is_offered() {
    let mut run = preview();
    run.set_breakpoints([Breakpoint::Item(Symbol::new(Kind::Action, "ask.menu"))]);
    assert!((0..100).any(|_| run.step().is_some()));
    assert_eq!((run.now().seconds(), heard(&run).as_str()), (Seconds(2.0), "hi ?"));
}

#[test]
fn going_back_to_a_choice_keeps_the_rest_until_another_option_is_picked() {
    let mut run = preview();
    for option in ["news", "help"] {
        pick(&mut run, option);
    }
    for expected in ["hi >news one two journal ?", "hi ?"] {
        run.seek(run.conversation().previous_choice(run.now()).unwrap().rewind_point());
        assert_eq!(heard(&run), expected);
    }
    let furthest = run.furthest();
    let locked = PlayerInput::Pick { scene: "ask".into(), option: "help".into() };
    assert!(run.answer(&locked).unwrap_err().contains("not on offer"));
    assert_eq!(run.furthest(), furthest);
    pick(&mut run, "bye");
    assert_eq!((heard(&run), run.is_rewound()), ("hi >bye end".into(), false));
}

#[test]
fn a_replay_follows_the_path_whatever_the_lengths_of_the_lines() {
    let config = ProptestConfig { cases: 60, failure_persistence: None, ..Default::default() };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let moves = proptest::collection::vec((1..50_u32, 0..6_usize), 1..12);
    let cases = (moves, [1..9_u32, 1..9_u32, 1..9_u32, 1..9_u32], 0..60_u32);
    let outcome = runner.run(&cases, |(moves, lengths, back)| {
        let mut run = preview();
        for (ticks, choice) in moves {
            run.seek(run.now() + Ticks(ticks));
            if let Some(offer) = run.run().offer() {
                let available = offer.options.iter().filter(|it| it.available && &*it.id != "bye");
                if let Some(option) = available.take(choice).last() {
                    pick(&mut run, &option.id);
                }
            } else if choice < 3 && run.conversation().current_line(run.run()).is_some() {
                skip(&mut run);
            }
        }
        run.seek(run.now() - Ticks(back));
        let same = after_edits(&run, &[]);
        prop_assert_eq!((same.now(), same.events()), (run.now(), run.events()));
        let old = [
            r#"Hello.", seconds: 2"#,
            r#"Rats.", seconds: 3"#,
            r#"ones.", seconds: 4"#,
            r#"react", seconds: 3"#,
        ];
        let new =
            [0, 1, 2, 3].map(|at| format!("{}{}", &old[at][..old[at].len() - 1], lengths[at]));
        let mut again = after_edits(&run, &[0, 1, 2, 3].map(|at| (old[at], new[at].as_str())));
        prop_assert_eq!((heard(&again), again.lost_path()), (heard(&run), None));
        again.seek(again.furthest());
        run.seek(run.furthest());
        prop_assert_eq!(heard(&again), heard(&run));
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn a_replay_keeps_its_place_when_lines_are_added_removed_or_get_other_ids() {
    let mut run = preview();
    skip(&mut run);
    pick(&mut run, "news");
    wait(&mut run, 2.0);
    assert_eq!(heard(&run), "hi >news one");
    let added = r#"seconds: 2, then: [Line(id: "more", text: "And welcome.")])"#;
    for (edit, expected) in [
        (("seconds: 2)", added), "hi more >news one"),
        ((r#"[Dialogue(id: "hi", role: "ann", text: "Hello.", seconds: 2)]"#, "[]"), ">news one"),
        ((r#"id: "one""#, r#"id: "first""#), "hi >news first"),
        ((r#"id: "news""#, r#"id: "tidings""#), "hi >tidings one"),
        ((r#"id: "menu""#, r#"id: "topics""#), "hi >news one"),
    ] {
        let again = after_edits(&run, &[edit]);
        assert_eq!((heard(&again).as_str(), again.lost_path()), (expected, None));
    }
}

#[test]
fn a_replay_stops_at_the_choice_whose_pick_cannot_be_repeated_and_says_why() {
    let mut run = preview();
    for option in ["news", "help"] {
        pick(&mut run, option);
    }
    let new_choice =
        r#"seconds: 2), Choice(id: "greet", options: [Option(id: "nod", text: "Nod")])"#;
    for (edit, place, reason) in [
        (
            (r#"id: "help", text: "I will help.""#, r#"id: "no", text: "No.""#),
            "hi >news one two journal ?",
            "no longer exists.",
        ),
        (
            ("flag = true; ", ""),
            "hi >news one two journal ?",
            "It needs “flag”, but flag is false.",
        ),
        (("seconds: 2)", new_choice), "hi ?", "now comes to this choice."),
        (
            (r#"next: Goto("hub")"#, "next: End"),
            "hi >news one two journal end",
            "no longer offers it.",
        ),
    ] {
        let again = after_edits(&run, &[edit]);
        assert_eq!(heard(&again), place);
        assert!(again.lost_path().unwrap().ends_with(reason), "{:?}", again.lost_path());
    }
}

#[test]
fn a_player_who_walks_off_after_a_talk_still_waits_for_its_longer_end() {
    let world = |edits| {
        let trigger = r#"triggers: [Trigger(id: "t", on: Talk("ann"), run: "start_scene(ask)")]"#;
        let cast = [
            (r#"Role(id: "ann")"#, r#"Role(id: "ann", actor: "ann")"#),
            (r#"Role(id: "me")"#, r#"Role(id: "me", actor: "player")"#),
        ];
        builder(&[&cast[..], edits].concat()).player((1, 0)).scenery(trigger).project()
    };
    let mut run = RewindableRun::new(Run::new(&world(&[]), Setup::default()).unwrap());
    run.queue_commands("n = 5; interact(ann)").unwrap();
    pick(&mut run, "bribe");
    wait(&mut run, 3.0);
    for (command, seconds) in [("steer(player, 0, true)", 2.0), ("halt(player)", 1.0)] {
        run.queue_commands(command).unwrap();
        wait(&mut run, seconds);
    }
    let longer = world(&[(r#""Gold!""#, r#""Gold!", seconds: 20"#)]);
    let again = run.replay().play(&longer, |_, _| Some(())).unwrap();
    assert!(again.run().ask("finished(ask)").unwrap().is_true(), "{}", heard(&again));
    let walked = |run: &RewindableRun| run.run().ask("distance(player, field.origin)").unwrap();
    assert_eq!(walked(&again), walked(&run));
}

#[test]
fn a_command_that_would_fail_by_the_next_tick_is_refused_and_not_recorded() {
    let project = ProjectBuilder::new().player((2.9, 0)).project();
    let mut run = RewindableRun::new(Run::new(&project, Setup::default()).unwrap());
    run.queue_commands("steer(player, 0, true)").unwrap();
    run.step();
    assert!(run.run().simulation().nearest_interactable().is_some());
    assert!(run.attempt("interact(ann)").unwrap_err().contains("can reach only 3 m"));
    assert_eq!(run.run().cues().count(), 1);
}

#[test]
fn play_from_here_finds_the_picks_and_says_when_there_are_none() {
    let project = project(&[]);
    for (kind, id, expected, note) in [
        (Kind::Action, "ask.menu", "hi ?", ""),
        (Kind::Phase, "ask.rats", "hi >news one", ""),
        (Kind::Line, "ask.two", "hi >news one two", ""),
        (Kind::Option, "ask.help", "hi >news one two journal >help end ?", ""),
        (Kind::Action, "cellar.ouch", "> ouch", ""),
        (
            Kind::Action,
            "ask.gold",
            "hi >bribe gold",
            "No picks were found that lead to that line, so it was forced with `n = 5` at 0:00.00.",
        ),
        (
            Kind::Phase,
            "ask.lost",
            "never",
            "No picks were found that lead to phase “Lost”, so it was forced with `jump_to(ask.lost)` at 0:00.00.",
        ),
    ] {
        let item = Symbol::new(kind, id);
        let arrival = RunAtPhase::play_to(&project, Setup::default(), &item, &|_| Some(()));
        let RunAtPhase { rewindable, forced } = arrival.unwrap().unwrap();
        assert_eq!((&*heard(&rewindable), &*forced.unwrap_or_default()), (expected, note));
    }
}

#[test]
fn a_path_becomes_a_take_that_passes_and_from_which_the_player_can_take_over() {
    let mut run = preview();
    skip(&mut run);
    for option in ["news", "help", "duck"] {
        pick(&mut run, option);
    }
    run.seek(run.conversation().previous_choice(run.now()).unwrap().rewind_point());
    let take = run.path_take();
    assert_eq!(run.path_name().unwrap(), "Ask: I will help");
    let written = Vec::from_iter(take.expect.iter().map(|it| Value::of(it).to_string())).join(" ");
    for part in ["times_chosen(ask.help) == 1", "stage_done(q, 10)", "\"flag\"", "choosing(cellar)"]
    {
        assert!(written.contains(part), "{part} is not in {written}");
    }
    let failures = |edits| {
        let mut played = TakeRun::of(&project(edits), &take, |_, _| {}).unwrap();
        played.play_to_the_end();
        played.failures().len()
    };
    assert_eq!([failures(&[]), failures(&[("; set_stage(q, 10)", "")])], [0, 1]);

    let mut again = RewindableRun::new(Run::of_take(&project(&[]), &take).unwrap());
    pick(&mut again, "bye");
    wait(&mut again, 30.0);
    assert_eq!(heard(&again), "hi >bye end");
}

fn failures_of(take: &Take, project: &Project) -> Vec<String> {
    let mut played = TakeRun::of(project, take, |_, _| {}).expect("it links");
    played.play_to_the_end();
    played.failures().iter().map(ToString::to_string).collect()
}

#[test]
fn a_saved_path_waits_for_lines_that_have_grown_longer() {
    let mut run = preview();
    for option in ["news", "help"] {
        pick(&mut run, option);
    }
    wait(&mut run, 2.0);
    pick(&mut run, "duck");
    wait(&mut run, 1.0);
    run.queue_commands("start_scene(ask)").unwrap();
    pick(&mut run, "bye");
    run.queue_commands("n = 5; start_scene(ask)").unwrap();
    pick(&mut run, "bribe");
    wait(&mut run, 2.0);
    let take = run.path_take();
    let longer = [
        ("seconds: 2)", "seconds: 9)"),
        ("seconds: 4)", "seconds: 30)"),
        (r#""Gold!""#, r#""Gold!", seconds: 20"#),
    ];
    for edits in [&[][..], &longer] {
        assert_eq!(failures_of(&take, &project(edits)), [""; 0]);
    }
    let cut_short = failures_of(&take, &project(&[(r#"next: Goto("hub")"#, "next: End")]));
    let unmet = r#""choosing(ask)"): the condition is false"#;
    assert!(cut_short.iter().any(|failure| failure.contains(unmet)), "{cut_short:?}");
}

#[test]
fn a_saved_path_expects_the_variables_behind_the_games_functions() {
    let with_reward = |coins: u32| {
        let functions = format!(
            r#"functions: [Command(id: "reward", preview: "pay({coins})"),
                Command(id: "pay", params: [("coins", Number)], preview: "n = n + coins")],"#
        );
        builder(&[(r#"when: "n >= 5""#, r#"on_pick: "reward()""#)]).manifest(&functions)
    };
    let setup = with_reward(2).preview("ask").setup;
    let mut run = RewindableRun::new(Run::new(&with_reward(2).project(), setup).unwrap());
    pick(&mut run, "bribe");
    let failures = [2, 3].map(|coins| failures_of(&run.path_take(), &with_reward(coins).project()));
    assert!(
        matches!(failures.each_ref().map(Vec::as_slice), [[], [one]] if one.contains("n is 3"))
    );
}
