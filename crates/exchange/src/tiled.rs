//! Imports maps from Tiled. Objects become the map's items, and tile layers become its background.

mod layers;
mod loading;
mod objects;
mod picture;
mod properties;
mod shapes;
mod sprites;
mod update;
mod xml;

use std::path::Path;

use glam::DVec2;
use greenroom_model::definitions::{Background, Map};
use greenroom_model::document::Value;
use greenroom_model::{FileKind, FilePath, Project, ids};
use tiled::Orientation;

use crate::plan::{ImportPlan, PlanError, ReportSection, digest};
use properties::TiledItem;

/// A function that returns the bytes of the map, or of a tileset, template or image that the map
/// names. An error is a message for the user.
pub type Reader<'a> = &'a dyn Fn(&Path) -> Result<Vec<u8>, String>;

const SCALE_PROPERTY: &str = "metres_per_tile";

/// Plans the import of a map. The scale is `metres_per_tile` if that is given, or else the map's
/// property of that name, or else the scale of the last import, or else 1.
pub fn import(
    path: &Path,
    read: Reader<'_>,
    metres_per_tile: Option<f64>,
    project: &Project,
) -> Result<ImportPlan, PlanError> {
    let refusal = |cause: String| PlanError(format!("{}: {cause}", path.display()));
    let source = loading::load(path, read)?;
    if source.orientation != Orientation::Orthogonal {
        return Err(refusal(format!(
            "this map is {}, and only orthogonal ones are read",
            source.orientation
        )));
    } else if source.tile_width == 0 || source.tile_height == 0 {
        return Err(refusal("its tiles have no size".into()));
    }
    let mut properties = properties::flattened(&source.properties);
    let own_scale =
        properties.remove(SCALE_PROPERTY).map(|own| own.text().trim().parse().unwrap_or(f64::NAN));
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let id = id_of(&stem, "map");
    let old = project.file_with_id(FileKind::Map, &id);
    if let Some(broken) = old.filter(|old| old.definition::<Map>().is_none()) {
        return Err(PlanError(format!("{} cannot be read; fix it first", broken.path())));
    }
    let file = old.map_or_else(|| FilePath::new(FileKind::Map, &id), |old| old.path().clone());
    let mut plan = ImportPlan { subject: Some(file.clone()), ..ImportPlan::default() };
    let layers = layers::flattened(&source);
    let existing = update::ExistingMap::of(old);
    let scale = metres_per_tile
        .or(own_scale)
        .or_else(|| existing.extra(SCALE_PROPERTY)?.parse().ok())
        .unwrap_or(1.0);
    if !is_scale(scale) {
        return Err(refusal(format!("`{SCALE_PROPERTY}` must be {SCALES}")));
    }
    let metres_per_pixel = scale / DVec2::new(source.tile_width.into(), source.tile_height.into());
    let tiled_items =
        objects::tiled_items(&layers, metres_per_pixel, project, &file, &existing, &mut plan)
            .map_err(refusal)?;
    let mut whole = TiledItem::new(&Map::FORM, id.clone(), 0);
    whole.take(properties).map_err(|cause| refusal(format!("the map: {cause}")))?;
    if scale != own_scale.unwrap_or(1.0) {
        whole.extra.push((SCALE_PROPERTY.to_owned(), scale.to_string()));
    }
    if stem != id {
        whole.set_if_new(Map::NAME, (*stem).into());
    }
    if let Some(picture) = picture::compose(&source, &layers, read, &mut plan).map_err(refusal)? {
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
