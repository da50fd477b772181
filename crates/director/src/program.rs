//! A project made ready to play: ids linked to indices, and lines to their text and length.

mod action;
mod awareness_pairs;
mod code;
mod cutscene;
mod lines;
mod quest;
mod scene;
mod story;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use greenroom_model::definitions::{self, Character, Manifest, Settings, Species};
use greenroom_model::ids::{self, SceneId};
use greenroom_model::{FileKind, FilePath, Kind, Project, ProjectFile, Scope, did_you_mean};
use typed_index_collections::TiVec;

use crate::handles::{
    ActorIx, CharacterIx, CutsceneIx, Names, QuestIx, SceneIx, StoryIx, VariableIx,
};
use crate::{Comment, Overlay, Value};
pub(crate) use action::{Action, ActionKind};
pub(crate) use awareness_pairs::NamedPair;
pub use code::{ActorRef, Condition, Dependency, Expression, Instruction, Linker};
pub(crate) use cutscene::{CameraMove, Caption, Cutscene, CutsceneEvent, RoleStep, Span, Timed};
pub(crate) use lines::{Line, Speech, TextPart};
pub(crate) use quest::Quest;
pub(crate) use scene::{Role, Scene};
pub(crate) use story::{NodeGroup, NodeKind, Story};

/// What to preview, and in which language.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// A scene to force at the start, with stand-ins for the roles that nobody plays.
    pub preview: Option<SceneId>,
    /// The translation to play, if not the lines as written.
    pub language: Option<String>,
}

/// Why a project cannot be played at all.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum LinkError {
    #[error("{} has errors, so nothing can be played", FilePath::PROJECT)]
    BrokenManifest,
    #[error("{0}")]
    Missing(String),
}

/// A project that is linked and ready to play. A clone shares everything that grows with the
/// project.
#[derive(Clone, Debug)]
pub struct Program {
    pub names: Names,
    pub settings: Settings,
    pub player: Option<ActorIx>,
    pub preview: Option<SceneIx>,
    /// The actors that exist only for the preview, and are on no map.
    pub stand_ins: Vec<ActorIx>,
    pub(crate) variables: Arc<TiVec<VariableIx, Value>>,
    pub(crate) scenes: Overlay<SceneIx, Scene>,
    pub(crate) quests: Overlay<QuestIx, Quest>,
    /// The quests that run from the first moment.
    pub(crate) opening_quests: Arc<[QuestIx]>,
    pub(crate) cutscenes: Arc<TiVec<CutsceneIx, Cutscene>>,
    pub(crate) stories: Arc<TiVec<StoryIx, Story>>,
    pub(crate) barks: Arc<BTreeMap<(CharacterIx, Comment), Speech>>,
    /// The characters that are not people.
    pub(crate) beasts: Arc<BTreeSet<CharacterIx>>,
    pub(crate) named_pairs: Arc<[NamedPair]>,
}

impl Program {
    /// Links a project. A scene, quest or cutscene with errors is linked as one that refuses to
    /// start. `language` is the translation to play, or `None` for the lines as written.
    pub fn link(project: &Project, language: Option<&str>) -> Result<Self, LinkError> {
        let manifest =
            project.file(&FilePath::project()).and_then(ProjectFile::valid_definition::<Manifest>);
        let manifest = manifest.ok_or(LinkError::BrokenManifest)?;
        let names = Names::of(project);
        let language = translation(project, manifest, language)?;
        let program = Self {
            settings: manifest.settings.clone(),
            player: names.actors.find(definitions::Actor::PLAYER),
            preview: None,
            stand_ins: Vec::new(),
            variables: Arc::new(manifest.variables.values().map(Value::from).collect()),
            // Code may name the phases of any scene, so all are outlined before one is linked.
            scenes: TiVec::from_iter(project.files_of(FileKind::Scene).map(Scene::outline)).into(),
            quests: TiVec::new().into(),
            opening_quests: Arc::default(),
            cutscenes: Arc::default(),
            stories: Arc::default(),
            barks: Arc::default(),
            beasts: Arc::default(),
            named_pairs: Arc::default(),
            names,
        };
        let linker = |file| Linker::of_file(&program, project, file);
        let scenes = project.files_of(FileKind::Scene).zip(program.scenes.iter());
        let scenes: TiVec<_, _> =
            scenes.map(|(file, (_, outline))| outline.link(&linker(file), language)).collect();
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
        let opening_quests = quests.iter_enumerated().filter(|(_, quest)| quest.starts_running);
        Ok(Self {
            opening_quests: opening_quests.map(|(quest, _)| quest).collect(),
            named_pairs: project
                .files()
                .flat_map(|file| NamedPair::all_in(&linker(file)))
                .collect(),
            scenes: scenes.into(),
            quests: quests.into(),
            cutscenes: Arc::new(cutscenes),
            stories: Arc::new(stories),
            barks: Arc::new(barks),
            beasts: Arc::new(beasts),
            ..program
        })
    }

    /// The same program with a scene to force at the start. The aliases that an event would fill
    /// get their `preview`, and each role that is still empty gets a stand-in.
    pub fn previewing(&self, project: &Project, id: &SceneId) -> Result<Self, LinkError> {
        let missing = || Scope::global(project).missing(SceneId::KINDS, id.as_str());
        let index =
            self.names.scenes.find(id.as_str()).ok_or_else(|| LinkError::Missing(missing()))?;
        let (mut program, mut scene) = (self.clone(), self.scenes[index].clone());
        let mut quest = scene.quest.map(|quest| self.quests[quest].clone());
        program.stand_ins = cast_stand_ins(&mut scene, quest.as_mut(), &mut program.names);
        if let Some((index, quest)) = scene.quest.zip(quest) {
            program.quests.set(index, quest);
        }
        program.scenes.set(index, scene);
        Ok(Self { preview: Some(index), ..program })
    }

    /// The actors who play a scene when no event chooses them.
    pub fn usual_cast(&self, scene: SceneIx) -> impl Iterator<Item = ActorIx> {
        let scene = &self.scenes[scene];
        scene.cast.iter().filter_map(|role| match role.player? {
            ActorRef::Actor(actor) => Some(actor),
            ActorRef::Alias(alias) => self.quests[scene.quest?].aliases[alias].usual,
            _ => None,
        })
    }
}

fn translation<'a>(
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

fn cast_stand_ins(scene: &mut Scene, quest: Option<&mut Quest>, names: &mut Names) -> Vec<ActorIx> {
    let mut stand_ins = Vec::new();
    let mut add_stand_in = |role: &str| {
        let is_taken = |id: &str| names.actors.find(id).is_some();
        let id = if is_taken(role) { ids::make(role, role, is_taken) } else { role.to_owned() };
        *stand_ins.push_mut(names.actors.add(&id))
    };
    let mut aliases = quest.map(|quest| &mut quest.aliases);
    for alias in aliases.iter_mut().flat_map(|aliases| aliases.iter_mut()) {
        alias.usual = alias.usual.or(alias.preview);
    }
    for role in &mut scene.cast {
        match (role.player, &mut aliases) {
            (None, _) => role.player = Some(ActorRef::Actor(add_stand_in(&role.id))),
            (Some(ActorRef::Alias(alias)), Some(aliases)) if aliases[alias].usual.is_none() => {
                aliases[alias].usual = Some(add_stand_in(&role.id));
            }
            _ => {}
        }
    }
    stand_ins
}
