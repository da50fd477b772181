//! Rewrites a screenplay that is being pasted, before the field takes it.

use egui::{Event, Id, Ui};
use greenroom_ops::script;

use super::typing;

/// Turns a pasted screenplay into rows of their own. A paste that is refused does not reach the
/// field.
pub fn convert_screenplay(ui: &Ui, id: Id, text: &str, names: &[String]) -> Result<(), String> {
    let is_paste = |event: &Event| matches!(event, Event::Paste(_));
    if !ui.memory(|own| own.has_focus(id)) || !ui.input(|input| input.events.iter().any(is_paste)) {
        return Ok(());
    }
    let selection = typing::selection(ui, id, text).unwrap_or_default();
    let (before, after) = (&text[..selection.start], &text[selection.end..]);
    let start = if before.is_empty() || before.ends_with('\n') { "" } else { "\n" };
    let end = if after.is_empty() || after.starts_with('\n') { "" } else { "\n" };
    let mut outcome = Ok(());
    ui.input_mut(|input| {
        input.events.retain_mut(|event| {
            let Event::Paste(pasted) = event else { return true };
            match script::rows_of_screenplay(pasted, names) {
                Ok(Some(rows)) => *pasted = format!("{start}{rows}{end}"),
                Ok(None) => {}
                Err(reason) => outcome = Err(reason),
            }
            outcome.is_ok()
        })
    });
    outcome
}
