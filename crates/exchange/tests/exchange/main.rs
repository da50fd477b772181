mod choices;
mod fountain;
mod json;
mod lines;
mod properties;
mod reading;
mod round_trip;
mod sheets;
mod spriggit;
mod tiled;
mod yarn;

use greenroom_exchange::contract::{self, IfExists, Import, ImportError};
use greenroom_exchange::plan::{ImportPlan, ReportSection};
use greenroom_model::{FileKind, FilePath, History, Project};
use serde_json::Value as Json;

/// A cutscene with every form of the contract, and names from four other namespaces.
const AMBUSH: &str = include_str!("ambush.json");

fn ambush() -> Json {
    serde_json::from_str(AMBUSH).expect("JSON")
}

/// The fixture, with the value at each pointer replaced.
fn ambush_with(changes: &[(&str, Json)]) -> Json {
    let mut json = ambush();
    for (pointer, value) in changes {
        *json.pointer_mut(pointer).expect("a value") = value.clone();
    }
    json
}

fn project(files: &[(&str, &str)]) -> History {
    let manifest = [("greenroom.ron", r#"Project(format: 1, name: "Test")"#)];
    let files = manifest.iter().chain(files);
    let files = files.map(|(path, text)| (FilePath::parse(path).expect("a path"), (*text).into()));
    History::new(Project::new(files).expect("a project"))
}

fn import(json: &Json, into: &mut History, existing: IfExists) -> Result<Import, ImportError> {
    let reading = contract::read(json.to_string().as_bytes(), None);
    assert_eq!(reading.findings, []);
    let import = contract::import(&reading.contract.expect("no errors"), into.project(), existing)?;
    into.apply("Import", &import.edits, None).expect("edits that were tried");
    Ok(import)
}

fn export(from: &History, id: &str) -> Result<Json, contract::ExportError> {
    let file = from.project().file_with_id(FileKind::Cutscene, id).expect("the cutscene");
    Ok(serde_json::from_str(&contract::export(file, from.project())?.json).expect("JSON"))
}

fn errors(history: &History) -> Vec<String> {
    let errors = history.project().problems().filter(|problem| problem.is_error());
    errors.map(|error| error.message.clone()).collect()
}

fn apply(plan: ImportPlan, into: &mut History) -> ImportPlan {
    if let Some((file, _)) = &plan.picture {
        into.adopt([(file.clone(), Some(greenroom_model::Content::Asset { length: None }))].into());
    }
    into.apply("Import", &plan.edits, None).expect("edits that were tried");
    plan
}

#[track_caller]
fn assert_tells(plan: &ImportPlan, heading: ReportSection, words: &str) {
    let is_it = |(other, line): &(ReportSection, String)| *other == heading && line.contains(words);
    assert!(plan.report.iter().any(is_it), "no {heading:?} with {words:?} in {:#?}", plan.report);
}

/// The text of an item's field, or of a top-level field if no item is named.
fn written(history: &History, file: &str, item: &str, field: &str) -> String {
    use greenroom_model::Address;
    let file = FilePath::parse(file).expect("a path");
    let owner = if item.is_empty() { Address::root(&file) } else { Address::item(&file, item) };
    let at = field.split('.').fold(owner, |at, field| at.field(field));
    let value = history.project().value_at(&at);
    value.map_or(String::new(), |value| value.as_text().map_or(value.to_string(), str::to_owned))
}
