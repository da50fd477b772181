//! What differs from the last commit, and changing an id.

use std::path::Path;
use std::process::Command;

use egui::{Key, Modifiers};
use tempfile::TempDir;

use crate::designer::Designer;
use crate::film::{self, TOAST, TOAST_TEXT};
use crate::inn::{self, SUPPER, SUPPER_TEXT};

#[track_caller]
fn git(folder: &Path, line: &str) {
    let output = Command::new("git").current_dir(folder).args(line.split(' ')).output();
    assert!(output.as_ref().is_ok_and(|output| output.status.success()), "{output:?}");
}

fn commit(folder: &Path) {
    let identity = "-c user.name=Test -c user.email=test@example.com -c commit.gpgsign=false";
    git(folder, "init");
    git(folder, "add .");
    git(folder, &format!("{identity} commit --no-verify -m All"));
}

fn committed() -> (Designer, TempDir) {
    let folder = inn::folder();
    inn::write(folder.path(), TOAST, TOAST_TEXT);
    commit(folder.path());
    (Designer::opening(folder.path()), folder)
}

fn marks(designer: &Designer) -> Vec<String> {
    let labels = designer.labels().into_iter();
    labels
        .filter_map(|label| Some(label.strip_prefix("Since the last commit: ")?.to_owned()))
        .collect()
}

#[test]
fn each_change_is_marked_listed_and_reverted_alone() {
    let (mut designer, folder) = committed();
    designer.double_click("Says Soup.");
    designer.enter(" Hot.");
    designer.click("Says Welcome.");
    designer.press(Key::Delete);
    designer.wait_until(|designer| designer.sees("2 changes since the last commit"));
    assert_eq!(marks(&designer), [r#"Order: Ben's line changed: "Soup." → "Soup. Hot.""#]);

    designer.click("2 changes since the last commit");
    designer.click("Revert: Greet: Ada's line removed");
    assert_eq!(designer.text_of(SUPPER), SUPPER_TEXT.replace("Soup.", "Soup. Hot."));
    designer.undo();
    assert!(!designer.sees("Says Welcome."));

    designer.press_with(Modifiers::COMMAND, Key::S);
    commit(folder.path());
    designer.wait_until(|designer| designer.sees("Everything is as in the last commit."));
    assert_eq!(marks(&designer), [""; 0]);
}

#[test]
fn a_clip_is_marked_too() {
    let (mut designer, _folder) = committed();
    designer.click("Open cutscene Toast");
    film::drag_by(&mut designer, film::WALK, 10.0);
    designer.wait_until(|designer| marks(designer).len() == 1);
    let mark = designer.rect(&format!("Since the last commit: {}", marks(&designer)[0]));
    assert!(designer.rect(film::WALK).intersects(mark));
}

#[test]
fn the_panel_tells_what_plays_differently() {
    let (mut designer, _folder) = committed();
    designer.click("Phase 3: Pay");
    designer.fill_in("Start if", "gold >= 1");
    designer.command("Changes since");
    designer.wait_until(|designer| designer.sees("1 change"));
    designer.click("Compare playback");
    designer.wait_until(|designer| designer.sees_part("The two versions first differ at"));
    assert!(
        designer.sees_part("Pay") && designer.sees_part("1.5 s longer"),
        "{:?}",
        designer.labels()
    );
}

#[test]
fn with_no_repository_the_panel_says_so() {
    let (mut designer, _folder) = inn::open();
    designer.command("Changes since");
    designer.wait_until(|designer| designer.sees_part("This project is not in a git repository."));
}

fn changes_in(folder: &Path) -> Designer {
    let mut designer = Designer::opening(folder);
    designer.command("Changes since");
    designer
}

#[test]
fn changes_are_listed_in_a_repository_with_reftables() {
    let folder = inn::folder();
    git(folder.path(), "init --ref-format=reftable");
    commit(folder.path());
    inn::write(folder.path(), SUPPER, &SUPPER_TEXT.replace("Soup.", "Stew."));
    changes_in(folder.path()).wait_until(|designer| designer.sees("1 change"));
}

#[test]
fn a_sparse_checkout_is_no_change_and_the_panel_tells_of_it() {
    let folder = inn::folder();
    inn::write(folder.path(), TOAST, TOAST_TEXT);
    commit(folder.path());
    git(folder.path(), "sparse-checkout set scenes maps quests characters");
    let mut designer = changes_in(folder.path());
    designer.wait_until(|designer| designer.sees("Everything else is as in the last commit."));
    assert!(designer.sees_part("This is a sparse checkout."));
    git(folder.path(), "sparse-checkout disable");
    designer.wait_until(|designer| {
        designer.sees("Open cutscene Toast")
            && designer.sees("Everything is as in the last commit.")
    });
}

#[test]
fn a_file_in_git_lfs_is_compared_by_its_text_or_the_panel_says_why_not() {
    let (folder, hash) = (inn::folder(), "ab".repeat(32));
    let pointer =
        format!("version https://git-lfs.github.com/spec/v1\noid sha256:{hash}\nsize 9\n");
    inn::write(folder.path(), SUPPER, &pointer);
    commit(folder.path());
    inn::write(folder.path(), SUPPER, &SUPPER_TEXT.replace("Soup.", "Stew."));
    let mut designer = changes_in(folder.path());
    designer
        .wait_until(|designer| designer.sees_part("supper.ron cannot be compared until git lfs"));
    assert!(designer.sees("0 changes"));

    inn::write(folder.path(), &format!(".git/lfs/objects/ab/ab/{hash}"), SUPPER_TEXT);
    let mut designer = changes_in(folder.path());
    designer.wait_until(|designer| designer.sees("1 change"));
    assert_eq!(marks(&designer), [r#"Order: Ben's line changed: "Soup." → "Stew.""#]);
}

#[test]
fn a_changed_id_is_followed_everywhere_in_one_step() {
    let (mut designer, _folder) = film::open();
    let before = designer.texts();
    designer.click("Marker Table");
    designer.press_with(Modifiers::SHIFT, Key::F2);
    designer.enter("hearth");
    assert!(designer.sees("New id") && designer.texts() == before, "that one is taken");
    designer.press_with(Modifiers::COMMAND, Key::A);
    designer.enter("bar");
    designer.check_holds(SUPPER, r#"to: "inn.bar""#);
    designer.check_holds(TOAST, r#"from: "inn.bar""#);
    assert!(designer.sees("No problems") && designer.sees("bar"));
    designer.undo();
    assert_eq!(designer.texts(), before);

    designer.right_click("Open cutscene Toast");
    designer.click("Change id…");
    designer.enter("cheers_all");
    assert!(designer.texts().contains_key("cutscenes/cheers_all.ron") && designer.sees("Ruler"));
    designer.undo();
    assert!(designer.texts() == before && designer.sees("Ruler"));
}
