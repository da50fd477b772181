//! The questions that work out a number or a text.

use std::collections::BTreeSet;

use greenroom_director::Event;

use crate::builder::ProjectBuilder;

#[test]
fn numbers_are_rounded_compared_and_joined() {
    ProjectBuilder::new().check(
        "0 ? round(2.5) == 2 and round(3.5) == 4 and round(-1.6) == -2
        0 ? floor(-1.5) == -2 and ceil(-1.5) == -1 and truncate(-1.5) == -1 and ceil(1.1) == 2
        0 ? remainder(7, 3) == 1 and remainder(-7, 3) == -1
        0 ? min(2, 1) == 1 and max(2, 1) == 2
        0 ? join('room ', 5) == 'room 5'
        0 > n = remainder(1, 0)
        0 error remainder: a number was divided by zero
        1 > n = random(2, 1)
        1 error random: no whole number lies between the two",
    );
}

#[test]
fn random_gives_every_whole_number_between_its_bounds_and_no_other() {
    let rolls = "print(random(-1, 2)); ".repeat(40);
    let run = ProjectBuilder::new().check(&format!("0 > {rolls}"));
    let rolled = run.trace().iter().filter_map(|entry| {
        if let Event::Print { value } = &entry.event { Some(value.to_string()) } else { None }
    });
    assert_eq!(Vec::from_iter(BTreeSet::from_iter(rolled)), ["-1", "0", "1", "2"]);
}
