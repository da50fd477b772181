//! Starts the search for routes, and plays the routes that it finds.

use egui::Context;
use greenroom_model::definitions::{Actor, Take};
use greenroom_model::ids::MarkerId;
use greenroom_model::{FileKind, FilePath, Kind, Project, Symbol};
use greenroom_rehearsal::route::{RouteConfig, RouteReport, is_saved_route};

use super::Session;
use crate::editor::notice::Notice;
use crate::editor::pane::Pane;
use crate::editor::state::playback::RunSource;

impl Session {
    pub fn find_routes_to_selection(&mut self, ctx: &Context) {
        if let Some(marker) = self.workspace.selected(self.project(), &[Kind::Marker]) {
            self.set_route_goal((*marker.id).into());
            self.find_routes(ctx, false);
        }
    }

    /// For a goal on another map than the last, this also suggests a take to start from.
    pub fn set_route_goal(&mut self, marker: MarkerId) {
        let map = |marker: &MarkerId| Some(marker.as_str().split_once('.')?.0.to_owned());
        let routes = &mut self.analyses.routes;
        let is_a_first_choice = routes.goal.is_none() && routes.take.is_some();
        if routes.goal.as_ref().and_then(map) != map(&marker) && !is_a_first_choice {
            routes.take =
                map(&marker).and_then(|map| take_that_starts_on(self.store.project(), &map));
        }
        routes.goal = Some(marker);
    }

    pub fn find_routes(&mut self, ctx: &Context, is_thorough: bool) {
        self.workspace.dock.show(Pane::Routes);
        let (routes, project) = (&mut self.analyses.routes, self.store.project());
        let Some(goal) = routes.goal.clone() else { return };
        routes.take.take_if(|take| project.file(take).is_none());
        let file = routes.take.as_ref().and_then(|take| project.file(take));
        if let Some(broken) = file.filter(|file| file.has_errors()) {
            let reason = format!("{} has errors, so no route can start from it.", broken.name());
            return self.notice = Some(Notice::Refused(reason));
        }
        let config = RouteConfig {
            take: file.and_then(|file| file.definition::<Take>()).map(|take| (**take).clone()),
            seed: self.transport.seed,
            clock: self.transport.clock,
            is_thorough,
            ..RouteConfig::to(goal)
        };
        routes.begin(ctx, project, config);
    }

    pub fn watch_route(&mut self, position: usize) {
        let report = self.analyses.routes.last.as_ref().and_then(|last| last.result.as_ref().ok());
        let watched = report.and_then(|report| match report {
            RouteReport::Found(routes) => {
                routes.get(position).map(|it| (&it.trail, &it.playthrough))
            }
            RouteReport::NotFound(own) => own.best_attempt.as_ref().map(|(trail, it)| (trail, it)),
        });
        let Some((trail, playthrough)) = watched else { return };
        let map = trail.stretches.first().map(|(map, _)| map.clone());
        self.play(RunSource::Route(playthrough.take.clone().into()));
        // The take may begin by taking the player from its own map.
        let file = map.and_then(|map| self.project().file_with_id(FileKind::Map, map.as_str()));
        if let Some(file) = file {
            self.workspace.dock.show(Pane::File(file.path().clone()));
            self.workspace.focus_request = None;
        }
    }
}

/// If the player is placed elsewhere, the take with the fewest cues that teleports it to this map.
fn take_that_starts_on(project: &Project, map: &str) -> Option<FilePath> {
    if project.declaring_file(&Symbol::new(Kind::Actor, Actor::PLAYER))?.id() == map {
        return None;
    }
    let teleport = format!("teleport({}, {map}.", Actor::PLAYER);
    let takes = project.files_of(FileKind::Take).filter_map(|file| {
        let take = file.definition::<Take>().filter(|take| !is_saved_route(take))?;
        let is_there = take.cues.iter().any(|cue| cue.run.as_str().contains(&teleport));
        is_there.then(|| (take.cues.len(), file.path().clone()))
    });
    takes.min().map(|(_, path)| path)
}
