use egui::{Event, Key, Modifiers, PointerButton, vec2};

use crate::designer::Designer;
use crate::ground::{Ground, new_project};

const MAP: &str = "maps/square.ron";

#[track_caller]
fn has(designer: &Designer, text: &str) {
    let map = designer.text_of(MAP);
    assert!(map.contains(text), "{text} is not in {map}");
}

#[test]
fn each_tool_places_its_thing_on_the_grid_in_one_undo_step() {
    let home = tempfile::tempdir().unwrap();
    let (mut designer, ground) = new_project(home.path());
    let before = designer.text_of(MAP);
    ground.place(&mut designer, "marker", &[(14.1, 14.4)]);
    designer.enter("Old well");
    ground.place(&mut designer, "actor", &[(18.0, 14.0)]);
    designer.enter("Cai");
    ground.place(&mut designer, "light", &[(20.0, 10.0)]);
    designer.enter("Lantern");
    ground.place(&mut designer, "water", &[(2.0, 3.0), (6.0, 3.0), (4.0, 6.0), (2.0, 3.0)]);
    ground.place(&mut designer, "region", &[(12.0, 9.0), (17.0, 9.0), (17.0, 12.0)]);
    designer.press(Key::Enter);
    designer.enter("Yard");
    ground.place(&mut designer, "wall", &[(19.0, 12.0), (23.0, 12.0), (23.0, 15.0), (19.0, 12.0)]);
    ground.place(&mut designer, "door", &[(13.0, 8.5)]);
    designer.enter("Cellar door");
    designer.enter("old well");
    for item in [
        r#"Marker(id: "old_well", at: (14, 14.5))"#,
        r#"Actor(id: "cai", character: "person", at: (18, 14))"#,
        r#"Light(id: "lantern", at: (20, 10), radius: 4, level: 50)"#,
        r#"Water(id: "water", points: [(2, 3), (6, 3), (4, 6)])"#,
        r#"Region(id: "yard", points: [(12, 9), (17, 9), (17, 12)])"#,
        r#"Wall(id: "wall", points: [(19, 12), (23, 12), (23, 15)], closed: true)"#,
        r#"Door(id: "cellar_door", at: (13, 8.5), to: "square.old_well")"#,
    ] {
        has(&designer, item);
    }
    assert!(designer.sees("No problems"));
    // The door's marker was a step of its own.
    (0..8).for_each(|_| designer.press_with(Modifiers::COMMAND, Key::Z));
    assert_eq!(designer.text_of(MAP), before);
}

#[test]
fn a_new_actor_gets_the_character_in_its_name_or_else_the_commonest_and_the_inspector_asks() {
    let home = tempfile::tempdir().unwrap();
    let (mut designer, _) = new_project(home.path());
    designer.command("New character");
    designer.enter("Deer");
    designer.click("Enlarge or restore the map");
    let ground = Ground::of_the_square(&designer);
    ground.place(&mut designer, "actor", &[(18.0, 14.0)]);
    designer.enter("Old deer");
    has(&designer, r#"Actor(id: "old_deer", character: "deer""#);
    assert!(!designer.sees("Choose Person"));
    ground.place(&mut designer, "actor", &[(20.0, 10.0)]);
    designer.enter("Bambi");
    has(&designer, r#"Actor(id: "bambi", character: "person""#);
    designer.enter("Deer");
    has(&designer, r#"Actor(id: "bambi", character: "deer""#);
}

#[test]
fn things_are_dragged_together_and_escape_abandons_a_drag() {
    let home = tempfile::tempdir().unwrap();
    let (mut designer, ground) = new_project(home.path());
    let before = designer.text_of(MAP);
    designer.carry(ground.at(9.0, 12.0), ground.at(14.0, 14.0));
    designer.press(Key::Escape);
    designer.button(ground.at(14.0, 14.0), PointerButton::Primary, false);
    assert_eq!(designer.text_of(MAP), before);

    designer.drag(ground.at(7.5, 9.5), ground.at(13.0, 14.0));
    designer.drag(ground.at(9.0, 12.0), ground.at(12.0, 14.0));
    has(&designer, r#""fountain", at: (12, 14)"#);
    has(&designer, r#""Ben", character: "person", at: (14, 13)"#);
    has(&designer, r#""Ada", character: "person", at: (5, 8)"#);
    designer.press_with(Modifiers::COMMAND, Key::Z);
    assert_eq!(designer.text_of(MAP), before);
}

#[test]
fn a_wall_is_reshaped_by_its_corners_and_sides() {
    let home = tempfile::tempdir().unwrap();
    let (mut designer, ground) = new_project(home.path());
    designer.click_at(ground.at(12.0, 7.0));
    designer.drag(designer.rect("Corner 3").center(), ground.at(18.0, 8.0));
    designer.drag(designer.rect("Side 4").center(), ground.at(8.0, 4.5));
    has(&designer, "[(10, 2), (16, 2), (18, 8), (10, 7), (8, 4.5)]");
    designer.right_click("Corner 1");
    has(&designer, "[(16, 2), (18, 8), (10, 7), (8, 4.5)]");
}

#[test]
fn zooming_keeps_the_point_under_the_pointer() {
    let home = tempfile::tempdir().unwrap();
    let (mut designer, ground) = new_project(home.path());
    designer.harness.hover_at(ground.at(9.0, 12.0));
    designer.harness.event(Event::Zoom(0.5));
    designer.settle();
    let zoomed = Ground::of_the_square(&designer);
    assert!(zoomed.at(9.0, 12.0).distance(ground.at(9.0, 12.0)) < 1.0);
    assert!(zoomed.at(21.0, 12.0).distance(ground.at(15.0, 12.0)) < 1.0);

    let from = zoomed.at(0.0, 0.0);
    designer.button(from, PointerButton::Middle, true);
    designer.button(from + vec2(40.0, 30.0), PointerButton::Middle, false);
    assert!(Ground::of_the_square(&designer).at(0.0, 0.0).distance(from + vec2(40.0, 30.0)) < 1.0);
}

#[test]
fn a_picture_is_copied_into_the_project_and_laid_under_the_map() {
    let home = tempfile::tempdir().unwrap();
    let (plan, damaged) = (home.path().join("plan.png"), home.path().join("damaged.png"));
    image::RgbImage::new(8, 4).save(&plan).unwrap();
    std::fs::write(&damaged, "not a picture").unwrap();
    let (mut designer, _) = new_project(home.path());
    for picture in [&plan, &damaged] {
        designer.click("Background picture");
        designer.click("Path of a picture");
        designer.enter(picture.to_str().unwrap());
        has(&designer, &format!("background: (image: {:?}, at: (", picture.file_name().unwrap()));
    }
    assert_eq!(
        std::fs::read(home.path().join("game/images/plan.png")).unwrap(),
        std::fs::read(plan).unwrap()
    );
    let error = "The background cannot be shown: The image format could not be determined";
    designer.wait_until(|designer| designer.sees(error));
}

#[test]
fn the_keyboard_moves_and_duplicates_what_is_selected() {
    let home = tempfile::tempdir().unwrap();
    let (mut designer, _) = new_project(home.path());
    designer.press_with(Modifiers::COMMAND, Key::P);
    designer.enter("Fountain");
    for arrow in [Key::ArrowRight, Key::ArrowRight, Key::ArrowUp] {
        designer.press_with(Modifiers::ALT, arrow);
    }
    designer.press_with(Modifiers::COMMAND, Key::D);
    has(&designer, r#"Marker(id: "fountain", at: (10, 11.5))"#);
    has(&designer, r#"Marker(id: "fountain_2", at: (11, 12.5))"#);
}

#[test]
fn in_a_crowd_whatever_the_pointer_comes_to_can_be_dragged_and_has_its_menu() {
    let home = tempfile::tempdir().unwrap();
    let actor = |n| {
        format!("Actor(id: \"a{n}\", character: \"folk\", at: ({}, {})),", n % 30 * 3, n / 30 * 3)
    };
    for (path, text) in [
        ("greenroom.ron", "Project(format: 1, name: \"Crowd\")".to_owned()),
        ("characters/folk.ron", "Character()".to_owned()),
        (MAP, format!("Map(actors: [{}])", (0..300).map(actor).collect::<String>())),
    ] {
        std::fs::create_dir_all(home.path().join(path).parent().unwrap()).unwrap();
        std::fs::write(home.path().join(path), text).unwrap();
    }
    let mut designer = Designer::opening(&home.path().join(MAP));
    designer.frame([Event::PointerMoved(designer.rect("Map of Square").center())]);
    assert!(designer.sees("Actor A165") && !designer.sees("Actor A0"));
    let [from, below] = ["Actor A165", "Actor A195"].map(|label| designer.rect(label).center());
    designer.drag(from, from + (below - from) * 5.0);
    has(&designer, "Actor(id: \"a165\", character: \"folk\", at: (45, 30))");

    designer.command("Play the world");
    designer.frame([Event::PointerMoved(below)]);
    designer.right_click("Actor A195");
    designer.frame([Event::PointerGone]);
    designer.click("Kill A195");
    designer.wait(0.2);
    assert!(crate::ground::holds(&designer, "dead(a195)"));
}

#[test]
fn a_name_has_a_plate_that_dims_the_lines_behind_it() {
    let home = tempfile::tempdir().unwrap();
    let (mut designer, ground) = new_project(home.path());
    ground.place(&mut designer, "marker", &[(14.1, 14.4)]);
    designer.enter("Old well");
    let has_plate = designer.harness.output().shapes.windows(2).any(|pair| {
        let (egui::Shape::Rect(plate), egui::Shape::Text(name)) = (&pair[0].shape, &pair[1].shape)
        else {
            return false;
        };
        name.galley.text() == "Old well"
            && plate.rect.contains_rect(name.visual_bounding_rect())
            && (128..255).contains(&plate.fill.a())
    });
    assert!(has_plate);
}
