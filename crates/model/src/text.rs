//! Typed texts: speech, notes, colours and code.

mod characters;
mod language_code;
mod plural;
mod template;
mod wordings;

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use crate::schema::{CodeKind, Describe, Shape, TextKind};
pub(crate) use characters::CharacterCounts;
pub use language_code::{is_same_language, language_fallbacks};
pub use plural::PluralRules;
pub use template::{
    Branch, Piece, Selection, SelectionKind, all_pieces, literal, pieces, shown_variables,
    variable_uses, variables, word_spans,
};
pub use wordings::{Wording, longest_wording, wordings};

macro_rules! texts {
    ($($(#[$doc:meta])* $name:ident => $shape:expr;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        #[serde(transparent)]
        pub struct $name(Arc<str>);

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl Describe for $name {
            fn shape() -> Shape {
                $shape
            }
        }

        impl From<&str> for $name {
            fn from(text: &str) -> Self {
                Self(text.into())
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    )*};
}

texts! {
    /// Words that an actor says, in which `{variable}` is filled in.
    Speech => Shape::Text(TextKind::Speech);
    /// A remark for other designers.
    Note => Shape::Text(TextKind::Note);
    /// A colour, written `#rrggbb`.
    Colour => Shape::Text(TextKind::Colour);
    /// The prefix that keeps a project's ids apart from other projects' ids.
    Namespace => Shape::Text(TextKind::Namespace);
    /// The occasion of a bark, such as `warning`.
    BarkKind => Shape::Text(TextKind::BarkKind);
    /// An expression in the scripting language that is true or false.
    Condition => Shape::Code(CodeKind::Condition);
    /// An expression in the scripting language, of any type.
    Expression => Shape::Code(CodeKind::Value);
    /// Statements in the scripting language.
    Fragment => Shape::Code(CodeKind::Fragment);
}

impl Colour {
    /// Red, green and blue.
    pub fn parse(text: &str) -> Option<[u8; 3]> {
        let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6)?;
        let [_, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
        (!digits.starts_with('+')).then_some([red, green, blue])
    }
}

impl BarkKind {
    pub const BUILT_IN: [&str; 7] = [
        "warning",
        "bait_heard",
        "bait_heard_again",
        "bait_see",
        "bait_found",
        "bait_hitted",
        "growl",
    ];
}

pub fn with_plain_breaks(text: &str) -> Cow<'_, str> {
    if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text.into()
    }
}

/// Whether two texts differ in nothing that a spreadsheet would keep.
pub fn is_same_text(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|text| with_plain_breaks(text.trim()));
    one == other || one.nfc().eq(other.nfc())
}

/// `1 error`, `2 errors`.
pub fn counted(count: usize, noun: &str) -> String {
    let ending = if noun.ends_with('s') { "es" } else { "s" };
    format!("{count} {noun}{}", if count == 1 { "" } else { ending })
}
