//! The detection score, in both models.

use glam::DVec2;
use greenroom_world::{Spot, Undetectable};

use crate::builder::{ProjectBuilder, actor};

const UNIT: f64 = 0.0142875;
const WALL: &str = r#"walls: [Wall(id: "w", points: [(1, -5), (1, 5)])]"#;
const LOW_WALL: &str = r#"walls: [Wall(id: "w", points: [(1, -5), (1, 5)], low: true)]"#;
const WATER: &str = r#"water: [Water(id: "w", points: [(1, -5), (9, -5), (9, 5), (1, 5)])]"#;
const WALK: &str = "steer(player, 90, false)";
const RUN: &str = "steer(player, 90, true)";
const ATTACK: &str = "start_combat(player, ann)";
const BRAWL: &str = "start_combat(player, bob)";
const SLEEP: &str = "flag = true";

/// Indoors, in a light of 50, Ann (sneak 60) looks at the player (sneak 20), who sneaks.
#[derive(Clone, Copy)]
struct Case {
    units: f64,
    observer: &'static str,
    target: &'static str,
    ground: &'static str,
    scenery: &'static str,
    commands: &'static str,
    /// A fight that starts at the last moment, so that nobody has moved yet.
    fight: &'static str,
}

const BASELINE: Case = Case {
    units: 300.0,
    observer: "",
    target: "sneak: 20, boots: 10",
    ground: "interior: true",
    scenery: "",
    commands: "halt(player)",
    fight: "",
};

impl Case {
    fn builder(self, model: &str) -> ProjectBuilder {
        let nap = r#"routine: [Task(id: "nap", when: "flag", package: Sleep())]"#;
        ProjectBuilder::new()
            .settings(&format!("detection: (model: {model})"))
            .scenery(&format!("{}, {}", self.ground, self.scenery))
            .character("observer", &format!("sneak: 60, {nap}, {}", self.observer))
            .character("target", self.target)
            .actor("ann", (0, 0), r#"character: "observer""#)
            .actor("player", (self.units * UNIT, 0), r#"character: "target""#)
    }

    /// A tick passes, for the player to be on the move, and then all are put back.
    #[track_caller]
    fn check(self, model: &str, score: f64) {
        self.builder(model).check(&format!(
            "0 > sneak(player, true); {}
            0.05 > teleport(player, point({}, 0)); teleport(ann, field.origin); {}
            0.05 ? score(ann, player) > {score} - 0.0001 and score(ann, player) < {score} + 0.0001",
            self.commands,
            self.units * UNIT,
            self.fight,
        ));
    }
}

/// The scores are those of the tests of openmw-oblivion.
#[test]
fn the_thirteen_cases_of_the_game() {
    let cases = [
        (BASELINE, 39),
        (Case { scenery: WALL, ..BASELINE }, -11),
        (Case { units: 0.0, ..BASELINE }, 58),
        (Case { units: 1500.0, ..BASELINE }, -35),
        (Case { units: 1501.0, ..BASELINE }, -100),
        (Case { observer: "blindness: 100", ..BASELINE }, -11),
        (Case { fight: ATTACK, ..BASELINE }, 139),
        (Case { fight: BRAWL, ..BASELINE }, 71),
        (Case { scenery: WATER, ..BASELINE }, 14),
        (Case { commands: WALK, ..BASELINE }, 70),
        (Case { commands: RUN, ..BASELINE }, 79),
        (Case { commands: RUN, scenery: WALL, ..BASELINE }, 28),
        (Case { fight: ATTACK, units: 2000.0, ..BASELINE }, 55),
    ];
    for (case, score) in cases {
        case.check("Oblivion", score.into());
    }
}

#[test]
fn the_rest_of_the_games_equation() {
    let lamp = r#"lights: [Light(id: "l", at: (4.28625, 2), radius: 4, level: 40)]"#;
    let cases = [
        (Case { commands: "sneak(player, false)", ..BASELINE }, 49),
        (Case { ground: "interior: false", ..BASELINE }, 48),
        (Case { target: "sneak: 20, chameleon: 50", ..BASELINE }, 14),
        (Case { target: "invisible: true", fight: ATTACK, ..BASELINE }, -100),
        (Case { observer: "night_eye: true", ..BASELINE }, 95),
        (Case { target: "sneak: 50, boots: 10", commands: WALK, ..BASELINE }, 42),
        (Case { target: "sneak: 75, boots: 10", commands: RUN, ..BASELINE }, 11),
        (Case { scenery: WATER, commands: RUN, ..BASELINE }, 14),
        (Case { scenery: lamp, ..BASELINE }, 61),
        (Case { scenery: LOW_WALL, ..BASELINE }, -11),
        (Case { scenery: LOW_WALL, commands: "sneak(player, false)", ..BASELINE }, 49),
        (Case { units: -300.0, ..BASELINE }, -11),
        (Case { commands: SLEEP, ..BASELINE }, -21),
        // The sum is 0.2, and then −0.92.
        (Case { ground: "interior: true, light: 15", ..BASELINE }, 1),
        (Case { ground: "interior: true, light: 14", ..BASELINE }, 0),
    ];
    for (case, score) in cases {
        case.check("Oblivion", score.into());
    }
}

/// BASE + D × (SKILL + LIGHT + SOUND), worked out from the article.
#[test]
fn the_equation_of_the_article() {
    let sum =
        |base: f64, light: f64, sound: f64| base + 0.8 * (0.5 * (60.0 - 20.0) + light + sound);
    let cases = [
        (BASELINE, sum(-25.0, 70.0, 0.0)),
        (Case { scenery: WALL, ..BASELINE }, sum(-25.0, 0.0, 0.0)),
        (Case { scenery: WATER, ..BASELINE }, sum(-25.0, 25.0, 0.0)),
        (Case { commands: WALK, ..BASELINE }, sum(-25.0, 70.0, 1.6 * 24.0)),
        (Case { commands: RUN, ..BASELINE }, sum(-25.0, 70.0, 1.6 * 1.3 * 24.0)),
        (Case { commands: RUN, scenery: WALL, ..BASELINE }, sum(-25.0, 0.0, 1.3 * 24.0)),
        (
            Case { commands: RUN, target: "sneak: 20, barefoot: true", ..BASELINE },
            sum(-25.0, 70.0, 0.0),
        ),
        (Case { commands: SLEEP, ..BASELINE }, sum(-35.0, 0.0, 0.0)),
        (Case { fight: "start_combat(bob, player)", ..BASELINE }, sum(0.0, 70.0, 0.0)),
        (Case { fight: "start_combat(ann, player)", ..BASELINE }, sum(75.0, 70.0, 0.0)),
        (Case { units: 1501.0, ..BASELINE }, -100.0),
    ];
    for (case, score) in cases {
        case.check("Edwards", score);
    }
}

#[test]
fn a_score_can_be_had_term_by_term_and_for_a_player_imagined_elsewhere() {
    let run = BASELINE.builder("Oblivion").check("0 > sneak(player, true)");
    let (world, ann) = (run.simulation().world(), actor(&run, "ann"));
    let (player, body) = world.player().unwrap();
    let terms = world.score(ann, player).terms.unwrap();
    let tenths =
        [terms.base, terms.sound, terms.sight, terms.skill].map(|term| (term * 10.0).round());
    assert_eq!(tenths, [-250.0, 0.0, 504.0, 140.0]);
    let at = |x| {
        world.score_target(
            ann,
            &world.player_as_target_at(Spot { at: DVec2::new(x, 0.0), ..body.spot }),
        )
    };
    assert_eq!((at(0.0).total, at(30.0).terms), (58.0, Err(Undetectable::OutOfRange)));
}
