//! Adds steps and facts to an outline.

use std::collections::{BTreeSet, HashMap};

use greenroom_model::definitions::{Actor, Map};
use greenroom_model::language::{Operator, Question, Term};
use greenroom_model::{FileKind, Kind, Project, ProjectFile, Symbol};

use super::terms::{ask, named, source};
use super::{Guard, Id, Label, Need, Outline, Owner, OwnerIx, Step, StepIx, StepKind};
use crate::quest::facts::{Change, Fact, FactIx, FactKind, Test};

/// An outline that is being built.
pub(super) struct Builder<'a> {
    pub project: &'a Project,
    pub outline: Outline,
    /// The owner of the steps that are being added.
    pub owner: OwnerIx,
    /// The actors of the maps, each with its file.
    pub actors: HashMap<&'a str, (&'a Actor, &'a ProjectFile)>,
    /// The actor who fills each alias.
    pub aliases: HashMap<Symbol, Id>,
    /// The variables that stand in for the game's answers.
    pub previewed_variables: BTreeSet<Id>,
    /// The guards that are being added are tested as the player acts.
    pub is_immediate: bool,
    /// The sum of all that the project adds to numbers and takes from them.
    pub increments: f64,
}

impl<'a> Builder<'a> {
    pub fn new(project: &'a Project) -> Self {
        let maps = project.files_of(FileKind::Map);
        let actors = maps.flat_map(|file| {
            let actors = file.definition::<Map>().into_iter().flat_map(|map| &map.actors);
            actors.map(move |actor| (actor.id.as_str(), (actor, file)))
        });
        let mut builder = Self {
            project,
            outline: Outline::default(),
            owner: 0,
            actors: actors.collect(),
            aliases: HashMap::new(),
            previewed_variables: BTreeSet::new(),
            is_immediate: false,
            increments: 0.0,
        };
        builder.begin_owner(Symbol::file(FileKind::Project, ""), None);
        builder
    }

    pub fn begin_owner(&mut self, symbol: Symbol, quest: Option<&str>) {
        self.owner = self.outline.owners.len();
        self.outline.owners.push(Owner {
            symbol,
            quest: quest.map(Id::from),
            actors: BTreeSet::new(),
            interruptions: Vec::new(),
            steps: Vec::new(),
        });
    }

    pub fn owner_mut(&mut self) -> &mut Owner {
        &mut self.outline.owners[self.owner]
    }

    pub fn step(&mut self, kind: StepKind) -> StepIx {
        self.outline.steps.push(Step { owner: self.owner, kind, ..Step::default() });
        self.outline.steps.len() - 1
    }

    /// The step that has a label. It need not have been defined yet.
    pub fn at(&mut self, label: Label) -> StepIx {
        self.outline.step(&label).unwrap_or_else(|| {
            let step = self.step(StepKind::Plain);
            self.outline.steps[step].owner = 0;
            self.outline.labels.insert(label, step);
            step
        })
    }

    /// Like [`at`](Self::at), and gives the step to the present owner.
    pub fn define(&mut self, label: Label, kind: StepKind) -> StepIx {
        let step = self.at(label);
        (self.outline.steps[step].owner, self.outline.steps[step].kind) = (self.owner, kind);
        step
    }

    pub fn link(&mut self, from: StepIx, to: StepIx) {
        self.outline.steps[from].then.push(to);
    }

    pub fn lead_to(&mut self, from: StepIx, label: Label) {
        let to = self.at(label);
        self.link(from, to);
    }

    /// Adds a step that follows `from`.
    pub fn after(&mut self, from: StepIx, kind: StepKind) -> StepIx {
        let step = self.step(kind);
        self.link(from, step);
        step
    }

    /// Adds a step that follows if the guard of `from` fails.
    pub fn or_else(&mut self, from: StepIx) -> StepIx {
        let step = self.step(StepKind::Plain);
        self.outline.steps[from].otherwise.push(step);
        step
    }

    pub fn guard(&mut self, from: StepIx, test: Test, need: Need) -> StepIx {
        let step = self.after(from, StepKind::Plain);
        self.outline.steps[step].guard =
            Some(Guard { test, need, is_immediate: self.is_immediate });
        step
    }

    pub fn write(&mut self, from: StepIx, fact: FactIx, change: Change) {
        let own = &mut self.outline.facts[fact];
        match change {
            Change::To(value) => own.limits.push(value),
            Change::Up => own.may_rise = true,
            Change::Down => own.may_fall = true,
            Change::From(_) => (own.may_rise, own.may_fall) = (true, true),
        }
        let step = self.after(from, StepKind::Plain);
        self.outline.steps[step].write = Some((fact, change));
        self.outline.writers.entry(fact).or_default().push(step);
    }

    /// Notes that a step may change a fact in some way.
    pub fn touch(&mut self, from: StepIx, fact: FactIx) {
        self.write(from, fact, Change::From(Vec::new()));
    }

    pub fn fact(&mut self, text: &str, new: impl FnOnce() -> Fact) -> FactIx {
        let facts = &mut self.outline.facts;
        facts.get_index_of(text).unwrap_or_else(|| facts.insert_full(text.into(), new()).0)
    }

    pub fn fact_of(&mut self, term: Term, kind: FactKind) -> FactIx {
        self.fact(&source(&term), || Fact::new(kind, Some(term)))
    }

    /// The fact that a question about one thing gives.
    pub fn asked(&mut self, question: Question, about: Symbol) -> FactIx {
        self.fact_of(ask(question, vec![named(about)]), FactKind::Story)
    }

    /// A fact with no value, such as that something stops a scene.
    pub fn link_fact(&mut self, what: &str, id: &str) -> FactIx {
        self.fact(&format!("{what}: {id}"), || Fact::new(FactKind::Link, None))
    }

    pub fn chance(&mut self) -> FactIx {
        self.fact("chance", || Fact::new(FactKind::Chance, None))
    }

    pub fn dead(&mut self, actor: &Id) -> FactIx {
        let is_essential = self.actors.get(&**actor).is_some_and(|(own, _)| own.essential);
        let can_be_killed = !is_essential && &**actor != Actor::PLAYER;
        let term = ask(Question::Dead, vec![named(Symbol::new(Kind::Actor, actor.clone()))]);
        self.fact_of(term, FactKind::Dead { actor: actor.clone(), can_be_killed })
    }

    pub fn disabled(&mut self, actor: &Id) -> FactIx {
        self.asked(Question::Disabled, Symbol::new(Kind::Actor, actor.clone()))
    }

    pub fn area(&mut self, actor: &Id) -> FactIx {
        self.fact(&format!("area: {actor}"), || Fact::new(FactKind::Area(actor.clone()), None))
    }

    pub fn compare(&mut self, fact: FactIx, operator: Operator, limit: f64) -> Test {
        self.outline.facts[fact].limits.push(limit);
        Test::Compare { fact, operator, limit, ranges: Default::default() }
    }

    pub fn is_true(&mut self, fact: FactIx) -> Test {
        self.compare(fact, Operator::Equal, 1.0)
    }

    pub fn is_zero(&mut self, fact: FactIx) -> Test {
        self.compare(fact, Operator::Equal, 0.0)
    }

    /// The test that an actor is alive and in the world.
    pub fn is_present(&mut self, actor: &Id) -> Test {
        let facts = [self.dead(actor), self.disabled(actor)];
        Test::All(facts.map(|fact| self.is_zero(fact)).into())
    }

    pub fn guard_running(&mut self, from: StepIx, quest: &str) -> StepIx {
        let running = self.asked(Question::Running, Symbol::file(FileKind::Quest, quest));
        let test = self.is_true(running);
        self.guard(from, test, Need::Running(quest.into()))
    }

    pub fn finish(mut self) -> Outline {
        self.note_variables();
        let mut outline = self.outline;
        for fact in outline.facts.values_mut() {
            fact.limits.sort_by(f64::total_cmp);
            fact.limits.dedup();
        }
        let limits = outline.facts.values().flat_map(|fact| &fact.limits);
        let largest = limits.map(|limit| limit.abs()).fold(0.0, f64::max);
        outline.largest_number = largest + 2.0 * self.increments + 10.0;
        for step in 0..outline.steps.len() {
            let Step { owner, ref then, ref otherwise, .. } = outline.steps[step];
            outline.owners[owner].steps.push(step);
            for next in [&then[..], otherwise].concat() {
                outline.steps[next].before.push(step);
            }
        }
        outline
    }
}
