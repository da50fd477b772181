//! Plays the demo's side quest in a terminal.
//!
//! `cargo run -p greenroom-runtime --example side_quest projects/tollgate`

use greenroom_runtime::{
    Answer, Directive, Director, EventKind, Order, Project, Query, Stage, Status, Ticket, Value,
};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Default)]
struct World {
    has_ring: bool,
    tickets: u64,
}

impl Stage for World {
    fn order(&mut self, order: Order<'_>) -> Ticket {
        if let Order::Say { name, text, .. } = order {
            println!("{name}: {text}");
        }
        self.tickets += 1;
        Ticket(self.tickets)
    }

    fn status(&self, _: Ticket) -> Status {
        Status::Done // Nobody has far to walk in this world.
    }

    fn ask(&self, query: Query<'_>) -> Option<Answer> {
        match query {
            Query::Custom { name: "has_item", .. } => Some(Answer::Flag(self.has_ring)),
            Query::Inside { .. } => Some(Answer::Flag(false)),
            _ => None,
        }
    }

    fn perform(&mut self, directive: Directive<'_>) -> std::result::Result<(), String> {
        match directive {
            Directive::Custom { name: "give_item", values: [Value::Text(who), _], .. } => {
                self.has_ring = &**who == "player";
                Ok(())
            }
            _ => Err("this world cannot do that".into()),
        }
    }
}

/// Lists the options, and returns the position of the one that the player picks.
fn pick(options: &[&str]) -> Result<usize> {
    for (number, text) in (1..).zip(options) {
        println!("  {number}. {text}");
    }
    for line in std::io::stdin().lines() {
        match line?.trim().parse::<usize>() {
            Ok(number) if (1..=options.len()).contains(&number) => return Ok(number - 1),
            _ => println!("Type a number from 1 to {}.", options.len()),
        }
    }
    Err("the input has ended".into())
}

fn main() -> Result<()> {
    let project = Project::open(std::env::args().nth(1).ok_or("name the demo's folder")?)?;
    let (mut director, mut world) = (Director::new(&project, 0), World::default());
    let (mut scenes, mut has_ended) = (0, false);
    loop {
        // A game steps 20 times a second. This one has nothing to draw, so it does not wait.
        for event in director.step(&mut world) {
            match event.kind {
                EventKind::SceneStarted { .. } => scenes += 1,
                EventKind::SceneEnded { .. } => scenes -= 1,
                EventKind::Stage { journal: Some(entry), ending, .. } => {
                    println!("[Journal] {entry}");
                    has_ended |= ending.is_some();
                }
                EventKind::Error { message, .. } => return Err(message.into()),
                _ => {}
            }
        }
        if let Some(offer) = director.offers().first() {
            let options = Vec::from_iter(offer.options.iter().filter(|option| option.available));
            let picked = pick(&Vec::from_iter(options.iter().map(|option| &*option.text)))?;
            director.choose(&offer.scene, &options[picked].id)?;
        } else if scenes == 0 && has_ended {
            return Ok(());
        } else if scenes == 0 {
            match pick(&["Talk to Yara", "Search the nettles", "Save and load"])? {
                0 => director.command("interact(yara)")?,
                1 => director.command("interact(tollgate.nettles)")?,
                _ => director = Director::restore(&project, &director.save())?,
            }
        }
    }
}
