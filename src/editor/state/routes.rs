//! The search for routes: what it is asked, and what it last found. None of this is saved with the
//! project.

use std::sync::mpsc;
use std::task::Poll;

use egui::Context;
use greenroom_model::ids::MarkerId;
use greenroom_model::{FileKind, FilePath, Project, ProjectFile};
use greenroom_rehearsal::route::{
    Location, Route, RouteConfig, RouteError, RouteReport, find_routes_one_by_one,
};

use crate::editor::job::Job;

/// The choices of the Routes view, the search that is running, and the outcome of the last one.
#[derive(Default)]
pub struct Routes {
    pub goal: Option<MarkerId>,
    /// The take that the routes start from.
    pub take: Option<FilePath>,
    pub job: Option<Job<RouteOutcome>>,
    /// The running search sends its routes here each time that it proves one.
    so_far: Option<mpsc::Receiver<RouteOutcome>>,
    pub last: Option<RouteOutcome>,
}

/// What a search has found.
pub struct RouteOutcome {
    pub goal: MarkerId,
    /// The version that was searched.
    pub project: Project,
    pub was_thorough: bool,
    pub result: Result<RouteReport, RouteError>,
    /// Where the map shows each route's number.
    pub number_places: Vec<Option<Location>>,
}

impl RouteOutcome {
    fn new(
        project: &Project,
        config: &RouteConfig,
        result: Result<RouteReport, RouteError>,
    ) -> Self {
        let routes = result.as_ref().map_or(&[][..], RouteReport::routes);
        let number_places = (0..routes.len()).map(|own| number_place(own, routes)).collect();
        let (goal, was_thorough) = (config.to.clone(), config.is_thorough);
        Self { goal, project: project.clone(), was_thorough, result, number_places }
    }

    pub fn routes(&self) -> &[Route] {
        self.result.as_ref().map_or(&[], RouteReport::routes)
    }
}

impl Routes {
    pub fn begin(&mut self, ctx: &Context, project: &Project, config: RouteConfig) {
        let (project, (sender, so_far)) = (project.clone(), mpsc::channel());
        let window = ctx.clone();
        (self.last, self.so_far) = (None, Some(so_far));
        self.job = Some(Job::start(ctx, move |progress| {
            let on_route = |routes| {
                let outcome = RouteOutcome::new(&project, &config, Ok(RouteReport::Found(routes)));
                if sender.send(outcome).is_ok() {
                    window.request_repaint();
                }
            };
            let report = |share| progress.report(share);
            let result = find_routes_one_by_one(&project, &config, &report, &on_route)?;
            Some(RouteOutcome::new(&project, &config, result))
        }));
    }

    pub fn update(&mut self) {
        if let Some(newest) = self.so_far.as_ref().and_then(|so_far| so_far.try_iter().last()) {
            self.last = Some(newest);
        }
        if let Poll::Ready(Some(outcome)) = Job::finish(&mut self.job) {
            (self.last, self.so_far) = (Some(outcome), None);
        }
    }

    /// Ends the search, and keeps the routes that are shown.
    pub fn cancel(&mut self) {
        (self.job, self.so_far) = (None, None);
    }

    /// Whether anything but a take has changed since the search, so that saving a route does not
    /// outdate the others.
    pub fn is_outdated(&self, project: &Project) -> bool {
        let matters = |file: &&ProjectFile| {
            file.path().kind() != FileKind::Take || Some(file.path()) == self.take.as_ref()
        };
        self.last.as_ref().is_some_and(|last| {
            let [then, now] = [&last.project, project]
                .map(|own| own.files().filter(matters).map(|file| (file.path(), file.document())));
            !last.project.is_same(project) && !then.eq(now)
        })
    }
}

/// The point of a route that lies furthest from the other routes, and from its own ends and marks.
fn number_place(own: usize, routes: &[Route]) -> Option<Location> {
    let points = |route: &Route| {
        let lines = route.trail.stretches.iter().flat_map(|(map, points)| {
            points.array_windows().flat_map(move |[from, to]| {
                let steps = from.distance(*to).ceil().max(1.0);
                let at = move |step| from.lerp(*to, f64::from(step) / steps);
                (0..steps as u32).map(move |step| Location { map: map.clone(), at: at(step) })
            })
        });
        Vec::from_iter(lines)
    };
    let candidates = points(&routes[own]);
    let others = routes.iter().enumerate().filter(|(other, _)| *other != own);
    let ends = [candidates.first()?.clone(), candidates.last()?.clone()];
    let stops = routes[own].stops.iter().map(|stop| &stop.location);
    let marks = stops.chain(routes[own].closest_call.iter().map(|call| &call.location)).cloned();
    let avoided =
        Vec::from_iter(others.flat_map(|(_, route)| points(route)).chain(ends).chain(marks));
    candidates.into_iter().max_by_key(|here| {
        let near = avoided.iter().filter(|there| there.map == here.map);
        near.map(|there| there.at.distance(here.at).to_bits()).min()
    })
}
