//! A small project on disk, so that these tests do not change with the demo.

use std::path::Path;

use greenroom::editor::{Editor, Preferences};
use greenroom_model::definitions::Scene;
use tempfile::TempDir;

use crate::designer::Designer;

pub const PROJECT: &str = "greenroom.ron";
pub const SUPPER: &str = "scenes/supper.ron";
pub const EMPTY: &str = "scenes/empty.ron";
pub const QUEST: &str = "quests/debt.ron";
pub const CHARACTER: &str = "characters/local.ron";

pub const SUPPER_TEXT: &str = r#"Scene(
    cast: [
        Role(id: "host", actor: "ada"),
        Role(id: "guest", actor: "ben"),
    ],
    phases: [
        Phase(
            id: "greet",
            actions: [
                // Warmly.
                Dialogue(id: "welcome", role: "host", text: "Welcome."), // not too loud
                Package(id: "enter", role: "guest", package: Travel(to: "inn.table"), through: "order"),
            ],
        ),
        Phase(
            id: "order",
            actions: [
                Dialogue(id: "soup", role: "guest", text: "Soup."),
            ],
        ),
        Phase(
            id: "pay",
            start_if: "gold >= 5",
            actions: [
                Dialogue(id: "thanks", role: "host", text: "Thanks."),
            ],
        ),
    ],
)
"#;

const FILES: [(&str, &str); 6] = [
    (
        PROJECT,
        "Project(\n    format: 1,\n    name: \"Inn\",\n    variables: {\n        \"gold\": Number(2),\n    },\n)\n",
    ),
    (SUPPER, SUPPER_TEXT),
    (EMPTY, "Scene()\n"),
    (QUEST, "Quest()\n"),
    (CHARACTER, "Character()\n"),
    (
        "maps/inn.ron",
        r#"Map(
    markers: [Marker(id: "table", at: (4, 0)), Marker(id: "hearth", at: (4, 4))],
    actors: [
        Actor(id: "ada", character: "local", at: (0, 4)),
        Actor(id: "ben", character: "local", at: (0, 0)),
    ],
)
"#,
    ),
];

pub fn write(folder: &Path, path: &str, text: &str) {
    let path = folder.join(path);
    std::fs::create_dir_all(path.parent().expect("it is in a folder")).expect("the folder is made");
    std::fs::write(path, text).expect("the file is written");
}

pub fn folder() -> TempDir {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    for (path, text) in FILES {
        write(folder.path(), path, text);
    }
    folder
}

/// The editor, with the supper on its board.
pub fn open() -> (Designer, TempDir) {
    let folder = folder();
    (Designer::opening(folder.path()), folder)
}

pub fn open_on(screen: [f32; 2]) -> (Designer, TempDir) {
    let folder = folder();
    let editor = Editor::open(folder.path(), Preferences::default()).expect("the project opens");
    (Designer::on_a_screen(editor, screen), folder)
}

/// A scene in brief: `greet: host welcome, guest enter..order | order: guest soup`.
pub fn outline(designer: &Designer, scene: &str) -> String {
    let scene = designer.project().definition::<Scene>(scene).expect("the scene decodes");
    let phases = scene.phases.iter().map(|phase| {
        let actions = phase.actions.iter().map(|action| {
            let role = action.role().map_or("-", |role| role.as_str());
            let through = action.through().as_ref().map(|last| format!("..{last}"));
            format!(" {role} {}{}", action.id(), through.unwrap_or_default())
        });
        format!("{}:{}", phase.id, actions.collect::<Vec<_>>().join(","))
    });
    phases.collect::<Vec<_>>().join(" | ")
}

/// Checks what a gesture made of the supper, and that it was one step of this name.
#[track_caller]
pub fn check_step(designer: &mut Designer, step: &str, expected: &str) {
    assert_eq!(outline(designer, "supper"), expected);
    designer.check_undo(step, SUPPER, SUPPER_TEXT);
}
