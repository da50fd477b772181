//! What a cutscene asks of a stage that is not the preview's.

use greenroom_model::units::Seconds;
use greenroom_model::{Content, FilePath};

use crate::fixture::{Fixture, tollgate, write};

#[test]
fn a_sound_is_ordered_for_its_length_and_a_skip_gives_back_every_ticket() {
    let mut project = tollgate();
    let bell = Content::Asset { length: Some(Seconds(1.0)) };
    project.update([(FilePath::parse("audio/bell.wav").unwrap(), Some(bell))]);
    let peal = r#"Cutscene(name: "Peal", duration_ticks: 100,
        staging: [Sound(id: "first", at_ticks: 10, audio: "bell.wav")],
        timeline: [Subtitle(id: "second", at_ticks: 40, duration_ticks: 30, text: "Dong", audio: "bell.wav")])"#;
    write(&mut project, "cutscenes/peal.ron", peal);
    let mut fixture = Fixture::new(&project);
    fixture.give("play_cutscene(peal)");
    let orders = [9, 1, 19, 1, 10].map(|ticks| {
        fixture.play(ticks);
        fixture.stage.orders.len()
    });
    // The cutscene itself holds one ticket throughout.
    assert_eq!(orders, [1, 2, 2, 1, 2]);
    fixture.give("skip_cutscene()");
    assert!(fixture.stage.orders.is_empty());
}
