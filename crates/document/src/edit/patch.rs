//! Brings a value in the text to a new value part by part, so that the rest is not rewritten.

use super::entries::Comments;
use super::{Draft, Edited};
use crate::span::{indent_at, line_start};
use crate::{Node, NodeKind, Value, layout};

impl Draft {
    pub(super) fn patch(&mut self, index: usize, new: &Value) -> Edited {
        let node = self.node(index).unwrapped();
        let (index, old) = (node.index(), node.value());
        match (&old, new) {
            _ if old == *new => Ok(()),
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

    fn rename(&mut self, index: usize, name: &str) -> Edited {
        let node = self.node(index);
        if node.name() == name {
            return Ok(());
        }
        self.replace(vec![(node.name_span().range(), name.to_owned())])
    }

    fn rewrite(&mut self, index: usize, new: &Value) -> Edited {
        let (text, span) = (self.document.text(), self.node(index).span());
        let column = span.start - line_start(text, span.start);
        let written = self.style.text(new, indent_at(text, span.start), column);
        self.replace(vec![(span.range(), written)])
    }

    fn patch_fields(&mut self, index: usize, new: &[(String, Value)]) -> Edited {
        let mut position = 0;
        for (name, value) in new {
            let node = self.node(index);
            let found = node.children().enumerate().find(|(_, child)| child.key() == *name);
            if let Some((at, child)) = found.map(|(at, child)| (at, child.index())) {
                self.patch(child, value)?;
                position = at + 1;
            } else {
                let key = layout::key(name, node.kind() == NodeKind::Record);
                self.insert_entry(index, position, &key, &value.clone().into())?;
                position += 1;
            }
        }
        let unwanted =
            |child: &Node<'_>| !child.is_none() && new.iter().all(|(name, _)| child.key() != *name);
        while let Some(child) = self.first_child(index, unwanted) {
            self.remove_entry(child, Comments::Keep)?;
        }
        Ok(())
    }

    fn first_child(&self, index: usize, test: impl Fn(&Node<'_>) -> bool) -> Option<usize> {
        self.node(index).children().find(test).map(Node::index)
    }

    /// Leaves alone the entries that are the same at either end.
    fn patch_items(&mut self, index: usize, old: &[Value], new: &[Value]) -> Edited {
        let same = |(old, new): &(&Value, &Value)| old == new;
        let head = old.iter().zip(new).take_while(same).count();
        let (old, new) = (&old[head..], &new[head..]);
        let tail = old.iter().rev().zip(new.iter().rev()).take_while(same).count();
        let (old, new) = (&old[..old.len() - tail], &new[..new.len() - tail]);
        for offset in 0..old.len().max(new.len()) {
            let position = head + offset.min(new.len());
            let child = self.node(index).children().nth(position).map(Node::index);
            match (child.filter(|_| offset < old.len()), new.get(offset)) {
                (Some(child), Some(value)) => self.patch(child, value)?,
                (Some(child), None) => self.remove_entry(child, Comments::Remove)?,
                (None, Some(value)) => {
                    self.insert_entry(index, position, "", &value.clone().into())?;
                }
                (None, None) => {}
            }
        }
        Ok(())
    }
}
