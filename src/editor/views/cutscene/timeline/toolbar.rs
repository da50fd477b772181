//! The buttons over the timeline, and the camera script beside it.

use egui::{Align, DragValue, Frame, Layout, Rect, RichText, Ui, UiBuilder, vec2};
use egui_phosphor::regular as icons;
use greenroom_model::definitions::Cutscene;
use greenroom_model::units::{Seconds, Ticks};
use greenroom_model::{Address, Edit, FileKind};
use greenroom_ops as ops;
use greenroom_ops::ChangeSet;
use greenroom_ops::cutscene::CutsceneOps;

use super::{Timeline, TimelineFrame};
use crate::editor::command::Command;
use crate::editor::state::cutscene_player::CutsceneControl;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::{FocusRequest, Request};
use crate::editor::theme::{font, size};
use crate::editor::views::common::source_text;
use crate::editor::widgets;

/// The zoom factor of one click on a zoom button.
const ZOOM: f64 = 2.0;

fn row(ui: &mut Ui, salt: &str, rect: Rect, layout: Layout) -> Ui {
    let rect = rect.shrink2(vec2(size::PADDING, 0.0));
    let mut row =
        ui.new_child(UiBuilder::new().id(ui.id().with(salt)).max_rect(rect).layout(layout));
    row.spacing_mut().item_spacing.x = 4.0;
    row
}

impl Timeline {
    pub(super) fn toolbar(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        timeline: &TimelineFrame<'_>,
        bar: Rect,
    ) {
        let corner =
            Rect::from_x_y_ranges(bar.left()..=timeline.ruler.left(), timeline.ruler.y_range());
        playhead(
            &mut row(ui, "playhead", corner, Layout::left_to_right(Align::Center)),
            panel,
            timeline,
        );
        let ui = &mut row(ui, "toolbar", bar, Layout::left_to_right(Align::Center));
        let colours = panel.colours;
        self.is_free ^= widgets::chip(ui, colours, !self.is_free, "Snap")
            .on_hover_text("Snap the edges of clips to other clips and to the playhead")
            .clicked();
        let ripple = widgets::chip(ui, colours, timeline.cutscene_player.ripples, "Ripple");
        if ripple
            .on_hover_text(
                "When you move, trim or delete a clip, shift the later clips on all unlocked tracks",
            )
            .clicked()
        {
            timeline.control(panel, CutsceneControl::Ripple);
        }
        let looped = timeline.cutscene_player.looped;
        let looping = widgets::chip(ui, colours, looped.is_some(), "Loop");
        if looping
            .on_hover_text(
                "Repeat the selection, or the whole cutscene. I and O set the loop's start and end",
            )
            .clicked()
        {
            let selected = timeline
                .cutscene_ops
                .extent(&timeline.selected)
                .filter(|span| span.start < span.end);
            let span = selected.unwrap_or(timeline.cutscene_player.range(timeline.duration()));
            timeline.control(panel, CutsceneControl::Loop(looped.is_none().then_some(span)));
        }
        self.shows_script ^= widgets::chip(ui, colours, self.shows_script, "Script")
            .on_hover_text("The camera script")
            .clicked();
        ui.add_space(size::GAP);
        if widgets::icon_button(ui, icons::SCISSORS, Command::Split.label()).clicked() {
            timeline.control(panel, CutsceneControl::Seek(timeline.tick()));
            panel.request(Request::Command(Command::Split));
        }
        let window = timeline.axis.window;
        let held =
            Some(timeline.playhead).filter(|tick| (window.first..window.last()).contains(tick));
        for (glyph, label, factor) in [
            (icons::MAGNIFYING_GLASS_MINUS, "Zoom out", 1.0 / ZOOM),
            (icons::MAGNIFYING_GLASS_PLUS, "Zoom in", ZOOM),
        ] {
            if widgets::icon_button(ui, glyph, label).clicked() {
                self.zoom(timeline, factor, held.unwrap_or(window.first + window.length / 2.0));
            }
        }
        if widgets::icon_button(ui, icons::ARROWS_HORIZONTAL, "Show the whole cutscene").clicked() {
            self.window = None;
        }
        ui.add_space(size::GAP);
        self.time_menu(ui, panel, timeline);
        duration(ui, panel, timeline);
    }

    /// Shows the camera script if that is wanted, and returns the room that is left.
    pub(super) fn script(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        cutscene_ops: &CutsceneOps<'_>,
    ) -> Rect {
        let (whole, id) = (ui.max_rect(), cutscene_ops.cutscene.camera_script.as_ref());
        let script = id.and_then(|id| panel.project.file_with_id(FileKind::Script, id.as_str()));
        let is_revealed = *panel.focus_request == Some(FocusRequest::Show);
        self.shows_script |= is_revealed
            && script.is_some_and(|script| panel.selection.file() == Some(script.path()));
        if !self.shows_script {
            return whole;
        }
        let (rest, column) = whole
            .split_left_right_at_x(whole.right() - size::SCRIPT_COLUMN.min(whole.width() * 0.4));
        ui.painter().vline(column.left(), column.y_range(), (1.0, panel.colours.line));
        let mut inner = ui.new_child(UiBuilder::new().id(ui.id().with("script")).max_rect(column));
        Frame::NONE.inner_margin(size::PADDING).show(&mut inner, |ui| match script {
            Some(script) => source_text::show(ui, panel, script, ui.id().with("text")),
            None => {
                widgets::invitation(ui, "A script can steer the camera from frame to frame. If the script fails, the timeline moves the camera.");
                if ui.vertical_centered(|ui| ui.button("Write a camera script").clicked()).inner {
                    panel.change(new_script(cutscene_ops));
                }
            }
        });
        ui.shrink_clip_rect(rest);
        rest
    }
}

/// Creates the script that the cutscene names and lacks, or else one named after the cutscene.
fn new_script(cutscene_ops: &CutsceneOps<'_>) -> ChangeSet {
    let name = cutscene_ops
        .cutscene
        .camera_script
        .as_ref()
        .map_or(cutscene_ops.file.id(), |id| id.as_str());
    let mut change = ops::new_file(cutscene_ops.project, FileKind::Script, name);
    for script in change.select.take().into_iter().flatten() {
        change.edits.push(Edit::set(
            Address::root(cutscene_ops.file).field(Cutscene::CAMERA_SCRIPT),
            script.file.id(),
        ));
    }
    change
}

fn playhead(ui: &mut Ui, panel: &mut PanelContext<'_>, timeline: &TimelineFrame<'_>) {
    ui.label(
        RichText::new(timeline.tick().to_string()).font(font::clock()).color(panel.colours.accent),
    );
    let mut tick = timeline.tick().0;
    let field =
        DragValue::new(&mut tick).range(0..=timeline.duration().0).clamp_existing_to_range(false);
    let field = ui.add(timeline.unit.field(field.speed(0.25)));
    widgets::name_field(&field, "Playhead");
    if field.changed() {
        timeline.control(panel, CutsceneControl::Seek(Ticks(tick)));
    }
}

fn duration(ui: &mut Ui, panel: &mut PanelContext<'_>, timeline: &TimelineFrame<'_>) {
    ui.weak("Lasts");
    let id = egui::Id::new((timeline.file.path(), "duration"));
    let draft = widgets::NumberDraft::show(ui, id, timeline.duration().0.into(), |ui, ticks| {
        let field = DragValue::new(ticks).range(1..=Seconds::LONGEST.ticks().0);
        ui.add(timeline.unit.field(field.clamp_existing_to_range(false)))
    });
    let field = draft.response;
    widgets::name_field(&field, "Duration");
    let (wanted, last) = (Ticks(draft.value.round() as u32), timeline.cutscene_ops.last_tick());
    if draft.ending == Some(greenroom_ops::DraftEnd::Cancelled) {
        panel.change(
            timeline.cutscene_ops.set_duration(wanted).typed(greenroom_ops::DraftEnd::Cancelled),
        );
    } else if draft.ending.is_some() || (field.dragged() && field.changed()) {
        panel.change_by(field.id, timeline.cutscene_ops.set_duration(wanted));
        if wanted < last {
            panel.request(Request::Refuse(format!(
                "The last clip ends at {last}. Trim, move or scale the clips to end sooner."
            )));
        }
    }
    let overrun =
        RichText::new("Clips run past the end: extend the cutscene").color(panel.colours.error);
    if last > timeline.duration() && ui.button(overrun).clicked() {
        panel.change(timeline.cutscene_ops.set_duration(last));
    }
}
