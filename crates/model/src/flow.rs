//! Finds the phases that can follow a phase. Nothing else in the program assumes their order.

use crate::ProjectFile;
use crate::definitions::Scene;
use crate::language::{Command, Meaning, Statement};

/// A way in which a scene can go on from a phase. Phases are given by their position in the scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Successor {
    /// The scene goes on to this phase, which its `start_if` may still skip.
    Next(usize),
    /// The scene ends.
    End,
    /// The scene starts over, if its `repeat_while` holds.
    Repeat,
    /// A `jump_to` in one of the phase's own fragments enters this phase.
    Jump(usize),
}

impl Scene {
    /// Every way in which this scene, defined in `file`, can go on from a phase. The usual way comes
    /// first. Commands from outside the phase can jump anywhere, and are not listed.
    pub fn successors<'a>(
        &'a self,
        file: &'a ProjectFile,
        phase: usize,
    ) -> impl Iterator<Item = Successor> + 'a {
        let is_last = phase + 1 >= self.phases.len();
        let usual = if is_last { Successor::End } else { Successor::Next(phase + 1) };
        let repeat = (is_last && self.repeat_while.is_some()).then_some(Successor::Repeat);
        let fragments = (self.phases.get(phase).into_iter())
            .flat_map(|phase| [&phase.on_start, &phase.on_complete])
            .filter_map(|fragment| file.fragment(fragment.as_ref()?));
        let jumps = fragments.flatten().flat_map(Statement::walk).filter_map(|statement| {
            let Statement::Do(Command::JumpTo, arguments) = statement else { return None };
            let Meaning::Named(target) = &arguments.first()?.meaning else { return None };
            let (scene, target) = target.split();
            self.phase_index(target).filter(|_| scene == Some(file.id())).map(Successor::Jump)
        });
        std::iter::once(usual).chain(repeat).chain(jumps)
    }

    /// The phase that follows when `phase` completes or is skipped. `None` means the scene's end.
    pub fn next_phase(&self, file: &ProjectFile, phase: usize) -> Option<usize> {
        match self.successors(file, phase).next()? {
            Successor::Next(next) => Some(next),
            Successor::End | Successor::Repeat | Successor::Jump(_) => None,
        }
    }
}
