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
    let repository = folder.repository().expect("a readable repository")?;
    let (head, present) = (repository.head().expect("a readable branch")?, folder.load());
    Some(
        repository.project(head, &present.expect("a project")).expect("a readable commit")?.project,
    )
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
    let repository = sandbox.folder().repository().unwrap().unwrap();
    assert_eq!(repository.head().unwrap(), None);
    git(top, "commit --allow-empty -m Begin");
    let first = repository.head().unwrap().unwrap();
    assert!(committed(&sandbox.folder()).is_none());
    sandbox.write("maps/deep/m.ron", "Map()");
    sandbox.write("images/i.png", "");
    commit(top);
    git(top, "gc");
    assert!(repository.head().unwrap().is_some_and(|head| head != first));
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
fn a_repository_that_cannot_be_read_is_told_from_none() {
    let sandbox = Sandbox::new();
    assert!(sandbox.folder().repository().unwrap().is_none());
    sandbox.write(".git", "nonsense");
    let failure = sandbox.folder().repository().unwrap_err().to_string();
    assert!(failure.starts_with("The git repository could not be read: "), "{failure}");
}

#[test]
fn reftables_are_read_with_either_hash_many_branches_and_a_worktree() {
    for hash in ["sha1", "sha256"] {
        let sandbox = Sandbox::new();
        let (top, folder) = (sandbox.at(""), sandbox.folder());
        git(&top, &format!("init -b main --ref-format=reftable --object-format={hash}"));
        assert!(committed(&folder).is_none());
        commit(&top);
        // These come before `main`, and fill several blocks.
        git(&top, "config reftable.blockSize 512");
        (0..40).for_each(|number| git(&top, &format!("branch {number}{}", "_long".repeat(8))));
        git(&top, "pack-refs --all");
        git(&top, "worktree add ../other");
        sandbox.write(SCENE, TEXT.replace("Old", "New"));
        assert_eq!(changes(&folder), ["Name changed"]);
        commit(&top);
        assert_eq!(changes(&folder), [""; 0]);
        assert_eq!(changes(&Folder::open(&sandbox.at("../other")).unwrap()), [""; 0]);
        git(&top, "reset --soft HEAD~");
        git(&top, "switch --detach");
        assert_eq!(changes(&folder), ["Name changed"]);
    }
}

#[test]
fn a_damaged_reftable_is_an_error_and_never_a_panic() {
    let sandbox = Sandbox::new();
    git(&sandbox.at(""), "init --ref-format=reftable");
    commit(&sandbox.at(""));
    git(&sandbox.at(""), "pack-refs --all");
    let table = format!(".git/reftable/{}", sandbox.read(".git/reftable/tables.list").trim());
    let (bytes, repository) =
        (fs::read(sandbox.at(&table)).unwrap(), sandbox.folder().repository());
    let repository = repository.unwrap().unwrap();
    for (position, byte) in (0..120).flat_map(|position| [(position, 0), (position, 0xff)]) {
        sandbox.write(&table, [&bytes[..position], &[byte], &bytes[position + 1..]].concat());
        let _ = repository.head();
    }
    sandbox.write(&table, &bytes[..40]);
    let failure = repository.head().unwrap_err().to_string();
    assert!(failure.contains("is missing or damaged"), "{failure}");
}

#[test]
fn what_a_sparse_checkout_leaves_out_is_not_removed() {
    for options in ["--no-sparse-index", "--sparse-index"] {
        let sandbox = Sandbox::new();
        let top = sandbox.0.path();
        for file in ["maps/m.ron", "scenes/far/away/f.ron", "scenes/near/n.ron", "images/i.png"] {
            sandbox.write(file, "()");
        }
        git(top, "init");
        commit(top);
        git(top, &format!("sparse-checkout set {options} project/scenes/near"));
        assert!(!sandbox.at("maps").exists());
        assert_eq!(changes(&sandbox.folder()), [""; 0]);
        fs::remove_file(sandbox.at("scenes/near/n.ron")).unwrap();
        assert_eq!(changes(&sandbox.folder()), ["Scene N removed"]);
    }
}
