//! The markers that a cutscene's camera and cast go to: making them, and dragging them on the map.

use std::collections::BTreeSet;

use glam::DVec2;
use greenroom_director::cutscene::Camera;
use greenroom_model::definitions::{Map, Marker, VisualStep};
use greenroom_model::document::Value;
use greenroom_model::ids::{self, MarkerId};
use greenroom_model::{Address, Edit, FileKind, FilePath, History, Kind, Project, Symbol};

use super::{CutsceneOps, Ripple};
use crate::selection::exists;
use crate::{
    ChangeSet, IdAllocator, IdSuffixes, id_and_name_fields, new_file, point_value, rounded,
};

/// A marker at which camera moves begin or end, or that a place stands for.
pub struct MarkerHandle<'a> {
    pub id: &'a MarkerId,
    pub marker: &'a Marker,
    pub is_camera: bool,
    /// The fields that name it. They move together, so that one move still leads into the next.
    fields: Vec<Address>,
}

/// Gathers the edits of one gesture that makes markers.
pub(super) struct MarkerBuilder<'a> {
    project: &'a Project,
    id_suffixes: IdSuffixes,
    /// The ids of this gesture's own, as `map.marker`.
    made: Vec<String>,
    pub edits: Vec<Edit>,
}

impl<'a> MarkerBuilder<'a> {
    pub fn new(project: &'a Project, id_suffixes: IdSuffixes) -> Self {
        Self { project, id_suffixes, made: Vec::new(), edits: Vec::new() }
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
        let id = self.ids(map).generate(Kind::Marker, words);
        self.add(map, &id, &ids::display_name(&id), at, lens)
    }

    pub fn mark_as(&mut self, map: &FilePath, name: &str, at: DVec2) -> String {
        let id = self.ids(map).for_name(Kind::Marker, name);
        self.add(map, &id, name, at, None)
    }

    fn ids<'m>(&'m self, map: &'m FilePath) -> IdAllocator<'m> {
        let mut ids = IdAllocator::new(self.project, map, self.id_suffixes);
        for (_, own) in self.made.iter().filter_map(|made| made.split_once('.')) {
            ids.keep_or_generate(Kind::Marker, own);
        }
        ids
    }

    fn add(
        &mut self,
        map: &FilePath,
        id: &str,
        name: &str,
        at: DVec2,
        lens: Option<Lens>,
    ) -> String {
        let lens = lens.into_iter().flat_map(|Lens { facing, height }| {
            [("facing", rounded(facing).into()), ("height", rounded(height).max(0.01).into())]
        });
        let fields =
            id_and_name_fields(id, name).into_iter().chain([("at", point_value(at))]).chain(lens);
        let fields = fields.chain([("for_cutscene", true.into())]);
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

impl<'a> CutsceneOps<'a> {
    pub(super) fn marker(&self, id: &MarkerId) -> Option<(&'a FilePath, &'a Marker)> {
        let (map, own) = id.as_str().split_once('.')?;
        let file = self.project.file_with_id(FileKind::Map, map)?;
        let markers = &file.definition::<Map>()?.markers;
        Some((file.path(), markers.iter().find(|marker| marker.id.as_str() == own)?))
    }

    /// The ends that lie on one map.
    pub fn marker_handles(&self, map: &FilePath) -> Vec<MarkerHandle<'a>> {
        let places = self.cutscene.places.iter();
        let places = places.map(|place| (&place.marker, false, place.id.as_str(), "marker"));
        let cameras = self.cutscene.timeline.iter().filter_map(|step| match step {
            VisualStep::Camera { id, from, to, .. } => {
                Some([(from, true, id.as_str(), "from"), (to, true, id.as_str(), "to")])
            }
            _ => None,
        });
        let mut ends: Vec<MarkerHandle<'a>> = Vec::new();
        for (id, is_camera, item, field) in cameras.flatten().chain(places) {
            let field = self.item(item).field(field);
            if let Some(end) =
                ends.iter_mut().find(|end| (end.id, end.is_camera) == (id, is_camera))
            {
                end.fields.push(field);
            } else if let Some((_, marker)) = self.marker(id).filter(|(own, _)| *own == map) {
                ends.push(MarkerHandle { id, marker, is_camera, fields: vec![field] });
            }
        }
        ends
    }

    /// Points an end at a marker. A place that is called after its old marker gets the new one's id.
    fn aim(&self, end: &MarkerHandle<'_>, marker: &str) -> Vec<Edit> {
        let mut edits = Vec::from_iter(end.fields.iter().map(|own| Edit::set(own.clone(), marker)));
        let Some(file) = self.project.file(self.file).filter(|_| !end.is_camera) else {
            return edits;
        };
        let (old, mut ids) = (end.marker.id.as_str(), self.ids());
        for place in end.fields.iter().map(Address::owner) {
            if place.path.item.as_deref() == Some(old) && !file.has_name(old) {
                let new = marker.split_once('.').map_or(marker, |(_, own)| own);
                let id = ids.keep_or_generate(Kind::Place, new);
                let uses = self.project.uses_of(std::slice::from_ref(&place));
                edits.extend(uses.into_iter().map(|(field, _)| Edit::set(field, id.as_str())));
                edits.push(Edit::set(place.field("id"), id));
            }
        }
        edits
    }

    fn step_for(end: &MarkerHandle<'_>, edits: Vec<Edit>) -> ChangeSet {
        ChangeSet::new(if end.is_camera { "Move camera end" } else { "Move place" }, edits)
    }

    pub fn move_handle_onto(&self, end: &MarkerHandle<'_>, marker: &str) -> ChangeSet {
        let edits = if marker == end.id.as_str() { Vec::new() } else { self.aim(end, marker) };
        Self::step_for(end, edits)
    }

    /// Only a marker that was made for a cutscene, and that nothing else uses, moves. Any other
    /// stays where it is, and the end gets one of its own.
    pub fn move_handle_to(&self, end: &MarkerHandle<'_>, map: &FilePath, at: DVec2) -> ChangeSet {
        let own = Address::item(map, &end.marker.id);
        let is_alone = || {
            let uses = self.project.uses_of(std::slice::from_ref(&own));
            uses.iter().all(|(field, _)| end.fields.contains(field))
        };
        if end.marker.for_cutscene && is_alone() {
            return Self::step_for(end, vec![Edit::set(own.field("at"), point_value(at))]);
        }
        let mut builder = MarkerBuilder::new(self.project, self.id_suffixes);
        let name =
            if end.is_camera { "camera" } else { ids::without_suffix(end.marker.id.as_str()) };
        let marker = builder.mark(map, name, at, Some(end.marker.into()));
        builder.edits.extend(self.aim(end, &marker));
        Self::step_for(end, builder.edits)
    }
}

/// Adds to a change of a cutscene the removal of its own markers that the change leaves unused.
/// A place that stands for such a marker goes with the last clip that uses it.
pub fn remove_unused_markers(project: &Project, mut change: ChangeSet) -> ChangeSet {
    let file = change.edits.iter().find_map(|edit| match edit {
        Edit::Set { at, .. } | Edit::Remove { item: at } => {
            Some(at.file.clone()).filter(|file| file.kind() == FileKind::Cutscene)
        }
        _ => None,
    });
    let Some(file) = &file else { return change };
    let Some(cutscene_ops) = CutsceneOps::new(project, file, Ripple::Off) else { return change };
    let is_own =
        |id: &MarkerId| cutscene_ops.marker(id).is_some_and(|(_, marker)| marker.for_cutscene);
    let uses = project.file(file).into_iter().flat_map(|file| file.uses());
    let mut strays: BTreeSet<&Symbol> = uses
        .map(|used| &used.symbol)
        .filter(|symbol| symbol.kind == Kind::Marker && is_own(&(*symbol.id).into()))
        .collect();
    let mut trial = History::new(project.clone());
    if strays.is_empty() || trial.apply("", &change.edits, None).is_err() {
        return change;
    }
    let is_used = |project: &Project, place: &Address| {
        !project.uses_of(std::slice::from_ref(place)).is_empty()
    };
    let places = cutscene_ops.cutscene.places.iter().filter(|place| is_own(&place.marker));
    let places = places.map(|place| cutscene_ops.item(place.id.as_str())).filter(|place| {
        exists(trial.project(), place)
            && is_used(project, place)
            && !is_used(trial.project(), place)
    });
    let removals = Vec::from_iter(places.map(|item| Edit::Remove { item }));
    if trial.apply("", &removals, None).is_ok() {
        change.edits.extend(removals);
    }
    for used in trial.project().files().flat_map(|file| file.uses()) {
        strays.remove(&used.symbol);
    }
    let items = strays.into_iter().filter_map(|marker| trial.project().address_of(marker));
    change.edits.extend(items.map(|item| Edit::Remove { item }));
    change
}
