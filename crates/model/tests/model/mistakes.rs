//! A designer's mistakes, each beside the correct scenes that look most like it.

use greenroom_model::ProblemCode;

use crate::support::{check_problems, path, village};

/// `STAND` and `WALK` are packages of the role `a`: one that is never done, and one that is.
#[track_caller]
fn check(phases: &str, expected: &[&str]) {
    let phases = phases
        .replace("STAND", r#"role: "a", package: Stand()"#)
        .replace("WALK", r#"role: "a", package: Travel(to: "town.gate")"#);
    let scene = format!(
        "Scene(cast: [Role(id: \"a\", actor: \"ada\"), Role(id: \"b\")], phases: [\n{phases}])"
    );
    check_problems("scenes/s.ron", &scene, expected);
}

#[track_caller]
fn check_phase(ends: &str, actions: &str, expected: &[&str]) {
    check(&format!("Phase(id: \"p\", ends: {ends}, actions: [{actions}])"), expected);
}

#[test]
fn a_phase_that_waits_for_a_package_that_is_never_done() {
    let action =
        |package, rest| format!(r#"Package(id: "x", role: "a", package: {package}{rest})"#);
    for endless in [
        r#"Patrol(route: ["town.gate"])"#,
        r#"Follow(who: "b")"#,
        "Stand()",
        "Sandbox(radius: 2)",
        "Sit()",
        "Sleep()",
        r#"Custom(name: "dance")"#,
    ] {
        let marked = format!("¦{}", action(endless, ""));
        check_phase("ActionsDone", &marked, &["endless_phase: `p` can never end…`x`"]);
        check_phase("ActionsDone", &action(endless, ", background: true"), &[]);
    }
    for finite in [
        r#"Travel(to: "b")"#,
        r#"Patrol(route: ["town.gate"], repeat: false)"#,
        r#"Escort(who: "b", to: "town.gate")"#,
        r#"Flee(from: "ada")"#,
        "Wait(seconds: 1)",
        r#"Custom(name: "dance", done_after: 1)"#,
    ] {
        check_phase("ActionsDone", &action(finite, ""), &[]);
    }
    assert_eq!(ProblemCode::EndlessPhase.severity(), greenroom_model::Severity::Error);
}

#[test]
fn a_condition_is_another_way_to_end_unless_it_cannot_hold() {
    let stand = r#"Package(id: "x", STAND)"#;
    check_phase(r#"When("paid")"#, stand, &[]);
    check_phase(r#"ActionsDoneOr("paid")"#, stand, &[]);
    check_phase(r#"When("done(x) or paid")"#, stand, &[]);
    check_phase(r#"ActionsDoneOr("false")"#, &format!("¦{stand}"), &["endless_phase"]);
    for never in ["false", "paid and not true", "done(x)", "finished(s)", "not in_phase(p)"] {
        check_phase(&format!("¦When(\"{never}\")"), stand, &["endless_phase"]);
    }
    let later = r#"Phase(id: "q", actions: [Timer(id: "t", seconds: 1)])"#;
    check(&format!(r#"Phase(id: "p", ends: ¦When("done(t)")), {later}"#), &["endless_phase"]);
    check(&format!(r#"{later}, Phase(id: "p", ends: When("done(t)"))"#), &[]);
}

#[test]
fn only_the_last_phase_of_a_span_waits() {
    let first = r#"Phase(id: "p", actions: [¦Package(id: "x", STAND, through: "q")])"#;
    check(&format!(r#"{first}, Phase(id: "q")"#), &["endless_phase: `q` can never end"]);
    check(&format!(r#"{}, Phase(id: "q", ends: When("paid"))"#, first.replace('¦', "")), &[]);
}

#[test]
fn a_span_that_runs_backwards() {
    let scene = |package, through| {
        format!(
            r#"Phase(id: "p"), Phase(id: "q", actions: [Package(id: "x", {package}, through: {through})]),
               Phase(id: "r", ends: When("paid"))"#
        )
    };
    for package in ["WALK", "STAND"] {
        check(&scene(package, "¦\"p\""), &["backward_span…cannot last through `p`"]);
        check(&scene(package, "¦\"rr\""), &["missing_reference…did you mean `r`?"]);
        check(&scene(package, "¦\"chat.opening\""), &["out_of_range…its own scene"]);
    }
    check(&scene("WALK", "¦\"chat.p\""), &["missing_reference"]);
    for sound in ["\"q\"", "\"r\"", "\"s.r\""] {
        check(&scene("WALK", sound), &[]);
    }
}

#[test]
fn actions_done_or_with_nothing_to_wait_for() {
    for actions in [
        "",
        r#"Look(id: "x", role: "a")"#,
        r#"Timer(id: "x", seconds: 1, background: true)"#,
        r#"Dialogue(id: "x", role: "a", text: "Go.", repeat: (1, 2))"#,
    ] {
        check_phase(r#"¦ActionsDoneOr("paid")"#, actions, &["nothing_to_wait_for…use `When`"]);
        check_phase("ActionsDone", actions, &[]);
    }
    let span = r#"actions: [Timer(id: "x", seconds: 1, through: "q")]"#;
    let ends = r#"ActionsDoneOr("paid")"#;
    check(&format!(r#"Phase(id: "p", {span}), Phase(id: "q", ends: {ends})"#), &[]);
    check(&format!(r#"Phase(id: "p", ends: ¦{ends}, {span}), Phase(id: "q")"#), &["nothing_to"]);
}

#[test]
fn an_empty_line() {
    let line = |rest| format!(r#"Dialogue(id: "x", role: "a", text: {rest})"#);
    check_phase("ActionsDone", &line(r#"¦"""#), &["empty_line"]);
    check_phase("ActionsDone", &line(r#"¦" \n""#), &["empty_line"]);
    check_phase("ActionsDone", &line(r#""A", then: [Line(id: "y", text: ¦"")]"#), &["empty_line"]);
    check_phase("ActionsDone", &line(r#""…""#), &[]);
}

#[test]
fn one_actor_in_two_roles() {
    let check_cast = |first, second, expected: &[&str]| {
        let cast = format!(r#"Role(id: "a"{first}), Role(id: "b"{second})"#);
        check_problems(
            "scenes/s.ron",
            &format!(r#"Scene(quest: "errand", cast: [{cast}])"#),
            expected,
        );
    };
    let twice = &["double_casting…already plays `a`"];
    check_cast(r#", actor: "ada""#, r#", actor: ¦"ada""#, twice);
    check_cast(r#", actor: "ada""#, r#", alias: ¦"hero""#, twice);
    check_cast(r#", alias: "caller""#, r#", alias: ¦"caller""#, twice);
    check_cast("", r#", actor: "ada", alias: ¦"caller""#, &["out_of_range…not both"]);
    check_cast(r#", actor: "ben""#, r#", alias: "hero""#, &[]);
    check_cast("", "", &[]);
    let cutscene = r#"Cutscene(name: "C", duration_ticks: 1,
        cast: [Role(id: "a", actor: "ada"), Role(id: "b", actor: ¦"ada")])"#;
    check_problems("cutscenes/c.ron", cutscene, twice);
}

#[test]
fn two_packages_at_once() {
    let check_both = |first, second, expected: &[&str]| {
        check_phase(
            "ActionsDone",
            &format!(r#"Package(id: "x", WALK{first}), {second}"#),
            expected,
        );
    };
    check_both("", r#"¦Package(id: "y", WALK)"#, &["two_packages: `a`…`x`"]);
    check_both(r#", when: "paid""#, r#"¦Package(id: "y", WALK)"#, &["two_packages"]);
    check_both(r#", when: "paid""#, r#"Package(id: "y", WALK, when: "not paid")"#, &[]);
    check_both("", r#"Package(id: "y", role: "b", package: Wait(seconds: 1))"#, &[]);
    check_both("", r#"Animate(id: "y", role: "a", clip: "wave", seconds: 1)"#, &[]);
    let in_turn = |through, mark| {
        format!(
            r#"Phase(id: "p", actions: [Package(id: "x", WALK, through: "{through}")]),
               Phase(id: "q", actions: [{mark}Package(id: "y", WALK)])"#
        )
    };
    check(&in_turn("q", "¦"), &["two_packages"]);
    check(&in_turn("p", ""), &[]);
}

#[test]
fn a_speaking_role_that_nothing_can_fill() {
    let scene = |role: &str| {
        format!(
            r#"Scene(quest: "errand", cast: [{role}],
                phases: [Phase(id: "p", actions: [Dialogue(id: "l", role: "a", text: "Hello.")])])"#
        )
    };
    let check = |role, expected: &[&str]| check_problems("scenes/s.ron", &scene(role), expected);
    check(r#"¦Role(id: "a")"#, &["empty_role: nobody plays `a`…cannot start"]);
    check(r#"¦Role(id: "a", optional: true)"#, &["empty_role: nobody plays `a`…never said"]);
    check(
        r#"¦Role(id: "a", alias: "caller")"#,
        &["empty_role: …no story starts the quest `errand`"],
    );
    check(r#"Role(id: "a", alias: "hero"), Role(id: "mute", optional: true)"#, &[]);

    let mut project = village(&[("scenes/s.ron", &scene(r#"Role(id: "a", alias: "caller")"#))]);
    let story = r#"Story(event: Hello, nodes: [Quest(id: "n", quest: "errand")])"#;
    project.update([(path("story/meetings.ron"), Some(story.into()))]);
    assert_eq!(project.problems().next(), None);
}

#[test]
fn an_instead_line_that_hides_the_main_line() {
    let check = |instead: &str, expected: &[&str]| {
        let scene = format!(
            r#"Scene(cast: [Role(id: "a", actor: "ada")], phases: [Phase(id: "p", actions: [
                Dialogue(id: "l", role: "a", text: "Hello.", instead: [{instead}])])])"#
        );
        check_problems("scenes/s.ron", &scene, expected);
    };
    check(r#"¦Line(id: "x", text: "Hi.")"#, &["hidden_line: …the main line is never said"]);
    check(r#"Line(id: "x", when: "paid", text: "Hi.", then: [Line(id: "y", text: "Ho.")])"#, &[]);
}

#[test]
fn a_slip_at_either_end_of_an_id_gets_a_hint_among_many_ids() {
    let markers =
        String::from_iter((0..900).map(|n| format!(r#"Marker(id: "spot_{n}_a", at: (0, 0)),"#)));
    let map = format!("Map(markers: [{markers}])");
    for written in ["moor.spot_456_b", "mor.spot_456_a"] {
        let take = format!(r#"Take(seconds: 1, cues: [Cue(at: 0, run: "walk(ada, {written})")])"#);
        let project = village(&[("maps/moor.ron", &map), ("takes/t.ron", &take)]);
        let message = &project.problems().next().unwrap().message;
        assert!(message.ends_with("did you mean `moor.spot_456_a`?"), "{message}");
    }
}
