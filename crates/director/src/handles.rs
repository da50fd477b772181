//! Ids linked to indices, so that a tick compares no strings.

use std::marker::PhantomData;
use std::sync::Arc;

use greenroom_model::{FileKind, Kind, Project};
use indexmap::IndexSet;

macro_rules! handles {
    ($($name:ident),*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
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
    RegionIx,
    SceneIx,
    QuestIx,
    CutsceneIx,
    StoryIx,
    VariableIx
);
// Within one scene, quest or story.
handles!(RoleIx, AliasIx, PhaseIx, ActionIx, NodeIx);

/// The ids of one kind of thing, each with its handle.
#[derive(Clone, Debug)]
pub struct Directory<H> {
    ids: IndexSet<Arc<str>>,
    handle: PhantomData<H>,
}

impl<H: From<usize> + Into<usize>> Directory<H> {
    fn of(project: &Project, kind: Kind) -> Self {
        project.symbols(kind, None).into_iter().map(|symbol| symbol.id).collect()
    }

    pub fn find(&self, id: &str) -> Option<H> {
        self.ids.get_index_of(id).map(H::from)
    }

    pub fn id(&self, handle: H) -> &Arc<str> {
        &self.ids[handle.into()]
    }

    /// `None` for a handle beyond the project's, as that of the empty stage is.
    pub fn get(&self, handle: H) -> Option<&Arc<str>> {
        self.ids.get_index(handle.into())
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (H, &Arc<str>)> {
        self.ids.iter().enumerate().map(|(index, id)| (H::from(index), id))
    }

    pub(crate) fn add(&mut self, id: &str) -> H {
        H::from(self.ids.insert_full(id.into()).0)
    }
}

impl<H> Default for Directory<H> {
    fn default() -> Self {
        Self { ids: IndexSet::new(), handle: PhantomData }
    }
}

impl<H, T: Into<Arc<str>>> FromIterator<T> for Directory<H> {
    fn from_iter<I: IntoIterator<Item = T>>(ids: I) -> Self {
        Self { ids: ids.into_iter().map(Into::into).collect(), handle: PhantomData }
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
    pub regions: Directory<RegionIx>,
    pub scenes: Directory<SceneIx>,
    pub quests: Directory<QuestIx>,
    pub cutscenes: Directory<CutsceneIx>,
    pub stories: Directory<StoryIx>,
    pub variables: Directory<VariableIx>,
}

impl Names {
    pub(crate) fn of(project: &Project) -> Self {
        let variables =
            project.manifest().into_iter().flat_map(|manifest| manifest.variables.keys());
        Self {
            actors: Directory::of(project, Kind::Actor),
            characters: Directory::of(project, Kind::File(FileKind::Character)),
            maps: Directory::of(project, Kind::File(FileKind::Map)),
            markers: Directory::of(project, Kind::Marker),
            doors: Directory::of(project, Kind::Door),
            regions: Directory::of(project, Kind::Region),
            scenes: Directory::of(project, Kind::File(FileKind::Scene)),
            quests: Directory::of(project, Kind::File(FileKind::Quest)),
            cutscenes: Directory::of(project, Kind::File(FileKind::Cutscene)),
            stories: Directory::of(project, Kind::File(FileKind::Story)),
            variables: variables.map(|id| id.as_str()).collect(),
        }
    }
}
