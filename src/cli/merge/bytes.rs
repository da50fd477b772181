//! Merges versions that are not all Unicode text, and changes none of their bytes.

use greenroom_model::document::Document;
use greenroom_model::document::merge::Versions;
use greenroom_model::merge::Merge;

/// A byte beyond ASCII is merged as the private-use character this far above it. Latin-1 would
/// not do, since some of its characters are white space, which a merge may drop.
const ESCAPE: u32 = 0xe000;
const BOM: &[u8] = "\u{feff}".as_bytes();

/// Returns the merged file, and a description of each conflict.
pub fn merge(versions: Versions<&[u8]>) -> (Vec<u8>, Vec<String>) {
    if let Some(side) = versions.changed_side() {
        return (versions.side(side).to_owned(), Vec::new());
    }
    let Some(texts) = versions.map(escaped).transpose() else {
        let Versions { ours, theirs, .. } = versions;
        let marked = [b"<<<<<<< ours\n", ours, b"\n=======\n", theirs, b"\n>>>>>>> theirs\n"];
        return (marked.concat(), vec!["The file: changed on both sides".to_owned()]);
    };
    let merge = Merge::new(&texts.base, &texts.ours, &texts.theirs);
    let bom =
        if versions.map(|bytes| bytes.starts_with(BOM)).changed_or_ours() { BOM } else { &[] };
    let readable = |text: &String| String::from_utf8_lossy(&unescaped(text)).into_owned();
    let conflicts = super::conflicts(&merge).iter().map(readable).collect();
    ([bom, &unescaped(merge.marked().text())].concat(), conflicts)
}

/// Returns `None` for a file with zero bytes, such as UTF-16, whose lines cannot be matched.
fn escaped(bytes: &[u8]) -> Option<Document> {
    let characters = bytes.strip_prefix(BOM).unwrap_or(bytes).iter().map(|byte| match byte {
        0 => None,
        1..0x80 => Some(char::from(*byte)),
        0x80.. => char::from_u32(ESCAPE + u32::from(*byte)),
    });
    Some(Document::new(characters.collect::<Option<String>>()?))
}

fn unescaped(text: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    for character in text.chars() {
        match u8::try_from(u32::from(character).wrapping_sub(ESCAPE)) {
            Ok(byte) => bytes.push(byte),
            Err(_) => bytes.extend(character.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    bytes
}
