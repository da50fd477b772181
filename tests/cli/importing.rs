//! Scenes from Skyrim, and maps from Tiled.

use crate::Demo;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/crates/exchange/tests/exchange");

#[test]
fn a_mods_scene_plays_and_is_replaced_only_when_asked() {
    let (demo, source) = (Demo::new(), format!("{FIXTURES}/ferry"));
    let import = |more: &[&str]| {
        let output =
            demo.run_with(&[&["import", "spriggit", &source, "--into", "."], more].concat());
        assert_eq!(output.status, Some(0), "{output:?}");
        output
    };
    assert!(import(&["--dry-run"]).out.starts_with("New:\n  scenes/ferryscene.ron: 3 phases"));
    assert!(!demo.at("scenes/ferryscene.ron").exists());
    import(&[]);
    assert_eq!(demo.run("check .").status, Some(0));
    let played = demo.run("run . --scene ferryscene");
    assert_eq!(played.status, Some(0), "{played:?}");
    assert!(played.out.contains("OldFerryman: Pay {first}: \"five\"."), "{}", played.out);

    assert_eq!(demo.run("set scenes/ferryscene.ron action_2.text Never").status, Some(0));
    assert!(import(&[]).err.contains("--replace"));
    assert!(demo.read("scenes/ferryscene.ron").contains("Never"));
    import(&["--replace"]);
    assert!(!demo.read("scenes/ferryscene.ron").contains("Never"));
}

#[test]
fn a_tiled_map_plays_and_keeps_an_actor_that_was_added() {
    let demo = Demo::new();
    let yard = std::fs::read_to_string(format!("{FIXTURES}/yard.tmx")).unwrap();
    demo.write("tiled/yard.tmx", &yard);
    demo.write("tiled/sets/ground.tsx", std::fs::read(format!("{FIXTURES}/ground.tsx")).unwrap());
    demo.write("tiled/sets/ground.png", include_bytes!("../../assets/icon.png"));
    assert_eq!(demo.run("import tiled tiled/yard.tmx --into .").status, Some(0));
    let cat = "actors: [\nActor(id: \"cat\", character: \"stable_hand\", at: (6, 6)),";
    demo.write("maps/yard.ron", demo.read("maps/yard.ron").replace("actors: [", cat));

    demo.write("tiled/yard.tmx", yard.replace("x=\"10\" y=\"12\"", "x=\"14\" y=\"12\""));
    let again = demo.run("import tiled tiled/yard.tmx --into .");
    assert!(again.out.starts_with("Changed:\n  The marker `old_well`: at\n"), "{again:?}");
    let take = r#"Take(seconds: 20, cues: [Cue(at: 0, run: "teleport(player, cat)"), Cue(at: 1, run: "walk(groom, yard.old_well)")],
        expect: [At(2, "distance(groom, point(9, 8)) > 2"), By(10, "distance(groom, point(9, 8)) < 0.6")])"#;
    demo.write("takes/well.ron", take);
    let played = demo.run("test . well");
    assert_eq!(played.status, Some(0), "{played:?}");
    assert_eq!(demo.run("check . --json").out.trim(), "[]");
    assert_eq!(demo.at("images").read_dir().unwrap().count(), 1);
}

#[test]
fn a_tiled_map_takes_its_classes_from_the_nearest_tiled_project() {
    let demo = Demo::new();
    let case = |name| std::fs::read(format!("{FIXTURES}/tiled/cases/defaults/{name}")).unwrap();
    demo.write("far.tiled-project", "{}");
    demo.write("tiled/village.tiled-project", case("village.tiled-project"));
    demo.write("tiled/levels/lamps.tmx", case("lamps.tmx"));
    assert_eq!(demo.run("import tiled tiled/levels/lamps.tmx --into .").status, Some(0));
    assert!(demo.read("maps/lamps.ron").contains("radius: 8,"));
}

#[test]
fn what_cannot_be_imported_changes_nothing() {
    let demo = Demo::new();
    demo.write("cut.tmx", "<map>\n<layer");
    for (command, status, words) in [
        ("import tiled cut.tmx --into .", 1, "cut.tmx:2: "),
        ("import tiled gone.tmx --into .", 2, "gone.tmx does not exist"),
        ("import tiled cut.tmx --into . --metres-per-tile -1", 2, "a number from 0.01"),
        ("import spriggit maps --into .", 1, "no scenes"),
        ("import spriggit gone --into .", 2, "gone does not exist"),
    ] {
        let output = demo.run(command);
        assert!(output.status == Some(status) && output.err.contains(words), "{output:?}");
    }
    assert!(!demo.at("maps/cut.ron").exists());
}
