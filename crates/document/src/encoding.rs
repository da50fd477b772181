//! Converts bytes to text and back without changing any byte.

use crate::Position;

/// How a file's text was stored, so that it is saved the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Encoding {
    Utf8,
    Utf8WithBom,
    Utf16Little,
    Utf16Big,
}

/// Why some bytes could not be read as text, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct EncodingError {
    pub position: Position,
    cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
enum Cause {
    #[error(
        "this is not UTF-8 text: the byte {0:#04X} belongs to an older encoding, such as Windows-1252 \
         (\"ANSI\"), Mac Roman or Shift JIS; save the file as UTF-8"
    )]
    Legacy(u8),
    #[error("this {0} text ends in the middle of a character, so it may have been cut short")]
    CutShort(&'static str),
    #[error("this UTF-16 text has half a character here; save the file as UTF-8")]
    LoneSurrogate,
    #[error("this is UTF-16 text with no byte order mark; save the file as UTF-8")]
    UnmarkedUtf16,
    #[error("this is UTF-32 text; save the file as UTF-8")]
    Utf32,
    #[error("this is a workbook or an archive, not text; save it as plain text or CSV, in UTF-8")]
    Container,
    #[error("this begins with zero bytes, not with text, as a file may after a power cut")]
    Zeroed,
}

impl EncodingError {
    /// Whether the bytes may be in a legacy encoding. Cut-off UTF-8 counts, since a final accented
    /// letter in such an encoding looks the same.
    pub fn is_legacy_encoding(&self) -> bool {
        matches!(self.cause, Cause::Legacy(_) | Cause::CutShort("UTF-8"))
    }
}

const BOM: char = '\u{feff}';

impl Encoding {
    pub fn decode(bytes: &[u8]) -> Result<(String, Self), EncodingError> {
        let foreign = |cause| Err(error_after("", cause));
        Ok(match bytes {
            [0, 0, 0, 0, ..] => return foreign(Cause::Zeroed),
            [0xff, 0xfe, 0, 0, ..]
            | [0, 0, 0xfe, 0xff, ..]
            | [_, 0, 0, 0, ..]
            | [0, 0, 0, _, ..] => {
                return foreign(Cause::Utf32);
            }
            [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] | [0x1f, 0x8b, ..] => {
                return foreign(Cause::Container);
            }
            [_, 0, _, 0, ..] | [0, _, 0, _, ..] => return foreign(Cause::UnmarkedUtf16),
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

fn error_after(valid: &str, cause: Cause) -> EncodingError {
    EncodingError { position: Position::of(valid, valid.len()), cause }
}

fn utf8(bytes: &[u8]) -> Result<String, EncodingError> {
    str::from_utf8(bytes).map(str::to_owned).map_err(|error| {
        let (valid, rest) = bytes.split_at(error.valid_up_to());
        let cause = error.error_len().map_or(Cause::CutShort("UTF-8"), |_| Cause::Legacy(rest[0]));
        error_after(&String::from_utf8_lossy(valid), cause)
    })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, EncodingError> {
    let (pairs, odd) = bytes.as_chunks::<2>();
    let mut text = String::new();
    for decoded in char::decode_utf16(pairs.iter().copied().map(unit)) {
        text.push(decoded.map_err(|_| error_after(&text, Cause::LoneSurrogate))?);
    }
    if odd.is_empty() { Ok(text) } else { Err(error_after(&text, Cause::CutShort("UTF-16"))) }
}
