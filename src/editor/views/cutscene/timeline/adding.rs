//! What each track offers to add, and the one question that a new clip may need answered.

use egui::{
    Frame, Popup, PopupCloseBehavior, Pos2, Rect, Response, TextEdit, Ui, UiBuilder, pos2, vec2,
};
use greenroom_model::definitions::{SceneStep, VisualStep};
use greenroom_model::ids::RoleId;
use greenroom_model::units::Ticks;
use greenroom_model::{Edit, FileKind, Kind};
use greenroom_ops::DraftEnd;
use greenroom_ops::cutscene::{Clip, ClipStep, Destination, Movement, Track};
use greenroom_ops::{ChangeSet, order};

use super::{Timeline, TimelineFrame};
use crate::editor::command::Command;
use crate::editor::state::cutscene_player::CutsceneControl;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::Request;
use crate::editor::theme::{font, size};
use crate::editor::widgets::{self, Draft, Picked, Picker, PickerEntry};

#[derive(Clone)]
enum NewClip {
    Camera,
    Fade { to_black: bool },
    Show(RoleId, bool),
    Pick(Pick),
    Type(TextInput),
}

/// A new clip for which the user must choose something.
#[derive(Clone)]
enum Pick {
    Shot,
    Sound,
    /// The kind of movement, and the role that makes it.
    Direction(Movement, RoleId),
}

/// A clip for which the user must type something.
#[derive(Clone)]
enum TextInput {
    Subtitle,
    Signal,
    Animation(RoleId),
    /// A field of the clip that has this id.
    Of(String, &'static str),
}

/// An open prompt for the choice or the text that a clip needs.
pub(super) struct ClipPrompt {
    question: PromptInput,
    tick: Ticks,
    /// The position of the prompt on the screen.
    at: Pos2,
}

enum PromptInput {
    Pick { what: Pick, is_new: bool },
    Type(TextInput, Draft),
}

/// The clips that can be added to a track. A double click adds the first.
fn offers(
    timeline: &TimelineFrame<'_>,
    track: &Track,
    tick: Ticks,
) -> Vec<(&'static str, NewClip)> {
    match track {
        Track::Camera => vec![("Camera move", NewClip::Camera)],
        Track::Shots => vec![("Shot of…", NewClip::Pick(Pick::Shot))],
        Track::Fade => {
            let mut fades = vec![
                ("Fade in", NewClip::Fade { to_black: false }),
                ("Fade out", NewClip::Fade { to_black: true }),
            ];
            fades.rotate_left(usize::from(tick + tick >= timeline.duration()));
            fades
        }
        Track::Subtitles => vec![("Subtitle…", NewClip::Type(TextInput::Subtitle))],
        Track::Events => {
            vec![
                ("Signal…", NewClip::Type(TextInput::Signal)),
                ("Sound…", NewClip::Pick(Pick::Sound)),
            ]
        }
        Track::Role(role) => {
            let direct = |form| NewClip::Pick(Pick::Direction(form, role.clone()));
            vec![
                ("Walk to…", direct(Movement::Walk)),
                ("Put at…", direct(Movement::Put)),
                ("Face…", direct(Movement::Face)),
                ("Animate…", NewClip::Type(TextInput::Animation(role.clone()))),
                ("Show", NewClip::Show(role.clone(), true)),
                ("Hide", NewClip::Show(role.clone(), false)),
            ]
        }
    }
}

/// The hint on an empty track.
pub(super) fn hint(track: &Track) -> &'static str {
    match track {
        Track::Camera => "Double-click for a camera move, and drag its ends on the map",
        Track::Shots => "Double-click for a shot of a role",
        Track::Fade => "Double-click for a fade",
        Track::Subtitles => "Double-click to type a subtitle",
        Track::Events => "Right-click for a sound, or a signal to the game",
        Track::Role(_) => "Double-click for a walk, or right-click for more",
    }
}

/// Lets the words of a clip be typed in place, if it has any.
pub(super) fn rewording(clip: &Clip<'_>, at: Pos2) -> Option<ClipPrompt> {
    let (field, words) = match clip.step {
        ClipStep::Visual(VisualStep::Subtitle { text, .. }) => (VisualStep::TEXT, text.as_str()),
        ClipStep::Staging(SceneStep::Animate { clip, .. }) => (SceneStep::CLIP, clip.as_str()),
        ClipStep::Staging(SceneStep::Signal { signal, .. }) => (SceneStep::SIGNAL, signal.as_str()),
        _ => return None,
    };
    let question = PromptInput::Type(TextInput::Of(clip.id.to_owned(), field), Draft::of(words));
    Some(ClipPrompt { question, tick: clip.span.start, at })
}

impl Timeline {
    /// A double click or a right click on the empty part of a track.
    pub(super) fn offer_clips(
        &mut self,
        panel: &mut PanelContext<'_>,
        timeline: &TimelineFrame<'_>,
        response: &Response,
        track: &Track,
    ) {
        let pointed = response
            .interact_pointer_pos()
            .map(|pointer| self.snap_to_pointer(timeline, pointer, &Default::default()).0);
        if timeline.is_locked(track) {
            if response.double_clicked() || response.secondary_clicked() {
                panel.request(Request::Refuse(format!(
                    "The track {} is locked.",
                    timeline.track_name(track)
                )));
            }
            return;
        }
        if let Some(tick) = pointed.filter(|_| response.double_clicked()) {
            let (_, usual) = offers(timeline, track, tick).swap_remove(0);
            self.choose_tool(panel, timeline, usual, track, tick);
        } else if let Some(tick) = pointed.filter(|_| response.secondary_clicked()) {
            self.menu_at = Some((track.clone(), tick));
        }
        let Some((_, tick)) = self.menu_at.clone().filter(|(own, _)| own == track) else { return };
        widgets::context_menu(response, |ui| {
            self.offers(ui, panel, timeline, track, tick);
            ui.separator();
            if widgets::command_button(ui, Command::Paste, "Paste here", true).clicked() {
                timeline.control(panel, CutsceneControl::Seek(tick));
                panel.select(greenroom_model::Address::root(timeline.file.path()));
                panel.request(Request::Command(Command::Paste));
            }
        });
    }

    pub(super) fn offers(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        timeline: &TimelineFrame<'_>,
        track: &Track,
        tick: Ticks,
    ) {
        for (label, offer) in offers(timeline, track, tick) {
            if ui.button(label).clicked() {
                self.choose_tool(panel, timeline, offer, track, tick);
            }
        }
    }

    fn choose_tool(
        &mut self,
        panel: &mut PanelContext<'_>,
        timeline: &TimelineFrame<'_>,
        offer: NewClip,
        track: &Track,
        tick: Ticks,
    ) {
        let question = match offer {
            NewClip::Camera => return panel.attempt(timeline.cutscene_ops.add_camera(tick)),
            NewClip::Fade { to_black } => {
                return panel.change(timeline.cutscene_ops.add_fade(tick, to_black));
            }
            NewClip::Show(role, visible) => {
                return panel.change(timeline.cutscene_ops.add_show(tick, &role, visible));
            }
            NewClip::Pick(what) => PromptInput::Pick { what, is_new: true },
            NewClip::Type(words) => PromptInput::Type(words, Draft::default()),
        };
        let top = timeline
            .layout
            .row_of(track)
            .map_or(timeline.body.top(), |row| timeline.layout.lane(row, 0).min);
        self.prompt = Some(ClipPrompt { question, tick, at: pos2(timeline.axis.at(tick), top) });
    }

    pub(super) fn ask(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        timeline: &TimelineFrame<'_>,
    ) {
        let Some(ClipPrompt { question, tick, at }) = &mut self.prompt else { return };
        let field = vec2(size::POPUP, size::LANE - 2.0);
        let corner = at.min(timeline.body.max - field).max(timeline.body.min);
        let is_open = match question {
            PromptInput::Type(words, draft) => {
                let mut inner =
                    ui.new_child(UiBuilder::new().max_rect(Rect::from_min_size(corner, field)));
                type_in(&mut inner, panel, timeline, *tick, words, draft)
            }
            PromptInput::Pick { what, is_new } => {
                // The click that opened the prompt must not close it.
                let closing = if std::mem::take(is_new) {
                    PopupCloseBehavior::IgnoreClicks
                } else {
                    PopupCloseBehavior::CloseOnClickOutside
                };
                let (id, mut is_open) = (ui.id().with("question"), true);
                let popup =
                    Popup::new(id, ui.ctx().clone(), corner + vec2(0.0, field.y), ui.layer_id());
                let picked = popup.open_bool(&mut is_open).close_behavior(closing).show(|ui| {
                    ui.set_width(size::POPUP);
                    pick(ui, panel, timeline, *tick, what)
                });
                let picked = picked.and_then(|shown| shown.inner);
                picked.map(|change| panel.attempt(change)).is_none() && is_open
            }
        };
        self.prompt.take_if(|_| !is_open);
    }
}

/// Shows the text field of a prompt. Returns whether the typing goes on.
fn type_in(
    ui: &mut Ui,
    panel: &mut PanelContext<'_>,
    timeline: &TimelineFrame<'_>,
    tick: Ticks,
    words: &TextInput,
    draft: &mut Draft,
) -> bool {
    let label = match words {
        TextInput::Subtitle | TextInput::Of(_, VisualStep::TEXT) => "Subtitle text",
        TextInput::Signal | TextInput::Of(_, SceneStep::SIGNAL) => "Signal name",
        TextInput::Animation(_) | TextInput::Of(..) => "Animation name",
    };
    let frame = Frame::NONE
        .fill(panel.colours.card)
        .stroke((1.5, panel.colours.accent))
        .corner_radius(size::RADIUS)
        .inner_margin(vec2(size::GAP, 4.0));
    let ending = draft.show(ui, egui::Id::new((timeline.file.path(), "typing")), label, |text| {
        TextEdit::multiline(text)
            .desired_rows(1)
            .frame(frame)
            .font(font::body())
            .hint_text(label)
            .desired_width(f32::INFINITY)
    });
    let (cutscene_ops, text) = (&timeline.cutscene_ops, draft.text.trim());
    let is_changed = draft.text != draft.original;
    if let Some(ending) = ending.filter(|ending| is_changed && *ending != DraftEnd::Abandoned) {
        let change = match words {
            TextInput::Subtitle => cutscene_ops.add_subtitle(tick, text),
            TextInput::Signal => cutscene_ops.add_signal(tick, text),
            TextInput::Animation(role) => cutscene_ops.add_animation(tick, role, text),
            TextInput::Of(id, field) => ChangeSet::new(
                "Change text",
                vec![Edit::set(cutscene_ops.item(id).field(field), text)],
            ),
        };
        panel.change(change.typed(ending));
    }
    ending.is_none()
}

fn pick(
    ui: &mut Ui,
    panel: &PanelContext<'_>,
    timeline: &TimelineFrame<'_>,
    tick: Ticks,
    what: &Pick,
) -> Option<Result<ChangeSet, String>> {
    let (cutscene_ops, cutscene) = (&timeline.cutscene_ops, timeline.cutscene_ops.cutscene);
    let (kinds, hint, new): (&[Kind], _, _) = match what {
        Pick::Shot if cutscene.cast.is_empty() => {
            return Some(Err("A shot needs a role. Add one first with + Role.".to_owned()));
        }
        Pick::Shot => (&[Kind::Role], "Choose a role", None),
        Pick::Sound => (&[Kind::File(FileKind::Audio)], "Choose a sound file", None),
        Pick::Direction(Movement::Face, _) => (
            &[Kind::Role, Kind::Place, Kind::Marker],
            "Choose a role or a place",
            Some("a new marker"),
        ),
        Pick::Direction(..) => {
            (&[Kind::Place, Kind::Marker], "Choose a place", Some("a new marker"))
        }
    };
    let is_needless = |written: &str, kind| match (kind, what) {
        (Kind::Marker, _) => cutscene.places.iter().any(|place| place.marker.as_str() == written),
        (Kind::Role, Pick::Direction(_, role)) => role.as_str() == written,
        _ => false,
    };
    let candidates = order::candidates(&timeline.scope, kinds)
        .into_iter()
        .filter(|(written, symbol)| !is_needless(written, symbol.kind));
    let choices = candidates.map(|(written, symbol)| PickerEntry {
        label: panel.project.name_of(&symbol),
        detail: match panel.project.declaring_file(&symbol).filter(|_| symbol.kind == Kind::Marker)
        {
            Some(map) => map.name(),
            None => symbol.kind.noun().to_owned(),
        },
        value: if symbol.kind == Kind::Marker {
            Destination::Marker(written)
        } else {
            Destination::Existing(written)
        },
    });
    let picked = match (Picker { id: ui.id(), hint, new }).show(ui, &Vec::from_iter(choices))? {
        Picked::Existing(destination) => destination,
        Picked::New(name) => Destination::NewMarker(name),
    };
    match (what, &picked) {
        (Pick::Direction(form, role), _) => {
            Some(cutscene_ops.add_movement(*form, tick, role, &picked))
        }
        (Pick::Shot, Destination::Existing(role)) => {
            Some(Ok(cutscene_ops.add_shot(tick, &role.as_str().into())))
        }
        (Pick::Sound, Destination::Existing(audio)) => {
            Some(Ok(cutscene_ops.add_sound(tick, audio)))
        }
        _ => None,
    }
}
