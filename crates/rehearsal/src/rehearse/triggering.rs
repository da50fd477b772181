//! Looks for triggers that the player or the game could set off, to let a scene go on.

use std::collections::BTreeSet;

use greenroom_director::stage::Place;
use greenroom_director::{Event, SceneReport, TriggerReport, Value};
use greenroom_model::definitions::TriggerEvent;
use greenroom_model::language::{Term, quote};
use greenroom_model::units::Ticks;
use greenroom_model::{FileKind, Kind, Project, Symbol};

use super::analysis::VariableWriters;
use super::places::{id_of, within};
use super::player_moves::PlayerMoves;
use super::remedy::{
    LONG_WAIT, Remedy, SHORT_WAIT, blocker, has_gone_on, settings, with_condition,
};
use crate::effects::{Effects, WrittenTrigger, fragments_of, thing_named_by};
use crate::picking::Picker;
use crate::{Run, previews};

const MAX_TRIGGERS: usize = 24;
/// How many ways of setting off one trigger are tried.
const MAX_WAYS: usize = 16;
/// How often one set of triggers is tried with other picks in the conversations that they start.
const MAX_PICK_TRIES: usize = 12;
/// How often the triggers are set off in turn, since one may enable another, or count its firings.
const MAX_ROUNDS: usize = 6;

/// Tries each trigger that could matter to the scene `own`, and then all of them in turn. `others`
/// are the stalled scenes that it may be waiting for.
pub(super) fn remedy(
    run: &Run,
    picker: &Picker,
    own: SceneReport<'_>,
    others: &[SceneReport<'_>],
    writers: &VariableWriters,
) -> Option<Remedy> {
    let reports = [own].into_iter().chain(others.iter().copied());
    let triggers = relevant(reports.flat_map(|it| awaited(run, it)).collect(), run.project());
    let in_turn = triggers.repeat(MAX_ROUNDS);
    triggers.chunks(1).chain([&in_turn[..]]).find_map(|triggers| {
        let mut next_picker = picker.clone();
        for _ in 0..MAX_PICK_TRIES {
            let start = Attempt { run: run.clone(), picker: next_picker, done: Vec::new() };
            let attempt = start.set_off_all(triggers, own, writers);
            if attempt.has_helped(own) {
                return Some(attempt.into_remedy(run));
            }
            let new = &attempt.picker.decisions[picker.decisions.len()..];
            new.iter().find(|decision| decision.possible.len() > 1)?;
            next_picker = picker.after_try(&attempt.picker);
        }
        None
    })
}

fn named_in(condition: &Term, project: &Project) -> Vec<Symbol> {
    previews::expanded(condition, project).walk().into_iter().filter_map(thing_named_by).collect()
}

/// A scene, and the things that its blocking condition is about.
fn awaited(run: &Run, report: SceneReport<'_>) -> Vec<Symbol> {
    let (project, names) = (run.project(), &run.program().names);
    let id = names.scenes.id(report.scene());
    let mut things = vec![Symbol::file(FileKind::Scene, id)];
    if let Some((term, test, _)) = blocker(run, report) {
        things.extend(named_in(term, project));
        things.extend(test.reading.values().into_iter().filter_map(|value| {
            let Value::Place(Place::Actor(actor)) = value else { return None };
            Some(Symbol::new(Kind::Actor, names.actors.id(*actor).clone()))
        }));
    }
    things
}

/// The triggers that may change one of the `wanted` things, or enable another such trigger. Those
/// that only enable come first.
fn relevant(mut wanted: BTreeSet<Symbol>, project: &Project) -> Vec<WrittenTrigger<'_>> {
    let effects = |it: WrittenTrigger<'_>| Effects::of(it.run(), project).with_what_starts(project);
    let mut rest = Vec::from_iter(WrittenTrigger::all(project).map(|it| (it, effects(it))));
    let (mut found, mut signals) = (Vec::new(), BTreeSet::<&str>::new());
    while found.len() < MAX_TRIGGERS {
        let matters = |(_, effects): &(_, Effects)| {
            !effects.changed.is_disjoint(&wanted)
                || effects.signals.iter().any(|name| signals.contains(&**name))
        };
        let Some(position) = rest.iter().position(matters) else { break };
        let (written, _) = rest.remove(position);
        let mut conditions = Vec::from_iter(&written.trigger.when);
        match &written.trigger.on {
            TriggerEvent::When(condition) => conditions.push(condition),
            TriggerEvent::Signal(name) => _ = signals.insert(name),
            TriggerEvent::Talk(_)
            | TriggerEvent::Use(_)
            | TriggerEvent::Enter(_)
            | TriggerEvent::Leave(_) => {}
        }
        let terms = conditions.into_iter().filter_map(|it| written.file.condition(it));
        wanted.extend(terms.flat_map(|term| named_in(term, project)).chain(written.quest()));
        found.insert(0, written);
    }
    found
}

/// One way to set off a trigger.
struct Way {
    /// Commands for the tick before, which put the player on the other side of a region's edge.
    approach: Option<String>,
    deed: Remedy,
}

/// The ways in which the player or the game can set off an active trigger at present.
fn ways(written: WrittenTrigger<'_>, run: &Run, writers: &VariableWriters) -> Vec<Way> {
    let simulation = run.simulation();
    let report = simulation.director().trigger_report(&written.symbol().id, simulation.world());
    let Some(report) = report.filter(|report| report.is_active) else { return Vec::new() };
    let is_closed = report.when.as_ref().is_some_and(|when| !when.reading.is_true());
    let gate = written.trigger.when.as_ref().and_then(|when| written.file.condition(when));
    let openers = gate.filter(|_| is_closed).map(|gate| settings(gate, run, writers));
    let events = events(written, &report, run, writers).unwrap_or_default();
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
    writers: &VariableWriters,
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
            let condition = written.file.condition(condition).zip(report.condition.as_ref());
            let deeds = with_condition(Vec::new(), condition, run, writers);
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
    /// What was done, each in the words that follow "waits for".
    done: Vec<String>,
}

impl Attempt {
    fn has_helped(&self, own: SceneReport<'_>) -> bool {
        let now = self.run.simulation().report(own.scene());
        !self.done.is_empty() && now.is_some_and(|now| has_gone_on(own, now))
    }

    /// Sets off each trigger that can be set off, until the scene goes on.
    fn set_off_all(
        mut self,
        triggers: &[WrittenTrigger<'_>],
        own: SceneReport<'_>,
        writers: &VariableWriters,
    ) -> Self {
        for written in triggers {
            let (id, ways) = (written.symbol().id, ways(*written, &self.run, writers));
            if let Some(next) = ways.into_iter().find_map(|way| self.clone().set_off(&id, way, own))
            {
                self = next;
            }
            if self.has_helped(own) {
                break;
            }
        }
        self
    }

    /// Plays until all that the trigger starts is over. Returns `None` if it does not fire.
    fn set_off(mut self, id: &str, way: Way, own: SceneReport<'_>) -> Option<Self> {
        let (known, scenes_before) = (self.run.trace().len(), self.busy_scenes());
        for commands in way.approach.iter().chain([&way.deed.commands]) {
            self.run.queue_commands(commands).ok()?;
            self.picker.step(&mut self.run);
        }
        self.done.push(way.deed.description);
        let has_fired = |run: &Run| {
            let mut events = run.trace()[known..].iter().map(|entry| &entry.event);
            events.any(|event| matches!(event, Event::Trigger { trigger } if **trigger == *id))
        };
        let began_at = self.run.simulation().now();
        let mut busy_at = began_at;
        loop {
            let (simulation, has_helped) = (self.run.simulation(), self.has_helped(own));
            let (now, director) = (simulation.now(), simulation.director());
            if self.busy_scenes() > scenes_before || director.showing().is_some() {
                busy_at = now;
            }
            let is_over = now - busy_at >= SHORT_WAIT.ticks()
                || now - began_at.max(self.picker.advanced_at) >= LONG_WAIT.ticks();
            // A talk that is no conversation lasts until the player ends it, and would pause scenes.
            if simulation.world().talking().is_some() && director.conversation().is_none() {
                self.run.queue_commands("end_talk()").ok()?;
            }
            if has_helped || is_over {
                return has_fired(&self.run).then_some(self);
            }
            self.picker.step(&mut self.run);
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
        Remedy { commands, cues, description: self.done.join(", and then for "), patience }
    }
}
