//! The translators' sheet, out and back, and the recording script.

use greenroom_exchange::lines::{self, Import};
use greenroom_exchange::screenplay::{self, ScriptFilter};
use greenroom_model::definitions::Translation;
use greenroom_model::sheet::Sheet;
use greenroom_model::{
    Address, Edit, FileKind, FilePath, History, Kind, Symbol, text, translation_problems,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::project;

const FERRY: &str = r#"Scene(
    name: "The ferry",
    cast: [Role(id: "pilot", actor: "ida"), Role(id: "fare")],
    phases: [
        Phase(id: "hail", actions: [
            Dialogue(id: "call", role: "fare", text: "Ahoy!", emotion: Happy, note: "From <far> away",
                then: [Line(id: "again", text: "Over here.")]),
        ]),
        Phase(id: "price", actions: [
            Dialogue(id: "ask", role: "pilot", text: "{fee} coins.", key: "old.ask",
                instead: [Line(id: "free", when: "fee == 0", text: "- Free today.")]),
        ]),
    ],
)"#;

pub fn ferry() -> History {
    project(&[
        ("greenroom.ron", r#"Project(format: 1, name: "A & B", variables: {"fee": Number(2)})"#),
        ("scenes/ferry.ron", FERRY),
        (
            "characters/sailor.ron",
            r#"Character(barks: {"warning": [Line(id: "who", text: "Who?")]})"#,
        ),
        ("maps/bank.ron", r#"Map(actors: [Actor(id: "ida", character: "sailor", at: (0, 0))])"#),
        (
            "cutscenes/dusk.ron",
            r#"Cutscene(name: "Dusk", duration_ticks: 40,
                timeline: [Subtitle(id: "late", at_ticks: 0, duration_ticks: 20, text: "Late.")])"#,
        ),
    ])
}

pub fn import(history: &mut History, bytes: impl AsRef<[u8]>) -> Import {
    let import = lines::import(bytes.as_ref(), history.project(), "de").expect("a sheet");
    history.apply("Import", &import.edits, None).expect("its edits");
    import
}

pub fn german(history: &History) -> Vec<(String, String)> {
    let sheet = history.project().definition::<Translation>("de").expect("a translation");
    sheet.texts().map(|(id, text)| (id.to_owned(), text.to_owned())).collect()
}

pub fn reword(history: &mut History, id: &str, text: &str) {
    let at = Address::item(&FilePath::new(FileKind::Scene, "ferry"), id).field("text");
    history.apply("Reword", &[Edit::set(at, text)], None).expect("any text");
}

fn warnings(history: &History) -> Vec<&'static str> {
    translation_problems(history.project()).iter().map(|own| own.code.as_str()).collect()
}

#[test]
fn the_sheet_has_names_lines_variants_subtitles_and_barks() {
    let sheet = lines::export(ferry().project(), Some("de")).unwrap();
    let wanted = [
        "id,speaker,context,notes,source,text,status,old source,stamp",
        "scene:ferry.name,,Name of a scene,,The ferry,,missing,,",
        r#"ferry.call,Fare,"The ferry, Hail",(happy) From <far> away,Ahoy!,,missing,,"#,
        r#"ferry.again,Fare,"The ferry, Hail, straight after the line above",(happy),Over here.,,missing,,"#,
        r#"old.ask,Ida,"The ferry, Price",,{fee} coins.,,missing,,"#,
        r#"ferry.free,Ida,"The ferry, Price, instead of the line above, if fee == 0",,'- Free today.,,missing,,"#,
        "role:ferry.fare.name,,Name of a role,,Fare,,missing,,",
        "cutscene:dusk.name,,Name of a cutscene,,Dusk,,missing,,",
        r#"dusk.late,,"Dusk, subtitle at 0 s for 1 s",,Late.,,missing,,"#,
        "character:sailor.name,,Name of a character,,Sailor,,missing,,",
        r#"sailor.who,Sailor,"Sailor, bark: warning",,Who?,,missing,,"#,
        "map:bank.name,,Name of a map,,Bank,,missing,,",
        "actor:ida.name,,Name of an actor,,Ida,,missing,,",
    ];
    assert_eq!(Vec::from_iter(sheet.lines()), wanted);
}

#[test]
fn a_sheet_reads_the_same_however_it_was_saved() {
    let clean = "id,source,text\nferry.call,Ahoy!,\"Hallo, Fähre;\n„hier“\"\nferry.free,'- Free today.,'- Gratis.\n";
    let semicolons = "id;source;text\nferry.call;Ahoy!;\"Hallo, Fähre;\n„hier“\"\nferry.free;- Free today.;- Gratis.\n";
    let tabs = "x\t TEXT \tId\t\n\t\t\t\n1\t\"Hallo, Fähre;\n„hier“\"\t ferry.call\t\n\n2\t - Gratis. \tferry.free\t";
    let utf16 = |text: &str| {
        Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes))
    };
    let mut wanted = ferry();
    import(&mut wanted, clean);
    assert_eq!(german(&wanted)[1], ("ferry.free".into(), "- Gratis.".into()));
    for bytes in [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")).into_bytes(),
        format!("Ferry, in German\n\n{clean}").into_bytes(),
        clean.replace('\n', "\r").into_bytes(),
        format!("sep=;\n{semicolons}").into_bytes(),
        encoding_rs::WINDOWS_1252.encode(semicolons).0.into_owned(),
        utf16(tabs),
    ] {
        let mut history = ferry();
        import(&mut history, &bytes);
        let file = |own: &History| {
            own.project().file_with_id(FileKind::Translation, "de").unwrap().content().clone()
        };
        assert_eq!(file(&history), file(&wanted), "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn what_is_ambiguous_is_refused_with_its_cause() {
    for (bytes, language, cause) in [
        (&b"id,text,Text\n"[..], "de", "several columns `text`"),
        (b"id,German\n", "de", "no column `text`"),
        (b"id,text\nferry.call,Hallo, du\n", "de", "line 2: this row has more cells"),
        (
            b"id\ttext\na\t\"Weiter\nb\tNimm \"es\".\n",
            "de",
            "line 2: a cell in this row has text after its closing quote",
        ),
        (b"id,text\n", "en", "the lines are written in `en`"),
        (b"id,text\n", "../x", "not a language code"),
    ] {
        let refusal = lines::import(bytes, ferry().project(), language).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn every_row_is_accounted_for_and_none_wipes_a_translation() {
    let mut history = ferry();
    import(
        &mut history,
        "id,text\nferry.call,Hallo!\nferry.again,Hier.\nsailor.who,Wer?\nferry.free,Gratis.",
    );
    let sheet = "id,text\nferry.call,Ahoi!\nferry.again,\nferry.gone,Weg\ndusk.late,Spät.\ndusk.late,Spät.\n\
        sailor.who,Wer da?\nsailor.who,Halt!\nold.ask,{Gebuehr} Taler.\nferry.free,#NAME?\nactor:ida.name,\"????, Ida!\"";
    let import = import(&mut history, sheet);
    let wanted = [
        "Line 2: changed `ferry.call`: it was “Hallo!”",
        "Line 4: unknown `ferry.gone`",
        "Line 5: new `dusk.late`",
        "Line 6: duplicate `dusk.late`: line 5 says the same",
        "Line 7: duplicate `sailor.who`: line 8 has a different text for this id, so neither is imported",
        "Line 8: duplicate `sailor.who`: line 7 has a different text for this id, so neither is imported",
        "Line 9: refused `old.ask`: there is no variable {Gebuehr}",
        "Line 10: refused `ferry.free`: a spreadsheet took it for a formula and left #NAME?; begin it with '",
        "Line 11: refused `actor:ida.name`: its letters were saved as question marks; type them again, or put a space after a question mark that is meant",
    ];
    assert_eq!(Vec::from_iter(import.report().map(ToString::to_string)), wanted);
    let texts = Vec::from_iter(german(&history).into_iter().map(|(_, text)| text));
    assert_eq!(texts, ["Spät.", "Hier.", "Ahoi!", "Gratis.", "Wer?"]);
}

#[test]
fn a_translation_stays_stale_until_a_translator_has_seen_the_new_words() {
    let mut history = ferry();
    let early =
        lines::export(history.project(), Some("de")).unwrap().replace("Ahoy!,", "Ahoy!,Ahoi!");
    reword(&mut history, "call", "Hello!");
    import(&mut history, &early);
    assert_eq!(warnings(&history), ["stale_translation"]);

    let sheet = lines::export(history.project(), Some("de")).unwrap();
    assert!(sheet.contains("Hello!,Ahoi!,stale,Ahoy!"));
    assert_eq!(import(&mut history, &sheet).edits, []);
    import(&mut history, sheet.replace(",stale,", ",,"));
    assert_eq!(warnings(&history), [""; 0]);
    assert_eq!(import(&mut history, early.replace("Ahoi!", "He!")).edits, []);
}

#[test]
fn a_row_that_nobody_touched_neither_reverts_a_correction_nor_vouches_for_new_words() {
    let mut history = ferry();
    import(&mut history, "id,text\nferry.call,Ahoj!");
    let out = lines::export(history.project(), Some("de")).unwrap();
    import(&mut history, "id,text\nferry.call,Ahoi!");
    assert_eq!(import(&mut history, &out).edits, []);
    reword(&mut history, "call", "Hello!");
    assert_eq!(import(&mut history, "id,text,status\nferry.call,Ahoi!,").edits, []);
}

#[test]
fn a_sheet_that_is_out_outlives_a_rename() {
    let mut history = ferry();
    let sheet = lines::export(history.project(), Some("de")).unwrap();
    for (symbol, new) in [
        (Symbol::new(Kind::Action, "ferry.call"), "shout"),
        (Symbol::file(FileKind::Scene, "ferry"), "boat"),
        (Symbol::new(Kind::Variable, "fee"), "toll"),
    ] {
        history.apply("Rename", &history.project().rename(&symbol, new).unwrap(), None).unwrap();
    }
    let import = import(
        &mut history,
        sheet
            .replace("coins.,", "coins.,{fee} Taler.")
            .replace(",,The ferry,", ",,The ferry,Die Fähre"),
    );
    assert_eq!(
        import.summary(),
        "2 new, 0 changed, 0 unchanged, 0 unknown, 0 duplicate, 0 refused."
    );
    assert_eq!(german(&history)[0], ("old.ask".into(), "{toll} Taler.".into()));
    assert_eq!(german(&history)[1], ("scene:boat.name".into(), "Die Fähre".into()));
}

#[test]
fn a_lost_variable_a_slow_subtitle_and_a_shared_key_are_warnings() {
    let mut history = ferry();
    import(
        &mut history,
        "id,text\nold.ask,Zwei Taler.\ndusk.late,Es ist schon reichlich spät geworden.",
    );
    let key = Address::item(&FilePath::new(FileKind::Scene, "ferry"), "again").field("key");
    history.apply("Key", &[Edit::set(key, "ferry.call")], None).unwrap();
    assert_eq!(warnings(&history), ["shared_key", "lost_variable", "fast_subtitle"]);
}

#[test]
fn one_speakers_script_has_cues_barks_and_file_names_and_text_stays_text() {
    let history = ferry();
    let whole = screenplay::export(history.project(), ScriptFilter::default()).unwrap();
    for part in
        ["<h1>A &amp; B</h1>", "<i>(happy)</i>", "From &lt;far&gt; away", "ferry.call.wav", "Late."]
    {
        assert!(whole.contains(part), "{part}");
    }
    assert!(!whole.contains("<tr class=cue>"));
    let own = screenplay::export(
        history.project(),
        ScriptFilter { speaker: Some("ida"), ..ScriptFilter::default() },
    )
    .unwrap();
    for part in [
        "Cue<td colspan=2>Fare: Over here.",
        "old.ask.wav",
        "- Free today.",
        "sailor.who.wav",
        "Lines: 3.",
    ] {
        assert!(own.contains(part), "{part}");
    }
    assert!(!own.contains("Ahoy"));
    let nobody = screenplay::export(
        history.project(),
        ScriptFilter { speaker: Some("idda"), ..ScriptFilter::default() },
    );
    assert!(nobody.unwrap_err().to_string().contains("did you mean `ida`?"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    /// The translator copies the source, and saves with any separator.
    #[test]
    fn any_text_survives_export_and_import(
        words in r#"([-=+@'",;| \t\r\n\u{feff}\x00]|id|sep=;|<<<<<<< |.){1,12}"#,
        separator in prop::sample::select(&b",;\t"[..]),
    ) {
        prop_assume!(!words.trim().is_empty() && text::variables(&words).is_empty());
        let mut history = ferry();
        reword(&mut history, "call", &words);
        let exported = lines::export(history.project(), Some("de")).unwrap();
        let sheet = Sheet::read(&exported).unwrap();
        let cell = sheet.rows[1].cell(sheet.header.column("source"));
        prop_assert!(!cell.trim_start().starts_with(['=', '+', '-', '@']));
        let rows = [["text", "id", "source"], [cell, "ferry.call", cell]];
        import(&mut history, rows.map(|row| Sheet::format_row(&row, separator)).join("\r\n"));
        prop_assert_eq!(&german(&history)[0].1, &text::with_plain_breaks(&words));
        prop_assert_eq!(warnings(&history), [""; 0]);
    }
}
