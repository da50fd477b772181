//! Checks a cutscene's steps against its length and against one another.

use std::collections::HashMap;

use greenroom_document::Path;

use super::Check;
use crate::ProblemCode;
use crate::definitions::{CastMember, Cutscene, SceneStep, VisualStep};
use crate::text::longest_wording;

pub(super) fn check(cutscene: &Cutscene, check: &mut Check<'_>) {
    let staging = cutscene
        .staging
        .iter()
        .map(|step| (step.id(), *step.at_ticks() + step.duration().unwrap_or_default()));
    let timeline =
        cutscene.timeline.iter().map(|step| (step.id(), *step.at_ticks() + *step.duration_ticks()));
    for (id, end) in staging.chain(timeline).filter(|(_, end)| *end > cutscene.duration_ticks) {
        let [end, last] = [end, cutscene.duration_ticks]
            .map(|time| format!("{} s (tick {})", time.seconds().0, time.0));
        let message =
            format!("{} ends at {end}, but the cutscene ends at {last}", check.name(id.as_str()));
        check.fault_at(ProblemCode::OutOfRange, &Path::item(id), message);
    }
    let mut moves: Vec<_> =
        cutscene.timeline.iter().filter(|step| matches!(step, VisualStep::Camera { .. })).collect();
    moves.sort_by_key(|step| step.at_ticks());
    let end = |step: &VisualStep| *step.at_ticks() + *step.duration_ticks();
    let mut last_to_end: Option<&VisualStep> = None;
    for step in moves {
        if let Some(earlier) = last_to_end.filter(|earlier| end(earlier) > *step.at_ticks()) {
            let message = format!(
                "this camera move begins before {} has ended",
                check.name(earlier.id().as_str())
            );
            check.fault_at(ProblemCode::OutOfRange, &Path::item(step.id()), message);
        }
        last_to_end = last_to_end.filter(|earlier| end(earlier) > end(step)).or(Some(step));
    }
    subtitles(cutscene, check);
    shots(cutscene, check);
    let mut played = HashMap::new();
    for role in &cutscene.cast {
        if let Some(earlier) = played.insert(&role.actor, role) {
            let other = check.name(earlier.id.as_str());
            let message = format!(
                "`{}` already plays {other}, and one actor cannot play two roles",
                role.actor
            );
            check.fault_at(
                ProblemCode::DoubleCasting,
                &Path::item(&role.id).field(CastMember::ACTOR),
                message,
            );
        }
    }
}

fn shots(cutscene: &Cutscene, check: &mut Check<'_>) {
    for step in &cutscene.staging {
        if let SceneStep::Shot { id, role, framing, other, .. } = step
            && framing.is_of_two()
            && other.as_ref().is_none_or(|other| other == role)
        {
            let message = "this shot needs a second role, and is a medium shot until it has one";
            check.fault_at(ProblemCode::LoneShot, &Path::item(id), message.to_owned());
        }
    }
}

fn subtitles(cutscene: &Cutscene, check: &mut Check<'_>) {
    let Some(manifest) = check.scope.project().manifest() else { return };
    for step in &cutscene.timeline {
        let VisualStep::Subtitle { id, text, duration_ticks, .. } = step else { continue };
        let needed = manifest.settings.speech.reading_time(&longest_wording(text.as_str()));
        if *duration_ticks < needed {
            let [shown, needed] = [*duration_ticks, needed].map(|length| length.seconds().0);
            let message = format!(
                "this subtitle is too fast to read: it shows for {shown} s, and needs {needed} s"
            );
            check.fault_at(ProblemCode::FastSubtitle, &Path::item(id), message);
        }
    }
}
