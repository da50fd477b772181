//! Asks what to call the take that a run is kept as.

use egui::{Key, TextEdit, Ui};
use greenroom_model::{FileKind, Project};
use greenroom_ops as ops;

use super::dialog::{DialogAnswer, buttons};
use crate::editor::state::request::Request;
use crate::editor::theme::size;
use crate::editor::widgets;

/// The dialog that names a new take.
pub struct TakePrompt {
    name: String,
    is_fresh: bool,
}

impl TakePrompt {
    pub fn new(suggestion: String) -> Self {
        Self { name: suggestion, is_fresh: true }
    }

    pub fn show(&mut self, ui: &mut Ui, project: &Project) -> Option<DialogAnswer> {
        ui.heading("Save this run as a take");
        let id = egui::Id::new("take name");
        widgets::focus_once(ui, id, &self.name, &mut self.is_fresh);
        let field = TextEdit::singleline(&mut self.name).id(id).return_key(None);
        let field = ui.add(
            field.hint_text("What does it show?").margin(size::GAP).desired_width(f32::INFINITY),
        );
        widgets::name_field(&field, "Name of the take");
        let name = Some(self.name.trim()).filter(|name| !name.is_empty());
        ui.weak(match name {
            Some(name) => {
                format!(
                    "The take will be saved as {}.",
                    ops::unused_file_path(project, FileKind::Take, name)
                )
            }
            None => "Enter a name.".to_owned(),
        });
        let keep = || name.map(|name| DialogAnswer::Request(Request::SaveTake(name.to_owned())));
        let is_entered = field.has_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        buttons(ui, [("Save take", keep()), ("Cancel", Some(DialogAnswer::Dismiss))])
            .or_else(|| keep().filter(|_| is_entered))
    }
}
