//! The classes of a Tiled project, and the properties that things inherit from them.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use super::Reader;
use super::files::{beside, open, open_project};
use super::format::{Class, Properties, PropertyValue};
use super::level::Object;
use super::limits::{Budget, MAX_DEPTH, too_deep};
use super::properties::{FlatProperties, Property, ResolvedProperties};
use crate::plan::{ImportPlan, PlanError, ReportSection};

/// The uses of a class that give its defaults to an object, as a project's `useAs` names them.
const OBJECT_USES: [&str; 3] = ["object", "tile", "layer"];
const MAP_USES: [&str; 1] = ["map"];

/// The classes of the map's project. A map with no project has none.
pub struct Classes {
    /// The classes by name. Tiled 1.8 can have two of one name, for objects and for properties.
    named: HashMap<String, Vec<Class>>,
    count: Budget,
    text: Budget,
}

impl Classes {
    /// Reads the first of `projects`, and reports the others.
    pub fn load(
        projects: &[PathBuf],
        read: Reader<'_>,
        plan: &mut ImportPlan,
    ) -> Result<Self, PlanError> {
        let mut named = HashMap::<_, Vec<_>>::new();
        if let [file, others @ ..] = projects {
            let mut project = open_project(file, read)?;
            if !project.object_types_file.is_empty() {
                // Tiled opens a project whose file of object types is gone.
                match open::<Vec<Class>>(&beside(file, &project.object_types_file), None, read) {
                    Ok(classes) => {
                        let use_as = Vec::from(OBJECT_USES.map(String::from));
                        let for_objects = |class| Class { use_as: use_as.clone(), ..class };
                        project.property_types.extend(classes.into_iter().map(for_objects));
                    }
                    Err(cause) => {
                        plan.note(ReportSection::LeftOut, format!("The object types: {cause}"));
                    }
                }
            }
            for class in project.property_types {
                named.entry(class.name.clone()).or_default().push(class);
            }
            for other in others {
                let (other, file) = (other.display(), file.display());
                let line = format!("The classes of {other}, since those of {file} are used");
                plan.note(ReportSection::LeftOut, line);
            }
        }
        Ok(Self { named, count: Budget::properties(), text: Budget::property_text() })
    }

    pub fn of_map(&self, class: &str, own: &Properties) -> Result<ResolvedProperties, String> {
        self.resolve(class, &MAP_USES, [own])
    }

    /// An object's own properties override its template's, and those override its tile's.
    pub fn of_object(
        &self,
        class: &str,
        tile: Option<&Properties>,
        object: &Object,
    ) -> Result<ResolvedProperties, String> {
        let own = object.properties.iter().map(|properties| &**properties);
        self.resolve(class, &OBJECT_USES, tile.into_iter().chain(own))
    }

    fn resolve<'a>(
        &self,
        class: &str,
        uses: &[&str],
        weakest_first: impl IntoIterator<Item = &'a Properties>,
    ) -> Result<ResolvedProperties, String> {
        let ranked = weakest_first
            .into_iter()
            .enumerate()
            .flat_map(|(rank, each)| each.0.iter().map(move |(name, value)| (name, (rank, value))));
        let given = BTreeMap::from_iter(ranked);
        let fits = |class: &&Class| class.use_as.iter().any(|used| uses.contains(&used.as_str()));
        let class = self.named.get(class).into_iter().flatten().find(fits);
        let mut resolved = ResolvedProperties::default();
        for (name, value) in class.into_iter().flat_map(|class| &class.members.0) {
            if !given.contains_key(name) {
                self.flatten(name.clone(), value, 0, &mut resolved.defaults)?;
            }
        }
        for (name, (rank, value)) in given {
            resolved.ranks.insert(name.clone(), rank);
            self.flatten(name.clone(), value, 0, &mut resolved.given)?;
        }
        Ok(resolved)
    }

    /// Adds a value to `all`. A member of a class gets the key `property.member`, and an item of a
    /// list gets `property.0`. A list or a class with nothing in it is an empty text.
    fn flatten(
        &self,
        key: String,
        value: &PropertyValue,
        depth: usize,
        all: &mut FlatProperties,
    ) -> Result<(), String> {
        self.count.spend(1)?;
        self.text.spend(key.len() as u64)?;
        if depth > MAX_DEPTH {
            return Err(format!("its property `{key:.40}`: {}", too_deep()));
        }
        match value {
            PropertyValue::Text(text) => {
                self.text.spend(text.len() as u64)?;
                all.insert(key, Property::Text(text.clone()));
            }
            PropertyValue::Object(number) => {
                all.insert(key, Property::Object(*number));
            }
            PropertyValue::List(items) => {
                // A list replaces its default whole.
                for old in Vec::from_iter(keys_inside(&key, all).cloned()) {
                    all.remove(&old);
                }
                for (at, item) in items.iter().enumerate() {
                    self.flatten(format!("{key}.{at}"), item, depth + 1, all)?;
                }
                keep_if_empty(key, all);
            }
            PropertyValue::Class { class, members } => {
                // A member has its defaults already, from the class that holds it.
                let is_first = keys_inside(&key, all).next().is_none();
                let class = self.named.get(class).and_then(|classes| classes.first());
                let defaults = class.filter(|_| is_first).map(|class| &class.members.0);
                for (name, member) in defaults.into_iter().flatten().chain(&members.0) {
                    self.flatten(format!("{key}.{name}"), member, depth + 1, all)?;
                }
                keep_if_empty(key, all);
            }
        }
        Ok(())
    }
}

/// A list or a class has a key of its own only while nothing is in it.
fn keep_if_empty(key: String, all: &mut FlatProperties) {
    if keys_inside(&key, all).next().is_some() {
        all.remove(&key);
    } else {
        all.insert(key, Property::Text(String::new()));
    }
}

/// The keys of a property's members or items. In ASCII, `/` follows `.`.
fn keys_inside<'a>(
    key: &str,
    all: &'a FlatProperties,
) -> impl Iterator<Item = &'a String> + use<'a> {
    all.range(format!("{key}.")..format!("{key}/")).map(|(key, _)| key)
}
