//! The project's files, by kind.

use std::collections::HashSet;
use std::sync::Arc;

use egui::{
    Align, Align2, Layout, Rect, ScrollArea, Sense, StrokeKind, TextEdit, Ui, UiBuilder,
    WidgetInfo, WidgetType, vec2,
};
use egui_phosphor::regular as icons;
use greenroom_model::diff::DifferenceKind;
use greenroom_model::{Address, FileKind, FilePath, Project, ProjectFile};
use greenroom_ops as ops;
use greenroom_ops::DraftEnd;
use greenroom_ops::order;
use greenroom_rehearsal::TakeResult;

use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::playback::RunSource;
use crate::editor::state::request::{FocusRequest, Request};
use crate::editor::theme::{font, size};
use crate::editor::views::common;
use crate::editor::widgets::{self, Draft};

/// The Project view, which lists the files by kind.
#[derive(Default)]
pub struct ProjectTree {
    folded: HashSet<FileKind>,
    naming: Option<(FileKind, Draft)>,
    /// The files in the order of the list, and the project that they are from.
    sorted: (Project, Arc<[ProjectFile]>),
}

enum Row<'a> {
    Heading(FileKind),
    Naming,
    File(&'a ProjectFile),
}

impl ProjectTree {
    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        if !self.sorted.0.is_same(panel.project) {
            let listed = panel.project.files().filter(|file| !file.path().kind().is_asset());
            self.sorted =
                (panel.project.clone(), order::files(listed).into_iter().cloned().collect());
        }
        let sorted = self.sorted.1.clone();
        let mut rows = Vec::from_iter(panel.project.file(&FilePath::project()).map(Row::File));
        for kind in FileKind::in_folders().filter(|kind| !kind.is_asset()) {
            if panel.take_focus_request(&FocusRequest::Create(kind)) {
                self.naming = Some((kind, Draft::default()));
            }
            rows.push(Row::Heading(kind));
            rows.extend(
                self.naming.as_ref().filter(|(naming, _)| *naming == kind).map(|_| Row::Naming),
            );
            let files = sorted
                .iter()
                .filter(|file| file.path().kind() == kind && !self.folded.contains(&kind));
            rows.extend(files.map(Row::File));
        }
        ui.add_space(size::GAP);
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut area = ScrollArea::vertical().auto_shrink(false);
        if self.naming.as_ref().is_some_and(|(_, draft)| draft.is_new()) {
            let position = rows.iter().position(|row| matches!(row, Row::Naming)).unwrap_or(0);
            area = area.vertical_scroll_offset(
                (position as f32 * size::ROW - ui.available_height() * 0.8).max(0.0),
            );
        }
        area.show_rows(ui, size::ROW, rows.len(), |ui, visible| {
            for row in &rows[visible] {
                let rect = ui
                    .allocate_space(vec2(ui.available_width(), size::ROW))
                    .1
                    .shrink2(vec2(size::GAP, 0.0));
                match *row {
                    Row::Heading(kind) => self.heading(ui, panel, rect, kind),
                    Row::Naming => self.name_field(ui, panel, rect),
                    Row::File(file) => file_row(ui, panel, rect, file),
                }
            }
        });
    }

    fn heading(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>, rect: Rect, kind: FileKind) {
        let title = kind.heading();
        let response = ui.interact(rect, ui.id().with(("heading", kind)), Sense::click());
        widgets::name(&response, || title.to_owned());
        if response.clicked() && !self.folded.remove(&kind) {
            self.folded.insert(kind);
        }
        let ink = if response.hovered() || response.has_focus() {
            panel.colours.text
        } else {
            panel.colours.muted
        };
        let text = format!(
            "{}{}",
            title.to_uppercase(),
            if self.folded.contains(&kind) { " …" } else { "" }
        );
        ui.painter().text(
            rect.left_center() + vec2(size::GAP, 0.0),
            Align2::LEFT_CENTER,
            text,
            font::caption(),
            ink,
        );
        if widgets::icon_button(
            &mut from_the_right(ui, rect, kind),
            icons::PLUS,
            &format!("New {}", kind.noun()),
        )
        .clicked()
        {
            panel.request(Request::Focus(FocusRequest::Create(kind)));
        }
    }

    fn name_field(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>, rect: Rect) {
        let Some((kind, draft)) = &mut self.naming else { return };
        let label = format!("Name of the new {}", kind.noun());
        let hint = if *kind == FileKind::Translation { "Language, such as de" } else { "Name" };
        let mut inner = ui.new_child(UiBuilder::new().max_rect(rect));
        let ending = draft.show(&mut inner, ui.id().with("name"), &label, |text| {
            TextEdit::singleline(text).hint_text(hint).desired_width(rect.width())
        });
        if let Some(ending) = ending.filter(|ending| *ending != DraftEnd::Abandoned) {
            panel.change(ops::new_file(panel.project, *kind, &draft.text).cancelled_by(ending));
        }
        self.naming.take_if(|_| ending.is_some());
    }
}

fn from_the_right(ui: &mut Ui, rect: Rect, salt: impl std::hash::Hash + std::fmt::Debug) -> Ui {
    ui.new_child(
        UiBuilder::new()
            .id(ui.id().with(("buttons", salt)))
            .max_rect(rect)
            .layout(Layout::right_to_left(Align::Center)),
    )
}

fn file_row(ui: &mut Ui, panel: &mut PanelContext<'_>, rect: Rect, file: &ProjectFile) {
    let (path, colours, name) = (file.path(), panel.colours, file.name());
    let response = ui.interact(rect, ui.id().with(path), Sense::click());
    widgets::name(&response, || format!("Open {} {name}", path.kind().noun()));
    let is_selected = panel.selection.file() == Some(path);
    if is_selected || response.contains_pointer() {
        ui.painter().rect_filled(
            rect,
            size::RADIUS,
            if is_selected { colours.selected } else { colours.inset },
        );
    }
    if response.has_focus() {
        ui.painter().rect_stroke(rect, size::RADIUS, (1.0, colours.accent), StrokeKind::Inside);
    }
    if response.clicked() || response.secondary_clicked() {
        panel.request(Request::Reveal(Address::root(path)));
    }
    if response.double_clicked() {
        panel.request(Request::Focus(FocusRequest::Rename));
    }
    if path.kind() != FileKind::Project {
        widgets::context_menu(&response, |ui| {
            // The keyboard can open the menu without selecting the file.
            if !is_selected {
                panel.request(Request::Reveal(Address::root(path)));
            }
            common::item_menu(ui, panel)
        });
    }
    let mut marks = from_the_right(ui, rect, path);
    marks.spacing_mut().item_spacing.x = 2.0;
    let source = match path.kind() {
        FileKind::Scene => Some(RunSource::Scene(file.id().into())),
        FileKind::Take => Some(RunSource::Take(path.clone())),
        _ => None,
    };
    match source {
        Some(source)
            if widgets::icon_button(
                &mut marks,
                icons::PLAY,
                &format!("Play {} {name}", path.kind().noun()),
            )
            .clicked() =>
        {
            panel.request(Request::Play(source));
        }
        Some(_) => {}
        None => marks.add_space(size::GAP),
    }
    if let Some(problem) = widgets::worst(panel.problems_in(file)) {
        let (glyph, colour) = widgets::severity(colours, problem);
        marks.label(widgets::icon(glyph).color(colour)).on_hover_text(&problem.message);
    }
    if let Some(status) = panel.take_statuses.of(path) {
        let (glyph, colour, words) = match status.result {
            TakeResult::Passed => (icons::CHECK_CIRCLE, colours.accent, "passes"),
            TakeResult::NothingExpected => {
                (icons::MINUS_CIRCLE, colours.faint, "has no expectations")
            }
            TakeResult::Failed(_) => (icons::X_CIRCLE, colours.error, "fails"),
        };
        let strength = if status.is_of(panel.project) { 1.0 } else { 0.4 };
        let mark = marks.label(widgets::icon(glyph).color(colour.gamma_multiply(strength)));
        mark.widget_info(|| {
            WidgetInfo::labeled(WidgetType::Label, true, format!("{name} {words}"))
        });
        mark.on_hover_text(
            status
                .result
                .failures()
                .first()
                .map_or(format!("This take {words}"), ToString::to_string),
        );
    }
    if panel.changes.comparison().is_some_and(|comparison| comparison.has_changed(path)) {
        let (glyph, colour) = common::change_mark(colours, DifferenceKind::Changed);
        marks
            .label(widgets::icon(glyph).size(11.0).color(colour))
            .on_hover_text("Changed since the last commit");
    }
    if panel.history.is_unsaved(path) {
        let (dot, mark) =
            marks.allocate_exact_size(vec2(size::PADDING, size::PADDING), Sense::hover());
        ui.painter().circle_filled(dot.center(), 3.5, colours.warning);
        mark.on_hover_text("Not saved yet");
    }
    let (indent, font) = if path.kind() == FileKind::Project {
        (size::GAP, font::strong())
    } else {
        (2.5 * size::GAP, font::body())
    };
    let room = marks.min_rect().left() - rect.left() - indent;
    let text = widgets::fitted(ui, name.clone(), font, colours.text, room, 1);
    if text.elided {
        response.on_hover_text(name);
    }
    ui.painter().galley(
        rect.left_center() + vec2(indent, -text.size().y / 2.0),
        text,
        colours.text,
    );
}
