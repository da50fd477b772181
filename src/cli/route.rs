mod json;

use std::io::{self, Write};
use std::path::PathBuf;

use greenroom_files::Folder;
use greenroom_model::definitions::Take;
use greenroom_model::ids::{self, MarkerId};
use greenroom_model::{Edit, FileKind, FilePath, Kind, Project, Scope, Symbol};
use greenroom_rehearsal::route::{
    Route, RouteConfig, RouteError, RouteReport, find_routes, is_saved_route,
};
use greenroom_rehearsal::take_document;

use super::problems::{self, counted};
use super::{CommandError, CommandResult, Status};
use super::{file_by_id, folder, numbers, print_message, progress};

/// Find ways for the player to reach a marker without being seen by a hostile actor
#[derive(clap::Args)]
pub struct RouteArgs {
    /// The project's folder, or its greenroom.ron
    project: PathBuf,
    /// The marker to reach, written map.marker
    #[arg(long, value_name = "MARKER")]
    to: String,
    /// Start after this take's last cue, instead of in a fresh world
    #[arg(long, value_name = "ID")]
    take: Option<String>,
    /// The number that decides what is left to chance; the same seed gives the same routes
    #[arg(long, value_name = "NUMBER", default_value_t = 0)]
    #[arg(value_parser = numbers::seed, allow_negative_numbers = true)]
    seed: u64,
    /// Stop at this many routes
    #[arg(long, value_name = "NUMBER", default_value_t = RouteConfig::USUAL_ROUTES)]
    #[arg(value_parser = numbers::routes, allow_negative_numbers = true)]
    routes: usize,
    /// Search much longer before giving up
    #[arg(long)]
    thorough: bool,
    /// Save the quickest route as takes/NAME.ron, a test that fails if the route is closed
    #[arg(long, value_name = "NAME")]
    save: Option<String>,
    /// Print the report as a JSON object
    #[arg(long)]
    json: bool,
}

impl RouteArgs {
    pub fn execute(self) -> CommandResult {
        let folder = folder::open(&self.project)?;
        let project = folder.load()?;
        let take = self.take.as_ref().map(|id| file_by_id(&project, FileKind::Take, id));
        let take = take.transpose()?;
        let played = take.map_or_else(FilePath::project, |file| file.path().clone());
        if !problems::check_playable(&project, &played) {
            print_message("error: no route was looked for, since the project has errors");
            return Ok(Status::ProjectProblem);
        }
        let config = RouteConfig {
            take: take.and_then(|file| file.definition::<Take>()).map(|take| (**take).clone()),
            seed: self.seed,
            routes: self.routes,
            is_thorough: self.thorough,
            ..RouteConfig::to(marker(&project, &self.to)?)
        };
        // A bad name is refused before the search, which may take a while.
        self.save.as_ref().map(|name| file_to_save(&project, name)).transpose()?;
        let result = progress::with_bar("Finding routes", |progress| {
            Some(find_routes(&project, &config, progress))
        });
        let cancelled = || CommandError::CannotRun("the search was cancelled".to_owned());
        let report = result.ok_or_else(cancelled)?.map_err(command_error)?;
        // What was found is printed even if it cannot be saved.
        let saved = self.save.as_ref().zip(report.routes().first());
        let saved = saved.map(|(name, route)| save(&folder, name, route)).transpose();
        let file = saved.as_ref().ok().and_then(Option::as_ref);
        let mut out = io::stdout().lock();
        if self.json {
            writeln!(out, "{:#}", json::report(&config, &report, file))?;
        } else {
            let mut lines = lines(&project, &config.to, &report);
            if !self.thorough && report.may_gain_from_more_search() {
                lines.push("  To search much longer, add --thorough.".to_owned());
            }
            lines.extend(file.map(|file| format!("Saved route 1 as {file}")));
            for line in lines {
                writeln!(out, "{}", line.replace(char::is_control, " "))?;
            }
        }
        saved.map(|_| Status::success_if(!report.routes().is_empty()))
    }
}

fn command_error(error: RouteError) -> CommandError {
    match error {
        RouteError::Run(error) => error.into(),
        RouteError::NoMarker(_)
        | RouteError::NoPlayer
        | RouteError::PlayerIsOut
        | RouteError::SetUp(_) => CommandError::CannotRun(error.to_string()),
    }
}

/// The map may be left out if only one has a marker with that id.
fn marker(project: &Project, written: &str) -> Result<MarkerId, CommandError> {
    let mut markers = project.symbols(Kind::Marker, None);
    markers.retain(|marker| *marker.id == *written || marker.split().1 == written);
    match &markers[..] {
        [only] => Ok((*only.id).into()),
        [] => Err(Scope::global(project).missing(&[Kind::Marker], written)),
        several => {
            let ids = Vec::from_iter(several.iter().map(|marker| format!("`{}`", marker.id)));
            Err(format!("several maps have a marker `{written}`: write {}", ids.join(" or ")))
        }
    }
    .map_err(CommandError::CannotRun)
}

/// An earlier route of the same name is replaced, but no other take is.
fn file_to_save(project: &Project, name: &str) -> Result<FilePath, CommandError> {
    let is_a_route = |take: &std::sync::Arc<Take>| is_saved_route(take);
    match project.file_with_id(FileKind::Take, name) {
        _ if !ids::is_valid(name) => Err(format!(
            "`{name}` cannot name a take: use lower-case letters, digits and `_`, and begin with a letter"
        )),
        None => Ok(FilePath::new(FileKind::Take, name)),
        Some(file) if file.definition().is_some_and(is_a_route) => Ok(file.path().clone()),
        Some(file) => {
            Err(format!("{} exists, and is not a saved route: choose another name", file.path()))
        }
    }
    .map_err(CommandError::CannotRun)
}

fn save(folder: &Folder, name: &str, route: &Route) -> Result<FilePath, CommandError> {
    let (transaction, mut history) = folder::edit(folder)?;
    let file = file_to_save(history.project(), name)?;
    let edit = Edit::Write { file: file.clone(), document: take_document(&route.playthrough.take) };
    history.apply("Save route", &[edit], None)?;
    transaction.save_all("route --save", &mut history)?;
    Ok(file)
}

fn lines(project: &Project, to: &MarkerId, report: &RouteReport) -> Vec<String> {
    let goal = project.name_of(&Symbol::new(Kind::Marker, to.as_str()));
    match report {
        RouteReport::Found(routes) => {
            let mut lines = vec![format!("{} to {goal}", counted(routes.len(), "unseen route"))];
            for (position, route) in routes.iter().enumerate() {
                lines.extend([
                    String::new(),
                    format!("Route {}: {}", position + 1, route.summary()),
                ]);
                let details = route.playthrough.steps.iter().cloned().chain([route.risk(project)]);
                lines.extend(details.map(|line| format!("  {line}")));
            }
            lines
        }
        RouteReport::NotFound(failure) => {
            let details = failure.explanation.iter().map(|line| format!("  {line}"));
            [format!("No unseen route to {goal} was found")].into_iter().chain(details).collect()
        }
    }
}
