use std::io::Write;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use greenroom_files::Folder;
use greenroom_model::document::Path;
use greenroom_model::{History, Kind, Project, Renaming, Symbol};

use super::{Failure, Outcome, Verdict, save};

/// Change an id, and everything that refers to it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  greenroom rename . scene the_toll toll_gate
  greenroom rename . marker tollgate.gate arch
  greenroom rename . variable gold coins")]
pub struct Rename {
    /// The project's folder
    project: PathBuf,
    /// A kind of file or item
    #[arg(value_parser = kinds())]
    kind: Kind,
    /// Its id; for an item, after that of its file and a dot
    old: String,
    /// The id that it gets
    new: String,
}

fn kinds() -> impl TypedValueParser<Value = Kind> {
    PossibleValuesParser::new(Kind::all().map(Kind::word))
        .try_map(|word| Kind::named(&word).ok_or("there is no such kind"))
}

impl Rename {
    pub fn execute(self) -> Outcome {
        let folder = Folder::open(&self.project)?;
        let mut history = History::new(folder.load()?);
        let symbol = self.symbol(history.project())?;
        let with_file =
            symbol.split().0.and_then(|file| self.new.strip_prefix(file)?.strip_prefix('.'));
        let Renaming { edits, moves } = (history.project())
            .rename_on_disk(&symbol, with_file.unwrap_or(&self.new))
            .map_err(|error| Failure::CannotRun(format!("nothing was renamed: {error}")))?;
        history.apply("Change id", &edits, None)?;
        let mut changed = history.unsaved();
        changed.extend(moves.iter().flatten().cloned());
        folder.check_writable(&changed)?;
        folder.move_assets(&moves, || save(&folder, &mut history))?;
        changed.iter().try_for_each(|file| writeln!(anstream::stdout(), "{file}"))?;
        Ok(Verdict::Fine)
    }

    /// An item's file may be left out if only one has it, and whatever is said is a `line`.
    fn symbol(&self, project: &Project) -> Result<Symbol, Failure> {
        let is_said = |symbol: &Symbol| {
            let text = Path::item(symbol.split().1).field("text");
            project.holder(symbol).and_then(|file| file.document()?.find(&text)).is_some()
        };
        let mut symbols = project.symbols(self.kind, None);
        if self.kind == Kind::Line {
            let others = [Kind::Action, Kind::Step].map(|kind| project.symbols(kind, None));
            symbols.extend(others.into_iter().flatten().filter(is_said));
        }
        symbols.retain(|symbol| *symbol.id == self.old || symbol.split().1 == self.old);
        match &symbols[..] {
            [] => Ok(Symbol::new(self.kind, self.old.as_str())),
            [only] => Ok(only.clone()),
            several => {
                let ids = Vec::from_iter(several.iter().map(|symbol| format!("`{}`", symbol.id)));
                Err(Failure::CannotRun(format!("say which `{}`: {}", self.old, ids.join(", "))))
            }
        }
    }
}
