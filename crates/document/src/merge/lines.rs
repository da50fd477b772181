//! Line-based merging, for texts that have no items, and conflict markers for every kind of merge.

use std::ops::Range;

use similar::{Algorithm, DiffTag, MergeResolution, TextMerge};

use super::{ConflictKind, ConflictResolver, Side, Versions};
use crate::Path;

pub fn by_lines(texts: Versions<&str>, resolver: &mut ConflictResolver<'_>) -> String {
    let merge = TextMerge::from_lines(texts.base, texts.ours, texts.theirs);
    let mut merged = String::new();
    for region in merge.regions() {
        let text = |side| -> String {
            match side {
                Side::Ours => region.ours_range().filter_map(|at| merge.ours_line(at)).collect(),
                Side::Theirs => {
                    region.theirs_range().filter_map(|at| merge.theirs_line(at)).collect()
                }
            }
        };
        merged += &text(match region.resolution() {
            MergeResolution::Conflict => resolver.resolve(
                &Path::root(),
                ConflictKind::Lines(region.base_range().start + 1),
                text,
            ),
            MergeResolution::Theirs => Side::Theirs,
            _ => Side::Ours,
        });
    }
    merged
}

/// Combines two texts, with git's markers around the lines in which they differ.
pub fn with_markers(ours: &str, theirs: &str) -> String {
    let newline = crate::layout::newline_of(ours).unwrap_or("\n");
    let [ours, theirs] = [ours, theirs].map(|text| Vec::from_iter(text.split_inclusive('\n')));
    let (mut marked, mut done) = (String::new(), 0);
    for [own, other] in hunks(&ours, &theirs) {
        marked += &ours[done..own.start].concat();
        done = own.end;
        for (marker, lines) in [("<<<<<<< ours", &ours[own]), ("=======", &theirs[other])] {
            marked.extend([marker, newline, &lines.concat()]);
            if !marked.ends_with('\n') {
                marked += newline;
            }
        }
        marked.extend([">>>>>>> theirs", newline]);
    }
    marked + &ours[done..].concat()
}

/// The ranges of lines in which two texts differ, as a range in each text.
pub fn hunks(ours: &[&str], theirs: &[&str]) -> Vec<[Range<usize>; 2]> {
    let mut hunks: Vec<[Range<usize>; 2]> = Vec::new();
    let (mut at, mut equal) = ([0, 0], 0);
    for operation in similar::capture_diff_slices(Algorithm::Myers, ours, theirs) {
        let (tag, old, new) = operation.as_tag_tuple();
        let [own, other] = [at[0]..at[0] + old.len(), at[1]..at[1] + new.len()];
        at = [own.end, other.end];
        if tag == DiffTag::Equal {
            equal += own.len();
            continue;
        }
        let room = std::mem::take(&mut equal);
        let up = match tag {
            DiffTag::Delete => shift_to_item_start(ours, &own, room),
            DiffTag::Insert => shift_to_item_start(theirs, &other, room),
            _ => 0,
        };
        let hunk = [own, other].map(|lines| lines.start - up..lines.end - up);
        match hunks.last_mut().filter(|_| up == room) {
            Some([own, other]) => (own.end, other.end) = (hunk[0].end, hunk[1].end),
            None => hunks.push(hunk),
        }
    }
    hunks
}

/// How many lines to shift a hunk up so that it covers whole items. Items begin and end with
/// similar lines, so a diff may place the hunk at any of several positions.
fn shift_to_item_start(lines: &[&str], hunk: &Range<usize>, room: usize) -> usize {
    let possible = (1..=room).take_while(|up| lines[hunk.start - up] == lines[hunk.end - up]);
    let awkwardness = |up: &usize| {
        let first = lines[hunk.start - up];
        let words = first.trim_start();
        (words.is_empty() || words.starts_with([')', ']', '}']), first.len() - words.len())
    };
    std::iter::once(0).chain(possible).min_by_key(awkwardness).unwrap_or(0)
}
