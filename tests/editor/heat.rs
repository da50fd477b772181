//! The heat map never shows less danger than there is.

use egui::{Key, vec2};
use tempfile::TempDir;

use crate::designer::Designer;
use crate::ground::Ground;
use crate::inn;

/// The map is dark, and the guard has his back to the well: he can only hear the player there.
const YARD: &str = r#"Map(
    light: 0,
    markers: [Marker(id: "well", at: (0, 0)), Marker(id: "gate", at: (12, 12))],
    actors: [
        Actor(id: "guard", character: "local", at: (3, 0)),
        Actor(id: "cook", character: "local", at: (12, 6)),
        Actor(id: "player", character: "heavy", at: (0, 12)),
    ],
)"#;

fn open(yard: &str) -> (Designer, TempDir) {
    let folder = inn::folder();
    for (path, text) in [
        ("maps/yard.ron", yard),
        ("characters/local.ron", "Character(sneak: 0)"),
        ("characters/heavy.ron", "Character(sneak: 0, boots: 5)"),
    ] {
        inn::write(folder.path(), path, text);
    }
    let mut designer = Designer::opening(&folder.path().join("maps/yard.ron"));
    designer.command("Play the world");
    designer.press(Key::Space);
    designer.click("Open map Yard");
    designer.click("Enlarge or restore the map");
    designer.click("Heat map");
    (designer, folder)
}

fn behind_the_guard(designer: &mut Designer) -> String {
    let known = [("Marker Well", vec2(0.0, 0.0)), ("Marker Gate", vec2(12.0, 12.0))];
    designer.harness.hover_at(Ground::between(designer, known).at(1.5, 0.0));
    designer.wait_until(|designer| designer.sees_part("here: "));
    designer.labels().into_iter().find(|label| label.starts_with("here: ")).expect("it was seen")
}

#[test]
fn it_hears_the_steps_of_a_player_who_is_standing_still() {
    let (mut designer, _folder) = open(YARD);
    assert_eq!(behind_the_guard(&mut designer), "here: heard clearly");
    designer.find("For a player who walks");
}

#[test]
fn it_tells_a_player_who_is_seen_from_one_who_is_heard_through_a_wall() {
    let bright = YARD.replace("light: 0,", "light: 100,").replace("(3, 0)", "(3, 0), facing: 180");
    let (mut designer, _folder) = open(&bright.replace("at: (0, 12)", "at: (0, 900)"));
    assert_eq!(behind_the_guard(&mut designer), "here: seen");
    let wall = r#"walls: [Wall(id: "wall", points: [(2.5, -9), (2.5, 9)])], markers"#;
    let (mut designer, _folder) = open(&bright.replace("markers", wall));
    assert_eq!(behind_the_guard(&mut designer), "here: heard clearly");
    designer.find("Walls do not muffle steps");
}

#[test]
fn it_counts_actors_who_are_shrunk_because_the_player_is_away() {
    let (mut designer, _folder) = open(&YARD.replace("at: (0, 12)", "at: (0, 900)"));
    assert!(designer.sees_part("1 awake"));
    assert_eq!(behind_the_guard(&mut designer), "here: heard clearly");
}

#[test]
fn it_says_when_it_covers_only_the_selected_actors() {
    let (mut designer, _folder) = open(YARD);
    behind_the_guard(&mut designer);
    assert!(!designer.sees_part("Filtered"));
    designer.click("Actor Cook");
    designer.wait_until(|designer| designer.sees("Filtered: only what Cook notices"));
    assert_eq!(behind_the_guard(&mut designer), "here: heard faintly");
    designer.holding(egui::Modifiers::COMMAND, |designer| designer.click("Actor Guard"));
    designer.wait_until(|designer| designer.sees("Filtered: only what 2 selected actors notice"));
}

#[test]
fn the_legend_fits_a_short_map_and_nothing_covers_it() {
    let (mut designer, _folder) = open(YARD);
    designer.click("Actor Cook");
    let filter = "Filtered: only what Cook notices";
    designer.harness.set_size(vec2(1600.0, 200.0));
    designer.wait_until(|designer| designer.sees(filter));
    designer.harness.hover_at(egui::Pos2::ZERO);
    designer.settle();
    let legend = designer.rect("Legend of the heat map");
    let parts = ["unnoticed", "noticed", "seen", "For a player who walks", filter];
    let parts = parts.map(|label| designer.rect(label));
    for (at, part) in parts.iter().enumerate() {
        assert!(
            legend.contains_rect(*part) && !parts[..at].iter().any(|own| own.intersects(*part))
        );
    }
    assert!(legend.height() < 40.0, "{legend:?}");
}
