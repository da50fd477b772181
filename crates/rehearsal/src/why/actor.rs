//! Why an actor is doing what it does.

use greenroom_director::SceneState;
use greenroom_director::handles::ActorIx;
use greenroom_director::stage::{FAR, Package, Place, Posture, Remaining, Status};
use greenroom_model::definitions::{Door, Settings, ShrinkingSettings, Task};
use greenroom_model::language::AlertLevel;
use greenroom_model::{Address, FileKind, Kind, Symbol};
use greenroom_world::{Body, Driver, TaskOutcome};

use super::phase::remaining_text;
use super::{Explainer, Explanation};
use crate::format::{away, seconds};
use crate::narration::alert_phrase;

impl Explainer<'_> {
    /// Says what an actor is doing, and which scene, task, order or alert makes it do that.
    pub fn actor(self, id: &str) -> Option<Explanation> {
        let actor = self.program().names.actors.find(id)?;
        self.absence(actor).or_else(|| self.doing(actor))
    }

    pub(super) fn absence(self, actor: ActorIx) -> Option<Explanation> {
        let rest = match self.world().body(actor) {
            None => "has not been spawned",
            Some(body) if body.dead => "is dead",
            Some(body) if body.disabled => "is disabled",
            Some(_) => return None,
        };
        Some(self.about_actor(actor, rest))
    }

    pub(super) fn doing(self, actor: ActorIx) -> Option<Explanation> {
        let (world, body) = (self.world(), self.world().body(actor)?);
        let does = |rest: &str| self.about_actor(actor, rest);
        if body.is_shrunk() {
            let why = does(if body.is_on_its_way() {
                "is shrunk, and is on the way to the place of the current task"
            } else {
                "is shrunk, and is not moving"
            });
            return Some(
                why.because([self.distance_from_player(actor)]).because(self.routine(actor, body)),
            );
        }
        let package = || self.package(actor, body);
        Some(match body.driver() {
            Driver::Cutscene => does("is in a cutscene").because(self.cutscene()),
            Driver::Combat => {
                let other = world.opponent(actor);
                let verb = match other {
                    Some(other) if world.attacks(actor, other) => "attacks",
                    _ => "is attacked by",
                };
                let other = other.map_or_else(|| "someone".to_owned(), |other| self.name(other));
                does(&format!("{verb} {other}")).because(self.alertness(actor))
            }
            Driver::Alert => {
                let rest = match body.alertness.tracking {
                    Some(target) => format!("tracks {}", self.name(target)),
                    None if body.alertness.level >= AlertLevel::Alert => {
                        "investigates something".into()
                    }
                    None => "stands and watches".to_owned(),
                };
                package().unwrap_or_else(|| does(&rest)).because(self.alertness(actor))
            }
            Driver::Scene => {
                package().unwrap_or_else(|| does("stands")).because(self.role_in_scene(actor))
            }
            Driver::Order => {
                let why = package().unwrap_or_else(|| does("follows an order"));
                why.because([Explanation::new("A command gave this order")])
            }
            Driver::Conversation => {
                let other =
                    body.talk_partner().map_or_else(|| "someone".into(), |other| self.name(other));
                does(&format!("talks with {other}")).because(self.role_in_scene(actor))
            }
            Driver::Nothing if world.talking() == Some(actor) => {
                does("stands still to talk to the player").because(self.role_in_scene(actor))
            }
            Driver::Routine | Driver::Nothing => package()
                .unwrap_or_else(|| does("stands"))
                .because(self.routine(actor, body))
                .because(self.role_in_scene(actor)),
        })
    }

    fn package(self, actor: ActorIx, body: &Body) -> Option<Explanation> {
        let (package, status) = body.package()?;
        let at = |marker: Option<_>| {
            marker.map(|at| format!(" at {}", self.place(Place::Marker(at)))).unwrap_or_default()
        };
        let rest = match *package {
            Package::Travel { to, .. } => format!("travels to {}", self.place(to)),
            Package::Patrol { ref route, .. } => {
                let stops: Vec<_> =
                    route.iter().map(|stop| self.place(Place::Marker(*stop))).collect();
                format!("patrols past {}", stops.join(", "))
            }
            Package::Escort { who, to, .. } => {
                format!("leads {} to {}", self.name(who), self.place(to))
            }
            Package::Follow { who, .. } => format!("follows {}", self.name(who)),
            Package::Flee { from, .. } => format!("flees from {}", self.place(from)),
            Package::Wait { .. } => "waits".to_owned(),
            Package::Stay { at: marker, posture: Posture::Standing } => {
                format!("stands{}", at(marker))
            }
            Package::Stay { at: marker, posture: Posture::Sitting } => {
                format!("sits{}", at(marker))
            }
            Package::Stay { at: marker, posture: Posture::Asleep } => {
                format!("sleeps{}", at(marker))
            }
            Package::Sandbox { at: marker, .. } => format!("idles about{}", at(marker)),
            Package::Custom { ref name, .. } => format!("does “{name}”"),
        };
        let detail = match status {
            Status::Running(remaining) => {
                (remaining != Remaining::default()).then(|| remaining_text(remaining))
            }
            Status::Blocked(obstacle) => Some(self.narrator().obstacle(obstacle, self.program())),
            Status::Done => Some("done".to_owned()),
        };
        Some(
            Explanation { detail, ..self.about_actor(actor, &rest) }
                .because(self.locked_door(actor)),
        )
    }

    /// Names the locked door that is in an actor's way, and says whether the player can unlock it.
    pub(super) fn locked_door(self, actor: ActorIx) -> Option<Explanation> {
        let door = self.world().door_in_the_way_of(actor)?;
        let symbol = Symbol::new(Kind::Door, self.program().names.doors.id(door).clone());
        let link = self.project().address_of(&symbol)?.field(Door::UNLOCK_IF);
        let key = self.program().unlock_if(door).map(|condition| {
            let test = self.test(&self.0.simulation().test(condition), link);
            Explanation::new("The player can unlock it if").because([test])
        });
        Some(self.about(&symbol, "is locked").because(key))
    }

    /// Says which scene holds an actor, and lists the actor's running actions in it.
    pub(super) fn role_in_scene(self, actor: ActorIx) -> Option<Explanation> {
        let report = self.0.simulation().director().holder(actor, self.world())?;
        let subject = self.subject(report)?;
        let role =
            subject.scene.cast.iter().find(|role| report.actor(role.id.as_str()) == Some(actor))?;
        let name = self.project().name_of(&Symbol::item(Kind::Role, subject.id, role.id.as_str()));
        let why = self.about(
            &self.scene_symbol(report.scene()),
            &format!("casts {} as “{name}”", self.name(actor)),
        );
        if report.state() != SceneState::Playing {
            return Some(why.because(self.scene_status(report)));
        }
        let own = subject.scene.spans().map(|(action, _)| action).filter(|action| {
            use greenroom_director::ActionStatus::{Ahead, Done};
            action.role() == Some(&role.id)
                && !matches!(report.action(action.id().as_str()), Ahead | Done(_))
        });
        Some(why.because(own.filter_map(|action| self.action(subject, action.id().as_str()))))
    }

    /// Says which task an actor is on, and why each earlier task was not chosen.
    pub(super) fn routine(self, actor: ActorIx, body: &Body) -> Vec<Explanation> {
        let (world, project, names) = (self.world(), self.project(), &self.program().names);
        let tasks = world.task_outcomes(actor, self.0.simulation().director());
        if tasks.is_empty() {
            return vec![self.about_actor(actor, "has no routine")];
        }
        let map = project.declaring_file(&Symbol::new(Kind::Actor, names.actors.id(actor).clone()));
        let character = body.character.map(|character| names.characters.id(character));
        let character = character.and_then(|id| project.file_with_id(FileKind::Character, id));
        let explain = |(id, choice): (std::sync::Arc<str>, TaskOutcome)| {
            let mut files = map.into_iter().chain(character);
            let file = files.find(|file| file.item_kind(&id) == Some(Kind::Task))?;
            let (name, link) = (file.item_name(&id), Address::item(file.path(), &id));
            let test = |test| self.test(&test, link.field(Task::WHEN));
            let why = match choice {
                TaskOutcome::Chosen(when) => {
                    Explanation::new(format!("The current task is “{name}”"))
                        .because(when.map(test))
                }
                TaskOutcome::OutsideHours(start, end) => {
                    Explanation::new(format!("Task “{name}” runs from {start} to {end}"))
                        .detail(format!("the time is {}", world.clock().time()))
                }
                TaskOutcome::Refused(when) => {
                    Explanation::new(format!("Task “{name}” runs only if")).because([test(when)])
                }
            };
            Some(why.link(Some(link)))
        };
        tasks.into_iter().filter_map(explain).collect()
    }

    /// Gives an actor's alert level, and whom it is aware of. Returns `None` if the actor is calm.
    pub(super) fn alertness(self, actor: ActorIx) -> Option<Explanation> {
        let body =
            self.world().body(actor).filter(|body| body.alertness.level > AlertLevel::Free)?;
        let own = body.alertness;
        let interest = own.interest().map(|spot| {
            Explanation::new(format!("Something has drawn {}'s attention", self.name(actor)))
                .detail(away(body.spot.distance(spot)))
        });
        let aware = body.aware_of().map(|(other, state)| self.awareness(actor, other, state));
        let why = self.about_actor(actor, alert_phrase(own.level));
        let drop = format!("the alert drops in {}", seconds(own.drops_at - self.world().now()));
        Some(why.detail(drop).because(interest).because(aware))
    }

    pub(super) fn distance_from_player(self, actor: ActorIx) -> Explanation {
        let gap = self.program().player.and_then(|player| self.gap(actor, player));
        let why = self
            .about_actor(actor, "is far from the player")
            .link(self.setting(Settings::SHRINKING, ShrinkingSettings::UNSHRINK_DISTANCE));
        why.detail(away(gap.unwrap_or(FAR)))
    }

    /// The distance between two actors, or `None` unless both are on one map.
    pub(super) fn gap(self, one: ActorIx, other: ActorIx) -> Option<f64> {
        let (one, other) = self.world().body(one).zip(self.world().body(other))?;
        Some(self.world().spot_of(one).distance(self.world().spot_of(other)))
            .filter(|gap| *gap < FAR)
    }
}
