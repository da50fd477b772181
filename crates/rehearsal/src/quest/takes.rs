//! Writes a path that has been played as a take, and as steps in words.

use greenroom_model::definitions::{self, Expectation, Take, TriggerEvent};
use greenroom_model::units::Ticks;
use greenroom_model::{FileKind, Symbol};

use super::findings::Reporter;
use super::moves::{Errand, Move};
use super::playing::{Moment, Record};
use super::playthrough::PlayedPath;
use super::report::Playthrough;
use crate::Narrator;
use crate::effects::WrittenTrigger;
use crate::format::capitalised;

/// How long a take goes on after the moment that it shows.
pub(super) const AFTERMATH: Ticks = Ticks(20);

/// How the rolls of a playthrough come out for the player.
#[derive(Clone, Copy)]
pub(super) enum Luck {
    Good,
    Bad,
}

impl Reporter<'_> {
    /// With no path, the take only begins the run.
    pub fn playthrough(
        &self,
        path: Option<&PlayedPath>,
        id: &str,
        title: &str,
        expect: Option<Expectation>,
        luck: Luck,
    ) -> Playthrough {
        let origin = self.exploration.setting.origin;
        let at = path.map_or(origin.simulation().now(), PlayedPath::end);
        let mut take = origin.to_take(at + AFTERMATH);
        let cues = path.iter().flat_map(|path| path.records()).flat_map(|record| &record.cues);
        let cues = cues.map(|cue| (cue.at, &*cue.text));
        let opening = self.mover.opening.iter().filter(|_| path.is_none());
        let cues =
            cues.chain(opening.map(|commands| (origin.simulation().next_tick(), &**commands)));
        take.cues.extend(cues.map(|(at, text)| definitions::Cue {
            at: at.seconds(),
            wait_for: None,
            run: text.into(),
        }));
        let name = self.wording.project.name_of(&Symbol::file(FileKind::Quest, self.quest));
        let take = Take {
            seed: path.map_or(take.seed, |path| path.seed),
            name: Some(format!("{name}: {}", id.replace('_', " "))),
            note: Some(title.into()),
            expect: Vec::from_iter(expect),
            ..take
        };
        let steps = path.into_iter().flat_map(|path| {
            (0..path.moves.len()).flat_map(move |position| self.steps(path, position, luck))
        });
        let take_id = format!("{}_{id}", self.quest);
        Playthrough { steps: steps.map(capitalised).collect(), at, take, take_id }
    }

    /// The clauses for one move of a path: the map that it leads to, the move itself, and the
    /// triggers that it sets off unasked.
    fn steps(&self, path: &PlayedPath, position: usize, luck: Luck) -> Vec<String> {
        let ((action, outcome), project) = (&path.moves[position], self.wording.project);
        let map = |moment: &Moment| Some(moment.simulation.world().player()?.1.spot.map);
        let new_map =
            map(&outcome.moment).filter(|it| Some(*it) != map(path.moment_before(position)));
        let journey =
            new_map.filter(|_| matches!(action, Move::Talk(_) | Move::Use(_) | Move::Enter(_)));
        let journey = journey.map(|map| {
            let map = Symbol::file(FileKind::Map, self.wording.program.names.maps.id(map));
            format!("the player goes to {}", project.name_of(&map))
        });
        let lapse = outcome.record.has_lapse.then(|| "the player lets the time run out".to_owned());
        let deed = match (self.wording.clause(action).or(lapse), outcome.record.has_luck, luck) {
            (Some(deed), true, Luck::Good) => Some(format!("{deed}, and is lucky")),
            (Some(deed), true, Luck::Bad) => Some(format!("{deed}, and is unlucky")),
            (deed, ..) => deed,
        };
        let (mut steps, mut later) = (Vec::from_iter(journey), Vec::from_iter(deed));
        for written in self.own_triggers().filter(|it| self.has_fired(it, &outcome.record)) {
            let trigger = Narrator(project).mention(&written.symbol());
            match (&written.trigger.on, action) {
                (_, Move::Enter(_) | Move::Leave(_)) => {}
                (_, Move::Go(errand)) if matches!(**errand, Errand::Into(_)) => {}
                (
                    TriggerEvent::Enter(_) | TriggerEvent::Leave(_) | TriggerEvent::When(_),
                    Move::Wait,
                ) => {
                    later.push(format!("the player waits until {trigger} fires"));
                }
                (TriggerEvent::Enter(_) | TriggerEvent::Leave(_), _) => {
                    steps.push(format!("the player sets off {trigger} on the way"));
                }
                _ => {}
            }
        }
        [steps, later].concat()
    }

    pub fn own_triggers(&self) -> impl Iterator<Item = WrittenTrigger<'_>> {
        let is_own =
            |written: &WrittenTrigger<'_>| written.quest().is_some_and(|it| *it.id == *self.quest);
        WrittenTrigger::all(self.wording.project).filter(is_own)
    }

    pub fn has_fired(&self, trigger: &WrittenTrigger<'_>, record: &Record) -> bool {
        let (items, symbol) = (&self.exploration.setting.items, trigger.symbol());
        record.reached.iter().any(|item| items.all[*item].0 == symbol)
    }
}
