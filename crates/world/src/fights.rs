//! Who attacks whom. An actor attacks at most one other.

use std::collections::{BTreeMap, BTreeSet};

use greenroom_director::handles::ActorIx;

/// The second actors of the pairs that begin with `first`.
pub(crate) fn paired_with(
    pairs: &BTreeSet<(ActorIx, ActorIx)>,
    first: ActorIx,
) -> impl Iterator<Item = ActorIx> {
    let from_first = pairs.range((first, ActorIx::from(0))..);
    from_first.take_while(move |(other, _)| *other == first).map(|(_, second)| *second)
}

/// The fights that are going on.
#[derive(Clone, Debug, Default)]
pub(crate) struct Fights {
    victims: BTreeMap<ActorIx, ActorIx>,
    /// The same pairs, with the victim first.
    attackers: BTreeSet<(ActorIx, ActorIx)>,
}

impl Fights {
    pub fn attack(&mut self, attacker: ActorIx, victim: ActorIx) {
        self.stop_attacking(attacker);
        self.victims.insert(attacker, victim);
        self.attackers.insert((victim, attacker));
    }

    pub fn stop_attacking(&mut self, attacker: ActorIx) {
        if let Some(victim) = self.victims.remove(&attacker) {
            self.attackers.remove(&(victim, attacker));
        }
    }

    /// Ends every fight that an actor is in.
    pub fn end_fights_of(&mut self, actor: ActorIx) {
        self.stop_attacking(actor);
        let attackers: Vec<_> = paired_with(&self.attackers, actor).collect();
        attackers.into_iter().for_each(|attacker| self.stop_attacking(attacker));
    }

    pub fn victim(&self, attacker: ActorIx) -> Option<ActorIx> {
        self.victims.get(&attacker).copied()
    }

    /// An actor's victim, and then its attackers.
    pub fn opponents(&self, actor: ActorIx) -> impl Iterator<Item = ActorIx> {
        self.victim(actor).into_iter().chain(paired_with(&self.attackers, actor))
    }

    /// Each attacker, and its victim.
    pub fn iter(&self) -> impl Iterator<Item = [ActorIx; 2]> {
        self.victims.iter().map(|(attacker, victim)| [*attacker, *victim])
    }
}
