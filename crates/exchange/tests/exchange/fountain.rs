//! Screenplays in Fountain, and as they are copied from a printed page.

use std::path::Path;

use greenroom_exchange::contract::IfExists;
use greenroom_exchange::fountain::{self, Omission, Source};
use greenroom_exchange::plan::{ImportPlan, PlanError, ReportSection};
use greenroom_model::{Address, Edit, FilePath, History};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::{apply, assert_tells, errors, project, written};

/// A row for each heading, each note of a scene, and each line with its notes in brackets.
fn outline(text: &str, source: Source) -> Vec<String> {
    let mut rows = Vec::new();
    for scene in fountain::read(text, source).expect("a screenplay").scenes {
        rows.extend(scene.heading.map(|own| match own.number {
            Some(number) => format!("## {} ({number})", own.words),
            None => format!("## {}", own.words),
        }));
        rows.extend(scene.notes.iter().map(|note| format!("[{note}]")));
        for speech in scene.speeches {
            for line in speech.lines {
                let dual = if speech.is_dual { "^" } else { "" };
                let emotion =
                    line.emotion.map(|own| format!(" {}", own.name())).unwrap_or_default();
                let notes = String::from_iter(line.notes.iter().map(|own| format!(" [{own}]")));
                rows.push(format!("{dual}{}{emotion}: {}{notes}", speech.speaker, line.words));
            }
        }
    }
    rows
}

#[track_caller]
fn check(text: &str, expected: &[&str]) {
    assert_eq!(outline(text, Source::FountainFile), expected, "{text}");
}

#[test]
fn headings_are_known_by_their_first_word_or_forced() {
    check(
        "int. inn - day #1A#\n\nI/E CAR\nRain.\n\n.THE VOID #2.1#\n\n...and later\n\nINTO THE NIGHT\n\nEst. 1901, says the sign\nabove the door.",
        &[
            "## int. inn - day (1A)",
            "## I/E CAR",
            "[Rain.]",
            "## THE VOID (2.1)",
            "[...and later]",
            "[INTO THE NIGHT]",
            "[Est. 1901, says the sign]",
            "[above the door.]",
        ],
    );
}

#[test]
fn a_cue_is_in_capitals_or_forced_and_has_words_below_it() {
    check(
        "MRS. O'BRIEN (V.O.) (on the radio) (CONT’D)\nOne.\n\n  R2D2\n  Two.\n\n@de Vries\nThree.\n\nJOHN'S MOTHER\nFour.\n\nMcCLANE\nFive.\n\n田中\n六。",
        &[
            "Mrs. O'Brien: One. [V.O., on the radio]",
            "R2D2: Two.",
            "de Vries: Three.",
            "John's Mother: Four.",
            "McCLANE: Five.",
            "田中: 六。",
        ],
    );
    for action in [
        "23\nHello.",
        "BOOM\n\nA door.",
        "!BOOM\nA door.",
        "BOOM\n!A door.",
        "CUT TO:\nA door.",
        "THE FERRY LEAVES AT 10:30\nNobody runs.",
        "The ferry leaves at 10:30.\nAda: a woman of fifty.",
        "雨が降る。\n誰もいない。",
    ] {
        let rows = outline(action, Source::FountainFile);
        assert!(rows.len() == 2 && rows.iter().all(|row| row.starts_with('[')), "{rows:?}");
    }
}

#[test]
fn a_speech_has_directions_breaks_lyrics_and_a_partner() {
    check(
        "ADA\n(angry, low)\nOne.\nTwo.\n  \nThree.\n(beat)\n~La la\n~la\n(a) or (b)\n(leaves)\n\nBEN ^\n#1 fan!\n\nCY\n(nods)",
        &[
            "Ada Anger: One.\nTwo.\n\nThree. [low]",
            "Ada: La la\nla [beat, sung]",
            "Ada: (a) or (b) [Afterwards: leaves]",
            "^Ben: #1 fan! [Afterwards: CY (nods)]",
        ],
    );
}

#[test]
fn a_long_name_is_a_cue_and_a_forced_name_keeps_its_capitals() {
    check(
        "THE TALL MAN IN THE BLUE SUIT AND HIS SISTER\nOne.\n\n@NASA\nTwo.",
        &["The Tall Man In The Blue Suit And His Sister: One.", "NASA: Two."],
    );
}

#[test]
fn a_parenthetical_may_go_on_over_several_rows() {
    check(
        "ADA\n(to Ben, [[louder?]]\nunder her\nbreath)\nOne.\n(I mean\nit) truly.\n(never closed\n(beat)\nTwo.",
        &[
            "Ada: One.\n(I mean\nit) truly.\n(never closed [to Ben, under her breath] [louder?]",
            "Ada: Two. [beat]",
        ],
    );
}

#[test]
fn a_row_of_two_spaces_stays_inside_a_pasted_speech() {
    let text = "ADA\nOne.\n  \nTwo.\n  \nBEN\nThree.\n\n2.\n";
    assert_eq!(outline(text, Source::Clipboard), ["Ada: One.\n\nTwo.", "Ben: Three."]);
}

#[test]
fn emphasis_becomes_a_note_and_other_marks_stay() {
    for (written, read) in [
        ("*a* **b** ***c*** _d *e*_", "a b c d e [Emphasis on “a”, “b”, “c”, “d e”]"),
        ("un*believ*able", "unbelievable [Emphasis on “believ”]"),
        (r"Dial **\*99\*** now", "Dial *99* now [Emphasis on “*99*”]"),
        ("Dial *69 and then *23.", "Dial *69 and then *23."),
        ("2 * 3 * 4, f**k th** ****", "2 * 3 * 4, f**k th** ****"),
        ("{first_name} {last_name}", "{first_name} {last_name}"),
        ("*One\ntwo*", "*One\ntwo*"),
    ] {
        check(&format!("ADA\n{written}"), &[&format!("Ada: {read}")]);
    }
}

#[test]
fn whatever_is_not_spoken_is_a_note_or_is_reported() {
    let text = "Title:\n    _**The**_\n\tFerry\nMood: grim\n\nFADE IN:\n\n# Act I\n= They meet.\n\nINT. INN [[or a bar?]]\n\n\
        ADA\nOne [[too\n  \nlong]] two. /* Three.\n\nEXT. CUT\n*/\n\n> THE END <\n\n===\n\n>Burn.\n\nBEN\n[[x\n\n/* y\n\nCUT TO:\n\n## Next\n\nEXT. ROAD";
    check(
        text,
        &[
            "## INT. INN",
            "[Title: The Ferry]",
            "[Mood: grim]",
            "[FADE IN:]",
            "[Act I]",
            "[They meet.]",
            "[or a bar?]",
            "Ada: One two. [too\n  \nlong]",
            "Ben: [[x [THE END] [Burn.] [Afterwards: /* y\nCUT TO:]",
            "## EXT. ROAD",
            "[Next]",
        ],
    );
    for ending in ["\n", "\r\n", "\r"] {
        let read = fountain::read(&text.replace('\n', ending), Source::FountainFile).unwrap();
        assert_eq!(read.title.as_deref(), Some("The Ferry"));
        assert_eq!(read.left_out, [(16, Omission::Boneyard), (23, Omission::PageMark)]);
    }
}

const PRINTED: &str = "\
12   INT. INN - NIGHT                                        12

     Ada wipes the counter, and does not look up when the door
     opens.

                         ADA
                    (to nobody in
                    particular)
               We are closed, and we have been       *
               closed since the bell rang in
                         (MORE)

                                                  (CONTINUED)
\u{c}                                                          2.
12   CONTINUED:                                              12

                         ADA (CONT'D)
               the square.

     Ben shakes the rain from his coat, and hangs it on a nail.

                         BEN (O.S.)
               NO!

                                                      CUT TO:
";

#[test]
fn a_printed_page_reads_the_same_with_or_without_its_layout() {
    let rows = || PRINTED.lines();
    let filled = || rows().filter(|row| !row.trim().is_empty());
    for text in [
        PRINTED.to_owned(),
        Vec::from_iter(filled()).join("\n"),
        Vec::from_iter(rows().map(str::trim)).join("\n"),
        Vec::from_iter(filled().map(str::trim)).join("\n"),
        Vec::from_iter(filled().map(str::trim)).join("\n\n"),
    ] {
        let expected = [
            "## INT. INN - NIGHT (12)",
            "[Ada wipes the counter, and does not look up when the door opens.]",
            "Ada: We are closed, and we have been closed since the bell rang in the square. [to nobody in particular]",
            "Ben: NO! [Ben shakes the rain from his coat, and hangs it on a nail.] [O.S.] [Afterwards: CUT TO:]",
        ];
        assert_eq!(outline(&text, Source::Clipboard), expected, "{text}");
    }
}

#[test]
fn printed_columns_are_dual_dialogue_and_a_spoken_number_is_no_page_number() {
    let text = "     ADA                 BEN\nGo on, then, and    After you.\nbe quick.\n\n          ADA\n     12.\n";
    let expected = ["Ada: Go on, then, and be quick.", "^Ben: After you.", "Ada: 12."];
    assert_eq!(outline(text, Source::TextFile), expected);
}

fn plan(text: &str, into: &History, existing: IfExists) -> Result<ImportPlan, PlanError> {
    fountain::import(Path::new("ferry.fountain"), text.as_bytes(), into.project(), existing)
}

fn import(text: &str, into: &mut History) -> ImportPlan {
    apply(plan(text, into, IfExists::Keep).expect("a plan"), into)
}

#[test]
fn speakers_are_told_apart_as_a_reader_would() {
    let mut history = project(&[
        ("characters/man.ron", "Character()"),
        (
            "maps/inn.ron",
            r#"Map(actors: [Actor(id: "pat", name: "O’Brien", character: "man", at: (0, 0))])"#,
        ),
    ]);
    let text = "INT. INN\n\nRENÉ\nA.\n\nRENE\nB.\n\nRENE\u{301}\nC.\n\nO'BRIEN\nD.\n\nO’BRIEN ^\nE.\n\n@田中 ^\n{gold} {n, plural, one {x}}\n\n.二\n\nRENE\nF.";
    let plan = import(text, &mut history);
    assert_eq!(Vec::from_iter(history.project().problems().map(|own| &own.message)), [""; 0]);
    assert_tells(
        &plan,
        ReportSection::StandIn,
        "`rene` (René), `rene_2` (Rene), `tian_zhong` (田中)",
    );
    assert!(import(text, &mut history).changes_nothing());
    let lines = history.project().localizable_texts();
    let spoken = lines.iter().filter_map(|own| Some((own.speaker.as_ref()?, own)));
    let spoken = spoken.map(|(who, line)| format!("{} {}: {}", who.id, who.name, line.text));
    let expected = [
        "rene_2 Rene: F.",
        "rene René: A.",
        "rene_2 Rene: B.",
        "rene René: C.",
        "pat O’Brien: D.",
        "pat O’Brien: E.",
        "tian_zhong 田中: {{gold}} {{n, plural, one {x}}}",
    ];
    assert_eq!(Vec::from_iter(spoken), expected);
    assert!(written(&history, "scenes/int_inn.ron", "e", "actions").contains("tian_zhong"));
}

#[test]
fn a_second_import_updates_its_own_unedited_scenes_and_no_others() {
    let mut history = project(&[("scenes/int_inn.ron", "Scene()")]);
    let draft =
        |words: &str| format!("INT. INN\n\nADA\nOh, {words}\n\nINT. INN\n\nADA\nSo, {words}");
    let text = |history: &History, scene, line| written(history, scene, line, "text");
    import(&draft("one"), &mut history);
    assert!(import(&draft("one"), &mut history).changes_nothing());
    let [first, second] = ["scenes/int_inn_2.ron", "scenes/int_inn_3.ron"];
    let edit =
        Edit::set(Address::item(&FilePath::parse(first).unwrap(), "ada_oh").field("text"), "Mine");
    history.apply("Edit", &[edit], None).unwrap();

    let recorded = Address::item(&FilePath::parse(second).unwrap(), "ada_so").field("audio");
    history.apply("Record", &[Edit::set(recorded, "so.wav")], None).unwrap();

    let again = import(&draft("two"), &mut history);
    assert_eq!(written(&history, second, "ada_so", "audio"), "so.wav");
    assert_tells(
        &again,
        ReportSection::Kept,
        "int_inn_2.ron, which was changed in the project and",
    );
    assert_eq!(
        [text(&history, first, "ada_oh"), text(&history, second, "ada_so")],
        ["Mine", "So, two"]
    );
    let shorter = plan("INT. INN\n\nADA\nOh, three", &history, IfExists::Replace).unwrap();
    assert_tells(&apply(shorter, &mut history), ReportSection::Unchanged, "no longer has");
    assert_eq!(text(&history, first, "ada_oh"), "Oh, three");
    assert_eq!(written(&history, "scenes/int_inn.ron", "", "name"), "");
}

#[test]
fn other_files_and_files_past_a_limit_are_refused_with_the_cause() {
    for (text, cause) in [
        ("", "no scene heading"),
        ("Dear Ada,\nthe ferry leaves at 10:30.", "no scene heading"),
        ("%PDF-1.7", "this is a PDF"),
        ("<?xml version=\"1.0\"?><FinalDraft>", "Final Draft"),
        (&" ".repeat((8 << 20) + 1), "at most 8 MB"),
        (&".A\n".repeat(5_001), "ferry.fountain:5001: a screenplay may have at most 5000 scenes"),
        (&"A\nb\n\n".repeat(10_001), "ferry.fountain:30001: a scene may have at most 10000"),
    ] {
        let error = plan(text, &project(&[]), IfExists::Keep).expect_err(cause).to_string();
        assert!(error.contains(cause), "{error}");
    }
}

const PIECES: &[&str] = &[
    "\n",
    "\n",
    "\n\n",
    "\n\n",
    "\r",
    "  ",
    "      ",
    "\t",
    "ADA",
    "\n\nBEN\n",
    "\n\n@é\n",
    "田中",
    "İß",
    "INT. ",
    ".",
    "!",
    "@",
    "^",
    "~",
    "#",
    "=",
    "===",
    ">",
    "<",
    "(",
    ")",
    "（",
    "*",
    "**",
    "_",
    "\\",
    "[[",
    "]]",
    "/*",
    "*/",
    "{a}",
    "{",
    ":",
    "Title:",
    "(MORE)",
    "CONTINUED:",
    "12",
    "if",
    "\"",
    "\0",
    " kept ",
    " kept ",
    " kept ",
];

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(19), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_is_read_with_no_word_lost_and_imports_with_no_error(
        pieces in prop::collection::vec(prop::sample::select(PIECES), 0..60),
    ) {
        let text = pieces.concat();
        let read = fountain::read(&text, Source::Clipboard).unwrap();
        let mut names = read.speeches().map(|speech| &speech.speaker);
        // A name stands once in the result for several spellings in the text.
        if !names.any(|name| name.to_lowercase().contains("kept")) {
            let kept = format!("{:?}", read.scenes).matches("kept").count();
            prop_assert!(kept >= text.matches("kept").count(), "{text:?} gave {read:?}");
        }
        let mut history = project(&[]);
        import(&format!(".A\n\n{text}"), &mut history);
        prop_assert_eq!(errors(&history), [""; 0]);
    }
}
