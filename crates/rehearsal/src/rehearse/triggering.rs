//! Looks for triggers that the player or the game could set off, to let a scene go on.

use greenroom_director::stage::Place;
use greenroom_director::{Event, TriggerReport, Value};
use greenroom_model::definitions::{Ending, TriggerEvent};
use greenroom_model::language::quote;
use greenroom_model::units::{Seconds, Ticks};
use greenroom_model::{FileKind, Project};

use super::holdup::{Holdup, Outcome};
use super::places::{id_of, within};
use super::player_moves::PlayerMoves;
use super::remedy::{Remedy, SHORT_WAIT};
use super::survey::Survey;
use super::tested::TestedCondition;
use crate::Run;
use crate::effects::{Effects, WrittenTrigger, fragments_of};
use crate::picking::Picker;

/// How many ways of setting off one trigger are tried.
const MAX_WAYS: usize = 32;
/// How often one set of triggers is tried with other picks in the conversations that they start.
const MAX_PICK_TRIES: usize = 12;
/// How often the triggers are set off in turn, since one may enable another, or count its firings.
const MAX_ROUNDS: usize = 12;
/// How long the scenes that a trigger starts are followed.
const LONGEST_SEQUEL: Seconds = Seconds(600.0);

/// Tries each trigger, and then all of them in turn. Nobody is killed unless `may_kill`.
pub(super) fn remedy(
    holdup: &Holdup<'_>,
    triggers: &[WrittenTrigger<'_>],
    may_kill: bool,
) -> Option<(Remedy, Outcome)> {
    let (Holdup { run, picker, .. }, in_turn) = (*holdup, triggers.repeat(MAX_ROUNDS));
    let mut breaks_off = None;
    for triggers in triggers.chunks(1).chain([&in_turn[..]]) {
        let mut next_picker = picker.clone();
        for _ in 0..MAX_PICK_TRIES {
            let start = Attempt {
                run: run.clone(),
                picker: next_picker,
                done: Vec::new(),
                outcome: Outcome::Unchanged,
            };
            let attempt = start.set_off_all(triggers, holdup, may_kill);
            let new = &attempt.picker.decisions[picker.decisions.len()..];
            let has_other_picks = new.iter().any(|decision| decision.possible.len() > 1);
            next_picker = picker.after_try(&attempt.picker);
            match attempt.outcome {
                Outcome::GoesOn => return Some((attempt.into_remedy(run), Outcome::GoesOn)),
                Outcome::BreaksOff => _ = breaks_off.get_or_insert(attempt),
                Outcome::Unchanged => {}
            }
            if !has_other_picks {
                break;
            }
        }
    }
    breaks_off.map(|attempt| (attempt.into_remedy(run), Outcome::BreaksOff))
}

/// One way to set off a trigger.
struct Way {
    /// Commands for the tick before, which put the player on the other side of a region's edge.
    approach: Option<String>,
    deed: Remedy,
}

/// The ways in which the player or the game can set off an active trigger at present.
fn ways(written: WrittenTrigger<'_>, run: &Run, survey: &Survey<'_>) -> Vec<Way> {
    let simulation = run.simulation();
    let report = simulation.director().trigger_report(&written.symbol().id, simulation.world());
    let Some(report) = report.filter(|report| report.is_active) else { return Vec::new() };
    let is_closed = report.when.as_ref().is_some_and(|when| !when.reading.is_true());
    let gate = written.trigger.when.as_ref().and_then(|when| written.file.condition(when));
    let gate = gate.filter(|_| is_closed).map(|gate| TestedCondition::new(gate, None, run));
    let openers = gate.map(|gate| gate.remedies(Vec::new(), run, survey));
    let events = events(written, &report, run, survey).unwrap_or_default();
    let opened = Vec::from_iter(openers.iter().flatten().flat_map(|opener| {
        events.iter().map(|way| Way { approach: way.approach.clone(), deed: opener.and(&way.deed) })
    }));
    events.into_iter().chain(opened).take(MAX_WAYS).collect()
}

/// The ways to make a trigger's event happen.
fn events(
    written: WrittenTrigger<'_>,
    report: &TriggerReport,
    run: &Run,
    survey: &Survey<'_>,
) -> Option<Vec<Way>> {
    let (world, program, moves) = (run.simulation().world(), run.program(), PlayerMoves::new(run));
    let at_once = |deed| Way { approach: None, deed };
    let by_player = |commands, rest: &str| Remedy::new(commands, format!("the player to {rest}"));
    Some(vec![match &written.trigger.on {
        TriggerEvent::Talk(_) => {
            let actor = report.listener?;
            let name = moves.name(&Value::Place(Place::Actor(actor)));
            at_once(by_player(
                format!("talk({})", id_of(actor, world)?),
                &format!("talk to {name}"),
            ))
        }
        TriggerEvent::Use(id) => {
            let marker = Place::Marker(program.names.markers.find(id.as_str())?);
            let commands = format!("{}; interact({id})", moves.come_to(marker)?.commands);
            at_once(by_player(commands, &format!("use {}", moves.name(&Value::Place(marker)))))
        }
        event @ (TriggerEvent::Enter(id) | TriggerEvent::Leave(id)) => {
            report.who.filter(|who| program.player == Some(*who))?;
            let region = program.names.regions.find(id.as_str())?;
            let name = moves.name(&Value::Region(region));
            let enter = moves.walk(within(region, world)?.into(), &format!("enter {name}"))?;
            let is_inside = run.ask(&format!("inside(player, {id})")).ok()?.is_true();
            let back = moves.go(world.player()?.1.spot.into(), "come back");
            let outside = if is_inside { moves.go_away() } else { back }?.commands;
            if matches!(event, TriggerEvent::Enter(_)) {
                Way { approach: is_inside.then_some(outside), deed: enter }
            } else {
                let deed = by_player(outside, &format!("leave {name}"));
                Way { approach: (!is_inside).then_some(enter.commands), deed }
            }
        }
        TriggerEvent::Signal(name) if is_sent_by_project(name, run.project()) => return None,
        TriggerEvent::Signal(name) => at_once(Remedy::new(
            format!("signal({})", quote(name)),
            format!("the game to send the signal {name}"),
        )),
        TriggerEvent::When(condition) => {
            let (term, test) = (written.file.condition(condition)?, report.condition.as_ref());
            let deeds = TestedCondition::new(term, test, run).remedies(Vec::new(), run, survey);
            return Some(deeds.into_iter().map(at_once).collect());
        }
    }])
}

/// As with variables, the game is not expected to send a signal that the project sends itself.
fn is_sent_by_project(signal: &str, project: &Project) -> bool {
    let mut files = project.files().filter(|file| file.path().kind() != FileKind::Take);
    files.any(|file| {
        fragments_of(Some(file)).any(|block| Effects::of(block, project).signals.contains(signal))
    })
}

/// A copy of a run, in which some triggers have been set off.
#[derive(Clone)]
struct Attempt {
    run: Run,
    picker: Picker,
    done: Vec<Remedy>,
    outcome: Outcome,
}

impl Attempt {
    fn step(&mut self, holdup: &Holdup<'_>) {
        self.picker.step(&mut self.run);
        if self.outcome == Outcome::Unchanged {
            self.outcome = (holdup.outcome)(&self.run);
        }
    }

    /// Sets off each trigger that can be set off, until the scene goes on.
    fn set_off_all(
        mut self,
        triggers: &[WrittenTrigger<'_>],
        holdup: &Holdup<'_>,
        may_kill: bool,
    ) -> Self {
        // Once a whole round has fired nothing, neither will the next.
        let (round, mut failures) = (triggers.len().div_ceil(MAX_ROUNDS), 0);
        for written in triggers {
            let start = written.quest().and_then(|it| holdup.survey.start_by_game(&it, &self.run));
            if let Some(start) = start.filter(|it| self.run.queue_commands(&it.commands).is_ok()) {
                self.done.push(start);
                self.step(holdup);
            }
            let (id, mut ways) = (written.symbol().id, ways(*written, &self.run, holdup.survey));
            ways.retain(|way| may_kill || way.deed.victims.is_empty());
            match ways.into_iter().find_map(|way| self.clone().set_off(&id, way, holdup)) {
                Some(next) => (self, failures) = (next, 0),
                None => failures += 1,
            }
            if self.outcome != Outcome::Unchanged || failures >= round {
                break;
            }
        }
        self
    }

    /// Plays until all that the trigger starts is over. Returns `None` if it does not fire, or if a
    /// kill makes a quest fail, which is not what a scene is meant to wait for.
    fn set_off(mut self, id: &str, way: Way, holdup: &Holdup<'_>) -> Option<Self> {
        let (known, scenes_before) = (self.run.trace().len(), self.busy_scenes());
        for commands in way.approach.iter().chain([&way.deed.commands]) {
            self.run.queue_commands(commands).ok()?;
            self.step(holdup);
        }
        let has_happened = |run: &Run, is_it: &dyn Fn(&Event) -> bool| {
            run.trace()[known..].iter().any(|entry| is_it(&entry.event))
        };
        let fires = |event: &Event| matches!(event, Event::Trigger { trigger } if **trigger == *id);
        let fails =
            |event: &Event| matches!(event, Event::Stage { ending: Some(Ending::Failure), .. });
        let began_at = self.run.simulation().now();
        let (mut busy_at, mut has_fired) = (began_at, has_happened(&self.run, &fires));
        loop {
            let simulation = self.run.simulation();
            let (now, director) = (simulation.now(), simulation.director());
            if self.busy_scenes() > scenes_before || director.showing().is_some() {
                busy_at = now;
            }
            let patience = if has_fired { holdup.patience } else { way.deed.patience };
            let is_over = now - busy_at >= patience.ticks().max(SHORT_WAIT.ticks())
                || now - began_at.max(self.picker.advanced_at) >= LONGEST_SEQUEL.ticks();
            // A talk that is no conversation lasts until the player ends it, and would pause scenes.
            if simulation.world().talking().is_some() && director.conversation().is_none() {
                self.run.queue_commands("end_talk()").ok()?;
            }
            if self.outcome != Outcome::Unchanged || is_over {
                let is_murder = !way.deed.victims.is_empty() && has_happened(&self.run, &fails);
                self.done.push(way.deed);
                return (has_fired && !is_murder).then_some(self);
            }
            self.step(holdup);
            has_fired |= self.run.latest().iter().any(|entry| fires(&entry.event));
        }
    }

    /// How many scenes are making progress.
    fn busy_scenes(&self) -> usize {
        let simulation = self.run.simulation();
        simulation.director().live(simulation.world()).filter(|it| !it.is_stalled()).count()
    }

    /// The cues that were added to `start`.
    fn into_remedy(mut self, start: &Run) -> Remedy {
        let first = start.simulation().next_tick();
        let cues = Vec::from_iter(self.run.cues().filter(|cue| cue.at >= first).cloned());
        let commands = Vec::from_iter(cues.iter().map(|cue| &*cue.text)).join("; ");
        let patience = (self.run.simulation().now() - first + Ticks::ONE).seconds();
        self.done.dedup();
        let words = Vec::from_iter(self.done.iter().map(|deed| &*deed.description));
        Remedy {
            commands,
            cues,
            description: words.join(", and then for "),
            patience,
            victims: self.done.iter().flat_map(|deed| deed.victims.clone()).collect(),
            guesses: self.done.iter().flat_map(|deed| deed.guesses.clone()).collect(),
        }
    }
}
