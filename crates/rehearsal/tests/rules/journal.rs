//! The journal and a quest's endings.

use crate::builder::ProjectBuilder;

fn quest() -> ProjectBuilder {
    ProjectBuilder::new().quest(
        "q",
        r#"name: "Rats", starts_running: true, stages: [
            Stage(number: 10, journal: "Kill {n} rats.", on_set: "n = 0"),
            Stage(number: 15),
            Stage(number: 20, journal: "Done.", key: "done", ending: Success)]"#,
    )
}

fn journal(project: &ProjectBuilder, scenario: &str) -> Vec<String> {
    let run = project.check(scenario);
    let entries = run.simulation().director().journal();
    entries.map(|it| format!("{}: {} {:?}", it.title, it.text, it.ending)).collect()
}

#[test]
fn an_entry_keeps_the_values_that_it_was_written_with_and_an_ending_stops_nothing() {
    let scenario = "1 > n = 5; set_stage(q, 10); set_stage(q, 15); set_stage(q, 20)
        1 stage q 10 Kill 5 rats.
        1 stage q 15
        1 stage q 20 Done.
        2 ? running(q)";
    assert_eq!(
        journal(&quest(), scenario),
        ["Rats: Kill 5 rats. None", "Rats: Done. Some(Success)"]
    );
}

#[test]
fn a_stage_that_is_set_again_has_one_entry() {
    let scenario = "1 > set_stage(q, 10); set_stage(q, 20); n = 2; set_stage(q, 10)";
    assert_eq!(
        journal(&quest(), scenario),
        ["Rats: Done. Some(Success)", "Rats: Kill 2 rats. None"]
    );
}

#[test]
fn entries_and_titles_are_translated() {
    let sheet = "id,text\nq.10,Töte {n} Ratten.\ndone,Fertig.\nquest:q.name,Ratten\n";
    let mut project = quest().file("text/de.csv", sheet);
    project.setup.options.language = Some("de".into());
    let entries = journal(&project, "0 > set_stage(q, 10); set_stage(q, 20)");
    assert_eq!(entries, ["Ratten: Töte 0 Ratten. None", "Ratten: Fertig. Some(Success)"]);
}
