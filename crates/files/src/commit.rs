//! Reads a project as it was last committed. Only references and objects are read, so no hook,
//! filter or other program that the repository names is ever run.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;

use gix::ObjectId;
use greenroom_model::{Content, FileKind, FilePath, Project, ProjectFile};

use crate::load::LARGEST_TEXT;
use crate::{Folder, FolderError, Result};

/// Far beyond any project. A few small objects can describe a tree without end.
const MOST_ENTRIES: usize = 500_000;
const LONGEST_PATH: usize = 4096;

/// Changes whenever `HEAD` moves to another commit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CommitId(ObjectId);

/// The git repository that a project is in.
#[derive(Clone, Debug)]
pub struct Repository {
    shared: gix::ThreadSafeRepository,
    /// The project's folder, from the top of the working tree.
    within: PathBuf,
}

impl Folder {
    /// `None` if the project is in no repository that can be read.
    pub fn repository(&self) -> Option<Repository> {
        let top = self.root.ancestors().find(|folder| folder.join(".git").exists())?;
        let shared = gix::ThreadSafeRepository::open_opts(top, gix::open::Options::isolated());
        Some(Repository { shared: shared.ok()?, within: self.root.strip_prefix(top).ok()?.into() })
    }
}

impl Repository {
    /// The last commit, if there is one. This reads a small file or two, and can be asked often.
    pub fn head(&self) -> Option<CommitId> {
        let repository = self.shared.to_thread_local();
        repository.head().ok()?.id().map(|id| CommitId(id.detach()))
    }

    /// The project in a commit, or `None` if it is not in it. Whatever is as in `present` is
    /// shared with that, and so are line endings, which git may change on the way in and out.
    /// Sounds, images and links are not looked into: they are as in `present`, or gone.
    pub fn project(&self, commit: CommitId, present: &Project) -> Result<Option<Project>> {
        let failure = |error: Failure| {
            let reason = format!("the last commit could not be read: {error}");
            FolderError::Io(self.shared.git_dir().to_owned(), io::Error::other(reason))
        };
        let mut files = self.files(commit, present).map_err(failure)?;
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
        Ok(Some(project))
    }

    fn files(&self, commit: CommitId, present: &Project) -> Result<Files, Failure> {
        let repository = self.shared.to_thread_local();
        let mut root = repository.find_commit(commit.0)?.tree()?;
        if self.within.components().next().is_some() {
            match root.lookup_entry_by_path(&self.within)?.filter(|entry| entry.mode().is_tree()) {
                Some(entry) => root = repository.find_tree(entry.object_id())?,
                None => return Ok(Files::new()),
            }
        }
        let (mut files, mut folders, mut count) = (Files::new(), vec![(String::new(), root.id)], 0);
        while let Some((folder, id)) = folders.pop() {
            for entry in repository.find_tree(id)?.iter() {
                let entry = entry?;
                let (path, mode) = (format!("{folder}{}", entry.filename()), entry.mode());
                count += 1;
                if count > MOST_ENTRIES || path.len() > LONGEST_PATH {
                    return Err("it has more files than a project can".into());
                } else if mode.is_tree() {
                    if !folder.is_empty()
                        || FileKind::IN_FOLDERS.iter().any(|it| it.folder() == path)
                    {
                        folders.push((path + "/", entry.object_id()));
                    }
                } else if !mode.is_blob() {
                    files.extend(at_or_under(present, &path));
                } else if let Some(file) = FilePath::parse(&path) {
                    let content = read(&repository, entry.object_id(), &file, present)?;
                    files.insert(file, content);
                }
            }
        }
        Ok(files)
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

fn read(
    repository: &gix::Repository,
    blob: ObjectId,
    file: &FilePath,
    present: &Project,
) -> Result<Content, Failure> {
    let own = present.file(file);
    if file.kind().is_asset() {
        return Ok(own.map_or(Content::Asset { length: None }, |own| own.content().clone()));
    } else if repository.find_header(blob)?.size() > LARGEST_TEXT {
        return Ok(Content::Unreadable { reason: "this is too large".to_owned(), position: None });
    }
    let content = Content::from_bytes(&repository.find_blob(blob)?.data);
    let like = own.or(present.file(&FilePath::project())).and_then(ProjectFile::document);
    Ok(match (content, like) {
        (Content::Text(text), Some(like)) => Content::Text(text.with_newline(like.newline())),
        (content, _) => content,
    })
}
