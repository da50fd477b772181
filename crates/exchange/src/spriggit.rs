//! Imports Skyrim's scenes from the folder of YAML or JSON into which Spriggit writes a mod.

mod aliases;
mod conditions;
mod dependencies;
mod endings;
mod identity;
mod kept;
mod lines;
mod node;
mod records;
mod scenes;
mod variants;

use std::collections::{BTreeMap, HashMap, HashSet};

use greenroom_model::document::{Document, Value};
use greenroom_model::schema::{Describe, EXTRA};
use greenroom_model::{Edit, FileKind, FilePath, Project, definitions, ids};

use crate::contract::IfExists;
use crate::kept_fields;
use crate::plan::{ImportPlan, PlanError, ReportSection, counted, digest, kinds_sharing_ids_with};
use aliases::AliasResolver;
use conditions::Variables;
use records::{FormKey, Mod};

/// The folders of a mod that are read, besides the files at its top.
pub const FOLDERS: [&str; 5] = ["Scenes", "Quests", "DialogTopics", "Packages", "Globals"];
pub const EXTENSIONS: [&str; 3] = ["yaml", "yml", "json"];

/// The start of an imported scene's first line. That line tells a later import whether the scene
/// was changed in greenroom.
const STAMP: &str = "// Imported from Spriggit as ";

/// Plans the import of a mod. The paths in `files` are relative to the mod's folder, with `/`
/// between the parts. `existing` applies to scenes that were changed since they were imported.
pub fn import(
    files: &[(String, Vec<u8>)],
    project: &Project,
    existing: IfExists,
) -> Result<ImportPlan, PlanError> {
    let source = Mod::read(files)?;
    if project.manifest().is_none() {
        return Err(PlanError(format!("{} has errors; fix them first", FilePath::PROJECT)));
    }
    let mut importer = Importer {
        source: &source,
        project,
        scene_ids: scene_ids(&source, project),
        aliases: AliasResolver::default(),
        variables: Variables::default(),
        plan: ImportPlan::default(),
    };
    report_unused(&source, &mut importer.plan);
    let mut scenes = Vec::new();
    for scene in &source.scenes {
        let told = importer.plan.report.len();
        let translated = scenes::translate(&mut importer, scene);
        let remarks = importer.plan.report.split_off(told);
        if let Some(edit) = importer.place(scene, translated, existing) {
            importer.plan.report.extend(remarks);
            scenes.push(edit);
        }
    }
    // If no scene is written, no dependencies are added: the user may have removed them on purpose.
    let plan = if scenes.is_empty() { importer.plan } else { dependencies::add(importer, scenes) };
    plan.validated(project)
}

/// Reports what the mod has that belongs to no imported scene.
fn report_unused(source: &Mod, plan: &mut ImportPlan) {
    let mut leave_out = |line: String| plan.note(ReportSection::LeftOut, line);
    for name in &source.deleted {
        leave_out(format!("The scene {name}, which the mod deletes"));
    }
    let (topics, languages) =
        (source.unused_topic_count(), Vec::from_iter(source.other_languages()));
    if topics > 0 {
        leave_out(format!("{} that no scene says", counted(topics, "topic")));
    }
    if !languages.is_empty() {
        leave_out(format!("The lines' translations: {}", languages.join(", ")));
    }
}

struct Importer<'a> {
    source: &'a Mod,
    project: &'a Project,
    scene_ids: HashMap<FormKey, String>,
    aliases: AliasResolver,
    variables: Variables,
    plan: ImportPlan,
}

impl Importer<'_> {
    /// The edit that writes a scene, unless the project's version is to stay.
    fn place(&mut self, scene: &records::Scene, value: Value, existing: IfExists) -> Option<Edit> {
        let file = scene_file(self.project, &self.scene_ids[&scene.key]);
        let shape = definitions::Scene::shape();
        let mut value = shape.tidy(value);
        let ours = fingerprint(Document::of(&value).text());
        let old_text = self.project.file(&file).and_then(|old| old.document());
        let lost = old_text.map(|old| kept::copy(old, &mut value)).unwrap_or_default();
        let body = Document::of(&shape.tidy(value));
        let mut document = Document::new(format!("{STAMP}{ours}.\n{}", body.text()));
        let sizes = [
            (scene.phases.len(), "phase"),
            (scene.actors.len(), "role"),
            (scene.actions.len(), "action"),
        ];
        let sizes = sizes.map(|(count, noun)| counted(count, noun)).join(", ");
        match self.project.file(&file) {
            None => self.plan.note(ReportSection::New, format!("{file}: {sizes}")),
            Some(old) => {
                let text = old.document().map_or("", Document::text);
                let stamped = text.strip_prefix(STAMP).and_then(|rest| rest.split_once('\n'));
                let (stamp, rest) = stamped.unwrap_or(("", text));
                // The kept fields do not count as changes, since the import cannot lose them.
                let bare =
                    kept_fields::without(rest, &kept::KEPT).map(|bare| fingerprint(bare.text()));
                let present = Vec::from_iter(bare.into_iter().chain([fingerprint(rest)]));
                if present.contains(&ours) {
                    self.plan.note(ReportSection::Unchanged, file.to_string());
                    return None;
                } else if present.iter().any(|own| stamp.starts_with(own)) {
                    self.plan.note(ReportSection::Changed, format!("{file}: {sizes}"));
                } else if existing == IfExists::Replace {
                    let line =
                        format!("{file}, which loses the changes that were made in the project");
                    self.plan.note(ReportSection::Changed, line);
                } else {
                    let also = if stamp.starts_with(&ours) { "" } else { " and in the mod" };
                    self.plan.note(
                        ReportSection::Kept,
                        format!("{file}, which was changed in the project{also}"),
                    );
                    return None;
                }
                document =
                    old.document().map_or(document.clone(), |old| old.with_text(document.text()));
            }
        }
        for phase in lost {
            let line =
                format!("{file}: the `next` of {phase}, which leads to a phase that is gone");
            self.plan.note(ReportSection::Removed, line);
        }
        self.plan.subject.get_or_insert(file.clone());
        Some(Edit::Write { file, document })
    }
}

/// A hash of a text that ignores line endings, which git may convert.
fn fingerprint(text: &str) -> String {
    digest(text.bytes().filter(|byte| *byte != b'\r'))
}

fn scene_file(project: &Project, id: &str) -> FilePath {
    let old = project.file_with_id(FileKind::Scene, id);
    old.map_or_else(|| FilePath::new(FileKind::Scene, id), |old| old.path().clone())
}

fn scene_ids(source: &Mod, project: &Project) -> HashMap<FormKey, String> {
    let mut taken = HashSet::new();
    let in_order: BTreeMap<_, _> = source.scenes.iter().map(|scene| (&scene.key, scene)).collect();
    let imported = project.files_of(FileKind::Scene).filter_map(|file| {
        Some((file.definition::<definitions::Scene>()?.extra.get("form_key")?.as_str(), file.id()))
    });
    let mut earlier_ids = HashMap::<_, Vec<_>>::new();
    imported.for_each(|(key, id)| earlier_ids.entry(key).or_default().push(id));
    let named = in_order.into_values().map(|scene| {
        let id = record_id(&scene.name, &scene.key, "scene", |id| {
            let mut alternatives = kinds_sharing_ids_with(FileKind::Scene);
            taken.contains(id) || alternatives.any(|kind| project.file_with_id(kind, id).is_some())
        });
        // The scene may have been given another id in greenroom.
        let key = scene.key.to_string();
        let earlier = earlier_ids.get(key.as_str()).into_iter().flatten().copied();
        let id = earlier.min_by_key(|own| *own != id).map_or(id.clone(), str::to_owned);
        taken.insert(id.clone());
        (scene.key.clone(), id)
    });
    named.collect()
}

/// A record's EditorID in lower case, or else a name made of its kind and its key.
fn record_id(name: &str, key: &FormKey, kind: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let plain = name.to_lowercase();
    if name.is_empty() {
        ids::from_full_name(&format!("{kind} {}", key.words()), kind, is_taken)
    } else if ids::is_valid(&plain)
        && !greenroom_model::language::is_keyword(&plain)
        && !is_taken(&plain)
    {
        plain
    } else {
        ids::from_full_name(name, kind, is_taken)
    }
}

/// `CivilianTorolf` is `Civilian Torolf`, and `GetPCIsSex` is `Get PC Is Sex`.
fn spaced(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut words = String::new();
    for (position, &letter) in letters.iter().enumerate() {
        let before = position.checked_sub(1).map_or(' ', |before| letters[before]);
        let leads_a_word = letters.get(position + 1).is_some_and(|next| next.is_lowercase());
        if letter.is_uppercase()
            && (before.is_lowercase() || before.is_alphanumeric() && leads_a_word)
        {
            words.push(' ');
        }
        words.push(letter);
    }
    words
}

type Fields = Vec<(&'static str, Value)>;

/// A field of text, unless the text is blank.
fn text_field(name: &'static str, text: &str) -> Option<(&'static str, Value)> {
    (!text.trim().is_empty()).then(|| (name, text.into()))
}

fn extra<'a>(entries: impl IntoIterator<Item = (&'a str, String)>) -> (&'static str, Value) {
    let said = entries.into_iter().filter(|(_, text)| !text.is_empty());
    (EXTRA, Value::Map(said.map(|(key, text)| (key.to_owned(), text.into())).collect()))
}
