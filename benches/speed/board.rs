//! Scrolls a long scene on the board: alone, nine times as long, with branches, and in a studio's
//! project. This part also times an edit there, and checks that an idle editor does not repaint.

use std::time::Duration;

use egui::{Event, Key, Modifiers, MouseWheelUnit, TouchPhase, vec2};

use crate::common::{Files, Outcome, each};
use crate::studio;
use crate::table::{Figure, Goal, Row};
use crate::window::{self, Frame, SIXTY_HERTZ, Window};

const ROLES: usize = 23;
/// Phases, and the actions in them.
const USUAL: (usize, usize) = (55, 269);
const LONG: usize = 500;
/// The number of turns. In each turn, every window scrolls there and back once.
const TURNS: usize = 6;
const FRAMES_A_TURN: usize = 200;
/// The scrolling speed, in points for each frame.
const SCROLL: f32 = 60.0;
const EDITS: usize = 51;
const CARD: &str = "Says 7. Take it, then. Mind the turnips.";
const IDLE: Duration = Duration::from_secs(3);

/// A project of so many other scenes, and one of so many phases.
fn files(scenes: usize, phases: usize) -> Files {
    let actions = phases * USUAL.1 / USUAL.0;
    let action = |n: usize| {
        let head = format!(r#"id: "action_{n}", role: "role_{}""#, n * 10 % ROLES);
        match n % 5 {
            0 => format!(r#"Package({head}, package: Travel(to: "map_0.marker_{}")),"#, n % 50),
            1 => format!("Timer({head}, seconds: 2),"),
            _ => format!(r#"Dialogue({head}, text: "{n}. {}"),"#, studio::line(n)),
        }
    };
    let phases = each(phases, |n| {
        let own: String = (n * actions / phases..(n + 1) * actions / phases).map(action).collect();
        format!("Phase(id: \"phase_{n}\", actions: [{own}]),\n")
    });
    let cast = each(ROLES, |n| format!("Role(id: \"role_{n}\", actor: \"actor_{n}\"),\n"));
    let mut files = studio::files(scenes);
    files.push(("scenes/council.ron".into(), format!("Scene(cast: [{cast}], phases: [{phases}])")));
    files
}

/// A project with a conversation of so many phases. Each hub has three topics that come back to
/// it, and options that lead to the next hub, to a distant one and to the first.
pub fn branching_files(scenes: usize, phases: usize) -> Files {
    const HUB: usize = 4;
    let phase = |n: usize| {
        let hub = n - n % HUB;
        let line =
            format!(r#"Dialogue(id: "line_{n}", role: "host", text: "{}"),"#, studio::line(n));
        if n != hub {
            return format!(
                "Phase(id: \"phase_{n}\", actions: [{line}], next: Goto(\"phase_{hub}\")),\n"
            );
        }
        let targets = [n + 1, n + 2, n + 3, n + HUB, n + 10 * HUB, 0].map(|to| to % phases);
        let options = each(targets.len(), |at| {
            let (id, text) = (format!("option_{n}_{at}"), studio::line(n + at));
            let logic = format!(r#"when: "times_chosen({id}) < 2", on_pick: "print({at})""#);
            let logic = if at < 3 { logic.as_str() } else { "spoken: true" };
            format!(
                r#"Option(id: "{id}", text: "{text}", {logic}, next: Goto("phase_{}")),"#,
                targets[at]
            )
        });
        let choice = format!(r#"Choice(id: "choice_{n}", role: "guest", options: [{options}])"#);
        format!("Phase(id: \"phase_{n}\", actions: [{line}{choice}]),\n")
    };
    let cast = r#"Role(id: "host", actor: "actor_0"), Role(id: "guest", actor: "actor_1")"#;
    let mut files = studio::files(scenes);
    let scene = format!("Scene(cast: [{cast}], phases: [{}])", each(phases, phase));
    files.push(("scenes/council.ron".into(), scene));
    files
}

fn scroll(window: &mut Window) -> Vec<Frame> {
    let over_the_board = (window.screen * vec2(0.5, 0.3)).to_pos2();
    window.frame(vec![Event::PointerMoved(over_the_board)]);
    let turn = |frame| Event::MouseWheel {
        unit: MouseWheelUnit::Point,
        delta: vec2(if frame < FRAMES_A_TURN / 2 { -SCROLL } else { SCROLL }, 0.0),
        phase: TouchPhase::Move,
        modifiers: Modifiers::NONE,
    };
    let frames: Vec<_> = (0..FRAMES_A_TURN).map(|frame| window.frame(vec![turn(frame)])).collect();
    assert!(!frames[0].shows("Phase 25") && frames.iter().any(|frame| frame.shows("Phase 25")));
    frames
}

/// Deletes a card, again and again.
fn edit(window: &mut Window) -> Outcome<Duration> {
    let mut times = Vec::new();
    window.settle();
    for _ in 0..EDITS {
        window.click(CARD)?;
        let before = window.editor.project().clone();
        times.push(window.press(Modifiers::NONE, Key::Delete));
        assert!(!window.editor.project().is_same(&before));
        window.press(Modifiers::COMMAND, Key::Z);
    }
    Ok(crate::common::median(times))
}

pub fn measure() -> Outcome<Vec<Row>> {
    let mut boards = Vec::new();
    for (scenes, phases) in [(100, USUAL.0), (100, LONG), (2000, USUAL.0)] {
        boards.push((Window::open(&files(scenes, phases))?, Vec::new()));
    }
    boards.push((Window::open(&branching_files(100, LONG))?, Vec::new()));
    for _ in 0..TURNS {
        for (window, frames) in &mut boards {
            frames.extend(scroll(window));
        }
    }
    let [(_, usual), (_, long), (studio, among_many), (_, branching)] = &mut boards[..] else {
        unreachable!()
    };
    let mut rows = Vec::from(window::rows("55 × 23 with 269 actions, scrolling", usual, 0.25));
    let idle = Figure::Count(studio.frames_when_idle(IDLE).into(), "frames");
    let busy = ("at 60 Hz", Figure::Count(IDLE.div_duration_f64(SIXTY_HERTZ.1), "frames"));
    rows.extend([
        Row::new(
            "500 phases",
            window::median(long),
            ("55", window::median(usual)),
            Goal::AtMost(1.5),
        ),
        Row::new(
            "500 phases with 750 options and 1,125 jumps",
            window::median(branching),
            SIXTY_HERTZ,
            Goal::AtMost(0.25),
        ),
        Row::new(
            "55 among 2,000 scenes",
            window::median(among_many),
            SIXTY_HERTZ,
            Goal::AtMost(0.25),
        ),
        Row::new("The slower frame of an edit there", edit(studio)?, SIXTY_HERTZ, Goal::None),
        Row::new("Idle for three seconds", idle, busy, Goal::AtMost(0.0)),
    ]);
    Ok(rows)
}
