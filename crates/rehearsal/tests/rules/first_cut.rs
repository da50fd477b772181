//! The first cut of a scene, and the warnings about shots.

use greenroom_director::Dice;
use greenroom_director::cutscene::EYE_LEVEL;
use greenroom_model::definitions::{Cutscene, Framing, SceneStep, ShotAngle, VisualStep};
use greenroom_model::{FileKind, FilePath, Project, translation_problems};
use greenroom_rehearsal::{FirstCut, FirstCutError, Run, Setup, shot_problems};

use crate::builder::{ProjectBuilder, body, timed};
use crate::demo::tollgate;
use crate::frames::sampler_for;

const LONG: &str = "This is a line that takes a while to say.";

/// One phase for each line, which is a role and then the dialogue's other fields.
fn talk(lines: &[(&str, &str)]) -> Vec<String> {
    let phase = |(n, (role, fields)): (usize, &(&str, &str))| {
        let text =
            if fields.contains("text:") { String::new() } else { format!(r#"text: "{LONG}","#) };
        format!(
            r#"Phase(id: "p{n}", actions: [Dialogue(id: "l{n}", role: "{role}", {text} {fields})])"#
        )
    };
    lines.iter().enumerate().map(phase).collect()
}

fn cutscene(cut: &FirstCut) -> &Cutscene {
    cut.project.definition::<Cutscene>(cut.file.id()).expect("it decodes")
}

/// Each shot as its framing and its role.
fn shots(cut: &FirstCut) -> Vec<String> {
    let shots = cutscene(cut).staging.iter().filter_map(|step| {
        let SceneStep::Shot { role, framing, .. } = step else { return None };
        Some(format!("{framing:?} {role}"))
    });
    shots.collect()
}

fn subtitles(cut: &FirstCut) -> Vec<&str> {
    cutscene(cut).timeline.iter().map(|step| step.id().as_str()).collect()
}

fn warnings(project: &Project) -> Vec<String> {
    let all = shot_problems(project).into_iter();
    all.map(|own| format!("{} {}", own.code.as_str(), own.path.item.unwrap_or_default())).collect()
}

#[test]
fn a_first_cut_opens_wide_alternates_and_holds_through_a_very_short_line() {
    let lines = [
        ("ann", r#"audio: "ann.wav""#),
        ("bob", ""),
        ("ann", r#"text: "No.""#),
        ("bob", ""),
        ("ann", ""),
        ("bob", "emotion: Anger"),
    ];
    let builder = ProjectBuilder::new().audio("ann.wav", 3.0);
    let project = builder.scene("row", &["ann", "bob"], "", &talk(&lines)).project();
    let cut = FirstCut::of(&project, "row").unwrap();
    assert_eq!(
        shots(&cut),
        ["Wide ann", "OverTheShoulder ann", "OverTheShoulder bob", "Medium ann", "Close bob"]
    );
    let VisualStep::Subtitle { audio, duration_ticks, .. } = &cutscene(&cut).timeline[0] else {
        panic!("the first line has no subtitle")
    };
    assert_eq!((audio.as_ref().unwrap().as_str(), duration_ticks.0), ("ann.wav", 60));
    // Ann and Bob stand on the line x = 0.
    let film = cut.sampler(None).unwrap();
    let east = |tick: u32| film.frame(tick.into()).camera.view.eye.x > 0.0;
    assert!((0..film.duration().0).all(|tick| east(tick) == east(0)));
    let frame = film.frame(40.0);
    assert_eq!([frame.cast[0].pose.facing.0, frame.cast[1].pose.facing.0], [90.0, 270.0]);
    assert_eq!((cut.project.problems().count(), warnings(&cut.project)), (0, vec![]));
}

#[test]
fn a_first_cut_keeps_the_camera_clear_of_walls() {
    let lines =
        talk(&[("ann", ""), ("bob", ""), ("ann", ""), ("bob", "emotion: Sad"), ("ann", "")]);
    for seed in 0..16 {
        let roll = |n: u64| 0.6 + 4.0 * Dice::new(seed * 4 + n).fraction();
        let (west, north, east, south) = (-roll(0), -roll(1), roll(2), 3.0 + roll(3));
        let room = format!(
            r#"walls: [Wall(id: "room", closed: true, points: [({west}, {north}), ({east}, {north}),
            ({east}, {south}), ({west}, {south})])]"#
        );
        let builder =
            ProjectBuilder::new().scenery(&room).scene("row", &["ann", "bob"], "", &lines);
        let cut = FirstCut::of(&builder.project(), "row").unwrap();
        assert_eq!(warnings(&cut.project), [""; 0], "{room}");
        let is_overhead = |step: &&SceneStep| matches!(step, SceneStep::Shot { angle: Some(ShotAngle::Overhead), framing, .. } if *framing != Framing::Wide);
        assert_eq!(cutscene(&cut).staging.iter().filter(is_overhead).count(), 0, "{room}");
    }
}

#[test]
fn the_toll_keeps_its_walks_and_its_translations() {
    let project = tollgate();
    let cut = FirstCut::of(&project, "the_toll").unwrap();
    let (film, mut setup) = (cut.sampler(Some("de")).unwrap(), Setup::default());
    setup.options.preview = Some("the_toll".into());
    let mut run = Run::new(&project, setup).unwrap();
    let lead_in = cutscene(&cut).timeline[0].at_ticks().0;
    while {
        run.step();
        !run.is_preview_over()
    } {
        let frame = film.frame((run.simulation().now().0 + lead_in).into());
        for (figure, actor) in frame.cast.iter().zip(["bram", "osk", "hild"]) {
            assert!(
                figure.pose.at.distance(body(&run, actor).spot.at) < 0.7,
                "{actor} {}",
                frame.tick
            );
        }
    }
    let english = cut.sampler(None).unwrap().frame(lead_in.into()).subtitles;
    assert_eq!(&*english[0].text, "Hold there. Nobody crosses for free.");
    assert_ne!(film.frame(lead_in.into()).subtitles[0].text, english[0].text);
    assert_eq!(FirstCut::of(&project, "the_toll").unwrap().edits, cut.edits);
}

#[test]
fn each_scene_of_the_demo_has_a_cut_with_no_problem() {
    let project = tollgate();
    for scene in project.files_of(FileKind::Scene) {
        let cut = FirstCut::of(&project, scene.id()).unwrap();
        let problems = [shot_problems(&cut.project), translation_problems(&cut.project)].concat();
        let problems = Vec::from_iter(cut.project.problems().chain(&problems));
        assert!(problems.is_empty() && shots(&cut)[0].starts_with("Wide"), "{problems:#?}");
    }
    let yara = FirstCut::of(&project, "yara_asks").unwrap();
    assert_eq!(
        subtitles(&yara)[1..],
        ["my_wedding_ring", "in_those_nettles", "since_spring", "five_coins"]
    );
}

#[test]
fn the_narrator_that_an_import_adds_is_not_seen() {
    let phases = talk(&[("narrator", ""), ("hero", "")]).join(",");
    let scene = format!(
        r#"Scene(cast: [Role(id: "narrator", actor: "narrator"), Role(id: "hero")], phases: [{phases}])"#
    );
    let files = [
        (FilePath::PROJECT, r#"Project(format: 1, name: "Bare")"#),
        ("characters/voice.ron", "Character()"),
        (
            "maps/wings.ron",
            r#"Map(actors: [Actor(id: "narrator", character: "voice", at: (0, 0))])"#,
        ),
        ("scenes/duel.ron", &scene),
    ];
    let project =
        Project::new(files.map(|(path, text)| (FilePath::parse(path).unwrap(), text.into())));
    let cut = FirstCut::of(&project.unwrap(), "duel").unwrap();
    assert_eq!(cut.sampler(None).unwrap().frame(31.0).cast.len(), 1);
}

#[test]
fn roles_that_nobody_plays_get_stand_ins_and_the_narrator_is_not_seen() {
    let phases = talk(&[("narrator", ""), ("hero", ""), ("foe", "")]).join(",");
    let scene = format!(
        r#"Scene(cast: [Role(id: "narrator"), Role(id: "hero"), Role(id: "foe")], phases: [{phases}])"#
    );
    let files =
        [(FilePath::PROJECT, r#"Project(format: 1, name: "Bare")"#), ("scenes/duel.ron", &scene)];
    let project =
        Project::new(files.map(|(path, text)| (FilePath::parse(path).unwrap(), text.into())));
    let cut = FirstCut::of(&project.unwrap(), "duel").unwrap();
    let frame = cut.sampler(None).unwrap().frame(31.0);
    assert!(frame.cast.len() == 2 && frame.cast.iter().all(|figure| figure.visible));
    assert_eq!((frame.subtitles[0].actor, shots(&cut).len()), (None, 3));
    assert!(cut.project.problems().all(|problem| !problem.is_error()));
    let again = FirstCut::of(&cut.project, "duel").unwrap();
    assert_ne!(again.file, cut.file);
    assert_eq!(cutscene(&again).cast, cutscene(&cut).cast);
}

#[test]
fn a_scene_that_never_ends_is_filmed_once_and_one_with_no_lines_is_refused() {
    let builder = ProjectBuilder::new()
        .scene(
            "round",
            &["ann", "bob"],
            r#"repeat_while: "true""#,
            &talk(&[("ann", ""), ("bob", "")]),
        )
        .scene("quiet", &["cat"], "", &[timed("wait", 1.0)])
        .scene("wrong", &["cat"], "", &talk(&[("nobody", "")]));
    let project = builder.project_with_problems();
    assert_eq!(subtitles(&FirstCut::of(&project, "round").unwrap()), ["l0", "l1"]);
    assert!(matches!(FirstCut::of(&project, "quiet"), Err(FirstCutError::NoLines(_))));
    assert!(matches!(FirstCut::of(&project, "wrong"), Err(FirstCutError::Broken(_))));
    assert!(FirstCut::of(&project, "ruond").unwrap_err().to_string().contains("round"));
}

/// The warnings for a cutscene in which Ann and Bob stand at (0, 0) and (0, 3).
fn warnings_with(wall: &str, fields: &str) -> Vec<String> {
    let builder = ProjectBuilder::new().scenery(&format!(r#"walls: [Wall(id: "w", {wall})]"#));
    warnings(&builder.cutscene("film", 100, fields).project())
}

#[test]
fn a_shot_warns_of_a_wall_and_of_crossing_the_line() {
    let shot = |id: &str, at: u32, roles: &str, fields: &str| {
        let (role, other) = roles.split_once(' ').expect("two roles");
        format!(
            r#"Shot(id: "{id}", at_ticks: {at}, duration_ticks: 20, role: "{role}", other: "{other}",
            angle: EyeLevel, {fields}),"#
        )
    };
    let one = format!("staging: [{}]", shot("a", 0, "lead second", "framing: TwoShot"));
    assert_eq!(warnings_with("points: [(-1, -5), (-1, 5)]", &one), ["hidden_subject a"]);
    assert_eq!(warnings_with("points: [(-1, -5), (-1, 5)], low: true", &one), [""; 0]);
    assert_eq!(warnings_with("points: [(-4.6, -5), (-4.6, 5)]", &one), ["camera_inside a"]);
    let far = "points: [(50, 0), (51, 0)]";
    let two = |side| {
        format!(
            "staging: [{}{}]",
            shot("a", 0, "lead second", ""),
            shot("b", 20, "second lead", side)
        )
    };
    assert_eq!(warnings_with(far, &two("")), [""; 0]);
    assert_eq!(warnings_with(far, &two("side: Right")), ["crossed_line b"]);
}

#[test]
fn a_camera_move_warns_of_passing_through_a_wall() {
    let warnings_at = |elevation: f64| {
        let map = format!(
            r#"Map(walls: [Wall(id: "w", points: [(5.2, -5), (5.2, 5)])], markers: [
            Marker(id: "a", at: (0, 0), pitch: 0, elevation: {elevation}),
            Marker(id: "b", at: (10, 0), pitch: 0, elevation: {elevation})])"#
        );
        let moves = r#"timeline: [Camera(id: "m", at_ticks: 0, duration_ticks: 10, from: "set.a", to: "set.b")]"#;
        warnings(
            &ProjectBuilder::new().file("maps/set.ron", &map).cutscene("film", 10, moves).project(),
        )
    };
    assert_eq!((warnings_at(2.0), warnings_at(3.0).len()), (vec!["camera_inside m".to_owned()], 0));
}

#[test]
fn a_walk_warns_of_a_wall_that_it_does_not_go_round() {
    let walk = |around: bool| {
        format!(
            r#"staging: [Walk(id: "w", at_ticks: 0, duration_ticks: 50, role: "lead", place: "east",
            around_walls: {around})]"#
        )
    };
    let (fence, pen) =
        ("points: [(5, -2), (5, 2)]", "points: [(8, -2), (12, 0), (8, 2)], closed: true");
    assert_eq!(warnings_with(fence, &walk(false)), ["walk_through_wall w"]);
    assert_eq!(warnings_with(fence, &walk(true)), [""; 0]);
    assert_eq!(warnings_with(pen, &walk(true)), ["walk_through_wall w"]);
}

#[test]
fn a_cut_to_a_third_role_warns_if_it_shows_the_first_two_from_the_other_side() {
    let warnings_of = |fields: &str| {
        let film = format!(
            r#"Cutscene(name: "F", duration_ticks: 40,
            cast: [Role(id: "a", actor: "ann"), Role(id: "b", actor: "bob"), Role(id: "c", actor: "cat")],
            staging: [
            Shot(id: "two", at_ticks: 0, duration_ticks: 20, role: "a", other: "b", angle: EyeLevel, side: Right),
            Shot(id: "third", at_ticks: 20, duration_ticks: 20, role: "c", other: "a", angle: EyeLevel, {fields})])"#
        );
        let cast = ProjectBuilder::empty().actor("ann", (0, 0), "").actor("bob", (0, 3), "");
        warnings(&cast.actor("cat", (1, 5), "").file("cutscenes/f.ron", &film).project())
    };
    assert_eq!(warnings_of("framing: Wide, side: Right"), ["crossed_line third"]);
    assert_eq!(warnings_of("framing: Wide, side: Left"), [""; 0]);
    assert_eq!(warnings_of("framing: Close, side: Right"), [""; 0], "Bob is not in this picture");
}

#[test]
fn a_camera_is_inside_a_wall_only_where_the_wall_is_drawn() {
    let shot = r#"staging: [Shot(id: "a", at_ticks: 0, duration_ticks: 20, role: "lead",
        other: "second", framing: OverTheShoulder)]"#;
    let eye = sampler_for(ProjectBuilder::new(), shot).frame(0.0).camera.view.eye;
    let with_gap =
        |gap: f64| warnings_with(&format!("points: [(-5, {0}), (5, {0})]", eye.y + gap), shot);
    assert_eq!((with_gap(0.08), with_gap(0.12).len()), (vec!["camera_inside a".to_owned()], 0));
}

#[test]
fn the_toll_stays_on_one_side_of_bram_and_osk_and_cuts_to_each_of_their_lines() {
    let cut = FirstCut::of(&tollgate(), "the_toll").unwrap();
    let film = cut.sampler(None).unwrap();
    let mut sides = Vec::from_iter((0..film.duration().0).map(|tick| {
        let frame = film.frame(tick.into());
        let [bram, osk] = [0, 1].map(|role| frame.cast[role].pose.at);
        for line in &frame.subtitles {
            let speaker = frame.cast.iter().find(|own| Some(own.actor) == line.actor).unwrap();
            let face = frame.camera.view.project(speaker.pose.at.extend(EYE_LEVEL.0)).unwrap();
            assert!(frame.camera.height.0 < 1.5 && face.length() < 1.0, "at {tick}");
        }
        (osk - bram).perp_dot(frame.camera.view.eye.truncate() - bram) > 0.0
    }));
    sides.dedup();
    assert_eq!(sides.len(), 1);
}

#[test]
fn speakers_who_wander_are_filmed_from_the_front_with_no_warning() {
    let (mut spoken, mut walked, mut from_behind) = (0, 0, 0);
    for seed in 0..12 {
        let roll = |n: u64| Dice::new(seed * 16 + n).fraction();
        let cast = &["ann", "bob", "cat"][..2 + seed as usize % 2];
        let builder = cast.iter().zip(0..).fold(ProjectBuilder::empty(), |builder, (id, n)| {
            let wanders =
                format!(r#"routine: [Task(id: "idle_{n}", package: Sandbox(radius: 4))]"#);
            builder.actor(id, (6.0 * roll(n), 6.0 * roll(n + 3)), &wanders)
        });
        let lines = Vec::from_iter((0..6).map(|n| (cast[n % cast.len()], "")));
        let project = builder.scene("chat", cast, "", &talk(&lines)).project();
        let cut = FirstCut::of(&project, "chat").unwrap();
        assert_eq!(warnings(&cut.project), [""; 0], "seed {seed}");
        let film = cut.sampler(None).unwrap();
        for frame in (0..film.duration().0).map(|tick| film.frame(tick.into())) {
            let Some(line) = frame.subtitles.first() else { continue };
            let speaker = frame.cast.iter().find(|own| Some(own.actor) == line.actor).unwrap();
            let to_camera = (frame.camera.view.eye.truncate() - speaker.pose.at).normalize();
            assert!(frame.camera.view.pitch.0 < 75.0, "seed {seed} looks straight down");
            spoken += 1;
            walked += u32::from(speaker.walking);
            from_behind += u32::from(to_camera.dot(speaker.pose.facing.direction()) < -0.35);
        }
    }
    assert!(walked * 10 > spoken && from_behind * 5 < walked, "{spoken} {walked} {from_behind}");
}
