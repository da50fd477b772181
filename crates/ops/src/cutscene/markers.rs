//! Creates and drags the markers that a cutscene's camera and cast go to.

use std::collections::BTreeSet;

use glam::DVec2;
use greenroom_director::cutscene::Camera;
use greenroom_model::definitions::{LENSES, Map, Marker, ScenePlace, VisualStep};
use greenroom_model::document::{PathStep, Value};
use greenroom_model::ids::{self, MarkerId};
use greenroom_model::units::EXTENT;
use greenroom_model::{Address, Edit, FileKind, FilePath, History, Kind, Project, Symbol};

use super::{CutsceneOps, Ripple};
use crate::selection::exists;
use crate::{
    ChangeSet, IdAllocator, IdSuffixes, id_and_name_fields, new_file, point_value, rounded,
};

/// A draggable point on the map: a marker at which camera moves begin or end, or that a place
/// stands for.
pub struct MarkerHandle<'a> {
    pub id: &'a MarkerId,
    pub marker: &'a Marker,
    pub is_camera: bool,
    /// The fields that name the marker. These change together, so that one camera move still leads
    /// into the next.
    fields: Vec<Address>,
}

/// Gathers the edits of one gesture that makes markers.
pub(super) struct MarkerBuilder<'a> {
    project: &'a Project,
    id_suffixes: IdSuffixes,
    /// The markers that this gesture has made, as `map.marker`.
    made: Vec<String>,
    pub edits: Vec<Edit>,
}

impl<'a> MarkerBuilder<'a> {
    pub fn new(project: &'a Project, id_suffixes: IdSuffixes) -> Self {
        Self { project, id_suffixes, made: Vec::new(), edits: Vec::new() }
    }

    /// The map with this id, or else the first map, or else a new map.
    pub fn map(&mut self, id: Option<&str>) -> FilePath {
        let named = id.and_then(|id| self.project.file_with_id(FileKind::Map, id));
        if let Some(file) = named.or_else(|| self.project.files_of(FileKind::Map).next()) {
            return file.path().clone();
        }
        self.edits.extend(new_file(self.project, FileKind::Map, "Stage").edits);
        FilePath::new(FileKind::Map, "stage")
    }

    /// Adds a marker with a generated id, and returns it as `map.marker`.
    pub fn add_marker(
        &mut self,
        map: &FilePath,
        words: &str,
        at: DVec2,
        camera_settings: Option<CameraSettings>,
    ) -> String {
        let id = self.ids(map).generate(Kind::Marker, words);
        self.add(map, &id, &ids::display_name(&id), at, camera_settings)
    }

    /// Adds a marker with a name that the user typed, and returns it as `map.marker`.
    pub fn add_named_marker(&mut self, map: &FilePath, name: &str, at: DVec2) -> String {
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
        camera_settings: Option<CameraSettings>,
    ) -> String {
        let camera_settings = camera_settings.into_iter().flat_map(CameraSettings::fields);
        let fields = id_and_name_fields(id, name)
            .into_iter()
            .chain([(Marker::AT, point_value(at))])
            .chain(camera_settings);
        let fields = fields.chain([(Marker::FOR_CUTSCENE, true.into())]);
        self.edits.push(Edit::Insert {
            list: Address::root(map).field(Map::MARKERS),
            before: None,
            item: Value::record(Marker::FORM.name, fields).into(),
        });
        self.made.push_mut(format!("{}.{id}", map.id())).clone()
    }
}

/// What a marker tells the camera besides its position.
#[derive(Clone, Copy)]
pub(super) struct CameraSettings {
    facing: f64,
    height: f64,
    lens: Option<f64>,
    elevation: Option<f64>,
    pitch: Option<f64>,
}

impl CameraSettings {
    fn fields(self) -> impl Iterator<Item = (&'static str, Value)> {
        let fields = [
            (Marker::FACING, Some(self.facing)),
            (Marker::HEIGHT, Some(self.height.clamp(0.01, EXTENT))),
            (Marker::LENS, self.lens.map(|lens| lens.clamp(*LENSES.start(), *LENSES.end()))),
            (Marker::ELEVATION, self.elevation.map(|metres| metres.clamp(0.05, EXTENT))),
            (Marker::PITCH, self.pitch),
        ];
        fields.into_iter().filter_map(|(name, number)| Some((name, rounded(number?).into())))
    }
}

/// The settings of a marker that lies under the camera's eye.
impl From<Camera> for CameraSettings {
    fn from(camera: Camera) -> Self {
        let view = Some(camera.view).filter(|_| !camera.is_plain());
        Self {
            facing: view.map_or(camera.pose.facing, |view| view.yaw).0,
            height: camera.height.0,
            lens: view.map(|view| view.lens()),
            elevation: view.map(|view| view.eye.z),
            pitch: view.map(|view| view.pitch.0),
        }
    }
}

impl From<&Marker> for CameraSettings {
    fn from(marker: &Marker) -> Self {
        Self {
            facing: marker.facing.0,
            height: marker.height.0,
            lens: marker.lens,
            elevation: marker.elevation.map(|metres| metres.0),
            pitch: marker.pitch.map(|degrees| degrees.0),
        }
    }
}

impl<'a> CutsceneOps<'a> {
    pub(super) fn marker(&self, id: &MarkerId) -> Option<(&'a FilePath, &'a Marker)> {
        let (map, own) = id.as_str().split_once('.')?;
        let file = self.project.file_with_id(FileKind::Map, map)?;
        let markers = &file.definition::<Map>()?.markers;
        Some((file.path(), markers.iter().find(|marker| marker.id.as_str() == own)?))
    }

    /// The handles that lie on one map.
    pub fn marker_handles(&self, map: &FilePath) -> Vec<MarkerHandle<'a>> {
        let places = self.cutscene.places.iter();
        let places = places
            .map(|place| (&place.marker, false, self.item(&place.id).field(ScenePlace::MARKER)));
        let mut cameras = Vec::new();
        for step in &self.cutscene.timeline {
            let VisualStep::Camera { id, from, to, through, .. } = step else { continue };
            let field = |name| self.item(id).field(name);
            cameras
                .extend([(from, true, field(VisualStep::FROM)), (to, true, field(VisualStep::TO))]);
            let passed = through.iter().enumerate();
            cameras
                .extend(passed.map(|(n, id)| {
                    (id, true, field(VisualStep::THROUGH).then(PathStep::Index(n)))
                }));
        }
        let mut handles: Vec<MarkerHandle<'a>> = Vec::new();
        for (id, is_camera, field) in cameras.into_iter().chain(places) {
            if let Some(handle) =
                handles.iter_mut().find(|handle| (handle.id, handle.is_camera) == (id, is_camera))
            {
                handle.fields.push(field);
            } else if let Some((_, marker)) = self.marker(id).filter(|(own, _)| *own == map) {
                handles.push(MarkerHandle { id, marker, is_camera, fields: vec![field] });
            }
        }
        handles
    }

    /// Points a handle at another marker. A place that is named after its old marker gets the new
    /// marker's id.
    fn retarget(&self, handle: &MarkerHandle<'_>, marker: &str) -> Vec<Edit> {
        let mut edits =
            Vec::from_iter(handle.fields.iter().map(|own| Edit::set(own.clone(), marker)));
        let Some(file) = self.project.file(self.file).filter(|_| !handle.is_camera) else {
            return edits;
        };
        let (old, mut ids) = (handle.marker.id.as_str(), self.ids());
        for place in handle.fields.iter().map(Address::owner) {
            if place.path.item.as_deref() == Some(old) && !file.has_name(old) {
                let new = marker.split_once('.').map_or(marker, |(_, own)| own);
                let id = ids.keep_or_generate(Kind::Place, new);
                let uses = self.project.uses_of(std::slice::from_ref(&place));
                edits.extend(uses.into_iter().map(|(field, _)| Edit::set(field, id.as_str())));
                edits.push(Edit::set(place.field(ScenePlace::ID), id));
            }
        }
        edits
    }

    fn change_for_handle(handle: &MarkerHandle<'_>, edits: Vec<Edit>) -> ChangeSet {
        ChangeSet::new(if handle.is_camera { "Move camera end" } else { "Move place" }, edits)
    }

    pub fn move_handle_onto(&self, handle: &MarkerHandle<'_>, marker: &str) -> ChangeSet {
        let edits =
            if marker == handle.id.as_str() { Vec::new() } else { self.retarget(handle, marker) };
        Self::change_for_handle(handle, edits)
    }

    /// Moves a handle to a point. Its marker moves only if it was made for a cutscene and nothing
    /// else uses it. Otherwise the handle gets a new marker.
    pub fn move_handle_to(
        &self,
        handle: &MarkerHandle<'_>,
        map: &FilePath,
        at: DVec2,
    ) -> ChangeSet {
        let own = Address::item(map, &handle.marker.id);
        let is_alone = || {
            let uses = self.project.uses_of(std::slice::from_ref(&own));
            uses.iter().all(|(field, _)| handle.fields.contains(field))
        };
        if handle.marker.for_cutscene && is_alone() {
            return Self::change_for_handle(
                handle,
                vec![Edit::set(own.field(Marker::AT), point_value(at))],
            );
        }
        let mut builder = MarkerBuilder::new(self.project, self.id_suffixes);
        let name = if handle.is_camera {
            "camera"
        } else {
            ids::without_suffix(handle.marker.id.as_str())
        };
        let marker = builder.add_marker(map, name, at, Some(handle.marker.into()));
        builder.edits.extend(self.retarget(handle, &marker));
        Self::change_for_handle(handle, builder.edits)
    }
}

/// Extends a change of a cutscene, to remove the markers that were made for the cutscene and are no
/// longer used. A place that stands for such a marker is removed with the last clip that uses it.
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
    let mut unused: BTreeSet<&Symbol> = uses
        .map(|used| &used.symbol)
        .filter(|symbol| symbol.kind == Kind::Marker && is_own(&(*symbol.id).into()))
        .collect();
    let mut trial = History::new(project.clone());
    if unused.is_empty() || trial.apply("", &change.edits, None).is_err() {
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
        unused.remove(&used.symbol);
    }
    let items = unused.into_iter().filter_map(|marker| trial.project().address_of(marker));
    change.edits.extend(items.map(|item| Edit::Remove { item }));
    change
}
