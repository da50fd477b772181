//! The fields of a definition or of an item that differ, once defaults are filled in.

use std::collections::{HashMap, HashSet};

use greenroom_document::merge::hunks;
use greenroom_document::{Node, Path, PathStep, Value};

use super::items::is_same_kind;
use super::revert::Revert;
use super::{Difference, DifferenceKind, FileVersions};
use crate::schema::Shape;
use crate::{Edit, describe_place};

/// A place in the old version and in the new.
struct Place {
    paths: [Path; 2],
    shape: Option<Shape>,
}

impl FileVersions<'_> {
    /// Compares the fields of two nodes, but not the items inside them.
    pub(super) fn by_fields(&self, old: Node<'_>, new: Node<'_>) -> Vec<Difference> {
        let mut found = Vec::new();
        if old.source() != new.source() {
            let shape = self.new.shape.and_then(|shape| shape.at(new));
            let place = Place { paths: [old, new].map(Path::of), shape };
            self.parts(&place, [&old.value(), &new.value()], &mut found);
        }
        found
    }

    fn parts(&self, place: &Place, values: [&Value; 2], found: &mut Vec<Difference>) {
        let name = values.map(Value::name).into_iter().max().unwrap_or_default();
        let form = place.shape.and_then(|shape| shape.form(name));
        let mut seen = HashSet::new();
        let keys = values[1].fields().iter().chain(values[0].fields()).map(|(key, _)| key);
        let fields = values.map(|value| {
            HashMap::<_, _>::from_iter(value.fields().iter().rev().map(|(key, value)| (key, value)))
        });
        for key in keys.filter(|key| seen.insert(*key)) {
            let (step, written) =
                (PathStep::Field(key.clone()), fields.each_ref().map(|all| all.get(key).copied()));
            let shape = place.shape.and_then(|shape| shape.step(name, &step));
            let place =
                Place { paths: place.paths.each_ref().map(|it| it.then(step.clone())), shape };
            let default = form.and_then(|form| form.field(key)?.default());
            let is_entry = matches!(values[1], Value::Map(_));
            self.value(&place, written, default.as_ref(), is_entry, found);
        }
    }

    fn value(
        &self,
        place: &Place,
        written: [Option<&Value>; 2],
        default: Option<&Value>,
        is_entry: bool,
        found: &mut Vec<Difference>,
    ) {
        let tidy = |value: &Value| place.shape.map_or(value.clone(), |it| it.tidy(value.clone()));
        let values = written.map(|value| value.or(default));
        let entry = place.shape.and_then(|shape| shape.step("", &PathStep::Index(0)));
        // Items are compared elsewhere, but a key with no items must be reported here.
        let is_bare_key =
            is_entry && written.into_iter().flatten().all(|list| list.items().is_empty());
        let holds_items = entry.and_then(Shape::item_kind).is_some() && !is_bare_key;
        // The values are compared as text, so that NaN equals NaN.
        let [old, new] =
            values.map(|value| value.filter(|_| !holds_items).map(|it| tidy(it).to_string()));
        match (values, entry) {
            _ if old == new => {}
            ([Some(old @ Value::Map(_)), Some(new @ Value::Map(_))], _) => {
                self.parts(place, [old, new], found);
            }
            ([Some(old @ Value::Record(..)), Some(new @ Value::Record(..))], _)
                if is_same_kind(old.name(), new.name()) =>
            {
                self.parts(place, [old, new], found);
            }
            (
                [Some(Value::List(old)), Some(Value::List(new))],
                Some(entry @ (Shape::Record(_) | Shape::Enum(_))),
            ) => self.entries(place, entry, [old, new], found),
            _ => {
                let (at, subject) =
                    (self.at(place.paths[1].clone()), self.new.place(&place.paths[1]));
                let revert = match written {
                    [Some(_), None] => self.restoring(&place.paths[0], None),
                    [old, _] => Revert::Edit(Edit::Set { at: at.clone(), value: old.cloned() }),
                };
                let [old, new] =
                    values.map(|value| value.map(|it| describe_place::value(it, place.shape)));
                found.push(if is_entry {
                    Difference::between(at, &subject, [old, new], revert)
                } else {
                    Difference {
                        old,
                        new,
                        ..Difference::new(at, DifferenceKind::Changed, &subject, revert)
                    }
                });
            }
        }
    }

    fn restoring(&self, entry: &Path, position: Option<usize>) -> Revert {
        let [old, new] = [self.old, self.new].map(|words| words.document.clone());
        Revert::Entry { old, entry: entry.clone(), new, position }
    }

    /// Entries without ids, such as cues, are matched as the lines of a text are.
    fn entries(
        &self,
        list: &Place,
        shape: Shape,
        values: [&[Value]; 2],
        found: &mut Vec<Difference>,
    ) {
        let texts = values
            .map(|all| Vec::from_iter(all.iter().map(|it| shape.tidy(it.clone()).to_string())));
        let [old, new] = texts.each_ref().map(|all| Vec::from_iter(all.iter().map(String::as_str)));
        for [gone, come] in hunks(&old, &new) {
            for offset in 0..gone.len().max(come.len()) {
                let [was, is] = [&gone, &come].map(|run| run.clone().nth(offset));
                let position = is.unwrap_or(come.end);
                let path = list.paths[1].then(PathStep::Index(is.or(was).unwrap_or_default()));
                let words = [(0, was), (1, is)].map(|(version, at)| {
                    let words = describe_place::in_words(&values[version][at?], shape);
                    words.or_else(|| texts[version].get(at?).cloned())
                });
                let at = self.at(path);
                let revert = match (was, is) {
                    (Some(was), Some(_)) => {
                        Revert::Edit(Edit::set(at.clone(), values[0][was].clone()))
                    }
                    (Some(was), None) => {
                        self.restoring(&list.paths[0].then(PathStep::Index(was)), Some(position))
                    }
                    (None, _) => Revert::Edit(Edit::Remove { item: at.clone() }),
                };
                let subject = self.new.place(&at.path);
                found.push(Difference::between(at, &subject, words, revert));
            }
        }
    }
}
