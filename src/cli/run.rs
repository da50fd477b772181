use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use greenroom_director::{Entry, Event};
use greenroom_model::units::{Seconds, Ticks};
use greenroom_model::{FileKind, Project, translation_problems};
use greenroom_rehearsal::{self as rehearsal, Narrator, RunError, Setup, TakeRun, Tone};

use super::folder::open;
use super::{Outcome, Verdict, named, report, tell};

/// Play a scene or a take without a window, and print a screenplay
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("what").required(true))]
pub struct Run {
    /// The project's folder, or its greenroom.ron
    project: PathBuf,
    /// Play this scene until it ends; exit 1 if it does not
    #[arg(long, value_name = "ID", group = "what")]
    scene: Option<String>,
    /// Play this take, and judge what it expects
    #[arg(long, value_name = "ID", group = "what")]
    take: Option<String>,
    /// The same seed gives the same run [default: 0, or the take's]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<u64>,
    /// Stop after this long [default: 600, or the take's]
    #[arg(long, value_name = "S", value_parser = seconds, allow_negative_numbers = true)]
    seconds: Option<Seconds>,
    /// Play the translation text/<L>.csv, with the voice files under audio/<L>/
    #[arg(long, value_name = "L")]
    language: Option<String>,
    /// Print the trace instead, one JSON object a line
    #[arg(long)]
    json: bool,
}

fn seconds(text: &str) -> Result<Seconds, String> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=Seconds::LONGEST.0).contains(seconds));
    seconds.map(Seconds).ok_or_else(|| format!("expected seconds from 0 to {}", Seconds::LONGEST.0))
}

impl Run {
    pub fn execute(self) -> Outcome {
        let project = open(&self.project)?.load()?;
        let sheet =
            self.language.as_ref().and_then(|id| project.file_with_id(FileKind::Translation, id));
        if sheet.is_some_and(|sheet| !report::is_sound(&project, sheet.path())) {
            return Ok(Verdict::ContentProblem);
        }
        let warnings = sheet.map(|_| translation_problems(&project)).unwrap_or_default();
        let own = warnings
            .iter()
            .filter(|warning| sheet.is_some_and(|sheet| warning.file == *sheet.path()));
        own.for_each(|warning| tell(report::render(warning, &project)));
        match (&self.scene, &self.take) {
            (Some(scene), _) => self.scene(&project, scene),
            (None, take) => self.take(&project, take.as_deref().unwrap_or_default()),
        }
    }

    fn adjust(&self, setup: &mut Setup, end: &mut Ticks) {
        setup.seed = self.seed.unwrap_or(setup.seed);
        setup.options.language = self.language.clone().or(setup.options.language.take());
        *end = self.seconds.map_or(*end, Seconds::ticks);
    }

    fn scene(&self, project: &Project, id: &str) -> Outcome {
        let is_sound = report::is_sound(project, named(project, FileKind::Scene, id)?.path());
        let (mut setup, mut end) = (Setup::default(), rehearsal::Run::LONGEST_PREVIEW.ticks());
        setup.options.preview = Some(id.into());
        self.adjust(&mut setup, &mut end);
        let mut run = rehearsal::Run::new(project, setup).map_err(RunError::from)?;
        while !run.is_preview_over() && !run.has_played(end) {
            run.step();
        }
        self.print(project, run.trace())?;
        for entry in run.trace() {
            if let Event::Error { message } = &entry.event {
                tell(format_args!("error at {} s: {message}", entry.at.seconds().0));
            }
        }
        if !run.is_preview_over() {
            let report = run.program().preview.and_then(|scene| run.simulation().report(scene));
            let phase = report.and_then(|report| report.live_phase());
            let place =
                phase.map(|phase| format!("; it is in the phase `{phase}`")).unwrap_or_default();
            tell(format_args!(
                "error: the scene `{id}` did not end within {} s{place}",
                end.seconds().0
            ));
            run.why().scene(id).iter().for_each(tell);
        }
        Ok(Verdict::fine_if(is_sound && run.is_preview_over() && !run.has_errors()))
    }

    fn take(&self, project: &Project, id: &str) -> Outcome {
        let file = named(project, FileKind::Take, id)?;
        let is_sound = report::is_sound(project, file.path());
        let mut take = TakeRun::new(project, file, |setup, end| self.adjust(setup, end))?;
        take.play_to_the_end();
        self.print(project, take.run().trace())?;
        let failures = take.failures();
        failures.iter().for_each(tell);
        Ok(Verdict::fine_if(is_sound && failures.is_empty()))
    }

    fn print(&self, project: &Project, trace: &[Entry]) -> io::Result<()> {
        let mut out = BufWriter::new(io::stdout().lock());
        for entry in trace {
            if self.json {
                writeln!(out, "{}", serde_json::to_string(entry)?)?;
            } else if let Some(line) = screenplay(Narrator(project), entry) {
                writeln!(out, "{:>7}  {line}", entry.at)?;
            }
        }
        out.flush()
    }
}

fn screenplay(narrator: Narrator<'_>, entry: &Entry) -> Option<String> {
    let narration = narrator.narrate(&entry.event)?;
    let manner =
        narration.emotion.manner().map(|manner| format!(" ({manner})")).unwrap_or_default();
    let line = match (&narration.speaker, narration.tone) {
        (Some(speaker), _) => {
            format!("    {}{manner}: {}", narrator.actor(speaker), narration.text)
        }
        (None, Tone::Message | Tone::Error) => narration.text,
        (None, _) => format!("[{}]", narration.text),
    };
    // A project's text must not steer the terminal.
    Some(line.replace(char::is_control, " "))
}
