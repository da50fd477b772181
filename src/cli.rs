//! The command line. Results go to standard output, and messages to standard error.

mod check;
mod completions;
mod diff;
mod edit;
mod export;
mod fmt;
mod folder;
mod git;
mod import;
mod interruption;
mod merge;
mod new;
mod numbers;
mod problems;
mod progress;
mod rehearse;
mod rename;
mod route;
mod run;
mod set;
mod test;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};
use greenroom_director::program::LinkError;
use greenroom_files::FolderError;
use greenroom_model::{EditError, FileKind, Kind, Project, ProjectFile, Scope, did_you_mean};
use greenroom_rehearsal::RunError;

/// Write game scenes, and rehearse them in a living world.
#[derive(Parser)]
#[command(
    version,
    args_conflicts_with_subcommands = true,
    after_help = "With no command, the editor opens.\n\n\
        Exit status: 0 on success, 1 if the project has a problem, 2 if the command could not run."
)]
struct Arguments {
    /// A project, or one of its files, to open in the editor [default: the last project, or the demo]
    #[arg(value_name = "PROJECT or FILE")]
    path: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    New(new::NewArgs),
    Check(check::CheckArgs),
    Run(run::RunArgs),
    Test(test::TestArgs),
    Rehearse(rehearse::RehearseArgs),
    Route(route::RouteArgs),
    Fmt(fmt::FmtArgs),
    Set(set::SetArgs),
    Rename(rename::RenameArgs),
    Diff(diff::DiffArgs),
    Merge(merge::MergeArgs),
    GitSetup(git::GitSetupArgs),
    #[command(hide = true)]
    GitDiff(git::GitDiffArgs),
    #[command(subcommand)]
    Import(import::Import),
    #[command(subcommand)]
    Export(export::Export),
    Completions(completions::CompletionsArgs),
}

/// What a command found in the project, which decides its exit status.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Success,
    ProjectProblem,
}

impl Status {
    fn success_if(is_success: bool) -> Self {
        if is_success { Self::Success } else { Self::ProjectProblem }
    }
}

/// Why a command could not finish.
#[derive(Debug, thiserror::Error)]
enum CommandError {
    #[error("{0}")]
    CannotRun(String),
    #[error(transparent)]
    Folder(#[from] FolderError),
    #[error(transparent)]
    Edit(#[from] EditError),
    #[error(transparent)]
    Run(#[from] RunError),
    #[error("the output could not be written: {0}")]
    Output(#[from] io::Error),
}

impl CommandError {
    /// 1 if the project is at fault, and 2 if the command could not run.
    fn exit_status(&self) -> u8 {
        match self {
            Self::Run(RunError::Broken(_) | RunError::Link(LinkError::BrokenManifest)) => 1,
            Self::Run(
                RunError::Link(LinkError::Missing(_))
                | RunError::Code(_)
                | RunError::Evaluation(_)
                | RunError::BrokenWorld(_),
            )
            | Self::CannotRun(_)
            | Self::Folder(_)
            | Self::Edit(_)
            | Self::Output(_) => 2,
        }
    }
}

type CommandResult = Result<Status, CommandError>;

pub fn main() -> ExitCode {
    if let Some(message) = mistyped_command() {
        Arguments::command().error(ErrorKind::InvalidSubcommand, message).exit();
    }
    let arguments = Arguments::parse();
    let result = match arguments.command {
        None => edit::open(arguments.path.as_deref()),
        Some(Command::New(command)) => command.execute(),
        Some(Command::Check(command)) => command.execute(),
        Some(Command::Run(command)) => command.execute(),
        Some(Command::Test(command)) => command.execute(),
        Some(Command::Rehearse(command)) => command.execute(),
        Some(Command::Route(command)) => command.execute(),
        Some(Command::Fmt(command)) => command.execute(),
        Some(Command::Set(command)) => command.execute(),
        Some(Command::Rename(command)) => command.execute(),
        Some(Command::Diff(command)) => command.execute(),
        Some(Command::Merge(command)) => command.execute(),
        Some(Command::GitSetup(command)) => command.execute(),
        Some(Command::GitDiff(command)) => command.execute(),
        Some(Command::Import(command)) => command.execute(),
        Some(Command::Export(command)) => command.execute(),
        Some(Command::Completions(command)) => command.execute(),
    };
    ExitCode::from(match result {
        Ok(Status::Success) => 0,
        Ok(Status::ProjectProblem) => 1,
        // The reader, such as `head`, has closed the pipe, which needs no message.
        Err(CommandError::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => 2,
        Err(error) => {
            print_message(format_args!("error: {error}"));
            error.exit_status()
        }
    })
}

/// Any word may be a path to open, so clap cannot tell when one was meant as a command.
fn mistyped_command() -> Option<String> {
    let mut arguments = std::env::args_os().skip(1);
    let word = arguments.next()?.into_string().ok()?;
    let program = Arguments::command();
    let names = || program.get_subcommands().map(clap::Command::get_name).chain(["help"]);
    if word.starts_with('-') || names().any(|name| name == word) || Path::new(&word).exists() {
        return None;
    }
    let hint = did_you_mean(&word, names());
    (!hint.is_empty() || arguments.next().is_some())
        .then(|| format!("there is no command `{word}`{hint}"))
}

/// Writes a message to standard error. A failure to write is ignored, since it cannot be reported.
fn print_message(message: impl std::fmt::Display) {
    let _ = writeln!(anstream::stderr(), "{message}");
}

/// The file that an argument names by its id.
fn file_by_id<'a>(
    project: &'a Project,
    kind: FileKind,
    id: &str,
) -> Result<&'a ProjectFile, CommandError> {
    let missing =
        || CommandError::CannotRun(Scope::global(project).missing(&[Kind::File(kind)], id));
    project.file_with_id(kind, id).ok_or_else(missing)
}
