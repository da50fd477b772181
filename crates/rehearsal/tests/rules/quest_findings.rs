//! Quests that break through items, cutscenes, doors and escorts, and how findings are explained.

use greenroom_rehearsal::quest::QuestWarningKind;

use crate::builder::{timed, timed_with};
use crate::quest_support::*;

fn inventory(more: &str) -> String {
    format!(
        r#"{more} functions: [Question(id: "has_ring", returns: Flag, preview: "flag"),
            Command(id: "carry", params: [("is_so", Flag)], preview: "flag = is_so")],"#
    )
}

#[test]
fn an_item_that_only_the_project_hands_out_can_be_lost_for_good() {
    let find = trigger("find", r#"Use("field.east")"#, "", "carry(true)");
    let rest = [
        trigger("sell", r#"Talk("bob")"#, "has_ring()", "carry(false)"),
        trigger("give", r#"Talk("ann")"#, "has_ring()", WIN),
    ];
    let quest = |manifest, find: &[String]| {
        with_quest(village().manifest(&inventory(manifest)), STAGES, &[find, &rest].concat())
    };
    let title = "If the player talks to Bob before the first stage, nothing can set stage 20.";
    let report = assert_fault(&quest("", &[once(find.clone())]), title, "list it in `set_by_game`");
    for sound in [
        quest("", std::slice::from_ref(&find)),
        quest(r#"set_by_game: ["flag"],"#, &[once(find.clone())]),
        quest("", &[]),
    ] {
        assert_sound(&sound);
        assert!(passes(&sound.project(), &report.findings[0].playthrough));
    }
}

#[test]
fn a_cutscene_needs_its_whole_cast() {
    let cutscene = format!(
        r#"Cutscene(name: "Crowning", duration_ticks: 20, on_end: "{WIN}", cast: [Role(id: "page", actor: "bob")])"#
    );
    let play =
        trigger("play", r#"Talk("ann")"#, "not showing(crowning)", "play_cutscene(crowning)");
    let quest = with_quest(village(), STAGES, &[play]).file("cutscenes/crowning.ron", &cutscene);
    assert_sound(&quest);
    let title = "If Bob dies before the first stage, nothing can set stage 20.";
    assert_fault(
        &quest.actor("bob", (6, 8), ""),
        title,
        "Cutscene “Crowning” needs Bob, who is dead",
    );
}

#[test]
fn a_one_way_door_is_named_as_the_cause() {
    let pit = r#"Map(markers: [Marker(id: "floor", at: (0, 0)), Marker(id: "rope", at: (2, 0))])"#;
    let well = r#"Map(markers: [Marker(id: "top", at: (0, 0)), Marker(id: "home", at: (9, 0))],
        doors: [Door(id: "well", at: (1, 0), to: "pit.floor")],
        actors: [Actor(id: "player", character: "folk", at: (4, 0))])"#;
    let quest = |more: &[String]| {
        let builder = crate::builder::ProjectBuilder::empty().character("folk", "");
        let home = trigger("home", r#"Use("yard.home")"#, "", WIN);
        let builder = builder.file("maps/pit.ron", pit).file("maps/yard.ron", well);
        with_quest(builder, STAGES, &[&[home], more].concat())
    };
    let title = "If the player goes through the one-way door to Floor before the first stage, nothing can set stage 20.";
    assert_fault(&quest(&[]), title, "The player cannot get to marker “Home”");
    assert_sound(&quest(&[trigger(
        "climb",
        r#"Use("pit.rope")"#,
        "",
        "teleport(player, yard.top)",
    )]));
}

#[test]
fn an_escort_that_only_a_kill_can_end_after_a_fight_gets_a_warning() {
    let lead = r#"Package(id: "lead", role: "ann", package: Escort(who: "player", to: "field.corner", wait_distance: 3))"#;
    let phases = [
        timed("rest", 1.0),
        format!(r#"Phase(id: "road", actions: [{lead}], on_complete: "{WIN}")"#),
    ];
    let first = [timed_with("greet", 1.0, r#"on_complete: "start_scene(walk)""#)];
    let quest = |ann: &str| {
        let builder = village()
            .actor("ann", (0, 4), "")
            .scene(
                "meet",
                &["ann, on_combat: Pause"],
                r#"quest: "q", begin_on_quest_start: true, on_player_left: Pause"#,
                &first,
            )
            .scene("walk", &[ann], r#"quest: "q", on_player_left: Pause"#, &phases);
        with_quest(
            builder,
            TWO_ENDINGS,
            &[trigger("gone", r#"When("dead(ann)")"#, "", "set_stage(q, 90)")],
        )
    };
    let report = assert_sound(&quest("ann"));
    assert_eq!(
        (report.endings.len(), report.warnings[0].kind),
        (2, QuestWarningKind::OnlyByKilling)
    );
    assert!(report.warnings[0].message.starts_with("If the player fights Ann during scene “Walk”"));
    assert_eq!(assert_sound(&quest("ann, on_combat: Pause")).warnings, []);
}

#[test]
fn purchases_that_leave_too_little_are_one_finding_that_names_the_price() {
    let buy =
        |id: &str| format!(r#"id: "{id}", once: true, on_pick: "n = n + 2", next: Goto("shop")"#);
    let phases = [
        choice("shop", "", &[&buy("map"), &buy("stew"), r#"id: "leave""#]),
        choice("toll", "", &[r#"id: "pay", on_pick: "n = n + 2""#]),
        verdict("n <= 4"),
    ];
    let report = rehearse(&monologue(village(), STAGES, &phases));
    let [finding] = &report.findings[..] else { panic!("{:#?}", report.findings) };
    assert!(finding.why.to_string().contains("Phase “Verdict” needs `n <= 4`"), "{}", finding.why);
    assert_eq!(finding.other_causes.len(), 1);
}

#[test]
fn an_ending_that_needs_too_high_a_count_says_how_high_it_gets() {
    let vote = |actor: &str| once(trigger(actor, &format!("Talk({actor:?})"), "", "n = n + 1"));
    let count = trigger(
        "count",
        r#"Use("field.east")"#,
        "",
        "if n >= 3 { set_stage(q, 20) } else { set_stage(q, 90) }",
    );
    let quest = with_quest(village(), TWO_ENDINGS, &[vote("ann"), vote("bob"), count]);
    assert_fault(
        &quest,
        "No playthrough reaches the ending at stage 20.",
        "`n` stays between 0 and 2",
    );
}

#[test]
fn the_advice_names_a_trigger_that_misses_a_death_and_a_default_that_is_not_available() {
    let gone = trigger("gone", r#"When("dead(ann)")"#, "stage(q) == 10", "set_stage(q, 90)");
    let report = rehearse(&errand(village().actor("ann", (0, 4), ""), TWO_ENDINGS, &[gone]));
    let advice = &report.findings[0].advice;
    assert!(
        advice.starts_with("Trigger “Gone” misses this death, since `stage(q) == 10`"),
        "{advice}"
    );

    let options = [
        r#"id: "pay", when: "n > 0", on_pick: "flag = true""#,
        r#"id: "beg", on_pick: "flag = true""#,
    ];
    let phases = [choice("quick", r#"seconds: 5, default: "pay","#, &options), verdict("flag")];
    let advice = &rehearse(&monologue(village(), STAGES, &phases)).findings[0].advice;
    assert!(advice.contains("is not available then, since it needs `n > 0`"), "{advice}");
}

#[test]
fn every_outcome_of_a_die_is_tried_and_the_steps_say_that_luck_decides() {
    let roll = trigger(
        "roll",
        r#"Use("field.east")"#,
        "n == 0",
        "n = random(1, 6); if n < 6 { set_stage(q, 20) }",
    );
    let title =
        "If the player uses East before the first stage, with bad luck, nothing can set stage 20.";
    let report = assert_fault(&with_quest(village(), STAGES, &[roll]), title, "`n` is 6");
    assert_eq!(report.findings[0].playthrough.steps, ["The player uses East, and is unlucky"]);
}

#[test]
fn the_player_leads_a_follower_into_a_region() {
    let routine = r#"essential: true, routine: [Task(id: "heel", package: Follow(who: "player"), when: "flag")]"#;
    let triggers = [
        trigger("recruit", r#"Talk("ann")"#, "", "flag = true"),
        trigger("arrive", r#"Enter("field.yard"), who: "ann""#, "", WIN),
    ];
    let yard = r#"regions: [Region(id: "yard", points: [(20, -5), (30, -5), (30, 5), (20, 5)])]"#;
    assert_sound(&with_quest(
        village().actor("ann", (0, 4), routine).scenery(yard),
        STAGES,
        &triggers,
    ));
}

#[test]
fn actors_meet_only_if_they_have_conversations_and_no_earlier_node_takes_every_meeting() {
    let pair = r#"aliases: [Alias(id: "a", fill: Initiator, preview: "ann"), Alias(id: "b", fill: Target, preview: "bob")]"#;
    let quest = |conversations: bool, weather: &str| {
        let mut builder = with_quest(village(), STAGES, &[]);
        for (actor, x) in [("ann", 0), ("bob", 1)] {
            let task = format!(
                r#"Task(id: "{actor}_stands", package: Stand(), conversations: {conversations})"#
            );
            builder = builder.actor(actor, (x, 4), &format!("essential: true, routine: [{task}]"));
        }
        for (id, commands) in [("weather", "n = 1"), ("secret", WIN)] {
            let scene = format!(
                r#"Scene(quest: "{id}", begin_on_quest_start: true, end_quest_on_end: true, on_end: "{commands}",
                    cast: [Role(id: "a", alias: "a"), Role(id: "b", alias: "b")], phases: [{}])"#,
                timed("talk", 1.0)
            );
            builder = builder.quest(id, pair).file(&format!("scenes/{id}_chat.ron"), &scene);
        }
        let nodes = format!(
            r#"Quest(id: "first", quest: "weather", when: "{weather}"), Quest(id: "second", quest: "secret")"#
        );
        builder.story("chats", &format!("event: Dialogue, nodes: [{nodes}]"))
    };
    assert_sound(&quest(true, "n == 0"));
    let title = "Whatever the player does, nothing can set stage 10.";
    for (faulty, reason) in
        [(quest(true, "true"), "is never chosen"), (quest(false, "n == 0"), "never meet")]
    {
        let report = rehearse(&faulty);
        assert_eq!(titles(&report)[0], title);
        assert!(report.findings[1].why.to_string().contains(reason), "{}", report.findings[1].why);
    }
}
