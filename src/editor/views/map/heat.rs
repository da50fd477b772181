//! The stealth heat map: where a player who moves would be unnoticed, noticed or seen at this
//! moment.

use std::sync::Arc;
use std::task::Poll;

use egui::{Align2, Color32, ColorImage, Rect, TextureHandle, TextureOptions, Ui, pos2, vec2};
use glam::DVec2;
use greenroom_director::handles::ActorIx;
use greenroom_model::language::Awareness;
use greenroom_model::units::Ticks;
use greenroom_model::{Kind, Project};
use greenroom_ops as ops;
use greenroom_world::{Gait, Spot, Target, World};

use super::Canvas;
use super::legend::{self, Entry};
use crate::editor::job::{Job, Progress};
use crate::editor::state::panel_context::PanelContext;
use crate::editor::theme::{Colours, font, size};

/// The side of a cell on the screen, in points.
const CELL: f32 = 7.0;
const STATES: [(Awareness, &str); 3] =
    [(Awareness::Unaware, "unnoticed"), (Awareness::Noticed, "noticed"), (Awareness::Seen, "seen")];

/// The heat map of a map view, and the job that computes the next one.
#[derive(Default)]
pub struct HeatMap {
    job: Option<Job<HeatGrid>>,
    asked: Option<(HeatQuery, Project)>,
    shown: Option<(HeatGrid, TextureHandle)>,
}

/// Everything that a heat map depends on, except the project.
#[derive(Clone, PartialEq)]
struct HeatQuery {
    now: Ticks,
    cues: usize,
    corner: Spot,
    /// The side of a cell, in metres.
    step: f64,
    size: [usize; 2],
    /// The actors whose detection counts. If this is empty, all actors count.
    observers: Vec<ActorIx>,
    is_dark: bool,
}

struct HeatGrid {
    query: HeatQuery,
    cells: Vec<Awareness>,
    /// How the player is taken to move, in words.
    movement: &'static str,
    /// The id of the only observer, if one is chosen.
    observer: Option<Arc<str>>,
}

fn tint(colours: &Colours, state: Awareness) -> Color32 {
    match state {
        Awareness::Unaware => colours.accent.gamma_multiply(0.1),
        Awareness::Noticed | Awareness::Lost => colours.warning.gamma_multiply(0.22),
        Awareness::Seen => colours.error.gamma_multiply(0.42),
    }
}

impl HeatMap {
    /// Updates the heat map. The last one stays until the next is done, so it never blinks.
    pub(super) fn paint(&mut self, ui: &Ui, panel: &PanelContext<'_>, canvas: &Canvas<'_>) {
        let Some((playback, map)) = canvas.live else { return *self = Self::default() };
        let (run, transform) = (playback.run(), canvas.transform);
        if let Poll::Ready(Some(grid)) = Job::finish(&mut self.job) {
            let image = ColorImage::new(
                grid.query.size,
                grid.cells.iter().map(|state| tint(panel.colours, *state)).collect(),
            );
            self.shown = Some((grid, ui.ctx().load_texture("heat", image, TextureOptions::LINEAR)));
        }
        let selected = panel
            .selection
            .items()
            .iter()
            .filter(|item| ops::kind_at(panel.project, item) == Some(Kind::Actor))
            .filter_map(|item| run.program().names.actors.find(item.path.item.as_deref()?));
        let step = f64::from(CELL / transform.points(1.0));
        let query = HeatQuery {
            now: playback.now(),
            cues: run.cues().count(),
            corner: Spot {
                map,
                at: (transform.to_world(transform.rect.min) / step).floor() * step,
            },
            step,
            size: [transform.rect.width(), transform.rect.height()]
                .map(|side| (side / CELL) as usize + 2),
            observers: selected.filter(|actor| Some(*actor) != run.program().player).collect(),
            is_dark: ui.visuals().dark_mode,
        };
        let is_current = self
            .asked
            .as_ref()
            .is_some_and(|(asked, project)| *asked == query && project.is_same(run.project()));
        if self.job.is_none() && !is_current {
            self.asked = Some((query.clone(), run.project().clone()));
            let world = run.simulation().world().clone();
            self.job =
                Some(Job::start(ui.ctx(), move |progress| compute_grid(&world, query, progress)));
        }
        if let Some((HeatGrid { query, .. }, texture)) = &self.shown {
            let extent = DVec2::from(query.size.map(|side| side as f64)) * query.step;
            let rect = Rect::from_two_pos(
                transform.to_screen(query.corner.at),
                transform.to_screen(query.corner.at + extent),
            );
            canvas.painter.image(
                texture.id(),
                rect,
                Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
                Color32::WHITE,
            );
        }
    }

    /// Shows the legend: each colour's meaning, and what the heat map assumes.
    pub(super) fn legend(&self, ui: &Ui, panel: &PanelContext<'_>, canvas: &Canvas<'_>) {
        let (colours, painter) = (panel.colours, &canvas.painter);
        let corner = canvas.transform.rect.right_bottom() - vec2(size::PADDING, 2.0 * size::ROW);
        let Some((grid, _)) = &self.shown else {
            let words = self.job.as_ref().map_or("The heat map shows in play".to_owned(), |job| {
                format!("Heat map: {:.0}%", job.fraction() * 100.0)
            });
            painter.text(corner, Align2::RIGHT_BOTTOM, words, font::small(), colours.muted);
            if self.job.is_some() {
                ui.ctx().request_repaint_after_secs(0.1);
            }
            return;
        };
        let pointed = canvas.background.hover_pos().and_then(|pointer| {
            let [x, y] = ((canvas.transform.to_world(pointer) - grid.query.corner.at)
                / grid.query.step)
                .to_array()
                .map(|cell| cell as usize);
            grid.cells.get(y * grid.query.size[0] + x).copied()
        });
        let filter = match (&grid.observer, grid.query.observers.len()) {
            (_, 0) => None,
            (Some(actor), _) => {
                Some(format!("Filtered: only what {} notices", panel.actor_name(actor)))
            }
            (None, count) => Some(format!("Filtered: only what {count} selected actors notice")),
        };
        let movement = format!("For a player who {}", grid.movement);
        let swatches = STATES.map(|(state, word)| {
            let colour = colours.ground.blend(tint(colours, state));
            match pointed == Some(state) {
                true => Entry::Swatch(format!("here: {word}"), colours.text, colour),
                false => Entry::Swatch(word.to_owned(), colours.muted, colour),
            }
        });
        let entries = filter.map(Entry::Warning).into_iter().chain([Entry::Words(movement)]);
        legend::show(ui, panel, canvas, corner, entries.chain(swatches).collect());
    }
}

fn compute_grid(world: &World, query: HeatQuery, progress: &Progress) -> Option<HeatGrid> {
    let ([columns, rows], map) = (query.size, query.corner.map);
    let (settings, range) =
        (&world.settings().detection, world.static_world().detection_range(map).0);
    let player = world.player().map(|(player, _)| player);
    let counts = |actor: &ActorIx| {
        Some(*actor) != player && (query.observers.is_empty() || query.observers.contains(actor))
    };
    // Shrunk actors count, since they would wake before the player came near.
    let present = world.bodies().filter(|(actor, body)| {
        counts(actor) && body.is_active() && world.spot_of(body).map == map
    });
    let observers: Vec<_> = present.map(|(actor, body)| (actor, world.spot_of(body).at)).collect();
    // Nobody crosses a map standing still, and footsteps are heard.
    let Target { gait, sneaking, .. } = world.player_as_target_at(query.corner);
    let gait = if gait == Gait::Running { Gait::Running } else { Gait::Walking };
    let mut cells = Vec::with_capacity(columns * rows);
    for row in 0..rows {
        progress.report(row as f32 / rows as f32)?;
        let y = query.corner.at.y + (row as f64 + 0.5) * query.step;
        let near: Vec<_> = observers.iter().filter(|(_, at)| (at.y - y).abs() <= range).collect();
        for column in 0..columns {
            let at = query.corner.at + (DVec2::new(column as f64, row as f64) + 0.5) * query.step;
            let mut target = world.player_as_target_at(Spot { map, at });
            target.gait = gait;
            let mut state = Awareness::Unaware;
            for (observer, _) in
                near.iter().filter(|(_, stands)| stands.distance_squared(at) <= range * range)
            {
                let score = world.score_target(*observer, &target).total;
                if score > settings.unseen_min {
                    state = Awareness::Seen;
                    break;
                } else if score > settings.noticed_min {
                    state = Awareness::Noticed;
                }
            }
            cells.push(state);
        }
    }
    let movement = match (gait, sneaking) {
        (Gait::Running, true) => "runs while sneaking",
        (Gait::Running, false) => "runs",
        (_, true) => "sneaks",
        (_, false) => "walks",
    };
    let observer = match query.observers[..] {
        [only] => Some(world.static_world().program().names.actors.id(only).clone()),
        _ => None,
    };
    Some(HeatGrid { query, cells, movement, observer })
}
