//! How plain a target is to an observer, in either model.

use greenroom_director::UNDETECTABLE;
use greenroom_director::handles::{ActorIx, CharacterIx};
use greenroom_director::stage::Posture;
use greenroom_model::definitions::{Character, DetectionModel, DetectionSettings};

use crate::geometry::{SLACK, polygon_contains};
use crate::sight::FULL_LIGHT;
use crate::{Body, Gait, Spot, World};

/// The light in which nothing is seen yet.
const GLOOM: f64 = 5.0;
const NIGHT_EYE_MULT: f64 = 3.0;
/// The skill from which boots make no noise, and that from which feet make none.
const QUIET_BOOTS: f64 = 50.0;
const QUIET_FEET: f64 = 75.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    /// What the thresholds are held against: the sum of the terms, rounded as the model says.
    pub total: f64,
    pub terms: Result<Terms, Undetectable>,
    pub line_of_sight: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Terms {
    pub base: f64,
    pub sound: f64,
    pub sight: f64,
    pub skill: f64,
    /// For a sleeping observer.
    pub sleep: f64,
    /// The attack bonus, or in the Edwards model the combat bonus in its place.
    pub combat: f64,
}

/// Why a score is −100.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Undetectable {
    /// One of the two is not in the world, or the observer is dead.
    Absent,
    OutOfRange,
    /// By its nature, or for the length of a cutscene.
    Invisible,
}

/// What is the same about a target for every observer.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    actor: Option<ActorIx>,
    character: Option<CharacterIx>,
    pub spot: Spot,
    pub gait: Gait,
    pub sneaking: bool,
    pub light: f64,
    pub in_water: bool,
}

impl From<Undetectable> for Score {
    fn from(reason: Undetectable) -> Self {
        Self { total: UNDETECTABLE, terms: Err(reason), line_of_sight: false }
    }
}

impl Terms {
    fn sum(self) -> f64 {
        self.base + self.sound + self.sight + self.skill + self.sleep + self.combat
    }
}

impl World {
    /// For any pair, at this moment.
    pub fn score(&self, observer: ActorIx, target: ActorIx) -> Score {
        self.as_target(target)
            .map_or(Undetectable::Absent.into(), |target| self.score_target(observer, &target))
    }

    pub(super) fn as_target(&self, actor: ActorIx) -> Option<Target> {
        let body = self.body(actor).filter(|body| !body.disabled)?;
        Some(self.imagine(Some((actor, body)), self.spot_of(body)))
    }

    /// The player as it is now, but somewhere else. With no player, a plain character who stands.
    /// A cutscene that is showing does not hide it.
    pub fn player_as_target_at(&self, spot: Spot) -> Target {
        let target = self.imagine(self.player(), spot);
        Target { actor: target.actor.filter(|actor| !self.is_screened(*actor)), ..target }
    }

    fn imagine(&self, who: Option<(ActorIx, &Body)>, spot: Spot) -> Target {
        let (actor, body) = who.unzip();
        Target {
            actor,
            character: body.and_then(|body| body.character),
            spot,
            gait: body.map_or(Gait::Still, |body| body.gait),
            sneaking: body.is_some_and(|body| body.sneaking),
            light: self.layout.light_at(spot),
            in_water: self.layout.maps[spot.map]
                .water
                .iter()
                .any(|shore| polygon_contains(shore, spot.at)),
        }
    }

    pub fn score_target(&self, observer: ActorIx, target: &Target) -> Score {
        let Some(body) = self.body_now(observer).filter(|body| body.is_active()) else {
            return Undetectable::Absent.into();
        };
        let body = &*body;
        if target.actor.is_some_and(|actor| self.is_screened(actor)) {
            return Undetectable::Invisible.into();
        }
        let (settings, eyes) = (&self.settings().detection, self.character_of(body));
        let quarry = &*self.layout.archetype(target.character).traits;
        let attacks_observer =
            target.actor.and_then(|actor| self.fights.victim(actor)) == Some(observer);
        let is_attacked = target.actor.is_some() && self.fights.victim(observer) == target.actor;
        let has_attack_bonus = match settings.model {
            DetectionModel::Oblivion if quarry.invisible => return Undetectable::Invisible.into(),
            DetectionModel::Oblivion => attacks_observer,
            DetectionModel::Edwards => is_attacked,
        };
        let nearness =
            1.0 - body.spot.distance(target.spot) / self.layout.detection_range(body.spot.map).0;
        if body.spot.map != target.spot.map || (nearness < -SLACK && !has_attack_bonus) {
            return Undetectable::OutOfRange.into();
        }
        let encounter = Encounter {
            settings,
            eyes,
            quarry,
            target,
            nearness,
            line_of_sight: self.is_in_view(body, eyes.view_degrees, target.spot, target.sneaking),
            sleeps: body.posture == Posture::Asleep,
            has_attack_bonus,
            fight_each_other: attacks_observer || is_attacked,
            fights_another: target.actor.is_some_and(|actor| {
                self.fights.opponents(actor).any(|other| other != observer)
                    || self.shoots_at_a_ghost(actor)
            }),
        };
        let (terms, finish): (_, fn(f64) -> f64) = match settings.model {
            DetectionModel::Oblivion => (encounter.oblivion(), whole),
            DetectionModel::Edwards => (encounter.edwards(), std::convert::identity),
        };
        Score {
            total: finish(terms.sum()),
            terms: Ok(terms),
            line_of_sight: encounter.line_of_sight,
        }
    }
}

/// Rounded to three decimals and cut toward zero, but what is above zero stays so.
fn whole(sum: f64) -> f64 {
    let rounded = (sum * 1000.0).round() / 1000.0;
    if rounded > 0.0 { rounded.trunc().max(1.0) } else { rounded.trunc() + 0.0 }
}

fn only_if(applies: bool, term: f64) -> f64 {
    if applies { term } else { 0.0 }
}

fn times_if(applies: bool, factor: f64) -> f64 {
    if applies { factor } else { 1.0 }
}

struct Encounter<'a> {
    settings: &'a DetectionSettings,
    /// The observer's character.
    eyes: &'a Character,
    /// The target's character.
    quarry: &'a Character,
    target: &'a Target,
    /// 1 when they touch, and 0 at the edge of the range.
    nearness: f64,
    line_of_sight: bool,
    sleeps: bool,
    has_attack_bonus: bool,
    fight_each_other: bool,
    fights_another: bool,
}

impl Encounter<'_> {
    fn footsteps(&self, boots: f64) -> f64 {
        let Self { settings, target, .. } = self;
        let noise = (settings.boot_base + settings.boot_mult * boots)
            * times_if(target.gait == Gait::Running, settings.running_mult);
        only_if(target.gait != Gait::Still, noise)
    }

    fn oblivion(&self) -> Terms {
        let Self { settings, eyes, quarry, target, nearness, .. } = *self;
        let steps = self.footsteps(only_if(quarry.sneak < QUIET_BOOTS, quarry.boots));
        let noise = only_if(quarry.sneak < QUIET_FEET, steps)
            + only_if(self.fights_another, settings.combat_bonus);
        let sound = (settings.sounds_mult * nearness * noise).max(0.0)
            * times_if(!self.line_of_sight, settings.sound_los_mult);
        let light = (target.light * times_if(eyes.night_eye, NIGHT_EYE_MULT)).min(FULL_LIGHT);
        let clarity = (1.0 - eyes.blindness.fraction()) * (1.0 - quarry.chameleon.fraction());
        let sight = (settings.light_mult * nearness * (light - GLOOM) * clarity).max(0.0)
            * times_if(target.in_water, settings.swimming_light_mult);
        Terms {
            base: settings.base,
            sound: only_if(!target.in_water, sound),
            sight: only_if(self.line_of_sight, sight),
            skill: settings.skill_mult
                * (eyes.sneak * nearness - only_if(target.sneaking, quarry.sneak)),
            sleep: only_if(self.sleeps, settings.sleep_bonus),
            combat: only_if(self.has_attack_bonus, settings.attack_bonus),
        }
    }

    fn edwards(&self) -> Terms {
        let Self { settings, eyes, quarry, target, nearness, .. } = *self;
        let sound_mult =
            if self.line_of_sight { settings.sounds_mult } else { settings.sound_los_mult };
        let light_mult =
            if target.in_water { settings.swimming_light_mult } else { settings.light_mult };
        Terms {
            base: settings.base,
            sound: only_if(!quarry.barefoot, nearness * sound_mult * self.footsteps(quarry.boots)),
            sight: only_if(self.line_of_sight, nearness * light_mult * target.light),
            skill: nearness * settings.skill_mult * (eyes.sneak - quarry.sneak),
            sleep: only_if(self.sleeps, settings.sleep_bonus),
            combat: only_if(self.has_attack_bonus, settings.attack_bonus)
                + only_if(self.fights_another && !self.fight_each_other, settings.combat_bonus),
        }
    }
}
