//! A project made ready to play: ids linked to indices, and lines to their text and length.

mod code;
mod cutscene;
mod lines;
mod quest;
mod scene;
mod story;

use std::collections::{BTreeMap, BTreeSet};

use greenroom_model::definitions::{self, Character, Manifest, Settings, Species};
use greenroom_model::ids::{self, SceneId};
use greenroom_model::{FileKind, FilePath, Kind, Project, ProjectFile, Scope, did_you_mean};
use typed_index_collections::TiVec;

use crate::handles::{
    ActorIx, CharacterIx, CutsceneIx, Names, QuestIx, SceneIx, StoryIx, VariableIx,
};
use crate::{Comment, Datum};
pub use code::{Condition, Expression, Instruction, Linker, Subject, Who};
pub(crate) use cutscene::{Beat, CameraMove, Caption, Cutscene, Direction, Span, Timed};
pub(crate) use lines::{Line, Speech, Words};
pub(crate) use quest::Quest;
pub(crate) use scene::{ActionKind, Role, Scene};
pub(crate) use story::{Choice, NodeKind, Story};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// A scene to force at the start, with stand-ins for the roles that nobody plays.
    pub preview: Option<SceneId>,
    /// The translation to play, if not the lines as written.
    pub language: Option<String>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum LinkError {
    #[error("{} has errors, so nothing can be played", FilePath::PROJECT)]
    BrokenManifest,
    #[error("{0}")]
    Missing(String),
}

#[derive(Debug)]
pub struct Program {
    pub names: Names,
    pub settings: Settings,
    pub player: Option<ActorIx>,
    pub preview: Option<SceneIx>,
    /// The actors that exist only for the preview, and are on no map.
    pub stand_ins: Vec<ActorIx>,
    pub(crate) variables: TiVec<VariableIx, Datum>,
    pub(crate) scenes: TiVec<SceneIx, Scene>,
    pub(crate) quests: TiVec<QuestIx, Quest>,
    pub(crate) cutscenes: TiVec<CutsceneIx, Cutscene>,
    pub(crate) stories: TiVec<StoryIx, Story>,
    pub(crate) barks: BTreeMap<(CharacterIx, Comment), Speech>,
    /// The characters that are not people.
    pub(crate) beasts: BTreeSet<CharacterIx>,
}

impl Program {
    /// A scene, quest or cutscene with errors is linked as one that refuses to start.
    pub fn link(project: &Project, options: &Options) -> Result<Self, LinkError> {
        let manifest =
            project.file(&FilePath::project()).and_then(ProjectFile::sound_definition::<Manifest>);
        let manifest = manifest.ok_or(LinkError::BrokenManifest)?;
        let mut names = Names::of(project);
        let preview = options.preview.as_ref().map(|id| {
            let missing = || Scope::global(project).missing(SceneId::KINDS, id.as_str());
            names.scenes.find(id.as_str()).ok_or_else(|| LinkError::Missing(missing()))
        });
        let preview = preview.transpose()?;
        let language = language(project, manifest, options.language.as_deref())?;
        let mut program = Self {
            settings: manifest.settings.clone(),
            player: names.actors.find(definitions::Actor::PLAYER),
            preview,
            stand_ins: Vec::new(),
            variables: manifest.variables.values().map(Datum::from).collect(),
            // Code may name the phases of any scene, so all are outlined before one is linked.
            scenes: project.files_of(FileKind::Scene).map(Scene::outline).collect(),
            quests: TiVec::new(),
            cutscenes: TiVec::new(),
            stories: TiVec::new(),
            barks: BTreeMap::new(),
            beasts: BTreeSet::new(),
            names: names.clone(),
        };
        let linker = |file| Linker::of_file(&program, project, file);
        let scenes = project.files_of(FileKind::Scene).zip(&program.scenes);
        let mut scenes: TiVec<_, _> =
            scenes.map(|(file, outline)| outline.link(&linker(file), language)).collect();
        let mut quests: TiVec<_, _> =
            project.files_of(FileKind::Quest).map(|file| Quest::link(&linker(file))).collect();
        let stories =
            project.files_of(FileKind::Story).map(|file| Story::link(&linker(file))).collect();
        let cutscenes = project.files_of(FileKind::Cutscene);
        let cutscenes = cutscenes.map(|file| Cutscene::link(&linker(file), language)).collect();
        let (mut barks, mut beasts) = (BTreeMap::new(), BTreeSet::new());
        for (character, file) in project.files_of(FileKind::Character).enumerate() {
            if file.definition::<Character>().is_some_and(|own| own.species != Species::Human) {
                beasts.insert(character.into());
            }
            for (comment, speech) in lines::barks(&linker(file), language) {
                barks.insert((character.into(), comment), speech);
            }
        }
        for (index, scene) in scenes.iter_enumerated() {
            if let Some(quest) = scene.quest.filter(|_| scene.begin_on_quest_start) {
                let quest: &mut Quest = &mut quests[quest];
                quest.opening_scenes.push(index);
            }
        }
        if let Some(scene) = preview {
            program.stand_ins = cast_stand_ins(&mut scenes[scene], &mut quests, &mut names);
        }
        Ok(Self { names, scenes, quests, cutscenes, stories, barks, beasts, ..program })
    }

    /// The actors who play a scene when no event chooses them.
    pub fn usual_cast(&self, scene: SceneIx) -> impl Iterator<Item = ActorIx> {
        let scene = &self.scenes[scene];
        scene.cast.iter().filter_map(|role| match role.player? {
            Who::Actor(actor) => Some(actor),
            Who::Alias(alias) => self.quests[scene.quest?].aliases[alias].usual,
            _ => None,
        })
    }
}

fn language<'a>(
    project: &'a Project,
    manifest: &Manifest,
    wanted: Option<&'a str>,
) -> Result<Option<lines::Language<'a>>, LinkError> {
    let Some(code) = wanted.filter(|code| *code != manifest.language) else { return Ok(None) };
    let Some(file) = project.file_with_id(FileKind::Translation, code) else {
        let known = project.symbols(Kind::File(FileKind::Translation), None);
        let hint = did_you_mean(code, known.into_iter().map(|symbol| symbol.id));
        return Err(LinkError::Missing(format!("there is no translation text/{code}.csv{hint}")));
    };
    let unreadable =
        || LinkError::Missing(format!("{} cannot be read; `check` says why", file.path()));
    Ok(Some(lines::Language { code, sheet: file.definition().ok_or_else(unreadable)? }))
}

/// Fills the aliases that an event would, and gives each role that is still empty an actor.
fn cast_stand_ins(
    scene: &mut Scene,
    quests: &mut TiVec<QuestIx, Quest>,
    names: &mut Names,
) -> Vec<ActorIx> {
    let mut stand_ins = Vec::new();
    let mut hire = |role: &str| {
        let is_taken = |id: &str| names.actors.find(id).is_some();
        let id = if is_taken(role) { ids::make(role, role, is_taken) } else { role.to_owned() };
        *stand_ins.push_mut(names.actors.add(&id))
    };
    let mut aliases = scene.quest.map(|quest| &mut quests[quest].aliases);
    for alias in aliases.iter_mut().flat_map(|aliases| aliases.iter_mut()) {
        alias.usual = alias.usual.or(alias.preview);
    }
    for role in &mut scene.cast {
        match (role.player, &mut aliases) {
            (None, _) => role.player = Some(Who::Actor(hire(&role.id))),
            (Some(Who::Alias(alias)), Some(aliases)) if aliases[alias].usual.is_none() => {
                aliases[alias].usual = Some(hire(&role.id));
            }
            _ => {}
        }
    }
    stand_ins
}
