use serde_json::{Value, json};

use crate::Demo;

const GATE: &str = "cutscenes/gate_opens.ron";

/// The demo, with its cutscene in gate.json.
fn exported() -> Demo {
    let demo = Demo::new();
    demo.check(
        "export cutscene . gate_opens --out gate.json",
        0,
        "",
        "Wrote gate.json…`order.role`",
    );
    demo
}

#[test]
fn the_demo_exports_checks_imports_and_exports_the_same() {
    let demo = exported();
    let json = demo.read("gate.json");
    assert!(json.starts_with('{') && json.contains("\"tollgate:tollgate/overlook\""), "{json}");
    demo.check("check gate.json --project .", 0, "", "No problems in gate.json");
    demo.write("marked.JSON", format!("\u{feff}{json}"));
    demo.check("check marked.JSON --json", 0, "[]", "");
    demo.check("new other", 0, "", "Made");
    demo.check("check gate.json --project other", 1, "missing_reference…camera_script", "errors");
    demo.check("import cutscene marked.JSON --into other", 0, "", "Imported…map…marker `yard`");
    demo.check("check other", 0, "", "No problems");
    assert_eq!(demo.run("export cutscene other gate_opens").out, json);
}

#[test]
fn errors_have_positions_and_nothing_is_imported() {
    let demo = exported();
    let json = demo.read("gate.json").replace("push_in", "Push").replace("\"allowed\"", "1");
    demo.write("bad.json", json);
    let shown = "error[out_of_range]: camera_script…bad.json:2:20…^^^…error[invalid_type]: skip";
    demo.check("check bad.json", 1, shown, "2 errors");
    let rows: Value = serde_json::from_str(&demo.run("check bad.json --json").out).unwrap();
    let row = ["severity", "code", "file", "line", "column", "path"].map(|key| &rows[0][key]);
    assert_eq!(json!(row), json!(["error", "out_of_range", "bad.json", 2, 20, "camera_script"]));
    let before = demo.read(GATE);
    demo.check("import cutscene bad.json --into . --replace", 1, "", "skip…Nothing was imported");
    assert_eq!(demo.read(GATE), before);
}

#[test]
fn an_import_writes_over_a_cutscene_only_when_asked() {
    let demo = exported();
    let before = demo.read(GATE);
    demo.check("import cutscene gate.json --into .", 0, "", "unchanged");
    demo.write("gate.json", demo.read("gate.json").replace("allowed", "never"));
    demo.check("import cutscene gate.json --into .", 1, "", "exists already…--replace");
    assert_eq!(demo.read(GATE), before);
    demo.check("import cutscene gate.json --into . --replace", 0, "", "Replaced");
    assert!(demo.read(GATE).contains("Never") && demo.read(GATE).contains("Raise the bar!"));
}

#[test]
fn an_export_never_overwrites_a_projects_files() {
    let demo = exported();
    demo.check("new other", 0, "", "Made");
    let before = demo.read(GATE);
    let refused = |out: &str| {
        demo.check(&format!("export cutscene . gate_opens --out {out}"), 2, "", "project's own");
    };
    for out in [GATE, "maps/../greenroom.ron", "maps/new.ron", "other/maps/square.ron"] {
        refused(out);
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(GATE, demo.at("link.json")).unwrap();
        refused("link.json");
    }
    assert_eq!(demo.read(GATE), before);
    demo.check("export cutscene . gate_opens --out gate.json", 0, "", "Replaced gate.json");
}

#[test]
fn a_broken_cutscene_is_not_exported() {
    let demo = exported();
    let before = demo.read("gate.json");
    demo.write(GATE, demo.read(GATE).replace("tollgate.yard", "tollgate.yrad"));
    let expected = "missing_reference…tollgate.yrad…Nothing was exported";
    demo.check("export cutscene . gate_opens --out gate.json", 1, "", expected);
    assert_eq!(demo.read("gate.json"), before);
}

#[test]
fn a_command_that_cannot_run_says_why() {
    let demo = exported();
    demo.check("check none.json", 2, "", "none.json does not exist");
    demo.check("check . --project .", 2, "", "goes with a .json file");
    demo.check("import cutscene gate.json --into maps", 2, "", "not a project");
    demo.check("export cutscene . gate_open", 2, "", "did you mean `gate_opens`?");
    demo.check("export cutscene . gate_opens --out no/gate.json", 2, "", "there is no folder “no”");
}
