//! Sorts scenes and quests into folders. A file's id is its name, so a move changes no reference.
//!
//! A folder is only a part of its files' paths. It exists for as long as it holds a file.

use std::collections::BTreeSet;

use greenroom_model::text::counted;
use greenroom_model::{Address, Edit, FileKind, FilePath, Project};

use crate::{ChangeSet, new_file};

/// The kinds of file that the editor sorts into folders.
pub const KINDS: [FileKind; 2] = [FileKind::Scene, FileKind::Quest];

/// Long paths cannot be checked out on Windows.
const LONGEST_NAME: usize = 60;
const FORBIDDEN: [char; 9] = ['/', '\\', ':', '*', '?', '"', '<', '>', '|'];

/// The folder of a kind of file, such as `scenes`, or a folder inside it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileFolder {
    pub kind: FileKind,
    /// The names of the subfolders that lead here, the outermost first.
    names: Vec<String>,
}

impl FileFolder {
    pub fn top(kind: FileKind) -> Self {
        Self { kind, names: Vec::new() }
    }

    /// The folder that a file lies in.
    pub fn of(file: &FilePath) -> Self {
        let mut names = Vec::from_iter(file.as_str().split('/').skip(1).map(str::to_owned));
        names.pop();
        Self { kind: file.kind(), names }
    }

    /// Every subfolder that has a file of this kind somewhere inside it.
    pub fn all(project: &Project, kind: FileKind) -> BTreeSet<Self> {
        let files = Self::top(kind).files(project);
        let folders = BTreeSet::from_iter(files.iter().map(Self::of));
        folders.iter().flat_map(Self::and_parents).collect()
    }

    /// This folder and those around it, without the top one.
    pub fn and_parents(&self) -> impl Iterator<Item = Self> + use<> {
        std::iter::successors(Some(self.clone()), Self::parent).filter(|own| own.depth() > 0)
    }

    pub fn parent(&self) -> Option<Self> {
        Some(Self { kind: self.kind, names: self.names.split_last()?.1.to_vec() })
    }

    /// How many folders down from the top one this is.
    pub fn depth(&self) -> usize {
        self.names.len()
    }

    pub fn name(&self) -> &str {
        self.names.last().map_or(self.kind.heading(), String::as_str)
    }

    /// The whole way to the folder, such as `Act 1 / Harbour`.
    pub fn label(&self) -> String {
        if self.names.is_empty() { self.name().to_owned() } else { self.names.join(" / ") }
    }

    /// Whether `other` is this folder or lies inside it.
    pub fn contains(&self, other: &Self) -> bool {
        self.kind == other.kind && other.names.starts_with(&self.names)
    }

    /// The files in this folder and in its subfolders.
    pub fn files(&self, project: &Project) -> Vec<FilePath> {
        let paths = project.files().map(|file| file.path());
        let inside = |file: &&FilePath| file.kind() == self.kind && self.contains(&Self::of(file));
        paths.filter(inside).cloned().collect()
    }

    /// Where this folder is after the folder `from` has become `to`.
    #[must_use]
    pub fn after_move(&self, from: &Self, to: &Self) -> Self {
        match self.names.strip_prefix(&from.names[..]).filter(|_| self.kind == from.kind) {
            Some(rest) => Self { kind: self.kind, names: [&to.names[..], rest].concat() },
            None => self.clone(),
        }
    }

    /// A new folder inside this one, or the reason why it cannot have that name.
    pub fn new_child(&self, project: &Project, name: &str) -> Result<Self, String> {
        let name = name.trim();
        if let Some(fault) = fault_of_name(name) {
            return Err(format!("A folder cannot be called “{name}”. {fault}"));
        }
        let is_alike = |other: &Self| {
            other.parent().as_ref() == Some(self)
                && other.name().to_lowercase() == name.to_lowercase()
        };
        match Self::all(project, self.kind).into_iter().find(is_alike) {
            Some(other) if other.name() == name => {
                Err(format!("“{}” already has a folder called “{name}”.", self.name()))
            }
            Some(other) => Err(format!(
                "“{name}” differs from the folder “{}” only in capitals, which Windows and macOS ignore.",
                other.name()
            )),
            None => {
                Ok(Self { kind: self.kind, names: [&self.names[..], &[name.to_owned()]].concat() })
            }
        }
    }

    /// The path that a file has once it is in this folder.
    pub(crate) fn path_for(&self, file: &FilePath) -> Result<FilePath, String> {
        if file.kind() != self.kind {
            return Err(format!(
                "A {} cannot go among the {}.",
                file.kind().noun(),
                self.kind.folder()
            ));
        }
        let name = file.as_str().rsplit('/').next().unwrap_or_default();
        let folders = String::from_iter(self.names.iter().flat_map(|name| [name.as_str(), "/"]));
        FilePath::parse(&format!("{}/{folders}{name}", self.kind.folder()))
            .ok_or_else(|| format!("{file} cannot be moved to “{}”.", self.label()))
    }
}

/// Says why a name would not work as a folder's on every system.
fn fault_of_name(name: &str) -> Option<String> {
    let lower = name.to_lowercase();
    Some(if name.is_empty() {
        "Type a name for it.".to_owned()
    } else if let Some(sign) = name.chars().find(|sign| FORBIDDEN.contains(sign)) {
        format!("The sign {sign} is not allowed in a folder's name.")
    } else if name.contains(char::is_control) {
        "A folder's name must be one line, with no tabs.".to_owned()
    } else if name.starts_with(['.', '~', '#']) {
        "greenroom ignores names that begin with . or ~ or #.".to_owned()
    } else if name.ends_with('.') || lower.ends_with(".ron") {
        "A folder's name cannot end with a dot or with .ron.".to_owned()
    } else if greenroom_model::ids::is_reserved_on_windows(name) {
        "Windows keeps that name for a device.".to_owned()
    } else if name.chars().count() > LONGEST_NAME {
        format!("A folder's name can have at most {LONGEST_NAME} characters.")
    } else {
        return None;
    })
}

fn move_file(file: &FilePath, into: &FileFolder) -> Result<Option<Edit>, String> {
    let to = into.path_for(file)?;
    Ok((to != *file).then(|| Edit::Rename { file: file.clone(), to }))
}

pub fn move_files(files: &[FilePath], into: &FileFolder) -> Result<ChangeSet, String> {
    let edits = files.iter().filter_map(|file| move_file(file, into).transpose());
    let edits = edits.collect::<Result<Vec<_>, _>>()?;
    let what = match edits.len() {
        1 => into.kind.noun().to_owned(),
        count => counted(count, into.kind.noun()),
    };
    Ok(ChangeSet::new(format!("Move {what} to “{}”", into.name()), edits))
}

/// Gives a folder another name or another parent. Returns the change, and the folder after it.
pub fn move_folder(
    project: &Project,
    folder: &FileFolder,
    into: &FileFolder,
    name: &str,
) -> Result<(ChangeSet, FileFolder), String> {
    let stays = folder.parent().as_ref() == Some(into);
    let to = if folder.contains(into) {
        return Err("A folder cannot be moved into itself.".to_owned());
    } else if stays && name.trim() == folder.name() {
        folder.clone()
    } else {
        into.new_child(project, name)?
    };
    let step = if stays { "Rename folder" } else { "Move folder" };
    Ok((ChangeSet::new(step, move_contents(project, folder, &to)?), to))
}

/// Removes a folder, and puts what it holds into the folder around it.
pub fn remove_folder(project: &Project, folder: &FileFolder) -> Result<ChangeSet, String> {
    let parent = folder.parent().ok_or("This folder cannot be removed.")?;
    Ok(ChangeSet::new("Remove folder", move_contents(project, folder, &parent)?))
}

fn move_contents(
    project: &Project,
    from: &FileFolder,
    to: &FileFolder,
) -> Result<Vec<Edit>, String> {
    let edit = |file: &FilePath| move_file(file, &FileFolder::of(file).after_move(from, to));
    from.files(project).iter().filter_map(|file| edit(file).transpose()).collect()
}

/// Like [`new_file`], but in a folder.
pub fn new_file_in(
    project: &Project,
    folder: &FileFolder,
    name: &str,
) -> Result<ChangeSet, String> {
    let mut change = new_file(project, folder.kind, name);
    for edit in &mut change.edits {
        if let Edit::Write { file, .. } = edit {
            *file = folder.path_for(file)?;
            change.select = Some(vec![Address::root(file)]);
        }
    }
    Ok(change)
}

/// The path of a file that has been moved to another folder. `None` means that it has not.
pub fn moved_to<'a>(project: &'a Project, file: &FilePath) -> Option<&'a FilePath> {
    let is_gone = project.file(file).is_none();
    project.file_with_id(file.kind(), file.id()).filter(|_| is_gone).map(|own| own.path())
}
