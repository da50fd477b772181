//! Walks a slice from one moment on: forward to all that could still happen, and then backward to
//! what of that could affect a goal.

use super::facts::{Change, FactIx, FactKind, Ranges, Results};
use super::slice::{NodeIx, Slice};

/// How far a walk looks, and what it lets change.
#[derive(Clone, Copy)]
pub(super) enum Horizon<'a> {
    /// Anything that could ever happen.
    Far,
    /// What could happen before the player has another choice. Only the nodes that matter further
    /// on are followed, and of the choices only those on offer.
    Near { matters: &'a [bool], offered: &'a [NodeIx] },
    /// What could happen if each fact kept to these values.
    Within(&'a [Ranges]),
}

/// The nodes that a walk has come to, and the results that their guards can have.
pub(super) struct Reach {
    /// `None` for a node that cannot be reached.
    pub results: Vec<Option<Results>>,
    /// The values that each fact can have.
    pub possible: Vec<Ranges>,
}

/// The reached nodes and the facts that can affect some roots.
pub(super) struct Influence {
    pub nodes: Vec<bool>,
    pub facts: Vec<bool>,
}

impl Slice<'_> {
    /// The values that each fact could have at once, if the player and the game chose them.
    fn within_reach(&self, values: &[f64], horizon: Horizon<'_>) -> Vec<Ranges> {
        let ranges = self.facts.iter().zip(values).enumerate().map(|(index, (fact, value))| {
            let own = fact.ranges_of(*value);
            match fact.kind {
                FactKind::Game => Ranges::ALL,
                _ if let Horizon::Within(given) = horizon => given[index],
                FactKind::Progress | FactKind::World(_) => Ranges::ALL,
                FactKind::Dead { can_be_killed: true, .. } => own.and_above(),
                FactKind::Dead { .. }
                | FactKind::Story
                | FactKind::Fired { .. }
                | FactKind::Area(_)
                | FactKind::Chance
                | FactKind::Link => own,
            }
        });
        ranges.collect()
    }

    /// A fact keeps every value that it could get, so the walk finds at least what play can reach.
    pub fn reach(&self, mut pending: Vec<NodeIx>, values: &[f64], horizon: Horizon<'_>) -> Reach {
        let now = self.within_reach(values, horizon);
        let (mut possible, mut results) = (now.clone(), vec![None::<Results>; self.nodes.len()]);
        let mut counting = vec![[false; 2]; self.facts.len()];
        while let Some(index) = pending.pop() {
            let (node, known) = (&self.nodes[index], results[index]);
            let (is_near, is_offered) = match horizon {
                Horizon::Near { matters, .. } if !matters[index] => continue,
                Horizon::Near { offered, .. } => (true, offered.contains(&index)),
                Horizon::Far | Horizon::Within(_) => (false, true),
            };
            if known == Some(Results::BOTH) {
                continue;
            }
            let values = if is_near && node.is_immediate { &now } else { &possible };
            let new = node.test.as_ref().map_or(Results::BOTH, |test| test.results(values));
            let known = known.unwrap_or_default();
            results[index] = Some(new);
            if new.can_fail && !known.can_fail {
                pending.extend(&node.otherwise);
            }
            if node.is_choice && !is_offered {
                // Its options decide whether the choice is offered at all.
                for &option in &node.then {
                    results[option] = results[option].or(Some(Results::BOTH));
                }
            } else if new.can_pass && !known.can_pass {
                pending.extend(&node.then);
            }
            let Some((fact, change)) =
                node.write.as_ref().filter(|_| !matches!(horizon, Horizon::Within(_)))
            else {
                continue;
            };
            let ([rises, falls], mut wider) = (&mut counting[*fact], possible[*fact]);
            match change {
                Change::To(value) => wider = wider.with(self.facts[*fact].ranges_of(*value)),
                Change::Up => *rises = true,
                Change::Down => *falls = true,
                Change::From(_) => wider = Ranges::ALL,
            }
            wider = if *rises { wider.and_above() } else { wider };
            wider = if *falls { wider.and_below() } else { wider };
            if std::mem::replace(&mut possible[*fact], wider) != wider {
                pending.extend(self.readers[*fact].iter().filter(|it| results[**it].is_some()));
            }
        }
        Reach { results, possible }
    }

    pub fn influence(&self, reach: &Reach, mut nodes: Vec<NodeIx>) -> Influence {
        let mut found = Influence {
            nodes: vec![false; self.nodes.len()],
            facts: vec![false; self.facts.len()],
        };
        let (mut facts, mut scenes) = (Vec::<FactIx>::new(), vec![false; self.scenes.len()]);
        loop {
            if let Some(fact) = facts.pop() {
                if !std::mem::replace(&mut found.facts[fact], true) {
                    facts.extend(&self.facts[fact].depends_on);
                    nodes.extend(&self.writers[fact]);
                }
                continue;
            }
            let Some(index) = nodes.pop() else { return found };
            let Some(results) = reach.results[index].filter(|_| !found.nodes[index]) else {
                continue;
            };
            let node = &self.nodes[index];
            found.nodes[index] = true;
            if results == Results::BOTH {
                facts.extend(&node.reads);
            }
            if let Some((_, Change::From(sources))) = &node.write {
                facts.extend(sources);
            }
            if node.is_choice {
                nodes.extend(&node.then);
            }
            if let Some(scene) = node.scene.filter(|it| !std::mem::replace(&mut scenes[*it], true))
            {
                facts.extend(&self.scenes[scene].interruptions);
            }
            let leads_here = |(earlier, passes): &&(NodeIx, bool)| {
                reach.results[*earlier]
                    .is_some_and(|it| if *passes { it.can_pass } else { it.can_fail })
            };
            nodes.extend(node.before.iter().filter(leads_here).map(|(earlier, _)| earlier));
        }
    }
}
