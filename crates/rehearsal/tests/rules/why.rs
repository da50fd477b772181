//! The explanations of why a scene, a phase or an actor is as it is.

use greenroom_model::units::Ticks;
use greenroom_model::{Address, FileKind, FilePath, Kind};
use greenroom_rehearsal::{Explanation, Narrator, Run, Setup};

use crate::builder::{ProjectBuilder, doing, timed};
use crate::demo::tollgate;
use crate::random_commands::random_commands;
use crate::scenario;
use crate::stories::with_chat;

/// Checks that an answer has these parts in order. `…` separates the parts.
#[track_caller]
pub fn assert_says(why: Option<Explanation>, parts: &str) {
    let text = why.expect("there is an answer").to_string();
    let rest = parts.split('…').try_fold(&*text, |rest, part| Some(rest.split_once(part)?.1));
    assert!(rest.is_some(), "expected {parts}, found\n{text}");
}

fn toll(scenario: &str) -> Run {
    let mut setup = Setup::default();
    setup.options.preview = Some("the_toll".into());
    scenario::check(&tollgate(), setup, scenario)
}

#[test]
fn a_phase_plays_for_its_actions_and_says_what_comes_next() {
    let why = toll("10 ? in_phase(the_toll.stare)").why().scene("the_toll").unwrap();
    let expected = "Phase “Stare” is still playing
  Captain Hild travels to Gate: 2.6 m left
  Timer “Silence”: 0.65 s left
  Next: phase “Pays”
    gold >= 5: true, since gold is 12";
    assert_eq!(why.to_string(), expected);
    let file = FilePath::new(FileKind::Scene, "the_toll");
    assert_eq!(why.reasons[1].link, Some(Address::item(&file, "silence")));
    let gate = &why.reasons[2].reasons[0];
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
    let run = ProjectBuilder::new()
        .scene("s", &[r#"lead, actor: "ann""#], "", &phases)
        .preview("s")
        .check("1 ? playing(s)");
    let expected = "Phase “P” is still playing
  The phase ends when
    n + 1 > 2 and (flag or word != 'salt') and not dead(lead) and distance(lead, bob) < 2: false
      n + 1 > 2: false, since n is 0
      (flag or word != 'salt'): false
        flag: false
        word != 'salt': false, since word is 'salt'
      not dead(lead): true
      distance(lead, bob) < 2: false, since Ann is 3 m from Bob
  Next: phase “Q”
    chance(50): not rolled yet";
    assert_eq!(run.why().scene("s").unwrap().to_string(), expected);
    assert_says(run.why().condition("1 / n > 0").ok(), "divided by zero");
}

#[test]
fn a_comparison_gives_its_facts_in_a_designers_words() {
    let scene_with = |condition: &str| {
        let phase = format!(r#"Phase(id: "p", ends: When("{condition}"))"#);
        let cast = [r#"lead, actor: "ann""#, "extra, optional: true"];
        let spawn = r#"on_end: "spawn(person, field.east, dan)""#;
        ProjectBuilder::new().player((1.04, 0)).scene("s", &cast, spawn, &[phase])
    };
    for (condition, facts) in [
        ("distance(bob, lead) < 1", "Bob and Ann are on different maps"),
        ("distance(player, bob) < 1", "Bob is on another map"),
        ("distance(hut.bed, lead) + 1 < 5", "Ann is on another map"),
        ("distance(player, hut.bed) < 1", "Player is on another map"),
        ("distance(lead, extra) < 1", "nobody plays extra"),
        ("distance(lead, dan) < 1", "Dan has not been spawned"),
        ("distance(lead, interest(lead)) < 1", "interest(lead) is nowhere"),
        ("distance(lead, point(1, 1)) < 1", "Ann is 1.4 m from the point (1, 1)"),
        ("distance(lead, player) <= 1", "Ann is 1.04 m from Player"),
        ("n * 2 < 1", "n is too far to measure"),
        ("lead == cat", "lead is ann"),
        ("hour() > 9", "hour() is 8 (08:00)"),
    ] {
        let setup = "teleport(bob, hut.bed); n = distance(ann, bob); start_scene(s)";
        let run = scene_with(condition).check(&format!("0 > {setup}\n0 ? playing(s)"));
        assert_says(run.why().scene("s"), &format!("{condition}: false, since {facts}\n"));
    }
}

#[test]
fn an_interest_on_another_map_has_no_distance() {
    let run = ProjectBuilder::empty().actor("ann", (0, 0), "").player((-12, 0)).check(
        "0 > throw_decoy(player, point(-6, 0))
        1 > teleport(ann, hut.bed); teleport(player, hut.mat)
        1 ? has_interest(ann)",
    );
    assert_says(run.why().actor("ann"), "Something has drawn Ann's attention: on another map");
    check_numbers(&run.why().actor("ann").unwrap().to_string());
}

/// Checks that a text has no stand-in distance, infinity, negative zero or long fraction.
#[track_caller]
fn check_numbers(text: &str) {
    for word in text.split([' ', '\n', '(', ')', ',', ':', ';', '%']) {
        let Ok(number) = word.parse::<f64>() else { continue };
        let decimals = word.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        let is_plain = number.abs() < 1e8 && decimals <= 3 && !["-0", "+0"].contains(&word);
        assert!(is_plain, "{word} in\n{text}");
    }
}

#[test]
fn a_skipped_phase_keeps_the_values_that_it_was_skipped_for() {
    let run = toll("0 > gold = 3 \n 20 > gold = 50 \n 20 ? finished(the_toll)");
    assert_says(
        run.why().phase("the_toll", "pays"),
        "Phase “Pays” was skipped: at 0:1…gold >= 5: false, since gold is 3",
    );
    assert_says(
        run.why().scene("the_toll"),
        "Scene “The toll” has ended: at 0:1…The last phase is over",
    );
    assert_eq!(run.why().phase("the_toll", "nowhere"), None);
}

#[test]
fn a_scene_says_who_holds_its_actor_and_what_paused_or_ended_it() {
    let builder = ProjectBuilder::new().quest("q", "").scene(
        "first",
        &["ann"],
        r#"pause_while: "n > 1""#,
        &[timed("a", 9.0)],
    );
    let builder = builder.scene("second", &["ann"], "", &[timed("b", 1.0)]).scene(
        "third",
        &[],
        r#"quest: "q""#,
        &[timed("c", 1.0)],
    );
    let after = |scenario: &str| {
        builder.check(&format!("0 > start_scene(first); start_scene(second) \n {scenario}"))
    };
    let run = after("1 ? waiting(second)");
    assert_says(
        run.why().scene("second"),
        "Scene “Second” waits for Ann…Scene “First” holds Ann…Phase “A” is still playing…8 s left",
    );
    assert_says(
        run.why().scene("third"),
        "Scene “Third” has not been started…Quest “Q” is not running",
    );
    assert_says(
        after("1 > n = 2").why().scene("first"),
        "“First” is paused in phase “A”…n > 1: true, since n is 2",
    );
    assert_says(after("1 > talk(ann)").why().scene("first"), "paused…The player talks to Ann");
    let ended = after("1 > kill(ann)").why().scene("first");
    let flag = Address::item(&FilePath::new(FileKind::Scene, "first"), "ann").field("on_death");
    assert_eq!(ended.as_ref().unwrap().reasons[0].link, Some(flag));
    assert_says(ended, "“First” has ended: at 0:01.00…Ann is dead");
}

#[test]
fn an_actors_explanation_names_what_controls_it() {
    let routine = r#"routine: [Task(id: "nap", hours: ("22:00", "06:00"), package: Sleep()),
        Task(id: "rest", when: "flag", package: Sit()), Task(id: "work", package: Stand(at: "field.east"))]"#;
    let go = doing(r#"Package(id: "go", role: "ann", package: Travel(to: "field.corner"))"#);
    let cell =
        r#"walls: [Wall(id: "cell", points: [(9, 9), (11, 9), (11, 11), (9, 11)], closed: true)]"#;
    let builder = ProjectBuilder::new()
        .actor("ann", (0, 0), routine)
        .player((-9, 0))
        .scenery(cell)
        .scene("s", &["ann"], "", &go);
    for (cue, answer) in [
        (
            "n = 0",
            "Ann stands at East…Task “Nap” runs from 22:00 to 06:00: the time is 08:00…Task “Rest” runs only if…flag: false…The current task is “Work”",
        ),
        (
            "start_scene(s)",
            "Ann travels to Corner: no path leads there…Scene “S” casts Ann as “Ann”",
        ),
        ("walk(ann, bob)", "Ann travels to Bob: 0.5 m left…A command gave this order"),
        ("start_combat(bob, ann)", "Ann is attacked by Bob"),
        (
            "set_alert(ann, light_alert)",
            "Ann stands and watches…Ann is on light alert: the alert drops in 5 s",
        ),
        ("talk(ann)", "Ann stands still to talk to the player"),
        (
            "teleport(player, field.far)",
            "Ann is shrunk…far from the player: 190 m…The current task is “Work”",
        ),
        ("kill(ann)", "Ann is dead"),
    ] {
        assert_says(builder.check(&format!("0 > {cue} \n 1 ? true")).why().actor("ann"), answer);
    }
}

#[test]
fn two_actors_say_what_keeps_them_from_talking() {
    let chatty =
        |id| format!(r#"routine: [Task(id: "{id}", package: Stand(), conversations: true)]"#);
    let builder = with_chat(ProjectBuilder::new(), "chat", 1)
        .actor("ann", (0, 0), &chatty("a"))
        .actor("bob", (0, 3), &chatty("b"))
        .settings("social: (chance_exterior: 0)")
        .story(
            "s",
            r#"event: Dialogue, nodes: [Quest(id: "any", quest: "chat", when: "not flag")]"#,
        );
    let after = |cue: &str| builder.check(&format!("0 > {cue} \n 0 ? true"));
    for (cue, answer) in [
        ("n = 0", "are free to talk…Ann will next try to start a conversation: in …chance of 0%"),
        (
            "flag = true",
            "do not talk…No story node passes if Ann starts the conversation…Any: “not flag” is false",
        ),
        ("complex_scene(true)", "do not talk…`complex_scene` is on"),
        ("set_alert(bob, disturb)", "do not talk…Bob is alerted"),
        ("teleport(bob, field.far)", "too far apart: 200 m, and the limit is 28.6 m"),
        ("converse(ann, bob)", "in a scene together"),
        ("converse(ann, bob); stop_quest(chat)", "Ann and Bob talked too recently: 120 s left"),
    ] {
        assert_says(after(cue).why().talk("ann", "bob"), answer);
    }
    assert_says(
        after("n = 0").why().talk("ann", "cat"),
        "Cat is not on a task that allows conversations",
    );
}

#[test]
fn a_guard_says_why_it_has_not_seen_the_player() {
    let builder = ProjectBuilder::empty()
        .actor("guard", (0, 0), "")
        .scenery(r#"walls: [Wall(id: "w", points: [(4, 2), (4, 9)])]"#);
    for (place, answer) in [
        (
            (-35, 0),
            "Guard has not seen Player…Detection score: -22 (noticed above -20, seen above 0)…Sight: 0…outside Guard's field of view",
        ),
        ((8, 8), "Sight: 0…Player is behind a wall…Player stands still"),
        ((44, 0), "has not seen Player…out of range: 44 m away, and the range is 42.9 m"),
        ((60, 0), "Guard is shrunk"),
        ((5, 0), "Guard sees Player…Sight: +…5 m away, at light level 50…not hostile"),
    ] {
        assert_says(
            builder.clone().player(place).check("1 ? true").why().sight("guard", "player"),
            answer,
        );
    }
}

#[test]
fn explaining_changes_nothing_and_gives_valid_links_and_plain_numbers() {
    let project = tollgate();
    let cues = random_commands(&project, 7).into_iter().map(|(_, cue)| cue);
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
            check_numbers(&answer.to_string());
        }
    }
    let narrator = Narrator(&project);
    for narration in asked.trace().iter().filter_map(|entry| narrator.narrate(&entry.event)) {
        check_numbers(&narration.text);
    }
    assert!(asked.trace() == left_alone.trace());
}
