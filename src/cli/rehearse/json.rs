//! What `rehearse --json` prints. It is a contract.

use greenroom_model::{FilePath, Kind, Symbol};
use greenroom_rehearsal::rehearse::{Ending, Finding, Trouble};
use serde_json::{Map, Value, json};

use super::Rehearsed;

pub fn of(all: &[Rehearsed]) -> Value {
    all.iter().map(scene).collect()
}

/// A dialogue's own words are a line like any other.
pub fn noun(item: &Symbol) -> &'static str {
    if item.kind == Kind::Phase { "phase" } else { "line" }
}

fn bare(item: &Symbol) -> &str {
    item.split().1
}

fn scene(Rehearsed { scene, report, files }: &Rehearsed) -> Value {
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
        "waits": Value::from_iter(waits),
        "endings": Map::from_iter(report.endings.iter().map(|(how, runs)| (ending(*how), json!(runs)))),
        "seconds": seconds,
        "unreached": {"phases": unreached("phase"), "lines": unreached("line")},
    })
}

fn finding(finding: &Finding, file: Option<&FilePath>) -> Value {
    let (kind, phase, message) = match &finding.trouble {
        Trouble::Stall { phase } => ("stall", phase.as_ref().map(bare), &finding.title),
        Trouble::Error { message } => ("error", None, message),
    };
    let take = &finding.take;
    json!({
        "kind": kind,
        "phase": phase,
        "message": message,
        "t": finding.at.seconds(),
        "seed": take.seed,
        "clock": take.clock,
        "cues": take.cues,
        "why": finding.why.to_string(),
        "file": file.map(FilePath::as_str),
    })
}

/// A scene that ended has the `reason` of its trace.
fn ending(ending: Ending) -> String {
    match ending {
        Ending::Ended(reason) => json!(reason).as_str().unwrap_or_default().to_owned(),
        Ending::Stalled => "stalled".to_owned(),
        Ending::StillPlaying => "playing".to_owned(),
        Ending::NotBegun => "not_begun".to_owned(),
    }
}
