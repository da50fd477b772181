#[path = "../../examples/patched_save.rs"]
mod example;

use greenroom_runtime::{Director, ErrorKind, Project, Simulation};

use crate::{Files, MockStage, demo, lines};

/// The saves of a director and of a simulation, made while the guard says his first line.
fn saves(project: &Project) -> [Vec<u8>; 2] {
    let mut director = Director::new(project, 0);
    let mut simulation = Simulation::new(project, 0, 8.0).expect("an hour");
    director
        .command("start_quest(toll)")
        .and(simulation.command("start_quest(toll)"))
        .expect("commands");
    director.step(&mut MockStage::default());
    simulation.step();
    [director.save(), simulation.save()]
}

fn refusals(project: &Project, [director, simulation]: &[Vec<u8>; 2]) -> [Option<ErrorKind>; 2] {
    let errors = [
        Director::restore(project, director).err(),
        Simulation::restore(project, simulation).err(),
    ];
    errors.map(|error| Some(error?.kind()))
}

#[test]
fn a_save_that_is_cut_short_or_has_any_byte_changed_is_refused() {
    let project = demo();
    let saves = saves(&project);
    for at in 0..saves[0].len() {
        let spread = |save: &Vec<u8>| if at < 64 { at } else { at * save.len() / saves[0].len() };
        let cut = saves.each_ref().map(|save| save[..spread(save)].to_vec());
        assert_eq!(refusals(&project, &cut), [Some(ErrorKind::DamagedSave); 2]);
        let mut changed = saves.clone();
        changed.iter_mut().for_each(|save| {
            let at = spread(save);
            save[at] ^= 1 << (at % 8);
        });
        assert!(refusals(&project, &changed).iter().all(Option::is_some), "at {at}");
    }
}

#[test]
fn a_save_of_another_kind_project_or_version_is_refused() {
    let (project, foreign) = (demo(), [Some(ErrorKind::ForeignSave); 2]);
    let saves = saves(&project);
    assert_eq!(refusals(&project, &[saves[1].clone(), saves[0].clone()]), foreign);
    let renamed = Files::of_demo().replacing("greenroom.ron", r#""tollgate""#, r#""other""#);
    assert_eq!(refusals(&renamed.project(), &saves), foreign);
    let newer = saves.map(|save| String::from_utf8(save).unwrap().replacen(" 2 ", " 3 ", 1).into());
    assert_eq!(refusals(&project, &newer), [Some(ErrorKind::NewerSave); 2]);
}

#[test]
fn a_save_outlives_new_content_and_goes_on_in_another_language() {
    let saves = saves(&demo());
    let grown = Files::of_demo()
        .with("quests/aaa.ron", "Quest()")
        .with("scenes/aaa.ron", "Scene()")
        .replacing("greenroom.ron", r#""gold""#, r#""debt": Number(0), "gold""#);
    let german = grown.project().in_language("de").unwrap();
    let mut simulation = Simulation::restore(&german, &saves[1]).unwrap();
    simulation.command("gold = 1").unwrap();
    let events = Vec::from_iter((0..200).flat_map(|_| simulation.step()));
    assert_eq!(lines(&events), ["Ich besitze ganze 1 Münzen."]);

    let map = r#"Map(actors: [Actor(id: "aaron", character: "villager", at: (0, 0))])"#;
    let peopled = grown.with("maps/aaa.ron", map).project();
    assert_eq!(refusals(&peopled, &saves), [None, None]);
}

/// These files stand for what players have on their disks. They are never made again.
#[test]
fn the_export_and_the_saves_of_the_first_release_still_play() {
    let project = Project::from_json(include_str!("kept/demo.json")).unwrap();
    let (director, report) =
        Director::restore_with_report(&project, include_bytes!("kept/director.save")).unwrap();
    assert_eq!((&*director.frame(0.0).unwrap().cutscene, &*report.to_string()), ("gate_opens", ""));
    let save = include_bytes!("kept/simulation.save");
    let (mut simulation, report) = Simulation::restore_with_report(&project, save).unwrap();
    assert_eq!(report.to_string(), "");
    simulation.step();
    let mut saved_again = Simulation::restore(&project, &simulation.save()).unwrap();
    let events = Vec::from_iter((0..1200).flat_map(|_| simulation.step()));
    assert_eq!(lines(&events).last(), Some(&"Move along."));
    assert_eq!(Vec::from_iter((0..1200).flat_map(|_| saved_again.step())), events);
    assert_eq!(Simulation::restore(&demo(), save).unwrap_err().kind(), ErrorKind::ForeignSave);
}

#[test]
fn the_manual_s_example_gets_the_report_that_it_shows() {
    example::main().unwrap();
}
