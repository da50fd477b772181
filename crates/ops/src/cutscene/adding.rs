//! New clips. Each works as it is: what it needs on the map is made along with it.

use glam::DVec2;
use greenroom_director::cutscene::{CutsceneSampler, Frame};
use greenroom_model::definitions::{SceneStep, VisualStep};
use greenroom_model::document::Value;
use greenroom_model::ids::{RoleId, without_suffix};
use greenroom_model::units::{Seconds, Ticks};
use greenroom_model::{Edit, Kind};

use super::markers::MarkerBuilder;
use super::{ClipStep, CutsceneOps, Span, Track, ticks};
use crate::{ChangeSet, IdAllocator};

const USUAL_LENGTH: Ticks = Ticks(40);
const CAMERA_LENGTH: Ticks = Ticks(80);
const FADE_LENGTH: Ticks = Ticks(20);
const BLACK: f64 = 1000.0;
/// How far a new end lies from where the camera or the role is, in metres.
const STRIDE: DVec2 = DVec2::new(4.0, 0.0);
/// In metres a second.
const WALKING_PACE: f64 = 1.4;

/// Where a role is sent or turned.
#[derive(Clone, Debug)]
pub enum Destination {
    /// A place or a role that the cutscene has.
    Existing(String),
    Marker(String),
    /// The name of a marker to make.
    NewMarker(String),
}

/// A kind of clip that sends or turns a role to a [`Destination`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Movement {
    Walk,
    Put,
    Face,
}

type Fields<'a> = Vec<(&'a str, Value)>;

impl CutsceneOps<'_> {
    /// Of the project as it is now, whatever tracks are muted.
    pub(super) fn screening(&self) -> Result<CutsceneSampler, String> {
        CutsceneSampler::new(self.project, self.file.id(), None).map_err(|error| error.to_string())
    }

    /// It ends with the cutscene, if that leaves it at least half.
    fn fitting(&self, start: Ticks, length: Ticks) -> Span {
        let left = self.cutscene.duration_ticks - start;
        Span::lasting(start, if left + left >= length { length.min(left) } else { length })
    }

    /// `needs` come before the clip itself. An instant's span has no length.
    fn add(
        &self,
        form: &str,
        name: &str,
        span: Span,
        own: Fields<'_>,
        needs: Vec<Edit>,
    ) -> ChangeSet {
        let mut ids = self.ids();
        for edit in &needs {
            if let Edit::Insert { list, item, .. } = edit
                && list.file == *self.file
                && let Some(Value::Text(id)) = item.value().field("id")
            {
                ids.keep_or_generate(Kind::Place, id);
            }
        }
        let id = ids.for_name(Kind::Step, name);
        let length = (span.start < span.end).then(|| ("duration_ticks", ticks(span.length())));
        let timing = [("id", id.as_str().into()), ("at_ticks", ticks(span.start))];
        let step = Value::record(form, timing.into_iter().chain(length).chain(own));
        let is_visual = ["Camera", "Fade", "Subtitle"].contains(&form);
        let list = if is_visual { "timeline" } else { "staging" };
        // In the order of time, so that the file reads as it plays.
        let later =
            self.clips.iter().find(|clip| clip.list() == list && clip.span.start > span.start);
        let insertion = Edit::Insert {
            list: self.field(list),
            before: later.map(|clip| clip.id.to_owned()),
            item: step.into(),
        };
        let edits = needs.into_iter().chain(self.make_room_until(span.end)).chain([insertion]);
        ChangeSet::new(format!("Add {}", form.to_lowercase()), edits.collect())
            .selecting(vec![self.item(id)])
    }

    /// It goes on from the move before it, and leads into the one after it.
    pub fn add_camera(&self, tick: Ticks) -> Result<ChangeSet, String> {
        let mut moves: Vec<_> =
            self.clips.iter().filter(|clip| clip.track == Track::Camera).collect();
        moves.sort_by_key(|clip| clip.span);
        let start = moves.iter().fold(tick, |start, clip| {
            if clip.span.start <= start { start.max(clip.span.end) } else { start }
        });
        let (earlier, later) =
            moves.split_at(moves.partition_point(|clip| clip.span.start <= start));
        let mut span = self.fitting(start, CAMERA_LENGTH);
        span.end = later.first().map_or(span.end, |next| span.end.min(next.span.start));
        let ends = |step: ClipStep<'_>| match step {
            ClipStep::Visual(VisualStep::Camera { from, to, .. }) => {
                Some([from.clone(), to.clone()])
            }
            _ => None,
        };
        let screening = self.screening()?;
        let camera = screening.instance().moving_camera(start.0.into());
        let camera = camera.unwrap_or_else(|| screening.instance().frame(start.0.into()).camera);
        let mut builder = MarkerBuilder::new(self.project, self.id_suffixes);
        let map = builder.map(screening.instance().map_id(camera.pose.map));
        let mut mark = |by| builder.mark(&map, "camera", camera.pose.at + by, Some(camera.into()));
        let from = match earlier.last().and_then(|clip| ends(clip.step)) {
            Some([_, to]) => to.to_string(),
            None if later.is_empty() => mark(DVec2::ZERO),
            None => mark(-STRIDE),
        };
        let next = later.first().and_then(|clip| ends(clip.step)).map(|[from, _]| from.to_string());
        let to = next.filter(|next| *next != from).unwrap_or_else(|| mark(STRIDE));
        let own = vec![
            ("from", from.into()),
            ("to", to.into()),
            ("easing", Value::Word("Smooth".into())),
        ];
        Ok(self.add("Camera", "camera", span, own, builder.edits))
    }

    /// Near the start or the end of the cutscene, it goes right there.
    pub fn add_fade(&self, tick: Ticks, to_black: bool) -> ChangeSet {
        let last_start = self.cutscene.duration_ticks - FADE_LENGTH;
        let start = match to_black {
            true if tick < self.cutscene.duration_ticks => tick.min(last_start),
            false if tick < FADE_LENGTH => Ticks::ZERO,
            _ => tick,
        };
        let (name, from, to) =
            if to_black { ("fade out", 0.0, BLACK) } else { ("fade in", BLACK, 0.0) };
        let own = vec![("from_permille", from.into()), ("to_permille", to.into())];
        self.add("Fade", name, self.fitting(start, FADE_LENGTH), own, Vec::new())
    }

    /// It lasts as long as the words take to say.
    pub fn add_subtitle(&self, tick: Ticks, text: &str) -> ChangeSet {
        let speech =
            self.project.manifest().map(|own| own.settings.speech.clone()).unwrap_or_default();
        let length = speech.length_of(text).ticks().max(speech.reading_time(text));
        self.add(
            "Subtitle",
            text,
            Span::lasting(tick, length),
            vec![("text", text.into())],
            Vec::new(),
        )
    }

    pub fn add_shot(&self, tick: Ticks, role: &RoleId) -> ChangeSet {
        let own = vec![("role", role.as_str().into())];
        self.add(
            "Shot",
            &format!("shot of {role}"),
            self.fitting(tick, USUAL_LENGTH),
            own,
            Vec::new(),
        )
    }

    pub fn add_animation(&self, tick: Ticks, role: &RoleId, clip: &str) -> ChangeSet {
        let own = vec![("role", role.as_str().into()), ("clip", clip.into())];
        self.add("Animate", clip, self.fitting(tick, USUAL_LENGTH), own, Vec::new())
    }

    pub fn add_show(&self, tick: Ticks, role: &RoleId, visible: bool) -> ChangeSet {
        let name = format!("{} {role}", if visible { "show" } else { "hide" });
        let own = vec![("role", role.as_str().into()), ("visible", visible.into())];
        self.add("Show", &name, Span::lasting(tick, Ticks::ZERO), own, Vec::new())
    }

    pub fn add_signal(&self, tick: Ticks, signal: &str) -> ChangeSet {
        let own = vec![("signal", signal.into())];
        self.add("Signal", signal, Span::lasting(tick, Ticks::ZERO), own, Vec::new())
    }

    pub fn add_sound(&self, tick: Ticks, audio: &str) -> ChangeSet {
        let own = vec![("audio", audio.into())];
        self.add("Sound", "sound", Span::lasting(tick, Ticks::ZERO), own, Vec::new())
    }

    /// A walk takes as long as it would on foot.
    pub fn add_movement(
        &self,
        movement: Movement,
        tick: Ticks,
        role: &RoleId,
        destination: &Destination,
    ) -> Result<ChangeSet, String> {
        let screening = self.screening()?;
        let Frame { cast, camera, .. } = screening.instance().frame(tick.0.into());
        let figure = cast.iter().find(|figure| *figure.role == *role.as_str());
        let here = figure.map_or(camera.pose, |figure| figure.pose);
        let mut builder = MarkerBuilder::new(self.project, self.id_suffixes);
        let mut ids = self.ids();
        let located = |marker: &str| self.marker(&marker.into()).map(|(_, marker)| marker.at.0);
        let (place, goal) = match destination {
            Destination::Existing(id) => {
                let place = self.cutscene.places.iter().find(|place| place.id.as_str() == id);
                (id.clone(), place.and_then(|place| located(place.marker.as_str())))
            }
            Destination::Marker(marker) => {
                (self.place(&mut builder, &mut ids, marker), located(marker))
            }
            Destination::NewMarker(name) => {
                let map = builder.map(screening.instance().map_id(here.map));
                let marker = builder.mark_as(&map, name, here.at + STRIDE);
                (self.place(&mut builder, &mut ids, &marker), Some(here.at + STRIDE))
            }
        };
        let on_foot = goal.map(|goal| Seconds(goal.distance(here.at) / WALKING_PACE).ticks());
        let walk = self.fitting(tick, on_foot.unwrap_or(USUAL_LENGTH).max(FADE_LENGTH));
        let instant = Span::lasting(tick, Ticks::ZERO);
        let (form, field, span) = match movement {
            Movement::Walk => (SceneStep::WALK_FORM.name, SceneStep::PLACE, walk),
            Movement::Put => (SceneStep::PUT_FORM.name, SceneStep::PLACE, instant),
            Movement::Face => (SceneStep::FACE_FORM.name, SceneStep::TOWARD, instant),
        };
        let own = vec![("role", role.as_str().into()), (field, place.as_str().into())];
        Ok(self.add(form, &format!("{form} {}", without_suffix(&place)), span, own, builder.edits))
    }

    /// Gives a marker a place in the cutscene, and returns that place's id.
    pub(super) fn place(
        &self,
        builder: &mut MarkerBuilder<'_>,
        ids: &mut IdAllocator<'_>,
        marker: &str,
    ) -> String {
        let id = ids
            .keep_or_generate(Kind::Place, marker.split_once('.').map_or(marker, |(_, own)| own));
        let place = Value::record("Place", [("id", id.as_str().into()), ("marker", marker.into())]);
        builder.edits.push(self.append("places", place));
        id
    }
}
