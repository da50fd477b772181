//! Bytes to text and back, without changing one of them.

use crate::Position;

/// How a file's text was stored, so that it is saved the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf8WithBom,
    Utf16Little,
    Utf16Big,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this is not {expected} text; save the file as UTF-8")]
pub struct EncodingError {
    pub position: Position,
    expected: &'static str,
}

const BOM: char = '\u{feff}';

impl Encoding {
    pub fn decode(bytes: &[u8]) -> Result<(String, Self), EncodingError> {
        Ok(match bytes {
            [0xef, 0xbb, 0xbf, rest @ ..] => (utf8(rest)?, Self::Utf8WithBom),
            [0xff, 0xfe, rest @ ..] => (utf16(rest, u16::from_le_bytes)?, Self::Utf16Little),
            [0xfe, 0xff, rest @ ..] => (utf16(rest, u16::from_be_bytes)?, Self::Utf16Big),
            _ => (utf8(bytes)?, Self::Utf8),
        })
    }

    pub(crate) fn encode(self, text: &str) -> Vec<u8> {
        let units = || std::iter::once(BOM as u16).chain(text.encode_utf16());
        match self {
            Self::Utf8 => text.into(),
            Self::Utf8WithBom => format!("{BOM}{text}").into(),
            Self::Utf16Little => units().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Big => units().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

fn error_after(valid: &str, expected: &'static str) -> EncodingError {
    EncodingError { position: Position::of(valid, valid.len()), expected }
}

fn utf8(bytes: &[u8]) -> Result<String, EncodingError> {
    str::from_utf8(bytes).map(str::to_owned).map_err(|error| {
        error_after(&String::from_utf8_lossy(&bytes[..error.valid_up_to()]), "UTF-8")
    })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, EncodingError> {
    let (pairs, odd) = bytes.as_chunks::<2>();
    let mut text = String::new();
    for decoded in char::decode_utf16(pairs.iter().copied().map(unit)) {
        text.push(decoded.map_err(|_| error_after(&text, "UTF-16"))?);
    }
    if odd.is_empty() { Ok(text) } else { Err(error_after(&text, "UTF-16")) }
}
