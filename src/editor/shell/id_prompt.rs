//! Asks for a new id, and says why one will not do.

use egui::{Key, TextEdit, Ui};
use greenroom_model::{Address, Project};
use greenroom_ops as ops;

use super::dialog::{DialogAnswer, buttons};
use crate::editor::state::request::Request;
use crate::editor::theme::{self, font, size};
use crate::editor::{labels, widgets};

/// The dialog that changes an item's id.
pub struct IdPrompt {
    item: Address,
    title: String,
    uses: usize,
    typed: String,
    error: Option<String>,
    is_fresh: bool,
}

impl IdPrompt {
    pub fn new(project: &Project, item: Address) -> Option<Self> {
        let symbol = project.symbol_at(&item)?;
        let files = project.files().flat_map(|file| file.uses());
        Some(Self {
            title: format!(
                "Change the id of the {} {}",
                symbol.kind.noun(),
                project.name_of(&symbol)
            ),
            uses: files.filter(|used| used.symbol == symbol).count(),
            typed: symbol.split().1.to_owned(),
            error: None,
            is_fresh: true,
            item,
        })
    }

    pub fn show(&mut self, ui: &mut Ui, project: &Project) -> Option<DialogAnswer> {
        ui.heading(&self.title);
        ui.weak(match self.uses {
            0 => {
                "Nothing else in the project uses this id, though your game's code may.".to_owned()
            }
            uses => format!(
                "The id is used in {}, and changes there too. Your game's own code is not updated.",
                labels::counted(uses, "place")
            ),
        });
        let id = egui::Id::new("new id");
        widgets::focus_once(ui, id, &self.typed, &mut self.is_fresh);
        let field =
            TextEdit::singleline(&mut self.typed).id(id).font(font::code()).return_key(None);
        let field = ui.add(field.margin(size::GAP).desired_width(f32::INFINITY));
        widgets::name_field(&field, "New id");
        self.error.take_if(|_| field.changed());
        if let Some(error) = &self.error {
            widgets::prose_label(ui, theme::colours(ui.ctx()).error, error);
        }
        let is_entered = field.has_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        let answer =
            buttons(ui, [("Change id", DialogAnswer::Confirm), ("Cancel", DialogAnswer::Dismiss)]);
        if !is_entered && !matches!(answer, Some(DialogAnswer::Confirm)) {
            return answer;
        }
        let change = ops::change_id(project, &self.item, self.typed.trim());
        self.error = change.as_ref().err().cloned();
        change.ok().map(|change| DialogAnswer::Request(Request::Apply(change)))
    }
}
