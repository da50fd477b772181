//! The remedies that could change the result of one condition.

use greenroom_director::handles::ActorIx;
use greenroom_director::stage::Place;
use greenroom_director::{ConditionResult, Value};
use greenroom_model::definitions::Quest;
use greenroom_model::language::{Question, Term, TermKind};
use greenroom_model::units::{Degrees, Seconds, TimeOfDay};
use greenroom_model::{FileKind, Kind, Symbol};

use super::analysis::hours_in;
use super::disturbance::Disturbance;
use super::places::id_of;
use super::player_moves::PlayerMoves;
use super::remedy::{MAX_TRIES, Remedy};
use super::survey::Survey;
use super::values::{Assignment, as_fragment, boundary_values, combinations};
use crate::effects::thing_named_by;
use crate::terms::asks;
use crate::{Run, previews};

/// The clock is set this many hours past a time, since play seldom meets a time exactly.
const MOMENT: f64 = 0.01;
/// Enough time for an actor to get to the place of its next task.
const WALK_TO_A_TASK: Seconds = Seconds(300.0);
const MAX_TASKS: usize = 8;
/// The questions about an actor whose answers change when the player alarms it.
const ALARM_QUESTIONS: [Question; 6] = [
    Question::AlertLevel,
    Question::Searching,
    Question::HasInterest,
    Question::HasGhost,
    Question::Fleeing,
    Question::Tracking,
];

/// A condition that holds a scene or a trigger back.
pub(super) struct TestedCondition<'a> {
    written: &'a Term,
    /// The condition with the previews of the game's questions filled in.
    pub term: Term,
    /// The actors and places that the condition is about, and the values of its other parts.
    values: Vec<Value>,
}

impl<'a> TestedCondition<'a> {
    pub fn new(written: &'a Term, test: Option<&ConditionResult>, run: &Run) -> Self {
        let term = previews::expanded(written, run.project());
        let mut values =
            Vec::from_iter(test.into_iter().flat_map(|it| it.reading.values()).cloned());
        for value in term.walk().into_iter().filter_map(|part| value_named_by(part, run)) {
            if !values.contains(&value) {
                values.push(value);
            }
        }
        Self { written, term, values }
    }

    pub fn actors(&self) -> impl Iterator<Item = ActorIx> {
        self.values.iter().filter_map(as_actor)
    }

    /// The variables, scenes, quests and actors that the condition depends on.
    pub fn things(&self, run: &Run) -> Vec<Symbol> {
        let id = |actor| Symbol::new(Kind::Actor, run.program().names.actors.id(actor).clone());
        let named = self.term.walk().into_iter().filter_map(thing_named_by);
        named.chain(self.actors().map(id)).collect()
    }

    /// Adds all that could change the condition to `moves`, alone and combined, the simplest first.
    pub fn remedies(&self, mut moves: Vec<Remedy>, run: &Run, survey: &Survey<'_>) -> Vec<Remedy> {
        moves.extend(PlayerMoves::new(run).for_a_condition(&self.term, &self.values));
        let kinds = [moves, self.settings(run, survey), self.hours(run), self.deeds(run, survey)];
        let mut all = Vec::<(usize, Remedy)>::new();
        for kind in kinds {
            let with = |new| all.iter().map(move |(parts, old)| (parts + 1, Remedy::and(new, old)));
            let both = Vec::from_iter(kind.iter().flat_map(with).take(MAX_TRIES));
            all.extend(kind.into_iter().map(|new| (1, new)).chain(both));
        }
        all.extend(self.routines(run).into_iter().map(|remedy| (2, remedy)));
        all.sort_by_key(|(parts, _)| *parts);
        all.into_iter().map(|(_, remedy)| remedy).take(MAX_TRIES).collect()
    }

    /// Remedies that set the game's own variables, alone and together. A variable that a question's
    /// preview reads stands in for the game's own state, so the game may change that too.
    fn settings(&self, run: &Run, survey: &Survey<'_>) -> Vec<Remedy> {
        let written = boundary_values(&[self.written], run.project());
        let is_wanted = |(variable, value): &Assignment| {
            (survey.is_set_by_game(variable) || !written.contains_key(variable))
                && run.ask(&format!("{variable} != {value}")).is_ok_and(|is| is.is_true())
        };
        let remedy = |set: &Vec<Assignment>| {
            let (commands, variables) =
                (as_fragment(set), set.iter().map(|(variable, _)| variable));
            let unset = variables.filter(|it| written.contains_key(*it) && survey.is_never_set(it));
            Remedy {
                guesses: unset.map(|id| Symbol::new(Kind::Variable, id.clone())).collect(),
                ..Remedy::new(commands.clone(), format!("the game to set {commands}"))
            }
        };
        combinations(&self.term, run.project(), is_wanted).iter().map(remedy).collect()
    }

    /// Lets time pass until each hour that the condition tests, and until midnight.
    fn hours(&self, run: &Run) -> Vec<Remedy> {
        if !asks(&self.term, Question::Hour) {
            return Vec::new();
        }
        let tested = hours_in(&self.term).into_iter().filter(|hour| (0.0..24.0).contains(hour));
        // The condition may compare the clock with a variable, or with a sum.
        let numbers = self.values.iter().filter_map(|value| match value {
            Value::Number(hour) if (0.0..24.0).contains(hour) => Some(*hour),
            _ => None,
        });
        let mut hours = Vec::new();
        for hour in tested.chain([0.0]).chain(numbers) {
            if !hours.contains(&hour) {
                hours.push(hour);
            }
        }
        hours.into_iter().filter_map(|hour| wait_until(hour, run)).collect()
    }

    /// Lets time pass until an actor that the condition is about begins another task.
    fn routines(&self, run: &Run) -> Vec<Remedy> {
        let world = run.simulation().world();
        let active =
            self.actors().filter(|it| world.body(*it).is_some_and(|body| body.is_active()));
        let mut minutes = Vec::from_iter(active.flat_map(|actor| world.task_boundaries(actor)));
        minutes.sort_unstable();
        minutes.dedup();
        let waits =
            minutes.into_iter().filter_map(|minute| wait_until(f64::from(minute) / 60.0, run));
        waits.take(MAX_TASKS).map(|wait| Remedy { patience: WALK_TO_A_TASK, ..wait }).collect()
    }

    /// The actors, present and alive, about whom the condition asks one of these questions.
    fn subjects(&self, questions: &[Question], run: &Run) -> Vec<ActorIx> {
        let mut actors = Vec::from_iter(self.term.walk().into_iter().filter_map(|part| {
            let TermKind::Ask(question, arguments) = &part.meaning else { return None };
            let subject = arguments.first().filter(|_| questions.contains(question))?;
            let actor = as_actor(&value_named_by(subject, run)?)?;
            run.simulation().world().body(actor)?.is_active().then_some(actor)
        }));
        actors.sort_unstable();
        actors.dedup();
        actors
    }

    /// What the player could do to the actors: alarm them, fight them, stop fighting, or kill them.
    fn deeds(&self, run: &Run, survey: &Survey<'_>) -> Vec<Remedy> {
        let (world, moves) = (run.simulation().world(), PlayerMoves::new(run));
        let name = |actor| moves.name(&Value::Place(Place::Actor(actor)));
        let deed = |what: Disturbance, verb: &str, actor| {
            let commands = what.commands(Degrees(0.0), run)?.begin;
            Some(Remedy::new(commands, format!("the player to {verb} {}", name(actor))))
        };
        let (player, mut deeds) = (run.program().player, Vec::new());
        for actor in self.subjects(&ALARM_QUESTIONS, run) {
            let ways = [
                deed(Disturbance::Lure(actor), "throw a can near", actor),
                deed(Disturbance::HitWithCan(actor), "throw a can at", actor),
                deed(Disturbance::Attack(actor), "attack", actor),
            ];
            deeds.extend(ways.into_iter().flatten().map(Remedy::slow));
        }
        let mut mortal = self.subjects(&[Question::Dead], run);
        for actor in self.subjects(&[Question::Fighting], run) {
            match world.opponent(actor) {
                None if player != Some(actor) => {
                    deeds.extend(deed(Disturbance::Attack(actor), "attack", actor));
                }
                None => {}
                Some(other) if player == Some(other) || player == Some(actor) => {
                    let words = "the player to stop fighting".to_owned();
                    deeds.push(Remedy::new("stop_combat(player)".to_owned(), words));
                }
                Some(other) => mortal.extend([other, actor]),
            }
        }
        let kill = |actor: ActorIx| {
            let id = id_of(actor, world).filter(|id| !survey.essential.contains(id))?;
            let kill = Remedy::new(format!("kill({id})"), format!("the death of {}", name(actor)));
            Some(Remedy { victims: vec![actor], ..kill })
        };
        let kills = Vec::from_iter(mortal.into_iter().filter_map(kill));
        // The condition may need all of the deaths, or all but that of someone who must survive.
        let all_but = |spared: usize| {
            let others = kills.iter().enumerate().filter(|(position, _)| *position != spared);
            let all = others.map(|(_, kill)| kill.clone()).reduce(|all, next| all.and(&next));
            all.filter(|all| all.victims.len() > 1)
        };
        deeds.extend(kills.iter().cloned().chain((0..=kills.len()).filter_map(all_but)));
        deeds
    }
}

/// No hour comes if the clock stands still.
fn wait_until(hour: f64, run: &Run) -> Option<Remedy> {
    let time = TimeOfDay::from_minutes((hour * 60.0).round() as u16 % TimeOfDay::MINUTES_PER_DAY);
    let commands = format!("set_clock({:.2})", hour + MOMENT);
    (run.program().settings.clock.speed > 0.0)
        .then(|| Remedy::new(commands, format!("the clock to reach {time}")))
}

fn as_actor(value: &Value) -> Option<ActorIx> {
    if let Value::Place(Place::Actor(actor)) = value { Some(*actor) } else { None }
}

/// The actor who is meant by an actor's id, a role or an alias at this moment.
pub(super) fn actor_named(symbol: &Symbol, run: &Run) -> Option<ActorIx> {
    let (names, (file, id)) = (&run.program().names, symbol.split());
    match symbol.kind {
        Kind::Actor => names.actors.find(id),
        Kind::Role => run.simulation().report(names.scenes.find(file?)?)?.actor(id),
        Kind::Alias => {
            let aliases = &run.project().definition::<Quest>(file?)?.aliases;
            let alias = aliases.iter().find(|alias| alias.id.as_str() == id)?;
            names.actors.find(alias.usual_actor().or(alias.preview.as_ref())?.as_str())
        }
        _ => None,
    }
}

/// The actor, marker, region or map that a term names.
fn value_named_by(term: &Term, run: &Run) -> Option<Value> {
    let (TermKind::Named(symbol), names) = (&term.meaning, &run.program().names) else {
        return None;
    };
    Some(match symbol.kind {
        Kind::Marker => Value::Place(Place::Marker(names.markers.find(&symbol.id)?)),
        Kind::Region => Value::Region(names.regions.find(&symbol.id)?),
        Kind::File(FileKind::Map) => Value::Map(names.maps.find(&symbol.id)?),
        _ => Value::Place(Place::Actor(actor_named(symbol, run)?)),
    })
}
