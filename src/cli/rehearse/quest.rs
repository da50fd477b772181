//! Prints the report on a quest, as text or as JSON. The JSON's keys and values are a stable interface.

use greenroom_model::ids::QuestId;
use greenroom_model::{FilePath, Kind};
use greenroom_rehearsal::quest::{
    Playthrough, QuestFinding, QuestFindingKind, QuestReport, QuestWarning, QuestWarningKind,
};
use serde_json::{Value, json};

use crate::cli::problems::counted;

/// A quest's report, and the file of each finding if they are saved.
pub struct RehearsedQuest {
    pub quest: QuestId,
    pub report: QuestReport,
    pub files: Vec<FilePath>,
}

impl RehearsedQuest {
    pub fn lines(&self) -> Vec<String> {
        let Self { quest, report, files } = self;
        let status = match (report.findings.is_empty(), report.is_exhaustive()) {
            (false, _) => "FAIL",
            (true, true) => "pass",
            (true, false) => "open",
        };
        let extent =
            if report.is_exhaustive() { "explored in full" } else { "not explored in full" };
        let mut head =
            format!("{status} quest {quest}: {}, {extent}", counted(report.states, "state"));
        if !report.findings.is_empty() {
            head += &format!(", {}", counted(report.findings.len(), "finding"));
        }
        let mut lines = Vec::from_iter(report.assurance().map(str::to_owned));
        for (position, finding) in report.findings.iter().enumerate() {
            lines.push(format!("{} {}", finding.title, finding.advice));
            let steps = Some(&finding.playthrough).filter(|own| !own.steps.is_empty());
            lines.extend(steps.map(|own| format!("  To get there: {}", sentence(own))));
            lines.extend(finding.also().map(|also| format!("  {also}")));
            let reasons = finding.why.reasons.iter().map(ToString::to_string);
            lines.extend(
                reasons.flat_map(|why| Vec::from_iter(why.lines().map(|it| format!("  {it}")))),
            );
            lines.extend(files.get(position).map(|file| format!("  Saved as {file}")));
        }
        for QuestWarning { message, playthrough, .. } in &report.warnings {
            lines.push(format!("Warning: {message}"));
            lines
                .extend(playthrough.iter().map(|own| format!("  To get there: {}", sentence(own))));
        }
        for ending in &report.endings {
            lines.push(ending.title.clone());
            lines.push(format!("  To get there: {}", sentence(&ending.playthrough)));
        }
        let unreached = QuestReport::LISTED_KINDS.iter().flat_map(|kind| {
            report.unreached(*kind).map(|item| match item.kind {
                Kind::Stage => format!("stage {}", item.split().1),
                _ => format!("{} `{}`", kind.noun(), item.id),
            })
        });
        let unreached = Vec::from_iter(unreached);
        lines.extend(
            (!unreached.is_empty()).then(|| format!("Never reached: {}", unreached.join(", "))),
        );
        [head].into_iter().chain(lines.iter().map(|line| format!("     {line}"))).collect()
    }

    pub fn json(&self) -> Value {
        let Self { quest, report, files } = self;
        let endings = report.endings.iter().map(|ending| {
            let Playthrough { take, at, steps, .. } = &ending.playthrough;
            json!({
                "stage": ending.stage,
                "cues": take.cues,
                "t": at.seconds(),
                "seed": take.seed,
                "clock": take.clock,
                "steps": steps,
            })
        });
        let findings =
            report.findings.iter().enumerate().map(|(n, own)| finding(own, files.get(n)));
        let warnings = report.warnings.iter().map(|warning| {
            let kind = match warning.kind {
                QuestWarningKind::Limit => "limit",
                QuestWarningKind::NeverStarts => "never_starts",
                QuestWarningKind::OnlyByKilling => "only_by_killing",
            };
            json!({"kind": kind, "message": warning.message})
        });
        let unreached = QuestReport::LISTED_KINDS.map(|kind| {
            let ids = report.unreached(kind).map(|item| match item.split().1.parse::<u32>() {
                Ok(number) if kind == Kind::Stage => json!(number),
                _ => json!(item.id),
            });
            (format!("{}s", kind.noun()), Value::from_iter(ids))
        });
        json!({
            "quest": quest,
            "states": report.states,
            "endings_reached": Value::from_iter(endings),
            "findings": Value::from_iter(findings),
            "warnings": Value::from_iter(warnings),
            "unreached": Value::from_iter(unreached),
            "exhaustive": report.is_exhaustive(),
        })
    }
}

fn sentence(playthrough: &Playthrough) -> String {
    match playthrough.steps.is_empty() {
        true => "The player only waits.".to_owned(),
        false => {
            format!("{}.", playthrough.steps.join(". ")).replace(".”.", ".”").replace("?”.", "?”")
        }
    }
}

fn finding(finding: &QuestFinding, file: Option<&FilePath>) -> Value {
    let explained = format!("{} {}", finding.title, finding.advice);
    let (kind, stage, message) = match &finding.kind {
        QuestFindingKind::DeadEnd => ("dead_end", None, &explained),
        QuestFindingKind::UnreachableEnding { stage } => {
            ("unreachable_ending", Some(stage), &explained)
        }
        QuestFindingKind::Error { message } => ("error", None, message),
    };
    let Playthrough { take, at, steps, .. } = &finding.playthrough;
    json!({
        "kind": kind,
        "phase": null,
        "stage": stage,
        "message": message,
        "t": at.seconds(),
        "seed": take.seed,
        "clock": take.clock,
        "cues": take.cues,
        "steps": steps,
        "other_causes": finding.other_causes,
        "why": finding.why.to_string(),
        "fix": finding.advice,
        "file": file.map(FilePath::as_str),
    })
}
