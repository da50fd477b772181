//! Finds fonts on the system for letters that greenroom's own fonts lack.

use std::collections::BTreeSet;

use fontdb::{Database, FaceInfo, Style, Weight};
use greenroom_render::Font;
use skrifa::{FontRef, MetadataProvider};

/// Chinese, Japanese and Korean share letters, and each draws them in its own way.
const JAPANESE: [&str; 6] = [
    "Noto Sans CJK JP",
    "Noto Sans JP",
    "Source Han Sans JP",
    "Yu Gothic",
    "Meiryo",
    "Hiragino Sans",
];
const KOREAN: [&str; 4] =
    ["Noto Sans CJK KR", "Noto Sans KR", "Malgun Gothic", "Apple SD Gothic Neo"];
const CHINESE: [&str; 5] =
    ["Noto Sans CJK SC", "Noto Sans SC", "Source Han Sans SC", "Microsoft YaHei", "PingFang SC"];

/// A small set of system fonts that together have these letters. Each comes with its name.
pub fn fonts_with(mut lacking: BTreeSet<char>) -> Vec<(String, Font)> {
    let has = |range| lacking.range(range).next().is_some();
    let preferred = match (has('\u{3040}'..='\u{30ff}'), has('\u{ac00}'..='\u{d7af}')) {
        (true, _) => [&JAPANESE[..], &CHINESE, &KOREAN].concat(),
        (_, true) => [&KOREAN[..], &CHINESE, &JAPANESE].concat(),
        _ => [&CHINESE[..], &JAPANESE, &KOREAN].concat(),
    };
    let mut system = Database::new();
    system.load_system_fonts();
    let mut faces = Vec::from_iter(system.faces());
    faces.sort_by_cached_key(|face| rank(face, &preferred));
    let mut found = Vec::new();
    for face in faces {
        if lacking.is_empty() {
            break;
        }
        system.with_face_data(face.id, |bytes, index| {
            let (font, before) = (FontRef::from_index(bytes, index).ok()?, lacking.len());
            // A font of pictures has no outlines, and cannot be drawn.
            let (letters, outlines) = (font.charmap(), font.outline_glyphs());
            lacking.retain(|c| letters.map(*c).and_then(|glyph| outlines.get(glyph)).is_none());
            let data = || Font { index, bytes: bytes.to_vec().into() };
            (lacking.len() < before).then(|| found.push((face.post_script_name.clone(), data())))
        });
    }
    found
}

fn rank(face: &FaceInfo, preferred: &[&str]) -> impl Ord + use<> {
    let is_called = |wanted: &&str| face.families.iter().any(|(name, _)| name == wanted);
    (
        face.style != Style::Normal,
        preferred.iter().position(is_called).unwrap_or(usize::MAX),
        face.weight.0.abs_diff(Weight::NORMAL.0),
        !face.post_script_name.contains("Sans"),
        face.post_script_name.clone(),
    )
}
