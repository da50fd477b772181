//! Makes a scene file of each scene of a screenplay.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use greenroom_model::definitions::{self, Action, Phase, Role};
use greenroom_model::document::Value;
use greenroom_model::schema::{EXTRA, ID, NAME, NOTE};
use greenroom_model::{Edit, FileKind, FilePath, Kind, Project, ProjectFile, Symbol, ids, text};

use super::{EXTENSIONS, Line, Omission, Scene, Screenplay, Source, Speech};
use crate::contract::IfExists;
use crate::free_ids::FreeIds;
use crate::imported_scene::{Fields, Format, ImportedScene};
use crate::kept_fields::OldLines;
use crate::plan::{ImportPlan, PlanError, ReportSection, counted, decode};
use crate::spelling::name_key;

/// The keys in a scene's `extra` by which a later import finds the scene.
const SCREENPLAY: &str = "screenplay";
const HEADING: &str = "heading";
const SCENE_NUMBER: &str = "scene_number";
/// How files of other programs begin, and what they are.
const OTHER_FORMATS: [(&str, &str); 3] =
    [("%PDF-", "a PDF"), ("{\\rtf", "rich text"), ("<?xml", "XML, as Final Draft saves it")];
/// The name of the map for the speakers that the project has no actor for.
const STAND_INS: &str = "Screenplay stand-ins";

/// Plans the import of a screenplay. `existing` applies to scenes that were changed since they were
/// imported.
pub fn import(
    path: &Path,
    bytes: &[u8],
    project: &Project,
    existing: IfExists,
) -> Result<ImportPlan, PlanError> {
    let screenplay = read(path, bytes)?;
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let title = screenplay.title.as_deref();
    let origin = title.map_or_else(|| stem.to_string(), |title| format!("{stem}: {title}"));
    let mut plan = ImportPlan::default();
    let (cast, missing) = cast(&screenplay, project);
    let (old_lines, mut written) = (OldLines::of(project), Vec::new());
    let mut earlier = imported_from(&origin, project);
    let (mut scene_ids, mut counts) = (FreeIds::default(), HashMap::<String, usize>::new());
    for scene in &screenplay.scenes {
        let name = scene.heading.as_ref().map_or(title.unwrap_or(&stem), |own| &own.words);
        let number = scene.heading.as_ref().and_then(|own| own.number.as_deref());
        let heading = number.map_or_else(|| name.to_owned(), |number| format!("{name} #{number}#"));
        let count = *counts.entry(heading.clone()).and_modify(|own| *own += 1).or_insert(1);
        let heading = if count == 1 { heading } else { format!("{heading} ({count})") };
        let old = earlier.remove(&*heading);
        let file = old.map(|old| old.path().clone()).unwrap_or_else(|| {
            let is_taken = |id: &str| {
                FileKind::with_lines().any(|kind| project.file_with_id(kind, id).is_some())
            };
            let id = ids::from_full_name(name, "scene", is_reserved);
            FilePath::new(FileKind::Scene, &scene_ids.take(&id, |id| !is_taken(id)))
        });
        let extra = [(SCREENPLAY, &*origin), (HEADING, &heading)].into_iter();
        let extra = extra.chain(number.map(|number| (SCENE_NUMBER, number)));
        let extra = Value::Map(extra.map(|(key, text)| (key.to_owned(), text.into())).collect());
        let mut fields = vec![(NAME, name.into()), (EXTRA, extra)];
        fields.extend(scene_fields(scene, &cast));
        let lines = scene.speeches.iter().map(|speech| speech.lines.len()).sum();
        let summary = format!("{file}: {name}, {}", counted(lines, "line"));
        let scene = ImportedScene::new(Format::Fountain, fields);
        if let Some(document) =
            scene.document(&file, summary, (project, &old_lines), existing, &mut plan)
        {
            plan.subject.get_or_insert(file.clone());
            written.push(Edit::Write { file, document });
        }
    }
    let mut gone = Vec::from_iter(earlier.into_values().map(ProjectFile::path));
    gone.sort();
    for file in gone {
        plan.note(ReportSection::Unchanged, format!("{file}, which the screenplay no longer has"));
    }
    report_omissions(&screenplay, &mut plan);
    // If no scene is written, no actors are added: the user may have removed them on purpose.
    if !written.is_empty() {
        plan.stand_ins(project, STAND_INS, missing);
    }
    plan.edits.extend(written);
    plan.validated(project)
}

/// Whether Windows cannot have a file with this id.
fn is_reserved(id: &str) -> bool {
    !id.contains('_') && ids::make(id, "scene", |_| false) != id
}

fn read(path: &Path, bytes: &[u8]) -> Result<Screenplay, PlanError> {
    let file = path.display();
    let bare = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    if let Some((_, format)) = OTHER_FORMATS.iter().find(|own| bare.starts_with(own.0.as_bytes())) {
        return Err(PlanError(format!(
            "{file}: this is {format}; save it as Fountain or as plain text, or copy its text and \
             paste that into the Script view"
        )));
    }
    let is_fountain = |end| EXTENSIONS.iter().any(|own| own.eq_ignore_ascii_case(end));
    let is_fountain = path.extension().and_then(|end| end.to_str()).is_some_and(is_fountain);
    let source = if is_fountain { Source::FountainFile } else { Source::TextFile };
    let screenplay = super::read(&decode(&file, bytes)?, source)
        .map_err(|error| PlanError::at(&file, error.line, &error))?;
    if screenplay.scenes.iter().all(|scene| scene.heading.is_none() && scene.speeches.is_empty()) {
        return Err(PlanError(format!(
            "{file}: this has no scene heading, such as `INT. INN - NIGHT`, and no speech under a \
             name in capitals"
        )));
    }
    Ok(screenplay)
}

/// The scenes of an earlier import of the screenplay, by their headings.
fn imported_from<'a>(origin: &str, project: &'a Project) -> HashMap<&'a str, &'a ProjectFile> {
    let mut scenes = Vec::from_iter(project.files_of(FileKind::Scene).filter_map(|file| {
        let extra = &file.definition::<definitions::Scene>()?.extra;
        (extra.get(SCREENPLAY)? == origin).then_some((extra.get(HEADING)?.as_str(), file))
    }));
    // A scene wins over its copies, whose ids are longer.
    scenes.sort_by_key(|(_, file)| std::cmp::Reverse((file.id().len(), file.id())));
    scenes.into_iter().collect()
}

fn report_omissions(screenplay: &Screenplay, plan: &mut ImportPlan) {
    let mut page_marks = Vec::new();
    for (line, omission) in &screenplay.left_out {
        match omission {
            Omission::Boneyard => plan.note(
                ReportSection::LeftOut,
                format!("Line {line}: the boneyard, which is the text between /* and */"),
            ),
            Omission::PageMark => page_marks.push(line.to_string()),
        }
    }
    if !page_marks.is_empty() {
        let noun = if page_marks.len() == 1 { "Line" } else { "Lines" };
        let line = format!("{noun} {}: page breaks and page marks", page_marks.join(", "));
        plan.note(ReportSection::LeftOut, line);
    }
}

/// A speaker's role, which is the same in every scene.
struct CastRole {
    id: String,
    definition: Value,
}

/// The role of each speaker. An actor with the speaker's name plays the role. Also returns the
/// name of each actor that the project lacks, by its id.
fn cast<'a>(
    screenplay: &'a Screenplay,
    project: &Project,
) -> (HashMap<&'a str, CastRole>, BTreeMap<String, String>) {
    let actors = project.symbols(Kind::Actor, None);
    let named = actors.iter().rev().map(|actor| (name_key(&project.name_of(actor)), actor));
    let (actors, mut role_ids, mut cast) =
        (HashMap::<_, _>::from_iter(named), FreeIds::default(), HashMap::new());
    let mut missing = BTreeMap::new();
    for Speech { speaker, .. } in screenplay.speeches() {
        cast.entry(speaker.as_str()).or_insert_with(|| {
            let actor = actors.get(&name_key(speaker));
            let is_another_actor = |id: &str| {
                actor.is_none_or(|own| *own.id != *id)
                    && project.declares(&Symbol::new(Kind::Actor, id))
            };
            let id =
                role_ids.take(&ids::make(speaker, "role", |_| false), |id| !is_another_actor(id));
            let name = actor.map_or_else(|| speaker.clone(), |actor| project.name_of(actor));
            if actor.is_none() {
                missing.insert(id.clone(), name.clone());
            }
            let mut fields = vec![(ID, id.as_str().into())];
            fields.extend((name != ids::display_name(&id)).then(|| (NAME, name.into())));
            fields.push((Role::ACTOR, actor.map_or(id.as_str(), |actor| &actor.id).into()));
            CastRole { id, definition: Value::record(Role::FORM.name, fields) }
        });
    }
    (cast, missing)
}

fn note(notes: &[String]) -> Option<(&'static str, Value)> {
    (!notes.is_empty()).then(|| (NOTE, notes.join("\n").into()))
}

/// Each speech is a phase. The second speech of a dual dialogue joins the phase of the first.
fn scene_fields(scene: &Scene, cast: &HashMap<&str, CastRole>) -> Fields {
    let (mut item_ids, mut roles) = (FreeIds::default(), Vec::new());
    for role in scene.speeches.iter().map(|speech| &cast[&*speech.speaker]) {
        roles.extend(item_ids.reserve(&role.id).then(|| role.definition.clone()));
    }
    let is_together = |one: &Speech, next: &Speech| next.is_dual && one.speaker != next.speaker;
    let phases = scene.speeches.chunk_by(is_together).map(|speeches| {
        let words = &speeches[0].lines[0].words;
        let mut fields = vec![(ID, item_ids.of_words(&opening(words), "phase").into())];
        let actions = speeches.iter().map(|own| dialogue(own, &cast[&*own.speaker], &mut item_ids));
        fields.push((Phase::ACTIONS, Value::List(actions.collect())));
        Value::record(Phase::FORM.name, fields)
    });
    let lists = [(definitions::Scene::CAST, roles), (definitions::Scene::PHASES, phases.collect())];
    let lists = lists.map(|(name, items)| (name, Value::List(items)));
    note(&scene.notes).into_iter().chain(lists).collect()
}

/// The first words of a line, of which its ids are made.
fn opening(words: &str) -> String {
    let clause = words.split_inclusive(['.', ',', '?', '!', '。', '、']).next().unwrap_or_default();
    Vec::from_iter(clause.split_whitespace().take(3)).join(" ").chars().take(40).collect()
}

/// The lines after the first are its follow-ups.
fn dialogue(speech: &Speech, role: &CastRole, item_ids: &mut FreeIds) -> Value {
    let mut lines = speech.lines.iter().map(|line: &Line| {
        let id =
            ids::from_full_name(&format!("{} {}", role.id, opening(&line.words)), "", |_| false);
        let mut fields = vec![
            (ID, item_ids.take(&id, |_| true).into()),
            (definitions::Line::TEXT, text::literal(&line.words).into()),
        ];
        fields.extend(line.emotion.clone().map(|emotion| (definitions::Line::EMOTION, emotion)));
        fields.extend(note(&line.notes));
        fields
    });
    let mut fields = lines.next().unwrap_or_default();
    let follow_ups = lines.map(|fields| Value::record(definitions::Line::FORM.name, fields));
    fields.push((Action::THEN, Value::List(follow_ups.collect())));
    fields.push((Action::ROLE, role.id.as_str().into()));
    Value::record(Action::DIALOGUE_FORM.name, fields)
}
