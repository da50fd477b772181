//! A field for the small language, with colours, completion and faults marked in place.

use egui::text::{CCursor, CCursorRange, LayoutJob};
use egui::{
    Area, Button, Frame, Id, Key, KeyboardShortcut, Modifiers, Order, Response, RichText, Stroke,
    TextBuffer, TextEdit, TextFormat, Ui,
};
use greenroom_model::Scope;
use greenroom_model::document::Span;
use greenroom_model::language::{self, TokenKind};
use greenroom_model::schema::CodeKind;

use super::completion::{Completion, complete};
use super::name;
use crate::editor::theme::{Colours, font, size};

/// A text field for a condition or a fragment.
pub struct CodeField<'a> {
    pub id: Id,
    /// `None` takes both a value and statements, as the console does.
    pub kind: Option<CodeKind>,
    pub scope: Scope<'a>,
    pub colours: &'a Colours,
    pub hint: &'a str,
}

/// The list of suggestions, while it is open.
#[derive(Clone, Copy, Default)]
struct SuggestionList {
    current: usize,
    /// Whether the user has moved in the list, after which Enter accepts the suggestion.
    is_browsed: bool,
    /// Whether the pointer is over the list, in which case a loss of focus may be a click on it.
    is_hovered: bool,
}

impl<'a> CodeField<'a> {
    /// Returns the field's response, and whether Enter was pressed on what it holds.
    pub fn show(&self, ui: &mut Ui, text: &mut String) -> (Response, bool) {
        let has_focus = ui.memory(|memory| memory.has_focus(self.id));
        let mut list_state = ui
            .data(|data| data.get_temp::<SuggestionList>(self.id))
            .filter(|list_state| has_focus || list_state.is_hovered);
        let completion = list_state.map(|_| self.completion(ui, text)).unwrap_or_default();
        let pressed = |key| {
            has_focus
                && ui.input_mut(|input| {
                    !input.modifiers.shift && input.consume_key(Modifiers::NONE, key)
                })
        };
        let (count, mut is_completed) = (completion.suggestions.len(), false);
        if let Some(open) = list_state.as_mut().filter(|_| count > 0) {
            let (up, down) = (pressed(Key::ArrowUp), pressed(Key::ArrowDown));
            open.current = (open.current + count + usize::from(down) - usize::from(up)) % count;
            open.is_browsed |= up || down;
            if pressed(Key::Tab)
                || ((open.is_browsed || !completion.word.is_empty()) && pressed(Key::Enter))
            {
                is_completed = self.accept(ui, text, &completion, open.current);
            }
        }
        let is_entered = pressed(Key::Enter);
        let mut layouter = |ui: &Ui, buffer: &dyn TextBuffer, width: f32| {
            ui.painter().layout_job(self.highlight(buffer.as_str(), width))
        };
        let field = TextEdit::multiline(text)
            .id(self.id)
            .font(font::code())
            .desired_rows(1)
            .desired_width(f32::INFINITY);
        let field = field.hint_text(self.hint).margin(egui::vec2(size::GAP, 5.0));
        let field = field
            .return_key(KeyboardShortcut::new(Modifiers::SHIFT, Key::Enter))
            .lock_focus(count > 0);
        let shown = ui.scope(|ui| {
            // The hint is fainter than other hints, so that "never" is not taken for code.
            ui.visuals_mut().weak_text_color = Some(self.colours.faint);
            ui.add(field.layouter(&mut layouter))
        });
        let mut response = shown.inner;
        if let Some(open) = &mut list_state
            && let Some(position) = self.list(ui, &response, &completion, open)
        {
            is_completed = self.accept(ui, text, &completion, position);
        }
        if is_completed {
            response.mark_changed();
        }
        if response.changed() {
            list_state = Some(SuggestionList::default());
            ui.ctx().request_repaint();
        }
        ui.data_mut(|data| match list_state.filter(|_| !is_entered) {
            Some(list_state) => _ = data.insert_temp(self.id, list_state),
            None => data.remove::<SuggestionList>(self.id),
        });
        (response, is_entered)
    }

    fn completion(&self, ui: &Ui, text: &str) -> Completion<'a> {
        let range =
            TextEdit::load_state(ui.ctx(), self.id).and_then(|state| state.cursor.char_range());
        let cursor = range.and_then(|range| text.char_indices().nth(range.primary.index.into()));
        complete(text, cursor.map_or(text.len(), |(byte, _)| byte), self.kind, &self.scope)
    }

    fn accept(
        &self,
        ui: &Ui,
        text: &mut String,
        completion: &Completion<'_>,
        position: usize,
    ) -> bool {
        let new = &completion.suggestions[position].text;
        // Keys of this very frame may have changed the text under the suggestion.
        let Some(before) = text
            .get(..completion.word.start)
            .filter(|_| text.is_char_boundary(completion.word.end))
        else {
            return false;
        };
        let cursor = CCursor::new(before.chars().count() + new.chars().count());
        text.replace_range(completion.word.clone(), new);
        let mut state = TextEdit::load_state(ui.ctx(), self.id).unwrap_or_default();
        state.cursor.set_char_range(Some(CCursorRange::one(cursor)));
        state.store(ui.ctx(), self.id);
        ui.memory_mut(|memory| memory.request_focus(self.id));
        true
    }

    /// Shows the suggestions beside the field, and returns the one that was clicked.
    fn list(
        &self,
        ui: &Ui,
        field: &Response,
        completion: &Completion<'_>,
        list_state: &mut SuggestionList,
    ) -> Option<usize> {
        if completion.suggestions.is_empty() && completion.call.is_none() {
            list_state.is_hovered = false;
            return None;
        }
        let has_room_below =
            ui.ctx().content_rect().bottom() - field.rect.bottom() > size::POPUP_LIST;
        let (pivot, corner) = match has_room_below {
            true => (egui::Align2::LEFT_TOP, field.rect.left_bottom()),
            false => (egui::Align2::LEFT_BOTTOM, field.rect.left_top()),
        };
        let area = Area::new(self.id.with("suggestions"))
            .order(Order::Foreground)
            .pivot(pivot)
            .fixed_pos(corner);
        let mut clicked = None;
        let shown = area.show(ui.ctx(), |ui| {
            Frame::popup(ui.style()).show(ui, |ui| {
                ui.set_width(size::POPUP);
                ui.spacing_mut().item_spacing.y = 1.0;
                if let Some(call) = &completion.call {
                    ui.label(
                        RichText::new(&call.usage).font(font::code()).color(self.colours.speech),
                    );
                    if !call.help.is_empty() {
                        ui.label(RichText::new(call.help).small().weak());
                    }
                }
                for (position, suggestion) in completion.suggestions.iter().enumerate() {
                    let row = Button::selectable(
                        position == list_state.current,
                        RichText::new(&suggestion.label).font(font::code()),
                    );
                    let row =
                        row.right_text(RichText::new(&suggestion.detail).small().weak()).truncate();
                    let response = ui
                        .add(row.sense(egui::Sense::CLICK).min_size(egui::vec2(size::POPUP, 0.0)));
                    name(&response, || format!("Complete with {}", suggestion.label));
                    clicked = clicked.or(response.clicked().then_some(position));
                }
            })
        });
        list_state.is_hovered = shown.response.contains_pointer();
        clicked
    }

    fn highlight(&self, text: &str, width: f32) -> LayoutJob {
        let checked = self
            .kind
            .filter(|_| !text.is_empty())
            .map(|kind| language::check(kind, text, &self.scope).result);
        let faults = checked.and_then(Result::err).unwrap_or_default();
        let is_faulty = |span: Span| {
            faults.iter().any(|fault| fault.span.start < span.end && span.start < fault.span.end)
        };
        let (mut job, mut taken) = (LayoutJob::default(), 0);
        job.wrap.max_width = width;
        for token in language::tokens(text) {
            let colour = match token.kind {
                TokenKind::Name if text[token.span.end..].trim_start().starts_with('(') => {
                    self.colours.speech
                }
                TokenKind::Name => self.colours.code,
                TokenKind::Keyword => self.colours.movement,
                TokenKind::Number | TokenKind::Text | TokenKind::OpenText => self.colours.accent,
                TokenKind::Sign | TokenKind::Newline | TokenKind::Stray => self.colours.muted,
            };
            let underline = if is_faulty(token.span) {
                Stroke::new(1.5, self.colours.error)
            } else {
                Stroke::NONE
            };
            job.append(
                &text[taken..token.span.start],
                0.0,
                TextFormat::simple(font::code(), colour),
            );
            job.append(
                token.text,
                0.0,
                TextFormat { underline, ..TextFormat::simple(font::code(), colour) },
            );
            taken = token.span.end;
        }
        job.append(&text[taken..], 0.0, TextFormat::simple(font::code(), self.colours.text));
        job
    }
}
