//! Options, journal entries and plurals on their way to translators and voice actors.

use greenroom_exchange::lines::{self, Import, RowStatus};
use greenroom_exchange::screenplay::{self, ScriptFilter};
use greenroom_model::definitions::Translation;
use greenroom_model::text::{self, Piece};
use greenroom_model::{History, Kind, Symbol};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::project;

const PRICE: &str = "{fee, plural, one {One coin} other {# whole coins}}, please.";

fn market() -> History {
    let scene = format!(
        r#"Scene(cast: [Role(id: "ada"), Role(id: "me")], phases: [
            Phase(id: "ask", actions: [
                Dialogue(id: "price", role: "ada", text: "{PRICE}", status: Final,
                    comments: [Comment(text: "Secret")]),
                Choice(id: "answer", role: "me", options: [
                    Option(id: "pay", text: "Here.", spoken: true, next: Goto("thanks")),
                    Option(id: "haggle", text: "Too much.", spoken: true, next: End),
                    Option(id: "leave", text: "Walk away", when: "fee > 1", next: Goto("shout")),
                ]),
            ]),
            Phase(id: "shout", next: End, actions: [Dialogue(id: "wait", role: "ada", text: "Wait!")]),
            Phase(id: "thanks", actions: [Dialogue(id: "good", role: "ada",
                text: "{{kin, select, son {{Good lad}} other {{Good}}}}.")]),
        ])"#
    );
    let manifest =
        r#"Project(format: 1, name: "M", variables: {"fee": Number(2), "kin": Text("")})"#;
    project(&[
        ("greenroom.ron", manifest),
        ("scenes/stall.ron", &scene),
        ("quests/debt.ron", r#"Quest(stages: [Stage(number: 10, journal: "I owe Ada.")])"#),
    ])
}

fn import(history: &mut History, rows: &str) -> Import {
    let sheet = format!("id;source;text\n{rows}");
    let import = lines::import(sheet.as_bytes(), history.project(), "pl").expect("a sheet");
    history.apply("Import", &import.edits, None).expect("its edits");
    import
}

fn polish<'a>(history: &'a History, id: &str) -> Option<&'a str> {
    history.project().definition::<Translation>("pl")?.text(id)
}

#[test]
fn options_and_journal_entries_are_translated_and_the_review_stays_at_home() {
    let mut history = market();
    let sheet = lines::export(history.project(), Some("pl")).unwrap();
    for part in ["stall.pay,Me", "an option for the player, if fee > 1", "debt.10,", "I owe Ada."] {
        assert!(sheet.contains(part), "{part} in {sheet}");
    }
    assert!(!sheet.contains("Secret"));
    let before = history.project().localizable_texts();
    import(&mut history, "stall.leave;Walk away;Odejdź\ndebt.10;I owe Ada.;Mam dług.");
    assert_eq!(polish(&history, "stall.leave"), Some("Odejdź"));
    assert_eq!(polish(&history, "debt.10"), Some("Mam dług."));
    assert_eq!(history.project().localizable_texts(), before);

    let broken = project(&[("quests/debt.ron", "Quest(")]);
    let refusal = lines::export(broken.project(), None).unwrap_err().to_string();
    assert!(refusal.contains("quests/debt.ron cannot be read"), "{refusal}");
}

#[test]
fn a_translated_plural_is_held_to_the_rules_of_its_language() {
    let whole = "{fee, plural, one {# moneta} few {# monety} many {# monet} other {# monety}}";
    for (id, text, status, remark) in [
        ("price", whole, RowStatus::New, ""),
        ("price", "{fee, plural, one {# moneta} other {# monet}}", RowStatus::New, "`few`"),
        (
            "price",
            "{fee, plural, jeden {#} other {#}}",
            RowStatus::Refused,
            "`jeden` is not a plural form",
        ),
        ("price", "{fee, plural, one {# moneta}", RowStatus::Refused, "would see these braces"),
        ("price", "{cena, plural, other {#}}", RowStatus::Refused, "no variable {cena}"),
        ("price", "Monety.", RowStatus::New, "it lacks {fee}"),
        ("good", "Dobrze.", RowStatus::New, ""),
    ] {
        let import = import(&mut market(), &format!("stall.{id};;{text}"));
        let found = import.outcomes[0].remark.clone().unwrap_or_default();
        assert_eq!(import.outcomes[0].status, status, "{text}");
        assert!(found.contains(remark) && found.is_empty() == remark.is_empty(), "{text}: {found}");
    }
}

#[test]
fn a_plural_follows_a_variable_that_was_renamed_while_the_sheet_was_out() {
    let mut history = market();
    let edits = history.project().rename(&Symbol::new(Kind::Variable, "fee"), "toll").unwrap();
    history.apply("Rename", &edits, None).unwrap();
    import(&mut history, &format!("stall.price;{PRICE};{{fee, plural, other {{{{fee}} fee}}}}"));
    assert_eq!(polish(&history, "stall.price"), Some("{toll, plural, other {{toll} fee}}"));
}

#[test]
fn the_recording_script_has_spoken_options_with_cues_and_each_wording() {
    let history = market();
    let script = |speaker| {
        let part = ScriptFilter { speaker: Some(speaker), ..ScriptFilter::default() };
        screenplay::export(history.project(), part).expect("a script")
    };
    let (mine, hers) = (script("me"), script("ada"));
    assert_eq!(mine.matches("Cue<td colspan=2>Ada: {fee} whole coins, please.").count(), 2);
    assert!(mine.contains("stall.haggle.wav") && mine.contains("Lines: 2. Words: 3."));
    assert!(!mine.contains("Walk away") && !(mine + &hers).contains("I owe"));
    for part in [
        "<p class=case>fee: one</p><p class=words>One coin, please.</p>",
        "<p class=case>fee: other</p><p class=words>{fee} whole coins, please.</p>",
        "Cue<td colspan=2>The player picks: Walk away<tr><td class=number>2",
        "Cue<td colspan=2>Me: Here.<tr><td class=number>3",
        "Lines: 3. Words: 7.",
    ] {
        assert!(hers.contains(part), "{part} in {hers}");
    }
}

#[test]
fn a_variable_that_picks_twice_gives_no_wording_that_cannot_happen() {
    let twice =
        "{g, select, f {She} other {They}} hurt {g, select, f {herself} other {themselves}}";
    let texts = Vec::from_iter(text::wordings(twice).unwrap().into_iter().map(|own| own.text));
    assert_eq!(texts, ["She hurt herself", "They hurt themselves"]);
    let many = String::from_iter((0..40).map(|n| format!("{{v{n}, select, a {{}} other {{}}}}")));
    assert_eq!(text::wordings(&many), None);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn imported_text_is_shown_as_it_was(words in r"(\{|\}|\{a\}|\{a, plural,|\{a, select, x \{é\}\}| one |#|a){0,9}") {
        let literal = text::literal(&words);
        let shown = text::pieces(&literal).into_iter().map(|piece| match piece {
            Piece::Words(words) | Piece::Malformed(words, _) => Some(words),
            Piece::Variable(..) | Piece::Count(_) | Piece::Selection(_) => None,
        });
        prop_assert_eq!(shown.collect::<Option<String>>(), Some(words));
    }
}
