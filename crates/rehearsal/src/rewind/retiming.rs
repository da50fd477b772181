//! Follows a path in another version of the project, and gives each of its steps a new tick.

use greenroom_model::units::Ticks;
use greenroom_model::{FileKind, Kind, Symbol};

use super::RewindableRun;
use super::path::{Landmark, LandmarkKind, Path, PathStep, StepKind};
use crate::run::CueSource;
use crate::{Cue, PickedOption, PlayerInput, Run};

/// Where a path has led.
pub(super) struct Arrival {
    /// The tick that stands for the old run's present.
    pub now: Ticks,
    /// Why the path could not be followed as far as the old run's present.
    pub lost: Option<String>,
}

/// One moment, as a tick of the old run and as a tick of the new one.
#[derive(Clone, Copy, Default)]
struct Match {
    old: Ticks,
    new: Ticks,
}

impl Match {
    /// The new tick that lies as far after this moment as `old` did.
    fn shifted(self, old: Ticks) -> Ticks {
        self.new + (old - self.old)
    }
}

/// The state of a replay that follows a path.
struct Follower<'a> {
    path: &'a Path,
    rewindable: &'a mut RewindableRun,
    /// What has become of each landmark so far. `None` means that the new run went past it.
    found: Vec<Option<Landmark>>,
    /// How many rows of the new conversation have been read.
    read: usize,
    /// How many steps have been taken.
    taken: usize,
    /// The latest landmark or step that both runs have.
    latest: Match,
    last_commands: Option<Match>,
    present: Option<Ticks>,
}

/// The path ends at the present tick. The text says why, if a pick is left over.
struct Stop(Option<String>);

impl Path {
    /// Plays a run that has no live cues along this path. `on_tick` cancels by returning `None`.
    pub fn follow(
        &self,
        rewindable: &mut RewindableRun,
        mut on_tick: impl FnMut(&Run, f32) -> Option<()>,
    ) -> Option<Arrival> {
        let length = self.steps.last()?.at;
        let mut follower = Follower {
            path: self,
            rewindable,
            found: Vec::new(),
            read: 0,
            taken: 0,
            latest: Match::default(),
            last_commands: None,
            present: None,
        };
        let Stop(reason) = loop {
            if let Err(stop) = follower.find_landmarks().and_then(|()| follower.take_steps()) {
                break stop;
            }
            follower.rewindable.advance();
            on_tick(follower.rewindable.run(), follower.latest.old.0 as f32 / length.0 as f32)?;
        };
        Some(Arrival {
            now: follower.present.unwrap_or(follower.rewindable.now()),
            lost: reason.filter(|_| follower.present.is_none()),
        })
    }
}

impl<'a> Follower<'a> {
    fn run(&self) -> &Run {
        self.rewindable.run()
    }

    fn next_tick(&self) -> Ticks {
        self.run().simulation().next_tick()
    }

    /// The next pick, with the position of its choice.
    fn next_pick(&self) -> Option<(&'a PickedOption, usize)> {
        self.path.steps[self.taken..].iter().find_map(|step| {
            if let StepKind::Pick(picked) = &step.kind { Some((picked, step.after?)) } else { None }
        })
    }

    fn has_item(&self, scene: &str, id: &str) -> bool {
        let file = self.run().project().file_with_id(FileKind::Scene, scene);
        file.is_some_and(|file| file.item_kind(id).is_some())
    }

    /// Matches the latest lines and choices with those of the path. A new choice ends the path.
    fn find_landmarks(&mut self) -> Result<(), Stop> {
        let rows = self.rewindable.conversation().rows();
        let unread = &rows[std::mem::replace(&mut self.read, rows.len())..];
        for new in Vec::from_iter(unread.iter().filter_map(Landmark::of)) {
            let (first, all) = (self.found.len(), &self.path.landmarks);
            let last = self.next_pick().map(|(_, choice)| choice).filter(|own| *own >= first);
            let ahead = &all[first..last.map_or(all.len(), |last| last + 1)];
            let is_alike = |old: &Landmark| old.kind == new.kind && old.scene == new.scene;
            let same = ahead.iter().position(|old| is_alike(old) && old.id == new.id);
            // A line or a choice that was deleted, or got another id, stands for the next one.
            let replaced = || {
                let mut gone = ahead.iter().take_while(|old| !self.has_item(&old.scene, &old.id));
                gone.position(is_alike)
            };
            if let Some(passed) = same.or_else(replaced) {
                self.latest = Match { old: ahead[passed].at, new: new.at };
                self.found.resize(first + passed, None);
                self.found.push(Some(new));
            } else if new.kind == LandmarkKind::Choice {
                return Err(self.stop());
            }
        }
        Ok(())
    }

    /// Takes every step that is due at the next tick.
    fn take_steps(&mut self) -> Result<(), Stop> {
        while let Some(step) = self.path.steps.get(self.taken) {
            if !self.is_due(step) {
                return Ok(());
            }
            let found = step.after.and_then(|after| self.found.get(after)?.clone());
            let here = Match { old: step.at, new: self.next_tick() };
            match &step.kind {
                StepKind::Pick(picked) => {
                    let pick = found.and_then(|choice| self.pick_at(&choice, picked));
                    self.give(&pick.ok_or_else(|| self.stop())?.to_string());
                }
                StepKind::SkipLine => {
                    let ends = |line: &Landmark| line.at + line.length.unwrap_or_default();
                    if let Some(line) = found.filter(|line| ends(line) >= here.new) {
                        self.give(&PlayerInput::SkipLine { scene: line.scene }.to_string());
                    }
                }
                StepKind::Commands(text) => {
                    self.give(text);
                    self.last_commands = Some(here);
                }
                StepKind::Present => self.present = Some(self.rewindable.now()),
                StepKind::End => {}
            }
            (self.taken, self.latest) = (self.taken + 1, here);
        }
        Err(Stop(None))
    }

    fn is_due(&self, step: &PathStep) -> bool {
        let next = self.next_tick();
        // A walk must last as long as it did, or the player would end up somewhere else.
        if let (StepKind::Commands(_), Some(last)) = (&step.kind, self.last_commands)
            && self.run().is_player_moving()
        {
            return next >= last.shifted(step.at);
        }
        let Some(after) = step.after else { return next >= step.at };
        match self.found.get(after) {
            Some(Some(new)) => {
                let is_answer = matches!(step.kind, StepKind::Pick(_) | StepKind::SkipLine);
                let is_overtaken = !is_answer && self.found.len() > after + 1;
                is_overtaken || next >= retimed(step.at, &self.path.landmarks[after], new)
            }
            Some(None) => true,
            // The landmark has not come yet, and perhaps never will.
            None => {
                let expected = self.latest.shifted(step.at);
                (next >= expected && self.is_at_rest())
                    || next >= expected + Run::LONGEST_PREVIEW.ticks()
            }
        }
    }

    /// Whether no scene of the conversation goes on by itself.
    fn is_at_rest(&self) -> bool {
        let mut scenes = self.rewindable.conversation().scenes();
        let is_active = |id: &str| self.run().report(id).is_some_and(|it| it.state().is_active());
        self.run().awaits_a_pick() || !scenes.any(|id| is_active(id))
    }

    /// The same pick at the new choice. An option whose id has changed is known by its words.
    fn pick_at(&self, choice: &Landmark, picked: &PickedOption) -> Option<PlayerInput> {
        let options = self.run().report(&choice.scene)?.offer()?.options;
        let same_words = || options.iter().find(|option| option.text == picked.text);
        let option = options.iter().find(|option| option.id == picked.id).or_else(same_words);
        let option = option.filter(|option| option.available)?.id.clone();
        Some(PlayerInput::Pick { scene: choice.scene.clone(), option })
    }

    fn give(&mut self, text: &str) {
        let cue = Cue { at: self.next_tick(), text: text.into() };
        self.rewindable.run.schedule_or_raise_error(cue, CueSource::Live);
    }

    fn stop(&self) -> Stop {
        Stop(self.next_pick().map(|(picked, choice)| {
            let (scene, text) = (&self.path.landmarks[choice].scene, &picked.text);
            let offer = self.run().report(scene).and_then(|report| report.offer());
            let why = offer.and_then(|offer| self.run().why_unavailable(&offer, &picked.id));
            if !self.run().project().declares(&Symbol::item(Kind::Option, scene, &picked.id)) {
                format!("You picked “{text}”, but that option no longer exists.")
            } else if let Some(why) = why {
                format!("You picked “{text}”, but that option is now unavailable. {why}")
            } else if self.run().offer().is_some() {
                format!("You picked “{text}” next, but the conversation now comes to this choice.")
            } else {
                format!("You picked “{text}” next, but the conversation no longer offers it.")
            }
        }))
    }
}

/// The new tick of a step that followed a landmark. A step during a line or a timed choice stays
/// within it, and a later step stays as far after its end.
fn retimed(at: Ticks, old: &Landmark, new: &Landmark) -> Ticks {
    let offset = at - old.at;
    new.at
        + match (old.length, new.length) {
            (Some(old), Some(new)) if offset > old => new + (offset - old),
            (_, Some(new)) => offset.min(new),
            (_, None) => offset,
        }
}
