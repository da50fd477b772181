//! Finds scenes that are cut short although nothing disturbs them.

use std::collections::BTreeSet;

use greenroom_director::{Event, Reason, SceneReport, SceneState, StopCause};
use greenroom_model::definitions::{Action, Expectation, Next, Phase};
use greenroom_model::language::Command;
use greenroom_model::units::Seconds;
use greenroom_model::{Destination, Kind};

use super::advice::{name, reaction_label};
use super::finding::{Finding, FindingKind, Problem};
use super::report::{RunEnding, TrialResult};
use super::scene_rehearsal::SceneRehearsal;
use super::trial::Trial;
use super::warning::{Warning, WarningKind};
use crate::effects::{Effects, WrittenTrigger};
use crate::events::started_phase;
use crate::{Explanation, Narrator};

/// The finding's take looks this long after the end, so that a mere delay does not make it pass.
const MARGIN: Seconds = Seconds(600.0);
/// How many different runs that ended early are looked into.
const MAX_CASES: usize = 32;

/// A part of a scene that an early end leaves out.
enum Loss<'a> {
    Phase(&'a Phase),
    Line {
        action: &'a str,
        text: &'a str,
    },
    /// What a phase does when it completes: its commands, its choice, or the scene that it plays.
    Completion(&'a Phase),
}

impl Loss<'_> {
    fn plays_in(&self, result: &TrialResult) -> bool {
        match self {
            Self::Phase(phase) => result.phases.contains(phase.id.as_str()),
            Self::Line { action, .. } => result.said.actions.contains(*action),
            Self::Completion(phase) => result.completed.contains(phase.id.as_str()),
        }
    }

    fn words(&self, rehearsal: &SceneRehearsal<'_>) -> String {
        let mention = |phase: &Phase| {
            Narrator(rehearsal.survey.project)
                .mention(&rehearsal.item(Kind::Phase, phase.id.as_str()))
        };
        match self {
            Self::Phase(phase) => format!("{} does not play", mention(phase)),
            Self::Line { text, .. } => format!("the line “{text}” is not said"),
            Self::Completion(phase) => format!("{} does not complete", mention(phase)),
        }
    }
}

/// Where a run was cut short, and what it had yet to play.
struct Cut<'a> {
    phase: Option<&'a Phase>,
    losses: Vec<Loss<'a>>,
    /// Whether the scene says in so many words that this branch goes on to the lost phase.
    rejoins: bool,
}

impl<'a> Cut<'a> {
    fn of(trial: &Trial, report: SceneReport<'_>, rehearsal: &SceneRehearsal<'a>) -> Self {
        let (scene, id) = (rehearsal.definition, rehearsal.id.as_str());
        let trace = trial.run.trace();
        let start = trace.iter().rposition(|entry| started_phase(&entry.event, id).is_some());
        let position = start.and_then(|at| scene.phase_index(started_phase(&trace[at].event, id)?));
        let mut cut = Self {
            phase: position.map(|at| &scene.phases[at]),
            losses: Vec::new(),
            rejoins: false,
        };
        let mut next = (!scene.phases.is_empty()).then_some(Destination::Phase(0));
        if let (Some(start), Some(position), Some(phase)) = (start, position, cut.phase) {
            let is_complete = trace[start..].iter().any(
                |entry| matches!(&entry.event, Event::PhaseEnded { scene, .. } if **scene == *id),
            );
            let options = phase.choice().map_or(&[][..], |choice| choice.options);
            let picked = trace[start..].iter().find_map(|entry| match &entry.event {
                Event::Chosen { scene, option, .. } if **scene == *id => {
                    options.iter().find(|own| *own.id.as_str() == **option)
                }
                _ => None,
            });
            let way = picked.and_then(|option| option.next.as_ref()).unwrap_or(&phase.next);
            if !is_complete {
                let lines = phase.actions.iter().filter_map(Action::speech);
                let unsaid = lines
                    .filter(|it| it.when.is_none() && !trial.said.actions.contains(it.id.as_str()));
                cut.losses.extend(
                    unsaid.map(|it| Loss::Line { action: it.id.as_str(), text: it.text.as_str() }),
                );
                let is_unanswered = !options.is_empty() && picked.is_none();
                if phase.on_complete.is_some() || is_unanswered || matches!(way, Next::Play(_)) {
                    cut.losses.push(Loss::Completion(phase));
                }
            }
            let follows_a_branch =
                scene.phases[..position].last().is_some_and(|it| it.start_if.is_some());
            cut.rejoins =
                matches!(way, Next::Goto(_)) || (phase.start_if.is_some() && follows_a_branch);
            next = scene.destination(position, way);
        }
        let mut seen = BTreeSet::from_iter(position);
        while let Some(Destination::Phase(at)) = next
            && seen.insert(at)
        {
            let phase = &scene.phases[at];
            let is_empty =
                phase.actions.is_empty() && phase.on_start.is_none() && phase.on_complete.is_none();
            if report.start_if(phase.id.as_str()).is_some_and(|test| !test.reading.is_true()) {
                cut.rejoins |= cut.phase.is_some_and(|own| own.start_if.is_some());
                next = scene.destination(at, &Next::Following);
            } else if is_empty && !matches!(phase.next, Next::Play(_)) {
                next = scene.destination(at, &phase.next);
            } else {
                cut.losses.insert(0, Loss::Phase(phase));
                return cut;
            }
        }
        cut.rejoins = false;
        cut
    }
}

/// The commands by which a scene could end itself for this reason. There are none if such an end is
/// always meant.
fn causes(reason: Reason) -> &'static [Command] {
    use Command::{
        Enable, ForceScene, Kill, SetAlert, Spawn, StartCombat, StartQuest, StartScene, StopQuest,
        Talk, Teleport, ThrowDecoy, UseDoor,
    };
    match reason {
        Reason::Death => &[Kill],
        Reason::Combat | Reason::ObservedCombat | Reason::Alert => {
            &[StartCombat, SetAlert, Command::Investigate, ThrowDecoy, Spawn, Enable, Kill]
        }
        Reason::Dialogue => &[Talk],
        Reason::Interrupted => &[StartScene, ForceScene, StartQuest],
        Reason::QuestStopped => &[StopQuest, StartScene, ForceScene],
        Reason::PlayerLeft => &[Teleport, UseDoor],
        Reason::Completed
        | Reason::Stopped
        | Reason::Cutscene
        | Reason::Condition
        | Reason::CouldNotMeet => &[],
    }
}

/// Whether the scene was ended by its own commands, by a trigger that it set off, or by the very
/// thing that it waited for.
fn is_its_own_doing(
    trial: &Trial,
    cut: &Cut<'_>,
    reason: Reason,
    rehearsal: &SceneRehearsal<'_>,
) -> bool {
    let (project, trace) = (rehearsal.survey.project, trial.run.trace());
    let ends_it = |effects: Effects| effects.commands.iter().any(|it| causes(reason).contains(it));
    let has_fired = |written: &WrittenTrigger<'_>| {
        let id = written.symbol().id;
        trace.iter().any(|it| matches!(&it.event, Event::Trigger { trigger } if *trigger == id))
    };
    if ends_it(Effects::of_starting(rehearsal.symbol(), project)) {
        return true;
    }
    // Giving way to another scene is what `interruptible` and `force_scene` are for.
    let mut fired = WrittenTrigger::all(project).filter(has_fired);
    let phase = cut.phase.map(|phase| phase.id.as_str());
    let has_waited = rehearsal.waits.iter().any(|(place, _)| place.phase.as_deref() == phase);
    reason != Reason::Interrupted
        && (has_waited
            || fired.any(|it| ends_it(Effects::of(it.run(), project).with_what_starts(project))))
}

fn fix(StopCause { reason, actor }: StopCause, trial: &Trial) -> String {
    let whom = actor.map(|actor| format!(" for {}", name(actor, &trial.run))).unwrap_or_default();
    match reaction_label(reason) {
        Some(label) => format!(
            "Set “{label}” to Ignore{whom}, or move what ends the scene to the scene's `on_end`."
        ),
        None => "Move the command that ends the scene to the scene's `on_end`.".to_owned(),
    }
}

/// An early end is a finding if it is the scene's own doing, and what it leaves out was meant to
/// play. Any other is a warning. Returns `None` if the rehearsal is cancelled.
pub(super) fn findings(
    results: &[TrialResult],
    rehearsal: &SceneRehearsal<'_>,
    warnings: &mut Vec<Warning>,
) -> Option<Vec<Finding>> {
    let undisturbed = Vec::from_iter(results.iter().filter(|result| result.is_undisturbed()));
    let is_early =
        |it: &&&TrialResult| matches!(it.ending, RunEnding::Ended(end) if !causes(end).is_empty());
    let mut seen = BTreeSet::new();
    let cases =
        undisturbed.iter().filter(is_early).filter(|it| seen.insert((&it.phases, &it.completed)));
    let (project, id) = (rehearsal.survey.project, rehearsal.id.as_str());
    let mut findings = Vec::<Finding>::new();
    for case in cases.take(MAX_CASES) {
        let (trial, _) = rehearsal.play(case.plan.clone())?;
        let Some(report) = trial.run.simulation().report(rehearsal.scene) else { continue };
        let SceneState::Ended(cause) = report.state() else { continue };
        let cut = Cut::of(&trial, report, rehearsal);
        let is_for_good =
            |loss: &&Loss<'_>| !undisturbed.iter().any(|result| loss.plays_in(result));
        let for_good = cut.losses.iter().find(is_for_good);
        let Some(loss) = for_good.or(cut.losses.first()) else { continue };
        let phase = cut.phase.map(|phase| rehearsal.item(Kind::Phase, phase.id.as_str()));
        let actor = cause.actor.map(|actor| &**trial.run.program().names.actors.id(actor));
        let sentence = format!(
            "The scene ends because {}, so {}",
            Narrator(project).cause(cause.reason, actor),
            loss.words(rehearsal)
        );
        let (kind, subject) = (
            FindingKind::EndsEarly { phase: phase.clone() },
            phase.clone().unwrap_or_else(|| rehearsal.symbol()),
        );
        if findings.iter().any(|other| other.kind == kind) {
            continue;
        }
        let is_known = |it: &Warning| it.kind == WarningKind::EndsEarly && it.subject == subject;
        if (for_good.is_none() && !cut.rejoins)
            || !is_its_own_doing(&trial, &cut, cause.reason, rehearsal)
        {
            if !warnings.iter().any(is_known) {
                let message = format!(
                    "{sentence}. If that is meant, end this branch with `next: End`. Otherwise: {}",
                    fix(cause, &trial)
                );
                warnings.push(Warning { kind: WarningKind::EndsEarly, message, subject });
            }
            continue;
        }
        warnings.retain(|warning| !is_known(warning));
        let place = phase.map(|phase| format!(" in {}", project.name_of(&phase)));
        let (condition, end) =
            (format!("playing({id}) or finished({id})"), trial.now() + MARGIN.ticks());
        let problem = Problem {
            kind,
            title: format!(
                "{} ends early{}",
                project.name_of(&rehearsal.symbol()),
                place.unwrap_or_default()
            ),
            why: Explanation::new(sentence)
                .link(project.address_of(&subject))
                .because(trial.run.why().scene(id)),
            fix: fix(cause, &trial),
            at: trial.now(),
            expect: vec![Expectation::At(end.seconds(), condition.as_str().into())],
            end,
        };
        let alike =
            undisturbed.iter().filter(|it| it.ending == case.ending && it.phases == case.phases);
        findings.push(problem.shown_by(&trial.run, alike.count(), rehearsal));
    }
    Some(findings)
}
