//! Loads what other programs have changed on disk.
//!
//! Each file has three versions: the one last loaded or saved, the project's, and the one now on
//! disk. A version on disk that is broken, or conflicts with unsaved edits, is *held* back. The
//! project then keeps its own version, and saving leaves the file alone.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use greenroom_document::{Document, Path, Position, Span};

use super::{FileConflicts, History, UndoStep, conflict, differing, put};
use crate::definitions::Manifest;
use crate::edit::FileChange;
use crate::project::Source;
use crate::{
    Address, Content, Fault, FileKind, FilePath, NewerFormat, Problem, ProblemCode, Project,
};

/// A check that the caller adds for faults which this crate cannot find, as in a camera script.
pub type ExtraCheck = fn(&FilePath, &Document) -> Option<Fault>;

/// What a project's folder holds now.
#[derive(Clone, Debug, Default)]
pub struct DiskContents {
    pub contents: BTreeMap<FilePath, Content>,
    /// The sounds and images that are new, though their contents may not show it.
    pub replaced_assets: BTreeSet<FilePath>,
}

/// A version on disk that was not loaded, and the reason.
#[derive(Clone, Debug)]
pub enum HeldVersion {
    Broken(Box<BrokenVersion>),
    Conflicting(Box<FileConflicts>),
}

/// A version on disk that has errors, and so was not loaded.
#[derive(Clone, Debug)]
pub struct BrokenVersion {
    /// `None` if the file is not readable as text.
    pub document: Option<Document>,
    /// The file's first problem.
    pub problem: Problem,
}

impl BrokenVersion {
    /// `None` if the text has no fault of its own.
    pub fn of(file: &FilePath, document: &Document, inspect: ExtraCheck) -> Option<Box<Self>> {
        Version::read(file, &Content::Text(document.clone()), inspect).broken
    }
}

/// A snapshot of a project and of its files as last loaded or saved. It is cheap to send to a thread.
#[derive(Clone, Debug)]
pub struct HistorySnapshot {
    pub(super) project: Project,
    pub(super) on_disk: Arc<BTreeMap<FilePath, Content>>,
}

/// A reload that has been computed but not yet applied.
#[derive(Debug)]
pub struct Reload {
    from: HistorySnapshot,
    to: HistorySnapshot,
    held: BTreeMap<FilePath, HeldVersion>,
    changes: Vec<FileChange>,
    taken: Vec<FilePath>,
    moves: Vec<[FilePath; 2]>,
    may_be_mid_save: bool,
}

impl Reload {
    /// The files that the reload changes in the project.
    pub fn files(&self) -> &[FilePath] {
        &self.taken
    }

    /// The project after the reload.
    pub fn outcome(&self) -> &Project {
        &self.to.project
    }

    /// The path that a file has afterwards. `None` if it is gone.
    pub fn destination<'a>(&'a self, file: &FilePath) -> Option<&'a FilePath> {
        let path = match self.moves.iter().find(|[from, _]| from == file) {
            Some([_, to]) => self.outcome().file(to),
            None => self.outcome().file(file),
        };
        Some(path.or_else(|| self.outcome().file_with_id(file.kind(), file.id()))?.path())
    }

    /// The files whose unsaved edits follow them on disk, each from a path to another.
    pub fn moves(&self) -> &[[FilePath; 2]] {
        &self.moves
    }

    /// Whether what was found might be the middle of another program's save.
    pub fn may_be_mid_save(&self) -> bool {
        self.may_be_mid_save || !self.held.is_empty()
    }
}

impl HistorySnapshot {
    pub fn is_same(&self, other: &Self) -> bool {
        self.project.is_same(&other.project) && Arc::ptr_eq(&self.on_disk, &other.on_disk)
    }

    pub fn reload(&self, found: &DiskContents, inspect: ExtraCheck) -> Reload {
        let is_a_project = found.contents.contains_key(&FilePath::project());
        let moves = if is_a_project { self.moves(found) } else { Vec::new() };
        let (moved, mut changes) = self.after_moves(&moves);
        let mut reload = moved.reload_in_place(found, inspect);
        changes.append(&mut reload.changes);
        reload.taken.extend(moves.iter().map(|[_, to]| to.clone()));
        reload.taken.sort();
        reload.taken.dedup();
        Reload { from: self.clone(), changes, moves, ..reload }
    }

    fn reload_in_place(&self, found: &DiskContents, inspect: ExtraCheck) -> Reload {
        let mut reload = Reload {
            from: self.clone(),
            to: self.clone(),
            held: BTreeMap::new(),
            changes: Vec::new(),
            taken: Vec::new(),
            moves: Vec::new(),
            may_be_mid_save: false,
        };
        if !found.contents.contains_key(&FilePath::project()) {
            // The folder was moved or its disk was unplugged. The user did not mean to delete everything.
            let reason = "this file is gone, so the folder is no longer a project".to_owned();
            let content = Content::Unreadable { reason, position: None };
            let broken = Version::read(&FilePath::project(), &content, inspect).broken;
            reload
                .held
                .extend(broken.map(|broken| (FilePath::project(), HeldVersion::Broken(broken))));
            return reload;
        }
        let mut sources = Vec::new();
        let changed = differing(&found.contents, &*self.on_disk).chain(&found.replaced_assets);
        for file in BTreeSet::from_iter(changed) {
            let (theirs, is_replaced) =
                (found.contents.get(file), found.replaced_assets.contains(file));
            if theirs != self.content(file) || is_replaced {
                let renamed = theirs.and_then(|_| self.renamed_to(file, found));
                let own = renamed.unwrap_or_else(|| file.clone());
                match self.reconcile([file, &own], theirs, inspect) {
                    Ok(source) => sources.push((own, source)),
                    Err(held) => {
                        reload.held.insert(file.clone(), held);
                        continue;
                    }
                }
            }
            put(Arc::make_mut(&mut reload.to.on_disk), file, theirs.cloned());
        }
        sources.retain(|(file, source)| {
            file.kind().is_asset() || source.as_ref().map(|new| &new.content) != self.content(file)
        });
        for (file, source) in &sources {
            let before = self.content(file).cloned();
            let after = source.as_ref().map(|source| source.content.clone());
            reload.may_be_mid_save |= source.as_ref().is_none_or(|new| !new.faults.is_empty());
            reload.taken.push(file.clone());
            // Saving cannot write a sound or an image back, so their changes are not undone.
            if [&before, &after].into_iter().flatten().all(|content| content.document().is_some()) {
                reload.changes.push(FileChange::Swap { file: file.clone(), before, after });
            }
        }
        reload.to.project.install(sources);
        reload
    }

    pub(super) fn content(&self, file: &FilePath) -> Option<&Content> {
        self.project.file(file).map(|file| file.content())
    }

    /// What a file that has changed on disk becomes in the project, where its path is `own`.
    fn reconcile(
        &self,
        [file, own]: [&FilePath; 2],
        theirs: Option<&Content>,
        inspect: ExtraCheck,
    ) -> Result<Option<Source>, HeldVersion> {
        let (base, ours) = (self.on_disk.get(file), self.content(own));
        let read = |content| Version::read(file, content, inspect);
        let version = theirs.map(read);
        if let Some(Version { health, broken: Some(broken), .. }) = &version
            && [ours, base].into_iter().flatten().any(|known| read(known).health > *health)
        {
            return Err(HeldVersion::Broken(broken.clone()));
        }
        if (ours == base && file == own) || file.kind().is_asset() {
            return Ok(version.map(|version| version.source));
        }
        let [base, ours, theirs] = [base, ours, theirs].map(|content| content?.document());
        let merged = conflict::merge(file, base, ours, theirs).map_err(|mut conflicts| {
            conflicts.path_in_project = own.clone();
            HeldVersion::Conflicting(conflicts)
        })?;
        Ok(merged.map(|document| Source::read(own.clone(), Content::Text(document))))
    }
}

/// How broken a version is. It is held back if it is worse than the version that it would replace.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Health {
    Unreadable,
    TooNew,
    Malformed,
    OutOfRange,
    Valid,
}

struct Version {
    source: Source,
    health: Health,
    broken: Option<Box<BrokenVersion>>,
}

impl Version {
    fn read(file: &FilePath, content: &Content, inspect: ExtraCheck) -> Self {
        let source = Source::read(file.clone(), content.clone());
        let broken = |Fault { code, span, message }, position| {
            let (file, path) = (file.clone(), Path::root());
            let problem = Problem { code, message, file, span, position, path };
            Some(Box::new(BrokenVersion { document: content.document().cloned(), problem }))
        };
        let (health, broken) = match content {
            Content::Asset { .. } | Content::Unplayable { .. } => (Health::Valid, None),
            Content::Unreadable { reason, position } => {
                let fault = Fault::new(ProblemCode::Unreadable, Span::default(), reason);
                (Health::Unreadable, broken(fault, position.unwrap_or(Position::of("", 0))))
            }
            Content::Text(document) => match diagnose(&source, document, inspect) {
                None => (Health::Valid, None),
                Some((health, fault)) => {
                    let position = Position::of(document.text(), fault.span.start);
                    (health, broken(fault, position))
                }
            },
        };
        Self { source, health, broken }
    }
}

fn diagnose(source: &Source, document: &Document, inspect: ExtraCheck) -> Option<(Health, Fault)> {
    let manifest = Some(document).filter(|_| source.path.kind() == FileKind::Project);
    if let Some(newer) = manifest.and_then(NewerFormat::of) {
        let format = document.find(&Path::root().field(Manifest::FORMAT))?.span();
        let fault = Fault::new(ProblemCode::OutOfRange, format, newer.to_string());
        return Some((Health::TooNew, fault));
    }
    let own = source.faults.iter().min_by_key(|fault| fault.span).cloned();
    let health = if source.definition.is_some() { Health::OutOfRange } else { Health::Malformed };
    Some((health, own.or_else(|| inspect(&source.path, document))?))
}

impl History {
    pub fn snapshot(&self) -> HistorySnapshot {
        HistorySnapshot { project: self.project.clone(), on_disk: self.on_disk.clone() }
    }

    /// Applies a reload as one undo step. This returns false if the reload was computed before the
    /// last edit or save, and must be computed again.
    #[must_use]
    pub fn reload(&mut self, name: &str, reload: Reload) -> bool {
        let Reload { from, to, held, changes, .. } = reload;
        if !from.is_same(&self.snapshot()) {
            return false;
        }
        (self.on_disk, self.held) = (to.on_disk, held);
        self.record_swaps(name, changes, to.project);
        true
    }

    /// Replaces the project by `outcome`. If any change can be undone, this adds an undo step.
    pub(super) fn record_swaps(&mut self, name: &str, changes: Vec<FileChange>, outcome: Project) {
        let Some(FileChange::Swap { file, .. }) = changes.first() else {
            return self.project = outcome;
        };
        let (name, subject) = (name.to_owned(), Address::root(file));
        let step = UndoStep { name, gesture: None, changes, subject, outcome: Some(outcome) };
        self.steps.edit(&mut self.project, step);
    }

    /// Gives files new texts, or with `None` deletes them, in one step that cannot be refused.
    pub(super) fn swap(&mut self, name: &str, texts: Vec<(FilePath, Option<Document>)>) {
        let (mut changes, mut contents) = (Vec::new(), Vec::new());
        for (file, text) in texts {
            let before = self.project.file(&file).map(|file| file.content().clone());
            let after = text.map(Content::Text);
            if before != after {
                changes.push(FileChange::Swap { file: file.clone(), before, after: after.clone() });
                contents.push((file, after));
            }
        }
        let mut outcome = self.project.clone();
        outcome.update(contents);
        self.record_swaps(name, changes, outcome);
    }

    /// The versions on disk that the last reload held back.
    pub fn held(&self) -> &BTreeMap<FilePath, HeldVersion> {
        &self.held
    }

    /// The problems of broken versions on disk, and then the project's own.
    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        let on_disk = self.held.values().filter_map(|held| match held {
            HeldVersion::Broken(broken) => Some(&broken.problem),
            HeldVersion::Conflicting(_) => None,
        });
        on_disk.chain(self.project.problems())
    }
}
