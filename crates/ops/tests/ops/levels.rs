//! Rooms, doorways and patrols.

use glam::{DVec2, dvec2};
use greenroom_model::definitions::{Map, Package, PatrolStop, Task};
use greenroom_model::document::PathStep;
use greenroom_model::units::Seconds;
use greenroom_model::{Edit, FileKind, Project};
use greenroom_ops::patrol::{Patrol, Patroller, keep_stops_in_step};
use greenroom_ops::{ChangeSet, IdSuffixes, walls};

use crate::support::{INN, apply, contains, inn, inn_with, path};

fn ada(project: &Project) -> Patroller<'_> {
    let file = project.file_with_id(FileKind::Map, "inn").expect("the inn");
    let map = file.definition::<Map>().expect("it decodes");
    Patroller {
        project,
        file: file.path(),
        map,
        actor: &map.actors[0],
        id_suffixes: IdSuffixes::None,
    }
}

fn patrol(project: &Project) -> Patrol<'_> {
    ada(project).patrols().next().expect("Ada patrols")
}

/// Ada patrols from a new marker to the table, where she waits, and on to another new one.
fn patrolled() -> Project {
    let project = inn();
    let project = apply(
        &project,
        &ada(&project).draw(&[dvec2(1.0, 1.0), dvec2(4.0, 0.0), dvec2(9.0, 9.0)], None),
    );
    let wait =
        |at, stop| if at == 1 { PatrolStop { pause: Some(Seconds(3.0)), ..stop } } else { stop };
    apply(&project, &patrol(&project).change_stops(wait))
}

#[test]
fn a_stop_keeps_its_wait_when_others_come_and_go() {
    let project = patrolled();
    assert!(contains(
        &project,
        INN,
        r#"Patrol(route: ["inn.ada_stop_1", "inn.table", "inn.ada_stop_2"], stops: [(), (pause: 3)])"#
    ));
    let longer = apply(&project, &patrol(&project).insert_stop(1, dvec2(2.0, 2.0)));
    assert!(contains(
        &longer,
        INN,
        r#""inn.ada_stop_3", "inn.table", "inn.ada_stop_2"], stops: [(), (), (pause: 3)]"#
    ));
    let shorter = apply(&project, &patrol(&project).remove_stop(0));
    assert!(contains(&shorter, INN, r#"["inn.table", "inn.ada_stop_2"], stops: [(pause: 3)]"#));
    assert!(!contains(&shorter, INN, "ada_stop_1"));

    let first =
        patrol(&project).task.field(Task::PACKAGE).field(Package::ROUTE).then(PathStep::Index(0));
    let stops = keep_stops_in_step(&project, &first, |stops, at| _ = stops.remove(at));
    let edits = [Edit::unset(first)].into_iter().chain(stops).collect();
    assert!(contains(
        &apply(&project, &ChangeSet::new("Remove", edits)),
        INN,
        "stops: [(pause: 3)]"
    ));
}

#[test]
fn drawing_again_replaces_the_route_and_only_the_markers_that_were_made_for_it() {
    let project = patrolled();
    let project = apply(&project, &ada(&project).draw(&[dvec2(9.0, 9.0), dvec2(4.0, 4.0)], None));
    assert!(contains(
        &project,
        INN,
        r#"routine: [Task(id: "patrol", package: Patrol(route: ["inn.ada_stop_2", "inn.hearth"]))]"#
    ));
    assert!(
        contains(&project, INN, r#"Marker(id: "table""#) && !contains(&project, INN, "ada_stop_1")
    );
    let project = apply(&project, &patrol(&project).remove_stop(0));
    let project = apply(&project, &patrol(&project).remove_stop(0));
    assert!(ada(&project).actor.routine.is_empty());
}

#[test]
fn a_room_is_drawn_from_any_corner_and_needs_an_inside() {
    let room = |to| walls::room(&inn(), &path(INN), [dvec2(6.0, 1.0), to], IdSuffixes::None);
    let project = apply(&inn(), &room(dvec2(2.0, 4.0)).unwrap());
    assert!(contains(
        &project,
        INN,
        r#"Wall(id: "room", points: [(2, 1), (6, 1), (6, 4), (2, 4)], closed: true)"#
    ));
    assert!(room(dvec2(2.0, 1.0)).is_err());
}

#[test]
fn a_doorway_stays_in_its_wall_however_that_is_reshaped() {
    let text = r#"Map(walls: [Wall(id: "w", points: [(0, 0), (10, 0), (10, 10)])], doors: [Door(id: "d", at: (7, 0))])"#;
    let project = inn_with(&[("maps/yard.ron", text)]);
    let map = project.definition::<Map>("yard").unwrap();
    let carried = |corners: &[(f64, f64)]| {
        let corners = corners.iter().copied().map(DVec2::from).collect();
        walls::carried_doorways(map, &[("w", corners)]).pop().map_or(dvec2(7.0, 0.0), |(_, at)| at)
    };
    assert_eq!(carried(&[(1.0, 2.0), (11.0, 2.0), (11.0, 12.0)]), dvec2(8.0, 2.0));
    assert_eq!(carried(&[(-5.0, 0.0), (10.0, 0.0), (10.0, 10.0)]), dvec2(7.0, 0.0));
    assert_eq!(carried(&[(0.0, 0.0), (4.0, 0.0), (10.0, 10.0)]), dvec2(3.5, 0.0));
    assert_eq!(carried(&[(0.0, 0.0), (0.0, 9.0), (10.0, 10.0)]), dvec2(0.0, 7.0));
    assert_eq!(carried(&[(0.0, 0.0), (10.0, 0.0)]), dvec2(7.0, 0.0));
    assert!(carried(&[(0.0, 0.0), (10.0, 10.0)]).abs_diff_eq(dvec2(3.5, 3.5), 1e-9));
    assert_eq!(
        walls::place_in_wall(map, [dvec2(0.1, 0.2), DVec2::ZERO], 0.5, 1.0),
        Some(dvec2(0.5, 0.0))
    );
    assert_eq!(walls::place_in_wall(map, [dvec2(5.0, 2.0); 2], 0.5, 1.0), None);
}
