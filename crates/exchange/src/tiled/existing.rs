//! The map as it is in the project, and what earlier imports have put into it.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};

use glam::DVec2;
use greenroom_model::definitions::{Actor, Door, Map, Marker, Wall};
use greenroom_model::document::Value;
use greenroom_model::schema::{EXTRA, ID, NAME};
use greenroom_model::{Address, Kind, Project, ProjectFile};

use super::objects::DEFAULT_LIGHT;
use super::properties::MARK;
use super::update::LISTS;

/// The mark on an imported item, such as `old_well 12 name facing +loot`. The mark holds the item's
/// id, Tiled's number, and the optional fields and extras that Tiled filled. The id shows whether
/// an item is a copy that was made in greenroom.
#[derive(Default)]
pub struct ImportMark {
    number: u32,
    pub filled: HashSet<String>,
}

impl ImportMark {
    pub fn of(value: &Value, id: &str) -> Option<Self> {
        let mut words = value.field(EXTRA)?.field(MARK)?.as_text()?.split(' ');
        words.next().filter(|own| *own == id)?;
        Some(Self {
            number: words.next()?.parse().ok()?,
            filled: words.map(str::to_owned).collect(),
        })
    }

    pub fn extra_word(key: &str) -> String {
        format!("+{}", key.replace(' ', "_"))
    }
}

/// A wall that an earlier import made from tiles.
pub struct OldTileWall<'a> {
    pub id: &'a str,
    pub points: Vec<DVec2>,
    pub has_additions: bool,
}

/// The map as it is in the project.
pub struct ExistingMap<'a> {
    pub file: Option<&'a ProjectFile>,
    pub root: Option<Value>,
    items: HashMap<String, Value>,
    /// The ids of the items that came from Tiled, by their object numbers.
    numbered: HashMap<u32, String>,
    /// The markers that doors of this import lead to.
    needed: RefCell<HashSet<String>>,
    /// The id of every item of any file that the project refers to.
    used_ids: OnceCell<HashSet<String>>,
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
            used_ids: OnceCell::new(),
        }
    }

    /// What an earlier import has put into the map's own `extra`.
    pub fn extra(&self, key: &str) -> Option<&str> {
        self.root.as_ref()?.field(EXTRA)?.field(key)?.as_text()
    }

    pub fn has(&self, id: &str, kind: Kind) -> bool {
        self.file.and_then(|file| file.item_kind(id)) == Some(kind)
    }

    pub fn has_id(&self, id: &str) -> bool {
        self.file.is_some_and(|file| file.item_kind(id).is_some())
    }

    /// The walls that came from Tiled, but not from an object.
    pub fn tile_walls(&self) -> Vec<OldTileWall<'_>> {
        let point = |point: &Value| match point.items() {
            [x, y] => Some(DVec2::new(x.as_number()?, y.as_number()?)),
            _ => None,
        };
        let walls =
            self.root.iter().filter_map(|root| root.field(Map::WALLS)).flat_map(Value::items);
        let walls = walls.filter_map(|wall| {
            let mark = ImportMark::of(wall, id(wall)).filter(|mark| mark.number == 0)?;
            let points = wall.field(Wall::POINTS)?.items().iter().filter_map(point).collect();
            Some(OldTileWall { id: id(wall), points, has_additions: has_additions(wall, &mark) })
        });
        walls.collect()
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
    pub fn is_in_use(&self, id: &str, project: &Project) -> bool {
        let Some(file) = self.file.map(ProjectFile::path) else { return false };
        let is_led_by_tiled = |user: &Address| {
            let door = user.path.item.as_deref().filter(|_| user.file == *file);
            let mark = door.and_then(|door| ImportMark::of(self.items.get(door)?, door));
            mark.is_some_and(|mark| {
                mark.filled.contains(Door::TO)
                    && !door.is_some_and(|door| has_additions(&self.items[door], &mark))
            })
        };
        // Finding an item's uses reads the whole project, so it is done only where there may be one.
        let used_ids = self.used_ids.get_or_init(|| {
            let uses = project.files().flat_map(|file| file.uses());
            uses.map(|used| used.symbol.split().1.to_owned()).collect()
        });
        self.needed.borrow().contains(id)
            || used_ids.contains(id)
                && !project
                    .uses_of(&[Address::item(file, id)])
                    .iter()
                    .all(|(user, _)| is_led_by_tiled(user))
    }

    pub fn keep(&self, id: &str) {
        self.needed.borrow_mut().insert(id.to_owned());
    }
}

pub fn id(item: &Value) -> &str {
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
pub fn has_additions(item: &Value, mark: &ImportMark) -> bool {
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
