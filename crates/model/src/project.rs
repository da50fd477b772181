//! A project: its files, each decoded and checked. Files are immutable and shared, so a clone
//! is a snapshot, and a change rechecks only the files that it can affect.

mod broken;
mod languages;
mod lookup;
mod near_names;
mod openings;
mod packed;
mod source;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use greenroom_document::{Document, Path};

use crate::check::{self, CheckResults};
use crate::definitions::{FileDefinition, Manifest};
use crate::{Content, FORMAT, FileKind, FilePath, Kind, Problem, Symbol};
pub use broken::BrokenFiles;
pub use languages::Localization;
use near_names::NearNames;
pub use packed::PackedFile;
pub use source::ProjectFile;
pub(crate) use source::{Item, Source};

/// An immutable snapshot of all of a project's files, decoded and checked.
#[derive(Clone, Debug, Default)]
pub struct Project {
    files: Arc<BTreeMap<FilePath, ProjectFile>>,
    /// The files that declare each file id and actor id: more than one is an error.
    declarers: Arc<BTreeMap<Symbol, BTreeSet<FilePath>>>,
    /// How many maps cannot be decoded. Only those can have an actor that `declarers` lacks.
    broken_maps: usize,
    near_names: Arc<NearNames>,
}

/// The error for a project that a later version of greenroom wrote.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error(
    "this project is in format {0}, but this version of greenroom reads formats up to {FORMAT}; \
     install a newer version to open it"
)]
pub struct NewerFormat(f64);

impl NewerFormat {
    pub(crate) fn of(manifest: &Document) -> Option<Self> {
        let format = manifest.find(&Path::root().field(Manifest::FORMAT))?.number()?;
        (format > f64::from(FORMAT)).then_some(Self(format))
    }
}

impl Project {
    pub fn new(files: impl IntoIterator<Item = (FilePath, Content)>) -> Result<Self, NewerFormat> {
        let mut project = Self::default();
        project.update(files.into_iter().map(|(path, content)| (path, Some(content))));
        project.refusing_newer_format()
    }

    fn refusing_newer_format(self) -> Result<Self, NewerFormat> {
        let manifest = self.file(&FilePath::project()).and_then(ProjectFile::document);
        manifest.and_then(NewerFormat::of).map_or(Ok(self), Err)
    }

    /// Whether both are the same snapshot. This compares pointers, so it suits a cache.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.files, &other.files)
    }

    pub fn files(&self) -> impl Iterator<Item = &ProjectFile> {
        self.files.values()
    }

    pub(crate) fn contents(&self) -> impl Iterator<Item = (&FilePath, &Content)> {
        self.files.iter().map(|(path, file)| (path, file.content()))
    }

    pub fn file(&self, path: &FilePath) -> Option<&ProjectFile> {
        self.files.get(path)
    }

    /// The files of one kind, sorted by id. If two files have one id, the first counts.
    pub fn files_of(&self, kind: FileKind) -> impl Iterator<Item = &ProjectFile> {
        self.declared(Kind::File(kind)).filter_map(|(_, paths)| self.file(paths.first()?))
    }

    pub fn file_with_id(&self, kind: FileKind, id: &str) -> Option<&ProjectFile> {
        self.declarers_of(&Symbol::file(kind, id)).next()
    }

    pub fn definition<T: FileDefinition>(&self, id: &str) -> Option<&Arc<T>> {
        self.file_with_id(T::KIND, id)?.definition()
    }

    pub fn manifest(&self) -> Option<&Arc<Manifest>> {
        self.file(&FilePath::project())?.definition()
    }

    /// Every problem, by file and then by place.
    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.files().flat_map(ProjectFile::problems)
    }

    fn declared(&self, kind: Kind) -> impl Iterator<Item = (&Symbol, &BTreeSet<FilePath>)> {
        self.declarers
            .range(Symbol::new(kind, "")..)
            .take_while(move |(symbol, _)| symbol.kind == kind)
    }

    pub(crate) fn declarers_of(
        &self,
        symbol: &Symbol,
    ) -> impl Iterator<Item = &ProjectFile> + use<'_> {
        self.declarers.get(symbol).into_iter().flatten().filter_map(|path| self.file(path))
    }

    /// Replaces, adds or (for `None`) removes files, and brings the problems up to date.
    pub fn update(&mut self, changes: impl IntoIterator<Item = (FilePath, Option<Content>)>) {
        let sources = changes.into_iter().map(|(path, content)| {
            let source = content.map(|content| Source::read(path.clone(), content));
            (path, source)
        });
        self.install(sources.collect());
    }

    pub(crate) fn install(&mut self, sources: Vec<(FilePath, Option<Source>)>) {
        let (mut changed_files, mut changed_names) = (HashSet::new(), BTreeSet::new());
        let (mut changed_ids, mut affects_all) = (BTreeSet::new(), false);
        for (path, source) in sources {
            let old = Arc::make_mut(&mut self.files).remove(&path).map(|file| file.source);
            let (old, new) = (old.as_deref(), source.as_ref());
            // The declarations of a file that does not decode are only a guess.
            affects_all |= old.into_iter().chain(new).any(Source::is_broken);
            let exports = [old, new].map(|source| source.map(Source::exports).unwrap_or_default());
            for (name, export) in exports[0].symmetric_difference(&exports[1]) {
                affects_all |= export.is_implicit(name);
                changed_names.insert((*name).to_owned());
            }
            changed_ids.insert(path.id().to_owned());
            self.redeclare(&path, old, new);
            if let Some(source) = source {
                let file = ProjectFile { source: Arc::new(source), results: Arc::default() };
                Arc::make_mut(&mut self.files).insert(path.clone(), file);
                changed_files.insert(path);
            }
        }
        self.near_names = Arc::default();
        let is_affected = |file: &&ProjectFile| {
            affects_all
                || changed_files.contains(file.path())
                || (!changed_names.is_empty() && file.may_depend_on(&changed_names, &changed_ids))
        };
        let rechecked: Vec<(FilePath, CheckResults)> = self
            .files()
            .filter(is_affected)
            .map(|file| (file.path().clone(), check::in_context(self, &file.source)))
            .collect();
        for (path, results) in rechecked {
            if let Some(file) = Arc::make_mut(&mut self.files).get_mut(&path) {
                file.results = Arc::new(results);
            }
        }
    }

    fn redeclare(&mut self, path: &FilePath, old: Option<&Source>, new: Option<&Source>) {
        let [was_broken, is_broken] = [old, new]
            .map(|source| path.kind() == FileKind::Map && source.is_some_and(Source::is_broken));
        self.broken_maps = self.broken_maps + usize::from(is_broken) - usize::from(was_broken);
        let [old, new] = [old, new].map(|source| source.map(Source::globals).unwrap_or_default());
        for symbol in old.difference(&new) {
            let declarers = Arc::make_mut(&mut self.declarers);
            if declarers.get_mut(symbol).is_some_and(|paths| paths.remove(path) && paths.is_empty())
            {
                declarers.remove(symbol);
            }
        }
        for symbol in new.difference(&old) {
            Arc::make_mut(&mut self.declarers)
                .entry(symbol.clone())
                .or_default()
                .insert(path.clone());
        }
    }
}
