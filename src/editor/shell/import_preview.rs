//! Shows what an import would change. The plan is made in the background, and again whenever an
//! option or the project changes.

use egui::{Align, CollapsingHeader, Layout, RichText, ScrollArea, TextEdit, Ui};
use greenroom_exchange::plan::{ImportPlan, ReportSection};
use greenroom_exchange::tiled;

use super::dialog::{DialogAnswer, buttons};
use crate::editor::import_source::{Format, ImportSource};
use crate::editor::job::Derived;
use crate::editor::session::Session;
use crate::editor::theme::{self, size};
use crate::editor::{font_fallback, widgets};

/// A section with more lines is folded at first.
const MOST_UNFOLDED: usize = 12;
/// The most lines that a section shows. The copied report has them all.
const MOST_SHOWN: usize = 300;
/// The list's greatest share of the window's height.
const TALLEST: f32 = 0.5;

/// The dialog that previews an import.
pub struct ImportPreview {
    source: ImportSource,
    /// The metres per tile, as typed.
    scale: String,
    /// Whether the import would keep a changed scene, which the user may choose to replace.
    may_replace: bool,
    planned: Derived<Result<ImportPlan, Vec<String>>>,
}

impl ImportPreview {
    pub fn new(source: ImportSource) -> Self {
        Self { source, scale: String::new(), may_replace: false, planned: Derived::default() }
    }

    /// The name of the undo step, and its plan.
    pub fn outcome(&self) -> Option<(&'static str, ImportPlan)> {
        Some((self.source.format.info().step, self.planned.get()?.as_ref().ok()?.clone()))
    }

    pub fn show(&mut self, ui: &mut Ui, session: &Session) -> Option<DialogAnswer> {
        let (path, project) = (&self.source.path, session.project());
        let name = path.file_name().unwrap_or(path.as_os_str()).display();
        ui.heading(match self.planned.get() {
            Some(Err(_)) => format!("{name} cannot be imported"),
            _ => format!("Import {name}?"),
        });
        let before = self.source.clone();
        let is_valid = self.options(ui);
        if self.source != before {
            self.planned.ask_again();
        }
        self.planned.update(ui.ctx(), project, || {
            let source = self.source.clone();
            move |project| Some(source.plan(project))
        });
        let is_ready = self.planned.is_of(project);
        // A dialog has only the room that it took before, which was for the spinner.
        let room = ui.ctx().content_rect().height() * TALLEST;
        let list = ScrollArea::vertical().max_height(room).min_scrolled_height(room);
        list.auto_shrink([false, true]).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = size::GAP / 2.0;
            match self.planned.get() {
                Some(Ok(plan)) => sections(ui, plan),
                Some(Err(reasons)) => lines(ui, reasons),
                None if is_ready => _ = ui.label("The file could not be read."),
                None => _ = ui.horizontal(|ui| (ui.spinner(), ui.label("Reading…"))),
            }
        });
        let cancel = ("Cancel", Some(DialogAnswer::Dismiss));
        let plan = match self.planned.get() {
            Some(Ok(plan)) => plan,
            None if !is_ready => return buttons(ui, [("Import", None), cancel]),
            _ => return buttons(ui, [("Close", DialogAnswer::Dismiss)]),
        };
        let needs_folder = plan.picture.is_some() && session.store.folder.is_none();
        ui.horizontal(|ui| {
            ui.weak(match (plan.changes_nothing(), needs_folder) {
                (true, _) => "Nothing would change.",
                (_, true) => {
                    "Save the project first, so that the map's picture has a folder to go to."
                }
                _ => "Nothing has changed yet. You can undo the whole import in one step.",
            });
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.button("Copy the report").clicked() {
                    ui.ctx().copy_text(plan.to_string());
                }
            });
        });
        if plan.changes_nothing() {
            return buttons(ui, [("Close", DialogAnswer::Dismiss)]);
        } else if needs_folder {
            return buttons(ui, [("Save a copy…", Some(DialogAnswer::SaveElsewhere)), cancel]);
        }
        let replaces = self.source.replaces
            || (self.source.format == Format::Cutscene && plan.has(ReportSection::Changed));
        let go = (is_ready && is_valid).then_some(DialogAnswer::Confirm);
        buttons(ui, [(if replaces { "Replace" } else { "Import" }, go), cancel])
    }

    /// Shows the format's options, and returns whether they are all valid.
    fn options(&mut self, ui: &mut Ui) -> bool {
        match self.source.format {
            Format::Cutscene => true,
            Format::Fountain | Format::Spriggit | Format::Yarn => {
                self.may_replace |=
                    matches!(self.planned.get(), Some(Ok(plan)) if plan.has(ReportSection::Kept));
                if self.may_replace {
                    widgets::checkbox(
                        ui,
                        &mut self.source.replaces,
                        "Overwrite the scenes that were edited in this project",
                    );
                }
                true
            }
            Format::Tiled => ui.horizontal(|ui| self.scale(ui)).inner,
        }
    }

    fn scale(&mut self, ui: &mut Ui) -> bool {
        ui.label("One tile is");
        let field = TextEdit::singleline(&mut self.scale).desired_width(size::LABEL_COLUMN / 2.0);
        widgets::name_field(&ui.add(field), "Metres per tile");
        let typed = self.scale.trim().replace(',', ".");
        let scale = typed.parse().ok().filter(|scale| tiled::is_scale(*scale));
        let is_valid = typed.is_empty() || scale.is_some();
        ui.label("metres");
        if !is_valid {
            ui.colored_label(
                theme::colours(ui.ctx()).error,
                format!("The size must be {}.", tiled::SCALES),
            );
        } else {
            self.source.metres_per_tile = scale;
            ui.weak("Leave it empty to use the map's property metres_per_tile, or else 1.");
        }
        is_valid
    }
}

fn sections(ui: &mut Ui, plan: &ImportPlan) {
    for (heading, entries) in plan.sections() {
        CollapsingHeader::new(
            RichText::new(format!("{} ({})", heading.words(), entries.len())).strong(),
        )
        .id_salt((heading, entries.len() > MOST_UNFOLDED))
        .default_open(entries.len() <= MOST_UNFOLDED)
        .show(ui, |ui| lines(ui, &entries));
    }
}

fn lines(ui: &mut Ui, entries: &[impl AsRef<str>]) {
    for entry in entries.iter().take(MOST_SHOWN) {
        font_fallback::want(ui.ctx(), entry.as_ref());
        ui.label(widgets::prose(ui, entry.as_ref(), |words| words));
    }
    if entries.len() > MOST_SHOWN {
        ui.weak(format!("and {} more", entries.len() - MOST_SHOWN));
    }
}
