//! Noticing, seeing and losing, and what hostile characters do about each.

use crate::builder::{ProjectBuilder, body};

/// Detection settings in which only distance counts, out to 20 m. The score is 25 at 0 m, 0 at 5 m,
/// −20 at 9 m, and −50 at 15 m.
const NEARNESS: &str = "max_distance: 10, base: -75, light_mult: 0, sounds_mult: 0, skill_mult: 1";

/// Ann, who hardly moves and has eyes all round, and the player 18 m away.
fn watch(traits: &str, settings: &str) -> ProjectBuilder {
    ProjectBuilder::empty()
        .settings(&format!("detection: ({NEARNESS}, {settings})"))
        .character("person", "sneak: 0")
        .character(
            "guard",
            &format!("sneak: 100, view_degrees: 360, walk_speed: 0.01, run_speed: 0.01, {traits}"),
        )
        .actor("ann", (0, 0), r#"character: "guard", group: "watch""#)
        .player((18, 0))
}

const HOSTILE: &str = "hostile: true";

#[test]
fn awareness_follows_the_thresholds_at_each_interval_and_the_peaceful_do_nothing() {
    watch("", "").check(
        "0 > teleport(player, point(9, 0))
        1 > teleport(player, point(8.8, 0))
        1.2 awareness ann player noticed -19
        2 > teleport(player, point(5, 0))
        3 > teleport(player, point(4.8, 0))
        3 awareness ann player seen 1
        4 > teleport(player, point(8.8, 0))
        6 > teleport(player, point(9, 0))
        6 awareness ann player lost -20
        7 > teleport(player, point(6, 0))
        9 > teleport(player, point(4, 0))
        9 awareness ann player seen 5
        12 > teleport(player, point(10, 0))
        12 awareness ann player lost -25
        22.2 awareness ann player unaware -25
        24 > teleport(player, point(1, 0))
        24 awareness ann player seen 20
        no alert
        no comment",
    );
}

#[test]
fn a_noticed_target_is_forgotten_only_after_an_unbroken_quiet() {
    watch("", "").check(
        "0 > teleport(player, point(7, 0))
        3 > teleport(player, point(12, 0))
        9 > teleport(player, point(7, 0))
        12 > teleport(player, point(12, 0))
        0..22.2 ? awareness(ann, player) == noticed
        22.2 ? awareness(ann, player) == unaware",
    );
}

#[test]
fn in_the_articles_model_noticing_is_enough_to_see_next() {
    watch("", "model: Edwards")
        .check("0 > teleport(player, point(7, 0))\n0 ? awareness(ann, player) == noticed\n0.3 ? awareness(ann, player) == seen");
}

#[test]
fn a_target_out_of_sight_is_lost_whatever_the_score() {
    watch("", "").scenery(r#"walls: [Wall(id: "w", points: [(-1, -5), (-1, 5)])]"#).check(
        "0 > teleport(player, point(2, 0))
        3 > teleport(player, point(-6, 0))
        0..13.2 ? awareness(ann, player) == seen
        13.2 ? awareness(ann, player) == lost",
    );
}

#[test]
fn others_are_scored_only_while_they_sneak_or_fight_and_the_player_scores_nobody() {
    watch("", "").actor("bob", (1, 0), "").check(
        "3 > sneak(bob, true)
        3 awareness ann bob seen 20
        6 > sneak(bob, false)
        6 awareness ann bob unaware 20",
    );
}

#[test]
fn a_hostile_warns_and_turns_then_attacks_then_searches() {
    let run = watch(HOSTILE, "").check(
        "0 > teleport(player, point(0, 7))
        0 alert ann light_alert
        0 ? facing(ann, player) and not searching(ann) and speaking(ann)
        0 comment ann warning false Is someone there?
        3 > teleport(player, point(0, 2))
        3 alert ann danger
        6 > teleport(player, point(0, 14))
        3..30 ? fighting(ann) and fighting(player)
        30 > teleport(player, point(0, 16))
        30 alert ann uber_alert
        30..38 ? not fighting(ann) and searching(ann) and distance(ghost(ann), point(0, 14)) == 0
        38 ? not has_ghost(ann) and distance(interest(ann), point(0, 14)) == 0",
    );
    assert_eq!(body(&run, "ann").speech(), None);
}

#[test]
fn a_sleeper_wakes_at_light_alert() {
    watch(r#"hostile: true, routine: [Task(id: "nap", package: Sleep())]"#, "").check(
        "0 > teleport(player, point(8, 0))
        0..3 ? asleep(ann)
        3 > teleport(player, point(6, 0))
        3 ? not asleep(ann) and alert_level(ann) == light_alert",
    );
}

#[test]
fn a_hostile_attacks_whoever_attacks_its_group_and_never_the_group() {
    let builder = watch(HOSTILE, "")
        .actor("mate", (2, 0), r#"group: "watch""#)
        .actor("thug", (3, 0), "")
        .actor("waif", (2, 1), "");
    builder
        .check("0 > start_combat(thug, waif); sneak(mate, true)\n0..3 ? alert_level(ann) == free");
    builder.check("0 > start_combat(thug, mate)\n0 ? alert_level(ann) == danger and fighting(ann) and facing(ann, thug)");
    builder.check(
        "0 > teleport(waif, point(-2, 9.5)); teleport(mate, point(-2, 8.2)); start_combat(mate, waif)
        0 ? awareness(ann, mate) == noticed and awareness(ann, waif) == unaware
        0 ? alert_level(ann) == uber_alert and distance(interest(ann), waif) == 0 and not fighting(ann)",
    );
    builder.actor("player", (1, 0), r#"group: "watch""#).check("0..3 ? alert_level(ann) == free");
}

#[test]
fn an_attack_ends_with_its_victims_death_or_when_the_victim_escapes_through_a_door() {
    let seen = "0 > teleport(player, point(2, 0))\n0 ? fighting(ann)";
    watch(HOSTILE, "").check(&format!(
        "{seen}\n1 > kill(player)\n1..9 ? not fighting(ann)\n9 ? awareness(ann, player) == unaware"
    ));
    watch(HOSTILE, "").check(&format!("{seen}\n1 > teleport(player, hut.bed)\n1.2..26 ? not fighting(player) and alert_level(ann) == uber_alert"));
}

#[test]
fn a_creature_flees_a_player_that_it_sees() {
    ProjectBuilder::empty()
        .character("deer", "species: Creature")
        .actor("doe", (0, 0), r#"character: "deer""#)
        .player((-5, 0))
        .check(
            "0..3 ? not fleeing(doe)
            3 > teleport(player, point(5, 0))
            3..8 ? fleeing(doe)
            15 ? not fleeing(doe) and distance(doe, player) >= 25",
        );
}

#[test]
fn while_a_cans_bonus_lasts_noticing_does_not_draw_the_interest() {
    let can = "0 > teleport(player, point(0, 18)); throw_decoy(player, point(0, 12))";
    for (time, interest) in [(6, "point(0, 12)"), (12, "player")] {
        watch(HOSTILE, "").check(&format!(
            "{can}
            {time} > teleport(player, point(7, 0))
            {time} ? awareness(ann, player) == noticed and distance(interest(ann), {interest}) == 0"
        ));
    }
}

#[test]
fn finding_a_can_does_not_end_its_bonus() {
    watch(HOSTILE, "").check(
        "0 > teleport(player, point(0, 18)); throw_decoy(player, point(0, 4.5))
        1.15 decoy ann heard
        2.65 decoy ann found
        6 > teleport(player, point(7, 0))
        6 ? awareness(ann, player) == noticed and distance(interest(ann), point(0, 4.5)) < 0.001",
    );
}

#[test]
fn a_hostile_calms_down_beside_an_attacker_once_their_fight_is_stopped() {
    watch(HOSTILE, "").actor("thug", (1, 0), "").check(
        "0 > start_combat(thug, ann)
        0..3 ? alert_level(ann) == danger
        3 > stop_combat(thug)
        3..63 ? not fighting(ann)
        62 ? alert_level(ann) == free",
    );
}

#[test]
fn a_beast_warns_with_a_growl_unless_it_has_words_of_its_own() {
    let own = r#"species: Monster, barks: {"warning": [Line(id: "hiss", text: "Sss.")]}"#;
    for (traits, text) in [("species: Monster", "Grrr."), ("species: Dog", "Grrr."), (own, "Sss.")]
    {
        watch(&format!("{HOSTILE}, {traits}"), "").check(&format!(
            "0 > teleport(player, point(0, 7))\n0 comment ann warning false {text}"
        ));
    }
}
