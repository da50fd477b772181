//! Edits of triggers, journal entries and the game's own functions.

use greenroom_model::definitions::{Function, Trigger, TriggerEvent, ValueType};
use greenroom_model::document::{PathStep, Value};
use greenroom_model::schema::value_of;
use greenroom_model::{Address, FilePath, Kind, Project, Symbol};
use greenroom_ops::{ChangeSet, IdSuffixes, duplicate, functions, set_field, triggers};

use crate::support::*;

const YARD: &str = "maps/yard.ron";
const YARD_TEXT: &str = r#"Map(
    regions: [Region(id: "pen", points: [(0, 0), (3, 0), (3, 3)])],
    markers: [Marker(id: "well", at: (8, 8))],
    actors: [Actor(id: "player", character: "local", at: (0, 4)), Actor(id: "dog", character: "local", at: (4, 0))],
    triggers: [
        Trigger(id: "stray", on: Leave("yard.pen"), who: "dog", run: "walk(dog, yard.well)"),
        Trigger(id: "pat", on: Talk("dog"), run: "print(1)"),
    ],
)"#;
const DEBT_TEXT: &str = r#"Quest(
    stages: [Stage(number: 10, journal: "I owe Ada.", key: "owing")],
    aliases: [Alias(id: "pet", fill: Actor("dog"))],
    triggers: [Trigger(id: "fetch", on: Talk("pet"), when: "stage(debt) == 0", run: "set_stage(debt, 10)")],
)"#;

fn yard() -> Project {
    inn_with(&[(YARD, YARD_TEXT), (QUEST, DEBT_TEXT)])
}

fn set(project: &Project, at: &Address, value: Value) -> Project {
    apply(project, &ChangeSet::new("Set", set_field(project, at, Some(value))))
}

#[test]
fn a_new_trigger_names_nothing_and_takes_its_id_from_its_target_and_then_its_name() {
    let suffixes = IdSuffixes::Random;
    let selected = |change: &ChangeSet| change.select.clone().unwrap().remove(0);
    let added = triggers::add(&yard(), &path(QUEST), &TriggerEvent::USE_FORM, None, suffixes);
    let project = apply(&yard(), &added);
    assert_contains(&project, QUEST, r#"on: Use("")"#);
    let aimed = triggers::set_first_target(&project, &selected(&added), "yard.well", suffixes);
    let (trigger, project) = aimed.map(|own| (selected(&own), apply(&project, &own))).unwrap();
    assert_contains(&project, QUEST, r#"id: "use_well__"#);
    assert_eq!(project.problems().next(), None);
    assert!(triggers::set_first_target(&project, &trigger, "inn.table", suffixes).is_none());
    let named = triggers::take_id_from_name(&project, &trigger, "Use the bucket", suffixes);
    let (trigger, project) = named.map(|own| (selected(&own), apply(&project, &own))).unwrap();
    assert_contains(&project, QUEST, r#"id: "use_the_bucket","#);
    assert_contains(&project, "greenroom.ron", r#"to: "use_the_bucket""#);
    assert!(triggers::take_id_from_name(&project, &trigger, "Draw water", suffixes).is_none());
}

#[test]
fn an_actor_s_triggers_include_those_of_its_aliases() {
    let found = triggers::set_off_by(&yard(), &Symbol::new(Kind::Actor, "dog"));
    assert_eq!(found, [items(QUEST, &["fetch"]), items(YARD, &["pat"])].concat());
}

#[test]
fn a_trigger_keeps_its_actor_only_for_a_region() {
    let on = Address::item(&path(YARD), "stray").field(Trigger::ON);
    for (event, has_actor) in [
        (TriggerEvent::Enter("yard.pen".into()), true),
        (TriggerEvent::Use("yard.well".into()), false),
    ] {
        assert_eq!(contains(&set(&yard(), &on, value_of(&event)), YARD, "who:"), has_actor);
    }
}

#[test]
fn the_triggers_of_a_duplicated_map_or_quest_refer_to_the_copy() {
    for (file, copy, part) in [
        (
            YARD,
            "maps/yard_copy.ron",
            r#"Leave("yard_copy.pen"), who: "dog_2", run: "walk(dog_2, yard_copy.well)""#,
        ),
        (
            QUEST,
            "quests/debt_copy.ron",
            r#"Talk("pet"), when: "stage(debt_copy) == 0", run: "set_stage(debt_copy, 10)""#,
        ),
        (QUEST, "quests/debt_copy.ron", r#"Stage(number: 10, journal: "I owe Ada.")"#),
    ] {
        let change = duplicate(&yard(), &[Address::root(&path(file))], IdSuffixes::None).unwrap();
        assert_contains(&apply(&yard(), &change), copy, part);
    }
}

#[test]
fn a_duplicated_stage_does_not_share_its_translation_key() {
    let change = duplicate(&yard(), &items(QUEST, &["10"]), IdSuffixes::None).unwrap();
    assert_contains(&apply(&yard(), &change), QUEST, r#"Stage(number: 20, journal: "I owe Ada.")"#);
}

#[test]
fn a_preview_follows_the_type_of_the_answer_and_the_names_of_the_parameters() {
    let mut project = apply(&inn(), &functions::add(&inn(), &Function::QUESTION_FORM, "Price of"));
    let function = Address::item(&FilePath::project(), "price_of");
    for returns in [ValueType::Text, ValueType::Number] {
        project = set(&project, &function.field(Function::RETURNS), value_of(&returns));
        assert_eq!(project.problems().next(), None);
    }
    for _ in 0..2 {
        let add = functions::add_parameter(&project.manifest().unwrap().functions[0]);
        project = apply(&project, &add);
    }
    let second = function.field(Function::PARAMS).then(PathStep::Index(1));
    project = set(&project, &second.then(PathStep::Index(1)), value_of(&ValueType::Number));
    project = set(&project, &function.field(Function::PREVIEW), "gold * value_2".into());
    project = set(&project, &second.then(PathStep::Index(0)), "How many".into());
    let expected = r#"params: [("value", Text), ("how_many", Number)], returns: Number, preview: "gold * how_many""#;
    assert_contains(&project, FilePath::PROJECT, expected);
}
