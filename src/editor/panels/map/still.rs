//! The world as it is placed, before any tick, so that cones and lights show while editing.

use std::sync::Arc;
use std::task::Poll;

use egui::Context;
use greenroom_director::Program;
use greenroom_director::program::Options;
use greenroom_model::Project;
use greenroom_model::units::TimeOfDay;
use greenroom_world::{Layout, Simulation, World};

use crate::editor::job::Job;

#[derive(Default)]
pub struct Still {
    asked: Option<Project>,
    job: Option<Job<World>>,
    /// It may be an edit or two behind.
    pub world: Option<World>,
}

impl Still {
    pub fn update(&mut self, ctx: &Context, project: &Project) {
        if let Poll::Ready(world) = Job::finish(&mut self.job) {
            self.world = world;
        }
        if self.job.is_none() && !self.asked.as_ref().is_some_and(|asked| asked.is_same(project)) {
            let project = self.asked.insert(project.clone()).clone();
            self.job = Some(Job::start(ctx, move |_| placed(&project)));
        }
    }
}

fn placed(project: &Project) -> Option<World> {
    let mut program = Program::link(project, &Options::default()).ok()?;
    // With no hero nobody shrinks, and so everyone is where the map has them.
    program.player = None;
    let layout = Arc::new(Layout::new(project, Arc::new(program)));
    Some(Simulation::new(layout, 0, TimeOfDay::MORNING, &mut Vec::new()).world().clone())
}
