//! Translators' sheets as other programs save them, and playing in their languages.

use std::path::Path;

use serde_json::Value;

use crate::Demo;
use crate::lines::wav;

const PLAY: &str = "run . --scene gate --language";

/// A small project, with one of the sample sheets in its folder.
fn game_with(sheet: &str) -> Demo {
    let demo = Demo::copy_of("tests/cli/sheets/game");
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/sheets").join(sheet);
    demo.write(sheet, std::fs::read(path).expect("a sample"));
    demo
}

fn game() -> Demo {
    Demo::copy_of("tests/cli/sheets/game")
}

/// How long the scene's first line lasts.
fn seconds(demo: &Demo, language: &str) -> f64 {
    let trace = demo.run(&format!("{PLAY} {language} --json")).out;
    let mut events = trace.lines().map(|line| serde_json::from_str::<Value>(line).expect("JSON"));
    let line = events.find(|event| event["event"] == "line").expect("a line");
    line["seconds"].as_f64().expect("a number")
}

#[test]
fn a_workbook_comes_in_and_goes_out() {
    let demo = game_with("workbook.xlsx");
    demo.check("import lines workbook.xlsx --into . --language fr", 0, "2 new", "");
    demo.check(&format!("{PLAY} fr"), 0, "Bram: Halte-là. Personne…Bram: 3/4", "");
    demo.check("export lines . --language fr --out fr.XLSX", 0, "", "Wrote fr.XLSX");
    demo.check("import lines fr.XLSX --into . --language it", 0, "Row 3 of “Lines”…2 new", "");
    assert_eq!(demo.read("text/it.csv"), demo.read("text/fr.csv"));
    demo.check("export lines . --out fr.ods", 2, "", "cannot be written as .ods");
}

#[test]
fn doubled_question_marks_are_punctuation() {
    let demo = game_with("question-marks.csv");
    demo.check(
        "import lines question-marks.csv --into . --language fr",
        0,
        "Read as UTF-8.…1 new",
        "",
    );
    demo.check(&format!("{PLAY} fr"), 0, "Vraiment ?? C'était deux à la moisson !", "");
}

#[test]
fn a_guessed_encoding_is_named_and_can_be_overridden() {
    for (sheet, language, label, name, line) in [
        (
            "mac-roman.csv",
            "es",
            "macintosh",
            "Mac Roman",
            "¡Alto ahí! Ningún señor cruzó sin pagar.",
        ),
        (
            "windows-1257.csv",
            "et",
            "cp1257",
            "Baltic",
            "Seis! Tšeki või žetoonita ei pääse keegi üle.",
        ),
    ] {
        let demo = game_with(sheet);
        let import = format!("import lines {sheet} --into . --language {language}");
        demo.check(&import, 0, "Read as …which is a guess…--encoding…“…”…2 new", "");
        demo.check(&format!("{import} --encoding {label}"), 0, &format!("({name}).\n"), "");
        demo.check(&format!("{PLAY} {language}"), 0, line, "");
        demo.check(&format!("{import} --encoding utf-8"), 1, "", ":2: this is not UTF-8 text");
        demo.check(&format!("{import} --encoding klingon"), 2, "", "no known encoding");
    }
}

#[test]
fn a_baltic_sheet_needs_no_option_and_a_guess_that_is_shown_wrong_imports_nothing() {
    let demo = game_with("windows-1257.csv");
    demo.check("import lines windows-1257.csv --into . --language et", 0, "(Baltic)…2 new", "");
    demo.check(&format!("{PLAY} et"), 0, "Tšeki või žetoonita ei pääse keegi üle.", "");

    demo.write("scenes/gate.ron", demo.read("scenes/gate.ron").replace("3/4", "Café"));
    demo.write("mac.csv", b"id,source,text\ngate.offer,Caf\x8e,Caf\x8e");
    let cause = "mac.csv: line 2: …another encoding…--encoding macintosh…Nothing was imported";
    demo.check("import lines mac.csv --into . --language es", 1, "", cause);
}

#[test]
fn a_stand_in_is_narrated_by_its_roles_name() {
    let played = game().run("run . --scene gate").out;
    assert!(played.contains("[Voice in the crowd") && !played.contains("Heckler"), "{played}");
}

#[test]
fn a_yarn_sheet_loses_the_speakers_name_and_keeps_any_other_colon() {
    let demo = game_with("speaker-prefix.csv");
    let import = "import lines speaker-prefix.csv --into . --language";
    demo.check(&format!("{import} it"), 1, "", "this sheet is in `fr`, not in `it`");
    demo.check(&format!("{import} fr"), 0, "start of 1 text…“Attention”…2 new", "");
    let lines = "    Bram: Halte. Personne…carter: Attention: cinq, c'est trop !";
    demo.check(&format!("{PLAY} fr"), 0, lines, "");
}

#[test]
fn a_po_file_is_named_as_one() {
    let demo = game_with("french.po");
    demo.check(
        "import lines french.po --into . --language fr",
        1,
        "",
        "french.po: …gettext PO file",
    );
    assert!(!demo.at("text/fr.csv").exists());
}

#[test]
fn every_spelling_of_a_code_is_one_language() {
    let demo = game_with("portuguese.csv");
    demo.check("import lines portuguese.csv --into . --language pt_br", 0, "1 new", "");
    assert!(!demo.at("text/pt_br.csv").exists());
    for code in ["pt-BR", "pt_BR", "PT-br"] {
        demo.check(&format!("{PLAY} {code}"), 0, "Alto lá…Eram dois", "");
    }
    demo.write("studio/gate.halt.wav", wav());
    demo.check("import voice studio --into . --language pt_BR", 0, "1 recording attached", "");
    assert!(demo.at("audio/pt-BR/gate.halt.wav").exists());
    demo.check("import lines portuguese.csv --into . --language EN", 2, "", "are written in");
}

#[test]
fn an_old_project_with_two_spellings_plays_both_files() {
    let demo = game();
    demo.write("text/pt_BR.csv", "id,text\ngate.halt,Pare.\ngate.protest,Cinco?");
    demo.check("check .", 0, "duplicate_language…text/pt_BR.csv", "0 errors");
    demo.check(&format!("{PLAY} pt-BR"), 0, "Alto lá…Cinco?", "duplicate_language");
    demo.check(&format!("{PLAY} pt_BR"), 0, "Pare.…Cinco?", "duplicate_language");
    demo.check("export json .", 0, "\"pt-BR\"…\"pt_BR\"", "");
}

#[test]
fn a_regional_language_falls_back_line_by_line() {
    let demo = game();
    demo.check(&format!("{PLAY} de-DE"), 0, "Halt. Umsonst", "");
    demo.check(&format!("{PLAY} en-GB"), 0, "Hold there.", "");
    demo.check(&format!("{PLAY} fr-FR"), 2, "", "there is no translation");
    demo.write("takes/german.ron", r#"Take(language: "de_DE", seconds: 1)"#);
    demo.check("check .", 0, "empty_role", "0 errors and 1 warning");

    demo.check("export lines . --language de-AT --out at.csv", 0, "", "Wrote");
    demo.write("at.csv", demo.read("at.csv").replace("harvest!,", "harvest!,Fünfe?"));
    demo.check("import lines at.csv --into . --language de-AT", 0, "1 new, 0 changed, 2 unch", "");
    demo.check(&format!("{PLAY} de_at"), 0, "Halt. Umsonst…Osk der Fuhrmann: Fünfe?", "");

    demo.write("studio/gate.halt.wav", wav());
    demo.check("import voice studio --into . --language de", 0, "1 recording attached", "");
    assert_eq!(seconds(&demo, "de-AT"), 2.5);
    demo.write("audio/DE_at/gate.halt.wav", &wav()[..8044]);
    assert_eq!(["de-AT", "de-CH"].map(|code| seconds(&demo, code)), [1.0, 2.5]);
    demo.check("export screenplay . --language de-CH", 0, "Halt. Umsonst", "");
}

#[test]
fn speakers_names_are_translated_with_or_without_an_actor() {
    let demo = game();
    demo.check(&format!("{PLAY} de"), 0, "Osk der Fuhrmann: …Voice in the crowd: Let", "");
    let row = "role:gate.heckler.name,,Name of a role,,Voice in the crowd,";
    let sheet = demo.run("export lines . --language de").out;
    demo.write("in.csv", sheet.replace(row, &format!("{row}Stimme aus der Menge")));
    demo.check("import lines in.csv --into . --language de", 0, "1 new", "");
    demo.check("rename . role gate.heckler crowd", 0, "text/de.csv", "");
    demo.check(&format!("{PLAY} de"), 0, "Stimme aus der Menge: Let him through!", "");
}

#[test]
fn chinese_is_timed_by_its_own_pace_and_accents_take_no_time() {
    let demo = game();
    assert!((4.0..=7.0).contains(&(22.0 / seconds(&demo, "zh"))));
    demo.write("text/ja.csv", "id,text\ngate.halt,とまれ。ただで通れる者はいないぞ。");
    assert!((4.0..=7.0).contains(&(17.0 / seconds(&demo, "ja"))));
    let decomposed = seconds(&demo, "vi");
    let composed = "Đứng lại. Không một người nào được đi qua cầu miễn phí.";
    demo.write("text/vi.csv", format!("id,text\ngate.halt,{composed}"));
    assert_eq!(seconds(&demo, "vi"), decomposed);
}
