//! Saves a project's text files. A save never replaces a version that another program wrote and the
//! editor has not read.

use std::collections::HashSet;
use std::io;

use greenroom_model::document::Document;
use greenroom_model::{Content, FilePath, History, Project};

use crate::file_change::{ByteSource, FileChange};
use crate::{Folder, FolderError, Result, Transaction, project_file_in};

impl Folder {
    /// [`Transaction::save`] in a transaction of its own.
    pub fn save(&self, history: &mut History) -> Vec<FolderError> {
        match self.begin() {
            Ok(transaction) => transaction.save("save", history),
            Err(failure) => vec![failure],
        }
    }

    /// Writes all the text files of a project into a folder that has none yet.
    pub fn fill(&self, project: &Project) -> Result<()> {
        self.fill_from(project, None)
    }

    /// Like [`fill`](Self::fill), but also copies the project's other files from `home`: sounds,
    /// images, and text that did not decode.
    pub fn fill_from(&self, project: &Project, home: Option<&Self>) -> Result<()> {
        let mut transaction = self.begin()?;
        let mut files = Vec::from_iter(project.files());
        // The project file goes first. The folder then opens as a project, so an interrupted copy
        // can be finished.
        files.sort_by_key(|file| *file.path() != FilePath::project());
        for file in files {
            if file.document().is_some() {
                transaction.replace(file.path(), None, Some(file.content()), None)?;
                continue;
            }
            // A file that is missing or links outside is already a problem in the original, and is
            // not copied.
            let source = home.and_then(|home| home.confine(file.path().as_str()).ok());
            if let Some(source) = source.filter(|path| path.is_file()) {
                transaction.put(file.path().as_str(), Some(ByteSource::File(source)), None)?;
            }
        }
        transaction.write("make the project")
    }

    /// Saves the user's fix of a broken file, provided that the broken version is still on disk.
    pub fn save_fix(&self, file: &FilePath, broken: &Document, mended: &Document) -> Result<()> {
        let [broken, mended] = [broken, mended].map(|text| Content::Text(text.clone()));
        let mut transaction = self.begin()?;
        transaction.replace(file, Some(&broken), Some(&mended), None)?;
        transaction.write("save")
    }
}

impl Transaction {
    /// Commits with every unsaved file that can be saved, and returns the failures. The edits of a
    /// failed file stay unsaved.
    pub fn save(mut self, name: &str, history: &mut History) -> Vec<FolderError> {
        let mut failures = self.add_unsaved(history);
        let files = self.saved.clone();
        match self.commit(name, history) {
            Ok(()) => {}
            // The journal could not be written, so every file has failed.
            Err(FolderError::Io(path, cause)) => failures.extend(files.iter().map(|file| {
                let cause = io::Error::new(cause.kind(), format!("{}: {cause}", path.display()));
                FolderError::NotSaved(file.to_string(), cause)
            })),
            Err(failure) => failures.push(failure),
        }
        failures
    }

    /// Commits with every unsaved file, or changes nothing.
    pub fn save_all(mut self, name: &str, history: &mut History) -> Result<()> {
        match self.add_unsaved(history).into_iter().next() {
            Some(failure) => Err(failure),
            None => self.commit(name, history),
        }
    }

    fn add_unsaved(&mut self, history: &History) -> Vec<FolderError> {
        let mut unsaved = Vec::from_iter(history.unsaved());
        if !unsaved.is_empty() && project_file_in(&self.folder.root).is_none() {
            return vec![FolderError::Gone(self.folder.root.clone())];
        }
        if let Some(file) = self.moved_onto_itself(history, &unsaved) {
            let reason = "its folder differs only in capitals from the one on disk, and this disk \
                takes them for the same; give the folder another name";
            return vec![FolderError::NotSaved(file.to_string(), io::Error::other(reason))];
        }
        // A renamed file keeps its old name if it cannot have the new one.
        unsaved.sort_by_key(|file| history.project().file(file).is_none());
        let (former_paths, mut failures) = (history.former_paths(), Vec::new());
        for file in unsaved {
            let wanted = history.project().file(&file).map(|file| file.content());
            if wanted.is_none() && !failures.is_empty() {
                break;
            }
            match self.replace(&file, history.on_disk(&file), wanted, former_paths.get(&file)) {
                Ok(()) => self.saved.push(file),
                Err(failure) => failures.push(failure),
            }
        }
        failures
    }

    /// A new path that is on disk already, because the disk ignores capitals and has the old path.
    /// Removing the old path would remove the file.
    fn moved_onto_itself<'a>(
        &self,
        history: &History,
        unsaved: &'a [FilePath],
    ) -> Option<&'a FilePath> {
        let gone = unsaved.iter().filter(|file| history.project().file(file).is_none());
        let gone = HashSet::<_>::from_iter(gone.map(|file| file.as_str().to_lowercase()));
        unsaved.iter().find(|file| {
            history.on_disk(file).is_none()
                && gone.contains(&file.as_str().to_lowercase())
                && self.folder.root.join(file.as_str()).exists()
        })
    }

    fn replace(
        &mut self,
        file: &FilePath,
        expected: Option<&Content>,
        wanted: Option<&Content>,
        former_path: Option<&FilePath>,
    ) -> Result<()> {
        let path = self.folder.locate(file)?;
        let present = path.exists().then(|| self.folder.read(file)).transpose()?;
        if present.as_ref() == wanted {
            return Ok(());
        } else if present.is_some() && present.as_ref() != expected {
            return Err(FolderError::ChangedOnDisk(file.to_string()));
        }
        let old = match present {
            Some(Content::Text(document)) => Some(ByteSource::Bytes(document.to_bytes())),
            Some(Content::Asset { .. } | Content::Unplayable { .. }) => {
                Some(ByteSource::File(path))
            }
            Some(Content::Unreadable { reason, .. }) => {
                let reason = format!("it would replace a file that could not be read ({reason})");
                return Err(FolderError::NotSaved(file.to_string(), io::Error::other(reason)));
            }
            None => None,
        };
        let new = match wanted {
            Some(Content::Text(document)) => Some(ByteSource::Bytes(document.to_bytes())),
            Some(_) => return Ok(()),
            None => None,
        };
        let moved_from = former_path.filter(|_| old.is_none()).map(ToString::to_string);
        self.add(FileChange { file: self.folder.name_on_disk(file), old, new, moved_from })
    }
}
