//! Finds words in all the text of a project, and replaces them in its lines.

use std::ops::Range;

use greenroom_exchange::spelling::straight_quote;
use greenroom_model::document::Path;
use greenroom_model::schema::{Shape, TextKind};
use greenroom_model::text::{self, Piece, counted};
use greenroom_model::{Address, Edit, Project};

use crate::{ChangeSet, order};

/// The form in which a filter compares texts: in small letters, and with straight quotes.
pub fn folded(text: &str) -> String {
    let lower = text.to_lowercase();
    if lower.is_ascii() { lower } else { lower.chars().map(straight_quote).collect() }
}

/// The words to search for, and how to match them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Query {
    pub words: String,
    pub is_case_sensitive: bool,
    pub is_whole_word: bool,
}

/// A text that contains the words.
#[derive(Clone, Debug)]
pub struct Hit {
    pub at: Address,
    pub text: String,
    pub ranges: Vec<Range<usize>>,
    /// The match is in the words of a line, an option or a journal entry, and can be replaced.
    /// Matches in names, notes and code cannot.
    pub is_spoken: bool,
}

impl Query {
    /// Finds every match. Spoken lines come first.
    pub fn hits(&self, project: &Project) -> Vec<Hit> {
        let mut hits = Vec::new();
        for file in order::files(project.files().filter(|_| !self.words.is_empty())) {
            let root = file.document().and_then(|document| document.root().ok());
            let Some((shape, root)) = file.path().kind().shape().zip(root) else { continue };
            shape.walk(root, &mut |node, shape| {
                let is_text = matches!(shape, Shape::Text(_) | Shape::Code(_));
                let Some(text) = is_text.then(|| node.text()).flatten() else { return };
                let all = self.ranges(&text);
                let is_speech = matches!(shape, Shape::Text(TextKind::Speech));
                let spoken = all.iter().filter(|place| is_speech && is_in_the_words(&text, place));
                let spoken = Vec::from_iter(spoken.cloned());
                if !all.is_empty() {
                    let at = Address { file: file.path().clone(), path: Path::of(node) };
                    let is_spoken = !spoken.is_empty();
                    hits.push(Hit {
                        at,
                        text: text.into_owned(),
                        ranges: if is_spoken { spoken } else { all },
                        is_spoken,
                    });
                }
            });
        }
        hits.sort_by_key(|hit| !hit.is_spoken);
        hits
    }

    fn ranges(&self, text: &str) -> Vec<Range<usize>> {
        let is_same = |(one, other): (char, char)| {
            straight_quote(one) == straight_quote(other)
                || (!self.is_case_sensitive && one.to_lowercase().eq(other.to_lowercase()))
        };
        let (mut ranges, length) = (Vec::<Range<usize>>::new(), self.words.chars().count());
        for (start, _) in text.char_indices() {
            let pairs = text[start..].chars().zip(self.words.chars());
            if ranges.last().is_some_and(|last| start < last.end)
                || pairs.take_while(|pair| is_same(*pair)).count() < length
            {
                continue;
            }
            let end = start + text[start..].chars().take(length).map(char::len_utf8).sum::<usize>();
            let is_inside = text[..start].ends_with(char::is_alphanumeric)
                || text[end..].starts_with(char::is_alphanumeric);
            if !(self.is_whole_word && is_inside) {
                ranges.push(start..end);
            }
        }
        ranges
    }
}

/// Whether a match touches no variable, and no markup of a plural or a selection.
fn is_in_the_words(text: &str, place: &Range<usize>) -> bool {
    text::word_spans(text).iter().any(|words| words.start <= place.start && place.end <= words.end)
}

/// The variable and the keys of each plural and selection.
fn selections(text: &str) -> Vec<(&str, Vec<&str>)> {
    let selections = text::all_pieces(text).into_iter().filter_map(|piece| match piece {
        Piece::Selection(own) => {
            Some((own.variable, own.branches.iter().map(|it| it.key).collect()))
        }
        Piece::Words(_) | Piece::Variable(..) | Piece::Count(_) | Piece::Malformed(..) => None,
    });
    selections.collect()
}

impl Hit {
    fn replaced(&self, with: &str) -> String {
        let mut text = self.text.clone();
        self.ranges.iter().rev().for_each(|place| text.replace_range(place.clone(), with));
        text
    }
}

/// Replaces every match. This refuses a replacement that would break a plural or a selection.
pub fn replace(hits: &[&Hit], with: &str) -> Result<ChangeSet, String> {
    let edit = |hit: &&Hit| {
        let new = hit.replaced(with);
        let kept = selections(&new);
        let mut kept = kept.iter();
        if !selections(&hit.text).iter().all(|old| kept.any(|own| own == old)) {
            return Err(format!(
                "Nothing was replaced, since the braces in “{new}” would not match."
            ));
        }
        Ok(Edit::set(hit.at.clone(), new.as_str()))
    };
    let edits = hits.iter().map(edit).collect::<Result<_, _>>()?;
    Ok(ChangeSet::new(format!("Replace in {}", counted(hits.len(), "line")), edits))
}
