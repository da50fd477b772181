//! What the timeline's gestures do to a cutscene. No clip is ever cut off by its end: the cutscene
//! grows to hold them.

mod adding;
mod clips;
mod landing;
mod markers;
mod ripple;
mod splitting;
mod timing;

use std::collections::HashSet;

use greenroom_model::definitions::{Cutscene, VisualStep};
use greenroom_model::document::Value;
use greenroom_model::units::Ticks;
use greenroom_model::{Address, Edit, FilePath, Kind, Project};

use crate::{ChangeSet, IdAllocator, IdSuffixes, id_and_name_fields};
pub use adding::{Destination, Movement};
pub use clips::{Clip, ClipStep, Span, Track};
pub use markers::{MarkerHandle, remove_unused_markers};
pub use ripple::Ripple;
pub use timing::{Edge, TimingPlan};

pub struct CutsceneOps<'a> {
    pub project: &'a Project,
    pub file: &'a FilePath,
    pub cutscene: &'a Cutscene,
    pub clips: Vec<Clip<'a>>,
    ripple: Ripple<'a>,
    id_suffixes: IdSuffixes,
}

/// Some of a cutter's clips, by position.
pub type ClipSet = HashSet<usize>;

impl<'a> CutsceneOps<'a> {
    /// `None` unless the file is a cutscene that can be read.
    pub fn new(project: &'a Project, file: &FilePath, ripple: Ripple<'a>) -> Option<Self> {
        let file = project.file(file)?;
        let cutscene = file.definition::<Cutscene>()?;
        Some(Self {
            project,
            file: file.path(),
            cutscene,
            clips: Clip::all(cutscene),
            ripple,
            id_suffixes: IdSuffixes::default(),
        })
    }

    #[must_use]
    pub fn with_id_suffixes(self, id_suffixes: IdSuffixes) -> Self {
        Self { id_suffixes, ..self }
    }

    fn ids(&self) -> IdAllocator<'a> {
        IdAllocator::new(self.project, self.file, self.id_suffixes)
    }

    pub fn item(&self, id: impl std::fmt::Display) -> Address {
        Address::item(self.file, id)
    }

    fn field(&self, name: &str) -> Address {
        Address::root(self.file).field(name)
    }

    fn append(&self, list: &str, item: Value) -> Edit {
        Edit::Insert { list: self.field(list), before: None, item: item.into() }
    }

    pub fn position(&self, id: &str) -> Option<usize> {
        self.clips.iter().position(|clip| clip.id == id)
    }

    /// The clips among some items.
    pub fn clips_among(&self, items: &[Address]) -> ClipSet {
        let own = items.iter().filter(|item| item.file == *self.file);
        let ids: HashSet<_> = own.filter_map(|item| item.path.item.as_deref()).collect();
        (0..self.clips.len()).filter(|clip| ids.contains(self.clips[*clip].id)).collect()
    }

    /// From the first tick of some clips to their last.
    pub fn extent(&self, chosen: &ClipSet) -> Option<Span> {
        chosen.iter().map(|clip| self.clips[*clip].span).reduce(Span::union)
    }

    /// The shortest that the cutscene can be.
    pub fn last_tick(&self) -> Ticks {
        self.clips.iter().map(|clip| clip.span.end).fold(Ticks::ONE, Ticks::max)
    }

    /// Its end, or that of a clip that runs past it.
    pub fn timeline_end(&self) -> Ticks {
        self.cutscene.duration_ticks.max(self.last_tick())
    }

    /// It stops at the last clip.
    pub fn set_duration(&self, wanted: Ticks) -> ChangeSet {
        let duration = ticks(wanted.max(self.last_tick()));
        ChangeSet::new("Change duration", vec![Edit::set(self.field("duration_ticks"), duration)])
    }

    fn make_room_until(&self, end: Ticks) -> Option<Edit> {
        (end > self.cutscene.duration_ticks)
            .then(|| Edit::set(self.field("duration_ticks"), ticks(end)))
    }

    pub fn add_role(&self, name: &str, actor: &str) -> ChangeSet {
        let id = self.ids().for_name(Kind::Role, name);
        let fields = id_and_name_fields(&id, name).into_iter().chain([("actor", actor.into())]);
        ChangeSet::new("Add role", vec![self.append("cast", Value::record("Role", fields))])
            .selecting(vec![self.item(id)])
    }

    /// Puts a role before the one at `gap`.
    pub fn move_role(&self, role: &str, gap: usize) -> ChangeSet {
        let before = self.cutscene.cast.get(gap).map(|next| next.id.to_string());
        let list = self.field("cast").path;
        ChangeSet::new("Move role", vec![Edit::Move { item: self.item(role), list, before }])
    }

    /// A role takes its clips with it, but leaves its subtitles to nobody. With ripple, the gaps close.
    pub(super) fn before_deleting(&self, items: &[Address]) -> Vec<Edit> {
        let goes = |id: &str| items.contains(&self.item(id));
        let going = self.clips_among(items);
        let mut edits = self.edits_for(&self.deleting(&going));
        for clip in self.clips.iter().filter(|clip| !goes(clip.id)) {
            match clip.step {
                _ if !clip.role.is_some_and(|role| goes(role.as_str())) => {}
                ClipStep::Visual(VisualStep::Subtitle { .. }) => {
                    edits.push(Edit::unset(self.item(clip.id).field("role")))
                }
                _ => edits.push(Edit::Remove { item: self.item(clip.id) }),
            }
        }
        edits
    }
}

fn ticks(count: Ticks) -> Value {
    f64::from(count.0).into()
}
