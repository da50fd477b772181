//! Makes many changes to a list that has comments, which must stay.
//!
//! Each edit parses its whole document again. So the list is cut into pieces between its lines, and
//! each piece is edited as a small document of its own.

use std::collections::HashMap;

use greenroom_model::document::{Document, Node, Path, PathStep, Span, Value};

use super::existing::id;

/// The text of a list with `items` in place of the items that it has. The items that stay must keep
/// their order, and new ones must come last. `None` if the list cannot be edited in this way.
pub fn with_items(document: &Document, list: Node<'_>, items: &[Value]) -> Option<(Span, String)> {
    let (text, newline) = (document.text(), document.newline());
    let Span { start, end } = list.unwrapped().span();
    let line = text[..start].rsplit('\n').next()?;
    let indent = &line[..line.len() - line.trim_start().len()];
    let mut wanted: HashMap<&str, &Value> = items.iter().map(|item| (id(item), item)).collect();
    let mut cuts = vec![start + 1];
    cuts.extend(list.unwrapped().children().filter_map(|item| end_of_line(text, item.span().end)));
    cuts.push(end - 1);
    let as_document = |piece: &str| {
        Document::new(format!("({newline}{indent}list: [{piece}{newline}{indent}],{newline})"))
    };
    let mut written = String::from("[");
    let mut append = |piece: Document| {
        let piece = with_last_comma(piece);
        let inside = list_in(&piece)?.source().strip_prefix('[')?.strip_suffix(']')?.trim_end();
        // The piece before this one may end in a comment.
        if written != "[" && inside.lines().next().is_some_and(|line| !line.trim().is_empty()) {
            written.extend([newline, indent, indent]);
        }
        written += inside;
        Some(())
    };
    for [from, to] in cuts.array_windows() {
        let piece = as_document(text[*from..*to].trim_end());
        let mut draft = piece.draft().ok()?;
        for old in list_in(&piece)?.value().items() {
            let path = Path::item(id(old));
            match wanted.remove(id(old)) {
                Some(new) if new == old => {}
                Some(new) => draft.set(&path, new).ok()?,
                None => drop(draft.take(&path).ok()?),
            }
        }
        append(draft.finish().0)?;
    }
    let new = items.iter().filter(|item| wanted.contains_key(id(item)));
    let mut draft = as_document("").draft().ok()?;
    let list_path = Path::root().then(PathStep::Field("list".into()));
    let new = Vec::from_iter(new.cloned());
    if !new.is_empty() {
        draft.set(&list_path, &Value::List(new)).ok()?;
        append(draft.finish().0)?;
    }
    Some((Span::new(start, end), format!("{written}{newline}{indent}]")))
}

/// The end of the line on which an item ends, if only a comma and a comment follow the item.
fn end_of_line(text: &str, item_end: usize) -> Option<usize> {
    let rest = text[item_end..].strip_prefix(',')?.trim_start_matches([' ', '\t']);
    let is_last = rest.starts_with(['\r', '\n']) || rest.starts_with("//");
    is_last.then(|| text.len() - rest.len() + rest.lines().next().map_or(0, str::len))
}

fn list_in(piece: &Document) -> Option<Node<'_>> {
    piece.root().ok()?.children().next()
}

/// Puts a comma after a piece's last item. If one is there already, a second does not parse.
fn with_last_comma(piece: Document) -> Document {
    let end = list_in(&piece).and_then(|list| list.children().last()).map(|item| item.span().end);
    let with_comma = end.map(|end| piece.with_replaced([(Span::new(end, end), ",")]));
    with_comma.filter(|document| document.root().is_ok()).unwrap_or(piece)
}
