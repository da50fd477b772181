//! The edits behind the timeline's gestures. A cutscene grows to hold its clips, so its end never
//! cuts one off.

mod adding;
mod clips;
mod keys;
mod markers;
mod moves;
mod pasting;
mod ripple;
mod shots;
mod splitting;
mod time;
mod timing;

use std::collections::HashSet;

use greenroom_model::definitions::{CastMember, Cutscene, EasingCurve, SceneStep, VisualStep};
use greenroom_model::document::Value;
use greenroom_model::schema::value_of;
use greenroom_model::units::Ticks;
use greenroom_model::{Address, Edit, FilePath, Kind, Project};

use crate::{ChangeSet, IdAllocator, IdSuffixes, id_and_name_fields, rounded};
pub use adding::{Destination, Movement};
pub use clips::{Clip, ClipStep, Span, Track};
pub use markers::{MarkerHandle, remove_unused_markers};
pub use ripple::Ripple;
pub use shots::ShotChange;
pub use timing::{Edge, TimingPlan};

/// Builds the edits to one cutscene.
pub struct CutsceneOps<'a> {
    pub project: &'a Project,
    pub file: &'a FilePath,
    pub cutscene: &'a Cutscene,
    pub clips: Vec<Clip<'a>>,
    ripple: Ripple<'a>,
    id_suffixes: IdSuffixes,
}

/// A set of clips, as indices into [`CutsceneOps::clips`].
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

    /// The span from the earliest start of these clips to their latest end.
    pub fn extent(&self, chosen: &ClipSet) -> Option<Span> {
        chosen.iter().map(|clip| self.clips[*clip].span).reduce(Span::union)
    }

    /// The end of the last clip, which is the shortest that the cutscene can be.
    pub fn last_tick(&self) -> Ticks {
        self.clips.iter().map(|clip| clip.span.end).fold(Ticks::ONE, Ticks::max)
    }

    /// The end of the cutscene, or of a clip that runs past it.
    pub fn timeline_end(&self) -> Ticks {
        self.cutscene.duration_ticks.max(self.last_tick())
    }

    /// Sets the cutscene's length. The cutscene cannot end before its last clip.
    pub fn set_duration(&self, wanted: Ticks) -> ChangeSet {
        let duration = ticks(wanted.max(self.last_tick()));
        ChangeSet::new(
            "Change duration",
            vec![Edit::set(self.field(Cutscene::DURATION_TICKS), duration)],
        )
    }

    fn make_room_until(&self, end: Ticks) -> Option<Edit> {
        (end > self.cutscene.duration_ticks)
            .then(|| Edit::set(self.field(Cutscene::DURATION_TICKS), ticks(end)))
    }

    pub fn add_role(&self, name: &str, actor: &str) -> ChangeSet {
        let id = self.ids().for_name(Kind::Role, name);
        let fields =
            id_and_name_fields(&id, name).into_iter().chain([(CastMember::ACTOR, actor.into())]);
        ChangeSet::new(
            "Add role",
            vec![self.append(Cutscene::CAST, Value::record(CastMember::FORM.name, fields))],
        )
        .selecting(vec![self.item(id)])
    }

    /// Puts a role before the one at `gap`.
    pub fn move_role(&self, role: &str, gap: usize) -> ChangeSet {
        let before = self.cutscene.cast.get(gap).map(|next| next.id.to_string());
        let list = self.field(Cutscene::CAST).path;
        ChangeSet::new("Move role", vec![Edit::Move { item: self.item(role), list, before }])
    }

    /// The edits that go with a deletion. A deleted role's clips are removed, and its subtitles
    /// lose their speaker. With ripple, the gaps close.
    pub(super) fn before_deleting(&self, items: &[Address]) -> Vec<Edit> {
        let is_deleted = |id: &str| items.contains(&self.item(id));
        let deleted = self.clips_among(items);
        let mut edits = self.edits_for(&self.plan_delete(&deleted));
        for clip in self.clips.iter().filter(|clip| !is_deleted(clip.id)) {
            match clip.step {
                ClipStep::Staging(SceneStep::Shot { role, other: Some(other), .. })
                    if is_deleted(other.as_str()) && !is_deleted(role.as_str()) =>
                {
                    edits.push(Edit::unset(self.item(clip.id).field(SceneStep::OTHER)))
                }
                _ if !clip.role.is_some_and(|role| is_deleted(role.as_str())) => {}
                ClipStep::Visual(VisualStep::Subtitle { .. }) => {
                    edits.push(Edit::unset(self.item(clip.id).field(VisualStep::ROLE)))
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

fn curve_value(curve: EasingCurve) -> Value {
    value_of(&EasingCurve::with_handles(curve.handles().map(|handle| handle.map(rounded))))
}
