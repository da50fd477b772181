//! The behaviour diff.

use greenroom_model::{FileKind, FilePath, History, Kind, Project, Symbol};
use greenroom_rehearsal::{BehaviourDifference, compare};

use crate::demo::tollgate;

const TOLL: &str = "scenes/the_toll.ron";

/// The demo, with no takes but those about the toll.
fn demo() -> Project {
    let mut project = tollgate();
    let others = project.files().map(|file| file.path().clone());
    let others = others
        .filter(|path| path.as_str().starts_with("takes/") && !path.id().starts_with("toll_is_p"));
    let removals: Vec<_> = others.map(|path| (path, None)).collect();
    project.update(removals);
    project
}

fn after(edits: &[(&str, &str, &str)]) -> Vec<BehaviourDifference> {
    let (old, mut new) = (demo(), demo());
    for (file, from, to) in edits {
        let path = FilePath::parse(file).expect("a path");
        let text =
            new.file(&path).and_then(|file| file.document()).map_or("", |document| document.text());
        assert!(text.contains(from), "{from}");
        let content = text.replace(from, to).as_str().into();
        new.update([(path, Some(content))]);
    }
    compare(&old, &new, &|_| Some(())).expect("nobody cancels it")
}

#[test]
fn what_plays_the_same_is_no_difference() {
    let edits = [
        (TOLL, "not toll_paid", "toll_paid == false"),
        (TOLL, "\"The toll\"", "\"The fee\""),
        (TOLL, "\"give_in\"", "\"yield\""),
        ("takes/toll_is_paid.ron", "seconds: 60", "seconds: 70"),
        ("takes/new.ron", "", "Take(seconds: 1)"),
    ];
    assert_eq!(after(&edits), []);
}

#[test]
fn the_diff_gives_the_first_difference_and_its_consequences() {
    let found = after(&[(TOLL, "gold >= 5", "gold >= 50")]);
    let [scene, take] = &found[..] else { panic!("{found:#?}") };
    let expected = "scene `the_toll`: phase “Pays” is now skipped; phase “Refused” now plays; \
        phase “Crossing” is now skipped; the scene is 7.2 s shorter; gold ends as 12, not 7; \
        toll_paid ends as false, not true; only now: Quest “The toll” reaches stage 30, and ends in failure; \
        only before: Quest “The toll” reaches stage 20, and ends in success; \
        only before: Signal open_gate
  The two versions first differ at 0:11.90
    Before: Phase “Pays” begins
    Now: Phase “Pays” is skipped: “gold >= 50” is false";
    assert_eq!(scene.to_string(), expected);
    assert!(
        take.summary().contains("scene “The toll” is ")
            && take.summary().contains("the take now fails: "),
        "{take}"
    );
}

#[test]
fn a_reworded_line_and_a_changed_sum_are_differences() {
    let reworded = after(&[(TOLL, "turnips", "carrots")]);
    let lines = "only now: Osk says “Take it, then. Mind the carrots.”; only before: Osk says “Take it, then. Mind the turnips.”";
    assert_eq!(reworded[0].summary(), lines);
    assert_eq!(after(&[(TOLL, "gold - 5", "gold - 6")])[0].summary(), "gold ends as 6, not 7");
}

#[test]
fn a_variable_that_holds_a_distance_between_maps_is_put_into_words() {
    let found = after(&[(TOLL, "gold - 5", "distance(carter, cellar.stairs)")]);
    let text = found[0].to_string();
    assert!(text.contains("gold ends as too far to measure, not 7"), "{text}");
    assert!(text.contains("Now: gold becomes too far to measure"), "{text}");
}

#[test]
fn a_scene_that_is_new_or_broken_is_a_difference() {
    assert_eq!(
        after(&[("scenes/new.ron", "", "Scene()")])[0].to_string(),
        "scene `new`: the scene is new"
    );
    assert!(
        after(&[(TOLL, "\"osk\"", "\"oks\"")])[0]
            .summary()
            .starts_with("the scene no longer plays")
    );
    assert_eq!(compare(&demo(), &demo(), &|_| None), None);
}

#[test]
fn a_change_of_id_is_no_difference() {
    for symbol in
        [Symbol::new(Kind::Phase, "the_toll.pays"), Symbol::file(FileKind::Scene, "the_toll")]
    {
        let mut history = History::new(demo());
        history.apply("Rename", &demo().rename(&symbol, "other").unwrap(), None).unwrap();
        assert_eq!(compare(&demo(), history.project(), &|_| Some(())), Some(Vec::new()));
    }
}
