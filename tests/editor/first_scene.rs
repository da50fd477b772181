use egui::{Key, Modifiers, pos2};

use crate::designer::Designer;

const SCENE: &str = r#"Scene(
    name: "At the well",
    cast: [
        Role(id: "ada", actor: "ada"),
        Role(id: "ben", actor: "ben"),
    ],
    phases: [
        Phase(
            id: "is_it_cold",
            actions: [
                Dialogue(id: "ada_is_it_cold", role: "ada", text: "Is it cold?"),
                Package(id: "ada_walk", role: "ada", package: Travel(to: "square.fountain"), through: "bitterly"),
            ],
        ),
        Phase(
            id: "bitterly",
            actions: [
                Dialogue(id: "ben_bitterly", role: "ben", text: "Bitterly."),
            ],
        ),
        Phase(
            id: "fetch_me_some",
            actions: [
                Dialogue(id: "ada_fetch_me_some", role: "ada", text: "Fetch me some, then."),
            ],
        ),
        Phase(
            id: "no",
            actions: [
                Dialogue(id: "ben_no", role: "ben", text: "No."),
            ],
        ),
    ],
)
"#;

#[test]
fn a_new_user_writes_a_scene_plays_it_and_finds_it_again() {
    let home = tempfile::tempdir().unwrap();
    let (project, file) = (home.path().join("My game"), "scenes/at_the_well.ron");
    let mut designer = Designer::with_the_demo();
    designer.click("File");
    designer.click("New project…");
    designer.enter(project.to_str().unwrap());
    designer.click("New scene");
    designer.enter("At the well");
    for name in ["Ada", "Ben"] {
        designer.click("Add a role");
        designer.enter(name);
    }

    designer.click("Ada in a new phase");
    for line in ["Is it cold?", "Bitterly.", "Fetch me some, then.", "No."] {
        designer.enter(line);
    }
    designer.press(Key::Escape);

    designer.right_click("Ada in Is it cold");
    designer.click("Walk");
    designer.click("Choose Fountain");
    let end = designer.rect("End of Walks to Fountain").center();
    designer.drag(end, pos2(designer.rect("Phase 2: Bitterly").center().x, end.y));
    assert_eq!(designer.text_of(file), SCENE);

    designer.drag(designer.rect("Says No.").center(), designer.rect("Ada in Bitterly").center());
    assert!(designer.text_of(file).contains(
        "text: \"Bitterly.\"),\n                Dialogue(id: \"ben_no\", role: \"ada\", text: \"No.\"),"
    ));
    designer.press_with(Modifiers::COMMAND, Key::Z);
    assert_eq!(designer.text_of(file), SCENE);

    let start = designer.rect("Actor Ada").center() - designer.rect("Marker Fountain").center();
    designer.press(Key::Space);
    assert!(designer.sees("“Is it cold?”"), "the line is spoken on the map");
    designer.wait(8.0);
    let end = designer.rect("Actor Ada").center() - designer.rect("Marker Fountain").center();
    assert!(end.length() < start.length() / 5.0, "Ada has walked to the fountain");
    assert!(designer.sees("Ben: No.") && designer.sees("Scene “At the well” has ended"));

    designer.press_with(Modifiers::COMMAND, Key::S);
    assert_eq!(std::fs::read_to_string(project.join(file)).unwrap(), SCENE);
    let mut reopened = Designer::opening(&project);
    reopened.click("Open scene At the well");
    assert!(reopened.sees("Says Fetch me some, then.") && reopened.sees("No problems"));
}

#[test]
fn the_manuals_first_scene_goes_as_it_says() {
    let page = include_str!("../../docs/first-scene.md");
    let (home, mut designer) = (tempfile::tempdir().unwrap(), Designer::with_the_demo());
    designer.with_path("New project", &home.path().join("mine"));
    designer.press_with(Modifiers::COMMAND, Key::N);
    designer.enter("The ferry");
    designer.press_with(Modifiers::COMMAND, Key::E);
    designer.send(egui::Event::Paste(page.split("```").nth(1).unwrap().trim().to_owned()));
    designer.press(Key::Escape);

    designer.right_click("Ben in Meet me");
    designer.click("Walk");
    designer.click("Choose Gate");
    designer.click("Phase 3: Meet me");
    designer.click("Ends: When its actions finish");
    designer.click("Only when…");
    let condition = page.split('`').find(|code| code.starts_with("distance")).unwrap();
    designer.enter(condition);

    designer.click("Rehearse");
    designer.wait_until(|designer| designer.sees_part("Open: "));
    assert!(designer.sees_part("disable(ben)"));
    designer.click("Open: The ferry stalls in Meet me");
    designer.wait_until(|designer| {
        designer.sees("The ferry stalls in Meet me fails") && designer.sees("The run")
    });
    designer.click("Ends: Only when…");
    designer.click("When its actions finish, or when…");
    designer.wait_until(|designer| designer.sees("The ferry stalls in Meet me passes"));
}
