//! Turns the path that the player has taken into a take that checks it.

use std::ops::Range;

use greenroom_director::{Event, Reason, Value};
use greenroom_model::definitions::{Expectation, Take};
use greenroom_model::document::Path;
use greenroom_model::language::quote;
use greenroom_model::units::Ticks;
use greenroom_model::{FileKind, FilePath, Kind, Symbol};
use indexmap::{IndexMap, IndexSet};

use crate::{PlayerInput, RewindableRun, RowKind};

/// A take is named after this many words of its last pick.
const NAME_WORDS: usize = 5;

impl RewindableRun {
    /// A take that plays the run up to the present moment. It expects the same picks, stages and
    /// variables, and the conversation to have got as far. It waits for the conversation, so it
    /// still passes when lines grow longer.
    pub fn path_take(&self) -> Take {
        let (run, end) = (self.run(), self.now());
        let used = self.symbols_in_play();
        let conditions = (self.picks_and_completions().into_iter())
            .chain(self.stages(&used))
            .chain(self.variables(&used))
            .chain(self.places());
        let holds = |text: &String| run.compile_condition(text).is_ok_and(|own| run.holds(&own));
        let expect = IndexSet::<_>::from_iter(conditions).into_iter().filter(holds);
        let expect = expect.map(|text| Expectation::At(end.seconds(), text.as_str().into()));
        let mut take = Take { expect: expect.collect(), ..run.to_take(end) };
        let mut previous = Ticks::ZERO;
        for cue in &mut take.cues {
            let at = cue.at.ticks();
            let wait_for = match PlayerInput::parse(cue.run.as_str()) {
                Some(PlayerInput::Pick { scene, .. }) => Some(format!("choosing({scene})")),
                Some(PlayerInput::SkipLine { .. }) => None,
                None => self.last_completion(previous..at),
            };
            (cue.wait_for, previous) = (wait_for.map(|text| text.as_str().into()), at);
        }
        let places = self.places().into_iter().filter(holds);
        let last = self.last_completion(previous..end + Ticks::ONE);
        let parts = Vec::from_iter(last.into_iter().chain(places));
        take.wait_for = (!parts.is_empty()).then(|| parts.join(" and ").as_str().into());
        take
    }

    /// The condition that has been true since the last scene that was completed during these ticks.
    fn last_completion(&self, ticks: Range<Ticks>) -> Option<String> {
        let rows = self.conversation().rows().iter().take_while(|row| row.at < ticks.end);
        let ends = Vec::from_iter(rows.filter_map(|row| {
            let RowKind::SceneEnded { scene, reason: Reason::Completed, .. } = &row.kind else {
                return None;
            };
            Some((row.at, scene))
        }));
        let (_, scene) = ends.last().filter(|(at, _)| ticks.contains(at))?;
        let times = ends.iter().filter(|(_, other)| other == scene).count();
        Some(format!("times_played({scene}) >= {times}"))
    }

    /// What the conversation's scenes name, and what is named by the previews of the game's
    /// functions that they use or that have been called.
    fn symbols_in_play(&self) -> IndexSet<Symbol> {
        let project = self.run().project();
        let files = self.conversation().scenes();
        let files = files.filter_map(|id| project.file_with_id(FileKind::Scene, id));
        let named = files.flat_map(|file| file.uses()).map(|used| used.symbol.clone());
        let called = self.run().trace().iter().filter_map(|entry| {
            let Event::Command { name, .. } = &entry.event else { return None };
            Some(Symbol::new(Kind::Function, name.clone()))
        });
        let (mut symbols, mut next) = (IndexSet::from_iter(named.chain(called)), 0);
        let manifest = project.file(&FilePath::project());
        while let Some(symbol) = symbols.get_index(next) {
            let function = manifest.filter(|_| symbol.kind == Kind::Function).and_then(|file| {
                Some((file.uses(), file.document()?.find(&Path::item(&symbol.id))?.span().range()))
            });
            if let Some((uses, text)) = function {
                let inside = uses.iter().filter(|used| text.contains(&used.span.range().start));
                symbols.extend(inside.map(|used| used.symbol.clone()));
            }
            next += 1;
        }
        symbols
    }

    /// A name for the path, made of the scene and the words of the last pick.
    pub fn path_name(&self) -> Option<String> {
        let choice = self.conversation().previous_choice(self.now())?.choice()?;
        let scene = self.run().project().name_of(&Symbol::file(FileKind::Scene, &choice.scene));
        let words =
            Vec::from_iter(choice.picked.as_ref()?.text.split_whitespace().take(NAME_WORDS));
        Some(format!("{scene}: {}", words.join(" ").trim_end_matches(['.', ',', ':', ';'])))
    }

    fn picks_and_completions(&self) -> Vec<String> {
        let mut counts = IndexMap::<_, u32>::new();
        for row in self.conversation().rows_until(self.now()) {
            let question =
                if let RowKind::SceneEnded { scene, reason: Reason::Completed, .. } = &row.kind {
                    format!("times_played({scene})")
                } else if let Some(choice) = row.choice().filter(|it| it.is_closed_by(self.now()))
                    && let Some(picked) = &choice.picked
                {
                    format!("times_chosen({}.{})", choice.scene, picked.id)
                } else {
                    continue;
                };
            *counts.entry(question).or_default() += 1;
        }
        counts.iter().map(|(question, count)| format!("{question} == {count}")).collect()
    }

    /// The stages that the player was told of, or whose quests the conversation names.
    fn stages(&self, used: &IndexSet<Symbol>) -> Vec<String> {
        let stages = self.run().trace().iter().filter_map(|entry| {
            let Event::Stage { quest, stage, journal, ending } = &entry.event else { return None };
            let is_named = used.contains(&Symbol::file(FileKind::Quest, quest));
            (journal.is_some() || ending.is_some() || is_named)
                .then(|| format!("stage_done({quest}, {stage})"))
        });
        stages.collect()
    }

    fn variables(&self, used: &IndexSet<Symbol>) -> Vec<String> {
        let variables = used.iter().filter(|symbol| symbol.kind == Kind::Variable);
        let condition = |Symbol { id, .. }: &Symbol| {
            let value = self.run().ask(id).ok()?;
            Some(if let Value::Text(text) = &value {
                format!("{id} == {}", quote(text))
            } else if let Value::Number(number) = value {
                format!("{id} == {}", number + 0.0)
            } else if value.is_true() {
                id.to_string()
            } else {
                format!("not {id}")
            })
        };
        variables.filter_map(condition).collect()
    }

    /// The conditions that could say where each scene of the conversation stands.
    fn places(&self) -> Vec<String> {
        let places = self.conversation().scenes().filter_map(|scene| {
            let phase = self.run().report(scene)?.live_phase()?;
            Some([format!("in_phase({scene}.{phase})"), format!("choosing({scene})")])
        });
        places.flatten().collect()
    }
}
