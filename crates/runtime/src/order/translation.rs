//! From the director's handles to ids.

use greenroom_director::handles::Names;
use greenroom_director::stage;

use super::{Directive, Gaze, Order, Package};
use crate::{AlertLevel, Emotion, Figure, Place, Posture};

impl<'a> Order<'a> {
    pub(crate) fn of(order: &'a stage::Order, names: &'a Names) -> Self {
        use stage::Order as Inner;
        let (id, place) = (|actor| &**names.actors.id(actor), |place| Place::of(place, names));
        let regard = |stage::Gaze { at, face, emotion }| Gaze {
            at: at.map(place),
            face,
            emotion: Emotion::of(emotion),
        };
        match *order {
            Inner::Package { actor, ref package } => {
                Self::Package { actor: id(actor), package: Package::of(package, names) }
            }
            Inner::Say { actor, ref text, length, ref audio, gaze } => Self::Say {
                actor: id(actor),
                text,
                seconds: length.seconds().0,
                audio: audio.as_deref(),
                gaze: regard(gaze),
            },
            Inner::Look { actor, gaze } => Self::Look { actor: id(actor), gaze: regard(gaze) },
            Inner::Animate { actor, ref clip } => Self::Animate { actor: id(actor), clip },
            Inner::Sound { ref audio, at } => Self::Sound { audio, at: at.map(place) },
            Inner::Converse { actor, with, approaches } => {
                Self::Converse { actor: id(actor), with: id(with), approaches }
            }
            Inner::Cutscene { cutscene, ref cast } => Self::Cutscene {
                cutscene: names.cutscenes.id(cutscene),
                cast: cast.iter().copied().map(id).collect(),
            },
        }
    }
}

impl<'a> Package<'a> {
    fn of(package: &'a stage::Package, names: &'a Names) -> Self {
        use stage::Package as Inner;
        let (id, place) = (|actor| &**names.actors.id(actor), |place| Place::of(place, names));
        let marker = |marker| &**names.markers.id(marker);
        match *package {
            Inner::Travel { to, run } => Self::Travel { to: place(to), run },
            Inner::Patrol { ref route, repeat, pause } => Self::Patrol {
                route: route.iter().copied().map(marker).collect(),
                repeat,
                pause: pause.0,
            },
            Inner::Escort { who, to, wait_distance } => {
                Self::Escort { who: id(who), to: place(to), wait_distance: wait_distance.0 }
            }
            Inner::Follow { who, distance } => Self::Follow { who: id(who), distance: distance.0 },
            Inner::Flee { from, distance } => {
                Self::Flee { from: place(from), distance: distance.0 }
            }
            Inner::Wait { seconds } => Self::Wait { seconds: seconds.0 },
            Inner::Stay { at, posture } => {
                Self::Stay { at: at.map(marker), posture: Posture::of(posture) }
            }
            Inner::Sandbox { at, radius } => Self::Sandbox { at: at.map(marker), radius: radius.0 },
            Inner::Custom { ref name, done_after } => {
                Self::Custom { name, done_after: done_after.map(|seconds| seconds.0) }
            }
        }
    }
}

impl<'a> Directive<'a> {
    pub(crate) fn of(directive: &stage::Directive, names: &'a Names) -> Self {
        use stage::Directive as Inner;
        let (id, place) = (|actor| &**names.actors.id(actor), |place| Place::of(place, names));
        match *directive {
            Inner::Kill(actor) => Self::Kill { actor: id(actor) },
            Inner::SetEnabled(actor, enabled) => Self::SetEnabled { actor: id(actor), enabled },
            Inner::Teleport(actor, to) => Self::Teleport { actor: id(actor), to: place(to) },
            Inner::Spawn { actor, character, at } => Self::Spawn {
                actor: id(actor),
                character: names.characters.id(character),
                at: names.markers.id(at),
            },
            Inner::Go { actor, to, run } => Self::Go { actor: id(actor), to: place(to), run },
            Inner::Steer { actor, heading, run } => {
                Self::Steer { actor: id(actor), heading: heading.0, run }
            }
            Inner::Halt(actor) => Self::Halt { actor: id(actor) },
            Inner::UseDoor(actor, door) => {
                Self::UseDoor { actor: id(actor), door: names.doors.id(door) }
            }
            Inner::Sneak(actor, on) => Self::Sneak { actor: id(actor), on },
            Inner::Talk(actor) => Self::Talk { actor: id(actor) },
            Inner::EndTalk => Self::EndTalk,
            Inner::StartCombat { attacker, victim } => {
                Self::StartCombat { attacker: id(attacker), victim: id(victim) }
            }
            Inner::StopCombat(actor) => Self::StopCombat { actor: id(actor) },
            Inner::SetAlert(actor, level) => {
                Self::SetAlert { actor: id(actor), level: AlertLevel::of(level) }
            }
            Inner::ThrowDecoy(actor, to) => Self::ThrowDecoy { actor: id(actor), to: place(to) },
            Inner::SetClock { hour } => Self::SetClock { hour },
            Inner::Portray(ref figure) => Self::Portray { figure: Figure::of(figure, names) },
        }
    }
}
