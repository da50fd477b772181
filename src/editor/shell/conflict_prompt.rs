//! Asks which side to keep, where an unsaved change and one on disk are about the same thing.

use egui::text::{LayoutJob, TextFormat};
use egui::{Align2, Color32, FontId, RichText, ScrollArea, Sense, StrokeKind, Ui, vec2};
use egui_phosphor::regular as icons;
use greenroom_model::FilePath;
use greenroom_model::document::Document;
use greenroom_model::merge::{Conflict, Side};

use super::dialog::{DialogAnswer, buttons};
use crate::editor::session::Session;
use crate::editor::theme::{self, font, size};

/// The most bytes of a text that are shown. They begin `LEAD_IN` bytes before the first difference.
const LONGEST: usize = 1200;
const LEAD_IN: usize = 200;

/// The dialog for the conflicts of one file.
pub struct ConflictPrompt {
    file: FilePath,
    /// The sides that the user chose. A choice counts only while its conflict stays the same, since
    /// the disk may change again.
    chosen: Vec<(Conflict, Side)>,
}

impl ConflictPrompt {
    pub fn about(file: &FilePath) -> Self {
        Self { file: file.clone(), chosen: Vec::new() }
    }

    fn side_of(&self, conflict: &Conflict) -> Option<Side> {
        self.chosen.iter().rfind(|(known, _)| known == conflict).map(|(_, side)| *side)
    }

    pub(super) fn show(&mut self, ui: &mut Ui, session: &Session) -> Option<DialogAnswer> {
        let Some(conflicts) =
            session.store.conflicts().find(|conflicts| conflicts.file == self.file)
        else {
            return Some(DialogAnswer::Dismiss);
        };
        let name = session.project().file(&self.file).map(|file| file.name());
        let (name, file) = (name.as_deref().unwrap_or(self.file.id()), &self.file);
        if conflicts.theirs.is_some() {
            ui.heading(format!("{name} was also changed on disk"));
            ui.weak(format!(
                "Your changes to {file} conflict with the changes on disk. Choose what to keep. Everything else is merged."
            ));
        } else {
            ui.heading(format!("{name} was deleted from disk"));
            ui.weak(format!("Choose whether to keep {file} with your changes, or to delete it."));
        }
        let tallest = ui.ctx().content_rect().height() * 0.55;
        ScrollArea::vertical().max_height(tallest).min_scrolled_height(tallest).show(ui, |ui| {
            conflicts.list.iter().for_each(|conflict| self.show_conflict(ui, conflict));
        });
        let resolve = |sides| DialogAnswer::ResolveConflicts(conflicts.clone().into(), sides);
        let all = |side| Some(resolve(vec![side; conflicts.list.len()]));
        let sides =
            conflicts.list.iter().map(|conflict| self.side_of(conflict)).collect::<Option<_>>();
        let shortcuts =
            [("Use all from disk", all(Side::Theirs)), ("Keep all mine", all(Side::Ours))];
        let answers = [("Merge", sides.map(resolve)), ("Later", Some(DialogAnswer::Dismiss))];
        buttons(
            ui,
            answers.into_iter().chain(shortcuts.into_iter().filter(|_| conflicts.list.len() > 1)),
        )
    }

    fn show_conflict(&mut self, ui: &mut Ui, conflict: &Conflict) {
        let colours = theme::colours(ui.ctx());
        ui.add_space(size::GAP);
        ui.horizontal_wrapped(|ui| {
            ui.label(RichText::new(&conflict.place).font(font::strong()));
            ui.weak(conflict.cause());
        });
        let width = (ui.available_width() - size::PADDING) / 2.0;
        let ([ours, theirs], font) = in_words(conflict);
        let cards =
            [(Side::Ours, "Mine", &ours, &theirs), (Side::Theirs, "On disk", &theirs, &ours)];
        let cards = cards.map(|(side, title, text, other)| {
            let mut job = match text.as_str() {
                "" => LayoutJob::simple_singleline("Nothing".into(), font::body(), colours.faint),
                _ => marked(text, other, &font, colours.text, colours.warning.gamma_multiply(0.28)),
            };
            job.wrap.max_width = width - 2.0 * size::PADDING;
            (side, title, ui.painter().layout_job(job))
        });
        let tallest = cards.iter().map(|(.., text)| text.size().y).fold(0.0, f32::max);
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = size::PADDING;
            for (side, title, text) in cards {
                let extent = vec2(width, tallest + size::ROW + 2.0 * size::PADDING);
                let (rect, response) = ui.allocate_exact_size(extent, Sense::click());
                if response.clicked() {
                    self.chosen.push((conflict.clone(), side));
                }
                let is_chosen = self.side_of(conflict) == Some(side);
                response.widget_info(|| {
                    let label = format!("{title}: {}", text.text());
                    egui::WidgetInfo::selected(
                        egui::WidgetType::RadioButton,
                        true,
                        is_chosen,
                        label,
                    )
                });
                let (fill, glyph, ink) = match is_chosen {
                    true => (colours.live, icons::CHECK_CIRCLE, colours.accent),
                    false => (colours.inset, icons::CIRCLE, colours.muted),
                };
                let is_lit = is_chosen || response.hovered() || response.has_focus();
                let stroke = if is_lit { (1.5, ink) } else { (1.0, colours.line) };
                let (painter, corner) = (ui.painter(), rect.min + egui::Vec2::splat(size::PADDING));
                painter.rect(rect, size::RADIUS, fill, stroke, StrokeKind::Inside);
                let mark = painter.text(corner, Align2::LEFT_TOP, glyph, font::icon(), ink);
                let beside = mark.right_center() + vec2(size::GAP, 0.0);
                painter.text(beside, Align2::LEFT_CENTER, title, font::small(), ink);
                painter.galley(corner + vec2(0.0, size::ROW), text, colours.text);
            }
        });
    }
}

/// Both sides of a conflict, and their font. A string is shown without its quotes, and anything
/// else as it is written.
fn in_words(conflict: &Conflict) -> ([String; 2], FontId) {
    let sides = [&conflict.ours, &conflict.theirs];
    let spoken = sides.map(|source| match source.as_str() {
        "" => Some(String::new()),
        source => Some(Document::new(source).root().ok()?.text()?.into_owned()),
    });
    match spoken {
        [Some(ours), Some(theirs)] => ([ours, theirs], font::body()),
        _ => (sides.map(|source| source.trim_end().replace('\r', "")), font::code()),
    }
}

/// Marks the words from the first to the last in which `text` differs from `other`.
fn marked(text: &str, other: &str, font: &FontId, ink: Color32, marker: Color32) -> LayoutJob {
    fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
        text.split_inclusive(|letter: char| !letter.is_alphanumeric())
    }
    fn shared<'a>(pairs: impl Iterator<Item = (&'a str, &'a str)>) -> usize {
        pairs.take_while(|(one, other)| one == other).map(|(word, _)| word.len()).sum()
    }
    let start = shared(words(text).zip(words(other)));
    let end = text.len() - shared(words(&text[start..]).rev().zip(words(&other[start..]).rev()));
    let from = if text.len() > LONGEST { start.saturating_sub(LEAD_IN) } else { 0 };
    let [from, to] = [from, from + LONGEST].map(|at| text.floor_char_boundary(at));
    let (end, cut) = (end.min(to), |is_cut| if is_cut { "…" } else { "" });
    let mut job = LayoutJob::default();
    for (part, background) in [
        (cut(from > 0), Color32::TRANSPARENT),
        (&text[from..start], Color32::TRANSPARENT),
        (&text[start..end], marker),
        (&text[end..to], Color32::TRANSPARENT),
        (cut(to < text.len()), Color32::TRANSPARENT),
    ] {
        job.append(part, 0.0, TextFormat { background, ..TextFormat::simple(font.clone(), ink) });
    }
    job
}
