//! A small project, and ways to edit it and to read the result.

use std::collections::BTreeMap;

use greenroom_model::definitions::Scene;
use greenroom_model::document::Document;
use greenroom_model::{Address, Content, FilePath, History, Project};
use greenroom_ops::cutscene::{ClipSet, CutsceneOps, Ripple};
use greenroom_ops::scene::{Cell, SceneOps};
use greenroom_ops::{ChangeSet, IdSuffixes};

pub const SUPPER: &str = "scenes/supper.ron";
pub const EMPTY: &str = "scenes/empty.ron";
pub const TOAST: &str = "cutscenes/toast.ron";
pub const INN: &str = "maps/inn.ron";
pub const QUEST: &str = "quests/debt.ron";

pub const SUPPER_TEXT: &str = r#"Scene(
    cast: [Role(id: "host", actor: "ada"), Role(id: "guest", actor: "ben")],
    phases: [
        Phase(id: "greet", actions: [
            // Warmly.
            Dialogue(id: "welcome", role: "host", text: "Welcome."),
            Package(id: "enter", role: "guest", package: Travel(to: "inn.table"), through: "order"),
        ]),
        Phase(id: "order", actions: [Dialogue(id: "soup", role: "guest", text: "Soup.")]),
        Phase(id: "pay", start_if: "gold >= 5", actions: [Dialogue(id: "thanks", role: "host", text: "Thanks.")]),
    ],
)"#;

const TOAST_TEXT: &str = r#"Cutscene(
    name: "Toast",
    duration_ticks: 200,
    cast: [Role(id: "host", actor: "ada"), Role(id: "guest", actor: "ben")],
    places: [Place(id: "seat", marker: "inn.table")],
    staging: [
        Walk(id: "cross", at_ticks: 20, duration_ticks: 40, role: "guest", place: "seat"),
        Face(id: "turn", at_ticks: 80, role: "guest", toward: "host"),
    ],
    timeline: [
        Fade(id: "dawn", at_ticks: 0, duration_ticks: 20, from_permille: 1000, to_permille: 0),
        Camera(id: "there", at_ticks: 0, duration_ticks: 80, from: "inn.table", to: "inn.hearth"),
        Camera(id: "back", at_ticks: 100, duration_ticks: 60, from: "inn.hearth", to: "inn.table"),
        Subtitle(id: "cheers", at_ticks: 120, duration_ticks: 40, text: "Cheers!", role: "host"),
    ],
)"#;

const INN_TEXT: &str = r#"Map(
    markers: [Marker(id: "table", at: (4, 0)), Marker(id: "hearth", at: (4, 4))],
    actors: [
        Actor(id: "ada", character: "local", at: (0, 4)),
        Actor(id: "ben", character: "local", at: (0, 0)),
    ],
)"#;

const FILES: [(&str, &str); 7] = [
    (FilePath::PROJECT, r#"Project(format: 1, name: "Inn", variables: {"gold": Number(2)})"#),
    (SUPPER, SUPPER_TEXT),
    (EMPTY, "Scene()"),
    (TOAST, TOAST_TEXT),
    (INN, INN_TEXT),
    (QUEST, "Quest()"),
    ("characters/local.ron", "Character()"),
];

pub fn inn() -> Project {
    inn_with(&[])
}

/// The usual project, with some files added or replaced.
pub fn inn_with(files: &[(&str, &str)]) -> Project {
    let files = BTreeMap::from_iter(FILES.iter().chain(files).copied());
    let files =
        files.into_iter().map(|(file, text)| (path(file), Content::Text(Document::new(text))));
    Project::new(files).expect("the format is current")
}

pub fn path(file: &str) -> FilePath {
    FilePath::parse(file).expect("the path is valid")
}

pub fn items(file: &str, ids: &[&str]) -> Vec<Address> {
    ids.iter().map(|id| Address::item(&path(file), id)).collect()
}

pub fn cell(phase: usize, role: &str) -> Cell {
    Cell { phase, role: Some(role.into()) }
}

pub fn scene_ops<'a>(project: &'a Project, file: &str) -> SceneOps<'a> {
    let file = project.file(&path(file)).expect("the file exists");
    let scene = file.definition::<Scene>().expect("the scene decodes");
    SceneOps { project, file: file.path(), scene, id_suffixes: IdSuffixes::None }
}

pub fn toast_ops<'a>(project: &'a Project, ripple: Ripple<'a>) -> CutsceneOps<'a> {
    let ops = CutsceneOps::new(project, &path(TOAST), ripple).expect("the cutscene decodes");
    ops.with_id_suffixes(IdSuffixes::None)
}

pub fn clips(ops: &CutsceneOps<'_>, ids: &[&str]) -> ClipSet {
    ops.clips_among(&items(TOAST, ids))
}

pub fn texts(project: &Project) -> BTreeMap<FilePath, String> {
    let files = project.files();
    files
        .filter_map(|file| Some((file.path().clone(), file.document()?.text().to_owned())))
        .collect()
}

/// The project after a change. The change must apply, and one undo must restore every byte.
#[track_caller]
pub fn apply(project: &Project, change: &ChangeSet) -> Project {
    let mut history = History::new(project.clone());
    if let Err(error) = history.apply(&change.name, &change.edits, None) {
        panic!("{error}: {change:?}");
    }
    let after = history.project().clone();
    history.undo();
    assert_eq!(texts(history.project()), texts(project), "after undoing {}", change.name);
    after
}

/// Whether a file has this text in it, ignoring white space and trailing commas.
pub fn contains(project: &Project, file: &str, part: &str) -> bool {
    let compact = |text: &str| {
        String::from_iter(text.split_whitespace()).replace(",)", ")").replace(",]", "]")
    };
    compact(&texts(project)[&path(file)]).contains(&compact(part))
}

#[track_caller]
pub fn assert_contains(project: &Project, file: &str, part: &str) {
    assert!(contains(project, file, part), "no {part} in {}", texts(project)[&path(file)]);
}

/// A scene in brief: `greet: host welcome, guest enter..order | order: guest soup`.
pub fn outline(project: &Project, file: &str) -> String {
    let phases = scene_ops(project, file).scene.phases.iter().map(|phase| {
        let actions = phase.actions.iter().map(|action| {
            let role = action.role().map_or("-", |role| role.as_str());
            let through = action.through().as_ref().map(|last| format!("..{last}"));
            format!(" {role} {}{}", action.id(), through.unwrap_or_default())
        });
        format!("{}:{}", phase.id, Vec::from_iter(actions).join(","))
    });
    Vec::from_iter(phases).join(" | ")
}

/// The spoken lines of a file, each with its id in translation sheets.
pub fn keyed_lines(project: &Project, file: &str) -> Vec<String> {
    let all = project.localizable_texts_in(&path(file));
    let spoken = all.iter().filter(|line| line.is_spoken());
    spoken.map(|line| format!("{} {}", line.id, line.text)).collect()
}
