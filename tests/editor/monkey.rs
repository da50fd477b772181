//! Whatever is done, every command does something, nothing panics, and undo brings all back.

use egui::{Key, Modifiers};

use crate::designer::{Designer, key_event};
use crate::gestures::{self, controls};
use crate::inn;

#[test]
fn every_entry_of_the_menus_has_an_effect() {
    let (mut designer, _folder) = inn::open();
    let state = |designer: &Designer| {
        let ctx = &designer.harness.ctx;
        let look = (ctx.theme(), ctx.zoom_factor(), designer.rect("File"));
        let places: Vec<_> = controls(designer);
        (
            designer.labels(),
            designer.focused(),
            designer.clipboard.clone(),
            designer.has_closed,
            look,
            places,
        )
    };
    designer.click("Says Soup.");
    // In an order in which each has something to do. Paste is the window's to answer,
    // and framing, other projects, conversations and the timeline have their own tests.
    let commands = "Copy|Duplicate|Cut|Undo|Redo|Select all|Delete|Undo|Rename|Change id|Find uses|Problems|Variables|\
        Console|Conversation|Transcript|Reset the layout|Larger|Normal interface|Smaller|Switch between|Play or pause|Stop|\
        One tick forward|One tick forward|One tick back|Save this run|Rehearse|Changes since|The last rehearsal|Routes|Play the world|Stop|Play Supper|Stop|Project name|Settings|Routines and|Story graph|Welcome|\
        Enlarge or restore|Enlarge or restore|Take or release control|Stop|New scene|New cutscene|New map|New quest|New character|\
        Go to anything|All commands|Help with|Manual|Close this|Maximise or restore|Maximise or restore|Keys and|Questions and|About|Check a cutscene|Import a cutscene|Import a screenplay|Import a Tiled|Import Skyrim|Import Yarn|\
        The game's q|Cast list|Search and|Lines and|Export lines|Import translated|Export a recording|Attach rec|Export for a game|Script|Save a copy|Save|New project|Open project|Quit";
    // The Play menu shares its label with the button, and lies between these two.
    let play = designer.rect("View").center().lerp(designer.rect("Help").center(), 0.5);
    let menus = ["File", "Edit", "View", "Help"].map(|menu| designer.rect(menu).center());
    for menu in menus.into_iter().chain([play]) {
        let closed = designer.labels();
        designer.click_at(menu);
        let mut entries = designer.labels();
        for submenu in ["Import ⏵", "Export ⏵"] {
            if designer.sees(submenu) {
                designer.click(submenu);
                entries.extend(designer.labels());
            }
        }
        entries.retain(|label| !closed.contains(label) && !label.ends_with('⏵'));
        for entry in entries {
            let elsewhere = "Export a video|Export a storyboard|Export a still|Make a first cut|Watch a first cut|Paste|Add the missing|Frame|Next view|Previous view|Inspector|Open the demo|Split|Viewer|Set loop|Clear the loop|Export this|Play from here|Set or clear|Skip the line|Back to the previous|Find routes|Save this path";
            let mut known = commands.split('|').chain(elsewhere.split('|'));
            assert!(known.any(|command| entry.starts_with(command)), "{entry} is not tried");
        }
        designer.press(Key::Escape);
    }
    for command in commands.split('|') {
        let before = state(&designer);
        designer.command(command);
        assert!(!designer.sees("Nothing matches.") && state(&designer) != before, "{command}");
        designer.press(if command == "Save this run" { Key::Enter } else { Key::Escape });
    }
}

/// `MONKEY_SEED` tries another run.
pub fn dice() -> impl FnMut(usize) -> usize {
    gestures::dice(std::env::var("MONKEY_SEED").map_or(1, |seed| seed.parse().expect("a number")))
}

#[test]
fn random_gestures_undo_to_the_same_bytes() {
    let mut below = dice();
    let (mut designer, _folder) = inn::open();
    let (before, menus) = (designer.texts(), designer.rect("File").bottom());
    let (mut last, mut changes) = (before.clone(), 0);
    for _ in 0..250 {
        // The menus could leave the project, or save it elsewhere.
        let mut places = controls(&designer);
        places.retain(|place| place.y > menus);
        gestures::any(&mut designer, &places, &mut below);
        changes += usize::from(std::mem::replace(&mut last, designer.texts()) != last);
    }
    assert!(changes > 15, "only {changes} gestures changed anything");
    designer.press(Key::Escape);
    designer.press(Key::Escape);
    designer.frame(vec![key_event(Modifiers::COMMAND, Key::Z, true); 1000]);
    assert_eq!(designer.texts(), before);
}
