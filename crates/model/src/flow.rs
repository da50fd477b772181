//! Finds where a scene can go from a phase. Nothing else in the program assumes the order of phases.

use crate::ProjectFile;
use crate::definitions::{Choice, ChoiceOption, Ends, Next, Phase, Scene};
use crate::ids::SceneId;
use crate::language::{Command, Statement, TermKind};

/// Where a scene goes. A phase is given by its position in the scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Destination<'a> {
    Phase(usize),
    /// The scene has run out of phases. It ends, unless its `repeat_while` holds.
    AfterLast,
    /// The scene ends.
    End,
    /// The scene ends, and this scene starts.
    Scene(&'a SceneId),
}

/// Why a scene leaves a phase by one way and not by another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exit<'a> {
    /// The phase completes, and no option says where to go.
    Completed,
    /// The player picks this option.
    Picked(&'a ChoiceOption),
    /// The phase's `start_if` is false.
    Skipped,
    /// One of the phase's own fragments has a `jump_to`.
    Jumped,
}

/// One way in which a scene can go on from a phase.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Successor<'a> {
    pub exit: Exit<'a>,
    pub to: Destination<'a>,
}

impl Scene {
    /// Every way in which this scene, defined in `file`, can go on from a phase. Commands from
    /// outside the phase can jump anywhere, and are not listed. Nor is a `Goto` to a missing phase.
    pub fn successors<'a>(
        &'a self,
        file: &'a ProjectFile,
        position: usize,
    ) -> impl Iterator<Item = Successor<'a>> {
        let phase = &self.phases[position];
        let options = phase.choice().map_or(&[][..], |choice| choice.options);
        let by = move |exit, next| Some(Successor { exit, to: self.destination(position, next)? });
        let picked = options.iter().filter_map(move |option| {
            by(Exit::Picked(option), option.next.as_ref().unwrap_or(&phase.next))
        });
        let can_complete = phase.choice().is_none_or(|choice| !self.needs_a_pick(phase, choice));
        let completed = can_complete.then(|| by(Exit::Completed, &phase.next)).flatten();
        let skipped = phase.start_if.as_ref().and_then(|_| by(Exit::Skipped, &Next::Following));
        let jumps = self.jumps(file, phase).map(Destination::Phase);
        let jumps = jumps.map(|to| Successor { exit: Exit::Jumped, to });
        picked.chain(completed).chain(skipped).chain(jumps)
    }

    /// Where `next` leads from a phase. `None` means that it names a phase that the scene lacks.
    pub fn destination<'a>(&self, position: usize, next: &'a Next) -> Option<Destination<'a>> {
        Some(match next {
            Next::Following if position + 1 < self.phases.len() => Destination::Phase(position + 1),
            Next::Following => Destination::AfterLast,
            Next::Goto(phase) => Destination::Phase(self.phase_index(phase.as_str())?),
            Next::Play(scene) => Destination::Scene(scene),
            Next::End => Destination::End,
        })
    }

    /// Every `next` that the scene has, with the id of the phase or the option that holds it.
    pub fn nexts(&self) -> impl Iterator<Item = (&str, &Next)> {
        self.phases.iter().flat_map(|phase| {
            let options = phase.choice().into_iter().flat_map(|choice| choice.options);
            let own = options.filter_map(|it| Some((it.id.as_str(), it.next.as_ref()?)));
            own.chain([(phase.id.as_str(), &phase.next)])
        })
    }

    /// Whether the phase can complete only after one of its options has been picked.
    fn needs_a_pick(&self, phase: &Phase, choice: Choice<'_>) -> bool {
        let is_always_available = |option: &ChoiceOption| option.when.is_none() && !option.once;
        let role = choice.role.and_then(|role| self.role_index(role));
        phase.ends == Ends::ActionsDone
            && choice.when.is_none()
            && role.is_none_or(|role| !self.cast[role].optional)
            && choice.options.iter().any(is_always_available)
            && (choice.seconds.is_none()
                || choice.default_option().is_some_and(is_always_available))
    }

    /// The phases of this scene that a phase's own fragments jump to.
    fn jumps<'a>(&'a self, file: &'a ProjectFile, phase: &'a Phase) -> impl Iterator<Item = usize> {
        let options = phase.choice().into_iter().flat_map(|choice| choice.options);
        let picks = options.map(|option| &option.on_pick);
        let fragments = [&phase.on_start].into_iter().chain(picks).chain([&phase.on_complete]);
        let blocks = fragments.filter_map(|fragment| file.fragment(fragment.as_ref()?));
        blocks.flatten().flat_map(Statement::walk).filter_map(|statement| {
            let Statement::Do(Command::JumpTo, arguments) = statement else { return None };
            let TermKind::Named(target) = &arguments.first()?.meaning else { return None };
            let (scene, target) = target.split();
            self.phase_index(target).filter(|_| scene == Some(file.id()))
        })
    }
}
