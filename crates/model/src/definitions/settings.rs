use greenroom_describe::described;

use crate::units::{Degrees, Metres, Percent, Seconds, Speed, TICKS_PER_SECOND, Ticks};

/// Every number of the simulation. One that names no source is our own.
#[described(written = "")]
pub struct Settings {
    /// The time of day.
    #[field(default)]
    pub clock: ClockSettings,
    /// How long a line lasts that has neither a length nor audio.
    #[field(default)]
    pub speech: SpeechSettings,
    /// Random conversations.
    #[field(default)]
    pub social: SocialSettings,
    /// Who notices and sees whom.
    #[field(default)]
    pub detection: DetectionSettings,
    /// How long each level lasts before it drops a step.
    #[field(default)]
    pub alert: AlertSettings,
    /// Thrown cans.
    #[field(default)]
    pub decoy: DecoySettings,
    /// Actors far from the player run no AI.
    #[field(default)]
    pub shrinking: ShrinkingSettings,
    /// How much of the map a shot shows, top to bottom.
    #[field(default)]
    pub camera: CameraSettings,
    /// Finding scenes that hang.
    #[field(default)]
    pub rehearsal: RehearsalSettings,
}

#[described(written = "")]
pub struct ClockSettings {
    /// The game seconds that pass in each second.
    #[field(default = 14.4, range = 0.0..=86_400.0, unit = "×")]
    pub speed: f64,
}

#[described(written = "")]
pub struct SpeechSettings {
    /// The shortest that it lasts.
    #[field(default = 1.5, label = "At least")]
    pub min_seconds: Seconds,
    /// How fast it is spoken.
    #[field(default = 15.0, range = 0.1..=1000.0, unit = "characters/s", label = "Pace")]
    pub characters_per_second: f64,
    /// A subtitle that must be read faster than this is a warning.
    #[field(default = 20.0, range = 0.1..=1000.0, unit = "characters/s", label = "Reading pace")]
    pub read_per_second: f64,
}

#[described(written = "")]
pub struct SocialSettings {
    /// How far an actor looks for someone to talk to, outdoors.
    #[field(default = 28.575)]
    #[field(origin = "Skyrim: fAISocialRadiusToTriggerConversation")]
    pub radius_exterior: Metres,
    /// How far an actor looks for someone to talk to, indoors.
    #[field(default = 14.2875)]
    #[field(origin = "Skyrim: fAISocialRadiusToTriggerConversationInterior")]
    pub radius_interior: Metres,
    /// The chance that it goes over, outdoors.
    #[field(default = 25.0)]
    #[field(origin = "Skyrim: fAISocialchanceForConversation")]
    pub chance_exterior: Percent,
    /// The chance that it goes over, indoors.
    #[field(default = 25.0)]
    #[field(origin = "Skyrim: fAISocialchanceForConversationInterior")]
    pub chance_interior: Percent,
    /// How long before the same two talk again.
    #[field(default = 120.0, label = "Same pair after")]
    #[field(origin = "Skyrim: fAItalktosameNPCTimer")]
    pub same_actor_seconds: Seconds,
    /// The shortest wait between two tries.
    #[field(default = 30.0)]
    #[field(origin = "Skyrim: fAISocialTimerForConversationsMin")]
    pub timer_min: Seconds,
    /// The longest wait between two tries.
    #[field(default = 60.0)]
    #[field(origin = "Skyrim: fAISocialTimerForConversationsMax")]
    pub timer_max: Seconds,
    /// How near it comes before it speaks.
    #[field(default = 1.7145)]
    #[field(origin = "Skyrim: iAISocialDistanceToTriggerEvent")]
    pub trigger_distance: Metres,
    /// How near two must be to greet, and for their scene to begin.
    #[field(default = 2.143125)]
    #[field(origin = "Skyrim: fAIMinGreetingDistance")]
    pub greeting_distance: Metres,
    /// How long it waits for a scene to come of it.
    #[field(default = 0.5, label = "Waits for a scene")]
    #[field(origin = "Skyrim: fAISocialTimerToWaitForEvent")]
    pub wait_seconds: Seconds,
    /// How long it tries to get there.
    #[field(default = 30.0, label = "Gives up after")]
    pub approach_seconds: Seconds,
}

#[described(written = "")]
pub struct DetectionSettings {
    /// The equation of the score.
    #[field(default = DetectionModel::Oblivion)]
    pub model: DetectionModel,
    /// How often each observer scores.
    #[field(default = 0.3, range = 0.05..=3600.0)]
    pub interval: Seconds,
    /// The range indoors.
    #[field(default = 21.43125, range = 0.01..=1000.0)]
    #[field(origin = "Oblivion: fSneakMaxDistance")]
    pub max_distance: Metres,
    /// Multiplies the range outdoors.
    #[field(default = 2.0, range = 0.01..=100.0, unit = "×")]
    #[field(origin = "Oblivion: fSneakExteriorDistanceMult")]
    pub exterior_mult: f64,
    /// Where the score starts.
    #[field(default = -25.0, range = -1000.0..=1000.0, unit = "points")]
    #[field(origin = "Oblivion: fSneakBaseValue")]
    pub base: f64,
    /// Added for an observer who sleeps.
    #[field(default = -10.0, range = -1000.0..=1000.0, unit = "points")]
    #[field(origin = "Oblivion: fSneakSleepBonus")]
    pub sleep_bonus: f64,
    /// Added in a fight between observer and target.
    #[field(default = 100.0, range = -1000.0..=1000.0, unit = "points")]
    #[field(origin = "Oblivion: fSneakTargetAttackBonus")]
    pub attack_bonus: f64,
    /// Added for a target that fights someone else.
    #[field(default = 25.0, range = -1000.0..=1000.0, unit = "points")]
    #[field(origin = "Oblivion: fSneakTargetInCombatBonus")]
    pub combat_bonus: f64,
    /// Multiplies sound.
    #[field(default = 1.6, range = 0.0..=100.0, unit = "×")]
    #[field(origin = "Oblivion: fSneakSoundsMult")]
    pub sounds_mult: f64,
    /// Multiplies sound without a line of sight.
    #[field(default = 1.0, range = 0.0..=100.0, unit = "×")]
    #[field(origin = "Oblivion: fSneakSoundLosMult")]
    pub sound_los_mult: f64,
    /// Multiplies the noise of running.
    #[field(default = 1.3, range = 0.0..=100.0, unit = "×")]
    #[field(origin = "Oblivion: fSneakRunningMult")]
    pub running_mult: f64,
    /// The noise of moving, before the boots.
    #[field(default = 14.0, range = -1000.0..=1000.0, unit = "points")]
    #[field(origin = "Oblivion: fSneakBootWeightBase")]
    pub boot_base: f64,
    /// Multiplies the weight of the boots.
    #[field(default = 1.0, range = 0.0..=100.0, unit = "×")]
    #[field(origin = "Oblivion: fSneakBootWeightMult")]
    pub boot_mult: f64,
    /// Multiplies sight of a target in water.
    #[field(default = 0.5, range = 0.0..=100.0, unit = "×")]
    #[field(origin = "Oblivion: fSneakSwimmingLightMult")]
    pub swimming_light_mult: f64,
    /// Multiplies the difference in skill.
    #[field(default = 0.5, range = 0.0..=100.0, unit = "×")]
    #[field(origin = "Oblivion: fSneakSkillMult")]
    pub skill_mult: f64,
    /// Multiplies light.
    #[field(default = 1.4, range = 0.0..=100.0, unit = "×")]
    #[field(origin = "Oblivion: fSneakLightMult")]
    pub light_mult: f64,
    /// Above this, a target is noticed.
    #[field(default = -20.0, range = -1000.0..=1000.0, unit = "points")]
    #[field(origin = "Oblivion: fSneakNoticedMin")]
    pub noticed_min: f64,
    /// Above this, a target is seen by an unaware observer.
    #[field(default = 0.0, range = -1000.0..=1000.0, unit = "points")]
    #[field(origin = "Oblivion: fSneakUnseenMin")]
    pub unseen_min: f64,
    /// Above this, a noticed or lost target is seen.
    #[field(default = 0.0, range = -1000.0..=1000.0, unit = "points")]
    #[field(origin = "Oblivion: fSneakSeenMin")]
    pub seen_min: f64,
    /// At or below this, a seen target is lost.
    #[field(default = -20.0, range = -1000.0..=1000.0, unit = "points")]
    #[field(origin = "Oblivion: fSneakLostMin")]
    pub lost_min: f64,
    /// At or below this, a seen target is lost in a fight.
    #[field(default = -50.0, range = -1000.0..=1000.0, unit = "points")]
    #[field(origin = "Oblivion: iAICombatMinDetection")]
    pub combat_min: f64,
    /// How long before a hidden target is lost, and a quiet one forgotten.
    #[field(default = 10.0, label = "Forgets after")]
    pub forget_seconds: Seconds,
}

#[described(written = "")]
pub struct AlertSettings {
    /// While it looks.
    #[field(default = 3.0, label = "Disturb")]
    pub disturb_seconds: Seconds,
    /// While it turns.
    #[field(default = 6.0, label = "Light alert")]
    pub light_alert_seconds: Seconds,
    /// While it goes to look.
    #[field(default = 15.0, label = "Alert")]
    pub alert_seconds: Seconds,
    /// While it runs there.
    #[field(default = 25.0, label = "Uber alert")]
    pub uber_alert_seconds: Seconds,
    /// While it is ready to fight.
    #[field(default = 10.0, label = "Danger")]
    pub danger_seconds: Seconds,
}

#[described(written = "")]
pub struct DecoySettings {
    /// How fast a can flies.
    #[field(default = 12.0)]
    pub speed: Speed,
    /// How far it flies at most.
    #[field(default = 25.0)]
    pub range: Metres,
    /// It hits an actor this near its path.
    #[field(default = 0.4)]
    pub hit_radius: Metres,
    /// How long after the impact it still counts as flying.
    #[field(default = 1.5, label = "Still in flight")]
    pub in_flight_seconds: Seconds,
    /// An actor this near a flying can sees or hears it.
    #[field(default = 4.0)]
    pub restrictor: Metres,
    /// The cone in which an actor sees or finds it.
    #[field(default = 120.0, range = 0.0..=360.0, label = "In front")]
    pub front_degrees: Degrees,
    /// How far the impact is heard; half that through a wall.
    #[field(default = 15.0)]
    pub hear_radius: Metres,
    /// How near an actor must come to find it.
    #[field(default = 5.0)]
    pub find_radius: Metres,
    /// How long it is more interesting than a noticed target.
    #[field(default = 10.0, label = "Bonus lasts")]
    pub bonus_seconds: Seconds,
    /// How long an actor believes that its enemy is still there.
    #[field(default = 8.0, label = "Ghost lasts")]
    pub ghost_seconds: Seconds,
}

#[described(written = "")]
pub struct ShrinkingSettings {
    /// Beyond this, an actor shrinks.
    #[field(default = 45.0)]
    #[field(origin = "Gothic: the distance for shrinking")]
    pub shrink_distance: Metres,
    /// Within this, it comes back. It must be the smaller.
    #[field(default = 40.0)]
    #[field(origin = "Gothic: the distance for un-shrinking")]
    pub unshrink_distance: Metres,
    /// How long the visuals of a shrunk actor stay.
    #[field(default = 5.0, label = "Unloads after")]
    pub unload_seconds: Seconds,
}

#[described(written = "")]
pub struct CameraSettings {
    /// In a close shot.
    #[field(default = 3.0, range = 0.01..=1000.0)]
    pub close: Metres,
    /// In a medium shot.
    #[field(default = 6.0, range = 0.01..=1000.0)]
    pub medium: Metres,
    /// In a wide shot.
    #[field(default = 14.0, range = 0.01..=1000.0)]
    pub wide: Metres,
}

#[described(written = "")]
pub struct RehearsalSettings {
    /// A scene with no progress for this long has stalled.
    #[field(default = 120.0, range = 0.05..=Seconds::LONGEST.0, label = "Stalled after")]
    pub stall_seconds: Seconds,
}

#[described]
#[derive(Copy, Eq)]
pub enum DetectionModel {
    /// What the game does.
    Oblivion,
    /// The equation of Jonathan W. Edwards's article, with three repairs.
    Edwards,
}

impl SpeechSettings {
    /// How long it takes to say `text`.
    pub fn length_of(&self, text: &str) -> Seconds {
        Seconds((text.chars().count() as f64 / self.characters_per_second).max(self.min_seconds.0))
    }

    /// The least time in which a subtitle can be read.
    pub fn reading_time(&self, text: &str) -> Ticks {
        let characters = text.trim().chars().count() as f64;
        Ticks((characters * f64::from(TICKS_PER_SECOND) / self.read_per_second).ceil() as u32)
    }
}

macro_rules! default_by_fields {
    ($($group:ty),*) => {$(
        impl Default for $group {
            fn default() -> Self {
                super::all_defaults()
            }
        }
    )*};
}

default_by_fields!(
    Settings,
    ClockSettings,
    SpeechSettings,
    SocialSettings,
    DetectionSettings,
    AlertSettings,
    DecoySettings,
    ShrinkingSettings,
    CameraSettings,
    RehearsalSettings
);
