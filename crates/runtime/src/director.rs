mod casting;

use std::fmt;

use greenroom_director::Dice;
use serde::{Deserialize, Serialize};

use crate::adapter::{Adapter, StageRef};
use crate::playback::Playback;
use crate::save::Kind;
use crate::{
    Error, ErrorKind, Event, Frame, JournalEntry, Offer, Project, RestoreReport, Stage, Value,
};

/// Plays a project's scenes, quests and cutscenes on your [`Stage`].
#[derive(Clone)]
pub struct Director {
    playback: Playback,
    inner: greenroom_director::Director,
    /// The seed for questions from outside. Asking does not change it, and so cannot change the run.
    outside_dice: Dice,
    has_stepped: bool,
    stage_ends_lines: bool,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    director: greenroom_director::Saved,
    #[serde(rename = "onlooker")]
    outside_dice: Dice,
    has_stepped: bool,
    #[serde(default)]
    stage_ends_lines: bool,
}

impl Director {
    /// A new game. The quests that run from the first moment start with the first step.
    pub fn new(project: &Project, seed: u64) -> Self {
        Self {
            playback: Playback::new(project),
            inner: greenroom_director::Director::new(project.program.clone(), seed),
            outside_dice: Dice::new(seed).named("onlooker"),
            has_stepped: false,
            stage_ends_lines: false,
        }
    }

    /// Plays one tick, and returns its events. Update your world first.
    pub fn step(&mut self, stage: &mut dyn Stage) -> Vec<Event> {
        let (commands, mut trace) = (self.playback.take_commands(), Vec::new());
        let program = self.inner.program().clone();
        let stage = &mut Adapter { names: &program.names, stage: StageRef::Mutable(stage) };
        if std::mem::replace(&mut self.has_stepped, true) {
            self.inner.elapse();
        } else {
            self.inner.open(stage, &mut trace);
        }
        if self.stage_ends_lines {
            self.inner.follow_lines(stage);
        }
        commands.iter().for_each(|command| self.inner.command(command, stage, &mut trace));
        self.inner.settle(stage, &mut trace);
        self.playback.watch(&self.inner);
        Event::all_of(&trace, &self.inner.program().names)
    }

    /// Gives commands in the project's language, such as `gold = 3; start_quest(toll)`. They are
    /// checked now, and run in the next step.
    pub fn command(&mut self, commands: &str) -> Result<(), Error> {
        self.playback.command(&self.inner, commands)
    }

    /// Leaves it to your stage to end the lines of scenes. A line then lasts until
    /// [`Stage::status`] of its ticket is `Done`, however long that takes. A cutscene's subtitles
    /// keep to its timeline. The choice is part of a save.
    pub fn let_stage_end_lines(&mut self, on: bool) {
        self.stage_ends_lines = on;
    }

    /// The value of an expression in the project's language, such as `gold` or `stage(toll) > 10`.
    /// `chance` and `random` are rolled anew at each tick.
    pub fn ask(&self, expression: &str, stage: &dyn Stage) -> Result<Value, Error> {
        let stage = Adapter { names: &self.inner.program().names, stage: StageRef::Shared(stage) };
        let dice = self.outside_dice.with(self.inner.now().0.into());
        self.playback
            .ask(&self.inner, expression, |linked| self.inner.evaluate(linked, dice, &stage))
    }

    /// The choices that wait for the player, the oldest scene's first. Show them for as long as
    /// they are listed: a choice is withdrawn when it is answered, when its time is up, and while
    /// its scene is paused.
    pub fn offers(&self) -> Vec<Offer> {
        self.playback.offers(&self.inner)
    }

    /// Picks an option of an [`Offer`] in the next step. If the option is not on offer by then,
    /// that step has an error event.
    pub fn choose(&mut self, scene: &str, option: &str) -> Result<(), Error> {
        self.playback.choose(&self.inner, scene, option)
    }

    /// The player's journal, oldest entry first.
    pub fn journal(&self) -> Vec<JournalEntry> {
        self.playback.journal(&self.inner)
    }

    /// Tells the director that the player has gone indoors from `map`, or outdoors from it. The
    /// scenes that are left behind respond in the next step. The stage must answer
    /// [`Query::InMap`](crate::Query::InMap).
    pub fn player_left(&mut self, map: &str, stage: &dyn Stage) -> Result<(), Error> {
        let program = self.inner.program().clone();
        let names = &program.names;
        let unknown = || ErrorKind::Argument.because(format_args!("there is no map `{map}`"));
        let map = names.maps.find(map).ok_or_else(unknown)?;
        self.inner.player_left(map, &Adapter { names, stage: StageRef::Shared(stage) });
        Ok(())
    }

    /// Whether `complex_scene` is on, under which your actors should start no random conversation.
    pub fn is_complex_scene(&self) -> bool {
        self.inner.is_complex_scene()
    }

    /// What the cutscene shows, if one is showing. `fraction` is how much of the time until the
    /// next step has passed, from 0 to 1, so that the camera is smooth at any frame rate.
    pub fn frame(&self, fraction: f64) -> Option<Frame> {
        self.playback.frame(&self.inner, fraction)
    }

    /// Saves the director's state. Save your stage with it, including which order each
    /// [`Ticket`](crate::Ticket) means, since no order is given again.
    pub fn save(&self) -> Vec<u8> {
        let Self { outside_dice, has_stepped, stage_ends_lines, .. } = *self;
        let saved =
            Saved { director: self.inner.save(), outside_dice, has_stepped, stage_ends_lines };
        self.playback.save(Kind::Director, saved)
    }

    /// Goes on from a [`save`](Self::save). In the same project, the director goes on exactly as the
    /// saved one would have.
    ///
    /// The project may be in another language, and anything in it may have been added, removed,
    /// renamed or reordered. It must have the same `namespace`, and no other `project_id`. The next
    /// step releases the orders and the actors of whatever cannot go on.
    pub fn restore(project: &Project, save: &[u8]) -> Result<Self, Error> {
        Ok(Self::restore_with_report(project, save)?.0)
    }

    /// Like [`restore`](Self::restore), and also says what was renamed, dropped or moved.
    pub fn restore_with_report(
        project: &Project,
        save: &[u8],
    ) -> Result<(Self, RestoreReport), Error> {
        let (calls, Saved { director, outside_dice, has_stepped, stage_ends_lines }, mut patch) =
            Playback::unseal(project, Kind::Director, save)?;
        let inner =
            greenroom_director::Director::restore(project.program.clone(), &director, &mut patch);
        let mut playback = Playback::new(project);
        let report = playback.resume(&inner, calls, patch);
        Ok((Self { playback, inner, outside_dice, has_stepped, stage_ends_lines }, report))
    }

    /// Goes on in a changed project, as if the game had been saved and then restored there. After an
    /// error, the director plays on in the project that it had.
    pub fn reload(&mut self, project: &Project) -> Result<RestoreReport, Error> {
        let (reloaded, report) = Self::restore_with_report(project, &self.save())?;
        *self = reloaded;
        Ok(report)
    }
}

impl fmt::Debug for Director {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Director").field("tick", &self.inner.now().0).finish_non_exhaustive()
    }
}
