use greenroom_model::definitions::Scene;

use crate::{Demo, TOLL};

#[test]
fn a_project_gives_the_same_compact_export_wherever_it_lies() {
    let [here, there] = [Demo::new(), Demo::new()].map(|demo| {
        demo.check("export compact . --out game.greenroom", 0, "", "Wrote game.greenroom.");
        std::fs::read(demo.at("game.greenroom")).unwrap()
    });
    assert!(here == there);
    let project = greenroom_compact::read(&here).unwrap();
    assert_eq!(project.definition::<Scene>("the_toll").unwrap().name.as_deref(), Some("The toll"));
}

#[test]
fn a_project_with_an_error_gets_no_compact_export() {
    let demo = Demo::new();
    demo.check("export compact .", 2, "", "--out");
    demo.check("export compact . --out greenroom.ron", 2, "", "a project's own file");
    demo.write(TOLL, demo.read(TOLL).replace("gold >= 5", "glod >= 5"));
    demo.check("export compact . --out game.greenroom", 1, "", "glod…Nothing was exported.");
    assert!(!demo.at("game.greenroom").exists());
}
