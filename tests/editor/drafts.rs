//! What is being typed is kept at once when its view goes out of sight, and the view stays there.

use egui::{Key, vec2};
use tempfile::TempDir;

use crate::designer::Designer;
use crate::ground::Ground;
use crate::{film, inn};

type Turn = fn(&mut Designer, &str);

/// A drag does not take the focus from a field, as a click does.
const TURNS: [Turn; 2] = [
    |designer, tab| designer.click(tab),
    |designer, tab| {
        let tab = designer.rect(tab).center();
        designer.drag(tab, tab + vec2(12.0, 0.0));
    },
];

#[track_caller]
fn check_kept(begin: fn() -> (Designer, TempDir), other_tab: &str, its_content: &str, path: &str) {
    for turn in TURNS {
        let (mut designer, _folder) = begin();
        designer.type_text("Cider");
        turn(&mut designer, other_tab);
        assert!(designer.text_of(path).to_lowercase().contains("cider"), "it is not in {path}");
        assert!(designer.sees_part(its_content), "{other_tab} is not in front");
    }
}

fn ground(designer: &Designer) -> Ground {
    Ground::between(designer, [("Marker Table", vec2(4.0, 0.0)), ("Marker Hearth", vec2(4.0, 4.0))])
}

#[test]
fn a_line_on_the_board() {
    let begin = || {
        let (mut designer, folder) = film::open();
        designer.click("Open scene Supper");
        designer.click("Guest in Pay");
        (designer, folder)
    };
    check_kept(begin, "Toast", film::CHEERS, inn::SUPPER);
}

#[test]
fn a_subtitle_on_the_timeline() {
    let begin = || {
        let (mut designer, folder) = film::open();
        for label in ["Open scene Supper", "Open cutscene Toast", "Add to Subtitles", "Subtitle…"]
        {
            designer.click(label);
        }
        (designer, folder)
    };
    check_kept(begin, "Supper", "Phase 3: Pay", film::TOAST);
}

#[test]
fn a_name_on_the_map() {
    let begin = || {
        let folder = inn::folder();
        inn::write(folder.path(), "maps/yard.ron", "Map()\n");
        let mut designer = Designer::opening(folder.path());
        designer.click("Open map Yard");
        designer.click("Open map Inn");
        ground(&designer).place(&mut designer, "marker", &[(2.0, 2.0)]);
        (designer, folder)
    };
    check_kept(begin, "Yard", "Map of Yard", "maps/inn.ron");
}

#[test]
fn the_name_of_a_variable() {
    let begin = || {
        let (mut designer, folder) = inn::open();
        designer.click("Variables");
        designer.click("Add a variable");
        (designer, folder)
    };
    check_kept(begin, "Transcript", "Press Play", inn::PROJECT);
}

#[test]
fn enter_in_the_palette_does_not_end_a_wall() {
    let (mut designer, _folder) = inn::open();
    let before = designer.texts();
    ground(&designer).place(&mut designer, "wall", &[(1.0, 1.0), (3.0, 1.0)]);
    designer.command("Variables");
    assert!(designer.sees("Add a variable") && designer.texts() == before);
    designer.press(Key::Enter);
    designer.check_holds("maps/inn.ron", "points: [(1, 1), (3, 1)]");
}
