//! A studio's project. Each scene has 25 lines, with conditions, fragments and packages between
//! them. There is a quest and a variable for every ten scenes, and a map for every hundred.

use crate::common::{Files, each};

pub const LINES_A_SCENE: usize = 25;
const PHASES: usize = 5;
const ROLES: usize = 3;
const SCENES_A_QUEST: usize = 10;
const SCENES_A_MAP: usize = 100;
/// The number of actors on a map, and also of markers.
const ON_A_MAP: usize = 50;

const LINES: [&str; 4] = [
    "Hold there. Nobody crosses for free, and least of all after dark.",
    "Five? It was two at harvest!",
    "Then it is the ford for you, and the river is high this week.",
    "Take it, then. Mind the turnips.",
];

pub fn line(number: usize) -> &'static str {
    LINES[number % LINES.len()]
}

fn scene(number: usize) -> String {
    let (quest, map) = (number / SCENES_A_QUEST, number / SCENES_A_MAP);
    let cast = each(ROLES, |role| {
        let actor = map * ON_A_MAP + (number + role) % ON_A_MAP;
        format!("\n        Role(id: \"role_{role}\", actor: \"actor_{actor}\"),")
    });
    let phases = each(PHASES, |phase| {
        let lines = each(LINES_A_SCENE / PHASES, |n| {
            let (role, other, text) = (n % ROLES, (n + 1) % ROLES, line(number + phase + n));
            format!(
                r#"
                Dialogue(
                    id: "line_{phase}_{n}",
                    role: "role_{role}",
                    text: "{text}",
                    look_at: "role_{other}",
                ),"#
            )
        });
        let code = match phase {
            1 => format!(r#"start_if: "count_{quest} < {} and not dead(role_2)","#, number % 9),
            3 => format!(r#"on_complete: "count_{quest} = count_{quest} + 1","#),
            _ => String::new(),
        };
        let marker = (number + phase) % ON_A_MAP;
        format!(
            r#"
        Phase(
            id: "phase_{phase}", {code}
            actions: [{lines}
                Package(id: "go_{phase}", role: "role_0", package: Travel(to: "map_{map}.marker_{marker}")),
            ],
        ),"#
        )
    });
    format!(
        r#"// Scene {number} of many.
Scene(
    name: "Scene {number}",
    quest: "quest_{quest}",
    on_end: "set_stage(quest_{quest}, 20)",
    cast: [{cast}
    ],
    phases: [{phases}
    ],
)
"#
    )
}

fn map(number: usize) -> String {
    let at = |n: usize| format!("at: ({}, {})", n % 8 * 4, n / 8 * 4);
    let markers = each(ON_A_MAP, |n| format!("Marker(id: \"marker_{n}\", {}),\n", at(n)));
    let actors = each(ON_A_MAP, |n| {
        let id = number * ON_A_MAP + n;
        format!("Actor(id: \"actor_{id}\", character: \"villager\", {}),\n", at(n))
    });
    format!("Map(markers: [\n{markers}], actors: [\n{actors}])\n")
}

pub fn scene_path(number: usize) -> String {
    format!("scenes/chapter_{}/scene_{number}.ron", number / SCENES_A_MAP)
}

pub fn files(scenes: usize) -> Files {
    let variables = each(scenes / SCENES_A_QUEST, |n| format!("\"count_{n}\": Number(0),\n"));
    let manifest = format!("Project(format: 1, name: \"Studio\", variables: {{\n{variables}}})\n");
    let quest = "Quest(stages: [Stage(number: 10), Stage(number: 20)])\n";
    let mut files = vec![
        ("greenroom.ron".to_owned(), manifest),
        ("characters/villager.ron".to_owned(), "Character()\n".to_owned()),
    ];
    files.extend((0..scenes / SCENES_A_MAP).map(|n| (format!("maps/map_{n}.ron"), map(n))));
    let quests = 0..scenes / SCENES_A_QUEST;
    files.extend(quests.map(|n| (format!("quests/quest_{n}.ron"), quest.to_owned())));
    files.extend((0..scenes).map(|n| (scene_path(n), scene(n))));
    files
}
