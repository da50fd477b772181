//! Makes the pictures under `screenshots/` again: `cargo run --example screenshots`.
//! It needs a graphics driver; Mesa's software one will do.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/editor/designer.rs"]
mod designer;

use std::error::Error;
use std::path::Path;

use designer::Designer;
use egui::{Key, Modifiers};

fn main() -> Result<(), Box<dyn Error>> {
    let mut designer = Designer::with_the_demo();
    designer.click("Says Five? It was two at harvest!");
    designer.press(Key::Space);
    designer.wait(7.5);
    shoot(&mut designer, "playing")?;

    designer.wait(7.0);
    designer.press(Key::Space);
    designer.click("Phase 6: Crossing");
    designer.click("Variables");
    designer.press_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::P);
    designer.enter("dark and light");
    shoot(&mut designer, "light")
}

fn shoot(designer: &mut Designer, name: &str) -> Result<(), Box<dyn Error>> {
    designer.harness.remove_cursor();
    designer.settle();
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("screenshots/{name}.png"));
    designer.harness.render()?.save(&path)?;
    println!("{}", path.display());
    Ok(())
}
