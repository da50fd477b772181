//! Plays the demo's toll in a world of its own, in which actors walk in straight lines.
//!
//! `cargo run -p greenroom-runtime --example own_stage projects/tollgate [LANGUAGE]`

use std::collections::{BTreeMap, HashMap};

use greenroom_runtime::{
    Answer, Directive, Director, EventKind, Order, Package, Place, Pose, Project, Query, Situation,
    Stage, Status, TICKS_PER_SECOND, Ticket,
};

const STRIDE: f64 = 1.4 / TICKS_PER_SECOND as f64;

struct Walk {
    actor: String,
    to: Pose,
    held: bool,
}

struct World {
    project: Project,
    /// The actors who have left the spot where their map places them.
    moved: HashMap<String, Pose>,
    walks: BTreeMap<Ticket, Walk>,
    tickets_issued: u64,
}

fn distance(from: &Pose, to: &Pose) -> f64 {
    let (x, y) = (to.x - from.x, to.y - from.y);
    if from.map == to.map { (x * x + y * y).sqrt() } else { 1e9 }
}

impl World {
    fn locate(&self, place: Place<'_>) -> Option<Pose> {
        match place {
            Place::Actor(id) => self.moved.get(id).cloned().or_else(|| self.project.placement(id)),
            Place::Marker(id) => self.project.marker(id),
            _ => None,
        }
    }

    fn advance(&mut self) {
        for Walk { actor, to, .. } in self.walks.values().filter(|walk| !walk.held) {
            let Some(mut pose) = self.locate(Place::Actor(actor)) else { continue };
            let share = (STRIDE / distance(&pose, to)).min(1.0);
            pose.x += (to.x - pose.x) * share;
            pose.y += (to.y - pose.y) * share;
            self.moved.insert(actor.clone(), pose);
        }
    }
}

impl Stage for World {
    fn situation(&self, _actor: &str) -> Situation {
        Situation::default()
    }

    fn ask(&self, query: Query<'_>) -> Option<Answer> {
        Some(match query {
            Query::Distance { from, to, .. } => {
                Answer::Number(distance(&self.locate(from)?, &self.locate(to)?))
            }
            Query::Pose { actor, .. } => Answer::Pose(self.locate(Place::Actor(actor))),
            _ => return None,
        })
    }

    fn perform(&mut self, directive: Directive<'_>) -> Result<(), String> {
        match directive {
            Directive::Portray { figure, .. } => _ = self.moved.insert(figure.actor, figure.pose),
            other => return Err(format!("this world cannot do {other:?}")),
        }
        Ok(())
    }

    fn order(&mut self, order: Order<'_>) -> Ticket {
        self.tickets_issued += 1;
        let ticket = Ticket(self.tickets_issued);
        match order {
            Order::Say { actor, text, .. } => println!("{actor}: {text}"),
            Order::Package { actor, package: Package::Travel { to, .. }, .. } => {
                let walk = self.locate(to).map(|to| Walk { actor: actor.into(), to, held: false });
                self.walks.extend(walk.map(|walk| (ticket, walk)));
            }
            _ => {}
        }
        ticket
    }

    fn status(&self, ticket: Ticket) -> Status {
        let left = |walk: &Walk| Some(distance(&self.locate(Place::Actor(&walk.actor))?, &walk.to));
        match self.walks.get(&ticket).and_then(left) {
            Some(metres) if metres > STRIDE => Status::Running { metres, seconds: 0.0 },
            _ => Status::Done,
        }
    }

    fn hold(&mut self, ticket: Ticket, held: bool) {
        self.walks.entry(ticket).and_modify(|walk| walk.held = held);
    }

    fn release(&mut self, ticket: Ticket) {
        self.walks.remove(&ticket);
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let mut project = Project::open(arguments.next().ok_or("name the demo's folder")?)?;
    if let Some(language) = arguments.next() {
        project = project.in_language(&language)?;
    }
    let mut director = Director::new(&project, 0);
    let mut world =
        World { project, moved: HashMap::new(), walks: BTreeMap::new(), tickets_issued: 0 };
    director.command("start_quest(toll)")?;
    for _ in 0..600 * TICKS_PER_SECOND {
        world.advance();
        for event in director.step(&mut world) {
            match event.kind {
                EventKind::SceneEnded { scene, .. } if scene == "the_toll" => return Ok(()),
                EventKind::Error { message, .. } => return Err(message.into()),
                _ => {}
            }
        }
    }
    Err("the toll did not end".into())
}
