use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use greenroom_model::{FileKind, Project, ProjectFile};
use greenroom_rehearsal::{TakeResult, test_takes};

use super::folder::open;
use super::{CommandError, CommandResult, Status, file_by_id, print_message, problems, progress};

/// Play the saved tests, called takes, and say which of them pass
#[derive(clap::Args)]
pub struct TestArgs {
    /// The project's folder, or its greenroom.ron
    project: PathBuf,
    /// The takes to play, by id or by file [default: all]
    #[arg(value_name = "TAKE")]
    takes: Vec<String>,
}

impl TestArgs {
    pub fn execute(self) -> CommandResult {
        let project = open(&self.project)?.load()?;
        let takes = self.chosen(&project)?;
        if takes.is_empty() {
            print_message(
                "The project has no takes. To save one, play a scene in the editor and press Ctrl+T.",
            );
        }
        problems::check_all_playable(
            &project,
            &Vec::from_iter(takes.iter().map(|file| file.path().clone())),
        );
        let results =
            progress::with_bar("Playing", |progress| test_takes(&project, &takes, progress));
        let mut out = BufWriter::new(io::stdout().lock());
        for (id, result) in takes.iter().map(|file| file.id()).zip(&results) {
            match result {
                TakeResult::Passed => writeln!(out, "pass {id}")?,
                TakeResult::NothingExpected => {
                    writeln!(out, "---- {id}: played, nothing expected")?
                }
                TakeResult::Failed(_) => writeln!(out, "FAIL {id}")?,
            }
            result.failures().iter().try_for_each(|error| {
                writeln!(out, "     {}", error.to_string().replace(char::is_control, " "))
            })?;
        }
        let count = |wanted: TakeResult| results.iter().filter(|result| **result == wanted).count();
        let (passed, played) = (count(TakeResult::Passed), count(TakeResult::NothingExpected));
        let failed = takes.len() - passed - played;
        let rest =
            if played > 0 { format!(", {played} with nothing expected") } else { String::new() };
        writeln!(out, "{passed} passed, {failed} failed{rest}")?;
        out.flush()?;
        Ok(Status::success_if(failed == 0))
    }

    fn chosen<'a>(&self, project: &'a Project) -> Result<Vec<&'a ProjectFile>, CommandError> {
        if self.takes.is_empty() {
            return Ok(project
                .files()
                .filter(|file| file.path().kind() == FileKind::Take)
                .collect());
        }
        let id = |take| Path::new(take).file_stem().unwrap_or_default().to_string_lossy();
        self.takes.iter().map(|take| file_by_id(project, FileKind::Take, &id(take))).collect()
    }
}
