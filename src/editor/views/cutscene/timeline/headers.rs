//! The pinned header of each track: its name, and its switches.

use egui::{
    Align, Align2, Button, Layout, PopupCloseBehavior, Rect, RichText, Sense, Ui, UiBuilder, Vec2,
    pos2, vec2,
};
use egui_phosphor::regular as icons;
use greenroom_model::Kind;
use greenroom_model::definitions::CastMember;
use greenroom_ops::cutscene::Track;
use greenroom_ops::order;

use super::dragging::Dragged;
use super::{Timeline, TimelineFrame};
use crate::editor::state::cutscene_player::CutsceneControl;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::{FocusRequest, Request};
use crate::editor::theme::{font, size};
use crate::editor::views::common;
use crate::editor::widgets::{self, Picked, Picker, PickerEntry};

impl Timeline {
    pub(super) fn headers(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        timeline: &TimelineFrame<'_>,
    ) {
        let band = Rect::from_x_y_ranges(
            timeline.body.left() - size::TRACK_HEADER..=timeline.body.left(),
            timeline.body.y_range(),
        );
        let mut ui = ui.new_child(UiBuilder::new().id(ui.id().with("headers")).max_rect(band));
        ui.shrink_clip_rect(band);
        // One extra track is laid out on each side, so that the keyboard can reach it.
        let near = band.y_range().expand(size::LANE);
        for row in timeline.layout.rows.iter().filter(|row| row.y.intersects(near)) {
            ui.painter().hline(
                band.x_range().shrink(size::GAP),
                row.y.min,
                (1.0, panel.colours.line),
            );
            // The name of a tall track stays in sight.
            let height = size::LANE + size::GAP;
            let top = row.y.min.max(band.top()).min(row.y.max - height);
            self.header(
                &mut ui,
                panel,
                timeline,
                &row.track,
                Rect::from_x_y_ranges(band.x_range(), top..=top + height),
            );
        }
        let rect = Rect::from_min_size(
            pos2(band.left() + size::GAP, timeline.layout.bottom() + size::GAP),
            vec2(size::LABEL_COLUMN, size::ROW),
        );
        add_role(
            &mut ui.new_child(UiBuilder::new().id(ui.id().with("add role")).max_rect(rect)),
            panel,
            timeline,
        );
    }

    fn header(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        timeline: &TimelineFrame<'_>,
        track: &Track,
        rect: Rect,
    ) {
        let (name, colours) = (timeline.track_name(track), panel.colours);
        let centre = rect.left_center() + Vec2::X * (size::PADDING + 8.0);
        let role = timeline
            .cutscene_ops
            .cutscene
            .cast
            .iter()
            .find(|role| *track == Track::Role(role.id.clone()));
        match role {
            Some(role) => self.role(ui, panel, timeline, role, (rect, centre)),
            None => {
                _ = ui.painter().text(
                    centre,
                    Align2::CENTER_CENTER,
                    glyph(track),
                    font::icon(),
                    colours.muted,
                )
            }
        }
        let builder = UiBuilder::new()
            .id(ui.id().with(("switches", track)))
            .max_rect(rect.shrink2(vec2(4.0, 0.0)));
        let switches = &mut ui.new_child(builder.layout(Layout::right_to_left(Align::Center)));
        switches.spacing_mut().item_spacing.x = 0.0;
        let (is_muted, is_locked) =
            (timeline.cutscene_player.muted.contains(track), timeline.is_locked(track));
        let add = switches
            .add_enabled_ui(!is_locked, |ui| {
                widgets::icon_button(ui, icons::PLUS, &format!("Add to {name}"))
            })
            .inner;
        let entries = |ui: &mut Ui| self.offers(ui, panel, timeline, track, timeline.tick());
        egui::Popup::menu(&add).show(|ui| widgets::menu(ui, add.id, entries));
        if widgets::has_just_gained_focus(&add) {
            self.scroll_to(timeline, rect.y_range());
        }
        for (is_on, (off, on), control) in [
            (
                is_locked,
                ((icons::LOCK_SIMPLE_OPEN, "Lock"), (icons::LOCK_SIMPLE, "Unlock")),
                CutsceneControl::Lock(track.clone()),
            ),
            (
                is_muted,
                ((icons::EYE, "Mute"), (icons::EYE_SLASH, "Unmute")),
                CutsceneControl::Mute(track.clone()),
            ),
        ] {
            let ((glyph, verb), ink) =
                if is_on { (on, colours.warning) } else { (off, colours.faint) };
            switches.visuals_mut().weak_text_color = Some(ink);
            if widgets::icon_button(switches, glyph, &format!("{verb} {name}")).clicked() {
                timeline.control(panel, control);
            }
        }
        let left = centre.x + 15.0;
        let ink = if is_muted { colours.muted } else { colours.text };
        let text =
            widgets::fitted(ui, name, font::body(), ink, switches.min_rect().left() - left, 1);
        ui.painter().galley(pos2(left, centre.y - text.size().y / 2.0), text, ink);
    }

    fn role(
        &mut self,
        ui: &Ui,
        panel: &mut PanelContext<'_>,
        timeline: &TimelineFrame<'_>,
        role: &CastMember,
        (rect, centre): (Rect, egui::Pos2),
    ) {
        let (id, actor) = (role.id.as_str(), role.actor.as_str());
        let response = ui.interact(rect, ui.id().with(("role", id)), Sense::click_and_drag());
        widgets::name(&response, || format!("Role {}", timeline.file.item_name(id)));
        panel.select_by(&response, || timeline.cutscene_ops.item(id));
        if response.double_clicked() {
            panel.request(Request::Focus(FocusRequest::Rename));
        }
        self.drag.begin(&response, |_| Dragged::Role(id.to_owned()));
        widgets::context_menu(&response, |ui| common::item_menu(ui, panel));
        if panel.selection.has_item(timeline.file.path(), id) {
            ui.painter().rect_filled(
                rect.shrink2(vec2(4.0, 2.0)),
                size::RADIUS,
                panel.colours.selected,
            );
        }
        let problem = timeline.problem(id);
        common::portrait(ui.painter(), panel, centre, actor, problem);
        match problem {
            Some(problem) => widgets::prose_tooltip(response, &problem.message),
            None => response.on_hover_text(format!("Played by {}", panel.actor_name(actor))),
        };
    }
}

fn glyph(track: &Track) -> &'static str {
    match track {
        Track::Camera => icons::VIDEO_CAMERA,
        Track::Shots => icons::USER_FOCUS,
        Track::Fade => icons::CIRCLE_HALF,
        Track::Subtitles => icons::SUBTITLES,
        Track::Events | Track::Role(_) => icons::BELL_SIMPLE,
    }
}

fn add_role(ui: &mut Ui, panel: &mut PanelContext<'_>, timeline: &TimelineFrame<'_>) {
    let cast = &timeline.cutscene_ops.cutscene.cast;
    let button =
        ui.add(Button::new(RichText::new("+ Role").weak()).frame_when_inactive(cast.is_empty()));
    widgets::name(&button, || "Add a role".to_owned());
    egui::Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        ui.set_width(size::POPUP);
        let actors = order::candidates(&timeline.scope, &[Kind::Actor]).into_iter();
        let free = actors.filter(|(id, _)| cast.iter().all(|role| role.actor.as_str() != id));
        let choices = free.map(|(id, symbol)| PickerEntry {
            label: panel.project.name_of(&symbol),
            detail: panel.project.declaring_file(&symbol).map(|map| map.name()).unwrap_or_default(),
            value: id,
        });
        let picker = Picker { id: button.id, hint: "An actor who is on a map", new: None };
        if let Some(Picked::Existing(actor)) = picker.show(ui, &Vec::from_iter(choices)) {
            panel.change(timeline.cutscene_ops.add_role(&panel.actor_name(&actor), &actor));
            ui.close();
        }
    });
}
