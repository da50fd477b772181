use serde_json::{Value as Json, json};

use crate::{Demo, TOLL};

#[test]
fn a_project_is_exported_whole_with_its_conditions_as_trees() {
    let demo = Demo::new();
    demo.check("export json . --out all.json", 0, "", "Wrote all.json.");
    assert_eq!(demo.run("export json .").out, demo.read("all.json"));
    let all: Json = serde_json::from_str(&demo.read("all.json")).unwrap();
    let toll = &all["scenes"]["the_toll"];
    assert_eq!(toll["cast"][0]["on_death"], "End");
    let tree = json!({
        "type": "Binary",
        "operator": ">=",
        "left": { "type": "Reference", "kind": "variable", "id": "gold" },
        "right": { "type": "Number", "value": 5.0 },
    });
    assert_eq!(toll["phases"][3]["start_if"], json!({ "source": "gold >= 5", "tree": tree }));
    assert_eq!(all["translations"]["de"]["gate_opens.order"], "Schranke hoch!");
}

#[test]
fn a_project_with_an_error_is_not_exported() {
    let demo = Demo::new();
    demo.check("export json . --out greenroom.ron", 2, "", "a project's own file");
    demo.write(TOLL, demo.read(TOLL).replace("gold >= 5", "glod >= 5"));
    demo.check("export json . --out all.json", 1, "", "glod…Nothing was exported.");
    assert!(!demo.at("all.json").exists());
}

#[test]
fn the_schema_needs_no_project() {
    let demo = Demo::new();
    demo.check("export schema", 0, "json-schema.org…\"$defs\"…\"Scene\"…\"Term\"", "");
    demo.check("export schema . --out schema.json", 0, "", "Wrote");
    assert_eq!(demo.run("export schema").out, demo.read("schema.json"));
    demo.check("export schema nowhere", 2, "", "does not exist");
}
