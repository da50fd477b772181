//! What each species does about a can, case by case and step by step as Metro's designers list it.

use greenroom_director::{Comment, Sense};
use greenroom_model::definitions::Species;
use greenroom_model::language::AlertLevel;

/// The place that a reaction refers to.
#[derive(Clone, Copy, Debug)]
pub(super) enum Point {
    /// Where the can first hit something, or until then where it is.
    Impact,
    /// Where the can was thrown from.
    Origin,
}

/// One step of an actor's reaction to a can.
#[derive(Clone, Copy, Debug)]
pub(super) enum Reaction {
    Raise(AlertLevel),
    Say(Comment),
    Turn(Point),
    Look(Point),
    Interest(Point),
    /// For a while, the can is more interesting than someone who is merely noticed.
    Bonus,
    /// The origin is marked with the thrower's ghost.
    Ghost,
    /// The origin is marked with the thrower's ghost, and the actor shoots at it.
    Shoot,
    Track,
    Flee(Point),
    /// This step happens only if the actor does not see the thrower.
    IfUnseen(&'static Reaction),
}

/// The steps of a reaction, or `None` if the actor walks past the can and may still find it later.
#[rustfmt::skip]
pub(super) fn reaction(species: Species, sense: Sense, level: AlertLevel, searching: bool) -> Option<&'static [Reaction]> {
    use AlertLevel::{Alert, Danger, Disturb, Free, LightAlert, UberAlert};
    use Point::{Impact, Origin};
    use Sense::{Found, Heard, Hit, Seen};
    use Species::{Creature, Dog, Human, Monster};
    use Reaction::{Bonus, Flee, Ghost, IfUnseen, Interest, Look, Raise, Say, Shoot, Track, Turn};

    Some(match (species, sense, level) {
        (Human, Heard, Free | Disturb | LightAlert) => &[Raise(Alert), Say(Comment::HEARD), Turn(Impact), Interest(Impact), Bonus],
        (Human, Heard, Alert)                       => &[Raise(Alert), Say(Comment::HEARD_AGAIN), Interest(Impact), Bonus],
        (Human, Heard, UberAlert)                   => &[Raise(Alert), Say(Comment::HEARD_AGAIN), Turn(Impact)],
        (Human, Heard, Danger)                      => &[Raise(Alert)],

        (Human, Seen, Free | Disturb | LightAlert | Alert) => &[Raise(UberAlert), Say(Comment::SEEN), Turn(Origin), Interest(Origin)],
        (Human, Seen, UberAlert)                    => &[Say(Comment::SEEN), Turn(Origin), Interest(Origin), IfUnseen(&Ghost)],
        (Human, Seen, Danger)                       => &[Say(Comment::SEEN)],

        (Human, Found, UberAlert)                   => &[Say(Comment::FOUND), Look(Impact)],
        (Human, Found, _) if searching              => &[Raise(Alert), Interest(Impact), Say(Comment::FOUND)],
        (Human, Found, _)                           => return None,

        (Human, Hit, Danger)                        => &[Shoot],
        (Human, Hit, _)                             => &[Say(Comment::HIT), Raise(Danger), Turn(Origin), IfUnseen(&Ghost)],

        (Monster | Dog, Heard, Free | Disturb | LightAlert | Alert) => &[Raise(Alert), Say(Comment::GROWL), Turn(Impact), Interest(Impact)],
        (Monster | Dog, Heard, UberAlert)           => &[Say(Comment::GROWL), Turn(Impact)],
        (Monster | Dog, Heard, Danger)              => &[],
        (Monster | Dog, Seen, _)                    => &[Raise(UberAlert), Say(Comment::GROWL), Turn(Impact), Interest(Origin)],
        (Dog, Found, _)                             => &[Raise(Alert), Track],
        (Monster, Found, _)                         => &[Raise(Alert), Interest(Impact)],
        (Monster | Dog, Hit, _)                     => &[Say(Comment::GROWL), Raise(Danger), IfUnseen(&Interest(Origin))],

        (Creature, Hit, _)                          => &[Flee(Origin)],
        (Creature, Heard | Seen | Found, _)         => &[Flee(Impact)],
    })
}
