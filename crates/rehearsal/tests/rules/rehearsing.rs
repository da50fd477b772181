//! What holds for every rehearsal, whatever the scene.

use std::sync::atomic::{AtomicU32, Ordering};

use greenroom_model::definitions::Take;
use greenroom_model::{History, Project};
use greenroom_rehearsal::rehearse::{FindingKind, RehearsalConfig, rehearse};

use crate::builder::{timed, timed_with};
use crate::planted_faults::{passes, quick_project, report_on, until};

fn faulty() -> Project {
    let phases = [
        timed("a", 2.0),
        timed_with("never", 1.0, r#"start_if: "is(ann, ghost)""#),
        until("pose", "distance(ann, field.origin) < 1"),
    ];
    quick_project()
        .character("ghost", "")
        .scene("s", &["ann, on_death: Pause"], "", &phases)
        .project()
}

#[test]
fn results_depend_on_the_seed_and_not_on_the_threads() {
    let with = |threads, seed| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            report_on(
                &faulty(),
                RehearsalConfig { seed, runs: 40.try_into().ok(), ..RehearsalConfig::default() },
            )
        })
    };
    let report = with(1, 5);
    assert_eq!((report.findings.len(), report.runs), (2, 40));
    assert_eq!(Vec::from_iter(report.never_reached().map(|item| &*item.id)), ["s.never"]);
    assert_eq!(report, with(4, 5));
    assert_ne!(report, with(4, 6));
}

#[test]
fn progress_reaches_the_end_unless_it_is_cancelled() {
    let (furthest, config) = (
        AtomicU32::new(0),
        RehearsalConfig { runs: 20.try_into().ok(), ..RehearsalConfig::default() },
    );
    let note = |share: f32| furthest.fetch_max((share * 100.0).round() as u32, Ordering::Relaxed);
    assert!(rehearse(&faulty(), &config, &|share| (note(share) <= 100).then_some(())).is_some());
    assert_eq!(furthest.swap(0, Ordering::Relaxed), 100);
    assert!(rehearse(&faulty(), &config, &|share| (note(share) < 20).then_some(())).is_none());
    assert!(furthest.into_inner() < 100);
}

#[test]
fn waiting_for_a_variable_that_the_project_sets_is_a_stall_in_the_undisturbed_run() {
    let builder = quick_project().scene("s", &["ann"], "", &[until("hold", "flag")]);
    let project =
        builder.quest("q", r#"stages: [Stage(number: 1, on_set: "flag = true")]"#).project();
    let report = report_on(
        &project,
        RehearsalConfig { runs: 1.try_into().ok(), ..RehearsalConfig::default() },
    );
    let [finding] = &report.findings[..] else { panic!("{report:#?}") };
    assert!(matches!(finding.kind, FindingKind::Stall { .. }) && finding.take.cues.is_empty());
    assert_eq!((report.runs, report.waits.len(), finding.at.0), (1, 0, 0));
}

#[test]
fn the_take_of_a_stall_moves_the_player_so_that_it_can_pass() {
    let build = |rest: &str| {
        let ends = format!("distance(player, field.corner) < 2 and {rest}");
        quick_project().scene("s", &["ann"], "", &[until("meet", &ends)]).project()
    };
    let project = build("asleep(bob)");
    let report = report_on(
        &project,
        RehearsalConfig { runs: 1.try_into().ok(), ..RehearsalConfig::default() },
    );
    assert!(!passes(&report.findings[0], &project) && passes(&report.findings[0], &build("true")));
}

#[test]
fn a_take_gives_the_set_up_and_its_cues_stay_in_a_finding() {
    let phases = [timed("a", 2.0), until("b", "not (dead(cat) and disabled(ann))")];
    let builder = quick_project().scene("s", &["ann"], "", &phases).scene(
        "other",
        &["bob"],
        "",
        &[timed("a", 1.0)],
    );
    let text = r#"Take(seed: 9, seconds: 9, cues: [Cue(at: 1, run: "kill(cat)"), Cue(at: 3, run: "start_scene(s)")])"#;
    let project = builder.file("takes/t.ron", text).project();
    let take = project.definition::<Take>("t").map(|take| (**take).clone());
    let config = RehearsalConfig { take, runs: 40.try_into().ok(), ..RehearsalConfig::default() };
    let all = rehearse(&project, &config, &|_| Some(())).unwrap();
    let [(_, Ok(report))] = &all[..] else { panic!("{all:#?}") };
    let take = &report.findings[0].take;
    let cues: Vec<_> = take.cues.iter().map(|cue| cue.run.as_str()).collect();
    assert_eq!(
        (cues, take.seed, &take.preview),
        (vec!["kill(cat)", "start_scene(s)", "disable(ann)"], 9, &None)
    );
    assert!(!passes(&report.findings[0], &project));
}

#[test]
fn a_finding_is_saved_once_and_over_no_other_take() {
    let report = report_on(
        &faulty(),
        RehearsalConfig { runs: 20.try_into().ok(), ..RehearsalConfig::default() },
    );
    let (mut history, mut other) = (History::new(faulty()), report.findings[0].clone());
    other.take.seed = 1;
    let mut save = |finding: &greenroom_rehearsal::rehearse::Finding| {
        let (file, edit) = finding.save(history.project());
        history.apply("Save", edit.as_slice(), None).unwrap();
        (file.id().to_owned(), edit.is_some())
    };
    let (stem, _) = save(&other);
    assert_eq!(
        [save(&report.findings[0]), save(&report.findings[0])],
        [(format!("{stem}_2"), true), (format!("{stem}_2"), false)]
    );
}
