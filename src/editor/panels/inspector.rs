//! The fields of what is selected. The schema says what they are, so it knows no kind by name.

mod collections;
mod form;
mod optional;
mod references;
mod values;
mod verdict;

use egui::{Align, Frame, Layout, RichText, Ui};
use egui_phosphor::regular as icons;
use greenroom_model::document::Path;
use greenroom_model::{Address, ProjectFile};

use crate::editor::command::Command;
use crate::editor::theme::{font, size};
use crate::editor::view::{Request, View};
use crate::editor::widgets::Tip;
use crate::editor::{compose, widgets, wording};

pub fn show(ui: &mut Ui, view: &mut View<'_>) {
    let subject = view.selection.subject().map(|subject| subject.owner());
    let Some((subject, file)) =
        subject.and_then(|subject| Some((subject.clone(), view.project.file(&subject.file)?)))
    else {
        return widgets::hint(ui, "Select a card, a phase, a role or a file, and change it here.");
    };
    widgets::scrolled_for(ui, &subject, |ui| {
        Frame::NONE.inner_margin(size::PADDING).show(ui, |ui| {
            let node = compose::node(view.project, &subject).filter(|_| compose::is_decoded(file));
            let form = node
                .zip(view.project.shape_at(&subject))
                .and_then(|(node, shape)| shape.form(node.name()));
            let Some(form) = form else {
                ui.heading(file.name());
                ui.weak(file.path().as_str());
                for problem in view.problems_in(file) {
                    widgets::problem(ui, view.colours, problem);
                }
                return;
            };
            trail(ui, view, file, &subject);
            title(ui, view, &subject, form.name);
            if view.selection.items().len() > 1 {
                let count = view.selection.items().len();
                ui.label(
                    RichText::new(format!(
                        "{count} are selected. Choices and numbers change in all that have them."
                    ))
                    .small()
                    .weak(),
                );
            }
            verdict::show(ui, view, file.path());
            ui.add_space(size::GAP);
            form::record(ui, view, &subject, node, form, form::Detail::Full);
            optional::cancel_on_escape(ui, view);
        });
    });
}

/// Links to all that holds the item.
fn trail(ui: &mut Ui, view: &mut View<'_>, file: &ProjectFile, subject: &Address) {
    let outward =
        std::iter::successors(compose::node(view.project, subject), |node| node.parent()).skip(1);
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
                view.request(Request::Reveal(Address { file: subject.file.clone(), path }));
            }
        }
    });
}

fn title(ui: &mut Ui, view: &mut View<'_>, subject: &Address, kind: &str) {
    ui.horizontal(|ui| {
        ui.heading(wording::variant(kind));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if widgets::icon_button(ui, icons::MAGNIFYING_GLASS, Command::FindUses.label())
                .clicked()
            {
                view.request(Request::Command(Command::FindUses));
            }
            let id = RichText::new(subject.path.item.as_deref().unwrap_or(subject.file.id()));
            let id = egui::Label::new(id.font(font::code()).color(view.colours.faint));
            let id = widgets::cut_label(ui, id.sense(egui::Sense::CLICK));
            if id
                .tip("Its id, by which conditions and the game name it. Click to change it.")
                .clicked()
            {
                view.request(Request::Command(Command::ChangeId));
            }
        });
    });
}
