//! Makes the table of a program's scenes. A folder's scenes are all linked at once. A compact
//! export's are linked when they are first used, so nothing in a game should visit every scene.

use greenroom_model::{FileKind, Localization, Project, ProjectFile};
use typed_index_collections::TiVec;

use super::lines::Language;
use super::{Linker, Program, Scene};
use crate::PatchedTable;
use crate::handles::{Names, QuestIx, SceneIx};

type Scenes = PatchedTable<SceneIx, Scene>;

/// The scenes' files, if any of them is packed.
fn files_if_packed(project: &Project) -> Option<TiVec<SceneIx, ProjectFile>> {
    let files = || project.files_of(FileKind::Scene);
    files().any(|file| file.packed().is_some()).then(|| files().cloned().collect())
}

/// Each scene's ids, and nothing to play.
pub(super) fn outlines(project: &Project) -> Scenes {
    match files_if_packed(project) {
        Some(files) => Scenes::on_demand(files.len(), move |at| Scene::outline(&files[at])),
        None => TiVec::from_iter(project.files_of(FileKind::Scene).map(Scene::outline)).into(),
    }
}

/// Links the scenes of `outlined`, which is a program that has only their [`outlines`].
pub(super) fn link(
    outlined: &Program,
    project: &Project,
    language: Option<Language<'_>>,
) -> Scenes {
    let Some(files) = files_if_packed(project) else {
        let scenes = project.files_of(FileKind::Scene).zip(outlined.scenes.iter());
        let scenes = scenes.map(|(file, (_, outline))| {
            outline.link(&Linker::of_file(outlined, project, file), language)
        });
        return TiVec::from_iter(scenes).into();
    };
    let (outlined, project) = (outlined.clone(), project.clone());
    Scenes::on_demand(files.len(), move |at| {
        let localization = outlined.language.as_deref().map(|code| project.localization(code));
        let dub_folders = localization.as_ref().map(Localization::dub_folders).unwrap_or_default();
        let language = localization
            .as_ref()
            .map(|localization| Language { localization, dub_folders: &dub_folders });
        let file = project.unpack(&files[at]);
        outlined.scenes[at].link(&Linker::of_file(&outlined, &project, &file), language)
    })
}

/// Each scene that begins when its quest starts, with that quest.
pub(super) fn opening_scenes<'a>(
    scenes: &'a Scenes,
    names: &'a Names,
    project: &'a Project,
) -> impl Iterator<Item = (SceneIx, QuestIx)> {
    scenes.keys().zip(project.files_of(FileKind::Scene)).filter_map(move |(at, file)| {
        let quest = match file.packed() {
            Some(packed) => names.quests.find(packed.begins_with_quest()?),
            None => scenes[at].quest.filter(|_| scenes[at].begin_on_quest_start),
        };
        Some((at, quest?))
    })
}
