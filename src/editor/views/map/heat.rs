//! The stealth heat map: where a player who moves would be unnoticed, heard, noticed or seen, at
//! one moment or over a patrol's round.

mod grid;

use std::sync::Arc;
use std::task::Poll;

use egui::{
    Align2, Color32, ColorImage, Frame, Rect, Slider, TextureHandle, TextureOptions, Ui, pos2, vec2,
};
use glam::DVec2;
use greenroom_model::definitions::Actor;
use greenroom_model::units::Seconds;
use greenroom_model::{Kind, Project};
use greenroom_ops as ops;
use greenroom_world::{Gait, Spot, StaticWorld};

use super::Canvas;
use super::legend::{self, Entry};
use crate::editor::job::Job;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::theme::{Colours, font, size};
use crate::editor::widgets;
use grid::{Cell, Danger, HeatGrid, HeatQuery, Observers, When};

/// The side of a cell on the screen, in points. A cycle takes more work, and has larger cells.
const CELL: f32 = 7.0;
const CELL_OF_A_CYCLE: f32 = 10.0;

/// How the player is taken to move.
#[derive(Clone, Copy, PartialEq)]
struct Pace {
    runs: bool,
    sneaks: bool,
}

const PACES: [(Pace, &str); 3] = [
    (Pace { runs: false, sneaks: false }, "Walking"),
    (Pace { runs: true, sneaks: false }, "Running"),
    (Pace { runs: false, sneaks: true }, "Sneaking"),
];

/// The heat map of a map view, and the job that computes the next one.
#[derive(Default)]
pub struct HeatMap {
    /// The chosen pace. With `None`, it is the player's own in a run, and else a walk.
    pace: Option<Pace>,
    is_of_cycle: bool,
    /// The moment that is shown while nothing plays, in seconds from the start.
    moment: f64,
    job: Option<Job<HeatGrid>>,
    /// What the last job was given. A run's project is part of that.
    asked: Option<(HeatQuery, Arc<StaticWorld>, Option<Project>)>,
    shown: Option<(HeatGrid, TextureHandle)>,
}

impl HeatGrid {
    fn is_of_cycle(&self) -> bool {
        matches!(self.query.when, When::Cycle(_))
    }

    fn tint(&self, colours: &Colours, cell: Cell) -> Color32 {
        // At a single moment, a full colour would hide the map.
        let strongest = if self.is_of_cycle() { 1.0 } else { 0.25 };
        let share = strongest * (cell.seen + cell.heard) as f32 / self.moments.max(1) as f32;
        // Small shares are the usual ones, so they get most of the range.
        let strength = 0.15 + 0.55 * share.sqrt();
        match cell.worst {
            Danger::Unnoticed => colours.accent.gamma_multiply(0.1),
            Danger::HeardFaintly => colours.speech.gamma_multiply(0.14),
            Danger::Noticed => colours.warning.gamma_multiply(0.22),
            Danger::HeardClearly => colours.movement.gamma_multiply(strength),
            Danger::Seen => colours.error.gamma_multiply(strength),
        }
    }

    /// The legend's words for a colour. Over a cycle, they give the shares of the `pointed` cell.
    fn words(&self, danger: Danger, pointed: Option<Cell>) -> String {
        let name = match danger {
            Danger::Unnoticed => "unnoticed",
            Danger::HeardFaintly => "heard faintly",
            Danger::Noticed => "noticed",
            Danger::HeardClearly => "heard clearly",
            Danger::Seen => "seen",
        };
        let percent = |moments: u32| (100 * moments).div_ceil(self.moments.max(1));
        match pointed
            .filter(|_| self.is_of_cycle())
            .map(|cell| [cell.seen, cell.heard].map(percent))
        {
            None | Some([0, 0]) => name.to_owned(),
            Some([0, share] | [share, 0]) => format!("{name} {share}% of the time"),
            Some([seen, heard]) => format!("seen {seen}% of the time, heard clearly {heard}%"),
        }
    }

    /// Each colour of the legend with its words, and whether it is the one for `pointed`.
    fn swatches(&self, pointed: Option<Cell>) -> [(String, Cell, bool); 5] {
        Danger::ALL.map(|worst| {
            let pointed = pointed.filter(|cell| cell.worst == worst);
            let shown = pointed.unwrap_or(Cell { worst, seen: self.moments, heard: 0 });
            (self.words(worst, pointed), shown, pointed.is_some())
        })
    }

    /// Says whom and what time the heat map covers, and how the player moves.
    fn assumptions(&self, panel: &PanelContext<'_>) -> Vec<Entry> {
        let observers = match &self.observers {
            Observers::Hostile(1) => Entry::Words("1 hostile actor".to_owned()),
            Observers::Hostile(count) => Entry::Words(format!("All {count} hostile actors")),
            Observers::Everyone => {
                Entry::Words("Nobody is hostile, so all actors count".to_owned())
            }
            Observers::Selected(ids) => Entry::Warning(match &ids[..] {
                [only] => format!("Filtered: only what {} notices", panel.actor_name(only)),
                _ => format!("Filtered: only what {} selected actors notice", ids.len()),
            }),
        };
        let movement = match (self.query.runs, self.query.sneaks) {
            (true, true) => "runs while sneaking",
            (true, false) => "runs",
            (false, true) => "sneaks",
            (false, false) => "walks",
        };
        let length = self.span()[1].seconds().0.round();
        let time = match self.query.when {
            When::Now(..) => None,
            When::Moment(_, moment) => Some(format!("At {} s", ops::rounded(moment.seconds().0))),
            When::Cycle(_) if self.cycle.is_some() => Some(format!("Over a cycle of {length} s")),
            When::Cycle(_) => Some(format!("Nobody patrols, so over {length} s")),
        };
        let words = [format!("For a player who {movement}")].into_iter().chain(time);
        let words =
            words.chain((!self.walls_muffle).then(|| "Walls do not muffle steps".to_owned()));
        [observers].into_iter().chain(words.map(Entry::Words)).collect()
    }
}

impl HeatMap {
    /// Drops the picture and the work on it, and keeps what the designer has chosen.
    pub(super) fn hide(&mut self) {
        (self.job, self.asked, self.shown) = (None, None, None);
    }

    fn pace(&self, canvas: &Canvas<'_>) -> Pace {
        let player =
            canvas.live.and_then(|(playback, _)| playback.run().simulation().world().player());
        self.pace.unwrap_or(Pace {
            runs: player.is_some_and(|(_, body)| body.gait == Gait::Running),
            sneaks: player.is_some_and(|(_, body)| body.sneaking),
        })
    }

    fn query(&self, ui: &Ui, panel: &PanelContext<'_>, canvas: &Canvas<'_>) -> Option<HeatQuery> {
        let ((world, map), transform) = (canvas.world?, canvas.transform);
        let (when, cell) = match canvas.live {
            Some((playback, _)) => (When::Now(playback.now(), playback.run().cues().count()), CELL),
            None if self.is_of_cycle => (When::Cycle(panel.start_clock), CELL_OF_A_CYCLE),
            None => (When::Moment(panel.start_clock, Seconds(self.moment).ticks()), CELL),
        };
        let actors = panel
            .selection
            .items()
            .iter()
            .filter(|item| ops::kind_at(panel.project, item) == Some(Kind::Actor));
        let ids =
            actors.filter_map(|item| item.path.item.as_deref()).filter(|id| *id != Actor::PLAYER);
        let (step, Pace { runs, sneaks }) =
            (f64::from(cell / transform.points(1.0)), self.pace(canvas));
        Some(HeatQuery {
            when,
            corner: Spot {
                map,
                at: (transform.to_world(transform.rect.min) / step).floor() * step,
            },
            step,
            size: [transform.rect.width(), transform.rect.height()]
                .map(|side| (side / cell) as usize + 2),
            selected: ids
                .filter_map(|id| world.static_world().program().names.actors.find(id))
                .collect(),
            runs,
            sneaks,
            is_dark: ui.visuals().dark_mode,
        })
    }

    /// Updates the heat map. The last one stays until the next is done, so it never blinks.
    pub(super) fn paint(&mut self, ui: &Ui, panel: &PanelContext<'_>, canvas: &Canvas<'_>) {
        let Some(((world, _), query)) = canvas.world.zip(self.query(ui, panel, canvas)) else {
            return self.hide();
        };
        if let Poll::Ready(Some(grid)) = Job::finish(&mut self.job) {
            let pixels = grid.cells.iter().map(|cell| grid.tint(panel.colours, *cell)).collect();
            let image = ColorImage::new(grid.query.size, pixels);
            self.shown = Some((grid, ui.ctx().load_texture("heat", image, TextureOptions::LINEAR)));
        }
        let project = canvas.live.map(|(playback, _)| playback.run().project());
        let is_current = self.asked.as_ref().is_some_and(|(asked, layout, old)| {
            let is_same_project =
                old.as_ref().zip(project).is_none_or(|(old, new)| old.is_same(new));
            *asked == query && Arc::ptr_eq(layout, world.static_world()) && is_same_project
        });
        // A cycle takes long, so one that is out of date is not worth finishing.
        let is_of_cycle = matches!(self.asked, Some((HeatQuery { when: When::Cycle(_), .. }, ..)));
        if !is_current && (self.job.is_none() || is_of_cycle) {
            self.asked = Some((query.clone(), world.static_world().clone(), project.cloned()));
            let world = world.clone();
            self.job = Some(Job::start(ui.ctx(), move |progress| {
                HeatGrid::compute(&world, query, progress)
            }));
        }
        if let Some((HeatGrid { query, .. }, texture)) = &self.shown {
            let extent = DVec2::from(query.size.map(|side| side as f64)) * query.step;
            let corners = [query.corner.at, query.corner.at + extent];
            let rect = Rect::from_points(&corners.map(|at| canvas.transform.to_screen(at)));
            let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
            canvas.painter.image(texture.id(), rect, whole, Color32::WHITE);
        }
    }

    /// Shows the switches for the player's pace and, while nothing plays, for the time.
    pub(super) fn controls(
        &mut self,
        ui: &mut Ui,
        panel: &PanelContext<'_>,
        canvas: &Canvas<'_>,
        frame: Frame,
    ) {
        let chip = |ui: &mut Ui, on, label: &str, help: &str| {
            widgets::chip(ui, panel.colours, on, label).on_hover_text(help).clicked()
        };
        frame.show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(3.0, 2.0);
            ui.horizontal_wrapped(|ui| {
                for (pace, label) in PACES {
                    let help = "How the heat map takes the player to move. Click again to follow the player's own pace.";
                    if chip(ui, self.pace(canvas) == pace, label, help) {
                        self.pace = (self.pace != Some(pace)).then_some(pace);
                    }
                }
                if canvas.live.is_some() {
                    return;
                }
                ui.add_space(size::PADDING);
                self.is_of_cycle |= chip(ui, self.is_of_cycle, "Patrol cycle", "The share of the longest patrol's round for which each spot is seen.");
                self.is_of_cycle &= !chip(ui, !self.is_of_cycle, "One moment", "What is seen at one time after the start.");
                if !self.is_of_cycle {
                    let [start, length] = self.shown.as_ref().map(|(grid, _)| grid.span()).unwrap_or_default();
                    let last = (start + length).seconds().0.ceil().max(self.moment);
                    let slider = ui.add(Slider::new(&mut self.moment, 0.0..=last).step_by(0.5).suffix(" s").clamping(egui::SliderClamping::Edits));
                    widgets::name_field(&slider, "Time of the heat map");
                }
            });
        });
    }

    /// Shows the legend: each colour's meaning, and what the heat map assumes.
    pub(super) fn legend(&self, ui: &Ui, panel: &PanelContext<'_>, canvas: &Canvas<'_>) {
        let (colours, painter) = (panel.colours, &canvas.painter);
        let corner = canvas.transform.rect.right_bottom() - vec2(size::PADDING, 2.0 * size::ROW);
        let percent = self.job.as_ref().map(|job| format!("{:.0}%", job.fraction() * 100.0));
        // In a run, the next picture is always on its way.
        let percent = percent.filter(|_| canvas.live.is_none() || self.shown.is_none());
        if percent.is_some() {
            ui.ctx().request_repaint_after_secs(0.1);
        }
        let Some((grid, _)) = &self.shown else {
            let words =
                format!("Heat map: {}", percent.as_deref().unwrap_or("waiting for the world"));
            painter.text(corner, Align2::RIGHT_BOTTOM, words, font::small(), colours.muted);
            return;
        };
        let pointed = canvas.background.hover_pos().and_then(|pointer| {
            let cell =
                (canvas.transform.to_world(pointer) - grid.query.corner.at) / grid.query.step;
            let [x, y] = cell.to_array().map(|cell| cell as usize);
            let is_inside = cell.min_element() >= 0.0 && x < grid.query.size[0];
            grid.cells.get(y * grid.query.size[0] + x).copied().filter(|_| is_inside)
        });
        let swatches = grid.swatches(pointed).map(|(words, cell, is_pointed)| {
            let colour = colours.ground.blend(grid.tint(colours, cell));
            match is_pointed {
                true => Entry::Swatch(format!("here: {words}"), colours.text, colour),
                false => Entry::Swatch(words, colours.muted, colour),
            }
        });
        let updating = percent.map(|percent| Entry::Warning(format!("Updating: {percent}")));
        let entries = updating.into_iter().chain(grid.assumptions(panel)).chain(swatches);
        legend::show(ui, panel, canvas, corner, entries.collect());
    }
}
