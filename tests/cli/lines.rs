//! Exporting lines for translators and voice actors, and importing their work.

use crate::{Demo, TOLL};

/// Two and a half seconds of silence.
pub fn wav() -> Vec<u8> {
    let words = [16, 0x1_0001, 8000, 8000, 0x8_0001].map(u32::to_le_bytes).concat();
    let sizes = [20_036, 20_000].map(u32::to_le_bytes);
    [&b"RIFF"[..], &sizes[0], b"WAVEfmt ", &words, b"data", &sizes[1], &[128; 20_000]].concat()
}

#[test]
fn a_sheet_goes_out_comes_back_and_plays() {
    let demo = Demo::new();
    demo.check("export lines . --language fr --out fr.csv", 0, "", "Wrote fr.csv");
    let sheet = demo.read("fr.csv");
    assert!(sheet.starts_with("\u{feff}id,speaker,context,notes,source,text"));
    demo.write("fr.csv", sheet.replace("Move along.,", "Move along.,Circulez."));
    demo.check(
        "import lines fr.csv --into . --language fr",
        0,
        "new `the_toll.hurry`…1 new, 0 changed",
        "",
    );
    demo.check("run . --scene the_toll --language fr", 0, "Bram: Circulez.", "");

    demo.check("set scenes/the_toll.ron hurry.text Go.", 0, "", "");
    demo.check(
        "check .",
        0,
        "stale_translation…the_toll.hurry…text/fr.csv:2",
        "0 errors and 1 warning",
    );
    demo.check("run . --scene the_toll --language fr", 0, "Bram: Circulez.", "stale_translation");
}

#[test]
fn a_bad_sheet_or_language_changes_nothing() {
    let demo = Demo::new();
    let before = demo.read("text/de.csv");
    demo.write("in.csv", "id,text\nthe_toll.halt,\"Halt");
    demo.check("import lines in.csv --into . --language de", 1, "", "in.csv:2: …no closing quote");
    demo.write("in.csv", "id,text\nthe_toll.halt,{nix}");
    demo.check("import lines in.csv --into . --language de", 1, "refused…1 refused", "");
    demo.check("import lines in.csv --into . --language ../de", 2, "", "not a language code");
    demo.check("export lines . --language de --out text/de.csv", 2, "", "a project's own file");
    assert_eq!(demo.read("text/de.csv"), before);
    demo.write(TOLL, "Scene(");
    demo.check("export lines .", 1, "", "scenes/the_toll.ron cannot be read");
}

#[test]
fn recordings_are_attached_by_the_names_in_the_script_and_time_their_lines() {
    let demo = Demo::new();
    demo.check(
        "export screenplay . the_toll --speaker guard",
        0,
        "Hold there…the_toll.halt.wav…Cue…Move along",
        "",
    );
    demo.write("takes from the studio/the_toll.halt.wav", wav());
    let import = |more: &[&str]| {
        demo.run_with(
            &[&["import", "voice", "takes from the studio", "--into", "."], more].concat(),
        )
    };
    import(&[]).check(0, "1 recording attached", "");
    demo.check("run . --scene the_toll --json", 0, r#"for free.","seconds":2.5"#, "");

    import(&["--language", "de"]).check(0, "1 recording attached", "");
    demo.write("takes from the studio/the_toll.halt.wav", [&wav()[..44], &[7; 20_000]].concat());
    import(&["--language", "de"]).check(0, "1 recording attached", "");
    assert_eq!(std::fs::read(demo.at("audio/de/the_toll.halt.wav.1.bak")).unwrap(), wav());
    demo.check("run . --scene the_toll --json --language de", 0, r#"hinüber.","seconds":2.5"#, "");

    demo.write("takes from the studio/the_toll.halt.wav", &wav()[..8044]);
    import(&[]).check(0, "1 recording attached", "");
    demo.check("run . --scene the_toll --json", 0, r#"for free.","seconds":1.0"#, "");
    demo.check("run . --scene the_toll --json --language de", 0, r#"hinüber.","seconds":2.5"#, "");

    demo.write("audio/the_toll.halt_2.wav", &wav()[..44]);
    demo.check("check .", 0, "missing_asset", "1 warning");
    demo.check("run . --scene the_toll --json", 0, r#"for free.","seconds":2.4"#, "");
}
