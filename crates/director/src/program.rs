//! A project made ready to play: ids linked to indices, and lines to their text and length.

mod action;
mod awareness_pairs;
mod choice;
mod code;
mod cutscene;
mod function;
mod lines;
mod lock;
mod preview;
mod quest;
mod scene;
mod scene_table;
mod speakers;
mod story;
mod text;
mod trigger;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use greenroom_model::definitions::{self, Character, Manifest, Settings, Species};
use greenroom_model::ids::SceneId;
use greenroom_model::{
    FileKind, FilePath, FormerIds, Kind, Localization, Project, Symbol, did_you_mean,
};
use typed_index_collections::TiVec;

use crate::handles::{
    ActorIx, CharacterIx, CutsceneIx, DoorIx, FunctionIx, Names, QuestIx, SceneIx, StoryIx,
    TriggerIx, VariableIx,
};
use crate::{Comment, PatchedTable, Value};
pub(crate) use action::{Action, ActionKind};
pub(crate) use awareness_pairs::NamedPair;
pub(crate) use choice::{Choice, ChoiceOption, Next};
pub use code::{ActorRef, Condition, Dependency, Expression, Instruction, Linker};
pub(crate) use cutscene::{
    CameraMove, Caption, Cutscene, CutsceneEvent, OnMarker, RoleStep, Span, Timed,
};
pub(crate) use function::Function;
pub(crate) use lines::{Line, Speech};
use lock::Lock;
pub(crate) use quest::{Quest, Stage};
pub(crate) use scene::{Role, Scene};
pub(crate) use story::{NodeGroup, NodeKind, Story};
pub(crate) use text::TextPart;
pub(crate) use trigger::{Trigger, TriggerEvent};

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
    /// The id that tells this project's saves from those of other projects.
    pub project_id: Option<Arc<str>>,
    pub former_ids: Arc<FormerIds>,
    pub player: Option<ActorIx>,
    pub preview: Option<SceneIx>,
    /// The actors that exist only for the preview, and are on no map.
    pub stand_ins: Vec<ActorIx>,
    /// Each role that a stand-in plays.
    stand_in_roles: Vec<(ActorIx, Symbol)>,
    /// The language that is played, or `None` for the lines as written.
    language: Option<Arc<str>>,
    /// The names of the actors who have one besides their id.
    pub(crate) actor_names: Arc<BTreeMap<ActorIx, Arc<str>>>,
    pub(crate) variables: Arc<TiVec<VariableIx, Value>>,
    pub(crate) scenes: PatchedTable<SceneIx, Scene>,
    pub(crate) quests: PatchedTable<QuestIx, Quest>,
    /// The quests that run from the first moment.
    pub(crate) opening_quests: Arc<[QuestIx]>,
    pub(crate) cutscenes: Arc<TiVec<CutsceneIx, Cutscene>>,
    pub(crate) stories: Arc<TiVec<StoryIx, Story>>,
    /// Every trigger, in the order in which they are tried.
    pub(crate) triggers: Arc<TiVec<TriggerIx, Trigger>>,
    /// The triggers that are always active.
    pub(crate) map_triggers: Arc<[TriggerIx]>,
    pub(crate) functions: Arc<TiVec<FunctionIx, Function>>,
    pub(crate) barks: Arc<BTreeMap<(CharacterIx, Comment), Speech>>,
    /// The characters that are not people.
    pub(crate) beasts: Arc<BTreeSet<CharacterIx>>,
    pub(crate) named_pairs: Arc<[NamedPair]>,
    pub(crate) locks: Arc<BTreeMap<DoorIx, Lock>>,
    /// The doors that lead to no marker.
    pub(crate) doorways: Arc<BTreeSet<DoorIx>>,
}

impl Program {
    /// Links a project. A scene, quest or cutscene with errors is linked as one that refuses to
    /// start. `language` is the translation to play, or `None` for the lines as written.
    pub fn link(project: &Project, language: Option<&str>) -> Result<Self, LinkError> {
        let manifest_file = project.file(&FilePath::project()).ok_or(LinkError::BrokenManifest)?;
        let manifest =
            manifest_file.valid_definition::<Manifest>().ok_or(LinkError::BrokenManifest)?;
        let names = Names::of(project);
        let (code, localization) =
            (language, language.map(|code| localize(project, code)).transpose()?);
        let dub_folders = localization.as_ref().map(Localization::dub_folders).unwrap_or_default();
        let language = localization
            .as_ref()
            .map(|localization| lines::Language { localization, dub_folders: &dub_folders });
        let program = Self {
            settings: manifest.settings.clone(),
            project_id: manifest.project_id.as_deref().map(Arc::from),
            former_ids: FormerIds::of(project).into(),
            player: names.actors.find(definitions::Actor::PLAYER),
            preview: None,
            stand_ins: Vec::new(),
            stand_in_roles: Vec::new(),
            language: code.map(Arc::from),
            actor_names: Arc::new(speakers::actor_names(project, &names, language)),
            variables: Arc::new(manifest.variables.values().map(Value::from).collect()),
            // Code may name the phases of any scene, so all are outlined before one is linked.
            scenes: scene_table::outlines(project),
            quests: TiVec::new().into(),
            opening_quests: Arc::default(),
            cutscenes: Arc::default(),
            stories: Arc::default(),
            triggers: Arc::default(),
            map_triggers: Arc::default(),
            functions: Arc::default(),
            barks: Arc::default(),
            beasts: Arc::default(),
            named_pairs: Arc::default(),
            locks: Arc::default(),
            doorways: Arc::new(lock::doorways(project, &names)),
            names,
        };
        let linker = |file| Linker::of_file(&program, project, file);
        let scenes = scene_table::link(&program, project, language);
        let mut quests: TiVec<_, _> = project
            .files_of(FileKind::Quest)
            .map(|file| Quest::link(&linker(file), language))
            .collect();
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
        for (scene, quest) in scene_table::opening_scenes(&scenes, &program.names, project) {
            let quest: &mut Quest = &mut quests[quest];
            quest.opening_scenes.push(scene);
        }
        let mut triggers = TiVec::new();
        let mut add_triggers = |file, quest| -> Arc<[TriggerIx]> {
            let own = Trigger::all_in(&linker(file), quest);
            own.into_iter().map(|trigger| triggers.push_and_get_key(trigger)).collect()
        };
        for (file, (index, quest)) in
            project.files_of(FileKind::Quest).zip(quests.iter_mut_enumerated())
        {
            quest.triggers = add_triggers(file, Some(index));
        }
        let maps = project.files_of(FileKind::Map);
        let map_triggers = maps.flat_map(|file| add_triggers(file, None).to_vec()).collect();
        let opening_quests = quests.iter_enumerated().filter(|(_, quest)| quest.starts_running);
        Ok(Self {
            opening_quests: opening_quests.map(|(quest, _)| quest).collect(),
            named_pairs: project
                .files()
                // A scene that asks about awareness is never packed.
                .filter(|file| file.packed().is_none())
                .flat_map(|file| NamedPair::all_in(&linker(file)))
                .collect(),
            locks: Arc::new(
                project
                    .files_of(FileKind::Map)
                    .flat_map(|file| Lock::all_in(&linker(file)))
                    .collect(),
            ),
            scenes,
            quests: quests.into(),
            cutscenes: Arc::new(cutscenes),
            stories: Arc::new(stories),
            triggers: Arc::new(triggers),
            map_triggers,
            functions: Arc::new(
                manifest
                    .functions
                    .iter()
                    .map(|own| Function::link(own, &linker(manifest_file)))
                    .collect(),
            ),
            barks: Arc::new(barks),
            beasts: Arc::new(beasts),
            ..program
        })
    }

    /// The actors who play a scene when no event chooses them.
    pub fn usual_cast(&self, scene: SceneIx) -> impl Iterator<Item = ActorIx> {
        let scene = &self.scenes[scene];
        scene.cast.iter().filter_map(|role| self.usual_player(scene, role))
    }

    fn usual_player(&self, scene: &Scene, role: &Role) -> Option<ActorIx> {
        match role.player? {
            ActorRef::Actor(actor) => Some(actor),
            ActorRef::Alias(alias) => self.quests[scene.quest?].aliases[alias].usual,
            _ => None,
        }
    }

    /// How a cue names an actor: by its id, or as `scene.role` if it is a stand-in.
    pub fn name_in_cues(&self, actor: ActorIx) -> &str {
        match self.stand_in_roles.iter().find(|(stand_in, _)| *stand_in == actor) {
            Some((_, role)) => &role.id,
            None => self.names.actors.id(actor),
        }
    }
}

fn localize<'a>(project: &'a Project, code: &str) -> Result<Localization<'a>, LinkError> {
    let localization = project.localization(code);
    if !localization.exists() {
        let known = project.symbols(Kind::File(FileKind::Translation), None);
        let hint = did_you_mean(code, known.into_iter().map(|symbol| symbol.id));
        return Err(LinkError::Missing(format!("there is no translation text/{code}.csv{hint}")));
    }
    if let Some(file) = localization.files().iter().find(|file| !file.is_decoded()) {
        let path = file.path();
        return Err(LinkError::Missing(format!("{path} cannot be read; `check` says why")));
    }
    Ok(localization)
}
