//! What differs between two versions of a project, in a designer's words, and how to take each
//! difference back. Layout, comments and defaults that are written out are no difference.

mod fields;
mod items;
mod revert;
mod text;

use std::fmt;

use greenroom_document::merge::has_unique_ids;
use greenroom_document::{Document, Path};

use crate::describe_place::PlaceDescriber;
use crate::project::Source;
use crate::{Address, Content, Edit, FilePath, Project, ProjectFile};
use revert::Revert;

/// The way in which something differs between two versions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DifferenceKind {
    Added,
    Removed,
    Changed,
    Moved,
}

/// One difference between two versions of a project.
#[derive(Clone, Debug)]
pub struct Difference {
    /// The place in the new version or, for something removed, in the old version. In a
    /// translation, the item is the row's id, and the field is the column.
    pub at: Address,
    pub change: DifferenceKind,
    /// A sentence such as "Haggle: Osk's line changed". It names the file only for a whole file.
    pub sentence: String,
    /// The value in words, where there is one.
    pub old: Option<String>,
    pub new: Option<String>,
    revert: Revert,
}

impl Difference {
    /// The edits that revert only this difference in the new version.
    /// There are none for a sound or an image.
    pub fn revert(&self) -> Vec<Edit> {
        self.revert.edits(&self.at)
    }

    fn new(at: Address, change: DifferenceKind, subject: &str, revert: Revert) -> Self {
        let verb = match change {
            DifferenceKind::Added => "added",
            DifferenceKind::Removed => "removed",
            DifferenceKind::Changed => "changed",
            DifferenceKind::Moved => "moved",
        };
        Self { at, change, sentence: format!("{subject} {verb}"), old: None, new: None, revert }
    }

    /// An addition, a removal or a change, depending on which of the values exist.
    fn between(at: Address, subject: &str, values: [Option<String>; 2], revert: Revert) -> Self {
        let change = match values {
            [None, _] => DifferenceKind::Added,
            [_, None] => DifferenceKind::Removed,
            _ => DifferenceKind::Changed,
        };
        let [old, new] = values;
        Self { old, new, ..Self::new(at, change, subject, revert) }
    }

    fn saying(mut self, more: impl fmt::Display) -> Self {
        self.sentence = format!("{} {more}", self.sentence);
        self
    }
}

/// The sentence, and then the values.
impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (old, new) = (self.old.as_deref(), self.new.as_deref());
        f.write_str(&self.sentence)?;
        match (self.change, old.or(new)) {
            (_, None) => Ok(()),
            (DifferenceKind::Changed, _) => {
                write!(f, ": {} → {}", old.unwrap_or("nothing"), new.unwrap_or("nothing"))
            }
            (_, Some(only)) => write!(f, ": {only}"),
        }
    }
}

/// Every difference, by file and then by place. A file whose text is the same costs next to nothing.
pub fn projects(old: &Project, new: &Project) -> Vec<Difference> {
    let mut gone = Vec::from_iter(old.files().filter(|file| new.file(file.path()).is_none()));
    let mut found = Vec::new();
    for file in new.files() {
        let mut earlier = |is_it: &dyn Fn(&ProjectFile) -> bool| {
            let is_it =
                |gone: &&ProjectFile| gone.path().kind() == file.path().kind() && is_it(gone);
            file.document()?;
            gone.iter().position(is_it).map(|position| gone.remove(position))
        };
        let earlier = (old.file(file.path()))
            .or_else(|| earlier(&|gone| gone.id() == file.id()))
            .or_else(|| earlier(&|gone| gone.content() == file.content()));
        let Some(earlier) = earlier else {
            found.push(whole(file, DifferenceKind::Added, None));
            continue;
        };
        if earlier.path() != file.path() {
            let back = Edit::Rename { file: file.path().clone(), to: earlier.path().clone() };
            let moved =
                whole(file, DifferenceKind::Moved, None).saying(format!("from {}", earlier.path()));
            found.push(Difference { revert: Revert::Edit(back), ..moved });
        }
        match (earlier.document(), file.document()) {
            _ if earlier.content() == file.content() => {}
            (Some(before), Some(after)) => {
                found.extend(
                    FileVersions::new(file.path(), [before, after], [Some(old), Some(new)])
                        .compare(),
                );
            }
            _ => found.push(whole(file, DifferenceKind::Changed, Some(earlier.content()))),
        }
    }
    found.extend(
        gone.into_iter().map(|file| whole(file, DifferenceKind::Removed, Some(file.content()))),
    );
    found.sort_by(|one, other| one.at.file.cmp(&other.at.file));
    found
}

/// The differences between two texts of `file`, which says what kind they are.
pub fn documents(file: &FilePath, old: &Document, new: &Document) -> Vec<Difference> {
    FileVersions::new(file, [old, new], [None, None]).compare()
}

fn whole(file: &ProjectFile, change: DifferenceKind, old: Option<&Content>) -> Difference {
    let path = file.path().clone();
    let revert = match old.map(Content::document) {
        Some(Some(old)) => Revert::Edit(Edit::Write { file: path, document: old.clone() }),
        None if file.document().is_some() => Revert::Edit(Edit::Delete { file: path }),
        _ => Revert::Impossible,
    };
    let subject =
        format!("{} {}", crate::ids::display_name(file.path().kind().noun()), file.name());
    Difference::new(Address::root(file.path()), change, &subject, revert)
}

/// Two versions of one file.
struct FileVersions<'a> {
    file: &'a FilePath,
    old: PlaceDescriber<'a>,
    new: PlaceDescriber<'a>,
}

impl<'a> FileVersions<'a> {
    fn new(
        file: &'a FilePath,
        texts: [&'a Document; 2],
        projects: [Option<&'a Project>; 2],
    ) -> Self {
        let shape = file.kind().shape();
        let [old, new] =
            [0, 1].map(|it| PlaceDescriber { document: texts[it], shape, project: projects[it] });
        Self { file, old, new }
    }

    fn at(&self, path: Path) -> Address {
        Address { file: self.file.clone(), path }
    }

    fn compare(&self) -> Vec<Difference> {
        let [old, new] = [self.old.document, self.new.document];
        if old.text().lines().eq(new.text().lines()) {
            Vec::new()
        } else if self.is_definition(self.old) && self.is_definition(self.new) {
            self.by_items()
        } else {
            self.by_rows().unwrap_or_else(|| self.by_lines())
        }
    }

    /// Whether a version decodes, and each of its items has a unique id.
    fn is_definition(&self, words: PlaceDescriber<'_>) -> bool {
        let is_broken = match words.project.and_then(|project| project.file(self.file)) {
            Some(known) => known.source.is_broken(),
            None => {
                Source::read(self.file.clone(), Content::Text(words.document.clone())).is_broken()
            }
        };
        words.shape.is_some() && !is_broken && has_unique_ids(words.document)
    }
}
