//! Prints the events of a run, as a screenplay or as JSON.

use std::io::{self, BufWriter, IsTerminal, Write};

use greenroom_director::{Entry, Event, OfferedOption};
use greenroom_model::Project;
use greenroom_rehearsal::{NarrationKind, Narrator, Run};

/// Writes a run's events to standard output, each once.
pub struct Printer<'a> {
    narrator: Narrator<'a>,
    is_json: bool,
    /// How many entries of the trace have been printed.
    printed: usize,
}

impl<'a> Printer<'a> {
    pub fn new(project: &'a Project, is_json: bool) -> Self {
        Self { narrator: Narrator(project), is_json, printed: 0 }
    }

    /// Whether a person at the terminal can read a choice's options in the output.
    pub fn shows_options(&self) -> bool {
        !self.is_json && io::stdout().is_terminal()
    }

    /// Prints the events that have happened since the last call.
    pub fn catch_up(&mut self, run: &Run) -> io::Result<()> {
        let from = std::mem::replace(&mut self.printed, run.trace().len());
        self.print(run, &run.trace()[from..])
    }

    pub fn print(&self, run: &Run, entries: &[Entry]) -> io::Result<()> {
        let mut out = BufWriter::new(io::stdout().lock());
        for entry in entries {
            if self.is_json {
                writeln!(out, "{}", serde_json::to_string(entry)?)?;
                continue;
            }
            let times = [entry.at.to_string()].into_iter().chain(std::iter::repeat(String::new()));
            for (time, row) in times.zip(self.rows(run, &entry.event)) {
                writeln!(out, "{time:>7}  {}", printable(&row))?;
            }
        }
        out.flush()
    }

    fn rows(&self, run: &Run, event: &Event) -> Vec<String> {
        if let Event::Choice { options, seconds, .. } = event {
            let limit = seconds.map(|left| format!(", with {} s to pick", left.0));
            let head = format!("[Choice{}]", limit.unwrap_or_default());
            let options = (1..).zip(options).map(|(n, it)| format!("    {}", option_row(n, it)));
            return [head].into_iter().chain(options).collect();
        }
        let Some(narration) = self.narrator.narrate(event) else { return Vec::new() };
        let manner = narration.emotion.stage_direction().map(|manner| format!(" ({manner})"));
        vec![match (&narration.speaker, narration.kind) {
            (Some(speaker), _) => {
                let name = run.program().speaker_name(run.project(), speaker, narration.scene());
                format!("    {name}{}: {}", manner.unwrap_or_default(), narration.text)
            }
            (None, NarrationKind::Message | NarrationKind::Error) => narration.text,
            (None, _) => format!("[{}]", narration.text),
        }]
    }
}

/// An option with its position: `2. Walk away`.
pub fn option_row(position: usize, option: &OfferedOption) -> String {
    let remark = if option.available { "" } else { " (unavailable)" };
    format!("{position}. {}{remark}", option.text)
}

/// A project's text must not control the terminal.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
