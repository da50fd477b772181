//! Moves the action of a row that has gone to another place in the script.

use greenroom_model::Edit;
use greenroom_model::definitions::{Action, Phase, Scene};
use greenroom_model::document::{Path, Value};

use super::{EditBuilder, SceneLine, Source, optional_field, text};

impl EditBuilder<'_> {
    /// Moves an action, and returns the id of its phase. If all the actions of a phase move, the
    /// phase moves with them.
    pub(in crate::script::scene_edits) fn move_action(
        &mut self,
        own: &SceneLine,
        below: Option<&SceneLine>,
    ) -> String {
        let (home, item) = (&self.scene.phases[own.phase], self.item(&own.line.id));
        let id = home.id.to_string();
        let is_spanned = self
            .scene
            .spans()
            .any(|(_, span)| span.contains(&own.phase) && span.start() != span.end());
        let is_all = home.actions.iter().all(|it| self.phases.moving.contains(it.id().as_str()));
        let is_among_others = below.is_some_and(|next| self.is_above(&self.phase_of(next)));
        let key = (self.file.path().clone(), id.clone());
        if let Some(from) = self.phases.position(&id)
            && is_all
            && !is_spanned
            && !is_among_others
            && !self.phases.copies.contains_key(&key)
        {
            let to = self.usual_position(below);
            let (list, before) =
                (Path::root().field(Scene::PHASES), self.phases.order.get(to).cloned());
            self.edits.push(Edit::Move { item: self.item(&id), list, before });
            self.phases.order.remove(from);
            self.phases.order.insert(to - usize::from(to > from), id.clone());
            self.phases.copies.insert(key, id.clone());
            return id;
        }
        let next_at_home = below.filter(|next| next.phase == own.phase);
        let (phase, before) = if next_at_home.is_some() || (self.is_above(&id) && !is_among_others)
        {
            (id, next_at_home.map(|next| next.action.to_string()))
        } else {
            let when = own.line.when.as_ref().map(|when| when.as_str());
            let (source, mut line) = (
                Source::Phase { file: self.file, phase: home, is_whole: false },
                optional_field(Action::WHEN, when),
            );
            let place = self.phase_for_row(below, &source, own.line.text.as_str(), &mut line);
            let new = text(&line, Action::WHEN);
            self.set_if(new != when, &own.line.id, Action::WHEN, new.map(Value::from));
            self.edits.push(Edit::unset(item.field(Action::THROUGH)));
            place
        };
        self.edits.push(Edit::Move {
            item,
            list: Path::item(&phase).field(Phase::ACTIONS),
            before,
        });
        phase
    }
}
