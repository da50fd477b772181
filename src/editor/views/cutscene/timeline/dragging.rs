//! Drags on the timeline. Clips are drawn where they would land, and the drop is one change.

use egui::{Align2, CursorIcon, Painter, Pos2, Rect, Ui, pos2, vec2};
use greenroom_model::units::Ticks;
use greenroom_ops::cutscene::{ClipSet, Edge, Span, TimingPlan, Track};

use super::{Timeline, TimelineFrame, clips};
use crate::editor::state::cutscene_player::CutsceneControl;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::theme::{font, size};
use crate::editor::widgets;

/// How near an edge must come to another to snap to it, in points.
const SNAP: f64 = 7.0;
/// The scroll speed for a drag past the view's edge, in points per frame per point of overshoot.
const EDGE_SCROLL: f32 = 0.3;

/// Presses are in ticks, since the view may scroll under the drag.
#[derive(Clone, Debug)]
pub(super) enum Dragged {
    /// One edge of a clip or, with no edge, the whole clip.
    Clip {
        id: String,
        edge: Option<Edge>,
        pressed: f64,
    },
    /// An edge of the whole selection.
    Scale(Edge),
    /// The playhead. Escape takes it back to `from`.
    Playhead {
        from: Ticks,
    },
    Loop(Edge),
    Duration,
    Role(String),
    /// `depth` is how far below the top of the first track.
    Box {
        tick: f64,
        depth: f32,
    },
}

/// What the timeline would look like if the current drag were dropped now.
#[derive(Default)]
pub(super) struct Preview {
    plan: Option<TimingPlan>,
    collisions: ClipSet,
    pub duration: Option<Ticks>,
    pub looped: Option<Span>,
    /// The tick that something has snapped to.
    snapped: Option<Ticks>,
    /// The text beside the pointer.
    readout: Option<(Pos2, String)>,
    selection_box: Option<Rect>,
    /// Where a role would go, on the screen.
    gap: Option<f32>,
}

impl Preview {
    pub fn span(&self, timeline: &TimelineFrame<'_>, clip: usize) -> Span {
        self.plan.as_ref().map_or(timeline.cutscene_ops.clips[clip].span, |plan| plan.spans[clip])
    }

    pub fn new_track(&self, clip: usize) -> Option<Track> {
        let (clips, role) = self.plan.as_ref()?.recast.as_ref()?;
        clips.contains(&clip).then(|| Track::Role(role.clone()))
    }

    pub fn is_retiming(&self) -> bool {
        self.plan.is_some()
    }

    pub fn collides(&self, clip: usize) -> bool {
        self.collisions.contains(&clip)
    }

    pub fn paint(&self, painter: &Painter, panel: &PanelContext<'_>, timeline: &TimelineFrame<'_>) {
        let (colours, within) = (panel.colours, painter.with_clip_rect(timeline.body));
        if let Some(tick) = self.snapped {
            within.vline(timeline.axis.at(tick), timeline.body.y_range(), (1.0, colours.text));
        }
        if let Some(rect) = self.selection_box {
            widgets::paint_selection_box(&within, colours, rect);
        }
        if let Some(y) = self.gap {
            painter.hline(painter.clip_rect().x_range(), y, (2.0, colours.accent));
        }
        if let Some((pointer, words)) = &self.readout {
            let text = painter.layout_no_wrap(words.clone(), font::small(), colours.on_bubble);
            let room = painter.clip_rect().shrink2(text.size() / 2.0 + vec2(8.0, 4.0));
            // `clamp` would panic when the text is wider than the panel.
            let centre = (*pointer + vec2(0.0, 30.0)).min(room.max).max(room.min);
            let rect = Align2::CENTER_CENTER.anchor_size(centre, text.size());
            painter.rect_filled(rect.expand2(vec2(size::GAP, 3.0)), size::RADIUS, colours.bubble);
            painter.galley(rect.min, text, colours.on_bubble);
        }
    }
}

impl Timeline {
    /// A shift in whole ticks, which brings one of `edges` onto the playhead or onto an edge that
    /// stays, if it comes near one. Also the tick where they meet.
    fn snap(
        &self,
        timeline: &TimelineFrame<'_>,
        by: f64,
        edges: &[Ticks],
        moving: &ClipSet,
    ) -> (i64, Option<Ticks>) {
        let staying = timeline
            .cutscene_ops
            .clips
            .iter()
            .enumerate()
            .filter(|(clip, _)| !moving.contains(clip));
        let spans = staying.map(|(_, clip)| clip.span).chain(timeline.cutscene_player.looped);
        let targets = spans.flat_map(|span| [span.start, span.end]).chain([
            timeline.tick(),
            Ticks::ZERO,
            timeline.duration(),
        ]);
        let meetings = targets.flat_map(|target| {
            edges.iter().map(move |edge| (i64::from(target.0) - i64::from(edge.0), Some(target)))
        });
        let miss = |(shift, _): &(i64, _)| (*shift as f64 - by).abs() * timeline.axis.scale();
        let near = meetings.filter(|meeting| !self.is_free && miss(meeting) <= SNAP);
        near.min_by(|one, other| miss(one).total_cmp(&miss(other)))
            .unwrap_or((by.round() as i64, None))
    }

    pub(super) fn snap_to_pointer(
        &self,
        timeline: &TimelineFrame<'_>,
        pointer: Pos2,
        moving: &ClipSet,
    ) -> (Ticks, Option<Ticks>) {
        let (_, snapped) =
            self.snap(timeline, timeline.axis.ticks_at(pointer.x), &[Ticks::ZERO], moving);
        (snapped.unwrap_or(timeline.axis.nearest_tick(pointer.x)), snapped)
    }

    pub(super) fn continue_drag(
        &mut self,
        ui: &Ui,
        panel: &mut PanelContext<'_>,
        timeline: &TimelineFrame<'_>,
    ) -> Preview {
        let mut preview = Preview::default();
        let held = self.drag.held().cloned();
        let Some(drag) = self.drag.progress(ui.ctx()) else {
            if let Some(Dragged::Playhead { from }) = held {
                timeline.control(panel, CutsceneControl::Seek(from));
            }
            return preview;
        };
        let (pointer, cutscene_ops, none) = (drag.pointer, &timeline.cutscene_ops, ClipSet::new());
        self.scroll_under(ui, timeline, &drag.what, pointer);
        let mut retiming = None;
        match drag.what {
            Dragged::Clip { id, edge, pressed } => {
                let Some(held) = cutscene_ops.position(&id) else { return preview };
                let (chosen, clip) = (timeline.along_with(held), &cutscene_ops.clips[held]);
                let edges = edge
                    .map_or(vec![clip.span.start, clip.span.end], |edge| vec![edge.of(clip.span)]);
                let (by, snapped) = self.snap(
                    timeline,
                    timeline.axis.ticks_at(pointer.x) - pressed,
                    &edges,
                    &cutscene_ops.clips_moved_with(&chosen),
                );
                let onto = Some(&timeline.layout.row_at(pointer.y).track)
                    .filter(|track| !timeline.is_locked(track));
                let (verb, plan) = match edge {
                    Some(edge) => ("Trim", cutscene_ops.plan_trim(&chosen, edge, by)),
                    None => {
                        ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
                        (
                            "Move",
                            cutscene_ops.plan_move_across_tracks(
                                &chosen,
                                by,
                                &clip.track,
                                onto.unwrap_or(&clip.track),
                            ),
                        )
                    }
                };
                (preview.snapped, preview.readout) = (
                    snapped,
                    Some((pointer, clips::timing(timeline.unit, clip, plan.spans[held]))),
                );
                retiming = Some((verb, chosen, plan));
            }
            Dragged::Scale(edge) => {
                let (tick, snapped) = self.snap_to_pointer(timeline, pointer, &timeline.selected);
                let plan = cutscene_ops.plan_scale(&timeline.selected, edge, tick);
                let new =
                    timeline.selected.iter().map(|clip| plan.spans[*clip]).reduce(Span::union);
                preview.readout =
                    new.zip(cutscene_ops.extent(&timeline.selected)).map(|(new, old)| {
                        (
                            pointer,
                            format!(
                                "{:.0}%",
                                100.0 * f64::from(new.length().0)
                                    / f64::from(old.length().0.max(1))
                            ),
                        )
                    });
                (preview.snapped, retiming) =
                    (snapped, Some(("Scale", timeline.selected.clone(), plan)));
            }
            Dragged::Playhead { .. } => {
                let tick = timeline.axis.nearest_tick(pointer.x).min(timeline.duration());
                if f64::from(tick.0) != timeline.playhead
                    || panel.playback.is_some()
                    || timeline.cutscene_player.is_playing()
                {
                    timeline.control(panel, CutsceneControl::Seek(tick));
                }
            }
            Dragged::Loop(edge) => {
                let (tick, old) = (
                    self.snap_to_pointer(timeline, pointer, &none).0,
                    timeline.cutscene_player.range(timeline.duration()),
                );
                preview.looped = Some(match edge {
                    Edge::Start => Span { start: tick.min(old.end - Ticks::ONE), ..old },
                    Edge::End => Span {
                        end: tick.min(timeline.duration()).max(old.start + Ticks::ONE),
                        ..old
                    },
                });
                if drag.is_dropped {
                    timeline.control(panel, CutsceneControl::Loop(preview.looped));
                }
            }
            Dragged::Duration => {
                let wanted = self.snap_to_pointer(timeline, pointer, &none).0;
                let duration = *preview.duration.insert(wanted.max(cutscene_ops.last_tick()));
                let reason = if wanted < duration { ", where the last clip ends" } else { "" };
                preview.readout = Some((pointer, format!("{duration}{reason}")));
                if drag.is_dropped {
                    panel.change(cutscene_ops.set_duration(duration));
                }
            }
            Dragged::Role(role) => {
                let rows = || {
                    timeline.layout.rows.iter().filter(|row| matches!(row.track, Track::Role(_)))
                };
                let gap = rows().filter(|row| row.y.center() < pointer.y).count();
                preview.gap =
                    Some(rows().nth(gap).map_or(timeline.layout.bottom(), |row| row.y.min));
                if drag.is_dropped {
                    panel.change(cutscene_ops.move_role(&role, gap));
                }
            }
            Dragged::Box { tick, depth } => {
                let rect = Rect::from_two_pos(
                    pos2(timeline.axis.between_ticks(tick), timeline.layout.top + depth),
                    pointer,
                );
                if drag.is_dropped {
                    let caught = cutscene_ops.clips.iter().enumerate().filter(|(clip, own)| {
                        !timeline.is_locked(&own.track)
                            && timeline.rect(*clip, &preview).intersects(rect)
                    });
                    panel.select_boxed(
                        ui.ctx(),
                        cutscene_ops.file,
                        caught.map(|(_, own)| cutscene_ops.item(own.id)).collect(),
                    );
                }
                preview.selection_box = Some(rect);
            }
        }
        if let Some((verb, chosen, plan)) = retiming {
            if drag.is_dropped {
                panel.attempt(cutscene_ops.change_for_plan(verb, &chosen, &plan));
            }
            preview.collisions = cutscene_ops.collisions(&plan);
            if !preview.collisions.is_empty() {
                preview.readout = Some((pointer, "Another camera move is here".to_owned()));
            }
            preview.plan = Some(plan);
        }
        preview
    }

    fn scroll_under(
        &mut self,
        ui: &Ui,
        timeline: &TimelineFrame<'_>,
        dragged: &Dragged,
        pointer: Pos2,
    ) {
        let mut beyond = pointer - widgets::within(timeline.body, pointer);
        match dragged {
            Dragged::Role(_) => beyond.x = 0.0,
            Dragged::Clip { .. } | Dragged::Box { .. } => {}
            _ => beyond.y = 0.0,
        }
        if beyond != egui::Vec2::ZERO {
            self.pan(timeline, -beyond * EDGE_SCROLL);
            ui.ctx().request_repaint();
        }
    }
}
