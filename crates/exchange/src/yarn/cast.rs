//! Gives each speaker an actor, and each scene a role for each of its speakers.

use std::collections::{BTreeMap, HashMap, HashSet};

use greenroom_model::definitions::Role;
use greenroom_model::document::Value;
use greenroom_model::schema::{ID, NAME};
use greenroom_model::{Kind, Project, ids};

use super::Importer;
use super::phases::text;
use super::survey::NARRATOR;
use super::syntax::Line;
use crate::free_ids::{FreeIds, natural};
use crate::spelling::name_key;

/// The actors of an import.
pub struct Cast<'a> {
    /// The id of each speaker's actor.
    actors: HashMap<&'a str, String>,
    /// The name of each actor that the project lacks, by its id.
    pub missing: BTreeMap<String, String>,
}

/// The roles of the scene that is being written.
#[derive(Default)]
pub struct Roles {
    ids: HashMap<String, String>,
    pub written: Vec<Value>,
}

impl<'a> Cast<'a> {
    /// A speaker gets the project's actor with its name, or else with its name as an id.
    pub fn of(speakers: &BTreeMap<String, &'a str>, project: &Project) -> Self {
        let symbols = project.symbols(Kind::Actor, None);
        let by_name = HashMap::<_, _>::from_iter(
            symbols.iter().rev().map(|own| (name_key(&project.name_of(own)), &*own.id)),
        );
        let known = HashSet::<_>::from_iter(symbols.iter().map(|own| &*own.id));
        let (mut actors, mut free, mut others) = (HashMap::new(), FreeIds::default(), Vec::new());
        for (key, speaker) in speakers {
            match by_name.get(key) {
                Some(id) => _ = actors.insert(*speaker, free.take(id, |_| true)),
                None => others.push(*speaker),
            }
        }
        let is_usable = |speaker: &str, id: &str| {
            !known.contains(id) || speaker.to_lowercase().replace(' ', "_") == id
        };
        let others = free.take_all(others, "speaker", is_usable);
        let missing = others.iter().filter(|(_, id)| !known.contains(id.as_str()));
        let missing = missing.map(|(speaker, id)| (id.clone(), (*speaker).to_owned())).collect();
        actors.extend(others);
        Self { actors, missing }
    }
}

impl Importer<'_> {
    /// The id of the role that says a line. The role is added to the scene if it is new.
    pub fn role(&mut self, line: &Line) -> String {
        let written = line.speaker.as_deref().unwrap_or(NARRATOR);
        let speaker = self.survey.speakers.get(&name_key(written)).copied().unwrap_or(written);
        if speaker != written {
            let remark = format!("“{written}” is taken to be the same speaker as “{speaker}”");
            self.remarks.add(&line.place, remark);
        }
        if let Some(id) = self.roles.ids.get(speaker) {
            return id.clone();
        }
        let id = self.phases.id_like(&natural(speaker, "speaker"));
        let name = Some(speaker.to_owned()).filter(|name| *name != ids::display_name(&id));
        let fields = [
            text(ID, Some(id.clone())),
            text(NAME, name),
            text(Role::ACTOR, self.cast.actors.get(speaker).cloned()),
        ];
        self.roles.written.push(Value::record(Role::FORM.name, fields.into_iter().flatten()));
        self.roles.ids.insert(speaker.to_owned(), id.clone());
        id
    }
}
