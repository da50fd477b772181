use greenroom_director::{Event, Reason};

use crate::theatre::{Theatre, replace, tollgate, write};

const TOLL: &str = "scenes/the_toll.ron";

fn at_the_toll() -> Theatre {
    let mut theatre = Theatre::new(&tollgate());
    theatre.give("start_quest(toll)");
    theatre
}

fn lines(theatre: &Theatre) -> Vec<(u32, &str)> {
    let entries = theatre.trace.iter();
    entries
        .filter_map(|entry| match &entry.event {
            Event::Line { action, .. } => Some((entry.at.0, &**action)),
            _ => None,
        })
        .collect()
}

fn has(theatre: &Theatre, event: &Event) -> bool {
    theatre.trace.iter().any(|entry| entry.event == *event)
}

fn completed() -> Event {
    Event::SceneEnded { scene: "the_toll".into(), reason: Reason::Completed, actor: None }
}

#[test]
fn the_toll_plays_with_no_world_and_gives_back_every_ticket() {
    let mut theatre = at_the_toll();
    theatre.play(400);
    assert_eq!(lines(&theatre), [(0, "halt"), (60, "protest"), (137, "give_in"), (180, "hurry")]);
    assert!(has(&theatre, &completed()));
    assert!(has(&theatre, &Event::Signal { name: "open_gate".into(), values: Vec::new() }));
    assert!(theatre.stage.orders.is_empty());
}

#[test]
fn an_alert_pauses_the_scene_and_the_cut_line_starts_over() {
    let mut theatre = at_the_toll();
    for (alerted, ticks) in [(false, 9), (true, 100), (false, 60)] {
        theatre.stage.situation.alerted = alerted;
        theatre.play(ticks);
    }
    let actor = Some("bram".into());
    assert!(has(
        &theatre,
        &Event::ScenePaused { scene: "the_toll".into(), reason: Reason::Alert, actor }
    ));
    assert_eq!(lines(&theatre), [(0, "halt"), (110, "halt"), (160, "protest")]);
}

#[test]
fn saved_and_restored_at_every_tick_it_plays_the_same() {
    let mut project = tollgate();
    let rival = r#"Scene(cast: [Role(id: "r", actor: "osk")], repeat_while: "chance(80)", phases: [
        Phase(id: "p", actions: [Dialogue(id: "d", role: "r", text: "So.", then: [Line(id: "l", text: "Oh.")])])])"#;
    write(&mut project, "scenes/rival.ron", rival);
    let mut straight = Theatre::new(&project);
    straight.give("start_quest(toll); start_scene(rival)");
    let mut reloaded = straight.clone();
    for tick in 0..450 {
        reloaded.reload(&project).unwrap();
        for theatre in [&mut straight, &mut reloaded] {
            theatre.stage.situation.talking = (70..90).contains(&tick);
            theatre.play(1);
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
    reloaded.reload(&grown).unwrap();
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
    let mut theatre = at_the_toll();
    theatre.play(70);
    theatre.reload(&grown).unwrap();
    theatre.play(300);
    assert!(lines(&theatre).contains(&(71, "aside")));
    assert!(has(&theatre, &Event::QuestStarted { quest: "patch".into() }));
    assert!(has(
        &theatre,
        &Event::Print { value: greenroom_director::PortableValue::Text("tam".into()) }
    ));
}

#[test]
fn what_is_lost_or_has_become_something_else_is_refused() {
    let timer = r#"Timer(id: "silence", role: "guard", seconds: 2)"#;
    for new in ["", r#"Dialogue(id: "silence", role: "guard", text: "Hm.")"#] {
        let mut changed = tollgate();
        replace(&mut changed, TOLL, &format!("{timer},"), new);
        let mut theatre = at_the_toll();
        theatre.play(110);
        assert!(theatre.reload(&changed).unwrap_err().to_string().contains("`silence`"));
    }
}

#[test]
fn stories_and_phase_0_are_saved_too() {
    let mut project = tollgate();
    let nodes = r#"Quest(id: "rare", quest: "gossip", hours_until_reset: 0.02),
        Quest(id: "often", quest: "gossip"), Quest(id: "maybe", quest: "gossip", when: "chance(50)")"#;
    let story = format!("Story(event: Dialogue, pick: Shuffle, nodes: [{nodes}])");
    write(&mut project, "story/conversations.ron", &story);
    let mut straight = Theatre::new(&project);
    straight.give("complex_scene(true)");
    let mut reloaded = straight.clone();
    write(&mut project, "story/aaa.ron", "Story(event: Hello)");
    for round in 0..12 {
        let [straight_path, reloaded_path] = [&mut straight, &mut reloaded].map(|theatre| {
            theatre.give(if round % 4 == 0 {
                "converse(wren, tam)"
            } else {
                "converse(osk, edda)"
            });
            let story = theatre.director.program().names.stories.find("conversations").unwrap();
            theatre.director.story_path(story).unwrap().tried.clone()
        });
        assert_eq!(straight_path, reloaded_path);
        for _ in 0..5 {
            reloaded.reload(&project).unwrap();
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
    let mut unbroken = Theatre::new(&project);
    unbroken.give("start_scene(opening)");
    unbroken.play(140);
    let mut reloaded = unbroken.clone();
    write(&mut project, "cutscenes/another.ron", r#"Cutscene(name: "A", duration_ticks: 1)"#);
    reloaded.reload(&project).unwrap();
    let [before, after] = [&unbroken, &reloaded].map(|theatre| {
        let (instance, tick) = theatre.director.showing().unwrap();
        (tick, instance.frame(0.0), instance.frame(140.0))
    });
    assert_eq!(before, after);

    let second_role = r#"cast: [Role(id: "guest", actor: "player"),"#;
    replace(&mut project, "cutscenes/gate_opens.ron", "cast: [", second_role);
    assert!(reloaded.clone().reload(&project).unwrap_err().to_string().contains("gate_opens"));

    unbroken.play(60);
    reloaded.play(60);
    assert_eq!(reloaded.trace, unbroken.trace);
    let last = reloaded.trace.last().map(|entry| &entry.event);
    assert!(matches!(last, Some(Event::SceneEnded { reason: Reason::Completed, .. })), "{last:?}");
    assert!(reloaded.stage.orders.is_empty());
}
