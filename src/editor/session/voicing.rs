//! The language that plays, what is heard of it, and recordings that come in.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use greenroom_director::{Event, Sounding};
use greenroom_files::VoiceImport;
use greenroom_model::units::{Seconds, Ticks};
use greenroom_model::{Address, FileKind};

use super::{Notice, Session};
use crate::editor::playback::{Playback, Source};
use crate::editor::sound::Heard;
use crate::editor::view::Change;
use crate::editor::wording::counted;

/// At other speeds, nothing could be understood.
const AUDIBLE_SPEEDS: RangeInclusive<f64> = 0.5..=2.0;
/// A bark is heard for at most this long.
const LONGEST_BARK: Seconds = Seconds(30.0);

impl Session {
    /// The translation that Play plays, if not the lines as written.
    pub fn language(&self) -> Option<&str> {
        self.language
            .as_deref()
            .filter(|code| self.project().file_with_id(FileKind::Translation, code).is_some())
    }

    /// A scene that is playing starts over in it. A take has a language of its own.
    pub(super) fn speak(&mut self, language: Option<String>) {
        self.language = language;
        let source = self.playback.as_ref().map(|playback| playback.source.clone());
        if let Some(source @ (Source::Scene(_) | Source::World)) = source {
            self.play(source);
        }
    }

    pub fn heard(&self) -> Vec<Heard> {
        let (sounding, fraction) = match (&self.playback, self.projector()) {
            _ if !AUDIBLE_SPEEDS.contains(&self.speed) => return Vec::new(),
            (Some(playback), _) if playback.is_playing && playback.catching_up().is_none() => {
                (sounding_in(playback), playback.fraction_of_a_tick())
            }
            (_, Some(projector)) if projector.is_playing() => {
                let reel = projector.projection().map(|shown| shown.print.screening.reel());
                (
                    reel.map(|reel| reel.sounding(projector.tick())).unwrap_or_default(),
                    projector.playhead().fract(),
                )
            }
            _ => return Vec::new(),
        };
        let heard = |Sounding { audio, elapsed }| {
            let elapsed = Seconds(Ticks::seconds(elapsed).0 + fraction * Ticks::ONE.seconds().0);
            Some(Heard { recording: self.recordings.get(&audio)?.clone(), elapsed })
        };
        sounding.into_iter().filter_map(heard).collect()
    }

    pub(super) fn attach(&mut self, item: &Address, sound: PathBuf) {
        let mut delivery =
            VoiceImport { language: self.language().map(str::to_owned), ..VoiceImport::default() };
        let lines = self.project().passages_in(&item.file);
        lines
            .iter()
            .filter(|line| line.item == *item)
            .for_each(|line| delivery.add(sound.clone(), line));
        match delivery.matched[..] {
            [] => self.notice = Some(Notice::Refused(delivery.to_string().trim().to_owned())),
            _ => self.receive(&delivery),
        }
    }

    /// Undo takes the recordings off their lines, and leaves the copies in the folder.
    pub(super) fn receive(&mut self, delivery: &VoiceImport) {
        let edits = match self.folder.clone() {
            Some(folder) => self
                .write_assets(&folder, |transaction, project| {
                    transaction.import_voice(project, delivery)
                })
                .map_err(|error| error.to_string()),
            None => {
                Err("Save the project first, so that recordings have a folder to go to.".to_owned())
            }
        };
        let recordings = counted(delivery.matched.len(), "recording");
        self.attempt(edits.map(|edits| Change::new(format!("Attach {recordings}"), edits)));
        let language =
            delivery.language.as_ref().map(|code| format!(" in {code}")).unwrap_or_default();
        self.notice.get_or_insert(Notice::Done(format!("Attached {recordings}{language}")));
    }
}

fn sounding_in(playback: &Playback) -> Vec<Sounding> {
    let (events, now) = (playback.rewindable().events(), playback.now());
    let past = events[..events.partition_point(|entry| entry.at <= now)].iter().rev();
    let mut sounding = playback.run().simulation().director().sounding();
    for entry in past.take_while(|entry| now - entry.at < LONGEST_BARK.ticks()) {
        if let Event::Comment { recordings, .. } = &entry.event {
            let begun = recordings.iter().filter(|(after, _)| entry.at + *after <= now);
            sounding.extend(begun.map(|(after, audio)| Sounding {
                audio: audio.clone(),
                elapsed: now - entry.at - *after,
            }));
        }
    }
    sounding
}
