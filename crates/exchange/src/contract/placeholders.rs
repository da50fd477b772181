//! Adds placeholders for what a cutscene names and its project lacks, so that the cutscene plays at
//! once.

use std::collections::{HashMap, HashSet};

use greenroom_model::definitions::{Actor, Character, Map, Marker};
use greenroom_model::document::{Document, Value};
use greenroom_model::schema::{ID, NAME};
use greenroom_model::{Address, Edit, FileKind, FilePath, Kind, Project, Symbol, ids};

use super::schema::Shape;
use super::{Contract, Import, ReportLine, names};
use crate::plan::kinds_sharing_ids_with;

const SCRIPT: &str = "// Stands in for the game's script: the camera follows the timeline.\n\
                      fn camera(frame) {\n    frame.pose\n}\n";
/// The map for stand-ins, if the cutscene names no marker.
const DEFAULT_MAP: &str = "stage";
const STAND_IN: &str = "stand_in";
/// Metres between the things that are added to a map, so that each can be seen and picked.
const SPACING: f64 = 4.0;

pub fn add(contract: &Contract, project: &Project, import: &mut Import) {
    let mut builder = PlaceholderBuilder { project, import, maps: HashMap::new() };
    let mut seen = HashSet::new();
    let (mut actors, mut map_of_markers) = (Vec::new(), None);
    for entry in contract.entries() {
        let kind = match entry.field.shape {
            Shape::Marker => Kind::Marker,
            Shape::Actor => Kind::Actor,
            Shape::Script => Kind::File(FileKind::Script),
            _ => continue,
        };
        let symbol = Symbol::new(kind, names::split(entry.text()).1);
        let (map, id) = symbol.split();
        map_of_markers = map_of_markers.or(map.map(str::to_owned));
        if project.declares(&symbol) || !seen.insert(symbol.clone()) {
            continue;
        }
        match (kind, map) {
            (_, Some(map)) => builder.marker(map, id),
            (Kind::Actor, _) => actors.push(id.to_owned()),
            _ => builder.script(id),
        }
    }
    if !actors.is_empty() {
        let character = builder.character();
        actors.iter().for_each(|id| {
            builder.actor(map_of_markers.as_deref().unwrap_or(DEFAULT_MAP), id, &character)
        });
    }
}

struct PlaceholderBuilder<'a> {
    project: &'a Project,
    import: &'a mut Import,
    /// Each map that has been added to, with its file and the number of things in its row.
    maps: HashMap<String, (FilePath, usize)>,
}

impl PlaceholderBuilder<'_> {
    fn write(&mut self, file: FilePath, document: Document, note: fn(FilePath) -> ReportLine) {
        self.import.report.push(note(file.clone()));
        self.import.edits.push(Edit::Write { file, document });
    }

    fn script(&mut self, id: &str) {
        self.write(
            FilePath::new(FileKind::Script, id),
            Document::new(SCRIPT),
            ReportLine::AddedScript,
        );
    }

    fn character(&mut self) -> String {
        let is_declared = |kind, id: &str| self.project.file_with_id(kind, id).is_some();
        let id = ids::make(STAND_IN, STAND_IN, |id| {
            id == self.import.file.id()
                || kinds_sharing_ids_with(FileKind::Character).any(|kind| is_declared(kind, id))
        });
        if !is_declared(FileKind::Character, &id) {
            let document =
                Document::of(&Value::record(Character::FORM.name, [(NAME, "Stand-in".into())]));
            self.write(
                FilePath::new(FileKind::Character, &id),
                document,
                ReportLine::AddedCharacter,
            );
        }
        id
    }

    fn marker(&mut self, map: &str, id: &str) {
        let (file, at) = self.next_spot(map);
        self.insert(
            &file,
            Map::MARKERS,
            Value::record(Marker::FORM.name, [(ID, id.into()), (Marker::AT, at)]),
        );
        self.import.report.push(ReportLine::AddedMarker { id: id.to_owned(), map: file });
    }

    fn actor(&mut self, map: &str, id: &str, character: &str) {
        let (file, at) = self.next_spot(map);
        let fields = [(ID, id.into()), (Actor::CHARACTER, character.into()), (Actor::AT, at)];
        self.insert(&file, Map::ACTORS, Value::record(Actor::FORM.name, fields));
        self.import.report.push(ReportLine::AddedActor { id: id.to_owned(), map: file });
    }

    fn insert(&mut self, file: &FilePath, list: &str, item: Value) {
        let list = Address::root(file).field(list);
        self.import.edits.push(Edit::Insert { list, before: None, item: item.into() });
    }

    /// The file of a map, which is added if it is missing, and the next point of a row on it.
    fn next_spot(&mut self, map: &str) -> (FilePath, Value) {
        let (file, count) = self.maps.remove(map).unwrap_or_else(|| self.open(map));
        self.maps.insert(map.to_owned(), (file.clone(), count + 1));
        (file, Value::point(SPACING * count as f64, 0.0))
    }

    fn open(&mut self, map: &str) -> (FilePath, usize) {
        if let Some(file) = self.project.file_with_id(FileKind::Map, map) {
            // New spots start after those that earlier imports may have taken.
            let taken = file.item_ids(Kind::Marker).chain(file.item_ids(Kind::Actor)).count();
            return (file.path().clone(), taken);
        }
        let file = FilePath::new(FileKind::Map, map);
        let empty = Value::record(Map::FORM.name, [(NAME, ids::display_name(map).into())]);
        self.write(file.clone(), Document::of(&empty), ReportLine::AddedMap);
        (file, 0)
    }
}
