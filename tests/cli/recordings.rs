//! A folder of recordings, as a studio delivers it.

use crate::Demo;

const SOUNDS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/crates/files/tests/files/sounds");

fn deliver(demo: &Demo, name: &str, sound: &str) {
    let bytes = std::fs::read(format!("{SOUNDS}/{sound}")).expect("a sound");
    demo.write(&format!("studio/{name}"), bytes);
}

#[test]
fn the_import_accounts_for_every_file() {
    let demo = Demo::new();
    demo.write("studio/notes.txt", "Take two is best.");
    demo.check("import voice studio --into .", 0, "notes.txt is skipped…0 recordings attached", "");

    deliver(&demo, "the_toll.halt.FLAC", "tone.flac");
    demo.write("studio/._the_toll.halt.FLAC", "");
    let report = "._the_toll.halt.FLAC is skipped: it is hidden.…notes.txt is skipped…\
                  the_toll.halt.FLAC is `the_toll.halt`.…1 recording attached, 0 left out.";
    demo.check("import voice studio --into .", 0, report, "");
    demo.check("run . --scene the_toll --json", 0, r#"for free.","seconds":3.0"#, "");

    deliver(&demo, "the_toll.halt.Opus", "opus.ogg");
    deliver(&demo, "the_toll.hurry.bwf", "float.wav");
    deliver(&demo, "the_toll.hurry.m4a", "aac.m4a");
    let report = "the_toll.halt.Opus is left out: it is Opus…convert it to WAV…\
                  the_toll.hurry.bwf is left out…must end in…the_toll.hurry.m4a is left out…AAC…\
                  1 recording attached, 3 left out.";
    demo.check("import voice studio --into .", 1, report, "");
}

#[test]
fn a_dub_may_be_in_another_format_and_is_checked() {
    let demo = Demo::new();
    deliver(&demo, "en/the_toll.halt.mp3", "vbr.mp3");
    deliver(&demo, "de/the_toll.halt.flac", "tone.flac");
    demo.check("import voice studio/en --into .", 0, "1 recording attached", "");
    demo.check("import voice studio/de --into . --language de", 0, "1 recording attached", "");
    demo.check("run . --scene the_toll --json", 0, r#"for free.","seconds":4.1"#, "");
    demo.check("run . --scene the_toll --json --language de", 0, r#"hinüber.","seconds":3.0"#, "");

    demo.write("audio/de/the_toll.halt.flac", std::fs::read(format!("{SOUNDS}/opus.ogg")).unwrap());
    demo.check("check .", 0, "this dub is silent: it is Opus…the_toll.halt.flac", "1 warning");
}
