//! The enums without fields that the host interface uses.

use greenroom_model::{definitions, language};

host_words! {
    /// How a line is said, or the look on a face.
    pub enum Emotion = definitions::Emotion {
        Neutral = "neutral",
        Anger = "anger",
        Disgust = "disgust",
        Fear = "fear",
        Sad = "sad",
        Happy = "happy",
        Surprise = "surprise",
        Puzzled = "puzzled",
    }

    /// How alarmed an actor is, calmest first.
    pub enum AlertLevel = language::AlertLevel {
        Free = "free",
        Disturb = "disturb",
        LightAlert = "light_alert",
        /// The level from which an actor searches.
        Alert = "alert",
        UberAlert = "uber_alert",
        Danger = "danger",
    }

    /// What an observer knows of a target.
    pub enum Awareness = language::Awareness {
        /// The observer knows nothing.
        Unaware = "unaware",
        /// The observer knows that someone is there.
        Noticed = "noticed",
        /// The observer knows where the target is.
        Seen = "seen",
        /// The observer knows where the target was.
        Lost = "lost",
    }

    /// How two actors meet.
    pub enum Meeting = definitions::StoryEvent {
        /// One actor passes another who stands still.
        Hello = "hello",
        /// One actor has walked up to another to talk.
        Dialogue = "dialogue",
    }

    /// How a quest's story ends.
    pub enum Ending = definitions::Ending {
        Success = "success",
        Failure = "failure",
    }

    /// The type of the answer to one of the game's own questions.
    pub enum ValueType = definitions::ValueType {
        Number = "number",
        Flag = "flag",
        Text = "text",
        Actor = "actor",
        /// An actor, a marker or a point.
        Place = "place",
    }

    /// Why a scene paused or ended.
    #[internal(serde(rename_all = "snake_case"))]
    pub enum Reason {
        /// The scene reached its end.
        Completed = "completed",
        /// A command stopped the scene.
        Stopped = "stopped",
        /// Another scene took one of the actors.
        Interrupted = "interrupted",
        /// The scene's quest stopped.
        QuestStopped = "quest_stopped",
        /// The player went indoors or outdoors without the actors, or walked out of a conversation.
        PlayerLeft = "player_left",
        /// One of the actors died.
        Death = "death",
        /// One of the actors is fighting.
        Combat = "combat",
        /// The player is talking to one of the actors.
        Dialogue = "dialogue",
        /// One of the actors sees a fight.
        ObservedCombat = "observed_combat",
        /// One of the actors is alerted.
        Alert = "alert",
        /// One of the actors is in a cutscene.
        Cutscene = "cutscene",
        /// The scene's `pause_while` is true.
        Condition = "condition",
        /// The two actors of a conversation could not reach each other.
        CouldNotMeet = "could_not_meet",
    }

    /// How an actor learned of a thrown can.
    #[internal(serde(rename_all = "snake_case"))]
    pub enum Sense {
        /// The actor heard the can land.
        Heard = "heard",
        /// The actor saw the can fly.
        Seen = "seen",
        /// The actor found the can on the ground.
        Found = "found",
        /// The can hit the actor.
        Hit = "hit",
    }

    /// The occasion for a bark.
    #[internal(serde(rename_all = "snake_case"))]
    pub enum CommentKind {
        /// The actor has noticed someone.
        Warning = "warning",
        /// The actor has heard a can.
        BaitHeard = "bait_heard",
        /// The actor has seen a can.
        BaitSee = "bait_see",
        /// The actor has found a can.
        BaitFound = "bait_found",
        /// A can has hit the actor.
        BaitHitted = "bait_hitted",
        /// A beast has sensed a can.
        Growl = "growl",
    }

    /// Whether an actor stands, sits or sleeps.
    #[internal(derive(Default))]
    pub enum Posture {
        #[internal(default)]
        Standing = "standing",
        Sitting = "sitting",
        Asleep = "asleep",
    }

    /// How fast an actor moves.
    #[internal(derive(Default))]
    pub enum Gait {
        #[internal(default)]
        Still = "still",
        Walking = "walking",
        Running = "running",
    }
}
