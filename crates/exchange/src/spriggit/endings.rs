//! Translates what ends a phase. Skyrim ends a phase when its completion conditions hold or when
//! its actions finish, whichever comes first.

use greenroom_model::definitions::Ends;
use greenroom_model::document::Value;

use super::conditions::ConditionContext;
use super::records::{Action, ActionKind, Phase};
use super::scenes::{SceneTranslator, phase_id};
use crate::plan::ReportSection;

/// What a phase waits for in an action that ends in it. Of several actions, the greatest decides.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Awaited {
    /// A phase does not wait for a look or for a looping line.
    Nothing,
    Finite,
    /// A package that is never done.
    Endless,
}

impl SceneTranslator<'_, '_> {
    pub fn awaited(&self, action: &Action) -> Awaited {
        let (source, scene) = (self.importer.source, self.scene);
        let ActionKind::Package(packages) = &action.kind else {
            return if action.can_complete() { Awaited::Finite } else { Awaited::Nothing };
        };
        // A package must be one that gets done, if the scene has no other way to go on.
        let last_phase = scene.phases.get(scene.span(action)[1]);
        let is_needed = last_phase.is_none_or(|phase| phase.completion.is_empty())
            || source.awaited_actions.contains(&(scene.key.clone(), action.index));
        let is_finite = |package| source.finite_packages.contains(package);
        if is_needed || (!packages.is_empty() && packages.iter().all(is_finite)) {
            Awaited::Finite
        } else {
            Awaited::Endless
        }
    }

    /// The `ends` of a phase that has completion conditions.
    pub fn ends(&mut self, position: usize, phase: &Phase, awaited: Awaited) -> Option<Value> {
        let must_hold = awaited != Awaited::Finite;
        let context = ConditionContext { ending: Some(position), must_hold, speaker: None };
        let code = self.conditions(&phase.completion, context)?;
        let is_the_games = |function: &str| {
            matches!(function, "GetStage" | "GetStageDone" | "GetDead" | "GetDistance")
        };
        let mut groups = phase.completion.split_inclusive(|condition| !condition.or);
        if must_hold && groups.any(|group| group.iter().all(|it| is_the_games(&it.function))) {
            self.note(ReportSection::Waits, format!("{} ends when {code}", phase_id(position)));
        }
        let form = match awaited {
            Awaited::Nothing => Ends::WHEN_FORM.name,
            Awaited::Finite | Awaited::Endless => Ends::ACTIONS_DONE_OR_FORM.name,
        };
        Some(Value::Tuple(form.into(), vec![code.into()]))
    }
}
