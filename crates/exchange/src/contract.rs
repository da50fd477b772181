//! Cutscenes as JSON, in version 1 of Everamble's content contract.

mod export;
mod import;
mod names;
mod placeholders;
mod references;
mod rules;
mod schema;
mod structure;

use std::fmt;

use greenroom_model::document::{Encoding, Position, PositionCursor, Span, Value};
use greenroom_model::{ProblemCode, Project, Severity};

pub use export::{Export, ExportError, export};
pub use import::{IfExists, Import, ImportError, ReportLine, import};
use schema::{Field, Form};

/// A problem in a cutscene's JSON, and its position.
#[derive(Clone, Debug, PartialEq)]
pub struct ContractProblem {
    pub code: ProblemCode,
    /// The JSON path, such as `timeline[1].from`. The path is empty for the text as a whole.
    pub path: String,
    pub message: String,
    pub span: Span,
    pub position: Position,
}

impl fmt::Display for ContractProblem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.path.as_str() {
            "" => self.message.fmt(f),
            path => write!(f, "{path}: {}", self.message),
        }
    }
}

/// The result of checking a JSON file against the contract.
#[derive(Clone, Debug)]
pub struct ContractCheck {
    /// The text that the spans refer to. `None` if the bytes are not text.
    pub text: Option<String>,
    /// The problems, in the order of the text.
    pub findings: Vec<ContractProblem>,
    /// The cutscene. `None` if any problem is an error.
    pub contract: Option<Contract>,
}

/// Checks a file against the contract. If a project is given, the file's references are checked
/// against it too.
pub fn read(bytes: &[u8], project: Option<&Project>) -> ContractCheck {
    let mut findings = Problems::default();
    let text = match Encoding::decode(bytes) {
        Ok((text, _)) => text,
        Err(error) => {
            findings.add(ProblemCode::Syntax, &Location::default(), error.to_string());
            findings.0[0].position = error.position;
            return ContractCheck { text: None, findings: findings.0, contract: None };
        }
    };
    let contract = structure::read(&text, &mut findings);
    if let Some(contract) = &contract {
        rules::check(contract, &mut findings);
        if let Some(project) = project {
            references::check(contract, project, &mut findings);
        }
    }
    let mut findings = findings.0;
    findings.sort_by_key(|finding| finding.span.start);
    let mut cursor = PositionCursor::new(&text);
    for finding in &mut findings {
        finding.position = cursor.advance_to(finding.span.start);
    }
    let is_valid = findings.iter().all(|finding| finding.code.severity() != Severity::Error);
    ContractCheck { text: Some(text), findings, contract: contract.filter(|_| is_valid) }
}

/// A cutscene that satisfies the contract.
#[derive(Clone, Debug)]
pub struct Contract {
    head: Object,
    /// The items of all four lists, each with its list's name.
    items: Vec<(&'static str, Object)>,
}

impl Contract {
    fn list(&self, name: &'static str) -> impl Iterator<Item = &Object> {
        self.items.iter().filter(move |(list, _)| *list == name).map(|(_, item)| item)
    }

    fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.head.entries.iter().chain(self.items.iter().flat_map(|(_, item)| &item.entries))
    }

    /// Whether two cutscenes are equal apart from their layout.
    fn says_the_same(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other]
            .map(|contract| contract.entries().map(|entry| (&entry.place.path, &entry.value)));
        ours.eq(theirs)
    }
}

/// A JSON object. Only values that are valid on their own are kept, in the order of the form's
/// fields.
#[derive(Clone, Debug)]
struct Object {
    form: &'static Form,
    place: Location,
    entries: Vec<Entry>,
}

impl Object {
    fn entry(&self, name: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.field.name == name)
    }

    fn text(&self, name: &str) -> Option<&str> {
        self.entry(name)?.value.as_text()
    }

    fn number(&self, name: &str) -> Option<u64> {
        Some(self.entry(name)?.value.as_number()? as u64)
    }
}

#[derive(Clone, Debug)]
struct Entry {
    field: &'static Field,
    place: Location,
    value: Value,
}

impl Entry {
    fn text(&self) -> &str {
        self.value.as_text().unwrap_or_default()
    }
}

#[derive(Clone, Debug, Default)]
struct Location {
    path: String,
    span: Span,
}

impl Location {
    fn field(&self, name: &str, span: Span) -> Self {
        let dot = if self.path.is_empty() { "" } else { "." };
        Self { path: format!("{}{dot}{name}", self.path), span }
    }
}

/// Problems whose lines and columns have not been computed yet.
#[derive(Default)]
struct Problems(Vec<ContractProblem>);

impl Problems {
    fn add(&mut self, code: ProblemCode, place: &Location, message: impl Into<String>) {
        let Location { path, span } = place.clone();
        let position = Position { line: 1, column: 1 };
        self.0.push(ContractProblem { code, path, message: message.into(), span, position });
    }
}
