//! What a cutscene shows.

use greenroom_director::cutscene;
use greenroom_director::cutscene::CutsceneSampler;
use greenroom_director::handles::Names;

use crate::Pose;

/// One moment of the cutscene that is showing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Frame {
    /// The cutscene's id.
    pub cutscene: String,
    /// How far it has come, in ticks.
    pub tick: f64,
    /// How long it is.
    pub duration_ticks: u32,
    /// The spot at the centre of the view, and which way the camera faces.
    pub camera: Pose,
    /// The metres of the map that the camera sees, top to bottom.
    pub camera_height: f64,
    /// From 0 to 1000, which is black.
    pub fade_permille: f64,
    /// In the order in which they appeared.
    pub subtitles: Vec<Subtitle>,
    /// In the order of the cutscene's file.
    pub cast: Vec<Figure>,
    /// The first failure of its camera script so far. The timeline stands in wherever that fails.
    pub script_error: Option<String>,
}

/// Words that a cutscene shows.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Subtitle {
    /// Who says them.
    pub actor: Option<String>,
    /// The words, translated and filled in.
    pub text: String,
}

/// One of a cutscene's cast, at one moment.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Figure {
    /// Its part in the cutscene.
    pub role: String,
    /// Who plays it.
    pub actor: String,
    /// Where it is.
    pub pose: Pose,
    /// It is not hidden.
    pub visible: bool,
    /// It is on its way somewhere.
    pub walking: bool,
    /// The animation that it plays.
    pub clip: Option<String>,
    /// The tick of the cutscene at which that began.
    pub clip_since: Option<u32>,
}

impl Frame {
    pub(crate) fn of(screening: &CutsceneSampler, tick: f64) -> Self {
        let (frame, names) = (screening.frame(tick), &screening.instance().program().names);
        let subtitles = frame.subtitles.iter().map(|subtitle| Subtitle {
            actor: subtitle.speaker.map(|actor| names.actors.id(actor).to_string()),
            text: subtitle.text.to_string(),
        });
        Self {
            cutscene: screening.instance().id().to_string(),
            tick: frame.tick,
            duration_ticks: screening.duration().0,
            camera: Pose::of(frame.camera.pose, names),
            camera_height: frame.camera.height.0,
            fade_permille: frame.fade_permille,
            subtitles: subtitles.collect(),
            cast: frame.cast.iter().map(|figure| Figure::of(figure, names)).collect(),
            script_error: screening.problem().map(ToString::to_string),
        }
    }
}

impl Figure {
    pub(crate) fn of(figure: &cutscene::Figure, names: &Names) -> Self {
        Self {
            role: figure.role.to_string(),
            actor: names.actors.id(figure.actor).to_string(),
            pose: Pose::of(figure.pose, names),
            visible: figure.visible,
            walking: figure.walking,
            clip: figure.clip.as_ref().map(|clip| clip.name.to_string()),
            clip_since: figure.clip.as_ref().map(|clip| clip.since.0),
        }
    }
}
