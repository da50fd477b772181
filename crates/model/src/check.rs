//! Finds a file's problems: first alone, against the schema, and then among the other files.

mod branches;
mod constant;
mod cutscene;
mod declarations;
mod functions;
mod references;
mod scene;
mod selections;
mod structure;
mod translations;
mod triggers;
mod values;

use std::collections::HashMap;

use greenroom_document::{Document, Path, Position, PositionCursor, Span};

use crate::definitions::{Definition, Translation};
use crate::language::{Code, Term};
use crate::project::Source;
use crate::schema::CodeKind;
use crate::text::Condition;
use crate::{Content, Fault, FileKind, Kind, Problem, ProblemCode, Project, Scope, Symbol, ids};

pub use translations::translation_problems;

/// One place where a file names something.
#[derive(Clone, Debug, PartialEq)]
pub struct Use {
    pub symbol: Symbol,
    pub span: Span,
}

/// The problems, uses and checked code of one file.
#[derive(Debug, Default)]
pub(crate) struct CheckResults {
    pub problems: Vec<Problem>,
    pub uses: Vec<Use>,
    /// The fingerprints of the files' and items' ids in `uses`, sorted.
    used: Vec<u32>,
    /// Names mean the same all through a file, so a text is enough to find its code.
    code: HashMap<CodeKind, HashMap<Box<str>, Code>>,
    /// The text and the code of each function's preview, by the function's id. Parameters give
    /// names another meaning there.
    previews: HashMap<Box<str>, (Box<str>, Code)>,
}

fn fingerprint(id: &str) -> u32 {
    id.bytes().fold(0, |sum: u32, byte| sum.wrapping_mul(131).wrapping_add(byte.into()))
}

impl CheckResults {
    /// A quick test that lets an edit skip most files without reading their uses.
    pub fn may_use(&self, id: &str) -> bool {
        self.used.binary_search(&fingerprint(id)).is_ok()
    }

    pub fn all_code(&self) -> impl Iterator<Item = (&str, &Code)> {
        let previews = self.previews.values().map(|(text, code)| (text, code));
        self.code.values().flatten().chain(previews).map(|(text, code)| (&**text, code))
    }

    pub fn preview(&self, function: &str) -> Option<&Code> {
        self.previews.get(function).map(|(_, code)| code)
    }

    pub fn code(&self, kind: CodeKind, text: &str) -> Option<&Code> {
        self.code.get(&kind)?.get(text)
    }
}

/// Fills in what a file says by itself: its definition, its declarations and its faults.
pub(crate) fn alone(source: &mut Source) {
    let Content::Text(document) = source.content.clone() else { return };
    let kind = source.path.kind();
    if let Some(marker) = document.conflict_marker() {
        return source.faults.push(Fault::from(&marker));
    }
    if kind == FileKind::Translation {
        match Translation::parse(document.text()) {
            Ok(translation) => {
                source.definition = Some(Definition::Translation(translation.into()))
            }
            Err(fault) => source.faults.push(fault),
        }
    }
    let Some(shape) = kind.shape() else { return };
    let root = match document.root() {
        Ok(root) => root,
        Err(error) => return source.faults.push(error.into()),
    };
    if !ids::is_valid(source.path.id()) {
        let message =
            format!("a file's name is its id, and {}", ids::invalid_id_message(source.path.id()));
        source.faults.push(Fault::new(ProblemCode::OutOfRange, root.name_span(), message));
    }
    let structure = structure::check(root, shape, &mut source.faults);
    declarations::collect(root, shape, source);
    match Definition::decode(kind, document.text()).filter(|_| structure.can_decode) {
        Some(Ok(definition)) => source.definition = Some(definition),
        Some(Err(error)) => {
            let [start, end] = [error.span.start, error.span.end]
                .map(|at| Position { line: at.line, column: at.col }.offset(document.text()));
            let span = Span::new(start, end.max(start));
            source.faults.push(Fault::new(ProblemCode::InvalidType, span, error.code.to_string()));
        }
        None => {}
    }
}

/// Fills in only what a file declares, which is much less work than [`alone`] does.
pub(crate) fn declarations_of(content: &Content, source: &mut Source) {
    let root = content.document().and_then(|document| document.root().ok());
    if let Some((root, shape)) = root.zip(source.path.kind().shape()) {
        declarations::collect(root, shape, source);
    }
}

/// Whether a path under `audio/` is that of a sound in the folder of one of the project's languages.
fn is_a_dub(project: &Project, audio: &str) -> bool {
    let is_a_language = |code| project.file_with_id(crate::FileKind::Translation, code).is_some();
    audio.split_once('/').is_some_and(|(folder, _)| is_a_language(folder))
        && audio.rsplit('.').next().is_some_and(crate::localizable::is_sound_extension)
}

/// Resolves a file's references and code, and looks for a designer's mistakes.
pub(crate) fn in_context(project: &Project, source: &Source) -> CheckResults {
    let problem = |code, message: String, span, position, path| {
        let file = source.path.clone();
        Problem { code, message, file, span, position, path }
    };
    let document = match &source.content {
        Content::Text(document) => document,
        Content::Asset { .. } => return CheckResults::default(),
        Content::Unplayable { reason } => {
            // Another sound is reported where it is used, but no file names a dub.
            let warning = is_a_dub(project, source.path.id()).then(|| {
                let (message, at) = (format!("this dub is silent: {reason}"), Position::of("", 0));
                problem(ProblemCode::MissingAsset, message, Span::default(), at, Path::root())
            });
            return CheckResults { problems: Vec::from_iter(warning), ..CheckResults::default() };
        }
        Content::Unreadable { reason, position } => {
            let at = position.unwrap_or(Position { line: 1, column: 1 });
            let code = ProblemCode::Unreadable;
            let problem = problem(code, reason.clone(), Span::default(), at, Path::root());
            return CheckResults { problems: vec![problem], ..CheckResults::default() };
        }
    };
    let scope = Scope::of_file(project, &source.path);
    let faults = source.faults.clone();
    let mut check = Check { source, document, scope, faults, results: CheckResults::default() };
    declarations::duplicate_ids(&mut check);
    references::resolve(&mut check);
    match &source.definition {
        Some(Definition::Scene(scene)) => {
            scene::check(scene, &mut check);
            branches::check(scene, &mut check);
        }
        Some(Definition::Cutscene(cutscene)) => cutscene::check(cutscene, &mut check),
        Some(Definition::Map(map)) => {
            values::map(map, &mut check);
            triggers::check(&map.triggers, &mut check);
        }
        Some(Definition::Quest(quest)) => triggers::check(&quest.triggers, &mut check),
        Some(Definition::Character(character)) => values::routine(&character.routine, &mut check),
        Some(Definition::Project(manifest)) => {
            values::settings(&manifest.settings, &mut check);
            values::renames(&manifest.renames, &mut check);
            functions::check(&manifest.functions, &mut check);
        }
        Some(Definition::Take(take)) => values::take(take, &mut check),
        Some(Definition::Translation(translation)) => {
            for (name, span) in &translation.variables {
                references::reference(&mut check, &[Kind::Variable], name, *span);
            }
        }
        Some(Definition::Story(_)) | None => {}
    }
    let Check { mut faults, mut results, .. } = check;
    let ids = results.uses.iter().map(|used| used.symbol.split());
    results.used =
        ids.flat_map(|(file, id)| file.into_iter().chain([id])).map(fingerprint).collect();
    results.used.sort_unstable();
    results.used.dedup();
    results.used.shrink_to_fit();
    faults.sort_by_key(|fault| fault.span);
    let mut cursor = PositionCursor::new(document.text());
    results.problems = faults
        .into_iter()
        .map(|Fault { code, span, message }| {
            problem(
                code,
                message,
                span,
                cursor.advance_to(span.start),
                document.path_at(span.start),
            )
        })
        .collect();
    results
}

/// The state of checking one file against the rest of its project.
struct Check<'a> {
    source: &'a Source,
    document: &'a Document,
    scope: Scope<'a>,
    faults: Vec<Fault>,
    results: CheckResults,
}

impl Check<'_> {
    fn fault(&mut self, code: ProblemCode, span: Span, message: impl Into<String>) {
        self.faults.push(Fault::new(code, span, message));
    }

    /// Reports a fault on a value or, if that is left out, on the item that would hold it.
    fn fault_at(&mut self, code: ProblemCode, path: &Path, message: impl Into<String>) {
        let node = self.document.find(path).or_else(|| self.document.find(&path.owner()));
        let span = node.map(|node| match node.name_span() {
            name if name.start < name.end => name,
            _ => node.span(),
        });
        self.fault(code, span.unwrap_or_default(), message);
    }

    /// A condition of this file, if it has no fault.
    fn term(&self, condition: &Condition) -> Option<&Term> {
        match self.results.code(CodeKind::Condition, condition.as_str())? {
            Code::Condition(term) => Some(term),
            Code::Fragment(_) => None,
        }
    }

    fn name(&self, item: &str) -> String {
        let name = self.source.items.get(item).and_then(|item| item.name.as_deref());
        format!("`{}`", name.unwrap_or(item))
    }
}
