use greenroom_runtime::{
    AlertLevel, Answer, Director, ErrorKind, Event, EventKind, Pose, Reason, Value,
};

use crate::{Files, MockStage, demo, lines};

fn play(director: &mut Director, stage: &mut MockStage, commands: &str, ticks: u32) -> Vec<Event> {
    director.command(commands).expect("commands");
    (0..ticks).flat_map(|_| director.step(stage.advance())).collect()
}

#[test]
fn the_toll_plays_and_gives_back_every_ticket() {
    let (mut director, mut stage) =
        (Director::new(&Files::of_demo().voiced().project(), 0), MockStage::default());
    let events = play(&mut director, &mut stage, "start_quest(toll)", 400);
    let said = [
        "Hold there. Nobody crosses for free.",
        "Five? It was two at harvest!",
        "Take it, then. Mind the turnips.",
        "Move along.",
    ];
    assert_eq!(lines(&events), said);
    assert!(
        matches!(&events.last().unwrap().kind, EventKind::Signal { name, .. } if name == "open_gate")
    );
    assert_eq!(director.ask("gold", &stage), Ok(Value::Number(7.0)));
    assert!(stage.orders.is_empty());
    let log = stage.log.borrow().join("\n");
    for call in [
        r#"Package { actor: "osk", package: Travel { to: Marker("tollgate.stop_line"), run: false } }"#,
        r#"seconds: 1.5, audio: Some("halt.wav"), gaze: Gaze { at: Some(Actor("osk")), face: true"#,
        r#"Distance { from: Actor("osk"), to: Marker("tollgate.yard") }"#,
        r#"("hild", None)"#,
    ] {
        assert!(log.contains(call), "{call} is not in {log}");
    }
}

#[test]
fn saved_and_restored_at_every_tick_it_goes_on_identically() {
    let project = demo();
    let [mut original, mut restored] =
        [(); 2].map(|()| (Director::new(&project, 7), MockStage::default()));
    let cues = [
        (0, "start_quest(toll)"),
        (10, "talk(bram)"),
        (30, "end_talk(); converse(edda, rolf)"),
        (110, "play_cutscene(gate_opens); if chance(50) { gold = 20 }"),
    ];
    let mut all = Vec::new();
    for tick in 0..700 {
        for (_, cue) in cues.iter().filter(|(at, _)| *at == tick) {
            original.0.command(cue).and(restored.0.command(cue)).unwrap();
        }
        restored.0 = Director::restore(&project, &restored.0.save()).unwrap();
        assert_eq!(original.0.frame(0.5), restored.0.frame(0.5));
        let question = "in_phase(the_toll.haggle) and chance(50)";
        assert_eq!(original.0.ask(question, &original.1), restored.0.ask(question, &restored.1));
        let events = original.0.step(original.1.advance());
        assert_eq!(events, restored.0.step(restored.1.advance()));
        assert_eq!(original.1.log.take(), restored.1.log.take());
        all.extend(events);
    }
    let reasons = all.iter().filter_map(|event| match &event.kind {
        EventKind::ScenePaused { scene, reason, .. }
        | EventKind::SceneEnded { scene, reason, .. } => (scene == "the_toll").then_some(*reason),
        _ => None,
    });
    assert_eq!(Vec::from_iter(reasons), [Reason::Dialogue, Reason::Cutscene, Reason::Completed]);
}

#[test]
fn a_frame_has_its_camera_in_three_dimensions() {
    let map = r#"Map(markers: [Marker(id: "eye", at: (3, 4), facing: 90, pitch: 20, elevation: 2, lens: 12)])"#;
    let film = r#"Cutscene(name: "Look", duration_ticks: 9,
        timeline: [Camera(id: "c", at_ticks: 0, duration_ticks: 9, from: "set.eye", to: "set.eye")])"#;
    let project =
        Files::of_demo().with("maps/set.ron", map).with("cutscenes/look.ron", film).project();
    for (cutscene, map, wanted) in [
        ("look", "set", [3.0, 4.0, 2.0, 90.0, 20.0, 90.0]),
        // A marker with no pitch shows its 24 m from above, through a 50 mm lens.
        ("gate_opens", "tollgate", [14.0, 16.0, 50.0, 270.0, 90.0, 26.99]),
    ] {
        let (mut director, mut stage) = (Director::new(&project, 0), MockStage::default());
        play(&mut director, &mut stage, &format!("play_cutscene({cutscene})"), 1);
        let frame = director.frame(0.0).unwrap();
        let view = frame.view;
        let found = [view.x, view.y, view.elevation, view.yaw, view.pitch, view.fov];
        assert!(found.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 0.01), "{view:?}");
        assert_eq!(frame.camera.map, map);
    }
}

#[test]
fn a_cutscene_has_frames_between_ticks_and_under_its_script() {
    let (mut director, mut stage) = (Director::new(&demo(), 0), MockStage::default());
    assert_eq!(director.frame(0.0), None);
    play(&mut director, &mut stage, "play_cutscene(gate_opens)", 1);
    let first = director.frame(0.5).unwrap();
    assert_eq!((first.tick, first.fade_permille, first.duration_ticks), (0.5, 975.0, 200));
    assert_eq!(
        director.frame(f64::NAN).unwrap().camera,
        demo().marker("tollgate.overlook").unwrap()
    );
    play(&mut director, &mut stage, "", 150);
    let later = director.frame(0.0).unwrap();
    assert_eq!(
        (later.subtitles[0].actor.as_deref(), &*later.subtitles[0].text),
        (Some("hild"), "Raise the bar!")
    );
    assert_eq!((later.cast[0].clip.as_deref(), later.cast[0].pose.x), (Some("wave_on"), 30.0));
    play(&mut director, &mut stage, "skip_cutscene()", 1);
    assert_eq!(director.frame(0.0), None);

    let broken = Files::of_demo().with("scripts/push_in.rhai", "fn camera(frame) { 1 / 0 }");
    let mut director = Director::new(&broken.project(), 0);
    play(&mut director, &mut stage, "play_cutscene(gate_opens)", 151);
    let unscripted = director.frame(0.0).unwrap();
    assert!((later.camera_height / unscripted.camera_height - 0.85).abs() < 1e-9);
    assert!(later.script_error.is_none() && unscripted.script_error.unwrap().contains("push_in"));
}

#[test]
fn a_scene_ends_when_the_player_leaves_it_behind() {
    let (mut director, mut stage) = (Director::new(&demo(), 0), MockStage::default());
    play(&mut director, &mut stage, "start_quest(toll)", 1);
    assert_eq!(director.player_left("moon", &stage).unwrap_err().kind(), ErrorKind::Argument);
    director.player_left("tollgate", &stage).unwrap();
    let events = director.step(&mut stage);
    assert!(matches!(events[0].kind, EventKind::SceneEnded { reason: Reason::PlayerLeft, .. }));
}

#[test]
fn a_bad_answer_or_a_refusal_is_an_error_and_play_goes_on() {
    let (mut director, mut stage) = (Director::new(&demo(), 0), MockStage::default());
    let pose = |map, x| Some(Answer::Pose(Some(Pose::new(map, x, 0.0, 0.0))));
    for (answer, commands, cause) in [
        (None, "print(hour())", "hour: the stage gave no answer"),
        (Some(Answer::Number(f64::NAN)), "gold = hour()", "a finite number"),
        (Some(Answer::Level(AlertLevel::Free)), "toll_paid = asleep(osk)", "true or false"),
        (pose("moon", 0.0), "play_cutscene(gate_opens)", "`moon`, which is no map"),
        (pose("marsh", f64::INFINITY), "play_cutscene(gate_opens)", "out of range"),
        (None, "kill(osk)", "nobody dies here"),
    ] {
        stage.answer = Some(answer);
        let events = play(&mut director, &mut stage, commands, 1);
        assert!(
            matches!(&events[0].kind, EventKind::Error { message, .. } if message.contains(cause)),
            "{events:?}"
        );
    }
    stage.answer = Some(pose("marsh", 4.0));
    assert_eq!(director.ask("ghost(rolf)", &stage), Ok(Value::Text("point(4, 0)".into())));
    let error = director.command("start_quest(tol)").unwrap_err();
    assert!(error.kind() == ErrorKind::Code && error.to_string().contains("did you mean `toll`"));
}
