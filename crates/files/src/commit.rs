//! Reads a project as it was last committed. Only references, objects and the index are read, so
//! no hook, filter or other program that the repository names is ever run.

mod lfs;
mod reftable;

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::PathBuf;
use std::time::SystemTime;

use gix::ObjectId;
use gix::index::entry::Flags;
use greenroom_model::{Content, FileKind, FilePath, Project, ProjectFile};

use crate::load::MAX_TEXT_BYTES;
use crate::{Folder, FolderError, Result};

/// This limit is far beyond any project. It is needed because a few small objects can describe an
/// endless tree.
const MAX_ENTRIES: usize = 500_000;
const MAX_PATH_LENGTH: usize = 4096;

/// The state of a checkout. The value changes whenever `HEAD` moves to another commit, or a sparse
/// checkout takes other files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Head {
    commit: ObjectId,
    sparse_patterns_changed: Option<SystemTime>,
}

/// The git repository that a project is in.
#[derive(Clone, Debug)]
pub struct Repository {
    shared: gix::ThreadSafeRepository,
    /// The project's folder, relative to the top of the working tree.
    within: PathBuf,
}

/// A project as it is in a commit.
#[derive(Clone, Debug)]
pub struct CommittedProject {
    pub project: Project,
    /// Whether a sparse checkout omits some of the project's files. Such files are omitted here
    /// too.
    pub is_sparse: bool,
    /// The files whose committed version is in Git LFS and has not been downloaded. These files
    /// count as unchanged.
    pub not_downloaded: Vec<FilePath>,
}

/// What a walk through a commit has found.
#[derive(Default)]
struct CommitContents {
    files: Files,
    is_sparse: bool,
    not_downloaded: Vec<FilePath>,
}

impl Folder {
    /// `None` if the project is in no repository.
    pub fn repository(&self) -> Result<Option<Repository>> {
        let top = self.root.ancestors().find(|folder| folder.join(".git").exists());
        let open = |top| {
            let shared = gix::ThreadSafeRepository::open_opts(top, gix::open::Options::isolated());
            Ok(Repository { shared: shared?, within: self.root.strip_prefix(top)?.into() })
        };
        top.map(open).transpose().map_err(unreadable)
    }
}

impl Repository {
    /// The last commit, if there is one. This reads a small file or two, and can be asked often.
    pub fn head(&self) -> Result<Option<Head>> {
        let patterns = fs::metadata(self.shared.git_dir().join("info/sparse-checkout"));
        let sparse_patterns_changed = patterns.and_then(|file| file.modified()).ok();
        let commit = self.last_commit().map_err(unreadable)?;
        Ok(commit.map(|commit| Head { commit, sparse_patterns_changed }))
    }

    fn last_commit(&self) -> Result<Option<ObjectId>, Failure> {
        let repository = self.shared.to_thread_local();
        match repository.config_snapshot().string("extensions.refStorage") {
            Some(format) if format == "reftable" => reftable::head(&repository),
            Some(format) if format != "files" => {
                Err(format!("it keeps its branches as `{format}`, an unknown format").into())
            }
            _ => Ok(repository.head()?.id().map(gix::Id::detach)),
        }
    }

    /// The project in a commit, or `None` if the commit does not have it. Unchanged files are
    /// shared with `present`. Line endings follow `present`, since git may convert them. Sounds,
    /// images and links are not read: each is either as in `present`, or absent.
    pub fn project(&self, head: Head, present: &Project) -> Result<Option<CommittedProject>> {
        let CommitContents { mut files, is_sparse, not_downloaded } =
            self.walk(head.commit, present).map_err(unreadable)?;
        if !files.contains_key(&FilePath::project()) {
            return Ok(None);
        }
        let mut changes = Vec::new();
        for file in present.files() {
            let committed = files.remove(file.path());
            if committed.as_ref() != Some(file.content()) {
                changes.push((file.path().clone(), committed));
            }
        }
        let mut project = present.clone();
        project.update(
            changes.into_iter().chain(files.into_iter().map(|(path, it)| (path, Some(it)))),
        );
        Ok(Some(CommittedProject { project, is_sparse, not_downloaded }))
    }

    fn walk(&self, commit: ObjectId, present: &Project) -> Result<CommitContents, Failure> {
        let (repository, mut found) = (self.shared.to_thread_local(), CommitContents::default());
        let mut root = repository.find_commit(commit)?.tree()?;
        if self.within.components().next().is_some() {
            match root.lookup_entry_by_path(&self.within)?.filter(|entry| entry.mode().is_tree()) {
                Some(entry) => root = repository.find_tree(entry.object_id())?,
                None => return Ok(found),
            }
        }
        let skipped = self.skipped(&repository)?;
        // Each folder comes with whether a sparse checkout skips it as a whole.
        let (mut folders, mut count) = (vec![(String::new(), root.id, false)], 0);
        while let Some((folder, id, is_folder_skipped)) = folders.pop() {
            for entry in repository.find_tree(id)?.iter() {
                let entry = entry?;
                let (path, mode) = (format!("{folder}{}", entry.filename()), entry.mode());
                let is_skipped = is_folder_skipped || skipped.contains(&path);
                count += 1;
                if count > MAX_ENTRIES || path.len() > MAX_PATH_LENGTH {
                    return Err("its last commit has too many files for a project".into());
                } else if mode.is_tree() {
                    if !folder.is_empty() || FileKind::in_folders().any(|it| it.folder() == path) {
                        folders.push((path + "/", entry.object_id(), is_skipped));
                    }
                } else if !mode.is_blob() {
                    found.files.extend(at_or_under(present, &path));
                } else if let Some(file) = FilePath::parse(&path) {
                    if is_skipped && present.file(&file).is_none() {
                        found.is_sparse = true;
                    } else {
                        found.read(&repository, entry.object_id(), file, present)?;
                    }
                }
            }
        }
        Ok(found)
    }

    /// The project's files and folders that a sparse checkout leaves out of the working tree.
    fn skipped(&self, repository: &gix::Repository) -> Result<HashSet<String>, Failure> {
        let Some(index) = repository.try_index()? else { return Ok(HashSet::new()) };
        let prefix: String =
            self.within.iter().map(|part| format!("{}/", part.display())).collect();
        let skipped = index.entries().iter().filter(|it| it.flags.contains(Flags::SKIP_WORKTREE));
        let within = skipped.filter_map(|entry| entry.path(&index).strip_prefix(prefix.as_bytes()));
        Ok(within.map(|path| String::from_utf8_lossy(path).trim_end_matches('/').into()).collect())
    }
}

type Files = BTreeMap<FilePath, Content>;
type Failure = Box<dyn std::error::Error + Send + Sync>;

fn at_or_under(project: &Project, path: &str) -> Files {
    let is_there = |file: &&ProjectFile| {
        let rest = file.path().as_str().strip_prefix(path);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    project
        .files()
        .filter(is_there)
        .map(|file| (file.path().clone(), file.content().clone()))
        .collect()
}

impl CommitContents {
    fn read(
        &mut self,
        repository: &gix::Repository,
        blob: ObjectId,
        file: FilePath,
        present: &Project,
    ) -> Result<(), Failure> {
        let own = present.file(&file);
        let own_or = |other| own.map_or(other, |own| own.content().clone());
        let not_read = |reason: &str| Content::Unreadable { reason: reason.into(), position: None };
        let like = own.or(present.file(&FilePath::project())).and_then(ProjectFile::document);
        let decode = |bytes: &[u8]| match (Content::from_bytes(bytes), like) {
            (Content::Text(text), Some(like)) => Content::Text(text.with_newline(like.newline())),
            (content, _) => content,
        };
        let content = if file.kind().is_asset() {
            own_or(Content::Asset { length: None })
        } else if repository.find_header(blob)?.size() > MAX_TEXT_BYTES {
            not_read("this is too large")
        } else {
            let bytes = &repository.find_blob(blob)?.data;
            let stored = decode(bytes);
            // Where Git LFS is not installed, the working tree has the pointer too.
            let is_unchanged = own.is_some_and(|own| *own.content() == stored);
            match lfs::Pointer::parse(bytes).filter(|_| !is_unchanged) {
                None => stored,
                Some(pointer) => {
                    pointer.read(repository).map(|it| decode(&it)).unwrap_or_else(|| {
                        self.not_downloaded.extend(own.map(|own| own.path().clone()));
                        own_or(not_read("this is in Git LFS, and has not been downloaded"))
                    })
                }
            }
        };
        self.files.insert(file, content);
        Ok(())
    }
}

/// Joins an error with its causes, which gix reports separately.
fn unreadable(failure: Failure) -> FolderError {
    let chain = std::iter::successors(Some(&*failure as &dyn std::error::Error), |it| it.source());
    FolderError::Repository(Vec::from_iter(chain.map(ToString::to_string)).join(": "))
}
