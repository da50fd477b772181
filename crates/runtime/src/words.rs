//! Choices among a few words. Each mirrors an internal one, which is then free to change.

macro_rules! words {
    ($(#[$doc:meta])* $name:ident = $inner:ty: $($variant:ident $word:literal $help:literal)*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = $help] $variant,)*
        }

        impl $name {
            /// In lower case, as the trace and the C interface spell it.
            pub fn word(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)*
                }
            }

            /// The reverse of [`word`](Self::word).
            pub fn from_word(word: &str) -> Option<Self> {
                [$(Self::$variant),*].into_iter().find(|own| own.word() == word)
            }

            pub(crate) fn of(inner: $inner) -> Self {
                type Inner = $inner;
                match inner {
                    $(Inner::$variant => Self::$variant,)*
                }
            }
        }
    };
}

words! {
    /// How a line is said, or the look on a face.
    Emotion = greenroom_model::definitions::Emotion:
    Neutral "neutral" "None in particular."
    Anger "anger" "Angry."
    Disgust "disgust" "Disgusted."
    Fear "fear" "Afraid."
    Sad "sad" "Sad."
    Happy "happy" "Happy."
    Surprise "surprise" "Surprised."
    Puzzled "puzzled" "Puzzled."
}

words! {
    /// How alarmed an actor is, calmest first.
    AlertLevel = greenroom_model::language::AlertLevel:
    Free "free" "It is calm."
    Disturb "disturb" "The first level above calm."
    LightAlert "light_alert" "The second."
    Alert "alert" "The third, from which it searches."
    UberAlert "uber_alert" "The fourth."
    Danger "danger" "The highest."
}

words! {
    /// What an observer knows of a target.
    Awareness = greenroom_model::language::Awareness:
    Unaware "unaware" "Nothing."
    Noticed "noticed" "That someone is there."
    Seen "seen" "Where it is."
    Lost "lost" "Where it was."
}

words! {
    /// Why a scene paused or ended.
    Reason = greenroom_director::Reason:
    Completed "completed" "It reached its end."
    Stopped "stopped" "A command stopped it."
    Interrupted "interrupted" "Another scene took one of its actors."
    QuestStopped "quest_stopped" "Its quest stopped."
    PlayerLeft "player_left" "The player went indoors or outdoors without its actors."
    Death "death" "One of its actors died."
    Combat "combat" "One of its actors fights."
    Dialogue "dialogue" "The player talks to one of its actors."
    ObservedCombat "observed_combat" "One of its actors sees a fight."
    Alert "alert" "One of its actors is alerted."
    Cutscene "cutscene" "One of its actors is in a cutscene."
    Condition "condition" "Its `pause_while` holds."
    CouldNotMeet "could_not_meet" "The two actors of its conversation could not come together."
}

words! {
    /// How an actor came to know of a thrown can.
    Sense = greenroom_director::Sense:
    Heard "heard" "It heard it land."
    Seen "seen" "It saw it fly."
    Found "found" "It came upon it."
    Hit "hit" "It was hit by it."
}

words! {
    /// The occasion on which an actor calls out.
    CommentKind = greenroom_director::CommentKind:
    Warning "warning" "It has noticed someone."
    BaitHeard "bait_heard" "It has heard a can."
    BaitSee "bait_see" "It has seen a can."
    BaitFound "bait_found" "It has found a can."
    BaitHitted "bait_hitted" "A can has hit it."
    Growl "growl" "It is a beast, and has sensed a can."
}

words! {
    /// How two actors meet.
    Meeting = greenroom_model::definitions::StoryEvent:
    Hello "hello" "One passes the other, who stands still."
    Dialogue "dialogue" "One has walked up to the other to talk."
}

words! {
    /// How an actor stays where it is.
    Posture = greenroom_director::stage::Posture:
    Standing "standing" "On its feet."
    Sitting "sitting" "Seated."
    Asleep "asleep" "Asleep."
}

words! {
    /// How fast an actor goes.
    Gait = greenroom_world::Gait:
    Still "still" "Not at all."
    Walking "walking" "At its walking speed."
    Running "running" "At its running speed."
}
