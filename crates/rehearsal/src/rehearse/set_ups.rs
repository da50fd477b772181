//! Chooses the world in which a scene is rehearsed. The first try is the cheapest, and a scene fails
//! only if a more faithful set-up does not clear it.

use greenroom_model::ids::SceneId;
use greenroom_model::language::Command;
use greenroom_model::units::Ticks;
use greenroom_model::{FileKind, Symbol};

use super::crowd::Crowd;
use super::finding::Finding;
use super::lead_up::LeadUp;
use super::report::RehearsalReport;
use super::scene_rehearsal::SceneRehearsal;
use super::survey::Survey;
use super::{RehearsalConfig, casting};
use crate::progress::ProgressMeter;
use crate::run::CueSource;
use crate::{Cue, LinkedProject, Run, RunError, Setup, TakeRun};

/// How many of the ways in which the project starts a scene are tried.
const MAX_LEAD_UPS: usize = 3;

/// A report, or the reason why the scene cannot be played. `None` means that it was cancelled.
type Rehearsed = Option<Result<RehearsalReport, RunError>>;

/// One scene that is to be rehearsed.
pub(super) struct SceneJob<'a> {
    pub scene: &'a SceneId,
    pub setup: Setup,
    /// The length of the take that starts the scene, if there is one.
    pub length: Option<Ticks>,
    pub config: &'a RehearsalConfig,
    pub survey: &'a Survey<'a>,
    pub meter: &'a ProgressMeter<'a>,
}

impl<'a> SceneJob<'a> {
    pub fn start(&self, linked: &LinkedProject) -> Result<Run, RunError> {
        let cues = self.config.take.iter().flat_map(Cue::all_of);
        Ok(Run::with_project(linked, self.setup.clone(), cues)?)
    }

    /// Rehearses without the crowd, and again with it unless each finding shows there too.
    pub fn rehearse(
        &self,
        start: &Run,
        linked: &LinkedProject,
        crowd: &Crowd,
        share: f64,
    ) -> Rehearsed {
        let scene = start.program().names.scenes.find(self.scene.as_str());
        let far = scene.map(|scene| crowd.far_from(scene, start)).unwrap_or_default();
        let thinned =
            (!far.is_empty()).then(|| linked.without_actors(&self.setup, |it| far.contains(&it)));
        let Some(Ok(thinned)) = thinned else { return self.rehearse_in(linked, share) };
        let Ok(report) = self.rehearse_in(&thinned, share)? else {
            return self.rehearse_in(linked, 0.0);
        };
        for finding in &report.findings {
            if !self.shows(finding, linked)? {
                return self.rehearse_in(linked, 0.0);
            }
        }
        Some(Ok(report))
    }

    /// Whether a finding's take fails.
    fn shows(&self, finding: &Finding, linked: &LinkedProject) -> Option<bool> {
        let Ok(mut take) = TakeRun::of(linked, &finding.take, |_, _| {}) else {
            return Some(false);
        };
        while !take.is_over() && !take.has_failed_an_expectation() {
            take.step();
            self.meter.check_cancelled(take.run())?;
        }
        Some(!take.failures().is_empty())
    }

    fn rehearsal(&self, start: Run) -> Result<SceneRehearsal<'a>, RunError> {
        SceneRehearsal::new(start, self.scene, self.length, self.survey, self.meter)
    }

    fn rehearse_in(&self, linked: &LinkedProject, share: f64) -> Rehearsed {
        let rehearsal = match self.start(linked).and_then(|start| self.rehearsal(start)) {
            Ok(rehearsal) => rehearsal,
            Err(error) => return Some(Err(error)),
        };
        let (start, never_begins) =
            (rehearsal.start.clone(), casting::findings(&rehearsal, linked)?);
        let mut report = rehearsal.run_all(self.config, share)?;
        // A take is the designer's own lead-up.
        if !report.findings.is_empty() && self.config.take.is_none() {
            for rehearsal in self.after_lead_ups(&start, linked) {
                let other = rehearsal.run_all(self.config, 0.0)?;
                if other.findings.len() <= report.findings.len() {
                    report = other;
                }
                if report.findings.is_empty() {
                    break;
                }
            }
        }
        report.findings.extend(never_begins);
        Some(Ok(report))
    }

    /// A rehearsal for each way in which the project prepares the scene and then starts it.
    fn after_lead_ups(&self, start: &Run, linked: &LinkedProject) -> Vec<SceneRehearsal<'a>> {
        let (scene, mut setup) =
            (Symbol::file(FileKind::Scene, self.scene.as_str()), self.setup.clone());
        setup.options.preview = None;
        let lead_ups = self
            .survey
            .sites(&scene)
            .iter()
            .map(|site| LeadUp::to(&scene, Some(site), self.survey, start));
        let rehearsals = lead_ups.filter(|lead_up| !lead_up.is_empty()).filter_map(|lead_up| {
            let (variables, mut run) =
                (lead_up.variables.clone(), Run::new(linked, setup.clone()).ok()?);
            let cue = Cue { at: Ticks::ZERO, text: lead_up.cue(Command::ForceScene) };
            run.schedule_or_raise_error(cue, CueSource::Initial);
            let mut first_tick = run.clone();
            first_tick.step();
            let mut rehearsal = self.rehearsal(run).ok()?;
            rehearsal.analysis.do_not_vary(&variables);
            let has_begun = first_tick.simulation().report(rehearsal.scene).is_some();
            let is_faulty =
                first_tick.errors().any(|(entry, _)| entry.culprit != Some(rehearsal.scene));
            (has_begun && !is_faulty).then_some(rehearsal)
        });
        rehearsals.take(MAX_LEAD_UPS).collect()
    }
}
