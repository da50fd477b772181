//! The conflict markers that an unfinished merge leaves in a text.

use crate::{Span, SyntaxError};

pub(crate) const MARKERS: [&str; 4] = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];
pub(crate) const MESSAGE: &str = "this is a conflict marker, left by an unfinished merge";

/// Finds the first marker. Only a whole set of markers counts, so a text may contain a row of `=`.
pub(crate) fn first_marker(text: &str) -> Option<SyntaxError> {
    let line_with = |marker: &str, from: usize| {
        let mut starts = text[from..].match_indices(marker).map(|(at, _)| from + at);
        starts.find(|at| *at == 0 || text[..*at].ends_with('\n'))
    };
    // Searching for one character is far quicker, and most texts have no `<<`.
    let mut brackets = text.match_indices('<').map(|(at, _)| at);
    let start = line_with("<<<<<<<", brackets.find(|at| text[*at..].starts_with("<<"))?)?;
    line_with(">>>>>>>", line_with("=======", start)?)?;
    let span = Span::new(start, start + "<<<<<<<".len());
    Some(SyntaxError { span, message: MESSAGE.to_owned(), exceeds_limit: false })
}
