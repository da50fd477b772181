//! Changes a value in the text part by part, so that the unchanged parts are not rewritten.

use std::collections::{HashMap, VecDeque};

use super::entries::CommentPolicy;
use super::{Draft, EditResult, Replacement};
use crate::span::{indent_at, line_start};
use crate::{Node, NodeKind, Value, layout};

/// Each added or removed entry costs one parse of the file. Beyond this many, a list with no
/// comments is rewritten whole, and the entries that a map gains at its end are added
/// together.
const MAX_ENTRIES_PATCHED: usize = 32;

impl Draft {
    pub(super) fn patch(&mut self, index: usize, new: &Value) -> EditResult {
        let node = self.node(index).unwrapped();
        let (index, mut changes) = (node.index(), Vec::new());
        if differs_only_in_plain_values(node, new, &mut changes) {
            return if changes.is_empty() { Ok(()) } else { self.replace(changes) };
        }
        match (&node.value(), new) {
            (Value::Record(..), Value::Record(name, fields)) => {
                self.rename(index, name)?;
                self.patch_fields(index, fields)
            }
            (Value::Map(_), Value::Map(entries)) => self.patch_fields(index, entries),
            (Value::Tuple(_, old), Value::Tuple(name, new)) if old.len() == new.len() => {
                self.rename(index, name)?;
                self.patch_items(index, old, new)
            }
            (Value::List(old), Value::List(new)) => self.patch_items(index, old, new),
            _ => self.rewrite(index, new),
        }
    }

    fn rename(&mut self, index: usize, name: &str) -> EditResult {
        let node = self.node(index);
        if node.name() == name {
            return Ok(());
        }
        self.replace(vec![(node.name_span().range(), name.to_owned())])
    }

    fn rewrite(&mut self, index: usize, new: &Value) -> EditResult {
        let (text, span) = (self.document.text(), self.node(index).span());
        let column = span.start - line_start(text, span.start);
        let written = self.style.text(new, indent_at(text, span.start), column);
        self.replace(vec![(span.range(), written)])
    }

    /// A key that appears twice is matched in order, so that neither value is lost.
    fn patch_fields(&mut self, index: usize, new: &[(String, Value)]) -> EditResult {
        let node = self.node(index);
        let in_record = node.kind() == NodeKind::Record;
        let mut unmatched: HashMap<_, VecDeque<_>> = HashMap::new();
        for (position, child) in node.children().enumerate() {
            unmatched.entry(child.key()).or_default().push_back((position, child.index()));
        }
        let mut stays: Vec<bool> = node.children().map(Node::is_none).collect();
        let (mut kept, mut added, mut next) = (Vec::new(), Vec::new(), 0);
        for (name, value) in new {
            match unmatched.get_mut(name.as_str()).and_then(VecDeque::pop_front) {
                Some((position, child)) => {
                    kept.push((child, value));
                    (stays[position], next) = (true, position + 1);
                }
                None => added.push((next, layout::key(name, in_record), value)),
            }
        }
        // The fields are patched from last to first, since a change moves what comes after it.
        kept.sort_by_key(|(child, _)| *child);
        kept.into_iter().rev().try_for_each(|(child, value)| self.patch(child, value))?;
        added.sort_by_key(|(position, ..)| *position);
        if added.len() > MAX_ENTRIES_PATCHED && added[0].0 == stays.len() {
            let entries = added.drain(..).map(|(_, key, value)| (key, value.clone().into()));
            let entries = Vec::from_iter(entries);
            self.append_entries(index, &entries)?;
            stays.resize(stays.len() + entries.len(), true);
        }
        for (earlier, (position, key, value)) in added.into_iter().enumerate() {
            self.insert_entry(index, position + earlier, &key, &value.clone().into())?;
            stays.insert(position + earlier, true);
        }
        let children = self.node(index).children().map(Node::index).zip(stays);
        let gone: Vec<_> = children.filter(|(_, stays)| !stays).collect();
        gone.into_iter()
            .rev()
            .try_for_each(|(child, _)| self.remove_entry(child, CommentPolicy::Keep))
    }

    /// Leaves alone the entries that are the same at either end.
    fn patch_items(&mut self, index: usize, old: &[Value], new: &[Value]) -> EditResult {
        let whole = new;
        let same = |(old, new): &(&Value, &Value)| old == new;
        let head = old.iter().zip(new).take_while(same).count();
        let (old, new) = (&old[head..], &new[head..]);
        let tail = old.iter().rev().zip(new.iter().rev()).take_while(same).count();
        let (old, new) = (&old[..old.len() - tail], &new[..new.len() - tail]);
        let node = self.node(index);
        if old.len().max(new.len()) > MAX_ENTRIES_PATCHED
            && node.kind() == NodeKind::List
            && !node.has_comments()
        {
            return self.rewrite(index, &Value::List(whole.to_vec()));
        }
        for offset in 0..old.len().max(new.len()) {
            let position = head + offset.min(new.len());
            let child = self.node(index).children().nth(position).map(Node::index);
            match (child.filter(|_| offset < old.len()), new.get(offset)) {
                (Some(child), Some(value)) => self.patch(child, value)?,
                (Some(child), None) => self.remove_entry(child, CommentPolicy::Remove)?,
                (None, Some(value)) => {
                    self.insert_entry(index, position, "", &value.clone().into())?;
                }
                (None, None) => {}
            }
        }
        Ok(())
    }
}

/// Whether only scalar values differ. If so, `changes` gains every replacement, and they cost one
/// parse together.
fn differs_only_in_plain_values(
    node: Node<'_>,
    new: &Value,
    changes: &mut Vec<Replacement>,
) -> bool {
    let node = node.unwrapped();
    match (node.kind(), new) {
        (
            NodeKind::Text | NodeKind::Number | NodeKind::Word,
            Value::Flag(_) | Value::Number(_) | Value::Text(_) | Value::Word(_),
        ) => {
            let old = node.value();
            let is_nan = |value: &Value| value.as_number().is_some_and(f64::is_nan);
            if old != *new && !(is_nan(&old) && is_nan(new)) {
                changes.push((node.span().range(), new.to_string()));
            }
            true
        }
        _ if node.name() != new.name() => false,
        (NodeKind::Record, Value::Record(_, fields)) | (NodeKind::Map, Value::Map(fields)) => {
            let present = node.children().filter(|child| !child.is_none());
            present.clone().count() == fields.len()
                && present.zip(fields).all(|(child, (key, field))| {
                    child.key() == *key && differs_only_in_plain_values(child, field, changes)
                })
        }
        (NodeKind::Tuple, Value::Tuple(_, items)) | (NodeKind::List, Value::List(items)) => {
            node.child_count() == items.len()
                && (node.children().zip(items))
                    .all(|(child, item)| differs_only_in_plain_values(child, item, changes))
        }
        _ => false,
    }
}
