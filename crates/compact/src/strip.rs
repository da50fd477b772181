//! Takes out of each kind of text what only designers need.

use std::collections::BTreeSet;

use greenroom_model::definitions::{Comment, ReviewStatus, Translation};
use greenroom_model::document::{Document, Node, NodeKind};
use greenroom_model::schema::{Shape, TextKind};
use greenroom_model::sheet::{Sheet, escape_formula};

/// A RON file without its layout, comments, notes and reviews. Each value keeps its spelling, so it
/// decodes exactly as before.
pub(crate) fn definition(document: &Document, shape: Shape) -> Option<String> {
    let (root, mut left_out) = (document.root().ok()?, BTreeSet::new());
    shape.walk(root, &mut |node, shape| {
        if is_for_designers(shape) {
            left_out.insert(node.span().start);
        }
    });
    let mut text = String::new();
    write_value(root, document.text(), &left_out, &mut text);
    Some(text)
}

fn is_for_designers(shape: Shape) -> bool {
    let reviews = [Comment::FORM.type_name, ReviewStatus::DRAFT_FORM.type_name];
    let item = if let Shape::List(item) = shape { item() } else { shape };
    matches!(item, Shape::Text(TextKind::Note))
        || item.starting_form().is_some_and(|form| reviews.contains(&form.type_name))
}

/// `left_out` has the offset in `source` of each value to leave out.
fn write_value(node: Node<'_>, source: &str, left_out: &BTreeSet<usize>, text: &mut String) {
    let (name, open, close) = match node.kind() {
        NodeKind::Record | NodeKind::Tuple => (node.name(), "(", ")"),
        NodeKind::List => ("", "[", "]"),
        NodeKind::Map => ("", "{", "}"),
        NodeKind::Text | NodeKind::Number | NodeKind::Word => return text.push_str(node.source()),
    };
    text.extend([name, open]);
    let kept = node.children().filter(|child| !left_out.contains(&child.unwrapped().span().start));
    for (position, child) in kept.enumerate() {
        let key = &source[child.key_span().range()];
        text.extend([
            if position > 0 { "," } else { "" },
            key,
            if key.is_empty() { "" } else { ":" },
        ]);
        write_value(child, source, left_out, text);
    }
    text.push_str(close);
}

/// A translation with only the id and the text of each row.
pub(crate) fn translation(translation: &Translation) -> String {
    let rows = translation
        .texts()
        .map(|(id, text)| Sheet::format_row(&[id, "", text].map(escape_formula), b',') + "\n");
    [Translation::BLANK.to_owned()].into_iter().chain(rows).collect()
}

/// A Rhai script without its comments. Each line keeps its number, since errors name it.
pub(crate) fn camera_script(script: &str) -> String {
    // This holds each `{` and each backtick that is not yet closed.
    let mut open = Vec::new();
    let (mut text, mut rest) = (String::new(), script);
    while let Some(first) = rest.chars().next() {
        let is_in_backticks = open.last() == Some(&'`');
        if let Some(length) = comment_length(rest).filter(|_| !is_in_backticks) {
            text.push(' ');
            text.extend(rest[..length].matches('\n'));
            rest = &rest[length..];
            continue;
        }
        let mut length = first.len_utf8();
        match (is_in_backticks, first) {
            (true, '`') | (false, '}') => _ = open.pop(),
            (true, '\\') if rest.starts_with("\\${") => length = 3,
            (true, '$') if rest.starts_with("${") => {
                open.push('{');
                length = 2;
            }
            (false, '`' | '{') => open.push(first),
            (false, '"' | '\'') => length = quoted_length(rest, first),
            (false, '#') => length = raw_text_length(rest),
            _ => {}
        }
        text.push_str(&rest[..length]);
        rest = &rest[length..];
    }
    text
}

/// The length of the comment that `rest` begins with. `None` for one that is never closed.
fn comment_length(rest: &str) -> Option<usize> {
    if rest.starts_with("//") {
        return rest.find('\n').or(Some(rest.len()));
    }
    let (mut length, mut depth) = (rest.starts_with("/*").then_some(2)?, 1);
    while depth > 0 {
        match rest.as_bytes().get(length..length + 2)? {
            b"/*" => (length, depth) = (length + 2, depth + 1),
            b"*/" => (length, depth) = (length + 2, depth - 1),
            _ => length += 1,
        }
    }
    Some(length)
}

fn quoted_length(rest: &str, quote: char) -> usize {
    let mut characters = rest.char_indices().skip(1);
    while let Some((at, character)) = characters.next() {
        if character == quote {
            return at + 1;
        } else if character == '\\' {
            characters.next();
        }
    }
    rest.len()
}

/// The length of a text such as `#"a "raw" text"#`, or else of the `#` signs alone.
fn raw_text_length(rest: &str) -> usize {
    let signs = rest.len() - rest.trim_start_matches('#').len();
    let Some(inside) = rest[signs..].strip_prefix('"') else { return signs };
    let ending = format!("\"{}", &rest[..signs]);
    inside.find(&ending).map_or(rest.len(), |end| end + 2 * ending.len())
}
