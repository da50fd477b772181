//! Rehearsing whole quests: planted faults are found, and sound designs pass.

use greenroom_model::{FileKind, Kind};
use greenroom_rehearsal::quest::{
    QuestConfig, QuestFindingKind, QuestWarningKind, SearchLimit, rehearse_quests,
};

use crate::builder::{timed, timed_with};
use crate::demo::tollgate;
use crate::quest_support::*;

#[test]
fn the_demo_is_sound_and_reaches_all_of_itself() {
    for quest in ["keepsake", "toll"] {
        let config = QuestConfig { quest: Some(quest.into()), ..QuestConfig::default() };
        let report = rehearse_with(&tollgate(), &config);
        assert!(report.is_sound(), "{:#?} {:?}", report.findings, report.limits);
        assert_eq!(report.unreached, []);
        assert!(report.endings.len() > 1);
    }
}

#[test]
fn an_errand_has_its_shortest_playthrough() {
    let report = assert_sound(&errand(village(), STAGES, &[]));
    let steps = ["The player talks to Ann", "The player uses East", "The player talks to Ann"];
    assert_eq!(report.endings[0].playthrough.steps, steps);
}

#[test]
fn a_quest_giver_who_can_die_needs_an_ending_or_must_be_essential() {
    let mortal = village().actor("ann", (0, 4), "");
    let title = "If Ann dies before the player talks to Ann, nothing can set stage 10.";
    let report = assert_fault(
        &errand(mortal.clone(), STAGES, &[]),
        title,
        "cannot talk to Ann, who is dead",
    );
    let finding = &report.findings[0];
    assert_eq!(finding.advice, "Mark Ann essential, or add an ending for Ann's death.");
    assert_eq!((report.findings.len(), cues(&finding.playthrough)), (1, vec!["kill(ann)"]));

    let mourned = errand(
        mortal,
        TWO_ENDINGS,
        &[trigger("gone", r#"When("dead(ann)")"#, "", "set_stage(q, 90)")],
    );
    assert_eq!(assert_sound(&mourned).endings.len(), 2);
    assert!(passes(&errand(village(), STAGES, &[]).project(), &finding.playthrough));
}

#[test]
fn an_actor_who_is_needed_only_at_the_end_can_be_killed_at_the_start() {
    let last = trigger("report", r#"Talk("bob")"#, "stage(q) == 20", "set_stage(q, 30)");
    let stages = "stages: [Stage(number: 10), Stage(number: 20), Stage(number: 30)]";
    let report = rehearse(&errand(village().actor("bob", (6, 8), ""), stages, &[last]));
    assert_eq!(cues(&report.findings[0].playthrough), ["kill(bob)"]);
}

#[test]
fn a_scene_that_is_cut_short_must_be_able_to_start_again() {
    let talk = |role: &str| {
        let phases = [timed_with("speech", 3.0, r#"on_complete: "set_stage(q, 20)""#)];
        village().scene("chat", &[role], r#"quest: "q""#, &phases)
    };
    let ask = trigger("ask", r#"Talk("ann")"#, "", "start_scene(chat)");
    assert_sound(&with_quest(talk("ann"), STAGES, std::slice::from_ref(&ask)));
    let report = rehearse(&with_quest(talk("ann"), STAGES, &[once(ask)]));
    let expected = [
        "If the player walks away from scene “Chat”, nothing can set stage 20.",
        "If the player fights Ann during scene “Chat”, nothing can set stage 20.",
    ];
    assert_eq!(titles(&report), expected);
    assert!(report.findings[0].why.to_string().contains("Trigger “Ask” works only once"));
}

#[test]
fn a_scene_that_the_player_leaves_behind_is_found() {
    let fields = r#"quest: "q", begin_on_quest_start: true"#;
    let phases = [timed_with("speech", 30.0, r#"on_complete: "set_stage(q, 20)""#)];
    let scene = |more: &str| {
        village().scene("chat", &["ann, on_combat: Pause"], &format!("{fields}, {more}"), &phases)
    };
    let title = "If the player goes through a door during scene “Chat”, nothing can set stage 20.";
    assert_fault(&with_quest(scene(""), STAGES, &[]), title, "");
    assert_sound(&with_quest(scene("on_player_left: Pause"), STAGES, &[]));
}

#[test]
fn one_mix_of_answers_that_leads_nowhere_is_found() {
    let phases = [
        choice("first", "", &[r#"id: "a", on_pick: "flag = true""#, r#"id: "b""#]),
        choice("second", "", &[r#"id: "c", on_pick: "n = 1""#, r#"id: "d""#]),
        verdict("flag or n == 0"),
    ];
    let report = rehearse(&monologue(village(), STAGES, &phases));
    assert_eq!(
        titles(&report),
        ["If the player picks “Well.” in scene “S”, nothing can set stage 20."]
    );
    assert_eq!(cues(&report.findings[0].playthrough), ["choose(s.b)", "choose(s.c)"]);
}

#[test]
fn a_timed_choice_can_lapse() {
    let phases = |fields| {
        [choice("quick", fields, &[r#"id: "go", on_pick: "flag = true""#]), verdict("flag")]
    };
    let report = rehearse(&monologue(village(), STAGES, &phases("seconds: 5,")));
    assert_eq!(
        titles(&report),
        ["If the player only lets the time for a choice run out, nothing can set stage 20."]
    );
    assert_sound(&monologue(village(), STAGES, &phases(r#"seconds: 5, default: "go","#)));
}

fn many_choices(count: usize, yes: impl Fn(usize) -> String) -> Vec<String> {
    let one = |n| {
        choice(
            &format!("p{n}"),
            "",
            &[&format!(r#"id: "yes{n}", {}"#, yes(n)), &format!(r#"id: "no{n}""#)],
        )
    };
    (0..count).map(one).collect()
}

#[test]
fn forty_choices_that_rejoin_are_explored_in_full() {
    for (yes, condition) in
        [("", "true"), ("once: true", "true"), (r#"on_pick: "n = n + 1""#, "n <= 40")]
    {
        let phases = [many_choices(40, |_| yes.to_owned()), vec![verdict(condition)]].concat();
        let report = assert_sound(&monologue(village(), STAGES, &phases));
        assert_eq!(report.unreached(Kind::Option).count(), 0);
        assert!(report.states < 2000, "{}", report.states);
    }
    let phases =
        [many_choices(40, |_| r#"on_pick: "n = n + 1""#.to_owned()), vec![verdict("n < 40")]]
            .concat();
    let report = rehearse(&monologue(village(), STAGES, &phases));
    assert!(cues(&report.findings[0].playthrough).iter().all(|cue| cue.contains("yes")));
    assert_eq!(cues(&report.findings[0].playthrough).len(), 40);
}

#[test]
fn answers_that_only_change_later_lines_do_not_multiply() {
    let line = |n: usize| {
        let line = format!(
            r#"Dialogue(id: "l{n}", role: "ann", text: "So.", when: "times_chosen(no{n}) > 0 and times_chosen(yes{}) > 0")"#,
            (n + 1) % 30
        );
        format!(r#"Phase(id: "after{n}", actions: [{line}])"#)
    };
    let phases =
        [many_choices(30, |_| String::new()), (0..30).map(line).collect(), vec![verdict("true")]]
            .concat();
    let fields = r#"quest: "q", begin_on_quest_start: true, on_player_left: Ignore"#;
    let builder =
        with_quest(village(), STAGES, &[]).scene("s", &["ann, on_combat: Ignore"], fields, &phases);
    assert_eq!(assert_sound(&builder).unreached(Kind::Line).count(), 0);
}

#[test]
fn a_search_that_reaches_its_limit_says_so_and_calls_nothing_sound() {
    let sum = Vec::from_iter((0..30).map(|n| format!("times_chosen(yes{n})"))).join(" + ");
    let phases =
        [many_choices(30, |_| String::new()), vec![verdict(&format!("{sum} >= 0"))]].concat();
    let config = QuestConfig { states: 200, ..QuestConfig::default() };
    let report = rehearse_with(&monologue(village(), STAGES, &phases).project(), &config);
    assert!(matches!(report.limits[..], [SearchLimit::States(_)]) && !report.is_sound());
    assert_eq!((report.findings.len(), report.warnings[0].kind), (0, QuestWarningKind::Limit));
    assert_eq!(report.endings.len(), 1);
}

#[test]
fn what_is_never_reached_is_listed_and_only_an_ending_fails() {
    let phases = [
        choice(
            "ask",
            "",
            &[r#"id: "rich", when: "n > 5", on_pick: "set_stage(q, 10)""#, r#"id: "poor""#],
        ),
        verdict("true"),
    ];
    let line = r#"Phase(id: "p", actions: [Dialogue(id: "hush", role: "ann", text: "Hush.")])"#;
    let builder =
        monologue(village(), STAGES, &phases).scene("unused", &["ann"], r#"quest: "q""#, &[line]);
    let report = assert_sound(&builder);
    let ids = |kind| Vec::from_iter(report.unreached(kind).map(|item| &*item.id));
    let kinds = [Kind::Stage, Kind::File(FileKind::Scene), Kind::Option, Kind::Line];
    assert_eq!(kinds.map(ids), [["q.10"], ["unused"], ["s.rich"], ["unused.hush"]]);

    let title = "No playthrough reaches the ending at stage 90.";
    let report = assert_fault(
        &monologue(village(), TWO_ENDINGS, &phases),
        title,
        "Nothing in the project sets stage 90",
    );
    assert_eq!(report.findings[0].kind, QuestFindingKind::UnreachableEnding { stage: 90 });
}

#[test]
fn an_ending_may_follow_another() {
    let later = trigger("later", r#"Talk("bob")"#, "stage(q) == 20", "set_stage(q, 90)");
    assert_eq!(assert_sound(&errand(village(), TWO_ENDINGS, &[later])).endings.len(), 2);
}

#[test]
fn a_talk_trigger_that_always_comes_first_is_named() {
    let triggers = [
        trigger("hello", r#"Talk("ann")"#, "", "set_stage(q, 10)"),
        trigger("win", r#"Talk("ann")"#, "stage(q) == 10", WIN),
    ];
    let title = "The quest gets no further than stage 10, since nothing can set stage 20.";
    assert_fault(&with_quest(village(), STAGES, &triggers), title, "Trigger “Hello” comes first");
}

#[test]
fn the_game_sets_only_what_the_project_says_it_does() {
    let triggers = [
        trigger("open", r#"When("n >= 3")"#, "", "set_stage(q, 10)"),
        trigger("win", r#"Signal("won")"#, "stage(q) == 10", WIN),
    ];
    let with = |manifest| with_quest(village().manifest(manifest), STAGES, &triggers);
    assert_fault(
        &with(""),
        "Whatever the player does, nothing can set stage 10.",
        "list it in `set_by_game`",
    );
    let title = "The quest gets no further than stage 10, since nothing can set stage 20.";
    assert_fault(&with(r#"set_by_game: ["n"],"#), title, "list it in `sent_by_game`");
    let report = assert_sound(&with(r#"set_by_game: ["n"], sent_by_game: ["won"],"#));
    assert_eq!(cues(&report.endings[0].playthrough), ["n = 3", "signal('won')"]);
}

#[test]
fn the_answers_of_the_game_are_varied_whatever_their_previews_say() {
    for (preview, cue) in [("flag", "flag = true"), ("false", "set_answer(has('key'), true)")] {
        let functions = format!(
            r#"functions: [Question(id: "has", params: [("item", Text)], returns: Flag, preview: "{preview}")],"#
        );
        let phases = [r#"Phase(id: "test", on_start: "if has('key') { set_stage(q, 20) } else { set_stage(q, 90) }")"#.to_owned()];
        let report = assert_sound(&monologue(village().manifest(&functions), TWO_ENDINGS, &phases));
        assert_eq!(cues(&report.endings[0].playthrough), [cue]);
        let report = rehearse(&monologue(
            village().manifest(&functions),
            STAGES,
            &[verdict("not has('key')")],
        ));
        assert_eq!(cues(&report.findings[0].playthrough), [cue]);
    }
}

#[test]
fn chance_comes_out_both_ways() {
    let retry = trigger("try", r#"Use("field.east")"#, "chance(10)", WIN);
    assert_sound(&with_quest(village(), STAGES, &[retry]));
    let title = "If luck is against the player, nothing can set stage 20.";
    assert_fault(&monologue(village(), STAGES, &[verdict("chance(95)")]), title, "");
}

#[test]
fn the_player_waits_for_an_hour_and_for_a_slow_scene() {
    let night = trigger("night", r#"Talk("ann")"#, "hour() > 22 and stage(q) == 10", WIN);
    let builder = with_quest(village(), STAGES, &[night]).scene(
        "slow",
        &[],
        r#"quest: "q", begin_on_quest_start: true, on_end: "set_stage(q, 10)""#,
        &[timed("long", 400.0)],
    );
    let ticking = [timed_with("tick", 2.0, r#"on_start: "flag = not flag""#)];
    let fields = r#"quest: "q", begin_on_quest_start: true, repeat_while: "true""#;
    assert_sound(&builder);
    let early = trigger("night", r#"Talk("ann")"#, "flag and stage(q) == 10", WIN);
    assert_sound(&with_quest(builder.scene("clock", &[], fields, &ticking), STAGES, &[early]));
}

#[test]
fn the_player_walks_round_a_trap_but_not_through_a_wall() {
    let triggers = [
        trigger("trap", r#"Enter("field.yard")"#, "", "set_stage(q, 90)"),
        trigger("loot", r#"Use("field.far")"#, "stage(q) == 0", WIN),
    ];
    assert_eq!(
        assert_sound(&with_quest(village().scenery(YARD), TWO_ENDINGS, &triggers)).endings.len(),
        2
    );
    let vault = r#"walls: [Wall(id: "vault", closed: true, points: [(195, -5), (205, -5), (205, 5), (195, 5)])]"#;
    let walled = with_quest(village().scenery(&format!("{YARD}, {vault}")), TWO_ENDINGS, &triggers);
    assert_fault(
        &walled,
        "No playthrough reaches the ending at stage 20.",
        "The player cannot get to marker “Far”",
    );
}

#[test]
fn the_player_leaves_a_region_goes_indoors_follows_an_escort_and_kills() {
    let escort = r#"Package(id: "lead", role: "ann", package: Escort(who: "player", to: "field.corner", wait_distance: 3))"#;
    let phases = [format!(r#"Phase(id: "walk", actions: [{escort}], on_complete: "n = 3")"#)];
    let triggers = [
        trigger("out", r#"Leave("field.yard")"#, "n == 0", "n = 1"),
        trigger("bed", r#"Use("hut.bed")"#, "n == 1", "n = 2"),
        trigger(
            "back",
            r#"When("distance(player, field.origin) < 2")"#,
            "n == 2",
            "start_scene(lead)",
        ),
        trigger("done", r#"When("n == 3 and dead(bob)")"#, "", WIN),
    ];
    let builder = village().actor("bob", (6, 8), "").scenery(YARD).scene(
        "lead",
        &["ann"],
        r#"quest: "q""#,
        &phases,
    );
    assert_sound(&with_quest(builder, STAGES, &triggers));
}

#[test]
fn a_deadline_that_is_too_short_to_meet_is_found() {
    let race = |seconds| {
        let fields = r#"quest: "q", begin_on_quest_start: true, on_end: "set_stage(q, 90)""#;
        let loot = trigger("loot", r#"Use("field.far")"#, "stage(q) == 0", WIN);
        with_quest(village(), TWO_ENDINGS, &[loot]).scene(
            "fuse",
            &[],
            fields,
            &[timed("burn", seconds)],
        )
    };
    assert_sound(&race(60.0));
    assert_eq!(titles(&rehearse(&race(30.0))), ["No playthrough reaches the ending at stage 20."]);
}

#[test]
fn a_scene_that_keeps_an_actor_is_part_of_the_search() {
    let watch = [r#"Phase(id: "watch", ends: When("flag"))"#];
    let builder = |lever: &str| {
        let other = format!("starts_running: true, triggers: [{lever}]");
        let village = village().quest("watch", &other);
        let fields = r#"quest: "watch", begin_on_quest_start: true, on_player_left: Ignore"#;
        let village = village.scene("guard", &["ann, on_combat: Ignore"], fields, &watch);
        let ask = trigger("ask", r#"Talk("bob")"#, "", "start_scene(chat)");
        with_quest(
            village.scene("chat", &["ann"], r#"quest: "q""#, &[verdict("true")]),
            STAGES,
            &[ask],
        )
    };
    assert_sound(&builder(&trigger("lever", r#"Use("field.east")"#, "", "flag = true")));
    assert_eq!(rehearse(&builder("")).findings[0].kind, QuestFindingKind::DeadEnd);
}

#[test]
fn a_counter_that_the_player_can_raise_for_ever_is_finite() {
    let triggers = [
        trigger("mine", r#"Use("field.east")"#, "", "n = n + 2"),
        trigger("buy", r#"Talk("ann")"#, "n >= 7", WIN),
    ];
    assert_eq!(
        assert_sound(&with_quest(village(), STAGES, &triggers)).endings[0].playthrough.steps.len(),
        5
    );
}

#[test]
fn a_quest_that_nothing_starts_is_started_and_one_that_another_starts_is_not() {
    let win = trigger("win", r#"Talk("ann")"#, "", WIN);
    let later = village().quest("q", &format!("{STAGES}, triggers: [{win}]"));
    assert_eq!(cues(&assert_sound(&later).endings[0].playthrough)[0], "start_quest(q)");
    let triggers = [
        trigger("yes", r#"Talk("bob")"#, "stage(a) == 0", "set_stage(a, 20); start_quest(q)"),
        trigger("no", r#"Use("field.east")"#, "stage(a) == 0", "set_stage(a, 90)"),
    ];
    let chain = later.quest(
        "a",
        &format!("starts_running: true, {TWO_ENDINGS}, triggers: [{}]", triggers.concat()),
    );
    let report = assert_sound(&chain);
    assert_eq!(report.endings[0].playthrough.steps[0], "The player talks to Bob");
    assert_eq!(report.warnings[0].kind, QuestWarningKind::NeverStarts);
}

#[test]
fn an_error_on_the_way_is_a_finding() {
    let slip = trigger("slip", r#"Use("field.corner")"#, "", "set_stage(q, 10); n = 1 / n");
    let report = rehearse(&errand(village(), STAGES, &[slip]));
    assert_eq!(
        titles(&report),
        ["If the player uses Corner, there is an error: a number was divided by zero."]
    );
}

#[test]
fn a_rehearsal_can_be_cancelled_and_does_not_depend_on_the_threads() {
    let (project, config) = (tollgate(), QuestConfig::default());
    assert!(rehearse_quests(&project, &config, &|_| None).is_none());
    let [alone, together] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| rehearse_quests(&project, &config, &|_| Some(())))
    });
    assert_eq!(alone, together);
}
