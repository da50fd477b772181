//! Ids linked to indices, so that a tick compares no strings.

use std::marker::PhantomData;
use std::sync::Arc;

use greenroom_model::{FileKind, Kind, Project};
use indexmap::IndexSet;

macro_rules! handles {
    ($($name:ident),*) => {$(
        /// An index into one of a program's tables.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        #[serde(transparent)]
        pub struct $name(u32);

        impl From<usize> for $name {
            fn from(index: usize) -> Self {
                Self(index as u32)
            }
        }

        impl From<$name> for usize {
            fn from(handle: $name) -> Self {
                handle.0 as usize
            }
        }
    )*};
}

handles!(
    ActorIx,
    CharacterIx,
    MapIx,
    MarkerIx,
    DoorIx,
    LightIx,
    RegionIx,
    SceneIx,
    QuestIx,
    CutsceneIx,
    StoryIx,
    VariableIx,
    FunctionIx,
    TriggerIx
);
// These indices count within one scene, quest or story.
handles!(RoleIx, AliasIx, PhaseIx, ActionIx, OptionIx, NodeIx);

/// The ids of one kind of thing, each with its index.
#[derive(Clone, Debug)]
pub struct Directory<H> {
    ids: Arc<IndexSet<Arc<str>>>,
    /// The ids that only one preview or one game has. Their indices come after the shared ones.
    added: Option<Box<IndexSet<Arc<str>>>>,
    handle: PhantomData<H>,
}

impl<H: From<usize> + Into<usize>> Directory<H> {
    fn of(project: &Project, kind: Kind) -> Self {
        project.symbols(kind, None).into_iter().map(|symbol| symbol.id).collect()
    }

    pub fn find(&self, id: &str) -> Option<H> {
        let added = || Some(self.ids.len() + self.added.as_ref()?.get_index_of(id)?);
        self.ids.get_index_of(id).or_else(added).map(H::from)
    }

    pub fn id(&self, handle: H) -> &Arc<str> {
        self.get(handle).expect("a handle comes from its directory")
    }

    /// Returns `None` for an index past the project's, such as that of the fallback map.
    pub fn get(&self, handle: H) -> Option<&Arc<str>> {
        let index = handle.into();
        self.ids.get_index(index).or_else(|| self.added.as_ref()?.get_index(index - self.ids.len()))
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (H, &Arc<str>)> {
        let added = self.added.as_ref().map_or(0, |added| added.len());
        (0..self.ids.len() + added).map(|index| (H::from(index), self.id(index.into())))
    }

    pub(crate) fn add(&mut self, id: &str) -> H {
        H::from(self.ids.len() + self.added.get_or_insert_default().insert_full(id.into()).0)
    }

    /// Whether the id was added, and so is not the project's.
    pub(crate) fn is_added(&self, handle: H) -> bool {
        handle.into() >= self.ids.len()
    }

    /// Gives the handle of an added id to a new id.
    pub(crate) fn reuse(&mut self, handle: H, id: &str) {
        let index = handle.into() - self.ids.len();
        _ = self.added.get_or_insert_default().replace_index(index, id.into());
    }
}

impl<H> Default for Directory<H> {
    fn default() -> Self {
        Self { ids: Arc::default(), added: None, handle: PhantomData }
    }
}

impl<H, T: Into<Arc<str>>> FromIterator<T> for Directory<H> {
    fn from_iter<I: IntoIterator<Item = T>>(ids: I) -> Self {
        let ids = Arc::new(ids.into_iter().map(Into::into).collect());
        Self { ids, added: None, handle: PhantomData }
    }
}

/// Every id of a project. Files and actors are in the order of their ids.
#[derive(Clone, Debug)]
pub struct Names {
    pub actors: Directory<ActorIx>,
    pub characters: Directory<CharacterIx>,
    pub maps: Directory<MapIx>,
    pub markers: Directory<MarkerIx>,
    pub doors: Directory<DoorIx>,
    pub lights: Directory<LightIx>,
    pub regions: Directory<RegionIx>,
    pub scenes: Directory<SceneIx>,
    pub quests: Directory<QuestIx>,
    pub cutscenes: Directory<CutsceneIx>,
    pub stories: Directory<StoryIx>,
    pub variables: Directory<VariableIx>,
    pub functions: Directory<FunctionIx>,
}

impl Names {
    pub(crate) fn map_of(&self, marker: MarkerIx) -> Option<MapIx> {
        self.maps.find(self.markers.id(marker).split_once('.')?.0)
    }

    pub(crate) fn of(project: &Project) -> Self {
        let variables =
            project.manifest().into_iter().flat_map(|manifest| manifest.variables.keys());
        Self {
            actors: Directory::of(project, Kind::Actor),
            characters: Directory::of(project, Kind::File(FileKind::Character)),
            maps: Directory::of(project, Kind::File(FileKind::Map)),
            markers: Directory::of(project, Kind::Marker),
            doors: Directory::of(project, Kind::Door),
            lights: Directory::of(project, Kind::Light),
            regions: Directory::of(project, Kind::Region),
            scenes: Directory::of(project, Kind::File(FileKind::Scene)),
            quests: Directory::of(project, Kind::File(FileKind::Quest)),
            cutscenes: Directory::of(project, Kind::File(FileKind::Cutscene)),
            stories: Directory::of(project, Kind::File(FileKind::Story)),
            variables: variables.map(|id| id.as_str()).collect(),
            functions: Directory::of(project, Kind::Function),
        }
    }
}
