//! The entries at the top of the menu of a shot or a camera move.

use egui::{Button, Ui};
use greenroom_model::definitions::{Easing, Framing, SceneStep, ShotAngle, ShotSide, VisualStep};
use greenroom_model::ids::RoleId;
use greenroom_model::schema::Form;
use greenroom_ops::cutscene::{ClipStep, ShotChange};

use super::TimelineFrame;
use crate::editor::state::cutscene_player::CutsceneControl;
use crate::editor::state::panel_context::PanelContext;

const FRAMINGS: [Framing; 5] =
    [Framing::Close, Framing::Medium, Framing::OverTheShoulder, Framing::TwoShot, Framing::Wide];
const ANGLES: [ShotAngle; 4] =
    [ShotAngle::EyeLevel, ShotAngle::High, ShotAngle::Low, ShotAngle::Overhead];
const EASINGS: [Easing; 4] = [Easing::Linear, Easing::Smooth, Easing::In, Easing::Out];

/// Shows nothing for any other clip.
pub(super) fn show(
    ui: &mut Ui,
    panel: &mut PanelContext<'_>,
    timeline: &TimelineFrame<'_>,
    position: usize,
) {
    let (cutscene_ops, chosen) = (&timeline.cutscene_ops, timeline.along_with(position));
    let clip = &cutscene_ops.clips[position];
    if let ClipStep::Staging(step @ SceneStep::Shot { .. }) = clip.step {
        if let Some(change) = shot(ui, timeline, step) {
            panel.change(cutscene_ops.change_shots(&chosen, &change));
            // The Viewer then shows what was chosen.
            if !(clip.span.start..clip.span.end).contains(&timeline.tick()) {
                timeline.control(panel, CutsceneControl::Seek(clip.span.start));
            }
        }
        ui.separator();
    } else if let ClipStep::Visual(VisualStep::Camera { easing, easing_curve, .. }) = clip.step {
        ui.menu_button("Easing", |ui| {
            for own in EASINGS {
                if choice(ui, own == *easing && easing_curve.is_none(), own.form()) {
                    panel.change(cutscene_ops.set_easing(&chosen, own));
                }
            }
        });
        let bend = Button::new("Bend the path at the playhead");
        if ui.add_enabled(clip.span.straddles(timeline.tick()), bend).clicked() {
            panel.attempt(cutscene_ops.add_bend(position, timeline.tick()));
        }
        ui.separator();
    }
}

fn choice(ui: &mut Ui, is_chosen: bool, form: &Form) -> bool {
    ui.radio(is_chosen, form.label).on_hover_text(form.help).clicked()
}

fn shot(ui: &mut Ui, timeline: &TimelineFrame<'_>, step: &SceneStep) -> Option<ShotChange> {
    let SceneStep::Shot { role, other, framing, angle, side, .. } = step else { return None };
    let mut change = None;
    for own in FRAMINGS.into_iter().filter(|own| choice(ui, own == framing, own.form())) {
        change = Some(ShotChange::Framing(own));
    }
    let roles = || timeline.cutscene_ops.cutscene.cast.iter().map(|member| &member.id);
    let name = |role: &RoleId| timeline.file.item_name(role.as_str());
    ui.menu_button("Shot of", |ui| {
        for own in roles().filter(|own| ui.radio(*own == role, name(own)).clicked()) {
            change = Some(ShotChange::Role(own.clone()));
        }
    });
    ui.menu_button("With", |ui| {
        for own in roles().filter(|own| *own != role).map(Some).chain([None]) {
            if ui.radio(own == other.as_ref(), own.map_or("Nobody".to_owned(), name)).clicked() {
                change = Some(ShotChange::Other(own.cloned()));
            }
        }
    });
    ui.menu_button("Camera angle", |ui| {
        let angle = angle.unwrap_or(framing.usual_angle());
        for own in ANGLES.into_iter().filter(|own| choice(ui, *own == angle, own.form())) {
            change = Some(ShotChange::Angle(own));
        }
    });
    ui.menu_button("Side of the line", |ui| {
        for (own, label) in [
            (None, "As in the last shot"),
            (Some(ShotSide::Left), "To the role's left"),
            (Some(ShotSide::Right), "To the role's right"),
        ] {
            if ui.radio(own == *side, label).clicked() {
                change = Some(ShotChange::Side(own));
            }
        }
    });
    change
}
