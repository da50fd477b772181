//! Begins a run with the player somewhere else than its map has it.

use glam::DVec2;
use greenroom_director::stage::Place;
use greenroom_model::FilePath;
use greenroom_model::units::EXTENT;
use greenroom_ops::point_value;
use greenroom_rehearsal::Run;

use super::Session;
use crate::editor::notice::Notice;
use crate::editor::state::playback::RunSource;

impl Session {
    /// The move is the run's first cue, so a take that is saved from the run has it too.
    pub fn start_player_at(&mut self, map: &FilePath, at: DVec2) {
        let run = RunSource::World.rewindable(self.project(), self.transport.setup(self.project()));
        let run = run.map_err(|error| error.to_string()).and_then(|mut run| {
            let commands = commands_to_put_player(run.run(), map, at)?;
            run.queue_commands(&commands).map_err(|fault| fault.to_string())?;
            Ok(run)
        });
        match run {
            Ok(run) => {
                self.start_playback(RunSource::World, run);
                self.toggle_player_control();
                // The designer is looking at that spot already, so the view stays as it is.
                let player =
                    self.transport.playback.as_ref().and_then(|own| own.run().program().player);
                self.transport.player_map = self.transport.map_of(player);
            }
            Err(reason) => self.notice = Some(Notice::Refused(reason)),
        }
    }
}

/// A point is on the player's own map, so the player first goes to something on any other.
fn commands_to_put_player(run: &Run, file: &FilePath, at: DVec2) -> Result<String, String> {
    let (world, names) = (run.simulation().world(), &run.program().names);
    let (_, player) = world
        .player()
        .ok_or("There is no player yet. Place an actor on a map, and name it Player.")?;
    let map = names.maps.find(file.id()).ok_or("This map is not part of the run.")?;
    let at = point_value(at.clamp(DVec2::splat(-EXTENT), DVec2::splat(EXTENT)));
    let last = format!("teleport(player, point{at})");
    if player.spot.map == map {
        return Ok(last);
    }
    let markers = names.markers.iter().map(|(marker, id)| (Place::Marker(marker), id));
    let mut places =
        markers.chain(names.actors.iter().map(|(actor, id)| (Place::Actor(actor), id)));
    let (_, first) = places
        .find(|(place, _)| world.locate(*place, map).is_some_and(|spot| spot.map == map))
        .ok_or("The player starts on another map, and needs a marker to come to this one. Place one first.")?;
    Ok(format!("teleport(player, {first}); {last}"))
}
