//! Puts the files and the folders in the order in which the Project view lists them.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use greenroom_model::{FileKind, FilePath, Project, ProjectFile};
use greenroom_ops::folders::{self, FileFolder};
use greenroom_ops::order;

/// One row of the list.
pub(super) enum Row<'a> {
    /// The heading of a kind of file, or a folder under it.
    Folder(&'a FileFolder),
    /// The field for the name of something new in this folder.
    Naming(&'a FileFolder),
    /// A file, and the folder in which it is listed.
    File(&'a ProjectFile, &'a FileFolder),
}

/// What one folder holds itself, each in the order of their names.
#[derive(Default)]
struct Contents {
    folders: Vec<FileFolder>,
    files: Vec<ProjectFile>,
}

/// The folders of a project, with what they hold.
#[derive(Default)]
pub(super) struct Tree(BTreeMap<FileFolder, Contents>);

impl Tree {
    /// `empty` are folders to list although they hold no file.
    pub fn of(project: &Project, empty: &BTreeSet<FileFolder>) -> Self {
        let kinds = FileKind::ALL.iter().filter(|kind| !kind.is_asset());
        let tops = kinds.map(|kind| (FileFolder::top(*kind), Contents::default()));
        let mut tree = BTreeMap::from_iter(tops);
        let filled = folders::KINDS.into_iter().flat_map(|kind| FileFolder::all(project, kind));
        let all = BTreeSet::from_iter(filled.chain(empty.iter().flat_map(FileFolder::and_parents)));
        let mut all = Vec::from_iter(all);
        all.sort_by_cached_key(|folder| order::name(folder.name()));
        for (parent, folder) in all.into_iter().filter_map(|own| Some((own.parent()?, own))) {
            tree.entry(folder.clone()).or_default();
            tree.entry(parent).or_default().folders.push(folder);
        }
        for file in order::files(project.files().filter(|file| !file.path().kind().is_asset())) {
            tree.entry(listed_in(file.path())).or_default().files.push(file.clone());
        }
        Self(tree)
    }

    /// Every folder for a kind of file, from the top one down.
    pub fn folders(&self, kind: FileKind) -> impl Iterator<Item = &FileFolder> {
        self.0.keys().filter(move |folder| folder.kind == kind)
    }

    /// The rows that are not folded away. `naming` is the folder in which something is being named.
    pub fn rows(&self, folded: &HashSet<FileFolder>, naming: Option<&FileFolder>) -> Vec<Row<'_>> {
        let mut rows = Vec::new();
        let mut stack =
            Vec::from_iter(self.0.keys().filter(|own| own.depth() == 0).rev().map(Row::Folder));
        while let Some(row) = stack.pop() {
            if let Row::Folder(folder) = row
                && let Some(contents) = self.0.get(folder)
            {
                if !folded.contains(folder) {
                    stack.extend(contents.files.iter().rev().map(|file| Row::File(file, folder)));
                    stack.extend(contents.folders.iter().rev().map(Row::Folder));
                }
                stack.extend((naming == Some(folder)).then_some(Row::Naming(folder)));
                // The project file stands alone, with no heading.
                if folder.kind == FileKind::Project {
                    continue;
                }
            }
            rows.push(row);
        }
        rows
    }
}

/// The folder in which a file is listed. Only some kinds of file are listed in subfolders.
fn listed_in(file: &FilePath) -> FileFolder {
    if folders::KINDS.contains(&file.kind()) {
        FileFolder::of(file)
    } else {
        FileFolder::top(file.kind())
    }
}
