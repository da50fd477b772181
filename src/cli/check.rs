use std::io::Write;
use std::path::PathBuf;

use greenroom_files::Folder;
use greenroom_model::{Problem, Severity};

use super::report::{counted, render};
use super::{Outcome, Verdict, tell};

/// List every problem, with its file, line and column
#[derive(clap::Args)]
pub struct Check {
    /// The project's folder, or its greenroom.ron
    project: PathBuf,
    /// Print an array of {severity, code, message, file, line, column}
    #[arg(long)]
    json: bool,
}

#[derive(serde::Serialize)]
struct Row<'a> {
    severity: Severity,
    code: &'a str,
    message: &'a str,
    file: &'a str,
    line: usize,
    column: usize,
}

impl<'a> From<&'a Problem> for Row<'a> {
    fn from(problem: &'a Problem) -> Self {
        Self {
            severity: problem.severity(),
            code: problem.code.as_str(),
            message: &problem.message,
            file: problem.file.as_str(),
            line: problem.position.line,
            column: problem.position.column,
        }
    }
}

impl Check {
    pub fn execute(self) -> Outcome {
        let project = Folder::open(&self.project)?.load()?;
        let errors = project.problems().filter(|problem| problem.is_error()).count();
        let mut out = anstream::stdout().lock();
        if self.json {
            let rows: Vec<Row<'_>> = project.problems().map(Row::from).collect();
            writeln!(
                out,
                "{}",
                serde_json::to_string_pretty(&rows).map_err(std::io::Error::from)?
            )?;
        } else {
            project
                .problems()
                .try_for_each(|problem| writeln!(out, "{}", render(problem, &project)))?;
            let files = counted(project.files().count(), "file");
            match project.problems().count() {
                0 => tell(format_args!("No problems in {files}.")),
                all => tell(format_args!(
                    "{} and {} in {files}.",
                    counted(errors, "error"),
                    counted(all - errors, "warning")
                )),
            }
        }
        Ok(Verdict::fine_if(errors == 0))
    }
}
