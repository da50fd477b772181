//! Keeps what other programs have no place for when a scene is imported again: the recording and
//! the review of each line.

use std::collections::{HashMap, HashSet};

use greenroom_model::definitions::{Line, Translation};
use greenroom_model::document::{Document, Value};
use greenroom_model::localizable::LocalizableText;
use greenroom_model::schema::ID;
use greenroom_model::text::counted;
use greenroom_model::{Address, Edit, FileKind, FilePath, Project};

use crate::plan::{ImportPlan, ReportSection};

/// The fields that a line keeps.
pub const OF_A_LINE: [&str; 3] = [Line::AUDIO, Line::STATUS, Line::COMMENTS];

/// Visits the name and the fields of each record in a value.
pub fn visit(value: &mut Value, visitor: &mut impl FnMut(&str, &mut Vec<(String, Value)>)) {
    if let Value::Record(name, fields) = value {
        visitor(name, fields);
        fields.iter_mut().for_each(|(_, part)| visit(part, visitor));
    } else if let Value::List(items) = value {
        items.iter_mut().for_each(|item| visit(item, visitor));
    }
}

/// A scene's text without the kept fields. `None` means that the text has `//` comments, or cannot
/// be read.
pub fn without(text: &str, kept: &[&str]) -> Option<Document> {
    let document = Document::new(text);
    let root = document.root().ok()?;
    let mut value = (!root.has_comments() && root.source() == text.trim()).then(|| root.value())?;
    visit(&mut value, &mut |_, fields| fields.retain(|(field, _)| !kept.contains(&field.as_str())));
    Some(Document::of(&value))
}

/// The lines and options of the project's scenes, as they are before an import.
pub struct OldLines {
    all: Vec<LocalizableText>,
    by_address: HashMap<Address, usize>,
    by_sheet_id: HashMap<String, usize>,
}

impl OldLines {
    pub fn of(project: &Project) -> Self {
        let mut all = project.localizable_texts();
        all.retain(|own| !own.is_name() && own.item.file.kind() == FileKind::Scene);
        let by_address = all.iter().map(|own| own.item.clone()).zip(0..).collect();
        let sheet_ids = all.iter().enumerate().rev().map(|(at, own)| (own.id.to_string(), at));
        Self { by_sheet_id: sheet_ids.collect(), by_address, all }
    }

    /// A line is known by its id in sheets, even if it has moved to another scene. One that has just
    /// got a key is known by its own id and its words.
    fn find(
        &self,
        at: &Address,
        id: &str,
        key: Option<&str>,
        text: &str,
    ) -> Option<&LocalizableText> {
        let keyless = format!("{}.{id}", at.file.id());
        let sheet_id = key.unwrap_or(&keyless);
        let namesake = self.by_address.get(at).map(|position| &self.all[*position]);
        namesake
            .filter(|old| *old.id == *sheet_id)
            .or_else(|| self.by_sheet_id.get(sheet_id).map(|position| &self.all[*position]))
            .or(namesake.filter(|old| *old.id == *keyless && old.text.as_str() == text))
    }

    /// Gives the lines of a new scene the fields that they had.
    pub fn restore(&self, file: &FilePath, scene: &mut Value) {
        visit(scene, &mut |_, fields| {
            let text_of = |name: &str| fields.iter().find(|(own, _)| own == name)?.1.as_text();
            let Some((id, text)) = text_of(ID).zip(text_of(Line::TEXT)) else { return };
            let Some(old) = self.find(&Address::item(file, id), id, text_of(Line::KEY), text)
            else {
                return;
            };
            let kept = [
                (Line::AUDIO, old.audio.as_ref().map(Value::of)),
                (Line::STATUS, old.status.as_ref().map(Value::of)),
                (Line::COMMENTS, (!old.comments.is_empty()).then(|| Value::of(&old.comments))),
            ];
            fields.extend(kept.into_iter().filter_map(|(name, own)| Some((name.to_owned(), own?))));
        });
    }
}

/// Reports the recordings, comments and translations whose lines the plan removes from its scenes,
/// and the recordings whose lines it rewords.
pub fn report_losses(plan: &mut ImportPlan, before: &Project, after: &Project) {
    let written = HashSet::<_>::from_iter(plan.edits.iter().filter_map(|edit| {
        let Edit::Write { file, .. } = edit else { return None };
        Some(file.clone())
            .filter(|file| file.kind() == FileKind::Scene && before.file(file).is_some())
    }));
    if written.is_empty() {
        return;
    }
    let remaining = after.localizable_texts();
    let sheet_ids = HashSet::<_>::from_iter(remaining.iter().map(|own| &own.id));
    let recordings =
        remaining.iter().filter_map(|own| Some((own.audio.as_ref()?, own.text.as_str())));
    let (said, recordings) =
        (HashSet::<_>::from_iter(recordings.clone()), HashMap::<_, _>::from_iter(recordings));
    let comments = remaining.iter().flat_map(|own| &own.comments).map(|own| own.text.as_str());
    let comments = HashSet::<_>::from_iter(comments);
    let languages = before.files_of(FileKind::Translation);
    let languages = Vec::from_iter(languages.filter_map(|file| file.definition::<Translation>()));
    for old in before.localizable_texts().iter().filter(|own| written.contains(&own.item.file)) {
        let file = &old.item.file;
        let audio = old.audio.as_ref().filter(|audio| !said.contains(&(*audio, old.text.as_str())));
        if let Some((audio, now)) = audio.and_then(|audio| recordings.get_key_value(audio)) {
            let line = format!(
                "{file}: the recording `{audio}`, though its line was “{}” and is now “{now}”",
                old.text
            );
            plan.note(ReportSection::Kept, line);
        }
        let audio = audio.filter(|audio| !recordings.contains_key(audio));
        let unseen =
            old.comments.iter().filter(|own| !comments.contains(own.text.as_str())).count();
        let is_gone = !sheet_ids.contains(&old.id);
        let unused = languages.iter().filter(|own| is_gone && own.get(&old.id).is_some()).count();
        let losses = [
            audio.map(|audio| format!("its recording `{audio}` is no longer used")),
            (unused > 0).then(|| format!("it leaves {} unused", counted(unused, "translation"))),
            (unseen > 0).then(|| format!("it takes {} with it", counted(unseen, "comment"))),
        ];
        let losses = Vec::from_iter(losses.into_iter().flatten());
        if !losses.is_empty() {
            let noun = old.kind.noun();
            let line =
                format!("{file}: the {noun} `{}`, “{}”; {}", old.id, old.text, losses.join("; "));
            plan.note(ReportSection::Removed, line);
        }
    }
}
