//! Counts the characters of a text, to time it.

use unicode_normalization::UnicodeNormalization;
use unicode_width::UnicodeWidthChar;

/// How many characters of each kind a text has. A letter counts the same whether its accents are
/// stored with it or after it.
pub(crate) struct CharacterCounts {
    /// Chinese characters, kana and Korean syllables. Each is at least a whole syllable.
    pub cjk: f64,
    pub other: f64,
}

impl CharacterCounts {
    pub fn of(text: &str) -> Self {
        if text.is_ascii() {
            return Self { cjk: 0.0, other: text.len() as f64 };
        }
        let mut counts = Self { cjk: 0.0, other: 0.0 };
        for character in text.nfc() {
            *(if is_cjk(character) { &mut counts.cjk } else { &mut counts.other }) += 1.0;
        }
        counts
    }
}

/// Unicode makes the letters of these scripts wide. The compatibility form turns half-width kana
/// into wide ones, and full-width Latin letters into narrow ones.
fn is_cjk(character: char) -> bool {
    character.nfkc().next().is_some_and(|usual| usual.is_alphabetic() && usual.width() == Some(2))
}
