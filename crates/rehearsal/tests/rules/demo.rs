//! The takes of the demo project.

use std::path::Path;

use greenroom_model::{FileKind, Project};
use greenroom_rehearsal::TakeRun;

pub fn tollgate() -> Project {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../projects/tollgate");
    greenroom_files::Folder::open(&folder).expect("the demo is there").load().expect("it loads")
}

#[test]
fn every_take_passes() {
    let project = tollgate();
    let files: Vec<_> = project.files_of(FileKind::Take).collect();
    assert!(files.len() >= 6);
    for file in files {
        let mut take = TakeRun::new(&project, file, |_, _| {}).unwrap();
        take.play_to_the_end();
        assert_eq!(take.failures(), [], "{}", file.id());
    }
}
