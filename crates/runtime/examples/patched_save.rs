//! Restores a save in a project that has lost a variable.
//!
//! `cargo run -p greenroom-runtime --example patched_save`

use greenroom_runtime::{Error, Project, Simulation};

/// A test runs this too.
pub fn main() -> Result<(), Error> {
    let project = |variables: &str| {
        let text = format!(r#"Project(format: 1, name: "Shop", variables: {{ {variables} }})"#);
        Project::from_files([("greenroom.ron", text)])
    };
    let mut game = Simulation::new(&project(r#""gold": Number(0), "debt": Number(0)"#)?, 0, 8.0)?;
    game.command("gold = 7; debt = 2")?;
    game.step();
    let save = game.save();

    let patched = project(r#""gold": Number(0)"#)?;
    let (game, report) = Simulation::restore_with_report(&patched, &save)?;
    assert_eq!(game.ask("gold")?.to_string(), "7");
    assert_eq!(report.to_string(), "the variable `debt` no longer exists\n");
    print!("{report}");
    Ok(())
}
