//! Checks translations against their source lines. Any edit of a line can change the result, so these
//! problems are found apart from each file's own.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use greenroom_document::{Path, Position, PositionCursor, Span};

use super::selections;
use crate::definitions::{SpeechSettings, Translated, Translation};
use crate::localizable::{LocalizableKind, LocalizableText};
use crate::{Fault, FileKind, Problem, ProblemCode, Project, ProjectFile, Scope, text};

pub fn translation_problems(project: &Project) -> Vec<Problem> {
    let sheets = Vec::from_iter(project.files_of(FileKind::Translation));
    if sheets.is_empty() {
        return Vec::new();
    }
    let localizable_texts = project.localizable_texts();
    let mut problems = shared_ids(&localizable_texts, project);
    for (position, file) in sheets.iter().enumerate() {
        problems.extend(duplicate_language(file, &sheets[..position]));
        problems.extend(of_sheet(file, &localizable_texts, project).into_iter().flatten());
    }
    problems
}

fn duplicate_language(file: &ProjectFile, earlier: &[&ProjectFile]) -> Option<Problem> {
    let other = earlier.iter().find(|other| text::is_same_language(other.id(), file.id()))?;
    Some(Problem {
        code: ProblemCode::DuplicateLanguage,
        message: format!(
            "{} is for the same language; import this file into `{}`, and then delete it",
            other.path(),
            other.id()
        ),
        file: file.path().clone(),
        span: Span::default(),
        position: Position::of("", 0),
        path: Path::root(),
    })
}

/// Two lines may share a row only if they say the same.
fn shared_ids(localizable_texts: &[LocalizableText], project: &Project) -> Vec<Problem> {
    let mut first = HashMap::<&str, &LocalizableText>::new();
    let mut problems = Vec::new();
    for localizable in localizable_texts {
        let other = match first.entry(&localizable.id) {
            Entry::Occupied(other) if other.get().text != localizable.text => *other.get(),
            entry => {
                entry.or_insert(localizable);
                continue;
            }
        };
        let document = project.file(&localizable.item.file).and_then(ProjectFile::document);
        let Some((document, node)) =
            document.and_then(|own| Some((own, own.find(&localizable.item.path)?)))
        else {
            continue;
        };
        problems.push(Problem {
            code: ProblemCode::SharedKey,
            message: format!(
                "another line ({}) is `{}` in translations too; give this one a `key` of its own",
                other.context, localizable.id
            ),
            file: localizable.item.file.clone(),
            span: node.name_span(),
            position: Position::of(document.text(), node.name_span().start),
            path: localizable.item.path.clone(),
        });
    }
    problems
}

fn of_sheet(
    file: &ProjectFile,
    localizable_texts: &[LocalizableText],
    project: &Project,
) -> Option<Vec<Problem>> {
    let (sheet, pace) = (file.definition::<Translation>()?, &project.manifest()?.settings.speech);
    let mut faults = Vec::new();
    for localizable in localizable_texts {
        if let Some((translated, span)) =
            sheet.get(&localizable.id).zip(sheet.span(&localizable.id))
        {
            let forms = project.plural_faults(&translated.text, file.id());
            let forms = forms.into_iter().map(|Fault { code, message, .. }| {
                (code, format!("in this translation of `{}`, {message}", localizable.id))
            });
            let found = judge(localizable, translated, pace).into_iter().chain(forms);
            faults.extend(
                found.map(|(code, message)| (Fault::new(code, span, message), &localizable.id)),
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
    localizable: &LocalizableText,
    translated: &Translated,
    pace: &SpeechSettings,
) -> Vec<(ProblemCode, String)> {
    let LocalizableText { id, text: source, .. } = localizable;
    let mut found = Vec::new();
    if !translated.is_current_for(localizable) {
        let message = format!("`{id}` has changed since this was translated; it is now “{source}”");
        found.push((ProblemCode::StaleTranslation, message));
    } else if let Some(lost) = localizable.variable_lost_in(&translated.text) {
        found.push((
            ProblemCode::LostVariable,
            format!("this translation of `{id}` lacks {{{lost}}}"),
        ));
    }
    let needed = pace.reading_time(&text::longest_wording(&translated.text)).seconds();
    if let Some(shown) =
        localizable.seconds.filter(|_| localizable.kind == LocalizableKind::Subtitle)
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

impl Project {
    /// What is wrong with the plurals and selections of a text in a language.
    pub fn plural_faults(&self, text: &str, language: &str) -> Vec<Fault> {
        selections::faults(text, language, &Scope::global(self))
    }
}

impl LocalizableText {
    /// The first variable that the text shows and that a translation does not use. A translation may
    /// leave out a variable that only picks a wording, since its language may have one wording.
    pub fn variable_lost_in(&self, translation: &str) -> Option<&str> {
        let kept = text::variables(translation);
        text::shown_variables(self.text.as_str()).into_iter().find(|name| !kept.contains(name))
    }
}
