//! Plurals and selections in a line's text.

use greenroom_director::Event;
use greenroom_model::translation_problems;

use crate::builder::{ProjectBuilder, doing};

const COINS: &str = "{n, plural, =0 {no coins} one {# coin} other {# coins}}";
const POLISH: &str = "{n, plural, one {# moneta} few {# monety} many {# monet} other {# monety}}";

fn saying(text: &str) -> ProjectBuilder {
    let line = doing(&format!(r#"Dialogue(id: "l", role: "ann", text: "{text}")"#));
    ProjectBuilder::new().scene("a", &["ann"], "", &line).preview("a")
}

fn translated(text: &str, language: &str, rows: &str) -> ProjectBuilder {
    let mut project =
        saying(text).file(&format!("text/{language}.csv"), &format!("id,text\n{rows}"));
    project.setup.options.language = Some(language.into());
    project
}

fn said(project: &ProjectBuilder, commands: &str) -> String {
    let run = project.check(&format!("0 > {commands}"));
    let lines = run.trace().iter().filter_map(|entry| {
        if let Event::Line { text, .. } = &entry.event { Some(&**text) } else { None }
    });
    lines.collect()
}

#[test]
fn a_plural_follows_the_rules_of_the_language_that_the_words_are_in() {
    let for_each = |project, numbers: &[&str]| {
        Vec::from_iter(numbers.iter().map(|number| said(&project, &format!("n = {number}"))))
            .join(", ")
    };
    assert_eq!(
        for_each(saying(COINS), &["0", "1", "2", "1.5", "-1"]),
        "no coins, 1 coin, 2 coins, 1.5 coins, -1 coin"
    );
    let polish = translated(COINS, "pl-PL", &format!("a.l,\"{POLISH}\""));
    assert_eq!(
        for_each(polish, &["1", "3", "5", "22", "12"]),
        "1 moneta, 3 monety, 5 monet, 22 monety, 12 monet"
    );
    assert_eq!(for_each(translated(COINS, "ru", ""), &["21"]), "21 coins");
}

#[test]
fn a_language_that_falls_back_takes_the_rules_of_the_translation() {
    let mut polish = translated(COINS, "PL_x_old", &format!("a.l,\"{POLISH}\""));
    polish.setup.options.language = Some("pl-x-old-town".into());
    assert_eq!(said(&polish, "n = 3"), "3 monety");
}

#[test]
fn branches_hold_variables_apostrophes_and_other_selections() {
    let text = "#{word, select, salt {It's {n, plural, one {{word}} other {# {word}s}}} other {{word}?}} {{n}}";
    assert_eq!(said(&saying(text), "n = 1"), "#It's salt {n}");
    assert_eq!(said(&saying(text), "n = 2"), "#It's 2 salts {n}");
    assert_eq!(said(&saying(text), "word = 'tea'"), "#tea? {n}");
    assert_eq!(said(&saying("{flag, select, true {Yes} false {No}}"), "flag = true"), "Yes");
}

#[test]
fn check_warns_of_a_missing_form_and_of_braces_that_the_player_would_see() {
    let codes = |text: &str| saying(text).problem_codes();
    for sound in [
        COINS,
        "{n, plural, =1 {a coin} other {coins}}",
        "{flag, select, true {A} false {B}}",
        "{a, b}",
    ] {
        assert_eq!(codes(sound), [""; 0], "{sound}");
    }
    for lacking in
        ["{n, plural, other {coins}}", "{n, plural, one {coin}}", "{word, select, salt {A}}"]
    {
        assert_eq!(codes(lacking), ["missing_form"], "{lacking}");
    }
    for broken in [
        "{n, plural, one {# coin} other {# coins}",
        "{n, plural}",
        "{n, plural, ones {a} other {b}}",
        "{word, plural, other {a}}",
    ] {
        assert_eq!(codes(broken), ["malformed_text"], "{broken}");
    }
    assert_eq!(codes("{m, plural, one {{k}} other {b}}"), ["missing_reference"; 2]);
    assert_eq!(said(&saying("{n, plural, one {a b}"), "n = 1"), "{n, plural, one {a b}");
}

#[test]
fn a_translation_is_checked_against_its_own_language() {
    let messages = |text: &str, language: &str, translation: &str| {
        let project = translated(text, language, &format!("a.l,\"{translation}\"")).project();
        Vec::from_iter(translation_problems(&project).into_iter().map(|problem| problem.message))
    };
    assert_eq!(messages(COINS, "pl", POLISH), [""; 0]);
    assert_eq!(messages(COINS, "ja", "{n}枚"), [""; 0]);
    assert_eq!(messages("{word, select, salt {She} other {They}}", "tr", "O"), [""; 0]);
    assert_eq!(
        messages(COINS, "pl", "{n, plural, one {# moneta} other {# monet}}"),
        [
            "in this translation of `a.l`, the language `pl` needs a plural form that the text lacks: `few` (as for 2) and `many` (as for 5)"
        ]
    );
}

#[test]
fn an_ordinal_has_the_forms_of_a_position() {
    let project = saying("{n, selectordinal, one {#st} two {#nd} few {#rd} other {#th}}");
    let places = [1, 2, 3, 4, 13, 22].map(|number| said(&project, &format!("n = {number}")));
    assert_eq!(places, ["1st", "2nd", "3rd", "4th", "13th", "22nd"]);
}
