//! Writes the scenes of scripts and screenplays. A comment on each scene's first line tells a later
//! import whether the scene was changed in greenroom.

use greenroom_model::definitions::Scene;
use greenroom_model::document::{Document, Value};
use greenroom_model::schema::Describe;
use greenroom_model::{FilePath, Project};

use crate::contract::IfExists;
use crate::kept_fields::{self, OldLines};
use crate::plan::{ImportPlan, ReportSection, digest};

/// The fields of a record, by their names.
pub type Fields = Vec<(&'static str, Value)>;

/// The format that a scene comes from.
#[derive(Clone, Copy)]
pub enum Format {
    Yarn,
    Fountain,
}

impl Format {
    /// The start of the comment.
    fn stamp(self) -> &'static str {
        match self {
            Self::Yarn => "// Imported from Yarn as ",
            Self::Fountain => "// Imported from Fountain as ",
        }
    }

    /// What the report calls the source.
    fn noun(self) -> &'static str {
        match self {
            Self::Yarn => "Yarn",
            Self::Fountain => "the screenplay",
        }
    }
}

/// A scene as its source has it now.
pub struct ImportedScene {
    format: Format,
    scene: Value,
    /// The hash of the text without its comment. The kept fields are not part of it.
    hash: String,
    /// The text of the file, with its comment.
    pub text: String,
}

/// The hash ignores line endings, which git may convert.
fn hash(text: &str) -> String {
    digest(text.bytes().filter(|byte| *byte != b'\r'))
}

impl ImportedScene {
    pub fn new(format: Format, fields: Fields) -> Self {
        let scene = Scene::shape().tidy(Value::record(Scene::FORM.name, fields));
        let body = Document::of(&scene);
        let hash = hash(body.text());
        Self { format, text: format!("{}{hash}.\n{}", format.stamp(), body.text()), scene, hash }
    }

    /// Reports what becomes of the file, and returns its document unless the project's version is
    /// to stay. `summary` is the report's line for a scene that is written.
    pub fn document(
        self,
        file: &FilePath,
        summary: String,
        (project, lines): (&Project, &OldLines),
        existing: IfExists,
        plan: &mut ImportPlan,
    ) -> Option<Document> {
        let Some(old) = project.file(file).and_then(|old| old.document()) else {
            plan.note(ReportSection::New, summary);
            return Some(Document::new(self.with_kept_fields(file, lines)));
        };
        let stamped = old.text().strip_prefix(self.format.stamp());
        let (stamp, rest) =
            stamped.and_then(|rest| rest.split_once('\n')).unwrap_or(("", old.text()));
        // The kept fields do not count as changes, since the import keeps them.
        let is_as = |wanted: &dyn Fn(&str) -> bool| {
            let bare = || kept_fields::without(rest, &kept_fields::OF_A_LINE);
            wanted(&hash(rest)) || bare().is_some_and(|bare| wanted(&hash(bare.text())))
        };
        let (section, line) = if is_as(&|present| present == self.hash) {
            (ReportSection::Unchanged, file.to_string())
        } else if is_as(&|present| stamp.starts_with(present)) {
            (ReportSection::Changed, summary)
        } else if existing == IfExists::Replace {
            let line = format!("{file}, which loses the changes that were made in the project");
            (ReportSection::Changed, line)
        } else if stamp.starts_with(&self.hash) {
            (ReportSection::Kept, format!("{file}, which was changed in the project"))
        } else {
            let source = self.format.noun();
            (
                ReportSection::Kept,
                format!("{file}, which was changed in the project and in {source}"),
            )
        };
        plan.note(section, line);
        (section == ReportSection::Changed)
            .then(|| old.with_text(&self.with_kept_fields(file, lines)))
    }

    /// The text of the file, in which the lines have their recordings and reviews again.
    fn with_kept_fields(self, file: &FilePath, lines: &OldLines) -> String {
        let mut scene = self.scene.clone();
        lines.restore(file, &mut scene);
        if scene == self.scene {
            return self.text;
        }
        let body = Document::of(&Scene::shape().tidy(scene));
        format!("{}{}.\n{}", self.format.stamp(), self.hash, body.text())
    }
}
