//! A game brings its own actors and places, and times its own lines.

use greenroom_runtime::{
    Director, ErrorKind, Event, EventKind, Pose, Project, Simulation, Ticket, Value,
};

use crate::{Files, MockStage, demo};

/// A project with no map, and so with no actor.
fn bounty() -> Project {
    let files = [
        ("greenroom.ron", r#"Project(format: 1, name: "Bounty", variables: {"gold": Number(3)})"#),
        (
            "quests/bounty.ron",
            r#"Quest(instances: 2, aliases: [Alias(id: "giver", fill: Game)], stages: [Stage(number: 10)],
                triggers: [
                    Trigger(id: "greet", on: Talk("giver"), run: "start_scene(offer)"),
                    Trigger(id: "gone", on: When("disabled(giver)"), run: "set_stage(bounty, 10)"),
                ])"#,
        ),
        (
            "scenes/offer.ron",
            r#"Scene(quest: "bounty", cast: [Role(id: "boss", name: "The boss", alias: "giver")], phases: [
                Phase(id: "pitch", actions: [
                    Dialogue(id: "pay", role: "boss", text: "{gold} coins.", emotion: Happy, seconds: 1,
                        extra: {"event": "vo_pay"}, then: [Line(id: "more", key: "line:42", text: "Well?")]),
                    Choice(id: "reply", role: "boss", options: [
                        Option(id: "yes", text: "Deal.", spoken: true, extra: {"icon": "coin"}),
                    ]),
                ]),
            ])"#,
        ),
        ("text/de.csv", "id,text\noffer.pay,{gold} Münzen.\nrole:offer.boss.name,Der Chef"),
    ];
    let project = Project::from_files(files).expect("a project");
    assert_eq!(project.errors(), [""; 0]);
    project
}

/// A director that is saved and restored before each step.
struct Game {
    project: Project,
    director: Director,
    stage: MockStage,
}

impl Game {
    fn new(project: Project) -> Self {
        Self { director: Director::new(&project, 0), project, stage: MockStage::default() }
    }

    /// A game in which the player talks to the giver of a bounty.
    fn talking_to(project: Project, name: &str) -> Self {
        let mut game = Self::new(project);
        game.director.add_actor("player", "").expect("an actor");
        game.director.add_actor("npc_1", name).expect("an actor");
        game.director.start_quest("bounty", &[("giver", "npc_1")]).expect("a quest");
        game.director.command("interact(npc_1)").expect("a command");
        game
    }

    fn play(&mut self, ticks: u32) -> Vec<Event> {
        let step = |_| {
            self.director =
                Director::restore(&self.project, &self.director.save()).expect("a save");
            self.director.step(self.stage.advance())
        };
        (0..ticks).flat_map(step).collect()
    }

    fn said(&mut self, ticks: u32) -> Vec<String> {
        let said = self.play(ticks).into_iter().filter_map(|event| match event.kind {
            EventKind::Line { actor, name, text, .. } => Some(format!("{actor}, {name}: {text}")),
            EventKind::Error { message, .. } => Some(message),
            _ => None,
        });
        said.collect()
    }

    fn holds(&self, condition: &str) -> bool {
        self.director.ask(condition, &self.stage) == Ok(Value::Flag(true))
    }
}

#[test]
fn an_added_actor_fills_an_alias_and_speaks() {
    assert_eq!(Game::talking_to(bounty(), "Ulf").said(1), ["npc_1, Ulf: 3 coins."]);
    assert_eq!(Game::talking_to(bounty(), "").said(1), ["npc_1, The boss: 3 coins."]);
    let german = bounty().in_language("de").unwrap();
    assert_eq!(Game::talking_to(german, "").said(1), ["npc_1, Der Chef: 3 Münzen."]);
}

#[test]
fn each_instance_has_its_own_actors_and_one_too_many_is_an_error() {
    let mut game = Game::new(bounty());
    for id in ["player", "a", "b", "c"] {
        game.director.add_actor(id, id).unwrap();
    }
    for id in ["a", "b", "c"] {
        game.director.start_quest("bounty", &[("giver", id)]).unwrap();
    }
    game.director.command("talk(b)").unwrap();
    assert_eq!(
        game.said(1),
        ["start_quest: the quest `bounty` is running already", "b, b: 3 coins."]
    );
}

#[test]
fn an_alias_is_filled_again_while_its_quest_runs() {
    let mut game = Game::new(bounty());
    game.director.add_actor("heir", "Heir").unwrap();
    game.director.fill_alias("bounty", "giver", Some("heir")).unwrap();
    assert_eq!(game.said(1), ["fill_alias: the quest `bounty` is not running"]);
    game.director.command("start_quest(bounty)").unwrap();
    game.director.fill_alias("bounty", "giver", Some("heir")).unwrap();
    game.director.command("start_scene(offer)").unwrap();
    assert_eq!(game.said(1), ["heir, Heir: 3 coins."]);
}

#[test]
fn an_actor_that_no_command_could_name_is_refused_with_the_cause() {
    let mut game = Game::new(demo());
    let keyword = game.director.add_actor("if", "").unwrap_err();
    assert_eq!(keyword.to_string(), "`if` is a word of the language");
    game.director.command("spawn(guard, tollgate.well, sentry)").unwrap();
    assert!(game.said(1)[0].ends_with("the game has not added it"));
}

#[test]
fn a_role_keeps_the_actor_that_the_game_gives_it() {
    let mut game = Game::new(demo());
    game.director.add_actor("nan", "Nan").unwrap();
    game.director.cast("yara_asks", "yara", Some("nan")).unwrap();
    game.director.command("start_quest(keepsake); start_scene(yara_asks)").unwrap();
    assert!(game.said(1)[0].starts_with("nan, Nan: Mind"));
    game.director.cast("yara_asks", "yara", None).unwrap();
    game.director.command("stop_scene(yara_asks); start_scene(yara_asks)").unwrap();
    assert!(game.said(1)[0].starts_with("yara, Yara: Mind"));
}

#[test]
fn an_alias_that_the_game_does_not_fill_has_its_preview_actor() {
    let aliases = r#"aliases: [Alias(id: "widow", fill: Game, preview: "edda")], stages: ["#;
    let files = Files::of_demo().replacing("quests/keepsake.ron", "stages: [", aliases);
    let files = files.replacing("scenes/yara_asks.ron", r#"actor: "yara""#, r#"alias: "widow""#);
    let mut game = Game::new(files.project());
    game.director.command("start_quest(keepsake); start_scene(yara_asks)").unwrap();
    assert!(game.said(1)[0].starts_with("edda, Edda: Mind"));
}

#[test]
fn a_removed_actor_counts_as_disabled_and_gives_back_its_orders() {
    let mut game = Game::talking_to(bounty(), "Ulf");
    game.play(1);
    game.director.remove_actor("npc_1").unwrap();
    game.director.command("print(disabled(npc_1))").unwrap();
    game.play(2);
    assert!(
        game.holds("stage(bounty) == 10 and not playing(offer)") && game.stage.orders.is_empty()
    );
    assert_eq!(game.director.command("kill(npc_1)").unwrap_err().kind(), ErrorKind::Code);
    game.director.add_actor("npc_1", "").unwrap();
    assert!(game.holds("not disabled(npc_1)"));
}

#[test]
fn actors_who_come_and_go_leave_nothing_behind() {
    let mut game = Game::talking_to(bounty(), "Ulf");
    game.play(100);
    game.director.remove_actor("npc_1").unwrap();
    game.stage.talking = None;
    game.play(2);
    let size = game.director.save().len();
    for number in 0..500 {
        let id = format!("passer_{number}");
        game.director.add_actor(&id, "Someone").unwrap();
        game.director.command(&format!("print(disabled({id}))")).unwrap();
        game.director.remove_actor(&id).unwrap();
        game.director.step(&mut game.stage);
    }
    assert!(game.director.save().len() < size + 20);
    // The alias still holds the first actor, whose place no other has taken.
    game.director.add_actor("npc_1", "Ulf").unwrap();
    game.director.command("start_scene(offer)").unwrap();
    assert_eq!(game.said(1), ["npc_1, Ulf: 3 coins."]);
}

#[test]
fn a_wrong_id_is_refused_with_its_cause() {
    let mut director = Director::new(&bounty(), 0);
    for (outcome, cause) in [
        (director.add_actor("Npc 1", ""), "`Npc 1` is not an id"),
        (director.add_actor("gold", ""), "the id of a variable"),
        (director.remove_actor("eve"), "no actor `eve`"),
        (director.cast("offer", "clerk", None), "no role `offer.clerk`"),
        (director.cast("order", "boss", None), "no scene `order`"),
        (director.start_quest("bounty", &[("taker", "eve")]), "no alias `bounty.taker`"),
        (director.fill_alias("hunt", "giver", None), "no quest `hunt`"),
    ] {
        let error = outcome.unwrap_err();
        assert!(
            error.kind() == ErrorKind::Argument && error.to_string().contains(cause),
            "{error}"
        );
    }
}

#[test]
fn a_lines_order_has_its_key_name_emotion_and_extra() {
    let mut game = Game::talking_to(bounty(), "Ulf");
    game.play(100);
    game.director.choose("offer", "yes").unwrap();
    game.play(1);
    let mut cutscene = Game::new(demo().in_language("de").unwrap());
    cutscene.director.command("play_cutscene(gate_opens)").unwrap();
    cutscene.play(131);
    let log = [game.stage.log.take(), cutscene.stage.log.take()].concat().join("\n");
    let captain = cutscene.project.actor_name("hild").unwrap();
    for order in [
        r#"key: "offer.pay", name: "Ulf", emotion: Happy, extra: {"event": "vo_pay"}"#,
        r#"key: "line:42", name: "Ulf", emotion: Happy, extra: {}"#,
        r#"key: "offer.yes", name: "Ulf", emotion: Neutral, extra: {"icon": "coin"}"#,
        &format!(r#"key: "gate_opens.order", name: "{captain}""#),
    ] {
        assert!(log.contains(order), "{order} is not in {log}");
    }
}

#[test]
fn the_stage_ends_a_line_late_or_early() {
    let mut game = Game::talking_to(bounty(), "Ulf");
    game.director.let_stage_end_lines(true);
    game.play(1);
    game.stage.orders.insert(Ticket(1), (2000, false));
    assert!(game.said(1999).is_empty() && game.holds("not stalled(offer)"));
    assert_eq!(game.said(1), ["npc_1, Ulf: Well?"]);
    // This stage is done with the second line at once.
    game.play(1);
    assert!(game.holds("choosing(offer)"));
}

#[test]
fn a_line_that_the_stage_holds_can_still_be_skipped() {
    let mut game = Game::talking_to(bounty(), "Ulf");
    game.director.let_stage_end_lines(true);
    game.play(1);
    game.stage.orders.insert(Ticket(1), (2000, false));
    game.play(100);
    game.director.command("skip_line(offer)").unwrap();
    assert_eq!(game.said(1), ["npc_1, Ulf: Well?"]);
}

#[test]
fn a_cutscene_follows_the_games_markers_in_three_dimensions() {
    let files =
        Files::of_demo().replacing("cutscenes/gate_opens.ron", r#"camera_script: "push_in","#, "");
    let project = files.project();
    let (mut mapped, mut moved) = (Game::new(project.clone()), Game::new(project.clone()));
    // The game's level is the map, turned by a quarter and raised.
    let carried = |x: f64, y: f64| (100.0 - y, x);
    for id in ["tollgate.yard", "tollgate.gate", "tollgate.overlook"] {
        let pose = project.marker(id).unwrap();
        let (x, y) = carried(pose.x, pose.y);
        moved.stage.markers.insert(id, Pose::new("tollgate", x, y, pose.facing + 90.0).with_z(7.0));
    }
    mapped.director.command("play_cutscene(gate_opens)").unwrap();
    moved.director.command("play_cutscene(gate_opens)").unwrap();
    for _ in 0..19 {
        let [old, new] = [&mut mapped, &mut moved].map(|game| {
            game.play(10);
            game.director.frame(0.5).unwrap()
        });
        let (eye, actor) =
            (carried(old.view.x, old.view.y), carried(old.cast[0].pose.x, old.cast[0].pose.y));
        let wanted = [eye.0, eye.1, old.view.elevation + 7.0, actor.0, actor.1, 7.0];
        let pose = &new.cast[0].pose;
        let found = [new.view.x, new.view.y, new.view.elevation, pose.x, pose.y, pose.z];
        assert!(
            wanted.iter().zip(found).all(|(a, b)| (a - b).abs() < 1e-6),
            "{wanted:?} {found:?}"
        );
        assert!(((new.view.yaw - old.view.yaw).rem_euclid(360.0) - 90.0).abs() < 1e-6);
    }
}

#[test]
fn a_marker_that_is_out_of_range_is_an_error() {
    let mut game = Game::new(demo());
    game.stage
        .markers
        .insert("tollgate.gate", Pose::new("tollgate", 0.0, 0.0, 0.0).with_z(f64::NAN));
    game.director.command("play_cutscene(gate_opens)").unwrap();
    assert!(game.said(1)[0].contains("out of range"));
}

#[test]
fn chance_in_a_question_varies_from_tick_to_tick() {
    let (mut game, mut simulation) =
        (Game::new(bounty()), Simulation::new(&bounty(), 0, 8.0).unwrap());
    let mut wins = [0, 0];
    for _ in 0..200 {
        game.play(1);
        simulation.step();
        assert_eq!(game.holds("chance(50)"), game.holds("chance(50)"));
        wins[0] += u32::from(game.holds("chance(50)"));
        wins[1] += u32::from(simulation.ask("chance(50)") == Ok(Value::Flag(true)));
    }
    assert!(wins.iter().all(|wins| (70..130).contains(wins)), "{wins:?}");
}
