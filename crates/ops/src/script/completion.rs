//! Finds what could be typed at the cursor, in the markup of a screenplay.

use std::ops::Range;

use greenroom_model::definitions::Scene;
use greenroom_model::schema::CodeKind;
use greenroom_model::{FileKind, Project, ProjectFile, ids};

use super::markup::{Markup, RowSyntax, label_key};
use super::tags::{CLOSE, Keyword, OPEN};
use super::{indentation, role_names};
use crate::order;

/// What is being typed in a tag. The ranges are bytes of the text, and end at the cursor.
pub enum Wanted {
    /// A condition or a fragment.
    Code(CodeKind, Range<usize>),
    /// One of these keywords or names.
    OneOf(Vec<Candidate>, Range<usize>),
}

/// A keyword or a name that could be typed.
pub struct Candidate {
    pub word: String,
    /// What is inserted after the word.
    pub ending: &'static str,
    pub detail: String,
}

/// `None` unless the cursor, which is given in bytes, is inside a tag.
pub fn wanted(project: &Project, file: &ProjectFile, text: &str, cursor: usize) -> Option<Wanted> {
    let (row, names) = (indentation::row_before(text, cursor), role_names(file));
    let open = row.rfind(OPEN).filter(|open| !row[*open..].contains(CLOSE))?;
    let syntax = RowSyntax::of(row, &names);
    let tagged = syntax.tagged()?;
    let from = |start: usize| cursor - row[start..].trim_start().len()..cursor;
    let close = if text[cursor..].trim_start_matches(' ').starts_with(CLOSE) { "" } else { CLOSE };
    let candidate = |word: &str, detail: &str| Candidate {
        word: word.to_owned(),
        ending: close,
        detail: detail.to_owned(),
    };
    let Some(tag) =
        tagged.tags.last().filter(|tag| tag.span.start == open && tag.argument.start < row.len())
    else {
        let earlier = Vec::from_iter(
            tagged.tags.iter().filter(|tag| tag.span.start < open).map(|tag| tag.keyword),
        );
        let allowed = match syntax {
            RowSyntax::Tags(_) if earlier.is_empty() => Keyword::OPENING_A_ROW,
            _ => tagged.allowed,
        };
        let keywords =
            allowed.iter().filter(|keyword| !earlier.contains(keyword)).map(|keyword| Candidate {
                ending: if keyword.takes_argument() { " " } else { close },
                ..candidate(keyword.word(), keyword.help())
            });
        return Some(Wanted::OneOf(keywords.collect(), from(open + OPEN.len())));
    };
    let range = from(tag.argument.start);
    let candidates = match tag.keyword {
        Keyword::If | Keyword::ElseIf => return Some(Wanted::Code(CodeKind::Condition, range)),
        Keyword::Set | Keyword::Do => return Some(Wanted::Code(CodeKind::Fragment, range)),
        Keyword::Jump => {
            places(file, text).iter().map(|(word, detail)| candidate(word, detail)).collect()
        }
        Keyword::Play => {
            let scenes = order::files(project.files_of(FileKind::Scene));
            scenes.into_iter().map(|scene| candidate(scene.id(), &scene.name())).collect()
        }
        Keyword::Speaker => names.iter().map(|name| candidate(name, "role")).collect(),
        Keyword::Else
        | Keyword::EndIf
        | Keyword::End
        | Keyword::UnlessSkipped
        | Keyword::Once
        | Keyword::Greyed
        | Keyword::Spoken
        | Keyword::Default
        | Keyword::Choice
        | Keyword::Time => return None,
    };
    Some(Wanted::OneOf(candidates, range))
}

/// What a jump can name: the labels of the text, and then the other phases.
fn places(file: &ProjectFile, text: &str) -> Vec<(String, &'static str)> {
    let labels = text.lines().filter_map(|row| match Markup::parse(row, &[])? {
        Markup::Label(name) => Some((name, "label")),
        _ => None,
    });
    let phases = file.definition::<Scene>().into_iter().flat_map(|scene| &scene.phases);
    let phases = phases.filter(|phase| !super::phase_kinds::is_blank(phase)).map(|phase| {
        (
            phase.name.as_deref().unwrap_or(ids::without_suffix(phase.id.as_str())).to_owned(),
            "phase",
        )
    });
    let mut seen = std::collections::HashSet::from([String::new()]);
    labels.chain(phases).filter(|(name, _)| seen.insert(label_key(name))).collect()
}

/// Whether a row's last tag is not closed yet.
pub fn has_open_tag(row: &str) -> bool {
    row.rfind(OPEN) > row.rfind(CLOSE)
}
