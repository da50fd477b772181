//! Writes the scenes of scripts and screenplays. A comment on each scene's first line tells a later
//! import whether the scene was changed in greenroom.

use greenroom_model::definitions::Scene;
use greenroom_model::document::{Document, Value};
use greenroom_model::schema::Describe;
use greenroom_model::{FilePath, Project};

use crate::contract::IfExists;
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
        let body = Document::of(&Scene::shape().tidy(Value::record(Scene::FORM.name, fields)));
        let hash = hash(body.text());
        Self { format, text: format!("{}{hash}.\n{}", format.stamp(), body.text()), hash }
    }

    /// Reports what becomes of the file, and returns its document unless the project's version is
    /// to stay. `summary` is the report's line for a scene that is written.
    pub fn document(
        self,
        file: &FilePath,
        summary: String,
        project: &Project,
        existing: IfExists,
        plan: &mut ImportPlan,
    ) -> Option<Document> {
        let Some(old) = project.file(file).and_then(|old| old.document()) else {
            plan.note(ReportSection::New, summary);
            return Some(Document::new(self.text));
        };
        let stamped = old.text().strip_prefix(self.format.stamp());
        let (stamp, rest) =
            stamped.and_then(|rest| rest.split_once('\n')).unwrap_or(("", old.text()));
        let present = hash(rest);
        let (section, line) = if present == self.hash {
            (ReportSection::Unchanged, file.to_string())
        } else if stamp.starts_with(&present) {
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
        (section == ReportSection::Changed).then(|| old.with_text(&self.text))
    }
}
