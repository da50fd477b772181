//! Turns conditions into tests of facts.

use greenroom_model::definitions::{Actor, Quest, Scene, Variable};
use greenroom_model::language::{Code, Operator, Question, Term, TermKind};
use greenroom_model::text::Condition;
use greenroom_model::{FileKind, FilePath, Kind, ProjectFile, Symbol};

use super::builder::Builder;
use super::terms::{binary, is_fixed, mirrored, source, symbol_of, term, variable_of};
use super::{Id, Need, StepIx};
use crate::effects::thing_named_by;
use crate::quest::facts::{Change, FactIx, FactKind, Test, WorldQuestion};
use crate::terms::{asks, constant, is_comparison, numbers_in};

/// What a question's answer depends on.
#[derive(Clone, Copy, PartialEq)]
enum Topic {
    /// Commands change the answer, and the outline knows which.
    Story,
    Progress,
    Position,
    Fights,
    Stealth,
    Hour,
    Chance,
    /// The answer depends only on the arguments.
    Nothing,
}

fn topic(question: Question) -> Topic {
    use Question::*;
    match question {
        Finished | TimesChosen | TimesPlayed | Running | Stage | HighestStage | StageDone
        | Dead | Disabled | Locked | Lit => Topic::Story,
        Playing | Paused | Waiting | InPhase | Done | Choosing | Showing | Is | InGroup => {
            Topic::Progress
        }
        InMap | Inside | Distance | Asleep => Topic::Position,
        Fighting => Topic::Fights,
        Stalled | Shrunk | Speaking | Facing | Score | Awareness | AlertLevel | Searching
        | HasInterest | Interest | HasGhost | Ghost | Fleeing | Tracking => Topic::Stealth,
        Hour => Topic::Hour,
        Chance | Random => Topic::Chance,
        Point | Round | Floor | Ceil | Truncate | Remainder | Min | Max | Join => Topic::Nothing,
    }
}

fn has_topic(whole: &Term, topics: &[Topic]) -> bool {
    let has =
        |part: &&Term| matches!(part.meaning, TermKind::Ask(it, _) if topics.contains(&topic(it)));
    whole.walk().iter().any(has)
}

impl Builder<'_> {
    /// The actor that a role, an alias or an actor's id stands for.
    pub fn actor_of(&mut self, symbol: &Symbol) -> Option<Id> {
        let actor = match symbol.kind {
            Kind::Actor => symbol.id.clone(),
            Kind::Alias => self.aliases.get(symbol)?.clone(),
            Kind::Role => {
                let scene = self.project.definition::<Scene>(symbol.split().0?)?;
                let role = scene.cast.iter().find(|role| role.id.as_str() == symbol.split().1)?;
                let Some(actor) = &role.actor else {
                    let (quest, alias) = (scene.quest.as_ref()?, role.alias.as_ref()?);
                    let alias = alias.as_str().rsplit('.').next()?;
                    return self.actor_of(&Symbol::item(Kind::Alias, quest.as_str(), alias));
                };
                actor.as_str().into()
            }
            _ => return None,
        };
        self.owner_mut().actors.insert(actor.clone());
        Some(actor)
    }

    /// A copy of a term that means the same outside its file. Roles become actors, parameters become
    /// their `arguments`, and the game's questions become their previews. A question stays if its
    /// preview always gives one answer.
    pub fn resolved(&mut self, whole: &Term, arguments: &[Term]) -> Term {
        let mut parts = Vec::from_iter(whole.parts().iter().map(|it| self.resolved(it, arguments)));
        term(match &whole.meaning {
            TermKind::Named(symbol) => TermKind::Named(
                self.actor_of(symbol).map_or(symbol.clone(), |id| Symbol::new(Kind::Actor, id)),
            ),
            TermKind::Parameter(position, _) if let Some(argument) = arguments.get(*position) => {
                argument.meaning.clone()
            }
            TermKind::Not(_) => match parts.swap_remove(0) {
                Term { meaning: TermKind::Flag(flag), .. } => TermKind::Flag(!flag),
                inner => TermKind::Not(inner.into()),
            },
            TermKind::Negate(_) => TermKind::Negate(parts.swap_remove(0).into()),
            TermKind::Binary(operator, _) => {
                return binary(*operator, [parts.remove(0), parts.remove(0)]);
            }
            TermKind::Ask(question, _) => TermKind::Ask(*question, parts),
            TermKind::AskGame(function, _) => return self.answer(function, parts),
            other => other.clone(),
        })
    }

    fn answer(&mut self, function: &Symbol, arguments: Vec<Term>) -> Term {
        let manifest = self.project.file(&FilePath::project());
        let Some(Code::Condition(preview)) = manifest.and_then(|file| file.preview(&function.id))
        else {
            return term(TermKind::AskGame(function.clone(), arguments));
        };
        let answer = self.resolved(preview, &arguments);
        let is_in = |whole: &Term, variable: &Symbol| {
            whole.walk().into_iter().any(|part| variable_of(part) == Some(variable))
        };
        for variable in answer.walk().into_iter().filter_map(variable_of) {
            if !arguments.iter().any(|argument| is_in(argument, variable)) {
                self.previewed_variables.insert(variable.id.clone());
            }
        }
        let is_a_value = symbol_of(&answer).is_none() && !asks(&answer, Question::Point);
        match is_fixed(&answer) && is_a_value && arguments.iter().all(is_fixed) {
            true => term(TermKind::AskGame(function.clone(), arguments)),
            false => answer,
        }
    }

    /// The test for a condition of a file. A condition with an error is never true.
    pub fn condition(&mut self, file: &ProjectFile, condition: &Condition) -> Test {
        let Some(checked) = file.condition(condition) else { return Test::Constant(false) };
        let resolved = self.resolved(checked, &[]);
        self.test(&resolved)
    }

    /// Adds a guard for a condition of `item`.
    pub fn guard_if(
        &mut self,
        from: StepIx,
        file: &ProjectFile,
        item: &Symbol,
        condition: &Condition,
    ) -> StepIx {
        let test = self.condition(file, condition);
        self.guard(from, test, Need::Condition(item.clone(), condition.as_str().into()))
    }

    /// The test for a resolved term.
    pub fn test(&mut self, whole: &Term) -> Test {
        match &whole.meaning {
            TermKind::Flag(flag) => return Test::Constant(*flag),
            TermKind::Not(inner) => return self.test(inner).negated(),
            TermKind::Binary(operator @ (Operator::And | Operator::Or), sides) => {
                let sides = sides.iter().map(|side| self.test(side)).collect();
                return if *operator == Operator::And {
                    Test::All(sides)
                } else {
                    Test::Any(sides)
                };
            }
            TermKind::Binary(operator, sides) => {
                let [left, right] = &**sides;
                for (one, other, operator) in
                    [(left, right, *operator), (right, left, mirrored(*operator))]
                {
                    if let Some(limit) = self.number_of(other)
                        && let Some(fact) = self.value_fact(one)
                    {
                        return self.compare(fact, operator, limit);
                    }
                }
            }
            _ => {}
        }
        match self.value_fact(whole).or_else(|| self.question_fact(whole)) {
            Some(fact) => self.is_true(fact),
            None => Test::Unknown(self.facts_in(whole)),
        }
    }

    /// The number that stands for a value, if the term is one.
    pub fn number_of(&mut self, value: &Term) -> Option<f64> {
        match &value.meaning {
            TermKind::Flag(flag) => Some(f64::from(*flag)),
            TermKind::Text(text) => Some(self.outline.texts.insert_full(text.clone()).0 as f64),
            _ => constant(value).map(|number| number + 0.0),
        }
    }

    /// The fact that a term reads, if the term is a variable, or a question that commands answer.
    pub fn value_fact(&mut self, whole: &Term) -> Option<FactIx> {
        let subject = whole.parts().first().and_then(symbol_of);
        let kind = match whole.meaning {
            _ if !whole.parts().iter().all(is_fixed) => return None,
            TermKind::Named(_) => variable_of(whole).map(|_| FactKind::Story)?,
            TermKind::AskGame(..) => FactKind::Game,
            TermKind::Ask(Question::Dead, _) => return Some(self.dead(&subject?.id)),
            TermKind::Ask(question, _) if topic(question) == Topic::Story => FactKind::Story,
            _ => return None,
        };
        let fact = self.fact_of(whole.clone(), kind);
        let quest = subject.filter(|symbol| symbol.kind == Kind::File(FileKind::Quest));
        let quest = quest.and_then(|quest| self.project.definition::<Quest>(&quest.id));
        if quest.is_some_and(|quest| quest.instances > 1) {
            self.outline.facts[fact].kind = FactKind::Progress;
        }
        Some(fact)
    }

    /// The facts that a term calculates with.
    pub fn facts_in(&mut self, whole: &Term) -> Vec<FactIx> {
        let parts = whole.walk();
        let limits = Vec::from_iter(parts.iter().filter_map(|part| self.number_of(part)));
        let mut facts = Vec::new();
        for part in parts {
            if let Some(fact) = self.value_fact(part) {
                self.outline.facts[fact].is_calculated_with = true;
                self.outline.facts[fact].limits.extend(&limits);
                facts.push(fact);
            } else if matches!(part.meaning, TermKind::Ask(it, _) if topic(it) == Topic::Chance) {
                facts.push(self.chance());
            } else if let TermKind::Ask(Question::StageDone, arguments) = &part.meaning
                && let Some(quest) = arguments.first().and_then(symbol_of)
            {
                for number in self.stage_numbers(&quest.id) {
                    facts.push(self.stage_done(&quest.id, number));
                }
            }
        }
        facts
    }

    /// The fact for a condition that asks about the world, or about the progress of a scene.
    fn question_fact(&mut self, whole: &Term) -> Option<FactIx> {
        use Topic::{Chance, Fights, Hour, Position, Progress, Stealth};
        let parts = whole.walk();
        let is_uncast = |part: &&Term| {
            symbol_of(part).is_some_and(|symbol| [Kind::Role, Kind::Alias].contains(&symbol.kind))
        };
        let is_of_world = has_topic(whole, &[Position, Fights, Stealth, Hour]);
        if has_topic(whole, &[Chance])
            || parts.iter().any(is_uncast)
            || !(is_of_world || has_topic(whole, &[Progress]))
        {
            return None;
        }
        if let Some(known) = self.outline.facts.get_index_of(source(whole).as_str()) {
            return Some(known);
        }
        let question = is_of_world.then(|| world_question(whole)).map(|question| {
            let has_follower = question.actors.iter().any(|actor| self.may_follow_player(actor));
            WorldQuestion { has_follower, ..question }
        });
        let actors = question.as_ref().map(|own| own.actors.clone()).unwrap_or_default();
        let fact =
            self.fact_of(whole.clone(), question.map_or(FactKind::Progress, FactKind::World));
        let mut depends_on = self.facts_in(whole);
        for thing in parts.into_iter().filter_map(thing_named_by) {
            if let Kind::File(FileKind::Scene | FileKind::Cutscene) = thing.kind {
                depends_on.push(self.link_fact("progress", &thing.id));
            }
        }
        for actor in &actors {
            depends_on.extend([self.link_fact("orders", actor), self.dead(actor)]);
            depends_on.push(self.disabled(actor));
            depends_on.extend(self.facts_of_routine(actor));
        }
        self.outline.facts[fact].depends_on = depends_on;
        Some(fact)
    }

    /// Gives each variable its starting value as a limit, and marks those that the game sets.
    pub fn note_variables(&mut self) {
        let Some(manifest) = self.project.manifest() else { return };
        for (id, value) in &manifest.variables {
            let Some(fact) = self.outline.facts.get_index_of(id.as_str()) else { continue };
            let start = match value {
                Variable::Number(number) => *number,
                Variable::Flag(flag) => f64::from(*flag),
                Variable::Text(text) => {
                    self.outline.texts.insert_full(text.as_str().into()).0 as f64
                }
            };
            let writers = self.outline.writers.get(&fact).into_iter().flatten();
            let mut changes = writers.filter_map(|step| self.outline.steps[*step].write.as_ref());
            let is_changed = changes.any(|(_, change)| *change != Change::To(start));
            let is_listed = manifest.set_by_game.iter().any(|own| own.as_str() == id.as_str());
            let fact = &mut self.outline.facts[fact];
            fact.limits.push(start);
            if is_listed || self.previewed_variables.contains(id.as_str()) {
                fact.kind = FactKind::Game;
                fact.is_handed_out = !is_listed && is_changed && matches!(value, Variable::Flag(_));
            }
        }
    }
}

fn world_question(whole: &Term) -> WorldQuestion {
    let mut question = WorldQuestion {
        is_about_fights: has_topic(whole, &[Topic::Fights]),
        is_subtle: has_topic(whole, &[Topic::Stealth]),
        names_player: asks(whole, Question::Shrunk),
        ..WorldQuestion::default()
    };
    for part in whole.walk() {
        match (&part.meaning, part.parts()) {
            (TermKind::Named(symbol), _) => match symbol.kind {
                Kind::Actor if &*symbol.id == Actor::PLAYER => question.names_player = true,
                Kind::Actor => question.actors.push(symbol.id.clone()),
                Kind::Marker | Kind::Region | Kind::File(FileKind::Map) => {
                    question.places.push(symbol.clone());
                }
                _ => {}
            },
            (TermKind::Ask(Question::Point, _), [x, y]) => {
                question.points.extend(constant(x).zip(constant(y)).map(<[f64; 2]>::from));
            }
            _ => {}
        }
    }
    let compared = whole.parts().iter().filter(|_| is_comparison(whole));
    let limits = Vec::from_iter(compared.filter_map(constant));
    if asks(whole, Question::Distance) {
        question.is_subtle |= limits.is_empty();
        question.distances = limits;
    } else if asks(whole, Question::Hour) {
        const MINUTE: f64 = 1.0 / 60.0;
        let is_at_the_hour = !limits.is_empty()
            && asks(&whole.parts()[0], Question::Hour)
            && matches!(whole.meaning, TermKind::Binary(Operator::Less | Operator::AtLeast, _));
        let after = numbers_in(whole).into_iter().filter(|_| !is_at_the_hour);
        let mut hours = Vec::from_iter(after.map(|hour| hour + MINUTE).chain(numbers_in(whole)));
        // An hour that is compared with a variable may matter at any time of day.
        hours.extend((0..if limits.is_empty() { 24 } else { 1 }).map(f64::from));
        question.hours = hours;
    }
    question
}
