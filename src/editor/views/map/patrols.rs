//! Patrols on a map: which are drawn, and their paths round the walls.

mod stops;

use std::sync::Arc;
use std::task::Poll;

use egui::{Color32, Pos2, Rect, Stroke, Ui};
use glam::DVec2;
use greenroom_director::stage::Place;
use greenroom_model::definitions::PatrolStop;
use greenroom_model::units::{Degrees, Ticks};
use greenroom_model::{Address, Edit};
use greenroom_ops::patrol::{Patrol, Patroller};
use greenroom_world::{PatrolPlan, Spot, StaticWorld, Timetable};

use super::dragging::Preview;
use super::{Canvas, MapView, ground};
use crate::editor::job::Job;
use crate::editor::state::overlays::Overlay;
use crate::editor::state::panel_context::PanelContext;

/// The most patrols that are drawn. The selected ones come first.
const MOST_PATROLS: usize = 24;
/// The most patrols that show their times.
const MOST_TIMED: usize = 4;
/// A straight piece of a path has an arrowhead if it is longer than this many points.
const ROOM_FOR_AN_ARROW: f32 = 70.0;

/// A patrol's actor and its task. The patrol that is being drawn has no task yet.
type PatrolKey = (String, Option<Address>);
type Plans = Vec<(PatrolKey, PatrolPlan)>;

/// The timetables of the patrols in a view, and the job that computes the next ones.
#[derive(Default)]
pub struct Timetables {
    asked: Option<(Plans, Arc<StaticWorld>)>,
    job: Option<Job<Vec<(PatrolKey, Timetable)>>>,
    known: Vec<(PatrolKey, Timetable)>,
}

/// A patrol as it is drawn in this frame.
struct Shown<'a> {
    key: PatrolKey,
    plan: PatrolPlan,
    /// The patrol, unless it is still being drawn or is getting a new stop.
    patrol: Option<Patrol<'a>>,
    is_selected: bool,
}

pub(super) fn patrollers<'a>(
    panel: &PanelContext<'a>,
    canvas: &Canvas<'a>,
) -> impl Iterator<Item = Patroller<'a>> + use<'a> {
    let (project, id_suffixes) = (panel.project, panel.id_suffixes);
    canvas.source.into_iter().flat_map(move |(file, map)| {
        map.actors.iter().map(move |actor| Patroller {
            project,
            file: file.path(),
            map,
            actor,
            id_suffixes,
        })
    })
}

/// The patrols of the actors who are placed on this map.
pub(super) fn all<'a>(
    panel: &PanelContext<'a>,
    canvas: &Canvas<'a>,
) -> impl Iterator<Item = Patrol<'a>> + use<'a> {
    patrollers(panel, canvas).flat_map(Patroller::patrols)
}

/// The edits by which the patrols that stop at a marker of this map face a new way there.
pub(super) fn turn_stops(
    panel: &PanelContext<'_>,
    canvas: &Canvas<'_>,
    marker: &str,
    facing: Degrees,
) -> Vec<Edit> {
    let Some(written) = canvas.source.map(|(file, _)| format!("{}.{marker}", file.id())) else {
        return Vec::new();
    };
    let there =
        all(panel, canvas).filter(|patrol| patrol.route.iter().any(|own| own.as_str() == written));
    let turned = |patrol: Patrol<'_>| {
        let change = patrol.change_stops(|at, stop| match patrol.route[at].as_str() == written {
            true => PatrolStop { facing: Some(facing), ..stop },
            false => stop,
        });
        change.edits
    };
    there.flat_map(turned).collect()
}

fn is_selected(panel: &PanelContext<'_>, canvas: &Canvas<'_>, patrol: &Patrol<'_>) -> bool {
    let Patroller { file, actor, .. } = patrol.patroller;
    let stops = patrol.route.iter().filter_map(|marker| marker.as_str().split_once('.'));
    let mut stops = stops.filter(|(map, _)| *map == file.id());
    canvas.is_selected(panel, actor.id.as_str())
        || panel.selection.items().contains(&patrol.task)
        || stops.any(|(_, id)| canvas.is_selected(panel, id))
}

fn plan(
    canvas: &Canvas<'_>,
    patroller: Patroller<'_>,
    stops: Vec<(Spot, Ticks)>,
    repeat: bool,
) -> Option<PatrolPlan> {
    let ((world, map), id) = (canvas.world?, patroller.actor.id.as_str());
    let body = world.body(world.static_world().program().names.actors.find(id)?)?;
    let start = Spot { map, at: canvas.preview.moved(id, 0, patroller.actor.at.0) };
    let stride = world.character_of(body).walk_speed.metres_per_tick();
    Some(PatrolPlan { start, stride, stops, repeat })
}

/// Returns `None` if a marker is missing.
fn shown<'a>(canvas: &Canvas<'_>, patrol: Patrol<'a>, is_selected: bool) -> Option<Shown<'a>> {
    let ((world, map), patroller) = (canvas.world?, patrol.patroller);
    let stop = |(position, written)| {
        let spot = match patroller.marker(written) {
            Some(own) => Spot { map, at: canvas.preview.moved(own.id.as_str(), 0, own.at.0) },
            None => {
                let marker = world.static_world().program().names.markers.find(written.as_str())?;
                world.locate(Place::Marker(marker), map)?
            }
        };
        Some((spot, patrol.pause_at(position).ticks()))
    };
    let mut stops = patrol.route.iter().enumerate().map(stop).collect::<Option<Vec<_>>>()?;
    if let Preview::Stop(task, position, at) = &canvas.preview
        && *task == patrol.task
    {
        stops.insert(stops.len().min(*position), (Spot { map, at: *at }, Ticks::ZERO));
    }
    let is_whole = stops.len() == patrol.route.len();
    Some(Shown {
        key: (patroller.actor.id.to_string(), Some(patrol.task.clone())),
        plan: plan(canvas, patroller, stops, patrol.repeat)?,
        patrol: is_whole.then_some(patrol),
        is_selected,
    })
}

impl Timetables {
    /// Has the paths found again if anything has moved. The last ones stay until that is done.
    fn update(&mut self, ui: &Ui, layout: &Arc<StaticWorld>, shown: &[Shown<'_>]) {
        if let Poll::Ready(Some(known)) = Job::finish(&mut self.job) {
            self.known = known;
        }
        let plans = Vec::from_iter(shown.iter().map(|own| (own.key.clone(), own.plan.clone())));
        let is_current = self
            .asked
            .as_ref()
            .is_some_and(|(asked, old)| *asked == plans && Arc::ptr_eq(old, layout));
        if plans.is_empty() {
            *self = Self::default();
        } else if self.job.is_none() && !is_current {
            let (plans, layout) = self.asked.insert((plans, layout.clone())).clone();
            self.job = Some(Job::start(ui.ctx(), move |progress| {
                let timed =
                    |(key, plan)| progress.report(0.0).map(|()| (key, layout.timetable(&plan)));
                plans.into_iter().map(timed).collect()
            }));
        }
    }
}

impl MapView {
    /// Draws the selected patrols and, while nothing plays, the others that are in sight.
    pub(super) fn patrols(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        canvas: &Canvas<'_>,
    ) {
        let Some((world, map)) = canvas.world else { return };
        let draft = self.tools.patrol_draft(panel, canvas).and_then(|(patroller, points)| {
            let stops = points.into_iter().map(|at| (Spot { map, at }, Ticks::ZERO)).collect();
            let key = (patroller.actor.id.to_string(), None);
            Some(Shown {
                key,
                plan: plan(canvas, patroller, stops, true)?,
                patrol: None,
                is_selected: true,
            })
        });
        let shows_all =
            canvas.live.is_none() && canvas.overlays.has(Overlay::Paths) && canvas.crowd.is_none();
        let has_selection = panel.selection.items().iter().any(|item| item.path.item.is_some());
        let patrols =
            (shows_all || has_selection).then(|| all(panel, canvas)).into_iter().flatten();
        let (selected, others): (Vec<_>, Vec<_>) =
            patrols.partition(|own| draft.is_none() && is_selected(panel, canvas, own));
        let is_in_sight = |own: &Shown<'_>| {
            let spots = own.plan.stops.iter().map(|(spot, _)| spot).chain([&own.plan.start]);
            let points = Vec::from_iter(spots.map(|spot| canvas.transform.to_screen(spot.at)));
            Rect::from_points(&points).intersects(canvas.transform.rect)
        };
        let has_times = selected.len() <= MOST_TIMED;
        let selected = selected.into_iter().filter_map(|own| shown(canvas, own, has_times));
        let others =
            others.into_iter().filter(|_| shows_all).filter_map(|own| shown(canvas, own, false));
        let all = draft.into_iter().chain(selected).chain(others.filter(is_in_sight));
        let all = Vec::from_iter(all.take(MOST_PATROLS));
        self.timetables.update(ui, world.static_world(), &all);
        for shown in all.iter().rev() {
            let mut known = self.timetables.known.iter();
            let Some((_, timetable)) = known.find(|(key, _)| *key == shown.key).cloned() else {
                continue;
            };
            let colour = panel.actor_colour(&shown.key.0);
            paint_path(panel, canvas, shown, &timetable, colour);
            if shown.is_selected {
                self.stops(ui, panel, canvas, (shown, &timetable), colour);
            }
        }
    }
}

fn arrowhead(canvas: &Canvas<'_>, tip: Pos2, along: egui::Vec2, colour: Color32) {
    let [left, right] = [1.0, -1.0].map(|side| tip - along * 6.0 + along.rot90() * 4.0 * side);
    canvas.painter.line(vec![left, tip, right], (1.5, colour));
}

/// The way from the actor to the first stop is dashed. So is a leg with no way, which is red.
fn paint_path(
    panel: &PanelContext<'_>,
    canvas: &Canvas<'_>,
    shown: &Shown<'_>,
    timetable: &Timetable,
    colour: Color32,
) {
    let (plan, on_screen) = (&shown.plan, |at: DVec2| canvas.transform.to_screen(at));
    let stroke = match shown.is_selected {
        true => Stroke::new(2.0, colour),
        false => Stroke::new(1.0, colour.gamma_multiply(0.55)),
    };
    let spots = [plan.start].into_iter().chain(plan.stops.iter().cycle().map(|(spot, _)| *spot));
    let spots = Vec::from_iter(spots.take(timetable.legs.len() + 1));
    for (position, (leg, ends)) in timetable.legs.iter().zip(spots.array_windows::<2>()).enumerate()
    {
        let Some(pieces) = leg else {
            let line =
                ends.iter().filter(|end| end.map == plan.start.map).map(|end| on_screen(end.at));
            ground::line(
                canvas,
                line.collect(),
                false,
                Stroke::new(1.5, panel.colours.error),
                true,
            );
            continue;
        };
        for piece in pieces.iter().filter(|[from, _]| from.map == plan.start.map) {
            let [from, to] = piece.map(|end| on_screen(end.at));
            if position == 0 {
                ground::line(canvas, vec![from, to], false, Stroke { width: 1.0, ..stroke }, true);
                continue;
            }
            canvas.painter.line_segment([from, to], stroke);
            if from.distance(to) > ROOM_FOR_AN_ARROW {
                arrowhead(canvas, from.lerp(to, 0.75), (to - from).normalized(), stroke.color);
            }
        }
    }
}
