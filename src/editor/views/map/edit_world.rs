//! The world as it is placed, before any tick, so that cones and lights show while editing.

use std::sync::Arc;

use egui::Ui;
use greenroom_director::Program;
use greenroom_director::handles::MapIx;
use greenroom_model::definitions::Map;
use greenroom_model::units::TimeOfDay;
use greenroom_model::{Project, ProjectFile};
use greenroom_world::{Simulation, StaticWorld, World};

use crate::editor::job::Derived;
use crate::editor::state::panel_context::PanelContext;

/// A world built from the project as it is, which map views show while nothing plays.
#[derive(Default)]
pub struct EditWorld(Derived<World>);

impl EditWorld {
    /// The run's world or else the world as it is placed, and a map's handle in it.
    pub fn world<'a>(
        &'a mut self,
        ui: &Ui,
        panel: &PanelContext<'a>,
        source: Option<(&ProjectFile, &Map)>,
    ) -> Option<(&'a World, MapIx)> {
        let running = panel.playback.map(|playback| playback.run().simulation().world());
        if running.is_none() && source.is_some() {
            self.0.update(ui.ctx(), panel.project, || placed);
        }
        let world = running.or(self.0.get())?;
        let layout = world.static_world();
        let handle = source.map(|(file, _)| layout.program().names.maps.find(file.id()));
        Some((world, handle.unwrap_or(Some(layout.fallback_map()))?))
    }
}

fn placed(project: &Project) -> Option<World> {
    let mut program = Program::link(project, None).ok()?;
    // Without a player no actor shrinks, so all stay where the map has them.
    program.player = None;
    let layout = Arc::new(StaticWorld::new(project, Arc::new(program)));
    Some(Simulation::new(layout, 0, TimeOfDay::MORNING, &mut Vec::new()).world().clone())
}
