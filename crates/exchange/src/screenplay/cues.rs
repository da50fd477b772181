//! Finds what a line answers, so that a voice actor knows what was just said.

use greenroom_model::definitions::Scene;
use greenroom_model::localizable::{LocalizableKind, LocalizableText};
use greenroom_model::{Address, Destination, Exit, Project};

/// The position of the line or the option that the text at `position` answers. The texts must be in
/// the order of [`Project::localizable_texts`].
pub fn answered_by(project: &Project, texts: &[LocalizableText], position: usize) -> Option<usize> {
    let line = &texts[position];
    let is_said_anyway =
        |own: &LocalizableText| own.kind != LocalizableKind::Variant && !own.is_option();
    let before = texts[..position].iter().rposition(is_said_anyway);
    let before = before.filter(|before| texts[*before].item.file == line.item.file);
    match line.kind {
        LocalizableKind::Line if before.is_none_or(|before| texts[before].phase != line.phase) => {
            let option = option_leading_to(project, line);
            option.and_then(|option| texts.iter().position(|own| own.item == option)).or(before)
        }
        LocalizableKind::Line | LocalizableKind::SpokenOption | LocalizableKind::Subtitle => before,
        LocalizableKind::Variant
        | LocalizableKind::FollowUp
        | LocalizableKind::Option
        | LocalizableKind::Bark
        | LocalizableKind::Journal
        | LocalizableKind::Name => None,
    }
}

/// The first option that leads to a line's phase.
fn option_leading_to(project: &Project, line: &LocalizableText) -> Option<Address> {
    let (file, phase) = (project.file(&line.item.file)?, line.phase?);
    let scene = file.definition::<Scene>()?;
    let choosing = (0..scene.phases.len()).filter(|from| scene.phases[*from].choice().is_some());
    choosing.flat_map(|from| scene.successors(file, from)).find_map(|way| match way.exit {
        Exit::Picked(option) => {
            (way.to == Destination::Phase(phase)).then(|| Address::item(file.path(), &option.id))
        }
        Exit::Completed | Exit::Skipped | Exit::Jumped => None,
    })
}
