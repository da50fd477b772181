//! Translates Skyrim's conditions into greenroom's language. A question that greenroom cannot ask
//! becomes a variable.

use std::collections::{BTreeMap, BTreeSet};

use greenroom_model::definitions::{Actor, Variable};
use greenroom_model::ids;

use super::aliases::numbered;
use super::records::{Comparand, Condition, FormKey, Parameter, RunOn};
use super::scenes::SceneTranslator;
use super::{record_id, spaced};
use crate::plan::ReportSection;

/// Metres in one of the game's units.
const UNIT: f64 = 0.0142875;

/// The variables that the conditions need, by id.
#[derive(Default)]
pub struct Variables(pub BTreeMap<String, ImportedVariable>, PinnedVariables);

/// The variables whose starting values some line depends on.
type PinnedVariables = BTreeSet<String>;

/// A variable that the import adds to the project.
pub struct ImportedVariable {
    /// What the variable stands for, in Skyrim's terms.
    pub meaning: String,
    /// The starting value, once a condition has decided it.
    pub start: Option<f64>,
    pub is_stand_in: bool,
}

/// The place in a scene at which some conditions are asked.
#[derive(Clone, Copy, Default)]
pub struct ConditionContext {
    /// The alias that says the line.
    pub speaker: Option<i64>,
    /// The phase that the conditions end.
    pub ending: Option<usize>,
    /// Whether the scene needs the conditions to hold. If so, stand-in variables start with values
    /// that pass.
    pub must_hold: bool,
}

enum Answer {
    Flag(String),
    Number(String),
    /// A distance, which Skyrim gives in its own units and greenroom in metres.
    Distance(String),
    Variable(String),
    Always(bool),
}

/// One condition in greenroom's language.
struct TranslatedCondition {
    code: String,
    /// A variable, and a value of it that would pass.
    passes_with: Option<(String, f64)>,
    /// Whether the condition fails with its variable's starting value.
    fails_initially: bool,
}

impl SceneTranslator<'_, '_> {
    /// Translates a list of conditions, or returns `None` for an empty list. An `OR` joins a
    /// condition to the next, and binds tighter than `and`.
    pub fn conditions(
        &mut self,
        conditions: &[Condition],
        context: ConditionContext,
    ) -> Option<String> {
        let groups: Vec<_> = conditions.split_inclusive(|condition| !condition.or).collect();
        let mut parts = Vec::new();
        for group in &groups {
            let tests: Vec<TranslatedCondition> =
                group.iter().map(|condition| self.test(condition, context)).collect();
            let Variables(variables, pinned) = &mut self.importer.variables;
            if let Some(passing) =
                tests.iter().find(|test| !test.fails_initially && !context.must_hold)
            {
                pinned.extend(passing.passes_with.iter().map(|(id, _)| id.clone()));
            } else if context.must_hold && tests.iter().all(|test| test.passes_with.is_some()) {
                let ways = tests
                    .iter()
                    .filter_map(|test| Some((test.fails_initially, test.passes_with.as_ref()?)));
                let (_, (id, value)) = ways.min_by_key(|(fails, (id, _))| {
                    (*fails, variables[id].start.is_some(), pinned.contains(id))
                })?;
                variables.get_mut(id)?.start.get_or_insert(*value);
            }
            // A test that the cast has decided leaves nothing to ask.
            if groups.len() > 1 && tests.iter().any(|test| test.code == "true") {
                continue;
            }
            let code = joined(tests.into_iter().map(|test| test.code).collect(), "or");
            parts.push(if groups.len() > 1 && group.len() > 1 {
                format!("({code})")
            } else {
                code
            });
        }
        (!groups.is_empty())
            .then(|| if parts.is_empty() { "true".into() } else { joined(parts, "and") })
    }

    /// Whether these conditions fail with the variables' starting values.
    pub fn fail_initially(&mut self, conditions: &[Condition], context: ConditionContext) -> bool {
        let mut groups = conditions.split_inclusive(|condition| !condition.or);
        groups.any(|group| {
            group.iter().all(|condition| self.test(condition, context).fails_initially)
        })
    }

    /// Whether these conditions fail whatever happens.
    pub fn always_fail(&mut self, conditions: &[Condition], context: ConditionContext) -> bool {
        let mut groups = conditions.split_inclusive(|condition| !condition.or);
        groups.any(|group| group.iter().all(|test| self.test(test, context).code == "false"))
    }

    fn test(&mut self, condition: &Condition, context: ConditionContext) -> TranslatedCondition {
        let (operator, comparand) = (condition.operator, &condition.comparand);
        let number = if let Comparand::Number(number) = comparand { Some(*number) } else { None };
        let passes = |flag: bool| number.map(|number| (operator.holds)(&f64::from(flag), &number));
        let can_pass = |answer: &Answer| match answer {
            Answer::Flag(_) => [false, true].map(passes) != [Some(false); 2],
            Answer::Number(_) | Answer::Distance(_) | Answer::Variable(_) | Answer::Always(_) => {
                true
            }
        };
        let answer = self.answer(condition, context).filter(can_pass);
        let answer = answer.unwrap_or_else(|| Answer::Variable(self.stand_in(condition, context)));
        let other = match comparand {
            Comparand::Number(number) => number.to_string(),
            Comparand::Global(global) => self.global(global),
        };
        let (sign, mut passes_with, mut fails_initially) = (operator.sign, None, false);
        let code = match (answer, number) {
            (Answer::Always(flag), None) => format!("{} {sign} {other}", u8::from(flag)),
            (Answer::Always(flag), Some(_)) => {
                fails_initially = passes(flag) == Some(false);
                (!fails_initially).to_string()
            }
            (Answer::Flag(question), None) => {
                format!("({question} and 1 {sign} {other} or not {question} and 0 {sign} {other})")
            }
            (Answer::Flag(_), _) if passes(false) == passes(true) => "true".into(),
            (Answer::Flag(question), _) if passes(true) == Some(true) => question,
            (Answer::Flag(question), _) => format!("not {question}"),
            (Answer::Number(question), _) => format!("{question} {sign} {other}"),
            (Answer::Distance(question), None) => format!("{question} {sign} {other} * {UNIT}"),
            (Answer::Distance(question), Some(units)) => {
                format!("{question} {sign} {}", (units * UNIT * 1e4).round() / 1e4)
            }
            (Answer::Variable(id), _) => {
                let passing = number.and_then(|number| {
                    let mut tries = [0.0, number, number + 1.0, number - 1.0].into_iter();
                    tries.find(|value| (operator.holds)(value, &number))
                });
                let start = self.importer.variables.0[&id].start.unwrap_or(0.0);
                fails_initially = number.is_some_and(|number| !(operator.holds)(&start, &number));
                passes_with = passing.map(|value| (id.clone(), value));
                format!("{id} {sign} {other}")
            }
        };
        TranslatedCondition { code, passes_with, fails_initially }
    }

    /// Translates a function. `None` if greenroom lacks the function, or the thing that it asks
    /// about.
    fn answer(&mut self, condition: &Condition, context: ConditionContext) -> Option<Answer> {
        let source = self.importer.source;
        Some(match condition.function.as_str() {
            "IsSceneActionComplete" => {
                let action = self.action(condition, context);
                if action.is_none() {
                    let index = condition.number(1, "SceneActionIndex");
                    let cause = "which is missing or cannot be complete by then";
                    self.note(
                        ReportSection::LeftOut,
                        format!("a condition asks about action {index}, {cause}"),
                    );
                }
                Answer::Flag(format!("done({})", action?))
            }
            "GetStage" => {
                let quest = self.importer.aliases.quest(source, condition.record("Quest")?);
                Answer::Number(format!("highest_stage({})", quest.id))
            }
            "GetStageDone" => {
                let stage = u32::try_from(condition.number(1, "Stage")).ok()?;
                let quest = self.importer.aliases.quest(source, condition.record("Quest")?);
                quest.stages.insert(stage.into());
                Answer::Flag(format!("stage_done({}, {stage})", quest.id))
            }
            "GetGlobalValue" => Answer::Variable(self.global(condition.record("Global")?)),
            "GetDead" => Answer::Flag(format!("dead({})", self.subject(condition, context)?)),
            "GetDistance" => {
                let to = match condition.parameter(0, "Target") {
                    Some(Parameter::Record(reference)) => self.reference(reference)?,
                    _ if condition.uses_aliases => self.alias(condition.number(0, "Target")).id,
                    _ => return None,
                };
                Answer::Distance(format!("distance({}, {to})", self.subject(condition, context)?))
            }
            "GetIsAliasRef" => Answer::Always(self.is_alias(condition, context)?),
            _ => return None,
        })
    }

    /// The id of the action that a condition asks about. `None` if the action is missing, or could
    /// never end the current phase.
    fn action(&self, condition: &Condition, context: ConditionContext) -> Option<String> {
        let (key, index) = (condition.record("Scene")?, condition.number(1, "SceneActionIndex"));
        let scene = self.importer.source.scene(key)?;
        let (action, id) = (scene.action(index)?, numbered("action", index));
        if *key != self.scene.key {
            return Some(format!("{}.{id}", self.importer.scene_ids[key]));
        }
        let [first, last] = scene.span(action);
        let can_never_end = |phase| first > phase || (phase <= last && !action.can_complete());
        (!context.ending.is_some_and(can_never_end)).then_some(id)
    }

    fn subject(&mut self, condition: &Condition, context: ConditionContext) -> Option<String> {
        match &condition.run_on {
            RunOn::Subject => Some(self.alias(context.speaker?).id),
            RunOn::Alias(number) => Some(self.alias(*number).id),
            RunOn::Reference(reference) => self.reference(reference),
            RunOn::Other(_) => None,
        }
    }

    fn reference(&mut self, reference: &FormKey) -> Option<String> {
        if reference.is_player() {
            return Some(self.player());
        }
        Some(self.alias(self.alias_filled_by(reference)?).id)
    }

    fn global(&mut self, key: &FormKey) -> String {
        let source = self.importer.source;
        let start = source.globals.get(key).copied();
        let meaning = format!("the global {}", source.label(key));
        let name = record_id(source.name_of(key), key, "global", |_| false);
        self.variable(&name, ImportedVariable { meaning, start, is_stand_in: start.is_none() })
    }

    /// The variable that stands in for a question. The same question always gets the same variable.
    fn stand_in(&mut self, condition: &Condition, context: ConditionContext) -> String {
        let source = self.importer.source;
        let in_words = |key: &FormKey| match self.importer.scene_ids.get(key) {
            Some(scene) => (scene.clone(), scene.clone()),
            None if key.is_player() => (Actor::PLAYER.into(), Actor::PLAYER.into()),
            None if source.name_of(key).is_empty() => (key.words(), key.to_string()),
            None => (source.label(key), source.label(key)),
        };
        let (words, said): (Vec<_>, Vec<_>) = (condition.parameters())
            .map(|(_, parameter)| match parameter {
                Parameter::Record(key) => in_words(key),
                Parameter::Number(number) => (numbered("", *number), number.to_string()),
                Parameter::Word(word) => (spaced(word), word.clone()),
            })
            .unzip();
        let is_about_somebody =
            !["GetPC", "IsPC", "GetRandom", "GetCurrentTime", "GetQuest", "GetVMQuest"]
                .iter()
                .any(|start| condition.function.starts_with(start));
        let subject = match (&condition.run_on, context.speaker.filter(|_| is_about_somebody)) {
            (RunOn::Reference(key), _) => Some(in_words(key).0),
            (&RunOn::Alias(number), _) | (RunOn::Subject, Some(number)) => {
                Some(self.importer.aliases.names(source, &self.quest, number).0)
            }
            (RunOn::Subject, None) => None,
            (RunOn::Other(whom), _) => Some(spaced(whom).to_lowercase()),
        };
        let function = &condition.function;
        let on = subject.as_ref().map(|subject| format!(" on {subject}")).unwrap_or_default();
        let meaning = format!("{function}({}){on}", said.join(", "));
        let bare = spaced(function.strip_prefix("Get").unwrap_or(function));
        let name = format!("{} {bare} {}", subject.unwrap_or_default(), words.join(" "));
        self.variable(&name, ImportedVariable { meaning, start: None, is_stand_in: true })
    }

    fn variable(&mut self, name: &str, number: ImportedVariable) -> String {
        let (manifest, ours) = (self.importer.project.manifest(), &mut self.importer.variables.0);
        let id = ids::from_full_name(name, "variable", |id| {
            let theirs = manifest.and_then(|manifest| manifest.variables.get(id));
            ours.get(id).is_some_and(|other| other.meaning != number.meaning)
                || theirs.is_some_and(|variable| !matches!(variable, Variable::Number(_)))
        });
        ours.entry(id.clone()).or_insert(number);
        id
    }
}

/// Joins parts with an operator. A long chain is bracketed in groups, since each operator counts as
/// a level of nesting.
pub fn joined(parts: Vec<String>, operator: &str) -> String {
    const MAX_CHAIN: usize = 16;
    let operator_in_spaces = format!(" {operator} ");
    if parts.len() <= MAX_CHAIN {
        return parts.join(&operator_in_spaces);
    }
    let bracketed =
        parts.chunks(MAX_CHAIN).map(|chunk| format!("({})", chunk.join(&operator_in_spaces)));
    joined(bracketed.collect(), operator)
}
