//! Updates a map from Tiled's version, id by id. Each item from Tiled has a mark in its `extra`, so
//! that what was added in greenroom can be recognised and kept.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use greenroom_model::definitions::{Actor, Background, Door, Map, Marker, Wall};
use greenroom_model::document::{Node, Value};
use greenroom_model::schema::{EXTRA, ID, NAME, Shape};
use greenroom_model::{Address, Edit, FilePath, Kind, Project, ProjectFile};

use super::objects::DEFAULT_LIGHT;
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
/// Each edit costs one parse of the file. Beyond this many, a list with no comments is replaced
/// whole.
const MAX_EDITS: usize = 32;

/// The mark on an imported item, such as `old_well 12 name facing +loot`. The mark holds the item's
/// id, Tiled's number, and the optional fields and extras that Tiled filled. The id shows whether
/// an item is a copy that was made in greenroom.
#[derive(Default)]
struct ImportMark {
    number: u32,
    filled: HashSet<String>,
}

impl ImportMark {
    fn of(value: &Value, id: &str) -> Option<Self> {
        let mut words = value.field(EXTRA)?.field(MARK)?.as_text()?.split(' ');
        words.next().filter(|own| *own == id)?;
        Some(Self {
            number: words.next()?.parse().ok()?,
            filled: words.map(str::to_owned).collect(),
        })
    }

    fn extra_word(key: &str) -> String {
        format!("+{}", key.replace(' ', "_"))
    }
}

/// The map as it is in the project.
pub struct ExistingMap<'a> {
    file: Option<&'a ProjectFile>,
    root: Option<Value>,
    items: HashMap<String, Value>,
    /// The ids of the items that came from Tiled, by their object numbers.
    numbered: HashMap<u32, String>,
    /// The markers that doors of this import lead to.
    needed: RefCell<HashSet<String>>,
}

impl<'a> ExistingMap<'a> {
    pub fn of(file: Option<&'a ProjectFile>) -> Self {
        let mut root = file.and_then(|file| Some(file.document()?.root().ok()?.value()));
        root.iter_mut().for_each(follow_changed_ids);
        let lists = LISTS.iter().filter_map(|(_, list)| root.as_ref()?.field(list));
        let items: HashMap<_, _> =
            lists.flat_map(Value::items).map(|item| (id(item).to_owned(), item.clone())).collect();
        let numbered = items
            .iter()
            .filter_map(|(id, item)| Some((ImportMark::of(item, id)?.number, id.clone())));
        let mut numbered: Vec<_> = numbered.filter(|(number, _)| *number != 0).collect();
        numbered.sort();
        Self {
            file,
            root,
            items,
            numbered: numbered.into_iter().collect(),
            needed: RefCell::default(),
        }
    }

    /// What an earlier import has put into the map's own `extra`.
    pub fn extra(&self, key: &str) -> Option<&str> {
        self.root.as_ref()?.field(EXTRA)?.field(key)?.as_text()
    }

    pub fn has(&self, id: &str, kind: Kind) -> bool {
        self.file.and_then(|file| file.item_kind(id)) == Some(kind)
    }

    /// Whether `id` may be used for this kind. An item from Tiled may change its kind, unless
    /// something was added to it in greenroom.
    pub fn may_become(&self, id: &str, kind: Kind) -> bool {
        self.file.and_then(|file| file.item_kind(id)).is_none_or(|old| old == kind)
            || self.items.get(id).is_some_and(|item| {
                ImportMark::of(item, id).is_some_and(|mark| !has_additions(item, &mark))
            })
    }

    /// The id that an object was given, unless it has been renamed in Tiled since.
    pub fn id_of(&self, number: u32, name: &str) -> Option<String> {
        let id = self.numbered.get(&number)?;
        let is_same =
            self.items[id].field(NAME).and_then(Value::as_text).unwrap_or_default() == name;
        is_same.then(|| id.clone())
    }

    /// Whether anything refers to an item. A door whose destination comes from Tiled does not
    /// count, since this import may change that destination.
    fn is_in_use(&self, id: &str, project: &Project) -> bool {
        let Some(file) = self.file.map(ProjectFile::path) else { return false };
        let is_led_by_tiled = |user: &Address| {
            let door = user.path.item.as_deref().filter(|_| user.file == *file);
            let mark = door.and_then(|door| ImportMark::of(self.items.get(door)?, door));
            mark.is_some_and(|mark| {
                mark.filled.contains(Door::TO)
                    && !door.is_some_and(|door| has_additions(&self.items[door], &mark))
            })
        };
        self.needed.borrow().contains(id)
            || !project
                .uses_of(&[Address::item(file, id)])
                .iter()
                .all(|(user, _)| is_led_by_tiled(user))
    }

    pub fn keep(&self, id: &str) {
        self.needed.borrow_mut().insert(id.to_owned());
    }
}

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
    // Removals come first, since an id may pass to an item in another list.
    let (mut removals, mut edits) = (Vec::new(), Vec::new());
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
                changes.extend(differences);
                *old = new;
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
        let node = existing.file.and_then(|old| old.document()?.find(&at.field(list).path));
        if gone.len() + changes.len() > MAX_EDITS && !node.is_some_and(Node::has_comments) {
            edits.push(Edit::set(at.field(list), Value::List(items)));
        } else {
            removals.append(&mut gone);
            edits.append(&mut changes);
        }
    }
    let new = merged(&whole, Some(root));
    let image = |map: &Value| {
        Some(map.field(Map::BACKGROUND)?.field(Background::IMAGE)?.as_text()?.to_owned())
    };
    if let Some(old) = image(root).filter(|old| image(&new).as_ref() != Some(old)) {
        plan.note(ReportSection::Removed, format!("The background images/{old}; its file stays"));
    }
    edits.extend(differences(&whole, root, &new, &at, file.as_str(), plan));
    plan.edits.extend(removals.into_iter().chain(edits));
    if plan.edits.len() == before {
        plan.note(ReportSection::Unchanged, file.to_string());
    }
}

fn id(item: &Value) -> &str {
    item.field(ID).and_then(Value::as_text).unwrap_or_default()
}

/// Updates the marks of items that were renamed in greenroom. Such a mark names an id that no item
/// has any longer.
fn follow_changed_ids(map: &mut Value) {
    let items = LISTS.iter().filter_map(|(_, list)| map.field(list)).flat_map(Value::items);
    let mut taken: HashSet<_> = items.map(|item| id(item).to_owned()).collect();
    let Value::Record(_, lists) = map else { return };
    for (_, list) in lists {
        let Value::List(items) = list else { continue };
        for item in items {
            let own = id(item).to_owned();
            if let Some(Value::Text(mark)) = part(item, EXTRA).and_then(|extra| part(extra, MARK))
                && let Some((old, rest)) = mark.split_once(' ')
                && taken.insert(old.to_owned())
            {
                *mark = format!("{own} {rest}");
            }
        }
    }
}

fn part<'v>(value: &'v mut Value, name: &str) -> Option<&'v mut Value> {
    let (Value::Record(_, fields) | Value::Map(fields)) = value else { return None };
    fields.iter_mut().find(|(own, _)| own == name).map(|(_, part)| part)
}

/// Whether an item has a field or an extra that did not come from Tiled.
fn has_additions(item: &Value, mark: &ImportMark) -> bool {
    let is_made_up = |(field, value): &(String, Value)| match field.as_str() {
        ID | EXTRA | Marker::AT | Wall::POINTS => true,
        Actor::CHARACTER => value.as_text().is_some_and(|id| id.starts_with("stand_in")),
        Door::TO => {
            value.as_text().is_some_and(|to| to.ends_with(&format!(".beyond_{}", id(item))))
        }
        _ => DEFAULT_LIGHT
            .iter()
            .any(|(own, usual)| own == field && value.as_number() == Some(*usual)),
    };
    let extras = item.field(EXTRA).map_or(&[][..], Value::fields).iter();
    item.fields().iter().any(|field| !is_made_up(field) && !mark.filled.contains(&field.0))
        || extras
            .filter(|(key, _)| key != MARK)
            .any(|(key, _)| !mark.filled.contains(&ImportMark::extra_word(key)))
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
    let is_given = |key: &str| tiled_item.extra.iter().any(|(other, _)| other == key);
    extra.retain(|(key, _)| is_given(key) || !mark.filled.contains(&ImportMark::extra_word(key)));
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
    for (key, text) in
        tiled_item.extra.iter().cloned().chain(is_marked.then(|| (MARK.into(), words.join(" "))))
    {
        match extra.iter_mut().find(|(other, _)| *other == key) {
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
