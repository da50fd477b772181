//! What each kind of patch does to a game that is under way.

use greenroom_model::{Kind, Symbol};
use greenroom_runtime::{
    Director, ErrorKind, Event, Project, RestoreChangeKind, RestoreReport, Simulation, Value,
};

use crate::{Files, MockStage, TOLL, demo, lines};

const MANIFEST: &str = "greenroom.ron";
const MAP: &str = "maps/tollgate.ron";
const QUEST: &str = "quests/toll.ron";

impl Files {
    /// Applies renames such as `phase the_toll.stare glare`.
    fn renaming(self, commands: &[&str]) -> Self {
        let mut history = greenroom_model::History::new(self.model());
        for command in commands {
            let [kind, old, new] = Vec::from_iter(command.split(' '))[..] else {
                panic!("{command}")
            };
            let symbol = Symbol::new(Kind::named(kind).expect("a kind"), old);
            let edits = history.project().rename(&symbol, new).expect("a rename");
            history.apply("", &edits, None).expect("valid edits");
        }
        Self::of(history.project())
    }

    fn without(mut self, path: &str) -> Self {
        self.0.remove(path).expect("a file");
        self
    }
}

/// A director and a simulation that are given the same commands and patches.
struct Games {
    director: Director,
    stage: MockStage,
    simulation: Simulation,
}

impl Games {
    fn new(project: &Project, commands: &str, ticks: u32) -> Self {
        let simulation = Simulation::new(project, 0, 8.0).expect("an hour");
        let mut games =
            Self { director: Director::new(project, 0), stage: MockStage::default(), simulation };
        games.command(commands);
        games.play(ticks);
        games
    }

    fn command(&mut self, commands: &str) {
        self.director.command(commands).and(self.simulation.command(commands)).expect("commands");
    }

    fn play(&mut self, ticks: u32) -> [Vec<Event>; 2] {
        [
            (0..ticks).flat_map(|_| self.director.step(self.stage.advance())).collect(),
            (0..ticks).flat_map(|_| self.simulation.step()).collect(),
        ]
    }

    fn reload(&mut self, project: &Project) -> [RestoreReport; 2] {
        [self.director.reload(project), self.simulation.reload(project)]
            .map(|it| it.expect("a fit"))
    }

    /// Reloads, and checks that both reports have these lines, among others.
    #[track_caller]
    fn patch(&mut self, files: &Files, expected: &[&str]) {
        for report in self.reload(&files.project()).map(|report| report.to_string()) {
            assert!(expected.iter().all(|line| report.contains(line)), "{report}");
        }
    }

    #[track_caller]
    fn check(&self, condition: &str) {
        let answers = [self.director.ask(condition, &self.stage), self.simulation.ask(condition)];
        assert_eq!(answers, [Ok(Value::Flag(true)), Ok(Value::Flag(true))], "{condition}");
    }
}

fn at_the_toll() -> Games {
    Games::new(&demo(), "start_quest(toll)", 10)
}

fn has(events: &[Event], parts: &[&str]) -> bool {
    events.iter().any(|event| parts.iter().all(|part| event.json().contains(part)))
}

#[test]
fn everything_goes_on_under_its_new_id_even_from_the_export() {
    let renamed = Files::of_demo().renaming(&[
        "phase the_toll.approach arrival",
        "scene the_toll fee",
        "scene fee the_toll",
        "action the_toll.halt stop",
        "action the_toll.roll_up drive_up",
        "role the_toll.carter driver",
        "stage toll.10 15",
        "quest toll gate",
        "variable gold coins",
        "actor osk aaron",
        "marker tollgate.stop_line a_line",
        "map tollgate a_pass",
        "character villager a_villager",
    ]);
    let exported = greenroom_json::export(&renamed.model()).expect("no errors");
    let mut games = at_the_toll();
    games.command("gold = 7; kill(tam)");
    games.play(1);
    games.command("gold = gold + 1; set_stage(toll, 10); teleport(player, tollgate.stop_line)");
    let carter = games.simulation.actor("osk").unwrap().pose;
    for report in games.reload(&Project::from_json(&exported).unwrap()) {
        assert!(report.iter().all(|change| change.kind == RestoreChangeKind::Renamed), "{report}");
        let actor = report.iter().find(|change| change.thing == "actor").unwrap();
        assert_eq!((&*actor.id, actor.new_id.as_deref()), ("osk", Some("aaron")));
    }
    games.check("coins == 7 and stage(gate) == 15 and in_phase(the_toll.arrival)");
    let now = games.simulation.actor("aaron").unwrap().pose;
    assert_eq!((&*now.map, now.x, now.y), ("a_pass", carter.x, carter.y));
    assert!(games.simulation.actor("tam").unwrap().dead);
    for events in games.play(900) {
        assert_eq!(
            lines(&events)[..2],
            ["Five? It was two at harvest!", "Take it, then. Mind the turnips."]
        );
    }
    games.check("coins == 3 and stage(gate) == 20");
    assert!(games.stage.orders.is_empty());
}

#[test]
fn a_scene_whose_phase_is_gone_ends_and_runs_its_on_end() {
    let cut = Files::of_demo().replacing(TOLL, r#"id: "approach""#, r#"id: "other""#);
    let mut games = at_the_toll();
    games.patch(&cut, &["the scene `the_toll` ends, since its phase is gone"]);
    // What is left to do is saved too.
    games.patch(&cut, &[]);
    for events in games.play(1) {
        assert!(has(&events, &["scene_ended", "the_toll", "stopped"]));
    }
    games.check("stage(toll) == 30 and not playing(the_toll)");
    assert!(games.stage.orders.is_empty() && games.stage.engaged.is_empty());
    assert_eq!(games.simulation.actor("bram").unwrap().speech, None);
}

#[test]
fn a_scene_that_is_gone_or_broken_gives_back_its_orders_and_actors() {
    for (files, cause) in [
        (Files::of_demo().without(TOLL), "ends, since it is gone"),
        (Files::of_demo().with(TOLL, "Scene("), "ends, since it has errors"),
    ] {
        let mut games = at_the_toll();
        assert_eq!((games.stage.orders.len(), games.stage.engaged.len()), (2, 3));
        games.patch(&files, &[cause]);
        assert!(games.play(1).iter().all(|events| has(events, &["scene_ended", "the_toll"])));
        assert!(games.stage.orders.is_empty() && games.stage.engaged.is_empty());
        games.check("stage(toll) == 10");
    }
}

#[test]
fn a_changed_walk_is_ordered_again_and_a_removed_line_is_released() {
    let changed = Files::of_demo()
        .replacing(TOLL, "tollgate.stop_line", "tollgate.gate")
        .replacing(TOLL, r#"id: "halt""#, r#"id: "stop""#);
    let mut games = at_the_toll();
    let old_tickets = Vec::from_iter(games.stage.orders.keys().copied());
    games.patch(&changed, &["`the_toll.roll_up` starts over", "`the_toll.halt` no longer exists"]);
    games.stage.log.take();
    assert!(games.play(1).iter().all(|events| has(events, &["\"stop\"", "Hold there"])));
    assert!(games.stage.log.take().iter().any(|order| order.contains("tollgate.gate")));
    assert!(old_tickets.iter().all(|ticket| !games.stage.orders.contains_key(ticket)));
}

#[test]
fn a_role_whose_actor_is_gone_takes_the_new_one() {
    let replaced = Files::of_demo().replacing(MAP, r#"id: "osk""#, r#"id: "zed""#).replacing(
        TOLL,
        r#"actor: "osk""#,
        r#"actor: "zed""#,
    );
    let mut games = at_the_toll();
    games.patch(&replaced, &["the role `the_toll.carter` is now played by `zed`"]);
    assert!(games.play(300).iter().all(|events| has(events, &["\"zed\"", "Five?"])));
    assert!(!games.stage.engaged.contains("osk"));
}

#[test]
fn only_a_variable_that_was_never_set_takes_a_new_starting_value() {
    let changed = Files::of_demo()
        .replacing(MANIFEST, "Number(12)", "Number(20)")
        .replacing(MANIFEST, r#""rumours": Number(0)"#, r#""rumours": Number(5)"#)
        .replacing(MANIFEST, r#""has_vault_key": Flag(false)"#, r#""has_vault_key": Number(2)"#);
    let mut games = Games::new(&demo(), "gold = 12; has_vault_key = true", 1);
    games.patch(&changed, &["`has_vault_key` has its starting value again"]);
    games.check("gold == 12 and rumours == 5 and has_vault_key == 2");
}

#[test]
fn a_quest_whose_stage_is_gone_goes_back_to_the_one_before() {
    let grown = Files::of_demo().replacing(QUEST, "stages: [", "stages: [Stage(number: 15),");
    let mut games = Games::new(&grown.project(), "set_stage(toll, 10); set_stage(toll, 15)", 1);
    games.patch(&Files::of_demo(), &["the quest `toll` goes back to stage 10"]);
    games.check("stage(toll) == 10 and highest_stage(toll) == 10");
}

#[test]
fn a_trigger_an_option_and_an_answer_keep_their_state_through_a_rename() {
    let scene = r#"Scene(phases: [Phase(id: "p", next: Goto("p"), actions: [Choice(id: "c", options: [
        Option(id: "a", text: "A", once: true), Option(id: "b", text: "B")])])])"#;
    let quest = r#"Quest(starts_running: true,
        triggers: [Trigger(id: "t", on: Signal("bell"), once: true, run: "gold = gold + 1")])"#;
    let files = || Files::of_demo().with("scenes/s.ron", scene).with("quests/q.ron", quest);
    let commands = "start_scene(s); signal(bell); set_answer(has_item(osk, 'hat'), true)";
    let mut games = Games::new(&files().project(), commands, 1);
    games.command("choose(s.a)");
    games.play(2);
    games.command("choose(s.b); signal(bell)");
    let swaps = ["option s.a x", "option s.b a", "option s.x b"];
    let others = ["trigger q.t u", "quest q r", "function has_item owns", "actor osk otto"];
    games.patch(&files().renaming(&swaps).renaming(&others), &["`s.a` is now `s.b`"]);
    assert!(games.play(1).iter().all(|events| has(events, &["chosen", "\"a\""])));
    games.check("times_chosen(s.a) == 1 and times_chosen(s.b) == 1 and gold == 13");
    assert_eq!(games.simulation.ask("owns(otto, 'hat')"), Ok(Value::Flag(true)));
}

#[test]
fn the_game_s_own_actors_casting_and_calls_follow_renames() {
    let quest = r#"Quest(aliases: [Alias(id: "one", fill: Actor("tam")), Alias(id: "two", fill: Game)],
        stages: [Stage(number: 1, on_set: "print(join(one, two))")])"#;
    let files = || Files::of_demo().with("quests/q.ron", quest);
    let (mut director, mut stage) = (Director::new(&files().project(), 0), MockStage::default());
    director.add_actor("zed", "Zed").and(director.cast("the_toll", "guard", Some("zed"))).unwrap();
    director.start_quest("q", &[]).and(director.fill_alias("q", "one", None)).unwrap();
    director.step(&mut stage);
    director.fill_alias("q", "two", Some("osk")).unwrap();
    let renames =
        ["alias q.one a", "alias q.two b", "quest q r", "actor osk otto", "role the_toll.guard g"];
    director.reload(&files().renaming(&renames).project()).unwrap();
    director.command("set_stage(r, 1); start_quest(toll)").unwrap();
    let events = director.step(&mut stage);
    assert!(
        has(&events, &["print", "\"otto\""]) && has(&events, &["zed", "Hold there"]),
        "{events:?}"
    );
}

#[test]
fn a_save_follows_a_rename_back_when_it_is_undone_but_not_when_only_its_line_is_deleted() {
    let renames =
        ["variable gold a", "variable a coins", "scene the_toll fee", "phase fee.approach arrival"];
    let renamed = || Files::of_demo().renaming(&renames);
    let mut without_lines = renamed();
    let manifest = Vec::from_iter(without_lines.model().manifest().unwrap().renames.clone());
    for rename in manifest {
        let ids = format!(r#"from: "{}", to: "{}""#, rename.from, rename.to);
        without_lines = without_lines.replacing(MANIFEST, &ids, r#"from: "x", to: "y""#);
    }
    for (files, condition) in [
        (Files::of_demo(), "gold == 99 and in_phase(the_toll.approach)"),
        (Files::of_demo().renaming(&renames[..1]), "a == 99 and in_phase(the_toll.approach)"),
        (
            Files::of_demo().renaming(&["variable gold money", "phase the_toll.approach first"]),
            "money == 99 and in_phase(the_toll.first)",
        ),
        (without_lines, "coins == 99 and in_phase(fee.arrival)"),
    ] {
        let mut games = Games::new(&renamed().project(), "coins = 99; start_quest(toll)", 10);
        games.patch(&files, &[]);
        games.check(condition);
    }
}

#[test]
fn each_word_of_a_waiting_command_follows_only_the_renames_of_its_own_kind() {
    let mut games = at_the_toll();
    games.command("gold = 50; start_quest(fresh_bread); signal(rumours); print('gold')");
    let renames = ["scene fresh_bread loaves", "variable gold coins", "variable rumours heard"];
    games.patch(&Files::of_demo().renaming(&renames), &[]);
    for events in games.play(1) {
        assert!(has(&events, &["signal", "\"rumours\""]) && has(&events, &["print", "\"gold\""]));
    }
    games.check("coins == 50");
}

#[test]
fn an_actor_who_leaves_the_map_keeps_its_alias_only_if_the_game_has_added_it() {
    let quest = r#"Quest(aliases: [Alias(id: "giver", fill: Game, preview: "tam")],
        stages: [Stage(number: 1, on_set: "print(giver)")])"#;
    let files = || Files::of_demo().with("quests/q.ron", quest);
    for (is_added, giver) in [(true, "\"edda\""), (false, "\"tam\"")] {
        let (mut director, mut stage) =
            (Director::new(&files().project(), 0), MockStage::default());
        if is_added {
            director.add_actor("edda", "").unwrap();
        }
        director.start_quest("q", &[("giver", "edda")]).unwrap();
        director.step(&mut stage);
        let patched = files().replacing(MAP, r#"id: "edda""#, r#"id: "other""#).project();
        let report = director.reload(&patched).unwrap().to_string();
        let is_reported = report.contains("the alias `q.giver` is now filled by `tam`");
        assert_eq!((report.is_empty(), is_reported), (is_added, !is_added), "{report}");
        director.command("set_stage(q, 1)").unwrap();
        assert!(has(&director.step(&mut stage), &["print", giver]));
    }
}

#[test]
fn a_cutscene_that_is_gone_ends_and_its_scene_goes_on() {
    let scene = r#"Scene(on_end: "gold = 1",
        phases: [Phase(id: "p", actions: [Cutscene(id: "c", cutscene: "gate_opens")])])"#;
    let files = || Files::of_demo().with("scenes/s.ron", scene);
    let mut games = Games::new(&files().project(), "start_scene(s)", 20);
    let broken = files().with("cutscenes/gate_opens.ron", "Cutscene(");
    games.patch(&broken, &["the cutscene `gate_opens` ends"]);
    assert!(games.director.frame(0.0).is_none() && games.simulation.frame(0.0).is_none());
    assert!(games.play(1).iter().all(|events| has(events, &["cutscene_ended"])));
    games.check("gold == 1");
    assert!(games.stage.orders.is_empty());
}

#[test]
fn a_waiting_command_that_no_longer_fits_is_dropped() {
    let mut games = at_the_toll();
    games.command("start_scene(rumour)");
    games.command("gold = 1");
    let files = Files::of_demo().without("scenes/chatter/rumour.ron");
    games.patch(&files, &["the command `start_scene(rumour)` was waiting"]);
    games.play(1);
    games.check("gold == 1");
}

#[test]
fn a_waiting_command_is_dropped_if_its_id_has_gone_to_another_thing() {
    let mut games = at_the_toll();
    games.command("start_scene(rumour)");
    let files = Files::of_demo()
        .without("scenes/chatter/rumour.ron")
        .with("scenes/spare.ron", "Scene()")
        .renaming(&["scene spare rumour"]);
    games.patch(&files, &["the command `start_scene(rumour)` was waiting"]);
}

#[test]
fn two_reloads_in_a_row_still_tell_who_was_unshrunk() {
    let attic = r#"Map(markers: [Marker(id: "top", at: (7, 7))])"#;
    let files = Files::of_demo().with("maps/attic.ron", attic);
    let mut game = Simulation::new(&files.project(), 0, 8.0).unwrap();
    game.command("teleport(player, attic.top)").unwrap();
    (0..100).for_each(|_| _ = game.step());
    game.reload(&demo()).unwrap();
    let once = game.clone().step();
    game.reload(&demo()).unwrap();
    assert!(has(&once, &["unshrunk"]));
    assert_eq!(game.step(), once);
}

#[test]
fn actors_follow_changes_to_their_maps_and_routines() {
    let yard = |post: &str, idle_at: &str| {
        format!(
            r#"Map(markers: [Marker(id: "west", at: (0, 0)), Marker(id: "east", at: (9, 0))],
                doors: [Door(id: "hatch", at: (0, 5), to: "yard.east")], actors: [
                Actor(id: "ann", character: "man", at: (0, 0), routine: [Task(id: "t", package: Stand(at: "yard.{post}"))]),
                Actor(id: "idle", character: "man", at: {idle_at}),
                Actor(id: "rover", character: "man", at: (1, 1))])"#
        )
    };
    let files = Files(Default::default())
        .with(MANIFEST, r#"Project(format: 1, name: "Yard")"#)
        .with("characters/man.ron", "Character()")
        .with("maps/attic.ron", r#"Map(markers: [Marker(id: "top", at: (7, 7))])"#)
        .with("maps/yard.ron", yard("west", "(2, 2)"));
    let mut game = Simulation::new(&files.project(), 0, 8.0).unwrap();
    let commands = "sneak(ann, true); teleport(rover, attic.top); kill(rover); lock(yard.hatch)";
    game.command(commands).unwrap();
    game.step();
    let patched = files.without("maps/attic.ron").with("maps/yard.ron", yard("east", "(3, 3)"));
    let report = game.reload(&patched.renaming(&["door yard.hatch trap"]).project()).unwrap();
    assert!(report.to_string().contains("`rover` is back where it started"), "{report}");
    (0..200).for_each(|_| _ = game.step());
    let [ann, idle, rover] = ["ann", "idle", "rover"].map(|id| game.actor(id).unwrap());
    assert!(ann.sneaking && ann.pose.x > 8.0, "{ann:?}");
    assert_eq!((idle.pose.x, rover.pose.x, &*rover.pose.map, rover.dead), (3.0, 1.0, "yard", true));
    assert_eq!(game.ask("locked(yard.trap)"), Ok(Value::Flag(true)));
}

#[test]
fn only_a_different_project_id_refuses_a_save_and_the_game_then_plays_on() {
    let project =
        |id: &str| Files::of_demo().replacing(MANIFEST, "name:", &format!("{id} name:")).project();
    let [none, one, other] = ["", r#"project_id: "1","#, r#"project_id: "2","#].map(project);
    let mut games = Games::new(&none, "gold = 3", 1);
    games.reload(&one);
    let errors = [games.director.reload(&other), games.simulation.reload(&other)];
    assert_eq!(errors.map(|error| error.unwrap_err().kind()), [ErrorKind::ForeignSave; 2]);
    games.reload(&none);
    games.check("gold == 3");
}

#[test]
fn the_first_release_s_director_save_follows_renames() {
    let old = greenroom_json::read(include_str!("kept/demo.json")).unwrap();
    let project =
        Files::of(&old).renaming(&["scene the_toll fee", "variable gold coins"]).project();
    let director = Director::restore(&project, include_bytes!("kept/director.save")).unwrap();
    let answer = director.ask("coins == 12 and paused(fee)", &MockStage::default());
    assert_eq!(answer, Ok(Value::Flag(true)));
}

#[test]
fn a_save_is_no_larger_for_what_has_not_been_played() {
    let each =
        |count: usize, item: &dyn Fn(usize) -> String| String::from_iter((0..count).map(item));
    let variables = each(200, &|n| format!(r#""count_{n}": Number({n}),"#));
    let renames =
        each(200, &|n| format!(r#"Rename(kind: "scene", from: "old_{n}", to: "s_{n}"),"#));
    let fields = format!("renames: [{renames}], variables: {{{variables}");
    let mut large = Files::of_demo().replacing(MANIFEST, "variables: {", &fields);
    for n in 0..200 {
        large = large.with(&format!("scenes/s_{n}.ron"), "Scene()");
        large = large.with(&format!("quests/q_{n}.ron"), "Quest()");
    }
    for map in 0..20 {
        let actor = |n| {
            format!(
                r#"Actor(id: "z_{map}_{n}", character: "villager", at: ({n}, 0), routine: [Task(id: "t_{n}", package: Sandbox(radius: 3))]),"#
            )
        };
        large = large
            .with(&format!("maps/z_{map}.ron"), format!("Map(actors: [{}])", each(50, &actor)));
    }
    assert_eq!(large.project().errors(), [""; 0]);
    let [small, large] = [demo(), large.project()].map(|project| {
        let games = Games::new(&project, "start_quest(toll); play_cutscene(gate_opens)", 40);
        [games.director.save().len(), games.simulation.save().len()]
    });
    assert!(large[0] == small[0] && large[1] <= small[1] + 16, "{small:?} {large:?}");
}
