//! Where a script's rows are on the screen, and the titles of the phases beside them.

use egui::text_edit::TextEditOutput;
use egui::{Rect, Ui, pos2};
use greenroom_model::definitions::Scene;
use greenroom_model::{ProjectFile, ids};
use greenroom_ops::script::{Part, SceneLine, ScreenplayBuffer};

use super::GUTTER;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::theme::{font, size};
use crate::editor::widgets;

/// One frame of the script.
pub struct ScriptFrame<'a> {
    pub file: &'a ProjectFile,
    pub scene: &'a Scene,
    pub lines: &'a [SceneLine],
    pub screenplay: &'a ScreenplayBuffer,
    pub shown: &'a TextEditOutput,
}

impl ScriptFrame<'_> {
    /// A phase's number, and its name unless a label shows it or it was made from its first line.
    fn phase_title(&self, position: usize) -> String {
        let phase = &self.scene.phases[position];
        let mut ids = self.screenplay.ids.iter().flatten();
        let has_label = ids.any(|id| id.of(Part::Label) == Some(phase.id.as_str()));
        let first = self.lines.iter().find(|own| own.phase == position);
        let echo = ids::make(first.map_or("", |own| own.line.text.as_str()), "", |_| false);
        let stem = ids::without_suffix(phase.id.as_str())
            .trim_end_matches(|c: char| c.is_ascii_digit() || c == '_');
        let is_named = !has_label && (phase.name.is_some() || !echo.starts_with(stem));
        let name = if is_named { self.file.item_name(phase.id.as_str()) } else { String::new() };
        format!("{} {name}", position + 1)
    }

    /// Names a phase in the gutter, of which the marks of the row have `taken` some points.
    pub fn paint_title(
        &self,
        ui: &Ui,
        panel: &PanelContext<'_>,
        position: usize,
        top: f32,
        taken: f32,
    ) {
        let (ink, width) = (panel.colours.faint, f32::from(GUTTER) - 2.0 * size::PADDING - taken);
        let name = widgets::fitted(ui, self.phase_title(position), font::small(), ink, width, 1);
        ui.painter().galley(pos2(self.shown.response.rect.left() + size::PADDING, top), name, ink);
    }

    /// Where each row is on the screen, with all that it wraps to.
    pub fn rows(&self) -> Vec<Rect> {
        let wrapped = self.shown.galley.rows.split_inclusive(|row| row.ends_with_newline);
        let whole = wrapped
            .map(|parts| parts.iter().fold(Rect::NOTHING, |all, part| all.union(part.rect())));
        let placed = whole.map(|rect| rect.translate(self.shown.galley_pos.to_vec2()).y_range());
        placed.map(|y| Rect::from_x_y_ranges(self.shown.response.rect.x_range(), y)).collect()
    }
}
