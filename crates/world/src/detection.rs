//! Awareness, and how observers react to it. The targets are the player and the actors who sneak,
//! fight or are named in a condition.

mod score;

use std::collections::BTreeSet;

use greenroom_director::handles::ActorIx;
use greenroom_director::relink;
use greenroom_director::stage::Place;
use greenroom_director::{Comment, Event};
use greenroom_model::definitions::{DetectionModel, DetectionSettings, Species};
use greenroom_model::language::{AlertLevel, Awareness};
use greenroom_model::units::Ticks;
use serde::{Deserialize, Serialize};

use crate::geometry::TOLERANCE;
use crate::neighbours::Neighbours;
use crate::{Body, Spot, World};
pub use score::{Score, Target, Terms, Undetectable};

/// What an observer knows of one target. There is no record for a target of whom the observer is
/// unaware.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct AwarenessRecord {
    target: ActorIx,
    state: Awareness,
    last_seen: Spot,
    /// Since when a seen target has been out of sight, or any other has been too faint.
    fading_since: Option<Ticks>,
    /// The attitude and awareness that the observer last reacted to.
    #[serde(rename = "heeded")]
    reacted_to: (Attitude, Awareness),
}

/// How an observer regards a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Attitude {
    Indifferent,
    Afraid,
    Enemy,
    /// The target is of the observer's group, and fights this actor.
    Comrade(ActorIx),
}

relink!(struct AwarenessRecord { target, state, last_seen, fading_since, reacted_to });
relink!(
    enum Attitude {
        Indifferent,
        Afraid,
        Enemy,
        Comrade(opponent),
    }
);

const NO_REACTION: (Attitude, Awareness) = (Attitude::Indifferent, Awareness::Unaware);

/// The score above which a target is seen, or stays so.
fn seen_above(state: Awareness, in_fight: bool, settings: &DetectionSettings) -> f64 {
    match state {
        Awareness::Unaware => settings.unseen_min,
        Awareness::Noticed if settings.model == DetectionModel::Edwards => settings.lost_min,
        Awareness::Noticed | Awareness::Lost => settings.seen_min,
        Awareness::Seen if in_fight => settings.combat_min,
        Awareness::Seen => settings.lost_min,
    }
}

impl AwarenessRecord {
    fn new(target: ActorIx, last_seen: Spot) -> Self {
        Self {
            target,
            state: Awareness::Unaware,
            last_seen,
            fading_since: None,
            reacted_to: NO_REACTION,
        }
    }

    fn next_state(
        &mut self,
        score: Score,
        in_fight: bool,
        now: Ticks,
        settings: &DetectionSettings,
    ) -> Awareness {
        use Awareness::{Lost, Noticed, Seen, Unaware};
        let is_faint = score.total <= settings.noticed_min;
        let is_fading = |state| if state == Seen { !score.line_of_sight } else { is_faint };
        self.fading_since = is_fading(self.state).then(|| self.fading_since.unwrap_or(now));
        let has_faded =
            self.fading_since.is_some_and(|since| now - since >= settings.forget_seconds.ticks());
        let seen_above = seen_above(self.state, in_fight, settings);
        let next = match self.state {
            Seen if has_faded || score.total <= seen_above => Lost,
            _ if score.total > seen_above => Seen,
            Unaware if !is_faint => Noticed,
            _ if has_faded => Unaware,
            same => same,
        };
        if next != self.state {
            self.fading_since = is_fading(next).then_some(now);
        }
        next
    }
}

impl Body {
    pub fn awareness(&self, target: ActorIx) -> Awareness {
        self.aware_of()
            .find(|(other, _)| *other == target)
            .map_or(Awareness::Unaware, |(_, state)| state)
    }

    /// The actors whom this one has noticed, seen or lost.
    pub fn aware_of(&self) -> impl Iterator<Item = (ActorIx, Awareness)> {
        self.awareness_records.iter().map(|record| (record.target, record.state))
    }
}

impl World {
    pub(crate) fn is_time_to_detect(&self) -> bool {
        self.now.0.is_multiple_of(self.settings().detection.interval.ticks().0.max(1))
    }

    /// Whether a condition asks what this observer knows of that target.
    pub fn is_named_pair(&self, observer: ActorIx, target: ActorIx) -> bool {
        self.named_pairs.contains(&[observer, target])
    }

    /// Whether an observer keeps a lookout, and reacts to what it detects.
    fn is_watchful(&self, observer: ActorIx) -> bool {
        !self.is_player(observer) && !self.is_shrunk(observer)
    }

    /// An observer's awareness of a target. A pair that is not tracked, as in a question from the
    /// console, is judged by its current score.
    pub fn awareness(&self, observer: ActorIx, target: ActorIx) -> Awareness {
        let Some((body, other_body)) = self.body(observer).zip(self.body(target)) else {
            return Awareness::Unaware;
        };
        let is_tracked = self.is_named_pair(observer, target)
            || (!self.is_player(observer) && self.is_worth_watching(target, other_body));
        match body.awareness(target) {
            Awareness::Unaware if !is_tracked && other_body.is_active() && observer != target => {
                let (score, settings) = (self.score(observer, target), &self.settings().detection);
                AwarenessRecord::new(target, other_body.spot)
                    .next_state(score, false, self.now, settings)
            }
            state => state,
        }
    }

    /// Scores each observer against the targets that are worth watching, and scores each named
    /// pair.
    pub(crate) fn detect(&mut self, neighbours: &mut Neighbours) {
        // Each pair holds a target and a possible observer.
        let mut pairs =
            Vec::from_iter(self.named_pairs.iter().map(|&[observer, target]| (target, observer)));
        for (actor, body) in self.unshrunk() {
            pairs.extend(body.awareness_records.iter().map(|record| (record.target, actor)));
            if self.is_worth_watching(actor, body) {
                let range = self.static_world.detection_range(body.spot.map).0 * (1.0 + TOLERANCE);
                let near = neighbours.within(body.spot, range).iter().copied();
                pairs.extend(
                    near.chain(self.fights.opponents(actor)).map(|observer| (actor, observer)),
                );
            }
        }
        pairs.sort_unstable();
        pairs.dedup();
        for observers in pairs.chunk_by(|a, b| a.0 == b.0) {
            let target = self.as_target(observers[0].0);
            for &(actor, observer) in observers {
                if observer != actor
                    && (self.is_watchful(observer) || self.is_named_pair(observer, actor))
                {
                    let score = target.map_or(Undetectable::Absent.into(), |target| {
                        self.score_target(observer, &target)
                    });
                    self.observe(observer, actor, score);
                }
            }
        }
    }

    /// The score above which this observer sees that target, as things stand between them.
    pub fn seen_above(&self, observer: ActorIx, target: ActorIx) -> f64 {
        let state = self.body(observer).map(|body| body.awareness(target)).unwrap_or_default();
        seen_above(state, self.are_fighting(observer, target), &self.settings().detection)
    }

    fn are_fighting(&self, one: ActorIx, other: ActorIx) -> bool {
        self.fights.opponents(one).any(|opponent| opponent == other)
    }

    /// Whether observers score this actor at all.
    pub fn is_worth_watching(&self, actor: ActorIx, body: &Body) -> bool {
        body.is_active() && (body.sneaking || self.is_player(actor) || self.is_fighting(actor))
    }

    fn observe(&mut self, observer: ActorIx, target: ActorIx, score: Score) {
        let Some((body, other_body)) = self.body(observer).zip(self.body(target)) else { return };
        let position = body.awareness_records.iter().position(|record| record.target == target);
        let spot = self.spot_of(other_body);
        let mut record = position.map_or(AwarenessRecord::new(target, spot), |position| {
            body.awareness_records[position]
        });
        // An enemy who was seen has been attacked, so if it does not fight, the fight was stopped.
        let is_hunted = other_body.is_active()
            && matches!(record.reacted_to, (Attitude::Enemy, state) if state != Awareness::Seen);
        let in_fight = self.are_fighting(observer, target);
        let is_watched =
            self.is_watchful(observer) && (is_hunted || self.is_worth_watching(target, other_body));
        let state =
            if is_watched || (other_body.is_active() && self.is_named_pair(observer, target)) {
                record.next_state(score, in_fight, self.now, &self.settings().detection)
            } else {
                Awareness::Unaware
            };
        if position.is_none() && state == Awareness::Unaware {
            return;
        }
        let has_changed = std::mem::replace(&mut record.state, state) != state;
        if matches!(state, Awareness::Noticed | Awareness::Seen)
            && (has_changed || score.line_of_sight)
        {
            record.last_seen = spot;
        }
        if has_changed {
            self.announce_awareness(observer, target, state, score);
        }
        if is_watched {
            self.react_to(observer, &mut record);
        } else {
            // Naming the pair in a condition must not change what the observer does.
            if self.is_watchful(observer)
                && (record.reacted_to != NO_REACTION || state == Awareness::Unaware)
            {
                self.react_to(
                    observer,
                    &mut AwarenessRecord { state: Awareness::Unaware, ..record },
                );
            }
            record.reacted_to = NO_REACTION;
        }
        let Some(Body { awareness_records, .. }) = self.body_mut(observer) else { return };
        match position {
            Some(position) if state == Awareness::Unaware => _ = awareness_records.remove(position),
            Some(position) => awareness_records[position] = record,
            None => awareness_records.push(record),
        }
    }

    fn announce_awareness(
        &mut self,
        observer: ActorIx,
        target: ActorIx,
        state: Awareness,
        score: Score,
    ) {
        let target = self.static_world.program.names.actors.id(target).clone();
        self.announce(observer, |actor| Event::Awareness {
            actor,
            target,
            state,
            score: score.total,
        });
    }

    /// An observer's attitude to a target. An enemy stays one until it is forgotten. An actor with
    /// no group is a group of one.
    fn attitude(&self, observer: ActorIx, record: &AwarenessRecord) -> Attitude {
        let Some(character) = self.body(observer).map(|body| self.character_of(body)) else {
            return Attitude::Indifferent;
        };
        let (target, group) = (record.target, self.static_world.group(observer));
        let is_ours = |actor| {
            actor == observer || (group.is_some() && self.static_world.group(actor) == group)
        };
        if character.species == Species::Creature {
            if self.is_player(target) { Attitude::Afraid } else { Attitude::Indifferent }
        } else if !character.hostile {
            Attitude::Indifferent
        } else if is_ours(target) {
            self.fights
                .opponents(target)
                .find(|other| !is_ours(*other))
                .map_or(Attitude::Indifferent, Attitude::Comrade)
        } else if self.is_player(target)
            || record.reacted_to.0 == Attitude::Enemy
            || self.fights.victim(target).is_some_and(is_ours)
        {
            Attitude::Enemy
        } else {
            Attitude::Indifferent
        }
    }

    fn react_to(&mut self, observer: ActorIx, record: &mut AwarenessRecord) {
        use Awareness::{Lost, Noticed, Seen, Unaware};
        let AwarenessRecord { target, state, last_seen, .. } = *record;
        let (attitude, victim) = (self.attitude(observer, record), self.fights.victim(observer));
        if attitude == Attitude::Enemy && victim.is_some_and(|victim| victim != target) {
            // The observer deals with one enemy at a time, and will come back to this one.
            record.reacted_to = (attitude, Unaware);
            if state == Seen {
                self.raise_alert(observer, AlertLevel::Danger);
            }
            return;
        }
        let is_new =
            std::mem::replace(&mut record.reacted_to, (attitude, state)) != (attitude, state);
        match (attitude, state) {
            (Attitude::Afraid, Seen) if !self.body(observer).is_some_and(Body::is_fleeing) => {
                self.take_flight(observer, Place::Actor(target));
            }
            (Attitude::Enemy, Noticed) if is_new => {
                self.raise_alert(observer, AlertLevel::LightAlert);
                self.comment(observer, Comment::WARNING);
                if !self.is_baited(observer) {
                    self.draw_interest(observer, last_seen.into());
                    self.glance(observer, last_seen.into(), true);
                }
            }
            (Attitude::Enemy, Seen) => {
                self.raise_alert(observer, AlertLevel::Danger);
                self.draw_interest(observer, last_seen.into());
                if is_new {
                    self.fights.attack(observer, target);
                }
            }
            (Attitude::Enemy, Lost) if is_new => {
                self.fights.stop_attacking(observer);
                self.set_alert(observer, AlertLevel::UberAlert);
                self.draw_interest(observer, last_seen.into());
                self.set_ghost(observer, last_seen, false);
            }
            (Attitude::Enemy, Unaware) => self.raise_alert(observer, AlertLevel::Free),
            (Attitude::Comrade(opponent), Noticed | Seen) if is_new || state == Seen => {
                self.raise_alert(observer, AlertLevel::UberAlert);
                if let Some(spot) = self.body(opponent).map(|opponent| opponent.spot) {
                    self.draw_interest(observer, spot.into());
                }
            }
            _ => return,
        }
        self.replan(observer);
    }

    /// Makes an observer who dies or leaves the world unaware of everyone.
    pub(crate) fn forget_everyone(&mut self, observer: ActorIx) {
        self.forget(observer, |_| true);
    }

    /// Sets the pairs that conditions name. An observer who keeps no lookout forgets the others.
    pub(crate) fn set_named_pairs(&mut self, pairs: BTreeSet<[ActorIx; 2]>) {
        for &[observer, _] in &*std::mem::replace(&mut self.named_pairs, pairs.into()) {
            if !self.is_watchful(observer) {
                self.forget_unnamed(observer);
            }
        }
    }

    pub(crate) fn forget_unnamed(&mut self, observer: ActorIx) {
        let named = self.named_pairs.clone();
        self.forget(observer, |target| !named.contains(&[observer, target]));
    }

    /// Makes an observer forget some targets. An attack that began because it saw one of them ends
    /// too.
    fn forget(&mut self, observer: ActorIx, is_forgotten: impl Fn(ActorIx) -> bool) {
        let Some(body) = self.body_mut(observer) else { return };
        let forgotten = body.awareness_records.extract_if(.., |record| is_forgotten(record.target));
        for AwarenessRecord { target, reacted_to, .. } in Vec::from_iter(forgotten) {
            if reacted_to == (Attitude::Enemy, Awareness::Seen)
                && self.fights.victim(observer) == Some(target)
            {
                self.fights.stop_attacking(observer);
            }
            self.announce_awareness(
                observer,
                target,
                Awareness::Unaware,
                self.score(observer, target),
            );
        }
    }
}
