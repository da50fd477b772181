//! Exports a cutscene as JSON. The JSON is checked against the contract before it is returned.

use greenroom_model::definitions::{
    CastMember, Cutscene, Framing, Map, Marker, SceneStep, VisualStep,
};
use greenroom_model::document::Value;
use greenroom_model::ids::MarkerId;
use greenroom_model::schema::{self as ron, Describe, ID, value_of};
use greenroom_model::text::Namespace;
use greenroom_model::{FilePath, Problem, Project, ProjectFile};
use serde_json::Value as Json;

use super::ContractProblem;
use super::names::{self, Keys};
use super::schema::{CUTSCENE, Field, Form, Shape};

/// A cutscene as JSON, and a list of what the JSON leaves out.
#[derive(Clone, Debug, PartialEq)]
pub struct Export {
    /// The JSON, with sorted keys, a final line break and no byte order mark.
    pub json: String,
    /// What has an effect in the project but no place in the contract, such as `on_end`.
    pub left_out: Vec<String>,
}

/// Why a cutscene could not be exported.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ExportError {
    /// The cutscene has errors, or the project file that gives it a namespace does.
    #[error("{0} has errors")]
    Broken(FilePath, Vec<Problem>),
    #[error("{0} is not a cutscene")]
    NoCutscene(FilePath),
    #[error("{} would break the contract:{}", .0, listed(.1))]
    Refused(FilePath, Vec<ContractProblem>),
}

fn listed(findings: &[ContractProblem]) -> String {
    findings.iter().map(|finding| format!("\n  {}: {finding}", finding.code.as_str())).collect()
}

pub fn export(file: &ProjectFile, project: &Project) -> Result<Export, ExportError> {
    let errors = |path: FilePath| {
        let problems = project.file(&path).into_iter().flat_map(ProjectFile::errors);
        ExportError::Broken(path.clone(), problems.cloned().collect())
    };
    if file.errors().next().is_some() {
        return Err(errors(file.path().clone()));
    }
    let cutscene = file
        .definition::<Cutscene>()
        .ok_or_else(|| ExportError::NoCutscene(file.path().clone()))?;
    let namespace = (cutscene.namespace.as_ref())
        .or(project.manifest().map(|manifest| &manifest.namespace))
        .ok_or_else(|| errors(FilePath::project()))?;
    let keys = Keys::new(file.id(), cutscene, namespace.as_str());
    let writer = Writer { id: file.id(), cutscene, keys };
    let mut json =
        writer.object(CUTSCENE, &value_of(&with_known_framings(cutscene)), Cutscene::shape());
    json.sort_all_objects();
    let json = format!("{json:#}\n");
    let reading = super::read(json.as_bytes(), Some(project));
    match reading.contract {
        Some(_) => Ok(Export { json, left_out: left_out(cutscene, project) }),
        None => Err(ExportError::Refused(file.path().clone(), reading.findings)),
    }
}

struct Writer<'a> {
    id: &'a str,
    cutscene: &'a Cutscene,
    keys: Keys<'a>,
}

impl Writer<'_> {
    fn object(&self, form: &Form, record: &Value, shape: ron::Shape) -> Json {
        let entry = |field: &Field| Some((field.name, self.value(field, form, record, shape)?));
        form.fields.iter().filter_map(entry).collect()
    }

    fn value(&self, field: &Field, form: &Form, record: &Value, shape: ron::Shape) -> Option<Json> {
        // The RON leaves out defaults, and the JSON has none.
        let described = shape.form(form.name)?.field(field.name);
        let value = record.field(field.name).cloned().or_else(|| described?.default());
        let text = || value.as_ref()?.as_text();
        let qualified = |namespace: Option<&str>| {
            Some(names::join(namespace.unwrap_or(self.keys.namespace), text()?).into())
        };
        match field.shape {
            Shape::Kind => Some(form.kind().into()),
            Shape::ContentId => Some(names::join(self.keys.namespace, self.id).into()),
            Shape::TextKey => match record.field(ID).and_then(Value::as_text) {
                None => Some(self.keys.name().into()),
                Some(id) => {
                    let step = self.cutscene.timeline.iter().find(|step| step.id().as_str() == id);
                    self.keys.subtitle(step?).map(Json::from)
                }
            },
            Shape::Script => {
                qualified(self.cutscene.script_namespace.as_ref().map(Namespace::as_str))
            }
            Shape::Actor => qualified(record.field(CastMember::NAMESPACE).and_then(Value::as_text)),
            Shape::Marker => {
                let mut markers = self.cutscene.foreign_markers.iter();
                let foreign = markers.find(|foreign| Some(foreign.marker.as_str()) == text());
                qualified(foreign.map(|foreign| foreign.namespace.as_str()))
            }
            Shape::Flag => Some((value? == Value::Flag(true)).into()),
            Shape::Whole { .. } => Some((value?.as_number()? as u32).into()),
            Shape::Word(_) => Some(value?.name().to_lowercase().into()),
            Shape::Text | Shape::Audio | Shape::Id | Shape::Item { .. } => text().map(Json::from),
            Shape::List { forms, .. } => {
                let ron::Shape::List(item_shape) = (described?.shape)() else { return None };
                let object = |item: &Value| {
                    let form = forms.iter().find(|form| form.name == item.name())?;
                    Some(self.object(form, item, item_shape()))
                };
                value?.items().iter().map(object).collect()
            }
        }
    }
}

/// The cutscene with the contract's nearest framing in place of each that the contract lacks.
fn with_known_framings(cutscene: &Cutscene) -> Cutscene {
    let mut cutscene = cutscene.clone();
    for step in &mut cutscene.staging {
        if let SceneStep::Shot { framing, .. } = step
            && framing.is_of_two()
        {
            *framing = Framing::Medium;
        }
    }
    cutscene
}

fn left_out(cutscene: &Cutscene, project: &Project) -> Vec<String> {
    let mut fields = Vec::from_iter(cutscene.on_end.as_ref().map(|_| "`on_end`".to_owned()));
    let mut note = |owner: &str, own: &[(&str, bool)]| {
        for (field, _) in own.iter().filter(|(_, is_set)| *is_set) {
            let field = format!("`{owner}.{field}`");
            if !fields.contains(&field) {
                fields.push(field);
            }
        }
    };
    for step in &cutscene.staging {
        let own = match step {
            SceneStep::Walk { around_walls, .. } => vec![(SceneStep::AROUND_WALLS, *around_walls)],
            SceneStep::Shot { framing, other, angle, side, lens, .. } => vec![
                (SceneStep::FRAMING, framing.is_of_two()),
                (SceneStep::OTHER, other.is_some()),
                (SceneStep::ANGLE, angle.is_some()),
                (SceneStep::SIDE, side.is_some()),
                (SceneStep::LENS, lens.is_some()),
            ],
            SceneStep::Put { .. }
            | SceneStep::Face { .. }
            | SceneStep::Animate { .. }
            | SceneStep::Show { .. }
            | SceneStep::Sound { .. }
            | SceneStep::Signal { .. } => continue,
        };
        note(step.id().as_str(), &own);
    }
    for step in &cutscene.timeline {
        match step {
            VisualStep::Subtitle { id, role, audio, .. } => note(
                id.as_str(),
                &[(VisualStep::ROLE, role.is_some()), (VisualStep::AUDIO, audio.is_some())],
            ),
            VisualStep::Camera { id, from, to, through, easing_curve, .. } => {
                let own = [
                    (VisualStep::EASING_CURVE, easing_curve.is_some()),
                    (VisualStep::THROUGH, !through.is_empty()),
                ];
                note(id.as_str(), &own);
                for end in [from, to] {
                    let Some(marker) = marker(end, project) else { continue };
                    let own = [
                        (Marker::LENS, marker.lens.is_some()),
                        (Marker::ELEVATION, marker.elevation.is_some()),
                        (Marker::PITCH, marker.pitch.is_some()),
                    ];
                    note(end.as_str(), &own);
                }
            }
            VisualStep::Fade { .. } => {}
        }
    }
    fields
}

fn marker<'a>(id: &MarkerId, project: &'a Project) -> Option<&'a Marker> {
    let (map, own) = id.as_str().split_once('.')?;
    project.definition::<Map>(map)?.markers.iter().find(|marker| marker.id.as_str() == own)
}
