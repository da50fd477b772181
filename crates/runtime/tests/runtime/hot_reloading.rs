//! The example that watches a folder.

#[allow(dead_code)]
#[path = "../../examples/hot_reload.rs"]
mod example;

use std::ops::ControlFlow;

#[test]
fn the_example_follows_each_good_edit_and_plays_on_through_a_broken_one() {
    let folder = tempfile::tempdir().unwrap();
    let write = |path: &str, text: &str| {
        let (draft, path) = (folder.path().join(".draft"), folder.path().join(path));
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&draft, text).and_then(|()| std::fs::rename(&draft, path)).unwrap();
    };
    let scene = |text: &str| {
        format!(
            r#"Scene(on_begin: "starts = starts + 1", repeat_while: "true", cast: [Role(id: "a", actor: "ada")],
                phases: [Phase(id: "p", actions: [Dialogue(id: "d", role: "a", text: "{text}", seconds: 0.1)])])"#
        )
    };
    write("greenroom.ron", r#"Project(format: 1, name: "Live", variables: {"starts": Number(0)})"#);
    write("characters/person.ron", "Character()");
    write("maps/yard.ron", r#"Map(actors: [Actor(id: "ada", character: "person", at: (0, 0))])"#);
    write("scenes/talk.ron", &scene("Old."));
    write("takes/stale.ron", r#"Take(seconds: 1, cues: [Cue(at: 0, run: "kill(nobody)")])"#);
    let script = [
        ("ada: Old.", Some("Scene(".to_owned())),
        ("Not reloaded: scenes/talk.ron:1", None),
        ("ada: Old.", Some(scene("New, after {starts} start."))),
        ("Reloaded.", None),
        ("ada: New, after 1 start.", None),
    ];
    let (mut script, mut shown) = (script.iter().peekable(), 0);
    let show = |text: &str| {
        if let Some((_, Some(edit))) = script.next_if(|(awaited, _)| text.starts_with(awaited)) {
            write("scenes/talk.ron", edit);
        }
        shown += 1;
        assert!(shown < 1000, "the example never showed {:?}", script.peek());
        if script.peek().is_some() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    example::play(folder.path(), "start_scene(talk)", show).unwrap();
}
