//! Prints the report on a scene as text.

use greenroom_model::FilePath;
use greenroom_model::ids::SceneId;
use greenroom_rehearsal::rehearse::{Finding, FindingKind, RehearsalReport};

use super::json;
use crate::cli::problems::counted;

/// A scene's report, and the file of each finding if they are saved.
pub struct RehearsedScene {
    pub scene: SceneId,
    pub report: RehearsalReport,
    pub files: Vec<FilePath>,
}

pub fn lines(RehearsedScene { scene, report, files }: &RehearsedScene) -> Vec<String> {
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
