//! Why an actor is doing what it does.

use greenroom_director::handles::ActorIx;
use greenroom_director::stage::{FAR, Package, Place, Posture, Remaining, Status};
use greenroom_director::{Datum, Standing};
use greenroom_model::language::AlertLevel;
use greenroom_model::{Address, FileKind, Kind, Symbol};
use greenroom_world::{Body, Driver, TaskVerdict};

use super::phase::left;
use super::{Explainer, Why, metres, seconds};

impl Explainer<'_> {
    /// What an actor is doing, and what has the say over it.
    pub fn actor(self, id: &str) -> Option<Why> {
        let actor = self.program().names.actors.find(id)?;
        self.absence(actor).or_else(|| self.doing(actor))
    }

    pub(super) fn absence(self, actor: ActorIx) -> Option<Why> {
        let rest = match self.world().body(actor) {
            None => "has not been spawned",
            Some(body) if body.dead => "is dead",
            Some(body) if body.disabled => "is disabled",
            Some(_) => return None,
        };
        Some(self.about_actor(actor, rest))
    }

    pub(super) fn doing(self, actor: ActorIx) -> Option<Why> {
        let (world, body) = (self.world(), self.world().body(actor)?);
        let does = |rest: &str| self.about_actor(actor, rest);
        if body.is_shrunk() {
            let why = does(if body.is_on_its_way() {
                "is shrunk, and on its way to where its task points"
            } else {
                "is shrunk, and stays where it is"
            });
            return Some(why.because([self.remoteness(actor)]).because(self.routine(actor, body)));
        }
        let errand = || self.package(actor, body);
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
                    Some(quarry) => format!("tracks {}", self.name(quarry)),
                    None if body.alertness.level >= AlertLevel::Alert => {
                        "looks into something".into()
                    }
                    None => "stands and watches".to_owned(),
                };
                errand().unwrap_or_else(|| does(&rest)).because(self.alertness(actor))
            }
            Driver::Scene => errand().unwrap_or_else(|| does("stands")).because(self.part(actor)),
            Driver::Order => {
                let why = errand().unwrap_or_else(|| does("goes where it was sent"));
                why.because([Why::new("A command has ordered it")])
            }
            Driver::Conversation => {
                let other =
                    body.company().map_or_else(|| "someone".into(), |other| self.name(other));
                does(&format!("has a word with {other}")).because(self.part(actor))
            }
            Driver::Nothing if world.talking() == Some(actor) => {
                does("stands, since the player talks to it").because(self.part(actor))
            }
            Driver::Routine | Driver::Nothing => errand()
                .unwrap_or_else(|| does("stands"))
                .because(self.routine(actor, body))
                .because(self.part(actor)),
        })
    }

    fn package(self, actor: ActorIx, body: &Body) -> Option<Why> {
        let (package, status) = body.package()?;
        let at = |marker: Option<_>| {
            marker.map(|at| format!(" at {}", self.place(Place::Marker(at)))).unwrap_or_default()
        };
        let rest = match *package {
            Package::Travel { to, .. } => format!("travels to {}", self.place(to)),
            Package::Patrol { ref route, .. } => {
                let stops: Vec<_> =
                    route.iter().map(|stop| self.place(Place::Marker(*stop))).collect();
                format!("patrols by {}", stops.join(", "))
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
        let figure = match status {
            Status::Running(remaining) => {
                (remaining != Remaining::default()).then(|| left(remaining))
            }
            Status::Blocked(obstacle) => Some(self.narrator().obstacle(obstacle, self.program())),
            Status::Done => Some("done".to_owned()),
        };
        Some(Why { figure, ..self.about_actor(actor, &rest) })
    }

    fn place(self, place: Place) -> String {
        let id = Datum::Place(place).plain(self.program()).to_string();
        match place {
            Place::Actor(actor) => self.name(actor),
            Place::Marker(_) => self.project().name_of(&Symbol::new(Kind::Marker, id)),
            Place::Point { .. } => id,
        }
    }

    /// The scene that holds it, and what it is at there.
    pub(super) fn part(self, actor: ActorIx) -> Option<Why> {
        let report = self.0.simulation().director().holder(actor, self.world())?;
        let subject = self.subject(report)?;
        let role =
            subject.scene.cast.iter().find(|role| report.actor(role.id.as_str()) == Some(actor))?;
        let name = self.project().name_of(&Symbol::item(Kind::Role, subject.id, role.id.as_str()));
        let why = self.about(&self.scene_symbol(report.scene()), &format!("has it play {name}"));
        if report.standing() != Standing::Playing {
            return Some(why.because(self.standing(report)));
        }
        let own = subject.scene.spans().map(|(action, _)| action).filter(|action| {
            use greenroom_director::ActionStatus::{Ahead, Done};
            action.role() == Some(&role.id)
                && !matches!(report.action(action.id().as_str()), Ahead | Done(_))
        });
        Some(why.because(own.filter_map(|action| self.action(subject, action.id().as_str()))))
    }

    /// The task that it is on, and why it is on none of those before it.
    pub(super) fn routine(self, actor: ActorIx, body: &Body) -> Vec<Why> {
        let (world, project, names) = (self.world(), self.project(), &self.program().names);
        let verdicts = world.task_verdicts(actor, self.0.simulation().director());
        if verdicts.is_empty() {
            return vec![Why::new("It has no routine")];
        }
        let map = project.holder(&Symbol::new(Kind::Actor, names.actors.id(actor).clone()));
        let character = body.character.map(|character| names.characters.id(character));
        let character = character.and_then(|id| project.file_with_id(FileKind::Character, id));
        let explain = |(id, verdict): (std::sync::Arc<str>, TaskVerdict)| {
            let mut files = map.into_iter().chain(character);
            let file = files.find(|file| file.item_kind(&id) == Some(Kind::Task))?;
            let (name, link) = (file.item_name(&id), Address::item(file.path(), &id));
            let test = |test| self.test(&test, link.field("when"));
            let why = match verdict {
                TaskVerdict::Chosen(when) => {
                    Why::new(format!("Its task is {name}")).because(when.map(test))
                }
                TaskVerdict::OutsideHours(start, end) => {
                    Why::new(format!("{name} is from {start} to {end}"))
                        .figure(format!("it is {}", world.clock().time()))
                }
                TaskVerdict::Refused(when) => {
                    Why::new(format!("{name} is only if")).because([test(when)])
                }
            };
            Some(why.link(Some(link)))
        };
        verdicts.into_iter().filter_map(explain).collect()
    }

    /// Its level, and whom it is aware of. `None` if it is calm.
    pub(super) fn alertness(self, actor: ActorIx) -> Option<Why> {
        let body =
            self.world().body(actor).filter(|body| body.alertness.level > AlertLevel::Free)?;
        let own = body.alertness;
        let interest = own.interest().map(|spot| {
            Why::new("Something has its attention")
                .figure(format!("{} away", metres(body.spot.distance(spot))))
        });
        let aware = body
            .aware_of()
            .map(|(other, state)| self.about_actor(other, &format!("is {}", state.word())));
        let why = Why::new(format!("Its alert level is {}", own.level.word()));
        let drop = format!("drops in {}", seconds(own.drops_at - self.world().now()));
        Some(why.figure(drop).because(interest).because(aware))
    }

    pub(super) fn remoteness(self, actor: ActorIx) -> Why {
        let gap = self.program().player.and_then(|player| self.gap(actor, player));
        let why = Why::new("It is far from the player")
            .link(self.setting("shrinking", "unshrink_distance"));
        why.figure(gap.map_or_else(|| "on another map".to_owned(), metres))
    }

    /// `None` unless both are on one map.
    pub(super) fn gap(self, one: ActorIx, other: ActorIx) -> Option<f64> {
        let (one, other) = self.world().body(one).zip(self.world().body(other))?;
        Some(self.world().spot_of(one).distance(self.world().spot_of(other)))
            .filter(|gap| *gap < FAR)
    }
}
