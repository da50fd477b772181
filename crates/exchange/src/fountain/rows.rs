//! Splits a text into rows, and takes out its `[[notes]]` and its `/* boneyard */`.

/// The spaces that a tab stands for, as the Fountain syntax has it.
const TAB: &str = "    ";
/// A row of exactly two spaces is empty, but does not end a speech or a note.
const KEPT_BLANK: &str = "  ";

/// A line of the text. A note or a boneyard that spans lines makes them one row.
#[derive(Clone, Debug, Default)]
pub struct Row {
    /// The line at which the row begins, from 1.
    pub line: usize,
    pub text: String,
    pub asides: Vec<Aside>,
}

/// Text that is not printed.
#[derive(Clone, Debug)]
pub enum Aside {
    Note(String),
    Boneyard { line: usize, text: String },
}

impl Row {
    pub fn words(&self) -> &str {
        self.text.trim()
    }

    /// Whether the row parts two paragraphs.
    pub fn is_blank(&self) -> bool {
        self.words().is_empty() && self.asides.is_empty()
    }

    /// Whether the row has nothing but asides, and so neither parts nor joins its neighbours.
    pub fn is_only_asides(&self) -> bool {
        self.words().is_empty() && !self.asides.is_empty()
    }

    pub fn is_kept_blank(&self) -> bool {
        self.text == KEPT_BLANK && self.asides.is_empty()
    }

    pub fn indent(&self) -> usize {
        self.text.chars().take_while(|c| c.is_whitespace()).count()
    }
}

/// Finds the next place of something, and remembers it, so that no text is searched twice.
#[derive(Default)]
struct Lookahead(Option<usize>);

impl Lookahead {
    /// Returns the text's length if there is no such place.
    fn next(&mut self, text: &str, from: usize, find: impl Fn(&str) -> Option<usize>) -> usize {
        self.0.take_if(|found| *found < from);
        *self.0.get_or_insert_with(|| find(&text[from..]).map_or(text.len(), |at| from + at))
    }
}

fn end_of_paragraph(text: &str) -> Option<usize> {
    text.match_indices('\n').map(|(at, _)| at).find(|at| {
        let next = text[at + 1..].split('\n').next().unwrap_or_default();
        next.trim().is_empty() && next != KEPT_BLANK
    })
}

/// A note or a boneyard that is never closed stays in the text.
pub fn split(text: &str) -> Vec<Row> {
    let (mut rows, mut row) = (Vec::new(), Row { line: 1, ..Row::default() });
    let [mut note_end, mut boneyard_end, mut paragraph_end] = <[Lookahead; 3]>::default();
    let (mut at, mut line) = (0, 1);
    while let Some(character) = text[at..].chars().next() {
        let (rest, inside) = (&text[at..], at + 2);
        let aside = if rest.starts_with("/*") {
            let end = boneyard_end.next(text, inside, |rest| rest.find("*/"));
            (end < text.len())
                .then(|| (end, Aside::Boneyard { line, text: text[inside..end].trim().into() }))
        } else if rest.starts_with("[[") {
            let end = note_end.next(text, inside, |rest| rest.find("]]"));
            (end < paragraph_end.next(text, inside, end_of_paragraph))
                .then(|| (end, Aside::Note(text[inside..end].trim().into())))
        } else {
            None
        };
        if let Some((end, aside)) = aside {
            line += text[at..end].matches('\n').count();
            row.asides.push(aside);
            at = end + 2;
            // An aside between two words leaves one space.
            at += usize::from(row.text.ends_with(' ') && text[at..].starts_with(' '));
            continue;
        }
        at += character.len_utf8();
        match character {
            '\n' | '\u{2028}' | '\u{2029}' => {
                line += usize::from(character == '\n');
                rows.push(std::mem::replace(&mut row, Row { line, ..Row::default() }));
            }
            '\t' => row.text.push_str(TAB),
            // A form feed begins each page of a text that was taken from a PDF.
            '\u{c}' => {}
            other => row.text.push(other),
        }
    }
    rows.push(row);
    rows
}
