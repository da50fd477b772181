//! The fields of what is selected. The schema says what they are.

mod collections;
mod easing;
mod fields;
mod form;
mod functions;
mod optional;
mod references;
pub mod senses;
mod take_status;
mod values;

use egui::{Align, Frame, Layout, RichText, Ui};
use egui_phosphor::regular as icons;
use greenroom_model::document::Path;
use greenroom_model::{Address, Kind, ProjectFile};
use greenroom_ops as ops;

use crate::editor::command::Command;

use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::Request;
use crate::editor::theme::{font, size};
use crate::editor::views::common::TriggerSource;
use crate::editor::views::common::review::ReviewControls;
use crate::editor::widgets;

pub fn show(ui: &mut Ui, panel: &mut PanelContext<'_>, review: &mut ReviewControls) {
    let subject = panel.selection.subject().map(|subject| subject.owner());
    let Some((subject, file)) =
        subject.and_then(|subject| Some((subject.clone(), panel.project.file(&subject.file)?)))
    else {
        return widgets::hint(ui, "Select a card, a phase, a role or a file, and change it here.");
    };
    widgets::scroll_area().id_salt(&subject).show(ui, |ui| {
        Frame::NONE.inner_margin(size::PADDING).show(ui, |ui| {
            let node = ops::node(panel.project, &subject).filter(|_| ops::has_definition(file));
            let form = node
                .zip(panel.project.shape_at(&subject))
                .and_then(|(node, shape)| shape.form(node.name()));
            let Some(form) = form else {
                ui.heading(file.name());
                ui.weak(file.path().as_str());
                for problem in panel.problems_in(file) {
                    widgets::problem(ui, panel.colours, problem);
                }
                return;
            };
            trail(ui, panel, file, &subject);
            title(ui, panel, &subject, form.label);
            if panel.selection.items().len() > 1 {
                let count = panel.selection.items().len();
                ui.label(
                    RichText::new(format!(
                        "{count} are selected. Choices and numbers change in all that have them."
                    ))
                    .small()
                    .weak(),
                );
            }
            take_status::show(ui, panel, file.path());
            // A stage has these controls only once it has a journal entry. They come after its
            // fields, which would otherwise move while the entry is typed.
            let reviewable = ops::review::reviewable(panel.project, panel.selection.items());
            let is_stage = form.item_kind() == Some(Kind::Stage);
            if !is_stage {
                review.show(ui, panel, &reviewable);
            }
            if let Some(function) = functions::at(panel.project, &subject) {
                functions::usage(ui, panel, function);
            }
            ui.add_space(size::GAP);
            // The graph comes first, since a drag of its handles adds fields to the form.
            easing::show(ui, panel, &subject);
            form::record(ui, panel, &subject, node, form, fields::Detail::Full);
            if is_stage {
                review.show(ui, panel, &reviewable);
            }
            if let Some(source) = TriggerSource::at(panel, &subject) {
                source.section(ui, panel);
            }
            optional::cancel_on_escape(ui, panel);
        });
    });
}

/// Shows links to the items and the file that contain the item.
fn trail(ui: &mut Ui, panel: &mut PanelContext<'_>, file: &ProjectFile, subject: &Address) {
    let outward =
        std::iter::successors(ops::node(panel.project, subject), |node| node.parent()).skip(1);
    let holders: Vec<_> = outward
        .filter(|node| node.parent().is_none() || node.item_key().is_some())
        .map(Path::of)
        .collect();
    if holders.is_empty() {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().interact_size.y = 0.0;
        for path in holders.into_iter().rev() {
            let name = path.item.as_deref().map_or_else(|| file.name(), |id| file.item_name(id));
            let link = ui.link(RichText::new(format!("{name} ›")).small().weak());
            widgets::name(&link, || format!("Go up to {name}"));
            if link.clicked() {
                panel.request(Request::Reveal(Address { file: subject.file.clone(), path }));
            }
        }
    });
}

fn title(ui: &mut Ui, panel: &mut PanelContext<'_>, subject: &Address, kind: &str) {
    ui.horizontal(|ui| {
        ui.heading(kind);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if widgets::icon_button(ui, icons::MAGNIFYING_GLASS, Command::FindUses.label())
                .clicked()
            {
                panel.request(Request::Command(Command::FindUses));
            }
            let id = RichText::new(subject.path.item.as_deref().unwrap_or(subject.file.id()));
            let id = egui::Label::new(id.font(font::code()).color(panel.colours.faint));
            let id = ui.add(id.sense(egui::Sense::CLICK).truncate());
            if id
                .on_hover_text("The id that conditions and your game use. Click to change it.")
                .clicked()
            {
                panel.request(Request::Command(Command::ChangeId));
            }
        });
    });
}
