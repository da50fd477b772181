//! Asks where a still, a storyboard or a video is to go, and shows the progress of its export.

use std::task::Poll;

use egui::{ComboBox, DragValue, ProgressBar, Ui};
use greenroom_model::FileKind;

use super::Report;
use super::dialog::{Dialog, DialogAnswer, buttons};
use super::path_field::{PathField, PathKind};
use crate::editor::job::Job;
use crate::editor::preferences::TimeUnit;
use crate::editor::session::Session;
use crate::editor::theme::{self, size};
use crate::editor::widgets;
use crate::film::{Aspect, FilmError, FilmExport, Product, VideoFormat};

const HEIGHTS: [u32; 5] = [270, 360, 720, 1080, 2160];

/// The dialog of an export of pictures. Closing it cancels the export.
pub struct FilmPrompt {
    export: FilmExport,
    field: PathField,
    job: Option<Job<Result<Vec<String>, FilmError>>>,
    /// The user has been told that a file exists at the export's path.
    has_warned: bool,
}

impl FilmPrompt {
    pub fn new(export: FilmExport) -> Self {
        Self {
            field: PathField::new(PathKind::NewFile, &export.path),
            export,
            job: None,
            has_warned: false,
        }
    }

    pub fn is_exporting(&self) -> bool {
        self.job.is_some()
    }

    pub fn show(&mut self, ui: &mut Ui, session: &Session) -> Option<DialogAnswer> {
        let (noun, advice) = match self.export.product {
            Product::Still(_) => ("a still", "One frame, as a PNG picture."),
            Product::Storyboard => (
                "a storyboard",
                "One web page, with a picture and the lines for each camera move and each shot.",
            ),
            Product::Video => (
                "a video",
                "A GIF plays anywhere, but is silent. MP4 and WebM have sound, and need the program ffmpeg.",
            ),
        };
        let name = session.project().file(&self.export.subject).map(|file| file.name());
        let title = format!("Export {noun} of {}", name.unwrap_or_default());
        ui.heading(&title);
        if let Poll::Ready(outcome) = Job::finish(&mut self.job) {
            match outcome.unwrap_or(Err(FilmError::Cancelled)) {
                Ok(warnings) => {
                    return Some(DialogAnswer::Exported(self.export.path.clone(), warnings));
                }
                Err(FilmError::Broken(name, problems)) => {
                    let lines = problems.into_iter().map(|problem| problem.message).collect();
                    let title = format!("{name} cannot be exported yet");
                    return Some(DialogAnswer::Open(
                        Dialog::Report(Report { title, lines, offer: None, sheet: None }).into(),
                    ));
                }
                Err(error) => self.field.error = Some(format!("Nothing was exported: {error}.")),
            }
        }
        if let Some(job) = &self.job {
            ui.weak(format!("Drawing {}", self.export.path.display()));
            let bar = ui.add(
                ProgressBar::new(job.fraction())
                    .desired_height(size::PADDING)
                    .fill(theme::colours(ui.ctx()).accent),
            );
            widgets::name_field(&bar, "Progress of the export");
            ui.ctx().request_repaint_after_secs(0.1);
            // The first button would take the focus, and a second press of Enter would cancel.
            return buttons(ui, [("Export", None), ("Cancel", Some(DialogAnswer::Dismiss))]);
        }
        ui.weak(advice);
        if self.export.subject.kind() == FileKind::Scene {
            ui.weak("The scene is cut automatically. Nothing is added to the project.");
        }
        let is_entered = self.field.show(ui, &title);
        let path = self.field.path();
        if path != self.export.path {
            (self.export.path, self.has_warned, self.field.error) = (path, false, None);
        }
        ui.horizontal_wrapped(|ui| self.options(ui));
        if self.has_warned {
            ui.colored_label(theme::colours(ui.ctx()).warning, "This file exists already.");
        }
        let verb = if self.has_warned { "Replace" } else { "Export" };
        match buttons(ui, [(verb, DialogAnswer::Confirm), ("Cancel", DialogAnswer::Dismiss)]) {
            Some(DialogAnswer::Confirm) => self.start(ui, session),
            None if is_entered => self.start(ui, session),
            answer => return answer,
        }
        None
    }

    fn options(&mut self, ui: &mut Ui) {
        let export = &mut self.export;
        match &mut export.product {
            Product::Still(tick) => {
                ui.label("At");
                let field = ui.add(TimeUnit::of(ui.ctx()).field(DragValue::new(&mut tick.0)));
                widgets::name_field(&field, "Moment of the still");
            }
            Product::Video => {
                let chosen = VideoFormat::of(&export.path).ok();
                for format in VideoFormat::ALL {
                    let label = format!(".{}", format.extension());
                    if widgets::chip(ui, theme::colours(ui.ctx()), chosen == Some(format), &label)
                        .clicked()
                    {
                        self.field = PathField::new(
                            PathKind::NewFile,
                            &export.path.with_extension(format.extension()),
                        );
                    }
                }
            }
            Product::Storyboard => {}
        }
        let shapes = ComboBox::from_id_salt("aspect")
            .width(0.0)
            .selected_text(export.aspect.to_string())
            .show_ui(ui, |ui| {
                for aspect in Aspect::all() {
                    ui.selectable_value(&mut export.aspect, aspect, aspect.to_string());
                }
            });
        widgets::name_field(&shapes.response, "Aspect ratio");
        let aspect = export.aspect;
        let label = |height| {
            let [width, height] = aspect.size(height);
            format!("{width} × {height}")
        };
        let current = export.height.unwrap_or_else(|| export.product.usual_height(&export.path));
        let sizes =
            ComboBox::from_id_salt("size").selected_text(label(current)).show_ui(ui, |ui| {
                for height in HEIGHTS {
                    if ui.selectable_label(height == current, label(height)).clicked() {
                        export.height = Some(height);
                    }
                }
            });
        widgets::name_field(&sizes.response, "Size of the picture");
        widgets::checkbox(ui, &mut export.shows_thirds, "Thirds");
    }

    fn start(&mut self, ui: &Ui, session: &Session) {
        self.field.error = None;
        if self.export.path.is_file() && !std::mem::replace(&mut self.has_warned, true) {
            return;
        }
        let (export, project, folder) =
            (self.export.clone(), session.project().clone(), session.store.folder.clone());
        self.job = Some(Job::start(ui.ctx(), move |progress| {
            Some(export.write(&project, folder.as_ref(), &|fraction| progress.report(fraction)))
        }));
    }
}
