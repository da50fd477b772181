//! Barks, the short lines that characters call out. The stage decides when, and the project has the
//! words.

use std::sync::Arc;

use greenroom_model::units::Ticks;

use crate::evaluate::Context;
use crate::handles::CharacterIx;
use crate::program::Line;
use crate::{CommentKind, Dice, Director, Entry, Host, Recording};

/// The occasion for a bark, which is also its key among a character's barks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Comment {
    pub kind: CommentKind,
    /// The actor is on its guard already, and so uses other words.
    pub again: bool,
}

/// A bark that has been chosen, with its variables filled in.
#[derive(Clone, Debug, PartialEq)]
pub struct Bark {
    pub text: Arc<str>,
    pub length: Ticks,
    pub recordings: Vec<Recording>,
}

impl Comment {
    pub const WARNING: Self = Self::first(CommentKind::Warning);
    pub const HEARD: Self = Self::first(CommentKind::BaitHeard);
    pub const HEARD_AGAIN: Self = Self { again: true, ..Self::HEARD };
    pub const SEEN: Self = Self::first(CommentKind::BaitSee);
    pub const FOUND: Self = Self::first(CommentKind::BaitFound);
    pub const HIT: Self = Self::first(CommentKind::BaitHitted);
    pub const GROWL: Self = Self::first(CommentKind::Growl);

    /// Each comment, its key in a character's `barks`, and its default words.
    const ALL: [(Self, &str, &str); 7] = [
        (Self::WARNING, "warning", "Is someone there?"),
        (Self::HEARD, "bait_heard", "I heard something."),
        (Self::HEARD_AGAIN, "bait_heard_again", "There it is again."),
        (Self::SEEN, "bait_see", "Somebody threw that!"),
        (Self::FOUND, "bait_found", "A can. How did that get here?"),
        (Self::HIT, "bait_hitted", "Ow! Show yourself!"),
        (Self::GROWL, "growl", "Grrr."),
    ];

    const fn first(kind: CommentKind) -> Self {
        Self { kind, again: false }
    }

    pub(crate) fn keyed(key: &str) -> Option<Self> {
        Self::ALL.iter().find(|(_, own, _)| *own == key).map(|(comment, ..)| *comment)
    }

    fn built_in(self) -> &'static str {
        Self::ALL.iter().find(|(comment, ..)| *comment == self).map_or("", |(.., text)| text)
    }
}

impl Director {
    /// Picks one of the character's barks whose condition is true, with its follow-up lines.
    /// Without one, a person says the default words and a beast growls.
    pub fn bark(
        &mut self,
        character: Option<CharacterIx>,
        comment: Comment,
        dice: Dice,
        stage: &dyn Host,
        trace: &mut Vec<Entry>,
    ) -> Bark {
        let (evaluator, context) = (self.evaluator(stage), Context::outside(dice));
        let pace = &self.program.settings.speech;
        let mut errors = Vec::new();
        let mut permits = |line: &Line| {
            line.when.as_ref().is_none_or(|when| {
                let value = evaluator.value(&when.expression, &context);
                value.map_err(|error| errors.push(error)).is_ok_and(|value| value.is_true())
            })
        };
        let (mut texts, mut length, mut recordings) = (Vec::new(), Ticks::ZERO, Vec::new());
        if let Some(speech) = character.and_then(|own| self.program.barks.get(&(own, comment))) {
            let open: Vec<_> =
                speech.variants().filter(|lines| permits(&speech.lines[lines.start])).collect();
            let mut lines = dice.pick(&open).cloned().unwrap_or_default();
            while let Some(line) = speech.next_line(&mut lines, &mut permits) {
                let text = texts.push_mut(evaluator.fill_in(&line.words));
                recordings.extend(
                    line.audio.clone().map(|audio| Recording { audio, delay: length.seconds() }),
                );
                length += line.length.unwrap_or_else(|| pace.length_of(text).ticks());
                lines.start += 1;
            }
        }
        if texts.is_empty() {
            let is_beast = character.is_some_and(|own| self.program.beasts.contains(&own));
            let text = if is_beast { Comment::GROWL } else { comment }.built_in();
            texts.push(text.into());
            length = pace.length_of(text).ticks();
        }
        errors.into_iter().for_each(|error| self.report_once(error, trace));
        Bark { text: texts.join(" ").into(), length, recordings }
    }
}
