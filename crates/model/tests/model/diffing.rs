//! Tests the sentences that describe a difference, and the edits that revert it.

use greenroom_model::diff::{self, DifferenceKind};
use greenroom_model::{Content, History, Project};
use proptest::prelude::*;

use crate::runs_of_edits::thrown_edit;
use crate::support::{Disk, at, load, path, seeded, text_of, tollgate};

const TOLL: &str = "scenes/the_toll.ron";

#[track_caller]
fn changed(project: &Project, file: &str, changes: &[(&str, &str)]) -> Project {
    let text = changes.iter().fold(text_of(project, file).to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "no {old}");
        text.replacen(old, new, 1)
    });
    let mut changed = project.clone();
    changed.update([(path(file), Some(Content::from(text.as_str())))]);
    changed
}

fn told(old: &Project, new: &Project) -> Vec<String> {
    diff::projects(old, new).iter().map(ToString::to_string).collect()
}

#[track_caller]
fn reverted(old: &Project, new: &Project, which: usize) -> Project {
    let (mut history, differences) = (History::new(new.clone()), diff::projects(old, new));
    history.apply("Revert", &differences[which].revert(), None).expect("valid edits");
    history.project().clone()
}

/// Checks the description of a change, and that reverting it gives the same text back.
#[track_caller]
fn check(file: &str, changes: &[(&str, &str)], expected: &str) {
    let old = load(&tollgate());
    let new = changed(&old, file, changes);
    assert_eq!(told(&old, &new), [expected]);
    assert_eq!(text_of(&reverted(&old, &new, 0), file), text_of(&old, file));
}

/// The lines of the toll from one that holds `from` up to the one that holds `to`.
fn lines(from: &str, to: &str) -> String {
    let text = text_of(&load(&tollgate()), TOLL).to_owned();
    text[text.find(from).expect("a start")..text.find(to).expect("an end")].to_owned()
}

fn phase(id: &str) -> String {
    format!("        Phase(\n            id: \"{id}\"")
}

#[test]
fn fields_are_named_as_the_inspector_names_them() {
    let line = r#"Haggle: Osk's line changed: "Five? It was two at harvest!" → "Six? It was two at harvest!""#;
    check(TOLL, &[("Five", "Six")], line);
    check(TOLL, &[("Anger", "Fear")], "Haggle: Osk's line: Emotion changed: Anger → Fear");
    check(
        TOLL,
        &[("seconds: 2", "seconds: 2, delay: 1")],
        "Stare: Silence: Delay changed: 0 s → 1 s",
    );
    let to = "Approach: Roll up: Does: To changed: tollgate.stop_line → tollgate.gate";
    check(TOLL, &[("tollgate.stop_line", "tollgate.gate")], to);
    check(TOLL, &[("    quest: \"toll\",\n", "")], "Quest changed: toll → nothing");
    check(TOLL, &[("\"silence\"", "\"hush\"")], "Stare: Hush: Id changed: silence → hush");
    check(
        TOLL,
        &[("Timer(", "Animate(clip: \"c\", ")],
        "Stare: Silence: Kind changed: Timer → Animate",
    );
    check("greenroom.ron", &[("(12)", "(3)")], "Variables: gold changed: Number(12) → Number(3)");
    check(
        "greenroom.ron",
        &[("        \"rumours\": Number(0),\n", "")],
        "Variables: rumours removed: Number(0)",
    );
    let group = "        social: (chance_exterior: 50), // a talkative village\n";
    let without = changed(&load(&tollgate()), "greenroom.ron", &[(group, "")]);
    assert!(
        text_of(&reverted(&load(&tollgate()), &without, 0), "greenroom.ron")
            .contains("social: (chance_exterior: 50)")
    );
    check(
        "greenroom.ron",
        &[(": 50", ": 40")],
        "Settings: Social: Chance exterior changed: 50 % → 40 %",
    );
}

#[test]
fn items_come_go_and_move_with_their_comments() {
    let stare = lines(&phase("stare"), "        /* Exactly");
    check(
        TOLL,
        &[(&stare, ""), (&phase("haggle"), &(stare.clone() + &phase("haggle")))],
        "Stare moved before Haggle",
    );
    check(TOLL, &[(&lines("        /* Exactly", &phase("refused")), "")], "Phase Pays removed");
    check(
        TOLL,
        &[(&stare, &format!("{stare}        Phase(id: \"bribe\"),\n"))],
        "Phase Bribe added",
    );
    let protest = lines(
        "                Dialogue(\n                    id: \"protest",
        "                Package(id: \"come",
    );
    check(TOLL, &[(&protest, "")], "Haggle: Osk's line removed: \"Five? It was two at harvest!\"");
    let timer = "                Timer(";
    check(
        TOLL,
        &[(&protest, ""), (timer, &(protest.clone() + timer))],
        "Osk's line moved from Haggle to Stare",
    );
    let (take, at) = ("takes/toll_is_paid.ron", "At(60, \"gold == 7\")");
    check(take, &[(&format!("        {at},\n"), "")], &format!("Expect: entry 2 removed: {at}"));
}

#[test]
fn translations_differ_by_row_and_scripts_by_line() {
    let (sheet, row) = ("text/de.csv", "gate_opens.order,Raise the bar!,Schranke hoch!\n");
    check(
        sheet,
        &[("hoch", "auf")],
        "gate_opens.order: text changed: \"Schranke hoch!\" → \"Schranke auf!\"",
    );
    check(sheet, &[(row, "")], "Row gate_opens.order removed: \"Schranke hoch!\"");
    check(sheet, &[(row, &format!("a.b,,B\n{row}"))], "Row a.b added: \"B\"");
    check(
        "scripts/push_in.rhai",
        &[("    pose\n", "    frame.pose\n")],
        "Line 5 changed: pose → frame.pose",
    );
    check(TOLL, &[("cast: [", "cast [")], "Line 8 changed: cast: [ → cast [");
}

#[test]
fn layout_comments_and_defaults_are_no_difference() {
    let old = load(&tollgate());
    let same = [
        ("seconds: 2", "delay: 0, seconds: 2.0 /* two */, when: None"),
        ("\"toll\"", "Some(\n\"toll\")"),
        ("Role(id: \"guard\", actor: \"bram\"", "(actor: r\"bram\", id: \"guard\""),
        ("\"tollgate.gate\"", "\"tollgate.gate\", run: false"),
    ];
    let new = changed(&changed(&old, TOLL, &same), "scripts/push_in.rhai", &[("Sinks", "Falls")]);
    assert_eq!(told(&old, &new), [""; 0]);
}

#[test]
fn files_come_go_and_move() {
    let (mut disk, old) = (tollgate(), load(&tollgate()));
    let toll = disk.remove(&path(TOLL)).unwrap();
    disk.insert(path("scenes/gate/the_toll.ron"), toll);
    disk.remove(&path("quests/toll.ron"));
    disk.insert(path("maps/cave.ron"), "Map()".into());
    let moved = "Scene The toll moved from scenes/the_toll.ron";
    assert_eq!(told(&old, &load(&disk)), ["Map Cave added", "Quest The toll removed", moved]);
    let back = (0..3).fold(load(&disk), |new, _| reverted(&old, &new, 0));
    assert_eq!(crate::support::save(&back), tollgate());
}

#[test]
fn reverting_one_difference_leaves_the_others() {
    let old = load(&tollgate());
    let timer = "                Timer(id: \"silence\", role: \"guard\", seconds: 2),\n";
    let (stare, walk) =
        (lines(&phase("stare"), "        /* Exactly"), "                Package(id: \"roll");
    let new =
        changed(&old, TOLL, &[(&stare, ""), (walk, &[&timer.replace('2', "3"), walk].concat())]);
    let (moved, longer) =
        ("Silence moved from Stare to Approach", "Silence: Lasts changed: 2 s → 3 s");
    let differences = diff::projects(&old, &new);
    let found = Vec::from_iter(differences.iter().map(|it| (it.change, it.at.clone())));
    let expected = [
        (DifferenceKind::Moved, "silence"),
        (DifferenceKind::Changed, "silence.seconds"),
        (DifferenceKind::Removed, "stare"),
    ];
    assert_eq!(found, expected.map(|(change, way)| (change, at(TOLL, way))));
    assert_eq!(
        told(&old, &reverted(&old, &new, 2)),
        [moved.to_owned(), format!("Approach: {longer}")]
    );
    assert_eq!(told(&old, &reverted(&old, &new, 0)), [format!("Stare: {longer}")]);
}

const FILES: [&str; 6] = [
    TOLL,
    "maps/cellar.ron",
    "story/conversations.ron",
    "characters/bandit.ron",
    "takes/toll_is_paid.ron",
    "greenroom.ron",
];

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn whatever_was_done_is_told_and_can_be_reverted_in_any_order(
        file in prop::sample::select(&FILES[..]),
        run in prop::collection::vec(prop::collection::vec(any::<u16>(), 60).no_shrink(), 1..8),
    ) {
        let old = load(&Disk::from_iter(tollgate().remove_entry(&path(file))));
        let mut history = History::new(old.clone());
        for throws in &run {
            let edit = thrown_edit(history.project(), throws);
            let _refused = history.apply("Edit", edit.as_slice(), None);
        }
        let mut new = history.project().clone();
        for throw in run[0].iter().cycle().take(200) {
            let differences = diff::projects(&old, &new);
            // One that would leave an id twice is refused until the other is reverted.
            let mut history = History::new(new.clone());
            let mut turns = differences.iter().cycle().skip(usize::from(*throw) % 8).take(differences.len());
            if !turns.any(|it| history.apply("Revert", &it.revert(), None).is_ok()) {
                break;
            }
            new = history.project().clone();
        }
        let value = |project: &Project| project.files().map(crate::support::typed_value).map(sorted).collect::<Vec<_>>();
        prop_assert_eq!(told(&old, &new), [""; 0], "{}", text_of(history.project(), file));
        prop_assert_eq!(value(&new), value(&old));
    }
}

/// The words of a definition, whatever the order of a table's keys.
fn sorted(value: Option<greenroom_model::document::Value>) -> Vec<String> {
    let text = value.map(|value| value.to_string()).unwrap_or_default();
    let mut words = Vec::from_iter(text.split(|c: char| !c.is_alphanumeric()).map(str::to_owned));
    words.sort();
    words
}
