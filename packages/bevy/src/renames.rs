//! Changes the ids that the stage holds, after a patch or a reload has renamed things.

use bevy::prelude::*;
use greenroom_runtime::RestoreReport;

use crate::stage::WorldStage;
use crate::{Animation, Behaviour, Cutscene, Gaze, Line, Look, Package, Place, Sound};

/// The new ids that a report lists.
#[derive(Clone, Copy)]
struct Renames<'a>(&'a RestoreReport);

pub(crate) fn follow(report: &RestoreReport, stage: &mut WorldStage<'_>) {
    if report.iter().all(|change| change.new_id.is_none()) {
        return;
    }
    let (renames, state) = (Renames(report), &mut *stage.state);
    let in_scene = std::mem::take(&mut state.in_scene).into_iter();
    state.in_scene.extend(in_scene.map(|(mut actor, in_scene)| {
        renames.actor(&mut actor);
        (actor, in_scene)
    }));
    state.talk.iter_mut().for_each(|talk| renames.actor(&mut talk.actor));
    for entity in state.orders.values() {
        if let Ok(order) = stage.world.get_entity_mut(*entity) {
            renames.order(order);
        }
    }
}

impl Renames<'_> {
    /// Returns whether the id has changed.
    fn rename(self, thing: &str, id: &mut String) -> bool {
        let mut changes = self.0.iter().filter(|change| change.thing == thing && change.id == *id);
        changes.find_map(|change| change.new_id.clone()).map(|new| *id = new).is_some()
    }

    fn actor(self, id: &mut String) {
        self.rename("actor", id);
    }

    /// A report lists a renamed map once, and not again for each of its markers.
    fn marker(self, id: &mut String) {
        if !self.rename("marker", id)
            && let Some((map, marker)) = id.split_once('.')
        {
            let mut map = map.to_owned();
            self.rename("map", &mut map);
            *id = format!("{map}.{marker}");
        }
    }

    fn place(self, place: &mut Place) {
        match place {
            Place::Actor(id) => self.actor(id),
            Place::Marker(id) => self.marker(id),
            Place::Point { map, .. } => map.iter_mut().for_each(|map| _ = self.rename("map", map)),
        }
    }

    fn gaze(self, actor: &mut String, gaze: &mut Option<Gaze>) {
        self.actor(actor);
        gaze.iter_mut().for_each(|gaze| self.place(&mut gaze.at));
    }

    fn order(self, mut order: EntityWorldMut<'_>) {
        if let Some(Line { actor, gaze, .. }) = order.get_mut().as_deref_mut() {
            self.gaze(actor, gaze);
        } else if let Some(Look { actor, gaze, .. }) = order.get_mut().as_deref_mut() {
            self.gaze(actor, gaze);
        } else if let Some(Animation { actor, .. }) = order.get_mut().as_deref_mut() {
            self.actor(actor);
        } else if let Some(Sound { at: Some(at), .. }) = order.get_mut().as_deref_mut() {
            self.place(at);
        } else if let Some(Cutscene { id, cast }) = order.get_mut().as_deref_mut() {
            self.rename("cutscene", id);
            cast.iter_mut().for_each(|actor| self.actor(actor));
        } else if let Some(Package { actor, behaviour, .. }) = order.get_mut().as_deref_mut() {
            self.actor(actor);
            self.behaviour(behaviour);
        }
    }

    fn behaviour(self, behaviour: &mut Behaviour) {
        match behaviour {
            Behaviour::Travel { to: place, .. } | Behaviour::Flee { from: place, .. } => {
                self.place(place);
            }
            Behaviour::Patrol { route, .. } => {
                route.iter_mut().for_each(|stop| self.marker(&mut stop.marker));
            }
            Behaviour::Escort { who, to, .. } => {
                self.actor(who);
                self.place(to);
            }
            Behaviour::Follow { who, .. } | Behaviour::Converse { with: who, .. } => {
                self.actor(who)
            }
            Behaviour::Stay { at, .. } | Behaviour::Sandbox { at, .. } => {
                at.iter_mut().for_each(|marker| self.marker(marker));
            }
            Behaviour::Wait { .. } | Behaviour::Custom { .. } => {}
        }
    }
}
