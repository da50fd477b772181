use std::io::Write;
use std::path::PathBuf;

use greenroom_exchange::contract::{self, ContractCheck, ContractProblem};
use greenroom_files::read_source;
use greenroom_model::{Problem, Severity, translation_problems};
use greenroom_rehearsal::{camera_script_problems, shot_problems};

use super::folder::open;
use super::problems::{counted, render, render_finding};
use super::{CommandError, CommandResult, Status, print_message};

/// List every problem in a project, with its file, line and column
#[derive(clap::Args)]
pub struct CheckArgs {
    /// The project's folder, its greenroom.ron, or a cutscene's JSON file
    #[arg(value_name = "PROJECT or FILE.json")]
    path: PathBuf,
    /// Also check that this project has everything that FILE.json refers to
    #[arg(long)]
    project: Option<PathBuf>,
    /// Print the problems as JSON, each with its severity, code, message, file, line and column
    #[arg(long)]
    json: bool,
}

/// One problem, as `--json` prints it.
#[derive(serde::Serialize)]
struct Row<'a> {
    severity: Severity,
    code: &'a str,
    message: String,
    file: &'a str,
    line: usize,
    column: usize,
    /// The path to the value, for a problem in a cutscene's JSON file.
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<&'a str>,
}

impl<'a> Row<'a> {
    fn of_finding(finding: &'a ContractProblem, file: &'a str) -> Self {
        Self {
            severity: finding.code.severity(),
            code: finding.code.as_str(),
            message: finding.to_string(),
            file,
            line: finding.position.line,
            column: finding.position.column,
            path: Some(&finding.path),
        }
    }
}

impl<'a> From<&'a Problem> for Row<'a> {
    fn from(problem: &'a Problem) -> Self {
        Self {
            severity: problem.severity(),
            code: problem.code.as_str(),
            message: problem.message.clone(),
            file: problem.file.as_str(),
            line: problem.position.line,
            column: problem.position.column,
            path: None,
        }
    }
}

impl CheckArgs {
    pub fn execute(self) -> CommandResult {
        let is_json = self.path.extension().is_some_and(|end| end.eq_ignore_ascii_case("json"));
        if is_json && !self.path.is_dir() {
            self.check_contract()
        } else if self.project.is_some() {
            let path = self.path.display();
            Err(CommandError::CannotRun(format!(
                "`--project` goes with a .json file, and {path} is not one"
            )))
        } else {
            self.check_project()
        }
    }

    fn check_project(&self) -> CommandResult {
        let project = open(&self.path)?.load()?;
        let further = [camera_script_problems, shot_problems, translation_problems]
            .map(|find| find(&project))
            .concat();
        let problems = || project.problems().chain(&further);
        let rows: Vec<_> = problems().map(Row::from).collect();
        let rendered = problems().map(|problem| render(problem, &project));
        self.print(&rows, rendered, &counted(project.files().count(), "file"))
    }

    fn check_contract(&self) -> CommandResult {
        let bytes = read_source(&self.path)?;
        let project = self.project.as_deref().map(|path| open(path)?.load()).transpose()?;
        let ContractCheck { text, findings, .. } = contract::read(&bytes, project.as_ref());
        let file = self.path.display().to_string();
        let rows: Vec<_> = findings.iter().map(|finding| Row::of_finding(finding, &file)).collect();
        let rendered =
            findings.iter().map(|finding| render_finding(finding, &self.path, text.as_deref()));
        self.print(&rows, rendered, &file)
    }

    fn print(
        &self,
        rows: &[Row<'_>],
        mut rendered: impl Iterator<Item = String>,
        subject: &str,
    ) -> CommandResult {
        let errors = rows.iter().filter(|row| row.severity == Severity::Error).count();
        let mut out = anstream::stdout().lock();
        if self.json {
            writeln!(out, "{}", serde_json::to_string_pretty(rows).map_err(std::io::Error::from)?)?;
        } else {
            rendered.try_for_each(|problem| writeln!(out, "{problem}"))?;
            match rows.len() {
                0 => print_message(format_args!("No problems in {subject}.")),
                all => print_message(format_args!(
                    "{} and {} in {subject}.",
                    counted(errors, "error"),
                    counted(all - errors, "warning")
                )),
            }
        }
        Ok(Status::success_if(errors == 0))
    }
}
