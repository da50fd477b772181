//! Works out the edits that bring a cutscene into a project, and tries them on a copy first.

use std::collections::{BTreeMap, HashSet};
use std::fmt;

use greenroom_model::definitions::{CastMember, Cutscene, ForeignMarker, VisualStep};
use greenroom_model::document::{Document, Value};
use greenroom_model::schema::{Describe, EXTRA, ID, NAME, NOTE, value_of};
use greenroom_model::{Edit, EditError, FileKind, FilePath, History, Project, ProjectFile, ids};

use super::names::{self, Keys};
use super::schema::Shape;
use super::{Contract, Object, placeholders};
use crate::plan::{ImportPlan, ReportSection};

/// What to do if the project has a different version of what is imported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IfExists {
    Keep,
    Replace,
}

/// The edits that import a cutscene, and a report of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Import {
    /// The cutscene's file.
    pub file: FilePath,
    /// The edits, to be applied as one undo step. The list is empty if the project already has this
    /// cutscene.
    pub edits: Vec<Edit>,
    pub report: Vec<ReportLine>,
}

/// One line of the import's report.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ReportLine {
    Imported(FilePath),
    Replaced(FilePath),
    Unchanged(FilePath),
    AddedMap(FilePath),
    AddedMarker {
        id: String,
        map: FilePath,
    },
    AddedActor {
        id: String,
        map: FilePath,
    },
    AddedCharacter(FilePath),
    AddedScript(FilePath),
    /// A subtitle's text was derived from its key, since the contract holds only keys.
    MadeUpText {
        key: String,
    },
}

impl ReportLine {
    /// The note's verb before and after the import, and the rest of its sentence.
    fn words(&self) -> ([&'static str; 2], String) {
        const ADD: [&str; 2] = ["Add ", "Added "];
        match self {
            Self::Imported(file) => (["Import ", "Imported "], format!("{file}.")),
            Self::Replaced(file) => (
                ["Replace ", "Replaced "],
                format!("{file}, with its comments and its items' ids, names, notes and extras."),
            ),
            Self::Unchanged(file) => {
                (["", ""], format!("{file} already matches, and is unchanged."))
            }
            Self::AddedMap(file) => (ADD, format!("the missing map {file}.")),
            Self::AddedMarker { id, map } => {
                (ADD, format!("the missing marker `{id}` to {map}; move it to where it belongs."))
            }
            Self::AddedActor { id, map } => {
                (ADD, format!("a stand-in for the missing actor `{id}` to {map}."))
            }
            Self::AddedCharacter(file) => (ADD, format!("{file} for stand-ins.")),
            Self::AddedScript(file) => {
                (ADD, format!("the missing script {file}, which leaves the camera as it is."))
            }
            Self::MadeUpText { key } => {
                (["Make up ", "Made up "], format!("the words of `{key}` from that key."))
            }
        }
    }

    /// The note as it reads before the import is done.
    fn as_plan(&self) -> String {
        let ([verb, _], rest) = self.words();
        format!("{verb}{rest}")
    }
}

impl fmt::Display for ReportLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([_, verb], rest) = self.words();
        write!(f, "{verb}{rest}")
    }
}

impl From<Import> for ImportPlan {
    fn from(import: Import) -> Self {
        let heading = |note: &ReportLine| match note {
            ReportLine::Imported(_) => ReportSection::New,
            ReportLine::Replaced(_) => ReportSection::Changed,
            ReportLine::Unchanged(_) => ReportSection::Unchanged,
            _ => ReportSection::StandIn,
        };
        let report = import.report.iter().map(|note| (heading(note), note.as_plan())).collect();
        Self { edits: import.edits, picture: None, subject: Some(import.file), report }
    }
}

/// Why a cutscene could not be imported.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ImportError {
    #[error("{0} exists already, and does not export as this JSON")]
    Exists(FilePath),
    #[error("{path}: `{first}` and `{second}` would be one marker in a project; rename one")]
    SameMarker { path: String, first: String, second: String },
    #[error("what the cutscene needs cannot be added to {0}")]
    Edit(#[from] EditError),
    #[error("{} would have errors: {}", .0, .1.join("; "))]
    WouldHaveErrors(FilePath, Vec<String>),
}

pub fn import(
    contract: &Contract,
    project: &Project,
    existing: IfExists,
) -> Result<Import, ImportError> {
    let (namespace, id) = names::split(contract.head.text("id").unwrap_or_default());
    let old = project.file_with_id(FileKind::Cutscene, &id);
    let file = old.map_or_else(|| FilePath::new(FileKind::Cutscene, &id), |old| old.path().clone());
    if old.is_some_and(|old| exports_as(old, project, contract)) {
        return Ok(Import {
            report: vec![ReportLine::Unchanged(file.clone())],
            file,
            edits: Vec::new(),
        });
    } else if old.is_some() && existing == IfExists::Keep {
        return Err(ImportError::Exists(file));
    }
    let mut builder = Builder {
        contract,
        namespace,
        kept: old.map(|old| KeptFields::of(old, project)).unwrap_or_default(),
        ids: contract.items.iter().filter_map(|(_, item)| Some(item.text("id")?.into())).collect(),
        report: vec![if old.is_some() { ReportLine::Replaced } else { ReportLine::Imported }(
            file.clone(),
        )],
    };
    let document = Document::of(&Cutscene::shape().tidy(builder.cutscene(&id)?));
    let mut import = Import { file: file.clone(), edits: Vec::new(), report: builder.report };
    placeholders::add(contract, project, &mut import);
    // The cutscene is written last, since undo and redo show the subject of the last edit.
    import.edits.push(Edit::Write { file: file.clone(), document });

    let mut trial = History::new(project.clone());
    trial.apply("Import", &import.edits, None)?;
    let errors = trial.project().file(&file).into_iter().flat_map(ProjectFile::errors);
    let errors: Vec<_> = errors.map(|error| error.message.clone()).collect();
    if errors.is_empty() { Ok(import) } else { Err(ImportError::WouldHaveErrors(file, errors)) }
}

fn exports_as(file: &ProjectFile, project: &Project, contract: &Contract) -> bool {
    let export = super::export(file, project).ok();
    let ours = export.and_then(|export| super::read(export.json.as_bytes(), None).contract);
    ours.is_some_and(|ours| ours.says_the_same(contract))
}

type Fields = Vec<(&'static str, Value)>;

const KEPT_OF_A_SUBTITLE: [&str; 5] = [
    VisualStep::TEXT,
    VisualStep::ROLE,
    VisualStep::AUDIO,
    VisualStep::STATUS,
    VisualStep::COMMENTS,
];

/// The fields that are kept from a replaced cutscene, because the contract has no place for them.
#[derive(Default)]
struct KeptFields {
    own: Fields,
    /// The fields of each subtitle, by its key. Subtitles that share a key stay in order.
    subtitles: Vec<(String, Fields)>,
}

impl KeptFields {
    fn of(file: &ProjectFile, project: &Project) -> Self {
        let Some(cutscene) = file.definition::<Cutscene>() else { return Self::default() };
        let pick = |record: Value, names: &[&'static str]| -> Fields {
            names.iter().filter_map(|name| Some((*name, record.field(name)?.clone()))).collect()
        };
        let namespace = project.manifest().map_or("", |manifest| manifest.namespace.as_str());
        let keys = Keys::new(file.id(), cutscene, namespace);
        let subtitles = cutscene.timeline.iter().filter_map(|step| {
            Some((keys.subtitle(step)?, pick(value_of(step), &KEPT_OF_A_SUBTITLE)))
        });
        let own = pick(value_of(&**cutscene), &[NAME, NOTE, Cutscene::ON_END, EXTRA]);
        Self { own, subtitles: subtitles.collect() }
    }
}

struct Builder<'a> {
    contract: &'a Contract,
    namespace: &'a str,
    kept: KeptFields,
    /// The ids that the file has so far.
    ids: HashSet<String>,
    report: Vec<ReportLine>,
}

impl Builder<'_> {
    fn cutscene(&mut self, id: &str) -> Result<Value, ImportError> {
        let contract = self.contract;
        let mut fields = std::mem::take(&mut self.kept.own);
        let name_key = contract.head.text("name").unwrap_or_default();
        if fields.is_empty() {
            fields.push((NAME, ids::display_name(id).into()));
        }
        fields.extend([
            (Cutscene::NAME_KEY, name_key.into()),
            (Cutscene::NAMESPACE, self.namespace.into()),
        ]);
        fields.extend(self.fields(&contract.head));
        for list in contract.head.form.fields {
            if let Shape::List { .. } = list.shape {
                let items = contract.list(list.name).map(|item| self.item(item));
                fields.push((list.name, Value::List(items.collect())));
            }
        }
        fields.push((Cutscene::FOREIGN_MARKERS, self.foreign_markers()?));
        Ok(Value::record(contract.head.form.name, fields))
    }

    fn item(&mut self, item: &Object) -> Value {
        let mut fields = self.fields(item);
        if !item.form.has("id") {
            let id = ids::make(item.form.name, "step", |id| self.ids.contains(id));
            self.ids.insert(id.clone());
            fields.push((ID, id.into()));
        }
        if let Some(key) = item.text("text") {
            fields.push((VisualStep::KEY, key.into()));
            fields.extend(self.words(key));
        }
        Value::record(item.form.name, fields)
    }

    fn words(&mut self, key: &str) -> Fields {
        let Some(found) = self.kept.subtitles.iter().position(|(kept, _)| kept == key) else {
            self.report.push(ReportLine::MadeUpText { key: key.to_owned() });
            return vec![(VisualStep::TEXT, ids::display_name(&names::split(key).1).into())];
        };
        let (_, mut fields) = self.kept.subtitles.remove(found);
        let cast = || self.contract.list("cast").map(|member| member.text("id"));
        fields.retain(|(name, value)| {
            *name != VisualStep::ROLE || cast().any(|id| id == value.as_text())
        });
        fields
    }

    /// The fields that have the same name in RON.
    fn fields(&self, object: &Object) -> Fields {
        let mut fields = Fields::new();
        for entry in &object.entries {
            let (name, (namespace, id)) = (entry.field.name, names::split(entry.text()));
            let foreign = |field| (namespace != self.namespace).then(|| (field, namespace.into()));
            match entry.field.shape {
                Shape::Kind | Shape::ContentId | Shape::TextKey => {}
                Shape::Marker => fields.push((name, id.into())),
                Shape::Script => {
                    fields.push((name, id.into()));
                    fields.extend(foreign(Cutscene::SCRIPT_NAMESPACE));
                }
                Shape::Actor => {
                    fields.push((name, id.into()));
                    fields.extend(foreign(CastMember::NAMESPACE));
                }
                _ => fields.push((name, entry.value.clone())),
            }
        }
        fields
    }

    fn foreign_markers(&self) -> Result<Value, ImportError> {
        let mut namespaces = BTreeMap::new();
        for entry in self.contract.entries() {
            let Shape::Marker = entry.field.shape else { continue };
            let (namespace, id) = names::split(entry.text());
            let first = *namespaces.entry(id.clone()).or_insert(namespace);
            if first != namespace {
                let (path, second) = (entry.place.path.clone(), entry.text().to_owned());
                return Err(ImportError::SameMarker {
                    path,
                    first: names::join(first, &id),
                    second,
                });
            }
        }
        namespaces.retain(|_, namespace| *namespace != self.namespace);
        let record = |(marker, namespace): (String, &str)| {
            Value::record(
                ForeignMarker::FORM.name,
                [
                    (ForeignMarker::MARKER, marker.into()),
                    (ForeignMarker::NAMESPACE, namespace.into()),
                ],
            )
        };
        Ok(Value::List(namespaces.into_iter().map(record).collect()))
    }
}
