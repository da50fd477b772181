//! Puts the actors that an import needs, and that the project lacks, on a map of their own.

use std::collections::BTreeMap;

use greenroom_model::definitions::{Actor, Map};
use greenroom_model::document::Value;
use greenroom_model::schema::{ID, NAME};
use greenroom_model::units::Degrees;
use greenroom_model::{Address, Edit, FileKind, FilePath, Kind, Project, ids};

use crate::plan::{ImportPlan, ReportSection, STAND_IN_CHARACTER, counted};

/// Metres between stand-ins, so that their names can be read.
const SPACING: f64 = 3.0;
/// The number of stand-ins in the innermost ring.
const FIRST_RING: usize = 6;

impl ImportPlan {
    /// Adds actors to the map with this name. `actors` maps each id to a display name.
    pub(crate) fn stand_ins(
        &mut self,
        project: &Project,
        name: &str,
        actors: BTreeMap<String, String>,
    ) {
        if actors.is_empty() {
            return;
        }
        let is_in_the_way = |map: &str| {
            let file = project.file_with_id(FileKind::Map, map);
            file.is_some_and(|file| actors.keys().any(|id| file.item_kind(id).is_some()))
        };
        let map = ids::from_full_name(name, "map", is_in_the_way);
        let old = project.file_with_id(FileKind::Map, &map);
        let file = old.map_or_else(|| FilePath::new(FileKind::Map, &map), |old| old.path().clone());
        let listed = |(id, name): (&String, &String)| {
            let is_plain =
                name.trim().is_empty() || name.eq_ignore_ascii_case(&id.replace('_', " "));
            if is_plain { format!("`{id}`") } else { format!("`{id}` ({name})") }
        };
        let list = Vec::from_iter(actors.iter().map(listed));
        let line = format!("{} in {file}: {}", counted(list.len(), "actor"), list.join(", "));
        self.note(ReportSection::StandIn, line);
        let character = self.character(project, STAND_IN_CHARACTER);
        let taken = old.map_or(0, |old| old.item_ids(Kind::Actor).count());
        let actor = |((id, name), position): ((String, String), usize)| {
            let (at, facing) = spot(position);
            let fields = [
                (ID, id.into()),
                (Actor::CHARACTER, character.as_str().into()),
                (Actor::AT, at),
                (Actor::FACING, facing.into()),
            ];
            Value::record(
                Actor::FORM.name,
                fields.into_iter().chain((!name.trim().is_empty()).then(|| (NAME, name.into()))),
            )
        };
        let actors: Vec<_> = actors.into_iter().zip(taken..).map(actor).collect();
        if old.is_some() {
            let list = Address::root(&file).field(Map::ACTORS);
            let insert =
                |item: Value| Edit::Insert { list: list.clone(), before: None, item: item.into() };
            self.edits.extend(actors.into_iter().map(insert));
        } else {
            self.create(
                file,
                Value::record(
                    Map::FORM.name,
                    [(NAME, name.into()), (Map::ACTORS, Value::List(actors))],
                ),
            );
        }
    }
}

/// A point in rings around the origin, and the way to face it.
fn spot(mut position: usize) -> (Value, f64) {
    let mut ring = 1;
    while position >= FIRST_RING * ring {
        position -= FIRST_RING * ring;
        ring += 1;
    }
    let angle = (360 * position / (FIRST_RING * ring)) as f64;
    let at = (Degrees(angle).direction() * SPACING * ring as f64 * 10.0).round() / 10.0 + 0.0;
    (Value::point(at.x, at.y), (angle + 180.0) % 360.0)
}
