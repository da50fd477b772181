//! The height of each track, and the lane of each clip in it.

use egui::Rangef;
use greenroom_model::units::Ticks;
use greenroom_ops::cutscene::{CutsceneOps, Track};

use crate::editor::theme::size;

/// Above a track's first lane, and below its last.
const MARGIN: f32 = 3.0;

pub struct Row {
    pub track: Track,
    pub y: Rangef,
}

#[derive(Clone, Copy, Default)]
pub struct Seat {
    pub row: usize,
    pub lane: usize,
    /// Where the next clip of the lane begins, which is as far as an instant's words may go.
    pub next: Option<Ticks>,
}

pub struct Layout {
    pub top: f32,
    pub rows: Vec<Row>,
    /// For each of the cutter's clips.
    pub seats: Vec<Seat>,
}

impl Layout {
    /// Clips that overlap are stacked. Lanes go by ticks alone, so that zooming moves none.
    pub fn new(cutscene_ops: &CutsceneOps<'_>, top: f32) -> Self {
        let clips = &cutscene_ops.clips;
        let mut layout = Self { top, rows: Vec::new(), seats: vec![Seat::default(); clips.len()] };
        for (row, track) in Track::all(cutscene_ops.cutscene).enumerate() {
            let mut own: Vec<_> =
                (0..clips.len()).filter(|clip| clips[*clip].track == track).collect();
            own.sort_by_key(|clip| (clips[*clip].is_instant, clips[*clip].span));
            // The last clip so far of each lane.
            let mut lanes: Vec<usize> = Vec::new();
            for clip in own {
                let fits_after = |last: &usize| {
                    let (last, new) = (&clips[*last], &clips[clip]);
                    last.is_instant == new.is_instant
                        && last.span.end <= new.span.start
                        && last.span.start < new.span.start
                };
                let lane = lanes.iter().position(fits_after).unwrap_or(lanes.len());
                match lanes.get_mut(lane) {
                    Some(last) => {
                        layout.seats[std::mem::replace(last, clip)].next =
                            Some(clips[clip].span.start)
                    }
                    None => lanes.push(clip),
                }
                layout.seats[clip] = Seat { row, lane, next: None };
            }
            let (top, height) =
                (layout.bottom(), lanes.len().max(1) as f32 * size::LANE + 2.0 * MARGIN);
            layout.rows.push(Row { track, y: Rangef::new(top, top + height) });
        }
        layout
    }

    pub fn bottom(&self) -> f32 {
        self.rows.last().map_or(self.top, |row| row.y.max)
    }

    /// With the button under the last track.
    pub fn height(&self) -> f32 {
        self.bottom() - self.top + size::LANE + 2.0 * size::GAP
    }

    pub fn lane(&self, row: usize, lane: usize) -> Rangef {
        let top = self.rows[row].y.min + MARGIN + lane as f32 * size::LANE;
        Rangef::new(top, top + size::LANE).shrink(1.0)
    }

    pub fn row_of(&self, track: &Track) -> Option<usize> {
        self.rows.iter().position(|row| row.track == *track)
    }

    /// The nearest, for a point above or below them all.
    pub fn row_at(&self, y: f32) -> &Row {
        &self.rows[self.rows.partition_point(|row| row.y.max < y).min(self.rows.len() - 1)]
    }
}
