//! Draws patrols, and changes their stops.

use glam::DVec2;
use greenroom_model::definitions::{Actor, Character, Map, Marker, Package, PatrolStop, Task};
use greenroom_model::document::{PathStep, Value};
use greenroom_model::ids::{self, MarkerId};
use greenroom_model::schema::{ID, value_of};
use greenroom_model::units::Seconds;
use greenroom_model::{Address, Edit, FileKind, FilePath, Kind, Project};

use crate::{ChangeSet, IdAllocator, IdSuffixes, new_item, point_value};

/// A stop within this many metres of a marker uses that marker.
const SAME_SPOT: f64 = 0.01;
const PLAIN_STOP: PatrolStop = PatrolStop { pause: None, facing: None };

/// An actor on its map, whose patrols are to be read or changed.
#[derive(Clone, Copy)]
pub struct Patroller<'a> {
    pub project: &'a Project,
    pub file: &'a FilePath,
    pub map: &'a Map,
    pub actor: &'a Actor,
    pub id_suffixes: IdSuffixes,
}

/// A task of a routine that is a patrol.
#[derive(Clone)]
pub struct Patrol<'a> {
    pub patroller: Patroller<'a>,
    pub task: Address,
    pub route: &'a [MarkerId],
    pub repeat: bool,
    pause: Seconds,
    stops: &'a [PatrolStop],
}

fn always_applies(task: &Task) -> bool {
    task.hours.is_none() && task.when.is_none()
}

impl<'a> Patroller<'a> {
    /// The patrols of the actor's own routine, or else of its character's.
    pub fn patrols(self) -> impl Iterator<Item = Patrol<'a>> {
        let inherits = self.actor.routine.is_empty() && self.actor.id.as_str() != Actor::PLAYER;
        let character = inherits.then(|| {
            let file =
                self.project.file_with_id(FileKind::Character, self.actor.character.as_str())?;
            Some((file.path(), &file.definition::<Character>()?.routine))
        });
        let (file, tasks) = character.flatten().unwrap_or((self.file, &self.actor.routine));
        tasks.iter().filter_map(move |task| self.patrol(file, task))
    }

    fn patrol(self, file: &FilePath, task: &'a Task) -> Option<Patrol<'a>> {
        let Package::Patrol { ref route, repeat, pause, ref stops } = task.package else {
            return None;
        };
        Some(Patrol {
            patroller: self,
            task: Address::item(file, &task.id),
            route,
            repeat,
            pause,
            stops,
        })
    }

    /// The marker of this map that a reference names.
    pub fn marker(self, written: &MarkerId) -> Option<&'a Marker> {
        let (map, id) = written.as_str().split_once('.')?;
        self.map
            .markers
            .iter()
            .find(|marker| marker.id.as_str() == id)
            .filter(|_| map == self.file.id())
    }

    /// The start of the ids of the markers that are made for this actor.
    fn stem(self) -> String {
        let words = ids::without_suffix(self.actor.id.as_str()).split('_').take(2);
        Vec::from_iter(words.chain(["stop"])).join("_")
    }

    /// A reference to a marker at each point. The markers that are missing are added to `edits`.
    fn markers_at(self, points: &[DVec2], edits: &mut Vec<Edit>) -> Vec<MarkerId> {
        let mut allocator = IdAllocator::new(self.project, self.file, self.id_suffixes);
        let mut known =
            Vec::from_iter(self.map.markers.iter().map(|own| (own.id.to_string(), own.at.0)));
        let (list, stem) = (Address::root(self.file).field(Map::MARKERS), self.stem());
        let mut id_at = |at: DVec2| {
            if let Some((id, _)) = known.iter().find(|(_, own)| own.distance(at) <= SAME_SPOT) {
                return id.clone();
            }
            let mut names = (1..).map(|number| format!("{stem}_{number}"));
            let name =
                names.find(|name| !allocator.is_taken(Kind::Marker, name)).unwrap_or_default();
            let id = allocator.for_name(Kind::Marker, &name);
            let fields = vec![(ID, id.as_str().into()), (Marker::AT, point_value(at))];
            edits.push(new_item(self.project, &list, &Marker::FORM, fields, self.id_suffixes).0);
            known.push((id.clone(), at));
            id
        };
        points
            .iter()
            .map(|at| format!("{}.{}", self.file.id(), id_at(*at)).as_str().into())
            .collect()
    }

    /// Gives the actor a patrol through these points. It replaces the route of the `chosen` task, or
    /// else of the task that the actor has all day, if that is a patrol. Otherwise it is a new task.
    pub fn draw(self, points: &[DVec2], chosen: Option<&str>) -> ChangeSet {
        let (mut edits, tasks) = (Vec::new(), &self.actor.routine);
        let route = self.markers_at(points, &mut edits);
        let usual = tasks.iter().find(|task| always_applies(task));
        let chosen = tasks.iter().find(|task| Some(task.id.as_str()) == chosen);
        let owner = Address::item(self.file, &self.actor.id);
        if let Some(old) =
            chosen.into_iter().chain(usual).find_map(|task| self.patrol(self.file, task))
        {
            let kept = |marker| {
                old.route.iter().position(|own| own == marker).map_or(PLAIN_STOP, |at| old.stop(at))
            };
            edits.extend(
                old.rerouted(route.iter().map(|marker| (marker.clone(), kept(marker))).collect()),
            );
        } else {
            let package =
                Value::record(Package::PATROL_FORM.name, [(Package::ROUTE, value_of(&route))]);
            let id = IdAllocator::new(self.project, self.file, self.id_suffixes)
                .generate(Kind::Task, "patrol");
            let fields = vec![(ID, id.into()), (Task::PACKAGE, package)];
            let (mut edit, _) = new_item(
                self.project,
                &owner.field(Actor::ROUTINE),
                &Task::FORM,
                fields,
                self.id_suffixes,
            );
            // After a task that always applies, the new one would never be chosen.
            if let Edit::Insert { before, .. } = &mut edit {
                *before = usual.map(|task| task.id.to_string());
            }
            edits.push(edit);
        }
        ChangeSet::new("Draw patrol", edits).selecting(vec![owner])
    }
}

impl Patrol<'_> {
    pub fn stop(&self, position: usize) -> PatrolStop {
        self.stops.get(position).cloned().unwrap_or(PLAIN_STOP)
    }

    /// How long the actor stands at a stop.
    pub fn pause_at(&self, position: usize) -> Seconds {
        let usual = (self.repeat || position + 1 < self.route.len()).then_some(self.pause);
        self.stop(position).pause.or(usual).unwrap_or(Seconds(0.0))
    }

    fn entries(&self) -> Vec<(MarkerId, PatrolStop)> {
        self.route.iter().enumerate().map(|(at, marker)| (marker.clone(), self.stop(at))).collect()
    }

    /// The edits that give the patrol these stops. With none, its task is removed. A marker that was
    /// made for this actor goes once nothing uses it.
    fn rerouted(&self, entries: Vec<(MarkerId, PatrolStop)>) -> Vec<Edit> {
        let (Patroller { project, file, .. }, package) =
            (self.patroller, self.task.field(Task::PACKAGE));
        let (route, stops): (Vec<_>, Vec<_>) = entries.into_iter().unzip();
        let mut edits = vec![
            Edit::set(package.field(Package::ROUTE), value_of(&route)),
            Edit::Set {
                at: package.field(Package::STOPS),
                value: written(stops.iter().map(value_of).collect()),
            },
        ];
        if route.is_empty() {
            edits = vec![Edit::Remove { item: self.task.clone() }];
        }
        let dropped = self.route.iter().filter(|marker| !route.contains(marker));
        let markers = dropped.filter_map(|marker| Some(self.patroller.marker(marker)?.id.as_str()));
        let mut own = Vec::from_iter(markers.filter(|id| id.starts_with(&self.patroller.stem())));
        own.sort_unstable();
        own.dedup();
        for item in own.into_iter().map(|id| Address::item(file, id)) {
            let uses = project.uses_of(std::slice::from_ref(&item));
            if uses.iter().all(|(user, _)| user.owner() == self.task) {
                edits.push(Edit::Remove { item });
            }
        }
        edits
    }

    /// Changes what the actor does at each stop that `change` gives a new value for.
    pub fn change_stops(&self, change: impl Fn(usize, PatrolStop) -> PatrolStop) -> ChangeSet {
        let stops = (0..self.route.len()).map(|at| value_of(&change(at, self.stop(at))));
        let at = self.task.field(Task::PACKAGE).field(Package::STOPS);
        ChangeSet::new("Change stop", vec![Edit::Set { at, value: written(stops.collect()) }])
    }

    /// Adds a stop before the one at `position`, or at the end.
    pub fn insert_stop(&self, position: usize, at: DVec2) -> ChangeSet {
        let (mut edits, mut entries) = (Vec::new(), self.entries());
        let new = self.patroller.markers_at(&[at], &mut edits).into_iter();
        let position = position.min(entries.len());
        entries.splice(position..position, new.map(|marker| (marker, PLAIN_STOP)));
        edits.extend(self.rerouted(entries));
        ChangeSet::new("Add stop", edits)
    }

    pub fn remove_stop(&self, position: usize) -> ChangeSet {
        let others = self.entries().into_iter().enumerate().filter(|(at, _)| *at != position);
        let edits = self.rerouted(others.map(|(_, entry)| entry).collect());

        let actor = Address::item(self.patroller.file, &self.patroller.actor.id);
        ChangeSet::new("Remove stop", edits).selecting(vec![actor])
    }
}

/// A list of stops as a file holds it, without the empty ones at its end.
fn written(mut stops: Vec<Value>) -> Option<Value> {
    while stops.pop_if(|stop| stop.fields().is_empty()).is_some() {}
    (!stops.is_empty()).then_some(Value::List(stops))
}

/// If `entry` is a marker of a patrol's route, makes the same change to the patrol's stops as is
/// made to its route. `change` gets the stops and the entry's position.
pub fn keep_stops_in_step(
    project: &Project,
    entry: &Address,
    change: impl FnOnce(&mut Vec<Value>, usize),
) -> Option<Edit> {
    let mut package = entry.clone();
    let (PathStep::Index(position), PathStep::Field(list)) =
        (package.path.steps.pop()?, package.path.steps.pop()?)
    else {
        return None;
    };
    let at = package.field(Package::STOPS);
    let mut stops = project.value_at(&at).filter(|_| list == Package::ROUTE)?.items().to_vec();
    stops.resize(stops.len().max(position + 1), value_of(&PLAIN_STOP));
    change(&mut stops, position);
    Some(Edit::Set { at, value: written(stops) })
}
