//! Decodes a sheet's bytes. Older spreadsheet programs do not record their encoding, so
//! Windows-1252 is assumed only when nothing suggests another.

use greenroom_model::document::Encoding;

use super::LinesError;

/// Languages that Windows-1252 cannot spell.
const NON_WESTERN_LANGUAGES: &str =
    "ar be bg bs cs el fa he hi hr hu ja kk ko lt lv mk pl ro ru sk sl sr th tr uk vi zh";

pub(super) fn decode(bytes: &[u8], language: &str) -> Result<String, LinesError> {
    let error = match Encoding::decode(bytes) {
        Ok((text, _)) => return Ok(text),
        Err(error) => error,
    };
    if error.is_legacy_encoding() && may_be_western(bytes, language) {
        return Ok(encoding_rs::WINDOWS_1252.decode_without_bom_handling(bytes).0.into_owned());
    }
    Err(LinesError::Sheet { line: error.position.line, message: error.to_string() })
}

fn may_be_western(bytes: &[u8], language: &str) -> bool {
    let code = language.split(['-', '_']).next().unwrap_or_default();
    let has = |wanted: &dyn Fn(u8) -> bool| bytes.iter().copied().any(wanted);
    let has_utf8 = bytes.utf8_chunks().any(|chunk| chunk.valid().chars().any(is_western_or_bom));
    // In other alphabets, whole words consist of high bytes.
    let is_other_alphabet = bytes.windows(5).any(|run| run.iter().all(|byte| *byte >= 0xc0));
    // Mac Roman and DOS keep their accented letters at these bytes.
    let is_mac_or_dos = has(&|byte| matches!(byte, 0x81 | 0x8d | 0x8f | 0x90 | 0x9d))
        || (has(&|byte| matches!(byte, 0x82 | 0x86..=0x8a | 0x8e | 0x9a | 0x9f))
            && !has(&|byte| {
                matches!(byte, 0xdf | 0xe0 | 0xe3 | 0xe4 | 0xe7..=0xea | 0xf1 | 0xf3 | 0xf6 | 0xfc)
            }));
    !(NON_WESTERN_LANGUAGES.split(' ').any(|own| own.eq_ignore_ascii_case(code))
        || has_utf8
        || is_other_alphabet
        || is_mac_or_dos)
}

/// Whether a character shows that the file is UTF-8. Windows-1252 text almost never decodes to one
/// of these by chance.
fn is_western_or_bom(c: char) -> bool {
    matches!(c, '\u{c0}'..='\u{ff}' | '\u{2010}'..='\u{2026}' | '\u{feff}')
}
