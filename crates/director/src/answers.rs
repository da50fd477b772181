//! The answers that `set_answer` has given to the game's own questions.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::PortableValue;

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
}
