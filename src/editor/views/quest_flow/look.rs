//! The colours and the marks of a flow graph's node. Whatever changes how a node looks is decided
//! here.

use egui::{Color32, Stroke};
use egui_phosphor::regular as icons;
use greenroom_model::definitions::Ending;
use greenroom_rehearsal::flow::{NodeKind, Visit};

use super::Canvas;
use crate::editor::theme::Colours;
use crate::editor::widgets;

/// How a node looks in one frame.
pub struct Look {
    /// The icon and the colour of the node's kind.
    pub icon: &'static str,
    pub colour: Color32,
    pub fill: Color32,
    /// The fill of a node that is too small for text.
    pub plain_fill: Color32,
    pub outline: Stroke,
    /// How the node has fared in play, and in the last rehearsal.
    pub badge: Option<Badge>,
    pub verdict: Option<Badge>,
}

/// A round mark on one of a node's upper corners.
pub struct Badge {
    pub icon: &'static str,
    pub colour: Color32,
    /// What the mark means, for a screen reader.
    pub words: &'static str,
}

/// What kind of thing a node is, in words.
pub fn caption(kind: NodeKind) -> &'static str {
    match kind {
        NodeKind::Quest => "Quest starts",
        NodeKind::Meeting => "Meeting",
        NodeKind::Trigger => "Trigger",
        NodeKind::Scene => "Scene",
        NodeKind::Phase => "Phase",
        NodeKind::Test => "Condition",
        NodeKind::Choice => "Choice",
        NodeKind::Option => "Option",
        NodeKind::SceneEnd => "End of scene",
        NodeKind::Cutscene => "Cutscene",
        NodeKind::Stage => "Stage",
        NodeKind::Ending(None) => "Last stage",
        NodeKind::Ending(Some(Ending::Success)) => "Ending: success",
        NodeKind::Ending(Some(Ending::Failure)) => "Ending: failure",
    }
}

/// A kind's icon and colour, and how much of that colour its fill has.
fn marks(colours: &Colours, kind: NodeKind) -> (&'static str, Color32, f32) {
    match kind {
        NodeKind::Quest => (icons::PLAY_CIRCLE, colours.movement, 0.18),
        NodeKind::Meeting => (icons::USERS, colours.warning, 0.08),
        NodeKind::Trigger => (icons::LIGHTNING, colours.warning, 0.08),
        NodeKind::Scene => (icons::CHATS, colours.speech, 0.18),
        NodeKind::Phase => (icons::CHAT_TEXT, colours.muted, 0.0),
        NodeKind::Test => (icons::ARROWS_SPLIT, colours.code, 0.0),
        NodeKind::Choice => (icons::SIGNPOST, colours.gesture, 0.07),
        NodeKind::Option => (icons::ARROW_BEND_DOWN_RIGHT, colours.gesture, 0.0),
        NodeKind::SceneEnd => (icons::STOP_CIRCLE, colours.speech, 0.0),
        NodeKind::Cutscene => (icons::FILM_SLATE, colours.speech, 0.18),
        NodeKind::Stage => (icons::BOOKMARK_SIMPLE, colours.movement, 0.18),
        NodeKind::Ending(None) => (icons::FLAG_CHECKERED, colours.movement, 0.18),
        NodeKind::Ending(Some(Ending::Success)) => (icons::TROPHY, colours.accent, 0.18),
        NodeKind::Ending(Some(Ending::Failure)) => (icons::SKULL, colours.error, 0.18),
    }
}

impl Look {
    /// `is_at_hand` says that the pointer or the keyboard's focus is on the node.
    pub fn of(colours: &Colours, canvas: &Canvas<'_>, position: usize, is_at_hand: bool) -> Self {
        let node = &canvas.picture.graph.nodes[position];
        let visit = canvas.trail.map_or(Visit::NotReached, |trail| trail.visits[position]);
        let (icon, colour, tint) = marks(colours, node.kind);
        let problem = node.problems.first().map(|worst| widgets::severity(colours, worst).1);
        let verdicts = canvas.verdicts.as_ref();
        let verdict = verdicts.and_then(|own| own.badge(colours, position));
        let is_alarming = verdicts.is_some_and(|own| own.is_alarming(position));
        let alarm = verdict.as_ref().filter(|_| is_alarming).map(|badge| badge.colour);
        let outline = match (visit, alarm.or(problem)) {
            _ if canvas.selected.contains(&position) => (2.0, colours.text),
            (_, Some(colour)) => (1.5, colour),
            (Visit::Live, None) => (2.5, colours.accent),
            (Visit::Reached, None) => (1.0, colours.accent),
            (Visit::NotReached | Visit::Skipped, None) if is_at_hand => (1.0, colours.muted),
            (Visit::NotReached | Visit::Skipped, None) => {
                (1.0, colours.line.lerp_to_gamma(colours.faint, 0.3))
            }
        };
        let badge = |icon, colour, words| Some(Badge { icon, colour, words });
        let badge = match visit {
            Visit::NotReached => None,
            Visit::Skipped => badge(icons::SKIP_FORWARD, colours.muted, "In play: skipped"),
            Visit::Reached => badge(icons::CHECK, colours.accent, "In play: reached"),
            Visit::Live => badge(icons::PLAY, colours.accent, "In play: now"),
        };
        let plain = if visit >= Visit::Reached { colours.accent } else { colour };
        let (ink, tint) = alarm.map_or((colour, tint), |alarm| (alarm, 0.18));
        let fill = colours.card.lerp_to_gamma(ink, tint);
        let plain_fill = alarm.unwrap_or(plain.gamma_multiply(0.6));
        Self { icon, colour, fill, plain_fill, outline: outline.into(), badge, verdict }
    }
}
