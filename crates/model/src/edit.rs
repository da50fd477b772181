//! The few operations through which everything changes a project.

use std::collections::{BTreeMap, HashMap};

use greenroom_document::{
    self as document, Document, Draft, Node, Path, PathStep, Snippet, Splice, Value,
};

use crate::project::Source;
use crate::schema::{Put, Shape};
use crate::{Content, FilePath, Project, did_you_mean};

/// The place of a value in a project: a file, and a path inside it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Address {
    pub file: FilePath,
    pub path: Path,
}

impl Address {
    pub fn root(file: &FilePath) -> Self {
        Self { file: file.clone(), path: Path::root() }
    }

    pub fn item(file: &FilePath, id: impl std::fmt::Display) -> Self {
        Self { file: file.clone(), path: Path::item(id) }
    }

    #[must_use]
    pub fn then(&self, step: PathStep) -> Self {
        Self { file: self.file.clone(), path: self.path.then(step) }
    }

    #[must_use]
    pub fn field(&self, name: &str) -> Self {
        self.then(PathStep::Field(name.to_owned()))
    }

    /// The item or definition that holds the value.
    #[must_use]
    pub fn owner(&self) -> Self {
        Self { file: self.file.clone(), path: self.path.owner() }
    }
}

/// One change to a project. Every gesture and command becomes a list of these.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// Gives a field a value, or with `None` leaves it out.
    Set {
        at: Address,
        value: Option<Value>,
    },
    /// Puts an item into a list, before the item with the given id or else at the end.
    Insert {
        list: Address,
        before: Option<String>,
        item: Snippet,
    },
    /// Takes an item out, with its comments.
    Remove {
        item: Address,
    },
    /// Moves an item, with its comments, to a list of the same file.
    Move {
        item: Address,
        list: Path,
        before: Option<String>,
    },
    /// Creates a file, or replaces its whole text.
    Write {
        file: FilePath,
        document: Document,
    },
    Delete {
        file: FilePath,
    },
    Rename {
        file: FilePath,
        to: FilePath,
    },
}

impl Edit {
    pub fn set(at: Address, value: impl Into<Value>) -> Self {
        Self::Set { at, value: Some(value.into()) }
    }

    pub fn unset(at: Address) -> Self {
        Self::Set { at, value: None }
    }
}

/// The reason why an edit was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum EditError {
    #[error("there is no text file {0}")]
    NoFile(FilePath),
    #[error("{0} exists already")]
    Exists(FilePath),
    #[error("{0}: {1}")]
    Document(FilePath, document::EditError),
    #[error("{0}: {1}")]
    Invalid(FilePath, String),
}

/// What some edits did to one file. It holds enough to redo them and to undo them.
#[derive(Clone, Debug)]
pub(crate) enum FileChange {
    Splices(FilePath, Vec<Splice>),
    Swap { file: FilePath, before: Option<Content>, after: Option<Content> },
}

impl FileChange {
    pub fn reversed(&self) -> Self {
        match self.clone() {
            Self::Splices(file, splices) => {
                Self::Splices(file, splices.iter().rev().map(Splice::reversed).collect())
            }
            Self::Swap { file, before, after } => Self::Swap { file, before: after, after: before },
        }
    }
}

/// The files as some edits leave them, before the project itself is changed.
pub(crate) struct PendingEdits<'a> {
    project: &'a Project,
    contents: BTreeMap<FilePath, Option<Content>>,
    pub changes: Vec<FileChange>,
}

impl<'a> PendingEdits<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project, contents: BTreeMap::new(), changes: Vec::new() }
    }

    fn content(&self, file: &FilePath) -> Option<&Content> {
        match self.contents.get(file) {
            Some(staged) => staged.as_ref(),
            None => self.project.file(file).map(|file| file.content()),
        }
    }

    fn document(&self, file: &FilePath) -> Result<&Document, EditError> {
        self.content(file)
            .and_then(Content::document)
            .ok_or_else(|| EditError::NoFile(file.clone()))
    }

    pub fn replay(&mut self, change: FileChange) {
        match change {
            FileChange::Splices(file, splices) => {
                let spliced = self.document(&file).ok().map(|document| document.spliced(splices));
                self.contents.insert(file, spliced.map(Content::Text));
            }
            FileChange::Swap { file, after, .. } => drop(self.contents.insert(file, after)),
        }
    }

    pub fn apply(&mut self, edit: &Edit) -> Result<(), EditError> {
        match edit {
            Edit::Set { at, value } => self.splice(&at.file, |text| {
                text.put(&at.path, value.clone().map_or(Put::Nothing, Put::Value))
            }),
            Edit::Insert { list, before, item } => self.splice(&list.file, |text| {
                let tidied = text.tidy_item(&list.path, item)?;
                text.insert(&list.path, before.as_deref(), &tidied)
            }),
            Edit::Remove { item } => self.splice(&item.file, |text| {
                let (_, source) = text.take(&item.path)?;
                text.leave_out_if_empty(&source)
            }),
            Edit::Move { item, before: Some(id), .. } if item.path == Path::item(id) => Ok(()),
            Edit::Move { item, list, before } => self.splice(&item.file, |text| {
                let (snippet, source) = text.take(&item.path)?;
                text.insert(list, before.as_deref(), &snippet)?;
                text.leave_out_if_empty(&source)
            }),
            Edit::Write { file, document } => {
                self.swap(file, Some(Content::Text(document.clone())));
                Ok(())
            }
            Edit::Delete { file } => self.document(file).map(drop).map(|()| self.swap(file, None)),
            Edit::Rename { to, .. } if self.content(to).is_some() => {
                Err(EditError::Exists(to.clone()))
            }
            Edit::Rename { file, to } => {
                self.swap(to, Some(Content::Text(self.document(file)?.clone())));
                self.swap(file, None);
                Ok(())
            }
        }
    }

    fn swap(&mut self, file: &FilePath, after: Option<Content>) {
        let before = self.content(file).cloned();
        self.changes.push(FileChange::Swap { file: file.clone(), before, after: after.clone() });
        self.contents.insert(file.clone(), after);
    }

    fn splice(
        &mut self,
        file: &FilePath,
        edit: impl FnOnce(&mut SchemaDraft) -> Result<(), EditFailure>,
    ) -> Result<(), EditError> {
        let refused = |refusal| match refusal {
            EditFailure::Document(error) => EditError::Document(file.clone(), error),
            EditFailure::Invalid(message) => EditError::Invalid(file.clone(), message),
        };
        let shape = file.kind().shape().ok_or_else(|| EditError::NoFile(file.clone()))?;
        let draft = self.document(file)?.draft().map_err(|error| refused(error.into()))?;
        let mut text = SchemaDraft { draft, shape };
        edit(&mut text).map_err(refused)?;
        let (document, splices) = text.draft.finish();
        self.changes.push(FileChange::Splices(file.clone(), splices));
        self.contents.insert(file.clone(), Some(Content::Text(document)));
        Ok(())
    }

    /// The files that differ from the project's, each parsed again.
    pub fn sources(&self) -> Vec<(FilePath, Option<Source>)> {
        let differs = |(file, content): &(&FilePath, &Option<Content>)| {
            content.as_ref() != self.project.file(file).map(|file| file.content())
        };
        let read = |(file, content): (&FilePath, &Option<Content>)| {
            (file.clone(), content.clone().map(|content| Source::read(file.clone(), content)))
        };
        self.contents.iter().filter(differs).map(read).collect()
    }

    /// Refuses splices that leave a file with a wrong type, a value out of range or an id used
    /// twice. A reference may dangle, and a whole text may be replaced by any other.
    pub fn validate(&self, sources: &[(FilePath, Option<Source>)]) -> Result<(), EditError> {
        for (file, source) in sources {
            let is_spliced = |change: &FileChange| matches!(change, FileChange::Splices(spliced, _) if spliced == file);
            let Some(source) = source.as_ref().filter(|_| self.changes.iter().any(is_spliced))
            else {
                continue;
            };
            let mut excused: HashMap<&str, usize> = HashMap::new();
            for old in self.project.file(file).iter().flat_map(|file| &file.source.faults) {
                *excused.entry(&old.message).or_default() += 1;
            }
            for fault in &source.faults {
                match excused.get_mut(fault.message.as_str()) {
                    Some(left @ 1..) => *left -= 1,
                    _ => return Err(EditError::Invalid(file.clone(), fault.message.clone())),
                }
            }
        }
        Ok(())
    }
}

enum EditFailure {
    Document(document::EditError),
    Invalid(String),
}

impl From<document::EditError> for EditFailure {
    fn from(error: document::EditError) -> Self {
        Self::Document(error)
    }
}

/// A draft of a file, with the file's schema.
struct SchemaDraft {
    draft: Draft,
    shape: Shape,
}

impl SchemaDraft {
    fn owner(&self, path: &Path) -> Result<(Value, Shape), EditFailure> {
        let node = self.draft.find(&path.owner())?;
        let shape =
            self.shape.at(node).ok_or_else(|| document::EditError::NotFound(path.owner()))?;
        Ok((node.value(), shape))
    }

    fn put(&mut self, path: &Path, value: Put) -> Result<(), EditFailure> {
        let (owner, shape) = self.owner(path)?;
        // A group that goes back to its default is left out, but not one that holds a comment.
        let is_commented = |way: &Path| self.draft.find(way).is_ok_and(Node::has_comments);
        let ways = (1..path.steps.len())
            .map(|depth| Path { steps: path.steps[..depth].to_vec(), ..path.owner() });
        let within = ways.take_while(is_commented).last().unwrap_or_else(|| path.owner());
        let (old, steps) = (self.draft.find(&within)?.value(), &path.steps[within.steps.len()..]);
        let new = (shape.descend(&owner, &within.steps))
            .and_then(|inner| inner.put(&old, steps, value))
            .ok_or_else(|| no_such_field(path, &owner, shape))?;
        Ok(self.draft.set(&within, &new)?)
    }

    fn tidy_item(&self, list: &Path, item: &Snippet) -> Result<Snippet, EditFailure> {
        let (owner, shape) = self.owner(list)?;
        match shape.descend(&owner, &list.then(PathStep::Index(0)).steps) {
            Some(shape) if item.is_new() => Ok(shape.tidy(item.value()).into()),
            Some(_) => Ok(item.clone()),
            None => Err(no_such_field(list, &owner, shape)),
        }
    }

    fn insert(
        &mut self,
        list: &Path,
        before: Option<&str>,
        item: &Snippet,
    ) -> Result<(), EditFailure> {
        if self.draft.find(list).is_err() {
            self.put(list, Put::Explicit(Value::List(Vec::new())))?;
        }
        let position = match before {
            Some(id) => (self.draft.find(list)?.children())
                .position(|item| item.item_key().is_some_and(|key| key == id))
                .ok_or_else(|| document::EditError::NotFound(Path::item(id)))?,
            None => usize::MAX,
        };
        Ok(self.draft.insert(list, position, item)?)
    }

    /// The item, and the path of the list that it stood in.
    fn take(&mut self, item: &Path) -> Result<(Snippet, Path), EditFailure> {
        let list = self.draft.find(item)?.parent().map(Path::of).unwrap_or_default();
        Ok((self.draft.take(item)?, list))
    }

    fn leave_out_if_empty(&mut self, list: &Path) -> Result<(), EditFailure> {
        let source = self.draft.find(list)?.source();
        if source.trim_matches(|c: char| c.is_whitespace() || "[]{}".contains(c)).is_empty() {
            self.put(list, Put::Nothing)?;
        }
        Ok(())
    }
}

fn no_such_field(path: &Path, owner: &Value, shape: Shape) -> EditFailure {
    let hint = path.steps.split_last().and_then(|(last, way)| {
        let value = way.iter().try_fold(owner, |value, step| value.get(step));
        let form = shape.descend(owner, way)?.form(value.map_or("", Value::name))?;
        Some(did_you_mean(&last.to_string(), form.fields.iter().map(|field| field.name)))
    });
    EditFailure::Invalid(format!("there is no field `{path}`{}", hint.unwrap_or_default()))
}

impl Project {
    /// What may stand at an address, whether or not something is written there.
    pub fn shape_at(&self, address: &Address) -> Option<Shape> {
        let owner = self.file(&address.file)?.document()?.find(&address.path.owner())?;
        let shape = address.file.kind().shape()?.at(owner)?;
        if address.path.steps.is_empty() {
            return Some(shape);
        }
        shape.descend(&owner.value(), &address.path.steps)
    }

    /// What is written at an address.
    pub fn value_at(&self, address: &Address) -> Option<Value> {
        Some(self.file(&address.file)?.document()?.find(&address.path)?.value())
    }
}
