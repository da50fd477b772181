//! Cutscenes in a run.

use greenroom_director::cutscene::CutsceneSampler;
use greenroom_director::{ActionStatus, RandomStream};
use greenroom_rehearsal::{Narrator, Run};
use greenroom_world::Gait;

use crate::builder::{ProjectBuilder, body, doing, timed};
use crate::scenario;

const WALK: &str =
    r#"Walk(id: "walk", at_ticks: 0, duration_ticks: 40, role: "lead", place: "east")"#;
const SHOW_FILM: &str = r#"Cutscene(id: "show", cutscene: "film")"#;

/// `film` lasts two seconds, in which Ann walks east.
fn film(fields: &str) -> ProjectBuilder {
    ProjectBuilder::new().cutscene("film", 40, &format!("staging: [{WALK}], {fields}"))
}

fn eventful(fields: &str) -> ProjectBuilder {
    let steps = format!(
        r#"on_end: "print('over')", {fields}
        staging: [{WALK},
            Signal(id: "last", at_ticks: 40, signal: "last"),
            Signal(id: "first", at_ticks: 0, signal: "first"),
            Show(id: "exit", at_ticks: 30, role: "second", visible: false)],
        timeline: [Subtitle(id: "line", at_ticks: 20, duration_ticks: 10, text: "I have {{n}}", role: "lead")]"#
    );
    ProjectBuilder::new().cutscene("film", 40, &steps)
}

#[test]
fn a_cutscene_plays_its_steps_with_the_variables_of_its_start_and_then_runs_on_end() {
    let run = eventful("").check(
        "1 > n = 3; play_cutscene(film)
        1.5 > n = 4
        1 cutscene_started film
        1 signal first []
        2 subtitle film I have 3
        3 signal last []
        3 cutscene_ended film
        3 print over
        1..3 ? showing(film)
        2..2.5 ? speaking(ann) and not disabled(bob)
        2.5 ? disabled(bob) and not speaking(ann)
        3 ? not showing(film) and distance(ann, field.east) == 0",
    );
    let texts =
        run.trace().iter().filter_map(|entry| Narrator(run.project()).narrate(&entry.event));
    let texts: Vec<_> = texts.map(|narration| narration.text).collect();
    assert_eq!(texts[..3], ["Cutscene “film” begins", "Signal first", "I have 3"]);
}

#[test]
fn skipping_leaves_everyone_as_the_end_would_and_sends_the_remaining_signals() {
    eventful("").check(
        "0 > play_cutscene(film)
        0.5 > skip_cutscene(); skip_cutscene()
        0 signal first []
        0.5 signal last []
        0.5 cutscene_ended film
        0.5 print over
        no subtitle
        0.5..3 ? distance(ann, field.east) == 0 and disabled(bob) and not showing(film)",
    );
}

#[test]
fn an_unskippable_cutscene_keeps_playing() {
    film("skip: Never")
        .check("0 > play_cutscene(film)\n 1 > skip_cutscene()\n 2 cutscene_ended film");
}

#[test]
fn a_cutscene_does_not_start_during_another_or_without_its_cast() {
    let entrance = r#"staging: [Show(id: "enter", at_ticks: 10, role: "lead", visible: true)]"#;
    film("").cutscene("entry", 20, entrance).check(
        "0 > disable(ann); play_cutscene(film); play_cutscene(entry); play_cutscene(film)
        0 error play_cutscene: the cutscene `film` cannot start, since `ann` is disabled
        0 cutscene_started entry
        0 error play_cutscene: the cutscene `film` cannot start, since `entry` is showing
        0..0.5 ? disabled(ann)
        0.5..2 ? not disabled(ann)
        2 > kill(bob); play_cutscene(film)
        2 error play_cutscene: the cutscene `film` cannot start, since `bob` is dead",
    );
    let too_short = ProjectBuilder::new().cutscene("film", 10, &format!("staging: [{WALK}]"));
    scenario::check(
        &too_short.project_with_problems(),
        too_short.setup,
        "0 > play_cutscene(film)
        0 error play_cutscene: the cutscene `film` cannot start, since it or one of its maps has errors",
    );
}

#[test]
fn scenes_that_hold_its_cast_pause_and_the_rest_run_on() {
    film("")
        .scene("held", &["ann"], "", &[timed("wait", 2.0)])
        .scene("free", &["cat"], "", &[timed("wait", 2.0)])
        .check(
            "0 > start_scene(held); start_scene(free)
            1 > play_cutscene(film)
            1 scene_paused held cutscene
            2 scene_ended free completed
            3 scene_resumed held
            4 scene_ended held completed",
        );
}

#[test]
fn a_scene_goes_on_after_its_own_cutscene_and_does_not_stall_in_it() {
    let actions =
        format!(r#"{SHOW_FILM}, Dialogue(id: "hi", role: "ann", text: "Hi", seconds: 1)"#);
    let builder = film("").settings("rehearsal: (stall_seconds: 1)");
    let builder = builder.scene("a", &["ann"], "", &doing(&actions));
    builder.check(
        "0 > start_scene(a)
        0 scene_paused a cutscene
        2 scene_resumed a
        2 line a hi ann Hi 1
        3 scene_ended a completed
        0..2 ? not done(a.show) and not stalled(a)
        2 ? done(a.show)",
    );
    let run = builder.check("0 > start_scene(a)\n 1 ? paused(a)");
    let status = run.simulation().report(0.into()).unwrap().action("show");
    assert!(matches!(status, ActionStatus::Running { fraction: 0.5, .. }), "{status:?}");
}

#[test]
fn a_cutscene_action_ends_with_a_skip_and_a_stop_leaves_it_showing() {
    film("").scene("a", &["cat"], "", &doing(SHOW_FILM)).check(
        "0 > start_scene(a)
        1 > skip_cutscene()
        1 scene_ended a completed
        2 > start_scene(a)
        3 > stop_scene(a)
        3 scene_ended a stopped
        3.5 > start_scene(a)
        6 scene_ended a completed
        2..6 ? showing(film)
        no scene_paused",
    );
}

#[test]
fn a_cutscene_outranks_combat_and_orders_which_resume_afterwards() {
    film("").check(
        "0 > play_cutscene(film); start_combat(ann, cat); walk(bob, field.porch)
        1 ? distance(ann, point(5, 0)) == 0 and distance(bob, point(0, 3)) == 0
        ..9 ? distance(bob, field.porch) <= 0.5
        9 ? distance(ann, cat) < 2",
    );
}

#[test]
fn an_actor_killed_in_a_cutscene_stays_where_they_fell() {
    film("").check("0 > play_cutscene(film)\n 1 > kill(ann)\n 2 ? distance(ann, field.east) > 4");
}

#[test]
fn nobody_detects_the_player_or_the_cast() {
    film("").player((3, 6)).actor("bob", (2, 6), "").check(
        "0 > sneak(bob, true); play_cutscene(film)
        0..2 ? awareness(cat, player) == unaware and awareness(cat, bob) == unaware
        1 ? score(cat, player) == -100
        3 ? awareness(cat, player) == seen and awareness(cat, bob) == seen",
    );
}

#[test]
fn the_cast_is_never_shrunk() {
    film("").player((200, 0)).check(
        "0 ? shrunk(ann)
        1 > play_cutscene(film)
        1..3 ? not shrunk(ann) and not shrunk(bob) and shrunk(cat)
        3 ? shrunk(ann)",
    );
}

#[test]
fn a_shrunk_routine_follows_showing() {
    let routine = r#"routine: [Task(id: "watch", when: "showing(film)", package: Stand(at: "field.corner"))]"#;
    let builder = film("").player((200, 0)).actor("cat", (0, 6), routine);
    builder.check("1 > play_cutscene(film)\n 1 ? distance(cat, field.corner) == 0");
}

#[test]
fn a_cutscene_that_plays_and_skips_itself_for_ever_is_stopped() {
    film(r#"on_end: "play_cutscene(film); skip_cutscene()""#).check(
        "0 > play_cutscene(film); skip_cutscene()
        0 error skip_cutscene: fragments set one another off without end, and were stopped",
    );
}

const LENGTH: u32 = 40;

fn any_cutscene(stream: &mut RandomStream) -> String {
    let mut below = |bound: u32| (stream.between(0.0, bound.into()) as u32).min(bound - 1);
    let (mut staging, mut timeline) = (String::new(), String::new());
    for step in 0..24 {
        let at = below(LENGTH + 1);
        let (start, lasts) = (format!(r#"id: "s{step}", at_ticks: {at}"#), below(LENGTH + 1 - at));
        let span = format!("{start}, duration_ticks: {lasts}");
        let role = ["lead", "second"][below(2) as usize];
        let place = ["origin", "east", "corner", "bed"][below(4) as usize];
        let (track, written) = match below(9) {
            0 => (&mut staging, format!(r#"Put({start}, role: "{role}", place: "{place}"),"#)),
            1 => (&mut staging, format!(r#"Walk({span}, role: "{role}", place: "{place}"),"#)),
            2 => (&mut staging, format!(r#"Face({start}, role: "{role}", toward: "{place}"),"#)),
            3 => (&mut staging, format!(r#"Face({start}, role: "{role}", toward: "lead"),"#)),
            4 => (&mut staging, format!(r#"Animate({span}, role: "{role}", clip: "c{step}"),"#)),
            5 => (
                &mut staging,
                format!(r#"Show({start}, role: "{role}", visible: {}),"#, at % 2 == 0),
            ),
            6 => (&mut staging, format!(r#"Shot({span}, role: "{role}"),"#)),
            7 => (&mut timeline, format!("Fade({span}, from_permille: {at}, to_permille: 900),")),
            _ => (&mut timeline, format!(r#"Subtitle({span}, text: "{step} {{n}}"),"#)),
        };
        track.push_str(&written);
    }
    let pan = format!(r#"at_ticks: {}, duration_ticks: {}"#, below(20), below(20));
    let pan = format!(r#"Camera(id: "pan", {pan}, from: "field.east", to: "field.far")"#);
    format!("staging: [{staging}], timeline: [{timeline} {pan}]")
}

#[track_caller]
fn assert_staged(run: &Run, film: &CutsceneSampler, tick: u32, seed: u64) {
    for (figure, id) in film.frame(tick.into()).cast.iter().zip(["ann", "bob"]) {
        let (own, pose) = (body(run, id), figure.pose);
        let clip = figure.clip.as_ref().map(|clip| &clip.name);
        assert_eq!(
            (own.spot.map, own.spot.at, own.facing, !own.disabled, own.animation()),
            (pose.map, pose.at, pose.facing, figure.visible, clip),
            "seed {seed}, tick {tick}, {id}"
        );
        assert_eq!(own.gait == Gait::Walking, figure.walking, "seed {seed}, tick {tick}, {id}");
    }
}

#[test]
fn scrubbing_to_a_tick_shows_what_playing_to_it_shows() {
    let commands = [
        "n = n + 1",
        "walk(ann, field.far)",
        "teleport(bob, hut.mat)",
        "set_alert(ann, alert)",
        "throw_decoy(cat, bob)",
        "start_combat(bob, cat)",
        "run(player, field.far)",
    ];
    for seed in 0..100 {
        let mut stream = greenroom_director::Dice::new(seed).stream();
        let builder = ProjectBuilder::new().player((4, 4)).seed(seed);
        let builder = builder.cutscene("film", LENGTH, &any_cutscene(&mut stream));
        let mut run = builder.check("0 > play_cutscene(film)");
        let film = CutsceneSampler::new(run.project(), "film", None).unwrap();
        let mut scrubbed: Vec<_> = (0..LENGTH).rev().map(|tick| film.frame(tick.into())).collect();
        let mut skipped = run.clone();
        while let Some((reel, tick)) = run.simulation().director().showing() {
            assert_eq!(Some(reel.frame(tick.0.into())), scrubbed.pop(), "seed {seed}");
            assert_staged(&run, &film, tick.0, seed);
            if tick.0 + 1 == LENGTH {
                // Without this, Ann would shrink and jump to the end of her walk when the cutscene
                // ends.
                run.queue_commands("halt(ann)").unwrap();
            } else if let Some(command) = commands.get(stream.between(0.0, 30.0) as usize) {
                run.queue_commands(command).unwrap();
            }
            run.step();
        }
        assert!(scrubbed.is_empty());
        assert_staged(&run, &film, LENGTH, seed);
        skipped.queue_commands("skip_cutscene()").unwrap();
        skipped.step();
        assert_staged(&skipped, &film, LENGTH, seed);
    }
}
