//! What a director has a stage do.

mod translation;

use crate::{AlertLevel, Emotion, Figure, Place, Posture};

/// Something that lasts until its ticket is released.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Order<'a> {
    /// Go somewhere, or do something there. Of an actor's packages, the latest has it.
    #[non_exhaustive]
    Package {
        /// Who.
        actor: &'a str,
        /// What.
        package: Package<'a>,
    },
    /// Say a line, or a subtitle that has a speaker.
    #[non_exhaustive]
    Say {
        /// Who.
        actor: &'a str,
        /// The words, translated and filled in.
        text: &'a str,
        /// How long it lasts, unless it is cut off.
        seconds: f64,
        /// The voice file's path under `audio/`.
        audio: Option<&'a str>,
        /// Where the speaker looks, and how.
        gaze: Gaze<'a>,
    },
    /// Look at something without a word.
    #[non_exhaustive]
    Look {
        /// Who.
        actor: &'a str,
        /// Where, and how.
        gaze: Gaze<'a>,
    },
    /// Play an animation.
    #[non_exhaustive]
    Animate {
        /// Who.
        actor: &'a str,
        /// The game's name for it.
        clip: &'a str,
    },
    /// Play a sound.
    #[non_exhaustive]
    Sound {
        /// Its path under `audio/`.
        audio: &'a str,
        /// Where it comes from, if not from everywhere.
        at: Option<Place<'a>>,
    },
    /// Stay with another for a conversation, unless a package or a directive moves the actor.
    #[non_exhaustive]
    Converse {
        /// Who.
        actor: &'a str,
        /// With whom.
        with: &'a str,
        /// It first walks up to the other, for which its scene waits.
        approaches: bool,
    },
    /// Lend actors to a cutscene. Only [`Directive::Portray`] moves them until it is released.
    #[non_exhaustive]
    Cutscene {
        /// Which.
        cutscene: &'a str,
        /// The actors.
        cast: Vec<&'a str>,
    },
}

/// Where an actor looks, and how.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gaze<'a> {
    /// Where, if anywhere.
    pub at: Option<Place<'a>>,
    /// It turns its body as well as its head.
    pub face: bool,
    /// The look on its face.
    pub emotion: Emotion,
}

/// Something that an actor does with its feet.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Package<'a> {
    /// Go to a place. Done on arriving.
    #[non_exhaustive]
    Travel {
        /// Where.
        to: Place<'a>,
        /// It runs rather than walks.
        run: bool,
    },
    /// Walk from marker to marker.
    #[non_exhaustive]
    Patrol {
        /// The markers, in order.
        route: Vec<&'a str>,
        /// Start over after the last, and so never be done.
        repeat: bool,
        /// The seconds to stand at each.
        pause: f64,
    },
    /// Lead someone to a place. Done on arriving.
    #[non_exhaustive]
    Escort {
        /// Whom.
        who: &'a str,
        /// Where.
        to: Place<'a>,
        /// Wait while they are more metres behind than this.
        wait_distance: f64,
    },
    /// Keep up with someone. Never done.
    #[non_exhaustive]
    Follow {
        /// With whom.
        who: &'a str,
        /// How near, in metres.
        distance: f64,
    },
    /// Run away. Done when far enough.
    #[non_exhaustive]
    Flee {
        /// From what.
        from: Place<'a>,
        /// How far, in metres.
        distance: f64,
    },
    /// Stand for a while, and then be done.
    #[non_exhaustive]
    Wait {
        /// How long.
        seconds: f64,
    },
    /// Go to a marker and stand, sit or sleep there. Never done.
    #[non_exhaustive]
    Stay {
        /// The marker, if not where the actor is.
        at: Option<&'a str>,
        /// Which of the three.
        posture: Posture,
    },
    /// Idle about. Never done.
    #[non_exhaustive]
    Sandbox {
        /// Around which marker, if not where the actor is.
        at: Option<&'a str>,
        /// How far to stray, in metres.
        radius: f64,
    },
    /// Something that only your game can do.
    #[non_exhaustive]
    Custom {
        /// What you call it.
        name: &'a str,
        /// The seconds that it takes in a preview. With none, it is never done.
        done_after: Option<f64>,
    },
}

/// Something to do at once.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Directive<'a> {
    /// Kill an actor.
    #[non_exhaustive]
    Kill {
        /// Who.
        actor: &'a str,
    },
    /// Take an actor out of the world, or bring it back.
    #[non_exhaustive]
    SetEnabled {
        /// Who.
        actor: &'a str,
        /// It is to be present.
        enabled: bool,
    },
    /// Put an actor somewhere.
    #[non_exhaustive]
    Teleport {
        /// Who.
        actor: &'a str,
        /// Where.
        to: Place<'a>,
    },
    /// Bring a new actor into the world.
    #[non_exhaustive]
    Spawn {
        /// Its id.
        actor: &'a str,
        /// What it is like.
        character: &'a str,
        /// The marker.
        at: &'a str,
    },
    /// Send an actor somewhere.
    #[non_exhaustive]
    Go {
        /// Who.
        actor: &'a str,
        /// Where.
        to: Place<'a>,
        /// It runs rather than walks.
        run: bool,
    },
    /// Have an actor keep going one way.
    #[non_exhaustive]
    Steer {
        /// Who.
        actor: &'a str,
        /// In degrees.
        heading: f64,
        /// It runs rather than walks.
        run: bool,
    },
    /// Take back a `Go` or a `Steer`.
    #[non_exhaustive]
    Halt {
        /// Who.
        actor: &'a str,
    },
    /// Take an actor through a door.
    #[non_exhaustive]
    UseDoor {
        /// Who.
        actor: &'a str,
        /// Which.
        door: &'a str,
    },
    /// Have an actor sneak, or stop sneaking.
    #[non_exhaustive]
    Sneak {
        /// Who.
        actor: &'a str,
        /// It is to sneak.
        on: bool,
    },
    /// The player begins to talk to an actor.
    #[non_exhaustive]
    Talk {
        /// To whom.
        actor: &'a str,
    },
    /// The player stops talking.
    EndTalk,
    /// Begin a fight.
    #[non_exhaustive]
    StartCombat {
        /// Who attacks.
        attacker: &'a str,
        /// Whom.
        victim: &'a str,
    },
    /// End every fight that an actor is in.
    #[non_exhaustive]
    StopCombat {
        /// Who.
        actor: &'a str,
    },
    /// Set an actor's alert level.
    #[non_exhaustive]
    SetAlert {
        /// Who.
        actor: &'a str,
        /// To what.
        level: AlertLevel,
    },
    /// Have an actor throw a can.
    #[non_exhaustive]
    ThrowDecoy {
        /// Who.
        actor: &'a str,
        /// Where.
        to: Place<'a>,
    },
    /// Set the time of day.
    #[non_exhaustive]
    SetClock {
        /// 8.5 is 08:30.
        hour: f64,
    },
    /// Pose one of a cutscene's cast. It comes at each tick, for each of them.
    #[non_exhaustive]
    Portray {
        /// Who, and how.
        figure: Figure,
    },
}
