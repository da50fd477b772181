//! Plays the demo at random, saves, patches the project at random, restores, and plays on.

mod patcher;

use std::collections::BTreeMap;

use greenroom_model::{FileKind, Kind, Symbol};
use greenroom_runtime::{Director, Project, RestoreChangeKind, RestoreReport, Simulation, Value};

use crate::{Files, MockStage, loaded};
use patcher::Patcher;

const SCENE: Kind = Kind::File(FileKind::Scene);
const QUEST: Kind = Kind::File(FileKind::Quest);

/// Commands, with the kind of thing for each `_`.
const COMMANDS: &[(&str, &[Kind])] = &[
    ("start_quest(_)", &[QUEST]),
    ("force_scene(_)", &[SCENE]),
    ("start_scene(_)", &[SCENE]),
    ("play_cutscene(_)", &[Kind::File(FileKind::Cutscene)]),
    ("_ = 7", &[Kind::Variable]),
    ("_ = true", &[Kind::Variable]),
    ("converse(_, _)", &[Kind::Actor, Kind::Actor]),
    ("teleport(player, _); talk(_)", &[Kind::Actor, Kind::Actor]),
    ("teleport(player, _); sneak(player, true)", &[Kind::Marker]),
    ("walk(_, _)", &[Kind::Actor, Kind::Marker]),
    ("throw_decoy(player, _)", &[Kind::Actor]),
    ("start_combat(_, _)", &[Kind::Actor, Kind::Actor]),
    ("kill(_)", &[Kind::Actor]),
    ("lock(_); set_light(_, false)", &[Kind::Door, Kind::Light]),
    ("set_clock(21)", &[]),
];

/// Questions whose answers a patch must not change, as long as their subjects exist.
const QUESTIONS: &[(&str, Kind)] = &[
    ("_", Kind::Variable),
    ("running(_)", QUEST),
    ("times_played(_)", SCENE),
    ("in_phase(_)", Kind::Phase),
    ("done(_)", Kind::Action),
    ("times_chosen(_)", Kind::Option),
    ("stage_done(_)", Kind::Stage),
    ("showing(_)", Kind::File(FileKind::Cutscene)),
    ("dead(_)", Kind::Actor),
    ("locked(_)", Kind::Door),
    ("lit(_)", Kind::Light),
];

#[derive(Clone)]
enum Game {
    Directed(Box<Director>, MockStage),
    Simulated(Box<Simulation>),
}

impl Game {
    /// A command whose random subjects do not fit it is left out.
    fn command(&mut self, text: &str) {
        _ = match self {
            Self::Directed(director, _) => director.command(text),
            Self::Simulated(simulation) => simulation.command(text),
        };
    }

    fn play(&mut self, ticks: usize) -> Vec<String> {
        let events = (0..ticks).flat_map(|_| match self {
            Self::Directed(director, stage) => director.step(stage.advance()),
            Self::Simulated(simulation) => simulation.step(),
        });
        events.map(|event| event.json().to_owned()).collect()
    }

    fn play_at_random(&mut self, patcher: &mut Patcher) {
        for _ in 0..5 {
            let (text, kinds) = *patcher.pick(COMMANDS).expect("a command");
            let fill = |text: String, kind: &Kind| {
                let id = patcher.symbol(*kind).map(|symbol| symbol.id).unwrap_or_default();
                fill_in(&text, &id)
            };
            self.command(&kinds.iter().fold(text.to_owned(), fill));
            self.play(patcher.below(25));
            let offers = match self {
                Self::Directed(director, _) => director.offers(),
                Self::Simulated(simulation) => simulation.offers(),
            };
            for offer in offers {
                let option = patcher.pick(&offer.options).expect("an option");
                self.command(&format!("choose({}.{})", offer.scene, option.id));
            }
        }
    }

    fn save(&self) -> Vec<u8> {
        match self {
            Self::Directed(director, _) => director.save(),
            Self::Simulated(simulation) => simulation.save(),
        }
    }

    fn restore(&mut self, project: &Project) -> RestoreReport {
        let save = self.save();
        let report;
        match self {
            Self::Directed(director, stage) => {
                (**director, report) =
                    Director::restore_with_report(project, &save).expect("a fit");
                // The game follows the renames of its actors, as the manual says.
                let present = |id: &String| {
                    let mut changes =
                        report.iter().filter(|it| it.thing == "actor" && it.id == *id);
                    changes.find_map(|it| it.new_id.clone()).unwrap_or(id.clone())
                };
                stage.engaged = stage.engaged.iter().map(present).collect();
            }
            Self::Simulated(simulation) => {
                (**simulation, report) =
                    Simulation::restore_with_report(project, &save).expect("a fit");
            }
        }
        report
    }

    fn ask(&self, question: &str, subject: &Symbol) -> Option<Value> {
        let id = subject.id.replace('.', if subject.kind == Kind::Stage { ", " } else { "." });
        match self {
            Self::Directed(director, stage) => director.ask(&fill_in(question, &id), stage).ok(),
            Self::Simulated(simulation) => simulation.ask(&fill_in(question, &id)).ok(),
        }
    }
}

/// Replaces the first `_` that is a word of its own.
fn fill_in(text: &str, id: &str) -> String {
    let is_blank = |at: &usize| !text[..*at].ends_with(char::is_alphanumeric);
    let at = text.match_indices('_').map(|(at, _)| at).find(is_blank).expect("a blank");
    format!("{}{id}{}", &text[..at], &text[at + 1..])
}

/// Checks that what still exists has kept its state, unless the report says otherwise.
fn check_kept(before: &Game, after: &Game, patcher: &Patcher, report: &RestoreReport) {
    let is_excused = |old: &Symbol| {
        let mut ended = report.iter().filter(|it| it.kind == RestoreChangeKind::Ended);
        ended.any(|it| match old.kind {
            Kind::Phase => old.split().0 == Some(&it.id),
            kind => kind == Kind::File(FileKind::Cutscene) && *it.id == *old.id,
        })
    };
    for (old, new) in patcher.survivors().filter(|(old, _)| !is_excused(old)) {
        if [Kind::Door, Kind::Light, Kind::Actor].contains(&old.kind) && patcher.has_broken_a_map()
        {
            continue;
        }
        for (question, _) in QUESTIONS.iter().filter(|(_, kind)| *kind == old.kind) {
            let answers = before.ask(question, old).zip(after.ask(question, new));
            assert!(
                answers.as_ref().is_none_or(|(a, b)| a == b),
                "{question} {old} {answers:?}\n{report}"
            );
        }
        if let (Game::Simulated(before), Game::Simulated(after), Kind::Actor) =
            (before, after, old.kind)
            && let Some((was, is)) = before.actor(&old.id).zip(after.actor(&new.id))
            && !was.shrunk
            && !report.iter().any(|it| it.thing == "map" && it.kind == RestoreChangeKind::Dropped)
        {
            assert_eq!((was.pose.x, was.pose.y), (is.pose.x, is.pose.y), "{old}\n{report}");
        }
    }
}

fn play_and_patch(seed: u64, kinds_seen: &mut BTreeMap<String, u32>) {
    let mut patcher = Patcher::new(loaded(), seed);
    let mut project = Files::of(patcher.project()).project();
    let mut game = match seed % 2 {
        0 => Game::Directed(Director::new(&project, seed).into(), MockStage::default()),
        _ => Game::Simulated(Simulation::new(&project, seed, 11.9).expect("an hour").into()),
    };
    game.command("start_quest(toll)");
    for _ in 0..3 {
        game.play_at_random(&mut patcher);
        let (before, mut unpatched) = (game.clone(), game.clone());
        assert_eq!(unpatched.restore(&project).to_string(), "");
        assert_eq!(unpatched.play(20), game.clone().play(20));

        patcher.patch(&String::from_utf8_lossy(&game.save()));
        project = Files::of(patcher.project()).project();
        let report = game.restore(&project);
        report.iter().for_each(|it| *kinds_seen.entry(format!("{:?}", it.kind)).or_default() += 1);
        check_kept(&before, &game, &patcher, &report);

        // A save that is made before the next step has nothing more to report, and loses nothing.
        let mut again = game.clone();
        assert_eq!(again.restore(&project).to_string(), "");
        assert_eq!(again.play(20), game.play(20));
    }
    let empty = [("greenroom.ron", r#"Project(format: 1, name: "Empty", namespace: "tollgate")"#)];
    game.restore(&Project::from_files(empty).expect("a project"));
    game.play(2);
    if let Game::Directed(_, stage) = game {
        assert_eq!(
            (stage.orders, stage.engaged),
            Default::default(),
            "nothing is left on the stage"
        );
    }
}

/// `PATCH_SEEDS` sets the number of games, for a longer search.
#[test]
fn a_game_survives_random_patches() {
    let seeds = std::env::var("PATCH_SEEDS").map_or(24, |count| count.parse().unwrap());
    let mut kinds_seen = BTreeMap::new();
    for seed in 0..seeds {
        println!("seed {seed}");
        play_and_patch(seed, &mut kinds_seen);
    }
    assert_eq!(kinds_seen.len(), 5, "each kind of change comes up: {kinds_seen:?}");
}
