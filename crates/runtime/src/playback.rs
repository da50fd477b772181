//! What a director and a simulation have in common: commands, questions, frames and saving.

use std::sync::Arc;

use greenroom_director::cutscene::CutsceneSampler;
use greenroom_director::declare::ToPublic;
use greenroom_director::program::{Expression, Instruction};
use greenroom_director::{Director, EvalError, Patch};
use greenroom_model::language::Command;
use greenroom_model::{KnownRenames, ids};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::call::{Call, code_error, with_linker};
use crate::save::{Kind, seal, unseal};
use crate::{
    Error, ErrorKind, Frame, JournalEntry, Offer, Project, RestoreChangeKind, RestoreReport, Value,
};

/// The project, the queued commands and the cutscene's sampler.
#[derive(Clone)]
pub(crate) struct Playback {
    pub project: Project,
    /// The calls that wait for the next step, each with its code.
    commands: Vec<(Call, Box<[Instruction]>)>,
    /// The sampler is kept from tick to tick, because it has compiled the camera script.
    sampler: Option<Arc<CutsceneSampler>>,
}

#[derive(Serialize, Deserialize)]
struct Saved<S> {
    namespace: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    project_id: Option<Arc<str>>,
    #[serde(default, skip_serializing_if = "KnownRenames::is_empty")]
    renames: KnownRenames,
    commands: Vec<Call>,
    state: S,
}

impl Playback {
    pub fn new(project: &Project) -> Self {
        Self { project: project.clone(), commands: Vec::new(), sampler: None }
    }

    pub fn queue(&mut self, director: &Director, call: Call) -> Result<(), Error> {
        let code = call.link(&self.project, director)?;
        self.commands.push((call, code));
        Ok(())
    }

    pub fn command(&mut self, director: &Director, text: &str) -> Result<(), Error> {
        self.queue(director, Call::Commands(text.to_owned()))
    }

    pub fn choose(&mut self, director: &Director, scene: &str, option: &str) -> Result<(), Error> {
        match [scene, option].into_iter().find(|id| !ids::is_valid(id)) {
            Some(text) => Err(ErrorKind::Argument.because(format_args!("`{text}` is not an id"))),
            None => self.command(
                director,
                &format!("{}({scene}.{option})", Command::Choose.signature().name),
            ),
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
        director: &Director,
        text: &str,
        evaluate: impl FnOnce(&Expression) -> Result<greenroom_director::Value, EvalError>,
    ) -> Result<Value, Error> {
        let expression = with_linker(&self.project, director, |linker| linker.value(text));
        let expression = expression.map_err(|fault| code_error(text, fault))?;
        let value = evaluate(&expression).map_err(|error| code_error(text, error))?;
        Ok(value.to_portable(director.program()))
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
        Some(frame.to_public(&director.program().names))
    }

    pub fn save(&self, kind: Kind, state: impl Serialize) -> Vec<u8> {
        let commands = self.commands.iter().map(|(call, _)| call.to_saved(&self.project)).collect();
        let (namespace, program) = (self.project.namespace().to_owned(), &self.project.program);
        let (project_id, renames) = (program.project_id.clone(), KnownRenames::default());
        let mut saved = Saved { namespace, project_id, renames, commands, state };
        let plain = seal(kind, &saved);
        saved.renames = program.former_ids.known_to(&String::from_utf8_lossy(&plain));
        if saved.renames.is_empty() { plain } else { seal(kind, &saved) }
    }

    /// Opens a save. Its calls can be [resumed](Self::resume) once its state is restored.
    pub fn unseal<S: DeserializeOwned>(
        project: &Project,
        kind: Kind,
        save: &[u8],
    ) -> Result<(Vec<Call>, S, Patch), Error> {
        let Saved { namespace, project_id, renames, commands, state } = unseal(kind, save)?;
        if namespace != project.namespace() {
            return Err(foreign_save(format_args!(
                "the save is of a project whose namespace is `{namespace}`, not `{}`",
                project.namespace()
            )));
        }
        if let Some((saved, own)) = project_id.zip(project.program.project_id.clone())
            && saved != own
        {
            return Err(foreign_save(format_args!(
                "the save is of a project whose `project_id` is `{saved}`, not `{own}`"
            )));
        }
        let renames = project.program.former_ids.without_undone(renames, &project.files);
        Ok((commands, state, Patch::new(&project.program, renames)))
    }

    /// Goes on with a restored director, and the calls that waited when it was saved.
    pub fn resume(
        &mut self,
        director: &Director,
        calls: Vec<Call>,
        mut patch: Patch,
    ) -> RestoreReport {
        self.watch(director);
        for call in calls {
            let renamed = call.with_present_ids(&patch);
            if renamed.is_none_or(|renamed| self.queue(director, renamed).is_err()) {
                let what = "was waiting for the next step, and no longer fits the project";
                patch.note(RestoreChangeKind::Dropped, "command", &call.text(), what);
            }
        }
        patch.into_report()
    }
}

pub(crate) fn foreign_save(cause: impl std::fmt::Display) -> Error {
    ErrorKind::ForeignSave.because(cause)
}
