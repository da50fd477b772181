mod json;

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use greenroom_files::Folder;
use greenroom_model::definitions::Take;
use greenroom_model::ids::SceneId;
use greenroom_model::{FileKind, FilePath, History, Project};
use greenroom_rehearsal::RunError;
use greenroom_rehearsal::rehearse::{
    Finding, FindingKind, RehearsalConfig, RehearsalReport, rehearse,
};

use super::folder::{begin, warn_if_unfinished};
use super::problems::{self, counted};
use super::{CommandError, CommandResult, Status, file_by_id, numbers, print_message, progress};

/// Play scenes hundreds of times, interrupt them as players do, and report where they get stuck
#[derive(clap::Args)]
pub struct RehearseArgs {
    /// The project's folder, or its greenroom.ron
    project: PathBuf,
    /// Rehearse only this scene [default: every scene, or every scene that the take starts]
    #[arg(long, value_name = "ID")]
    scene: Option<String>,
    /// Start each run from this take, instead of from a fresh world
    #[arg(long, value_name = "ID")]
    take: Option<String>,
    /// Play each scene this many times [default: 200 to 1000, depending on the scene's size]
    #[arg(long, value_name = "NUMBER", value_parser = numbers::runs, allow_negative_numbers = true)]
    runs: Option<NonZeroUsize>,
    /// The number that decides what is left to chance; the same seed gives the same results
    #[arg(long, value_name = "NUMBER", default_value_t = 0)]
    #[arg(value_parser = numbers::seed, allow_negative_numbers = true)]
    seed: u64,
    /// Save each finding as a take, which is a test that fails until the scene is fixed
    #[arg(long)]
    save: bool,
    /// Print the report as a JSON array, with an object for each scene
    #[arg(long)]
    json: bool,
}

/// A scene's report, and the file of each finding if they are saved.
struct SceneReport {
    scene: SceneId,
    report: RehearsalReport,
    files: Vec<FilePath>,
}

impl RehearseArgs {
    pub fn execute(self) -> CommandResult {
        let folder = Folder::open(&self.project)?;
        // The lock is not held while the scenes play, which may take minutes.
        if self.save {
            begin(&folder)?;
        } else {
            warn_if_unfinished(&folder);
        }
        let project = folder.load()?;
        let mut played = Vec::new();
        if let Some(id) = &self.scene {
            file_by_id(&project, FileKind::Scene, id)?;
        }
        let take =
            self.take.as_ref().map(|id| file_by_id(&project, FileKind::Take, id)).transpose()?;
        if let Some(file) = take.filter(|file| file.errors().next().is_some()) {
            problems::check_playable(&project, file.path());
            return Err(RunError::Broken(file.path().clone()).into());
        }
        played.extend(take.map(|file| file.path().clone()));
        let config = RehearsalConfig {
            scene: self.scene.as_deref().map(SceneId::from),
            take: take.and_then(|file| file.definition::<Take>()).map(|take| (**take).clone()),
            runs: self.runs,
            seed: self.seed,
        };
        let results =
            progress::with_bar("Rehearsing", |progress| rehearse(&project, &config, progress));
        let files = results
            .iter()
            .filter_map(|(scene, _)| project.file_with_id(FileKind::Scene, scene.as_str()));
        played.extend(files.map(|file| file.path().clone()).chain([FilePath::project()]));
        let mut is_success = problems::check_all_playable(&project, &played);
        if results.is_empty() {
            print_message(if take.is_some() {
                "The take starts no scene."
            } else {
                "The project has no scenes."
            });
        }
        let mut all = Vec::new();
        for (scene, result) in results {
            is_success &= result.as_ref().is_ok_and(|report| report.findings.is_empty());
            match result {
                Ok(report) => all.push(SceneReport { scene, report, files: Vec::new() }),
                Err(error) => {
                    print_message(format_args!("error: `{scene}` was not rehearsed: {error}"))
                }
            }
        }
        // What was found is printed even if it cannot be saved.
        let saved = if self.save { save(&mut all, &folder, project) } else { Ok(()) };
        let mut out = io::stdout().lock();
        if self.json {
            writeln!(out, "{:#}", json::of(&all))?;
        } else {
            all.iter()
                .flat_map(report_lines)
                .try_for_each(|line| writeln!(out, "{}", line.replace(char::is_control, " ")))?;
        }
        saved.map(|()| Status::success_if(is_success))
    }
}

fn save(all: &mut [SceneReport], folder: &Folder, project: Project) -> Result<(), CommandError> {
    let (mut history, mut saved) = (History::new(project), Vec::new());
    for SceneReport { report, .. } in &*all {
        let files = saved.push_mut(Vec::new());
        for finding in &report.findings {
            let (file, edit) = finding.save(history.project());
            history.apply("Save finding", edit.as_slice(), None)?;
            files.push(file);
        }
    }
    begin(folder)?.save_all("rehearse --save", &mut history)?;
    all.iter_mut().zip(saved).for_each(|(rehearsed, files)| rehearsed.files = files);
    Ok(())
}

fn report_lines(SceneReport { scene, report, files }: &SceneReport) -> Vec<String> {
    let mut counts = Vec::<(usize, &str)>::new();
    for noun in report.findings.iter().map(|finding| noun(&finding.kind)) {
        match counts.iter_mut().find(|(_, own)| *own == noun) {
            Some((count, _)) => *count += 1,
            None => counts.push((1, noun)),
        }
    }
    counts.extend([(report.warnings.len(), "warning"), (report.waits.len(), "wait")]);
    let counts = counts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, noun)| format!(", {}", counted(*count, noun)));
    let status = if report.findings.is_empty() { "pass" } else { "FAIL" };
    let mut lines = Vec::new();
    for (position, finding) in report.findings.iter().enumerate() {
        lines.extend(finding_lines(finding, files.get(position)));
    }
    lines.extend(report.warnings.iter().map(|warning| format!("Warning: {}", warning.message)));
    lines.extend(report.waits.iter().map(|wait| format!("Wait: {}", wait.text)));
    let endings: Vec<_> =
        report.endings.iter().map(|(ending, runs)| format!("{runs} {}", ending.words())).collect();
    lines.push(format!("Endings: {}", endings.join(", ")));
    lines.extend(report.spread().map(|spread| {
        let [shortest, median, longest] = spread.map(|length| length.seconds().0);
        if spread[0] == spread[2] {
            format!("Length: {median} s")
        } else {
            format!("Length: from {shortest} s to {longest} s, with a median of {median} s")
        }
    }));
    let unreached: Vec<_> = report
        .never_reached()
        .map(|item| format!("{} `{}`", json::noun(item), item.split().1))
        .collect();
    lines.extend(
        (!unreached.is_empty()).then(|| format!("Never reached: {}", unreached.join(", "))),
    );
    let head =
        format!("{status} {scene}: {}{}", counted(report.runs, "run"), counts.collect::<String>());
    [head].into_iter().chain(lines.iter().map(|line| format!("     {line}"))).collect()
}

/// What a finding is counted as.
fn noun(kind: &FindingKind) -> &'static str {
    match kind {
        FindingKind::Stall { .. } | FindingKind::NeverBegins => "stall",
        FindingKind::Error { .. } => "error",
        FindingKind::EndsEarly { .. } => "early end",
        FindingKind::EndlessLoop { .. } => "endless loop",
    }
}

fn finding_lines(finding: &Finding, file: Option<&FilePath>) -> Vec<String> {
    let head = format!("{} at {}, in {}", finding.title, finding.at, counted(finding.runs, "run"));
    let cause = if finding.steps.is_empty() {
        "This happens with no disturbance".to_owned()
    } else {
        format!("To cause this: {}", finding.steps.join(", then "))
    };
    let why = finding.why.to_string();
    let body = [cause].into_iter().chain(why.lines().map(str::to_owned));
    let body = body.chain([format!("To fix this: {}", finding.fix)]);
    let body = body.chain(file.map(|file| format!("Saved as {file}")));
    [head].into_iter().chain(body.map(|line| format!("  {line}"))).collect()
}
