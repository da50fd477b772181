//! The answers that `set_answer` has given to the game's own questions.

use std::sync::Arc;

use greenroom_model::Kind;
use greenroom_model::definitions::ValueType;
use serde::{Deserialize, Serialize};

use crate::handles::Names;
use crate::program::Function;
use crate::{Patch, PortableValue, Program, RestoreChangeKind};

/// Each question that has been given an answer, with its arguments and that answer.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Answers(Vec<(Arc<str>, Vec<PortableValue>, PortableValue)>);

impl Answers {
    pub fn set(
        &mut self,
        question: Arc<str>,
        arguments: Vec<PortableValue>,
        answer: PortableValue,
    ) {
        self.0.retain(|(name, own, _)| (name, own) != (&question, &arguments));
        self.0.push((question, arguments, answer));
    }

    pub fn get(&self, question: &str, arguments: &[PortableValue]) -> Option<&PortableValue> {
        let found = self.0.iter().find(|(name, own, _)| **name == *question && own == arguments);
        found.map(|(_, _, answer)| answer)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The saved answers that still fit their questions, with the present ids.
    pub fn restore(&self, program: &Program, patch: &mut Patch) -> Self {
        let names = &program.names;
        let kept = self.0.iter().filter_map(|(id, arguments, answer)| {
            let function = patch.find(&names.functions, id)?;
            let values = match &program.functions[function] {
                Function::Question { params, returns, .. } if params.len() == arguments.len() => {
                    let typed = arguments.iter().zip(params).chain([(answer, returns)]);
                    typed
                        .map(|(value, wanted)| restore_value(value, *wanted, names, patch))
                        .collect()
                }
                Function::Question { .. } | Function::Command { .. } => None::<Vec<_>>,
            };
            let Some(mut values) = values else {
                let what = "has lost an answer that `set_answer` gave, which no longer fits";
                patch.note(RestoreChangeKind::Reset, Kind::Function.word(), id, what);
                return None;
            };
            let answer = values.pop()?;
            Some((names.functions.id(function).clone(), values, answer))
        });
        Self(kept.collect())
    }
}

/// Returns `None` if the value is of another type, or names something that is gone.
fn restore_value(
    value: &PortableValue,
    wanted: ValueType,
    names: &Names,
    patch: &mut Patch,
) -> Option<PortableValue> {
    let id = match (value, wanted) {
        // An empty text is nobody, and a point is written with brackets.
        (PortableValue::Text(id), ValueType::Actor | ValueType::Place)
            if !id.is_empty() && !id.contains('(') =>
        {
            match id.contains('.') {
                true => names.markers.id(patch.find(&names.markers, id)?),
                false => names.actors.id(patch.find(&names.actors, id)?),
            }
        }
        (PortableValue::Number(_), ValueType::Number)
        | (PortableValue::Flag(_), ValueType::Flag)
        | (PortableValue::Text(_), ValueType::Text | ValueType::Actor | ValueType::Place) => {
            return Some(value.clone());
        }
        _ => return None,
    };
    Some(PortableValue::Text(id.to_string()))
}
