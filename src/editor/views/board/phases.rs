//! The pinned headers of the columns: when each phase starts and ends, and how it stands in play.

use egui::{
    Align2, Color32, FontId, Key, Modifiers, Painter, Rect, RichText, Sense, StrokeKind, Ui,
    UiBuilder, vec2,
};
use egui_phosphor::regular as icons;
use greenroom_director::{PhaseStatus, SceneState};
use greenroom_model::definitions::{Ends, Next, Phase};
use greenroom_ops::Selection;
use greenroom_ops::scene::Cell;
use greenroom_rehearsal::Narrator;

use super::cells::status;
use super::dragging::Dragged;
use super::typing::Target;
use super::{Board, BoardFrame, arrows, menus};
use crate::editor::command::Command;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::playback::RunSource;
use crate::editor::state::request::Request;
use crate::editor::theme::{font, size};
use crate::editor::views::common;
use crate::editor::widgets::{self, Draft};

type HeaderLine = (String, FontId, Color32);

pub(super) fn paint_column(
    painter: &Painter,
    panel: &PanelContext<'_>,
    board: &BoardFrame<'_>,
    phase: usize,
    rect: Rect,
) {
    let colours = panel.colours;
    let is_selected =
        panel.selection.has_item(board.file.path(), board.scene.phases[phase].id.as_str());
    let is_live = status(board, phase) == PhaseStatus::Live;
    let outline = if is_selected {
        colours.text
    } else if is_live {
        colours.accent
    } else {
        Color32::TRANSPARENT
    };
    painter.rect(
        rect,
        size::RADIUS,
        if is_live { colours.live } else { colours.inset },
        (1.0, outline),
        StrokeKind::Inside,
    );
}

pub(super) fn header_rect(board: &BoardFrame<'_>, phase: usize) -> Rect {
    Rect::from_x_y_ranges(
        board.layout.column(phase).shrink(2.0),
        board.window.top() + size::GAP + board.branches.band()..=board.body.top(),
    )
}

impl Board {
    pub(super) fn phase_headers(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        board: &BoardFrame<'_>,
    ) {
        let band =
            Rect::from_x_y_ranges(board.body.x_range(), board.window.top()..=board.body.top());
        let mut inner = ui.new_child(UiBuilder::new().max_rect(band));
        inner.shrink_clip_rect(band);
        // This widget keeps the pointer from the cards that have scrolled under the headers.
        inner.interact(band, ui.id().with("phases"), Sense::CLICK | Sense::DRAG);
        if board.branches.lanes > 0 {
            let lanes = band.with_max_y(header_rect(board, 0).top());
            inner.painter().rect_filled(lanes, 0.0, panel.colours.panel);
        }
        for phase in board.layout.columns_near(band.x_range()) {
            match board.scene.phases.get(phase) {
                Some(definition) => self.phase_header(&mut inner, panel, board, phase, definition),
                None => {
                    let mut corner = inner.new_child(
                        UiBuilder::new()
                            .id(ui.id().with("add phase"))
                            .max_rect(header_rect(board, phase).shrink(4.0)),
                    );
                    let button = corner.add(
                        egui::Button::new(RichText::new("+ Phase").weak())
                            .frame_when_inactive(false),
                    );
                    widgets::name(&button, || "Add a phase".to_owned());
                    if button.clicked() {
                        self.begin_typing(panel, board, Target::NewPhase(phase), Draft::default());
                    }
                }
            }
        }
        corner(ui, panel, board);
    }

    fn phase_header(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        board: &BoardFrame<'_>,
        position: usize,
        phase: &Phase,
    ) {
        let (rect, colours, name) =
            (header_rect(board, position), panel.colours, board.file.item_name(phase.id.as_str()));
        let response =
            ui.interact(rect, ui.id().with(("phase", &phase.id)), Sense::click_and_drag());
        widgets::name(&response, || format!("Phase {}: {name}", position + 1));
        if self.select_on_input(panel, board, &response, phase.id.as_str()) {
            board.bring_into_sight(ui, Rect::from_x_y_ranges(rect.x_range(), board.body.y_range()));
        }
        self.drag.begin(&response, |_| Dragged::Phase(phase.id.to_string()));
        if response.double_clicked() || widgets::takes_key(&response, Modifiers::NONE, Key::Enter) {
            self.begin_typing(
                panel,
                board,
                Target::Name(phase.id.to_string()),
                Draft::replacing(&name),
            );
        }
        widgets::context_menu(&response, |ui| {
            for (label, target) in [
                ("Add a phase before", Target::NewPhase(position)),
                ("Add a phase after", Target::PhaseAfter(position)),
            ] {
                if ui.button(label).clicked() {
                    self.begin_typing(panel, board, target, Draft::default());
                }
            }
            ui.menu_button("Add an action with no role", |ui| {
                self.add_menu(ui, panel, board, &Cell { phase: position, role: None })
            });
            ui.separator();
            menus::ways_on(ui, panel, board, phase.id.as_str());
            if phase.next != Next::Following && ui.button("Remove the jump").clicked() {
                panel.change(board.scene_ops.change_next(phase.id.as_str(), None));
            }
            ui.separator();
            common::item_menu(ui, panel);
        });
        paint_column(
            ui.painter(),
            panel,
            board,
            position,
            rect.with_max_y(rect.bottom() + size::PADDING),
        );
        let state = status(board, position);
        let problem = board.problem(phase.id.as_str());
        let has_fragment = phase.on_start.is_some() || phase.on_complete.is_some();
        let marks = [
            problem.map(|problem| widgets::severity(colours, problem)),
            match state {
                PhaseStatus::Ahead => None,
                PhaseStatus::Live => Some((icons::PLAY, colours.accent)),
                PhaseStatus::Ended => Some((icons::CHECK, colours.accent)),
                PhaseStatus::Skipped | PhaseStatus::JumpedOver => {
                    Some((icons::SKIP_FORWARD, colours.muted))
                }
            },
            has_fragment.then_some((icons::LIGHTNING, colours.code)),
        ];
        let (inner, mut right) =
            (rect.shrink2(vec2(size::PADDING - 1.0, size::GAP)), rect.right() - size::GAP);
        for (glyph, colour) in marks.into_iter().flatten() {
            right = ui
                .painter()
                .text(
                    egui::pos2(right, inner.top() + 1.0),
                    Align2::RIGHT_TOP,
                    glyph,
                    font::icon(),
                    colour,
                )
                .left()
                - 2.0;
        }
        let ink = if matches!(state, PhaseStatus::Ahead | PhaseStatus::Live) {
            colours.text
        } else {
            colours.muted
        };
        let badges_left = common::badges(
            ui,
            panel,
            board.file.path(),
            phase.id.as_str(),
            Rect::from_min_max(
                rect.min,
                egui::pos2(rect.right() - size::CARD_LINE, rect.top() + size::CARD_CAPTION),
            ),
        );
        let title = widgets::fitted(
            ui,
            format!("{}  {name}", position + 1),
            font::strong(),
            ink,
            badges_left.map_or(right, |left| left.min(right)) - inner.left(),
            1,
        );
        ui.painter().galley(inner.min, title, ink);
        let header_lines = header_lines(panel, board, phase, state);
        for (line, (text, font, colour)) in header_lines.iter().cloned().enumerate() {
            let rows =
                if header_lines.len() == 1 && board.branches.leaves_two_lines() { 2 } else { 1 };
            let at =
                inner.min + vec2(0.0, size::CARD_CAPTION + line as f32 * (size::CARD_LINE - 1.0));
            ui.painter().galley(
                at,
                widgets::fitted(ui, text, font, colour, inner.width(), rows),
                colour,
            );
        }
        let way_out = arrows::way_out(board, position);
        if let Some((glyph, words)) = &way_out {
            let is_plain = phase.next == Next::Following && *glyph == arrows::icon(&phase.next);
            let ink = if is_plain { colours.muted } else { colours.speech };
            let at = egui::pos2(inner.left() + 2.0, rect.bottom() - size::CARD_LINE - 1.0);
            let icon = ui.painter().text(at, Align2::LEFT_TOP, glyph, font::icon(), ink);
            let words =
                widgets::fitted(ui, words, font::small(), ink, inner.right() - icon.right(), 1);
            ui.painter().galley(icon.right_top() + vec2(3.0, 0.0), words, ink);
        }
        let ways = || {
            let out = way_out.as_ref().map(|(_, words)| format!("Then: {words}."));
            arrows::ways_in(board, position).into_iter().chain(out)
        };
        widgets::describe(&response, || {
            let lines = header_lines.iter().map(|(text, ..)| text.clone());
            Vec::from_iter(lines.chain(ways())).join(" ")
        });
        response.on_hover_ui(|ui| {
            for (text, font, colour) in header_lines {
                ui.label(RichText::new(text).font(font).color(colour));
            }
            ways().for_each(|words| _ = ui.small(words));
            for (moment, fragment) in
                [("On start", &phase.on_start), ("On complete", &phase.on_complete)]
            {
                if let Some(fragment) = fragment {
                    ui.label(RichText::new(format!("{moment}: {fragment}")).font(font::code()));
                }
            }
            if let Some(problem) = problem {
                widgets::problem(ui, colours, problem);
            }
        });
    }
}

/// A header's one or two short lines: how the phase starts and ends or, in play, its status.
fn header_lines(
    panel: &PanelContext<'_>,
    board: &BoardFrame<'_>,
    phase: &Phase,
    state: PhaseStatus,
) -> Vec<HeaderLine> {
    let colours = panel.colours;
    let words = |text: &str, colour| (text.to_owned(), font::small(), colour);
    let code = |text: String| (text, font::code(), colours.code);
    let starts = phase.start_if.as_ref().map(|condition| code(format!("if {condition}")));
    let ends = match &phase.ends {
        Ends::ActionsDone => words("ends with its actions", colours.muted),
        Ends::ActionsDoneOr(condition) => code(format!("until done, or {condition}")),
        Ends::When(condition) => code(format!("until {condition}")),
    };
    match (state, &phase.start_if) {
        (PhaseStatus::Skipped, Some(condition)) => vec![
            words("skipped, because this was false:", colours.muted),
            code(condition.to_string()),
        ],
        (PhaseStatus::JumpedOver, _) => vec![words("jumped over", colours.muted)],
        (PhaseStatus::Live, _) => match (pause(panel, board), awaited(panel, board)) {
            (Some(cause), _) => vec![words(&cause, colours.warning)],
            (None, Some(awaited)) => vec![words(&format!("waiting for {awaited}"), colours.accent)],
            (None, None) => vec![ends],
        },
        _ => starts.into_iter().chain([ends]).collect(),
    }
}

/// The reason why the scene is paused or waiting, if it is.
fn pause(panel: &PanelContext<'_>, board: &BoardFrame<'_>) -> Option<String> {
    let (names, narrator) = (&panel.playback?.run().program().names, Narrator(panel.project));
    match board.report?.state() {
        SceneState::Paused(pause) => Some(format!(
            "paused: {}",
            narrator.cause(pause.reason, pause.actor.map(|actor| &**names.actors.id(actor)))
        )),
        SceneState::Waiting { actor, held_by } => {
            Some(narrator.wait(names.actors.id(actor), names.scenes.id(held_by)))
        }
        SceneState::Playing | SceneState::Ended(_) => None,
    }
}

fn awaited(panel: &PanelContext<'_>, board: &BoardFrame<'_>) -> Option<String> {
    let (report, names) = (board.report?, &panel.playback?.run().program().names);
    let mut awaited = Vec::new();
    for card in report
        .awaited()
        .filter_map(|id| board.layout.cards.iter().find(|card| card.action.id().as_str() == &**id))
    {
        let actor = card.action.role().and_then(|role| report.actor(role.as_str()));
        let name = actor.map_or_else(
            || board.file.item_name(card.action.id().as_str()),
            |actor| panel.actor_name(names.actors.id(actor)),
        );
        if !awaited.contains(&name) {
            awaited.push(name);
        }
    }
    (!awaited.is_empty()).then(|| awaited.join(", "))
}

/// The corner of the board, with buttons that play the scene and show its properties.
fn corner(ui: &mut Ui, panel: &mut PanelContext<'_>, board: &BoardFrame<'_>) {
    let rect = Rect::from_min_max(board.window.min, board.body.min);
    ui.painter().rect_filled(rect, 0.0, panel.colours.panel);
    if ui.interact(rect, ui.id().with("corner"), Sense::CLICK | Sense::DRAG).clicked() {
        panel.request(Request::Select(Selection::nothing_in(board.file.path())));
    }
    let mut inner = ui.new_child(
        UiBuilder::new()
            .id(ui.id().with("corner buttons"))
            .max_rect(rect.shrink(size::PADDING - 2.0)),
    );
    inner.spacing_mut().item_spacing = vec2(2.0, 0.0);
    inner.horizontal(|ui| {
        let play = ui.button((widgets::icon(icons::PLAY).color(panel.colours.accent), "Scene"));
        widgets::name(&play, || "Play this scene".to_owned());
        if play.on_hover_text("Play this scene from its start, in a fresh world").clicked() {
            panel.request(Request::Play(RunSource::Scene(board.file.id().into())));
        }
        if widgets::icon_button(ui, icons::SLIDERS_HORIZONTAL, "Scene properties").clicked() {
            panel.request(Request::Select(Selection::nothing_in(board.file.path())));
        }
        if widgets::icon_button(ui, icons::ARTICLE, "Show the script").clicked() {
            panel.request(Request::Select(Selection::nothing_in(board.file.path())));
            panel.request(Request::Command(Command::ShowScript));
        }
    });
    if let Some(cause) = pause(panel, board)
        .filter(|_| board.report.is_some_and(|report| report.live_phase().is_none()))
    {
        ui.add(
            egui::Label::new(RichText::new(cause).small().color(panel.colours.warning)).truncate(),
        );
    }
}
