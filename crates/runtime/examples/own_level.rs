//! Plays a scene with an actor of the game's own, and a cutscene in the game's own level.
//!
//! `cargo run -p greenroom-runtime --example own_level projects/tollgate`

use greenroom_runtime::{
    Answer, Directive, Director, Order, Pose, Project, Query, Stage, Status, TICKS_PER_SECOND,
    Ticket,
};

#[derive(Default)]
struct Level {
    tickets: u64,
    /// The line that the dialogue box shows.
    line: Option<Ticket>,
}

impl Stage for Level {
    fn order(&mut self, order: Order<'_>) -> Ticket {
        self.tickets += 1;
        if let Order::Say { key, name, text, emotion, .. } = order {
            println!("{key}: {name} ({}): {text}", emotion.word());
            self.line = Some(Ticket(self.tickets));
        }
        Ticket(self.tickets)
    }

    fn status(&self, ticket: Ticket) -> Status {
        match self.line == Some(ticket) {
            true => Status::Running { metres: 0.0, seconds: 0.0 },
            false => Status::Done,
        }
    }

    fn marker(&self, marker: &str) -> Option<Pose> {
        (marker == "tollgate.gate").then(|| Pose::new("tollgate", 130.0, 20.0, 0.0).with_z(6.0))
    }

    fn ask(&self, query: Query<'_>) -> Option<Answer> {
        match query {
            Query::Pose { .. } => Some(Answer::Pose(Some(Pose::new("tollgate", 0.0, 0.0, 0.0)))),
            Query::Inside { .. } => Some(Answer::Flag(false)),
            _ => None,
        }
    }

    fn perform(&mut self, _: Directive<'_>) -> Result<(), String> {
        Ok(())
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let project = Project::open(std::env::args().nth(1).ok_or("name the demo's folder")?)?;
    let (mut director, mut level) = (Director::new(&project, 0), Level::default());

    director.add_actor("villager_17", "Old Nan")?;
    director.cast("yara_asks", "yara", Some("villager_17"))?;
    director.start_quest("keepsake", &[])?;
    director.command("start_scene(yara_asks)")?;

    director.let_stage_end_lines(true);
    for _ in 0..60 * TICKS_PER_SECOND {
        director.step(&mut level);
    }
    assert!(director.offers().is_empty()); // A minute later, the first line is still showing.
    level.line = None; // The player clicks.
    director.step(&mut level);
    assert_eq!(director.offers().len(), 1);

    director.command("play_cutscene(gate_opens)")?;
    for _ in 0..7 * TICKS_PER_SECOND {
        director.step(&mut level);
    }
    // The argument is the part of a tick that has passed since the step.
    if let Some(frame) = director.frame(0.5) {
        let captain = &frame.cast[0].pose;
        println!("the captain is at {}, {}, {}", captain.x, captain.y, captain.z);
        println!("the camera is {:.0} m up", frame.view.elevation);
    }
    Ok(())
}
