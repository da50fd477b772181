//! The result of every importer, in one form that can be previewed, applied and reported.

use std::collections::{BTreeSet, HashMap};
use std::fmt;

use greenroom_model::definitions::Character;
use greenroom_model::document::{Document, Encoding, Value};
use greenroom_model::schema::NAME;
pub(crate) use greenroom_model::text::counted;
use greenroom_model::{Edit, FileKind, FilePath, History, Project, ids};

/// The edits that an import would make, and a report of them for the user.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ImportPlan {
    /// The edits, to be applied as one undo step. The list is empty if the project already has
    /// everything.
    pub edits: Vec<Edit>,
    /// A PNG that the edits refer to, which must be stored before them. Its name is derived from
    /// its bytes.
    pub picture: Option<(FilePath, Vec<u8>)>,
    /// The file to show after the import.
    pub subject: Option<FilePath>,
    pub report: Vec<(ReportSection, String)>,
}

/// A section of an import's report. The headings read the same before an import and after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ReportSection {
    New,
    Changed,
    Removed,
    /// The project's own version stays, though the source says otherwise.
    Kept,
    Unchanged,
    LeftOut,
    Waits,
    StandIn,
}

impl ReportSection {
    pub fn words(self) -> &'static str {
        match self {
            Self::New => "New",
            Self::Changed => "Changed",
            Self::Removed => "Removed",
            Self::Kept => "Kept as it is in the project",
            Self::Unchanged => "Unchanged",
            Self::LeftOut => "Left out or altered",
            Self::Waits => "Waits for the game",
            Self::StandIn => "Stand-ins",
        }
    }
}

/// Why nothing can be imported: the place, and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PlanError(pub String);

impl PlanError {
    pub(crate) fn at(file: impl fmt::Display, line: usize, cause: impl fmt::Display) -> Self {
        Self(format!("{file}:{line}: {cause}"))
    }
}

/// The report.
impl fmt::Display for ImportPlan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (heading, lines) in self.sections() {
            writeln!(f, "{}:", heading.words())?;
            lines
                .iter()
                .try_for_each(|line| writeln!(f, "  {}", line.replace(char::is_control, " ")))?;
        }
        Ok(())
    }
}

impl ImportPlan {
    pub fn changes_nothing(&self) -> bool {
        self.edits.is_empty() && self.picture.is_none()
    }

    /// The report, heading by heading.
    pub fn sections(&self) -> Vec<(ReportSection, Vec<&str>)> {
        let headings: BTreeSet<_> = self.report.iter().map(|(heading, _)| *heading).collect();
        let section = |heading| {
            let lines = self.report.iter().filter(|(other, _)| *other == heading);
            (heading, lines.map(|(_, line)| line.as_str()).collect())
        };
        headings.into_iter().map(section).collect()
    }

    pub fn has(&self, heading: ReportSection) -> bool {
        self.report.iter().any(|(other, _)| *other == heading)
    }

    pub(crate) fn note(&mut self, heading: ReportSection, line: impl Into<String>) {
        self.report.push((heading, line.into()));
    }

    pub(crate) fn create(&mut self, file: FilePath, definition: Value) {
        let tidy = file.kind().shape().map_or(definition.clone(), |shape| shape.tidy(definition));
        self.edits.push(Edit::Write { file, document: Document::of(&tidy) });
    }

    /// The id of the character with this name. A missing character is added to the plan.
    pub(crate) fn character(&mut self, project: &Project, name: &str) -> String {
        if project.file_with_id(FileKind::Character, name).is_some() {
            return name.to_owned();
        }
        let is_taken = |id: &str| {
            let mut rivals = kinds_sharing_ids_with(FileKind::Character);
            rivals.any(|kind| self.will_have(project, kind, id))
        };
        let id = ids::from_full_name(name, "character", is_taken);
        if !self.will_have(project, FileKind::Character, &id) {
            let file = FilePath::new(FileKind::Character, &id);
            self.note(ReportSection::StandIn, format!("{file}, a character with default settings"));
            self.create(file, Value::record(Character::FORM.name, [(NAME, name.into())]));
        }
        id
    }

    fn will_have(&self, project: &Project, kind: FileKind, id: &str) -> bool {
        let is_it = |file: &FilePath| file.kind() == kind && file.id() == id;
        let writes_it = |edit: &Edit| matches!(edit, Edit::Write { file, .. } if is_it(file));
        project.file_with_id(kind, id).is_some() || self.edits.iter().any(writes_it)
    }

    /// Tries the edits on a copy, and refuses those that would bring an error.
    pub(crate) fn validated(mut self, project: &Project) -> Result<Self, PlanError> {
        const MAX_REPORTED: usize = 5;
        let mut trial = History::new(project.clone());
        trial.apply("Import", &self.edits, None).map_err(|error| PlanError(error.to_string()))?;
        let errors = |project: &Project| -> Vec<String> {
            let errors = project.problems().filter(|problem| problem.is_error());
            errors.map(|error| format!("{}: {}", error.file, error.message)).collect()
        };
        let mut excused: HashMap<String, usize> = HashMap::new();
        errors(project).into_iter().for_each(|old| *excused.entry(old).or_default() += 1);
        let mut fresh = errors(trial.project());
        fresh.retain(|error| {
            excused.get_mut(error).filter(|left| **left > 0).map(|left| *left -= 1).is_none()
        });
        if !fresh.is_empty() {
            fresh.truncate(MAX_REPORTED);
            return Err(PlanError(format!("the project would have errors: {}", fresh.join("; "))));
        }
        #[cfg(feature = "importers")]
        crate::kept_fields::report_losses(&mut self, project, trial.project());
        let mut told = BTreeSet::new();
        self.report.retain(|entry| told.insert(entry.clone()));
        Ok(self)
    }
}

/// The other kinds of file whose ids a file with lines may not have.
pub(crate) fn kinds_sharing_ids_with(kind: FileKind) -> impl Iterator<Item = FileKind> {
    FileKind::with_lines().filter(move |other| *other != kind)
}

pub(crate) const STAND_IN_CHARACTER: &str = "Stand-in";

pub(crate) fn decode(file: impl fmt::Display, bytes: &[u8]) -> Result<String, PlanError> {
    let decoded = Encoding::decode(bytes).map(|(text, _)| text);
    decoded.map_err(|error| PlanError::at(file, error.position.line, &error))
}

/// A short FNV-1a hash. The hash is stored in users' files, so the algorithm must never change.
pub(crate) fn digest(bytes: impl IntoIterator<Item = u8>) -> String {
    let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    let hash = bytes.into_iter().fold(0xcbf2_9ce4_8422_2325, mix);
    format!("{:08x}", (hash ^ (hash >> 32)) as u32)
}
