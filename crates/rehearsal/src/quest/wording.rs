//! Puts moves into a designer's words, and says what usually fixes a dead end that one causes.

use greenroom_director::Program;
use greenroom_director::handles::{ActorIx, RegionIx, SceneIx};
use greenroom_director::stage::Place;
use greenroom_model::definitions::Scene;
use greenroom_model::units::TimeOfDay;
use greenroom_model::{FileKind, Kind, Project, Symbol};

use super::game_moves::GameAction;
use super::moves::{Errand, Move};
use crate::Narrator;
use crate::format::metres;

/// Names the things that moves refer to.
#[derive(Clone, Copy)]
pub(super) struct Wording<'a> {
    pub project: &'a Project,
    pub program: &'a Program,
}

impl Wording<'_> {
    pub fn actor(self, actor: ActorIx) -> String {
        Narrator(self.project).actor(self.program.names.actors.id(actor))
    }

    pub fn scene_symbol(self, scene: SceneIx) -> Symbol {
        Symbol::file(FileKind::Scene, self.program.names.scenes.id(scene))
    }

    pub fn scene(self, scene: SceneIx) -> String {
        Narrator(self.project).mention(&self.scene_symbol(scene))
    }

    fn region(self, region: RegionIx) -> String {
        self.project
            .name_of(&Symbol::new(Kind::Region, self.program.names.regions.id(region).clone()))
    }

    fn place(self, place: Place) -> String {
        match place {
            Place::Actor(actor) => self.actor(actor),
            Place::Marker(marker) => self
                .project
                .name_of(&Symbol::new(Kind::Marker, self.program.names.markers.id(marker).clone())),
            Place::Point { at, .. } => crate::rehearse::places::point(at),
        }
    }

    fn option(self, scene: SceneIx, id: &str) -> String {
        let scene = self.project.definition::<Scene>(self.program.names.scenes.id(scene));
        let choices =
            scene.into_iter().flat_map(|own| &own.phases).filter_map(|phase| phase.choice());
        let option = choices.flat_map(|choice| choice.options).find(|own| own.id.as_str() == id);
        format!("“{}”", option.map_or(id, |option| option.text.as_str()))
    }

    fn game(self, action: &GameAction) -> String {
        let quest = |id: &str| Narrator(self.project).mention(&Symbol::file(FileKind::Quest, id));
        match action {
            GameAction::Set { variable, value } => format!("the game sets {variable} to {value}"),
            GameAction::Answer { question, value } => {
                format!("the game answers {value} to {question}")
            }
            GameAction::Signal(name) => format!("the game sends the signal {name}"),
            GameAction::StartQuest(id) => format!("the game starts {}", quest(id)),
            GameAction::Meeting(meeting) => {
                let [one, other] =
                    meeting.pair.each_ref().map(|id| Narrator(self.project).actor(id));
                format!("{one} meets {other}, which starts {}", quest(&meeting.quest))
            }
        }
    }

    /// A clause such as `the player talks to Ann`. A wait and a plain beginning have none.
    pub fn clause(self, action: &Move) -> Option<String> {
        let deed = match *action {
            Move::Wait => return None,
            Move::Begin(ref actions) => {
                let clauses = Vec::from_iter(actions.iter().map(|action| self.game(action)));
                return (!clauses.is_empty()).then(|| clauses.join(" and "));
            }
            Move::Game(ref action) => return Some(self.game(action)),
            Move::Kill(actor) => format!("kills {}", self.actor(actor)),
            Move::WaitUntil(hour) => {
                format!("waits until {}", TimeOfDay::from_minutes((hour * 60.0) as u16))
            }
            Move::Choose(scene, ref option) => format!("picks {}", self.option(scene, option)),
            Move::Talk(actor) => format!("talks to {}", self.actor(actor)),
            Move::EndTalk(Some(scene)) => format!("walks away from {}", self.scene(scene)),
            Move::EndTalk(None) => "stops talking".to_owned(),
            Move::Use(marker) => format!("uses {}", self.place(Place::Marker(marker))),
            Move::Unlock(door) => {
                let door = Symbol::new(Kind::Door, self.program.names.doors.id(door).clone());
                format!("unlocks {}", self.project.name_of(&door))
            }
            Move::Enter(region) => format!("enters {}", self.region(region)),
            Move::Leave(region) => format!("leaves {}", self.region(region)),
            Move::Fight(actor, _) => format!("fights {}", self.actor(actor)),
            Move::EndFight(actor) => format!("ends the fight with {}", self.actor(actor)),
            Move::Distract(actor) => format!("throws a can near {}", self.actor(actor)),
            Move::Go(ref errand) => match **errand {
                Errand::To(place) => format!("goes to {}", self.place(place)),
                Errand::Into(region) => format!("goes into {}", self.region(region)),
                Errand::AwayFrom(place, far) => {
                    format!("goes more than {} from {}", metres(far), self.place(place))
                }
                Errand::InFrontOf(actor) => format!("steps in front of {}", self.actor(actor)),
                Errand::OneWay(marker) => {
                    format!(
                        "goes through the one-way door to {}",
                        self.place(Place::Marker(marker))
                    )
                }
                Errand::Out(_, scene) => {
                    format!("goes through a door during {}", self.scene(scene))
                }
            },
        };
        Some(format!("the player {deed}"))
    }

    /// What usually fixes a dead end that this move causes.
    pub fn advice(self, action: &Move) -> String {
        let again = "Let the player start the scene again";
        match *action {
            Move::Kill(actor) => {
                let name = self.actor(actor);
                format!("Mark {name} essential, or add an ending for {name}'s death.")
            }
            Move::Fight(..) => format!("{again}, or have its roles pause in a fight, or move the quest on in its `on_end`."),
            Move::EndTalk(_) => format!("{again}, or move the quest on in its `on_end`."),
            Move::Go(ref errand) if matches!(**errand, Errand::Out(..)) => {
                format!("{again}, or have it pause when the player leaves.")
            }
            Move::Go(ref errand) if matches!(**errand, Errand::OneWay(_)) => {
                "Add a way back that always works, or keep the player out until it does.".to_owned()
            }
            Move::Choose(..) => "Give this answer a way forward, or an ending of its own.".to_owned(),
            Move::Begin(_) | Move::Game(_) => "Give this case a way forward, or an ending of its own.".to_owned(),
            Move::Wait
            | Move::WaitUntil(_)
            | Move::Talk(_)
            | Move::Use(_)
| Move::Unlock(_)
            | Move::Enter(_)
            | Move::Leave(_)
            | Move::Go(_)
            | Move::EndFight(_)
            | Move::Distract(_) => {
                "Guard against this with a condition, let the player try again, or add an ending for it.".to_owned()
            }
        }
    }
}
