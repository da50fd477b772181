//! What a condition may ask of a stage.

use greenroom_director::handles::Names;
use greenroom_director::stage::Query as Inner;

use crate::{AlertLevel, Awareness, Place, Pose};

/// A question about the world. It wants an [`Answer::Flag`], unless it says otherwise.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Query<'a> {
    /// Is it so far from the player that it runs no AI?
    #[non_exhaustive]
    Shrunk {
        /// Who.
        actor: &'a str,
    },
    /// Does it sleep?
    #[non_exhaustive]
    Asleep {
        /// Who.
        actor: &'a str,
    },
    /// Does it say something that is no scene's line?
    #[non_exhaustive]
    Speaking {
        /// Who.
        actor: &'a str,
    },
    /// Is it made from that character?
    #[non_exhaustive]
    Is {
        /// Who.
        actor: &'a str,
        /// Which.
        character: &'a str,
    },
    /// Does it belong to that group?
    #[non_exhaustive]
    InGroup {
        /// Who.
        actor: &'a str,
        /// Which.
        group: &'a str,
    },
    /// Is it on that map?
    #[non_exhaustive]
    InMap {
        /// Who.
        actor: &'a str,
        /// Which.
        map: &'a str,
    },
    /// Does it stand in that region?
    #[non_exhaustive]
    Inside {
        /// Who.
        actor: &'a str,
        /// Which.
        region: &'a str,
    },
    /// The metres in a straight line, or 1e9 across maps, as an [`Answer::Number`].
    #[non_exhaustive]
    Distance {
        /// One end.
        from: Place<'a>,
        /// The other.
        to: Place<'a>,
    },
    /// Does it face that place, within 15°?
    #[non_exhaustive]
    Facing {
        /// Who.
        actor: &'a str,
        /// Which.
        place: Place<'a>,
    },
    /// The detection score, as an [`Answer::Number`].
    #[non_exhaustive]
    Score {
        /// Who looks and listens.
        observer: &'a str,
        /// For whom.
        target: &'a str,
    },
    /// What one knows of the other, as an [`Answer::Awareness`].
    #[non_exhaustive]
    Awareness {
        /// Who looks and listens.
        observer: &'a str,
        /// For whom.
        target: &'a str,
    },
    /// How alarmed it is, as an [`Answer::Level`].
    #[non_exhaustive]
    AlertLevel {
        /// Who.
        actor: &'a str,
    },
    /// Does it search for someone?
    #[non_exhaustive]
    Searching {
        /// Who.
        actor: &'a str,
    },
    /// The spot that has its attention, as an [`Answer::Pose`].
    #[non_exhaustive]
    Interest {
        /// Who.
        actor: &'a str,
    },
    /// Where it believes its enemy to be, as an [`Answer::Pose`].
    #[non_exhaustive]
    Ghost {
        /// Who.
        actor: &'a str,
    },
    /// Is it running away?
    #[non_exhaustive]
    Fleeing {
        /// Who.
        actor: &'a str,
    },
    /// Does it follow a scent?
    #[non_exhaustive]
    Tracking {
        /// Who.
        actor: &'a str,
    },
    /// Where it is, as an [`Answer::Pose`]. A cutscene asks it of its cast and of the player.
    #[non_exhaustive]
    Pose {
        /// Who.
        actor: &'a str,
    },
    /// The time of day, where 8.5 is 08:30, as an [`Answer::Number`].
    Hour,
    /// The game hours since the start, as an [`Answer::Number`]. If you decline, the project's
    /// clock is taken to have run evenly.
    HoursPassed,
}

/// What a stage says to a [`Query`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Answer {
    /// Yes or no.
    Flag(bool),
    /// A finite number.
    Number(f64),
    /// An alert level.
    Level(AlertLevel),
    /// A state of awareness.
    Awareness(Awareness),
    /// A spot on one of the project's maps, or `None` for nowhere.
    Pose(Option<Pose>),
}

impl<'a> Query<'a> {
    pub(crate) fn of(query: &'a Inner, names: &'a Names) -> Self {
        let (id, place) = (|actor| &**names.actors.id(actor), |place| Place::of(place, names));
        match *query {
            Inner::Shrunk(actor) => Self::Shrunk { actor: id(actor) },
            Inner::Asleep(actor) => Self::Asleep { actor: id(actor) },
            Inner::Speaking(actor) => Self::Speaking { actor: id(actor) },
            Inner::AlertLevel(actor) => Self::AlertLevel { actor: id(actor) },
            Inner::Searching(actor) => Self::Searching { actor: id(actor) },
            Inner::Interest(actor) => Self::Interest { actor: id(actor) },
            Inner::Ghost(actor) => Self::Ghost { actor: id(actor) },
            Inner::Fleeing(actor) => Self::Fleeing { actor: id(actor) },
            Inner::Tracking(actor) => Self::Tracking { actor: id(actor) },
            Inner::Pose(actor) => Self::Pose { actor: id(actor) },
            Inner::Is(actor, character) => {
                Self::Is { actor: id(actor), character: names.characters.id(character) }
            }
            Inner::InGroup(actor, ref group) => Self::InGroup { actor: id(actor), group },
            Inner::InMap(actor, map) => Self::InMap { actor: id(actor), map: names.maps.id(map) },
            Inner::Inside(actor, region) => {
                Self::Inside { actor: id(actor), region: names.regions.id(region) }
            }
            Inner::Distance(from, to) => Self::Distance { from: place(from), to: place(to) },
            Inner::Facing(actor, at) => Self::Facing { actor: id(actor), place: place(at) },
            Inner::Score { observer, target } => {
                Self::Score { observer: id(observer), target: id(target) }
            }
            Inner::Awareness { observer, target } => {
                Self::Awareness { observer: id(observer), target: id(target) }
            }
            Inner::Hour => Self::Hour,
            Inner::HoursPassed => Self::HoursPassed,
        }
    }

    /// The kind of answer that it wants.
    pub(crate) fn wants(self) -> Wanted {
        match self {
            Self::Distance { .. } | Self::Score { .. } | Self::Hour | Self::HoursPassed => {
                Wanted::Number
            }
            Self::AlertLevel { .. } => Wanted::Level,
            Self::Awareness { .. } => Wanted::Awareness,
            Self::Interest { .. } | Self::Ghost { .. } | Self::Pose { .. } => Wanted::Pose,
            _ => Wanted::Flag,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Wanted {
    Flag,
    Number,
    Level,
    Awareness,
    Pose,
}
