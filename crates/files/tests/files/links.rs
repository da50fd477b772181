use greenroom_model::Edit;
use greenroom_model::document::Document;

use crate::{SCENE, Sandbox, TEXT, new_name, path};

/// A sandbox with a folder `outside` beside the project.
fn with_link(link: &str, target: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("../outside/o.ron", TEXT);
    sandbox.write("drafts/d.ron", TEXT);
    std::os::unix::fs::symlink(target, sandbox.at(link)).expect("a link");
    sandbox
}

#[test]
fn a_link_that_leads_outside_is_neither_read_nor_written() {
    for (link, target, file) in [
        ("scenes/o.ron", "../../outside/o.ron", "scenes/o.ron"),
        ("scenes/more", "../../outside", "scenes/more/o.ron"),
        ("maps", "../outside", "maps/new.ron"),
    ] {
        let sandbox = with_link(link, target);
        sandbox.check_problems(&["unreadable…outside the project"]);
        let write = Edit::Write { file: path(file), document: Document::new("()") };
        sandbox.check_save(&mut sandbox.edited(&[write]), &["outside the project"]);
        assert_eq!(sandbox.names("../outside"), ["o.ron"]);
        assert_eq!(sandbox.read("../outside/o.ron"), TEXT);
    }
}

#[test]
fn a_link_that_stays_inside_is_saved_through_and_deleted_alone() {
    let (sandbox, link) = (with_link("scenes/d.ron", "../drafts/d.ron"), "scenes/d.ron");
    sandbox.check_save(&mut sandbox.edited(&[new_name(link)]), &[]);
    assert!(sandbox.at(link).is_symlink());
    sandbox.check_save(&mut sandbox.edited(&[Edit::Delete { file: path(link) }]), &[]);
    assert_eq!(sandbox.names("scenes"), ["s.ron"]);
    assert_eq!(sandbox.read("drafts/d.ron"), TEXT.replace("Old", "New"));
}

#[test]
fn a_dangling_or_circular_link_does_no_harm() {
    with_link("scenes/again", ".").check_problems(&[]);
    with_link("scenes/up", "..").check_problems(&[]);
    with_link("scenes/x.ron", "x.ron").check_problems(&["scenes/x.ron unreadable"]);
    with_link("scenes/x.ron", "gone.ron").check_problems(&["scenes/x.ron unreadable"]);
}

#[test]
fn the_editors_own_files_follow_no_link() {
    for target in ["../outside", "scenes"] {
        let sandbox = with_link(".greenroom", target);
        assert!(sandbox.folder().write_private("s.ron", "").is_err());
        assert_eq!(sandbox.names("../outside"), ["o.ron"]);
        assert_eq!(sandbox.read(SCENE), TEXT);
    }
}
