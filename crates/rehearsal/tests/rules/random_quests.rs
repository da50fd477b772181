//! Rehearse agrees with a plain enumeration of every path, on small random quests.
//!
//! The enumeration merges nothing and leaves nothing out. It plays the real simulation, tries every
//! move in every state, and tells states apart by all that the generator can change.

use std::collections::{BTreeSet, HashMap};

use greenroom_director::{Dice, Event, RandomStream};
use greenroom_model::definitions::{Map, Scene};
use greenroom_model::{Kind, Project};
use greenroom_rehearsal::quest::{QuestConfig, QuestFindingKind};
use greenroom_rehearsal::{Run, Setup};

use crate::builder::ProjectBuilder;
use crate::quest_support::{rehearse_with, trigger};

const QUESTS: u64 = 60;
const ACTORS: [&str; 2] = ["ann", "bob"];
const SCENES: [&str; 2] = ["one", "two"];
const ENDINGS: [u32; 2] = [30, 40];

struct Generator(RandomStream);

impl Generator {
    fn pick<T: Clone>(&mut self, among: &[T]) -> T {
        self.0.dice().pick(among).expect("there are some").clone()
    }

    fn condition(&mut self) -> String {
        let atoms = [
            "true",
            "true",
            "flag",
            "not flag",
            "n == 0",
            "n >= 1",
            "n == 2",
            "stage(q) == 0",
            "stage(q) == 10",
            "stage(q) >= 10",
            "stage(q) < 20",
            "dead(bob)",
            "not dead(ann)",
            "word == 'pepper'",
            "times_played(one) > 0",
        ];
        let [one, other] = [(); 2].map(|()| self.pick(&atoms));
        self.pick(&[
            one.to_owned(),
            one.to_owned(),
            format!("{one} and {other}"),
            format!("{one} or {other}"),
        ])
    }

    fn fragment(&mut self) -> String {
        let statements = [
            "flag = true",
            "flag = not flag",
            "if n < 2 { n = n + 1 }",
            "n = 0",
            "set_stage(q, 10)",
            "set_stage(q, 20)",
            "set_stage(q, 30)",
            "set_stage(q, 40)",
            "print(0)",
            "print(0)",
        ];
        let ([one, other], condition) =
            ([(); 2].map(|()| self.pick(&statements)), self.condition());
        self.pick(&[
            one.to_owned(),
            format!("{one}; {other}"),
            format!("if {condition} {{ {one} }} else {{ {other} }}"),
        ])
    }

    fn phase(&mut self, position: usize) -> String {
        let option = |own: &mut Self, id: &str| {
            let (once, next) = (
                own.pick(&[false, false, true]),
                own.pick(&["Following", "Following", "End", r#"Goto("p0")"#]),
            );
            let when = own.condition();
            let when = own.pick(&[String::new(), format!("when: {when:?},")]);
            format!(
                r#"Option(id: "{id}{position}", text: "So.", once: {once}, {when} on_pick: {:?}, next: {next})"#,
                own.fragment()
            )
        };
        let options = [option(self, "a"), option(self, "b")].join(",");
        let start_if = self.condition();
        let start_if = self.pick(&[String::new(), format!("start_if: {start_if:?},")]);
        format!(
            r#"Phase(id: "p{position}", {start_if} actions: [Choice(id: "c{position}", options: [{options}])])"#
        )
    }

    fn project(&mut self) -> Project {
        let mut builder = ProjectBuilder::empty().player((1, 0));
        builder = builder.manifest(self.pick(&["", r#"set_by_game: ["word"],"#]));
        let mut triggers = String::new();
        for (actor, scene) in ACTORS.into_iter().zip(SCENES) {
            builder = builder.actor(
                actor,
                (1, 1),
                self.pick(&["", "essential: true", "essential: true"]),
            );
            let fields =
                format!(r#"quest: "q", on_player_left: Ignore, on_end: {:?}"#, self.fragment());
            builder = builder.scene(scene, &[actor], &fields, &[self.phase(0), self.phase(1)]);
            let talk = trigger(
                &format!("talk_{actor}"),
                &format!("Talk({actor:?})"),
                &self.condition(),
                &format!("start_scene({scene})"),
            );
            triggers += &talk.replacen("run:", self.pick(&["run:", "run:", "once: true, run:"]), 1);
        }
        triggers +=
            &trigger("lever", r#"Use("field.origin")"#, &self.condition(), &self.fragment());
        triggers += &trigger(
            "watch",
            &format!("When({:?})", self.condition()),
            &self.condition(),
            &self.fragment(),
        )
        .replacen("run:", "once: true, run:", 1);
        let stages = "Stage(number: 10), Stage(number: 20), Stage(number: 30, ending: Success), Stage(number: 40, ending: Failure)";
        builder
            .quest(
                "q",
                &format!("starts_running: true, stages: [{stages}], triggers: [{triggers}]"),
            )
            .project()
    }
}

/// Everything about a run that the generator can change.
fn state_of(run: &Run) -> String {
    let (simulation, director) = (run.simulation(), run.simulation().director());
    let variables =
        Vec::from_iter(run.program().names.variables.iter().map(|(it, _)| director.variable(it)));
    let asked = ["stage(q)", "times_played(one) > 0", "stage_done(q, 30) or stage_done(q, 40)"];
    let scenes = run.program().names.scenes.iter().map(|(scene, id)| {
        let report = simulation.report(scene);
        let definition = run.project().definition::<Scene>(id).into_iter();
        let choices = definition.flat_map(|own| &own.phases).filter_map(|phase| phase.choice());
        let once = choices.flat_map(|choice| choice.options).filter(|option| option.once);
        let picks = once.map(|own| report.is_some_and(|it| it.times_chosen(own.id.as_str()) > 0));
        let picks = Vec::from_iter(picks);
        (picks, report.and_then(|it| it.live_phase()))
    });
    let fired = ["q.talk_ann", "q.talk_bob", "q.watch"]
        .map(|id| director.trigger_report(id, simulation.world()).is_some_and(|it| it.is_active));
    let dead = Vec::from_iter(simulation.world().bodies().map(|(_, body)| body.dead));
    format!("{:?}", (variables, asked.map(|it| run.ask(it)), Vec::from_iter(scenes), fired, dead))
}

fn has_game_variable(project: &Project) -> bool {
    project.manifest().is_some_and(|manifest| !manifest.set_by_game.is_empty())
}

/// Each move is a list of commands, for one tick each.
fn moves(run: &Run) -> Vec<Vec<String>> {
    let (project, director) = (run.project(), run.simulation().director());
    let mut moves = Vec::new();
    for offer in director.offers() {
        let options = offer.options.iter().filter(|option| option.available);
        moves.extend(options.map(|option| vec![format!("choose({}.{})", offer.scene, option.id)]));
        moves.push(vec!["end_talk()".to_owned()]);
    }
    let map = project.definition::<Map>("field").expect("the map is there");
    for actor in map.actors.iter().filter(|actor| actor.id.as_str() != "player") {
        let id = &actor.id;
        moves.extend((!actor.essential).then(|| vec![format!("kill({id})")]));
        moves.push(vec![format!("start_combat(player, {id})"), "stop_combat(player)".to_owned()]);
        moves.extend(director.conversation().is_none().then(|| vec![format!("talk({id})")]));
    }
    moves.extend(
        director.conversation().is_none().then(|| vec!["interact(field.origin)".to_owned()]),
    );
    if has_game_variable(project) {
        moves.extend(["salt", "pepper"].map(|word| vec![format!("word = '{word}'")]));
    }
    moves
}

/// What is reached on some path, and whether some path comes to a dead end.
fn enumerate(project: &Project) -> (BTreeSet<String>, bool) {
    let (mut pending, mut reached) = (Vec::new(), BTreeSet::new());
    let mut edges = HashMap::<String, BTreeSet<String>>::new();
    let mut can_end = BTreeSet::new();
    let mut play = |mut run: Run, commands: &[String], pending: &mut Vec<Run>| {
        for text in commands {
            run.queue_commands(text).expect("the commands are valid");
            run.step();
        }
        run.step();
        let state = state_of(&run);
        reached.extend(run.trace().iter().filter_map(|entry| match &entry.event {
            Event::Stage { stage, .. } => Some(format!("q.{stage}")),
            Event::SceneStarted { scene } => Some(scene.to_string()),
            Event::Chosen { scene, option, .. } => Some(format!("{scene}.{option}")),
            _ => None,
        }));
        if run.ask("stage_done(q, 30) or stage_done(q, 40)").is_ok_and(|it| it.is_true()) {
            can_end.insert(state.clone());
        }
        pending.push(run);
        state
    };
    let start = Run::new(project, Setup::default()).expect("the project links");
    play(start.clone(), &[], &mut pending);
    if has_game_variable(project) {
        play(start, &["word = 'pepper'".to_owned()], &mut pending);
    }
    while let Some(run) = pending.pop() {
        edges.entry(state_of(&run)).or_insert_with(|| {
            moves(&run).iter().map(|it| play(run.clone(), it, &mut pending)).collect()
        });
    }
    while let Some((state, _)) =
        edges.iter().find(|(it, next)| !can_end.contains(*it) && !next.is_disjoint(&can_end))
    {
        can_end.insert(state.clone());
    }
    (reached, edges.len() > can_end.len())
}

#[test]
fn rehearse_agrees_with_an_enumeration_of_every_path() {
    let count = std::env::var("QUESTS").map_or(QUESTS, |count| count.parse().unwrap());
    let mut verdicts = BTreeSet::new();
    for seed in 0..count {
        let project = Generator(Dice::new(seed).stream()).project();
        let (reached, has_dead_end) = enumerate(&project);
        let report = rehearse_with(&project, &QuestConfig::default());
        assert!(report.is_exhaustive(), "seed {seed}: {:?}", report.limits);
        let compared =
            report.reached.iter().filter(|it| ![Kind::Phase, Kind::Trigger].contains(&it.kind));
        assert_eq!(
            BTreeSet::from_iter(compared.map(|it| it.id.to_string())),
            reached,
            "seed {seed}"
        );
        let has =
            |kind: QuestFindingKind| report.findings.iter().any(|finding| finding.kind == kind);
        assert_eq!(
            has(QuestFindingKind::DeadEnd),
            has_dead_end,
            "seed {seed}: {:#?}",
            report.findings
        );
        for stage in ENDINGS {
            let is_reached = reached.contains(&format!("q.{stage}"));
            assert_eq!(
                report.endings.iter().any(|ending| ending.stage == stage),
                is_reached,
                "seed {seed}"
            );
            assert_eq!(
                has(QuestFindingKind::UnreachableEnding { stage }),
                !is_reached,
                "seed {seed}"
            );
        }
        verdicts.insert((has_dead_end, report.endings.len()));
    }
    assert!(verdicts.len() >= 4, "the quests are too alike: {verdicts:?}");
}
