//! The Why panel, which explains the present state of the selection and then of the run's scenes.

use egui::{Frame, Margin, Panel, Ui};
use greenroom_model::definitions::Actor;
use greenroom_model::{FileKind, Kind};
use greenroom_rehearsal::Explanation;

use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::playback::Playback;
use crate::editor::theme::size;
use crate::editor::views::common;
use crate::editor::widgets;

/// A crowd may have dozens of conversations at once.
const MOST_SCENES: usize = 6;
/// The share of the Transcript's height that the Why panel takes at first.
const SHARE: f32 = 0.48;
const SHORTEST: f32 = 2.0 * size::ROW;

/// Leaves at least `spared` points above it, and gives way altogether where there is less.
pub fn show(ui: &mut Ui, panel: &mut PanelContext<'_>, playback: &Playback, spared: f32) {
    let room = ui.available_height();
    if room - spared < SHORTEST {
        return;
    }
    let frame = Frame::NONE
        .fill(panel.colours.inset)
        .corner_radius(size::RADIUS)
        .outer_margin(Margin { top: size::GAP as i8, ..Margin::ZERO })
        .inner_margin(size::PADDING);
    let footer = Panel::bottom("why").frame(frame).resizable(true).show_separator_line(false);
    footer.default_size(room * SHARE).size_range(SHORTEST..=room - spared).show(ui, |ui| {
        widgets::scroll_area().id_salt(panel.selection.subject()).show(ui, |ui| {
            let answers = answers(panel, playback);
            if answers.is_empty() {
                ui.weak(
                    "Select a phase, an actor or two actors to see the reasons for their behaviour.",
                );
            }
            for (position, why) in answers.iter().enumerate() {
                if position > 0 {
                    ui.separator();
                }
                // Rows out of sight are skipped, since their figures change each tick and text
                // layout is slow.
                if ui.cursor().top() > ui.clip_rect().bottom() + 2.0 * size::ROW {
                    ui.add_space(why.rows().len() as f32 * size::CARD_LINE);
                } else {
                    common::why(ui, panel, why);
                }
            }
        });
    });
}

fn answers(panel: &PanelContext<'_>, playback: &Playback) -> Vec<Explanation> {
    let (run, why) = (playback.run(), playback.run().why());
    let (mut answers, mut actors) = (Vec::new(), Vec::new());
    for item in panel.selection.items().iter().rev().take(2) {
        let Some(symbol) = panel.project.symbol_at(item) else { continue };
        let (scene, id) = (item.file.id(), symbol.split().1);
        match symbol.kind {
            Kind::Phase => answers.extend(why.phase(scene, id)),
            Kind::Actor => actors.push(id.to_owned()),
            Kind::Role if item.file.kind() == FileKind::Scene => {
                let actor = playback.report(scene).and_then(|report| report.actor(id));
                actors.extend(actor.map(|actor| run.program().names.actors.id(actor).to_string()));
            }
            _ => {}
        }
    }
    if let [one, other] = &actors[..] {
        answers.extend(why.talk(one, other));
    }
    for actor in &actors {
        answers.extend(why.actor(actor).into_iter().chain(why.sight(actor, Actor::PLAYER)));
    }
    let at_hand =
        panel.selection.file().filter(|file| file.kind() == FileKind::Scene).map(|file| file.id());
    let previewed = run.setup().options.preview.as_ref().map(|scene| scene.as_str());
    let scenes = at_hand.into_iter().chain(previewed).filter_map(|scene| why.scene(scene));
    for answer in scenes.chain(why.live_scenes().take(MOST_SCENES)) {
        if !answers.contains(&answer) {
            answers.push(answer);
        }
    }
    answers
}
