//! A page of the manual.

use egui::{Align, Frame, Layout, Margin, RichText, ScrollArea, Ui, vec2};
use egui_phosphor::regular as icons;

use crate::editor::manual::{self, Block, CONTENTS, Text};
use crate::editor::theme::{self, font, size};
use crate::editor::widgets;

/// The Manual view.
#[derive(Default)]
pub struct Help {
    /// The links that have been followed; the last is the one that shows.
    trail: Vec<String>,
    blocks: Vec<Block>,
    /// The heading to scroll to.
    sought: Option<String>,
}

impl Help {
    /// A page, a heading of this page, or both, as in `rehearsal.md#why`.
    pub fn follow(&mut self, link: &str) {
        let present = self.trail.last().and_then(|link| link.split('#').next()).unwrap_or(CONTENTS);
        let (name, anchor) = link.split_once('#').unwrap_or((link, ""));
        let name = if name.is_empty() { present } else { name }.to_owned();
        if let Some(blocks) = manual::page(&name) {
            let title = blocks.iter().find_map(Block::anchor);
            (self.blocks, self.sought) =
                (blocks, Some(anchor.to_owned()).filter(|own| !own.is_empty()).or(title));
            self.trail.push(format!("{name}#{anchor}"));
            self.trail.dedup();
        }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        if self.trail.is_empty() {
            self.follow(CONTENTS);
        }
        let mut chosen = None;
        ui.horizontal(|ui| {
            let back = ui.add_enabled_ui(self.trail.len() > 1, |ui| {
                widgets::icon_button(ui, icons::ARROW_LEFT, "Back")
            });
            if back.inner.clicked() {
                self.trail.pop();
                chosen = self.trail.pop();
            }
            if ui.link("Contents").clicked() {
                chosen = Some(CONTENTS.to_owned());
            }
        });
        let sought = self.sought.take();
        ScrollArea::vertical().auto_shrink(false).animated(false).show(ui, |ui| {
            ui.set_max_width(ui.available_width() - size::HANDLE);
            (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (size::GAP, 0.0);
            for block in &self.blocks {
                if sought.is_some() && block.anchor() == sought {
                    ui.scroll_to_cursor(Some(Align::Min));
                }
                show_block(ui, block, &mut chosen);
            }
        });
        if let Some(link) = chosen {
            self.follow(&link);
            ui.ctx().request_repaint();
        }
    }
}

fn show_block(ui: &mut Ui, block: &Block, chosen: &mut Option<String>) {
    match block {
        Block::Heading { is_title, words } => {
            ui.add_space(if *is_title { 0.0 } else { size::PADDING });
            ui.label(RichText::new(words).font(if *is_title {
                font::title()
            } else {
                font::heading()
            }));
        }
        Block::Paragraph { marker: None, text } => show_text(ui, text, false, chosen),
        Block::Paragraph { marker: Some(marker), text } => {
            ui.horizontal_top(|ui| {
                column(ui, size::ROW - size::GAP, |ui| _ = ui.weak(marker));
                ui.vertical(|ui| show_text(ui, text, false, chosen));
            });
        }
        Block::Code(code) => {
            let frame = Frame::NONE.fill(theme::colours(ui.ctx()).well).corner_radius(size::RADIUS);
            frame.inner_margin(Margin::same(size::GAP as i8)).show(ui, |ui| {
                ui.set_width(ui.available_width());
                ui.add(
                    egui::Label::new(RichText::new(code.trim_end()).font(font::code()))
                        .selectable(true),
                );
            });
        }
        Block::Table(rows) => table(ui, rows, chosen),
    }
}

fn column(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui)) {
    ui.allocate_ui_with_layout(vec2(width, 0.0), Layout::top_down(Align::Min), |ui| {
        ui.set_width(width);
        contents(ui);
    });
}

/// Draws a table. A column's width depends on how much text it has.
fn table(ui: &mut Ui, rows: &[Vec<Text>], chosen: &mut Option<String>) {
    let length = |cell: &Text| cell.iter().map(|piece| piece.text.len()).sum::<usize>();
    let longest = |at: usize| rows.iter().filter_map(|row| row.get(at)).map(length).max();
    let weights =
        Vec::from_iter((0..).map_while(longest).map(|letters| (letters.max(6) as f32).powf(0.6)));
    let unit =
        (ui.available_width() - size::GAP * weights.len() as f32) / weights.iter().sum::<f32>();
    for (position, row) in rows.iter().enumerate() {
        let shown = ui.horizontal_top(|ui| {
            for (cell, weight) in row.iter().zip(&weights) {
                column(ui, weight * unit, |ui| show_text(ui, cell, position == 0, chosen));
            }
        });
        let (rect, ink) = (shown.response.rect, theme::colours(ui.ctx()).line);
        ui.painter().hline(rect.x_range(), rect.bottom() + size::GAP / 2.0, (1.0, ink));
    }
}

fn show_text(ui: &mut Ui, text: &Text, is_strong: bool, chosen: &mut Option<String>) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(0.0, 2.0);
        for piece in text {
            let words = match RichText::new(&piece.text) {
                words if piece.is_code => {
                    words.font(font::code()).color(theme::colours(ui.ctx()).code)
                }
                words if piece.is_strong || is_strong => words.font(font::strong()),
                words => words,
            };
            match piece.link.as_ref().filter(|link| !link.starts_with("../")) {
                Some(link) if link.starts_with("https:") => _ = ui.hyperlink_to(words, link),
                Some(link) => {
                    *chosen = ui.link(words).clicked().then(|| link.clone()).or(chosen.take())
                }
                None => _ = ui.label(words),
            }
        }
    });
}
