//! Turns a tree back into text. An unchanged tree prints exactly the text that it was read from.

use super::{Gap, Indent, Part, Tree};
use crate::layout::Style;

impl Tree<'_> {
    pub fn print(&self, style: &Style) -> String {
        let mut printer = Printer::new(style);
        printer.tree(self);
        printer.text
    }
}

impl Part<'_> {
    /// The text of this part, indented from the left margin.
    pub fn print(&self, style: &Style) -> String {
        let mut alone = Self { gap: Gap::NONE, ..self.clone() };
        for comment in alone.above.iter_mut().filter(|comment| comment.gap.breaks_line()) {
            comment.gap = Gap::Lines(style.newline, Indent::Steps(0));
        }
        let mut printer = Printer::new(style);
        printer.part(&alone, "", false);
        printer.text
    }
}

struct Printer<'a> {
    style: &'a Style,
    text: String,
    line_indent: String,
    /// A `//` would swallow whatever came next on this line.
    is_in_comment: bool,
}

impl<'a> Printer<'a> {
    fn new(style: &'a Style) -> Self {
        Self { style, text: String::new(), line_indent: String::new(), is_in_comment: false }
    }

    fn write(&mut self, text: &str) {
        self.text += text;
        self.is_in_comment |= text.starts_with("//");
    }

    /// Writes a gap. If a comment forces a line break that `gap` lacks, the new line is indented by
    /// `steps`.
    fn gap(&mut self, gap: Gap<'_>, margin: &str, steps: usize) {
        let (breaks, indent) = match gap {
            Gap::Space(_) if self.is_in_comment => (self.style.newline, Indent::Steps(steps)),
            Gap::Space(space) => return self.text += space,
            Gap::Lines(breaks, indent) => (breaks, indent),
        };
        self.line_indent = match indent {
            Indent::Steps(steps) => margin.to_owned() + &self.style.unit.repeat(steps),
            Indent::Beyond(rest) => margin.to_owned() + rest,
            Indent::Exactly(indent) => indent.to_owned(),
        };
        self.text.extend([breaks, &self.line_indent]);
        self.is_in_comment = false;
    }

    fn tree(&mut self, tree: &Tree<'_>) {
        self.write(tree.head);
        if tree.close.is_empty() {
            return;
        }
        let (margin, last) =
            (self.line_indent.clone(), tree.parts.iter().rposition(Part::is_entry));
        for (position, part) in tree.parts.iter().enumerate() {
            let has_comma = part.is_entry() && (tree.has_last_comma || Some(position) != last);
            self.part(part, &margin, has_comma);
        }
        self.gap(tree.before_close, &margin, 0);
        self.write(tree.close);
    }

    fn part(&mut self, part: &Part<'_>, margin: &str, has_comma: bool) {
        self.gap(part.gap, margin, 1);
        for comment in &part.above {
            self.write(comment.text);
            self.gap(comment.gap, margin, 1);
        }
        self.text += part.key;
        self.tree(&part.tree);
        self.text.extend([part.before_comma, if has_comma { "," } else { "" }]);
        for comment in &part.after {
            if self.is_in_comment && !comment.text.contains('\n') {
                // On the next line, the comment would belong to another entry.
                self.text.push(' ');
            } else {
                self.gap(comment.gap, margin, 1);
            }
            self.write(comment.text);
        }
    }
}
