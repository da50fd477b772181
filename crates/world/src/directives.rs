//! What commands do to the world.

use greenroom_director::handles::{ActorIx, CharacterIx, DoorIx, MarkerIx};
use greenroom_director::stage::{Directive, Package, Place, Posture};

use crate::body::MoveCommand;
use crate::package::ActivePackage;
use crate::routine::RoutineDependency;
use crate::shrinking::PlacementReason;
use crate::static_world::{Pose, StaticWorld};
use crate::{Body, Gait, Spot, World};

impl World {
    /// Carries out a directive. One that comes too late, such as an attack on a dead actor, does
    /// nothing.
    pub(crate) fn execute(&mut self, directive: &Directive) -> Result<(), String> {
        match *directive {
            Directive::Kill { actor } => self.interrupt_and_change(actor, |body| body.dead = true),
            Directive::SetEnabled { actor, enabled: false } => {
                self.interrupt_and_change(actor, |body| body.disabled = true)
            }
            Directive::SetEnabled { actor, enabled: true } => {
                if std::mem::take(&mut self.body_or_error(actor)?.disabled) {
                    if self.body_or_error(actor)?.displaced_at.is_some() {
                        self.note_displaced(actor);
                    }
                    self.dirty.push(actor);
                    self.mark_dependents_dirty(RoutineDependency::Lifecycle(actor));
                    self.place_shrunk(actor, PlacementReason::SameTask);
                }
            }
            Directive::Spawn { actor, character, at } => {
                self.spawn(actor, character, self.marker_pose(at)?)
            }
            Directive::Teleport { actor, to: Place::Marker(marker) } => {
                self.put(actor, self.marker_pose(marker)?)?
            }
            Directive::Teleport { actor, to: place } => {
                let Pose { spot, facing } = self.actor_pose(actor)?;
                let spot = self.locate(place, spot.map).ok_or("that place is nowhere yet")?;
                self.put(actor, Pose { spot, facing })?;
            }
            Directive::UseDoor { actor, door } => self.use_door(actor, door)?,
            Directive::SetLocked { door, locked } => self.set_locked(door, locked)?,
            Directive::SetLight { light, on } => self.set_light(light, on),
            Directive::Investigate { actor, place } => {
                let map = self.actor_pose(actor)?.spot.map;
                let spot = self.locate(place, map).ok_or("that place is nowhere yet")?;
                if self.is_active(actor) {
                    self.investigate(actor, spot);
                }
            }
            Directive::Go { actor, to, run } => {
                let spot = self.actor_pose(actor)?.spot;
                let to = match to {
                    Place::Point { map: None, at } => Place::Point { map: Some(spot.map), at },
                    fixed => fixed,
                };
                self.set_move_command(
                    actor,
                    Some(MoveCommand::Go(
                        ActivePackage::new(Package::Travel { to, run }, spot, None).into(),
                    )),
                )?;
            }
            Directive::Steer { actor, heading, run } => {
                self.set_move_command(actor, Some(MoveCommand::Steer { heading, run }))?
            }
            Directive::Halt { actor } => self.set_move_command(actor, None)?,
            Directive::Sneak { actor, on: sneaking } => {
                self.body_or_error(actor)?.sneaking = sneaking
            }
            Directive::Talk { actor } if self.is_active(actor) => self.begin_talk(actor),
            Directive::EndTalk => self.talking = None,
            Directive::StartCombat { attacker, victim } if attacker == victim => {
                return Err("an actor cannot attack itself".to_owned());
            }
            Directive::StartCombat { attacker, victim }
                if self.is_active(attacker) && self.is_active(victim) =>
            {
                self.fights.attack(attacker, victim);
                self.unshrink(attacker);
                self.unshrink(victim);
            }
            Directive::Talk { .. } | Directive::StartCombat { .. } => {}
            Directive::StopCombat { actor } => {
                self.fights.end_fights_of(actor);
                self.change_alertness(actor, |own| _ = own.ghost.take_if(|ghost| ghost.is_shot_at));
            }
            Directive::Portray { ref figure } => self.portray(figure),
            Directive::Custom { .. } => return Err("only a game can do this".to_owned()),
            Directive::SetClock { hour } => self.clock.set(hour),
            Directive::SetAlert { actor, level } => {
                if self.body_or_error(actor)?.is_active() {
                    self.set_alert(actor, level);
                    self.unshrink_if_busy(actor);
                    self.replan(actor);
                }
            }
            Directive::ThrowDecoy { actor, to: place } => {
                let origin = self.actor_pose(actor)?.spot;
                let aim = self.locate(place, origin.map).filter(|aim| aim.map == origin.map);
                let aim = aim.ok_or("that place is not on the thrower's map")?;
                if self.is_active(actor) {
                    self.throw(actor, origin, aim.at);
                }
            }
        }
        Ok(())
    }

    fn body_or_error(&mut self, actor: ActorIx) -> Result<&mut Body, String> {
        self.bodies.get_mut(actor).ok_or_else(|| absent(&self.static_world, actor))
    }

    fn actor_pose(&self, actor: ActorIx) -> Result<Pose, String> {
        let body = self.body(actor).ok_or_else(|| absent(&self.static_world, actor))?;
        Ok(Pose { spot: self.spot_of(body), facing: self.facing_of(body) })
    }

    fn marker_pose(&self, marker: MarkerIx) -> Result<Pose, String> {
        let id = self.static_world.program.names.markers.id(marker);
        self.static_world.markers[marker].ok_or_else(|| format!("the map of `{id}` has errors"))
    }

    fn put(&mut self, actor: ActorIx, pose: Pose) -> Result<(), String> {
        self.end_journey(actor);
        self.body_or_error(actor)?.facing = pose.facing;
        self.note_displaced(actor);
        self.relocate(actor, pose.spot);
        self.place_shrunk(actor, PlacementReason::SameTask);
        Ok(())
    }

    fn use_door(&mut self, actor: ActorIx, door: DoorIx) -> Result<(), String> {
        let Spot { map, .. } = self.actor_pose(actor)?.spot;
        let names = &self.static_world.program.names;
        let (actor_id, door_id) = (names.actors.id(actor), names.doors.id(door));
        match self.static_world.doors[door].and_then(|own| Some((own.spot, own.to?))) {
            Some((spot, _)) if spot.map != map => {
                Err(format!("`{actor_id}` is not on the map of `{door_id}`"))
            }
            Some(_) if self.static_world.is_locked(door) => {
                Err(format!("the door `{door_id}` is locked"))
            }
            Some((_, to)) => self.put(actor, self.marker_pose(to)?),
            None => Err(format!("the door `{door_id}` leads nowhere")),
        }
    }

    fn set_move_command(
        &mut self,
        actor: ActorIx,
        order: Option<MoveCommand>,
    ) -> Result<(), String> {
        let is_sent = order.is_some();
        let body = self.body_or_error(actor)?;
        body.ai.order = order.filter(|_| !body.dead);
        if is_sent {
            self.unshrink_if_busy(actor);
            self.place_shrunk(actor, PlacementReason::SameTask);
        }
        self.replan(actor);
        Ok(())
    }

    fn spawn(&mut self, actor: ActorIx, character: CharacterIx, pose: Pose) {
        self.interrupt_and_change(actor, |_| {});
        self.unshrink(actor);
        self.relocate(actor, pose.spot);
        let mut body = self.new_body(actor, pose, Some(character));
        // The scene's orders stay, since the director holds their tickets.
        (body.ai.scene_orders, body.engagement, body.cutscene_part) =
            match self.bodies.remove(actor) {
                Some(old) => (old.ai.scene_orders, old.engagement, old.cutscene_part),
                None => (Vec::new(), self.unspawned_cast.remove(&actor), None),
            };
        self.bodies.insert(actor, body);
        self.dirty.push(actor);
        self.note_displaced(actor);
        self.register_dependencies(actor);
    }

    /// Ends everything that an actor is doing, as it dies or leaves the world, and then applies
    /// `change`.
    fn interrupt_and_change(&mut self, actor: ActorIx, change: impl FnOnce(&mut Body)) {
        self.fights.end_fights_of(actor);
        self.end_approach(actor);
        self.forget_everyone(actor);
        self.calm_down(actor);
        self.end_journey(actor);
        self.set_leader(actor, None);
        self.mark_dependents_dirty(RoutineDependency::Lifecycle(actor));
        if self.talking == Some(actor) || self.is_player(actor) {
            self.talking = None;
        }
        if let Some(body) = self.body_mut(actor) {
            (body.gait, body.posture, body.ai.order) = (Gait::Still, Posture::Standing, None);
            body.bark = None;
            change(body);
        }
    }
}

fn absent(static_world: &StaticWorld, actor: ActorIx) -> String {
    let id = static_world.program.names.actors.id(actor);
    format!("`{id}` has not been spawned, or its map has errors")
}
