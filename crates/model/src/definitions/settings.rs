use greenroom_describe::described;

use crate::text::CharacterCounts;
use crate::units::{Degrees, Metres, Percent, Seconds, Speed, TICKS_PER_SECOND, Ticks};

/// Every setting of the simulation. A default that names no source is greenroom's own.
#[described(written = "")]
pub struct Settings {
    /// The time of day.
    #[field(default)]
    pub clock: ClockSettings,
    /// How long a line lasts when it has no length and no recording.
    #[field(default)]
    pub speech: SpeechSettings,
    /// Random conversations.
    #[field(default)]
    pub social: SocialSettings,
    /// Who notices and sees whom.
    #[field(default)]
    pub detection: DetectionSettings,
    /// How long each alert level lasts before it drops to the next.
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
    /// How Rehearse finds scenes that stall.
    #[field(default)]
    pub rehearsal: RehearsalSettings,
}

/// How fast the time of day passes.
#[described(written = "")]
pub struct ClockSettings {
    /// The game seconds that pass in each second.
    #[field(default = 14.4, range = 0.0..=86_400.0, unit = "×")]
    pub speed: f64,
}

/// How fast lines are spoken and read.
#[described(written = "")]
pub struct SpeechSettings {
    /// The shortest time that a line lasts.
    #[field(default = 1.5, label = "At least")]
    pub min_seconds: Seconds,
    /// How fast a line is spoken.
    #[field(default = 15.0, range = 0.1..=1000.0, unit = "characters/s", label = "Pace")]
    pub characters_per_second: f64,
    /// How fast Chinese, Japanese and Korean characters are spoken.
    #[field(default = 5.0, range = 0.1..=1000.0, unit = "characters/s", label = "CJK pace")]
    pub cjk_per_second: f64,
    /// A subtitle gets a warning if it must be read faster than this.
    #[field(default = 20.0, range = 0.1..=1000.0, unit = "characters/s", label = "Reading pace")]
    pub read_per_second: f64,
    /// A subtitle gets a warning if its Chinese, Japanese or Korean characters must be read faster
    /// than this.
    #[field(default = 9.0, range = 0.1..=1000.0, unit = "characters/s", label = "CJK reading")]
    pub cjk_read_per_second: f64,
}

/// When actors start random conversations.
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
    /// The chance that an actor walks over to talk, outdoors.
    #[field(default = 25.0)]
    #[field(origin = "Skyrim: fAISocialchanceForConversation")]
    pub chance_exterior: Percent,
    /// The chance that an actor walks over to talk, indoors.
    #[field(default = 25.0)]
    #[field(origin = "Skyrim: fAISocialchanceForConversationInterior")]
    pub chance_interior: Percent,
    /// How long it is before the same two actors talk again.
    #[field(default = 120.0, label = "Same pair after")]
    #[field(origin = "Skyrim: fAItalktosameNPCTimer")]
    pub same_actor_seconds: Seconds,
    /// The shortest wait between an actor's attempts to start a conversation.
    #[field(default = 30.0)]
    #[field(origin = "Skyrim: fAISocialTimerForConversationsMin")]
    pub timer_min: Seconds,
    /// The longest wait between an actor's attempts to start a conversation.
    #[field(default = 60.0)]
    #[field(origin = "Skyrim: fAISocialTimerForConversationsMax")]
    pub timer_max: Seconds,
    /// How near an actor comes before it speaks.
    #[field(default = 1.7145)]
    #[field(origin = "Skyrim: iAISocialDistanceToTriggerEvent")]
    pub trigger_distance: Metres,
    /// How near two actors must be to greet each other, and for their scene to begin.
    #[field(default = 2.143125)]
    #[field(origin = "Skyrim: fAIMinGreetingDistance")]
    pub greeting_distance: Metres,
    /// How long an actor waits for a conversation's scene to start.
    #[field(default = 0.5, label = "Waits for a scene")]
    #[field(origin = "Skyrim: fAISocialTimerToWaitForEvent")]
    pub wait_seconds: Seconds,
    /// How long an actor tries to reach the other before it gives up.
    #[field(default = 30.0, label = "Gives up after")]
    pub approach_seconds: Seconds,
}

/// The numbers in the detection score.
#[described(written = "")]
pub struct DetectionSettings {
    /// The equation that gives the detection score.
    #[field(default = DetectionModel::Oblivion)]
    pub model: DetectionModel,
    /// The time between two detection checks by one observer.
    #[field(default = 0.3, range = 0.05..=3600.0)]
    pub interval: Seconds,
    /// The range indoors.
    #[field(default = 21.43125, range = 0.01..=1000.0)]
    #[field(origin = "Oblivion: fSneakMaxDistance")]
    pub max_distance: Metres,
    /// The factor on the range outdoors.
    #[field(default = 2.0, range = 0.01..=100.0, unit = "×")]
    #[field(origin = "Oblivion: fSneakExteriorDistanceMult")]
    pub exterior_mult: f64,
    /// The score before anything is added.
    #[field(default = -25.0, range = -1000.0..=1000.0, unit = "points")]
    #[field(origin = "Oblivion: fSneakBaseValue")]
    pub base: f64,
    /// The points that are added when the observer is asleep.
    #[field(default = -10.0, range = -1000.0..=1000.0, unit = "points")]
    #[field(origin = "Oblivion: fSneakSleepBonus")]
    pub sleep_bonus: f64,
    /// The points that are added when observer and target fight each other.
    #[field(default = 100.0, range = -1000.0..=1000.0, unit = "points")]
    #[field(origin = "Oblivion: fSneakTargetAttackBonus")]
    pub attack_bonus: f64,
    /// The points that are added when the target fights someone else.
    #[field(default = 25.0, range = -1000.0..=1000.0, unit = "points")]
    #[field(origin = "Oblivion: fSneakTargetInCombatBonus")]
    pub combat_bonus: f64,
    /// The factor on sound.
    #[field(default = 1.6, range = 0.0..=100.0, unit = "×")]
    #[field(origin = "Oblivion: fSneakSoundsMult")]
    pub sounds_mult: f64,
    /// The factor on sound when there is no line of sight.
    #[field(default = 1.0, range = 0.0..=100.0, unit = "×")]
    #[field(origin = "Oblivion: fSneakSoundLosMult")]
    pub sound_los_mult: f64,
    /// The factor on sound that comes through a tall wall or a locked doorway. At 1, walls do not
    /// muffle footsteps.
    #[field(default = 1.0, range = 0.0..=1.0, unit = "×", label = "Sound through walls")]
    pub sound_wall_mult: f64,
    /// The factor on the noise of running.
    #[field(default = 1.3, range = 0.0..=100.0, unit = "×")]
    #[field(origin = "Oblivion: fSneakRunningMult")]
    pub running_mult: f64,
    /// The noise of moving, before the weight of the boots is added.
    #[field(default = 14.0, range = -1000.0..=1000.0, unit = "points")]
    #[field(origin = "Oblivion: fSneakBootWeightBase")]
    pub boot_base: f64,
    /// The factor on the weight of the boots.
    #[field(default = 1.0, range = 0.0..=100.0, unit = "×")]
    #[field(origin = "Oblivion: fSneakBootWeightMult")]
    pub boot_mult: f64,
    /// The factor on sight when the target is in water.
    #[field(default = 0.5, range = 0.0..=100.0, unit = "×")]
    #[field(origin = "Oblivion: fSneakSwimmingLightMult")]
    pub swimming_light_mult: f64,
    /// The factor on the difference in sneak skill.
    #[field(default = 0.5, range = 0.0..=100.0, unit = "×")]
    #[field(origin = "Oblivion: fSneakSkillMult")]
    pub skill_mult: f64,
    /// The factor on light.
    #[field(default = 1.4, range = 0.0..=100.0, unit = "×")]
    #[field(origin = "Oblivion: fSneakLightMult")]
    pub light_mult: f64,
    /// Above this score, a target is noticed.
    #[field(default = -20.0, range = -1000.0..=1000.0, unit = "points")]
    #[field(origin = "Oblivion: fSneakNoticedMin")]
    pub noticed_min: f64,
    /// Above this score, an unaware observer sees the target.
    #[field(default = 0.0, range = -1000.0..=1000.0, unit = "points")]
    #[field(origin = "Oblivion: fSneakUnseenMin")]
    pub unseen_min: f64,
    /// Above this score, a noticed or lost target is seen.
    #[field(default = 0.0, range = -1000.0..=1000.0, unit = "points")]
    #[field(origin = "Oblivion: fSneakSeenMin")]
    pub seen_min: f64,
    /// At or below this score, a seen target is lost.
    #[field(default = -20.0, range = -1000.0..=1000.0, unit = "points")]
    #[field(origin = "Oblivion: fSneakLostMin")]
    pub lost_min: f64,
    /// At or below this score, a seen target is lost in a fight.
    #[field(default = -50.0, range = -1000.0..=1000.0, unit = "points")]
    #[field(origin = "Oblivion: iAICombatMinDetection")]
    pub combat_min: f64,
    /// How long it is before a hidden target is lost, and before a quiet one is forgotten.
    #[field(default = 10.0, label = "Forgets after")]
    pub forget_seconds: Seconds,
}

/// How long each alert level lasts.
#[described(written = "")]
pub struct AlertSettings {
    /// How long an actor stays at `disturb`, where it looks.
    #[field(default = 3.0, label = "Disturb")]
    pub disturb_seconds: Seconds,
    /// How long an actor stays at `light_alert`, where it turns.
    #[field(default = 6.0, label = "Light alert")]
    pub light_alert_seconds: Seconds,
    /// How long an actor stays at `alert`, where it goes to look.
    #[field(default = 15.0, label = "Alert")]
    pub alert_seconds: Seconds,
    /// How long an actor stays at `uber_alert`, where it runs to look.
    #[field(default = 25.0, label = "Uber alert")]
    pub uber_alert_seconds: Seconds,
    /// How long an actor stays at `danger`, where it is ready to fight.
    #[field(default = 10.0, label = "Danger")]
    pub danger_seconds: Seconds,
}

/// How thrown cans fly, and who notices them.
#[described(written = "")]
pub struct DecoySettings {
    /// How fast a can flies.
    #[field(default = 12.0)]
    pub speed: Speed,
    /// The furthest that a can flies.
    #[field(default = 25.0)]
    pub range: Metres,
    /// A can hits an actor who is this near its path.
    #[field(default = 0.4)]
    pub hit_radius: Metres,
    /// How long a can still counts as flying after it lands.
    #[field(default = 1.5, label = "Still in flight")]
    pub in_flight_seconds: Seconds,
    /// An actor who is this near a flying can sees or hears it.
    #[field(default = 4.0)]
    #[field(label = "Noticed in flight within")]
    pub restrictor: Metres,
    /// The width of the cone in which an actor sees or finds a can.
    #[field(default = 120.0, range = 0.0..=360.0, label = "In front")]
    pub front_degrees: Degrees,
    /// How far away a landing can is heard. A wall halves this distance.
    #[field(default = 15.0)]
    pub hear_radius: Metres,
    /// How near an actor must come to find a can.
    #[field(default = 5.0)]
    pub find_radius: Metres,
    /// How long a can is more interesting than a noticed target.
    #[field(default = 10.0, label = "Bonus lasts")]
    pub bonus_seconds: Seconds,
    /// How long an actor believes that its enemy is still there.
    #[field(default = 8.0, label = "Ghost lasts")]
    pub ghost_seconds: Seconds,
}

/// When distant actors stop running their AI.
#[described(written = "")]
pub struct ShrinkingSettings {
    /// An actor shrinks when it is further from the player than this.
    #[field(default = 45.0)]
    #[field(origin = "Gothic: the distance for shrinking")]
    pub shrink_distance: Metres,
    /// A shrunk actor comes back within this distance. It must be less than the shrink distance.
    #[field(default = 40.0)]
    #[field(origin = "Gothic: the distance for un-shrinking")]
    pub unshrink_distance: Metres,
    /// How long the visuals of a shrunk actor stay.
    #[field(default = 5.0, label = "Unloads after")]
    pub unload_seconds: Seconds,
}

/// How much of the map each kind of shot shows.
#[described(written = "")]
pub struct CameraSettings {
    /// How much a close shot shows, top to bottom.
    #[field(default = 3.0, range = 0.01..=1000.0)]
    pub close: Metres,
    /// How much a medium shot shows, top to bottom.
    #[field(default = 6.0, range = 0.01..=1000.0)]
    pub medium: Metres,
    /// How much a wide shot shows, top to bottom.
    #[field(default = 14.0, range = 0.01..=1000.0)]
    pub wide: Metres,
}

/// When a scene counts as stalled.
#[described(written = "")]
pub struct RehearsalSettings {
    /// A scene with no progress for this long has stalled.
    #[field(default = 120.0, range = 0.05..=Seconds::LONGEST.0, label = "Stalled after")]
    pub stall_seconds: Seconds,
}

/// The equation that gives the detection score.
#[described]
#[derive(Copy, Eq)]
pub enum DetectionModel {
    /// The equation that Oblivion uses.
    Oblivion,
    /// The equation in Jonathan W. Edwards's article, with three corrections.
    Edwards,
}

impl SpeechSettings {
    /// How long it takes to say `text`.
    pub fn length_of(&self, text: &str) -> Seconds {
        let CharacterCounts { cjk, other } = CharacterCounts::of(text);
        let seconds = other / self.characters_per_second + cjk / self.cjk_per_second;
        Seconds(seconds.max(self.min_seconds.0))
    }

    /// The least time in which a subtitle can be read.
    pub fn reading_time(&self, text: &str) -> Ticks {
        let CharacterCounts { cjk, other } = CharacterCounts::of(text.trim());
        let ticks = |count: f64, pace: f64| count * f64::from(TICKS_PER_SECOND) / pace;
        let needed = ticks(other, self.read_per_second) + ticks(cjk, self.cjk_read_per_second);
        Ticks(needed.ceil() as u32)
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
