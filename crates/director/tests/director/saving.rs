use greenroom_director::{Event, Reason};

use crate::fixture::{Fixture, replace, tollgate, write};

const TOLL: &str = "scenes/the_toll.ron";

fn at_the_toll() -> Fixture {
    let mut fixture = Fixture::new(&tollgate());
    fixture.give("start_quest(toll)");
    fixture
}

fn lines(fixture: &Fixture) -> Vec<(u32, &str)> {
    let entries = fixture.trace.iter();
    entries
        .filter_map(|entry| match &entry.event {
            Event::Line { action, .. } => Some((entry.at.0, &**action)),
            _ => None,
        })
        .collect()
}

fn has(fixture: &Fixture, event: &Event) -> bool {
    fixture.trace.iter().any(|entry| entry.event == *event)
}

fn completed() -> Event {
    Event::SceneEnded { scene: "the_toll".into(), reason: Reason::Completed, actor: None }
}

#[test]
fn the_toll_plays_with_no_world_and_gives_back_every_ticket() {
    let mut fixture = at_the_toll();
    fixture.play(400);
    assert_eq!(lines(&fixture), [(0, "halt"), (60, "protest"), (137, "give_in"), (180, "hurry")]);
    assert!(has(&fixture, &completed()));
    assert!(has(&fixture, &Event::Signal { name: "open_gate".into(), values: Vec::new() }));
    assert!(fixture.stage.orders.is_empty());
}

#[test]
fn an_alert_pauses_the_scene_and_the_cut_line_starts_over() {
    let mut fixture = at_the_toll();
    for (alerted, ticks) in [(false, 9), (true, 100), (false, 60)] {
        fixture.stage.situation.alerted = alerted;
        fixture.play(ticks);
    }
    let actor = Some("bram".into());
    assert!(has(
        &fixture,
        &Event::ScenePaused { scene: "the_toll".into(), reason: Reason::Alert, actor }
    ));
    assert_eq!(lines(&fixture), [(0, "halt"), (110, "halt"), (160, "protest")]);
}

#[test]
fn saved_and_restored_at_every_tick_it_plays_the_same() {
    let mut project = tollgate();
    let rival = r#"Scene(cast: [Role(id: "r", actor: "osk")], repeat_while: "chance(80)", phases: [
        Phase(id: "p", actions: [Dialogue(id: "d", role: "r", text: "So.", then: [Line(id: "l", text: "Oh.")])])])"#;
    write(&mut project, "scenes/rival.ron", rival);
    let mut straight = Fixture::new(&project);
    straight.give("start_quest(toll); start_scene(rival)");
    let mut reloaded = straight.clone();
    for tick in 0..450 {
        assert_eq!(reloaded.reload(&project), "");
        for fixture in [&mut straight, &mut reloaded] {
            fixture.stage.situation.talking = (70..90).contains(&tick);
            fixture.play(1);
        }
    }
    assert!(has(&straight, &completed()));
    assert_eq!(straight.trace, reloaded.trace);
}

#[test]
fn what_a_project_has_gained_elsewhere_changes_nothing() {
    let mut grown = tollgate();
    write(&mut grown, "scenes/aaa.ron", "Scene()");
    write(&mut grown, "quests/aaa.ron", "Quest()");
    write(
        &mut grown,
        "maps/aaa.ron",
        r#"Map(actors: [Actor(id: "aaa", character: "guard", at: (0, 0))])"#,
    );
    replace(&mut grown, "greenroom.ron", r#""gold""#, r#""aaa": Flag(true), "gold""#);
    replace(&mut grown, TOLL, "cast: [", r#"cast: [Role(id: "extra", optional: true),"#);
    replace(
        &mut grown,
        TOLL,
        "phases: [",
        r#"phases: [Phase(id: "new", actions: [Timer(id: "t", seconds: 9)]),"#,
    );
    let mut straight = at_the_toll();
    straight.play(70);
    let mut reloaded = straight.clone();
    assert_eq!(reloaded.reload(&grown), "");
    straight.play(300);
    reloaded.play(300);
    assert_eq!(straight.trace, reloaded.trace);
}

#[test]
fn gained_actions_aliases_and_opening_quests_play() {
    let mut grown = tollgate();
    let aside = r#"Dialogue(id: "aside", role: "captain", text: "Hm."), Package(id: "come_over""#;
    replace(&mut grown, TOLL, r#"Package(id: "come_over""#, aside);
    replace(&mut grown, TOLL, r#"on_end: ""#, r#"on_end: "print(clerk); "#);
    let alias = r#"aliases: [Alias(id: "clerk", fill: Actor("tam"))], stages"#;
    replace(&mut grown, "quests/toll.ron", "stages", alias);
    write(&mut grown, "quests/patch.ron", "Quest(starts_running: true)");
    let mut fixture = at_the_toll();
    fixture.play(70);
    assert_eq!(fixture.reload(&grown), "");
    fixture.play(300);
    assert!(lines(&fixture).contains(&(71, "aside")));
    assert!(has(&fixture, &Event::QuestStarted { quest: "patch".into() }));
    assert!(has(
        &fixture,
        &Event::Print { value: greenroom_director::PortableValue::Text("tam".into()) }
    ));
}

#[test]
fn an_action_that_is_lost_or_changed_does_not_hold_its_scene_up() {
    let timer = r#"Timer(id: "silence", role: "guard", seconds: 2),"#;
    let line = r#"Dialogue(id: "silence", role: "guard", text: "Hm."),"#;
    for (new, outcome) in [("", "no longer exists"), (line, "starts over, since it has changed")] {
        let mut changed = tollgate();
        replace(&mut changed, TOLL, timer, new);
        let mut fixture = at_the_toll();
        fixture.play(110);
        assert_eq!(fixture.reload(&changed), format!("the action `the_toll.silence` {outcome}\n"));
        fixture.play(300);
        assert_eq!(lines(&fixture).contains(&(111, "silence")), new == line);
        assert!(has(&fixture, &completed()) && fixture.stage.orders.is_empty());
    }
}

#[test]
fn stories_and_meetings_are_saved_too() {
    let mut project = tollgate();
    let nodes = r#"Quest(id: "rare", quest: "gossip", hours_until_reset: 0.02),
        Quest(id: "often", quest: "gossip"), Quest(id: "maybe", quest: "gossip", when: "chance(50)")"#;
    let story = format!("Story(event: Dialogue, pick: Shuffle, nodes: [{nodes}])");
    write(&mut project, "story/conversations.ron", &story);
    let mut straight = Fixture::new(&project);
    straight.give("complex_scene(true)");
    let mut reloaded = straight.clone();
    write(&mut project, "story/aaa.ron", "Story(event: Hello)");
    for round in 0..12 {
        let [straight_path, reloaded_path] = [&mut straight, &mut reloaded].map(|fixture| {
            fixture.give(if round % 4 == 0 {
                "converse(wren, tam)"
            } else {
                "converse(osk, edda)"
            });
            let story = fixture.director.program().names.stories.find("conversations").unwrap();
            fixture.director.story_path(story).unwrap().tried.clone()
        });
        assert_eq!(straight_path, reloaded_path);
        for _ in 0..5 {
            assert_eq!(reloaded.reload(&project), "");
            straight.play(15);
            reloaded.play(15);
        }
    }
    assert!(reloaded.director.is_complex_scene());
    assert_eq!(lines(&straight)[0], (58, "lights"));
    assert_eq!(straight.trace, reloaded.trace);
}

#[test]
fn a_cutscene_goes_on_from_a_saved_state_in_a_project_that_has_grown() {
    let mut project = tollgate();
    let scene = r#"Scene(cast: [Role(id: "captain", actor: "hild")],
        phases: [Phase(id: "only", actions: [Cutscene(id: "show", cutscene: "gate_opens")])])"#;
    write(&mut project, "scenes/opening.ron", scene);
    let mut unbroken = Fixture::new(&project);
    unbroken.give("start_scene(opening)");
    unbroken.play(140);
    let mut reloaded = unbroken.clone();
    write(&mut project, "cutscenes/another.ron", r#"Cutscene(name: "A", duration_ticks: 1)"#);
    assert_eq!(reloaded.reload(&project), "");
    let [before, after] = [&unbroken, &reloaded].map(|fixture| {
        let (instance, tick) = fixture.director.showing().unwrap();
        (tick, instance.frame(0.0), instance.frame(140.0))
    });
    assert_eq!(before, after);

    let second_role = r#"cast: [Role(id: "guest", actor: "player"),"#;
    replace(&mut project, "cutscenes/gate_opens.ron", "cast: [", second_role);
    let mut recast = reloaded.clone();
    assert_eq!(recast.reload(&project), "");
    recast.play(1);
    let figures = recast.director.showing().unwrap().0.frame(141.0).cast;
    assert!(figures.len() == 2 && figures[0].visible && figures[0].pose.at.x == 3.0, "{figures:?}");
    recast.play(59);
    assert!(recast.stage.orders.is_empty());

    unbroken.play(60);
    reloaded.play(60);
    assert_eq!(reloaded.trace, unbroken.trace);
    let last = reloaded.trace.last().map(|entry| &entry.event);
    assert!(matches!(last, Some(Event::SceneEnded { reason: Reason::Completed, .. })), "{last:?}");
    assert!(reloaded.stage.orders.is_empty());
}
