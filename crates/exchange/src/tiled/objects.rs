//! Converts Tiled's objects to walls, water, regions, markers, lights, doors and actors.

use std::collections::{HashMap, HashSet};

use glam::DVec2;
use greenroom_model::definitions::{Actor, Door, Light, Map, Marker, Wall};
use greenroom_model::document::Value;
use greenroom_model::schema::{ID, NAME, Shape};
use greenroom_model::{Address, Doorway, Edit, FileKind, FilePath, Kind, Project, Symbol, ids};
use rstar::primitives::Line;
use rstar::{AABB, RTree};

use super::classes::Classes;
use super::existing::ExistingMap;
use super::properties::{Property, TiledItem};
use super::selection::ClassifiedObject;
use super::shapes::Contour;
use super::shapes::{point, rounded};
use super::{MAP_EXTENSIONS, id_of};
use crate::plan::{ImportPlan, ReportSection, STAND_IN_CHARACTER};

/// The defaults for a light: a radius in metres, and a level out of 100.
pub const DEFAULT_LIGHT: [(&str, f64); 2] = [(Light::RADIUS, 5.0), (Light::LEVEL, 50.0)];
/// Metres between the markers that are added to another map.
const SPACING: f64 = 4.0;

struct ItemBuilder<'a> {
    classes: &'a Classes,
    project: &'a Project,
    file: &'a FilePath,
    existing: &'a ExistingMap<'a>,
    plan: &'a mut ImportPlan,
    metres_per_pixel: DVec2,
    /// The ids of this import's items, with their kinds.
    taken: HashMap<String, Kind>,
    /// The ids of the imported markers, by their object numbers.
    markers: HashMap<u32, String>,
    stand_ins: Vec<TiledItem>,
    /// The sides of the wall objects, in metres, if the map has a door.
    wall_sides: RTree<Line<[f64; 2]>>,
    /// The markers that have been added to other maps, by map.
    added_elsewhere: HashMap<String, HashSet<String>>,
}

pub fn tiled_items<'a>(
    found: &[ClassifiedObject<'_>],
    classes: &'a Classes,
    metres_per_pixel: DVec2,
    project: &'a Project,
    file: &'a FilePath,
    existing: &'a ExistingMap<'a>,
    plan: &'a mut ImportPlan,
) -> Result<Vec<TiledItem>, String> {
    let mut builder = ItemBuilder {
        classes,
        project,
        file,
        existing,
        plan,
        metres_per_pixel,
        taken: HashMap::new(),
        markers: HashMap::new(),
        stand_ins: Vec::new(),
        wall_sides: wall_sides(found, metres_per_pixel),
        added_elsewhere: HashMap::new(),
    };
    let ids = builder.ids(found);
    let made = found.iter().zip(ids).map(|(found, id)| {
        builder.tiled_item(found, id).map_err(|cause| format!("the {}: {cause}", found.label()))
    });
    let mut tiled_items = made.collect::<Result<Vec<_>, _>>()?;
    tiled_items.append(&mut builder.stand_ins);
    Ok(tiled_items)
}

/// A wall that is out of range has no sides here, and is refused when its item is made.
fn wall_sides(found: &[ClassifiedObject<'_>], metres_per_pixel: DVec2) -> RTree<Line<[f64; 2]>> {
    if found.iter().all(|found| found.kind != Kind::Door) {
        return RTree::new();
    }
    let walls = found.iter().filter(|found| found.kind == Kind::Wall);
    let contours = walls.filter_map(|wall| wall.contour.in_metres(metres_per_pixel).ok());
    let sides = contours.flat_map(|Contour { mut points, is_closed }| {
        points.extend(points.first().copied().filter(|_| is_closed));
        Vec::from_iter(points.array_windows().copied())
    });
    RTree::bulk_load(sides.map(|[from, to]| Line::new(from.into(), to.into())).collect())
}

impl ItemBuilder<'_> {
    /// A door at a corner does not count, since nobody could pass a doorway there.
    fn is_on_a_wall(&self, at: DVec2) -> bool {
        let square = AABB::from_corners((at - Doorway::DEPTH).into(), (at + Doorway::DEPTH).into());
        let near = self.wall_sides.locate_in_envelope_intersecting(square);
        let has_room = |side: &[DVec2; 2]| side.iter().all(|end| end.distance(at) >= 0.5);
        near.map(|side| [side.from, side.to].map(DVec2::from))
            .filter(has_room)
            .any(|side| Doorway::in_side(side, at, 1.0).is_some())
    }

    fn is_free(&self, id: &str, kind: Kind) -> bool {
        let is_elsewhere = || {
            let mut maps =
                self.project.files_of(FileKind::Map).filter(|map| map.path() != self.file);
            maps.any(|map| map.item_kind(id) == Some(Kind::Actor))
        };
        !self.taken.contains_key(id)
            && self.existing.may_become(id, kind)
            && !(kind == Kind::Actor && is_elsewhere())
    }

    /// Gives each object an id, in three rounds. First, objects keep the ids from an earlier
    /// import. Then objects get their names, if those are free. The rest get numbered names.
    fn ids(&mut self, found: &[ClassifiedObject<'_>]) -> Vec<String> {
        let wanted = |found: &ClassifiedObject<'_>| match found.object.name.trim() {
            "" => format!("{}_{}", found.kind.word(), found.object.number),
            name => id_of(name, found.kind.word()),
        };
        let mut ids: Vec<Option<String>> = vec![None; found.len()];
        // The last numbered id of each name.
        let mut last: HashMap<String, String> = HashMap::new();
        for round in 0..3 {
            for (found, id) in found.iter().zip(&mut ids).filter(|(_, id)| id.is_none()) {
                let (wanted, kind) = (wanted(found), found.kind);
                let choice = match round {
                    0 => self.existing.id_of(found.object.number, found.object.name.trim()),
                    1 => Some(wanted.clone()),
                    _ => {
                        let from = last
                            .get(&wanted)
                            .and_then(|id| id.rsplit('_').next()?.parse().ok())
                            .unwrap_or(2);
                        let stem = &wanted[..wanted.len().min(88)];
                        (from..u32::MAX)
                            .map(|number| format!("{stem}_{number}"))
                            .find(|id| self.is_free(id, kind))
                    }
                };
                *id = choice.filter(|id| self.is_free(id, kind));
                let Some(id) = id else { continue };
                if round == 2 {
                    let line =
                        format!("The {} is `{id}`, since `{wanted}` is taken", found.label());
                    self.plan.note(ReportSection::LeftOut, line);
                    last.insert(wanted, id.clone());
                }
                self.taken.insert(id.clone(), kind);
                self.markers
                    .extend((kind == Kind::Marker).then(|| (found.object.number, id.clone())));
            }
        }
        ids.into_iter().map(Option::unwrap_or_default).collect()
    }

    fn tiled_item(
        &mut self,
        found: &ClassifiedObject<'_>,
        id: String,
    ) -> Result<TiledItem, String> {
        let ClassifiedObject { object, class, kind, contour } = found;
        let contour = contour.in_metres(self.metres_per_pixel)?;
        let mut tiled_item = blank(*kind, id, object.number);
        let is_new = !self.existing.has(&tiled_item.id, *kind);
        if !object.name.trim().is_empty() {
            tiled_item.set(NAME, object.name.trim().into());
        }
        let at = contour.centre();
        if tiled_item.form.field(Marker::AT).is_some() {
            tiled_item.set(Marker::AT, point(at));
        } else {
            tiled_item.set(Wall::POINTS, contour.value());
        }
        let radius = (object.size * self.metres_per_pixel).max_element() / 2.0;
        match kind {
            Kind::Wall if contour.is_closed => tiled_item.set(Wall::CLOSED, true.into()),
            Kind::Marker | Kind::Actor if object.rotation != 0.0 => {
                tiled_item.set(
                    Marker::FACING,
                    (rounded(object.rotation.rem_euclid(360.0)) % 360.0).into(),
                );
            }
            Kind::Light if radius > 0.0 && object.tile.is_none() => {
                tiled_item.set(Light::RADIUS, rounded(radius).into())
            }
            _ => {}
        }
        let tile = object.tile.as_ref().map(|placed| &*placed.tile.properties);
        let mut properties = self.classes.of_object(class, tile, object)?;
        let mut reference = |field| {
            let is_set = |property: &Property| !matches!(property.text().trim(), "" | "0");
            properties.remove(field).map(|property| property.filter(is_set))
        };
        match kind {
            Kind::Actor => match reference(Actor::CHARACTER)? {
                Some(name) => tiled_item.set(
                    Actor::CHARACTER,
                    self.plan.character(self.project, name.text().trim()).into(),
                ),
                None if is_new => tiled_item.set_if_new(
                    Actor::CHARACTER,
                    self.plan.character(self.project, STAND_IN_CHARACTER).into(),
                ),
                None => {}
            },
            Kind::Door => match reference(Door::TO)? {
                Some(to) => tiled_item.set(Door::TO, self.destination(&to, at)?.into()),
                None if is_new && !self.is_on_a_wall(at) => {
                    let beside = Property::Text(format!("beyond {}", tiled_item.id));
                    tiled_item.set_if_new(Door::TO, self.destination(&beside, at)?.into());
                }
                None => {}
            },
            _ => {}
        }
        tiled_item.take(properties, class, self.plan)?;
        for (field, value) in DEFAULT_LIGHT {
            if *kind == Kind::Light && is_new && !tiled_item.has(field) {
                self.plan.note(
                    ReportSection::StandIn,
                    format!("A {field} of {value} for the light `{}`", tiled_item.id),
                );
                tiled_item.set_if_new(field, value.into());
            }
        }
        Ok(tiled_item)
    }

    /// A door's destination, as `map.marker`. A missing marker is added. On this map, it is placed
    /// at `door`.
    fn destination(&mut self, to: &Property, door: DVec2) -> Result<String, String> {
        let home = self.file.id();
        let (map, marker) = match to {
            Property::Object(number) => {
                let marker = self
                    .markers
                    .get(number)
                    .ok_or(format!("it leads to object {number}, which is not a marker"))?;
                (home.to_owned(), marker.clone())
            }
            Property::Text(text) => {
                let (map, marker) = text.rsplit_once('.').unwrap_or((home, text));
                let file =
                    map.trim().rsplit_once('.').filter(|(_, end)| MAP_EXTENSIONS.contains(end));
                (
                    id_of(file.map_or(map.trim(), |(stem, _)| stem), "map"),
                    id_of(marker.trim(), "marker"),
                )
            }
        };
        let written = format!("{map}.{marker}");
        let is_ours = map == home && self.taken.get(&marker) == Some(&Kind::Marker);
        if map == home && !is_ours && self.existing.has(&marker, Kind::Marker) {
            self.existing.keep(&marker);
        }
        if is_ours || self.project.declares(&Symbol::new(Kind::Marker, written.as_str())) {
            return Ok(written);
        }
        let other = self.project.file_with_id(FileKind::Map, &map);
        let is_free = if map == home {
            self.is_free(&marker, Kind::Marker)
        } else {
            other.is_none_or(|map| map.item_kind(&marker).is_none())
        };
        if !is_free {
            return Err(format!("it leads to `{written}`, which is not a marker"));
        }
        self.plan.note(
            ReportSection::StandIn,
            format!("The marker `{written}`, which a door leads to; move it to where it belongs"),
        );
        if map == home {
            let mut tiled_item = blank(Kind::Marker, marker.clone(), 0);
            tiled_item.set_if_new(Marker::AT, point(door));
            self.stand_ins.push(tiled_item);
            self.taken.insert(marker, Kind::Marker);
            return Ok(written);
        }
        let file =
            other.map_or_else(|| FilePath::new(FileKind::Map, &map), |map| map.path().clone());
        if other.is_none() && !self.added_elsewhere.contains_key(&map) {
            self.plan.note(ReportSection::StandIn, format!("{file}, which a door leads to"));
            self.plan.create(
                file.clone(),
                Value::record(Map::FORM.name, [(NAME, ids::display_name(&map).into())]),
            );
        }
        let added = self.added_elsewhere.entry(map).or_default();
        let at = Value::point(SPACING * added.len() as f64, 0.0);
        if added.insert(marker.clone()) {
            let item =
                Value::record(Marker::FORM.name, [(ID, marker.into()), (Marker::AT, at)]).into();
            self.plan.edits.push(Edit::Insert {
                list: Address::root(&file).field(Map::MARKERS),
                before: None,
                item,
            });
        }
        Ok(written)
    }
}

fn blank(kind: Kind, id: String, number: u32) -> TiledItem {
    let form = Map::FORM.fields.iter().find_map(|field| {
        let Shape::List(item) = (field.shape)() else { return None };
        item().starting_form().filter(|form| form.item_kind() == Some(kind))
    });
    TiledItem::new(form.expect("a map has a list for each kind in `LISTS`"), id, number)
}
