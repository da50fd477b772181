//! In each text, `¦` marks where a problem is to be reported.

use greenroom_model::definitions::{Map, Scene, Translation};
use greenroom_model::{Content, FilePath, Project};

use crate::support::{check_problems, load, path, tollgate, village, village_text};

#[track_caller]
fn check(file: &str, marked: &str, expected: &str) {
    check_problems(file, marked, &[expected]);
}

/// Makes one slip in a file of the village, on which other files depend.
#[track_caller]
fn check_slip(file: &str, right: &str, wrong: &str, expected: &str) {
    check(file, &village_text(file).replacen(right, wrong, 1), expected);
}

const SCENE: &str = "scenes/s.ron";
const CHARACTER: &str = "characters/c.ron";
const MAP: &str = "maps/m.ron";
const TAKE: &str = "takes/t.ron";
const SHEET: &str = "text/fr.csv";

#[test]
fn valid_projects_have_none() {
    for project in [village(&[]), load(&tollgate())] {
        assert_eq!(project.problems().find(|problem| problem.is_error()), None);
    }
}

#[test]
fn syntax() {
    check(SCENE, "¦", "syntax: the file is empty");
    check(SCENE, "Scene(\r\n  name: \"é\"¦\r\n  quest: \"errand\")", "syntax: a comma is missing");
    check(SCENE, r#"Scene(name: "é🌍", on_end: "print(1 +¦)")"#, "syntax: expected a value");
}

#[test]
fn unknown_fields() {
    let hint = "unknown_field: `Scene` has no field `interuptible`; did you mean `interruptible`?";
    check(SCENE, "Scene(¦interuptible: true)", hint);
    check(TAKE, "Take(¦second: 1)", "unknown_field…did you mean `seconds`?");
    check_slip("greenroom.ron", "1,", "1, settings: (clock: (¦sped: 1)),", "mean `speed`?");
}

#[test]
fn wrong_types() {
    check(TAKE, "¦Take()", "invalid_type: `Take` needs the field `seconds`");
    check(SCENE, "¦Quest()", "invalid_type: expected `Scene()`");
    check(CHARACTER, "Character(sneak: ¦\"9\")", "invalid_type: expected a number");
    check(CHARACTER, "Character(hostile: ¦1)", "invalid_type…`true` or `false`");
    check(CHARACTER, "Character(name: ¦Bob)", "invalid_type…double quotes");
    check(CHARACTER, "Character(species: ¦dog)", "invalid_type…did you mean `Dog`?");
    check(CHARACTER, "Character(species: ¦\"Dog\")", "invalid_type…did you mean `Dog`?");
    check(SCENE, "Scene(cast: ¦Role(id: \"a\"))", "invalid_type: expected a list");
    check(SCENE, "Scene(phases: [Phase(id: \"a\", ends: ¦When)])", "is written `When(");
    check(MAP, "Map(markers: [Marker(id: \"a\", at: ¦(1, 2, 3))])", "invalid_type…a point");
    for fraction in ["1.5", "0.5", "-0.5", "1e2"] {
        let text = format!("Quest(instances: ¦{fraction})");
        check("quests/q.ron", &text, "invalid_type: expected a whole number");
    }
}

#[test]
fn ranges() {
    check(MAP, "Map(light: ¦101)", "out_of_range: 101…from 0 to 100");
    for number in ["-1", "NaN", "inf", "-inf", "1e999"] {
        check(TAKE, &format!("Take(seconds: ¦{number})"), "out_of_range");
    }
    check(TAKE, "Take(seed: ¦-1, seconds: 1)", "out_of_range");
    check(TAKE, "Take(seed: ¦99999999999999999999, seconds: 1)", "out_of_range");
    check_problems(TAKE, "Take(seed: 18446744073709551615, clock: \"24:00\", seconds: 0)", &[]);
    for time in ["25:00", "8:60", "+8:+5", "8", ""] {
        check(TAKE, &format!("Take(clock: ¦\"{time}\", seconds: 1)"), "out_of_range…time of day");
    }
    check(CHARACTER, "Character(colour: ¦\"blue\")", "out_of_range…not a colour");
    check(MAP, "Map(walls: [Wall(id: \"w\", points: ¦[(0, 0)])])", "out_of_range…at least 2");
    check(TAKE, "Take(seconds: 1, expect: [¦At(2, \"paid\")])", "out_of_range…ends at 1 s");
    let shrinking = "1, settings: (shrinking: ¦(shrink_distance: 40)),";
    check_slip("greenroom.ron", "1,", shrinking, "out_of_range…must be smaller");
}

#[test]
fn ids() {
    check(SCENE, "Scene(cast: [Role(id: ¦\"Old Man\")])", "out_of_range…did you mean `old_man`?");
    let role = |id: String| format!("Scene(cast: [Role(id: {id})])");
    check_problems(SCENE, &role(format!("\"{}\"", "a".repeat(96))), &[]);
    check(SCENE, &role(format!("¦\"{}\"", "a".repeat(97))), "out_of_range");
    check("scenes/My Scene.ron", "¦Scene()", "out_of_range…did you mean `my_scene`?");
    let twice = r#"Scene(cast: [Role(id: "a")], phases: [Phase(id: ¦"a")])"#;
    check(SCENE, twice, "out_of_range: an earlier role");
    check(SCENE, "Scene(name: \"a\", ¦name: \"b\")", "out_of_range…twice");
    check_slip("greenroom.ron", "\"word\"", "¦\"paid\"", "out_of_range: an earlier variable");
}

#[test]
fn an_id_that_two_files_claim_is_reported_in_both() {
    let ada = r#"Map(actors: [Actor(id: "ada", character: "person", at: (0, 0))])"#;
    for (file, text, expected) in [
        (MAP, ada, &[MAP, "maps/town.ron"][..]),
        ("characters/chat.ron", "Character()", &["characters/chat.ron", "scenes/chat.ron"]),
        (
            "story/a/meetings.ron",
            "Story(event: Hello)",
            &["story/a/meetings.ron", "story/meetings.ron"],
        ),
        ("quests/chat.ron", "Quest()", &[]),
    ] {
        let project = village(&[(file, text)]);
        assert_eq!(Vec::from_iter(project.problems().map(|p| p.file.as_str())), expected);
    }
}

#[test]
fn references() {
    let chat = "scenes/chat.ron";
    check_slip(chat, "\"ben\"", "¦\"bem\"", "missing_reference…did you mean `ben`?");
    check_slip(chat, "\"hero\"", "¦\"heor\"", "missing_reference…did you mean `hero`?");
    check_slip(chat, "role: \"host\"", "role: ¦\"ben\"", "there is no role `ben`");
    check_slip(chat, "\"town.gate\"", "¦\"gate\"", "did you mean `town.gate`?");
    check_slip(chat, "Hello.", "\\\"{¦golds}\\\" {{gold}} {}", "did you mean `gold`?");
    check_slip(chat, "10)", "¦11)", "missing_reference: the quest `errand` has no stage 11");
    check_slip(chat, "(errand", "(¦erand", "did you mean `errand`?");
    check(TAKE, "Take(language: ¦\"da\", seconds: 1)", "missing_reference…mean `de`?");
    let far = village(&[(SCENE, "Scene(quest: \"nothing_like_it\")")]);
    assert_eq!(far.problems().next().unwrap().message, "there is no quest `nothing_like_it`");
}

#[test]
fn a_spawned_actor_is_known_to_every_file() {
    let project = village(&[
        (
            TAKE,
            r#"Take(seconds: 1, cues: [Cue(at: 0, run: "if paid { spawn(person, town.gate, cleo) }")])"#,
        ),
        (SCENE, r#"Scene(cast: [Role(id: "a", actor: "cleo")])"#),
    ]);
    assert_eq!(project.problems().next(), None);
}

#[test]
fn sound_files() {
    let chat = "scenes/chat.ron";
    check_slip(chat, "look_at", "audio: ¦\"hello.wav\", look_at", "missing_asset");
    check_slip(chat, "look_at", "audio: ¦\"../x.wav\", look_at", "out_of_range…under audio/");
}

#[test]
fn what_does_nothing() {
    check(SCENE, "Scene(end_quest_on_end: ¦true)", "no_effect…no quest");
    check(TAKE, "Take(seconds: 1, cues: [¦Cue(at: 2, run: \"gold = 1\")])", "no_effect");
    let task = r#"Character(routine: [Task(id: "t", hours: ¦("08:00", "08:00"), package: Sit())])"#;
    check(CHARACTER, task, "no_effect…never chosen");
}

#[test]
fn cutscenes() {
    let cutscene = |second: &str| {
        let camera = r#"duration_ticks: 10, from: "town.gate", to: "town.well")"#;
        format!(
            r#"Cutscene(name: "C", duration_ticks: 20,
                timeline: [Camera(id: "a", at_ticks: 0, {camera}, {second}, {camera}])"#
        )
    };
    let file = "cutscenes/c.ron";
    check_problems(file, &cutscene(r#"Camera(id: "b", at_ticks: 10"#), &[]);
    check(file, &cutscene(r#"¦Camera(id: "b", at_ticks: 9"#), "out_of_range…before `a` has ended");
    check(
        file,
        &cutscene(r#"¦Camera(id: "b", at_ticks: 11"#),
        "out_of_range…ends at 1.05 s (tick 21)",
    );
}

#[test]
fn one_slip_is_one_problem_however_much_depends_on_it() {
    check_slip("maps/town.ron", "(0, 0), (1, 0)", "(0, 0) ¦(1, 0)", "syntax");
    let asking = r#"Take(seconds: 1, expect: [Never("in_phase(chat.opening)")])"#;
    assert_eq!(village(&[("scenes/chat.ron", ""), (TAKE, asking)]).problems().count(), 1);
    check_slip("maps/town.ron", "markers", "¦markrs", "unknown_field");
    check_slip("maps/town.ron", "actors", "¦actor", "unknown_field");
    check_slip("maps/town.ron", "Marker(", "¦Markr(", "invalid_type");
    check_slip("greenroom.ron", "variables", "¦varibles", "unknown_field");
    check_slip("greenroom.ron", "Number(1)", "¦1", "invalid_type");
    check_slip("greenroom.ron", "format: 1,", "format: 1 ¦;", "syntax");
    check_slip("quests/errand.ron", "stages", "¦stage", "unknown_field");
    check_slip("scenes/chat.ron", "cast", "¦casts", "unknown_field");
    check_slip("scenes/chat.ron", "quest:", "¦qest:", "unknown_field");
    let misspelt = "¦\"erand\", on_begin: \"kill(caller)\"";
    check_slip("scenes/chat.ron", "\"errand\"", misspelt, "did you mean `errand`?");
}

#[test]
fn several_slips_are_all_reported_in_order() {
    let marked = "Scene(\n ¦nme: \"a\",\n interruptible: ¦yes,\n on_end: \"kill(¦x); ¦y = 1\",\n)";
    let codes = ["unknown_field", "invalid_type", "missing_reference", "missing_reference"];
    check_problems(SCENE, marked, &codes);
}

#[test]
fn a_broken_file_costs_only_itself() {
    let mut project = village(&[]);
    project.update([(path("maps/town.ron"), Some(Content::from_bytes(b"Map(\n name: \"\xfc\")")))]);
    let told = project.problems().map(|p| (p.code.as_str(), p.position.line, p.position.column));
    assert_eq!(Vec::from_iter(told), [("unreadable", 2, 9)]);
    assert!(project.definition::<Map>("town").is_none());
    assert!(project.definition::<Scene>("chat").is_some());
}

#[test]
fn a_newer_format_is_refused_whole() {
    let newer = Project::new([(FilePath::project(), "Project(format: 2, novelty: 1)".into())]);
    assert!(newer.unwrap_err().to_string().contains("format 2"));
}

#[test]
fn a_translation_is_read_as_spreadsheets_write_it() {
    for sheet in [
        "id,source,text\nchat.hello,Hello.,\"Oh, salut.\"\n",
        "\u{feff}Text,Who,ID\r\n\r\n\"Oh, salut.\",Ben,chat.hello\r\n,,\r\n",
        "id;source;text\nchat.hello;Hello.;Oh, salut.",
        "id; source; text\nchat.hello; Hello.; Oh, salut. ",
        "sep=;\nid;source;text\nchat.hello;Hello.;Oh, salut.;;\n",
        "id\tsource\ttext\nchat.hello\tHello.\tOh, salut.\nchat.hello\tHello.\tOh, salut.\n",
    ] {
        let project = village(&[(SHEET, sheet)]);
        let text = project.definition::<Translation>("fr").and_then(|all| all.text("chat.hello"));
        assert_eq!(text, Some("Oh, salut."), "{sheet}");
    }
}

#[test]
fn a_translation_is_never_misread_in_silence() {
    check(SHEET, "¦id,source\n", "invalid_type…`text`");
    check(SHEET, "id,text\r\n¦chat.hello,Oh, salut.\r\n", "syntax…double quotes");
    check(SHEET, "id,text\n¦chat.hello,\"Salut.\nchat.bye,Adieu.\n", "syntax…no closing quote");
    check(SHEET, "id,text\nchat.hello,Salut.\n¦chat.hello,Bonjour.\n", "out_of_range…earlier");
    check(SHEET, "id,source,text\nchat.hello,{old},J'ai {¦golt}.\n", "did you mean `gold`?");
}
