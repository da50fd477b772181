//! Finds scenes that never get their actors. A preview takes its actors by force, so this check
//! starts the scene in the way that the project does.

use std::collections::BTreeSet;
use std::sync::Arc;

use greenroom_director::{Event, SceneState};
use greenroom_model::definitions::Expectation;
use greenroom_model::language::Command;
use greenroom_model::units::{Seconds, Ticks};
use greenroom_model::{FileKind, Symbol};

use super::advice::name;
use super::finding::{Finding, FindingKind, Problem};
use super::holdup::{Holdup, Outcome, PlayedPhases, StuckScene};
use super::lead_up::LeadUp;
use super::remedy::{LONG_WAIT, Remedy};
use super::scene_rehearsal::SceneRehearsal;
use super::sites::Owner;
use super::trial::{LONGEST, SETTLING_TIME};
use crate::picking::Picker;
use crate::run::CueSource;
use crate::{Cue, Explanation, LinkedProject, Narrator, Run};

/// The scene is started this long after the game, so that the opening scenes have their actors.
const DELAY: Seconds = Seconds(1.0);
const MAX_SITES: usize = 4;
/// How often the scene that holds the actors is helped along.
const MAX_HELPS: usize = 16;

/// What becomes of a scene in a run.
enum Casting {
    NotAsked,
    Begins,
    Never(Box<Finding>),
}

/// Returns `None` if the rehearsal is cancelled.
pub(super) fn findings(
    rehearsal: &SceneRehearsal<'_>,
    linked: &LinkedProject,
) -> Option<Vec<Finding>> {
    let SceneRehearsal { start, survey, scene, .. } = rehearsal;
    let cast = BTreeSet::from_iter(start.program().usual_cast(*scene));
    let mut others = start.program().names.scenes.iter().filter(|(other, _)| other != scene);
    if !others.any(|(other, _)| start.program().usual_cast(other).any(|it| cast.contains(&it))) {
        return Some(Vec::new());
    }
    let mut setup = start.setup().clone();
    // Without a preview, it is a take that starts the scene.
    if setup.options.preview.take().as_ref() != Some(&rehearsal.id) {
        let Casting::Never(finding) = play(start.clone(), rehearsal)? else {
            return Some(Vec::new());
        };
        return Some(vec![*finding]);
    }
    let own = rehearsal.symbol();
    let sites = survey.sites(&own).iter().filter(|site| !site.is_forced).take(MAX_SITES).map(Some);
    for site in sites.chain(survey.sites(&own).is_empty().then_some(None)) {
        let cue =
            |scene: &Symbol, site| LeadUp::to(scene, site, survey, start).cue(Command::StartScene);
        // A scene that starts this one while it plays may be the one that keeps the actors.
        let through_its_starter = site.and_then(|site| match &site.owner {
            Owner::Scene { scene, has_ended: false } if *scene != own => {
                Some(cue(scene, survey.sites(scene).first()))
            }
            _ => None,
        });
        for text in through_its_starter.into_iter().chain([cue(&own, site)]) {
            let Ok(mut run) = Run::with_project(linked, setup.clone(), start.cues().cloned())
            else {
                continue;
            };
            run.schedule_or_raise_error(Cue { at: DELAY.ticks(), text }, CueSource::Live);
            match play(run, rehearsal)? {
                Casting::NotAsked => {}
                Casting::Begins => break,
                Casting::Never(finding) => return Some(vec![*finding]),
            }
        }
    }
    Some(Vec::new())
}

fn has_just_begun(run: &Run, id: &str) -> bool {
    run.latest()
        .iter()
        .any(|it| matches!(&it.event, Event::SceneStarted { scene } if **scene == *id))
}

fn play(mut run: Run, rehearsal: &SceneRehearsal<'_>) -> Option<Casting> {
    let mut picker = Picker::new(rehearsal.usual.picks.clone(), &run);
    let last_cue = run.cues().last().map_or(Ticks::ZERO, |cue| cue.at);
    let (mut asked_at, mut helps, mut until) = (None, 0, last_cue + SETTLING_TIME.ticks());
    loop {
        picker.step(&mut run);
        rehearsal.meter.check_cancelled(&run)?;
        let (simulation, now) = (run.simulation(), run.simulation().now());
        let holder = match simulation.report(rehearsal.scene).map(|report| report.state()) {
            Some(SceneState::Waiting { held_by, .. }) => simulation.report(held_by),
            Some(SceneState::Playing | SceneState::Paused(_) | SceneState::Ended(_)) => {
                return Some(Casting::Begins);
            }
            None if now >= until
                || (now > last_cue
                    && simulation.director().live(simulation.world()).next().is_none()) =>
            {
                return Some(Casting::NotAsked);
            }
            None => continue,
        };
        if asked_at.is_none() {
            (asked_at, until) = (Some(now), now + LONGEST.ticks());
        }
        let is_stalled = holder.is_some_and(|holder| holder.is_stalled());
        if now < last_cue || now < until && !(is_stalled && helps == 0) {
            continue;
        }
        let Some(remedy) = way_to_free_the_actors(&run, &picker, rehearsal) else {
            let finding = finding(&run, asked_at.unwrap_or(now), rehearsal);
            return Some(finding.map_or(Casting::Begins, |it| Casting::Never(it.into())));
        };
        helps += 1;
        if helps > MAX_HELPS {
            return Some(Casting::Begins);
        }
        let single = Cue { at: now + Ticks::ONE, text: Arc::from(remedy.commands) };
        until = now + remedy.patience.ticks() + SETTLING_TIME.ticks();
        if !remedy.cues.is_empty() {
            picker.stay_silent_before(single.at + remedy.patience.ticks());
        }
        for cue in if remedy.cues.is_empty() { vec![single] } else { remedy.cues } {
            run.schedule_or_raise_error(cue, CueSource::Live);
        }
    }
}

/// A remedy that lets the scene begin, or takes a scene that holds its actors to a new phase.
fn way_to_free_the_actors(
    run: &Run,
    picker: &Picker,
    rehearsal: &SceneRehearsal<'_>,
) -> Option<Remedy> {
    let (director, world) = (run.simulation().director(), run.simulation().world());
    let cast = run.simulation().report(rehearsal.scene)?.cast();
    let holders =
        BTreeSet::from_iter(cast.filter_map(|actor| Some(director.holder(actor, world)?.scene())));
    let reports = holders.iter().filter_map(|holder| run.simulation().report(*holder));
    let mut scenes = Vec::from_iter(reports.map(|holder| StuckScene::anywhere(holder, run)));
    // A trigger may force the waiting scene to start.
    scenes.push(StuckScene::at_its_wait(run.simulation().report(rehearsal.scene)?, run));
    let played = PlayedPhases::of(&holders, run);
    let outcome = |later: &Run| {
        let goes_on = has_just_begun(later, rehearsal.id.as_str()) || played.is_exceeded(later);
        if goes_on { Outcome::GoesOn } else { Outcome::Unchanged }
    };
    let holdup = Holdup {
        run,
        picker,
        survey: rehearsal.survey,
        scenes: &scenes,
        outcome: &outcome,
        patience: LONG_WAIT,
    };
    let (remedy, _) = holdup.search(|_, _| {})?;
    // The scene would begin with a dead actor, if it were that death that freed it.
    let mut cast = run.simulation().report(rehearsal.scene)?.cast();
    (!cast.any(|actor| remedy.victims.contains(&actor))).then_some(remedy)
}

fn finding(run: &Run, at: Ticks, rehearsal: &SceneRehearsal<'_>) -> Option<Finding> {
    let SceneState::Waiting { actor, held_by } = run.simulation().report(rehearsal.scene)?.state()
    else {
        return None;
    };
    let (project, id) = (run.project(), rehearsal.id.as_str());
    let holder = Symbol::file(FileKind::Scene, run.program().names.scenes.id(held_by));
    let (narrator, actor) = (Narrator(project), name(actor, run));
    let why = narrator.sentence(&holder, &format!("keeps {actor}, and nothing makes it let go"));
    let end = run.cues().last().map_or(at, |cue| cue.at.max(at)) + SETTLING_TIME.ticks();
    let problem = Problem {
        kind: FindingKind::NeverBegins,
        title: format!("{} never gets its actors", project.name_of(&rehearsal.symbol())),
        why: Explanation::new(why).link(project.address_of(&holder)).because(run.why().scene(id)),
        fix: format!(
            "Mark {} as interruptible, give it an end, or start this scene with `force_scene`.",
            narrator.mention(&holder)
        ),
        at,
        expect: vec![Expectation::By(
            end.seconds(),
            format!("playing({id}) or finished({id})").as_str().into(),
        )],
        end,
    };
    Some(problem.shown_by(run, 1, rehearsal))
}
