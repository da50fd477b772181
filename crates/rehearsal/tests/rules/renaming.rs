//! After any rename, a project has the same problems and plays the same.

use greenroom_model::{Content, FileKind, FilePath, History, Kind, Project, Symbol};
use greenroom_rehearsal::TakeRun;

use crate::demo::tollgate;

/// A suffix that keeps ids in their order, and that can be removed again.
const SUFFIX: &str = "_0";

/// The demo with a warning and an error. Chances are removed, since they are rolled by id.
fn project() -> Project {
    let mut project = tollgate();
    for (file, old, new) in [
        ("greenroom.ron", "chance_exterior: 50", "chance_exterior: 0, chance_interior: 0"),
        ("story/greetings.ron", "quest: \"greeting\"", "quest: \"greeting\", when: \"false\""),
        ("scenes/the_toll.ron", "(2, 4)", "(3, 3)"),
        ("scenes/the_toll.ron", "Then it's the ford for you.", ""),
        ("maps/cellar.ron", "tollgate.store_front", "nowhere.at_all"),
    ] {
        let file = FilePath::parse(file).expect("a path");
        let text = project.file(&file).and_then(|file| file.document()).expect("a text").text();
        assert!(text.contains(old));
        let content = Content::from(text.replace(old, new).as_str());
        project.update([(file, Some(content))]);
    }
    project
}

fn problems(project: &Project) -> Vec<String> {
    let texts = project.problems().map(|problem| format!("{} {:?}", problem.file, problem.code));
    texts.map(|texts| texts.replace(SUFFIX, "")).collect()
}

/// What three takes say and do in German, and whether they pass.
fn played(project: &Project) -> Vec<String> {
    let id = |kind, stem: &str| {
        let mut files = project.files_of(kind);
        files.find(|file| file.id().replace(SUFFIX, "") == stem).expect("a file")
    };
    let mut texts = Vec::new();
    for take in ["toll_is_paid", "toll_is_refused", "cutscene_is_skipped"] {
        let german = Some(id(FileKind::Translation, "de").id().to_owned());
        let take = id(FileKind::Take, take);
        let mut take = TakeRun::new(project, take, |setup, _| setup.options.language = german)
            .expect("a take");
        take.play_to_the_end();
        assert_eq!(take.failures(), []);
        let events = take.run().trace().iter().map(|entry| serde_json::json!(entry));
        let of_the_story = events.filter(|event| {
            ["scene", "quest", "cutscene", "name"].iter().any(|key| event.get(key).is_some())
        });
        texts.extend(of_the_story.map(|mut event| {
            event["stage"] = event["stage"].as_u64().map(|number| number / 10).into();
            event.to_string().replace(SUFFIX, "")
        }));
    }
    texts
}

#[test]
fn everything_can_be_renamed_in_turn() {
    let mut history = History::new(project());
    let (known, play) = (problems(history.project()), played(history.project()));
    assert!(known.len() > 1 && play.iter().any(|event| event.contains("Umsonst")));
    for kind in Kind::all() {
        let symbols = history.project().symbols(kind, None);
        for symbol in symbols.iter().filter(|symbol| **symbol != Symbol::new(Kind::Actor, "player"))
        {
            let old = symbol.split().1;
            let new =
                old.parse().map_or(format!("{old}{SUFFIX}"), |stage: u32| (stage + 1).to_string());
            let edits = history.project().rename(symbol, &new).unwrap();
            history.apply("Change id", &edits, None).unwrap();
            assert!(!history.project().declares(symbol), "{symbol}");
            assert_eq!(problems(history.project()), known, "{symbol}");
        }
        if [Kind::Variable, Kind::Step].contains(&kind) {
            assert_eq!(played(history.project()), play, "{kind:?}");
        }
    }
    assert_eq!(played(history.project()), play);
}
