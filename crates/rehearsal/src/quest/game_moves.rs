//! The things that the game can do in one state of the story.

use greenroom_director::Value;
use greenroom_model::language::{TermKind, quote};

use super::facts::{FactIx, FactKind};
use super::moves::{Move, MoveFinder};
use super::outline::{Id, Meeting};
use super::reading::Reading;

/// How many ways of setting the game's variables are tried as the run begins.
const MAX_BEGINNINGS: usize = 256;

/// Something that the game does.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum GameAction {
    Set { variable: Id, value: String },
    Answer { question: Id, value: String },
    Signal(Id),
    StartQuest(Id),
    Meeting(Meeting),
}

impl GameAction {
    pub fn commands(&self) -> String {
        match self {
            Self::Set { variable, value } => format!("{variable} = {value}"),
            Self::Answer { question, value } => format!("set_answer({question}, {value})"),
            Self::Signal(name) => format!("signal({})", quote(name)),
            Self::StartQuest(quest) => format!("start_quest({quest})"),
            Self::Meeting(Meeting { command, pair, .. }) => {
                format!("{command}({})", pair.join(", "))
            }
        }
    }
}

impl MoveFinder<'_> {
    /// The ways to begin a run: with each mix of the values that the game may have set.
    pub fn beginnings(self) -> Vec<Move> {
        let mut mixes = vec![Vec::new()];
        for &fact in &self.outlook.near {
            let with = |action: GameAction| {
                mixes.iter().map(move |mix: &Vec<_>| [mix.clone(), vec![action.clone()]].concat())
            };
            let more = Vec::from_iter(
                self.changes_of(fact).into_iter().flat_map(with).take(MAX_BEGINNINGS),
            );
            mixes.extend(more);
        }
        mixes.sort_by_key(Vec::len);
        mixes.into_iter().take(MAX_BEGINNINGS).map(|mix| Move::Begin(mix.into())).collect()
    }

    /// The other values that the game could give a fact.
    pub fn changes_of(&self, index: FactIx) -> Vec<GameAction> {
        let (fact, name) = (&self.slice.facts[index], &self.slice.names[index]);
        let Some((manifest, term)) = self.project.manifest().zip(fact.term.as_ref()) else {
            return Vec::new();
        };
        if fact.kind != FactKind::Game {
            return Vec::new();
        }
        let is_an_answer = matches!(term.meaning, TermKind::AskGame(..));
        let example = match (manifest.variables.get(&**name), &self.slice.readings[index]) {
            (Some(start), _) if !is_an_answer => start.into(),
            (_, Reading::Expression(asked)) if let Ok(value) = self.simulation.evaluate(asked) => {
                value
            }
            _ => Value::Flag(false),
        };
        let texts = &self.slice.outline.texts;
        let values: Vec<(f64, String)> = match example {
            Value::Number(_) => {
                let mut numbers = numbers_around(&fact.limits);
                if fact.is_calculated_with {
                    numbers.extend([0.0, self.slice.outline.largest_number.floor()]);
                }
                numbers.into_iter().map(|number| (number, number.to_string())).collect()
            }
            Value::Text(_) => {
                let named = fact
                    .limits
                    .iter()
                    .filter_map(|it| Some((*it, quote(texts.get_index(*it as usize)?))));
                named.chain([(-1.0, quote("something else"))]).collect()
            }
            _ => [false, true].map(|flag| (f64::from(flag), flag.to_string())).into(),
        };
        let now = self.outlook.values[index];
        let is_other = |(value, _): &(f64, String)| match fact.is_calculated_with {
            true => *value != now,
            false => fact.range_of(*value) != fact.range_of(now),
        };
        let action = |(_, value)| match is_an_answer {
            true => GameAction::Answer { question: name.clone(), value },
            false => GameAction::Set { variable: name.clone(), value },
        };
        values.into_iter().filter(is_other).map(action).collect()
    }
}

/// A number in each range that some limits make. It is below zero only if a limit is.
fn numbers_around(limits: &[f64]) -> Vec<f64> {
    let mut numbers = Vec::from_iter(limits.first().map(|least| least - 1.0));
    numbers.retain(|below| *below >= 0.0 || limits[0] < 0.0);
    for (position, &limit) in limits.iter().enumerate() {
        numbers.push(limit);
        match limits.get(position + 1) {
            Some(next) if *next <= limit + 1.0 && limit.fract() == 0.0 && next.fract() == 0.0 => {}
            Some(next) if *next <= limit + 1.0 => numbers.push(limit.midpoint(*next)),
            _ => numbers.push(limit + 1.0),
        }
    }
    numbers
}
