//! The timeline's edits.

use std::collections::HashSet;

use glam::DVec2;
use greenroom_model::Project;
use greenroom_model::definitions::{Easing, EasingCurve, Framing, ShotSide};
use greenroom_model::units::Ticks;
use greenroom_ops::cutscene::{
    CutsceneOps, Destination, Edge, Movement, Ripple, ShotChange, Span, Track,
    remove_unused_markers,
};
use greenroom_ops::{ChangeSet, delete};

use crate::support::*;

/// The cutscene's length, and then each clip as `cross 20..60`.
fn timings(project: &Project) -> Vec<String> {
    let ops = toast_ops(project, Ripple::Off);
    let clips = ops.clips.iter();
    let clips = clips.map(|clip| format!("{} {}..{}", clip.id, clip.span.start.0, clip.span.end.0));
    [format!("lasts {}", ops.cutscene.duration_ticks.0)].into_iter().chain(clips).collect()
}

/// Checks which clips a change adds or retimes, and returns the project after the change.
#[track_caller]
fn check(ops: &CutsceneOps<'_>, change: ChangeSet, expected: &str) -> Project {
    let (before, after) = (timings(ops.project), apply(ops.project, &change));
    let changed = timings(&after).into_iter().filter(|timing| !before.contains(timing));
    assert_eq!(Vec::from_iter(changed).join(", "), expected);
    after
}

fn moved(ops: &CutsceneOps<'_>, ids: &[&str], by: i64) -> Result<ChangeSet, String> {
    ops.change_for_plan("Move", &clips(ops, ids), &ops.plan_move(&clips(ops, ids), by))
}

fn trimmed(ops: &CutsceneOps<'_>, ids: &[&str], edge: Edge, by: i64) -> ChangeSet {
    let plan = ops.plan_trim(&clips(ops, ids), edge, by);
    ops.change_for_plan("Trim", &clips(ops, ids), &plan).expect("no camera moves collide")
}

fn deleted(project: &Project, ids: &[&str], ripple: Ripple<'_>) -> ChangeSet {
    delete(project, &items(TOAST, ids), ripple).expect("the items exist")
}

#[test]
fn a_new_clip_fits_the_cutscene_or_makes_it_longer() {
    let project = inn();
    let (ops, host) = (toast_ops(&project, Ripple::Off), "host".into());
    for (change, expected) in [
        (ops.add_animation(Ticks(170), &host, "bow"), "bow 170..200"),
        (ops.add_animation(Ticks(190), &host, "bow"), "lasts 230, bow 190..230"),
        (ops.add_fade(Ticks(195), true), "fade_out 180..200"),
        (ops.add_fade(Ticks(5), false), "fade_in 0..20"),
        (ops.add_shot(Ticks(0), &host), "shot_of_host 0..40"),
        (ops.add_show(Ticks(9), &host, false), "hide_host 9..9"),
        (ops.add_signal(Ticks(9), "bell"), "bell 9..9"),
        (ops.add_subtitle(Ticks(0), "Hi."), "hi 0..30"),
        (ops.set_duration(Ticks(10)), "lasts 160"),
    ] {
        check(&ops, change, expected);
    }
}

#[test]
fn a_new_camera_move_starts_where_the_one_before_it_ends() {
    let project = inn();
    let ops = toast_ops(&project, Ripple::Off);
    let after = check(&ops, ops.add_camera(Ticks(50)).unwrap(), "camera 80..100");
    assert_contains(&after, TOAST, r#"from: "inn.hearth", to: "inn.camera", easing: Smooth"#);
    assert_contains(&after, INN, r#"Marker(id: "camera", at: (8, 4)"#);
}

#[test]
fn a_walk_to_a_marker_gets_a_place_and_takes_as_long_as_on_foot() {
    let project = inn();
    let ops = toast_ops(&project, Ripple::Off);
    let hearth = Destination::Marker("inn.hearth".into());
    for (movement, timing, field) in [
        (Movement::Walk, "walk_hearth 0..57", "place"),
        (Movement::Put, "put_hearth 0..0", "place"),
        (Movement::Face, "face_hearth 0..0", "toward"),
    ] {
        let change = ops.add_movement(movement, Ticks(0), &"host".into(), &hearth).unwrap();
        let after = check(&ops, change, timing);
        assert_contains(&after, TOAST, r#"Place(id: "hearth", marker: "inn.hearth")"#);
        assert_contains(&after, TOAST, &format!(r#"role: "host", {field}: "hearth""#));
    }
}

#[test]
fn clips_move_together_and_camera_moves_never_overlap() {
    let project = inn();
    let ops = toast_ops(&project, Ripple::Off);
    check(&ops, moved(&ops, &["cross", "turn"], -50).unwrap(), "cross 0..40, turn 60..60");
    check(&ops, moved(&ops, &["cheers"], 50).unwrap(), "lasts 210, cheers 170..210");
    assert!(moved(&ops, &["there"], 30).is_err());
}

#[test]
fn a_clip_that_is_dragged_to_another_role_is_recast() {
    let project = inn();
    let ops = toast_ops(&project, Ripple::Off);
    let (walk, [from, to]) =
        (clips(&ops, &["cross"]), ["guest", "host"].map(|id| Track::Role(id.into())));
    let plan = ops.plan_move_across_tracks(&walk, 0, &from, &to);
    let after = check(&ops, ops.change_for_plan("Move", &walk, &plan).unwrap(), "");
    assert_contains(&after, TOAST, r#"role: "host", place: "seat""#);
}

#[test]
fn a_trim_leaves_one_tick_and_stops_at_the_next_camera_move() {
    let project = inn();
    let ops = toast_ops(&project, Ripple::Off);
    for (id, edge, by, expected) in [
        ("cross", Edge::Start, 10, "cross 30..60"),
        ("cross", Edge::End, -99, "cross 20..21"),
        ("there", Edge::End, 50, "there 0..100"),
        ("back", Edge::Start, -50, "back 80..160"),
        ("turn", Edge::End, 10, ""),
    ] {
        check(&ops, trimmed(&ops, &[id], edge, by), expected);
    }
}

#[test]
fn scaling_keeps_the_other_edge_in_place() {
    let project = inn();
    let ops = toast_ops(&project, Ripple::Off);
    let both = clips(&ops, &["back", "cheers"]);
    let change = ops.change_for_plan("Scale", &both, &ops.plan_scale(&both, Edge::End, Ticks(130)));
    check(&ops, change.unwrap(), "back 100..130, cheers 110..130");
}

#[test]
fn the_halves_of_a_split_clip_meet_where_the_whole_was() {
    let project = inn();
    let ops = toast_ops(&project, Ripple::Off);
    for (id, tick, timing, file, part) in [
        ("dawn", 5, "dawn 0..5, dawn_2 5..20", TOAST, "from_permille: 750, to_permille: 0"),
        ("there", 40, "there 0..40, there_2 40..80", INN, r#"id: "camera", at: (4, 2)"#),
        ("cross", 40, "cross 20..40, cross_2 40..60", INN, r#"id: "on_the_way", at: (2, 0)"#),
    ] {
        let after = check(&ops, ops.split(&clips(&ops, &[id]), Ticks(tick)).unwrap(), timing);
        assert_contains(&after, file, part);
    }
    assert!(ops.split(&clips(&ops, &["dawn"]), Ticks(20)).is_err());
}

#[test]
fn ripple_moves_the_later_clips_of_unlocked_tracks() {
    let (project, locked) = (inn(), HashSet::from([Track::Subtitles]));
    let ops = toast_ops(&project, Ripple::On { locked: &locked });
    check(
        &ops,
        trimmed(&ops, &["there"], Edge::End, 10),
        "turn 90..90, there 0..90, back 110..170",
    );
    check(&ops, moved(&ops, &["cross"], 10).unwrap(), "cross 30..70, turn 90..90, back 110..170");
}

#[test]
fn ripple_closes_a_gap_only_until_camera_moves_meet_and_keeps_clips_in_order() {
    let (project, locked) = (inn(), HashSet::new());
    let ripple = Ripple::On { locked: &locked };
    for (id, expected) in
        [("cross", "turn 60..60, back 80..140, cheers 100..140"), ("back", "cheers 100..140")]
    {
        check(&toast_ops(&project, ripple), deleted(&project, &[id], ripple), expected);
    }
}

#[test]
fn ripple_counts_the_time_of_overlapping_clips_once() {
    let overlapping = r#"Cutscene(duration_ticks: 200, name: "Signs", timeline: [
        Camera(id: "pan", at_ticks: 0, duration_ticks: 80, from: "inn.table", to: "inn.hearth"),
        Subtitle(id: "a", at_ticks: 10, duration_ticks: 40, text: "One"),
        Subtitle(id: "b", at_ticks: 30, duration_ticks: 40, text: "Two"),
        Subtitle(id: "c", at_ticks: 120, duration_ticks: 20, text: "Last"),
    ])"#;
    let (project, locked) = (inn_with(&[(TOAST, overlapping)]), HashSet::new());
    let ripple = Ripple::On { locked: &locked };
    let ops = toast_ops(&project, ripple);
    for (change, expected) in [
        (trimmed(&ops, &["a", "b"], Edge::End, 20), "a 10..70, b 30..90, c 140..160"),
        (trimmed(&ops, &["pan", "b"], Edge::End, 20), "pan 0..100, b 30..90, c 140..160"),
        (trimmed(&ops, &["pan", "b"], Edge::End, -20), "pan 0..60, b 30..50, c 100..120"),
        (deleted(&project, &["a", "b"], ripple), "c 60..80"),
        (deleted(&project, &["b"], ripple), "c 100..120"),
    ] {
        check(&ops, change, expected);
    }
}

#[test]
fn a_deleted_role_takes_its_clips_but_leaves_its_subtitles() {
    let project = inn();
    let after = apply(&project, &deleted(&project, &["host", "guest"], Ripple::Off));
    assert_eq!(
        timings(&after)[1..],
        ["dawn 0..20", "there 0..80", "back 100..160", "cheers 120..160"]
    );
    assert_contains(&after, TOAST, r#"text: "Cheers!")"#);
}

#[test]
fn dragging_a_handle_moves_only_a_marker_that_the_cutscene_made() {
    let drag_seat = |project: &Project, x| {
        let ops = toast_ops(project, Ripple::Off);
        let seat = ops.marker_handles(&path(INN)).into_iter().find(|handle| !handle.is_camera);
        apply(project, &ops.move_handle_to(&seat.unwrap(), &path(INN), DVec2::new(x, 1.0)))
    };
    let after = drag_seat(&drag_seat(&inn(), 6.0), 7.0);
    assert_contains(&after, INN, r#"Marker(id: "table", at: (4, 0))"#);
    assert_contains(&after, INN, r#"Marker(id: "table_2", at: (7, 1)"#);
    assert_contains(&after, TOAST, r#"Place(id: "seat", marker: "inn.table_2")"#);

    // The marker and its place go with the last clip that uses them.
    let change = remove_unused_markers(&after, deleted(&after, &["cross"], Ripple::Off));
    let after = apply(&after, &change);
    assert!(!contains(&after, INN, "table_2") && !contains(&after, TOAST, "seat"));
}

#[test]
fn time_is_inserted_and_removed_on_every_track_that_is_not_locked() {
    let (project, none) = (inn(), HashSet::new());
    let ops = toast_ops(&project, Ripple::Off);
    let inserted = |at, locked| ops.insert_time(Ticks(at), Ticks(10), locked).unwrap();
    let later = "lasts 210, cross 20..70, turn 90..90, there 0..90, back 110..170, cheers 130..170";
    let longer = check(&ops, inserted(30, &none), later);
    check(&ops, inserted(130, &none), "lasts 210, back 100..170");
    let camera = HashSet::from([Track::Camera]);
    check(&ops, inserted(90, &camera), "lasts 210, cheers 130..170");
    let span = |start, end| Span { start: Ticks(start), end: Ticks(end) };
    let undone = toast_ops(&longer, Ripple::Off).remove_time(span(30, 40), &none).unwrap();
    assert_eq!(texts(&apply(&longer, &undone)), texts(&project));
    let shorter = apply(&project, &ops.remove_time(span(0, 110), &none).unwrap());
    assert_eq!(
        timings(&shorter),
        ["lasts 90", "cross 0..1", "turn 0..0", "back 0..50", "cheers 10..50"]
    );
    assert!(ops.remove_time(span(200, 220), &none).is_err());
    assert!(ops.insert_time(Ticks(0), Ticks(u32::MAX), &none).is_err());
}

#[test]
fn time_that_is_inserted_at_a_cut_leaves_no_gap_between_the_shots() {
    let mut project = inn();
    for (tick, role) in [(0, "host"), (40, "guest")] {
        project =
            apply(&project, &toast_ops(&project, Ripple::Off).add_shot(Ticks(tick), &role.into()));
    }
    let change = toast_ops(&project, Ripple::Off).insert_time(Ticks(40), Ticks(5), &HashSet::new());
    let after = timings(&apply(&project, &change.unwrap())).join(", ");
    assert!(
        after.contains("shot_of_host 0..45") && after.contains("shot_of_guest 45..85"),
        "{after}"
    );
}

#[test]
fn a_shot_that_turns_to_its_second_role_stays_on_its_side() {
    let mut project = inn();
    project = apply(&project, &toast_ops(&project, Ripple::Off).add_shot(Ticks(0), &"host".into()));
    for change in [
        ShotChange::Other(None),
        ShotChange::Framing(Framing::OverTheShoulder),
        ShotChange::Side(Some(ShotSide::Left)),
        ShotChange::Role("guest".into()),
    ] {
        let ops = toast_ops(&project, Ripple::Off);
        project =
            apply(&project, &ops.change_shots(&clips(&ops, &["shot_of_host", "cross"]), &change));
    }
    let shot =
        r#"role: "guest", framing: OverTheShoulder, other: "host", angle: EyeLevel, side: Right"#;
    assert_contains(&project, TOAST, shot);
    let alone = apply(&project, &deleted(&project, &["host"], Ripple::Off));
    assert_contains(&alone, TOAST, "framing: OverTheShoulder, angle");
}

#[test]
fn a_camera_move_gets_a_bend_and_an_easing_and_is_split_with_both() {
    let project = inn();
    let ops = toast_ops(&project, Ripple::Off);
    let there = clips(&ops, &["there"]);
    assert!(ops.add_bend(ops.position("there").unwrap(), Ticks(90)).is_err());
    let bent = apply(&project, &ops.add_bend(ops.position("there").unwrap(), Ticks(20)).unwrap());
    assert_contains(&bent, INN, r#"Marker(id: "bend", at: (4, 1)"#);
    let (ops, inn_map) = (toast_ops(&bent, Ripple::Off), path(INN));
    let handles = ops.marker_handles(&inn_map);
    let bend = handles.iter().find(|handle| handle.id.as_str() == "inn.bend").unwrap();
    assert_contains(
        &apply(&bent, &ops.move_handle_onto(bend, "inn.table")),
        TOAST,
        r#"["inn.table"]"#,
    );
    let curve = EasingCurve { x1: 0.5, y1: 0.0, x2: 0.5, y2: 1.0 };
    let eased = apply(&bent, &ops.set_easing_curve(&there, curve));
    let ops = toast_ops(&eased, Ripple::Off);
    let halves = apply(&eased, &ops.split(&there, Ticks(40)).unwrap());
    assert_contains(
        &halves,
        TOAST,
        r#"easing_curve: (x1: 0.5, x2: 0.75, y2: 0.5), through: ["inn.bend"]"#,
    );
    assert_contains(&halves, TOAST, "easing_curve: (x1: 0.25, y1: 0.5, x2: 0.5))");
    assert!(!contains(&apply(&eased, &ops.set_easing(&there, Easing::In)), TOAST, "easing_curve"));
}

#[test]
fn a_new_walk_goes_round_walls_and_takes_as_long_as_that_does() {
    let map = r#"Map(walls: [Wall(id: "bar", points: [(2, -9), (2, 9)])],
        markers: [Marker(id: "table", at: (4, 0)), Marker(id: "hearth", at: (4, 4))],
        actors: [Actor(id: "ada", character: "local", at: (0, 4)), Actor(id: "ben", character: "local", at: (0, 0))])"#;
    let project = inn_with(&[(INN, map)]);
    let (ops, hearth) =
        (toast_ops(&project, Ripple::Off), Destination::Marker("inn.hearth".into()));
    let after = apply(
        &project,
        &ops.add_movement(Movement::Walk, Ticks(0), &"host".into(), &hearth).unwrap(),
    );
    assert_contains(&after, TOAST, "around_walls: true");
    let ops = toast_ops(&after, Ripple::Off);
    assert!((150..175).contains(&ops.clips[ops.position("walk_hearth").unwrap()].span.end.0));
}
