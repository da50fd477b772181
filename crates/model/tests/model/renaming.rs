//! Tests that a rename changes an id and every use of it, or changes nothing and says why.

use greenroom_model::units::Seconds;
use greenroom_model::{Content, History, Kind, Project, Symbol};

use crate::support::{at, load, path, save, text_of, tollgate, village};

const TOLL: &str = "scenes/the_toll.ron";

/// `marker tollgate.gate arch`
pub fn rename(project: &Project, command: &str) -> Result<Project, String> {
    let [kind, old, new] = Vec::from_iter(command.split(' '))[..] else { panic!("{command}") };
    let symbol = Symbol::new(Kind::named(kind).expect("a kind"), old);
    let edits = project.rename(&symbol, new).map_err(|error| error.to_string())?;
    let mut history = History::new(project.clone());
    history.apply("Change id", &edits, None).expect("valid edits");
    let renamed = history.project().clone();
    history.undo();
    assert_eq!(save(history.project()), save(project), "one step undoes it");
    Ok(renamed)
}

#[track_caller]
fn check(project: &Project, command: &str, expected: &[(&str, &str)]) {
    let renamed = rename(project, command).expect("a rename");
    assert_eq!(renamed.problems().count(), project.problems().count());
    for (file, part) in expected {
        assert!(text_of(&renamed, file).contains(part), "no {part} in {}", text_of(&renamed, file));
    }
}

#[track_caller]
fn check_refused(project: &Project, command: &str, reason: &str) {
    let told = rename(project, command).err().unwrap_or_default();
    assert!(reason.split('…').all(|words| told.contains(words)), "{told:?} lacks {reason}");
}

fn take(run: &str) -> Project {
    village(&[("takes/t.ron", &format!("Take(seconds: 1, cues: [Cue(at: 0, run: \"{run}\")])"))])
}

#[test]
fn references_follow_wherever_they_stand() {
    let (demo, paid) = (load(&tollgate()), "takes/toll_is_paid.ron");
    let gold = [
        ("greenroom.ron", "{\n        \"coins\": Number(12),"),
        (TOLL, "I have {coins} coins"),
        (TOLL, "\"coins = coins - 5; toll_paid"),
        (paid, "coins == 7"),
        ("text/de.csv", "I have {coins} coins to my name.,Ich besitze ganze {coins} M"),
    ];
    check(&demo, "variable gold coins", &gold);
    check(&demo, "marker tollgate.yard court", &[(TOLL, "distance(carter, tollgate.court)")]);
    check(&demo, "map tollgate pass", &[(TOLL, "to: \"pass.yard\""), ("maps/pass.ron", "Map(")]);
    check(&demo, "phase the_toll.refused no", &[(paid, "in_phase(the_toll.no)")]);
    check(&demo, "phase the_toll.stare glare", &[(TOLL, "through: \"glare\"")]);
    check(
        &demo,
        "role the_toll.carter driver",
        &[(TOLL, "distance(driver, "), (TOLL, "look_at: \"driver\"")],
    );
    check(&demo, "scene rumour whisper", &[("scenes/chatter/whisper.ron", "Scene(")]);
    check(&demo, "script push_in sink", &[("cutscenes/gate_opens.ron", "\"sink\"")]);
    let spawning = take("spawn(person, town.gate, cleo)\\nkill(cleo); print('cleo')");
    check(&spawning, "actor cleo dot", &[("takes/t.ron", "gate, dot)\\nkill(dot); print('cleo')")]);
    let german = village(&[("takes/t.ron", "Take(seconds: 1, language: \"de\")")]);
    check(&german, "translation de de-AT", &[("takes/t.ron", "\"de-AT\"")]);
}

#[test]
fn a_line_keeps_its_row_and_a_name_takes_its_row_along() {
    let sheet = "id,text\nchat.hello,Hallo.\nscene:chat.name,Plausch\nphase:chat.opening.name,A\nquest:chat.name,B\n";
    let (project, key) = (village(&[("text/de.csv", sheet)]), "key: \"chat.hello\"");
    check(&project, "action chat.hello hi", &[("scenes/chat.ron", key), ("text/de.csv", sheet)]);
    let followed = sheet.replace("e:chat", "e:talk");
    check(&project, "scene chat talk", &[("scenes/talk.ron", key), ("text/de.csv", &followed)]);
    check(&project, "phase chat.opening start", &[("text/de.csv", "phase:chat.start.name,A")]);
    let twice =
        rename(&rename(&project, "action chat.hello hi").unwrap(), "action chat.hi yo").unwrap();
    assert!(text_of(&twice, "scenes/chat.ron").contains(key));
    let back = rename(&twice, "action chat.yo hello").unwrap();
    assert_eq!(text_of(&back, "scenes/chat.ron"), text_of(&project, "scenes/chat.ron"));
}

#[test]
fn keys_come_and_go_in_the_layout_that_a_file_has() {
    let (mut disk, keyed) =
        (tollgate(), "lip-synced\n                    key: \"the_toll.protest\",\n");
    check(&load(&disk), "scene the_toll fee", &[("scenes/fee.ron", keyed)]);
    for first in ["// Standard.\n", "  // Not so.\n"] {
        disk.get_mut(&path(TOLL)).unwrap().splice(..0, first.bytes());
        let there = rename(&load(&disk), "scene the_toll fee").unwrap();
        let mut back = save(&rename(&there, "scene fee the_toll").unwrap());
        back.insert(path("greenroom.ron"), disk[&path("greenroom.ron")].clone());
        assert!(back == disk);
    }
}

#[test]
fn comparisons_follow_a_stage_if_they_can() {
    let compared =
        take("paid = stage(errand) == 10 or 10 <= stage(errand) or stage(errand) > 0; gold = 10");
    let followed = "stage(errand) == 15 or 15 <= stage(errand) or stage(errand) > 0; gold = 10";
    check(
        &compared,
        "stage errand.10 15",
        &[("takes/t.ron", followed), ("scenes/chat.ron", "(errand, 15)")],
    );
    check_refused(
        &take("paid = stage(errand) < 12"),
        "stage errand.10 15",
        "takes/t.ron:1…different stages",
    );
    check_refused(&take("gold = stage(errand)"), "stage errand.10 15", "as a plain number");
    check_refused(
        &take("set_stage(errand, gold)"),
        "stage errand.10 15",
        "computes a stage's number",
    );
}

#[test]
fn camera_scripts_follow_a_role_if_they_can() {
    let cutscene = r#"Cutscene(name: "C", duration_ticks: 9, camera_script: "s", cast: [Role(id: "x", actor: "ada")])"#;
    let with = |script, other| {
        village(&[("cutscenes/c.ron", cutscene), (other, cutscene), ("scripts/s.rhai", script)])
    };
    let script = "let x = frame.cast.x.x + frame.cast[\"x\"].x; // frame.cast.x";
    let own = with(script, "cutscenes/c.ron");
    check(
        &own,
        "role c.x hero",
        &[("scripts/s.rhai", "let x = frame.cast.hero.x + frame.cast[\"hero\"].x; //")],
    );
    check(&own, "role c.x private", &[("scripts/s.rhai", "= frame.cast[\"private\"].x + ")]);
    check_refused(
        &with(script, "cutscenes/d.ron"),
        "role c.x hero",
        "scripts/s.rhai:1…cutscene `d`",
    );
    check_refused(
        &with("let all = frame.cast;\nall.x", "cutscenes/c.ron"),
        "role c.x hero",
        "s.rhai:2…may be the role",
    );
}

#[test]
fn a_reference_that_could_be_missed_stops_it() {
    check_refused(
        &village(&[("quests/q.ron", "Quest(")]),
        "actor ada eve",
        "quests/q.ron:1…fix this first",
    );
    check_refused(
        &village(&[("text/fr.csv", "id,text\na,\"")]),
        "variable gold g",
        "text/fr.csv:2",
    );
    check_refused(&take("gold = = 1"), "variable gold coins", "takes/t.ron:1…a use of `gold`");
    check_refused(&take("kil(\\nada)"), "actor ada eve", "a use of `ada`");
    check_refused(
        &village(&[("takes/t.ron", "Take(seconds: 1, previw: \"chat\")")]),
        "scene chat c",
        "previw",
    );
    check(&take("kil(ben)"), "actor ada eve", &[("quests/errand.ron", "Actor(\"eve\")")]);
}

#[test]
fn a_name_that_would_change_its_meaning_stops_it() {
    let scene = r#"Scene(on_end: "kill(ada)", cast: [Role(id: "host", actor: "ben")])"#;
    let project = village(&[("scenes/s.ron", scene)]);
    check_refused(
        &project,
        "role s.host ada",
        "scenes/s.ron:1…the role `s.ada` here, and not the actor `ada`",
    );
    check_refused(&project, "actor ada host", "the role `s.host` here, and not the actor `host`");
    check_refused(
        &take("kill(eve)"),
        "actor ada eve",
        "takes/t.ron:1: `eve` is written here already",
    );
    check_refused(&take("print(seen)"), "variable gold seen", "written here already");
    let story = r#"Story(event: Hello, nodes: [Branch(id: "b", when: "dead(ada)")])"#;
    check_refused(&village(&[("story/s.ron", story)]), "actor ada target", "another meaning");
}

#[test]
fn an_id_that_cannot_be_had_stops_it() {
    let mut project = village(&[]);
    check_refused(&project, "actor adda eve", "no actor `adda`; did you mean `ada`?");
    check_refused(&project, "actor ada ben", "the actor `ben` exists already");
    check_refused(&project, "marker town.gate hatch", "the door `town.hatch` exists already");
    check_refused(&project, "scene chat intro", "cutscenes/intro.ron has the id `intro` too");
    check_refused(&project, "scene chat ../x", "is not an id");
    check_refused(&project, "translation de ../x", "cannot be the name of a file");
    check_refused(&project, "variable gold not", "a word of the language");
    check_refused(&project, "stage errand.10 ten", "not a stage's number");
    check_refused(&project, "actor ada player", "makes an actor the player");
    project
        .update([(path("audio/de/hi.wav"), Some(Content::Asset { length: Some(Seconds(1.0)) }))]);
    check_refused(&project, "translation de fr", "first move audio/de to audio/fr");
}

#[test]
fn what_is_declared_at_an_address_is_known() {
    let project = village(&[]);
    let symbol = |file, way| project.symbol_at(&at(file, way)).map(|symbol| symbol.to_string());
    assert_eq!(symbol("maps/town.ron", "").unwrap(), "map `town`");
    assert_eq!(symbol("maps/town.ron", "gate").unwrap(), "marker `town.gate`");
    assert_eq!(symbol("greenroom.ron", ".variables.gold").unwrap(), "variable `gold`");
    assert_eq!(symbol("maps/town.ron", "hatch.gate"), None);
}

#[test]
fn the_uses_of_options_and_functions_are_found() {
    let manifest = r#"Project(format: 1, name: "V", set_by_game: ["gold"], variables: {"gold": Number(1)},
        functions: [Question(id: "gold", returns: Number, preview: "gold")])"#;
    let scene = r#"Scene(phases: [Phase(id: "p", next: Play("s"), actions: [
        Choice(id: "c", seconds: 1, default: "yes", options: [
            Option(id: "yes", text: "{gold, plural, one {A} other {B}}", when: "gold() > 1", next: Goto("p"))])])])"#;
    let take = r#"Take(seconds: 1, cues: [Cue(at: 0, run: "choose(s.yes)")])"#;
    let project =
        village(&[("greenroom.ron", manifest), ("scenes/s.ron", scene), ("takes/t.ron", take)]);
    let uses = |file, way| {
        let found = project.uses_of(&[at(file, way)]).into_iter();
        Vec::from_iter(found.map(|(address, _)| address))
    };
    assert_eq!(
        uses("scenes/s.ron", "yes"),
        [at("scenes/s.ron", "c.default"), at("takes/t.ron", ".cues.0.run")]
    );
    assert_eq!(uses("greenroom.ron", "gold"), [at("scenes/s.ron", "yes.when")]);
    let of_variable = [
        at("greenroom.ron", ".set_by_game.0"),
        at("greenroom.ron", "gold.preview"),
        at("scenes/chat.ron", ".on_end"),
        at("scenes/s.ron", "yes.text"),
    ];
    assert_eq!(uses("greenroom.ron", ".variables.gold"), of_variable);
}
