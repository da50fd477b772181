//! The takes of the demo project.

use std::path::Path;

use greenroom_model::{FileKind, Kind, Project, ProjectFile};
use greenroom_rehearsal::TakeRun;

pub fn tollgate() -> Project {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../projects/tollgate");
    greenroom_files::Folder::open(&folder).expect("the demo is there").load().expect("it loads")
}

#[test]
fn every_take_with_no_cutscene_passes() {
    let project = tollgate();
    let has_cutscene = |file: &ProjectFile| {
        file.uses().iter().any(|used| used.symbol.kind == Kind::File(FileKind::Cutscene))
    };
    let files: Vec<_> =
        project.files_of(FileKind::Take).filter(|file| !has_cutscene(file)).collect();
    assert!(files.len() >= 6);
    for file in files {
        let mut take = TakeRun::new(&project, file, |_, _| {}).unwrap();
        take.play_to_the_end();
        assert_eq!(take.failures(), [], "{}", file.id());
    }
}
