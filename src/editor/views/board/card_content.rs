//! What each kind of action shows on its card.
//!
//! This is the editor's only match on [`Action`]. A new kind needs one arm here. The Add menu and
//! the inspector learn about it from the schema.

use egui::Color32;
use egui_phosphor::regular as icons;
use greenroom_model::Scope;
use greenroom_model::definitions::{Action, Emotion};
use greenroom_model::ids::{AudioPath, CutsceneId, Place};

use crate::editor::labels;
use crate::editor::theme::Colours;

/// The words, icon and colour of an action's card.
pub(super) struct CardContent {
    /// The first word of the caption, such as "SAYS".
    pub verb: &'static str,
    /// The rest of the caption, such as "ANGER" and "AFTER 2 s".
    pub details: Vec<String>,
    /// The text under the caption.
    pub body: String,
    /// The icon that replaces the caption on a compact card.
    pub icon: &'static str,
    pub colour: Color32,
}

impl CardContent {
    pub fn of(action: &Action, scope: &Scope<'_>, colours: &Colours) -> Self {
        let mut content = match action {
            Action::Dialogue { text, emotion, instead, then, repeat, .. } => {
                let variants = (!instead.is_empty())
                    .then(|| labels::counted(instead.len(), "variant").to_uppercase());
                let follow_ups = (!then.is_empty()).then(|| format!("+{}", then.len()));
                let is_random = instead.iter().any(|line| line.random_group.is_some());
                let random = is_random.then(|| "RANDOM".to_owned());
                let details = [emotion_detail(*emotion), variants, random, follow_ups];
                Self {
                    verb: if repeat.is_some() { "REPEATS" } else { "SAYS" },
                    details: details.into_iter().flatten().collect(),
                    body: text.to_string(),
                    icon: icons::CHAT_TEXT,
                    colour: colours.speech,
                }
            }
            Action::Choice { seconds, options, .. } => Self {
                verb: "CHOICE",
                details: seconds.map(labels::seconds).into_iter().collect(),
                body: Vec::from_iter(options.iter().map(|it| it.text.as_str())).join(" / "),
                icon: icons::ARROWS_SPLIT,
                colour: colours.speech,
            },
            Action::Package { package, .. } => {
                let (verb, body) = labels::package(scope, package);
                Self {
                    verb,
                    details: Vec::new(),
                    body,
                    icon: icons::FOOTPRINTS,
                    colour: colours.movement,
                }
            }
            Action::Timer { seconds, .. } => Self {
                verb: "TIMER",
                details: Vec::new(),
                body: labels::seconds(*seconds),
                icon: icons::TIMER,
                colour: colours.code,
            },
            Action::Look { at, emotion, .. } => Self {
                verb: "LOOKS",
                details: emotion_detail(*emotion).into_iter().collect(),
                body: at.as_ref().map_or("ahead".to_owned(), |at| {
                    format!("at {}", labels::reference(scope, Place::KINDS, at.as_str()))
                }),
                icon: icons::EYE,
                colour: colours.gesture,
            },
            Action::Animate { clip, seconds, .. } => Self {
                verb: "ANIMATES",
                details: vec![labels::seconds(*seconds)],
                body: clip.clone(),
                icon: icons::HAND_WAVING,
                colour: colours.gesture,
            },
            Action::Sound { audio, .. } => Self {
                verb: "SOUND",
                details: Vec::new(),
                body: labels::reference(scope, AudioPath::KINDS, audio.as_str()),
                icon: icons::SPEAKER_HIGH,
                colour: colours.gesture,
            },
            Action::Cutscene { cutscene, .. } => Self {
                verb: "CUTSCENE",
                details: Vec::new(),
                body: labels::reference(scope, CutsceneId::KINDS, cutscene.as_str()),
                icon: icons::FILM_SLATE,
                colour: colours.gesture,
            },
        };
        if action.delay().0 > 0.0 {
            content.details.push(format!("AFTER {}", labels::seconds(*action.delay())));
        }
        if *action.background() {
            content.details.push("BACKGROUND".to_owned());
        }
        content
    }

    /// The verb and its details, as one row.
    pub fn caption(&self) -> String {
        let details = self.details.iter().map(String::as_str);
        Vec::from_iter([self.verb].into_iter().chain(details)).join(" · ")
    }
}

fn emotion_detail(emotion: Emotion) -> Option<String> {
    (emotion != Emotion::Neutral).then(|| emotion.form().label.to_uppercase())
}
