//! Problems as a compiler shows them: the place, the source line and the cause.

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use greenroom_model::{FilePath, Problem, Project};

use super::tell;

pub fn render(problem: &Problem, project: &Project) -> String {
    let level = if problem.is_error() { Level::ERROR } else { Level::WARNING };
    let title = level.primary_title(&problem.message).id(problem.code.as_str());
    let (path, line) = (problem.file.as_str(), problem.position.line);
    let text = project
        .file(&problem.file)
        .and_then(|file| file.document())
        .map(|document| document.text());
    let group = match text.and_then(|text| line_around(text, problem.span.start)) {
        Some((start, source)) => {
            let within = |offset: usize| (offset - start).min(source.len());
            let mark =
                AnnotationKind::Primary.span(within(problem.span.start)..within(problem.span.end));
            title.element(Snippet::source(source).path(path).line_start(line).annotation(mark))
        }
        None => title.element(Origin::path(path).line(line).char_column(problem.position.column)),
    };
    Renderer::styled().render(&[group]) + "\n"
}

/// The line that holds `offset`, and where it starts. Many problems in a long file, or in one
/// long line, must not each cost the whole of it, so a line beyond all reading is left out.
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

/// Tells the errors of a file and of all that it needs, and says whether there were none.
pub fn is_sound(project: &Project, file: &FilePath) -> bool {
    let errors: Vec<_> = project.reach(file).into_iter().flat_map(|file| file.errors()).collect();
    errors.iter().for_each(|error| tell(render(error, project)));
    errors.is_empty()
}

/// `1 error`, `2 errors`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
