//! What each row of a screenplay stands for in the scene.

use std::collections::HashMap;
use std::fmt::Display;

use greenroom_model::definitions::Scene;
use greenroom_model::ids::LineId;

/// The part of an item that a row shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Line,
    Option,
    /// The time limit, the speaker and the condition of a choice.
    Choice,
    /// The name of a phase.
    Label,
    /// The statement at this position in an option's `on_pick` or a phase's `on_complete`.
    Command(usize),
    /// The `start_if` of a phase that only tests a condition.
    If,
    /// The phase that is reached when every test above it fails.
    Else,
    EndIf,
    /// The `next` of a phase or an option.
    Jump,
    /// Where the scene goes when this phase's test fails.
    JumpAfterIf,
    /// A phase that the text does not show. The row only holds its place among the others.
    Hidden,
}

/// The item of the scene that a row shows, and which part of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RowId {
    pub item: String,
    pub part: Part,
}

impl RowId {
    pub fn new(item: impl Display, part: Part) -> Self {
        Self { item: item.to_string(), part }
    }

    /// The item's id, if the row shows this part.
    pub fn of(&self, part: Part) -> Option<&str> {
        (self.part == part).then_some(self.item.as_str())
    }

    pub fn line(&self) -> Option<LineId> {
        self.of(Part::Line).map(LineId::from)
    }
}

/// The position of the phase that each phase, action and option is in, by its id.
pub fn phase_positions(scene: &Scene) -> HashMap<&str, usize> {
    let mut positions = HashMap::new();
    for (position, phase) in scene.phases.iter().enumerate() {
        let actions = phase.actions.iter().map(|action| action.id().as_str());
        let options = phase.choice().into_iter().flat_map(|choice| choice.options);
        let ids = actions.chain(options.map(|option| option.id.as_str()));
        positions.extend(ids.chain([phase.id.as_str()]).map(|id| (id, position)));
    }
    positions
}
