//! What commands do to the world.

use greenroom_director::handles::{ActorIx, CharacterIx, DoorIx, MarkerIx};
use greenroom_director::stage::{Directive, Package, Place, Posture};

use crate::body::Bidding;
use crate::errand::ActivePackage;
use crate::routine::RoutineDependency;
use crate::shrinking::Occasion;
use crate::static_world::{Pose, StaticWorld};
use crate::{Body, Gait, Spot, World};

impl World {
    /// A command that comes too late, such as an attack on the dead, does nothing.
    pub(crate) fn execute(&mut self, directive: &Directive) -> Result<(), String> {
        match *directive {
            Directive::Kill { actor } => self.take_out(actor, |body| body.dead = true),
            Directive::SetEnabled { actor, enabled: false } => {
                self.take_out(actor, |body| body.disabled = true)
            }
            Directive::SetEnabled { actor, enabled: true } => {
                if std::mem::take(&mut self.present(actor)?.disabled) {
                    if self.present(actor)?.displaced_at.is_some() {
                        self.note_displaced(actor);
                    }
                    self.undecided.push(actor);
                    self.fire(RoutineDependency::Fate(actor));
                    self.lodge(actor, Occasion::GoingOn);
                }
            }
            Directive::Spawn { actor, character, at } => {
                self.spawn(actor, character, self.pose(at)?)
            }
            Directive::Teleport { actor, to: Place::Marker(marker) } => {
                self.put(actor, self.pose(marker)?)?
            }
            Directive::Teleport { actor, to: place } => {
                let Pose { spot, facing } = self.whereabouts(actor)?;
                let spot = self.locate(place, spot.map).ok_or("that place is nowhere yet")?;
                self.put(actor, Pose { spot, facing })?;
            }
            Directive::UseDoor { actor, door } => self.use_door(actor, door)?,
            Directive::Go { actor, to, run } => {
                let spot = self.whereabouts(actor)?.spot;
                let to = match to {
                    Place::Point { map: None, at } => Place::Point { map: Some(spot.map), at },
                    fixed => fixed,
                };
                self.bid(
                    actor,
                    Some(Bidding::Go(
                        ActivePackage::new(Package::Travel { to, run }, spot, None).into(),
                    )),
                )?;
            }
            Directive::Steer { actor, heading, run } => {
                self.bid(actor, Some(Bidding::Steer { heading, run }))?
            }
            Directive::Halt { actor } => self.bid(actor, None)?,
            Directive::Sneak { actor, on: sneaking } => self.present(actor)?.sneaking = sneaking,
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
                self.fights.withdraw(actor);
                self.change_alertness(actor, |own| _ = own.ghost.take_if(|ghost| ghost.is_shot_at));
            }
            Directive::Portray { ref figure } => self.portray(figure),
            Directive::SetClock { hour } => self.clock.set(hour),
            Directive::SetAlert { actor, level } => {
                if self.present(actor)?.is_active() {
                    self.set_alert(actor, level);
                    self.unshrink_if_busy(actor);
                    self.take_stock(actor);
                }
            }
            Directive::ThrowDecoy { actor, to: place } => {
                let origin = self.whereabouts(actor)?.spot;
                let aim = self.locate(place, origin.map).filter(|aim| aim.map == origin.map);
                let aim = aim.ok_or("that place is not on the thrower's map")?;
                if self.is_active(actor) {
                    self.throw(actor, origin, aim.at);
                }
            }
        }
        Ok(())
    }

    fn present(&mut self, actor: ActorIx) -> Result<&mut Body, String> {
        self.crowd.get_mut(actor).ok_or_else(|| absent(&self.layout, actor))
    }

    fn whereabouts(&self, actor: ActorIx) -> Result<Pose, String> {
        let body = self.body(actor).ok_or_else(|| absent(&self.layout, actor))?;
        Ok(Pose { spot: self.spot_of(body), facing: self.facing_of(body) })
    }

    fn pose(&self, marker: MarkerIx) -> Result<Pose, String> {
        let id = self.layout.program.names.markers.id(marker);
        self.layout.markers[marker].ok_or_else(|| format!("the map of `{id}` has errors"))
    }

    fn put(&mut self, actor: ActorIx, pose: Pose) -> Result<(), String> {
        self.end_journey(actor);
        self.present(actor)?.facing = pose.facing;
        self.note_displaced(actor);
        self.relocate(actor, pose.spot);
        self.lodge(actor, Occasion::GoingOn);
        Ok(())
    }

    fn use_door(&mut self, actor: ActorIx, door: DoorIx) -> Result<(), String> {
        let Spot { map, .. } = self.whereabouts(actor)?.spot;
        let names = &self.layout.program.names;
        let (actor_id, door_id) = (names.actors.id(actor), names.doors.id(door));
        match self.layout.doors[door] {
            Some(door) if door.spot.map == map => self.put(actor, self.pose(door.to)?),
            Some(_) => Err(format!("`{actor_id}` is not on the map of `{door_id}`")),
            None => Err(format!("the door `{door_id}` leads nowhere")),
        }
    }

    fn bid(&mut self, actor: ActorIx, order: Option<Bidding>) -> Result<(), String> {
        let is_sent = order.is_some();
        let body = self.present(actor)?;
        body.mind.order = order.filter(|_| !body.dead);
        if is_sent {
            self.unshrink_if_busy(actor);
            self.lodge(actor, Occasion::GoingOn);
        }
        self.take_stock(actor);
        Ok(())
    }

    fn spawn(&mut self, actor: ActorIx, character: CharacterIx, pose: Pose) {
        self.take_out(actor, |_| {});
        self.unshrink(actor);
        self.relocate(actor, pose.spot);
        let mut body = self.new_body(actor, pose, Some(character));
        // What its scene has ordered stays, since the director holds the tickets.
        (body.mind.parts, body.engagement, body.portrayal) = match self.crowd.remove(actor) {
            Some(old) => (old.mind.parts, old.engagement, old.portrayal),
            None => (Vec::new(), self.unspawned_cast.remove(&actor), None),
        };
        self.crowd.insert(actor, body);
        self.undecided.push(actor);
        self.note_displaced(actor);
        self.enlist(actor);
    }

    /// Ends all that an actor is in the middle of, as it dies or leaves the world.
    fn take_out(&mut self, actor: ActorIx, change: impl FnOnce(&mut Body)) {
        self.fights.withdraw(actor);
        self.end_approach(actor);
        self.forget_everyone(actor);
        self.calm_down(actor);
        self.end_journey(actor);
        self.lead(actor, None);
        self.fire(RoutineDependency::Fate(actor));
        if self.talking == Some(actor) || self.is_player(actor) {
            self.talking = None;
        }
        if let Some(body) = self.body_mut(actor) {
            (body.gait, body.posture, body.mind.order) = (Gait::Still, Posture::Standing, None);
            body.bark = None;
            change(body);
        }
    }
}

fn absent(layout: &StaticWorld, actor: ActorIx) -> String {
    let id = layout.program.names.actors.id(actor);
    format!("`{id}` has not been spawned, or its map has errors")
}
