//! Pans over a quest's flow graph of 300 nodes: close up, with all of it in sight, and during play.

use egui::{Event, Key, Modifiers, MouseWheelUnit, TouchPhase, vec2};
use greenroom_model::{FileKind, FilePath};
use greenroom_rehearsal::flow::{FlowGraph, Phases};

use crate::common::{Files, Outcome, each, median, timed};
use crate::studio;
use crate::table::{Goal, Row};
use crate::window::{self, Frame, SIXTY_HERTZ, Window};

const NODES: usize = 300;
/// Each chapter has a trigger, a scene, a choice, four options, two answers and a stage.
const CHAPTERS: usize = 30;
/// This many chapters wait for the same stage, so the graph is both wide and tall.
const SIDE_BY_SIDE: usize = 6;
const OTHER_SCENES: usize = 2000;
const FRAMES: usize = 600;
/// The panning speed, in points for each frame.
const PAN: f32 = 4.0;

fn chapter(n: usize) -> (String, String) {
    let answer = |topic: usize| {
        let line = studio::line(n + topic);
        format!(
            r#"Phase(id: "answer_{topic}", next: Goto("hub"), actions: [
                Dialogue(id: "line_{topic}", role: "host", text: "{line}"),
            ]),"#
        )
    };
    let scene = format!(
        r#"Scene(quest: "saga", cast: [Role(id: "host", actor: "actor_{n}")], phases: [
            Phase(id: "hub", actions: [Choice(id: "menu", options: [
                Option(id: "first", text: "What happened in year {n}?", once: true, next: Goto("answer_0")),
                Option(id: "second", text: "Who saw it?", when: "times_chosen(first) > 0", next: Goto("answer_1")),
                Option(id: "agree", text: "I will help.", on_pick: "if hour() < 20 {{ set_stage(saga, {}) }}", next: End),
                Option(id: "leave", text: "Goodbye.", next: End),
            ])]),
            {}
        ])"#,
        n + 1,
        each(2, answer)
    );
    (format!("scenes/chapter_{n}.ron"), scene)
}

fn files() -> Files {
    let stages = each(CHAPTERS, |n| format!(r#"Stage(number: {}, journal: "Step {n}."),"#, n + 1));
    let triggers = each(CHAPTERS, |n| {
        let stage = n / SIDE_BY_SIDE * SIDE_BY_SIDE;
        format!(
            r#"Trigger(id: "t_{n}", on: When("stage(saga) == {stage}"), run: "start_scene(chapter_{n})"),"#
        )
    });
    let mut files = studio::files(OTHER_SCENES);
    files.extend((0..CHAPTERS).map(chapter));
    let quest = format!("Quest(stages: [{stages}], triggers: [{triggers}])");
    files.push(("quests/saga.ron".into(), quest));
    files
}

fn pan(window: &mut Window) -> Outcome<Vec<Frame>> {
    let middle = window.find("Flow graph")?.center();
    window.frame(vec![Event::PointerMoved(middle)]);
    let turn = |frame: usize| Event::MouseWheel {
        unit: MouseWheelUnit::Point,
        delta: vec2(1.0, 0.2) * if (frame / 25).is_multiple_of(2) { -PAN } else { PAN },
        phase: TouchPhase::Move,
        modifiers: Modifiers::NONE,
    };
    Ok((0..FRAMES).map(|frame| window.frame(vec![turn(frame)])).collect())
}

pub fn measure() -> Outcome<Vec<Row>> {
    let mut window = Window::open(&files())?;
    let quest = FilePath::new(FileKind::Quest, "saga");
    let build = || FlowGraph::of(window.editor.project(), &quest, Phases::All);
    assert!(build().is_some_and(|graph| graph.nodes.len() >= NODES));
    let building = median((0..21).map(|_| timed(build).1));

    window.click(&format!("All phases ({} more)", 2 * CHAPTERS))?;
    window.press(Modifiers::SHIFT, Key::F11);
    let close = pan(&mut window)?;
    assert!(close.iter().all(|frame| frame.shows("I will help.")));
    window.frame(vec![Event::Zoom(0.4)]);
    let dense = pan(&mut window)?;
    assert!(dense.iter().all(|frame| frame.shows("I will help.")));
    window.click("Show the whole graph")?;
    let whole = pan(&mut window)?;
    assert!(whole.iter().any(|frame| frame.shapes > NODES));
    window.frame(vec![Event::Zoom(4.0)]);
    window.click("Play the quest")?;
    window.pace = SIXTY_HERTZ.1;
    let playing = pan(&mut window)?;
    assert!(window.editor.run().is_some());

    let mut rows = Vec::from(window::rows("A flow graph of 300 nodes, panning", &close, 0.25));
    let others = [
        ("At the smallest size that has text", dense),
        ("With all of it in sight", whole),
        ("During play, beside the map", playing),
    ];
    rows.extend(others.map(|(work, frames)| {
        Row::new(work, window::median(&frames), SIXTY_HERTZ, Goal::AtMost(0.25))
    }));
    rows.push(Row::new("Finding its nodes among 2,000 scenes", building, SIXTY_HERTZ, Goal::None));
    Ok(rows)
}
