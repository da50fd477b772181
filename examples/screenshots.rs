//! Makes the pictures under `screenshots/` again: `cargo run --example screenshots`.
//! It needs a graphics driver; Mesa's software one will do.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/editor/designer.rs"]
mod designer;

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/editor/ground.rs"]
mod ground;
#[path = "../tests/editor/stealth.rs"]
mod stealth;

use std::path::Path;

use designer::Designer;
use egui::{Key, Modifiers};

fn main() {
    scene();
    timeline();
    writing();
    rehearsal();
    stealth();
    village();
    road();
    story_and_settings();
}

fn scene() {
    let mut designer = Designer::with_the_demo();
    shoot(&mut designer, "welcome");
    designer.click("Says Five? It was two at harvest!");
    designer.press(Key::Space);
    designer.wait(7.5);
    shoot(&mut designer, "playing");

    designer.wait(7.0);
    designer.press(Key::Space);
    designer.click("Phase 6: Crossing");
    designer.click("Variables");
    designer.press_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::P);
    designer.enter("dark and light");
    shoot(&mut designer, "light");
}

fn writing() {
    let mut designer = Designer::with_the_demo();
    designer.click("Show the script");
    designer.press(Key::Enter);
    designer.type_text("Carter (happy): And a good day to the lot of you.");
    designer.press_with(Modifiers::COMMAND, Key::F);
    designer.type_text("the");
    designer.click("Whole word");
    designer.click("Replace with");
    designer.type_text("my");
    designer.wait_until(|designer| designer.sees_part("themy"));
    shoot(&mut designer, "script");

    let mut designer = Designer::with_the_demo();
    designer.command("Lines and");
    designer.click("Filter the lines");
    designer.type_text("the_toll.");
    designer.wait_until(|designer| !designer.sees("Go to scene:fresh_bread.name"));
    designer.fill_in("the_toll.halt in the original", "Hold there. Nobody crosses without paying.");
    designer.click("Open project Tollgate");
    designer.wait_until(|designer| designer.sees("Stale 1") && designer.sees("Problems (1)"));
    designer.click("Problems (1)");
    shoot(&mut designer, "lines");
}

fn timeline() {
    let mut designer = Designer::with_the_demo();
    designer.click("Open cutscene The gate opens");
    designer.click("Script");
    designer.click("Walk to Arch");
    designer.fill_in("Playhead", "92");
    designer.wait_until(|designer| designer.sees("Picture"));
    shoot(&mut designer, "timeline");
}

/// The toll as it would be if its last phase waited for the carter alone.
fn rehearsal() {
    let mut designer = Designer::with_the_demo();
    designer.go_to("Crossing");
    designer.click("Ends: Actions done or");
    designer.click("When");
    designer.click("Rehearse");
    while !designer.sees_part("Open: ") {
        std::thread::sleep(std::time::Duration::from_secs(1));
        designer.settle();
    }
    shoot(&mut designer, "rehearsal");
}

fn stealth() {
    let home = tempfile::tempdir().expect("there is a folder for temporary files");
    let (mut designer, _) = stealth::draw_a_guarded_room(home.path());
    stealth::slip_past_the_guard(&mut designer, shoot);

    let mut designer = Designer::with_the_demo();
    designer.click("See: A camp to sneak through");
    designer.click("Heat map");
    designer.click("Sight");
    designer.wait(3.0);
    designer.press(Key::Space);
    std::thread::sleep(std::time::Duration::from_secs(3));
    designer.settle();
    std::thread::sleep(std::time::Duration::from_secs(3));
    shoot(&mut designer, "heat_map");
}

fn village() {
    let mut designer = Designer::with_the_demo();
    designer.click("See: A village that chats");
    designer.click("Actor Ilse");
    designer.click("Day");
    designer.wait(1.5);
    shoot(&mut designer, "village");
}

fn road() {
    let mut designer = Designer::with_the_demo();
    designer.click("See: A long road");
    designer.wait(21.0);
    shoot(&mut designer, "shrinking");
}

fn story_and_settings() {
    let mut designer = Designer::with_the_demo();
    designer.click("Open story Conversations");
    designer.click("Send the event of Conversations");
    designer.enter("Wren");
    designer.enter("Tam");
    designer.wait(1.5);
    shoot(&mut designer, "story_graph");
    designer.press_with(Modifiers::COMMAND, Key::Comma);
    shoot(&mut designer, "settings");
}

fn shoot(designer: &mut Designer, name: &str) {
    designer.harness.remove_cursor();
    designer.settle();
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("screenshots/{name}.png"));
    let picture = designer.harness.render().expect("there is a graphics driver");
    picture.save(&path).expect("the checkout can be written to");
    println!("{}", path.display());
}
