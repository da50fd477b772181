//! The text of a file that has no other view: a script, a sheet, or a definition that is broken.

use egui::{Frame, Id, Ui};
use greenroom_model::{Edit, FilePath, ProjectFile};
use greenroom_ops::ChangeSet;

use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::FocusRequest;
use crate::editor::widgets;

const PROBLEMS_SHOWN: usize = 3;

pub fn id(file: &FilePath) -> Id {
    Id::new(("source", file))
}

pub fn show(ui: &mut Ui, panel: &mut PanelContext<'_>, file: &ProjectFile, id: Id) {
    let (path, colours) = (file.path(), panel.colours);
    let problems: Vec<_> = panel.problems_in(file).collect();
    ui.weak(path.as_str());
    // Problems go below the text, which would otherwise jump as it is typed.
    egui::Panel::bottom(id.with("problems"))
        .frame(Frame::NONE)
        .resizable(false)
        .show_separator_line(false)
        .show(ui, |ui| {
            for problem in problems.iter().take(PROBLEMS_SHOWN) {
                ui.horizontal_top(|ui| {
                    ui.weak(format!("Line {}", problem.position.line));
                    widgets::problem(ui, colours, problem);
                });
            }
        });
    let Some(document) = file.document() else { return };
    let is_wanted = |_: &_| {
        panel.selection.file() == Some(path) && panel.take_focus_request(&FocusRequest::Show)
    };
    let go_to = problems.first().map(|problem| problem.position).filter(is_wanted);
    let field = widgets::SourceField { id, file: path, document, problems: &problems };
    let typed = widgets::scroll_area().id_salt(id).show(ui, |ui| field.show(ui, go_to)).inner;
    if let Some(document) = typed {
        let edit = Edit::Write { file: path.clone(), document };
        panel.change_by(id, ChangeSet::new("Edit text", vec![edit]));
    }
}
