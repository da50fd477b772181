//! Every speaker of the project, with how much they say and how far their lines have come.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use egui::{Align2, Color32, FontId, Rect, Sense, Ui, vec2};
use egui_phosphor::regular as icons;
use greenroom_model::definitions::ReviewStatus;
use greenroom_model::localizable::{LocalizableText, TextTotals};
use greenroom_model::{FileKind, FilePath, Project};
use greenroom_ops::order;

use crate::editor::job::Derived;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::Request;
use crate::editor::theme::{font, size};
use crate::editor::views::common::counts;
use crate::editor::widgets;

/// The widest that a column of numbers gets.
const FIGURE_COLUMN: f32 = 96.0;
const HEIGHT: f32 = 28.0;

/// The Cast list view.
#[derive(Default)]
pub struct CastList {
    cast: Derived<Cast>,
    sorted_by: Column,
    is_reversed: bool,
}

/// A column of the table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Column {
    Speaker,
    Scenes,
    Lines,
    #[default]
    Words,
    Final,
    Recorded,
    Length,
}

impl Column {
    const ALL: [Self; 7] = [
        Self::Speaker,
        Self::Scenes,
        Self::Lines,
        Self::Words,
        Self::Final,
        Self::Recorded,
        Self::Length,
    ];

    /// The column's title and its tooltip.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Speaker => {
                ("Speaker", "An actor, a role that nobody plays, or a character with barks")
            }
            Self::Scenes => ("Scenes", "The scenes and cutscenes in which the speaker has lines"),
            Self::Lines => ("Lines", "Lines, variants, spoken options, subtitles and barks"),
            Self::Words => ("Words", "A plural or a selection counts by its longest wording"),
            Self::Final => ("Final", "The lines whose review status is Final"),
            Self::Recorded => ("Recorded", "The lines that have a recording that can be played"),
            Self::Length => ("Length", "A line with no recording is timed by its text"),
        }
    }
}

/// The speakers in the order of their names, and their sum.
struct Cast {
    speakers: Vec<Speaker>,
    all: Speaker,
}

/// The numbers in one row of the table.
#[derive(Default)]
struct Speaker {
    id: String,
    name: String,
    scenes: HashSet<FilePath>,
    totals: TextTotals,
    finished: usize,
    recorded: usize,
}

impl Speaker {
    fn named(id: &str, name: &str) -> Self {
        Self { id: id.to_owned(), name: name.to_owned(), ..Self::default() }
    }

    fn add(&mut self, line: &LocalizableText, totals: TextTotals, project: &Project) {
        let audio = line.audio.as_ref().and_then(|audio| project.recording(audio.as_str(), None));
        self.totals += totals;
        self.finished += usize::from(line.status == Some(ReviewStatus::Final));
        self.recorded += usize::from(audio.is_some());
        if line.item.file.kind() != FileKind::Character {
            self.scenes.insert(line.item.file.clone());
        }
    }

    /// The number that a column sorts by. Names have none, and stay in their order.
    fn number(&self, column: Column) -> usize {
        match column {
            Column::Speaker => 0,
            Column::Scenes => self.scenes.len(),
            Column::Lines => self.totals.lines,
            Column::Words => self.totals.words,
            Column::Final => self.finished,
            Column::Recorded => self.recorded,
            Column::Length => self.totals.length.ticks().0 as usize,
        }
    }

    fn cell(&self, column: Column) -> String {
        match column {
            Column::Speaker => self.name.clone(),
            Column::Scenes | Column::Lines | Column::Words => self.number(column).to_string(),
            Column::Final | Column::Recorded => {
                format!("{} of {}", self.number(column), self.totals.lines)
            }
            Column::Length => counts::length(self.totals),
        }
    }

    fn in_words(&self) -> String {
        let numbers = Column::ALL.into_iter().filter(|column| *column != Column::Speaker);
        Vec::from_iter(numbers.map(|it| format!("{} {}", it.words().0, self.cell(it)))).join(", ")
    }
}

impl Cast {
    fn of(project: &Project) -> Self {
        let (texts, mut all) = (project.localizable_texts(), Speaker::named("", "In all"));
        let mut speakers = HashMap::new();
        for line in &texts {
            let Some((id, name)) = counts::speaker_of(line) else { continue };
            let totals = line.totals(project);
            speakers
                .entry(id)
                .or_insert_with(|| Speaker::named(id, name))
                .add(line, totals, project);
            all.add(line, totals, project);
        }
        let mut speakers = Vec::from_iter(speakers.into_values());
        speakers.sort_by_cached_key(|speaker| (order::name(&speaker.name), speaker.id.clone()));
        Self { speakers, all }
    }
}

/// Each column with its part of a row.
fn cells(row: Rect) -> impl Iterator<Item = (Column, Rect)> {
    let count = Column::ALL.len() as f32;
    let width = (row.width() / (count + 0.5)).min(FIGURE_COLUMN);
    Column::ALL.into_iter().zip(1_u8..).map(move |(column, place)| {
        let right = row.right() - (count - f32::from(place)) * width;
        let left = if column == Column::Speaker { row.left() } else { right - width };
        (column, Rect::from_x_y_ranges(left..=right, row.y_range()))
    })
}

fn paint_cell(ui: &Ui, column: Column, cell: Rect, text: String, font: FontId, ink: Color32) {
    let room = cell.shrink2(vec2(size::GAP, 0.0));
    let text = widgets::fitted(ui, text, font, ink, room.width(), 1);
    let side = if column == Column::Speaker { Align2::LEFT_CENTER } else { Align2::RIGHT_CENTER };
    ui.painter().galley(side.align_size_within_rect(text.size(), room).min, text, ink);
}

impl CastList {
    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        self.cast.update(ui.ctx(), panel.project, || |project: &Project| Some(Cast::of(project)));
        if self.cast.get().is_some_and(|cast| cast.speakers.is_empty()) {
            return widgets::hint(
                ui,
                "Nobody has a line yet. Write a scene, and its speakers appear here.",
            );
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        self.header(ui, panel);
        let Some(cast) = self.cast.get() else { return };
        let mut speakers = Vec::from_iter(&cast.speakers);
        speakers.sort_by_key(|speaker| Reverse(speaker.number(self.sorted_by)));
        if self.is_reversed {
            speakers.reverse();
        }
        widgets::scroll_area().show_rows(ui, HEIGHT, speakers.len() + 1, |ui, visible| {
            for position in visible {
                match speakers.get(position) {
                    Some(speaker) => speaker_row(ui, panel, speaker),
                    None => total_row(ui, panel, &cast.all),
                }
            }
        });
    }

    fn header(&mut self, ui: &mut Ui, panel: &PanelContext<'_>) {
        let (_, row) = ui.allocate_space(vec2(ui.available_width(), HEIGHT));
        for (column, cell) in cells(row) {
            let (title, help) = column.words();
            let response = ui.interact(cell, ui.id().with(column), Sense::click());
            widgets::name(&response, || format!("Sort by {title}"));
            if response.hovered() || response.has_focus() {
                ui.painter().rect_filled(cell, size::RADIUS, panel.colours.inset);
            }
            if response.on_hover_text(help).clicked() {
                self.is_reversed = self.sorted_by == column && !self.is_reversed;
                self.sorted_by = column;
                ui.ctx().request_repaint();
            }
            let (mut room, mut ink) = (cell, panel.colours.muted);
            if self.sorted_by == column {
                let is_rising = (column == Column::Speaker) != self.is_reversed;
                let glyph = if is_rising { icons::CARET_UP } else { icons::CARET_DOWN };
                let at = if column == Column::Speaker {
                    room.min.x += size::PADDING + size::GAP;
                    cell.left_center() + vec2(size::PADDING, 0.0)
                } else {
                    room.max.x -= size::PADDING + size::GAP;
                    cell.right_center() - vec2(size::PADDING, 0.0)
                };
                ink = panel.colours.text;
                ui.painter().text(at, Align2::CENTER_CENTER, glyph, font::icon(), ink);
            }
            paint_cell(ui, column, room, title.to_owned(), font::strong(), ink);
        }
    }
}

fn speaker_row(ui: &mut Ui, panel: &mut PanelContext<'_>, speaker: &Speaker) {
    let (_, row) = ui.allocate_space(vec2(ui.available_width(), HEIGHT));
    let response = ui.interact(row, ui.id().with(&speaker.id), Sense::click());
    widgets::name(&response, || format!("Show the lines of {}", speaker.name));
    widgets::describe(&response, || speaker.in_words());
    if response.hovered() || response.has_focus() {
        ui.painter().rect_filled(row, size::RADIUS, panel.colours.inset);
    }
    ui.painter().hline(row.x_range(), row.top(), (1.0, panel.colours.line));
    for (column, cell) in cells(row) {
        let (font, ink) = match column {
            Column::Speaker => (font::strong(), panel.actor_colour(&speaker.id)),
            _ if speaker.number(column) == 0 => (font::body(), panel.colours.muted),
            _ => (font::body(), panel.colours.text),
        };
        paint_cell(ui, column, cell, speaker.cell(column), font, ink);
    }
    if response.on_hover_text("Click to see these lines").clicked() {
        panel.request(Request::ShowLinesOf(speaker.id.clone(), speaker.name.clone()));
    }
}

fn total_row(ui: &mut Ui, panel: &PanelContext<'_>, all: &Speaker) {
    let (row, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover());
    widgets::name(&response, || format!("{}: {}", all.name, all.in_words()));
    ui.painter().hline(row.x_range(), row.top(), (1.0, panel.colours.faint));
    for (column, cell) in cells(row) {
        paint_cell(ui, column, cell, all.cell(column), font::strong(), panel.colours.text);
    }
}
