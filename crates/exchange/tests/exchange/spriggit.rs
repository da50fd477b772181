//! A made-up mod, and changes to it.

use std::collections::BTreeMap;

use greenroom_exchange::contract::IfExists;
use greenroom_exchange::plan::{ImportPlan, PlanError, ReportSection};
use greenroom_exchange::spriggit;
use greenroom_model::definitions::{Comment, Line, Next, Phase, ReviewStatus};
use greenroom_model::schema::value_of;
use greenroom_model::{Address, Edit, FilePath, History};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::{apply, assert_tells, errors, project, written};

const SCENE: &str = "scenes/ferryscene.ron";
const SOURCE: &str = "Scenes/FerryScene - 000801_Ferry.esp.yaml";
const TOPIC: &str = "DialogTopics/000810_Ferry.esp";

#[derive(Clone)]
struct Ferry(BTreeMap<String, String>);

impl Ferry {
    fn new() -> Self {
        macro_rules! files {
            ($($path:literal),*) => { [$(($path.to_owned(), include_str!(concat!("ferry/", $path)).to_owned())),*] };
        }
        Self(BTreeMap::from(files![
            "RecordData.yaml",
            "Quests/FerryQuest - 000800_Ferry.esp.yaml",
            "Scenes/FerryScene - 000801_Ferry.esp.yaml",
            "Packages/FerryBoard - 000820_Ferry.esp.yaml",
            "Globals/FerryFare - 000830_Ferry.esp.yaml",
            "DialogTopics/000810_Ferry.esp/RecordData.yaml",
            "DialogTopics/000810_Ferry.esp/Responses/000811_Ferry.esp.yaml",
            "DialogTopics/000810_Ferry.esp/Responses/000812_Ferry.esp.yaml"
        ]))
    }

    /// The mod, with a change to the scene's file.
    #[track_caller]
    fn with(mut self, old: &str, new: &str) -> Self {
        assert!(self.0[SOURCE].contains(old), "{old}");
        self.0.insert(SOURCE.into(), self.0[SOURCE].replacen(old, new, 1));
        self
    }

    fn without(mut self, folder: &str) -> Self {
        self.0.retain(|path, _| !path.starts_with(folder));
        self
    }

    fn and(mut self, path: &str, text: &str) -> Self {
        self.0.insert(path.into(), text.into());
        self
    }

    fn import(&self, into: &mut History, existing: IfExists) -> Result<ImportPlan, PlanError> {
        let files: Vec<_> =
            self.0.iter().map(|(path, text)| (path.clone(), text.clone().into_bytes())).collect();
        Ok(apply(spriggit::import(&files, into.project(), existing)?, into))
    }

    #[track_caller]
    fn imported(&self) -> (History, ImportPlan) {
        let mut history = project(&[]);
        let plan = self.import(&mut history, IfExists::Keep).expect("an import");
        assert_eq!(errors(&history), [""; 0]);
        (history, plan)
    }

    fn refusal(&self) -> String {
        self.import(&mut project(&[]), IfExists::Keep).expect_err("a refusal").0
    }
}

#[track_caller]
fn assert_written(history: &History, file: &str, expected: &[(&str, &str, &str)]) {
    for (item, field, value) in expected {
        assert_eq!(written(history, file, item, field), *value, "{item}.{field}");
    }
}

/// `function` has its parameters after it, and `rest` the comparison.
fn condition(function: &str, rest: &str) -> String {
    let (name, parameters) = function.split_once(' ').unwrap_or((function, ""));
    format!(
        "{{{rest}{}Data: {{MutagenObjectType: {name}ConditionData, {parameters}}}}}",
        if rest.is_empty() { "" } else { ", " }
    )
}

fn with_conditions(field: &str, conditions: &[String]) -> Ferry {
    Ferry::new().with("- Name: Hail", &format!("- {field}: [{}]", conditions.join(", ")))
}

#[test]
fn a_scene_comes_over_one_for_one() {
    let (history, plan) = Ferry::new().imported();
    assert_written(
        &history,
        SCENE,
        &[
            ("", "quest", "ferryquest"),
            ("", "interruptible", "true"),
            ("", "end_quest_on_end", "true"),
            ("", "begin_on_quest_start", ""),
            ("", "on_end", "signal(sf_ferry_fragment_1)"),
            ("old_ferryman", "name", "OldFerryman"),
            ("old_ferryman", "on_death", ""),
            ("old_ferryman", "on_combat", "Pause"),
            ("old_ferryman", "on_dialogue", "Ignore"),
            ("widow", "optional", "true"),
            ("widow", "no_player_talk", "true"),
            ("widow", "on_death", "Ignore"),
            ("widow", "on_observe_combat", "End"),
            ("phase_1", "name", "Hail"),
            ("phase_1", "on_complete", "signal(sf_ferry_fragment_2)"),
            ("phase_2", "ends", "ActionsDoneOr(\"done(action_12)\")"),
            ("action_2", "role", "old_ferryman"),
            ("action_2", "look_at", "player"),
            ("action_2", "face", "true"),
            ("action_2", "through", ""),
            ("action_5", "at", "far_bank"),
            ("action_5", "through", "phase_3"),
            ("action_5", "emotion", "Fear"),
            ("action_12", "seconds", "2.5"),
            ("action_13", "role", "old_ferryman"),
            ("action_13", "repeat", "(3, 6)"),
            ("action_13", "text", "[Line 0ABCDE:Skyrim.esm]"),
            ("action_20", "package", "Custom(name: \"FerryBoard\", done_after: 3)"),
        ],
    );
    assert_written(
        &history,
        "quests/ferryquest.ron",
        &[
            ("", "name", "The Crossing"),
            ("0", "number", "0"),
            ("10", "on_set", "signal(qf_ferry_fragment_0)"),
            ("far_bank", "fill", "Actor(\"far_bank\")"),
        ],
    );
    for words in ["0ABCDE:Skyrim.esm", "FerryBoard", "SF_Ferry.Fragment_1", "`far_bank`"] {
        assert_tells(&plan, ReportSection::StandIn, words);
    }
}

#[test]
fn a_topic_gives_a_line_its_variants_and_further_responses() {
    let (history, _) = Ferry::new().imported();
    assert_written(
        &history,
        SCENE,
        &[
            ("action_2", "text", "No"),
            ("action_2", "emotion", "Anger"),
            ("action_2", "note", "gruffly"),
            ("action_2", "when", ""),
            ("action_2_then_1", "text", "Pay {{first}}: \"five\"."),
            ("action_2_then_1", "emotion", "Neutral"),
            ("action_2_variant_1", "text", "Step aboard."),
            ("action_2_variant_1", "when", "ferryfare == 0"),
            ("action_2_variant_1", "emotion", "Happy"),
        ],
    );
    assert_eq!(written(&history, "greenroom.ron", "", "variables.ferryfare"), "Number(5)");
}

#[test]
fn topics_are_read_as_other_versions_write_them() {
    let race =
        |race| condition(&format!("GetIsRace Race: '{race}:Skyrim.esm'"), "ComparisonValue: 1");
    let inline = format!(
        "FormKey: 000810:ferry.ESP\nResponses:\n\
         - {{FormKey: '000811:Ferry.esp', Conditions: [{}], Responses: [{{Text: 1.50}}]}}\n\
         - {{FormKey: '000812:Ferry.esp', IsDeleted: True, Responses: [{{Text: Gone}}]}}\n\
         - {{FormKey: '000813:Ferry.esp', Conditions: [{}], ResponseData: '000811:Ferry.esp'}}",
        race("000001"),
        race("000002")
    );
    let (history, _) =
        Ferry::new().without(TOPIC).and(&format!("{TOPIC}.yaml"), &inline).imported();
    let [first, second] = [1, 2].map(|race| format!("old_ferryman_is_race_skyrim_00000{race}"));
    assert_written(
        &history,
        SCENE,
        &[
            ("action_2_variant_1", "text", "1.50"),
            ("action_2", "text", "1.50"),
            ("action_2", "when", &format!("{first} == 1 or {second} == 1")),
        ],
    );
    let start = |id| written(&history, "greenroom.ron", "", &format!("variables.{id}"));
    assert_eq!([start(first), start(second)], ["Number(1)", "Number(0)"]);

    let json = |key: u32, words: &str| {
        format!(
            "\u{feff}{{\r\n\t\"FormKey\": \"00081{key}:Ferry.esp\", \"Flags\": {{\"Flags\": [\"Random\"]}},\r\n\
             \t\"PreviousDialog\": \"Null\", \"Responses\": [{{\"Text\": {{\"TargetLanguage\": \"French\", \"Values\": \
             [{{\"Language\": \"English\", \"String\": \"-\"}}, {{\"Language\": \"French\", \"String\": \"{words}\"}}]}}}}]}}"
        )
    };
    let ordered = Ferry::new()
        .without(TOPIC)
        .and(&format!("{TOPIC}/Responses/[10] a.json"), &json(1, r"Apr\u00e8s \ud83d\ude00"))
        .and(&format!("{TOPIC}/Responses/[9] b.json"), &json(2, "Avant"));
    assert_written(
        &ordered.imported().0,
        SCENE,
        &[
            ("action_2", "text", "Après 😀"),
            ("action_2_variant_1", "text", "Avant"),
            ("action_2_variant_1", "when", ""),
            ("action_2_variant_1", "random_group", "group_1"),
            ("action_2", "random_group", "group_1"),
        ],
    );
}

#[test]
fn conditions_are_translated_or_stood_in_for() {
    let quest = "Quest: '000800:Ferry.esp'";
    let widow = "RunOnType: QuestAlias, RunOnTypeIndex: 7";
    let player = "RunOnType: Reference, Reference: '000014:Skyrim.esm'";
    let cases = [
        (format!("GetStage {quest}"), "CompareOperator: LessThan, ComparisonValue: 20", "highest_stage(ferryquest) < 20"),
        (format!("GetStageDone {quest}"), "ComparisonValue: 1.0", "stage_done(ferryquest, 0)"),
        (format!("GetStageDone {quest}, Stage: 45"), "", "not stage_done(ferryquest, 45)"),
        ("GetStageDone Quest: '0000AB:Skyrim.esm', Stage: 5".into(), "CompareOperator: NotEqualTo", "stage_done(quest_skyrim_0000ab, 5)"),
        (format!("GetDead {widow}"), "CompareOperator: GreaterThanOrEqualTo", "true"),
        ("GetDead RunOnType: QuestAlias".into(), "ComparisonValue: 1", "dead(old_ferryman)"),
        ("GetDead RunOnType: QuestAlias, Unknown3: 3".into(), "", "not dead(hero)"),
        ("GetDead RunOnType: Reference, Reference: '000901:Ferry.esp'".into(), "", "not dead(widow)"),
        ("GetDead RunOnType: Reference, Reference: '0000CD:Skyrim.esm'".into(), "", "skyrim_0000cd_dead == 0"),
        (format!("GetDistance {widow}, UseAliases: True, Target: 9"), "CompareOperator: LessThan, ComparisonValue: 1000", "distance(widow, far_bank) < 14.2875"),
        (format!("GetDistance {player}"), "Flags: [ParametersUseAliases], CompareOperator: GreaterThan", "distance(player, old_ferryman) > 0"),
        (format!("GetStage {quest}"), "ComparisonValue: '000830:Ferry.esp'", "highest_stage(ferryquest) == ferryfare"),
        ("Function Function: GetStageDone, ParameterOneRecord: '000800:Ferry.esp', ParameterOneNumber: 2048, ParameterTwoRecord: Null, ParameterTwoNumber: 10".into(), "ComparisonValue: 1", "stage_done(ferryquest, 10)"),
        (format!("GetIsAliasRef {player}, ReferenceAliasIndex: 3"), "ComparisonValue: 1", "true"),
        (format!("GetIsAliasRef {widow}, ReferenceAliasIndex: 3"), "ComparisonValue: 1", "false"),
        (format!("GetIsAliasRef {widow}"), "", "true"),
        (format!("GetIsAliasRef {widow}, ReferenceAliasIndex: 7"), "ComparisonValue: '000830:Ferry.esp'", "1 == ferryfare"),
        ("GetIsAliasRef RunOnType: Reference, Reference: '000901:Ferry.esp', ReferenceAliasIndex: 7".into(), "ComparisonValue: 1", "true"),
        ("GetIsAliasRef RunOnType: Target, ReferenceAliasIndex: 7".into(), "", "target_is_alias_ref_7 == 0"),
        (format!("IsSneaking {player}"), "ComparisonValue: 1", "player_is_sneaking == 1"),
    ];
    for (function, rest, expected) in cases {
        let (history, _) =
            with_conditions("StartConditions", &[condition(&function, rest)]).imported();
        assert_eq!(written(&history, SCENE, "phase_1", "start_if"), expected);
    }
}

#[test]
fn or_binds_tighter_than_and_and_may_trail() {
    let conditions =
        [("A", ""), ("B", "Flags: [OR]"), ("C", ""), ("D", "Flags: [0x1]"), ("E", "Flags: OR")];
    let (history, plan) = with_conditions(
        "StartConditions",
        &conditions.map(|(function, rest)| condition(function, rest)),
    )
    .imported();
    assert_eq!(
        written(&history, SCENE, "phase_1", "start_if"),
        "a == 0 and (b == 0 or c == 0) and (d == 0 or e == 0)"
    );
    assert_tells(&plan, ReportSection::StandIn, "`e` for E()");
    with_conditions("StartConditions", &vec![condition("A", "Flags: [OR]"); 300]).imported();
}

#[test]
fn a_stand_in_ends_a_phase_only_if_its_actions_cannot() {
    let check = |actions: &str, template: &str, form: &str, start: &str| {
        let function = "IsSceneActionComplete Scene: '000801:Ferry.esp', SceneActionIndex: 99";
        let scene = format!(
            "{{FormKey: '000801:Ferry.esp', EditorID: FerryScene, Actions: [{actions}], \
             Phases: [{{CompletionConditions: [{}]}}, {{}}]}}",
            condition(function, "ComparisonValue: 1")
        );
        let package =
            format!("{{FormKey: '000821:Ferry.esp', PackageTemplate: '{template}:Skyrim.esm'}}");
        let (history, _) =
            Ferry::new().and(SOURCE, &scene).and("Packages/a.yaml", &package).imported();
        let variable = "is_scene_action_complete_ferryscene_99";
        assert_written(
            &history,
            SCENE,
            &[("phase_1", "ends", &format!("{form}(\"{variable} == 1\")"))],
        );
        assert_written(&history, "greenroom.ron", &[("", &format!("variables.{variable}"), start)]);
    };
    let (travel, sandbox) = ("016FAA", "01C254");
    let package = "{Type: Package, Packages: ['000821:Ferry.esp']}";
    check("", travel, "When", "Number(1)");
    check("{Type: Dialog}", travel, "When", "Number(1)");
    check("{Type: Timer, EndPhase: 1}", travel, "When", "Number(1)");
    check("{Type: Timer}", travel, "ActionsDoneOr", "Number(0)");
    check(package, travel, "ActionsDoneOr", "Number(0)");
    check(package, sandbox, "ActionsDoneOr", "Number(1)");
}

#[test]
fn a_condition_on_an_action_that_cannot_be_complete_is_reported() {
    // The actions are a missing one, a look, and one that has not begun.
    for index in [99, 5, 20] {
        let function =
            format!("IsSceneActionComplete Scene: '000801:Ferry.esp', SceneActionIndex: {index}");
        let conditions = [condition(&function, "ComparisonValue: 1")];
        let (history, plan) = with_conditions("CompletionConditions", &conditions).imported();
        let ends = format!("ActionsDoneOr(\"is_scene_action_complete_ferryscene_{index} == 1\")");
        assert_written(&history, SCENE, &[("phase_1", "ends", &ends)]);
        assert_tells(&plan, ReportSection::LeftOut, &format!("asks about action {index},"));
    }
}

#[test]
fn odd_scenes_import_and_are_reported() {
    let cases = [
        (Ferry::new().without("Quests"), ReportSection::StandIn, "quests/quest_ferry_000800.ron"),
        (
            Ferry::new().with("Quest: 000800:Ferry.esp", ""),
            ReportSection::StandIn,
            "quests/quest_ferry_000801.ron",
        ),
        (
            Ferry::new().with("EditorID: FerryScene", ""),
            ReportSection::New,
            "scenes/scene_ferry_000801.ron",
        ),
        (
            Ferry::new().with("EditorID: FerryScene", "EditorID: 01../Ferry"),
            ReportSection::New,
            "scenes/scene_01_ferry.ron",
        ),
        (Ferry::new().with("- 0x14", "- 0x114"), ReportSection::LeftOut, "flag 0x100"),
        (
            Ferry::new().with("EndPhase: 2", "EndPhase: 9"),
            ReportSection::LeftOut,
            "action_5 names an impossible range",
        ),
        (
            Ferry::new().with("Seconds: 2.5", "Seconds: -1"),
            ReportSection::LeftOut,
            "0 s in place of -1 s",
        ),
        (Ferry::new().with("ActorID: 0", "ActorID: 3"), ReportSection::StandIn, "the role `hero`"),
        (Ferry::new().with("Index: 13", "Index: 2"), ReportSection::StandIn, "action_2_again"),
    ];
    for (ferry, heading, words) in cases {
        assert_tells(&ferry.imported().1, heading, words);
    }
}

#[test]
fn bad_files_are_refused_with_their_place() {
    let cases = [
        (
            Ferry::new().with("Seconds: 2.5", "Seconds: 2,5"),
            ":58: `TimerSeconds` should be a number, but is `2,5`",
        ),
        (
            Ferry::new().with("Type: Timer", "Type: Radio"),
            ":53: `Type` should be one of Dialog, Package, Timer",
        ),
        (Ferry::new().with("Topic: Null", "Topic: Hello"), ":50: `Topic` should be a form key"),
        (
            Ferry::new().with("Flags:\n- 0x14", "<<<<<<< HEAD\nFlags:\n- 0x14"),
            ":13: this is an unresolved merge conflict",
        ),
        (Ferry::new().with("Actors:", "Phases:"), ":26: `Phases` appears twice"),
        (Ferry::new().and(SOURCE, &"[".repeat(9999)), ":1: this is nested more than 64 deep"),
        (
            Ferry::new().and(SOURCE, &("{a: ".repeat(65) + &"}".repeat(65))),
            ":1: this is nested more than 64 deep",
        ),
        (Ferry::new().and(SOURCE, &"- a\n".repeat(10_001)), ":1: a list may have at most 10000"),
        (
            Ferry::new().and(SOURCE, &String::from_iter((0..501).map(|n| format!("a{n}: 1\n")))),
            ":1: a record may have at most 500",
        ),
        (Ferry::new().and(SOURCE, ""), ":1: this holds no record"),
    ];
    for (ferry, words) in cases {
        assert!(ferry.refusal().starts_with(&format!("{SOURCE}{words}")), "{}", ferry.refusal());
    }
    assert!(Ferry::new().without("Scenes").refusal().contains("no scenes"));
    assert!(
        Ferry::new()
            .and("RecordData.yaml", "GameRelease: Starfield")
            .refusal()
            .contains("Starfield")
    );
}

#[test]
fn importing_again_never_loses_work() {
    let (mut history, _) = Ferry::new().imported();
    let again = Ferry::new().import(&mut history, IfExists::Keep).unwrap();
    assert_eq!(again.edits, []);
    assert_eq!(again.report, [(ReportSection::Unchanged, SCENE.to_owned())]);

    let set = |history: &mut History, file: &str, item: &str, field: &str| {
        let at = Address::item(&FilePath::parse(file).unwrap(), item).field(field);
        history.apply("Set", &[Edit::set(at, "print(1)")], None).unwrap();
    };
    set(&mut history, "quests/ferryquest.ron", "10", "on_set");
    let longer = Ferry::new()
        .with("Seconds: 2.5", "Seconds: 4")
        .with("HeadtrackActorID: 9", "HeadtrackActorID: 3");
    longer.import(&mut history, IfExists::Keep).unwrap();
    assert_written(&history, SCENE, &[("action_12", "seconds", "4"), ("action_5", "at", "hero")]);
    assert_written(
        &history,
        "quests/ferryquest.ron",
        &[("10", "on_set", "print(1)"), ("hero", "fill", "Actor(\"player\")")],
    );

    set(&mut history, SCENE, "phase_3", "on_start");
    let kept = Ferry::new().import(&mut history, IfExists::Keep).unwrap();
    assert_eq!(kept.edits, []);
    assert_tells(&kept, ReportSection::Kept, "changed in the project and in the mod");
    Ferry::new().import(&mut history, IfExists::Replace).unwrap();
    assert_written(
        &history,
        SCENE,
        &[("action_12", "seconds", "2.5"), ("phase_3", "on_start", "")],
    );
    assert_eq!(errors(&history), [""; 0]);
}

#[test]
fn importing_again_keeps_jumps_and_reviews_and_still_updates_the_scene() {
    let (mut history, _) = Ferry::new().imported();
    let at = |item, field| Address::item(&FilePath::parse(SCENE).unwrap(), item).field(field);
    let comments = vec![Comment { author: None, text: "Too gruff".into(), resolved: false }];
    let edits = [
        Edit::set(at("phase_3", Phase::NEXT), value_of(&Next::End)),
        Edit::set(at("action_2", Line::STATUS), value_of(&ReviewStatus::Final)),
        Edit::set(at("action_2", Line::AUDIO), "ferry.wav"),
        Edit::set(at("action_2_then_1", Line::COMMENTS), value_of(&comments)),
    ];
    history.apply("Review", &edits, None).unwrap();
    assert_eq!(Ferry::new().import(&mut history, IfExists::Keep).unwrap().edits, []);
    let check = |history: &History, seconds| {
        let kept = [("phase_3", "next", "End"), ("action_2", "status", "Final")];
        assert_written(history, SCENE, &kept);
        assert_written(history, SCENE, &[("action_2", "audio", "ferry.wav")]);
        assert_written(history, SCENE, &[("action_12", "seconds", seconds)]);
        assert!(written(history, SCENE, "action_2_then_1", "comments").contains("Too gruff"));
    };
    Ferry::new().with("Seconds: 2.5", "Seconds: 4").import(&mut history, IfExists::Keep).unwrap();
    check(&history, "4");
    history.apply("Set", &[Edit::set(at("phase_3", Phase::ON_START), "print(1)")], None).unwrap();
    Ferry::new().import(&mut history, IfExists::Replace).unwrap();
    check(&history, "2.5");
}

#[test]
fn a_line_that_looks_like_a_plural_stays_text() {
    let topic = "FormKey: 000810:Ferry.esp\nResponses:\n\
        - {FormKey: '000811:Ferry.esp', Responses: [{Text: '{a, plural, one {b} other {#}}!'}]}";
    let (history, _) = Ferry::new().without(TOPIC).and(&format!("{TOPIC}.yaml"), topic).imported();
    assert_written(&history, SCENE, &[("action_2", "text", "{{a, plural, one {b} other {#}}}!")]);
}

#[test]
fn many_new_variables_leave_the_old_ones_and_their_comments_alone() {
    let conditions = Vec::from_iter((0..40).map(|n| condition(&format!("A{n}"), "")));
    let commented = "{\n  // Coins.\n  \"gold\": Number(1.50), // Few.\n}";
    for (table, kept) in [
        ("{}", "{"),
        ("{\"gold\": Number(1.50)}", "Number(1.50),"),
        (commented, commented.trim_end_matches('}')),
    ] {
        let (file, before) =
            (FilePath::project(), format!("Project(format: 1, name: \"P\", variables: {table})"));
        let mut history = project(&[("greenroom.ron", &before)]);
        with_conditions("StartConditions", &conditions)
            .import(&mut history, IfExists::Keep)
            .unwrap();
        assert_eq!(errors(&history), [""; 0]);
        let text = |history: &History| {
            history.project().file(&file).unwrap().document().unwrap().text().to_owned()
        };
        assert!(
            text(&history).contains(kept) && text(&history).contains("  \"a9\": Number(0),\n"),
            "{}",
            text(&history)
        );
        history.undo();
        assert_eq!(text(&history), before);
    }
}

#[test]
fn what_the_project_has_is_used_or_avoided() {
    let mut history = project(&[
        ("characters/ferryscene.ron", "Character()"),
        (
            "maps/river.ron",
            r#"Map(actors: [Actor(id: "widow", character: "ferryscene", at: (0, 0))])"#,
        ),
    ]);
    let plan = Ferry::new().import(&mut history, IfExists::Keep).unwrap();
    assert_tells(&plan, ReportSection::New, "scenes/ferryscene_2.ron");
    assert_tells(&plan, ReportSection::StandIn, "own actor `widow`");
    assert_eq!(errors(&history), [""; 0]);
    history.undo();
    assert_eq!(history.project().files().count(), 3);
}

#[test]
fn unused_topics_and_translations_are_reported() {
    let topic = "FormKey: 000900:Ferry.esp\nResponses:\n- FormKey: 000901:Ferry.esp\n  Responses:\n  \
        - Text: {Values: [{Language: French, String: Oui}, {Language: English, String: Aye}]}";
    let report = Ferry::new().and("DialogTopics/Chat.yaml", topic).imported().1.to_string();
    assert!(report.contains("1 topic that no scene says"), "{report}");
    assert!(report.contains("The lines' translations: French\n"), "{report}");
    assert!(!Ferry::new().imported().1.to_string().contains("no scene says"));
}

proptest! {
    #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_damaged_scene_is_imported_soundly_or_refused_for_its_own_fault(
        changes in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(&["", "0", "-1", "1", "7", "12", "99999999999", "Null", "[]", "0x10000"][..])), 1..4),
    ) {
        let ferry = Ferry::new();
        let mut lines: Vec<String> = ferry.0[SOURCE].lines().map(str::to_owned).collect();
        for (line, value) in changes {
            let line = line.get_mut(&mut lines);
            *line = line.split_once(": ").map_or(String::new(), |(key, _)| format!("{key}: {value}"));
        }
        let mut history = project(&[]);
        match ferry.and(SOURCE, &lines.join("\n")).import(&mut history, IfExists::Keep) {
            Ok(_) => prop_assert_eq!(errors(&history), [""; 0]),
            Err(refusal) => prop_assert!(refusal.0.starts_with(SOURCE), "{refusal}"),
        }
    }
}

#[test]
fn what_an_info_has_no_place_for_is_told() {
    let (mut ferry, path) = (Ferry::new(), format!("{TOPIC}/Responses/000811_Ferry.esp.yaml"));
    ferry.0.get_mut(&path).unwrap().push_str("Speaker: 013BBF:Skyrim.esm\n");
    let told = ferry.imported().1.report;
    assert!(told.iter().any(
        |(heading, line)| *heading == ReportSection::LeftOut && line.contains("Speaker 013BBF")
    ));
}

#[test]
fn a_scene_whose_id_was_changed_here_is_not_imported_twice() {
    let (mut history, _) = Ferry::new().imported();
    let symbol = greenroom_model::Symbol::file(greenroom_model::FileKind::Scene, "ferryscene");
    history.apply("Rename", &history.project().rename(&symbol, "boat").unwrap(), None).unwrap();
    assert_eq!(Ferry::new().import(&mut history, IfExists::Keep).unwrap().edits, []);
}
