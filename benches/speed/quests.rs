//! Exploring quests in full: the demo's side quest, and a long quest in a town and in a village.

use std::path::Path;
use std::time::Duration;

use greenroom_files::Folder;
use greenroom_model::{FilePath, Project};
use greenroom_rehearsal::quest::{QuestConfig, QuestReport, rehearse_quests};

use crate::common::{Files, Outcome, each, timed};
use crate::table::{Figure, Goal, Row};
use crate::town;

const SCENES: usize = 20;
const CHOICES_IN_A_SCENE: usize = 3;
const FLAGS: usize = 10;
/// The number of actors who take turns to speak to the player.
const SPEAKERS: usize = 10;

pub fn measure() -> Outcome<Vec<Row>> {
    let demo = Folder::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("projects/tollgate"))?;
    let (_, side_quest, _) = explore(&demo.load()?, "keepsake", 2)?;
    let (town, village) = (long_quest(300), long_quest(121));
    let (report, time, _) = explore(&town, "saga", 2)?;
    let (_, in_a_village, _) = explore(&village, "saga", 2)?;
    let (same, _, bytes) = explore(&town, "saga", 1)?;
    assert_eq!(same, report);
    let (goal, states) = (|seconds| ("the goal", Duration::from_secs(seconds)), report.states);
    let work = format!("20 scenes, 60 choices and 10 flags among 300 actors: {states} states");
    let room = ("the goal", Figure::Bytes(1_000_000_000));
    Ok(vec![
        Row::new("The demo's side quest, explored in full", side_quest, goal(10), Goal::Part(1.0)),
        Row::new(work, time, goal(60), Goal::Part(1.0)),
        Row::new("The same quest", time, ("among 121 actors", in_a_village), Goal::AtMost(1.5)),
        Row::new("Its peak memory", Figure::Bytes(bytes), room, Goal::Part(1.0)),
    ])
}

/// Returns the report, the time, and the peak memory of one of the threads.
fn explore(
    project: &Project,
    quest: &str,
    threads: usize,
) -> Outcome<(QuestReport, Duration, u64)> {
    let config = QuestConfig { quest: Some(quest.into()), ..QuestConfig::default() };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    let mut results = None;
    let work = || results = rehearse_quests(project, &config, &|_| Some(()));
    let (used, time) = timed(|| pool.install(|| allocation_counter::measure(work)));
    let report = results.ok_or("it was cancelled")?.remove(0).1?;
    assert!(report.is_sound() && report.unreached.is_empty(), "{report:#?}");
    Ok((report, time, used.bytes_max))
}

/// Each stage waits for a talk with the next speaker. The death of any speaker fails the quest, and
/// the best ending needs every flag, so no flag ever stops mattering.
fn long_quest(actors: usize) -> Project {
    let speaker = |n: usize| format!("a{}", 1 + 2 * (n % SPEAKERS));
    let talks = each(SCENES, |n| {
        let (actor, stage) = (speaker(n), n * 10);
        format!(
            r#"Trigger(id: "talk{n}", on: Talk("{actor}"), when: "stage(saga) == {stage}", run: "start_scene(part{n})"),"#
        )
    });
    let deaths =
        Vec::from_iter((0..SPEAKERS).map(|n| format!("dead({})", speaker(n)))).join(" or ");
    let all_flags = Vec::from_iter((0..FLAGS).map(|n| format!("flag{n}"))).join(" and ");
    let stages = each(SCENES - 1, |n| format!("Stage(number: {}),", 10 + n * 10));
    let quest = format!(
        r#"Quest(starts_running: true, stages: [{stages}
            Stage(number: 200, on_set: "if {all_flags} {{ set_stage(saga, 300) }} else {{ set_stage(saga, 310) }}"),
            Stage(number: 300, ending: Success), Stage(number: 310, ending: Success), Stage(number: 400, ending: Failure)],
            triggers: [{talks} Trigger(id: "death", on: When("{deaths}"), run: "set_stage(saga, 400)")])"#
    );
    let mut files: Files = town::files(actors, 0);
    let flags = each(FLAGS, |n| format!(r#""flag{n}": Flag(false), "#));
    let (_, manifest) = files.iter_mut().find(|(path, _)| path == FilePath::PROJECT).expect("one");
    *manifest = manifest.replace("variables: {", &format!("variables: {{{flags}"));
    files.push(("quests/saga.ron".to_owned(), quest));
    files.extend((0..SCENES).map(|n| (format!("scenes/part{n}.ron"), scene(n, &speaker(n)))));
    town::project_of(files)
}

/// Every second scene can raise a flag. In each choice, one option needs an earlier flag.
fn scene(number: usize, speaker: &str) -> String {
    let phases = each(CHOICES_IN_A_SCENE, |n| {
        let raises = n == 0 && number.is_multiple_of(2);
        let effect =
            if raises { format!(r#"on_pick: "flag{} = true""#, number / 2) } else { String::new() };
        let earlier = (number > 0).then(|| (number + n) % number.div_ceil(2));
        let when = earlier.map(|flag| format!(r#"when: "flag{flag}""#)).unwrap_or_default();
        format!(
            r#"Phase(id: "topic{n}", actions: [
                Dialogue(id: "ask{n}", role: "speaker", text: "And what do you say to that?"),
                Choice(id: "choice{n}", options: [Option(id: "yes{n}", text: "Yes.", {effect}),
                    Option(id: "no{n}", text: "No."), Option(id: "recall{n}", text: "As I told you.", {when})])]),"#
        )
    });
    format!(
        r#"Scene(quest: "saga", cast: [Role(id: "speaker", actor: "{speaker}")], phases: [{phases}
            Phase(id: "last", on_complete: "set_stage(saga, {})", actions: [Dialogue(id: "bye", role: "speaker", text: "Go on, then.")])])"#,
        10 + number * 10
    )
}
