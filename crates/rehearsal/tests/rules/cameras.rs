//! The camera in three dimensions: markers, curves and named shots. Also walks round walls.

use glam::DVec2;
use greenroom_director::Dice;
use greenroom_director::cutscene::{CameraPose, CutsceneSampler, EYE_LEVEL, FIGURE_HEIGHT, Frame};
use greenroom_director::geometry::Segment;
use greenroom_model::definitions::{Easing, EasingCurve};
use greenroom_model::units::Degrees;

use crate::builder::ProjectBuilder;
use crate::frames::sampler_for;

const WAIST: f64 = 1.0;
const CHEST: f64 = 1.4;
const KNEES: f64 = 0.5;

#[track_caller]
fn assert_near<const N: usize>(found: [f64; N], wanted: [f64; N]) {
    assert!(found.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 1e-6), "{found:?} {wanted:?}");
}

/// A move of 100 ticks from the marker `a` to `b`.
fn moving(markers: &str, fields: &str) -> CutsceneSampler {
    sampler_for(
        ProjectBuilder::new().file("maps/set.ron", &format!("Map(markers: [{markers}])")),
        &format!(
            r#"timeline: [Camera(id: "m", at_ticks: 0, duration_ticks: 100, from: "set.a",
            to: "set.b", {fields})]"#
        ),
    )
}

fn view_from(fields: &str) -> CameraPose {
    let markers = format!(r#"Marker(id: "a", at: (3, 4), {fields}), Marker(id: "b", at: (0, 0))"#);
    moving(&markers, "").frame(0.0).camera.view
}

#[test]
fn a_camera_with_no_pitch_frames_the_ground_by_its_height_and_facing() {
    let film = moving(
        r#"Marker(id: "a", at: (3, 4), height: 1), Marker(id: "b", at: (9, 0), height: 30, facing: 70)"#,
        "",
    );
    for camera in (0..=10).map(|step| film.frame(f64::from(step * 10)).camera) {
        let right = camera.pose.facing.direction() * camera.height.0 / 2.0;
        let seen = |offset: DVec2| camera.view.project((camera.pose.at + offset).extend(0.0));
        assert_near(seen(right).unwrap().to_array(), [1.0, 0.0]);
        assert_near(seen(right.perp()).unwrap().to_array(), [0.0, -1.0]);
        assert!(camera.is_plain() && camera.view.eye.z > 2.5);
    }
    for fields in ["lens: 24", "elevation: 3", "lens: 12, elevation: 4"] {
        let top = view_from(&format!("height: 8, {fields}")).project((3.0, 0.0, 0.0).into());
        assert_near(top.unwrap().to_array(), [0.0, 1.0]);
    }
}

#[test]
fn a_camera_with_a_pitch_stands_at_its_marker_and_looks_along_its_facing() {
    let view = view_from("facing: 90, pitch: 45, elevation: 2, lens: 12");
    assert_near([view.eye.x, view.eye.y, view.eye.z, view.fov.0], [3.0, 4.0, 2.0, 90.0]);
    assert_near(view.project((3.0, 6.0, 0.0).into()).unwrap().to_array(), [0.0, 0.0]);
    assert!(view.project((2.0, 6.0, 0.0).into()).unwrap().x > 0.0, "west is to its right");
    assert_eq!(view.project((3.0, 0.0, 2.0).into()), None);
    assert_near([view_from("pitch: 0").eye.z], [EYE_LEVEL.0]);
    assert_near([view_from("pitch: 30, lens: 24, height: 10").eye.z], [5.0]);
}

#[test]
fn a_move_curves_through_its_markers_with_no_corner() {
    let film = moving(
        r#"Marker(id: "a", at: (0, 0), pitch: 0, elevation: 1),
        Marker(id: "bend", at: (10, 10), pitch: 20, elevation: 3, facing: 90),
        Marker(id: "b", at: (20, 0), pitch: 0, elevation: 1)"#,
        r#"through: ["set.bend"]"#,
    );
    let views = Vec::from_iter((0..=100).map(|tick| film.frame(tick.into()).camera.view));
    assert_near(views[50].eye.to_array(), [10.0, 10.0, 3.0]);
    assert_near([views[50].yaw.0, views[50].pitch.0, views[100].eye.x], [90.0, 20.0, 20.0]);
    assert!(views[25].eye.y > 6.0, "a straight line would be at 5");
    for [a, b, c] in views.array_windows() {
        assert!((b.eye - a.eye).angle_between(c.eye - b.eye) < 0.1 && b.eye.z <= 3.0 + 1e-9);
    }
}

#[test]
fn an_easing_of_ones_own_replaces_the_named_one() {
    let film = moving(
        r#"Marker(id: "a", at: (0, 0)), Marker(id: "b", at: (8, 0))"#,
        "easing: Out, easing_curve: (x1: 1, y1: 0, x2: 1, y2: 0)",
    );
    assert_near([film.frame(87.5).camera.pose.at.x], [1.0]);
    for easing in [Easing::Linear, Easing::Smooth, Easing::In, Easing::Out] {
        assert_near([easing.curve().at(0.3)], [easing.at(0.3)]);
    }
    let curve = EasingCurve { x1: 0.5, y1: 0.1, x2: 0.6, y2: 0.9 };
    assert_near([curve.split(0.4)[0].at(0.5) * curve.at(0.4)], [curve.at(0.2)]);
}

/// Frames of a shot of the lead with the second, who stand in many ways from 1 m to 6 m apart.
fn shots(fields: &str) -> impl Iterator<Item = Frame> {
    (0..12).map(move |seed| {
        let roll = |n: u64| Dice::new(seed * 4 + n).fraction();
        let ann = DVec2::new(roll(0), roll(1)) * 40.0;
        let bob = ann + Degrees(roll(2) * 360.0).direction() * (1.0 + 5.0 * roll(3));
        let cast = ProjectBuilder::empty().actor("ann", (ann.x, ann.y), "");
        let staging = format!(
            r#"staging: [Shot(id: "s", at_ticks: 0, duration_ticks: 9, role: "lead", other: "second", {fields})]"#
        );
        sampler_for(cast.actor("bob", (bob.x, bob.y), ""), &staging).frame(4.0)
    })
}

/// Where a point of a role's figure is in the picture.
fn seen(frame: &Frame, role: usize, level: f64) -> DVec2 {
    frame.camera.view.project(frame.cast[role].pose.at.extend(level)).unwrap_or(DVec2::INFINITY)
}

fn shows(frame: &Frame, role: usize, level: f64) -> bool {
    seen(frame, role, level).abs().cmple(DVec2::new(4.0 / 3.0, 1.0)).all()
}

#[test]
fn each_named_shot_has_the_size_that_its_name_says() {
    let settings = ["EyeLevel", "EyeLevel, side: Left", "EyeLevel, lens: 35", "High", "Low"];
    for setting in settings {
        let of =
            |framing: &str| Vec::from_iter(shots(&format!("framing: {framing}, angle: {setting}")));
        let top = FIGURE_HEIGHT.0;
        for frame in of("Close") {
            assert!(shows(&frame, 0, top) && shows(&frame, 0, CHEST), "{setting}");
            assert!(!shows(&frame, 0, WAIST), "{setting}");
        }
        for frame in of("Medium") {
            assert!(shows(&frame, 0, top) && shows(&frame, 0, WAIST), "{setting}");
            assert!(!shows(&frame, 0, KNEES), "{setting}");
        }
        for frame in of("Wide") {
            for role in [0, 1] {
                assert!(shows(&frame, role, top) && shows(&frame, role, 0.0), "{setting}");
                assert!(seen(&frame, role, top).y - seen(&frame, role, 0.0).y < 1.0, "{setting}");
            }
        }
        for frame in of("TwoShot") {
            assert!(
                [0, 1].iter().all(|own| shows(&frame, *own, top) && shows(&frame, *own, WAIST))
            );
            let [lead, second] = [0, 1].map(|role| seen(&frame, role, top).x);
            assert!((lead + second).abs() < 1e-6 && lead.abs() > 0.4, "{setting}");
        }
        for frame in of("OverTheShoulder") {
            assert!(shows(&frame, 0, top) && shows(&frame, 0, CHEST), "{setting}");
            let is_near = frame.cast[0].pose.at.distance(frame.cast[1].pose.at) < 4.5;
            if is_near && !setting.contains("lens") {
                assert!(!shows(&frame, 0, KNEES), "{setting}");
            }
            assert!(shows(&frame, 1, EYE_LEVEL.0) && !shows(&frame, 1, KNEES), "{setting}");
            let [lead, second] = [0, 1].map(|role| seen(&frame, role, top).x);
            assert!(lead * second < 0.0 && lead.abs() < second.abs(), "{setting}");
            assert!((lead - second).abs() > 0.7, "the shoulder does not cover the face");
        }
    }
}

#[test]
fn a_narrow_picture_is_widened_until_it_has_the_roles_of_its_shot() {
    let framings =
        [("Close", 1), ("Medium", 1), ("OverTheShoulder", 2), ("TwoShot", 2), ("Wide", 2)];
    for (framing, roles) in framings {
        let staging = format!(
            r#"staging: [Shot(id: "s", at_ticks: 0, duration_ticks: 9, role: "lead", other: "second",
            framing: {framing}, angle: EyeLevel)]"#
        );
        let film = sampler_for(ProjectBuilder::new(), &staging);
        let fitted = |aspect| film.instance().fitted(film.frame(4.0), aspect);
        assert_eq!(fitted(4.0 / 3.0).camera, film.frame(4.0).camera, "{framing}");
        let upright = fitted(9.0 / 16.0);
        assert!(
            (0..roles).all(|role| seen(&upright, role, EYE_LEVEL.0).x.abs() < 0.5),
            "{framing}"
        );
        assert!(roles == 2 || !shows(&upright, 0, KNEES), "{framing}");
    }
}

#[test]
fn a_shot_keeps_the_side_of_the_last_one_and_does_not_jump_when_its_role_turns() {
    let film = sampler_for(
        ProjectBuilder::new(),
        r#"staging: [
        Shot(id: "b", at_ticks: 20, duration_ticks: 20, role: "second", other: "lead", framing: OverTheShoulder),
        Shot(id: "a", at_ticks: 0, duration_ticks: 20, role: "lead", other: "second", framing: TwoShot, side: Left),
        Shot(id: "c", at_ticks: 40, duration_ticks: 20, role: "lead", angle: EyeLevel),
        Face(id: "turn", at_ticks: 50, role: "lead", toward: "second")]"#,
    );
    // The lead looks down the map, so its left is to the east.
    assert!(film.frame(0.0).camera.view.eye.x > 0.0 && film.frame(20.0).camera.view.eye.x > 0.0);
    assert_eq!(film.frame(45.0).camera, film.frame(55.0).camera);
}

#[test]
fn a_script_that_lowers_the_height_of_a_named_shot_moves_the_camera_in() {
    let script = "fn camera(frame) { let pose = frame.pose; pose.height /= 2.0; pose }";
    let film = sampler_for(
        ProjectBuilder::new().file("scripts/near.rhai", script),
        r#"camera_script: "near", staging: [Shot(id: "s", at_ticks: 0, duration_ticks: 9,
        role: "lead", angle: EyeLevel)]"#,
    );
    let (before, after) = (film.instance().frame(0.0).camera, film.frame(0.0).camera);
    let halfway = before.view.eye + before.view.forward() * before.distance() / 2.0;
    assert_near(after.view.eye.to_array(), halfway.to_array());
    assert_eq!(after.view.fov, before.view.fov);
}

#[test]
fn a_walk_goes_round_walls_only_if_it_is_told_to_and_there_is_a_way() {
    let walk = |wall: &str, around: bool| {
        let builder = ProjectBuilder::new().scenery(&format!(r#"walls: [Wall(id: "w", {wall})]"#));
        let staging = format!(
            r#"staging: [Walk(id: "w", at_ticks: 0, duration_ticks: 100, role: "lead",
            place: "east", around_walls: {around})]"#
        );
        let film = sampler_for(builder, &staging);
        Vec::from_iter((0..=100).map(|tick| film.frame(tick.into()).cast[0].pose))
    };
    let fence = "points: [(5, -2), (5, 8)]";
    assert_eq!(walk(fence, false)[50].at, DVec2::new(5.0, 0.0));
    let round = walk(fence, true);
    let wall = Segment::new((5.0, -2.0).into(), (5.0, 8.0).into());
    assert!(round.iter().all(|pose| wall.distance(pose.at) > 0.29));
    assert!(round.array_windows().all(|[from, to]| from.at.distance(to.at) < 0.12));
    assert!(round[10].facing.direction().y < 0.0 && round[100].facing.direction().y > 0.0);
    assert_eq!(round[100].at, DVec2::new(10.0, 0.0));
    let pen = "points: [(8, -2), (12, -2), (12, 2), (8, 2)], closed: true";
    assert_eq!(walk(pen, true)[50].at, DVec2::new(5.0, 0.0));
}

#[test]
fn a_walk_takes_an_open_doorway_before_a_locked_one() {
    let crossing = |doors: &str| {
        let map = format!(
            r#"Map(walls: [Wall(id: "w", points: [(5, -9), (15, -9), (15, 9), (5, 9)], closed: true)],
            doors: [{doors}], markers: [Marker(id: "a", at: (0, 0)), Marker(id: "b", at: (10, 0))])"#
        );
        let film = r#"Cutscene(name: "F", duration_ticks: 100, cast: [Role(id: "r", actor: "ann")],
            places: [Place(id: "a", marker: "set.a"), Place(id: "b", marker: "set.b")],
            staging: [Put(id: "p", at_ticks: 0, role: "r", place: "a"),
            Walk(id: "w", at_ticks: 0, duration_ticks: 100, role: "r", place: "b", around_walls: true)])"#;
        let builder =
            ProjectBuilder::new().file("maps/set.ron", &map).file("cutscenes/f.ron", film);
        let film = CutsceneSampler::new(&builder.project(), "f", None).unwrap();
        let mut way = (0..100).map(|tick| film.frame(tick.into()).cast[0].pose.at);
        way.find(|at| at.x >= 5.0).unwrap().y.round()
    };
    let locked = r#"Door(id: "near", at: (5, 2), locked: true),"#;
    assert_eq!(crossing(locked), 2.0);
    assert_eq!(crossing(&format!(r#"{locked} Door(id: "far", at: (5, -6))"#)), -6.0);
}
