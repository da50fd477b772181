//! Recognises the phases that exist only to hold a row of markup.

use greenroom_model::definitions::{Ends, Next, Phase, Scene};

fn has_no_content(phase: &Phase) -> bool {
    phase.actions.is_empty() && phase.on_start.is_none() && phase.ends == Ends::ActionsDone
}

/// Whether the phase does nothing but lead to its `next`.
pub(super) fn is_blank(phase: &Phase) -> bool {
    has_no_content(phase) && phase.start_if.is_none() && phase.on_complete.is_none()
}

/// Whether the phase only runs commands, as `<<set>>` and `<<do>>` do.
pub(super) fn is_commands(phase: &Phase) -> bool {
    has_no_content(phase) && phase.start_if.is_none() && phase.on_complete.is_some()
}

/// Whether the phase only jumps if a condition is true, as `<<if>>` does.
pub(super) fn is_test(phase: &Phase) -> bool {
    has_no_content(phase)
        && phase.start_if.is_some()
        && phase.on_complete.is_none()
        && phase.next != Next::Following
}

/// Whether the script made this blank phase, with an id that begins with `stem`.
pub(super) fn is_made_as(phase: &Phase, stem: &str) -> bool {
    is_blank(phase)
        && phase.name.is_none()
        && phase.note.is_none()
        && phase.id.as_str().starts_with(stem)
}

pub(super) fn has_lines(phase: &Phase) -> bool {
    phase.actions.iter().any(|action| action.speech().is_some())
}

/// Whether the scene's script has markup. Such a script also shows its labels, and the conditions
/// of its lines, as text.
pub fn has_markup(scene: &Scene) -> bool {
    scene.phases.iter().any(|phase| {
        phase.next != Next::Following
            || phase.choice().is_some()
            || is_commands(phase)
            || (is_blank(phase) && phase.name.is_some())
    })
}
