//! Why things are as they are, in words.

use greenroom_model::units::Ticks;
use greenroom_model::{Address, FileKind, FilePath, Kind};
use greenroom_rehearsal::{Run, Setup, Why};

use crate::babble::babble;
use crate::example::tollgate;
use crate::script;
use crate::sketch::{Sketch, doing, timed};
use crate::stories::with_chat;

/// The lines of the answer, whatever their depth, hold these parts in order.
#[track_caller]
fn assert_says(why: Option<Why>, parts: &str) {
    let text = why.expect("there is an answer").to_string();
    let rest = parts.split('…').try_fold(&*text, |rest, part| Some(rest.split_once(part)?.1));
    assert!(rest.is_some(), "expected {parts}, found\n{text}");
}

fn toll(script: &str) -> Run {
    let mut setup = Setup::default();
    setup.options.preview = Some("the_toll".into());
    script::check(&tollgate(), setup, script)
}

#[test]
fn a_phase_plays_for_its_actions_and_says_what_comes_next() {
    let why = toll("10 ? in_phase(the_toll.stare)").why().scene("the_toll").unwrap();
    let expected = "Stare is still playing
  Captain Hild travels to Gate: 2.6 m left
  Timer “Silence”: 0.65 s left
  Next: Pays
    gold >= 5: 12 >= 5, true";
    assert_eq!(why.to_string(), expected);
    let file = FilePath::new(FileKind::Scene, "the_toll");
    assert_eq!(why.because[1].link, Some(Address::item(&file, "silence")));
    let gate = &why.because[2].because[0];
    assert_eq!(
        (gate.truth, &gate.link),
        (Some(true), &Some(Address::item(&file, "pays").field("start_if")))
    );
}

#[test]
fn each_part_of_a_condition_has_its_value() {
    let ends = "When(\"n + 1 > 2 and (flag or word != 'salt') and not dead(lead) and distance(lead, bob) < 2\")";
    let phases = [
        format!(r#"Phase(id: "p", ends: {ends})"#),
        r#"Phase(id: "q", start_if: "chance(50)")"#.into(),
    ];
    let run = Sketch::new()
        .scene("s", &[r#"lead, actor: "ann""#], "", &phases)
        .preview("s")
        .check("1 ? playing(s)");
    let expected = "P is still playing
  It ends when
    n + 1 > 2 and (flag or word != 'salt') and not dead(lead) and distance(lead, bob) < 2: false
      n + 1 > 2: 1 > 2, false
        n: 0
      (flag or word != 'salt'): false
        flag: false
        word != 'salt': 'salt' != 'salt', false
      not dead(lead): true
      distance(lead, bob) < 2: 3 < 2, false
  Next: Q
    chance(50): not rolled yet";
    assert_eq!(run.why().scene("s").unwrap().to_string(), expected);
    assert_says(run.why().condition("1 / n > 0").ok(), "divided by zero");
}

#[test]
fn a_skipped_phase_keeps_the_values_that_it_was_skipped_for() {
    let run = toll("0 > gold = 3 \n 20 > gold = 50 \n 20 ? finished(the_toll)");
    assert_says(
        run.why().phase("the_toll", "pays"),
        "Pays was skipped: at 0:1…gold >= 5: 3 >= 5, false",
    );
    assert_says(run.why().scene("the_toll"), "The toll has ended: at 0:1…It is complete");
    assert_eq!(run.why().phase("the_toll", "nowhere"), None);
}

#[test]
fn a_scene_says_who_holds_its_actor_and_what_paused_or_ended_it() {
    let sketch = Sketch::new().quest("q", "").scene(
        "first",
        &["ann"],
        r#"pause_while: "n > 1""#,
        &[timed("a", 9.0)],
    );
    let sketch = sketch.scene("second", &["ann"], "", &[timed("b", 1.0)]).scene(
        "third",
        &[],
        r#"quest: "q""#,
        &[timed("c", 1.0)],
    );
    let after = |script: &str| {
        sketch.check(&format!("0 > start_scene(first); start_scene(second) \n {script}"))
    };
    let run = after("1 ? waiting(second)");
    assert_says(
        run.why().scene("second"),
        "Second waits for Ann…First holds Ann…A is still playing…8 s left",
    );
    assert_says(
        run.why().scene("third"),
        "Third has not been started…Q (its quest) is not running",
    );
    assert_says(after("1 > n = 2").why().scene("first"), "First is paused in A…n > 1: 2 > 1, true");
    assert_says(after("1 > talk(ann)").why().scene("first"), "paused…The player talks to Ann");
    let ended = after("1 > kill(ann)").why().scene("first");
    let flag = Address::item(&FilePath::new(FileKind::Scene, "first"), "ann").field("on_death");
    assert_eq!(ended.as_ref().unwrap().because[0].link, Some(flag));
    assert_says(ended, "First has ended: at 0:01.00…Ann is dead");
}

#[test]
fn an_actor_says_what_has_the_say_over_it() {
    let routine = r#"routine: [Task(id: "nap", hours: ("22:00", "06:00"), package: Sleep()),
        Task(id: "rest", when: "flag", package: Sit()), Task(id: "work", package: Stand(at: "field.east"))]"#;
    let go = doing(r#"Package(id: "go", role: "ann", package: Travel(to: "field.corner"))"#);
    let cell =
        r#"walls: [Wall(id: "cell", points: [(9, 9), (11, 9), (11, 11), (9, 11)], closed: true)]"#;
    let sketch = Sketch::new().actor("ann", (0, 0), routine).player((-9, 0)).scenery(cell).scene(
        "s",
        &["ann"],
        "",
        &go,
    );
    for (cue, answer) in [
        (
            "n = 0",
            "Ann stands at East…Nap is from 22:00 to 06:00: it is 08:00…Rest is only if…flag: false…Its task is Work",
        ),
        ("start_scene(s)", "Ann travels to Corner: there is no way there…S has it play Ann"),
        ("walk(ann, bob)", "Ann travels to Bob: 0.5 m left…A command has ordered it"),
        ("start_combat(bob, ann)", "Ann is attacked by Bob"),
        ("set_alert(ann, light_alert)", "Ann stands and watches…light_alert: drops in 5 s"),
        ("talk(ann)", "since the player talks to it"),
        (
            "teleport(player, field.far)",
            "Ann is shrunk…far from the player: 190 m…Its task is Work",
        ),
        ("kill(ann)", "Ann is dead"),
    ] {
        assert_says(sketch.check(&format!("0 > {cue} \n 1 ? true")).why().actor("ann"), answer);
    }
}

#[test]
fn two_actors_say_what_keeps_them_from_talking() {
    let chatty =
        |id| format!(r#"routine: [Task(id: "{id}", package: Stand(), conversations: true)]"#);
    let sketch = with_chat(Sketch::new(), "chat", 1)
        .actor("ann", (0, 0), &chatty("a"))
        .actor("bob", (0, 3), &chatty("b"))
        .settings("social: (chance_exterior: 0)")
        .story(
            "s",
            r#"event: Dialogue, nodes: [Quest(id: "any", quest: "chat", when: "not flag")]"#,
        );
    let after = |cue: &str| sketch.check(&format!("0 > {cue} \n 0 ? true"));
    for (cue, answer) in [
        ("n = 0", "may talk…Ann next looks for company: in …chance of 0%"),
        ("flag = true", "do not talk…No story answers if Ann begins…Any: “not flag” is false"),
        ("complex_scene(true)", "do not talk…`complex_scene` is on"),
        ("set_alert(bob, disturb)", "do not talk…Bob is alerted"),
        ("teleport(bob, field.far)", "too far apart: 200 m, and they look within 28.6 m"),
        ("converse(ann, bob)", "in a scene together"),
        ("converse(ann, bob); stop_quest(chat)", "met too lately: 120 s left"),
    ] {
        assert_says(after(cue).why().talk("ann", "bob"), answer);
    }
    assert_says(
        after("n = 0").why().talk("ann", "cat"),
        "Cat is on no task that allows conversations",
    );
}

#[test]
fn a_guard_says_why_it_has_not_seen_the_player() {
    let sketch = Sketch::empty()
        .actor("guard", (0, 0), "")
        .scenery(r#"walls: [Wall(id: "w", points: [(4, 2), (4, 9)])]"#);
    for (place, answer) in [
        (
            (-35, 0),
            "Guard has not seen Player…The score: -22; noticed above -20, seen above 0…Sight: 0…outside its cone",
        ),
        ((8, 8), "Sight: 0…Player is behind a wall…Player stands still"),
        ((44, 0), "has not seen Player…out of range: 44 m, and the range is 42.9 m"),
        ((60, 0), "Guard is shrunk"),
        ((5, 0), "Guard sees Player…Sight: +…5 m away, in light 50…not hostile"),
    ] {
        assert_says(
            sketch.clone().player(place).check("1 ? true").why().sight("guard", "player"),
            answer,
        );
    }
}

#[test]
fn asking_changes_nothing_and_every_link_leads_to_a_file() {
    let project = tollgate();
    let cues = babble(&project, 7).into_iter().map(|(_, cue)| cue);
    let mut asked = Run::with_project(&project, Setup::default(), cues).unwrap();
    let mut left_alone = asked.clone();
    let (actors, phases) = (project.symbols(Kind::Actor, None), project.symbols(Kind::Phase, None));
    while !asked.has_played(Ticks(1500)) {
        asked.step();
        left_alone.step();
        let (why, now) = (asked.why(), asked.simulation().now().0 as usize);
        let (one, other) = (&actors[now % actors.len()].id, &actors[now / 7 % actors.len()].id);
        let (Some(scene), phase) = phases[now % phases.len()].split() else {
            panic!("a phase has a scene")
        };
        let about_one = [why.actor(one), why.phase(scene, phase)];
        assert!(about_one.iter().all(Option::is_some), "{one} or {phase} at {now}");
        for answer in
            about_one.into_iter().chain([why.talk(one, other), why.sight(one, "player")]).flatten()
        {
            let mut links = answer.rows().into_iter().filter_map(|(_, why)| why.link.as_ref());
            assert!(links.all(|link| project.file(&link.file).is_some()));
        }
    }
    assert!(asked.trace() == left_alone.trace());
}
