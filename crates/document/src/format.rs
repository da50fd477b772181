//! Formats a whole text in the standard layout. Every comment stays with the entry that it
//! describes, and every value keeps its spelling.

use crate::layout::{self, INDENT, WIDTH};
use crate::tree::{Gap, Part, Tree};
use crate::trivia::{self, Trivia};
use crate::{Document, Node, NodeKind, SyntaxError};

impl Document {
    /// The same text in the standard layout, with its line endings and its encoding.
    pub fn formatted(&self) -> Result<Self, &SyntaxError> {
        let (root, text) = (self.root()?, self.text());
        let mut formatter = Formatter { text: String::new(), newline: self.newline() };
        let (before, after) = (text[..root.span().start].trim_start(), &text[root.span().end..]);
        if !before.is_empty() {
            formatter.comment(before);
            formatter.next_line(has_blank_line(&before[before.trim_end().len()..]), 0);
        }
        for comment in comments_in_head(root) {
            formatter.comment(comment);
            formatter.next_line(false, 0);
        }
        formatter.multi_line(&Tree::read(root, INDENT), 0);
        formatter.comment(after);
        formatter.next_line(false, 0);
        Ok(self.with_text(&formatter.text))
    }
}

struct Formatter {
    text: String,
    newline: &'static str,
}

impl Formatter {
    fn next_line(&mut self, leaves_one_blank: bool, depth: usize) {
        self.text += &self.newline.repeat(1 + usize::from(leaves_one_blank));
        self.text += &INDENT.repeat(depth);
    }

    fn comment(&mut self, comment: &str) {
        let lines = comment.trim_end().lines().map(str::trim_end);
        self.text += &Vec::from_iter(lines).join(self.newline);
    }

    fn multi_line(&mut self, tree: &Tree<'_>, depth: usize) {
        self.text += &opening(tree);
        // A blank line keeps a free-standing comment from attaching to the next entry.
        let (mut is_below_a_comment, mut is_on_first_line) = (false, true);
        for part in &tree.parts {
            let was_apart = matches!(part.gap, Gap::Lines(breaks, _) if has_blank_line(breaks));
            if part.is_entry() {
                self.next_line(is_below_a_comment, depth + 1);
                self.entry(part, depth + 1);
            } else {
                if part.gap.breaks_line() {
                    self.next_line(was_apart && !is_on_first_line, depth + 1);
                } else {
                    self.text.push(' ');
                }
                self.comment(part.tree.head);
            }
            is_on_first_line &= !part.is_entry() && !part.gap.breaks_line();
            is_below_a_comment = !part.is_entry() && !is_on_first_line;
        }
        if !tree.close.is_empty() {
            self.next_line(false, depth);
            self.text += tree.close;
        }
    }

    fn entry(&mut self, part: &Part<'_>, depth: usize) {
        let Some(node) = part.tree.node else { return };
        let mut above = Vec::from_iter(part.above.iter().map(|comment| comment.text));
        let mut after = Vec::new();
        above.extend(comments_in_key(node).chain(comments_in_head(node)));
        let nearest = if part.before_comma.contains('\n') { &mut above } else { &mut after };
        nearest.extend(comments(part.before_comma));
        after.extend(part.after.iter().map(|comment| comment.text));
        for comment in above {
            self.comment(comment);
            self.next_line(false, depth);
        }
        let key = key(node);
        self.text += &key;
        let column = depth * INDENT.len() + key.chars().count();
        let can_break = node.kind() != NodeKind::Tuple && !part.tree.parts.is_empty();
        let fits = |line: &String| column + line.chars().count() < WIDTH || !can_break;
        let is_plain = !(has_comments_inside(&part.tree) || layout::needs_lines(&node.value()));
        match is_plain.then(|| one_line(&part.tree)).filter(fits) {
            Some(line) => self.text += &line,
            None => self.multi_line(&part.tree, depth),
        }
        self.text.push(',');
        for comment in after {
            self.text.push(' ');
            self.comment(comment);
        }
    }
}

fn has_blank_line(space: &str) -> bool {
    space.matches('\n').count() > 1
}

/// The name and the opening bracket, or the whole of a value that has no brackets.
fn opening(tree: &Tree<'_>) -> String {
    match tree.node.filter(|_| !tree.close.is_empty()) {
        Some(node) => {
            [&node.document_text()[node.name_span().range()], &tree.head[tree.head.len() - 1..]]
                .concat()
        }
        None => tree.head.to_owned(),
    }
}

fn key(node: Node<'_>) -> String {
    match &node.document_text()[node.key_span().range()] {
        "" => String::new(),
        key => format!("{key}: "),
    }
}

fn one_line(tree: &Tree<'_>) -> String {
    let part =
        |part: &Part<'_>| part.tree.node.map(key).unwrap_or_default() + &one_line(&part.tree);
    [&opening(tree), &Vec::from_iter(tree.parts.iter().map(part)).join(", "), tree.close].concat()
}

fn has_comments_inside(tree: &Tree<'_>) -> bool {
    tree.parts.iter().any(|part| {
        let Some(node) = part.tree.node else { return true };
        !(part.above.is_empty() && part.after.is_empty() && part.before_comma.trim().is_empty())
            || comments_in_key(node).next().is_some()
            || node.has_comments()
    })
}

/// The comments between a name and its bracket.
fn comments_in_head(node: Node<'_>) -> impl Iterator<Item = &str> {
    comments(&node.document_text()[node.name_span().end..node.span().end])
}

/// The comments with which a text begins.
fn comments(text: &str) -> impl Iterator<Item = &str> {
    let comments = trivia::pieces(text, 0).filter(|(kind, _)| *kind == Trivia::Comment);
    comments.map(|(_, span)| &text[span.range()])
}

/// The comments on either side of the colon.
fn comments_in_key(node: Node<'_>) -> impl Iterator<Item = &str> {
    let between = &node.document_text()[node.key_span().end..node.span().start];
    let colon = trivia::pieces(between, 0).last().map_or(0, |(_, span)| span.end);
    comments(between).chain(comments(between.get(colon + 1..).unwrap_or_default()))
}
