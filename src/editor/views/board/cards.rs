//! One action on the board: what it says, how far it has come, and its handles.

use egui::{Align2, CursorIcon, Key, Modifiers, Painter, Rect, Sense, StrokeKind, Ui, pos2, vec2};
use egui_phosphor::regular as icons;
use greenroom_director::{ActionOutcome, ActionStatus};
use greenroom_model::definitions::Action;
use greenroom_model::units::Ticks;
use greenroom_model::{Kind, ids};
use greenroom_rehearsal::Narrator;

use super::card_content::CardContent;
use super::dragging::{Dragged, Edge};
use super::layout::{Card, INSET};
use super::typing::Target;
use super::{Board, BoardFrame};

use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::{FocusRequest, Request};
use crate::editor::theme::{font, size};
use crate::editor::views::common;
use crate::editor::widgets::{self, Draft};

/// A line's note in brackets, as one row.
pub(super) fn parenthetical(action: &Action) -> Option<String> {
    let note = action.speech()?.note?;
    let words = Vec::from_iter(note.as_str().split_whitespace());
    (!words.is_empty()).then(|| format!("({})", words.join(" ")))
}

impl Board {
    pub(super) fn cards(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        board: &BoardFrame<'_>,
    ) {
        let near = board.body.expand2(vec2(self.column, size::ROLE_ROW));
        for card in board.layout.cards.iter().filter(|card| card.rect.intersects(near)) {
            self.card(ui, panel, board, card);
        }
    }

    fn card(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        board: &BoardFrame<'_>,
        card: &Card<'_>,
    ) {
        let id = card.action.id().as_str();
        let content = CardContent::of(card.action, &board.scope, panel.colours);
        let response = ui.interact(card.rect, ui.id().with(("card", id)), Sense::click_and_drag());
        let label =
            || format!("{} {}", ids::display_name(&content.verb.to_lowercase()), content.body);
        widgets::name(&response, label);
        if self.select_on_input(panel, board, &response, id) {
            board.bring_into_sight(ui, card.rect);
        }
        let is_entered = widgets::takes_key(&response, Modifiers::NONE, Key::Enter);
        match card.action.speech() {
            _ if !response.double_clicked() && !is_entered => {}
            Some(speech) => self.begin_typing(
                panel,
                board,
                Target::Line(id.to_owned()),
                Draft::of(speech.text.as_str()),
            ),
            None if card.action.choice().is_some() => {
                self.begin_typing(panel, board, Target::NewOption(id.to_owned()), Draft::default());
            }
            None => panel.request(Request::Focus(FocusRequest::Rename)),
        }
        self.drag.begin(&response, |pressed| Dragged::Cards {
            held: id.to_owned(),
            pressed: pressed - board.layout.origin,
        });
        if card.action.speech().is_some() {
            common::take_dropped_sound(&response, panel, || board.address(id));
        }
        widgets::context_menu(&response, |ui| common::item_menu(ui, panel));
        let is_selected = board.shows_selected(panel, id);
        let painter = ui.painter_at(board.body);
        let face = CardPainter {
            board,
            card,
            content: &content,
            is_selected,
            is_hovered: response.hovered(),
        };
        let is_cut_short = face.paint(ui, &painter, panel);
        widgets::describe(&response, || match parenthetical(card.action) {
            Some(note) => format!("{} {note}", face.caption(panel)),
            None => face.caption(panel),
        });
        if is_selected {
            widgets::focus::skip_ring(&response);
            if super::dragging::move_by_keys(ui, panel, board, card) {
                panel.request(Request::Focus(FocusRequest::Show));
            }
        }
        if card.rect.right() > board.body.left() + size::LABEL_COLUMN / 2.0
            && card.rect.bottom() > board.body.top() + size::PADDING
        {
            common::badges(ui, panel, board.file.path(), id, card.rect.expand2(vec2(0.0, 3.0)));
        }
        self.options(ui, panel, board, card);
        // A choice holds its own phase, so it cannot be stretched.
        for edge in [Edge::First, Edge::Last].into_iter().filter(|_| card.action.choice().is_none())
        {
            let x = if edge == Edge::First { card.rect.left() } else { card.rect.right() };
            let rect = Rect::from_center_size(
                pos2(x, card.rect.center().y),
                vec2(size::HANDLE, card.rect.height()),
            );
            let handle = ui
                .interact(rect, response.id.with(("edge", edge)), Sense::DRAG)
                .on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
            widgets::name(&handle, || {
                format!("{} of {}", if edge == Edge::First { "Start" } else { "End" }, label())
            });
            self.drag.begin(&handle, |_| Dragged::Edge { card: id.to_owned(), edge });
            if edge == Edge::Last && (response.hovered() || handle.hovered()) {
                painter.vline(
                    x - 4.0,
                    card.rect.y_range().shrink(card.rect.height() * 0.3),
                    (2.0, panel.colours.muted),
                );
            }
        }
        if !response.hovered() {
            return;
        }
        let header_lines = [
            (card.lines == 0).then(|| face.caption(panel)),
            parenthetical(card.action),
            is_cut_short.then(|| content.body.clone()),
            Some(board.file.item_name(id)).filter(|name| *name != ids::display_name(id)),
            card.action.when().as_ref().map(|when| format!("Only if {when}")),
            face.is_asked_about().then(|| format!("A condition refers to this action as {id}")),
        ];
        let header_lines: Vec<_> = header_lines.into_iter().flatten().collect();
        if let Some(problem) = board.problem(id) {
            widgets::prose_tooltip(response.clone(), &problem.message);
        }
        if !header_lines.is_empty() {
            response.on_hover_text(header_lines.join("\n"));
        }
    }
}

struct CardPainter<'a> {
    board: &'a BoardFrame<'a>,
    card: &'a Card<'a>,
    content: &'a CardContent,
    is_selected: bool,
    is_hovered: bool,
}

impl CardPainter<'_> {
    /// Says whether the card was too small for its text.
    fn paint(&self, ui: &Ui, painter: &Painter, panel: &PanelContext<'_>) -> bool {
        let (Card { action, rect, lines, .. }, colours) = (self.card, panel.colours);
        let status = self.status();
        let strength = if matches!(status, ActionStatus::Done(_)) { 0.6 } else { 1.0 };
        let accent = self.content.colour.gamma_multiply(strength);
        painter.rect(
            *rect,
            size::RADIUS,
            if self.is_hovered { colours.hover } else { colours.card },
            (1.0, colours.line),
            StrokeKind::Inside,
        );
        painter.rect_filled(
            Rect::from_min_size(rect.min + vec2(0.0, 3.0), vec2(3.0, rect.height() - 6.0)),
            1.5,
            accent,
        );
        let problem = self
            .board
            .problem(action.id().as_str())
            .map(|problem| widgets::severity(colours, problem));
        if let Some(outline) =
            self.is_selected.then_some(colours.text).or(problem.map(|(_, colour)| colour))
        {
            painter.rect_stroke(*rect, size::RADIUS, (1.5, outline), StrokeKind::Middle);
        }
        // The words of a long span stay in sight while its start scrolls under the headers.
        let left = (rect.left().max(self.board.body.left()) + INSET + 2.0)
            .min(rect.right() - size::LABEL_COLUMN)
            .max(rect.left() + INSET + 2.0);
        let width = rect.right() - left - 4.0;
        if let ActionStatus::Running { fraction, .. } = status {
            let lift = if *lines == 0 { 0.0 } else { 2.5 };
            let track = Rect::from_min_max(
                rect.left_bottom() + vec2(INSET, -2.5 - lift),
                rect.right_bottom() - vec2(INSET, lift),
            );
            painter.rect_filled(track, 1.0, colours.line);
            painter.rect_filled(
                track.with_max_x(track.lerp_inside(vec2(fraction.clamp(0.0, 1.0) as f32, 0.0)).x),
                1.0,
                colours.accent,
            );
        }
        let mark = problem
            .or(action.when().as_ref().map(|_| (icons::GIT_BRANCH, colours.code)))
            .or(self.is_asked_about().then_some((icons::FLAG, colours.code)));
        if let Some((glyph, colour)) = mark {
            painter.text(
                rect.right_top() + vec2(-4.0, if *lines == 0 { 2.0 } else { 3.0 }),
                Align2::RIGHT_TOP,
                glyph,
                font::icon(),
                colour,
            );
        }
        let ink = if matches!(status, ActionStatus::Blocked(_)) { colours.warning } else { accent };
        let room = width - if mark.is_some() { size::CARD_LINE } else { 0.0 };
        if *lines == 0 {
            let middle = rect.center().y;
            let words = painter
                .text(
                    pos2(left - 2.0, middle),
                    Align2::LEFT_CENTER,
                    self.content.icon,
                    font::icon(),
                    ink,
                )
                .right()
                + 4.0;
            let colour = colours.text.gamma_multiply(strength);
            let text = widgets::fitted(
                ui,
                &self.content.body,
                font::small(),
                colour,
                left + room - words,
                1,
            );
            painter.galley(pos2(words, middle - text.size().y / 2.0), text.clone(), accent);
            return text.elided;
        }
        painter.galley(
            pos2(left, rect.top() + 5.0),
            widgets::fitted(ui, self.caption(panel), font::caption(), ink, room, 1),
            ink,
        );
        // The options paint themselves.
        if action.choice().is_some() {
            return false;
        }
        let text = widgets::fitted(
            ui,
            &self.content.body,
            font::body(),
            colours.text.gamma_multiply(strength),
            width,
            *lines,
        );
        let mut top = rect.top() + size::CARD_CAPTION - 1.0;
        if let Some(note) = parenthetical(action) {
            let ink = colours.muted.gamma_multiply(strength);
            let note = widgets::fitted(ui, note, font::small(), ink, width, 1);
            painter.galley(pos2(left, top + 1.0), note, ink);
            top += size::CARD_LINE;
        }
        painter.galley(pos2(left, top), text.clone(), accent);
        if let Some(recording) = action.audio().as_ref().and_then(|audio| panel.recording(audio)) {
            let foot = rect.bottom() - size::GAP;
            let strip = Rect::from_x_y_ranges(
                left..=left + width - 4.0,
                foot - size::WAVEFORM + 2.0..=foot,
            );
            common::waveform(painter, recording, strip, accent.gamma_multiply(0.8));
        }
        text.elided
    }

    fn is_asked_about(&self) -> bool {
        let own = (Some(self.board.file.id()), self.card.action.id().as_str());
        let mut symbols = self.board.file.uses().iter().map(|used| &used.symbol);
        symbols.any(|symbol| symbol.kind == Kind::Action && symbol.split() == own)
    }

    fn status(&self) -> ActionStatus {
        let id = self.card.action.id().as_str();
        self.board.report.map_or(ActionStatus::Ahead, |report| report.action(id))
    }

    fn caption(&self, panel: &PanelContext<'_>) -> String {
        let status = self.status();
        match self.state_in_words(panel, status) {
            Some(state) if matches!(status, ActionStatus::Blocked(_)) => state,
            Some(state) => format!("{} · {state}", self.content.verb),
            None => self.content.caption(),
        }
    }

    fn state_in_words(&self, panel: &PanelContext<'_>, status: ActionStatus) -> Option<String> {
        let time = |left: Ticks| format!("{:.1} s", left.seconds().0);
        Some(match status {
            ActionStatus::Ahead | ActionStatus::Done(ActionOutcome::Completed) => return None,
            ActionStatus::Delayed(left) => format!("in {}", time(left)),
            ActionStatus::Queued => "queued".to_owned(),
            ActionStatus::Offered(None) => "waiting for the player".to_owned(),
            ActionStatus::Offered(Some(left)) => format!("{} left to pick", time(left)),
            ActionStatus::Ongoing => "now".to_owned(),
            ActionStatus::Running { remaining, .. } if remaining.distance.0 > 0.0 => {
                format!("{:.1} m to go", remaining.distance.0)
            }
            ActionStatus::Running { remaining, .. } => format!("{} left", time(remaining.time)),
            ActionStatus::Blocked(obstacle) => {
                format!(
                    "Stuck: {}",
                    Narrator(panel.project).obstacle(obstacle, panel.playback?.run().program())
                )
            }
            ActionStatus::Done(ActionOutcome::CutOff) => "cut off".to_owned(),
            ActionStatus::Done(ActionOutcome::PassedOver) => "skipped".to_owned(),
            ActionStatus::Done(ActionOutcome::Absent) => "actor missing".to_owned(),
        })
    }
}
