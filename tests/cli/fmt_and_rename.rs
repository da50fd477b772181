//! `fmt` and `rename`, which rewrite many files at once.

use std::fs;

use crate::{Demo, TOLL};

#[test]
fn fmt_gives_the_standard_layout_in_the_encoding_that_a_file_has() {
    let demo = Demo::new();
    demo.check("fmt . --check", 0, "", "");
    let utf16 = |text: &str| {
        let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes))
    };
    let standard = demo.read(TOLL);
    let scrawled = standard.replace("    ", "\t").replace("[\n", "[ ").replace(",\n\t)", "\n\n)");
    demo.write(TOLL, utf16(&scrawled.replace("role: ", "role :")));
    demo.check("fmt . --check", 1, TOLL, "");
    demo.check("fmt .", 0, TOLL, "");
    assert_eq!(fs::read(demo.at(TOLL)).unwrap(), utf16(&standard));
    demo.check("fmt .", 0, "", "");
}

#[test]
fn fmt_keeps_comments_wherever_they_stand_and_leaves_a_broken_file() {
    let demo = Demo::new();
    demo.write("quests/broken.ron", "Quest( name: ");
    let scrawled = "\n// top\n\nQuest( // opening\nname: /* key */ r\"Q\", stages: [Stage(number: 0x10 /* hex */),\n\
        // above\nStage(number: 2) // after\n\n// last\n]) // end";
    demo.write("quests/q.ron", scrawled);
    demo.check("fmt .", 1, "quests/q.ron", "error[syntax]…quests/broken.ron");
    let standard = r#"// top

Quest( // opening
    /* key */
    name: r"Q",
    stages: [
        Stage(
            number: 0x10, /* hex */
        ),
        // above
        Stage(number: 2), // after

        // last
    ],
) // end
"#;
    assert_eq!(
        [demo.read("quests/q.ron"), demo.read("quests/broken.ron")],
        [standard, "Quest( name: "]
    );
}

#[test]
fn a_renamed_project_plays_as_before_in_every_language() {
    let demo = Demo::new();
    let before = demo.run("run . --scene the_toll --language de").out;
    demo.check(
        "rename . marker tollgate.gate arch",
        0,
        "maps/tollgate.ron…scenes/the_toll.ron",
        "",
    );
    for change in [
        "line the_toll.halt the_toll.stop",
        "variable gold coins",
        "role carter driver",
        "scene the_toll fee",
    ] {
        demo.check(&format!("rename . {change}"), 0, "scenes/", "");
    }
    assert!(!demo.at(TOLL).exists());
    demo.check("check .", 0, "", "No problems");
    assert_eq!(demo.run("run . --scene fee --language de").out, before);
    assert_eq!(demo.run("test . toll_is_paid toll_is_refused").status, Some(0));
}

#[test]
fn a_sound_is_moved_with_its_dubbed_versions() {
    let demo = Demo::new();
    demo.write("audio/halt.wav", "original");
    demo.write("audio/de/halt.wav", "dubbed");
    assert_eq!(demo.run(&format!("set {TOLL} halt.audio halt.wav")).status, Some(0));
    demo.check("rename . audio halt.wav ../x.wav", 2, "", "cannot be the name of a file");
    demo.check("rename . audio halt.wav toll/stop.wav", 0, "audio/toll/stop.wav…scenes/", "");
    assert!(demo.read(TOLL).contains("audio: \"toll/stop.wav\""));
    let moved = ["audio/toll/stop.wav", "audio/de/toll/stop.wav"].map(|file| demo.read(file));
    assert_eq!(moved, ["original", "dubbed"]);
    assert!(!demo.at("audio/halt.wav").exists() && !demo.at("audio/de/halt.wav").exists());
}

#[test]
fn a_rename_that_cannot_be_completed_changes_nothing() {
    let demo = Demo::new();
    let before = [TOLL, "greenroom.ron"].map(|file| demo.read(file));
    demo.check("rename . thing a b", 2, "", "possible values: scene");
    demo.check(
        "rename . role captain chief",
        2,
        "",
        "have the id `captain`; name one of them: `the_toll.captain`, `gate_opens",
    );
    demo.check("rename . variable gold toll_paid", 2, "", "nothing was renamed: …exists already");
    let mut permissions = demo.at("text/de.csv").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(demo.at("text/de.csv"), permissions).unwrap();
    demo.check("rename . variable gold coins", 2, "", "text/de.csv is read-only");
    assert_eq!([TOLL, "greenroom.ron"].map(|file| demo.read(file)), before);
}
