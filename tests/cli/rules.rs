//! Small projects under `rules/`, each with a take that states one rule of the simulation.

use std::path::Path;

use crate::Demo;

#[test]
fn the_take_of_each_small_project_passes() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/rules");
    let names = Vec::from_iter(folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name()));
    assert!(names.len() >= 16);
    for name in names {
        let output = Demo::copy_of(&format!("tests/cli/rules/{}", name.display())).run("test .");
        assert_eq!(output.out, "pass right\n1 passed, 0 failed\n", "{name:?}: {}", output.err);
    }
}
