//! The editor's modules form layers, and no import points back up.

use std::fs;
use std::path::Path;

/// The modules of `src/editor`, lowest first. A module may use only those of earlier rows.
const LAYERS: &[&[&str]] = &[
    &["import_source", "job", "labels", "manual", "notice", "pane", "preferences", "theme"],
    &["command", "font_fallback", "sound"],
    &["widgets"],
    &["state"],
    &["session", "views"],
    &["shell"],
    &["app"],
];

/// Besides `common`, a view may use another only as listed here.
const VIEW_USES: &[(&str, &str)] = &[("cutscene", "map")];

fn layer(module: &str) -> usize {
    let row = LAYERS.iter().position(|row| row.contains(&module));
    row.unwrap_or_else(|| panic!("add `{module}` to LAYERS"))
}

/// Both paths begin below `editor`.
fn may_use(user: &[&str], used: &[&str]) -> bool {
    match (user, used) {
        (["views", view, ..], ["views", other, ..]) => {
            view == other || *other == "common" || VIEW_USES.contains(&(view, other))
        }
        ([own, ..], [other, ..]) => own == other || layer(other) < layer(own),
        ([], _) | (_, []) => false,
    }
}

/// The paths in the `use` tree or the plain path with which `text` begins.
fn leading_paths(text: &str) -> Vec<Vec<&str>> {
    let (mut paths, mut path, mut groups, mut start) = (Vec::new(), Vec::new(), Vec::new(), 0);
    for (at, sign) in text.match_indices(|c: char| !c.is_alphanumeric() && c != '_') {
        path.extend((start < at).then(|| &text[start..at]));
        start = at + sign.len();
        match (sign, groups.last()) {
            (":", _) => {}
            ("{", _) => groups.push(path.len()),
            ("," | "}", Some(&prefix)) => {
                paths.extend((path.len() > prefix).then(|| path.clone()));
                path.truncate(prefix);
                if sign == "}" {
                    groups.pop();
                    path.truncate(groups.last().copied().unwrap_or(0));
                }
            }
            (_, Some(_)) => {}
            (_, None) => break,
        }
    }
    paths.extend((!path.is_empty()).then_some(path));
    paths
}

/// The paths in a module's source that it may not use. Its unit tests may use anything.
fn forbidden_paths(module: &[&str], source: &str) -> Vec<String> {
    let code = source.split("#[cfg(test)]\nmod tests").next().unwrap_or(source);
    let mut forbidden = Vec::new();
    for (prefix, base) in [("crate::editor::", &[][..]), ("super::", &module[..module.len() - 1])] {
        for (at, _) in code.match_indices(prefix) {
            for path in leading_paths(&code[at + prefix.len()..]) {
                let used = [base, &path[..]].concat();
                if used.contains(&"super") || !may_use(module, &used) {
                    forbidden.push(format!("{} uses {}", module.join("::"), used.join("::")));
                }
            }
        }
    }
    forbidden
}

/// Adds the module path and the source of each file in a folder.
fn read_modules(folder: &Path, parent: &str, modules: &mut Vec<(String, String)>) {
    for entry in fs::read_dir(folder).expect("the folder can be read") {
        let path = entry.expect("the folder can be read").path();
        let module = format!("{parent}{}", path.file_stem().unwrap_or_default().display());
        if path.is_dir() {
            read_modules(&path, &format!("{module}::"), modules);
        } else if path.extension().is_some_and(|end| end == "rs") {
            let source = fs::read_to_string(&path).expect("the source can be read");
            modules.push((module, source.replace('\r', "")));
        }
    }
}

#[test]
fn no_import_points_up_the_layers() {
    let mut modules = Vec::new();
    read_modules(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/editor"), "", &mut modules);
    assert!(modules.len() > 100, "only {} modules were found", modules.len());
    let forbidden = modules
        .iter()
        .flat_map(|(module, source)| forbidden_paths(&Vec::from_iter(module.split("::")), source));
    assert_eq!(Vec::from_iter(forbidden), [""; 0]);
}

#[test]
fn each_way_of_writing_a_forbidden_import_is_found() {
    let source = "use crate::editor::{theme::{self, size}, shell, views::{common, map::Canvas}};
        use super::story;
        fn show() { crate::editor::session::Session::new(super::common::why) }";
    let used = ["shell", "views::map::Canvas", "session::Session::new", "views::story"];
    let expected = used.map(|used| format!("views::board uses {used}"));
    assert_eq!(forbidden_paths(&["views", "board"], source), expected);
}
