use std::fs;

use greenroom_files::{Folder, FolderError};
use greenroom_model::document::Document;
use greenroom_model::{Address, Edit, FileKind, FilePath};

use crate::{SCENE, Sandbox, TEXT, new_name, path, text};

#[test]
fn a_file_keeps_its_encoding_and_its_line_endings() {
    let encodings: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        let sandbox = Sandbox::new();
        sandbox.write(SCENE, encode(TEXT));
        let mut history = sandbox.edited(&[new_name(SCENE)]);
        sandbox.check_save(&mut history, &[]);
        assert_eq!(fs::read(sandbox.at(SCENE)).unwrap(), encode(&TEXT.replace("Old", "New")));
        history.undo();
        sandbox.check_save(&mut history, &[]);
        assert_eq!(fs::read(sandbox.at(SCENE)).unwrap(), encode(TEXT));
    }
}

#[cfg(unix)]
#[test]
fn only_a_changed_file_is_replaced_and_all_at_once() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    let sandbox = Sandbox::new();
    let metadata = |file| sandbox.at(file).metadata().unwrap();
    fs::set_permissions(sandbox.at(SCENE), fs::Permissions::from_mode(0o640)).unwrap();
    let (reader, untouched) =
        (fs::File::open(sandbox.at(SCENE)).unwrap(), metadata("greenroom.ron"));
    sandbox.check_save(&mut sandbox.edited(&[new_name(SCENE)]), &[]);
    assert_eq!(std::io::read_to_string(reader).unwrap(), TEXT, "it was written in place");
    assert_eq!(metadata("greenroom.ron").ino(), untouched.ino());
    assert_eq!(metadata(SCENE).mode() & 0o777, 0o640);
    assert_eq!(sandbox.names("scenes"), ["s.ron"]);
}

#[test]
fn files_are_made_renamed_and_deleted_and_all_of_it_undone() {
    let sandbox = Sandbox::new();
    sandbox.write("scenes/u.ron", "Scene()");
    let mut history = sandbox.edited(&[
        Edit::Write { file: path("maps/north/m.ron"), document: Document::new("Map()") },
        Edit::Rename { file: path(SCENE), to: path("scenes/t.ron") },
        Edit::Delete { file: path("scenes/u.ron") },
    ]);
    sandbox.check_save(&mut history, &[]);
    assert_eq!(sandbox.names("scenes"), ["t.ron"]);
    assert_eq!([sandbox.read("scenes/t.ron"), sandbox.read("maps/north/m.ron")], [TEXT, "Map()"]);
    history.undo();
    sandbox.check_save(&mut history, &[]);
    assert_eq!(sandbox.names("scenes"), ["s.ron", "u.ron"]);
    assert!(sandbox.names("maps").is_empty());
}

#[test]
fn a_read_only_file_stays_unsaved_and_the_rest_is_saved() {
    let sandbox = Sandbox::new();
    let mut permissions = sandbox.at(SCENE).metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(sandbox.at(SCENE), permissions).unwrap();
    let mut history = sandbox.edited(&[new_name(SCENE), new_name("greenroom.ron")]);
    sandbox.check_save(&mut history, &["scenes/s.ron is read-only"]);
    assert_eq!(Vec::from_iter(history.unsaved()), [path(SCENE)]);
    assert_eq!(sandbox.read(SCENE), TEXT);
}

#[test]
fn what_another_program_wrote_is_not_saved_over() {
    for edit in [new_name(SCENE), Edit::Delete { file: path(SCENE) }] {
        let sandbox = Sandbox::new();
        let mut history = sandbox.edited(&[edit]);
        sandbox.write(SCENE, "Scene(");
        sandbox.check_save(&mut history, &["changed by another program"]);
        assert_eq!(sandbox.read(SCENE), "Scene(");
        assert!(history.is_unsaved(&path(SCENE)));
    }
}

#[test]
fn a_file_that_could_not_be_read_is_not_saved_over() {
    let sandbox = Sandbox::new();
    sandbox.write(SCENE, b"Scene(name: \"\xe9\")");
    let write = Edit::Write { file: path(SCENE), document: Document::new("Scene()") };
    sandbox.check_save(&mut sandbox.edited(&[write]), &["not saved…could not be read…UTF-8"]);
    assert_eq!(fs::read(sandbox.at(SCENE)).unwrap(), b"Scene(name: \"\xe9\")");
}

#[test]
fn a_project_that_was_moved_is_not_made_anew_in_part() {
    let sandbox = Sandbox::new();
    let (folder, mut history) = (sandbox.folder(), sandbox.edited(&[new_name(SCENE)]));
    fs::rename(sandbox.at(""), sandbox.0.path().join("moved")).unwrap();
    assert!(matches!(folder.save(&mut history)[..], [FolderError::Gone(_)]));
    assert!(folder.write_private("layout", "").is_err());
    assert!(!sandbox.at("").exists());
}

#[test]
fn of_many_that_save_one_file_at_once_only_one_succeeds() {
    let sandbox = Sandbox::new();
    let name =
        |number: usize| Edit::set(Address::root(&path(SCENE)).field("name"), format!("{number}"));
    let (start, folder) = (std::sync::Barrier::new(4), sandbox.folder());
    let mut histories = Vec::from_iter((0..4).map(|number| sandbox.edited(&[name(number)])));
    std::thread::scope(|scope| {
        for history in &mut histories {
            scope.spawn(|| (start.wait(), folder.save(history)));
        }
    });
    let saved = Vec::from_iter(histories.iter().filter(|history| history.unsaved().is_empty()));
    assert_eq!(
        Vec::from_iter(saved.into_iter().map(|history| text(history, SCENE))),
        [sandbox.read(SCENE)]
    );
}

#[test]
fn no_export_lands_among_the_editors_own_files_or_on_the_project_file() {
    let sandbox = Sandbox::new();
    let (folder, project) = (sandbox.folder(), sandbox.folder().load().unwrap());
    folder.write_private("layout", "wide").unwrap();
    for name in [".greenroom/layout", "greenroom.RON", "scenes/../scenes/s.ron", "scenes/new.RON"] {
        let refusal =
            greenroom_files::write_export(Some(&folder), &project, &sandbox.at(name), b"")
                .unwrap_err();
        assert!(refusal.to_string().contains("export somewhere else"), "{name}: {refusal}");
    }
    greenroom_files::write_export(Some(&folder), &project, &sandbox.at("scenes/s.json"), b"{}")
        .unwrap();
}

#[test]
fn a_file_keeps_its_old_name_until_it_has_the_new_one() {
    let sandbox = Sandbox::new();
    let mut history =
        sandbox.edited(&[Edit::Rename { file: path(SCENE), to: path("scenes/t.ron") }]);
    sandbox.write("scenes/t.ron", "Scene()");
    sandbox.check_save(&mut history, &["scenes/t.ron was changed"]);
    assert_eq!([sandbox.read(SCENE), sandbox.read("scenes/t.ron")], [TEXT, "Scene()"]);
}

#[test]
fn no_id_leads_out_of_the_folder() {
    let sandbox = Sandbox::new();
    let file = FilePath::new(FileKind::Scene, "../../stray");
    let mut history = sandbox.edited(&[Edit::Write { file, document: Document::new("Scene()") }]);
    sandbox.check_save(&mut history, &["outside the project"]);
    assert!(sandbox.folder().write_private("../../stray", "").is_err());
    assert_eq!(sandbox.names(".."), ["project"]);
}

#[test]
fn a_new_project_needs_a_folder_with_nothing_to_lose() {
    let sandbox = Sandbox::new();
    assert!(matches!(Folder::create(&sandbox.at("")), Err(FolderError::NotEmpty(_))));
    sandbox.write("../copy/.git/HEAD", "");
    let copy = Folder::create(&sandbox.at("../copy")).unwrap();
    copy.fill(&sandbox.folder().load().unwrap()).unwrap();
    assert_eq!(sandbox.read("../copy/scenes/s.ron"), TEXT);
}

#[test]
fn the_editors_own_files_hide_from_git() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.folder().read_private("layout"), None);
    sandbox.folder().write_private("layout", "wide").unwrap();
    assert_eq!(sandbox.folder().read_private("layout").as_deref(), Some("wide"));
    assert_eq!(sandbox.read(".greenroom/.gitignore"), "*\n");
}

#[test]
fn a_subfolder_goes_with_its_last_file_unless_it_holds_something_else() {
    let (sandbox, deep) = (Sandbox::new(), "scenes/Act 1/Inn/s.ron");
    let mut history = sandbox.edited(&[Edit::Rename { file: path(SCENE), to: path(deep) }]);
    sandbox.check_save(&mut history, &[]);
    assert_eq!((sandbox.names("scenes"), sandbox.read(deep)), (vec!["Act 1".into()], TEXT.into()));
    sandbox.write("scenes/Act 1/plan.txt", "Mine");
    history.undo();
    sandbox.check_save(&mut history, &[]);
    assert_eq!(sandbox.names("scenes/Act 1"), ["plan.txt"]);
    assert_eq!(sandbox.read(SCENE), TEXT);
}

/// A link stands in for a disk that ignores capitals.
#[cfg(unix)]
#[test]
fn a_folder_that_changes_only_its_capitals_never_costs_its_files() {
    let (sandbox, old) = (Sandbox::new(), "scenes/Act/t.ron");
    sandbox.write(old, TEXT);
    let mut history =
        sandbox.edited(&[Edit::Rename { file: path(old), to: path("scenes/act/t.ron") }]);
    if !sandbox.at("scenes/act").exists() {
        std::os::unix::fs::symlink("Act", sandbox.at("scenes/act")).unwrap();
    }
    sandbox.check_save(&mut history, &["only in capitals"]);
    assert_eq!(sandbox.read(old), TEXT);
}
