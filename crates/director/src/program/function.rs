//! The game's own questions and commands, with their previews linked.

use greenroom_model::definitions::{self, ValueType};
use greenroom_model::language::Code;

use super::{Expression, Instruction, Linker};

/// What one of the game's own functions does if the game declines.
#[derive(Clone, Debug)]
pub(crate) enum Function {
    Question { params: Box<[ValueType]>, returns: ValueType, preview: Expression },
    Command { preview: Box<[Instruction]> },
}

impl Function {
    pub(super) fn link(function: &definitions::Function, linker: &Linker<'_>) -> Self {
        let code = linker.file.and_then(|file| file.preview(function.id().as_str()));
        match function {
            definitions::Function::Question { returns, preview, .. } => Self::Question {
                params: function.params().iter().map(|param| param.1).collect(),
                returns: *returns,
                preview: match code {
                    Some(Code::Condition(term)) => linker.term(term, preview.as_str()),
                    _ => Expression::Broken(linker.code_error(preview.as_str())),
                },
            },
            definitions::Function::Command { preview, .. } => Self::Command {
                preview: match (preview, code) {
                    (None, _) => Box::default(),
                    (Some(text), Some(Code::Fragment(block))) => {
                        linker.statements(block, text.as_str())
                    }
                    (Some(text), _) => {
                        [Instruction::Broken(linker.code_error(text.as_str()))].into()
                    }
                },
            },
        }
    }
}
