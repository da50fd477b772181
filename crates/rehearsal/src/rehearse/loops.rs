//! Tells an endless loop from one that counts, waits for something, or is meant to go on for ever.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use greenroom_director::{Reason, SceneState};
use greenroom_model::definitions::{Ends, Expectation, Phase, Variable};
use greenroom_model::document::Path;
use greenroom_model::language::{Command, Statement, Term, TermKind};
use greenroom_model::units::{Seconds, Ticks};
use greenroom_model::{Destination, Exit, Kind, Symbol};

use super::analysis::conditions_in;
use super::finding::{Finding, FindingKind, Problem};
use super::holdup::{Holdup, Outcome, PlayedPhases, StuckScene};
use super::remedy::{Remedy, SHORT_WAIT};
use super::report::{RunEnding, TrialResult};
use super::scene_rehearsal::SceneRehearsal;
use super::trial::{LONGEST, SETTLING_TIME, Trial};
use super::warning::{Warning, variables_in};
use crate::events::started_phase;
use crate::picking::Answer;
use crate::run::CueSource;
use crate::{Cue, Explanation, Narrator, Run, previews};

/// How many different loops of one scene are looked into.
const MAX_LOOPS: usize = 8;
/// A finding's take has the cues of this many rounds.
const ROUNDS_IN_A_TAKE: usize = 5;

/// Why a loop should have an end.
enum Purpose<'a> {
    /// This phase comes after the loop.
    Reach(&'a Phase),
    /// The loop asks the player, who must be able to leave.
    Hub,
    /// The scene repeats while a condition holds that only the scene itself can change.
    Count,
}

/// The phases through which a run keeps going round.
struct Loop<'a> {
    /// Their positions in the scene.
    phases: Vec<usize>,
    rehearsal: &'a SceneRehearsal<'a>,
}

impl<'a> Loop<'a> {
    fn new(ids: &BTreeSet<Arc<str>>, rehearsal: &'a SceneRehearsal<'a>) -> Self {
        let mut phases =
            Vec::from_iter(ids.iter().filter_map(|id| rehearsal.definition.phase_index(id)));
        phases.sort_unstable();
        Self { phases, rehearsal }
    }

    fn phases(&self) -> impl Iterator<Item = &'a Phase> {
        self.phases.iter().map(|position| &self.rehearsal.definition.phases[*position])
    }

    /// The phases that can follow one. A phase that always jumps never goes on to its `next`.
    fn successors(&self, position: usize) -> Vec<usize> {
        let SceneRehearsal { definition, file, .. } = *self.rehearsal;
        let last =
            definition.phases[position].on_complete.as_ref().and_then(|it| file.fragment(it));
        let jumps =
            last.into_iter().flatten().any(|it| matches!(it, Statement::Do(Command::JumpTo, _)));
        let ways = definition
            .successors(file, position)
            .filter(|way| !(jumps && way.exit == Exit::Completed));
        ways.filter_map(|way| if let Destination::Phase(next) = way.to { Some(next) } else { None })
            .collect()
    }

    /// Returns `None` if the loop may well be meant to go on for ever.
    fn purpose(&self, result: &TrialResult) -> Option<Purpose<'a>> {
        let SceneRehearsal { definition, file, .. } = *self.rehearsal;
        let is_ahead =
            |position: &usize| !result.has_come_to(definition.phases[*position].id.as_str());
        let (mut reached, mut next) = (self.phases.clone(), 0);
        while let Some(&position) = reached.get(next).filter(|position| !is_ahead(position)) {
            let new = self.successors(position).into_iter().filter(|it| !reached.contains(it));
            reached.extend(Vec::from_iter(new));
            next += 1;
        }
        let count = definition.phases.len();
        let is_stranded = |position: &usize| {
            *position < count && (0..count).all(|other| !self.successors(other).contains(position))
        };
        let stranded = Some(self.phases.last()? + 1).filter(is_stranded).filter(is_ahead);
        if let Some(position) = reached.get(next).copied().or(stranded) {
            return Some(Purpose::Reach(&definition.phases[position]));
        }
        if self.phases().filter_map(Phase::choice).any(|choice| choice.seconds.is_none()) {
            return Some(Purpose::Hub);
        }
        let again = file.condition(definition.repeat_while.as_ref()?)?;
        (!variables_in(again).is_empty() && self.is_private(again)).then_some(Purpose::Count)
    }

    /// Whether a condition depends only on variables that this scene alone sets.
    fn is_private(&self, term: &Term) -> bool {
        let (survey, own) = (self.rehearsal.survey, self.rehearsal.symbol());
        let is_own = |variable: &&Symbol| {
            !survey.is_set_by_game(&variable.id)
                && survey.sites(variable).iter().all(|site| site.owner.scene() == Some(&own))
        };
        let asks = |part: &&Term| matches!(part.meaning, TermKind::Ask(..) | TermKind::AskGame(..));
        variables_in(term).iter().all(is_own) && !term.walk().iter().any(asks)
    }

    /// The conditions that decide where the loop goes, without those that only end a phase.
    fn forks(&self) -> Vec<&'a Term> {
        let SceneRehearsal { file, survey, .. } = *self.rehearsal;
        let forks = self.phases().flat_map(|phase| {
            let ending = match &phase.ends {
                Ends::When(condition) | Ends::ActionsDoneOr(condition) => file.condition(condition),
                Ends::ActionsDone => None,
            };
            let all = conditions_in(file, &Path::item(&phase.id), survey.project).into_iter();
            all.filter(move |term| Some(*term) != ending)
        });
        forks.collect()
    }

    /// Whether only the game itself could tell if the loop ends, or only a player who stays in it.
    fn is_beyond_judging(&self) -> bool {
        let waits = self.rehearsal.waits.iter().filter_map(|(place, _)| place.phase.as_deref());
        let has_a_wait = { waits }.any(|id| self.phases().any(|phase| phase.id.as_str() == id));
        self.forks().into_iter().any(|fork| {
            !previews::questions_in(fork).is_empty() || (has_a_wait && !self.is_private(fork))
        })
    }

    /// Something that the player or the game could do to end the loop.
    fn way_out(&self, trial: &Trial, purpose: &Purpose<'_>) -> Option<Remedy> {
        let (run, SceneRehearsal { scene, survey, .. }) = (&trial.run, self.rehearsal);
        let played = PlayedPhases::of(&BTreeSet::from([*scene]), run);
        let outcome = |later: &Run| {
            let state = later.simulation().report(*scene).map(|report| report.state());
            let is_over = match state {
                Some(SceneState::Ended(end)) if end.reason == Reason::Completed => true,
                Some(SceneState::Ended(end)) => {
                    [Reason::Stopped, Reason::QuestStopped, Reason::Interrupted]
                        .contains(&end.reason)
                        && matches!(purpose, Purpose::Hub)
                }
                _ => played.is_exceeded(later),
            };
            if is_over { Outcome::GoesOn } else { Outcome::Unchanged }
        };
        let others = run.simulation().director().live(run.simulation().world());
        let others = others.filter(|other| other.scene() != *scene && other.is_stalled());
        let own = StuckScene::anywhere(run.simulation().report(*scene)?, run);
        let scenes = Vec::from_iter(
            [own].into_iter().chain(others.map(|it| StuckScene::at_its_wait(it, run))),
        );
        let round = LONGEST.0
            / f64::from(trial.entries.values().copied().filter(|n| *n > 1).min().unwrap_or(1));
        let patience = Seconds((2.0 * round).clamp(SHORT_WAIT.0, SETTLING_TIME.0));
        let holdup = Holdup {
            run,
            picker: &trial.picker,
            survey,
            scenes: &scenes,
            outcome: &outcome,
            patience,
        };
        // A number that nothing sets is far more likely a forgotten counter than the game's own.
        let is_a_counter = |guess: &Symbol| {
            let initial = survey.project.manifest().and_then(|it| it.variables.get(&*guess.id));
            guess.kind == Kind::Variable && matches!(initial, Some(Variable::Number(_)))
        };
        let (remedy, _) = holdup.search(|_, _| {})?;
        (!remedy.guesses.iter().any(is_a_counter)).then_some(remedy)
    }

    /// A run with the cues of the first rounds, and the tick at which the loop first comes round.
    fn first_rounds(&self, trial: &Trial) -> (Run, Ticks) {
        let (rehearsal, setup) = (self.rehearsal, trial.run.setup());
        let id = rehearsal.id.as_str();
        let first = self.phases().next().map(|phase| phase.id.as_str());
        let starts = trial
            .run
            .trace()
            .iter()
            .filter(|it| started_phase(&it.event, id).map(|id| &**id) == first);
        let starts = Vec::from_iter(
            starts
                .map(|entry| entry.at)
                .skip_while(|at| *at < trial.disturbed_at)
                .take(ROUNDS_IN_A_TAKE),
        );
        let mut seen = BTreeSet::new();
        let new_answers = trial.picker.decisions.iter().filter(|it| seen.insert(&it.answer));
        let last =
            new_answers.map(|it| it.at).chain(starts.last().copied()).max().unwrap_or_default();
        let mut run = rehearsal.start.restarted(setup.seed, setup.clock);
        for cue in trial.run.cues_from(CueSource::Live).filter(|cue| cue.at <= last) {
            run.schedule_or_raise_error(cue.clone(), CueSource::Live);
        }
        (run, starts.get(1).copied().unwrap_or(last))
    }

    /// Lets each pick of a take be left out once the scene is fixed, and adds a pick of an option
    /// that leaves the loop but was never on offer.
    fn fit_picks(&self, finding: &mut Finding, trial: &Trial) {
        let SceneRehearsal { definition, id, .. } = self.rehearsal;
        let guarded = |phase: &Phase, option: &str| {
            format!("if choosing({id}) and in_phase({id}.{}) {{ choose({id}.{option}) }}", phase.id)
        };
        let options = |phase: &'a Phase| {
            phase.choice().into_iter().flat_map(|it| it.options).map(move |it| (phase, it))
        };
        for cue in &mut finding.take.cues {
            let mut all = definition.phases.iter().flat_map(options);
            if let Some((phase, option)) =
                all.find(|(_, it)| cue.run.as_str() == format!("choose({id}.{})", it.id))
            {
                cue.run = guarded(phase, option.id.as_str()).as_str().into();
            }
        }
        let was_offered = |wanted: &str| {
            let mut answers = trial.picker.decisions.iter().flat_map(|it| &it.possible);
            answers.any(|it| matches!(it, Answer::Pick { scene, option } if **scene == *id.as_str() && **option == *wanted))
        };
        let hidden = self.phases().flat_map(options).find(|(_, it)| !was_offered(it.id.as_str()));
        let Some((phase, option)) = hidden else { return };
        let same_choice = format!("in_phase({id}.{})", phase.id);
        if let Some(cue) =
            finding.take.cues.iter_mut().rfind(|cue| cue.run.as_str().contains(&same_choice))
        {
            cue.run = guarded(phase, option.id.as_str()).as_str().into();
        }
    }

    fn finding(&self, trial: &Trial, purpose: &Purpose<'_>, runs: usize) -> Option<Finding> {
        let (rehearsal, id) = (self.rehearsal, &self.rehearsal.id);
        let project = rehearsal.survey.project;
        let symbol = |phase: &Phase| rehearsal.item(Kind::Phase, phase.id.as_str());
        let (phase, (run, at)) = (symbol(self.phases().next()?), self.first_rounds(trial));
        let names =
            Vec::from_iter(self.phases().map(|it| format!("“{}”", project.name_of(&symbol(it)))));
        let counter = "Check that the loop changes the variable that it tests, and that it does not reset it. If your game sets that variable, list it in `set_by_game`.";
        let exit = "Give the choice an option that is always available and leads out of the loop.";
        let has_a_choice = self.phases().any(|phase| phase.choice().is_some());
        let (loss, goal) = match purpose {
            Purpose::Reach(lost) => (
                format!("{} can never play", Narrator(project).mention(&symbol(lost))),
                format!("finished({id}) or in_phase({})", symbol(lost).id),
            ),
            Purpose::Hub => {
                ("the player can never finish it".to_owned(), format!("finished({id})"))
            }
            Purpose::Count => ("it never ends".to_owned(), format!("finished({id})")),
        };
        let fix = match (has_a_choice, self.forks().is_empty(), purpose) {
            (true, ..) => exit,
            (false, true, Purpose::Reach(_)) => "Give the jump back a condition, or remove it.",
            (false, ..) => counter,
        };
        let last_cue = run.cues().last().map_or(at, |cue: &Cue| cue.at.max(at));
        let end = last_cue + SETTLING_TIME.ticks();
        let why = format!(
            "The scene plays {} again and again, and nothing ends that, so {loss}",
            names.join(", ")
        );
        let problem = Problem {
            title: format!(
                "{} loops for ever from {}",
                project.name_of(&rehearsal.symbol()),
                project.name_of(&phase)
            ),
            why: Explanation::new(why).link(project.address_of(&phase)),
            kind: FindingKind::EndlessLoop { phase },
            fix: fix.to_owned(),
            at,
            expect: vec![Expectation::By(end.seconds(), goal.as_str().into())],
            end,
        };
        let mut finding = problem.shown_by(&run, runs, rehearsal);
        self.fit_picks(&mut finding, trial);
        Some(finding)
    }
}

/// Plays the simplest run of each loop for as long as any run is played, and then looks for a way
/// out. Returns `None` if the rehearsal is cancelled.
pub(super) fn findings(
    results: &[TrialResult],
    rehearsal: &SceneRehearsal<'_>,
    warnings: &mut Vec<Warning>,
) -> Option<Vec<Finding>> {
    // A counter that starts at a made-up value may well miss its limit.
    let is_real = |result: &&TrialResult| {
        let mut values = result.plan.conditions.values.iter();
        !result.looping.is_empty()
            && values.all(|it| rehearsal.survey.can_stay(it, rehearsal.id.as_str()))
    };
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    results.iter().filter(is_real).for_each(|it| groups.entry(&it.looping).or_default().push(it));
    let size = |result: &TrialResult| result.plan.simpler(&rehearsal.usual).len();
    let cases = groups
        .values()
        .filter_map(|runs| Some((*runs.iter().min_by_key(|it| size(it))?, runs.len())));
    let mut cases = Vec::from_iter(cases);
    cases.sort_by_cached_key(|(result, _)| size(result));
    cases.retain(|(result, _)| Loop::new(&result.looping, rehearsal).purpose(result).is_some());
    let mut findings = Vec::<Finding>::new();
    for (case, runs) in cases.into_iter().take(MAX_LOOPS) {
        let (mut trial, mut ending) = rehearsal.play(case.plan.clone())?;
        if ending == RunEnding::StillPlaying {
            trial.is_patient = true;
            ending = trial.play(rehearsal, |_| {})?;
        }
        let result = TrialResult::of(trial.clone(), ending, rehearsal);
        let circle = Loop::new(&result.looping, rehearsal);
        let Some(purpose) = circle.purpose(&result).filter(|_| !circle.is_beyond_judging()) else {
            continue;
        };
        let Some(finding) = circle.finding(&trial, &purpose, runs) else { continue };
        if findings.iter().any(|other| other.kind == finding.kind) {
            continue;
        }
        let Some(remedy) = circle.way_out(&trial, &purpose) else {
            findings.push(finding);
            continue;
        };
        for (guess, phase) in remedy.guesses.iter().zip(finding.kind.phase().into_iter().cycle()) {
            if !warnings.iter().any(|it| it.message.contains(&format!("`{}`", guess.id))) {
                warnings.push(Warning::left_to_the_game(phase.clone(), guess, rehearsal));
            }
        }
    }
    Some(findings)
}
