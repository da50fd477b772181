//! The behaviour diff.

use greenroom_model::{FileKind, FilePath, History, Kind, Project, Symbol};
use greenroom_rehearsal::{Divergence, compare};

use crate::example::tollgate;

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

fn after(edits: &[(&str, &str, &str)]) -> Vec<Divergence> {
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
fn it_tells_where_they_part_and_what_follows() {
    let found = after(&[(TOLL, "gold >= 5", "gold >= 50")]);
    let [scene, take] = &found[..] else { panic!("{found:#?}") };
    let expected =
        "scene `the_toll`: Pays is now skipped; Refused now plays; Crossing is now skipped; \
        the scene is 7.2 s shorter; gold ends as 12, not 7; toll_paid ends as false, not true; \
        no longer: Quest The toll reaches stage 20; no longer: Signal open_gate
  They first part at 0:11.90
    before: Phase Pays
    after: Phase Pays is skipped: “gold >= 50” is false";
    assert_eq!(scene.to_string(), expected);
    assert!(
        take.summary().contains("The toll is ")
            && take.summary().contains("the take now fails, on "),
        "{take}"
    );
}

#[test]
fn a_reworded_line_and_a_changed_sum_are_differences() {
    let reworded = after(&[(TOLL, "turnips", "carrots")]);
    let lines = "now: Osk says “Take it, then. Mind the carrots.”; no longer: Osk says “Take it, then. Mind the turnips.”";
    assert_eq!(reworded[0].summary(), lines);
    assert_eq!(after(&[(TOLL, "gold - 5", "gold - 6")])[0].summary(), "gold ends as 6, not 7");
}

#[test]
fn a_scene_that_is_new_or_broken_is_a_difference() {
    assert_eq!(
        after(&[("scenes/new.ron", "", "Scene()")])[0].to_string(),
        "scene `new`: it is new"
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
