use greenroom_model::{Edit, FileKind, FilePath, History};

use crate::support::{apply, at, insert, load, path, save, set, text_of, tollgate, value, village};

const SCENE: &str = "scenes/s.ron";
const TAKE: &str = "takes/t.ron";
const PROJECT: &str = "greenroom.ron";
const CHAT: &str = "scenes/chat.ron";

#[track_caller]
fn check(file: &str, before: &str, edit: Edit, after: &str) {
    for newline in ["\n", "\r\n"] {
        let mut history = History::new(village(&[(file, &before.replace('\n', newline))]));
        apply(&mut history, edit.clone());
        let newline = if before.contains('\n') { newline } else { "\n" };
        assert_eq!(text_of(history.project(), file), after.replace('\n', newline));
    }
}

#[track_caller]
fn check_refused(edit: Edit, expected: &str) {
    let mut history = History::new(village(&[(SCENE, "Scene(")]));
    let edits = [set(PROJECT, ".name", "\"Other\""), edit];
    let message = history.apply("Edit", &edits, None).expect_err(expected).to_string();
    assert!(message.contains(expected), "{message}");
    assert_eq!((history.unsaved().len(), history.undo_name()), (0, None));
}

fn moved(file: &str, item: &str, list: &str, before: Option<&str>) -> Edit {
    Edit::Move { item: at(file, item), list: at(file, list).path, before: before.map(Into::into) }
}

#[test]
fn opening_and_saving_changes_no_byte() {
    assert_eq!(save(&load(&tollgate())), tollgate());
}

#[test]
fn one_line_of_dialogue_changes_one_line_of_one_file() {
    let file = "scenes/the_toll.ron";
    let long = "On and on. ".repeat(20);
    for (line, text) in [("protest", "\"Six\"?\nNo \\ é"), ("plead", "No."), ("hurry", &long)] {
        let (before, address) = (load(&tollgate()), at(file, &format!("{line}.text")));
        let mut history = History::new(before.clone());
        apply(&mut history, Edit::set(address.clone(), text));
        assert_eq!(Vec::from_iter(history.unsaved()), [path(file)]);
        let [old, new] = [&before, history.project()].map(|project| text_of(project, file).lines());
        assert_eq!(old.clone().count(), new.clone().count());
        assert_eq!(old.zip(new).filter(|(old, new)| old != new).count(), 1);
        assert_eq!(history.project().value_at(&address), Some(text.into()));
    }
}

#[test]
fn hand_layout_survives() {
    let scene =
        "/* top */ Scene (\n\tcast:[Role(actor:Some(\"ada\") ,id:\"a\",optional:false)] , // c\n)";
    check(SCENE, scene, set(SCENE, "a.actor", "\"ben\""), &scene.replace("ada", "ben"));
    let named = scene.replace("\tcast", "\tname: \"N\",\n\tcast");
    check(SCENE, scene, set(SCENE, ".name", "\"N\""), &named);
    let long = format!("Scene(cast: [\n  Role(id: \"a\", note: \"{}\"),\n])", "x".repeat(200));
    check(
        SCENE,
        &long,
        set(SCENE, "a.optional", "true"),
        &long.replace("\"),", "\", optional: true),"),
    );
}

#[test]
fn a_default_is_left_out() {
    let role = |rest| format!("Scene(cast: [Role(id: \"a\"{rest})])");
    check(SCENE, &role(", on_death: Pause"), set(SCENE, "a.on_death", "End"), &role(""));
    check(SCENE, &role(", actor: \"ada\""), Edit::unset(at(SCENE, "a.actor")), &role(""));
    check(SCENE, &role(""), Edit::Remove { item: at(SCENE, "a") }, "Scene()");
    let wordy = insert(SCENE, ".cast", r#"Role(optional: false, on_death: End, id: "b")"#);
    check(SCENE, &role(""), wordy, &role("), Role(id: \"b\""));
}

#[test]
fn going_back_to_a_default_loses_no_comment() {
    let project = |rest: &str| format!("Project(\n  format: 1,\n  name: \"P\",\n{rest})");
    let settings = |note| format!("  settings: (\n    clock: (speed: 60),{note}\n  ),\n");
    let edit = set(PROJECT, ".settings.clock.speed", "14.4");
    check(PROJECT, &project(&settings("")), edit.clone(), &project(""));
    let commented = project(&settings(" // why"));
    check(PROJECT, &commented, edit, &commented.replace("clock: (speed: 60), ", ""));
}

#[test]
fn a_comment_goes_where_its_item_goes() {
    let timer = "    // above\n    Timer(id: \"t\", seconds: 1), // after\n";
    let other = "    Timer(id: \"u\", seconds: 2),\n";
    let scene = |first: &str, second: &str| {
        format!(
            "Scene(phases: [\n  Phase(id: \"p\", actions: [\n    // heading\n\n{first}  ]),\n  \
             Phase(id: \"q\", actions: [\n{second}  ]),\n])"
        )
    };
    let before = scene(timer, other);
    let edit = moved(SCENE, "t", "q.actions", Some("u"));
    check(SCENE, &before, edit, &scene("", &format!("{timer}{other}")));
    check(SCENE, &before, Edit::Remove { item: at(SCENE, "t") }, &scene("", other));
    check(SCENE, &before, moved(SCENE, "t", "p.actions", Some("t")), &before);
}

#[test]
fn entries_without_ids_move_and_go_by_position() {
    let (never, always) = ("  Never(\"paid\"), // no\n", "  Always(\"true\"),\n");
    let take = |first, second| format!("Take(seconds: 1, expect: [\n{first}{second}])");
    let edit = moved(TAKE, ".expect.0", ".expect", None);
    check(TAKE, &take(never, always), edit, &take(always, never));
    let edit = Edit::Remove { item: at(TAKE, ".expect.0") };
    check(TAKE, &take(never, always), edit, &take(always, ""));
}

#[test]
fn what_an_edit_does_not_name_stays_even_if_it_is_wrong() {
    let take =
        r#"Take(seed: 18446744073709551615, seconds: 1, odd: +NaN, extra: {"k": "a", "k": "b"})"#;
    check(TAKE, take, set(TAKE, ".seconds", "2"), &take.replace("seconds: 1", "seconds: 2"));
}

#[test]
fn every_kind_of_definition_can_be_edited() {
    for (file, way, ron) in [
        (PROJECT, ".variables.fame", "Number(2)"),
        (PROJECT, ".settings.detection.model", "Edwards"),
        ("characters/person.ron", ".barks.warning", r#"[Line(id: "hey", text: "Hey!")]"#),
        ("maps/town.ron", "gate.at.1", "-2.5"),
        ("quests/errand.ron", "10.on_set", "\"gold = 3\""),
        (CHAT, "hello.extra.camera", "\"close\""),
        ("cutscenes/intro.ron", ".skip", "Never"),
        ("story/meetings.ron", ".nodes", r#"[Quest(id: "n", quest: "errand")]"#),
        ("takes/quiet.ron", ".cues", r#"[Cue(at: 0, run: "gold = 3")]"#),
    ] {
        let mut history = History::new(village(&[]));
        apply(&mut history, set(file, way, ron));
        let reloaded = load(&save(history.project()));
        assert_eq!(reloaded.value_at(&at(file, way)), Some(value(ron)));
        assert_eq!(reloaded.problems().next(), None);
    }
}

#[test]
fn an_edit_that_would_break_a_file_is_refused_with_all_its_step() {
    check_refused(set(CHAT, "hello.txt", "\"a\""), "did you mean `text`?");
    check_refused(set("maps/town.ron", "gate.at.2", "1"), "no field");
    check_refused(set(CHAT, &format!(".cast.{}", usize::MAX), "Role(id: \"a\")"), "no field");
    check_refused(set(CHAT, "nobody.text", "\"a\""), "there is no `nobody`");
    check_refused(set(CHAT, "hello.text", "1"), "expected a text");
    check_refused(set(CHAT, "hello.delay", "-1"), "out of range");
    check_refused(Edit::set(at(CHAT, "hello.delay"), f64::NAN), "out of range");
    check_refused(Edit::unset(at(CHAT, "hello.text")), "needs the field `text`");
    check_refused(insert(CHAT, ".cast", "Role(id: \"hello\")"), "`hello` too");
    check_refused(moved(CHAT, "host", "opening.actions", None), "expected Dialogue");
    check_refused(moved(CHAT, "opening", "opening.actions", None), "there is no `opening`");
    check_refused(set(SCENE, ".name", "\"a\""), "the file ends");
    check_refused(Edit::Rename { file: path(CHAT), to: path(SCENE) }, "exists already");
    check_refused(Edit::Delete { file: FilePath::new(FileKind::Map, "no") }, "no text file");
}

#[test]
fn a_fault_that_is_there_already_excuses_no_other() {
    let scene = r#"Scene(cast: [Role(id: "a", optional: 1), Role(id: "b")])"#;
    let mut history = History::new(village(&[(SCENE, scene)]));
    assert!(history.apply("Edit", &[set(SCENE, "b.optional", "1")], None).is_err());
    apply(&mut history, set(SCENE, "a.optional", "true"));
    assert_eq!(history.project().problems().next(), None);
}
