//! Turns the path that the player has taken into a take that checks it.

use greenroom_director::{Event, Reason, Value};
use greenroom_model::definitions::{Expectation, Take};
use greenroom_model::language::quote;
use greenroom_model::{FileKind, Kind, Symbol};
use indexmap::{IndexMap, IndexSet};

use crate::{RewindableRun, RowKind};

/// A take is named after this many words of its last pick.
const NAME_WORDS: usize = 5;

impl RewindableRun {
    /// A take that plays the run up to the present moment. It expects the same picks, stages and
    /// variables, and the conversation to have got as far.
    pub fn path_take(&self) -> Take {
        let (run, end) = (self.run(), self.now());
        let files = self.conversation().scenes();
        let files = files.filter_map(|id| run.project().file_with_id(FileKind::Scene, id));
        let used = IndexSet::<_>::from_iter(files.flat_map(|it| it.uses()).map(|it| &it.symbol));
        let conditions = (self.picks_and_completions().into_iter())
            .chain(self.stages(&used))
            .chain(self.variables(&used))
            .chain(self.places());
        let holds = |text: &String| run.compile_condition(text).is_ok_and(|own| run.holds(&own));
        let expect = IndexSet::<_>::from_iter(conditions).into_iter().filter(holds);
        let expect = expect.map(|text| Expectation::At(end.seconds(), text.as_str().into()));
        Take { expect: expect.collect(), ..run.to_take(end) }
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
    fn stages(&self, used: &IndexSet<&Symbol>) -> Vec<String> {
        let stages = self.run().trace().iter().filter_map(|entry| {
            let Event::Stage { quest, stage, journal, ending } = &entry.event else { return None };
            let is_named = used.contains(&&Symbol::file(FileKind::Quest, quest));
            (journal.is_some() || ending.is_some() || is_named)
                .then(|| format!("stage_done({quest}, {stage})"))
        });
        stages.collect()
    }

    fn variables(&self, used: &IndexSet<&Symbol>) -> Vec<String> {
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
        variables.filter_map(|symbol| condition(symbol)).collect()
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
