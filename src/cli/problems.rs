//! Problems as a compiler shows them: the place, the source line and the cause.

use std::collections::BTreeSet;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use greenroom_exchange::contract::ContractProblem;
use greenroom_model::document::{Position, Span};
pub use greenroom_model::text::counted;
use greenroom_model::{FilePath, Problem, ProblemCode, Project, Severity};

use super::print_message;

pub fn render(problem: &Problem, project: &Project) -> String {
    let document = project.file(&problem.file).and_then(|file| file.document());
    let Problem { code, message, file, span, position, .. } = problem;
    let text = document.map(|document| document.text());
    render_at(*code, message, file.as_str(), text, *span, *position)
}

/// A finding in the contract JSON that was read from `file`.
pub fn render_finding(finding: &ContractProblem, file: &Path, text: Option<&str>) -> String {
    let (message, file) = (finding.to_string(), file.display().to_string());
    render_at(finding.code, &message, &file, text, finding.span, finding.position)
}

fn render_at(
    code: ProblemCode,
    message: &str,
    path: &str,
    text: Option<&str>,
    span: Span,
    Position { line, column }: Position,
) -> String {
    let level = if code.severity() == Severity::Error { Level::ERROR } else { Level::WARNING };
    let title = level.primary_title(message).id(code.as_str());
    let group = match text.and_then(|text| line_around(text, span.start)) {
        Some((start, source)) => {
            let within = |offset: usize| (offset - start).min(source.len());
            let mark = AnnotationKind::Primary.span(within(span.start)..within(span.end));
            title.element(Snippet::source(source).path(path).line_start(line).annotation(mark))
        }
        None => title.element(Origin::path(path).line(line).char_column(column)),
    };
    Renderer::styled().render(&[group]) + "\n"
}

/// The line that holds `offset`, and where it starts. A very long line is left out, so that many
/// problems in it do not each cost the whole line.
fn line_around(text: &str, offset: usize) -> Option<(usize, &str)> {
    const REACH: usize = 2000;
    let (from, to) = (
        text.floor_char_boundary(offset.saturating_sub(REACH)),
        text.ceil_char_boundary(offset + REACH),
    );
    let start = text[from..offset]
        .rfind('\n')
        .map(|newline| from + newline + 1)
        .or((from == 0).then_some(0))?;
    Some((start, text[start..to].lines().next()?))
}

/// Prints the errors in every file that `file` needs to play, and returns whether there are none.
pub fn check_playable(project: &Project, file: &FilePath) -> bool {
    check_all_playable(project, std::slice::from_ref(file))
}

/// Like [`check_playable`], for several files. An error in a shared file is printed once.
pub fn check_all_playable(project: &Project, files: &[FilePath]) -> bool {
    let mut printed = BTreeSet::new();
    let world = project.files().filter(|file| file.is_in_every_run());
    let needed = project.with_dependencies(files).into_iter().chain(world);
    let errors: Vec<_> =
        needed.filter(|file| printed.insert(file.path())).flat_map(|file| file.errors()).collect();
    errors.iter().for_each(|error| print_message(render(error, project)));
    errors.is_empty()
}
