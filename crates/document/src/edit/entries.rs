//! Adds and removes the entries of a list, record or map, in the layout that it already has.

use std::ops::Range;

use super::{Draft, EditResult, Replacement};
use crate::extent::EntryExtent;
use crate::snippet::reindent;
use crate::span::{begins_line, indent_at, line_start};
use crate::{Node, NodeKind, Snippet, layout};

/// What happens to the comments of an entry that is removed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CommentPolicy {
    /// The comments describe an item, and are removed with it.
    Remove,
    /// The comments stay: the field only went back to its default, and they may still matter.
    Keep,
}

impl Draft {
    pub(super) fn insert_entry(
        &mut self,
        container: usize,
        position: usize,
        key: &str,
        snippet: &Snippet,
    ) -> EditResult {
        let node = self.node(container);
        let count = node.child_count();
        let Some(neighbour) = node.children().nth(position.min(count.saturating_sub(1))) else {
            return self.insert_first(container, key, snippet);
        };
        let (text, extent) = (self.document.text(), EntryExtent::of(neighbour));
        if begins_line(text, extent.start()) {
            let indent = indent_at(text, extent.start());
            let lines = snippet.lines(key, &self.style, indent);
            let next_line = format!("{}{indent}", self.style.newline);
            return self.replace(if position < count {
                vec![insertion(extent.start(), lines + &next_line)]
            } else {
                self.after_last(node, &extent, next_line + &lines)
            });
        }
        match self.one_line(key, snippet) {
            Some(entry) if position < count => {
                self.replace(vec![insertion(extent.start(), entry + ", ")])
            }
            // An entry must not be added before a trailing comment, which would then belong to it.
            Some(entry) if extent.after.is_empty() => {
                self.replace(vec![insertion(extent.body.end, format!(", {entry}"))])
            }
            _ => {
                self.break_up(container)?;
                self.insert_entry(container, position, key, snippet)
            }
        }
    }

    /// Adds entries with their keys at the end of a container, each on a line of its own. This costs
    /// a few parses of the file, however many entries there are.
    pub(super) fn append_entries(
        &mut self,
        container: usize,
        entries: &[(String, Snippet)],
    ) -> EditResult {
        let Some(((key, first), rest)) = entries.split_first() else { return Ok(()) };
        self.insert_entry(container, self.node(container).child_count(), key, first)?;
        self.break_up(container)?;
        let node = self.node(container);
        let Some(last) = node.children().last().map(EntryExtent::of) else { return Ok(()) };
        let indent = indent_at(self.document.text(), last.start());
        let lines = rest.iter().map(|(key, entry)| {
            format!("{}{indent}{}", self.style.newline, entry.lines(key, &self.style, indent))
        });
        self.replace(self.after_last(node, &last, lines.collect()))
    }

    /// The entry as text for the middle of a line. `None` if it has comments or needs several
    /// lines.
    fn one_line(&self, key: &str, snippet: &Snippet) -> Option<String> {
        let text = snippet.text(&self.style, "", 0);
        let is_plain = snippet.above.is_empty() && snippet.after.is_empty() && !text.contains('\n');
        is_plain.then(|| format!("{key}{text}"))
    }

    fn after_last(
        &self,
        container: Node<'_>,
        last: &EntryExtent,
        lines: String,
    ) -> Vec<Replacement> {
        let text = self.document.text();
        let mut changes = Vec::new();
        let end = match last.comma {
            Some(comma) => last.end(text).max(comma.end),
            None => {
                changes.push(insertion(last.body.end, ",".to_owned()));
                last.end(text)
            }
        };
        // The lines may end in a comment, which must not swallow the closing bracket.
        let rest = &text[end..container.inside().end];
        if rest.lines().next().is_some_and(|line| !line.trim().is_empty()) || !rest.contains('\n') {
            let margin = indent_at(text, container.span().start);
            changes.push(insertion(end, format!("{lines}{}{margin}", self.style.newline)));
        } else {
            changes.push(insertion(end, lines));
        }
        changes
    }

    fn insert_first(&mut self, container: usize, key: &str, snippet: &Snippet) -> EditResult {
        let (node, value) = (self.node(container), snippet.value());
        let wants_a_line = match node.kind() {
            NodeKind::Map => true,
            NodeKind::List => layout::is_item(&value),
            _ => node.parent().is_none() || layout::is_group(&value),
        };
        let inside = node.inside().range();
        if !wants_a_line
            && inside.is_empty()
            && let Some(entry) = self.one_line(key, snippet)
        {
            return self.replace(vec![(inside, entry)]);
        }
        if let Some(parent) = node.parent().filter(|parent| !parent.source().contains('\n')) {
            self.break_up(parent.index())?;
        }
        let (text, node) = (self.document.text(), self.node(container));
        let (margin, newline) = (indent_at(text, node.span().start), self.style.newline);
        let indent = format!("{margin}{}", self.style.unit);
        let lines = snippet.lines(key, &self.style, &indent);
        let space = space_before(text, node.inside().end);
        // A blank line keeps a free-standing comment from attaching to the new entry.
        let alone = &text[node.inside().start..space.start];
        let gap = if alone.contains('\n') { newline } else { "" };
        self.replace(vec![(space, format!("{gap}{newline}{indent}{lines}{newline}{margin}"))])
    }

    /// Gives each entry of a container a line of its own.
    pub(super) fn break_up(&mut self, container: usize) -> EditResult {
        let (text, node) = (self.document.text(), self.node(container));
        let (margin, newline) = (indent_at(text, node.span().start), self.style.newline);
        let indent = format!("{margin}{}", self.style.unit);
        let mut changes = Vec::new();
        for child in node.children() {
            let extent = EntryExtent::of(child);
            if !begins_line(text, extent.start()) {
                changes.push((space_before(text, extent.start()), format!("{newline}{indent}")));
                if child.source().contains('\n') {
                    let old = indent_at(text, extent.start());
                    changes.push((child.span().range(), reindent(child, old, &indent, newline)));
                }
            }
            if extent.comma.is_none() {
                changes.push(insertion(extent.body.end, ",".to_owned()));
            }
        }
        if !begins_line(text, node.inside().end) {
            changes.push((space_before(text, node.inside().end), format!("{newline}{margin}")));
        }
        self.replace(changes)
    }

    pub(super) fn remove_entry(&mut self, index: usize, comments: CommentPolicy) -> EditResult {
        let (text, node) = (self.document.text(), self.node(index));
        let mut extent = EntryExtent::of(node);
        if comments == CommentPolicy::Keep {
            extent.above.clear();
            extent.after.clear();
        }
        let (start, mut end) = (extent.start(), extent.end(text));
        let mut changes = Vec::new();
        if let Some(comma) = extent.comma {
            if comments == CommentPolicy::Keep
                && !text[extent.body.end..comma.start].trim().is_empty()
            {
                end = extent.body.end;
            }
            if comma.start >= end {
                changes.push(removal(comma.range()));
            }
        }
        let rest = text[end..].trim_start_matches([' ', '\t']);
        let next = text.len() - rest.len();
        let line_end = ["\n", "\r\n"].into_iter().find(|ending| rest.starts_with(ending));
        let range = match line_end {
            Some(ending) if begins_line(text, start) => {
                line_start(text, start)..next + ending.len()
            }
            None if begins_line(text, start) || !rest.starts_with([')', ']', '}']) => start..next,
            _ => {
                let space = space_before(text, start);
                let comma =
                    node.previous_sibling().and_then(|before| EntryExtent::of(before).comma);
                let stranded =
                    comma.filter(|comma| extent.comma.is_none() && comma.end == space.start);
                stranded.map_or(space.start, |comma| comma.start)..end
            }
        };
        changes.insert(0, removal(range));
        self.replace(changes)
    }
}

fn insertion(at: usize, text: String) -> Replacement {
    (at..at, text)
}

fn removal(range: Range<usize>) -> Replacement {
    (range, String::new())
}

fn space_before(text: &str, offset: usize) -> Range<usize> {
    text[..offset].trim_end().len()..offset
}
