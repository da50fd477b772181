//! Updates a map from Tiled's version, id by id. Each item from Tiled has a mark in its `extra`, so
//! that what was added in greenroom can be recognised and kept.

use std::collections::{HashMap, HashSet};

use greenroom_model::definitions::{Background, Map, Marker, Wall};
use greenroom_model::document::{Document, Value};
use greenroom_model::schema::{EXTRA, ID, Shape};
use greenroom_model::{Address, Edit, FilePath, Kind, Project};

use super::commented;
use super::existing::{ExistingMap, ImportMark, has_additions, id};
use super::properties::{MARK, TiledItem};
use crate::plan::{ImportPlan, ReportSection, counted};

pub const LISTS: [(Kind, &str); 7] = [
    (Kind::Wall, Map::WALLS),
    (Kind::Light, Map::LIGHTS),
    (Kind::Water, Map::WATER),
    (Kind::Region, Map::REGIONS),
    (Kind::Marker, Map::MARKERS),
    (Kind::Door, Map::DOORS),
    (Kind::Actor, Map::ACTORS),
];
/// Each edit costs one parse of the file. Beyond this many, a list is replaced whole.
const MAX_EDITS: usize = 32;

pub fn write(
    file: &FilePath,
    whole: TiledItem,
    tiled_items: Vec<TiledItem>,
    existing: &ExistingMap<'_>,
    project: &Project,
    plan: &mut ImportPlan,
) {
    let of_kind = |kind| {
        tiled_items.iter().filter(move |tiled_item| tiled_item.form.item_kind() == Some(kind))
    };
    let Some(root) = &existing.root else {
        let lists = LISTS.map(|(kind, list)| {
            (
                list.to_owned(),
                Value::List(of_kind(kind).map(|tiled_item| merged(tiled_item, None)).collect()),
            )
        });
        let counts = LISTS.map(|(kind, _)| (of_kind(kind).count(), kind.word()));
        let counts: Vec<_> = counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, noun)| counted(*count, noun))
            .collect();
        let contents = if counts.is_empty() { "no objects".into() } else { counts.join(", ") };
        plan.report.insert(0, (ReportSection::New, format!("{file}: {contents}")));
        let fields = merged(&whole, None).fields().iter().cloned().chain(lists).collect();
        return plan.create(file.clone(), Value::Record(Map::FORM.name.into(), fields));
    };
    let (before, at) = (plan.edits.len(), Address::root(file));
    let kinds: HashMap<_, _> = tiled_items
        .iter()
        .map(|tiled_item| (tiled_item.id.as_str(), tiled_item.form.item_kind()))
        .collect();
    let mut lists = Vec::new();
    for (kind, list) in LISTS {
        let (noun, mut items) =
            (kind.word(), root.field(list).map_or(Vec::new(), |list| list.items().to_vec()));
        let (mut gone, mut changes) = (Vec::new(), Vec::new());
        items.retain(|item| {
            let (id, address) = (id(item), Address::item(file, id(item)));
            let Some(mark) =
                ImportMark::of(item, id).filter(|_| kinds.get(id) != Some(&Some(kind)))
            else {
                return true;
            };
            let reason = if has_additions(item, &mark) {
                "has additions in the project"
            } else if !kinds.contains_key(id) && existing.is_in_use(id, project) {
                "is in use"
            } else {
                plan.note(ReportSection::Removed, format!("The {noun} `{id}`"));
                gone.push(Edit::Remove { item: address });
                return false;
            };
            plan.note(
                ReportSection::Kept,
                format!("The {noun} `{id}`, which is gone from Tiled but {reason}"),
            );
            true
        });
        let positions: HashMap<String, usize> =
            items.iter().map(|item| id(item).to_owned()).zip(0..).collect();
        for tiled_item in of_kind(kind) {
            let old = positions.get(&tiled_item.id).map(|position| &mut items[*position]);
            let new = merged(tiled_item, old.as_deref());
            if let Some(old) = old {
                let differences = differences(
                    tiled_item,
                    old,
                    &new,
                    &Address::item(file, &tiled_item.id),
                    &format!("The {noun} `{}`", tiled_item.id),
                    plan,
                );
                if !differences.is_empty() {
                    *old = new;
                }
                changes.extend(differences);
            } else {
                if tiled_item.number != 0 || !tiled_item.given.is_empty() {
                    plan.note(ReportSection::New, format!("The {noun} `{}`", tiled_item.id));
                }
                changes.push(Edit::Insert {
                    list: at.field(list),
                    before: None,
                    item: new.clone().into(),
                });
                items.push(new);
            }
        }
        if !(gone.is_empty() && changes.is_empty()) {
            lists.push(ListUpdate { at: at.field(list), items, gone, changes });
        }
    }
    plan.edits.extend(list_edits(lists, file, existing.file.and_then(|old| old.document())));
    let new = merged(&whole, Some(root));
    let image = |map: &Value| {
        Some(map.field(Map::BACKGROUND)?.field(Background::IMAGE)?.as_text()?.to_owned())
    };
    if let Some(old) = image(root).filter(|old| image(&new).as_ref() != Some(old)) {
        plan.note(ReportSection::Removed, format!("The background images/{old}; its file stays"));
    }
    let edits = differences(&whole, root, &new, &at, file.as_str(), plan);
    plan.edits.extend(edits);
    if plan.edits.len() == before {
        plan.note(ReportSection::Unchanged, file.to_string());
    }
}

/// The changes to one of the map's lists, both as its new items and as an edit for each.
struct ListUpdate {
    at: Address,
    items: Vec<Value>,
    gone: Vec<Edit>,
    changes: Vec<Edit>,
}

/// Edits the lists item by item, or replaces those that change too much for that to be quick.
fn list_edits(lists: Vec<ListUpdate>, file: &FilePath, document: Option<&Document>) -> Vec<Edit> {
    let is_long = |list: &ListUpdate| list.gone.len() + list.changes.len() > MAX_EDITS;
    let commented =
        |list: &ListUpdate| document?.find(&list.at.path).filter(|it| it.has_comments());
    let whole = |list: ListUpdate| Edit::set(list.at, Value::List(list.items));
    // A new text must be the first edit. An id may then be in two lists, so none is edited by id.
    if let Some(document) = document
        && lists.iter().any(|list| is_long(list) && commented(list).is_some())
        && let Some(mut parts) = (lists.iter())
            .filter_map(|list| Some(commented::with_items(document, commented(list)?, &list.items)))
            .collect::<Option<Vec<_>>>()
    {
        parts.sort_by_key(|(span, _)| span.start);
        let text = Edit::Write { file: file.clone(), document: document.with_replaced(parts) };
        let others = lists.into_iter().filter(|list| commented(list).is_none()).map(whole);
        return [text].into_iter().chain(others).collect();
    }
    // Removals come first, since an id may pass to an item in another list.
    let (mut removals, mut edits) = (Vec::new(), Vec::new());
    for list in lists {
        if is_long(&list) && commented(&list).is_none() {
            edits.push(whole(list));
        } else {
            removals.extend(list.gone);
            edits.extend(list.changes);
        }
    }
    removals.into_iter().chain(edits).collect()
}

/// The item `old`, without the values that Tiled no longer gives, and with those that it gives now.
fn merged(tiled_item: &TiledItem, old: Option<&Value>) -> Value {
    let is_item = tiled_item.form.item_kind().is_some();
    let mark = old.and_then(|old| ImportMark::of(old, &tiled_item.id)).unwrap_or_default();
    let is_needed =
        |field: &str| tiled_item.form.field(field).is_some_and(|field| field.is_required());
    let owned = |(field, value): &(&str, Value)| ((*field).to_owned(), value.clone());
    let mut fields = old.map_or_else(
        || tiled_item.initial.iter().map(owned).collect(),
        |old| old.fields().to_vec(),
    );
    let mut extra =
        old.and_then(|old| old.field(EXTRA)).map_or(Vec::new(), |extra| extra.fields().to_vec());
    fields.retain(|(field, _)| {
        field != EXTRA
            && !tiled_item.has(field)
            && (is_needed(field) || !mark.filled.contains(field))
    });
    fields.extend(tiled_item.given.iter().map(owned));
    if is_item && old.is_none() {
        fields.push((ID.into(), tiled_item.id.as_str().into()));
    }
    let given_keys: HashSet<_> = tiled_item.extra.iter().map(|(key, _)| key).collect();
    extra.retain(|(key, _)| {
        given_keys.contains(key) || !mark.filled.contains(&ImportMark::extra_word(key))
    });
    let given = tiled_item
        .given
        .iter()
        .map(|(field, _)| (*field).to_owned())
        .filter(|field| field != Marker::AT && field != Wall::POINTS);
    let filled = given.chain(tiled_item.extra.iter().map(|(key, _)| ImportMark::extra_word(key)));
    let words: Vec<_> =
        [tiled_item.id.clone(), tiled_item.number.to_string()].into_iter().chain(filled).collect();
    // A stand-in gets no mark, so that the designer can move or replace it.
    let is_marked =
        !tiled_item.given.is_empty() || !tiled_item.extra.is_empty() || !mark.filled.is_empty();
    let mut positions: HashMap<_, _> = extra.iter().map(|(key, _)| key.clone()).zip(0..).collect();
    for (key, text) in
        tiled_item.extra.iter().cloned().chain(is_marked.then(|| (MARK.into(), words.join(" "))))
    {
        let position = *positions.entry(key.clone()).or_insert(extra.len());
        match extra.get_mut(position) {
            Some((_, old)) => *old = text.into(),
            None => extra.push((key, text.into())),
        }
    }
    fields.push((EXTRA.into(), Value::Map(extra)));
    Shape::Record(tiled_item.form).tidy(Value::Record(tiled_item.form.name.into(), fields))
}

/// An edit for each field that differs.
fn differences(
    tiled_item: &TiledItem,
    old: &Value,
    new: &Value,
    at: &Address,
    label: &str,
    plan: &mut ImportPlan,
) -> Vec<Edit> {
    let old = Shape::Record(tiled_item.form).tidy(old.clone());
    let fields = tiled_item.form.fields.iter().map(|field| field.name);
    let differing: Vec<_> = fields.filter(|field| old.field(field) != new.field(field)).collect();
    let without_suffix = |value: &Value| {
        let extras = value.field(EXTRA).map_or(&[][..], Value::fields).iter();
        extras.filter(|(key, _)| key != MARK).cloned().collect::<Vec<_>>()
    };
    let mut told = differing.clone();
    told.retain(|field| {
        *field != EXTRA || differing.len() == 1 || without_suffix(&old) != without_suffix(new)
    });
    if !told.is_empty() {
        plan.note(ReportSection::Changed, format!("{label}: {}", told.join(", ")));
    }
    let set = |field: &str| Edit::Set { at: at.field(field), value: new.field(field).cloned() };
    differing.into_iter().map(set).collect()
}
