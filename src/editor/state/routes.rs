//! The search for routes: what it is asked, and what it last found. None of this is saved with the
//! project.

use std::task::Poll;

use egui::Context;
use greenroom_model::ids::MarkerId;
use greenroom_model::{FileKind, FilePath, Project, ProjectFile};
use greenroom_rehearsal::route::{
    Location, Route, RouteConfig, RouteError, RouteReport, find_routes,
};

use crate::editor::job::Job;

/// The choices of the Routes view, the search that is running, and the outcome of the last one.
#[derive(Default)]
pub struct Routes {
    pub goal: Option<MarkerId>,
    /// The take that the routes start from.
    pub take: Option<FilePath>,
    pub job: Option<Job<RouteOutcome>>,
    pub last: Option<RouteOutcome>,
}

/// What a finished search found.
pub struct RouteOutcome {
    pub goal: MarkerId,
    /// The version that was searched.
    pub project: Project,
    pub result: Result<RouteReport, RouteError>,
    /// Where the map shows each route's number.
    pub number_places: Vec<Option<Location>>,
}

impl RouteOutcome {
    pub fn routes(&self) -> &[Route] {
        self.result.as_ref().map_or(&[], RouteReport::routes)
    }
}

impl Routes {
    pub fn begin(&mut self, ctx: &Context, project: &Project, config: RouteConfig) {
        let project = project.clone();
        self.job = Some(Job::start(ctx, move |progress| {
            let result = find_routes(&project, &config, &|share| progress.report(share))?;
            let routes = result.as_ref().map_or(&[][..], RouteReport::routes);
            let number_places = (0..routes.len()).map(|own| number_place(own, routes)).collect();
            Some(RouteOutcome { goal: config.to, project, result, number_places })
        }));
    }

    pub fn update(&mut self) {
        if let Poll::Ready(Some(outcome)) = Job::finish(&mut self.job) {
            self.last = Some(outcome);
        }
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

/// The point of a route that lies furthest from the other routes, and from its own ends.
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
    let avoided = Vec::from_iter(others.flat_map(|(_, route)| points(route)).chain(ends));
    candidates.into_iter().max_by_key(|here| {
        let near = avoided.iter().filter(|there| there.map == here.map);
        near.map(|there| there.at.distance(here.at).to_bits()).min()
    })
}
