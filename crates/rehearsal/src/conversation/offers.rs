//! What a run offers the player at its present moment, and whether it waits for an answer.

use greenroom_director::handles::SceneIx;
use greenroom_director::{ActionStatus, Offer, SceneReport};
use greenroom_model::FileKind;
use greenroom_model::definitions::{ChoiceOption, Scene};
use greenroom_model::units::Seconds;
use greenroom_world::Gait;

use crate::{PlayerInput, Run};

/// A command gets this long to show its effect, such as a first step, before the clock stops.
const COMMAND_TIME: Seconds = Seconds(0.5);

impl Run {
    /// Reports on the scene with this id, if it has been started.
    pub fn report(&self, scene: &str) -> Option<SceneReport<'_>> {
        self.simulation().report(self.program().names.scenes.find(scene)?)
    }

    /// The choice that the player answers next. If several are on offer, it is the newest scene's.
    pub fn offer(&self) -> Option<Offer> {
        self.simulation().director().offers().last()
    }

    /// Whether the previewed scene, or one that it can lead to, has a choice.
    pub fn previews_a_choice(&self) -> bool {
        self.program().preview.is_some_and(|scene| self.leads_to_a_choice(scene))
    }

    pub(crate) fn leads_to_a_choice(&self, first: SceneIx) -> bool {
        let chain = self.program().chain(first).into_iter();
        let ids = chain.map(|scene| self.program().names.scenes.id(scene));
        let mut scenes = ids.filter_map(|id| self.project().definition::<Scene>(id));
        scenes.any(|scene| scene.phases.iter().any(|phase| phase.choice().is_some()))
    }

    /// Whether the conversation has nothing to play until the player picks. A preview stops its
    /// clock then, so that the time spent on thinking does not become part of the run.
    pub fn awaits_a_pick(&self) -> bool {
        let (director, now) = (self.simulation().director(), self.simulation().now());
        let offers = Vec::from_iter(director.offers());
        let has_cues_to_play = || {
            let mut recent = self.cues().filter(|cue| cue.at + COMMAND_TIME.ticks() > now);
            recent.any(|cue| cue.at > now || PlayerInput::parse(&cue.text).is_none())
        };
        !offers.is_empty()
            && director.showing().is_none()
            && !self.is_player_moving()
            && !has_cues_to_play()
            && offers.iter().all(|offer| offer.seconds.is_none() && !self.is_busy(&offer.scene))
    }

    pub(crate) fn is_player_moving(&self) -> bool {
        self.simulation().world().player().is_some_and(|(_, body)| body.gait != Gait::Still)
    }

    /// Whether time alone could change something in a scene: an action may finish, or the phase end.
    fn is_busy(&self, id: &str) -> bool {
        let Some((report, scene)) = self.report(id).zip(self.project().definition::<Scene>(id))
        else {
            return false;
        };
        let mut actions = scene.phases.iter().flat_map(|phase| &phase.actions);
        report.ending().is_some()
            || actions.any(|action| {
                let status = report.action(action.id().as_str());
                action.can_complete()
                    && matches!(status, ActionStatus::Running { .. } | ActionStatus::Delayed(_))
            })
    }

    /// The options of an offered choice as they are written, including those that are hidden.
    pub fn written_options(&self, offer: &Offer) -> &[ChoiceOption] {
        let scene = self.project().definition::<Scene>(&offer.scene);
        let phases = scene.into_iter().flat_map(|scene| &scene.phases);
        let mut choices = phases.filter_map(|phase| phase.choice());
        choices.find(|choice| *choice.id.as_str() == *offer.action).map_or(&[], |it| it.options)
    }

    /// A sentence that says why an option of an offered choice cannot be picked.
    pub fn why_unavailable(&self, offer: &Offer, option: &str) -> Option<String> {
        let written = self.written_options(offer).iter().find(|own| own.id.as_str() == option)?;
        let report = self.report(&offer.scene)?;
        if written.once && report.times_chosen(option) > 0 {
            return Some("It can be picked only once.".to_owned());
        }
        let test = report.option_when(option).filter(|test| !test.reading.is_true())?;
        let file = self.project().file_with_id(FileKind::Scene, &offer.scene)?;
        let term = file.condition(&(*test.source).into());
        let facts = term.map(|term| self.why().facts(term, &test)).unwrap_or_default();
        Some(match facts.is_empty() {
            true => format!("It needs “{}”.", test.source),
            false => format!("It needs “{}”, but {}.", test.source, facts.join(" and ")),
        })
    }
}
