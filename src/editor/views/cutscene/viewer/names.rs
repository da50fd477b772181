//! The names of the cast, over their heads in the Viewer's picture.

use egui::{Align2, Pos2, Rect, Ui, vec2};
use glam::{DVec2, DVec3};
use greenroom_director::cutscene::{CameraPose, EYE_LEVEL, FIGURE_HEIGHT, FIGURE_RADIUS};
use greenroom_model::{Kind, Symbol};
use greenroom_render::{Body, Figure, Stance};

use crate::editor::state::cutscene_player::PreviewFrame;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::theme::font;
use crate::editor::views::map::labels;
use crate::film;

/// All lengths are in metres.
const HEAD_RADIUS: f64 = 0.15;
const HEAD_LEVEL: f64 = FIGURE_HEIGHT.0 - HEAD_RADIUS;
/// How far a name is from the middle of its head.
const LIFT: f64 = 0.22;

/// Names each member of the cast, with its animation. A name shows even if a wall hides its owner,
/// but not on one of the `people` who is nearer, since it would seem to be theirs.
pub fn show(
    ui: &Ui,
    panel: &PanelContext<'_>,
    shown: &PreviewFrame<'_>,
    people: &[Figure],
    rect: Rect,
) {
    let (frame, painter) = (&shown.frame, ui.painter_at(rect));
    let (view, strength) = (frame.camera.view, 1.0 - frame.fade_permille as f32 / 1000.0);
    let depth = |at: DVec2| (at.extend(EYE_LEVEL.0) - view.eye).dot(view.forward());
    let is_upright = |own: &&Figure| match own.stance {
        Stance::Standing | Stance::Walking | Stance::Gesturing => own.body == Body::Human,
        Stance::Crouching | Stance::Sitting | Stance::Lying => false,
    };
    let mut taken = Vec::<Rect>::new();
    for member in
        frame.cast.iter().filter(|own| own.visible && own.pose.map == frame.camera.pose.map)
    {
        let head = member.pose.at.extend(HEAD_LEVEL);
        let Some(above) = on_screen(view, rect, head + view.up() * LIFT) else { continue };
        let doing = member.clip.as_ref().map(|clip| format!(" ({})", clip.name));
        let actor = Symbol::new(Kind::Actor, shown.actor_id(member.actor));
        let name = shown.project().name_of(&actor) + doing.as_deref().unwrap_or_default();
        let ink = panel.colours.on_cinema.gamma_multiply(strength);
        let text = painter.layout_no_wrap(name, font::small(), ink);
        let mut place = Align2::CENTER_BOTTOM.anchor_size(above, text.size());
        if !rect.contains(place.center_top()) {
            continue;
        }
        while let Some(other) = taken.iter().find(|other| other.intersects(place)) {
            place = place.translate(vec2(0.0, other.top() - place.bottom() - 1.0));
        }
        let nearer = people.iter().filter(is_upright);
        let nearer = nearer.filter(|own| depth(own.at) < depth(member.pose.at) - FIGURE_RADIUS.0);
        let face = on_screen(view, rect, head).unwrap_or(above);
        let mut parts = nearer.flat_map(|own| outline(view, rect, own.at));
        if parts.any(|part| part.intersects(place) || part.contains(face)) {
            continue;
        }
        taken.push(place);
        labels::announce(ui, place, &member.role, || format!("Name: {}", text.text()));
        let plate = panel.colours.cinema.gamma_multiply(0.45 * strength);
        painter.rect_filled(place.expand2(vec2(3.0, 0.0)), 3.0, plate);
        painter.galley(place.min, text, ink);
    }
}

fn on_screen(view: CameraPose, rect: Rect, point: DVec3) -> Option<Pos2> {
    let at =
        film::camera(view).project(point, DVec2::new(rect.width().into(), rect.height().into()))?;
    Some(rect.min + vec2(at.x as f32, at.y as f32))
}

/// The rectangles that the head and the body of someone who stands at a spot cover.
fn outline(view: CameraPose, rect: Rect, at: DVec2) -> [Rect; 2] {
    let chest = HEAD_LEVEL - HEAD_RADIUS - FIGURE_RADIUS.0;
    [([HEAD_LEVEL; 2], HEAD_RADIUS), ([FIGURE_RADIUS.0, chest], FIGURE_RADIUS.0)].map(
        |(levels, radius)| {
            let diagonal = (view.right() + view.up()) * radius;
            let corners =
                levels.into_iter().flat_map(|z| [at.extend(z) - diagonal, at.extend(z) + diagonal]);
            Rect::from_points(&Vec::from_iter(
                corners.filter_map(|corner| on_screen(view, rect, corner)),
            ))
        },
    )
}
