//! Choices, their options, and the places that a scene can go next, linked.

use greenroom_model::Destination;
use greenroom_model::definitions;
use greenroom_model::units::{Seconds, Ticks};

use super::lines::Language;
use super::{Instruction, Line, Linker};
use crate::handles::{ActionIx, OptionIx, PhaseIx, SceneIx};

/// Where a scene goes after a phase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Next {
    Phase(PhaseIx),
    /// The scene has run out of phases, and may repeat.
    AfterLast,
    End,
    Scene(SceneIx),
}

/// A linked choice.
#[derive(Clone, Debug)]
pub(crate) struct Choice {
    pub options: Vec<OptionIx>,
    pub limit: Option<Ticks>,
    pub default: Option<OptionIx>,
}

/// A linked option.
#[derive(Clone, Debug)]
pub(crate) struct ChoiceOption {
    /// The choice that offers the option.
    pub action: ActionIx,
    /// The option's words and its condition.
    pub line: Line,
    pub show_unavailable: bool,
    pub once: bool,
    pub spoken: bool,
    pub on_pick: Box<[Instruction]>,
    pub next: Option<Next>,
}

impl Next {
    pub(super) fn link(
        scene: &definitions::Scene,
        phase: usize,
        next: &definitions::Next,
        linker: &Linker<'_>,
    ) -> Option<Self> {
        Some(match scene.destination(phase, next)? {
            Destination::Phase(phase) => Self::Phase(phase.into()),
            Destination::AfterLast => Self::AfterLast,
            Destination::End => Self::End,
            Destination::Scene(id) => Self::Scene(linker.program.names.scenes.find(id.as_str())?),
        })
    }
}

impl Choice {
    pub(super) fn link(choice: definitions::Choice<'_>, linker: &Linker<'_>) -> Option<Self> {
        let scene = linker.program.names.scenes.find(linker.file?.id())?;
        let ids = &linker.program.scenes[scene].option_ids;
        let find = |option: &definitions::ChoiceOption| ids.find(option.id.as_str());
        Some(Self {
            options: choice.options.iter().map(find).collect::<Option<_>>()?,
            limit: choice.seconds.map(Seconds::ticks),
            default: choice.default_option().and_then(find),
        })
    }
}

impl ChoiceOption {
    /// Links all the options of a scene, in the order in which they are written.
    pub(super) fn link_all<T: FromIterator<Self>>(
        scene: &definitions::Scene,
        linker: &Linker<'_>,
        language: Option<Language<'_>>,
    ) -> Option<T> {
        let options = scene.spans().enumerate().flat_map(|(action, (written, span))| {
            let options = written.choice().into_iter().flat_map(|choice| choice.options);
            options.map(move |option| (action, *span.start(), option))
        });
        let link = |(action, phase, option): (usize, usize, &definitions::ChoiceOption)| {
            let next = option.next.as_ref().map(|next| Next::link(scene, phase, next, linker));
            Some(Self {
                action: action.into(),
                line: Line::link(&option.line(), option.emotion, linker, language),
                show_unavailable: option.show_unavailable,
                once: option.once,
                spoken: option.spoken,
                on_pick: linker
                    .fragment(option.on_pick.as_ref(), &format!("{}.on_pick", option.id)),
                next: next.map_or(Some(None), |linked| linked.map(Some))?,
            })
        };
        options.map(link).collect()
    }
}
