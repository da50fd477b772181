use std::io::Write;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use greenroom_files::{Folder, InterruptedTransaction};
use greenroom_model::definitions::Line;
use greenroom_model::document::Path;
use greenroom_model::{Kind, Project, Renaming, Symbol};

use super::folder::edit;
use super::{CommandError, CommandResult, Status};

/// Change an id, and update everything that refers to it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  greenroom rename . scene the_toll toll_gate
  greenroom rename . marker tollgate.gate arch
  greenroom rename . variable gold coins")]
pub struct RenameArgs {
    /// The project's folder
    project: PathBuf,
    /// The kind of file or item to rename
    #[arg(value_parser = kinds())]
    kind: Kind,
    /// The current id; for an item in a file, put the file's id first, as in tollgate.gate
    old: String,
    /// The new id
    new: String,
}

fn kinds() -> impl TypedValueParser<Value = Kind> {
    PossibleValuesParser::new(Kind::all().map(Kind::word))
        .try_map(|word| Kind::named(&word).ok_or("there is no such kind"))
}

impl RenameArgs {
    pub fn execute(self) -> CommandResult {
        let (mut transaction, mut history) = edit(&Folder::open(&self.project)?)?;
        let name = format!("rename {} {} {}", self.kind.word(), self.old, self.new);
        let project = history.project();
        let symbol = self.symbol(project, &self.old)?;
        if let Some(InterruptedTransaction::Finished(earlier)) = transaction.interrupted()
            && earlier.name == name
            && project.declaring_file(&symbol).is_none()
        {
            let mut changed = earlier.files.iter().filter(|file| !earlier.skipped.contains(file));
            changed.try_for_each(|file| writeln!(anstream::stdout(), "{file}"))?;
            return Ok(Status::success_if(earlier.skipped.is_empty()));
        }
        let with_file =
            symbol.split().0.and_then(|file| self.new.strip_prefix(file)?.strip_prefix('.'));
        let Renaming { edits, moves } =
            project.rename_on_disk(&symbol, with_file.unwrap_or(&self.new)).map_err(|error| {
                let exists = |id| {
                    self.symbol(project, id).is_ok_and(|it| project.declaring_file(&it).is_some())
                };
                let hint = match !exists(&self.old) && exists(&self.new) {
                    true => format!("\n`{}` exists, so this rename may be done already.", self.new),
                    false => String::new(),
                };
                CommandError::CannotRun(format!("nothing was renamed: {error}{hint}"))
            })?;
        history.apply("Change id", &edits, None)?;
        let mut changed = history.unsaved();
        changed.extend(moves.iter().flatten().cloned());
        moves.iter().try_for_each(|[from, to]| transaction.move_asset(from, to))?;
        transaction.save_all(&name, &mut history)?;
        changed.iter().try_for_each(|file| writeln!(anstream::stdout(), "{file}"))?;
        Ok(Status::Success)
    }

    /// Finds the thing to rename. An item's file may be left out if only one file has that id. The
    /// kind `line` also covers actions and cutscene steps that have text.
    fn symbol(&self, project: &Project, id: &str) -> Result<Symbol, CommandError> {
        let is_said = |symbol: &Symbol| {
            let text = Path::item(symbol.split().1).field(Line::TEXT);
            project.declaring_file(symbol).and_then(|file| file.document()?.find(&text)).is_some()
        };
        let mut symbols = project.symbols(self.kind, None);
        if self.kind == Kind::Line {
            let others = [Kind::Action, Kind::Step].map(|kind| project.symbols(kind, None));
            symbols.extend(others.into_iter().flatten().filter(is_said));
        }
        symbols.retain(|symbol| *symbol.id == *id || symbol.split().1 == id);
        match &symbols[..] {
            [] => Ok(Symbol::new(self.kind, id)),
            [only] => Ok(only.clone()),
            several => {
                let ids = Vec::from_iter(several.iter().map(|symbol| format!("`{}`", symbol.id)));
                Err(CommandError::CannotRun(format!(
                    "several items have the id `{id}`; name one of them: {}",
                    ids.join(", ")
                )))
            }
        }
    }
}
