//! Says who sets a variable and who reads it.

use std::collections::HashMap;
use std::sync::Arc;

use egui::{Align, Button, Context, Layout, RichText, Ui};
use egui_phosphor::regular as icons;
use greenroom_model::definitions::Manifest;
use greenroom_model::{Address, FileKind, Project};
use greenroom_ops::variables::{self, VariableUses};

use crate::editor::job::Derived;
use crate::editor::labels;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::Request;
use crate::editor::theme::{font, size};
use crate::editor::widgets;

/// The width of the words before each place.
const VERB_COLUMN: f32 = 80.0;

/// The uses of all variables, which a background job finds.
#[derive(Default)]
pub struct Uses {
    found: Derived<HashMap<Arc<str>, VariableUses>>,
    /// The variable whose places are listed.
    open: Option<String>,
}

impl Uses {
    pub fn update(&mut self, ctx: &Context, project: &Project) {
        self.found.update(ctx, project, || |project: &Project| Some(variables::uses(project)));
    }

    fn of_the_open(&self) -> Option<&VariableUses> {
        self.found.get()?.get(self.open.as_deref()?)
    }

    /// The position of the open variable, and the number of its places.
    pub fn open_rows(&self, manifest: &Manifest) -> (usize, usize) {
        let position = self.open.as_deref().and_then(|id| manifest.variables.get_index_of(id));
        let count = self.of_the_open().map(|uses| uses.setters.len() + uses.readers.len());
        position.zip(count).unwrap_or_default()
    }

    /// Shows the row that counts a variable's uses, and says whether the game sets it.
    pub fn summary(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        manifest: &Manifest,
        id: &str,
    ) {
        let mut by_game = manifest.set_by_game.iter().any(|own| own.as_str() == id);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            // The scroll bar lies over the end of the row.
            ui.add_space(size::PADDING);
            ui.style_mut().override_font_id = Some(font::small());
            let toggle = widgets::checkbox(ui, &mut by_game, "Set by the game");
            widgets::name_field(&toggle, &format!("{id} is set by the game"));
            let help = "Your game sets this variable, so the project does not have to.";
            if toggle.on_hover_text(help).changed() {
                panel.change(variables::set_by_game(manifest, id, by_game));
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                self.counts(ui, panel, id, by_game)
            });
        });
    }

    fn counts(&mut self, ui: &mut Ui, panel: &PanelContext<'_>, id: &str, by_game: bool) {
        let Some(found) = self.found.get() else { return };
        let (none, colours) = (VariableUses::default(), panel.colours);
        let VariableUses { setters, readers } = found.get(id).unwrap_or(&none);
        let is_take = |place: &Address| place.file.kind() == FileKind::Take;
        let set = match setters.len() {
            0 if by_game => Ok("The game sets it".to_owned()),
            0 => Err("Nothing sets it"),
            _ if !by_game && setters.iter().all(is_take) => Err("Only takes set it"),
            count => Ok(format!("Set in {}", labels::counted(count, "place"))),
        };
        let read = match readers.len() {
            0 => Err("nothing reads it"),
            _ if readers.iter().all(is_take) => Err("only takes read it"),
            count => Ok(format!("read in {}", labels::counted(count, "place"))),
        };
        let ink = if set.is_ok() && read.is_ok() { colours.muted } else { colours.warning };
        let words = [set, read].map(|part| part.unwrap_or_else(str::to_owned)).join(", ");
        let (text, is_open) = (RichText::new(&words).color(ink), self.open.as_deref() == Some(id));
        if setters.is_empty() && readers.is_empty() {
            ui.add_space(ui.spacing().button_padding.x);
            ui.add(egui::Label::new(text).truncate());
            return;
        }
        ui.style_mut().override_font_id = None;
        let caret = widgets::icon(if is_open { icons::CARET_DOWN } else { icons::CARET_RIGHT });
        let button = Button::new((caret.size(11.0).color(ink), text.font(font::small())));
        let button = ui.add(button.frame_when_inactive(false).truncate());
        widgets::name(&button, || format!("Uses of {id}"));
        widgets::describe(&button, || words.clone());
        if button.on_hover_text(format!("{words}. Click to list the places.")).clicked() {
            self.open = (!is_open).then(|| id.to_owned());
        }
    }

    /// Shows a link to one of the open variable's places. Those that set it come first.
    pub fn place(&self, ui: &mut Ui, panel: &mut PanelContext<'_>, position: usize) {
        let Some(VariableUses { setters, readers }) = self.of_the_open() else { return };
        let (verb, place) = match position.checked_sub(setters.len()) {
            None => ("Set by", setters.get(position)),
            Some(position) => ("Read by", readers.get(position)),
        };
        let Some(place) = place else { return };
        ui.horizontal(|ui| {
            let left = ui.cursor().left();
            ui.add_space(size::ROW);
            ui.label(RichText::new(verb).small().weak());
            ui.add_space((left + VERB_COLUMN - ui.cursor().left()).max(0.0));
            let location = labels::location(panel.project, place);
            let text = RichText::new(&location).small().color(panel.colours.speech);
            let link = ui.add(Button::new(text).frame_when_inactive(false).truncate());
            widgets::name(&link, || format!("{verb} {location}"));
            if link.on_hover_text(&location).clicked() {
                panel.request(Request::Reveal(place.clone()));
            }
        });
    }
}
