//! Adds triggers, and lists those of an actor, a marker or a region.

use egui::{Button, RichText, ScrollArea, Ui};
use greenroom_model::definitions::Trigger;
use greenroom_model::schema::Form;
use greenroom_model::{Address, FileKind, FilePath, Symbol};
use greenroom_ops::{order, triggers};

use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::Request;
use crate::editor::theme::size;
use crate::editor::widgets;

/// A thing on a map that can set a trigger off, and the usual event for it.
pub struct TriggerSource {
    map: FilePath,
    thing: Symbol,
    event: &'static Form,
}

impl TriggerSource {
    pub fn at(panel: &PanelContext<'_>, item: &Address) -> Option<Self> {
        let thing = panel.project.symbol_at(item)?;
        Some(Self { map: item.file.clone(), event: triggers::usual_event(&thing)?, thing })
    }

    /// The label of the button that adds a trigger, such as "Add a Talk trigger".
    fn label(&self) -> String {
        let article = if self.event.name.starts_with(['A', 'E', 'I', 'O']) { "an" } else { "a" };
        format!("Add {article} {} trigger", self.event.name)
    }

    /// Shows the entry of a context menu that adds a trigger.
    pub fn submenu(&self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        ui.menu_button(self.label(), |ui| self.holders(ui, panel));
    }

    /// Shows a link to each of the thing's triggers, and a button that adds one.
    pub fn section(&self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        ui.add_space(size::GAP);
        ui.label(widgets::caption("Triggers"));
        for trigger in triggers::set_off_by(panel.project, &self.thing) {
            let file = panel.project.file(&trigger.file);
            let Some((file, id)) = file.zip(trigger.path.item.as_deref()) else { continue };
            let name = file.item_name(id);
            let link =
                Button::new(name.as_str()).right_text(RichText::new(file.name()).small().weak());
            let link = link.truncate().frame_when_inactive(false);
            let link = ui.add_sized([ui.available_width(), size::ROW], link);
            widgets::name(&link, || format!("Inspect {name}"));
            if link.clicked() {
                panel.request(Request::Reveal(trigger));
            }
        }
        widgets::menu_button(ui, &self.label(), |ui| self.holders(ui, panel));
    }

    /// Lists the files that could hold the new trigger: the thing's map, and each quest.
    fn holders(&self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        let quests = order::files(panel.project.files_of(FileKind::Quest)).into_iter();
        let quests = quests.map(|quest| (format!("While “{}” runs", quest.name()), quest.path()));
        ScrollArea::vertical().max_height(size::POPUP_LIST).show(ui, |ui| {
            for (label, file) in [("Always".to_owned(), &self.map)].into_iter().chain(quests) {
                if ui.button(label).clicked() {
                    add_trigger(panel, file, self.event, Some(&self.thing));
                }
            }
        });
    }
}

/// Adds a trigger, and gives the keyboard to the first thing that it lacks: what sets it off, or
/// else its commands.
pub fn add_trigger(
    panel: &mut PanelContext<'_>,
    file: &FilePath,
    event: &Form,
    target: Option<&Symbol>,
) {
    let change = triggers::add(panel.project, file, event, target, panel.id_suffixes);
    panel.change_and_fill_in(change, |trigger| match target {
        Some(_) => trigger.field(Trigger::RUN),
        None => triggers::target_of(trigger),
    });
}
