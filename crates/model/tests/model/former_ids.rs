//! Tests that renames are recorded, and lead from the ids of a save to the present ones.

use greenroom_model::document::Document;
use greenroom_model::merge::Merge;
use greenroom_model::{FileKind, FormerIds, Kind, Project};

use crate::renaming::rename;
use crate::support::{path, text_of, village};

const MANIFEST: &str = "greenroom.ron";

fn renamed(project: &Project, commands: &[&str]) -> Project {
    let step = |project, command: &&str| rename(&project, command).expect("a rename");
    commands.iter().fold(project.clone(), step)
}

/// What an actor or a phase that a save of `then` names is called in `now`.
fn followed(then: &Project, now: &Project, id: &str) -> Option<String> {
    let (known, former) = (FormerIds::of(then).known_to(id), FormerIds::of(now));
    match id.split_once('.') {
        Some(ids) => Some(former.follow_item(&known, FileKind::Scene, ids.into())?.join(".")),
        None => former.follow(&known, Kind::Actor, id).map(str::to_owned),
    }
}

#[test]
fn each_rename_adds_one_line_to_the_project_file() {
    let project = renamed(&village(&[]), &["scene chat talk", "phase talk.opening start"]);
    let text = text_of(&project, MANIFEST);
    let expected = [
        r#"Rename(kind: "scene", from: "chat", to: "talk"),"#,
        r#"Rename(kind: "phase", file: "scene:talk", from: "opening", to: "start"),"#,
    ];
    let lines = text.lines().map(str::trim).filter(|line| line.contains("Rename("));
    assert_eq!(Vec::from_iter(lines), expected, "{text}");
}

#[test]
fn a_save_from_any_moment_follows_chains_swaps_and_renames_back() {
    let mut history = vec![(village(&[]), "ada", "chat.opening")];
    for (command, actor, phase) in [
        ("actor ada spare", "spare", "chat.opening"),
        ("actor ben ada", "spare", "chat.opening"),
        ("actor spare ben", "ben", "chat.opening"),
        ("phase chat.opening start", "ben", "chat.start"),
        ("scene chat talk", "ben", "talk.start"),
        ("phase talk.start opening", "ben", "talk.opening"),
        ("scene talk chat", "ben", "chat.opening"),
        ("phase chat.opening last", "ben", "chat.last"),
    ] {
        let now = renamed(&history[history.len() - 1].0, &[command]);
        history.push((now.clone(), actor, phase));
        for (then, old_actor, old_phase) in &history {
            assert_eq!(followed(then, &now, old_actor).unwrap(), actor, "after {command}");
            assert_eq!(followed(then, &now, old_phase).unwrap(), phase, "after {command}");
        }
    }
}

#[test]
fn an_id_that_is_used_again_means_the_new_thing_only_in_later_saves() {
    let first = village(&[]);
    let mut second = renamed(&first, &["actor ada eve"]);
    let map = r#"Map(actors: [Actor(id: "ada", character: "person", at: (0, 0))])"#;
    second.update([(path("maps/new.ron"), Some(map.into()))]);
    assert_eq!(followed(&first, &second, "ada").unwrap(), "eve");
    assert_eq!(followed(&second, &second, "ada").unwrap(), "ada");
    let mut third = second.clone();
    third.update([(path("maps/new.ron"), None)]);
    let third = renamed(&third, &["actor ben ada"]);
    assert_eq!(followed(&second, &third, "ada"), None, "another actor has taken its id");
    assert_eq!(followed(&second, &third, "ben").unwrap(), "ada");
}

#[test]
fn renames_on_two_branches_merge_and_the_saves_of_both_follow_them() {
    for base in [village(&[]), renamed(&village(&[]), &["variable gold coins"])] {
        let of_scene = renamed(&base, &["scene chat talk"]);
        let of_phase = renamed(&base, &["phase chat.opening start"]);
        for [ours, theirs] in [[&of_scene, &of_phase], [&of_phase, &of_scene]] {
            let [old, ours, theirs] =
                [&base, ours, theirs].map(|project| Document::new(text_of(project, MANIFEST)));
            let merge = Merge::new(&old, &ours, &theirs);
            assert_eq!(merge.conflicts(), []);
            let mut merged = renamed(&of_phase, &["scene chat talk"]);
            merged.update([(path(MANIFEST), Some(merge.marked().text().into()))]);
            for (then, id) in
                [(&base, "chat.opening"), (&of_scene, "talk.opening"), (&of_phase, "chat.start")]
            {
                assert_eq!(followed(then, &merged, id).unwrap(), "talk.start", "{id}");
            }
        }
    }
}

#[test]
fn a_rename_that_is_written_wrongly_gets_a_warning() {
    let manifest = r#"Project(format: 1, name: "V", renames: [
        Rename(kind: "scen", from: "a", to: "b"), Rename(kind: "phase", from: "a", to: "b")])"#;
    let project = Project::new([(path(MANIFEST), manifest.into())]).unwrap();
    let problems = Vec::from_iter(project.problems());
    assert!(problems[0].message.ends_with("did you mean `scene`?"), "{problems:?}");
    assert!(problems[1].message.contains("`scene:its_id`") && !problems[1].is_error());
}
