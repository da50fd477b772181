//! Yarn scripts in the editor: imported, read in the Script view, and played.

use std::path::Path;

use egui::Key;
use greenroom_model::FileKind;
use greenroom_ops::IdSuffixes;
use greenroom_ops::script::ScreenplayBuffer;

use crate::designer::Designer;
use crate::inn;

const HARBOUR: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/crates/exchange/tests/exchange/harbour");

const START: &str = "\
<<do fade_in(1.5)>>
Narrator: The harbour smells of tar and herring.
# Wait 1 s
<<if weather == 'Fog'>>
    Narrator: You can barely see the end of the pier.
<<elseif weather == 'Storm'>>
    Narrator: Waves break over the pier.
<<else>>
    Narrator: The far shore is a thin green line.
<<endif>>
Odo (He has been waiting for hours.): You must be {playername}.
Odo: The ferry leaves at 10:30, with you or without.
-> Who are you?
    Odo: Odo. I keep the harbour.
    -> All of it?
        Odo: The wet parts too.
    -> Pleased to meet you.
        <<set manners = manners + 1>>
        Odo: We shall see.
    Odo: Now, about your passage.
-> I know.
-> Then it leaves without me.
    Odo: Suit yourself.
    <<end>>
Odo: The fare is ten crowns.
<<play quay>>";

fn wait_for(designer: &mut Designer, label: &str) {
    designer.wait_until(|designer| designer.sees_part(label));
    designer.settle();
}

fn script(designer: &Designer, scene: &str) -> String {
    let file = designer.project().file_with_id(FileKind::Scene, scene).expect("a scene");
    ScreenplayBuffer::new(designer.project(), file, IdSuffixes::None).text()
}

#[test]
fn a_dropped_folder_is_previewed_reads_as_it_was_written_and_is_undone_in_one_step() {
    let (mut designer, _folder) = inn::open();
    let before = designer.texts();
    designer.drop_files(&[Path::new(HARBOUR)]);
    wait_for(&mut designer, "You can undo the whole import in one step.");
    assert_eq!(designer.texts(), before);
    designer.click("Import");
    assert_eq!(script(&designer, "start"), START);
    for scene in ["quay", "lighthouse", "fishmonger", "tavern"] {
        let text = script(&designer, scene);
        assert!(!text.contains("<<jump") || scene == "quay", "{text}");
    }
    designer.undo();
    assert_eq!(designer.texts(), before);
}

#[test]
fn a_script_from_the_file_menu_plays_with_its_options_as_buttons() {
    let (mut designer, folder) = inn::open();
    let path = folder.path().join("gate.yarn");
    let gate = "title: Start\n---\nAda: Halt.\n-> Why?\n    Ada: Toll.\n-> Fine.\n===\n";
    std::fs::write(&path, gate).expect("a file");
    designer.with_path("Import Yarn scripts", &path);
    wait_for(&mut designer, "scenes/start.ron: 3 phases");
    designer.click("Import");
    designer.press(Key::Space);
    wait_for(&mut designer, "1. Why?");
    designer.click("1. Why?");
    let run = designer.harness.state().run().expect("something is playing");
    assert_eq!(Vec::from_iter(run.cues().map(|cue| cue.text.to_string())), ["choose(start.why)"]);
}
