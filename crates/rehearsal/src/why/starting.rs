//! What would start a scene, and why its triggers have not.

use greenroom_director::handles::ActorIx;
use greenroom_director::{Event, TriggerReport};
use greenroom_model::definitions::{Next, Quest, Scene, Trigger, TriggerEvent};
use greenroom_model::language::Statement;
use greenroom_model::{Address, FileKind, Kind, ProjectFile, Symbol};

use super::{Explainer, Explanation};
use crate::effects::{Effects, WrittenTrigger, fragments_of};

impl Explainer<'_> {
    /// A sentence for each trigger, quest, stage, scene and cutscene that starts a scene.
    pub(super) fn starters(self, file: &ProjectFile) -> Vec<Explanation> {
        let (project, scene) = (self.project(), Symbol::file(FileKind::Scene, file.id()));
        let definition = file.definition::<Scene>().filter(|own| own.begin_on_quest_start);
        let quest = definition.and_then(|own| own.quest.as_ref());
        let quest = quest.map(|id| Symbol::file(FileKind::Quest, id.as_str()));
        let starts = |block: &[Statement]| {
            let started = Effects::of(block, project).started;
            started.contains(&scene) || quest.as_ref().is_some_and(|it| started.contains(it))
        };
        let triggers = WrittenTrigger::all(project).filter(|written| starts(written.run()));
        let mut found = Vec::from_iter(triggers.filter_map(|written| self.trigger(written)));
        found.extend(quest.iter().map(|it| self.about(it, "starts the scene when it starts")));
        for other in project.files().filter(|it| it.uses().iter().any(|used| used.symbol == scene))
        {
            let symbol = Symbol::file(other.path().kind(), other.id());
            for stage in other.definition::<Quest>().into_iter().flat_map(|quest| &quest.stages) {
                if stage.on_set.as_ref().and_then(|text| other.fragment(text)).is_some_and(starts) {
                    let why =
                        self.about(&symbol, &format!("starts the scene at stage {}", stage.number));
                    found.push(why.link(Some(Address::item(other.path(), stage.number))));
                }
            }
            let mut nexts = other.definition::<Scene>().into_iter().flat_map(|own| own.nexts());
            let plays =
                nexts.any(|(_, next)| matches!(next, Next::Play(id) if id.as_str() == file.id()));
            let is_played = [FileKind::Scene, FileKind::Cutscene].contains(&other.path().kind());
            if is_played && !other.is_same(file) && (plays || fragments_of(Some(other)).any(starts))
            {
                found.push(self.about(&symbol, "can lead to the scene"));
            }
        }
        found
    }

    /// Says when a trigger fires, and what keeps it from firing.
    fn trigger(self, written: WrittenTrigger<'_>) -> Option<Explanation> {
        let (symbol, director) = (written.symbol(), self.0.simulation().director());
        let report = director.trigger_report(&symbol.id, self.world())?;
        let link = Address::item(written.file.path(), &written.trigger.id);
        let event = self.trigger_event(&written.trigger.on, &report);
        let condition = report.condition.as_ref().map(|it| self.test(it, link.field(Trigger::ON)));
        let when = report.when.as_ref().map(|when| {
            Explanation::new("The trigger fires only if")
                .because([self.forecast_test(when, link.field(Trigger::WHEN))])
        });
        let rival = report.preceded_by.clone().map(|id| {
            self.about(&Symbol::new(Kind::Trigger, id), "comes first, and would fire instead")
        });
        let why = self.about(&symbol, &format!("would start the scene when {event}"));
        let state = self.trigger_state(written, &report);
        Some(why.because(condition).because(state).because(when).because(rival))
    }

    fn trigger_state(
        self,
        written: WrittenTrigger<'_>,
        report: &TriggerReport,
    ) -> Option<Explanation> {
        let id = written.symbol().id;
        let fired = self
            .0
            .trace()
            .iter()
            .rev()
            .find(|entry| matches!(&entry.event, Event::Trigger { trigger } if *trigger == id));
        let is_used_up = written.trigger.once && report.has_fired;
        Some(match (fired, written.quest()) {
            (Some(entry), _) if is_used_up => {
                Explanation::new(format!("The trigger fired at {}, and fires only once", entry.at))
            }
            (_, Some(quest)) if !report.is_active => {
                self.about(&quest, "is not running, so the trigger is not active")
            }
            (Some(entry), _) => Explanation::new(format!(
                "The trigger fired at {}, but its commands did not start the scene",
                entry.at
            )),
            (None, _) if report.events > 0 => {
                Explanation::new("That has happened, but the trigger's condition was false then")
            }
            (None, _) if report.condition.is_some() || report.preceded_by.is_some() => return None,
            (None, _) => Explanation::new("That has not set the trigger off so far"),
        })
    }

    /// The words that follow "when".
    fn trigger_event(self, event: &TriggerEvent, report: &TriggerReport) -> String {
        let name = |actor: Option<ActorIx>| match actor {
            Some(actor) if self.program().player == Some(actor) => "the player".to_owned(),
            Some(actor) => self.name(actor),
            None => "an actor".to_owned(),
        };
        let place = |kind, id: &str| self.narrator().mention(&Symbol::new(kind, id));
        let who = name(report.who);
        match event {
            TriggerEvent::Talk(_) => format!("the player talks to {}", name(report.listener)),
            TriggerEvent::Use(id) => {
                format!("the player uses {}", place(Kind::Marker, id.as_str()))
            }
            TriggerEvent::Enter(id) => format!("{who} enters {}", place(Kind::Region, id.as_str())),
            TriggerEvent::Leave(id) => format!("{who} leaves {}", place(Kind::Region, id.as_str())),
            TriggerEvent::Signal(signal) => format!("the signal {signal} is sent"),
            TriggerEvent::When(_) => "its condition turns true".to_owned(),
        }
    }
}
