mod answers;
mod printer;

use std::path::PathBuf;

use greenroom_model::units::{Seconds, Ticks};
use greenroom_model::{FileKind, Localization, Project, translation_problems};
use greenroom_rehearsal::{self as rehearsal, RunError, Setup, TakeRun};

use super::folder::open;
use super::{CommandResult, Status, file_by_id, numbers, print_message, problems};
use answers::Answers;
use printer::Printer;

/// Play a scene or a take without a window, and print what happens
#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("what").required(true),
    override_usage = "greenroom run <PROJECT> --scene <ID> [OPTIONS]
       greenroom run <PROJECT> --take <ID> [OPTIONS]"
)]
pub struct RunArgs {
    /// The project's folder, or its greenroom.ron
    project: PathBuf,
    /// Play this scene, and any that it leads to, until it ends; the exit status is 1 if it does not end
    #[arg(long, value_name = "ID", group = "what")]
    scene: Option<String>,
    /// Play this take (a saved test), and check its expectations
    #[arg(long, value_name = "ID", group = "what")]
    take: Option<String>,
    /// Answer the choices in turn, each with an option's id or its position from 1, as in yes,2
    #[arg(long, value_name = "A,B,...", value_delimiter = ',')]
    choose: Vec<String>,
    /// The number that decides what is left to chance; the same seed gives the same run [default: 0, or the take's seed]
    #[arg(long, value_name = "NUMBER", value_parser = numbers::seed, allow_negative_numbers = true)]
    seed: Option<u64>,
    /// Stop after this many seconds [default: 600, or the take's length]
    #[arg(long, value_name = "NUMBER", value_parser = numbers::seconds, allow_negative_numbers = true)]
    seconds: Option<Seconds>,
    /// Play in this language, such as de, with its translations and recordings
    #[arg(long, value_name = "CODE")]
    language: Option<String>,
    /// Print the events as JSON instead, one object on each line
    #[arg(long)]
    json: bool,
}

impl RunArgs {
    pub fn execute(self) -> CommandResult {
        let project = open(&self.project)?.load()?;
        let localization = self.language.as_deref().map(|code| project.localization(code));
        let sheets = localization.as_ref().map_or(&[][..], Localization::files);
        if sheets.iter().any(|sheet| !problems::check_playable(&project, sheet.path())) {
            return Ok(Status::ProjectProblem);
        }
        let warnings = sheets.first().map(|_| translation_problems(&project)).unwrap_or_default();
        let own = warnings.iter().filter(|it| sheets.iter().any(|sheet| it.file == *sheet.path()));
        own.for_each(|warning| print_message(problems::render(warning, &project)));
        match (&self.scene, &self.take) {
            (Some(scene), _) => self.scene(&project, scene),
            (None, take) => self.take(&project, take.as_deref().unwrap_or_default()),
        }
    }

    fn adjust(&self, setup: &mut Setup, end: &mut Ticks) {
        setup.seed = self.seed.unwrap_or(setup.seed);
        setup.options.language = self.language.clone().or(setup.options.language.take());
        *end = self.seconds.map_or(*end, Seconds::ticks);
    }

    fn scene(&self, project: &Project, id: &str) -> CommandResult {
        let is_playable =
            problems::check_playable(project, file_by_id(project, FileKind::Scene, id)?.path());
        let (mut setup, mut end) = (Setup::default(), rehearsal::Run::LONGEST_PREVIEW.ticks());
        setup.options.preview = Some(id.into());
        self.adjust(&mut setup, &mut end);
        let mut run = rehearsal::Run::new(project, setup).map_err(RunError::from)?;
        let (mut printer, mut answers) =
            (Printer::new(project, self.json), Answers::new(&self.choose));
        let mut unanswered = None;
        while !run.is_preview_over() && !run.has_played(end) {
            match answers.for_scene(&run, &mut printer)? {
                Ok(None) => {}
                Ok(Some(pick)) => run.queue_commands(&pick).map_err(RunError::from)?,
                Err(problem) => {
                    unanswered = Some(problem);
                    break;
                }
            }
            run.step();
        }
        printer.catch_up(&run)?;
        for (entry, message) in run.errors() {
            print_message(format_args!("error at {} s: {message}", entry.at.seconds().0));
        }
        match unanswered {
            Some(problem) => print_message(problem),
            None if run.is_preview_over() => answers.warn_of_leftovers(),
            None => {
                explain_overrun(&run, end);
                answers.warn_of_leftovers();
            }
        }
        Ok(Status::success_if(is_playable && run.is_preview_over() && !run.has_errors()))
    }

    fn take(&self, project: &Project, id: &str) -> CommandResult {
        let file = file_by_id(project, FileKind::Take, id)?;
        let is_playable = problems::check_playable(project, file.path());
        let mut take = TakeRun::new(project, file, |setup, end| self.adjust(setup, end))?;
        let (mut printer, mut answers) =
            (Printer::new(project, self.json), Answers::new(&self.choose));
        let mut wrong = None;
        while !take.is_over() {
            match answers.for_take(take.run(), &mut printer)? {
                Ok(None) => {}
                Ok(Some(pick)) => take.queue_commands(&pick).map_err(RunError::from)?,
                Err(problem) => wrong = Some(problem),
            }
            take.step();
        }
        printer.catch_up(take.run())?;
        let failures = take.failures();
        wrong.iter().for_each(print_message);
        failures.iter().for_each(print_message);
        answers.warn_of_leftovers();
        Ok(Status::success_if(is_playable && failures.is_empty() && wrong.is_none()))
    }
}

/// Says why the last scene that the preview has led to is not over.
fn explain_overrun(run: &rehearsal::Run, end: Ticks) {
    let Some(scene) = run.simulation().director().previewed() else { return };
    let id = run.program().names.scenes.id(scene);
    let phase = run.simulation().report(scene).and_then(|report| report.live_phase());
    let place = phase.map(|phase| format!(", and is still in the phase `{phase}`"));
    print_message(format_args!(
        "error: the scene `{id}` did not end within {} s{}",
        end.seconds().0,
        place.unwrap_or_default()
    ));
    run.why().scene(id).iter().for_each(print_message);
}
