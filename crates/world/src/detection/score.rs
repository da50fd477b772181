//! The detection score of a target for an observer, in either model.

use greenroom_director::UNDETECTABLE;
use greenroom_director::handles::{ActorIx, CharacterIx};
use greenroom_director::stage::Posture;
use greenroom_model::definitions::{Character, DetectionModel, DetectionSettings};

use crate::geometry::{TOLERANCE, polygon_contains};
use crate::sight::FULL_LIGHT;
use crate::{Body, Gait, Spot, World};

/// The light level up to which nothing is seen.
const DARKNESS: f64 = 5.0;
const NIGHT_EYE_MULT: f64 = 3.0;
/// The sneak skill from which boots make no noise, and the skill from which feet make none.
const QUIET_BOOTS: f64 = 50.0;
const QUIET_FEET: f64 = 75.0;

/// A detection score, with the terms that it is made of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    /// The sum of the terms, rounded as the model says. The thresholds are compared with this.
    pub total: f64,
    pub terms: Result<Terms, Undetectable>,
    pub line_of_sight: bool,
}

/// The terms that add up to a detection score.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Terms {
    pub base: f64,
    pub sound: f64,
    pub sight: f64,
    pub skill: f64,
    /// The bonus for a sleeping observer.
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
    /// The target's character is invisible, or a cutscene hides the target.
    Invisible,
}

/// The facts about a target that are the same for every observer.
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
    /// The score before it is rounded.
    pub fn sum(self) -> f64 {
        self.base + self.sound + self.sight + self.skill + self.sleep + self.combat
    }
}

impl World {
    /// The current score of any pair.
    pub fn score(&self, observer: ActorIx, target: ActorIx) -> Score {
        self.as_target(target)
            .map_or(Undetectable::Absent.into(), |target| self.score_target(observer, &target))
    }

    pub(super) fn as_target(&self, actor: ActorIx) -> Option<Target> {
        let body = self.body(actor).filter(|body| !body.disabled)?;
        Some(self.target_at(Some((actor, body)), self.spot_of(body)))
    }

    /// The player as a target at another spot. With no player, the target is a default character
    /// who stands still. A cutscene that is showing does not hide this target.
    pub fn player_as_target_at(&self, spot: Spot) -> Target {
        self.as_target_at(self.static_world.program.player, spot)
    }

    /// Like [`player_as_target_at`](Self::player_as_target_at), for any actor.
    pub fn as_target_at(&self, actor: Option<ActorIx>, spot: Spot) -> Target {
        let target = self.target_at(actor.and_then(|actor| Some((actor, self.body(actor)?))), spot);
        Target { actor: target.actor.filter(|actor| !self.is_hidden_by_cutscene(*actor)), ..target }
    }

    fn target_at(&self, who: Option<(ActorIx, &Body)>, spot: Spot) -> Target {
        let (actor, body) = who.unzip();
        Target {
            actor,
            character: body.and_then(|body| body.character),
            spot,
            gait: body.map_or(Gait::Still, |body| body.gait),
            sneaking: body.is_some_and(|body| body.sneaking),
            light: self.static_world.light_at(spot),
            in_water: self.static_world.maps[spot.map]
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
        if target.actor.is_some_and(|actor| self.is_hidden_by_cutscene(actor)) {
            return Undetectable::Invisible.into();
        }
        let (settings, observer_character) = (&self.settings().detection, self.character_of(body));
        let target_character = &*self.static_world.archetype(target.character).definition;
        let attacks_observer =
            target.actor.and_then(|actor| self.fights.victim(actor)) == Some(observer);
        let is_attacked = target.actor.is_some() && self.fights.victim(observer) == target.actor;
        let has_attack_bonus = match settings.model {
            DetectionModel::Oblivion if target_character.invisible => {
                return Undetectable::Invisible.into();
            }
            DetectionModel::Oblivion => attacks_observer,
            DetectionModel::Edwards => is_attacked,
        };
        let nearness = 1.0
            - body.spot.distance(target.spot) / self.static_world.detection_range(body.spot.map).0;
        if body.spot.map != target.spot.map || (nearness < -TOLERANCE && !has_attack_bonus) {
            return Undetectable::OutOfRange.into();
        }
        let encounter = Encounter {
            settings,
            observer_character,
            target_character,
            target,
            nearness,
            line_of_sight: self.is_in_view(
                body,
                observer_character.view_degrees,
                target.spot,
                target.sneaking,
            ),
            sleeps: body.posture == Posture::Asleep,
            has_attack_bonus,
            fight_each_other: attacks_observer || is_attacked,
            fights_another: target.actor.is_some_and(|actor| {
                self.fights.opponents(actor).any(|other| other != observer)
                    || self.shoots_at_a_ghost(actor)
            }),
        };
        let (mut terms, finish): (_, fn(f64) -> f64) = match settings.model {
            DetectionModel::Oblivion => (encounter.oblivion(), whole),
            DetectionModel::Edwards => (encounter.edwards(), std::convert::identity),
        };
        if settings.sound_wall_mult < 1.0
            && terms.sound > 0.0
            && !encounter.line_of_sight
            && self.has_wall_between(body.spot, target.spot)
        {
            terms.sound *= settings.sound_wall_mult;
        }
        Score {
            total: finish(terms.sum()),
            terms: Ok(terms),
            line_of_sight: encounter.line_of_sight,
        }
    }
}

/// Rounds to three decimals, and then truncates. A positive sum gives at least 1.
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
    observer_character: &'a Character,
    /// The target's character.
    target_character: &'a Character,
    target: &'a Target,
    /// The closeness of the two, from 1 when they touch to 0 at the edge of the range.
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
        let Self { settings, observer_character, target_character, target, nearness, .. } = *self;
        let steps =
            self.footsteps(only_if(target_character.sneak < QUIET_BOOTS, target_character.boots));
        let noise = only_if(target_character.sneak < QUIET_FEET, steps)
            + only_if(self.fights_another, settings.combat_bonus);
        let sound = (settings.sounds_mult * nearness * noise).max(0.0)
            * times_if(!self.line_of_sight, settings.sound_los_mult);
        let light =
            (target.light * times_if(observer_character.night_eye, NIGHT_EYE_MULT)).min(FULL_LIGHT);
        let clarity = (1.0 - observer_character.blindness.fraction())
            * (1.0 - target_character.chameleon.fraction());
        let sight = (settings.light_mult * nearness * (light - DARKNESS) * clarity).max(0.0)
            * times_if(target.in_water, settings.swimming_light_mult);
        Terms {
            base: settings.base,
            sound: only_if(!target.in_water, sound),
            sight: only_if(self.line_of_sight, sight),
            skill: settings.skill_mult
                * (observer_character.sneak * nearness
                    - only_if(target.sneaking, target_character.sneak)),
            sleep: only_if(self.sleeps, settings.sleep_bonus),
            combat: only_if(self.has_attack_bonus, settings.attack_bonus),
        }
    }

    fn edwards(&self) -> Terms {
        let Self { settings, observer_character, target_character, target, nearness, .. } = *self;
        let sound_mult =
            if self.line_of_sight { settings.sounds_mult } else { settings.sound_los_mult };
        let light_mult =
            if target.in_water { settings.swimming_light_mult } else { settings.light_mult };
        Terms {
            base: settings.base,
            sound: only_if(
                !target_character.barefoot,
                nearness * sound_mult * self.footsteps(target_character.boots),
            ),
            sight: only_if(self.line_of_sight, nearness * light_mult * target.light),
            skill: nearness
                * settings.skill_mult
                * (observer_character.sneak - target_character.sneak),
            sleep: only_if(self.sleeps, settings.sleep_bonus),
            combat: only_if(self.has_attack_bonus, settings.attack_bonus)
                + only_if(self.fights_another && !self.fight_each_other, settings.combat_bonus),
        }
    }
}
