//! Compares language codes, such as `de` and `pt-BR`, as BCP 47 does.

const SEPARATORS: [char; 2] = ['-', '_'];

/// Whether two codes name one language. Letter case does not matter, and `_` counts as `-`.
pub fn is_same_language(one: &str, other: &str) -> bool {
    let plain = |byte: u8| if byte == b'_' { b'-' } else { byte.to_ascii_lowercase() };
    one.bytes().map(plain).eq(other.bytes().map(plain))
}

/// A code, and then each more general one: `zh-Hant-TW`, `zh-Hant`, `zh`.
pub fn language_fallbacks(code: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(code), |code| Some(code.rsplit_once(SEPARATORS)?.0))
}
