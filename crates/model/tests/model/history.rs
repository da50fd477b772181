use greenroom_model::document::Document;
use greenroom_model::{Edit, GestureId, History};

use crate::support::{apply, at, insert, path, set, village};

const CHAT: &str = "scenes/chat.ron";

/// Types one text for each gesture, and checks the texts that undoing then passes through.
#[track_caller]
fn check_steps(gestures: &[Option<u64>], expected: &[&str]) {
    let (mut history, line) = (History::new(village(&[])), at(CHAT, "hello.text"));
    for (count, gesture) in gestures.iter().enumerate() {
        let edit = Edit::set(line.clone(), count.to_string());
        history.apply("Type", &[edit], gesture.map(GestureId)).expect("a valid edit");
    }
    let last = history.project().value_at(&line);
    let undone =
        std::iter::from_fn(|| history.undo().and_then(|_| history.project().value_at(&line)));
    assert_eq!(Vec::from_iter(undone), Vec::from_iter(expected.iter().map(|text| (*text).into())));
    while history.redo().is_some() {}
    assert_eq!(history.project().value_at(&line), last);
}

#[test]
fn one_gesture_is_one_step() {
    check_steps(&[Some(1), Some(1), Some(1)], &["Hello."]);
    check_steps(&[Some(1), Some(1), Some(2), Some(2)], &["1", "Hello."]);
    check_steps(&[Some(1), None, Some(1)], &["1", "0", "Hello."]);
    check_steps(&[None, None], &["0", "Hello."]);
}

#[test]
fn an_edit_that_changes_nothing_is_no_step_and_spares_redo() {
    let mut history = History::new(village(&[]));
    apply(&mut history, set(CHAT, "hello.face", "true"));
    assert_eq!(history.undo(), Some(at(CHAT, "hello")));
    apply(&mut history, set(CHAT, "hello.face", "false"));
    assert_eq!((history.undo_name(), history.redo_name()), (None, Some("Edit")));
}

#[test]
fn a_file_is_unsaved_while_it_differs_from_the_disk() {
    let mut history = History::new(village(&[]));
    apply(&mut history, set(CHAT, "hello.face", "true"));
    history.mark_saved(&path(CHAT));
    assert!(history.unsaved().is_empty());
    history.undo();
    assert!(history.is_unsaved(&path(CHAT)));
    history.redo();
    assert!(history.unsaved().is_empty());
}

#[test]
fn an_edit_and_its_undoing_reach_the_problems_of_other_files() {
    let errand = "quests/errand.ron";
    let sheet = Document::new("id,text\nchat.hello,{word}\n");
    let write = Edit::Write { file: path("text/de.csv"), document: sheet };
    for (edit, troubled) in [
        (Edit::Remove { item: at("maps/town.ron", "gate") }, CHAT),
        (Edit::Remove { item: at(errand, "10") }, CHAT),
        (set(errand, "hero.fill", "Actor(\"ben\")"), CHAT),
        (set("greenroom.ron", ".variables.gold", "Flag(true)"), CHAT),
        (set("greenroom.ron", ".language", "\"fr\""), "takes/quiet.ron"),
        (Edit::unset(at("greenroom.ron", ".variables.word")), "text/de.csv"),
        (Edit::Delete { file: path("characters/person.ron") }, "maps/town.ron"),
    ] {
        let mut history = History::new(village(&[]));
        apply(&mut history, write.clone());
        apply(&mut history, insert(CHAT, ".cast", "Role(id: \"extra\")"));
        apply(&mut history, edit);
        assert_eq!(history.project().problems().next().map(|p| p.file.as_str()), Some(troubled));
        history.undo();
        assert_eq!(history.project().problems().next(), None);
    }
}
