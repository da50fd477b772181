//! The moment at which Play from here arrives.

use greenroom_director::Event;
use greenroom_model::definitions::{Action, Line, Scene};
use greenroom_model::{Kind, Project, Symbol};

use crate::events::started_phase;
use crate::{PlayerInput, Run};

/// The item to play from, and the phase that holds it.
#[derive(Clone)]
pub(super) struct Goal {
    pub item: Symbol,
    pub phase: Symbol,
}

impl Goal {
    /// Returns `None` unless the item is a phase, an action, a line or an option of a scene. An
    /// action that neither speaks nor offers a choice stands for its phase.
    pub fn of(project: &Project, item: &Symbol) -> Option<Self> {
        let (scene, id) = item.split();
        let is_or_holds = |action: &&Action| {
            let options = action.choice().into_iter().flat_map(|choice| choice.options);
            action.id().as_str() == id
                || options.into_iter().any(|option| option.id.as_str() == id)
                || action.speech().is_some_and(|it| has(it.follow_ups, id) || has(it.variants, id))
        };
        let phases =
            &project.definition::<Scene>(scene?).filter(|_| project.declares(item))?.phases;
        let (phase, action) = phases.iter().find_map(|phase| {
            let action = phase.actions.iter().find(is_or_holds);
            (action.is_some() || phase.id.as_str() == id).then_some((phase, action))
        })?;
        let phase = Symbol::item(Kind::Phase, scene?, phase.id.as_str());
        let is_heard = action.is_some_and(|it| it.speech().is_some() || it.choice().is_some());
        Some(Self { item: if is_heard { item.clone() } else { phase.clone() }, phase })
    }

    pub fn whole_phase(&self) -> Self {
        Self { item: self.phase.clone(), phase: self.phase.clone() }
    }

    pub fn is_a_phase(&self) -> bool {
        self.item == self.phase
    }

    /// The pick with which play goes on, if the item is an option.
    pub fn pick(&self) -> Option<PlayerInput> {
        let (scene, option) = self.item.split();
        let pick = PlayerInput::Pick { scene: scene?.into(), option: option.into() };
        (self.item.kind == Kind::Option).then_some(pick)
    }

    /// Whether the last tick started the phase or the line, or offered the choice or the option.
    pub fn is_reached(&self, run: &Run) -> bool {
        let (Some(own), id) = self.item.split() else { return false };
        run.latest().iter().any(|entry| {
            if let Event::Line { scene, action, line, .. } = &entry.event {
                **scene == *own && (**action == *id || **line == *id)
            } else if let Event::Choice { scene, action, options, .. } = &entry.event {
                let has_option = options.iter().any(|it| *it.id == *id && it.available);
                **scene == *own && (**action == *id || has_option)
            } else {
                started_phase(&entry.event, own).is_some_and(|phase| **phase == *id)
            }
        })
    }
}

fn has(lines: &[Line], id: &str) -> bool {
    lines.iter().any(|line| line.id.as_str() == id || has(&line.then, id))
}
