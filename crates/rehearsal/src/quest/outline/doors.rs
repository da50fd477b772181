//! Adds the doors that the player can unlock, and what depends on locks and lamps.

use greenroom_model::definitions::Map;
use greenroom_model::language::{Question, TermKind};
use greenroom_model::{FileKind, Kind, Symbol};

use super::builder::Builder;
use super::{Cause, Need};
use crate::quest::facts::{Change, FactIx, FactKind};

impl Builder<'_> {
    pub fn add_locks(&mut self) {
        for file in self.project.files_of(FileKind::Map) {
            for door in file.valid_definition::<Map>().into_iter().flat_map(|map| &map.doors) {
                let Some(condition) = &door.unlock_if else { continue };
                let symbol = Symbol::item(Kind::Door, file.id(), door.id.as_str());
                self.begin_owner(symbol.clone(), None);
                let event = self.players_event(Cause::Unlock(symbol.id.clone()));
                let locked = self.asked(Question::Locked, symbol.clone());
                let is_locked = self.is_true(locked);
                let tried = self.guard(event, is_locked, Need::Other);
                let opens = self.guard_if(tried, file, &symbol, condition);
                self.is_immediate = false;
                self.write(opens, locked, Change::To(0.0));
            }
        }
    }

    /// Where an actor can go depends on every lock that can change. What it sees also depends on
    /// every such lamp.
    pub fn tie_places_to_switches(&mut self) {
        let [locks, lamps] = [Question::Locked, Question::Lit].map(|it| self.written_answers(it));
        for fact in self.outline.facts.values_mut() {
            let (is_of_places, is_of_sight) = match &fact.kind {
                FactKind::Area(_) => (true, false),
                FactKind::World(question) => {
                    (question.names_player || !question.actors.is_empty(), question.is_subtle)
                }
                FactKind::Story
                | FactKind::Game
                | FactKind::Dead { .. }
                | FactKind::Fired { .. }
                | FactKind::Progress
                | FactKind::Chance
                | FactKind::Link => continue,
            };
            fact.depends_on.extend(locks.iter().filter(|_| is_of_places));
            fact.depends_on.extend(lamps.iter().filter(|_| is_of_sight));
        }
    }

    /// The facts that are answers to this question, and that some step changes.
    fn written_answers(&self, question: Question) -> Vec<FactIx> {
        let is_an_answer = |fact: &FactIx| {
            let term = self.outline.facts[*fact].term.as_ref();
            term.is_some_and(|term| matches!(term.meaning, TermKind::Ask(it, _) if it == question))
        };
        let facts = (0..self.outline.facts.len()).filter(is_an_answer);
        facts.filter(|fact| self.outline.writers.contains_key(fact)).collect()
    }
}
