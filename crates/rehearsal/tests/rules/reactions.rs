//! Every cell of the table of reactions to a can: each species, each sense, each level.

use glam::DVec2;
use greenroom_model::language::AlertLevel::{self, Alert, Danger, Free, UberAlert};
use greenroom_world::Spot;

use crate::builder::{ProjectBuilder, body};
use crate::scenario::log;

#[derive(Clone, Copy, Debug)]
enum Sense {
    Heard,
    Seen,
    Found,
    Hit,
}

/// What Ann, at the origin and facing along x, has done at the tick at which she senses a can.
fn outcome(species: &str, sense: Sense, level: AlertLevel, sees_thrower: bool) -> String {
    // Each throw is over in one tick, and only that sense is left to her.
    let (origin, impact, settings) = match sense {
        Sense::Heard => ((9, 9), (0, 8), "restrictor: 0"),
        Sense::Seen => ((9, 9), (2, -1), "hear_radius: 0"),
        Sense::Found => ((9, 9), (2, -1), "restrictor: 0, hear_radius: 0, in_flight_seconds: 0"),
        Sense::Hit => ((1, -12), (0, 1), "restrictor: 0"),
    };
    let base = if sees_thrower { 500 } else { -500 };
    let time = if matches!(sense, Sense::Found) { 0.1 } else { 0.05 };
    let run = ProjectBuilder::empty()
        .settings(&format!("decoy: (speed: 1000, {settings}), detection: (base: {base})"))
        .character("kind", &format!("species: {species}"))
        .actor("ann", (0, 0), r#"character: "kind""#)
        .player(origin)
        .check(&format!(
            "0 > set_alert(ann, {}); throw_decoy(player, point{impact:?})
            {time} decoy ann {}",
            level.word(),
            format!("{sense:?}").to_lowercase(),
        ));
    let (ann, can) = (body(&run, "ann"), &run.simulation().world().cans()[0]);
    let name = |spot: Spot| if spot == can.origin { "origin" } else { "impact" };
    let faces = |spot: &Spot| {
        (spot.at - ann.spot.at).normalize_or_zero().distance(ann.facing.direction()) < 1e-6
    };
    let comments =
        log(&run).into_iter().filter_map(|line| match line.split(' ').collect::<Vec<_>>()[..] {
            [_, "comment", _, kind, "true", ..] => Some(format!("{kind}_again")),
            [_, "comment", _, kind, ..] => Some(kind.to_owned()),
            _ => None,
        });
    let alertness = &ann.alertness;
    let facts = [
        (alertness.level != level).then(|| alertness.level.word().to_owned()),
        [can.origin, can.position]
            .into_iter()
            .find(faces)
            .map(|spot| format!("faces:{}", name(spot))),
        alertness.interest().map(|spot| format!("interest:{}", name(spot))),
        alertness.ghost.map(|ghost| {
            format!("{}:{}", if ghost.is_shot_at { "shoots" } else { "ghost" }, name(ghost.spot))
        }),
        alertness.tracking.map(|_| "tracks".to_owned()),
        ann.is_fleeing().then(|| "flees".to_owned()),
    ];
    assert_eq!(ann.spot.at, DVec2::ZERO);
    comments.chain(facts.into_iter().flatten()).collect::<Vec<_>>().join(" ")
}

/// Each row holds from its level up to that of the next row.
#[track_caller]
fn check(species: &[&str], sense: Sense, rows: &[(AlertLevel, &str)]) {
    for species in species {
        for &level in AlertLevel::ALL.iter().filter(|level| **level >= rows[0].0) {
            let (_, expected) =
                rows.iter().rfind(|(from, _)| *from <= level).expect("the first row");
            assert_eq!(outcome(species, sense, level, false), *expected, "{species} at {level:?}");
        }
    }
}

const PERSON: &[&str] = &["Human"];
const BEASTS: &[&str] = &["Monster", "Dog"];

#[test]
fn a_person_hears() {
    check(
        PERSON,
        Sense::Heard,
        &[
            (Free, "bait_heard alert faces:impact interest:impact"),
            (Alert, "bait_heard_again interest:impact"),
            (UberAlert, "bait_heard_again faces:impact"),
            (Danger, ""),
        ],
    );
}

#[test]
fn a_person_sees() {
    check(
        PERSON,
        Sense::Seen,
        &[
            (Free, "bait_see uber_alert faces:origin interest:origin"),
            (UberAlert, "bait_see faces:origin interest:origin ghost:origin"),
            (Danger, "bait_see"),
        ],
    );
}

#[test]
fn a_person_at_uber_alert_finds_and_only_looks() {
    assert_eq!(outcome("Human", Sense::Found, UberAlert, false), "bait_found");
}

#[test]
fn a_person_is_hit() {
    check(
        PERSON,
        Sense::Hit,
        &[
            (Free, "bait_hitted danger faces:origin ghost:origin"),
            (Danger, "faces:origin shoots:origin"),
        ],
    );
}

#[test]
fn a_beast_hears() {
    check(
        BEASTS,
        Sense::Heard,
        &[
            (Free, "growl alert faces:impact interest:impact"),
            (Alert, "growl faces:impact interest:impact"),
            (UberAlert, "growl faces:impact"),
            (Danger, ""),
        ],
    );
}

#[test]
fn a_beast_sees() {
    check(
        BEASTS,
        Sense::Seen,
        &[
            (Free, "growl uber_alert faces:impact interest:origin"),
            (UberAlert, "growl faces:impact interest:origin"),
        ],
    );
}

#[test]
fn a_monster_finds_a_threat_and_a_dog_a_scent() {
    check(
        &["Monster"],
        Sense::Found,
        &[(Free, "alert interest:impact"), (Alert, "interest:impact")],
    );
    check(
        &["Dog"],
        Sense::Found,
        &[(Free, "alert interest:origin tracks"), (Alert, "interest:origin tracks")],
    );
}

#[test]
fn a_beast_is_hit() {
    check(
        BEASTS,
        Sense::Hit,
        &[(Free, "growl danger interest:origin"), (Danger, "growl interest:origin")],
    );
}

#[test]
fn a_creature_flees_from_any_of_the_four() {
    for sense in [Sense::Heard, Sense::Seen, Sense::Found, Sense::Hit] {
        check(&["Creature"], sense, &[(Free, "flees")]);
    }
}

#[test]
fn an_actor_who_sees_the_thrower_needs_no_ghost() {
    assert_eq!(
        outcome("Human", Sense::Seen, UberAlert, true),
        "bait_see faces:origin interest:origin"
    );
    assert_eq!(outcome("Human", Sense::Hit, Free, true), "bait_hitted danger faces:origin");
    assert_eq!(outcome("Monster", Sense::Hit, Free, true), "growl danger");
}
