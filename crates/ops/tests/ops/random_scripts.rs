//! A screenplay and its scene always say the same, whichever of them was written first.

use std::collections::BTreeSet;

use greenroom_model::definitions::{Action, Next, Scene};
use greenroom_model::{Destination, Project};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::random_edits::seeded;
use crate::screenplay::Writer;
use crate::script_branches::{CAST, new_scene};
use crate::support::*;

/// How many steps of each path are compared.
const STEPS: usize = 7;

/// Each way through a scene, as the lines, picks, tests and commands along it.
type Paths = BTreeSet<Vec<String>>;

/// One step of a random script.
#[derive(Clone, Debug)]
enum Step {
    Line,
    Set,
    End,
    Label,
    Jump(Index),
    Choice(Vec<Vec<Step>>),
    If(Vec<Step>, Option<Vec<Step>>),
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let leaf = prop_oneof![
        6 => Just(Step::Line),
        2 => Just(Step::Set),
        1 => Just(Step::End),
        2 => Just(Step::Label),
        2 => any::<Index>().prop_map(Step::Jump),
    ];
    let step = leaf.prop_recursive(3, 20, 3, |step| {
        let body = || vec(step.clone(), 0..3);
        prop_oneof![
            vec(body(), 1..4).prop_map(Step::Choice),
            (body(), prop::option::of(body())).prop_map(|(yes, no)| Step::If(yes, no)),
        ]
    });
    vec(step, 1..5)
}

/// A script, and a plain program that does what its text says.
#[derive(Default)]
struct Script {
    rows: Vec<String>,
    /// Each instruction lists its ways on: what is seen on the way, and the next instruction.
    program: Vec<Vec<(Option<String>, usize)>>,
    labels: Vec<usize>,
    /// The row and the instruction of each jump, and which label it picks.
    jumps: Vec<(usize, usize, Index)>,
}

impl Script {
    fn of(steps: &[Step]) -> Self {
        let mut script = Self::default();
        script.block(&[Step::Label], 0);
        script.block(steps, 0);
        for (row, at, pick) in script.jumps.clone() {
            let target = *pick.get(&script.labels);
            script.rows[row] += &format!("<<jump l{target}>>");
            script.program[at] = vec![(None, target)];
        }
        script
    }

    fn row(&mut self, depth: usize, text: &str) {
        self.rows.push(format!("{}{text}", "    ".repeat(depth)));
    }

    fn block(&mut self, steps: &[Step], depth: usize) {
        for step in steps {
            let at = self.program.len();
            self.program.push(vec![(None, at + 1)]);
            let mut arms = Vec::new();
            match step {
                Step::Line => {
                    self.row(depth, &format!("Host: Line {at}"));
                    self.program[at][0].0 = Some(format!("Line {at}"));
                }
                Step::Set => {
                    self.row(depth, &format!("<<set gold = {at}>>"));
                    self.program[at][0].0 = Some(format!("gold = {at}"));
                }
                Step::End => {
                    self.row(depth, "<<end>>");
                    self.program[at].clear();
                }
                Step::Label => {
                    self.row(depth, &format!("# l{at}"));
                    self.labels.push(at);
                }
                Step::Jump(pick) => {
                    self.jumps.push((self.rows.len(), at, *pick));
                    self.row(depth, "");
                }
                Step::Choice(bodies) => {
                    self.row(depth, "<<choice>>");
                    for (arm, body) in bodies.iter().enumerate() {
                        let words = format!("Pick {at} {arm}");
                        arms.push((format!("-> {words}"), words, body.as_slice()));
                    }
                }
                Step::If(yes, no) => {
                    arms.push((format!("<<if gold > {at}>>"), format!("gold > {at}"), yes));
                    let row = if no.is_some() { "<<else>>" } else { "" };
                    arms.push((
                        row.to_owned(),
                        format!("not gold > {at}"),
                        no.as_deref().unwrap_or_default(),
                    ));
                }
            }
            self.arms(at, &arms, depth);
            if matches!(step, Step::If(..)) {
                self.row(depth, "<<endif>>");
            }
        }
    }

    fn arms(&mut self, fork: usize, arms: &[(String, String, &[Step])], depth: usize) {
        let (mut ways, mut ends) = (Vec::new(), Vec::new());
        for (row, seen, body) in arms {
            self.row(depth, row);
            ways.push((Some(seen.clone()), self.program.len()));
            self.block(body, depth + 1);
            ends.push(self.program.len());
            self.program.push(Vec::new());
        }
        for end in ends {
            self.program[end] = vec![(None, self.program.len())];
            self.program[fork].clone_from(&ways);
        }
    }

    fn paths(&self) -> Paths {
        paths(|at| {
            let ways = self.program.get(at).into_iter().flatten();
            ways.map(|(seen, to)| (Vec::from_iter(seen.clone()), *to)).collect()
        })
    }
}

fn paths(ways_from: impl Fn(usize) -> Vec<(Vec<String>, usize)>) -> Paths {
    let (mut found, mut seen, mut pending) = (Paths::new(), BTreeSet::new(), vec![(Vec::new(), 0)]);
    while let Some((mut path, at)) = pending.pop() {
        let ways = ways_from(at);
        if ways.is_empty() || path.len() >= STEPS {
            path.truncate(STEPS);
            found.insert(path);
        } else if seen.insert((path.clone(), at)) {
            pending
                .extend(ways.into_iter().map(|(steps, to)| ([path.clone(), steps].concat(), to)));
        }
    }
    found
}

/// The paths by the rules in the manual. Every option is taken to be available.
fn paths_of_scene(project: &Project) -> Paths {
    let scene: &Scene = scene_ops(project, SUPPER).scene;
    paths(|at| {
        let Some(phase) = scene.phases.get(at) else { return Vec::new() };
        let to = |next: &Next| match scene.destination(at, next) {
            Some(Destination::Phase(to)) => to,
            _ => usize::MAX,
        };
        let statements = |code: Option<String>| {
            Vec::from_iter(code.unwrap_or_default().lines().map(str::to_owned))
        };
        let test = phase.start_if.as_ref().map(ToString::to_string);
        let lines = phase.actions.iter().filter_map(Action::speech).map(|own| own.text.to_string());
        let first = Vec::from_iter(test.clone().into_iter().chain(lines));
        let last = statements(phase.on_complete.as_ref().map(ToString::to_string));
        let mut ways =
            Vec::from_iter(phase.choice().iter().flat_map(|own| own.options).map(|option| {
                let on_pick = statements(option.on_pick.as_ref().map(ToString::to_string));
                let steps =
                    [first.clone(), vec![option.text.to_string()], on_pick, last.clone()].concat();
                (steps, to(option.next.as_ref().unwrap_or(&phase.next)))
            }));
        if ways.is_empty() {
            ways.push(([first, last].concat(), to(&phase.next)));
        }
        ways.extend(test.map(|test| (vec![format!("not {test}")], at + 1)));
        ways
    })
}

/// A scene with any jumps, as the board could make it. A `plain` one has only what text can say.
fn scene_text(phases: &[[Index; 8]], is_plain: bool) -> String {
    let next = |pick: &Index| match pick.index(phases.len() * 2 + 1) {
        0 => "End".to_owned(),
        to if to <= phases.len() => format!(r#"Goto("p{}")"#, to - 1),
        _ => "Following".to_owned(),
    };
    let phases = phases.iter().enumerate().map(|(at, [kind, logic, own, count, options @ ..])| {
        let line =
            format!(r#"Dialogue(id: "d{at}", role: "host", text: "Line {at}", key: "k{at}"),"#);
        let options = options.iter().take(1 + count.index(3)).enumerate().map(|(arm, pick)| {
            let next = if pick.index(7) % 3 == 0 {
                String::new()
            } else {
                format!("next: {}", next(pick))
            };
            format!(
                r#"Option(id: "o{at}_{arm}", text: "Pick {at} {arm}", key: "k{at}_{arm}", {next}),"#
            )
        });
        let choice = format!(r#"Choice(id: "c{at}", options: [{}])"#, String::from_iter(options));
        let timer = format!(r#"Timer(id: "t{at}", seconds: 1)"#);
        let actions =
            [line.clone(), line.clone(), format!("{line}{choice}"), choice, String::new(), timer];
        let actions = kind.get(&actions);
        let logic = match logic.index(5) {
            _ if is_plain && !actions.is_empty() => String::new(),
            0 if !is_plain || next(own) != "Following" => format!(r#"start_if: "gold > {at}","#),
            1 => format!(r#"on_complete: "gold = {at}","#),
            _ => String::new(),
        };
        format!("Phase(id: \"p{at}\", {logic} next: {}, actions: [{actions}]),\n", next(own))
    });
    let first =
        r#"Phase(id: "first", actions: [Dialogue(id: "hi", role: "host", text: "Hello")]),"#;
    format!("Scene({CAST}, phases: [\n{first}\n{}])", String::from_iter(phases))
}

fn phases() -> impl Strategy<Value = Vec<[Index; 8]>> {
    vec(any::<[Index; 8]>(), 1..7)
}

const KEYS: &[&str] = &[
    "\n",
    "\n    ",
    "    ",
    "-> ",
    "<<",
    ">>",
    ">",
    "#",
    "# p1",
    ":",
    "é",
    "<<if ",
    "<<else>>",
    "<<endif>>",
    "<<jump p1>>",
    "<<end>>",
    "<<set gold = ",
    "<<time 3>>",
    "<<default>>",
    "<<spoken>>",
    "\nGuest: So.",
    "\n-> Maybe\n",
    "\n<<if gold > 1>>\n",
    "\n<<choice>>\n",
    "\nHost (cont'd): And.",
    "\n# here\n",
    "\"",
];

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_scene_plays_the_paths_of_the_text_that_made_it(steps in steps()) {
        let (script, mut writer) = (Script::of(&steps), new_scene());
        let text = script.rows.join("\n");
        writer.paste_over(&text);
        prop_assert_eq!(paths_of_scene(&writer.project), script.paths(), "{}", text);
        let before = texts(&writer.project);
        writer.open(SUPPER);
        let tidied = writer.buffer.text();
        writer.input(&tidied, false, None);
        prop_assert_eq!(texts(&writer.project), before, "{}", tidied);
    }

    #[test]
    fn one_word_changes_only_that_word_in_any_scene(phases in phases()) {
        let scene = scene_text(&phases, false);
        let mut writer = Writer::of(&scene);
        let text = writer.buffer.text();
        writer.input(&text.replace("Hello", "Hi"), false, Some(0));
        prop_assert_eq!(&texts(&writer.project)[&path(SUPPER)], &scene.replace("Hello", "Hi"), "{}", text);
    }

    #[test]
    fn the_text_of_any_scene_makes_a_scene_with_the_same_paths(phases in phases()) {
        let (original, mut copy) = (Writer::of(&scene_text(&phases, true)), new_scene());
        let text = original.buffer.text();
        copy.paste_over(&text);
        prop_assert_eq!(paths_of_scene(&copy.project), paths_of_scene(&original.project), "{}", text);
    }

    #[test]
    fn random_typing_keeps_the_text_and_all_that_it_does_not_show(
        phases in phases(),
        keys in vec(any::<[Index; 3]>(), 8),
    ) {
        let scene = scene_text(&phases, false);
        let mut writer = Writer::of(&scene);
        for [place, key, then] in keys {
            let mut text = writer.buffer.text();
            let ends = Vec::from_iter(text.match_indices('\n').map(|(at, _)| at).chain([text.len()]));
            let at = if then.index(4) == 0 { text.floor_char_boundary(place.index(text.len() + 1)) } else { *place.get(&ends) };
            text.insert_str(at, key.get::<&str>(KEYS));
            writer.input(&text, false, Some(text[..at].matches('\n').count()));
            prop_assert_eq!(writer.buffer.rows.len(), text.split('\n').count());
            writer.buffer.finalize_ids();
            let (now, rows) = (&texts(&writer.project)[&path(SUPPER)], writer.rows());
            prop_assert_eq!(now.matches("Timer(").count(), scene.matches("Timer(").count());
            for (row, key) in rows.iter().filter_map(|row| {
                let number = row.trim().strip_prefix("Host: Line ").or(row.trim().strip_prefix("-> Pick "))?;
                Some((row, format!(r#"key: "k{}""#, number.replace(' ', "_"))))
            }) {
                prop_assert!(now.contains(&key) || !scene.contains(&key), "{} in {}\n{}", row, text, now);
            }
        }
    }
}
