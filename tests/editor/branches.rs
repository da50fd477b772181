//! What two designers add to one scene or cutscene, each on a branch of their own, merges.

use egui::{Key, Modifiers};
use greenroom::editor::IdSuffixes;
use greenroom_model::definitions::Scene;
use greenroom_model::document::Document;
use greenroom_model::merge::Merge;
use greenroom_model::{Content, FilePath};

use crate::film;
use crate::inn::{self, SUPPER, SUPPER_TEXT};

/// The scene with a copied card, and with two new phases that have no name and a line each.
fn worked_on() -> Document {
    let (mut designer, _folder) = inn::open();
    designer.harness.state_mut().set_id_suffixes(IdSuffixes::Random);
    designer.click("Says Soup.");
    designer.press_with(Modifiers::COMMAND, Key::D);
    designer.click("Guest in a new phase");
    for line in ["Yes.", "Yes."] {
        designer.enter(line);
    }
    designer.press(Key::Escape);
    assert!(designer.sees("Phase 4: Yes"), "a name shows no mark");
    Document::new(designer.text_of(SUPPER))
}

#[test]
fn the_same_gestures_on_two_branches_make_different_ids() {
    let (designer, _folder) = inn::open();
    let merge = Merge::new(&Document::new(SUPPER_TEXT), &worked_on(), &worked_on());
    assert_eq!(merge.conflicts(), []);
    let (mut project, file) = (designer.project().clone(), FilePath::parse(SUPPER).unwrap());
    project.update([(file.clone(), Some(Content::Text(merge.marked())))]);
    assert_eq!(project.file(&file).unwrap().errors().count(), 0);
    let scene = project.definition::<Scene>("supper").unwrap();
    let said = |text| merge.marked().text().matches(text).count();
    assert_eq!([scene.phases.len(), said("\"Soup.\""), said("\"Yes.\"")], [3 + 4, 1 + 2, 4]);
}

#[test]
fn the_markers_that_two_branches_make_by_splitting_are_apart() {
    let [ours, theirs] = [30.0, 40.0].map(|tick| {
        let (mut designer, _folder) = film::open();
        designer.harness.state_mut().set_id_suffixes(IdSuffixes::Random);
        film::seek(&mut designer, tick);
        designer.press(Key::S);
        assert!(designer.sees("Walk to On the way"), "a name shows no mark");
        assert!(designer.sees("Table → Camera"), "a name shows no mark");
        Document::new(designer.text_of("maps/inn.ron"))
    });
    let base = Document::new(inn::open().0.text_of("maps/inn.ron"));
    assert_eq!(Merge::new(&base, &ours, &theirs).conflicts(), []);
}
