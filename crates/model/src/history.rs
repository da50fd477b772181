//! A project with its one undo history, and with what is on disk.

mod conflict;
mod moves;
mod recovery;
mod reload;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use undo::{Merged, Record};

use crate::edit::{FileChange, PendingEdits};
use crate::{Address, Content, Edit, EditError, FilePath, Project, schema};
pub use conflict::FileConflicts;
pub use recovery::{RecoveryConflict, UnsavedFile};
pub use reload::{BrokenVersion, DiskContents, ExtraCheck, HeldVersion, HistorySnapshot, Reload};

/// Identifies a gesture, such as typing one line. Consecutive edits with the same id are merged
/// into one undo step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GestureId(pub u64);

#[derive(Debug)]
struct UndoStep {
    name: String,
    gesture: Option<GestureId>,
    changes: Vec<FileChange>,
    /// The place to show when the step is undone or redone.
    subject: Address,
    /// The project after the step. It saves checking the edits twice when the step is first applied.
    outcome: Option<Project>,
}

impl UndoStep {
    fn replay(&self, project: &mut Project, changes: impl Iterator<Item = FileChange>) -> Address {
        let mut pending = PendingEdits::new(project);
        changes.for_each(|change| pending.replay(change));
        let sources = pending.sources();
        project.install(sources);
        self.subject.clone()
    }
}

impl undo::Edit for UndoStep {
    type Target = Project;
    type Output = Address;

    fn edit(&mut self, project: &mut Project) -> Address {
        match self.outcome.take() {
            Some(outcome) => {
                *project = outcome;
                self.subject.clone()
            }
            None => self.replay(project, self.changes.iter().cloned()),
        }
    }

    fn undo(&mut self, project: &mut Project) -> Address {
        self.replay(project, self.changes.iter().rev().map(FileChange::reversed))
    }

    fn merge(&mut self, later: Self) -> Merged<Self> {
        if self.gesture.is_none() || self.gesture != later.gesture {
            return Merged::No(later);
        }
        self.changes.extend(later.changes);
        Merged::Yes
    }
}

/// A project with its undo history, and with the state of its files on disk.
#[derive(Debug)]
pub struct History {
    project: Project,
    steps: Record<UndoStep>,
    on_disk: Arc<BTreeMap<FilePath, Content>>,
    held: BTreeMap<FilePath, HeldVersion>,
}

impl History {
    /// Starts from a project as it is on disk.
    pub fn new(project: Project) -> Self {
        let mut steps = Record::new();
        // Saving is tracked by file; a saved mark would only keep the first gesture from merging.
        steps.clear_saved();
        let on_disk = project.files().map(|file| (file.path().clone(), file.content().clone()));
        Self { on_disk: Arc::new(on_disk.collect()), held: BTreeMap::new(), project, steps }
    }

    pub fn project(&self) -> &Project {
        &self.project
    }

    /// Applies all of the edits as one named undo step, or none. Edits that change nothing add no step.
    pub fn apply(
        &mut self,
        name: &str,
        edits: &[Edit],
        gesture: Option<GestureId>,
    ) -> Result<(), EditError> {
        let mut pending = PendingEdits::new(&self.project);
        edits.iter().try_for_each(|edit| pending.apply(edit))?;
        let sources = pending.sources();
        pending.validate(&sources)?;
        let Some(last) = edits.last().filter(|_| !sources.is_empty()) else { return Ok(()) };
        let mut outcome = self.project.clone();
        outcome.install(sources);
        let step = UndoStep {
            name: name.to_owned(),
            gesture,
            changes: pending.changes,
            subject: subject(last),
            outcome: Some(outcome),
        };
        self.steps.edit(&mut self.project, step);
        Ok(())
    }

    /// Adds a step that reverses the last one, so that undoing it brings that one's work back.
    pub fn cancel_last(&mut self, name: &str) {
        let last = self.steps.head().checked_sub(1).and_then(|index| self.steps.get_entry(index));
        let Some(UndoStep { changes, subject, .. }) = last.map(AsRef::as_ref) else { return };
        let step = UndoStep {
            name: name.to_owned(),
            gesture: None,
            changes: changes.iter().rev().map(FileChange::reversed).collect(),
            subject: subject.clone(),
            outcome: None,
        };
        self.steps.edit(&mut self.project, step);
    }

    /// Undoes a step, and returns the place that it changed.
    pub fn undo(&mut self) -> Option<Address> {
        self.steps.undo(&mut self.project)
    }

    pub fn redo(&mut self) -> Option<Address> {
        self.steps.redo(&mut self.project)
    }

    pub fn undo_name(&self) -> Option<&str> {
        self.step_name(self.steps.head().checked_sub(1)?)
    }

    pub fn redo_name(&self) -> Option<&str> {
        self.step_name(self.steps.head())
    }

    fn step_name(&self, index: usize) -> Option<&str> {
        self.steps.get_entry(index).map(|entry| entry.as_ref().name.as_str())
    }

    /// What a file held when it was last loaded or saved.
    pub fn on_disk(&self, file: &FilePath) -> Option<&Content> {
        self.on_disk.get(file)
    }

    pub fn is_unsaved(&self, file: &FilePath) -> bool {
        self.project.file(file).map(|file| file.content()) != self.on_disk(file)
    }

    /// The files that saving would write or delete.
    pub fn unsaved(&self) -> BTreeSet<FilePath> {
        differing(self.project.contents(), &*self.on_disk).cloned().collect()
    }

    /// For each file that was renamed since it was last on disk, the path that it has there.
    pub fn former_paths(&self) -> BTreeMap<FilePath, FilePath> {
        let mut former = BTreeMap::new();
        let done = self.steps.entries().take(self.steps.head());
        for pair in done.flat_map(|step| step.as_ref().changes.windows(2)) {
            if let [
                FileChange::Swap { file: to, before: None, after: arrived },
                FileChange::Swap { file: from, before: left, after: None },
            ] = pair
                && arrived == left
            {
                let earlier = former.remove(from).filter(|_| self.on_disk(from).is_none());
                former.insert(to.clone(), earlier.unwrap_or_else(|| from.clone()));
            }
        }
        former
    }

    /// Loads the files that have appeared on disk, and drops those that have gone. The project is
    /// checked once for all of them. This adds no undo step.
    pub fn adopt(&mut self, files: BTreeMap<FilePath, Option<Content>>) {
        let paths = Vec::from_iter(files.keys().cloned());
        self.project.update(files);
        paths.iter().for_each(|path| self.mark_saved(path));
    }

    /// Notes that a file is now on disk as it is in the project.
    pub fn mark_saved(&mut self, path: &FilePath) {
        self.rebase(path, self.project.file(path).map(|file| file.content().clone()));
    }

    /// Notes the version on disk from which a file's edits now count.
    fn rebase(&mut self, path: &FilePath, content: Option<Content>) {
        self.held.remove(path);
        put(Arc::make_mut(&mut self.on_disk), path, content);
    }
}

/// The files that differ between two lists. Both lists must be sorted by path.
fn differing<'a>(
    ours: impl IntoIterator<Item = (&'a FilePath, &'a Content)>,
    theirs: impl IntoIterator<Item = (&'a FilePath, &'a Content)>,
) -> impl Iterator<Item = &'a FilePath> {
    let (mut ours, mut theirs) = (ours.into_iter().peekable(), theirs.into_iter().peekable());
    std::iter::from_fn(move || {
        while ours.next_if(|own| theirs.peek() == Some(own)).is_some() {
            theirs.next();
        }
        let (first, _) = *ours.peek().into_iter().chain(theirs.peek()).min_by_key(|own| own.0)?;
        ours.next_if(|(path, _)| *path == first);
        theirs.next_if(|(path, _)| *path == first);
        Some(first)
    })
}

fn put(contents: &mut BTreeMap<FilePath, Content>, path: &FilePath, content: Option<Content>) {
    match content {
        Some(content) => contents.insert(path.clone(), content),
        None => contents.remove(path),
    };
}

fn subject(edit: &Edit) -> Address {
    match edit {
        // A variable is not an item, and the editor shows it in a view of its own.
        Edit::Set { at, .. } if at.file == FilePath::project() => at.clone(),
        Edit::Set { at, .. } => at.owner(),
        Edit::Insert { list, item, .. } => {
            match item.value().field(schema::ID).and_then(|id| id.as_text()) {
                Some(id) => Address::item(&list.file, id),
                None => list.owner(),
            }
        }
        Edit::Remove { item } | Edit::Move { item, .. } => item.owner(),
        Edit::Write { file, .. } | Edit::Delete { file } | Edit::Rename { to: file, .. } => {
            Address::root(file)
        }
    }
}
