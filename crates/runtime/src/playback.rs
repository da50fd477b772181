//! What a director and a simulation have in common: commands, questions, frames and saving.

use std::sync::Arc;

use greenroom_director::cutscene::CutsceneSampler;
use greenroom_director::declare::ToPublic;
use greenroom_director::program::{Expression, Instruction, Linker};
use greenroom_director::{Director, EvalError};
use greenroom_model::ids;
use greenroom_model::language::Command;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::save::{Kind, seal, unseal};
use crate::{Error, ErrorKind, Frame, JournalEntry, Offer, Project, Value};

/// The project, the queued commands and the cutscene's sampler.
#[derive(Clone)]
pub(crate) struct Playback {
    pub project: Project,
    /// The commands that wait for the next step, each with its text.
    commands: Vec<(String, Box<[Instruction]>)>,
    /// The sampler is kept from tick to tick, because it has compiled the camera script.
    sampler: Option<Arc<CutsceneSampler>>,
}

#[derive(Serialize, Deserialize)]
struct Saved<S> {
    namespace: String,
    commands: Vec<String>,
    state: S,
}

impl Playback {
    pub fn new(project: &Project) -> Self {
        Self { project: project.clone(), commands: Vec::new(), sampler: None }
    }

    fn linker(&self) -> Linker<'_> {
        Linker::global(&self.project.program, &self.project.files)
    }

    pub fn command(&mut self, text: &str) -> Result<(), Error> {
        let code = self.linker().commands(text).map_err(|fault| code_error(text, fault))?;
        self.commands.push((text.to_owned(), code));
        Ok(())
    }

    pub fn choose(&mut self, scene: &str, option: &str) -> Result<(), Error> {
        match [scene, option].into_iter().find(|id| !ids::is_valid(id)) {
            Some(text) => Err(ErrorKind::Argument.because(format_args!("`{text}` is not an id"))),
            None => {
                self.command(&format!("{}({scene}.{option})", Command::Choose.signature().name))
            }
        }
    }

    pub fn offers(&self, director: &Director) -> Vec<Offer> {
        director.offers().map(|offer| offer.to_public(&self.project.program.names)).collect()
    }

    pub fn journal(&self, director: &Director) -> Vec<JournalEntry> {
        director.journal().map(|entry| entry.to_public(&self.project.program.names)).collect()
    }

    pub fn take_commands(&mut self) -> Vec<Box<[Instruction]>> {
        self.commands.drain(..).map(|(_, code)| code).collect()
    }

    pub fn ask(
        &self,
        text: &str,
        evaluate: impl FnOnce(&Expression) -> Result<greenroom_director::Value, EvalError>,
    ) -> Result<Value, Error> {
        let expression = self.linker().value(text).map_err(|fault| code_error(text, fault))?;
        let value = evaluate(&expression).map_err(|error| code_error(text, error))?;
        Ok(value.to_portable(&self.project.program))
    }

    /// Follows the cutscene that the director is showing.
    pub fn watch(&mut self, director: &Director) {
        self.sampler = director.showing().map(|(instance, _)| {
            let kept = self.sampler.take().filter(|kept| kept.instance().is_same(&instance));
            kept.unwrap_or_else(|| CutsceneSampler::of(instance, &self.project.files).into())
        });
    }

    pub fn frame(&self, director: &Director, fraction: f64) -> Option<Frame> {
        let fraction = if fraction > 0.0 { fraction.min(1.0) } else { 0.0 };
        let sampler = self.sampler.as_ref()?;
        let mut frame = sampler.frame(f64::from(director.showing()?.1.0) + fraction);
        frame.script_error = sampler.problem().map(ToString::to_string);
        Some(frame.to_public(&self.project.program.names))
    }

    pub fn save(&self, kind: Kind, state: impl Serialize) -> Vec<u8> {
        let commands = self.commands.iter().map(|(text, _)| text.clone()).collect();
        seal(kind, &Saved { namespace: self.project.namespace().to_owned(), commands, state })
    }

    pub fn restore<S: DeserializeOwned>(
        project: &Project,
        kind: Kind,
        save: &[u8],
    ) -> Result<(Self, S), Error> {
        let Saved { namespace, commands, state } = unseal(kind, save)?;
        if namespace != project.namespace() {
            return Err(foreign_save(format_args!(
                "the save is of a project whose namespace is `{namespace}`, not `{}`",
                project.namespace()
            )));
        }
        let mut playback = Self::new(project);
        commands.iter().try_for_each(|text| playback.command(text)).map_err(|error| {
            foreign_save(format_args!("the save holds a command that no longer fits: {error}"))
        })?;
        Ok((playback, state))
    }
}

fn code_error(text: &str, cause: impl std::fmt::Display) -> Error {
    ErrorKind::Code.because(format_args!("`{text}`: {cause}"))
}

pub(crate) fn foreign_save(cause: impl std::fmt::Display) -> Error {
    ErrorKind::ForeignSave.because(cause)
}
