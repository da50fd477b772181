//! Colours and lays out the rows of a script.

use std::sync::Arc;

use egui::text::LayoutJob;
use egui::{Align, Color32, FontId, Galley, TextFormat, Ui};
use greenroom_exchange::spelling::name_key;
use greenroom_model::definitions::Scene;
use greenroom_ops::script::{RowSyntax, Tagged, indentation};

use crate::editor::state::panel_context::PanelContext;
use crate::editor::theme::{Colours, font};

const ROW_HEIGHT: f32 = 21.0;

/// Appends the parts of one row, from left to right.
struct RowPainter<'a> {
    job: LayoutJob,
    row: &'a str,
    /// How many bytes of the row have been appended.
    done: usize,
}

impl RowPainter<'_> {
    fn up_to(&mut self, end: usize, font: FontId, ink: Color32) {
        let format = TextFormat {
            line_height: Some(ROW_HEIGHT),
            valign: Align::Min,
            ..TextFormat::simple(font, ink)
        };
        if end > self.done || (self.row.is_empty() && self.job.sections.is_empty()) {
            self.job.append(&self.row[self.done..end], 0.0, format);
            self.done = end;
        }
    }

    fn words_and_tags(&mut self, tagged: &Tagged<'_>, colours: &Colours) {
        for tag in &tagged.tags {
            self.up_to(tag.span.start, font::body(), colours.text);
            self.up_to(tag.argument.start, font::code(), colours.movement);
            self.up_to(tag.argument.end, font::code(), colours.code);
            self.up_to(tag.span.end, font::code(), colours.movement);
        }
        self.up_to(self.row.len(), font::body(), colours.text);
    }
}

/// Lays out one row. If it wraps, it keeps its indentation, which is `indent` points.
fn wrap(ui: &Ui, mut job: LayoutJob, width: f32, indent: f32) -> Arc<Galley> {
    job.wrap.max_width = width;
    let plain = ui.painter().layout_job(job.clone());
    let Some(first) = job.sections.first_mut().filter(|_| plain.rows.len() > 1) else {
        return plain;
    };
    let indent = indent.min(width / 2.0).round();
    (first.leading_space, job.wrap.max_width) = (-indent, width - indent);
    let mut hanging = ui.painter().layout_job(job);
    Arc::make_mut(&mut hanging).rows.iter_mut().for_each(|part| part.pos.x += indent);
    hanging
}

pub fn lay_out(
    ui: &Ui,
    text: &str,
    width: f32,
    names: &[String],
    scene: &Scene,
    panel: &PanelContext<'_>,
) -> Arc<Galley> {
    let inks = Vec::from_iter(scene.cast.iter().map(|role| {
        panel.actor_colour(role.actor.as_ref().map_or(role.id.as_str(), |actor| actor.as_str()))
    }));
    let (mut rows, colours) = (Vec::new(), panel.colours);
    let space = ui.fonts_mut(|fonts| fonts.glyph_width(&font::code(), ' '));
    for row in text.split('\n') {
        let (mut painter, indent) =
            (RowPainter { job: LayoutJob::default(), row, done: 0 }, indentation::of(row).len());
        if indent > 0 {
            // The spaces of the code font are wide enough to show the nesting.
            painter.up_to(indent, font::code(), colours.muted);
        }
        match RowSyntax::of(row, names) {
            RowSyntax::Line(line) => {
                let role = names.iter().position(|name| name == line.speaker);
                let role = role.or_else(|| {
                    names.iter().position(|name| name_key(name) == name_key(line.speaker))
                });
                let ink = role.map_or(colours.speech, |role| inks[role]);
                painter.up_to(line.separator.start, font::strong(), ink);
                painter.up_to(line.separator.end, font::body(), colours.muted);
                painter.words_and_tags(&line.tagged, colours);
            }
            RowSyntax::Option(tagged) => {
                painter.up_to(tagged.start, font::code(), colours.accent);
                painter.words_and_tags(&tagged, colours);
            }
            RowSyntax::Tags(tagged) => painter.words_and_tags(&tagged, colours),
            RowSyntax::Label(_) => painter.up_to(row.len(), font::strong(), colours.accent),
            RowSyntax::Note => painter.up_to(row.len(), font::body(), colours.muted),
        }
        rows.push(wrap(ui, painter.job, width, indentation::width(row) as f32 * space));
    }
    let whole = LayoutJob::simple(text.to_owned(), font::body(), colours.text, width);
    Arc::new(Galley::concat(Arc::new(whole), &rows, ui.pixels_per_point()))
}
