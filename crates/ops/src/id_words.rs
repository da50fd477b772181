//! Picks the words of a text from which an id is made.

/// Ids made from a line use this many of its words.
const WORDS_IN_AN_ID: usize = 3;
/// Ids made from an option use this many of its words.
const WORDS_IN_AN_OPTION: usize = 4;
/// An id does not end in one of these words, since it would sound cut off.
const TRAILING_WORDS: [&str; 14] =
    ["a", "an", "and", "at", "but", "for", "from", "my", "of", "or", "the", "to", "with", "your"];

/// The first words of a line. The ids of the line and of its phase are made from these.
pub(crate) fn opening_words(text: &str) -> String {
    let mut clauses = text.split_inclusive(['.', ',', '?', '!', ':', '。', '、', '，']);
    let mut words = Vec::from_iter(clauses.next().unwrap_or_default().split_whitespace());
    // An id has no apostrophe, and "Youre late" looks misspelt.
    let is_whole = |word: &&str| !word.trim_matches(['\'', '’']).contains(['\'', '’']);
    if words.iter().any(is_whole) {
        words.retain(is_whole);
    }
    first_words(words, WORDS_IN_AN_ID)
}

/// The first words of an option. A designer types its id, so the id must say what the option says.
pub(crate) fn option_words(text: &str) -> String {
    first_words(text.split_whitespace().collect(), WORDS_IN_AN_OPTION)
}

fn first_words(mut words: Vec<&str>, count: usize) -> String {
    words.truncate(count);
    while words.len() > 1 && words.pop_if(|word| TRAILING_WORDS.contains(word)).is_some() {}
    words.join(" ")
}
