//! Tells a new speaker's name from the start of a sentence that has a colon in it.
//!
//! The lists of words are English. The other rules hold in any language.

/// Longer text before a colon is a sentence.
const MAX_LENGTH: usize = 40;
/// This many words are a sentence, unless they describe someone, as `Old man at the gate` does.
const WORDS_IN_A_SENTENCE: usize = 5;
const PREPOSITIONS: [&str; 10] =
    ["of", "in", "at", "on", "with", "from", "behind", "by", "de", "von"];
const PRONOUNS: [&str; 8] = ["i", "you", "he", "she", "it", "we", "they", "there"];
const VERBS: [&str; 14] = [
    "is", "are", "was", "were", "has", "have", "had", "says", "said", "asks", "asked", "reads",
    "shouts", "whispers",
];

/// Whether the words before a colon can be a name. `after` is what follows the colon.
pub(super) fn is_name(name: &str, after: &str) -> bool {
    let is_digit = |c: char| c.is_numeric();
    let is_time = name.ends_with(is_digit) && after.starts_with(is_digit);
    (1..=MAX_LENGTH).contains(&name.chars().count())
        && !is_time
        && !after.starts_with("//")
        && !name.contains(['。', '、', '，'])
        && !is_sentence(name)
}

/// Only words in small letters count, so a name with a capital on each word is never a sentence.
fn is_sentence(text: &str) -> bool {
    let words = Vec::from_iter(text.split_whitespace());
    let Some((first, rest)) = words.split_first() else { return false };
    let small = || rest.iter().filter(|word| word.starts_with(char::is_lowercase));
    // As in `The ferry leaves at noon`.
    let is_verb = |word: &&str| {
        word.starts_with(char::is_lowercase)
            && word.strip_suffix('s').is_some_and(|stem| !stem.ends_with(['s', 'u', '\'', '’']))
    };
    let is_long =
        words.len() >= WORDS_IN_A_SENTENCE && !small().any(|word| PREPOSITIONS.contains(word));
    small().any(|word| VERBS.contains(word))
        || (small().count() > 0 && PRONOUNS.contains(&&*first.to_lowercase()))
        || (small().count() > 1 && is_long)
        || (words.len() > 3 && rest[..rest.len() - 1].iter().any(is_verb))
}
