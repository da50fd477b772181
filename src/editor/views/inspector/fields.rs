//! Decides which fields of a record the Inspector shows, and in what order.

use greenroom_model::Kind;
use greenroom_model::definitions::{
    Action, ChoiceOption, Cutscene, Door, Line, Manifest, Phase, Scene, Stage, Task, Trigger,
};
use greenroom_model::document::{Node, Value};
use greenroom_model::schema::{self, Field, Form, Shape};
use greenroom_ops::triggers;

/// Fields that are shown only on request, unless they are filled in.
const RARE: [&str; 8] = [
    schema::NOTE,
    schema::EXTRA,
    Line::KEY,
    Line::RANDOM_GROUP,
    Cutscene::NAME_KEY,
    Cutscene::NAMESPACE,
    Cutscene::SCRIPT_NAMESPACE,
    Cutscene::FOREIGN_MARKERS,
];
/// Fields that stay under More even when they are filled in, because a typo would break players' saves.
const RISKY: [&str; 2] = [Manifest::PROJECT_ID, Manifest::RENAMES];
/// Fields that another view looks after, or that are not the user's to change.
const ELSEWHERE: &[&str] = &[
    schema::ID,
    Line::STATUS,
    Line::COMMENTS,
    Manifest::SETTINGS,
    Manifest::FORMAT,
    Manifest::VARIABLES,
    Scene::PHASES,
    Phase::ACTIONS,
    Cutscene::STAGING,
    Cutscene::TIMELINE,
];
/// Fields that an item's summary shows even while they are empty.
const ALWAYS_IN_SUMMARY: [&str; 8] = [
    Line::WHEN,
    Stage::ON_SET,
    Stage::JOURNAL,
    Stage::ENDING,
    Task::HOURS,
    ChoiceOption::ON_PICK,
    ChoiceOption::NEXT,
    Trigger::WHO,
];

/// How many of a record's fields the Inspector shows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Full,
    /// Only the required and the written fields, for an item that is shown in its parent's list.
    Summary,
}

/// Whether the item is known by what it does or by its words, and so seldom has a name.
pub fn is_nameless(form: &Form) -> bool {
    matches!(
        form.item_kind(),
        Some(Kind::Action | Kind::Line | Kind::Step | Kind::Option | Kind::Function)
    )
}

/// The fields that are shown at once, and those that are shown on request.
pub fn usual_and_rare(
    form: &'static Form,
    node: Option<Node<'_>>,
    detail: Detail,
) -> (Vec<&'static Field>, Vec<&'static Field>) {
    let is_written = |field: &Field| node.is_some_and(|node| node.field(field.name).is_some());
    let is_rare = |field: &Field| match field.name {
        schema::NAME => is_nameless(form),
        // Completion shows a function's note.
        schema::NOTE if form.item_kind() == Some(Kind::Function) => false,
        name => RARE.contains(&name),
    };
    let mut fields = Vec::from_iter(form.fields.iter().filter(|field| {
        !ELSEWHERE.contains(&field.name) && (is_written(field) || matters(form, node, field))
    }));
    fields.sort_by_key(|field| {
        let holds_items =
            matches!((field.shape)(), Shape::List(item) if item().item_kind().is_some());
        (field.name != Line::TEXT, holds_items)
    });
    fields.into_iter().partition(|field| {
        let is_usual = match detail {
            Detail::Full => !is_rare(field),
            Detail::Summary => field.is_required() || ALWAYS_IN_SUMMARY.contains(&field.name),
        };
        (is_usual || is_written(field)) && !RISKY.contains(&field.name)
    })
}

/// Whether a field can have an effect, given the record's other fields.
fn matters(form: &Form, node: Option<Node<'_>>, field: &Field) -> bool {
    let other = |name| node.and_then(|node| node.field(name));
    match (form.item_kind(), field.name) {
        (Some(Kind::Trigger), Trigger::WHO) => {
            other(Trigger::ON).is_some_and(|event| triggers::has_an_actor(event.name()))
        }
        (Some(Kind::Door), Door::WIDTH) => other(Door::TO).is_none(),
        (Some(Kind::Action), Action::DEFAULT) => other(Action::SECONDS).is_some(),
        (Some(Kind::Action), Action::THROUGH | Action::BACKGROUND) => {
            form.name != Action::CHOICE_FORM.name
        }
        (
            Some(Kind::Option),
            ChoiceOption::SECONDS | ChoiceOption::AUDIO | ChoiceOption::EMOTION,
        ) => other(ChoiceOption::SPOKEN).is_some_and(|spoken| spoken.value() == Value::Flag(true)),
        _ => true,
    }
}
