//! Keeps a script's layout from one frame to the next, since a long script is slow to lay out.

use std::sync::Arc;

use egui::{Galley, Ui};
use greenroom_model::Project;

use super::logic::ScriptAnnotations;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::theme::font;

/// What is worked out from one text of a script, at one width.
pub struct Page {
    project: Project,
    text: String,
    /// A small text in the theme's colour. egui lays it out anew whenever older layouts become
    /// invalid, as they do when the fonts or the screen's scale change.
    sample: Arc<Galley>,
    width: f32,
    /// The row in which a tag is being typed.
    open_row: Option<usize>,
    pub annotations: ScriptAnnotations,
    pub laid_out: LaidOut,
}

/// The latest layout of a script's text, with the width that it was made for.
#[derive(Default)]
pub struct LaidOut(Option<(f32, Arc<Galley>)>);

impl Page {
    /// Returns `kept` if nothing that it shows has changed, and otherwise a new page.
    pub fn reuse(
        kept: Option<Self>,
        ui: &Ui,
        panel: &PanelContext<'_>,
        (text, width, open_row): (&str, f32, Option<usize>),
        annotate: impl FnOnce() -> ScriptAnnotations,
    ) -> Self {
        let sample = ui.painter().layout_no_wrap("a".to_owned(), font::body(), panel.colours.text);
        let is_current = |own: &Self| {
            Arc::ptr_eq(&own.sample, &sample)
                && own.project.is_same(panel.project)
                && (own.text.as_str(), own.width, own.open_row) == (text, width, open_row)
        };
        kept.filter(is_current).unwrap_or_else(|| Self {
            project: panel.project.clone(),
            text: text.to_owned(),
            sample,
            width,
            open_row,
            annotations: annotate(),
            laid_out: LaidOut::default(),
        })
    }
}

impl LaidOut {
    pub fn get(
        &mut self,
        text: &str,
        width: f32,
        make: impl FnOnce() -> Arc<Galley>,
    ) -> Arc<Galley> {
        self.0.take_if(|(own, galley)| *own != width || galley.text() != text);
        self.0.get_or_insert_with(|| (width, make())).1.clone()
    }
}
