//! Writes a project out.

use std::collections::BTreeSet;

use greenroom_model::definitions::{Scene, Translation};
use greenroom_model::language::Question;
use greenroom_model::{Content, FileKind, Kind, Problem, Project, ProjectFile, Symbol};

use crate::{Index, RELEASE, TextEntry, envelope, strip};

/// The bytes of the export, or else the project's errors.
pub fn export(project: &Project) -> Result<Vec<u8>, Vec<&Problem>> {
    let errors = Vec::from_iter(project.problems().filter(|problem| problem.is_error()));
    if !errors.is_empty() || project.manifest().is_none() {
        return Err(errors);
    }
    let (entries, texts): (Vec<_>, Vec<_>) =
        project.files().filter_map(|file| Some((entry(file), text(file)?))).unzip();
    let index = Index {
        release: RELEASE.to_owned(),
        texts: entries,
        sounds: project.files_of(FileKind::Audio).map(sound).collect(),
        spawned: spawned_only_by_takes(project),
    };
    let index = serde_json::to_string(&index).expect("the index is plain data");
    Ok(envelope::seal([&index].into_iter().chain(&texts).map(String::as_str)))
}

/// What a game needs of a file's text, if anything.
fn text(file: &ProjectFile) -> Option<String> {
    let (kind, document) = (file.path().kind(), file.document()?);
    match kind {
        FileKind::Project
        | FileKind::Scene
        | FileKind::Cutscene
        | FileKind::Map
        | FileKind::Quest
        | FileKind::Story
        | FileKind::Character => strip::definition(document, kind.shape()?),
        FileKind::Script => Some(strip::camera_script(document.text())),
        FileKind::Translation => file.definition::<Translation>().map(|it| strip::translation(it)),
        FileKind::Take | FileKind::Audio | FileKind::Image => None,
    }
}

fn entry(file: &ProjectFile) -> TextEntry {
    let scene = file.definition::<Scene>();
    let quest = scene.filter(|it| it.begin_on_quest_start).and_then(|it| it.quest.as_ref());
    TextEntry {
        path: file.path().to_string(),
        on_demand: file.path().kind() == FileKind::Translation
            || (scene.is_some() && !matters_before_it_plays(file)),
        begins_with_quest: quest.map(|quest| quest.as_str().into()),
    }
}

/// Whether a scene declares an actor, or makes the world track one actor's awareness of another.
fn matters_before_it_plays(scene: &ProjectFile) -> bool {
    let awareness = Question::Awareness.signature().name;
    !scene.spawned().is_empty() || scene.code().any(|(text, _)| text.contains(awareness))
}

fn sound(file: &ProjectFile) -> (String, Option<f64>) {
    let length = match file.content() {
        Content::Asset { length } => *length,
        Content::Unplayable { .. } | Content::Unreadable { .. } | Content::Text(_) => None,
    };
    (file.path().to_string(), length.map(|seconds| seconds.0))
}

fn spawned_only_by_takes(project: &Project) -> Vec<Box<str>> {
    let spawned = project.files_of(FileKind::Take).flat_map(ProjectFile::spawned);
    let only_there = spawned.filter(|id| {
        let declarer = project.declaring_file(&Symbol::new(Kind::Actor, &***id));
        declarer.is_some_and(|file| file.path().kind() == FileKind::Take)
    });
    BTreeSet::from_iter(only_there).into_iter().cloned().collect()
}
