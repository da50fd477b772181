//! Answers from the cast whether somebody is a certain alias.

use greenroom_model::definitions::Actor;

use super::aliases::origin;
use super::conditions::ConditionContext;
use super::records::{Condition, FormKey, RunOn};
use super::scenes::SceneTranslator;

impl SceneTranslator<'_, '_> {
    /// The answer to a `GetIsAliasRef`. `None` if the mod does not say who is asked about, or who
    /// fills the alias.
    pub fn is_alias(&mut self, condition: &Condition, context: ConditionContext) -> Option<bool> {
        let wanted = condition.number(0, "ReferenceAliasIndex");
        let source = self.importer.source;
        let subject = match &condition.run_on {
            RunOn::Subject => context.speaker?,
            RunOn::Alias(number) => *number,
            RunOn::Reference(player) if player.is_player() => {
                source.quests.get(&self.quest)?;
                return Some(self.alias(wanted).actor == Actor::PLAYER);
            }
            RunOn::Reference(reference) => match self.alias_filled_by(reference) {
                Some(number) => number,
                None => {
                    // An alias may name a unique character, whose reference has another key.
                    let alias = origin(source, &self.quest, wanted)?;
                    let fill =
                        alias.fill.as_ref().filter(|it| alias.is_forced || it.is_player())?;
                    return Some(fill == reference);
                }
            },
            RunOn::Other(_) => return None,
        };
        Some(subject == wanted || self.alias(subject).actor == self.alias(wanted).actor)
    }

    /// The first alias of the scene's quest that a reference fills.
    pub fn alias_filled_by(&self, reference: &FormKey) -> Option<i64> {
        self.importer.source.quests.get(&self.quest)?.filled_by.get(reference).copied()
    }
}
