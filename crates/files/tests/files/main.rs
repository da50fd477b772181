//! The project folder, on a real disk.

#[cfg(feature = "commits")]
mod commits;
mod crashing;
#[cfg(unix)]
mod links;
mod loading;
mod recovery;
mod reloading;
mod saving;
mod sounds;
#[cfg(windows)]
mod windows;

use std::fs;
use std::path::PathBuf;

use greenroom_files::Folder;
use greenroom_model::{Address, Edit, FilePath, History};
use tempfile::TempDir;

const SCENE: &str = "scenes/s.ron";
const TEXT: &str = "Scene(\n    name: \"Old é\",\n)\n";

/// A project with one scene, in a folder that has room for other things beside it.
struct Sandbox(TempDir);

impl Sandbox {
    fn new() -> Self {
        let sandbox = Self(TempDir::new().expect("a temporary folder"));
        sandbox.write("greenroom.ron", "Project(format: 1, name: \"P\")");
        sandbox.write(SCENE, TEXT);
        sandbox
    }

    fn at(&self, relative: &str) -> PathBuf {
        self.0.path().join("project").join(relative)
    }

    fn write(&self, relative: &str, bytes: impl AsRef<[u8]>) {
        let path = self.at(relative);
        fs::create_dir_all(path.parent().expect("a folder")).expect("a folder");
        fs::write(path, bytes).expect("a file");
    }

    fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.at(relative)).expect("a text file")
    }

    fn names(&self, folder: &str) -> Vec<String> {
        let entries = self.at(folder).read_dir().expect("a folder").flatten();
        let mut names =
            Vec::from_iter(entries.map(|entry| entry.file_name().display().to_string()));
        names.sort();
        names
    }

    fn folder(&self) -> Folder {
        Folder::open(&self.at("")).expect("a project")
    }

    fn edited(&self, edits: &[Edit]) -> History {
        let mut history = History::new(self.folder().load().expect("a project"));
        history.apply("Edit", edits, None).expect("valid edits");
        history
    }

    /// Checks that saving fails once for each of `expected`, with a message that holds it.
    #[track_caller]
    fn check_save(&self, history: &mut History, expected: &[&str]) {
        let failures = self.folder().save(history);
        check_messages(failures.iter().map(ToString::to_string), expected);
    }

    /// Each problem is written as `file code: message`.
    #[track_caller]
    fn check_problems(&self, expected: &[&str]) {
        let project = self.folder().load().expect("a project");
        let told =
            project.problems().map(|p| format!("{} {}: {}", p.file, p.code.as_str(), p.message));
        check_messages(told, expected);
    }
}

#[track_caller]
fn check_messages(messages: impl Iterator<Item = String>, expected: &[&str]) {
    let messages = Vec::from_iter(messages);
    let fits =
        |(message, words): (&String, &&str)| words.split('…').all(|part| message.contains(part));
    assert!(
        messages.len() == expected.len() && messages.iter().zip(expected).all(fits),
        "{messages:#?}"
    );
}

fn path(text: &str) -> FilePath {
    FilePath::parse(text).expect("a project's path")
}

fn new_name(file: &str) -> Edit {
    Edit::set(Address::root(&path(file)).field("name"), "New é")
}

fn text(history: &History, file: &str) -> String {
    let file = history.project().file(&path(file)).and_then(|file| file.document());
    file.expect("a text in the project").text().to_owned()
}
