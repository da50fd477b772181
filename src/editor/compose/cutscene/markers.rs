//! The markers that a cutscene's camera and cast go to: making them, and dragging them on the map.

use glam::DVec2;
use greenroom_director::cutscene::Camera;
use greenroom_model::definitions::{Map, Marker, VisualStep};
use greenroom_model::document::Value;
use greenroom_model::ids::{self, MarkerId};
use greenroom_model::{Address, Edit, FileKind, FilePath, Kind, Project, Symbol};

use super::Cutter;
use crate::editor::compose::{Ids, new_file, point_value};
use crate::editor::view::Change;
use crate::editor::wording::number;

/// A marker at which camera moves begin or end, or that a place stands for.
pub struct End<'a> {
    pub id: &'a MarkerId,
    pub marker: &'a Marker,
    pub is_camera: bool,
    /// The fields that name it. They move together, so that one move still leads into the next.
    fields: Vec<Address>,
}

/// Gathers the edits of one gesture that makes markers.
pub(super) struct Surveyor<'a> {
    project: &'a Project,
    /// The ids of this gesture's own, as `map.marker`.
    made: Vec<String>,
    pub edits: Vec<Edit>,
}

impl<'a> Surveyor<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project, made: Vec::new(), edits: Vec::new() }
    }

    /// The map with this id, or else any, or else a new one.
    pub fn map(&mut self, id: Option<&str>) -> FilePath {
        let named = id.and_then(|id| self.project.file_with_id(FileKind::Map, id));
        if let Some(file) = named.or_else(|| self.project.files_of(FileKind::Map).next()) {
            return file.path().clone();
        }
        self.edits.extend(new_file(self.project, FileKind::Map, "Stage").edits);
        FilePath::new(FileKind::Map, "stage")
    }

    /// A marker that nobody has named. Returns it as a cutscene names it.
    pub fn mark(&mut self, map: &FilePath, words: &str, at: DVec2, lens: Option<Lens>) -> String {
        let id = self.ids(map).invent(Kind::Marker, words);
        self.add(map, &id, at, lens)
    }

    pub fn mark_as(&mut self, map: &FilePath, name: &str, at: DVec2) -> String {
        let id = self.ids(map).make(Kind::Marker, name);
        self.add(map, &id, at, None)
    }

    fn ids<'m>(&'m self, map: &'m FilePath) -> Ids<'m> {
        let mut ids = Ids::new(self.project, map);
        for (_, own) in self.made.iter().filter_map(|made| made.split_once('.')) {
            ids.keep_or_make(Kind::Marker, own);
        }
        ids
    }

    fn add(&mut self, map: &FilePath, id: &str, at: DVec2, lens: Option<Lens>) -> String {
        let lens = lens.into_iter().flat_map(|Lens { facing, height }| {
            [("facing", number(facing).into()), ("height", number(height).max(0.01).into())]
        });
        let fields = [("id", id.into()), ("at", point_value(at))].into_iter().chain(lens);
        self.edits.push(Edit::Insert {
            list: Address::root(map).field("markers"),
            before: None,
            item: Value::record("Marker", fields).into(),
        });
        self.made.push_mut(format!("{}.{id}", map.id())).clone()
    }
}

/// What a marker tells the camera besides its position.
#[derive(Clone, Copy)]
pub(super) struct Lens {
    facing: f64,
    height: f64,
}

impl From<Camera> for Lens {
    fn from(camera: Camera) -> Self {
        Self { facing: camera.pose.facing.0, height: camera.height.0 }
    }
}

impl From<&Marker> for Lens {
    fn from(marker: &Marker) -> Self {
        Self { facing: marker.facing.0, height: marker.height.0 }
    }
}

impl<'a> Cutter<'a> {
    pub(super) fn marker(&self, id: &MarkerId) -> Option<(&'a FilePath, &'a Marker)> {
        let (map, own) = id.as_str().split_once('.')?;
        let file = self.project.file_with_id(FileKind::Map, map)?;
        let markers = &file.definition::<Map>()?.markers;
        Some((file.path(), markers.iter().find(|marker| marker.id.as_str() == own)?))
    }

    /// The ends that lie on one map.
    pub fn ends(&self, map: &FilePath) -> Vec<End<'a>> {
        let places = self.cutscene.places.iter();
        let places = places.map(|place| (&place.marker, false, place.id.as_str(), "marker"));
        let cameras = self.cutscene.timeline.iter().filter_map(|step| match step {
            VisualStep::Camera { id, from, to, .. } => {
                Some([(from, true, id.as_str(), "from"), (to, true, id.as_str(), "to")])
            }
            _ => None,
        });
        let mut ends: Vec<End<'a>> = Vec::new();
        for (id, is_camera, item, field) in cameras.flatten().chain(places) {
            let field = self.item(item).field(field);
            if let Some(end) =
                ends.iter_mut().find(|end| (end.id, end.is_camera) == (id, is_camera))
            {
                end.fields.push(field);
            } else if let Some((_, marker)) = self.marker(id).filter(|(own, _)| *own == map) {
                ends.push(End { id, marker, is_camera, fields: vec![field] });
            }
        }
        ends
    }

    fn aim(end: &End<'_>, marker: &str) -> impl Iterator<Item = Edit> {
        end.fields.iter().map(move |field| Edit::set(field.clone(), marker))
    }

    fn step_for(end: &End<'_>, edits: Vec<Edit>) -> Change {
        Change::new(if end.is_camera { "Move camera end" } else { "Move place" }, edits)
    }

    pub fn move_end_onto(&self, end: &End<'_>, marker: &str) -> Change {
        Self::step_for(end, Self::aim(end, marker).collect())
    }

    /// A marker that anything else uses stays where it is, and the end gets one of its own.
    pub fn move_end_to(&self, end: &End<'_>, map: &FilePath, at: DVec2) -> Change {
        let own = self.project.address_of(&Symbol::new(Kind::Marker, end.id.as_str()));
        let is_alone = |marker: &Address| {
            let uses = self.project.uses_of(std::slice::from_ref(marker));
            uses.iter().all(|(field, _)| end.fields.contains(field))
        };
        if let Some(marker) = own.filter(is_alone) {
            return Self::step_for(end, vec![Edit::set(marker.field("at"), point_value(at))]);
        }
        let mut surveyor = Surveyor::new(self.project);
        let name = if end.is_camera { "camera" } else { ids::unmarked(end.marker.id.as_str()) };
        let marker = surveyor.mark(map, name, at, Some(end.marker.into()));
        surveyor.edits.extend(Self::aim(end, &marker));
        Self::step_for(end, surveyor.edits)
    }
}
