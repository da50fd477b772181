//! Sorts a frame's keys into commands, and those that are left for the fields.

use egui::{Context, Event, Key, Modifiers};

use super::Editor;
use crate::editor::command::{Command, Typing};
use crate::editor::state::request::Request;
use crate::editor::widgets;

const NUMBER_KEYS: [Key; 9] = {
    use Key::{Num1, Num2, Num3, Num4, Num5, Num6, Num7, Num8, Num9};
    [Num1, Num2, Num3, Num4, Num5, Num6, Num7, Num8, Num9]
};

impl Editor {
    pub(super) fn read_keys(&mut self, ctx: &Context) -> Vec<Request> {
        widgets::focus::track_input_device(ctx);
        widgets::track_popups(ctx);
        let typing = widgets::typing_target(ctx);
        self.defer_typed_ahead(ctx, typing);
        let mut requests = Vec::new();
        if self.closing.intercept(ctx) {
            requests.push(Request::Command(Command::Quit));
        }
        if self.dialog.is_none() {
            requests.extend(Command::take_pressed(ctx, typing).into_iter().map(Request::Command));
            if matches!(typing, Typing::Nobody | Typing::Letters) {
                requests.extend(self.take_number_key(ctx));
            }
            let pasted = |event: &Event| {
                if let Event::Paste(text) = event {
                    Some(Request::Paste(text.clone()))
                } else {
                    None
                }
            };
            if matches!(typing, Typing::Nobody | Typing::Letters | Typing::Menu) {
                ctx.input(|input| requests.extend(input.events.iter().filter_map(pasted)));
            }
        }
        if typing == Typing::Menu {
            // A space between typed words must not choose the entry that has the focus.
            ctx.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Space));
        }
        if typing == Typing::Draft && !requests.is_empty() {
            ctx.memory_mut(|memory| memory.stop_text_input());
        }
        requests
    }

    /// Takes a number key as a pick while a choice is on offer, whichever view has the focus.
    fn take_number_key(&self, ctx: &Context) -> Option<Request> {
        let is_down = |key: &Key| ctx.input(|input| input.key_pressed(*key));
        let (key, number) = NUMBER_KEYS.into_iter().zip(1..).find(|(key, _)| is_down(key))?;
        let pick = self.session.numbered_option(number)?;
        // An empty cell of the board would start a line with the digit.
        ctx.input_mut(|input| input.events.retain(|event| !matches!(event, Event::Text(_))));
        widgets::takes_fresh_key(ctx, key)
            .then(|| pick.map_or_else(Request::Refuse, Request::Answer))
    }

    /// Holds back the keys that follow a key that opens a field. A slow frame may have both.
    fn defer_typed_ahead(&mut self, ctx: &Context, typing: Typing) {
        let opens_a_field = |event: &Event| match event {
            Event::Key { key: Key::Enter, pressed: true, .. } => true,
            Event::Text(_) => typing == Typing::Letters,
            _ => false,
        };
        let is_typed =
            |event: &Event| matches!(event, Event::Key { .. } | Event::Text(_) | Event::Ime(_));
        ctx.input_mut(|input| {
            input.events.splice(..0, self.typed_ahead.drain(..));
            if let Some(last) = input.events.iter().position(opens_a_field) {
                self.typed_ahead
                    .extend(input.events.extract_if(last + 1.., |event| is_typed(event)));
            }
        });
        if !self.typed_ahead.is_empty() {
            ctx.request_repaint();
        }
    }
}
