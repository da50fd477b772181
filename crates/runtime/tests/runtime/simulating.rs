use greenroom_model::FileKind;
use greenroom_model::definitions::Take;
use greenroom_rehearsal::Run;
use greenroom_runtime::{ErrorKind, EventKind, Gait, Simulation, Value};

use crate::{Files, demo, loaded};

#[test]
fn each_take_gives_the_trace_of_the_editor_however_often_it_is_restored() {
    let (project, files) = (demo(), loaded());
    for file in files.files_of(FileKind::Take) {
        // A game has no previews.
        let take = &Take { preview: None, ..Take::clone(file.definition().unwrap()) };
        let mut run = Run::of_take(&files, take).unwrap();
        let project = project.in_language(take.language.as_deref().unwrap_or("en")).unwrap();
        let hour = f64::from(take.clock.minutes()) / 60.0;
        let (mut simulation, mut trace) =
            (Simulation::new(&project, take.seed, hour).unwrap(), Vec::new());
        for tick in 0..take.seconds.ticks().0.min(800) {
            for cue in take.cues.iter().filter(|cue| cue.at.ticks().0 == tick) {
                simulation.command(cue.run.as_str()).unwrap();
            }
            if tick % 43 == 0 {
                simulation = Simulation::restore(&project, &simulation.save()).unwrap();
            }
            trace.extend(simulation.step().iter().map(|event| event.json().to_owned()));
            run.step();
        }
        let expected = run.trace().iter().map(|entry| serde_json::to_string(entry).unwrap());
        assert_eq!(trace, Vec::from_iter(expected), "{}", file.id());
    }
}

#[test]
fn saved_and_restored_at_every_tick_it_goes_on_identically() {
    let spawner =
        r#"Quest(stages: [Stage(number: 1, on_set: "spawn(beast, tollgate.well, wolf)")])"#;
    let project = Files::of_demo().voiced().with("quests/hunt.ron", spawner).project();
    let [mut original, mut restored] =
        [(); 2].map(|()| Simulation::new(&project, 5, 11.9).unwrap());
    let cues = [
        (0, "start_quest(toll); start_quest(hunt); set_stage(hunt, 1)"),
        (10, "talk(bram)"),
        (20, "end_talk(); throw_decoy(player, point(12, 18))"),
        (60, "play_cutscene(gate_opens)"),
        (200, "skip_cutscene(); teleport(player, marsh.landing); sneak(player, true)"),
        (210, "throw_decoy(player, marsh.reeds); start_combat(rolf, sten)"),
        (260, "steer(player, 0, true); set_clock(22)"),
    ];
    for tick in 0..360 {
        for (_, cue) in cues.iter().filter(|(at, _)| *at == tick) {
            original.command(cue).and(restored.command(cue)).unwrap();
        }
        restored = Simulation::restore(&project, &restored.save()).unwrap();
        assert_eq!(original.frame(0.5), restored.frame(0.5));
        assert_eq!(original.step(), restored.step());
        assert!(original.actors().eq(restored.actors()) && original.sounds().eq(restored.sounds()));
    }
    assert!(original.save() == restored.save());
}

#[test]
fn a_simulation_reports_its_actors_and_sounds() {
    let project = Files::of_demo().voiced().project();
    let mut simulation = Simulation::new(&project, 0, 8.0).unwrap();
    simulation.command("start_quest(toll)").unwrap();
    (0..11).for_each(|_| _ = simulation.step());
    let [osk, bram] = ["osk", "bram"].map(|id| simulation.actors().find(|it| it.id == id).unwrap());
    assert!(osk.gait == Gait::Walking && (osk.pose.x - 16.7).abs() < 1e-9);
    assert_eq!(bram.speech.as_deref(), Some("Hold there. Nobody crosses for free."));
    assert_eq!(bram.looks_at.unwrap().x, osk.pose.x);
    assert!(simulation.actor("rolf").unwrap().shrunk && simulation.actors().all(|it| !it.shrunk));
    assert_eq!(simulation.ask("playing(the_toll)"), Ok(Value::Flag(true)));

    let sound = simulation.sounds().next().unwrap();
    assert_eq!((&*sound.audio, sound.played, sound.at.unwrap().x), ("halt.wav", 0.5, bram.pose.x));
    simulation.command("talk(bram)").unwrap();
    simulation.step();
    assert_eq!(simulation.sounds().count(), 0);
}

#[test]
fn an_hour_outside_0_to_24_is_refused() {
    for hour in [-1.0, 24.5, f64::NAN] {
        assert_eq!(Simulation::new(&demo(), 0, hour).unwrap_err().kind(), ErrorKind::Argument);
    }
}

#[test]
fn a_bark_comes_with_its_recordings() {
    let line = r#"[Line(id: "one", text: "Eh?", seconds: 2, then: [Line(id: "two", text: "Oh.", audio: "halt.wav")])]"#;
    let smuggler = format!(r#"Character(hostile: true, barks: {{"bait_heard": {line}}})"#);
    let project = Files::of_demo().voiced().with("characters/smuggler.ron", smuggler).project();
    let mut simulation = Simulation::new(&project, 0, 8.0).unwrap();
    simulation.command("sneak(player, true); teleport(player, cellar.stairs)").unwrap();
    (0..20).for_each(|_| _ = simulation.step());
    simulation.command("throw_decoy(player, cellar.shelves)").unwrap();
    let heard = (0..60).flat_map(|_| simulation.step()).find_map(|event| match event.kind {
        EventKind::Comment { mut recordings, .. } => recordings.pop(),
        _ => None,
    });
    assert_eq!(heard.map(|it| (it.audio, it.delay)), Some(("halt.wav".to_owned(), 2.0)));
}
