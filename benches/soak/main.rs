//! Two long runs, which must end with no panic, no lost work and bounded memory:
//! `cargo bench --bench soak -- day`, and `cargo bench --bench soak -- gestures [FIRST_ROUND [ROUNDS]]`.

mod day;
#[cfg(feature = "editor")]
#[path = "../../tests/editor/designer.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod designer;
#[cfg(feature = "editor")]
#[path = "../../tests/editor/gestures.rs"]
mod gestures;
#[cfg(feature = "editor")]
mod monkey;
#[path = "../../crates/rehearsal/tests/rules/random_commands.rs"]
mod random_commands;

use std::alloc::System;
use std::path::Path;

use cap::Cap;
use greenroom_files::Folder;
use greenroom_model::Project;

#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, usize::MAX);

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

fn main() -> Outcome<()> {
    // Cargo adds a flag of its own.
    let words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let demo = Folder::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("projects/tollgate"))?;
    let demo: Project = demo.load()?;
    match words.first().map(String::as_str) {
        Some("day") => day::soak(&demo),
        #[cfg(feature = "editor")]
        Some("gestures") => {
            let number = |at: usize, usual| words.get(at).map_or(Ok(usual), |word| word.parse());
            let first = number(1, 0)?;
            monkey::soak(&demo, first..first + number(2, monkey::ROUNDS)?)
        }
        Some(_) => Err("there is `day`, and with the editor there is `gestures`".into()),
        None => {
            day::soak(&demo)?;
            #[cfg(feature = "editor")]
            monkey::soak(&demo, 0..monkey::ROUNDS)?;
            Ok(())
        }
    }
}

fn megabytes(bytes: usize) -> f64 {
    bytes as f64 / 1e6
}
