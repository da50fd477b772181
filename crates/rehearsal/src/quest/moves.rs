//! The things that the player or the game can do in one state of the story.

use std::cell::OnceCell;
use std::sync::Arc;

use greenroom_director::handles::{ActorIx, DoorIx, MarkerIx, RegionIx, SceneIx};
use greenroom_director::stage::{Package, Place};
use greenroom_director::{Reason, SceneReport, SceneState};
use greenroom_model::definitions::{Reaction, Role, Scene};
use greenroom_model::{FileKind, Kind, Project};
use greenroom_world::{Simulation, World};

use super::facts::{FactKind, WorldQuestion};
use super::game_moves::GameAction;
use super::outline::{Cause, Id};
use super::outlook::{Outlook, is_in_conversation, watched_scenes};
use super::reading::Reading;
use super::slice::Slice;
use super::travel::is_inside;
use crate::rehearse::places::{landmark, within};

/// How far the player goes to be out of an actor's sight and mind, in metres.
const OUT_OF_SIGHT: f64 = 80.0;

/// One thing that the player or the game does.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Move {
    /// The run begins, after the game has done these things.
    Begin(Arc<[GameAction]>),
    Wait,
    WaitUntil(f64),
    Choose(SceneIx, Id),
    Talk(ActorIx),
    /// The player stops talking, and so ends this conversation.
    EndTalk(Option<SceneIx>),
    Use(MarkerIx),
    Unlock(DoorIx),
    Enter(RegionIx),
    Leave(RegionIx),
    Go(Arc<Errand>),
    Kill(ActorIx),
    /// The player has a short fight with an actor, during this scene.
    Fight(ActorIx, Option<SceneIx>),
    EndFight(ActorIx),
    Distract(ActorIx),
    Game(Arc<GameAction>),
}

/// Where the player goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Errand {
    To(Place),
    Into(RegionIx),
    /// The player goes more than this many metres from a place.
    AwayFrom(Place, f64),
    InFrontOf(ActorIx),
    /// The player goes through a door to this marker, and leaves this scene behind.
    Out(MarkerIx, SceneIx),
    /// The player goes through a door to this marker, from which no way leads back.
    OneWay(MarkerIx),
}

impl Move {
    /// What the move adds to the length of a playthrough.
    pub fn cost(&self) -> u32 {
        match self {
            Self::Wait => 1,
            Self::Begin(actions) => 1 + 110 * actions.len() as u32,
            Self::Game(_) => 110,
            Self::Kill(_) | Self::Fight(..) => 101,
            _ => 100,
        }
    }
}

/// Lists the moves of one state.
pub(super) struct MoveFinder<'a> {
    pub slice: &'a Slice<'a>,
    pub project: &'a Project,
    pub outlook: &'a Outlook,
    pub simulation: &'a Simulation,
    world: &'a World,
    /// The same run a tick later. An actor takes up a package only then.
    later: OnceCell<Simulation>,
    moves: Vec<Move>,
}

impl<'a> MoveFinder<'a> {
    pub fn new(
        slice: &'a Slice<'a>,
        project: &'a Project,
        outlook: &'a Outlook,
        simulation: &'a Simulation,
    ) -> Self {
        let (world, later) = (simulation.world(), OnceCell::new());
        Self { slice, project, outlook, simulation, world, later, moves: Vec::new() }
    }

    pub fn moves(mut self) -> Vec<Move> {
        let (slice, outlook) = (self.slice, self.outlook);
        let scenes = watched_scenes(slice, self.simulation);
        self.add(Move::Wait);
        scenes.iter().for_each(|report| self.add_options(report));
        for action in Vec::from_iter(outlook.near.iter().flat_map(|fact| self.changes_of(*fact))) {
            self.add(Move::Game(action.into()));
        }
        let is_in_control = self.simulation.director().showing().is_none()
            && self.world.player().is_none_or(|(_, body)| body.is_active());
        for event in &outlook.events {
            self.add_event(&slice.events[*event].1, is_in_control);
        }
        if !is_in_control {
            return self.moves;
        }
        let hour = self.world.clock().hour();
        let next_hour = outlook.hours.iter().find(|own| **own > hour).or(outlook.hours.first());
        self.moves.extend(next_hour.map(|hour| Move::WaitUntil(*hour)));
        if self.world.talking().is_some() {
            self.add(Move::EndTalk(
                self.simulation.director().conversation().map(|(_, scene)| scene),
            ));
        }
        if self.world.player().is_some() {
            slice.near_questions(outlook).for_each(|(_, question)| self.add_for_question(question));
            scenes.iter().for_each(|report| self.add_for_scene(report));
        }
        self.add_one_way_doors();
        self.add_for_lives();
        self.moves
    }

    fn add(&mut self, new: Move) {
        if !self.moves.contains(&new) {
            self.moves.push(new);
        }
    }

    fn go(&mut self, errand: Errand) {
        self.add(Move::Go(errand.into()));
    }

    fn is_active(&self, actor: ActorIx) -> bool {
        self.world.body(actor).is_some_and(|body| body.is_active())
    }

    /// Of the options that lead to the same steps, only the first is tried.
    fn add_options(&mut self, report: &SceneReport<'_>) {
        let (plan, mut tried) = (self.slice.scene(report.scene()), Vec::new());
        for id in report.available_options() {
            let option = plan.and_then(|plan| plan.options.get(id));
            let next = option.map(|option| &self.slice.nodes[option.node].then);
            if option.is_none_or(|option| !option.is_idle && !tried.contains(&next)) {
                tried.push(next);
                self.add(Move::Choose(report.scene(), id.clone()));
            }
        }
    }

    fn add_event(&mut self, cause: &Cause, is_in_control: bool) {
        let names = &self.simulation.director().program().names;
        let can_walk = is_in_control && self.world.player().is_some();
        let game = |action: GameAction| Some(Move::Game(action.into()));
        let new = match cause {
            Cause::World => None,
            Cause::Talk(actor) => names
                .actors
                .find(actor)
                .filter(|it| is_in_control && self.is_active(*it))
                .map(Move::Talk),
            Cause::Use(marker) => names.markers.find(marker).filter(|_| can_walk).map(Move::Use),
            Cause::Unlock(door) => names
                .doors
                .find(door)
                .filter(|door| can_walk && self.world.static_world().is_locked(*door))
                .map(Move::Unlock),
            Cause::Cross(region) => names.regions.find(region).filter(|_| can_walk).map(|region| {
                if is_inside(region, self.world) {
                    Move::Leave(region)
                } else {
                    Move::Enter(region)
                }
            }),
            Cause::Signal(name) => game(GameAction::Signal(name.clone())),
            Cause::StartQuest(quest) => game(GameAction::StartQuest(quest.clone())),
            Cause::Meeting(meeting) => game(GameAction::Meeting(meeting.clone())),
        };
        new.into_iter().for_each(|new| self.add(new));
    }

    /// The place that an actor leads the player to, or `Some(None)` if it only goes by where the
    /// player is.
    fn use_for_player(&self, actor: ActorIx) -> Option<Option<Place>> {
        let later = || {
            let mut later = self.simulation.clone();
            later.step([], &mut Vec::new());
            later
        };
        let has_packages = self.slice.scenes.iter().any(|scene| scene.has_packages);
        let world = if has_packages { self.later.get_or_init(later).world() } else { self.world };
        let (package, _) = world.body(actor)?.package()?;
        let destination = if let Package::Escort { to, .. } = *package { Some(to) } else { None };
        (package.other_actor()? == self.world.player()?.0).then_some(destination)
    }

    fn add_for_question(&mut self, question: &WorldQuestion) {
        let names = &self.simulation.director().program().names;
        let actors = Vec::from_iter(question.actors.iter().filter_map(|id| names.actors.find(id)));
        for &actor in &actors {
            if self.is_active(actor) && (question.is_about_fights || question.is_subtle) {
                self.add(Move::Fight(actor, None));
            }
            if self.is_active(actor) && question.is_subtle {
                self.go(Errand::InFrontOf(actor));
                self.go(Errand::AwayFrom(Place::Actor(actor), OUT_OF_SIGHT));
                self.add(Move::Distract(actor));
            }
        }
        let has_follower = question.has_follower
            || actors.iter().any(|actor| self.use_for_player(*actor).is_some());
        if !question.names_player && !has_follower {
            return;
        }
        let mut places = Vec::from_iter(actors.iter().copied().map(Place::Actor));
        places
            .extend(question.points.iter().map(|at| Place::Point { map: None, at: (*at).into() }));
        for place in &question.places {
            if let (Kind::Region, Some(region)) = (place.kind, names.regions.find(&place.id)) {
                self.go(Errand::Into(region));
                self.moves.extend(is_inside(region, self.world).then_some(Move::Leave(region)));
                let centre = within(region, self.world).filter(|_| has_follower);
                centre
                    .into_iter()
                    .for_each(|spot| self.go(Errand::AwayFrom(spot.into(), OUT_OF_SIGHT)));
            } else if place.kind == Kind::File(FileKind::Map) {
                let here = self.world.player().map(|(_, body)| body.spot.map);
                let wanted = names.maps.find(&place.id).filter(|map| Some(*map) != here);
                let exits = here.into_iter().flat_map(|map| self.world.static_world().exits(map));
                match wanted {
                    Some(map) => places.extend(landmark(map, self.world)),
                    None => places.extend(exits.map(|(marker, _)| Place::Marker(marker))),
                }
            } else {
                places.extend(names.markers.find(&place.id).map(Place::Marker));
            }
        }
        for place in places {
            self.go(Errand::To(place));
            question.distances.iter().for_each(|metres| self.go(Errand::AwayFrom(place, *metres)));
        }
    }

    /// Adds the moves that help a scene along, and those that cut it short.
    fn add_for_scene(&mut self, report: &SceneReport<'_>) {
        let (director, scene) = (self.simulation.director(), report.scene());
        let Some((player, body)) = self.world.player() else { return };
        let pause = if let SceneState::Paused(cause) = report.state() { Some(cause) } else { None };
        let others =
            Vec::from_iter(report.cast().filter(|it| *it != player && self.is_active(*it)));
        for &actor in others.iter().filter(|_| report.state().is_active()) {
            match pause.map(|cause| cause.reason) {
                Some(Reason::PlayerLeft) => self.go(Errand::To(Place::Actor(actor))),
                Some(Reason::Alert) => self.go(Errand::AwayFrom(Place::Actor(actor), OUT_OF_SIGHT)),
                _ => {}
            }
            if let Some(destination) = self.use_for_player(actor) {
                self.go(Errand::To(destination.unwrap_or(Place::Actor(actor))));
            }
            if self.world.opponent(actor).is_some() {
                self.add(Move::EndFight(actor));
            }
        }
        let Some(plan) = self.slice.scene(scene).filter(|_| report.state().is_active()) else {
            return;
        };
        let role = |actor: &ActorIx| director.role_of(*actor).map(|own| own.role);
        let ends_in_a_fight = |role: &Role| {
            [role.on_combat, role.on_observe_combat, role.on_alert].contains(&Reaction::End)
        };
        if report.cast().any(|actor| role(&actor).is_some_and(ends_in_a_fight)) {
            let weakest = others
                .iter()
                .find(|actor| role(actor).is_some_and(|it| it.on_combat == Reaction::End));
            let bystander = || {
                self.world
                    .unshrunk()
                    .find(|(it, own)| *it != player && own.is_active())
                    .map(|(it, _)| it)
            };
            let victim = weakest.or(others.first()).copied().or_else(bystander);
            self.moves.extend(victim.map(|victim| Move::Fight(victim, Some(scene))));
        }
        if is_in_conversation(self.simulation)
            && director.conversation().is_some_and(|it| it.1 == scene)
        {
            return;
        }
        let is_touchy =
            |actor: &&ActorIx| role(actor).is_some_and(|it| it.on_dialogue == Reaction::End);
        others.iter().find(is_touchy).into_iter().for_each(|actor| self.add(Move::Talk(*actor)));
        let definition = self.project.definition::<Scene>(&plan.id);
        if definition.is_some_and(|own| own.on_player_left == Reaction::End) && !others.is_empty() {
            let exits =
                self.world.static_world().exits(body.spot.map).filter(|(_, is_alike)| !is_alike);
            exits.take(2).for_each(|(marker, _)| self.go(Errand::Out(marker, scene)));
        }
    }

    fn add_one_way_doors(&mut self) {
        let Some((player, body)) = self.world.player() else { return };
        let is_own_area = |fact: &usize| matches!(self.slice.readings[*fact], Reading::Area(actor, _) if actor == player);
        if !self.outlook.near.iter().any(is_own_area) {
            return;
        }
        let layout = self.world.static_world();
        for (marker, _) in layout.exits(body.spot.map) {
            let beyond = self.world.locate(Place::Marker(marker), body.spot.map);
            if beyond.is_some_and(|spot| !layout.has_path(spot, body.spot)) {
                self.go(Errand::OneWay(marker));
            }
        }
    }

    /// An actor is killed only shortly before that can matter. An earlier death changes nothing more.
    fn add_for_lives(&mut self) {
        for fact in self.outlook.near.iter().copied() {
            let actor = self.slice.actor_of_life(fact, self.simulation);
            let Some(actor) = actor.filter(|actor| self.is_active(*actor)) else { continue };
            if self.world.opponent(actor).is_some() {
                self.add(Move::EndFight(actor));
            }
            if matches!(self.slice.facts[fact].kind, FactKind::Dead { can_be_killed: true, .. }) {
                self.add(Move::Kill(actor));
            }
        }
    }
}
