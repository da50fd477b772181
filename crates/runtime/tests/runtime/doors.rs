//! Locks and lamps in a game that has its own world.

use greenroom_runtime::{
    Answer, Directive, Director, EventKind, Order, Project, Query, Stage, Status, Ticket,
};

const FILES: [(&str, &str); 3] = [
    ("greenroom.ron", r#"Project(format: 1, name: "Keep", variables: {"key": Flag(false)})"#),
    ("characters/person.ron", "Character()"),
    (
        "maps/keep.ron",
        r#"Map(walls: [Wall(id: "wall", points: [(1, -5), (1, 5)])],
            doors: [Door(id: "gate", at: (1, 0), locked: true, unlock_if: "key")],
            lights: [Light(id: "lamp", at: (0, 0), radius: 4, level: 50, off: true)],
            markers: [Marker(id: "post", at: (0, 3))],
            actors: [Actor(id: "player", character: "person", at: (0, 0))])"#,
    ),
];

/// A stage that notes its directives. It knows nothing of the gate until it is told.
#[derive(Default)]
struct Keep {
    locked: Option<bool>,
    told: Vec<String>,
}

impl Stage for Keep {
    fn ask(&self, query: Query<'_>) -> Option<Answer> {
        self.locked
            .filter(|_| matches!(query, Query::Locked { door: "keep.gate", .. }))
            .map(Answer::Flag)
    }

    fn perform(&mut self, directive: Directive<'_>) -> Result<(), String> {
        if let Directive::SetLocked { locked, .. } = directive {
            self.locked = Some(locked);
        }
        self.told.push(serde_json::to_string(&directive).expect("JSON"));
        Ok(())
    }

    fn order(&mut self, _: Order<'_>) -> Ticket {
        Ticket(0)
    }

    fn status(&self, _: Ticket) -> Status {
        Status::Done
    }
}

#[test]
fn a_games_stage_is_asked_and_told_about_locks_and_lamps() {
    let (project, mut stage) = (Project::from_files(FILES).unwrap(), Keep::default());
    let mut director = Director::new(&project, 0);
    director
        .command("interact(keep.gate); key = true; interact(keep.gate); interact(keep.gate)")
        .unwrap();
    director
        .command("set_light(keep.lamp, not locked(keep.gate)); investigate(player, keep.post)")
        .unwrap();
    let events = director.step(&mut stage);
    assert!(
        matches!(&events[..], [only] if matches!(&only.kind, EventKind::DoorLocked { door, .. } if door == "keep.gate")),
        "{events:?}"
    );
    let told = [
        r#"{"type":"set_locked","door":"keep.gate","locked":false}"#,
        r#"{"type":"set_light","light":"keep.lamp","on":true}"#,
        r#"{"type":"investigate","actor":"player","place":{"marker":"keep.post"}}"#,
    ];
    assert_eq!(stage.told, told);
}
