//! Makes the pictures under `screenshots/` again, but for those that `docs/architecture.md` lists:
//! `cargo run --example screenshots --features screenshots`.
//! This needs a graphics driver; Mesa's software one will do.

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
use greenroom::editor::{Editor, Preferences};

fn main() {
    scene();
    writing();
    rehearsal();
    stealth();
    village();
    road();
    story_and_settings();
    reports();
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

    let (mut designer, away) = (Designer::with_the_demo(), tempfile::tempdir().expect("a folder"));
    let sheet = "id,text\nthe_toll.halt,止まれ。ただでは誰も通さん。\nthe_toll.protest,五枚？収穫の頃は二枚だったぞ！\n\
        the_toll.plead,手持ちは{gold}枚だけだ。\nthe_toll.give_in,持っていけ。カブに気をつけろよ。";
    std::fs::write(away.path().join("ja.csv"), sheet).expect("the sheet is written");
    designer.drop_files(&[&away.path().join("ja.csv")]);
    designer.fill_in("Language", "ja");
    designer.click("Import");
    designer.command("Lines and");
    designer.click("Filter the lines");
    designer.type_text("the_toll.");
    designer.wait_until(|designer| !designer.sees("Go to scene:fresh_bread.name"));
    designer.fill_in("the_toll.halt in the original", "Hold there. Nobody crosses without paying.");
    designer.wait_until(|designer| designer.sees("Out of date 1") && designer.sees("Problems (2)"));
    designer.click("Problems (2)");
    shoot(&mut designer, "lines");
}

/// The views that list things, at the smallest size that the editor is made for.
fn reports() {
    let home = tempfile::tempdir().expect("there is a folder for temporary files");
    let project = home.path().join("tollgate");
    Designer::with_the_demo().with_path("Save a copy", &project);
    for arguments in
        ["init -q", "add .", "-c user.name=A -c user.email=a@example.com commit -qm First"]
    {
        let git = std::process::Command::new("git")
            .args(arguments.split(' '))
            .current_dir(&project)
            .status();
        assert!(git.expect("git runs").success());
    }
    let editor = Editor::open(&project, Preferences::default()).expect("the project opens");
    let mut designer = Designer::on_a_screen(editor, [1280.0, 720.0]);
    designer.click("Says Hold there. Nobody crosses for free.");
    designer.press(Key::Enter);
    designer.enter(" Not today.");
    designer.press_with(Modifiers::ALT, Key::ArrowRight);
    designer.command("Changes since");
    designer.wait_until(|designer| designer.sees_part("line changed"));
    shoot(&mut designer, "changes");

    designer.press(Key::F1);
    designer.command("Console");
    for question in ["distance(osk, bram)", "gold = 2", "score(bram, player)"] {
        designer.enter(question);
    }
    shoot(&mut designer, "manual_and_console");

    ["Stop", "Manual", "Close this"].into_iter().for_each(|command| designer.command(command));
    designer.go_to("Captain Hild");
    designer.command("Find uses");
    designer.command("Lines and");
    designer.click("Word counts");
    designer.wait_until(|designer| designer.sees_part("In all"));
    shoot(&mut designer, "counts_and_uses");

    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("crates/exchange/tests/exchange");
    designer.command("Reset the layout");
    designer.drop_files(&[&fixtures.join("ferry")]);
    designer.wait_until(|designer| designer.sees_part("Nothing has changed yet"));
    shoot(&mut designer, "import");
}

/// The toll as it would be if its last phase waited for the carter alone.
fn rehearsal() {
    let mut designer = Designer::with_the_demo();
    designer.go_to("Crossing");
    designer.click("Ends: When its actions finish, or when…");
    designer.click("Only when…");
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
    render(designer).save(&path).expect("the checkout can be written to");
    println!("{}", path.display());
}

#[cfg(feature = "screenshots")]
fn render(designer: &mut Designer) -> image::RgbaImage {
    designer.harness.render().expect("there is a graphics driver")
}

/// Lets `cargo test` and clippy compile this example without building its renderer.
#[cfg(not(feature = "screenshots"))]
fn render(_: &mut Designer) -> image::RgbaImage {
    panic!("run this example with `--features screenshots`")
}
