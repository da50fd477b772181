//! Finding routes: from a marker on the map to a take that guards the level.

use egui::{Event, PointerButton, vec2};
use tempfile::TempDir;

use crate::designer::Designer;
use crate::inn;

const MAP: &str = "maps/inn.ron";

/// The inn as a ring of corridors, with the hearth in the corner opposite to the player.
fn ring(guard: &str) -> String {
    format!(
        r#"Map(interior: true, light: 100,
            walls: [Wall(id: "outer", closed: true, points: [(-1, -1), (11, -1), (11, 11), (-1, 11)]),
                Wall(id: "inner", closed: true, points: [(1, 1), (9, 1), (9, 9), (1, 9)])],
            markers: [Marker(id: "table", at: (5, 5)), Marker(id: "hearth", at: (10, 10))],
            actors: [Actor(id: "ada", character: "local", at: (3, 3)), Actor(id: "ben", character: "local", at: (3, 7)),
                Actor(id: "player", character: "local", at: (0, 0)), {guard}])"#
    )
}

const GUARD: &str = r#"Actor(id: "cat", character: "guard", at: (10.7, 10.7), facing: 225)"#;

fn opened(guard: &str) -> (Designer, TempDir) {
    let folder = inn::folder();
    inn::write(folder.path(), "characters/guard.ron", "Character(hostile: true)");
    inn::write(folder.path(), MAP, &ring(guard));
    let mut designer = Designer::opening(folder.path());
    designer.click("Open map Inn");
    (designer, folder)
}

fn search_from_the_map(designer: &mut Designer) {
    designer.right_click("Marker Hearth");
    designer.click("Find routes to this marker");
}

#[test]
fn a_route_is_watched_from_the_map_and_ends_at_the_goal() {
    let (mut designer, _folder) = opened("");
    let before = designer.texts();
    search_from_the_map(&mut designer);
    designer.wait_until(|designer| designer.sees("2 unseen routes to Hearth"));
    designer.click("Route 2 on the map");
    designer.wait(8.0);
    let run = designer.harness.state().run().expect("the route plays");
    assert!(run.ask("distance(player, inn.hearth) < 1").expect("a flag").is_true());
    assert!(run.simulation().now().seconds().0 < 7.5);
    assert_eq!(designer.texts(), before);
    designer.click("Clear");
    assert!(!designer.sees("Route 1 on the map"));
}

#[test]
fn a_saved_route_fails_when_a_guard_closes_it() {
    let (mut designer, folder) = opened("");
    search_from_the_map(&mut designer);
    designer.wait_until(|designer| designer.sees("2 unseen routes to Hearth"));
    designer.click("Save as a take: Route 1");
    designer.wait_until(|designer| designer.sees("Route to hearth passes"));
    assert!(!designer.sees("Out of date"));
    inn::write(folder.path(), MAP, &ring(GUARD));
    designer.wait_until(|designer| designer.sees("Route to hearth fails"));
    assert!(designer.sees("Out of date") && designer.sees("These routes are out of date"));

    designer.click("Enlarge or restore the map");
    assert!(designer.sees("Save as a take: Route 1"));
    designer.click("Heat map");
    let banner = designer.rect("These routes are out of date");
    assert!(banner.top() > designer.rect("Sneaking").bottom(), "{banner:?}");
}

#[test]
fn routes_that_are_found_on_the_enlarged_map_stay_listed_when_it_is_restored() {
    let (mut designer, _folder) = opened("");
    designer.click("Enlarge or restore the map");
    search_from_the_map(&mut designer);
    designer.wait_until(|designer| designer.sees("2 unseen routes to Hearth"));
    designer.click("Enlarge or restore the map");
    assert!(designer.sees("2 unseen routes to Hearth"));
}

#[test]
fn a_search_that_gave_up_marks_the_furthest_point_within_the_map_and_offers_to_go_on() {
    let (mut designer, _folder) = opened(GUARD);
    search_from_the_map(&mut designer);
    designer.wait_until(|designer| designer.sees("Search harder"));
    // The map is panned until the point is at its right edge.
    let (map, label) = (designer.rect("Map of Inn"), designer.rect("The furthest point"));
    let (from, to) = (map.center(), map.center() + vec2(map.right() - label.left(), 0.0));
    designer.button(from, PointerButton::Middle, true);
    designer.frame([Event::PointerMoved(from.lerp(to, 0.5))]);
    designer.frame([Event::PointerMoved(to)]);
    designer.button(to, PointerButton::Middle, false);
    designer.settle();
    let moved = designer.rect("The furthest point");
    assert!(map.contains_rect(moved) && moved != label, "{moved:?} in {map:?}");
    designer.click("Search harder");
    designer.click("Cancel");
    assert!(!designer.sees("Finding routes") && designer.sees_part("Choose a marker, or"));
}

#[test]
fn the_view_picks_a_goal_and_says_that_it_is_walled_off() {
    let (mut designer, _folder) = opened("");
    designer.command("Routes");
    designer.click("Goal: Choose a marker");
    designer.enter("Table");
    designer.click("Find routes");
    designer.wait_until(|designer| designer.sees("No unseen route to Table was found"));
    assert!(designer.sees_part("walled off") && designer.sees("The furthest point"));
}
