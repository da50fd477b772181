//! Camera scripts: what they are given, and what happens when one fails.

use greenroom_director::cutscene::{CameraDriver, CutsceneSampler};

use crate::builder::ProjectBuilder;
use crate::frames::numbers;
use crate::scenario::log;

fn unscripted() -> ProjectBuilder {
    ProjectBuilder::new().player((1, 2)).cutscene("film", 40, r#"camera_script: "crane""#)
}

fn sampler_for(script: &str) -> CutsceneSampler {
    let project = unscripted().file("scripts/crane.rhai", script).project();
    CutsceneSampler::new(&project, "film", None).expect("it links")
}

#[test]
fn a_script_is_given_the_frame_in_a_fresh_scope() {
    let film = sampler_for(
        "const LIFT = 2.0; let calls = 0;
        fn camera(frame) {
            calls += 1;
            #{x: frame.tick / frame.duration, y: frame.cast.second.y, facing: -calls,
              height: frame.pose.height + LIFT * (1.0 + (frame.pose.x - 1.0) * (0.5 + frame.tick.sin()))}
        }",
    );
    for _ in 0..2 {
        let frame = film.frame(2.5);
        assert_eq!((frame.driver, film.problem()), (CameraDriver::Script, None));
        assert_eq!(numbers(frame.camera), [0.0625, 3.0, 359.0, 12.0]);
    }
}

#[test]
fn a_bad_script_gives_one_problem_and_the_timeline_takes_over() {
    let nested = format!("{}1{}", "(".repeat(5000), ")".repeat(5000));
    let endless = "1;".repeat(1 << 19);
    let cases = [
        ("loop {}", 3, "operations"),
        ("loop { try { loop {} } catch {} }", 3, "operations"),
        ("camera(frame)", 3, "deep"),
        ("if true { if true { [[1 + (2 * (3 + camera(frame)))]] } }", 3, "deep"),
        ("[1].map(|x| camera(1))", 3, "deep"),
        (r#"let s = "x"; loop { s += s }"#, 3, "memory"),
        ("let a = [1]; loop { a += a }", 3, "memory"),
        ("let a = []; a.pad(2000000000, 1)", 3, "memory"),
        ("blob(2000000000)", 3, "memory"),
        ("let a = [1, 1]; loop { a[0] = a; a[1] = a }", 3, "memory"),
        ("let m = #{a: 1, b: 1}; loop { m.a = m; m.b = m }", 3, "memory"),
        (r#"let m = #{a: 1, b: 1}; loop { m["a"] = m; m["b"] = m }"#, 3, "memory"),
        ("let a = []; loop { a = [a] }", 3, "memory"),
        (r#"let f = Fn("camera"); loop { f = curry(f, f, f) }"#, 3, "curry"),
        ("let m = #{}; m.call(|| loop { this.a = this; this.b = this })", 3, "this"),
        ("let a = 0;\nwhile true { a += 1 }", 4, "operations"),
        ("sleep(1000)", 3, "sleep"),
        (r#"let s = "a"; s.pad(9, "")"#, 3, "cannot pad"),
        (r#"let s = "a"; s.call(Fn("pad"), 9, "")"#, 3, "cannot pad"),
        (r#"let s = "a"; s.pad(4000, 'a'); s.replace("a", s)"#, 3, "cannot replace"),
        (r#"let s = "a"; s.pad(4000, 'a'); s.replace('a', s)"#, 3, "cannot replace"),
        ("let a = [1.0, 0.0 / 0.0]; a.sort()", 3, "cannot sort"),
        ("[2, 1].order_by(|a, b| 1)", 3, "cannot sort"),
        (r#"eval("1")"#, 3, "eval"),
        ("timestamp()", 3, "timestamp"),
        (r#"import "other" as other;"#, 3, "import"),
        ("1 / 0", 3, "zero"),
        ("frame.cast.nobody", 3, "nobody"),
        ("let = ;", 3, "variable"),
        (&nested, 3, "complexity"),
        (&endless, 1, "1 MB"),
        (r#""left""#, 2, "must return a pose"),
        ("#{x: 1.0}", 2, "no `y`"),
        (r#"frame.pose.x = "a"; frame.pose"#, 2, "not a number"),
        ("frame.pose.facing = 0.0 / 0.0; frame.pose", 2, "NaN"),
        ("frame.pose.height = 0; frame.pose", 2, "`height`"),
    ];
    let mut surprises = Vec::new();
    for (body, line, words) in cases {
        let film = sampler_for(&format!("// fn camera(frame)\nfn camera(frame) {{\n{body}\n}}"));
        assert_eq!(film.frame(1.0), film.instance().frame(1.0), "{body}");
        let problem = film.problem().expect(body);
        assert_eq!(problem.file, "scripts/crane.rhai");
        if problem.line != line || !problem.message.contains(words) {
            surprises.push(format!("{body:.60}: {problem}"));
        }
    }
    assert!(surprises.is_empty(), "{surprises:#?}");
}

#[test]
fn only_the_frames_that_fail_use_the_timeline() {
    let film =
        sampler_for("fn camera(frame) { if frame.tick < 5 { throw frame.tick } frame.pose }");
    let drivers = [3.0, 9.0, 4.0].map(|tick| film.frame(tick).driver);
    assert_eq!(drivers, [CameraDriver::Player, CameraDriver::Script, CameraDriver::Player]);
    assert!(film.problem().unwrap().message.contains("3.0"));
}

#[test]
fn a_script_that_is_missing_or_has_no_camera_is_a_problem_at_once() {
    let film = CutsceneSampler::new(&unscripted().project_with_problems(), "film", None).unwrap();
    assert_eq!(
        film.problem().unwrap().to_string(),
        "scripts/crane.rhai:1: there is no such script"
    );
    assert_eq!(film.frame(0.0).driver, CameraDriver::Player);
    assert!(sampler_for("fn lens(frame) {}").problem().unwrap().message.contains("fn camera"));
}

#[test]
fn a_script_never_affects_the_run() {
    let script = "0 > play_cutscene(film)\n 2 cutscene_ended film";
    let endless = unscripted().file("scripts/crane.rhai", "fn camera(frame) { loop {} }");
    let missing =
        crate::scenario::check(&unscripted().project_with_problems(), Default::default(), script);
    assert_eq!(log(&endless.check(script)), log(&missing));
}
