//! The game that is being played, and the system that steps it.

use std::time::Duration;

use bevy::prelude::*;
use greenroom_runtime::{
    Director, Error, Event, EventKind, Frame, Offer, Project, TICKS_PER_SECOND, Value,
};

use crate::actors::name_of;
use crate::loading::Source;
use crate::places::Locator;
use crate::stage::{StageState, StageView, WorldStage};
use crate::{ChoiceClosed, ChoiceOffered, GreenroomError, GreenroomEvent, Ids, ProjectAsset};

const TICK: Duration = Duration::from_nanos(1_000_000_000 / TICKS_PER_SECOND as u64);

/// The game that is being played. This resource exists once [`StartGame`](crate::StartGame) has
/// found its project loaded.
///
/// It dereferences to the runtime's [`Director`], which has `command`, `choose`, `offers`,
/// `journal`, `cast` and `start_quest`. The plugin steps the director by Bevy's virtual time.
#[derive(Resource, Deref, DerefMut)]
pub struct Greenroom {
    #[deref]
    pub(crate) director: Director,
    pub(crate) source: Source,
    stage: StageState,
    /// The offers that the game has been told of.
    announced: Vec<Offer>,
    since_step: Duration,
    has_stepped: bool,
}

impl Greenroom {
    pub(crate) fn new(director: Director, source: Source) -> Self {
        Self {
            director,
            source,
            stage: StageState::default(),
            announced: Vec::new(),
            since_step: Duration::ZERO,
            has_stepped: false,
        }
    }

    /// The project, in the game's language.
    pub fn project(&self) -> &Project {
        &self.source.project
    }

    /// The project's asset. Pass it to [`StartGame`](crate::StartGame) to load a save.
    pub fn handle(&self) -> &Handle<ProjectAsset> {
        &self.source.handle
    }

    /// Goes on in another of the project's languages, from the next frame.
    pub fn set_language(&mut self, language: impl Into<String>) {
        self.source.next_language = Some(language.into());
    }

    /// The value of an expression in the project's language, such as `stage(toll)`.
    pub fn ask(&self, expression: &str, world: &World) -> Result<Value, Error> {
        self.director.ask(expression, &self.view(world))
    }

    /// The id of the actor whom the player is talking to.
    pub fn talking_to(&self) -> Option<&str> {
        self.stage.talk.as_ref().map(|talk| talk.actor.as_str())
    }

    /// What the cutscene shows in this frame, if one is showing.
    pub fn frame(&self) -> Option<Frame> {
        self.director.frame(self.since_step.div_duration_f64(TICK))
    }

    /// Saves the director and its orders, for [`StartGame::with_save`](crate::StartGame::with_save).
    /// The game saves its own entities, and where they are.
    pub fn save(&self, world: &World) -> Vec<u8> {
        crate::save::write(self.view(world), &self.director.save())
    }

    pub(crate) fn view<'a>(&'a self, world: &'a World) -> StageView<'a> {
        StageView { locator: Locator { world, project: self.project() }, state: &self.stage }
    }

    pub(crate) fn with_stage<'a>(
        &'a mut self,
        world: &'a mut World,
    ) -> (&'a mut Director, WorldStage<'a>) {
        let stage = WorldStage { world, project: &self.source.project, state: &mut self.stage };
        (&mut self.director, stage)
    }

    /// Adds an actor to the director. One of the project's actors keeps its translated name.
    pub(crate) fn introduce(&mut self, id: &str, name: &str) -> Result<(), Error> {
        let is_games_own = self.project().actor_name(id).is_none();
        self.director.add_actor(id, if is_games_own { name } else { "" })
    }

    /// Tells the director of the actors that have come and gone.
    pub(crate) fn update_actors(&mut self, world: &mut World) {
        for id in std::mem::take(&mut world.resource_mut::<Ids>().changed_actors) {
            if let Some(entity) = world.resource::<Ids>().actor(&id) {
                if let Err(error) = self.introduce(&id, &name_of(world, entity)) {
                    world.write_message(GreenroomError::logged(error));
                }
            } else if self.project().actor_name(&id).is_none() {
                // This fails only for an actor that the director never had.
                _ = self.director.remove_actor(&id);
            }
        }
    }

    fn play_tick(&mut self, world: &mut World) {
        self.update_actors(world);
        let (director, mut stage) = self.with_stage(world);
        stage.advance();
        let events = director.step(&mut stage);
        self.announce(self.offers(), &events, world);
        for event in events {
            if let EventKind::Error { message, .. } = &event.kind {
                world.write_message(GreenroomError::logged(message));
            }
            world.write_message(GreenroomEvent(event));
        }
    }

    /// Writes a message for each choice that has been closed or offered since the last call.
    pub(crate) fn announce(&mut self, offers: Vec<Offer>, events: &[Event], world: &mut World) {
        // A choice that is answered and leads back to itself looks as if it had never gone.
        let is_answered = |offer: &Offer| {
            events.iter().any(|event| {
                matches!(&event.kind, EventKind::Chosen { scene, .. } if *scene == offer.scene)
            })
        };
        let is_same = |old: &Offer, new: &Offer| {
            (&old.scene, &old.action) == (&new.scene, &new.action) && !is_answered(old)
        };
        for old in &self.announced {
            if !offers.iter().any(|new| is_same(old, new)) {
                world.write_message(ChoiceClosed(old.clone()));
            }
        }
        for new in &offers {
            if !self.announced.iter().any(|old| is_same(old, new) && old.options == new.options) {
                world.write_message(ChoiceOffered(new.clone()));
            }
        }
        self.announced = offers;
    }
}

/// Steps the director once for each tick that has passed.
pub(crate) fn play(world: &mut World) {
    let Some(mut game) = world.get_resource_mut::<Greenroom>() else { return };
    game.bypass_change_detection().has_stepped = false;
    world.resource_scope(|world, mut game: Mut<Greenroom>| {
        game.bypass_change_detection().since_step += world.resource::<Time>().delta();
        while let Some(rest) = game.since_step.checked_sub(TICK) {
            (game.since_step, game.has_stepped) = (rest, true);
            game.play_tick(world);
        }
    });
}

/// A run condition that is true in each frame in which the director has stepped. By then, the
/// director has carried out every command and choice from earlier frames.
pub fn has_stepped(game: Option<Res<Greenroom>>) -> bool {
    game.is_some_and(|game| game.has_stepped)
}

/// A command that reports that the player has gone indoors or outdoors from the map with this id.
/// Queue it after changing the player's [`OnMap`](crate::OnMap). The scenes that are left behind respond.
#[derive(Clone, Debug)]
pub struct PlayerLeft(pub String);

impl Command for PlayerLeft {
    type Out = ();

    fn apply(self, world: &mut World) {
        world.try_resource_scope(|world, mut game: Mut<Greenroom>| {
            let (director, stage) = game.with_stage(world);
            if let Err(error) = director.player_left(&self.0, &stage) {
                world.write_message(GreenroomError::logged(error));
            }
        });
    }
}
