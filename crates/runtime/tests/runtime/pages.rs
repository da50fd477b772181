//! The code on the manual's pages comes from the examples, which `.ci/engines` builds and runs.

use std::fs;
use std::path::Path;

fn unindented(code: &str) -> String {
    Vec::from_iter(code.lines().map(str::trim)).join("\n")
}

#[test]
fn each_block_of_code_in_the_manual_is_part_of_an_example() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let read = |path| unindented(&fs::read_to_string(path).unwrap());
    let examples = fs::read_dir(root.join("examples")).unwrap().map(|it| read(it.unwrap().path()));
    let examples = Vec::from_iter(examples);
    for (page, fence) in [("rust.md", "```rust\n"), ("saves.md", "```rust\n"), ("c.md", "```c\n")] {
        let text = read(root.join("../../docs").join(page));
        assert!(text.contains(fence));
        for rest in text.split(fence).skip(1) {
            let (block, _) = rest.split_once("\n```").unwrap();
            assert!(examples.iter().any(|example| example.contains(block)), "{page} has:\n{block}");
        }
    }
}
