//! Makes a copy refer to its own contents, and not to those of its original.

use std::collections::BTreeMap;

use greenroom_model::definitions::Actor;
use greenroom_model::document::Value;
use greenroom_model::schema::Shape;
use greenroom_model::{Kind, Scope, Symbol, language};

use crate::clipboard::visit;

/// Points the references in a value at the copies of their targets, in code too. `scope` is where
/// the references were written. A reference to the player never changes, since there is only one
/// player.
pub(super) fn refer_to_copies(
    value: &mut Value,
    shape: Shape,
    scope: &Scope<'_>,
    copy_of: impl Fn(&Symbol) -> Option<Symbol>,
) {
    let rewritten = |symbol: &Symbol, written: &str| {
        let is_player = symbol.kind == Kind::Actor && *symbol.id == *Actor::PLAYER;
        let copy = copy_of(symbol).filter(|_| !is_player && symbol.kind != Kind::Stage)?;
        Some(if written.contains('.') { &copy.id } else { copy.split().1 }.to_owned())
    };
    visit(value, shape, &mut |value, shape| match (value, shape) {
        (Value::Text(written), Shape::Reference(kinds)) => {
            let symbol = scope.resolve(kinds, written);
            if let Some(new) = symbol.and_then(|symbol| rewritten(&symbol, written)) {
                *written = new;
            }
        }
        (Value::Text(code), Shape::Code(kind)) => {
            let uses = language::check(kind, code, scope).uses.into_iter();
            let parts: BTreeMap<_, _> = uses
                .filter_map(|(symbol, span)| Some((span, rewritten(&symbol, &code[span.range()])?)))
                .collect();
            for (span, new) in parts.into_iter().rev() {
                code.replace_range(span.range(), &new);
            }
        }
        _ => {}
    });
}
