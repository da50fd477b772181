//! The height of each track, and the lane of each clip in it.

use egui::Rangef;
use greenroom_model::units::Ticks;
use greenroom_ops::cutscene::{CutsceneOps, Track};

use crate::editor::theme::size;

/// The margin above a track's first lane, and below its last.
const MARGIN: f32 = 3.0;

/// A track and its vertical extent.
pub struct Row {
    pub track: Track,
    pub y: Rangef,
}

/// The track and the lane in which a clip is drawn.
#[derive(Clone, Copy, Default)]
pub struct ClipSlot {
    pub row: usize,
    pub lane: usize,
    /// Where the next clip of the lane begins, which is as far as an instant's words may go.
    pub next: Option<Ticks>,
}

/// The vertical positions of a timeline's tracks and clips.
pub struct Layout {
    pub top: f32,
    pub rows: Vec<Row>,
    /// The slot of each clip, in the order of the cutscene's clips.
    pub slots: Vec<ClipSlot>,
}

impl Layout {
    /// Stacks clips that overlap. Lanes depend only on ticks, so that zooming moves no clip.
    pub fn new(cutscene_ops: &CutsceneOps<'_>, top: f32) -> Self {
        let clips = &cutscene_ops.clips;
        let mut layout =
            Self { top, rows: Vec::new(), slots: vec![ClipSlot::default(); clips.len()] };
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
                        layout.slots[std::mem::replace(last, clip)].next =
                            Some(clips[clip].span.start)
                    }
                    None => lanes.push(clip),
                }
                layout.slots[clip] = ClipSlot { row, lane, next: None };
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

    /// The height of all tracks, and of the button under the last.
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

    /// The track at a y, or the nearest track for a point above or below them all.
    pub fn row_at(&self, y: f32) -> &Row {
        &self.rows[self.rows.partition_point(|row| row.y.max < y).min(self.rows.len() - 1)]
    }
}
