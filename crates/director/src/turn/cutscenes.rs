//! Starts a cutscene, keeps the stage in step with its frames, and ends it.

use greenroom_model::definitions::Emotion;
use greenroom_model::units::Ticks;

use super::fragments::Origin;
use super::{Request, Turn};
use crate::cutscene::{CutsceneSetup, InitialPose, Pose};
use crate::evaluate::Context;
use crate::handles::{ActorIx, CutsceneIx, SceneIx};
use crate::program::{Caption, Cutscene, CutsceneEvent, Dependency, Timed};
use crate::stage::{Answer, Directive, Gaze, Order, Query};
use crate::state::{ActionOutcome, ActionState, ShowingCutscene};
use crate::{EvalError, Event};

impl Turn<'_> {
    /// Whether a new cutscene must wait, because another is showing or is waiting already.
    pub(super) fn must_cutscene_wait(&self) -> bool {
        self.state.showing.is_some() || !self.state.waiting_cutscenes.is_empty()
    }

    /// A cutscene waits only once, however often it is asked for meanwhile.
    pub(super) fn keep_cutscene_waiting(&mut self, cutscene: CutsceneIx, by: Option<SceneIx>) {
        let waiting = &mut self.state.waiting_cutscenes;
        if waiting.iter().all(|(other, _)| *other != cutscene) {
            waiting.push_back((cutscene, by));
        }
    }

    /// Starts the cutscene that has waited longest if none is showing, and says whether it did.
    pub(super) fn play_waiting_cutscene(&mut self) -> bool {
        let is_free = self.state.showing.is_none();
        let Some((cutscene, by)) = self.state.waiting_cutscenes.pop_front_if(|_| is_free) else {
            return false;
        };
        self.current_scene = by;
        self.request(Request::PlayCutscene { cutscene, may_wait: false }, "play_cutscene", None);
        true
    }

    pub(super) fn play_cutscene(&mut self, cutscene: CutsceneIx) -> Result<(), EvalError> {
        let id = self.program.names.cutscenes.id(cutscene).clone();
        let setup = self.setup(&self.program.cutscenes[cutscene]).map_err(|obstacle| {
            EvalError::new(format!("the cutscene `{id}` cannot start, since {obstacle}"))
        })?;
        self.state.changes.insert(Dependency::Cutscene(cutscene));
        self.emit(Event::CutsceneStarted { cutscene: id }, None);
        let cast = self.program.cutscenes[cutscene].cast.iter().map(|role| role.actor).collect();
        self.state.showing = Some(ShowingCutscene {
            cutscene,
            by: self.current_scene,
            setup: setup.into(),
            tick: Ticks::ZERO,
            next_event_at: Ticks::ZERO,
            ticket: self.stage.order(Order::Cutscene { cutscene, cast }),
            sounds: Vec::new(),
        });
        self.advance_cutscene();
        Ok(())
    }

    fn setup(&self, cutscene: &Cutscene) -> Result<CutsceneSetup, EvalError> {
        let names = &self.program.names;
        if let Some(other) = &self.state.showing {
            return Err(EvalError::new(format!(
                "`{}` is showing",
                names.cutscenes.id(other.cutscene)
            )));
        }
        if !cutscene.is_playable {
            return Err(EvalError::new("it or one of its maps has errors"));
        }
        let initial = |actor| {
            let situation = self.evaluator().situation(actor);
            let fault = match self.pose_of(actor)? {
                None => "has not been spawned, or its map has errors",
                Some(_) if situation.dead => "is dead",
                Some(_) if situation.disabled && !cutscene.has_show_step(actor) => "is disabled",
                Some(pose) => return Ok(InitialPose { pose, visible: !situation.disabled }),
            };
            Err(EvalError::new(format!("`{}` {fault}", names.actors.id(actor))))
        };
        let placed = cutscene.markers().into_iter().filter_map(|marker| {
            let pose = Pose::from_public(&self.stage.marker(marker)?, names);
            Some(pose.map(|pose| (marker, pose)))
        });
        Ok(CutsceneSetup {
            markers: placed.collect::<Result<_, _>>()?,
            cast: cutscene.cast.iter().map(|role| initial(role.actor)).collect::<Result<_, _>>()?,
            player: self.program.player.map_or(Ok(None), |player| self.pose_of(player))?,
            variables: self
                .state
                .variables
                .iter()
                .map(|value| value.to_portable(self.program))
                .collect(),
            ways: Default::default(),
        })
    }

    pub(super) fn pose_of(&self, actor: ActorIx) -> Result<Option<Pose>, EvalError> {
        let names = &self.program.names;
        let Answer::Pose(Some(pose)) = Query::Pose { actor }.ask(self.stage, names)? else {
            return Ok(None);
        };
        Pose::from_public(&pose, names).map(Some)
    }

    /// Does nothing if no cutscene is showing, or if it cannot be skipped.
    pub(super) fn skip_cutscene(&mut self) -> Result<(), EvalError> {
        let cutscenes = &self.program.cutscenes;
        let skipped = self.state.showing.take_if(|own| cutscenes[own.cutscene].is_skippable);
        if let Some(mut showing) = skipped {
            showing.tick = cutscenes[showing.cutscene].duration;
            self.play_tick(&mut showing, |event| {
                matches!(event, CutsceneEvent::Show(..) | CutsceneEvent::Signal(_))
            });
            self.end_cutscene(showing, true);
        }
        Ok(())
    }

    /// Brings the stage up to the tick that is showing.
    pub(super) fn advance_cutscene(&mut self) {
        let Some(mut showing) = self.state.showing.take() else { return };
        self.play_tick(&mut showing, |_| true);
        if showing.tick < self.program.cutscenes[showing.cutscene].duration {
            self.state.showing = Some(showing);
        } else {
            self.end_cutscene(showing, false);
        }
    }

    /// Plays the events that are due and `wanted`, and poses the cast.
    fn play_tick(&mut self, showing: &mut ShowingCutscene, wanted: fn(&CutsceneEvent) -> bool) {
        let (cutscene, tick) = (&self.program.cutscenes[showing.cutscene], showing.tick);
        for (ticket, _) in showing.sounds.extract_if(.., |(_, until)| *until <= tick) {
            self.stage.release(ticket);
        }
        let since = std::mem::replace(&mut showing.next_event_at, tick + Ticks::ONE);
        let ahead =
            &cutscene.events[cutscene.events.partition_point(|event| event.span.start < since)..];
        let due = ahead.iter().take_while(|event| event.span.start <= tick);
        due.filter(|event| wanted(&event.what)).for_each(|event| self.play_event(event, showing));
        for figure in cutscene.figures(&showing.setup, tick.0.into()) {
            self.direct(&Directive::Portray { figure }, showing);
        }
    }

    fn direct(&mut self, directive: &Directive, showing: &ShowingCutscene) {
        if let Err(error) = self.perform(directive, showing.by) {
            self.report_once(error.during("cutscene"));
        }
    }

    fn play_event(
        &mut self,
        Timed { span, what }: &Timed<CutsceneEvent>,
        showing: &mut ShowingCutscene,
    ) {
        let order = match what {
            &CutsceneEvent::Show(actor, visible) => {
                return self.direct(&Directive::SetEnabled { actor, enabled: visible }, showing);
            }
            CutsceneEvent::Signal(name) => {
                return self.emit_signal(name.clone(), Vec::new(), None);
            }
            CutsceneEvent::Sound(audio) => Some(Order::Sound { audio: audio.clone(), at: None }),
            CutsceneEvent::Subtitle(caption) => {
                self.subtitle(caption, span.end - span.start, showing)
            }
        };
        showing.sounds.extend(order.map(|order| (self.stage.order(order), span.end)));
    }

    /// Announces a subtitle, and returns the order that voices it.
    fn subtitle(
        &mut self,
        caption: &Caption,
        length: Ticks,
        showing: &ShowingCutscene,
    ) -> Option<Order> {
        let (names, text) = (&self.program.names, showing.setup.fill_in(&caption.words));
        let event = Event::Subtitle {
            cutscene: names.cutscenes.id(showing.cutscene).clone(),
            text: text.clone(),
            actor: caption.speaker.map(|actor| names.actors.id(actor).clone()),
        };
        self.emit(event, None);
        let (audio, gaze) =
            (caption.audio.clone(), Gaze { at: None, face: false, emotion: Emotion::Neutral });
        match caption.speaker {
            Some(actor) => Some(Order::Say {
                actor,
                text,
                seconds: length.seconds(),
                audio,
                gaze,
                key: caption.key.clone(),
                name: self.evaluator().speaker_name(actor, None),
                emotion: gaze.emotion,
                extra: caption.extra.clone(),
            }),
            None => audio.map(|audio| Order::Sound { audio, at: None }),
        }
    }

    fn end_cutscene(&mut self, showing: ShowingCutscene, skipped: bool) {
        let ShowingCutscene { cutscene, by, ticket, sounds, .. } = showing;
        let tickets = sounds.into_iter().map(|(ticket, _)| ticket).chain([ticket]);
        tickets.for_each(|ticket| self.stage.release(ticket));
        self.state.changes.insert(Dependency::Cutscene(cutscene));
        let id = self.program.names.cutscenes.id(cutscene).clone();
        self.emit(Event::CutsceneEnded { cutscene: id, skipped }, None);
        self.complete_showing_actions();
        let context = Context::outside(self.state.stream.dice());
        let other = std::mem::replace(&mut self.current_scene, by);
        self.queue_fragment(&self.program.cutscenes[cutscene].on_end, context, Origin::Project);
        self.current_scene = other;
    }

    /// Completes the actions that have waited for the end of their cutscene.
    pub(super) fn complete_showing_actions(&mut self) {
        for key in self.state.live.clone() {
            let mut active = self.run(key).active.iter();
            if let Some(own) =
                active.find(|own| matches!(own.progress.state, ActionState::Showing { .. }))
            {
                let action = own.action;
                self.end_actions(key, ActionOutcome::Completed, |other| other == action);
            }
        }
    }
}
