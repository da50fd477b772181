//! Finds the triggers, scenes and quests that could affect what some scenes wait for.

use std::collections::BTreeSet;

use greenroom_director::SceneReport;
use greenroom_model::definitions::TriggerEvent;
use greenroom_model::{FileKind, Kind, Project, Symbol};

use super::holdup::StuckScene;
use super::tested::TestedCondition;
use crate::Run;
use crate::effects::{Effects, WrittenTrigger};

const MAX_TRIGGERS: usize = 24;

/// The things whose change could let some scenes go on, directly or through triggers.
pub(super) struct Relevance<'a> {
    /// The triggers that may change one of the things. Those that only enable another come first.
    pub triggers: Vec<WrittenTrigger<'a>>,
    things: BTreeSet<Symbol>,
    signals: BTreeSet<&'a str>,
}

impl<'a> Relevance<'a> {
    pub fn to(scenes: &[StuckScene<'_>], run: &'a Run) -> Self {
        let (project, mut things) = (run.project(), BTreeSet::new());
        for StuckScene { report, conditions } in scenes {
            things.insert(symbol_of(*report, run));
            things.extend(conditions.iter().flat_map(|condition| condition.things(run)));
        }
        let mut relevance = Self { triggers: Vec::new(), things, signals: BTreeSet::new() };
        let effects =
            |it: WrittenTrigger<'_>| Effects::of(it.run(), project).with_what_starts(project);
        let mut rest = Vec::from_iter(WrittenTrigger::all(project).map(|it| (it, effects(it))));
        while relevance.triggers.len() < MAX_TRIGGERS
            && let Some(position) = rest.iter().position(|(_, effects)| relevance.matters(effects))
        {
            relevance.add(rest.remove(position).0, run);
        }
        relevance
    }

    fn add(&mut self, written: WrittenTrigger<'a>, run: &Run) {
        let mut conditions = Vec::from_iter(&written.trigger.when);
        match &written.trigger.on {
            TriggerEvent::When(condition) => conditions.push(condition),
            TriggerEvent::Signal(name) => _ = self.signals.insert(name),
            TriggerEvent::Enter(_) | TriggerEvent::Leave(_) => {
                self.things.insert(Symbol::new(Kind::Actor, written.trigger.who.as_str()));
            }
            TriggerEvent::Talk(_) | TriggerEvent::Use(_) => {}
        }
        let terms = conditions.into_iter().filter_map(|it| written.file.condition(it));
        let things = terms.flat_map(|term| TestedCondition::new(term, None, run).things(run));
        self.things.extend(things.chain(written.quest()));
        self.triggers.insert(0, written);
    }

    fn matters(&self, effects: &Effects) -> bool {
        !effects.changed.is_disjoint(&self.things)
            || effects.signals.iter().any(|name| self.signals.contains(&**name))
    }

    /// Whether it could help to start a scene or a quest.
    pub fn includes(&self, thing: &Symbol, project: &Project) -> bool {
        self.matters(&Effects::of_starting(thing.clone(), project))
    }

    /// Whether a scene that is playing could help, by its commands or by moving an actor.
    pub fn includes_scene(&self, report: SceneReport<'_>, run: &Run) -> bool {
        let actors = &run.program().names.actors;
        let is_awaited =
            |actor| self.things.contains(&Symbol::new(Kind::Actor, actors.id(actor).clone()));
        report.cast().any(is_awaited) || self.includes(&symbol_of(report, run), run.project())
    }

    pub fn actors(&self) -> impl Iterator<Item = &str> {
        self.things.iter().filter(|thing| thing.kind == Kind::Actor).map(|actor| &*actor.id)
    }
}

pub(super) fn symbol_of(report: SceneReport<'_>, run: &Run) -> Symbol {
    Symbol::file(FileKind::Scene, run.program().names.scenes.id(report.scene()))
}
