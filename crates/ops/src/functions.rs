//! The edits to the game's own questions and commands.

use greenroom_model::definitions::{Actor, Function, Manifest, Parameter, ValueType};
use greenroom_model::document::{PathStep, Value};
use greenroom_model::schema::{Form, ID, value_of};
use greenroom_model::{Address, Edit, FilePath, Kind, Project, ids};

use crate::{ChangeSet, IdAllocator, IdSuffixes, code, new_item};

/// What a new parameter is called.
const NEW_PARAMETER: &str = "value";

/// Adds a question or a command. Code calls it by its id, so the id has no suffix.
pub fn add(project: &Project, form: &Form, name: &str) -> ChangeSet {
    let file = FilePath::project();
    let id = IdAllocator::new(project, &file, IdSuffixes::None).for_name(Kind::Function, name);
    let mut fields = vec![(ID, id.into())];
    if form.field(Function::RETURNS).is_some() {
        fields.push((Function::RETURNS, value_of(&ValueType::Flag)));
        fields.push((Function::PREVIEW, starting_preview(ValueType::Flag).into()));
    }
    let list = Address::root(&file).field(Manifest::FUNCTIONS);
    let (edit, added) = new_item(project, &list, form, fields, IdSuffixes::None);
    ChangeSet::new(format!("Add {}", form.label.to_lowercase()), vec![edit]).selecting(vec![added])
}

pub fn add_parameter(function: &Function) -> ChangeSet {
    let name = ids::make(NEW_PARAMETER, NEW_PARAMETER, |name| has_parameter(function, name));
    let all = function.params().iter().cloned().chain([Parameter(name, ValueType::Text)]);
    let list = Address::item(&FilePath::project(), function.id()).field(Function::PARAMS);
    let values = Value::List(all.map(|parameter| value_of(&parameter)).collect());
    ChangeSet::new("Add parameter", vec![Edit::set(list, values)])
}

fn has_parameter(function: &Function, name: &str) -> bool {
    function.parameters().any(|(own, _)| own == name)
}

/// The simplest answer of a type.
fn starting_preview(returns: ValueType) -> &'static str {
    match returns {
        ValueType::Number => "0",
        ValueType::Flag => "false",
        ValueType::Text => "''",
        ValueType::Actor | ValueType::Place => Actor::PLAYER,
    }
}

/// Sets a field of a function. The preview follows a parameter's new name, and an untouched preview
/// follows the type of the answer.
pub(super) fn set_field(
    project: &Project,
    function: &Function,
    at: &Address,
    value: Option<Value>,
) -> Vec<Edit> {
    let preview = at.owner().field(Function::PREVIEW);
    let written = project.value_at(&preview);
    let written = written.as_ref().and_then(Value::as_text);
    let (value, new_preview) = match &at.path.steps[..] {
        [PathStep::Field(list), PathStep::Index(position), PathStep::Index(0)]
            if list == Function::PARAMS =>
        {
            let typed = value.as_ref().and_then(Value::as_text);
            let (Some(typed), Some(Parameter(old, _))) = (typed, function.params().get(*position))
            else {
                return Vec::new();
            };
            let is_taken = |name: &str| name != old && has_parameter(function, name);
            let new = ids::make(typed, NEW_PARAMETER, is_taken);
            let renamed = written.map(|code| {
                code::replace_names(code, |name| (name.text == old).then(|| new.clone()))
            });
            (Some(new.into()), renamed)
        }
        [PathStep::Field(field)] if field == Function::RETURNS => {
            let is_untouched = written == function.returns().map(starting_preview);
            let text = value.as_ref().map(Value::to_string).unwrap_or_default();
            let returns = greenroom_model::document::ron_options().from_str(&text).ok();
            (value, returns.filter(|_| is_untouched).map(|it| starting_preview(it).to_owned()))
        }
        _ => (value, None),
    };
    let own = Edit::Set { at: at.clone(), value };
    [own].into_iter().chain(new_preview.map(|code| Edit::set(preview, code))).collect()
}
