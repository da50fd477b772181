//! Writes a first cut down: the cutscene's file, and the markers and stand-ins that it needs.

use std::collections::HashSet;
use std::ops::Range;

use glam::DVec2;
use greenroom_model::definitions::{
    Actor, CastMember, Character, Cutscene, Map, Marker, ScenePlace, SceneStep, VisualStep,
};
use greenroom_model::document::{Document, Value};
use greenroom_model::schema::{Describe, Form, ID, NAME};
use greenroom_model::text::longest_wording;
use greenroom_model::units::Degrees;
use greenroom_model::{Address, Edit, FileKind, FilePath, Kind, Project, ProjectFile, Symbol, ids};
use greenroom_world::Spot;

use super::coverage::PlannedShot;
use super::performance::{Performance, Performer};

/// The id of the stand-ins' character.
const STAND_IN: &str = "stand_in";
/// The id of the map that is made for a project which has none.
const STAGE: &str = "stage";
/// A marker that is within this many metres of a spot will do for it.
const NEAR_ENOUGH: f64 = 0.05;

type Fields<'a> = Vec<(&'a str, Value)>;

/// A cutscene that is being written.
pub(super) struct Script<'a> {
    project: &'a Project,
    performance: &'a Performance,
    pub file: FilePath,
    name: String,
    /// The id of each performer's role, and of its actor.
    roles: Vec<(String, String)>,
    /// Each place's id, and its marker.
    places: Vec<(String, String)>,
    /// The steps, each with its tick.
    staging: Vec<(usize, Value)>,
    timeline: Vec<Value>,
    /// The ids that the cutscene has, and the ids that have been added to maps.
    ids: HashSet<String>,
    ids_on_maps: HashSet<String>,
    /// The edits to other files.
    needs: Vec<Edit>,
}

fn number(ticks: usize) -> Value {
    (ticks as f64).into()
}

fn point(at: DVec2) -> Value {
    let at = (at * 100.0).round() / 100.0 + 0.0;
    Value::point(at.x, at.y)
}

/// The name of an item, unless its id says the same.
fn name_field(id: &str, name: &str) -> Option<(&'static str, Value)> {
    (name != ids::display_name(id)).then(|| (NAME, name.into()))
}

impl<'a> Script<'a> {
    pub fn new(project: &'a Project, scene: &str, performance: &'a Performance) -> Self {
        let is_taken =
            |id: &str| FileKind::with_lines().any(|kind| project.file_with_id(kind, id).is_some());
        let id = ids::from_full_name(&format!("{scene} cut"), "cut", is_taken);
        let name = project.name_of(&Symbol::file(FileKind::Scene, scene));
        let mut script = Self {
            project,
            performance,
            file: FilePath::new(FileKind::Cutscene, &id),
            name: format!("{name}, first cut"),
            roles: Vec::new(),
            places: Vec::new(),
            staging: Vec::new(),
            timeline: Vec::new(),
            ids: HashSet::new(),
            ids_on_maps: HashSet::new(),
            needs: Vec::new(),
        };
        if project.files_of(FileKind::Map).next().is_none() {
            script.add_file(FileKind::Map, &Map::FORM, STAGE, "Stage");
        }
        let has_stand_ins = performance.cast.iter().any(|own| own.actor.is_none());
        if has_stand_ins && project.file_with_id(FileKind::Character, STAND_IN).is_none() {
            script.add_file(FileKind::Character, &Character::FORM, STAND_IN, "Stand-in");
        }
        for performer in &performance.cast {
            let actor = performer.actor.as_deref().map(str::to_owned);
            let role =
                (script.id(&performer.role), actor.unwrap_or_else(|| script.stand_in(performer)));
            script.roles.push(role);
        }
        script
    }

    fn add_file(&mut self, kind: FileKind, form: &Form, id: &str, name: &str) {
        let document = Document::of(&Value::record(form.name, [(NAME, name.into())]));
        self.needs.push(Edit::Write { file: FilePath::new(kind, id), document });
    }

    fn id(&mut self, words: &str) -> String {
        let id = ids::from_full_name(words, "step", |id| self.ids.contains(id));
        self.ids.insert(id.clone());
        id
    }

    fn map(&self, spot: Spot) -> Option<&'a ProjectFile> {
        self.project.files_of(FileKind::Map).nth(spot.map.into())
    }

    /// An unused id for something new on the map of a spot.
    fn id_on_map(&mut self, spot: Spot, words: &str) -> String {
        let id = ids::from_full_name(words, "item", |id| {
            self.ids_on_maps.contains(id)
                || id == Actor::PLAYER
                || self.map(spot).is_some_and(|map| map.item_kind(id).is_some())
                || self.project.declares(&Symbol::new(Kind::Actor, id))
        });
        self.ids_on_maps.insert(id.clone());
        id
    }

    /// Adds an item to the map of a spot, and returns that map's id.
    fn add_to_map(&mut self, spot: Spot, list: &str, item: Value) -> String {
        let map = self.map(spot).map(|map| map.path().clone());
        let map = map.unwrap_or_else(|| FilePath::new(FileKind::Map, STAGE));
        let list = Address::root(&map).field(list);
        self.needs.push(Edit::Insert { list, before: None, item: item.into() });
        map.id().to_owned()
    }

    fn placed(&self, id: &str) -> Option<&'a Actor> {
        let map = self.project.declaring_file(&Symbol::new(Kind::Actor, id))?;
        map.definition::<Map>()?.actors.iter().find(|actor| actor.id.as_str() == id)
    }

    /// The actor for a role that nobody plays. It is disabled, so that only the cutscene shows it.
    fn stand_in(&mut self, performer: &Performer) -> String {
        let earlier = self.placed(&performer.role);
        if earlier.is_some_and(|actor| actor.disabled && actor.character.as_str() == STAND_IN) {
            return performer.role.clone();
        }
        let spot = performer.spot(0);
        let id = self.id_on_map(spot, &performer.role);
        let own = [
            (Actor::CHARACTER, STAND_IN.into()),
            (Actor::AT, point(spot.at)),
            (Actor::DISABLED, true.into()),
        ];
        let labels =
            [(ID, id.as_str().into())].into_iter().chain(name_field(&id, &performer.role_name));
        self.add_to_map(spot, Map::ACTORS, Value::record(Actor::FORM.name, labels.chain(own)));
        id
    }

    /// Whether a role's actor is there when a game begins.
    pub fn is_enabled(&self, role: usize) -> bool {
        self.placed(&self.roles[role].1).is_some_and(|actor| !actor.disabled)
    }

    pub fn role(&self, role: usize) -> Value {
        self.roles[role].0.as_str().into()
    }

    /// The place for a role at a spot. It gets a marker of its own, unless the map has one there.
    pub fn place(&mut self, role: usize, spot: Spot, facing: Option<Degrees>) -> Value {
        let fits = |marker: &&Marker| {
            let is_facing =
                |own: Degrees| own.direction().distance(marker.facing.direction()) < 0.02;
            !marker.for_cutscene
                && marker.at.0.distance(spot.at) < NEAR_ENOUGH
                && facing.is_none_or(is_facing)
        };
        let existing = self.map(spot).and_then(|map| {
            let marker = map.definition::<Map>()?.markers.iter().find(fits)?;
            Some((map.id().to_owned(), marker.id.to_string()))
        });
        let (map, own) = existing.unwrap_or_else(|| {
            let purpose = if facing.is_some() { "start" } else { "stop" };
            let id = self.id_on_map(spot, &format!("{} {purpose}", self.roles[role].0));
            let facing = facing.map(|own| own.0.round()).filter(|own| *own != 0.0);
            let fields = [(ID, id.as_str().into()), (Marker::AT, point(spot.at))].into_iter();
            let fields = fields.chain(facing.map(|own| (Marker::FACING, own.into())));
            let fields = fields.chain([(Marker::FOR_CUTSCENE, true.into())]);
            (self.add_to_map(spot, Map::MARKERS, Value::record(Marker::FORM.name, fields)), id)
        });
        let marker = format!("{map}.{own}");
        if let Some((id, _)) = self.places.iter().find(|(_, other)| *other == marker) {
            return id.as_str().into();
        }
        let id = self.id(&own);
        self.places.push((id.clone(), marker));
        id.into()
    }

    fn step(&mut self, form: &Form, words: &str, ticks: &Range<usize>, own: Fields<'_>) -> Value {
        let length = (!ticks.is_empty()).then(|| (SceneStep::DURATION_TICKS, number(ticks.len())));
        let timing = [(ID, self.id(words).into()), (SceneStep::AT_TICKS, number(ticks.start))];
        Value::record(form.name, timing.into_iter().chain(length).chain(own))
    }

    /// Adds a step of a role. An instant step has no ticks.
    pub fn add_step(&mut self, form: &Form, role: usize, ticks: Range<usize>, mut own: Fields<'_>) {
        own.push((SceneStep::ROLE, self.role(role)));
        let step = self.step(form, &format!("{} {}", form.name, self.roles[role].0), &ticks, own);
        self.staging.push((ticks.start, step));
    }

    pub fn add_shot(&mut self, PlannedShot { ticks, shot, .. }: &PlannedShot) {
        let own = [
            Some((SceneStep::FRAMING, Value::of(&shot.framing))),
            shot.other.map(|other| (SceneStep::OTHER, self.role(other.into()))),
            Some((SceneStep::ANGLE, Value::of(&shot.angle))),
            Some((SceneStep::SIDE, Value::of(&shot.side))),
            shot.lens.map(|lens| (SceneStep::LENS, lens.into())),
        ];
        let own = own.into_iter().flatten().collect();
        self.add_step(&SceneStep::SHOT_FORM, shot.role.into(), ticks.clone(), own);
    }

    /// Adds a subtitle for each line. It shares the line's key, and so its translations.
    pub fn add_subtitles(&mut self) {
        let Performance { lines, length, .. } = self.performance;
        let pace =
            self.project.manifest().map(|own| own.settings.speech.clone()).unwrap_or_default();
        for (position, line) in lines.iter().enumerate() {
            let (written, next) = (&line.written, lines.get(position + 1));
            let reading = pace.reading_time(&longest_wording(written.text.as_str())).0 as usize;
            let read =
                (line.ticks.start + reading).min(next.map_or(*length, |own| own.ticks.start));
            let own = [
                Some((VisualStep::TEXT, written.text.as_str().into())),
                line.speaker.map(|role| (VisualStep::ROLE, self.role(role))),
                Some((VisualStep::KEY, (&*written.id).into())),
                written.audio.as_ref().map(|audio| (VisualStep::AUDIO, audio.as_str().into())),
            ];
            let step = self.step(
                &VisualStep::SUBTITLE_FORM,
                written.item.path.item.as_deref().unwrap_or_default(),
                &(line.ticks.start..line.ticks.end.max(read)),
                own.into_iter().flatten().collect(),
            );
            self.timeline.push(step);
        }
    }

    /// The cutscene is written last, since undo and redo show the subject of the last edit.
    pub fn edits(&self) -> Vec<Edit> {
        let cast = self.roles.iter().zip(&self.performance.cast).map(|((id, actor), performer)| {
            let fields = [(ID, id.as_str().into()), (CastMember::ACTOR, actor.as_str().into())];
            let name = name_field(id, &performer.role_name);
            Value::record(CastMember::FORM.name, fields.into_iter().chain(name))
        });
        let places = self.places.iter().map(|(id, marker)| {
            let fields = [(ID, id.as_str().into()), (ScenePlace::MARKER, marker.as_str().into())];
            Value::record(ScenePlace::FORM.name, fields)
        });
        let mut staging = self.staging.clone();
        staging.sort_by_key(|(tick, _)| *tick);
        let fields = [
            (NAME, self.name.as_str().into()),
            (Cutscene::DURATION_TICKS, number(self.performance.length)),
            (Cutscene::CAST, Value::List(cast.collect())),
            (Cutscene::PLACES, Value::List(places.collect())),
            (Cutscene::STAGING, Value::List(staging.into_iter().map(|(_, step)| step).collect())),
            (Cutscene::TIMELINE, Value::List(self.timeline.clone())),
        ];
        let cutscene = Cutscene::shape().tidy(Value::record(Cutscene::FORM.name, fields));
        let write = Edit::Write { file: self.file.clone(), document: Document::of(&cutscene) };
        self.needs.iter().cloned().chain([write]).collect()
    }
}
