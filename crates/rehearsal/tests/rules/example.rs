//! The takes of the demo project.

use std::path::Path;

use greenroom_model::{FileKind, Project};
use greenroom_rehearsal::TakeRun;

pub fn tollgate() -> Project {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../projects/tollgate");
    greenroom_files::Folder::open(&folder).expect("the demo is there").load().expect("it loads")
}

fn play(project: &Project, id: &str) -> TakeRun {
    let file = project.file_with_id(FileKind::Take, id).expect("the demo has this take");
    let mut take = TakeRun::new(project, file, |_, _| {}).expect("the take is sound");
    take.play_to_the_end();
    take
}

#[test]
fn the_takes_pass() {
    let project = tollgate();
    for id in [
        "can_draws_smugglers",
        "edda_comes_to_market",
        "player_interrupts",
        "toll_is_paid",
        "toll_is_refused",
        "villagers_gossip",
    ] {
        assert_eq!(play(&project, id).failures(), [], "{id}");
    }
}
