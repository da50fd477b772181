//! What a cutscene shows at a tick, with no run.

use greenroom_director::cutscene::{Camera, CameraDriver, CutsceneSampler, Frame};

use crate::builder::ProjectBuilder;
use crate::demo::tollgate;

impl ProjectBuilder {
    /// Ann and Bob are its cast, and the markers `origin`, `east`, `corner` and `bed` its places.
    pub fn cutscene(self, id: &str, ticks: u32, fields: &str) -> Self {
        let text = format!(
            r#"Cutscene(name: "{id}", duration_ticks: {ticks},
                cast: [Role(id: "lead", actor: "ann"), Role(id: "second", actor: "bob")],
                places: [
                    Place(id: "origin", marker: "field.origin"),
                    Place(id: "east", marker: "field.east"),
                    Place(id: "corner", marker: "field.corner"),
                    Place(id: "bed", marker: "hut.bed"),
                ], {fields})"#
        );
        self.file(&format!("cutscenes/{id}.ron"), &text)
    }
}

pub fn sampler_for(builder: ProjectBuilder, fields: &str) -> CutsceneSampler {
    CutsceneSampler::new(&builder.cutscene("film", 100, fields).project(), "film", None)
        .expect("it links")
}

pub fn numbers(Camera { pose, height, .. }: Camera) -> [f64; 4] {
    [pose.at.x, pose.at.y, pose.facing.0, height.0]
}

fn lead(frame: &Frame) -> [f64; 3] {
    let pose = frame.cast[0].pose;
    [pose.at.x, pose.at.y, pose.facing.0]
}

fn pan(id: &str, at: u32, from: &str, to: &str, easing: &str) -> String {
    format!(
        r#"Camera(id: "{id}", at_ticks: {at}, duration_ticks: 20, from: "{from}", to: "{to}", easing: {easing}),"#
    )
}

#[test]
fn each_easing_has_its_curve() {
    for (easing, share) in [("Linear", 0.25), ("Smooth", 0.15625), ("In", 0.0625), ("Out", 0.4375)]
    {
        let moves = pan("a", 0, "field.origin", "field.east", easing);
        let frame = sampler_for(ProjectBuilder::new(), &format!("timeline: [{moves}]")).frame(5.0);
        assert_eq!(numbers(frame.camera), [10.0 * share, 0.0, 90.0 * share, 10.0], "{easing}");
    }
}

#[test]
fn the_camera_turns_the_short_way_and_moves_between_ticks() {
    let map = r#"Map(markers: [Marker(id: "a", at: (0, 0), facing: 350, height: 4),
        Marker(id: "b", at: (40, 0), facing: 30, height: 8)])"#;
    let moves = pan("out", 0, "set.a", "set.b", "Linear")
        + pan("back", 20, "set.b", "set.a", "Linear").as_str();
    let film = sampler_for(
        ProjectBuilder::new().file("maps/set.ron", map),
        &format!("timeline: [{moves}]"),
    );
    assert_eq!(numbers(film.frame(2.5).camera), [5.0, 0.0, 355.0, 4.5]);
    assert_eq!(numbers(film.frame(10.0).camera), [20.0, 0.0, 10.0, 6.0]);
    assert_eq!(numbers(film.frame(37.5).camera), [5.0, 0.0, 355.0, 4.5]);
}

#[test]
fn camera_and_fade_hold_before_between_and_after_their_spans() {
    let moves = pan("late", 60, "field.corner", "field.far", "In")
        + pan("early", 10, "field.porch", "field.east", "In").as_str();
    let film = sampler_for(
        ProjectBuilder::new(),
        &format!(
            r#"timeline: [{moves}
            Fade(id: "in", at_ticks: 10, duration_ticks: 20, from_permille: 900, to_permille: 100),
            Fade(id: "out", at_ticks: 60, duration_ticks: 0, from_permille: 0, to_permille: 700)]"#
        ),
    );
    let at = |tick| (film.frame(tick).camera.pose.at.x, film.frame(tick).fade_permille);
    assert_eq!(
        [0.0, 20.0, 30.0, 59.9, 60.0, 100.0].map(at),
        [
            (-5.0, 900.0),
            (-1.25, 500.0),
            (10.0, 100.0),
            (10.0, 100.0),
            (10.0, 700.0),
            (200.0, 700.0)
        ]
    );
    assert_eq!(film.frame(f64::NAN), film.frame(-3.0));
    assert_eq!(film.frame(f64::INFINITY), film.frame(100.0));
}

#[test]
fn with_no_spans_the_camera_is_on_the_player_and_nothing_fades() {
    let frame = sampler_for(ProjectBuilder::new().player((7, 8)), "").frame(50.0);
    assert_eq!(numbers(frame.camera), [7.0, 8.0, 0.0, 10.0]);
    assert_eq!((frame.driver, frame.fade_permille), (CameraDriver::Player, 0.0));
}

#[test]
fn spans_are_half_open() {
    let film = sampler_for(
        ProjectBuilder::new(),
        r#"staging: [Animate(id: "a", at_ticks: 10, duration_ticks: 5, role: "lead", clip: "bow")],
        timeline: [Subtitle(id: "s", at_ticks: 10, duration_ticks: 5, text: "Pass the {word}")]"#,
    );
    for (tick, is_in) in [(9.99, false), (10.0, true), (14.99, true), (15.0, false)] {
        let frame = film.frame(tick);
        assert_eq!(frame.subtitles.first().map(|own| &*own.text), is_in.then_some("Pass the salt"));
        assert_eq!(frame.cast[0].clip.as_ref().map(|clip| &*clip.name), is_in.then_some("bow"));
    }
}

#[test]
fn a_shot_overrides_the_timeline_at_the_height_of_its_framing() {
    let moves = pan("a", 0, "field.east", "field.east", "Linear");
    for (framing, height) in [("Close", 3.0), ("Medium", 6.0), ("Wide", 20.0)] {
        let fields = format!(
            r#"timeline: [{moves}], staging: [
            Shot(id: "s", at_ticks: 5, duration_ticks: 5, role: "second", framing: {framing})]"#
        );
        let film = sampler_for(ProjectBuilder::new().settings("camera: (wide: 20)"), &fields);
        assert_eq!(numbers(film.frame(5.0).camera), [0.0, 3.0, 90.0, height]);
        let drivers = [5.0, 10.0].map(|tick| film.frame(tick).driver);
        assert_eq!(drivers, [CameraDriver::Shot, CameraDriver::Timeline]);
    }
}

#[test]
fn a_role_walks_from_where_it_is_and_faces_a_role_or_a_place() {
    let film = sampler_for(
        ProjectBuilder::new(),
        r#"staging: [
            Walk(id: "a", at_ticks: 0, duration_ticks: 20, role: "lead", place: "east"),
            Walk(id: "b", at_ticks: 10, duration_ticks: 10, role: "lead", place: "origin"),
            Face(id: "c", at_ticks: 30, role: "lead", toward: "second"),
            Face(id: "d", at_ticks: 40, role: "lead", toward: "origin"),
            Put(id: "e", at_ticks: 40, role: "lead", place: "east"),
            Walk(id: "f", at_ticks: 50, duration_ticks: 10, role: "lead", place: "bed")]"#,
    );
    let [leaving, back, turned, put, waiting, indoors] =
        [5.0, 15.0, 30.0, 40.0, 55.0, 60.0].map(|tick| film.frame(tick));
    assert_eq!([lead(&leaving), lead(&back)], [[2.5, 0.0, 0.0], [2.5, 0.0, 180.0]]);
    assert_eq!([lead(&turned), lead(&put)], [[0.0, 0.0, 90.0], [10.0, 0.0, 180.0]]);
    assert!(back.cast[0].walking && !turned.cast[0].walking);
    assert_eq!(waiting.cast[0].pose, put.cast[0].pose);
    assert_ne!(indoors.cast[0].pose.map, put.cast[0].pose.map);
}

#[test]
fn a_cutscene_with_errors_scrubs_without_its_broken_steps() {
    let moves = pan("a", 0, "field.gone", "field.east", "In")
        + pan("b", 50, "field.far", "field.east", "In").as_str();
    let project = ProjectBuilder::new()
        .cutscene("film", 100, &format!("timeline: [{moves}]"))
        .project_with_problems();
    let film = CutsceneSampler::new(&project, "film", None).unwrap();
    assert_eq!(film.frame(10.0).camera.pose.at.x, 200.0);
    let missing = CutsceneSampler::new(&project, "flim", None).unwrap_err();
    assert!(missing.to_string().contains("flim"), "{missing}");
}

#[test]
fn the_demo_is_translated_and_its_script_overrides_its_shot() {
    let film = CutsceneSampler::new(&tollgate(), "gate_opens", Some("de")).unwrap();
    let frame = film.frame(150.0);
    assert_eq!(&*frame.subtitles[0].text, "Schranke hoch!");
    assert_eq!((frame.driver, film.problem()), (CameraDriver::Script, None));
    assert!((frame.camera.height.0 - 3.0 * 0.85).abs() < 1e-9);
}
