//! What a story's conditions can ask about, and what can be known of a condition when each fact
//! has a set of possible values.

use std::sync::Arc;

use greenroom_model::Symbol;
use greenroom_model::language::{Operator, Term};

/// The index of a fact, in an outline or in a slice.
pub(super) type FactIx = usize;

/// One thing that a condition can ask about. Its value is a number: a flag is 0 or 1, and a text is
/// its position among the outline's texts.
#[derive(Clone, Debug)]
pub(super) struct Fact {
    pub kind: FactKind,
    /// The expression that gives the fact's value, if the language has one.
    pub term: Option<Term>,
    /// The numbers that the fact is compared with or set to, in order.
    pub limits: Vec<f64>,
    /// Some code uses the exact value, and does not just compare it with a number.
    pub is_calculated_with: bool,
    /// The fact is a flag that stands in for one of the game's answers, and the project's own
    /// commands change it, as they do for an item that a quest gives to the player.
    pub is_handed_out: bool,
    pub may_rise: bool,
    pub may_fall: bool,
    /// The facts that can change this one.
    pub depends_on: Vec<FactIx>,
}

/// Who or what changes a fact.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum FactKind {
    /// Only the project's own commands change the fact.
    Story,
    /// The game may give this variable, or this answer of its own, any value at any time.
    Game,
    Dead {
        actor: Arc<str>,
        can_be_killed: bool,
    },
    /// A trigger has fired. A quest and a map may have the same id.
    Fired {
        trigger: Arc<str>,
        of_quest: bool,
    },
    /// A question about how far a scene, a cutscene or an instance of a quest has come.
    Progress,
    World(WorldQuestion),
    /// The part of the world that an actor can walk about in.
    Area(Arc<str>),
    Chance,
    /// The fact has no value. It ties the steps that write it to those that they may affect.
    Link,
}

/// Who can change a fact that [is handed out](Fact::is_handed_out).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Answers {
    /// The game can, at any time.
    Any,
    /// Only the project can, just as in a preview.
    Previewed,
}

/// A condition that depends on where actors are, on what they notice, or on the hour.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct WorldQuestion {
    pub names_player: bool,
    /// One of the other actors has a task in which it goes after the player.
    pub has_follower: bool,
    /// The other actors that the condition names.
    pub actors: Vec<Arc<str>>,
    /// The markers, regions and maps that the condition names.
    pub places: Vec<Symbol>,
    pub points: Vec<[f64; 2]>,
    /// The distances that the condition compares with.
    pub distances: Vec<f64>,
    /// The hours at which the answer may change.
    pub hours: Vec<f64>,
    pub is_about_fights: bool,
    /// The answer depends on stealth or on timing, so the player's usual moves may not change it.
    pub is_subtle: bool,
}

/// A set of ranges of one fact's value. A fact's limits cut the numbers into ranges: below the first
/// limit, at it, between it and the next, and so on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Ranges(u128);

impl Ranges {
    pub const ALL: Self = Self(u128::MAX);

    /// All the ranges past the last bit share that bit.
    fn only(range: usize) -> Self {
        Self(1 << range.min(127))
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn and_above(self) -> Self {
        Self(u128::MAX.unbounded_shl(self.0.trailing_zeros()))
    }

    pub fn and_below(self) -> Self {
        Self(u128::MAX.unbounded_shr(self.0.leading_zeros()))
    }
}

impl Fact {
    pub fn new(kind: FactKind, term: Option<Term>) -> Self {
        Self {
            kind,
            term,
            limits: Vec::new(),
            is_calculated_with: false,
            is_handed_out: false,
            may_rise: false,
            may_fall: false,
            depends_on: Vec::new(),
        }
    }

    /// The number of the range that holds a value.
    pub fn range_of(&self, value: f64) -> usize {
        let below = self.limits.partition_point(|limit| *limit < value);
        2 * below + usize::from(self.limits.get(below) == Some(&value))
    }

    pub fn ranges_of(&self, value: f64) -> Ranges {
        Ranges::only(self.range_of(value))
    }

    /// The ranges in which a comparison is true, and those in which it is false.
    fn ranges_where(&self, operator: Operator, limit: f64) -> [Ranges; 2] {
        let (at, mut found) = (self.range_of(limit), [Ranges::default(); 2]);
        for range in 0..=2 * self.limits.len() {
            let own = &mut found[usize::from(!holds(operator, range.cmp(&at)))];
            *own = own.with(Ranges::only(range));
        }
        found
    }
}

/// Whether a comparison is true of two values that are in this order.
pub(super) fn holds(operator: Operator, order: std::cmp::Ordering) -> bool {
    use Operator::{
        Add, And, AtLeast, AtMost, Divide, Equal, Greater, Less, Multiply, NotEqual, Or, Subtract,
    };
    match operator {
        Equal => order.is_eq(),
        NotEqual => order.is_ne(),
        Less => order.is_lt(),
        AtMost => order.is_le(),
        Greater => order.is_gt(),
        AtLeast => order.is_ge(),
        And | Or | Add | Subtract | Multiply | Divide => false,
    }
}

/// A condition, reduced to comparisons of facts with numbers.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Test {
    Constant(bool),
    /// A slice fills in `ranges`: those in which the comparison is true, and then false.
    Compare {
        fact: FactIx,
        operator: Operator,
        limit: f64,
        ranges: [Ranges; 2],
    },
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
    /// The result depends on these facts in some other way.
    Unknown(Vec<FactIx>),
}

/// The results that a test can have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Results {
    pub can_pass: bool,
    pub can_fail: bool,
}

impl Results {
    pub const BOTH: Self = Self { can_pass: true, can_fail: true };

    fn opposite(self) -> Self {
        Self { can_pass: self.can_fail, can_fail: self.can_pass }
    }

    fn and(self, other: Self) -> Self {
        Self {
            can_pass: self.can_pass && other.can_pass,
            can_fail: self.can_fail || other.can_fail,
        }
    }
}

impl Test {
    pub fn negated(self) -> Self {
        Self::Not(self.into())
    }

    pub fn facts(&self) -> Vec<FactIx> {
        match self {
            Self::Constant(_) => Vec::new(),
            Self::Compare { fact, .. } => vec![*fact],
            Self::Not(inner) => inner.facts(),
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::facts).collect(),
            Self::Unknown(facts) => facts.clone(),
        }
    }

    /// A copy for a slice. `renumber` gives a fact's index among `facts`.
    pub fn for_slice(&self, facts: &[Fact], renumber: &impl Fn(FactIx) -> FactIx) -> Self {
        let all = |parts: &[Self]| parts.iter().map(|it| it.for_slice(facts, renumber)).collect();
        match *self {
            Self::Constant(result) => Self::Constant(result),
            Self::Compare { fact, operator, limit, .. } => {
                let fact = renumber(fact);
                let ranges = facts[fact].ranges_where(operator, limit);
                Self::Compare { fact, operator, limit, ranges }
            }
            Self::Not(ref inner) => inner.for_slice(facts, renumber).negated(),
            Self::All(ref parts) => Self::All(all(parts)),
            Self::Any(ref parts) => Self::Any(all(parts)),
            Self::Unknown(ref own) => Self::Unknown(own.iter().copied().map(renumber).collect()),
        }
    }

    /// The facts that keep the test from having the `wanted` result, each with the ranges in which
    /// it would not.
    pub fn obstacles(&self, possible: &[Ranges], wanted: bool) -> Vec<(FactIx, Ranges)> {
        let Results { can_pass, can_fail } = self.results(possible);
        match self {
            _ if if wanted { can_pass } else { can_fail } => Vec::new(),
            Self::Constant(_) | Self::Unknown(_) => Vec::new(),
            Self::Compare { fact, ranges, .. } => vec![(*fact, ranges[usize::from(!wanted)])],
            Self::Not(inner) => inner.obstacles(possible, !wanted),
            Self::All(parts) | Self::Any(parts) => {
                parts.iter().flat_map(|part| part.obstacles(possible, wanted)).collect()
            }
        }
    }

    /// What the test can give, if each fact may have any of its `possible` values.
    pub fn results(&self, possible: &[Ranges]) -> Results {
        let passes = Results { can_pass: true, can_fail: false };
        match self {
            Self::Constant(true) => passes,
            Self::Constant(false) => passes.opposite(),
            Self::Compare { fact, ranges, .. } => {
                let [can_pass, can_fail] = ranges.map(|own| own.overlaps(possible[*fact]));
                Results { can_pass, can_fail }
            }
            Self::Not(inner) => inner.results(possible).opposite(),
            Self::All(parts) => {
                parts.iter().map(|part| part.results(possible)).fold(passes, Results::and)
            }
            Self::Any(parts) => {
                let opposites = parts.iter().map(|part| part.results(possible).opposite());
                opposites.fold(passes, Results::and).opposite()
            }
            Self::Unknown(_) => Results::BOTH,
        }
    }
}

/// What a command does to a fact.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Change {
    To(f64),
    Up,
    Down,
    /// The new value is calculated from these facts.
    From(Vec<FactIx>),
}
