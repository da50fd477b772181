use serde_json::{Value, json};

use crate::Demo;

fn exported_frames(demo: &Demo, message: &str) -> Vec<Value> {
    demo.check("export frames . gate_opens --out gate.jsonl", 0, "", message);
    demo.read("gate.jsonl").lines().map(|line| serde_json::from_str(line).expect("JSON")).collect()
}

#[test]
fn a_cutscene_is_baked_tick_by_tick_with_its_script() {
    let frames = exported_frames(&Demo::new(), "Wrote gate.jsonl");
    assert_eq!(frames.len(), 200);
    let camera = json!({ "x": 14.0, "y": 16.0, "facing": 0.0, "height": 24.0 });
    assert_eq!(
        frames[0],
        json!({ "tick": 0, "camera": camera, "fade_permille": 1000, "subtitles": [] })
    );
    assert_eq!(frames[10]["fade_permille"], 500);
    assert_eq!(frames[150]["subtitles"], json!(["Raise the bar!"]));
    // A close shot is 3 m high, and by this tick the script has lowered it by 15%.
    assert!((frames[150]["camera"]["height"].as_f64().unwrap() - 3.0 * 0.85).abs() < 1e-9);
}

#[test]
fn the_timeline_replaces_a_script_that_never_ends() {
    let demo = Demo::new();
    demo.write("scripts/push_in.rhai", "fn camera(frame) {\n    loop {}\n}\n");
    assert_eq!(
        exported_frames(&demo, "warning: scripts/push_in.rhai:2")[150]["camera"]["height"],
        3.0
    );
    demo.check("check .", 0, "camera_script…operations…push_in.rhai:2:5", "1 warning");
}

#[test]
fn a_cutscene_with_an_error_is_not_baked() {
    let demo = Demo::new();
    let file = "cutscenes/gate_opens.ron";
    demo.write(file, demo.read(file).replace("tollgate.overlook", "tollgate.overlok"));
    demo.check(
        "export frames . gate_opens",
        1,
        "",
        "did you mean `tollgate.overlook`…Nothing was exported.",
    );
}
