//! The toolbar's menu that inserts and removes time, and chooses the unit of time.

use egui::{DragValue, Key, Layout, Modifiers, Popup, PopupCloseBehavior, Ui};
use greenroom_model::units::{Seconds, Ticks};
use greenroom_ops::cutscene::Span;

use super::{Timeline, TimelineFrame};
use crate::editor::command::Typing;
use crate::editor::preferences::TimeUnit;
use crate::editor::state::cutscene_player::CutsceneControl;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::Request;
use crate::editor::widgets;

const USUAL_AMOUNT: Seconds = Seconds(1.0);

impl Timeline {
    pub(super) fn time_menu(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        timeline: &TimelineFrame<'_>,
    ) {
        let button = ui.button("Time…");
        let popup = Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        popup.layout(Layout::top_down_justified(egui::Align::Min)).show(|ui| {
            widgets::menu(ui, button.id, |ui| {
                self.insert_or_remove(ui, panel, timeline);
                ui.separator();
                ui.label(widgets::caption("Show times in"));
                for unit in TimeUnit::ALL {
                    if ui.radio(unit == timeline.unit, unit.label()).clicked() {
                        panel.request(Request::SetTimeUnit(unit));
                        ui.close();
                    }
                }
            });
        });
        button.on_hover_text("Insert or remove time on all tracks, or show times in frames");
    }

    fn insert_or_remove(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        timeline: &TimelineFrame<'_>,
    ) {
        let amount = self.amount.get_or_insert(USUAL_AMOUNT.ticks());
        ui.horizontal(|ui| {
            ui.weak("Amount");
            let field = DragValue::new(&mut amount.0).range(1..=Seconds::LONGEST.ticks().0);
            let field = ui.add(timeline.unit.field(field.speed(0.5)));
            widgets::name_field(&field, "Amount of time");
            widgets::claim_keys(&field, Typing::Draft);
            // The Enter that ends the typing must not close the menu.
            if field.lost_focus() {
                ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
            }
        });
        let (amount, now): (Ticks, _) = (*amount, timeline.tick());
        let (cutscene_ops, player) = (&timeline.cutscene_ops, timeline.cutscene_player);
        if ui.button("Insert at the playhead").clicked() {
            panel.attempt(cutscene_ops.insert_time(now, amount, &player.locked));
            ui.close();
        }
        if ui.button("Remove after the playhead").clicked() {
            panel.attempt(cutscene_ops.remove_time(Span::lasting(now, amount), &player.locked));
            ui.close();
        }
        if let Some(looped) = player.looped
            && ui.button("Remove the looped time").clicked()
        {
            panel.attempt(cutscene_ops.remove_time(looped, &player.locked));
            timeline.control(panel, CutsceneControl::Loop(None));
            ui.close();
        }
    }
}
