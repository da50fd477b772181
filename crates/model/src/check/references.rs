//! Resolves every reference of a file, inside code and `{variables}` too, and records each use.

use greenroom_document::{Node, Span};

use super::{Check, Use, selections};
use crate::localizable::SOUND_FORMATS;
use crate::schema::{CodeKind, Shape, TextKind};
use crate::{Content, Fault, FileKind, Kind, ProblemCode, language, text};

pub(super) fn resolve(check: &mut Check<'_>) {
    let (Ok(root), Some(shape)) = (check.document.root(), check.source.path.kind().shape()) else {
        return;
    };
    shape.walk(root, &mut |node, shape| {
        let Some(text) = node.text() else { return };
        match shape {
            Shape::Reference(kinds) => reference(check, kinds, &text, node.span()),
            Shape::Code(kind) => code(check, kind, &text, node),
            Shape::Text(TextKind::Speech) => speech(check, &text, node),
            Shape::Text(
                TextKind::Plain
                | TextKind::Note
                | TextKind::TimeOfDay
                | TextKind::Colour
                | TextKind::Namespace
                | TextKind::BarkKind,
            ) => {}
            Shape::Flag | Shape::Number(_) | Shape::Id(_) | Shape::Point | Shape::Pair(_) => {}
            Shape::List(_) | Shape::Table { .. } | Shape::Record(_) | Shape::Enum(_) => {}
        }
    });
}

pub(super) fn reference(check: &mut Check<'_>, kinds: &[Kind], written: &str, span: Span) {
    let scope = check.scope.after(check.faults.len());
    let resolved = scope.resolve(kinds, written);
    match (kinds, resolved) {
        ([Kind::File(asset)], None) if asset.is_asset() => {
            let leaves =
                written.starts_with('/') || written.split(['/', '\\']).any(|part| part == "..");
            if leaves {
                let message = format!("`{written}` is not a path under {}/", asset.folder());
                check.fault(ProblemCode::OutOfRange, span, message);
            } else {
                check.fault(ProblemCode::MissingAsset, span, scope.missing(kinds, written));
            }
        }
        // The missing quest is already reported, and its aliases need no report of their own.
        (_, None) if kinds.contains(&Kind::Alias) && scope.may_be_stray_alias(written) => {}
        (_, None) => {
            check.fault(ProblemCode::MissingReference, span, scope.missing(kinds, written));
        }
        (_, Some(symbol)) => {
            let content =
                || check.scope.project().declaring_file(&symbol).map(|file| file.content());
            let reason = match (symbol.kind == Kind::File(FileKind::Audio)).then(content).flatten()
            {
                Some(Content::Unplayable { reason }) => Some(reason.clone()),
                Some(Content::Asset { length: None }) => {
                    Some(format!("it cannot be read as {SOUND_FORMATS}"))
                }
                Some(Content::Asset { .. } | Content::Text(_) | Content::Unreadable { .. })
                | None => None,
            };
            if let Some(reason) = reason {
                check.fault(
                    ProblemCode::MissingAsset,
                    span,
                    format!("`{written}` is silent: {reason}"),
                );
            }
            check.results.uses.push(Use { symbol, span });
        }
    }
}

fn code(check: &mut Check<'_>, kind: CodeKind, text: &str, node: Node<'_>) {
    let is_preview = check.source.path.kind() == FileKind::Project;
    let mut owners = std::iter::successors(is_preview.then_some(node), |node| node.parent());
    let owner = owners.find_map(Node::item_key);
    let scope = check.scope.after(check.faults.len()).within(owner.as_deref());
    // A preview cannot be checked without its parameters, and its file has an error already.
    if is_preview && scope.function().is_none() {
        return;
    }
    let (checked, locate) = (language::check(kind, text, &scope), node.locator());
    let uses = checked.uses.into_iter().map(|(symbol, span)| Use { symbol, span: locate(span) });
    check.results.uses.extend(uses);
    match checked.result {
        Ok(code) if let Some(function) = scope.function() => {
            check.results.previews.insert(function.id().as_str().into(), (text.into(), code));
        }
        Ok(code) => drop(check.results.code.entry(kind).or_default().insert(text.into(), code)),
        Err(faults) => {
            let is_stray = |fault: &Fault| {
                fault.code == ProblemCode::MissingReference
                    && scope.may_be_stray_alias(&text[fault.span.range()])
            };
            for fault in faults.into_iter().filter(|fault| !is_stray(fault)) {
                check.fault(fault.code, locate(fault.span), fault.message);
            }
        }
    }
}

fn speech(check: &mut Check<'_>, words: &str, node: Node<'_>) {
    if words.trim().is_empty() {
        check.fault(ProblemCode::EmptyLine, node.span(), "this line has no words");
    }
    let locate = node.locator();
    for (name, span) in text::variable_uses(words) {
        reference(check, &[Kind::Variable], name, locate(span));
    }
    let Some(manifest) = check.scope.project().manifest() else { return };
    for Fault { code, span, message } in selections::faults(words, &manifest.language, &check.scope)
    {
        check.fault(code, locate(span), message);
    }
}
