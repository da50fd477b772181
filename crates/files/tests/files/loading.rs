use greenroom_files::{Folder, FolderError};
use greenroom_model::units::Seconds;
use greenroom_model::{Address, Content, Edit};

use crate::{SCENE, Sandbox, new_name, path};

/// Silence, in one channel of 16 bits.
fn wav(rate: u32, samples: u32) -> Vec<u8> {
    let words = |words: &[u32]| Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
    let size = 2 * samples;
    let format = words(&[16, 0x0001_0001, rate, 2 * rate, 0x0010_0002]);
    let silence = vec![0; size as usize];
    [b"RIFF", &words(&[36 + size])[..], b"WAVEfmt ", &format, b"data", &words(&[size]), &silence]
        .concat()
}

#[test]
fn a_project_is_found_from_its_folder_or_any_of_its_files() {
    let sandbox = Sandbox::new();
    sandbox.write("notes.txt", "");
    assert_eq!(Folder::open(&sandbox.at("greenroom.ron")).unwrap(), sandbox.folder());
    assert_eq!(Folder::around(&sandbox.at(SCENE)).unwrap(), (sandbox.folder(), Some(path(SCENE))));
    assert!(matches!(Folder::open(&sandbox.at("scenes")), Err(FolderError::NotAProject(_))));
    assert!(matches!(Folder::open(&sandbox.at("nothing")), Err(FolderError::Missing(_))));
    assert!(matches!(Folder::around(&sandbox.at("notes.txt")), Err(FolderError::ForeignFile(_))));
}

#[test]
fn subfolders_are_allowed_and_other_programs_temporary_files_are_ignored() {
    let sandbox = Sandbox::new();
    sandbox.write("scenes/Act 1/inn/t.ron", "Scene()");
    for name in
        ["s.ron~", ".s.ron.swp", "#s.ron#", "s.ron.orig", "._s.ron", "~$s.ron", ".old/s.ron"]
    {
        sandbox.write(&format!("scenes/{name}"), b"\xff junk");
    }
    for name in ["audio/Thumbs.db", "audio/a.wav~", "images/plan.png.bak", "text/.~lock.de.csv#"] {
        sandbox.write(name, b"\xff junk");
    }
    let project = sandbox.folder().load().unwrap();
    let files = Vec::from_iter(project.files().map(|file| file.path().as_str()));
    assert_eq!(files, ["greenroom.ron", "scenes/Act 1/inn/t.ron", SCENE]);
    sandbox.check_problems(&[]);
}

#[test]
fn a_file_that_cannot_be_read_is_a_problem_of_its_own() {
    let sandbox = Sandbox::new();
    sandbox.write("scenes/latin.ron", b"Scene(name: \"\xe9\")");
    let huge = std::fs::File::create(sandbox.at("scenes/huge.ron")).unwrap();
    huge.set_len(65 << 20).unwrap();
    sandbox.check_problems(&["huge.ron unreadable…64 MB", "latin.ron unreadable…UTF-8"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_that_is_not_unicode_is_not_passed_over_in_silence() {
    use std::os::unix::ffi::OsStrExt;
    let sandbox = Sandbox::new();
    let name = std::ffi::OsStr::from_bytes(b"caf\xe9.ron");
    std::fs::write(sandbox.at("scenes").join(name), "Scene()").unwrap();
    sandbox.check_problems(&["scenes/caf…unreadable…rename"]);
}

#[test]
fn a_sound_file_has_a_length_unless_it_is_damaged() {
    let sandbox = Sandbox::new();
    for (bytes, length) in [
        (wav(8000, 12_000), Some(Seconds(1.5))),
        (wav(44_100, 11_025), Some(Seconds(0.25))),
        (wav(0, 10), None),
        (wav(8000, 10)[..30].to_vec(), None),
        (Vec::new(), None),
    ] {
        sandbox.write("audio/de/a.wav", bytes);
        let project = sandbox.folder().load().unwrap();
        let content = project.file(&path("audio/de/a.wav")).unwrap().content();
        match length {
            Some(_) => assert_eq!(*content, Content::Asset { length }),
            None => assert!(matches!(content, Content::Unplayable { .. }), "{content:?}"),
        }
    }
    let sound = r#"Scene(phases: [Phase(id: "p", actions: [Sound(id: "x", audio: "de/a.wav")])])"#;
    sandbox.write(SCENE, sound);
    sandbox.check_problems(&["missing_asset…holds no sound"]);
}

#[test]
fn a_newer_format_does_not_open() {
    let sandbox = Sandbox::new();
    sandbox.write("greenroom.ron", "Project(format: 2, name: \"P\", novelty: true)");
    assert!(matches!(sandbox.folder().load(), Err(FolderError::NewerFormat(_))));
}

#[test]
fn extensions_may_be_in_capitals_and_folders_in_any_script() {
    let (sandbox, scene) = (Sandbox::new(), "scenes/第一幕 и далее/t.RON");
    // Wine ignores a rename that changes only capitals, so this one takes two steps.
    for [from, to] in [["greenroom.ron", "between"], ["between", "greenroom.RON"]] {
        std::fs::rename(sandbox.at(from), sandbox.at(to)).unwrap();
    }
    sandbox.write(scene, "Scene(\n\tname: \"Old\",\n)\n");
    sandbox.check_problems(&[]);
    assert_eq!(Folder::open(&sandbox.at("greenroom.RON")).unwrap(), sandbox.folder());
    sandbox.check_save(&mut sandbox.edited(&[new_name("greenroom.ron"), new_name(scene)]), &[]);
    assert_eq!(sandbox.names(""), ["greenroom.RON", "scenes"]);
    assert!(sandbox.read("greenroom.RON").contains("New é"));
    assert_eq!(sandbox.read(scene), "Scene(\n\tname: \"New é\",\n)\n");
}

#[test]
fn conflict_markers_are_named_in_every_kind_of_text() {
    let conflict = "<<<<<<< HEAD\r\na\r\n||||||| base\r\nb\r\n=======\r\nc\r\n>>>>>>> topic\r\n";
    for (file, text) in [
        (SCENE, "Scene(\n@)"),
        (SCENE, "Scene(note: \"\n@\")"),
        ("scripts/c.rhai", "// pan\n@"),
        ("text/de.csv", "id,text\n@"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(file, text.replace('@', conflict));
        sandbox.check_problems(&[&format!("{file} syntax: this is a conflict marker")]);
        assert_eq!(sandbox.folder().load().unwrap().problems().next().unwrap().position.line, 2);
    }
}

#[test]
fn what_is_past_a_limit_is_refused_by_name() {
    let list = |item: &str, count| format!("[{}]", format!("{item},").repeat(count));
    for (value, expected) in [
        (list("1", 100_001), "out_of_range: a list holds at most 100000 items"),
        (list(&list("a", 100_000), 20), "out_of_range: a file holds at most 2000000 values"),
        (format!("\"{}\"", "a".repeat(1 << 20)), "out_of_range: a text holds at most 1 MB"),
        ("[".repeat(49), "syntax: this is nested more than 48 deep"),
        (r#"[Marker(id: "m", at: (100001, 0))]"#.into(), "out_of_range…-100000 to 100000 m"),
        (r#"[Marker(id: "m", at: (NaN, 0))]"#.into(), "out_of_range: NaN"),
        (r#"[Marker(id: "m", at: (-inf, 0))]"#.into(), "-inf"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("maps/m.ron", format!("Map(markers: {value})"));
        sandbox.check_problems(&[expected]);
    }
    let sandbox = Sandbox::new();
    sandbox.write("text/de.csv", "id,text\n".repeat(1_000_001));
    sandbox.check_problems(&["out_of_range: a translation has at most 1000000 lines"]);
}

#[test]
fn an_edit_past_a_limit_is_refused_too() {
    let note = Edit::set(Address::root(&path(SCENE)).field("note"), "a".repeat(1 << 20));
    let refusal = Sandbox::new().edited(&[]).apply("Edit", &[note], None).unwrap_err();
    assert!(refusal.to_string().contains("at most 1 MB"), "{refusal}");
}
