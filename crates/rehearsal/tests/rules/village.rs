//! Everything at once: a village under random commands.

use std::collections::BTreeSet;

use greenroom_director::Dice;
use greenroom_model::units::Ticks;
use greenroom_rehearsal::{Cue, Narrator, Run};

use crate::builder::ProjectBuilder;
use crate::scenario::log;
use crate::stories::with_chat;

const ACTORS: usize = 16;

fn village() -> ProjectBuilder {
    let day = r#"routine: [
        Task(id: "nap", hours: ("22:00", "06:00"), package: Sleep(at: "hut.bed")),
        Task(id: "round", when: "flag and chance(50)", package: Patrol(route: ["field.corner", "field.porch"])),
        Task(id: "idle", package: Sandbox(radius: 8), conversations: true)]"#;
    let kinds =
        ["", "hostile: true", "", "species: Dog", "", "species: Creature", "", "species: Monster"];
    let mut builder = with_chat(ProjectBuilder::empty(), "chat", 3)
        .settings(
            "social: (chance_exterior: 80, timer_min: 5, timer_max: 9, same_actor_seconds: 20)",
        )
        .story("s", r#"event: Dialogue, pick: Shuffle, nodes: [Quest(id: "n", quest: "chat")]"#)
        .scenery(
            r#"light: 20, lights: [Light(id: "l", at: (9, 9), radius: 9, level: 50)],
            walls: [Wall(id: "w", points: [(5, 2), (5, 14), (17, 14)])]"#,
        )
        .player((-20, 0));
    for (n, traits) in (0..ACTORS as u32).zip(kinds.iter().cycle()) {
        let fields = format!(r#"character: "c{n}", group: "g{}""#, n % 3);
        builder = builder.character(&format!("c{n}"), &format!("{day}, {traits}")).actor(
            &format!("a{n}"),
            (n % 4 * 7, n / 4 * 6),
            &fields,
        );
    }
    builder
}

/// Ten minutes, with a command every two seconds.
fn random_run(seed: u64) -> Run {
    let commands = [
        "run(player, #place)",
        "walk(player, #place)",
        "teleport(player, #place)",
        "teleport(player, field.far)",
        "sneak(player, chance(70))",
        "throw_decoy(player, point(9, 9))",
        "throw_decoy(#a, point(12, 3))",
        "start_combat(#a, player)",
        "stop_combat(player)",
        "disable(#a)",
        "enable(#a)",
        "enable(#a)",
        "talk(#a); end_talk()",
        "set_alert(#a, free)",
        "converse(#a, player)",
        "walk(#a, #place)",
        "flag = not flag",
        "set_clock(hour() + 2)",
        "stop_quest(chat)",
    ];
    let places = ["field.east", "field.corner", "field.porch", "hut.bed", "field.origin"];
    let mut stream = Dice::new(seed).stream();
    let cues = (0..300).map(|n| {
        let actor = format!("a{}", stream.between(0.0, ACTORS as f64) as usize);
        let [command, place] =
            [&commands[..], &places].map(|all| stream.dice().pick(all).expect("there are some"));
        Cue {
            at: Ticks(n * 40),
            text: command.replace("#place", place).replace("#a", &actor).into(),
        }
    });
    let builder = village().seed(seed);
    Run::with_project(&builder.project(), builder.setup, cues).expect("it links")
}

pub fn play_until(run: &mut Run, end: Ticks) {
    while !run.has_played(end) {
        run.step();
    }
}

/// Run this test with `--release` too. A change to the simulation's rules changes the hash.
#[test]
fn a_long_trace_is_the_same_in_every_build() {
    let mut run = random_run(1);
    play_until(&mut run, Ticks(12_000));
    let log = log(&run);
    let kinds: BTreeSet<_> = log.iter().filter_map(|line| line.split(' ').nth(1)).collect();
    for kind in
        ["awareness", "alert", "decoy", "comment", "social", "shrunk", "unshrunk", "scene_paused"]
    {
        assert!(kinds.contains(kind), "the trace has no {kind}");
    }
    let narrated =
        run.trace().iter().filter_map(|entry| Narrator(run.project()).narrate(&entry.event));
    assert_eq!(narrated.count(), log.iter().filter(|line| !line.contains("phase_ended")).count());
    let spots = run.simulation().world().bodies().flat_map(|(_, body)| body.spot.at.to_array());
    let hash = log.iter().fold(Dice::new(0), |hash, line| hash.named(line));
    let hash = spots.fold(hash, |hash, metres| hash.with(metres.to_bits()));
    assert_eq!(format!("{hash:?}"), "Dice(14415941967933601757)");
}

#[test]
fn a_clone_goes_on_as_the_original_does_and_nothing_breaks_the_invariants() {
    for seed in 2..5 {
        let mut run = random_run(seed);
        play_until(&mut run, Ticks(3000));
        let mut clone = run.clone();
        while !run.has_played(Ticks(6000)) {
            run.step();
            let (world, director) = (run.simulation().world(), run.simulation().director());
            let (_, player) = world.player().unwrap();
            for (actor, body) in world.bodies() {
                assert!(!body.is_shrunk() || director.role_of(actor).is_none());
                assert!(!body.is_shrunk() || world.spot_of(body).distance(player.spot) >= 40.0);
                let approached = body
                    .sociability
                    .visitor
                    .and_then(|visitor| world.body(visitor)?.sociability.approach);
                assert_eq!(
                    approached.map(|approach| approach.target),
                    body.sociability.visitor.map(|_| actor)
                );
            }
        }
        play_until(&mut clone, Ticks(6000));
        assert_eq!(run.trace(), clone.trace());
        assert!(!run.has_errors());
    }
}
