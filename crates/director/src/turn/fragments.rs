//! Runs statements in the order written. Only a scene's `jump_to` or `stop_scene` on itself waits
//! for the end of the fragment.

use super::{Job, Request, Turn};
use crate::EvalError;
use crate::arguments::Arguments;
use crate::evaluate::Context;
use crate::handles::SceneIx;
use crate::program::{Dependency, Instruction};
use crate::state::RunKey;

/// Where a fragment comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    Scene(SceneIx),
    /// A stage, a trigger, a cutscene or a function's preview.
    Project,
    /// A cue, the console or the game.
    Outside,
}

/// A fragment that is running.
#[derive(Clone, Debug)]
pub(super) struct Fragment {
    pub context: Context,
    pub origin: Origin,
    /// The height of the job stack when the fragment started. A job put there runs as it ends.
    pub base: usize,
}

impl<'a> Turn<'a> {
    /// Queues a fragment, to run after the present step.
    pub(super) fn queue_fragment(
        &mut self,
        block: &'a [Instruction],
        context: Context,
        origin: Origin,
    ) {
        if !block.is_empty() {
            self.queue(Job::Fragment(block, context, origin));
        }
    }

    /// Queues a scene's own fragment, even during another scene's step.
    pub(super) fn queue_scene_fragment(&mut self, key: RunKey, block: &'a [Instruction]) {
        let other = self.current_scene.replace(key.scene);
        self.queue_fragment(block, self.context(key), Origin::Scene(key.scene));
        self.current_scene = other;
    }

    /// Stops at a statement that sets off jobs, and queues the rest behind those jobs. A statement
    /// that fails is an `error` event, and the next one runs.
    pub(super) fn run_statements(&mut self, mut block: &'a [Instruction], fragment: Fragment) {
        while let Some(instruction) = block.split_off_first() {
            if let Err(error) = self.instruction(instruction, &fragment) {
                self.fail(&error, fragment.context.instance);
            }
            if !self.queued.is_empty() {
                return self.queue(Job::Statements(block, fragment));
            }
        }
    }

    fn instruction(
        &mut self,
        instruction: &'a Instruction,
        fragment: &Fragment,
    ) -> Result<(), EvalError> {
        let value = |expression| self.evaluator().value(expression, &fragment.context);
        match instruction {
            Instruction::Assign(variable, new) => {
                let new = value(new)?;
                self.state.assigned.insert(*variable);
                if new != self.state.variables[*variable] {
                    self.state.variables[*variable] = new;
                    self.state.changes.insert(Dependency::Variable(*variable));
                }
            }
            Instruction::If(test, then, otherwise) => {
                let branch = if value(test)?.is_true() { then } else { otherwise };
                self.queue(Job::Statements(branch, fragment.clone()));
            }
            Instruction::Do(command, arguments) => {
                let arguments = arguments.iter().map(value).collect::<Result<Vec<_>, _>>()?;
                let outcome = self.execute_command(*command, Arguments(&arguments), fragment);
                outcome.map_err(|error| error.during(command.signature().name))?;
            }
            Instruction::DoInGame(function, arguments) => {
                let arguments = arguments.iter().map(value).collect::<Result<_, _>>()?;
                self.execute_custom(*function, arguments, &fragment.context);
            }
            Instruction::StartQuestWith(quest, named) => {
                self.start_quest_with(*quest, named).map_err(|error| error.during("start_quest"))?
            }
            &Instruction::FillAlias(quest, alias, actor) => {
                self.fill_alias(quest, alias, actor).map_err(|error| error.during("fill_alias"))?
            }
            Instruction::Broken(error) => return Err(error.clone()),
        }
        Ok(())
    }

    /// Queues a request that one of a fragment's commands has made.
    pub(super) fn request_from(
        &mut self,
        fragment: &Fragment,
        request: Request,
        name: &'static str,
    ) {
        let job = Job::Request { request, name, inside: fragment.context.instance };
        if self.waits_for_the_end(request, fragment) {
            self.stack.insert(fragment.base, (job, self.current_scene));
        } else {
            self.queue(job);
        }
    }

    /// Whether a request must wait for the end of its fragment. A start that follows a scene's stop
    /// of itself waits too, so that the pair restarts the scene.
    fn waits_for_the_end(&self, request: Request, fragment: &Fragment) -> bool {
        let Origin::Scene(own) = fragment.origin else { return false };
        let stops = |(job, _): &(Job<'_>, _)| matches!(job, Job::Request { request, .. } if *request == Request::StopScene(own));
        match request {
            Request::JumpTo(scene, _) | Request::StopScene(scene) => scene == own,
            Request::StartScene { scene, .. } => {
                scene == own && self.stack[fragment.base..].iter().any(stops)
            }
            _ => false,
        }
    }
}
