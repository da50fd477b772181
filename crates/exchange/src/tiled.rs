//! Imports maps from Tiled. Objects become the map's items, tiles' collision shapes become walls, and
//! tile layers become its background.
//!
//! `files` reads XML or JSON into the types of `format`. `loading` follows their references, and gives
//! a `Level`. The other modules work from that, and so do not know which format was read.

mod cells;
mod classes;
mod collision;
mod commented;
mod existing;
mod files;
mod format;
mod images;
mod json;
mod level;
mod library;
mod limits;
mod loading;
mod objects;
mod outlines;
mod picture;
mod properties;
mod selection;
mod shapes;
mod sprites;
mod tile_walls;
mod unused;
mod update;
mod xml;

use std::path::{Path, PathBuf};

use glam::DVec2;
use greenroom_model::definitions::{Background, Map};
use greenroom_model::document::Value;
use greenroom_model::{FileKind, FilePath, Project, ids};

use crate::plan::{ImportPlan, PlanError, ReportSection, digest};
use classes::Classes;
use existing::ExistingMap;
use properties::TiledItem;
use shapes::Contour;

/// The extensions of Tiled's maps.
pub const MAP_EXTENSIONS: [&str; 3] = ["tmx", "tmj", "json"];
/// The extension of a Tiled project, which holds the defaults of classes.
pub const PROJECT_EXTENSION: &str = "tiled-project";

/// A function that returns the bytes of the map, or of a tileset, template or image that the map
/// names. An error is a message for the user.
pub type Reader<'a> = &'a dyn Fn(&Path) -> Result<Vec<u8>, String>;

const SCALE_PROPERTY: &str = "metres_per_tile";

/// Plans the import of a map. The scale is `metres_per_tile` if that is given, or else the map's
/// property of that name, or else the scale of the last import, or else 1.
///
/// `tiled_projects` are the Tiled projects that lie nearest to the map. The first one is used.
pub fn import(
    path: &Path,
    tiled_projects: &[PathBuf],
    read: Reader<'_>,
    metres_per_tile: Option<f64>,
    project: &Project,
) -> Result<ImportPlan, PlanError> {
    let refusal = |cause: String| PlanError(format!("{}: {cause}", path.display()));
    let mut plan = ImportPlan::default();
    let level = loading::load(path, read, &mut plan)?;
    let classes = Classes::load(tiled_projects, read, &mut plan)?;
    let of_the_map = |cause: String| refusal(format!("the map: {cause}"));
    let mut properties = classes.of_map(&level.class, &level.properties).map_err(of_the_map)?;
    let own_scale = properties.remove(SCALE_PROPERTY).map_err(of_the_map)?;
    let own_scale = own_scale.map(|own| own.text().trim().parse().unwrap_or(f64::NAN));
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let id = id_of(&stem, "map");
    let old = project.file_with_id(FileKind::Map, &id);
    if let Some(broken) = old.filter(|old| old.definition::<Map>().is_none()) {
        return Err(PlanError(format!("{} cannot be read; fix it first", broken.path())));
    }
    let file = old.map_or_else(|| FilePath::new(FileKind::Map, &id), |old| old.path().clone());
    plan.subject = Some(file.clone());
    let existing = ExistingMap::of(old);
    let scale = metres_per_tile
        .or(own_scale)
        .or_else(|| existing.extra(SCALE_PROPERTY)?.parse().ok())
        .unwrap_or(1.0);
    if !is_scale(scale) {
        return Err(refusal(format!("`{SCALE_PROPERTY}` must be {SCALES}")));
    }
    let metres_per_pixel = scale / level.grid;
    let found = selection::find(&level, &mut plan).map_err(refusal)?;
    let mut tiled_items = objects::tiled_items(
        &found,
        &classes,
        metres_per_pixel,
        project,
        &file,
        &existing,
        &mut plan,
    )
    .map_err(refusal)?;
    let walls = collision::walls(&level, &classes, &mut plan)
        .and_then(|walls| tile_walls::items(&walls, metres_per_pixel, &tiled_items, &existing));
    tiled_items.extend(walls.map_err(refusal)?);
    unused::report(&level, &mut plan);
    let mut whole = TiledItem::new(&Map::FORM, id.clone(), 0);
    whole.take(properties, &level.class, &mut plan).map_err(of_the_map)?;
    if scale != own_scale.unwrap_or(1.0) {
        whole.extra.push((SCALE_PROPERTY.to_owned(), scale.to_string()));
    }
    if stem != id {
        whole.set_if_new(Map::NAME, (*stem).into());
    }
    if let Some(picture) = picture::compose(&level, &mut plan).map_err(refusal)? {
        let span = [picture.corner, DVec2::X * picture.width];
        Contour { points: span.into(), is_closed: false }
            .in_metres(metres_per_pixel)
            .map_err(|cause| refusal(format!("the picture of its layers: {cause}")))?;
        let name = format!("{id}_{}.png", digest(picture.png.iter().copied()));
        let fields = [
            (Background::IMAGE, name.as_str().into()),
            (Background::AT, shapes::point(picture.corner * metres_per_pixel)),
            (Background::METRES_WIDE, shapes::rounded(picture.width * metres_per_pixel.x).into()),
        ];
        whole.set(Map::BACKGROUND, Value::record(Background::FORM.name, fields));
        if project.file_with_id(FileKind::Image, &name).is_none() {
            plan.note(ReportSection::New, format!("images/{name}, the picture of its tile layers"));
            plan.picture =
                FilePath::parse(&format!("images/{name}")).map(|file| (file, picture.png));
        }
    }
    update::write(&file, whole, tiled_items, &existing, project, &mut plan);
    plan.validated(project)
}

/// Whether a `.json` file is from Tiled. Other programs use that extension too.
pub fn is_tiled_json(bytes: &[u8]) -> bool {
    String::from_utf8_lossy(bytes).contains("\"tilewidth\"")
}

/// What [`is_scale`] accepts, in words.
pub const SCALES: &str = "a number from 0.01 to 1000";

pub fn is_scale(metres_per_tile: f64) -> bool {
    (0.01..=1000.0).contains(&metres_per_tile)
}

/// Makes an id from a name. A name that is already a valid id stays as it is.
fn id_of(name: &str, fallback: &str) -> String {
    let is_id = ids::is_valid(name) && !greenroom_model::language::is_keyword(name);
    if is_id { name.to_owned() } else { ids::from_full_name(name, fallback, |_| false) }
}
