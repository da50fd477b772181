//! What comes back from translators and from voice actors.

use std::io::Write;
use std::path::PathBuf;

use greenroom_exchange::lines::{self, Refusal};
use greenroom_files::{Delivery, Folder, read_source, sounds_in};

use crate::cli::export::refused;
use crate::cli::folder::edit;
use crate::cli::report::counted;
use crate::cli::{Outcome, Verdict, tell};

/// A translator's sheet; exit 1 if a row could not be taken
#[derive(clap::Args)]
pub struct Lines {
    /// The sheet, as the spreadsheet saved it
    source: PathBuf,
    /// The project's folder, or its greenroom.ron
    #[arg(long, value_name = "PROJECT")]
    into: PathBuf,
    /// The language that it is in, which becomes text/<L>.csv
    #[arg(long, value_name = "L")]
    language: String,
}

/// Recordings, each to the line that it is named after; exit 1 if one was left out
#[derive(clap::Args)]
pub struct Voice {
    /// A sound file, or a folder of them
    source: PathBuf,
    /// The project's folder, or its greenroom.ron
    #[arg(long, value_name = "PROJECT")]
    into: PathBuf,
    /// They are a dub, and go to audio/<L>/
    #[arg(long, value_name = "L")]
    language: Option<String>,
}

impl Lines {
    pub fn execute(self) -> Outcome {
        let (bytes, folder) = (read_source(&self.source)?, Folder::open(&self.into)?);
        let (transaction, mut history) = edit(&folder)?;
        let import = match lines::import(&bytes, history.project(), &self.language) {
            Ok(import) => import,
            Err(Refusal::Sheet { line, message }) => {
                tell(format_args!(
                    "error: {}:{line}: {message}\nNothing was imported.",
                    self.source.display()
                ));
                return Ok(Verdict::ContentProblem);
            }
            Err(refusal) => return refused(refusal),
        };
        history.apply("Import lines", &import.edits, None)?;
        transaction.save_all("import lines", &mut history)?;
        let mut out = std::io::stdout().lock();
        import.report().try_for_each(|row| writeln!(out, "{row}"))?;
        writeln!(out, "{}", import.summary())?;
        Ok(Verdict::fine_if(!import.has_faults()))
    }
}

impl Voice {
    pub fn execute(self) -> Outcome {
        let (sounds, folder) = (sounds_in(&self.source)?, Folder::open(&self.into)?);
        let (mut transaction, mut history) = edit(&folder)?;
        let language = match lines::dubbed_into(history.project(), self.language.as_deref()) {
            Ok(language) => language.map(str::to_owned),
            Err(refusal) => return refused(refusal),
        };
        let delivery = Delivery::by_names(history.project(), sounds, language);
        let edits = transaction.receive(history.project(), &delivery)?;
        history.apply("Attach recordings", &edits, None)?;
        transaction.save_all("import voice", &mut history)?;
        let (attached, left_out) =
            (counted(delivery.matched.len(), "recording"), delivery.left_out.len());
        writeln!(anstream::stdout(), "{delivery}{attached} attached, {left_out} left out.")?;
        Ok(Verdict::fine_if(left_out == 0))
    }
}
