//! Compares words as a reader would, whichever keyboard or program they came from.

use greenroom_model::definitions::Emotion;
use greenroom_model::document::Value;
use greenroom_model::schema::Describe;
use unicode_normalization::UnicodeNormalization;

/// Other words that writers use for emotions.
const EMOTION_SYNONYMS: [(&str, Emotion); 8] = [
    ("angry", Emotion::Anger),
    ("angrily", Emotion::Anger),
    ("disgusted", Emotion::Disgust),
    ("afraid", Emotion::Fear),
    ("scared", Emotion::Fear),
    ("surprised", Emotion::Surprise),
    ("sadly", Emotion::Sad),
    ("happily", Emotion::Happy),
];

/// The straight form of a curly quote or apostrophe. Any other character stays as it is.
pub fn straight_quote(character: char) -> char {
    match character {
        '‘' | '’' | '‚' | '‛' | 'ʼ' => '\'',
        '“' | '”' | '„' | '‟' => '"',
        other => other,
    }
}

/// The form in which speakers' names are compared. Letter case, the style of quotes and spacing
/// make no difference, but accents do.
pub fn name_key(name: &str) -> String {
    let words = Vec::from_iter(name.split_whitespace()).join(" ");
    words.to_uppercase().nfc().map(straight_quote).collect()
}

/// The emotion that a stage direction such as `angry` names.
pub fn emotion_called(direction: &str) -> Option<Value> {
    let direction = direction.trim();
    let synonym = EMOTION_SYNONYMS.iter().find(|(word, _)| word.eq_ignore_ascii_case(direction));
    let name = synonym.map_or(direction, |(_, emotion)| emotion.form().name);
    Some(Emotion::shape().forms().iter().find(|form| form.name.eq_ignore_ascii_case(name))?.blank())
}
