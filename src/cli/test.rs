use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use greenroom_model::{FileKind, Project, ProjectFile};
use greenroom_rehearsal::{TakeResult, judge};

use super::folder::open;
use super::{Failure, Outcome, Verdict, named, progress, report, tell};

/// Play takes, and judge what they expect
#[derive(clap::Args)]
pub struct Test {
    /// The project's folder, or its greenroom.ron
    project: PathBuf,
    /// The takes to play, by id or by file [default: all]
    #[arg(value_name = "TAKE")]
    takes: Vec<String>,
}

impl Test {
    pub fn execute(self) -> Outcome {
        let project = open(&self.project)?.load()?;
        let takes = self.chosen(&project)?;
        if takes.is_empty() {
            tell("The project has no takes: they are the files under takes/.");
        }
        report::are_sound(&project, &Vec::from_iter(takes.iter().map(|file| file.path().clone())));
        let results = progress::showing("Playing", |progress| judge(&project, &takes, progress));
        let mut out = BufWriter::new(io::stdout().lock());
        for (id, result) in takes.iter().map(|file| file.id()).zip(&results) {
            match result {
                TakeResult::Passed => writeln!(out, "pass {id}")?,
                TakeResult::NothingExpected => {
                    writeln!(out, "---- {id}: played, nothing expected")?
                }
                TakeResult::Failed(_) => writeln!(out, "FAIL {id}")?,
            }
            result.failures().iter().try_for_each(|failure| {
                writeln!(out, "     {}", failure.to_string().replace(char::is_control, " "))
            })?;
        }
        let count = |wanted: TakeResult| results.iter().filter(|result| **result == wanted).count();
        let (passed, played) = (count(TakeResult::Passed), count(TakeResult::NothingExpected));
        let failed = takes.len() - passed - played;
        let rest =
            if played > 0 { format!(", {played} with nothing expected") } else { String::new() };
        writeln!(out, "{passed} passed, {failed} failed{rest}")?;
        out.flush()?;
        Ok(Verdict::fine_if(failed == 0))
    }

    fn chosen<'a>(&self, project: &'a Project) -> Result<Vec<&'a ProjectFile>, Failure> {
        if self.takes.is_empty() {
            return Ok(project
                .files()
                .filter(|file| file.path().kind() == FileKind::Take)
                .collect());
        }
        let id = |take| Path::new(take).file_stem().unwrap_or_default().to_string_lossy();
        self.takes.iter().map(|take| named(project, FileKind::Take, &id(take))).collect()
    }
}
