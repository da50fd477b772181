//! Finds the scripts that a file, a folder or a `.yarnproject` stands for.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern};
use serde::Deserialize;

use crate::plan::{PlanError, decode};

/// The extension of a script.
pub const SCRIPT: &str = "yarn";
/// The extension of a file that lists scripts.
pub const PROJECT: &str = "yarnproject";

const MAX_BYTES: usize = 16 << 20;
const MAX_PATTERNS: usize = 10_000;

/// Gives the import its files, since this crate does no I/O.
pub struct Disk<'a> {
    /// Lists the scripts in a folder and its subfolders. For a file, it lists that file.
    pub list: &'a dyn Fn(&Path) -> Result<Vec<PathBuf>, String>,
    pub read: &'a dyn Fn(&Path) -> Result<Vec<u8>, String>,
}

/// One script.
pub struct Source {
    /// The path from the folder that is imported.
    pub name: String,
    pub text: String,
}

/// The scripts to import, and what a `.yarnproject` says about them.
#[derive(Default)]
pub struct Sources {
    pub scripts: Vec<Source>,
    /// The language in which the lines are written.
    pub language: Option<String>,
    /// What the `.yarnproject` lists that is not imported.
    pub left_out: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct YarnProject {
    source_files: Option<Vec<String>>,
    exclude_files: Option<Vec<String>>,
    base_language: Option<String>,
    localisation: Option<BTreeMap<String, Localisation>>,
}

#[derive(Deserialize)]
struct Localisation {
    strings: Option<String>,
    assets: Option<String>,
}

fn name_from(folder: &Path, file: &Path) -> String {
    file.strip_prefix(folder).unwrap_or(file).to_string_lossy().replace('\\', "/")
}

impl Sources {
    pub fn read(path: &Path, disk: &Disk<'_>) -> Result<Self, PlanError> {
        let (mut sources, parent) = (Self::default(), path.parent().unwrap_or(Path::new("")));
        let listed = (disk.list)(path).map_err(PlanError)?;
        let (folder, files) = if listed != [path] {
            (path, BTreeSet::from_iter(listed))
        } else if path.extension().is_some_and(|end| end.eq_ignore_ascii_case(PROJECT)) {
            (parent, sources.read_project(path, parent, disk)?)
        } else {
            (parent, BTreeSet::from_iter(listed))
        };
        let mut size = 0;
        for file in files {
            let (name, bytes) = (name_from(folder, &file), (disk.read)(&file).map_err(PlanError)?);
            size += bytes.len();
            if size > MAX_BYTES {
                let limit = MAX_BYTES >> 20;
                return Err(PlanError(format!(
                    "{}: this holds more than {limit} MB of scripts",
                    path.display()
                )));
            }
            sources.scripts.push(Source { text: decode(&name, &bytes)?, name });
        }
        if sources.scripts.is_empty() {
            return Err(PlanError(format!("{}: this has no .{SCRIPT} files", path.display())));
        }
        Ok(sources)
    }

    fn read_project(
        &mut self,
        path: &Path,
        folder: &Path,
        disk: &Disk<'_>,
    ) -> Result<BTreeSet<PathBuf>, PlanError> {
        let name = name_from(folder, path);
        let text = decode(&name, &(disk.read)(path).map_err(PlanError)?)?;
        // Before Yarn Spinner 2.3, a project file was a script that held the declarations.
        let is_script = text.trim_start().starts_with("title:");
        let project = if is_script {
            self.left_out
                .push(format!("{name}:1: this lists no scripts, so all in its folder are read"));
            YarnProject::default()
        } else {
            serde_json::from_str(&text)
                .map_err(|error| PlanError::at(&name, error.line(), error))?
        };
        let line_of =
            |word: &str| text.find(word).map_or(1, |at| 1 + text[..at].matches('\n').count());
        self.language = project.base_language;
        let line = line_of("\"localisation\"");
        for (language, Localisation { strings, assets }) in project.localisation.unwrap_or_default()
        {
            let lists = [(strings, "translated lines"), (assets, "recordings")];
            self.left_out.extend(lists.into_iter().filter_map(|(path, noun)| {
                Some(format!(
                    "{name}:{line}: the {noun} for `{language}` in {} need an import of their own",
                    path?
                ))
            }));
        }
        let wanted = project.source_files.unwrap_or_else(|| vec![format!("**/*.{SCRIPT}")]);
        let unwanted = project.exclude_files.unwrap_or_default();
        let line = line_of("\"sourceFiles\"");
        if wanted.len() + unwanted.len() > MAX_PATTERNS {
            return Err(PlanError::at(
                &name,
                line,
                format!("this lists more than {MAX_PATTERNS} paths"),
            ));
        }
        let mut files = BTreeSet::from_iter(is_script.then(|| path.to_owned()));
        for pattern in &wanted {
            let found = matching(folder, pattern, disk)
                .map_err(|cause| PlanError::at(&name, line, cause))?;
            if found.is_empty() {
                self.left_out.push(format!("{name}:{line}: no script matches `{pattern}`"));
            }
            files.extend(found);
        }
        for file in unwanted.iter().flat_map(|pattern| matching(folder, pattern, disk)).flatten() {
            files.remove(&file);
        }
        Ok(files)
    }
}

/// The scripts that a pattern such as `../Shared/**/*.yarn` names.
fn matching(folder: &Path, pattern: &str, disk: &Disk<'_>) -> Result<Vec<PathBuf>, String> {
    let pattern = pattern.replace('\\', "/");
    let pattern = pattern.trim_start_matches("./");
    let Some(star) = pattern.find('*') else { return (disk.list)(&folder.join(pattern)) };
    let (fixed, open) = pattern.split_at(pattern[..star].rfind('/').map_or(0, |slash| slash + 1));
    // Only `*` has a meaning in Yarn's patterns, and `**.yarn` is short for `**/*.yarn`.
    let open =
        Vec::from_iter(open.replace("**.", "**/*.").split('*').map(Pattern::escape)).join("*");
    let matcher = Pattern::new(&open).map_err(|error| format!("`{pattern}`: {}", error.msg))?;
    let options = MatchOptions {
        case_sensitive: false,
        require_literal_separator: true,
        ..MatchOptions::new()
    };
    let root = folder.join(fixed);
    let mut files = (disk.list)(&root)?;
    files.retain(|file| matcher.matches_with(&name_from(&root, file), options));
    Ok(files)
}
