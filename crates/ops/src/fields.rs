//! Changes one field, along with any fields that depend on it.

use greenroom_model::definitions::{Action, Package, Role, Trigger, Wall};
use greenroom_model::document::{PathStep, Value, ron_options};
use greenroom_model::schema::{Brackets, Form, Shape};
use greenroom_model::{Address, Edit, FilePath, Kind, Project, Scope};

use crate::{functions, kind_at, starting_value, triggers, walls};

pub fn set_field(project: &Project, at: &Address, value: Option<Value>) -> Vec<Edit> {
    let item = at.path.item.as_deref().filter(|_| at.file == FilePath::project());
    if let Some(function) = item.and_then(|id| project.manifest()?.function(id)) {
        return functions::set_field(project, function, at, value);
    }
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
        (Some(Kind::Trigger), Trigger::ON)
            if at.path.steps.len() == 1
                && value.as_ref().is_some_and(|event| !triggers::has_an_actor(event.name())) =>
        {
            edits.push(Edit::unset(owner.field(Trigger::WHO)));
        }
        (Some(Kind::Wall), Wall::POINTS) => {
            edits.extend(walls::doorways_following(project, at, &edits));
        }
        // A choice's default is picked only when its time is up.
        (Some(Kind::Action), Action::SECONDS)
            if value.is_none() && project.value_at(&owner.field(Action::DEFAULT)).is_some() =>
        {
            edits.push(Edit::unset(owner.field(Action::DEFAULT)));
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

/// Whether a value of one shape means the same in a field of the other.
fn is_alike(one: Shape, other: Shape) -> bool {
    match (one, other) {
        (Shape::Reference(one), Shape::Reference(other)) => one == other,
        (Shape::Code(one), Shape::Code(other)) => one == other,
        _ => std::mem::discriminant(&one) == std::mem::discriminant(&other),
    }
}

/// Converts a value to another variant of the enum `shape`, and keeps the parts that fit.
pub fn convert_to_form(old: Option<&Value>, shape: Shape, form: &Form, scope: &Scope<'_>) -> Value {
    match (starting_value(form, scope), old) {
        (Value::Tuple(name, items), Some(old)) if form.brackets == Brackets::Positional => {
            // Parts are matched from the end, since a condition comes last.
            let old_fields = shape.form(old.name()).map_or(&[][..], |form| form.fields);
            let mut old = old.items().iter().zip(old_fields).rev();
            let kept = items.into_iter().zip(form.fields).rev().map(|(new, field)| {
                let old = old.next().filter(|(_, own)| is_alike((own.shape)(), (field.shape)()));
                old.map_or(new, |(old, _)| old.clone())
            });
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
