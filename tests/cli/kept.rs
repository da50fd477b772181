//! Projects as earlier releases saved them. They stand for what designers have on their disks, so
//! they must never be regenerated.

use crate::{Demo, TOLL};

#[test]
fn a_project_of_format_1_opens_whole_and_plays() {
    let kept = Demo::copy_of("tests/cli/kept/format_1");
    kept.check("check .", 0, "", "No problems");
    // The failing take expects Edda to appear beside the player, but she walks in: see CHANGELOG.md.
    kept.check("test .", 1, "FAIL edda_comes_to_market…7 passed, 1 failed", "");
    kept.check("run . --take toll_is_refused --language de", 0, "Halt.…ganze 3 Münzen", "");
}

#[test]
fn an_edit_to_a_project_of_format_1_changes_nothing_else() {
    let kept = Demo::copy_of("tests/cli/kept/format_1");
    let before = kept.read(TOLL);
    kept.check("set scenes/the_toll.ron halt.text Stop.", 0, "", "");
    assert_eq!(
        kept.read(TOLL),
        before.replacen("Hold there. Nobody crosses for free.", "Stop.", 1)
    );
}
