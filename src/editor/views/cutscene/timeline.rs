//! A cutscene as a timeline: clips on tracks, under a ruler whose playhead scrubs it.

mod adding;
mod axis;
mod camera_menus;
mod clips;
mod dragging;
mod headers;
mod keys;
mod layout;
mod ruler;
mod scrolling;
mod time_menu;
mod toolbar;

use egui::{Painter, Rect, Sense, Ui, Vec2, vec2};
use greenroom_model::units::Ticks;
use greenroom_model::{Problem, ProjectFile, Scope};
use greenroom_ops::Selection;
use greenroom_ops::cutscene::{ClipSet, CutsceneOps, Track};

use crate::editor::preferences::TimeUnit;
use crate::editor::state::cutscene_player::{CutsceneControl, CutscenePlayer};
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::Request;
use crate::editor::theme::size;
use crate::editor::widgets::{self, Drag};
use adding::ClipPrompt;
use axis::{Axis, TimeRange};
use dragging::Dragged;
use layout::Layout;

/// The least size of the timeline. A smaller panel clips it.
const LEAST_ROOM: Vec2 =
    vec2(size::TRACK_HEADER + size::LANE, size::TAB_BAR + size::GAP + size::RULER + size::LANE);

/// The timeline of one cutscene, and its state between frames.
#[derive(Default)]
pub struct Timeline {
    /// `None` shows the whole cutscene, however long it becomes.
    window: Option<TimeRange>,
    /// How far the tracks are scrolled up, in points.
    scroll: f32,
    is_free: bool,
    shows_script: bool,
    drag: Drag<Dragged>,
    prompt: Option<ClipPrompt>,
    /// The track and the tick that were last right-clicked.
    menu_at: Option<(Track, Ticks)>,
    /// Where the playhead was when the view last kept up with it.
    followed: f64,
    /// The time to insert or remove, once the user has chosen one.
    amount: Option<Ticks>,
}

/// One frame of a timeline: the cutscene, and where its parts lie on the screen.
struct TimelineFrame<'a> {
    file: &'a ProjectFile,
    cutscene_ops: CutsceneOps<'a>,
    cutscene_player: &'a CutscenePlayer,
    scope: Scope<'a>,
    selected: ClipSet,
    playhead: f64,
    unit: TimeUnit,
    /// The problems of the file, with those that background checks found.
    problems: Vec<&'a Problem>,
    axis: Axis,
    layout: Layout,
    ruler: Rect,
    /// The visible part of the clips' area.
    body: Rect,
}

impl TimelineFrame<'_> {
    fn duration(&self) -> Ticks {
        self.cutscene_ops.cutscene.duration_ticks
    }

    fn tick(&self) -> Ticks {
        Ticks(self.playhead as u32)
    }

    fn is_locked(&self, track: &Track) -> bool {
        self.cutscene_player.locked.contains(track)
    }

    fn control(&self, panel: &mut PanelContext<'_>, control: CutsceneControl) {
        panel.request(Request::Cutscene(self.file.path().clone(), control));
    }

    fn problem(&self, id: &str) -> Option<&Problem> {
        widgets::worst(self.problems_of(id))
    }

    fn problems_of<'s>(&'s self, id: &str) -> impl Iterator<Item = &'s Problem> {
        self.problems.iter().copied().filter(move |own| own.path.item.as_deref() == Some(id))
    }

    /// The clips that a drag moves: this one and, if it is selected, the rest of the selection.
    fn along_with(&self, clip: usize) -> ClipSet {
        if self.selected.contains(&clip) { self.selected.clone() } else { ClipSet::from([clip]) }
    }

    fn track_name(&self, track: &Track) -> String {
        match track {
            Track::Camera => "Camera".to_owned(),
            Track::Shots => "Shots".to_owned(),
            Track::Fade => "Fade".to_owned(),
            Track::Subtitles => "Subtitles".to_owned(),
            Track::Events => "Events".to_owned(),
            Track::Role(role) => self.file.item_name(role.as_str()),
        }
    }
}

impl Timeline {
    pub fn show<'a>(&mut self, ui: &mut Ui, panel: &mut PanelContext<'a>, file: &'a ProjectFile) {
        let unused = CutscenePlayer::default();
        let cutscene_player = panel.cutscenes.player(file.path()).unwrap_or(&unused);
        let Some(cutscene_ops) =
            CutsceneOps::new(panel.project, file.path(), cutscene_player.ripple())
                .map(|cutscene_ops| cutscene_ops.with_id_suffixes(panel.id_suffixes))
        else {
            return;
        };
        let room = self.script(ui, panel, &cutscene_ops);
        let whole = room.union(Rect::from_min_size(room.min, LEAST_ROOM));
        let (bar, below) = whole.split_top_bottom_at_y(whole.top() + size::TAB_BAR + size::GAP);
        let timed = below.with_min_x(below.left() + size::TRACK_HEADER);
        let (ruler, body) = timed.split_top_bottom_at_y(timed.top() + size::RULER);
        let live = panel.preview_frame.filter(|shown| shown.cutscene() == file.id());
        let window =
            self.window.unwrap_or(TimeRange::around(Ticks::ZERO, cutscene_ops.timeline_end()));
        let timeline = TimelineFrame {
            file,
            cutscene_player,
            scope: Scope::of_file(panel.project, file.path()),
            selected: cutscene_ops.clips_among(panel.selection.items()),
            playhead: live.map_or(cutscene_player.playhead(), |shown| shown.frame.tick),
            unit: TimeUnit::of(ui.ctx()),
            problems: panel.problems_in(file).collect(),
            axis: Axis { window, x: body.x_range() },
            layout: Layout::new(&cutscene_ops, body.top() - self.scroll),
            cutscene_ops,
            ruler,
            body,
        };
        self.toolbar(ui, panel, &timeline, bar);
        let preview = self.continue_drag(ui, panel, &timeline);
        self.tracks(ui, panel, &timeline);
        self.clips(ui, panel, &timeline, &preview);
        self.headers(ui, panel, &timeline);
        self.ruler(ui, panel, &timeline, &preview);
        preview.paint(&ui.painter_at(below), panel, &timeline);
        self.ask(ui, panel, &timeline);
        keys::retime(ui, panel, &timeline);
        keys::seek(ui, panel, &timeline);
        self.scroll_and_zoom(ui, panel, &timeline, below);
    }

    /// The empty part of each track.
    fn tracks(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>, timeline: &TimelineFrame<'_>) {
        let painter = ui.painter_at(timeline.body);
        let background =
            ui.interact(timeline.body, ui.id().with("background"), Sense::CLICK | Sense::DRAG);
        let rows =
            timeline.layout.rows.iter().filter(|row| row.y.intersects(timeline.body.y_range()));
        let mut responses = vec![background];
        for row in rows {
            let rect = Rect::from_x_y_ranges(timeline.body.x_range(), row.y);
            paint_track(&painter, panel, timeline, rect, &row.track);
            let id = ui.id().with(("track", &row.track));
            let response =
                ui.interact(rect.intersect(timeline.body), id, Sense::CLICK | Sense::DRAG);
            widgets::name(&response, || format!("Track {}", timeline.track_name(&row.track)));
            self.offer_clips(panel, timeline, &response, &row.track);
            responses.push(response);
        }
        ruler::paint_grid(&painter, panel, timeline);
        for response in responses {
            if response.clicked()
                && !response.double_clicked()
                && !ui.input(|input| input.modifiers.command || input.modifiers.shift)
            {
                panel.request(Request::Select(Selection::nothing_in(timeline.file.path())));
            }
            self.drag.begin(&response, |pressed| Dragged::Box {
                tick: timeline.axis.ticks_at(pressed.x),
                depth: pressed.y - timeline.layout.top,
            });
        }
    }
}

fn paint_track(
    painter: &Painter,
    panel: &PanelContext<'_>,
    timeline: &TimelineFrame<'_>,
    rect: Rect,
    track: &Track,
) {
    let timed = Rect::from_x_y_ranges(
        timeline.axis.at(Ticks::ZERO)..=timeline.axis.at(timeline.duration()),
        rect.y_range(),
    );
    painter.rect_filled(timed.shrink2(vec2(0.0, 1.0)), 0.0, panel.colours.inset);
    if timeline.cutscene_ops.clips.iter().all(|clip| clip.track != *track) {
        let at = timed.intersect(rect).left_center() + vec2(size::PADDING, 0.0);
        let font = crate::editor::theme::font::small();
        painter.text(at, egui::Align2::LEFT_CENTER, adding::hint(track), font, panel.colours.faint);
    }
}
