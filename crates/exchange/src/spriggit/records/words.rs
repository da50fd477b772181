//! Reads a translated string. Depending on Spriggit's version, this is a bare text or a list by
//! language, and either may be under a `TargetLanguage`.

use super::super::node::Node;

/// The string in the mod's own language.
pub fn translated(node: Option<&Node>) -> String {
    let Some(node) = node else { return String::new() };
    let listed = own_entry(node).and_then(|entry| text(entry, "String"));
    node.as_text().or(text(node, "Value")).or(listed).unwrap_or_default().to_owned()
}

/// The languages of the string that [`translated`] leaves out.
pub fn other_languages(node: Option<&Node>) -> Vec<String> {
    let Some(node) = node else { return Vec::new() };
    let own = own_entry(node).and_then(|entry| text(entry, "Language"));
    let languages = entries(node).iter().filter_map(|entry| text(entry, "Language"));
    languages.filter(|language| Some(*language) != own).map(str::to_owned).collect()
}

fn own_entry(node: &Node) -> Option<&Node> {
    let (language, entries) = (text(node, "TargetLanguage").unwrap_or("English"), entries(node));
    entries.iter().find(|entry| text(entry, "Language") == Some(language)).or(entries.first())
}

fn entries(node: &Node) -> &[Node] {
    node.get("Values").unwrap_or(node).items()
}

fn text<'a>(node: &'a Node, key: &str) -> Option<&'a str> {
    node.written(key)?.as_text()
}
