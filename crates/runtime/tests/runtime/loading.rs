use greenroom_runtime::{ErrorKind, Event, EventKind, Pose, Project, Simulation};

use crate::{Files, TOLL, demo, lines, loaded};

fn play(project: &Project) -> Vec<Event> {
    let mut simulation = Simulation::new(project, 3, 8.0).expect("an hour");
    simulation.command("gold = 3; start_quest(toll)").expect("commands");
    (0..600).flat_map(|_| simulation.step()).collect()
}

#[test]
fn a_folder_its_files_and_its_export_play_alike_in_each_language() {
    let json = greenroom_json::export(&loaded()).unwrap();
    let projects = [demo(), Files::of_demo().project(), Project::from_json(&json).unwrap()];
    for (language, plea) in
        [("en", "I have 3 coins to my name."), ("de", "Ich besitze ganze 3 Münzen.")]
    {
        let [folder, files, export] =
            projects.each_ref().map(|it| play(&it.in_language(language).unwrap()));
        assert_eq!(lines(&folder)[1], plea);
        assert!(folder == files && folder == export);
    }
    assert!(projects.iter().all(|project| project.languages().starts_with(&["en", "de"])));
}

#[test]
fn a_project_says_where_its_maps_put_things() {
    let project = demo();
    assert_eq!(project.marker("tollgate.gate"), Some(Pose::new("tollgate", 30.0, 20.0, 180.0)));
    assert_eq!(project.placement("osk"), Some(Pose::new("tollgate", 16.0, 20.0, 0.0)));
    assert_eq!([project.marker("gate"), project.placement("nobody")], [None, None]);
}

#[test]
fn names_and_lines_are_in_the_language_that_a_code_falls_back_to() {
    let files = [
        ("greenroom.ron", r#"Project(format: 1, name: "Test")"#),
        ("characters/man.ron", "Character()"),
        ("maps/yard.ron", r#"Map(actors: [Actor(id: "osk", character: "man", at: (0, 0))])"#),
        ("scenes/gate.ron", r#"Scene(cast: [Role(id: "crowd", name: "A voice")])"#),
        ("text/de.csv", "id,text\nactor:osk.name,Oskar\nrole:gate.crowd.name,Eine Stimme"),
        ("text/de_AT.csv", "id,text\nactor:osk.name,Ossi"),
    ];
    let project = Project::from_files(files).unwrap();
    let names = |code| {
        let project = project.in_language(code).unwrap();
        [project.actor_name("osk").unwrap(), project.role_name("gate.crowd").unwrap()]
    };
    assert_eq!(names("en-US"), ["Osk", "A voice"]);
    assert_eq!(names("de-DE"), ["Oskar", "Eine Stimme"]);
    assert_eq!(names("DE-at"), ["Ossi", "Eine Stimme"]);
    assert_eq!([project.actor_name("nobody"), project.role_name("crowd")], [None, None]);
    assert_eq!(
        play(&demo().in_language("de_CH").unwrap()),
        play(&demo().in_language("de").unwrap())
    );
}

#[test]
fn paths_may_be_spelt_as_an_archive_does() {
    let manifest = r#"Project(format: 1, name: "Test")"#;
    let files = [("./greenroom.ron", manifest), ("text\\fr.csv", "id,text"), ("README", "?")];
    assert_eq!(Project::from_files(files).unwrap().languages(), ["en", "fr"]);
}

#[test]
fn what_cannot_be_loaded_says_why() {
    let manifest = |text| Project::from_files([("greenroom.ron", text)]);
    for (attempt, cause) in [
        (Project::open("no such folder"), "does not exist"),
        (Project::from_files([("notes.txt", "")]), "there is no greenroom.ron"),
        (manifest("Project(format: 1)"), "greenroom.ron:1:1: "),
        (manifest("Project(format: 99)"), "install a newer version"),
        (Project::from_json("{"), "line 1, column "),
    ] {
        let error = attempt.unwrap_err();
        assert!(error.kind() == ErrorKind::Project && error.to_string().contains(cause), "{error}");
    }
    assert_eq!(demo().in_language("tlh").unwrap_err().kind(), ErrorKind::Argument);
}

#[test]
fn a_broken_scene_does_not_stop_the_others() {
    let project = Files::of_demo().replacing(TOLL, "gold >= 5", "glod >= 5").project();
    let errors = project.errors();
    assert!(errors.len() == 1 && errors[0].starts_with("scenes/the_toll.ron:"), "{errors:?}");
    let events = play(&project);
    assert!(events.iter().any(|event| matches!(event.kind, EventKind::Error { .. })));
    assert!(events.iter().any(|event| matches!(event.kind, EventKind::Line { .. })));
    assert!(lines(&events).is_empty() && demo().errors().is_empty());
}
