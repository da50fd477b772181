//! A scene's object in the output of `rehearse --json`. Its keys and values are a stable interface.

use greenroom_model::{FilePath, Kind, Symbol};
use greenroom_rehearsal::rehearse::{Finding, FindingKind, RunEnding, Warning, WarningKind};
use serde_json::{Map, Value, json};

use super::scene::RehearsedScene;

/// What a covered item is called. A dialogue action counts as a line.
pub fn noun(item: &Symbol) -> &'static str {
    if [Kind::Phase, Kind::Option].contains(&item.kind) { item.kind.noun() } else { "line" }
}

fn bare(item: &Symbol) -> &str {
    item.split().1
}

pub fn scene(RehearsedScene { scene, report, files }: &RehearsedScene) -> Value {
    let findings =
        report.findings.iter().enumerate().map(|(n, found)| finding(found, files.get(n)));
    let waits = report
        .waits
        .iter()
        .map(|wait| json!({"phase": wait.phase.as_ref().map(bare), "until": wait.until}));
    let unreached = |wanted| {
        Value::from_iter(report.never_reached().filter(|item| noun(item) == wanted).map(bare))
    };
    let seconds = report.spread().map(|spread| {
        let [min, median, max] = spread.map(|length| length.seconds());
        json!({"min": min, "median": median, "max": max})
    });
    json!({
        "scene": scene,
        "runs": report.runs,
        "findings": Value::from_iter(findings),
        "warnings": Value::from_iter(report.warnings.iter().map(warning)),
        "waits": Value::from_iter(waits),
        "endings": Map::from_iter(report.endings.iter().map(|(how, runs)| (ending(*how), json!(runs)))),
        "seconds": seconds,
        "unreached": {
            "phases": unreached("phase"),
            "lines": unreached("line"),
            "options": unreached("option"),
        },
    })
}

fn finding(finding: &Finding, file: Option<&FilePath>) -> Value {
    let (kind, message) = match &finding.kind {
        FindingKind::Stall { .. } => ("stall", &finding.title),
        FindingKind::Error { message } => ("error", message),
        FindingKind::EndsEarly { .. } => ("ends_early", &finding.title),
        FindingKind::EndlessLoop { .. } => ("endless_loop", &finding.title),
        FindingKind::NeverBegins => ("never_begins", &finding.title),
    };
    let take = &finding.take;
    json!({
        "kind": kind,
        "phase": finding.kind.phase().map(bare),
        "message": message,
        "t": finding.at.seconds(),
        "seed": take.seed,
        "clock": take.clock,
        "cues": take.cues,
        "why": finding.why.to_string(),
        "fix": finding.fix,
        "file": file.map(FilePath::as_str),
    })
}

fn warning(warning: &Warning) -> Value {
    let kind = match warning.kind {
        WarningKind::LineToTheDead => "line_to_the_dead",
        WarningKind::SkippedCleanUp => "skipped_clean_up",
        WarningKind::UnsetVariable => "unset_variable",
        WarningKind::DisabledBeforeDeath => "disabled_before_death",
        WarningKind::UnstartedScene => "unstarted_scene",
        WarningKind::EndsEarly => "ends_early",
    };
    json!({"kind": kind, "message": warning.message})
}

/// The key for an ending. A scene that ended uses the `reason` from its trace.
fn ending(ending: RunEnding) -> String {
    match ending {
        RunEnding::Ended(reason) => json!(reason).as_str().unwrap_or_default().to_owned(),
        RunEnding::Stalled => "stalled".to_owned(),
        RunEnding::StillPlaying => "playing".to_owned(),
        RunEnding::NotBegun => "not_begun".to_owned(),
    }
}
