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
mod merge;
mod new;
mod progress;
mod rehearse;
mod rename;
mod report;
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
        Exit status: 0 if all is well, 1 if the content has a problem, 2 if the command could not run."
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
    New(new::New),
    Check(check::Check),
    Run(run::Run),
    Test(test::Test),
    Rehearse(rehearse::Rehearse),
    Fmt(fmt::Fmt),
    Set(set::Set),
    Rename(rename::Rename),
    Diff(diff::Diff),
    Merge(merge::Merge),
    GitSetup(git::GitSetup),
    #[command(hide = true)]
    GitDiff(git::GitDiff),
    #[command(subcommand)]
    Import(import::Import),
    #[command(subcommand)]
    Export(export::Export),
    Completions(completions::Completions),
}

/// What a command found, having run.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Fine,
    ContentProblem,
}

impl Verdict {
    fn fine_if(is_fine: bool) -> Self {
        if is_fine { Self::Fine } else { Self::ContentProblem }
    }
}

/// Why a command stopped short.
#[derive(Debug, thiserror::Error)]
enum Failure {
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

type Outcome = Result<Verdict, Failure>;

pub fn main() -> ExitCode {
    if let Some(message) = mistyped_command() {
        Arguments::command().error(ErrorKind::InvalidSubcommand, message).exit();
    }
    let arguments = Arguments::parse();
    let outcome = match arguments.command {
        None => edit::open(arguments.path.as_deref()),
        Some(Command::New(command)) => command.execute(),
        Some(Command::Check(command)) => command.execute(),
        Some(Command::Run(command)) => command.execute(),
        Some(Command::Test(command)) => command.execute(),
        Some(Command::Rehearse(command)) => command.execute(),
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
    ExitCode::from(match outcome {
        Ok(Verdict::Fine) => 0,
        Ok(Verdict::ContentProblem) => 1,
        // Whoever was reading, such as `head`, has seen enough.
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => 2,
        Err(failure) => {
            tell(format_args!("error: {failure}"));
            let is_content = matches!(
                failure,
                Failure::Run(RunError::Broken(_) | RunError::Link(LinkError::BrokenManifest))
            );
            if is_content { 1 } else { 2 }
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

/// Writes a message to standard error, where a failure to write has nowhere left to be told.
fn tell(message: impl std::fmt::Display) {
    let _ = writeln!(anstream::stderr(), "{message}");
}

/// The file that an argument names by its id.
fn named<'a>(project: &'a Project, kind: FileKind, id: &str) -> Result<&'a ProjectFile, Failure> {
    let missing = || Failure::CannotRun(Scope::global(project).missing(&[Kind::File(kind)], id));
    project.file_with_id(kind, id).ok_or_else(missing)
}
