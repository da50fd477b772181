//! Adds clips. Any marker that a new clip needs is added too, so the clip plays at once.

use glam::DVec2;
use greenroom_director::cutscene::{CutsceneSampler, Frame, Scenery};
use greenroom_model::definitions::{
    Cutscene, Easing, Map, ScenePlace, SceneStep, ShotAngle, VisualStep,
};
use greenroom_model::document::Value;
use greenroom_model::ids::{RoleId, without_suffix};
use greenroom_model::schema::{Form, ID};
use greenroom_model::units::{Seconds, Ticks};
use greenroom_model::{Edit, Kind};

use super::markers::MarkerBuilder;
use super::{ClipStep, CutsceneOps, Span, Track, ticks};
use crate::{ChangeSet, IdAllocator};

const DEFAULT_LENGTH: Ticks = Ticks(40);
const CAMERA_LENGTH: Ticks = Ticks(80);
const FADE_LENGTH: Ticks = Ticks(20);
const BLACK: f64 = 1000.0;
/// How far a new marker lies from the camera or the role, in metres.
const NEW_MARKER_OFFSET: DVec2 = DVec2::new(4.0, 0.0);
/// The speed that decides a new walk's length, in metres a second.
const WALKING_SPEED: f64 = 1.4;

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
    /// A sampler of the cutscene as it is now. Muted tracks are included.
    pub(super) fn sampler(&self) -> Result<CutsceneSampler, String> {
        CutsceneSampler::new(self.project, self.file.id(), None).map_err(|error| error.to_string())
    }

    /// The span of a new clip. The clip is shortened to end with the cutscene, if at least half of
    /// it remains.
    fn fitted_span(&self, start: Ticks, length: Ticks) -> Span {
        let left = self.cutscene.duration_ticks - start;
        Span::lasting(start, if left + left >= length { length.min(left) } else { length })
    }

    /// Adds a clip, after the edits in `needs`. An instant clip has an empty span.
    pub(super) fn add(
        &self,
        form: &Form,
        name: &str,
        span: Span,
        own: Fields<'_>,
        needs: Vec<Edit>,
    ) -> ChangeSet {
        let mut ids = self.ids();
        for edit in &needs {
            if let Edit::Insert { list, item, .. } = edit
                && list.file == *self.file
                && let Some(Value::Text(id)) = item.value().field(ID)
            {
                ids.keep_or_generate(Kind::Place, id);
            }
        }
        let id = ids.for_name(Kind::Step, name);
        let length =
            (span.start < span.end).then(|| (SceneStep::DURATION_TICKS, ticks(span.length())));
        let timing = [(ID, id.as_str().into()), (SceneStep::AT_TICKS, ticks(span.start))];
        let step = Value::record(form.name, timing.into_iter().chain(length).chain(own));
        let is_visual = form.type_name == VisualStep::CAMERA_FORM.type_name;
        let list = if is_visual { Cutscene::TIMELINE } else { Cutscene::STAGING };
        // Steps are kept in order of time, so that the file reads as it plays.
        let later =
            self.clips.iter().find(|clip| clip.list() == list && clip.span.start > span.start);
        let insertion = Edit::Insert {
            list: self.field(list),
            before: later.map(|clip| clip.id.to_owned()),
            item: step.into(),
        };
        let edits = needs.into_iter().chain(self.make_room_until(span.end)).chain([insertion]);
        ChangeSet::new(format!("Add {}", form.name.to_lowercase()), edits.collect())
            .selecting(vec![self.item(id)])
    }

    /// Adds a camera move that continues from the move before it and leads into the move after it.
    pub fn add_camera(&self, tick: Ticks) -> Result<ChangeSet, String> {
        let mut moves: Vec<_> =
            self.clips.iter().filter(|clip| clip.track == Track::Camera).collect();
        moves.sort_by_key(|clip| clip.span);
        let start = moves.iter().fold(tick, |start, clip| {
            if clip.span.start <= start { start.max(clip.span.end) } else { start }
        });
        let (earlier, later) =
            moves.split_at(moves.partition_point(|clip| clip.span.start <= start));
        let mut span = self.fitted_span(start, CAMERA_LENGTH);
        span.end = later.first().map_or(span.end, |next| span.end.min(next.span.start));
        let ends = |step: ClipStep<'_>| match step {
            ClipStep::Visual(VisualStep::Camera { from, to, .. }) => {
                Some([from.clone(), to.clone()])
            }
            _ => None,
        };
        let sampler = self.sampler()?;
        let camera = sampler.instance().moving_camera(start.0.into());
        let camera = camera.unwrap_or_else(|| sampler.instance().frame(start.0.into()).camera);
        let mut builder = MarkerBuilder::new(self.project, self.id_suffixes);
        let map = builder.map(sampler.instance().map_id(camera.pose.map));
        let under_eye = camera.view.eye.truncate();
        let mut mark = |by| builder.add_marker(&map, "camera", under_eye + by, Some(camera.into()));
        let from = match earlier.last().and_then(|clip| ends(clip.step)) {
            Some([_, to]) => to.to_string(),
            None if later.is_empty() => mark(DVec2::ZERO),
            None => mark(-NEW_MARKER_OFFSET),
        };
        let next = later.first().and_then(|clip| ends(clip.step)).map(|[from, _]| from.to_string());
        let to = next.filter(|next| *next != from).unwrap_or_else(|| mark(NEW_MARKER_OFFSET));
        let own = vec![
            (VisualStep::FROM, from.into()),
            (VisualStep::TO, to.into()),
            (VisualStep::EASING, Value::of(&Easing::Smooth)),
        ];
        Ok(self.add(&VisualStep::CAMERA_FORM, "camera", span, own, builder.edits))
    }

    /// Adds a fade. A fade near the start or the end of the cutscene snaps to it.
    pub fn add_fade(&self, tick: Ticks, to_black: bool) -> ChangeSet {
        let last_start = self.cutscene.duration_ticks - FADE_LENGTH;
        let start = match to_black {
            true if tick < self.cutscene.duration_ticks => tick.min(last_start),
            false if tick < FADE_LENGTH => Ticks::ZERO,
            _ => tick,
        };
        let (name, from, to) =
            if to_black { ("fade out", 0.0, BLACK) } else { ("fade in", BLACK, 0.0) };
        let own =
            vec![(VisualStep::FROM_PERMILLE, from.into()), (VisualStep::TO_PERMILLE, to.into())];
        self.add(
            &VisualStep::FADE_FORM,
            name,
            self.fitted_span(start, FADE_LENGTH),
            own,
            Vec::new(),
        )
    }

    /// Adds a subtitle that lasts as long as its words take to say.
    pub fn add_subtitle(&self, tick: Ticks, text: &str) -> ChangeSet {
        let speech =
            self.project.manifest().map(|own| own.settings.speech.clone()).unwrap_or_default();
        let length = speech.length_of(text).ticks().max(speech.reading_time(text));
        self.add(
            &VisualStep::SUBTITLE_FORM,
            text,
            Span::lasting(tick, length),
            vec![(VisualStep::TEXT, text.into())],
            Vec::new(),
        )
    }

    /// Adds a medium shot at eye level, of a role who talks to the nearest other role.
    pub fn add_shot(&self, tick: Ticks, role: &RoleId) -> ChangeSet {
        let mut own = vec![
            (SceneStep::ROLE, role.as_str().into()),
            (SceneStep::ANGLE, Value::of(&ShotAngle::EyeLevel)),
        ];
        own.extend(self.nearest_role(role, tick).map(|other| (SceneStep::OTHER, other.into())));
        self.add(
            &SceneStep::SHOT_FORM,
            &format!("shot of {role}"),
            self.fitted_span(tick, DEFAULT_LENGTH),
            own,
            Vec::new(),
        )
    }

    pub fn add_animation(&self, tick: Ticks, role: &RoleId, clip: &str) -> ChangeSet {
        let own = vec![(SceneStep::ROLE, role.as_str().into()), (SceneStep::CLIP, clip.into())];
        self.add(
            &SceneStep::ANIMATE_FORM,
            clip,
            self.fitted_span(tick, DEFAULT_LENGTH),
            own,
            Vec::new(),
        )
        .named("Add animation")
    }

    pub fn add_show(&self, tick: Ticks, role: &RoleId, visible: bool) -> ChangeSet {
        let name = format!("{} {role}", if visible { "show" } else { "hide" });
        let own =
            vec![(SceneStep::ROLE, role.as_str().into()), (SceneStep::VISIBLE, visible.into())];
        self.add(&SceneStep::SHOW_FORM, &name, Span::lasting(tick, Ticks::ZERO), own, Vec::new())
            .named(if visible { "Show role" } else { "Hide role" })
    }

    pub fn add_signal(&self, tick: Ticks, signal: &str) -> ChangeSet {
        let own = vec![(SceneStep::SIGNAL, signal.into())];
        self.add(&SceneStep::SIGNAL_FORM, signal, Span::lasting(tick, Ticks::ZERO), own, Vec::new())
    }

    pub fn add_sound(&self, tick: Ticks, audio: &str) -> ChangeSet {
        let own = vec![(SceneStep::AUDIO, audio.into())];
        self.add(&SceneStep::SOUND_FORM, "sound", Span::lasting(tick, Ticks::ZERO), own, Vec::new())
    }

    /// Adds a clip that sends or turns a role. A walk goes round walls, and its length follows from
    /// its distance.
    pub fn add_movement(
        &self,
        movement: Movement,
        tick: Ticks,
        role: &RoleId,
        destination: &Destination,
    ) -> Result<ChangeSet, String> {
        let sampler = self.sampler()?;
        let Frame { cast, camera, .. } = sampler.instance().frame(tick.0.into());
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
                let map = builder.map(sampler.instance().map_id(here.map));
                let marker = builder.add_named_marker(&map, name, here.at + NEW_MARKER_OFFSET);
                (self.place(&mut builder, &mut ids, &marker), Some(here.at + NEW_MARKER_OFFSET))
            }
        };
        let map =
            sampler.instance().map_id(here.map).and_then(|id| self.project.definition::<Map>(id));
        let on_foot = goal.map(|goal| {
            let way = map.and_then(|map| Scenery::walk(map, here.at, goal));
            let way = way.unwrap_or_else(|| vec![here.at, goal]);
            let metres: f64 = way.array_windows().map(|[from, to]| from.distance(*to)).sum();
            Seconds(metres / WALKING_SPEED).ticks()
        });
        let walk = self.fitted_span(tick, on_foot.unwrap_or(DEFAULT_LENGTH).max(FADE_LENGTH));
        let instant = Span::lasting(tick, Ticks::ZERO);
        let (form, field, span, undo_name) = match movement {
            Movement::Walk => (SceneStep::WALK_FORM, SceneStep::PLACE, walk, "Add walk"),
            Movement::Put => (SceneStep::PUT_FORM, SceneStep::PLACE, instant, "Place role"),
            Movement::Face => (SceneStep::FACE_FORM, SceneStep::TOWARD, instant, "Turn role"),
        };
        let mut own = vec![(SceneStep::ROLE, role.as_str().into()), (field, place.as_str().into())];
        own.extend((movement == Movement::Walk).then(|| (SceneStep::AROUND_WALLS, true.into())));
        let name = format!("{} {}", form.name, without_suffix(&place));
        Ok(self.add(&form, &name, span, own, builder.edits).named(undo_name))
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
        let place = Value::record(
            ScenePlace::FORM.name,
            [(ID, id.as_str().into()), (ScenePlace::MARKER, marker.into())],
        );
        builder.edits.push(self.append(Cutscene::PLACES, place));
        id
    }
}
