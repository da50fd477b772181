//! Turns the bytes of a CSV file into text. Such a file need not say which encoding it is in.

use std::fmt;
use std::str::FromStr;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use greenroom_model::document::Position;
use greenroom_model::text::{is_same_language, language_fallbacks};

use super::LinesError;

/// A text encoding, such as UTF-8 or Windows-1257.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SheetEncoding(&'static Encoding);

/// The encodings that spreadsheets save in, each with what it is used for.
static COMMON: [(&Encoding, &str); 18] = [
    (&encoding_rs::UTF_8_INIT, "any language"),
    (&encoding_rs::UTF_16LE_INIT, "any language"),
    (&encoding_rs::WINDOWS_1252_INIT, "Western European"),
    (&encoding_rs::MACINTOSH_INIT, "Mac Roman"),
    (&encoding_rs::WINDOWS_1250_INIT, "Central European"),
    (&encoding_rs::WINDOWS_1257_INIT, "Baltic"),
    (&encoding_rs::WINDOWS_1251_INIT, "Cyrillic"),
    (&encoding_rs::X_MAC_CYRILLIC_INIT, "Mac Cyrillic"),
    (&encoding_rs::WINDOWS_1253_INIT, "Greek"),
    (&encoding_rs::WINDOWS_1254_INIT, "Turkish"),
    (&encoding_rs::WINDOWS_1255_INIT, "Hebrew"),
    (&encoding_rs::WINDOWS_1256_INIT, "Arabic"),
    (&encoding_rs::WINDOWS_1258_INIT, "Vietnamese"),
    (&encoding_rs::WINDOWS_874_INIT, "Thai"),
    (&encoding_rs::SHIFT_JIS_INIT, "Japanese"),
    (&encoding_rs::GBK_INIT, "Simplified Chinese"),
    (&encoding_rs::BIG5_INIT, "Traditional Chinese"),
    (&encoding_rs::EUC_KR_INIT, "Korean"),
];

/// The detector takes a country's Internet domain as a hint. Each domain here stands for one family
/// of encodings, and is listed with the languages that are saved in it.
const DOMAINS: [(&str, &[&str]); 14] = [
    (
        "fr",
        &["ca", "da", "de", "es", "eu", "fi", "fr", "gl", "it", "nb", "nl", "nn", "no", "pt", "sv"],
    ),
    ("cz", &["cs", "hr", "hu", "pl", "ro", "sk", "sl", "sq", "sr-Latn"]),
    ("lt", &["et", "lt", "lv"]),
    ("ru", &["be", "bg", "kk", "mk", "ru", "sr-Cyrl", "uk"]),
    ("gr", &["el"]),
    ("tr", &["az", "tr"]),
    ("il", &["he"]),
    ("sa", &["ar", "fa", "ur"]),
    ("vn", &["vi"]),
    ("th", &["th"]),
    ("jp", &["ja"]),
    ("kr", &["ko"]),
    ("cn", &["zh-CN", "zh-Hans"]),
    ("tw", &["zh-HK", "zh-Hant", "zh-TW"]),
];

impl SheetEncoding {
    /// The encodings to offer in a list.
    pub fn common() -> impl Iterator<Item = Self> {
        COMMON.iter().map(|(encoding, _)| Self(encoding))
    }

    /// Whether the encoding can hold every letter.
    pub(super) fn is_unicode(self) -> bool {
        [encoding_rs::UTF_8, encoding_rs::UTF_16LE, encoding_rs::UTF_16BE].contains(&self.0)
    }
}

/// Reads a label of the WHATWG Encoding Standard, or Mac Roman's usual name.
impl FromStr for SheetEncoding {
    type Err = LinesError;

    fn from_str(label: &str) -> Result<Self, LinesError> {
        let is_mac_roman = label.replace(['-', '_', ' '], "").eq_ignore_ascii_case("macroman");
        let standard = if is_mac_roman { "macintosh" } else { label };
        let encoding = Encoding::for_label_no_replacement(standard.as_bytes());
        encoding.map(Self).ok_or_else(|| LinesError::Encoding(label.to_owned()))
    }
}

impl fmt::Display for SheetEncoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.name())?;
        let known = COMMON.iter().find(|(encoding, _)| *encoding == self.0 && !self.is_unicode());
        known.map_or(Ok(()), |(_, purpose)| write!(f, " ({purpose})"))
    }
}

/// The encoding in which a sheet was read.
#[derive(Clone, Debug, PartialEq)]
pub struct Decoding {
    pub encoding: SheetEncoding,
    /// The encoding was guessed, and another one may be right.
    pub is_guess: bool,
    guess: SheetEncoding,
}

impl Decoding {
    /// Whether an import with the guessed encoding would have read `text` as `other`.
    pub(super) fn is_misread_as(&self, text: &str, other: &str) -> bool {
        let (bytes, _, _) = self.encoding.0.encode(text);
        !self.encoding.is_unicode() && self.guess.0.decode_without_bom_handling(&bytes).0 == other
    }
}

/// A byte order mark decides the encoding. Without one, `chosen` does, or else a guess.
pub(super) fn decode(
    bytes: &[u8],
    chosen: Option<SheetEncoding>,
    language: &str,
) -> Result<(String, Decoding), LinesError> {
    let guess = SheetEncoding(guess(bytes, language));
    let (text, used, has_errors) = chosen.unwrap_or(guess).0.decode(bytes);
    let encoding = SheetEncoding(used);
    if has_errors {
        let place = text.find(char::REPLACEMENT_CHARACTER).unwrap_or_default();
        let message = format!(
            "this is not {encoding} text; the file is damaged or cut short, or has another encoding"
        );
        return Err(LinesError::Sheet { line: Position::of(&text, place).line, message });
    }
    let is_guess = chosen.is_none() && !encoding.is_unicode();
    Ok((text.into_owned(), Decoding { encoding, is_guess, guess }))
}

fn guess(bytes: &[u8], language: &str) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // The end is left open, so that UTF-8 that was cut short is not taken for another encoding.
    detector.feed(bytes, false);
    detector.guess(domain_of(language), Utf8Detection::Allow)
}

fn domain_of(language: &str) -> Option<&'static [u8]> {
    language_fallbacks(language).find_map(|code| {
        let is_listed = |codes: &[&str]| codes.iter().any(|own| is_same_language(own, code));
        DOMAINS.iter().find(|(_, codes)| is_listed(codes)).map(|(domain, _)| domain.as_bytes())
    })
}
