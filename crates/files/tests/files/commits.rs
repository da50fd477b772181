//! The last commit of a repository that real git made.

use std::fs;
use std::path::Path;
use std::process::Command;

use greenroom_files::Folder;
use greenroom_model::{FilePath, Project, diff};

use crate::{SCENE, Sandbox, TEXT};

#[track_caller]
fn git(folder: &Path, line: &str) {
    let mut git = Command::new("git");
    git.env_clear()
        .envs(std::env::vars_os().filter(|(name, _)| !name.to_string_lossy().starts_with("GIT_")));
    git.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_CONFIG_GLOBAL", folder.join("none"));
    git.current_dir(folder).args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]);
    let output = git.args(line.split(' ')).output().expect("git");
    assert!(output.status.success(), "{output:?}");
}

fn commit(folder: &Path) {
    git(folder, "add -A");
    git(folder, "commit -m Work");
}

fn committed(folder: &Folder) -> Option<Project> {
    let (repository, present) = (folder.repository()?, folder.load().expect("a project"));
    repository.project(repository.head()?, &present).expect("a readable commit")
}

fn changes(folder: &Folder) -> Vec<String> {
    let (old, new) = (committed(folder).expect("a commit"), folder.load().expect("a project"));
    diff::projects(&old, &new).iter().map(|difference| difference.sentence.clone()).collect()
}

#[test]
fn a_project_is_read_once_it_is_committed_and_head_tells_when() {
    let sandbox = Sandbox::new();
    let top = sandbox.0.path();
    git(top, "init");
    let repository = sandbox.folder().repository().unwrap();
    assert_eq!(repository.head(), None);
    git(top, "commit --allow-empty -m Begin");
    let first = repository.head().unwrap();
    assert!(committed(&sandbox.folder()).is_none());
    sandbox.write("maps/deep/m.ron", "Map()");
    sandbox.write("images/i.png", "");
    commit(top);
    git(top, "gc");
    assert!(repository.head().is_some_and(|head| head != first));
    assert_eq!(changes(&sandbox.folder()), [""; 0]);
    sandbox.write(SCENE, TEXT.replace("Old", "New"));
    sandbox.write("quests/q.ron", "Quest()");
    fs::remove_file(sandbox.at("maps/deep/m.ron")).unwrap();
    assert_eq!(changes(&sandbox.folder()), ["Map M removed", "Quest Q added", "Name changed"]);
}

#[test]
fn a_worktree_has_its_own_commit_and_line_endings() {
    let sandbox = Sandbox::new();
    let (main, other) = (sandbox.at(""), sandbox.0.path().join("other"));
    git(&main, "init");
    commit(&main);
    git(&main, "config core.autocrlf true");
    git(&main, "worktree add ../other");
    sandbox.write(SCENE, "Scene()");
    commit(&main);
    let old = committed(&Folder::open(&other).unwrap()).unwrap();
    let scene = old.file(&FilePath::parse(SCENE).unwrap()).unwrap();
    assert_eq!(scene.document().unwrap().text(), TEXT.replace('\n', "\r\n"));
}

#[test]
fn nothing_that_the_repository_configures_is_run() {
    let sandbox = Sandbox::new();
    git(&sandbox.at(""), "init");
    sandbox.write(".gitattributes", "* filter=f diff=f");
    commit(&sandbox.at(""));
    let run = format!("= touch '{}'", sandbox.at("ran").display().to_string().replace('\\', "/"));
    let programs = format!(
        "[core]\nfsmonitor {run}\n[filter \"f\"]\nsmudge {run}\nclean {run}\n[diff \"f\"]\ntextconv {run}\n"
    );
    sandbox.write(".git/config", sandbox.read(".git/config") + &programs);
    assert_eq!(changes(&sandbox.folder()), [""; 0]);
    assert!(!sandbox.at("ran").exists());
}

#[test]
fn what_is_no_repository_is_none() {
    let sandbox = Sandbox::new();
    sandbox.write(".git", "nonsense");
    assert!(sandbox.folder().repository().is_none());
}
