//! Offers a choice, keeps its options up to date, and takes the player's answer.

use greenroom_model::units::Ticks;

use super::Turn;
use super::actions::ActionUpdate;
use crate::handles::{ActionIx, OptionIx, SceneIx};
use crate::program::{ActionKind, Choice};
use crate::stage::Gaze;
use crate::state::{ActionOutcome, ActionState, ActiveAction, InstanceKey, RunKey, ShownOption};
use crate::{EvalError, Event, Offer};

const DONE: ActionUpdate = ActionUpdate::Done(ActionOutcome::Completed);

impl Turn<'_> {
    pub(super) fn update_choice(
        &mut self,
        key: RunKey,
        active: &mut ActiveAction,
        choice: &Choice,
    ) -> ActionUpdate {
        let (state, when) = (active.progress.state, &self.scene(key).actions[active.action].when);
        if state.is_offering() {
            return self.update_offer(key, active, choice);
        }
        match (state, self.run(key).picked) {
            _ if active.progress.left > Ticks::ZERO => ActionUpdate::Unchanged,
            (ActionState::Before, _) if self.has_lines_left(key, active.action) => {
                ActionUpdate::Unchanged
            }
            (ActionState::Before, _) if self.permits(when.as_ref(), key) => {
                active.progress.state = ActionState::Offering { limit: choice.limit };
                active.progress.left = choice.limit.unwrap_or_default();
                ActionUpdate::Changed
            }
            (ActionState::Before, _) => ActionUpdate::Done(ActionOutcome::PassedOver),
            // A pause has cut into the spoken option.
            (ActionState::Queued { .. }, Some(option)) => self.say_option(key, active, option),
            _ => DONE,
        }
    }

    /// Whether a line that the phase waits for, or that begins in it, has yet to be said.
    fn has_lines_left(&self, key: RunKey, choice: ActionIx) -> bool {
        let actions = &self.scene(key).actions;
        let phase = actions[choice].span.start();
        self.run(key).active.iter().map(|active| &actions[active.action]).any(|action| {
            matches!(action.kind, ActionKind::Dialogue { .. })
                && action.holds_phase
                && (action.span.start() == phase || action.span.end() == phase)
        })
    }

    fn update_offer(
        &mut self,
        key: RunKey,
        active: &mut ActiveAction,
        choice: &Choice,
    ) -> ActionUpdate {
        let shown = choice.options.iter().filter_map(|&option| {
            let available = self.is_available(key, option);
            let is_shown = available || self.scene(key).options[option].show_unavailable;
            is_shown.then_some(ShownOption { option, available })
        });
        let shown = Vec::from_iter(shown);
        if !shown.iter().any(|option| option.available) {
            return DONE;
        }
        if shown != self.run(key).shown {
            self.run_mut(key).shown = shown;
            if let Some(Offer { action, options, seconds_left: seconds, .. }) =
                self.state.offer(key, self.program)
            {
                self.emit_scene_event(key, |scene| Event::Choice {
                    scene,
                    action,
                    options,
                    seconds,
                });
            }
            return ActionUpdate::Changed;
        }
        if choice.limit.is_none() || active.progress.left > Ticks::ZERO {
            return ActionUpdate::Unchanged;
        }
        match choice.default.filter(|option| self.is_available(key, *option)) {
            Some(option) => self.pick(key, active, option, true),
            None => DONE,
        }
    }

    fn is_available(&mut self, key: RunKey, option: OptionIx) -> bool {
        let definition = &self.scene(key).options[option];
        !(definition.once && self.state.times_chosen.contains_key(&(key.scene, option)))
            && self.permits(definition.line.when.as_ref(), key)
    }

    /// Picks an option for the player, in each run of the scene that offers it.
    pub(super) fn choose(
        &mut self,
        scene: SceneIx,
        option: OptionIx,
        inside: Option<InstanceKey>,
    ) -> Result<(), EvalError> {
        let runs = self.evaluator().runs(scene, inside).filter(|(_, run)| run.is_choosing());
        let (keys, mut is_picked) = (Vec::from_iter(runs.map(|(key, _)| *key)), false);
        for &key in &keys {
            let action = self.scene(key).options[option].action;
            let is_offer =
                |own: &ActiveAction| own.action == action && own.progress.state.is_offering();
            let position = self.run(key).active.iter().position(is_offer);
            if let Some(position) = position.filter(|_| self.is_available(key, option)) {
                self.change_action(key, position, |turn, active| {
                    turn.pick(key, active, option, false)
                });
                is_picked = true;
            }
        }
        if is_picked {
            Ok(())
        } else {
            Err(self.not_on_offer(scene, option, keys.first().copied()))
        }
    }

    fn not_on_offer(
        &self,
        scene: SceneIx,
        option: OptionIx,
        choosing: Option<RunKey>,
    ) -> EvalError {
        let (id, options) =
            (self.program.names.scenes.id(scene), &self.program.scenes[scene].option_ids);
        let shown = choosing.into_iter().flat_map(|key| &self.run(key).shown);
        let others = shown.filter(|other| other.available && other.option != option);
        let others = Vec::from_iter(others.map(|other| format!("`{}`", options.id(other.option))));
        let instead = match others.is_empty() {
            true => "the scene offers no choice at this moment".to_owned(),
            false => format!("the scene offers {}", others.join(", ")),
        };
        EvalError::new(format!("`{id}.{}` is not on offer; {instead}", options.id(option)))
    }

    /// A spoken option is said before its `on_pick` runs, so that it has the words that were shown.
    fn pick(
        &mut self,
        key: RunKey,
        active: &mut ActiveAction,
        option: OptionIx,
        timed_out: bool,
    ) -> ActionUpdate {
        let (scene, run) = (self.scene(key), self.run_mut(key));
        (run.picked, run.shown) = (Some(option), Vec::new());
        let times = self.state.times_chosen.entry((key.scene, option)).or_default();
        *times = times.saturating_add(1);
        let (action, id) =
            (scene.action_ids.id(active.action).clone(), scene.option_ids.id(option).clone());
        let text = self.evaluator().fill_in(&scene.options[option].line.words);
        self.emit_scene_event(key, |scene| Event::Chosen {
            scene,
            action,
            option: id,
            text,
            timed_out,
        });
        self.queue_scene_fragment(key, &scene.options[option].on_pick);
        if scene.options[option].spoken { self.say_option(key, active, option) } else { DONE }
    }

    fn say_option(
        &mut self,
        key: RunKey,
        active: &mut ActiveAction,
        option: OptionIx,
    ) -> ActionUpdate {
        let scene = self.scene(key);
        let role = scene.actions[active.action].role;
        let Some(actor) = role.and_then(|role| self.run(key).cast[role]) else { return DONE };
        let line = &scene.options[option].line;
        self.say(key, active, actor, line, Gaze { at: None, face: false, emotion: line.emotion })
    }
}
