//! Workbooks, Yarn's sheets, and files that are damaged or are no sheets.

use std::io::{Cursor, Write};
use std::path::Path;

use calamine::{Data, Reader, Xlsx};
use greenroom_exchange::lines;
use greenroom_model::text;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rust_xlsxwriter::{ExcelDateTime, Format, Formula, Workbook, Worksheet};

use crate::lines::{ferry, german, import, reword};

/// A workbook of texts, by worksheet, row and column. `|` separates the cells of a row.
fn workbook(sheets: &[(&str, &[&str])], finish: impl FnOnce(&mut Worksheet)) -> Vec<u8> {
    let mut workbook = Workbook::new();
    for (name, rows) in sheets {
        let sheet = workbook.add_worksheet().set_name(*name).expect("a name");
        for (number, row) in (0..).zip(*rows) {
            sheet.write_row(number, 0, row.split('|')).expect("a row");
        }
    }
    finish(workbook.worksheet_from_index(sheets.len() - 1).expect("a worksheet"));
    workbook.save_to_buffer().expect("a workbook")
}

/// The report of an import, and then the German texts in the order of their ids.
fn imported(bytes: impl AsRef<[u8]>) -> (String, Vec<String>) {
    let mut history = ferry();
    let import = import(&mut history, bytes);
    let report = import.remarks("").into_iter().chain(import.report().map(ToString::to_string));
    let texts = if import.edits.is_empty() { Vec::new() } else { german(&history) };
    (Vec::from_iter(report).join("\n"), texts.into_iter().map(|(_, text)| text).collect())
}

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    lines::import(bytes.as_ref(), ferry().project(), "de").expect_err("a refusal").to_string()
}

#[track_caller]
fn assert_holds(report: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(report.contains(part), "no {part:?} in:\n{report}"));
}

#[test]
fn a_workbook_reads_the_same_however_it_is_laid_out() {
    let (call, late) = ("ferry.call|Ahoi!", "dusk.late|Spät.");
    let clean: &[&str] = &["id|text", call, late];
    let layouts: [&[(&str, &[&str])]; 5] = [
        &[("A", clean)],
        &[(
            "A",
            &["Fähre", "", "| TEXT |by|Id", "| Ahoi! |Kai|ferry.call", "", "|Spät.||dusk.late "],
        )],
        &[("Read me", &["Fill in the texts."]), ("Empty", &[]), ("B", clean)],
        &[("Ferry", &["id|text", call]), ("Dusk", &["id|text", late])],
        &[("fr", &["id|text", "ferry.call|Ohé !"]), ("DE", clean)],
    ];
    for sheets in layouts {
        let far_away = |sheet: &mut Worksheet| _ = sheet.write(1_048_575, 16_383, "x").unwrap();
        assert_eq!(imported(workbook(sheets, far_away)).1, ["Spät.", "Ahoi!"], "{sheets:?}");
    }
    assert_holds(&imported(workbook(layouts[2], |_| ())).0, &["“Read me” is left out"]);
    assert_holds(&imported(workbook(layouts[4], |_| ())).0, &["“fr” is left out"]);

    let two: [(&str, &[&str]); 2] = [("New", clean), ("Old", &["id|text", "ferry.call|He!"])];
    let (report, texts) = imported(workbook(&two, |_| ()));
    assert_holds(&report, &["Row 2 of “New”: duplicate", "row 2 of “Old” has a different text"]);
    assert_eq!(texts, ["Spät."]);
    let (report, texts) = imported(workbook(&two, |old| _ = old.set_hidden(true)));
    assert_holds(&report, &["“Old” is left out: it is hidden"]);
    assert_eq!(texts, ["Spät.", "Ahoi!"]);
    assert_holds(&refusal(workbook(&[("A", &["id|German"])], |_| ())), &["`id` and `text`"]);
    assert_holds(&refusal(workbook(&[("A", &["id|text|Text"])], |_| ())), &["several columns"]);
}

#[test]
fn a_cell_that_is_not_text_is_refused_unless_its_words_are_certain() {
    let ids = ["id|text", "ferry.call", "ferry.again", "old.ask", "sailor.who", "dusk.late"];
    let rows = [&ids[..], &["actor:ida.name", "map:bank.name", "ferry.free|'- Gratis."]].concat();
    let (report, texts) = imported(workbook(&[("A", &rows)], |sheet| {
        let date = ExcelDateTime::from_ymd(2026, 3, 4).unwrap();
        sheet.write_with_format(1, 1, &date, &Format::new().set_num_format("d/m")).unwrap();
        sheet.write(2, 1, 0.75).unwrap();
        sheet.write(3, 1, Formula::new("1+1").set_result("2")).unwrap();
        sheet.write(4, 1, true).unwrap();
        sheet.write(5, 1, Formula::new("Z9").set_result("Spät.")).unwrap();
        sheet.write(6, 1, 47).unwrap();
        sheet.write(7, 1, Formula::new("-Ufer").set_result("#NAME?")).unwrap();
    }));
    let causes = ["for a date", "number 0.75", "formula, =1+1", "value TRUE", "formula, =-Ufer"];
    assert_holds(&report, &causes);
    assert_holds(&report, &["its result is imported", "only its digits"]);
    assert_eq!(texts, ["47", "Spät.", "- Gratis."]);

    let mut history = ferry();
    reword(&mut history, "call", "007");
    let seven = workbook(&[("A", &ids[..2])], |sheet| _ = sheet.write(1, 1, 7).unwrap());
    assert!(import(&mut history, seven).has_faults());
}

fn archive(parts: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in parts {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).expect("a part");
        archive.write_all(bytes).expect("its bytes");
    }
    archive.finish().expect("an archive").into_inner()
}

#[test]
fn an_archive_is_held_to_its_stated_size_and_that_to_a_limit() {
    let saying = |size: u32| {
        let mut bytes = archive(&[("xl/workbook.xml", &[b' '; 5000])]);
        let directory = bytes.windows(4).rposition(|it| it == b"PK\x01\x02").unwrap();
        bytes[directory + 24..][..4].copy_from_slice(&size.to_le_bytes());
        bytes[22..26].copy_from_slice(&size.to_le_bytes());
        bytes
    };
    assert_holds(&refusal(saying(2_000_000_000)), &["at most 256 MB"]);
    assert_holds(&refusal(saying(10)), &["damaged"]);
}

#[test]
fn another_format_is_named() {
    let whole = workbook(&[("A", &["id|text"])], |_| ());
    for (bytes, format) in [
        (&b"# A comment, with a comma\nmsgid \"Ahoy!\"\nmsgstr \"Ahoi!\"\n"[..], "gettext PO"),
        (b"\xef\xbb\xbf1\r\n00:00:01,000 --> 00:00:02,500\r\n\"Ahoi\r\n", "SRT"),
        (b"WEBVTT\n\n1\n00:01.000 --> 00:02.500\nAhoi!\n", "WebVTT"),
        (b"<?xml version=\"1.0\"?>\n<xliff version=\"1.2\"></xliff>", "XLIFF"),
        (b"{\"ferry.call\": \"Ahoi!\"}", "JSON"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", ".xls workbook, or a workbook with a password"),
        (&archive(&[("content.xml", b"")]), ".ods"),
        (&whole[..whole.len() / 2], "cut short"),
        (b"i\0d\0,\0t\0e\0x\0t\0\n\0", "UTF-16 with no byte order mark"),
        (b"id,text\nferry.call,F\xc3\xa4hre\xc3", "line 2: this is not UTF-8 text"),
        (b"", "empty"),
    ] {
        assert_holds(&refusal(bytes), &[format]);
    }
}

#[test]
fn older_encodings_are_recognised_by_their_language_and_named() {
    use encoding_rs::*;
    for (language, encoding, words) in [
        ("ru", WINDOWS_1251, "Привет."),
        ("pl", WINDOWS_1250, "Hej, przewoźniku! Ile kosztuje przeprawa łodzią?"),
        ("cs", WINDOWS_1250, "Děkuji."),
        ("hu", WINDOWS_1250, "Idő."),
        ("lt", WINDOWS_1257, "Ačiū, keltininke!"),
        ("lv", WINDOWS_1257, "Lūdzu, nāc šurp."),
        ("et_EE", WINDOWS_1257, "Tšeki või žetoonita ei pääse."),
        ("et", WINDOWS_1252, "Tšeki või žetoonita ei pääse."),
        ("pt-BR", WINDOWS_1252, "Não, irmã."),
        ("tr", WINDOWS_1254, "Hayır."),
        ("el", WINDOWS_1253, "Ναι."),
        ("ja", SHIFT_JIS, "船頭"),
        ("zh", GBK, "喂，船夫！过河要多少钱？"),
        ("zh-TW", BIG5, "船夫"),
        ("tlh", WINDOWS_1251, "Привет, перевозчик! Сколько стоит переправа?"),
    ] {
        let sheet = format!("id;text\nferry.call;{words}\n");
        let import = lines::import(&encoding.encode(&sheet).0, ferry().project(), language);
        assert_holds(&import.expect("a sheet").remarks("").concat(), &["a guess", words]);
    }
}

#[test]
fn a_guess_that_misreads_the_source_column_is_refused() {
    let mut history = ferry();
    reword(&mut history, "call", "It’s late.");
    let sheet = "id,source,text\nferry.call,It’s late.,Es ist spät.";
    let saved = encoding_rs::MACINTOSH.encode(sheet).0;
    let refusal = lines::import(&saved, history.project(), "de").expect_err("a refusal");
    assert_holds(&refusal.to_string(), &["line 2: ", "“ItÕs late.”", "another encoding"]);
    let chosen = lines::import_as(&saved, "macintosh".parse().ok(), history.project(), "de");
    assert_eq!(chosen.expect("a sheet").summary()[..5], *"1 new");
    import(&mut history, encoding_rs::WINDOWS_1252.encode(sheet).0);
    assert_eq!(german(&history)[0].1, "Es ist spät.");
}

#[test]
fn importing_again_in_the_right_encoding_repairs_what_a_guess_misread() {
    let mut history = ferry();
    import(&mut history, "id,text\nferry.call,Grüße an die Fähre!");
    let sheet = lines::export(history.project(), Some("de")).unwrap();
    let saved = encoding_rs::MACINTOSH.encode(&sheet).0;
    import(&mut history, &saved);
    assert_ne!(german(&history)[0].1, "Grüße an die Fähre!");
    let again =
        lines::import_as(&saved, "Mac Roman".parse().ok(), history.project(), "de").unwrap();
    assert_holds(&again.remarks("").concat(), &["Read as macintosh", "“Grüße an die Fähre!”"]);
    history.apply("Import", &again.edits, None).unwrap();
    assert_eq!(german(&history)[0].1, "Grüße an die Fähre!");
}

#[test]
fn only_text_whose_letters_were_lost_is_refused() {
    let is_taken =
        |words: &str| !imported(format!("\u{feff}id;text\nferry.call;{words}")).1.is_empty();
    for words in [
        "Vraiment ??",
        "Quoi\u{a0}??? Non ?!",
        "Was?? Nie!",
        "???",
        "¿¿Qué??",
        "« Hein ?? »",
        "何??",
        "a.org/?x",
        "Hein?non",
        "Hein ?non, vraiment ??",
    ] {
        assert!(is_taken(words), "{words}");
    }
    for words in ["Gr??e", "?ód? jest", "?????? ???!", "??, ???", "Ida, ??????", "F\u{fffd}hre"] {
        assert!(!is_taken(words), "{words}");
    }
    assert_holds(&imported("id;text\nferry.call;??").0, &["saved as question marks"]);
    for lost in ["ferry.call;se?or", "sailor.who;Dzi?kuj?"] {
        assert_holds(&imported(format!("id;text\n{lost}")).0, &["as UTF-8, or put a space after"]);
    }
}

#[test]
fn a_question_mark_that_may_be_a_lost_letter_is_pointed_out() {
    let is_doubted = |sheet: &str| {
        let (report, texts) = imported(sheet);
        assert_eq!(texts.len(), 1, "{report}");
        report.contains("may stand for a lost letter")
    };
    assert!(is_doubted("id;text\nferry.call;Perch? no"));
    assert!(is_doubted("id;text\nsailor.who;Hein?non"));
    assert!(is_doubted("\u{feff}id;text\nferry.call;se?or"));
    assert!(!is_doubted("\u{feff}id;text\nferry.call;Oui? non"));
    assert!(!is_doubted("id;text\nferry.call;Vraiment ??"));
    assert!(!is_doubted("id;text\nsailor.who;Wer da?"));
}

#[test]
fn a_yarn_sheet_gives_only_the_words() {
    let header = "language,id,text,file,node,lineNumber,lock,comment";
    let (report, texts) = imported(format!(
        "{header}\nde,line:ferry.call,Gast: Ahoi!\nde,ferry.again,(NEEDS UPDATE) Gast : Hier: links.\n\
         de,old.ask,IDA：{{0}} Taler.\nde,ferry.free,Pilot: Um 10\\:30 gratis.\nde,dusk.late,Um 10:30.\n\
         de,sailor.who,Wer {{3}}?\nfr,ferry.call,Fare: Ohé !"
    ));
    assert_eq!(
        texts,
        ["Um 10:30.", "Hier: links.", "Ahoi!", "Um 10:30 gratis.", "{fee} Taler.", "Gast"]
    );
    assert_holds(
        &report,
        &["new `role:ferry.fare.name`", "needing an update", "no variable for {3}"],
    );
    assert_holds(&report, &["start of 4 texts", "not in `de`: 1 row"]);
    let plain = "id,text\nferry.call,Achtung: Ahoi!\nferry.free,Ida: Gratis.";
    assert_eq!(imported(plain).1, ["Achtung: Ahoi!", "Gratis."]);
}

/// Exports `words` as a line, lets a translator copy them, and imports them.
fn through_a_workbook(words: &str) -> String {
    let mut history = ferry();
    reword(&mut history, "call", words);
    let bytes = lines::export_file(history.project(), Some("de"), Path::new("de.xlsx"));
    let mut exported = Xlsx::new(Cursor::new(bytes.expect("a workbook"))).expect("a workbook");
    let cells = exported.worksheet_range("Lines").expect("the worksheet");
    let Data::String(cell) = &cells[(2, 4)] else { panic!("{:?} is no text", cells[(2, 4)]) };
    assert_eq!(cell, words);
    let back = workbook(&[("A", &["id|source|text", "ferry.call"])], |sheet| {
        sheet.write_row(1, 1, [cell, cell]).expect("a row");
    });
    import(&mut history, back);
    assert_eq!(greenroom_model::translation_problems(history.project()), []);
    german(&history).remove(0).1
}

#[test]
fn cells_stay_text() {
    for words in ["3/4", "007", "=1+1", "'=1+1", "TRUE", "1e3", " - a\nb ", "_x0041_", "<&>"] {
        assert_eq!(through_a_workbook(words), words);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_survives_a_workbook(words in r#"([-=+@'" \t\r\n\x01?]|_x000D_|\PC){1,12}"#) {
        prop_assume!(!words.trim().is_empty() && text::variables(&words).is_empty());
        prop_assert_eq!(through_a_workbook(&words), text::with_plain_breaks(&words));
    }

    /// Whatever a row holds, the report accounts for it.
    #[test]
    fn any_yarn_text_is_taken_or_refused(words in r"([{}:：\\?0 ]|\{0\}|Ida|\[plural |value=| one=|/\]|\[/?b\]|[%#]|é){0,12}x") {
        let sheet = format!("id,text,node,lock\nold.ask,\"{words}\"");
        prop_assert_eq!(import(&mut ferry(), sheet).outcomes.len(), 1);
    }
}
