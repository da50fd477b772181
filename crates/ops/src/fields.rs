//! Changes one field, along with any fields that depend on it.

use greenroom_model::definitions::{Action, Package, Role};
use greenroom_model::document::{PathStep, Value, ron_options};
use greenroom_model::schema::{Brackets, Form};
use greenroom_model::{Address, Edit, Kind, Project, Scope};

use crate::{kind_at, starting_value};

pub fn set_field(project: &Project, at: &Address, value: Option<Value>) -> Vec<Edit> {
    let mut edits = vec![Edit::Set { at: at.clone(), value: value.clone() }];
    let owner = at.owner();
    let Some(PathStep::Field(field)) = at.path.steps.first() else { return edits };
    match (kind_at(project, &owner), field.as_str()) {
        (Some(Kind::Role), Role::ACTOR)
            if value.is_some() && project.value_at(&owner.field(Role::ALIAS)).is_some() =>
        {
            edits.push(Edit::unset(owner.field(Role::ALIAS)));
        }
        (Some(Kind::Role), Role::ALIAS) if value.is_some() => {
            edits.push(Edit::unset(owner.field(Role::ACTOR)))
        }
        // A package that is never done would hold its phase for ever.
        (Some(Kind::Action), Action::PACKAGE) => {
            let Some(old) = project.value_at(&owner.field(Action::PACKAGE)) else { return edits };
            let new = match &at.path.steps[1..] {
                [] => value,
                [PathStep::Field(inner)] => {
                    let others = old.fields().iter().filter(|(name, _)| name != inner).cloned();
                    Some(Value::Record(
                        old.name().to_owned(),
                        others.chain(value.map(|value| (inner.clone(), value))).collect(),
                    ))
                }
                _ => None,
            };
            if let Some(finishes) =
                new.as_ref().and_then(can_finish).filter(|new| Some(*new) != can_finish(&old))
            {
                edits.push(Edit::set(owner.field(Action::BACKGROUND), !finishes));
            }
        }
        _ => {}
    }
    edits
}

pub(super) fn can_finish(package: &Value) -> Option<bool> {
    ron_options().from_str::<Package>(&package.to_string()).ok().map(|package| package.can_finish())
}

/// Converts a value to another variant of its enum, and keeps the parts that fit.
pub fn convert_to_form(old: Option<&Value>, form: &Form, scope: &Scope<'_>) -> Value {
    let same_kind =
        |old: &Value, new: &Value| std::mem::discriminant(old) == std::mem::discriminant(new);
    match (starting_value(form, scope), old) {
        (Value::Tuple(name, items), Some(old)) if form.brackets == Brackets::Positional => {
            // Parts are matched from the end, since a condition comes last.
            let mut old = old.items().iter().rev();
            let kept = items
                .into_iter()
                .rev()
                .map(|new| old.next().filter(|old| same_kind(old, &new)).cloned().unwrap_or(new));
            let mut kept: Vec<_> = kept.collect();
            kept.reverse();
            Value::Tuple(name, kept)
        }
        (start @ Value::Record(..), Some(old)) => {
            let kept = form.fields.iter().filter_map(|field| {
                Some((
                    field.name,
                    old.field(field.name).or_else(|| start.field(field.name))?.clone(),
                ))
            });
            Value::record(form.name, kept)
        }
        (start, _) => start,
    }
}
