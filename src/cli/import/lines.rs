//! Imports translations and voice recordings.

use std::io::Write;
use std::path::PathBuf;

use greenroom_exchange::lines::{self, LinesError, SheetEncoding};
use greenroom_files::{Folder, VoiceImport, audio_files_in, read_source};

use crate::cli::export::refused;
use crate::cli::folder::edit;
use crate::cli::problems::counted;
use crate::cli::{CommandResult, Status, print_message};

/// Import a translator's sheet; the exit status is 1 if a row is refused
#[derive(clap::Args)]
pub struct LinesArgs {
    /// The sheet: an .xlsx workbook, or a CSV file
    source: PathBuf,
    /// The project's folder, or its greenroom.ron
    #[arg(long, value_name = "PROJECT")]
    into: PathBuf,
    /// The language of the translations, such as de or pt-BR
    #[arg(long, value_name = "CODE")]
    language: String,
    /// The encoding of a CSV file, such as windows-1257 or macintosh [default: a guess]
    #[arg(long, value_name = "LABEL")]
    encoding: Option<SheetEncoding>,
}

/// Attach each recording to the line that it is named after; the exit status is 1 if one is left out
#[derive(clap::Args)]
pub struct VoiceArgs {
    /// A sound file, or a folder of them
    source: PathBuf,
    /// The project's folder, or its greenroom.ron
    #[arg(long, value_name = "PROJECT")]
    into: PathBuf,
    /// Import the recordings as a dub in this language, such as de
    #[arg(long, value_name = "CODE")]
    language: Option<String>,
}

impl LinesArgs {
    pub fn execute(self) -> CommandResult {
        let (bytes, folder) = (read_source(&self.source)?, Folder::open(&self.into)?);
        let (transaction, mut history) = edit(&folder)?;
        let fail = |place: String, message: String| {
            let (file, message) = (self.source.display(), message.replace(char::is_control, " "));
            print_message(format_args!("error: {file}{place}: {message}\nNothing was imported."));
            Ok(Status::ProjectProblem)
        };
        let advice = "import the sheet again with --encoding, such as --encoding macintosh or \
                      --encoding windows-1257";
        let import =
            match lines::import_as(&bytes, self.encoding, history.project(), &self.language) {
                Ok(import) => import,
                Err(LinesError::Sheet { line, message }) => {
                    return fail(format!(":{line}"), message);
                }
                Err(LinesError::File(message)) => return fail(String::new(), message),
                Err(wrong @ LinesError::WrongGuess { .. }) => {
                    return fail(String::new(), format!("{wrong}; {advice}"));
                }
                Err(refusal) => return refused(refusal),
            };
        history.apply("Import lines", &import.edits, None)?;
        transaction.save_all("import lines", &mut history)?;
        let mut out = std::io::stdout().lock();
        import.remarks(advice).iter().try_for_each(|remark| writeln!(out, "{remark}"))?;
        import.report().try_for_each(|row| writeln!(out, "{row}"))?;
        writeln!(out, "{}", import.summary())?;
        Ok(Status::success_if(!import.has_faults()))
    }
}

impl VoiceArgs {
    pub fn execute(self) -> CommandResult {
        let (sounds, folder) = (audio_files_in(&self.source)?, Folder::open(&self.into)?);
        let (mut transaction, mut history) = edit(&folder)?;
        let language = match lines::dubbed_into(history.project(), self.language.as_deref()) {
            Ok(language) => language.map(str::to_owned),
            Err(refusal) => return refused(refusal),
        };
        let delivery = VoiceImport::by_names(history.project(), sounds, language);
        let edits = transaction.import_voice(history.project(), &delivery)?;
        history.apply("Attach recordings", &edits, None)?;
        transaction.save_all("import voice", &mut history)?;
        let (attached, left_out) =
            (counted(delivery.matched.len(), "recording"), delivery.left_out.len());
        writeln!(anstream::stdout(), "{delivery}{attached} attached, {left_out} left out.")?;
        Ok(Status::success_if(left_out == 0))
    }
}
