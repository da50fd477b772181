//! Checks translations against their source lines. Any edit of a line can change the result, so these
//! problems are found apart from each file's own.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use greenroom_document::{Path, Position, PositionCursor};

use crate::definitions::{SpeechSettings, Translated, Translation};
use crate::passage::{Passage, PassageKind};
use crate::{Fault, FileKind, Problem, ProblemCode, Project, ProjectFile, text};

pub fn translation_problems(project: &Project) -> Vec<Problem> {
    let sheets = Vec::from_iter(project.files_of(FileKind::Translation));
    if sheets.is_empty() {
        return Vec::new();
    }
    let passages = project.passages();
    let of_sheets = sheets.into_iter().filter_map(|file| of_sheet(file, &passages, project));
    shared_ids(&passages, project).into_iter().chain(of_sheets.flatten()).collect()
}

/// Two lines may share a row only if they say the same.
fn shared_ids(passages: &[Passage], project: &Project) -> Vec<Problem> {
    let mut first = HashMap::<&str, &Passage>::new();
    let mut problems = Vec::new();
    for passage in passages {
        let other = match first.entry(&passage.id) {
            Entry::Occupied(other) if other.get().text != passage.text => *other.get(),
            entry => {
                entry.or_insert(passage);
                continue;
            }
        };
        let document = project.file(&passage.item.file).and_then(ProjectFile::document);
        let Some((document, node)) =
            document.and_then(|own| Some((own, own.find(&passage.item.path)?)))
        else {
            continue;
        };
        problems.push(Problem {
            code: ProblemCode::SharedKey,
            message: format!(
                "another line ({}) is `{}` in translations too; give this one a `key` of its own",
                other.context, passage.id
            ),
            file: passage.item.file.clone(),
            span: node.name_span(),
            position: Position::of(document.text(), node.name_span().start),
            path: passage.item.path.clone(),
        });
    }
    problems
}

fn of_sheet(file: &ProjectFile, passages: &[Passage], project: &Project) -> Option<Vec<Problem>> {
    let (sheet, pace) = (file.definition::<Translation>()?, &project.manifest()?.settings.speech);
    let mut faults = Vec::new();
    for passage in passages {
        if let Some((translated, span)) = sheet.get(&passage.id).zip(sheet.span(&passage.id)) {
            let found = judge(passage, translated, pace).into_iter();
            faults.extend(
                found.map(|(code, message)| (Fault::new(code, span, message), &passage.id)),
            );
        }
    }
    faults.sort_by_key(|(fault, _)| fault.span);
    faults.dedup();
    let mut cursor = PositionCursor::new(file.document()?.text());
    let place = |(Fault { code, span, message }, id)| {
        let (position, path) = (cursor.advance_to(span.start), Path::item(id));
        Problem { code, message, file: file.path().clone(), span, position, path }
    };
    Some(faults.into_iter().map(place).collect())
}

fn judge(
    passage: &Passage,
    translated: &Translated,
    pace: &SpeechSettings,
) -> Vec<(ProblemCode, String)> {
    let Passage { id, text: source, .. } = passage;
    let mut found = Vec::new();
    if !translated.is_of(passage) {
        let message = format!("`{id}` has changed since this was translated; it is now “{source}”");
        found.push((ProblemCode::StaleTranslation, message));
    } else if let Some(lost) = passage.variable_lost_in(&translated.text) {
        found.push((
            ProblemCode::LostVariable,
            format!("this translation of `{id}` lacks {{{lost}}}"),
        ));
    }
    let needed = pace.reading_time(&translated.text).seconds();
    if let Some(shown) = passage.seconds.filter(|_| passage.kind == PassageKind::Subtitle)
        && shown < needed
    {
        let message = format!(
            "this translation of `{id}` is too fast to read: it shows for {} s, and needs {} s",
            shown.0, needed.0
        );
        found.push((ProblemCode::FastSubtitle, message));
    }
    found
}

impl Passage {
    /// The first of its `{variables}` that a translation does not have.
    pub fn variable_lost_in(&self, translation: &str) -> Option<&str> {
        let kept = text::variables(translation);
        text::variables(self.text.as_str()).into_iter().find(|name| !kept.contains(name))
    }
}
