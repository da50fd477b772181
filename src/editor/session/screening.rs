//! The cutscene at hand: what the transport and the timeline's keys do to it.

use std::collections::HashMap;

use egui::Context;
use greenroom_model::definitions::Cutscene;
use greenroom_model::units::Ticks;
use greenroom_model::{Address, FileKind, FilePath, ProjectFile};
use greenroom_rehearsal::Screening;

use super::Session;
use crate::editor::command::Command;
use crate::editor::compose::cutscene::{Chosen, Cutter, Ripple, Span};
use crate::editor::dock::Pane;
use crate::editor::playback::Playback;
use crate::editor::projector::{Control, Print, Projection, Projector};
use crate::editor::selection::Selection;
use crate::editor::view::Change;

#[derive(Default)]
pub struct Booth {
    projectors: HashMap<FilePath, Projector>,
    /// The cutscene whose timeline is in front.
    at_hand: Option<FilePath>,
    /// The cutscene that the run is showing.
    live: Option<Print>,
    /// The map to which the view has last followed the camera.
    followed: Option<String>,
}

impl Booth {
    pub fn at_hand(&self) -> Option<&FilePath> {
        self.at_hand.as_ref()
    }

    pub fn projector(&self, file: &FilePath) -> Option<&Projector> {
        self.projectors.get(file)
    }

    pub fn ripple(&self, file: &FilePath) -> Ripple<'_> {
        self.projector(file).map_or(Ripple::Off, Projector::ripple)
    }

    /// What a run is showing or, with no run, the cutscene at hand.
    pub fn projection(&self, playback: Option<&Playback>) -> Option<Projection<'_>> {
        match playback {
            Some(playback) => {
                let (_, tick) = playback.run().simulation().director().showing()?;
                Some(self.live.as_ref()?.at(f64::from(tick.0) + playback.fraction_of_a_tick()))
            }
            None => self.projector(self.at_hand.as_ref()?)?.projection(),
        }
    }

    fn follow_the_run(&mut self, playback: Option<&Playback>) {
        let showing = playback.and_then(|playback| {
            Some((playback.run().simulation().director().showing()?.0, playback.run().project()))
        });
        let Some((reel, project)) = showing else { return self.live = None };
        if !self.live.as_ref().is_some_and(|live| live.screening.reel().is_same(&reel)) {
            self.live = Some(Print::of(Screening::of(reel, project), project));
        }
    }
}

impl Session {
    /// A scene that is in sight beside it comes first only while it is being worked on. While
    /// another view has the window, the cutscene that was at hand stays so.
    fn cutscene_in_front(&self) -> Option<FilePath> {
        let is_cutscene = |file: &&FilePath| {
            self.project().file(file).is_some_and(|file| file.definition::<Cutscene>().is_some())
        };
        let worked_on = self.dock.visible_files().find(|file| Some(*file) == self.selection.file());
        match worked_on {
            Some(file) if file.kind() == FileKind::Scene => None,
            _ => worked_on
                .filter(is_cutscene)
                .or_else(|| self.dock.visible_files().find(is_cutscene))
                .or_else(|| {
                    self.booth.at_hand().filter(|_| self.dock.is_one_alone()).filter(is_cutscene)
                })
                .cloned(),
        }
    }

    pub(super) fn keep_screening(&mut self, ctx: &Context) {
        let (in_front, project) = (self.cutscene_in_front(), self.history.project());
        let language = self.language().map(str::to_owned);
        self.booth.follow_the_run(self.playback.as_ref());
        if let Some(file) = &in_front {
            self.booth
                .projectors
                .entry(file.clone())
                .or_default()
                .update(ctx, project, file, self.speed, language);
        }
        if self.booth.at_hand != in_front {
            if let Some(left) = self.projector_mut() {
                left.control(Control::Seek(left.tick()));
            }
            match &in_front {
                Some(file) => self.dock.show_with(Pane::Viewer, &Pane::File(file.clone())),
                None => self.dock.close(|pane| *pane == Pane::Viewer),
            }
            (self.booth.at_hand, self.booth.followed) = (in_front, None);
        }
        self.booth.projectors.retain(|file, projector| {
            if !self.dock.is_open(file) {
                projector.unload();
            }
            self.history.project().file(file).is_some()
        });
        self.follow_the_camera();
        self.let_go_of_locked_clips();
    }

    pub(super) fn is_script_at_hand(&self, file: &ProjectFile) -> bool {
        let cutscene =
            self.booth.at_hand().and_then(|own| self.project().definition::<Cutscene>(own.id()));
        let script = cutscene.and_then(|cutscene| cutscene.camera_script.as_ref());
        file.path().kind() == FileKind::Script
            && script.is_some_and(|script| script.as_str() == file.id())
    }

    fn follow_the_camera(&mut self) {
        let Some(shown) = self.booth.projection(None).filter(|_| self.playback.is_none()) else {
            return;
        };
        let map = shown.map_id(shown.frame.camera.pose.map).map(str::to_owned);
        if map != self.booth.followed && !self.dock.is_one_alone() {
            let file = map.as_ref().and_then(|id| self.project().file_with_id(FileKind::Map, id));
            if let Some((file, cutscene)) = file.zip(self.booth.at_hand.clone()) {
                self.dock.show_with(Pane::File(file.path().clone()), &Pane::File(cutscene));
            }
            self.booth.followed = map;
        }
    }

    fn let_go_of_locked_clips(&mut self) {
        let Some(file) = self.selection.file() else { return };
        let projector = self.booth.projector(file).filter(|projector| !projector.locked.is_empty());
        let Some((projector, cutter)) =
            projector.zip(Cutter::new(self.project(), file, Ripple::Off))
        else {
            return;
        };
        let locked = cutter.clips.iter().filter(|clip| projector.locked.contains(&clip.track));
        let locked: Vec<_> = locked.map(|clip| cutter.item(clip.id)).collect();
        let free = self.selection.items().iter().filter(|item| !locked.contains(item));
        self.selection = Selection::nothing_in(file).with(free.cloned().collect());
    }

    /// The projector that the transport drives: that of the cutscene at hand, while there is no run.
    pub fn projector(&self) -> Option<&Projector> {
        self.booth.projector(self.booth.at_hand()?).filter(|_| self.playback.is_none())
    }

    fn projector_mut(&mut self) -> Option<&mut Projector> {
        self.booth.projectors.get_mut(self.booth.at_hand.as_ref()?)
    }

    /// Scrubbing takes the picture back from a run.
    pub(super) fn control(&mut self, file: FilePath, control: Control) {
        if matches!(control, Control::Seek(_)) {
            self.stop();
            if self.booth.at_hand.as_ref() != Some(&file) {
                self.selection = Selection::nothing_in(&file);
            }
        }
        self.booth.projectors.entry(file).or_default().control(control);
    }

    /// Says whether the command was the projector's.
    pub(super) fn project_by(&mut self, command: Command) -> bool {
        let has_ended = |run: &Playback| run.is_over() && !run.is_playing;
        let replaces_run =
            command == Command::PlayOrPause && self.playback.as_ref().is_some_and(has_ended);
        let Some(file) =
            self.booth.at_hand.clone().filter(|_| self.playback.is_none() || replaces_run)
        else {
            return false;
        };
        let Some((projector, cutter)) = self.booth.projector(&file).zip(Cutter::new(
            self.history.project(),
            &file,
            Ripple::Off,
        )) else {
            return false;
        };
        let (tick, duration) = (projector.tick(), cutter.cutscene.duration_ticks);
        let range = projector.range(duration);
        let control = match command {
            Command::PlayOrPause => {
                self.stop();
                self.booth.projectors.entry(file).or_default().play_or_pause(duration);
                return true;
            }
            Command::Split => {
                let free = (0..cutter.clips.len())
                    .filter(|clip| !projector.locked.contains(&cutter.clips[*clip].track));
                let selected: Chosen = cutter.among(self.selection.items());
                self.attempt(
                    cutter
                        .split(&if selected.is_empty() { free.collect() } else { selected }, tick),
                );
                return true;
            }
            Command::Stop => Control::Seek(range.start),
            Command::Step => Control::Seek((tick + Ticks::ONE).min(duration)),
            Command::StepBack => Control::Seek(tick - Ticks::ONE),
            Command::LoopIn => Control::Loop(Some(Span {
                start: tick,
                end: if tick < range.end { range.end } else { duration },
            })),
            Command::LoopOut => Control::Loop(Some(Span {
                start: if range.start < tick { range.start } else { Ticks::ZERO },
                end: tick,
            })),
            Command::ClearLoop => Control::Loop(None),
            _ => return false,
        };
        self.control(file, control);
        true
    }

    /// Pasted clips land at the playhead, and copies right after their `originals`.
    pub(super) fn landed(&self, change: Change, originals: &[Address]) -> Result<Change, String> {
        let cutter =
            self.selection.file().and_then(|file| Cutter::new(self.project(), file, Ripple::Off));
        let Some(cutter) = cutter else { return Ok(change) };
        let unused = Projector::default();
        let projector = self.booth.projector(cutter.file).unwrap_or(&unused);
        let after = cutter
            .extent(&cutter.among(originals))
            .map(|span| span.end.max(span.start + Ticks::ONE));
        cutter.landing(change, after.unwrap_or(projector.tick()), &projector.locked)
    }
}
