//! Editing a scene as a screenplay.

use greenroom_model::Project;
use greenroom_model::definitions::Action;
use greenroom_ops::IdSuffixes;
use greenroom_ops::script::{CutLines, ScreenplayBuffer, TextInput};
use proptest::prelude::*;
use proptest::sample::subsequence;

use crate::random_edits::seeded;
use crate::support::*;

pub const BRANCHES: &str = r#"Scene(
    cast: [Role(id: "host", actor: "ada", on_death: Ignore), Role(id: "guest", actor: "ben")],
    phases: [
        Phase(id: "ask", actions: [Dialogue(id: "bill", role: "host", text: "Five.")]),
        Phase(id: "pays", start_if: "gold >= 5", on_complete: "gold = gold - 5", actions: [
            Dialogue(id: "here", role: "guest", text: "Here.", when: "not dead(host)", look_at: "host"),
        ]),
        Phase(id: "part", actions: [Dialogue(id: "bye", role: "host", text: "Bye.")]),
    ],
)"#;
const PAYS: &str = "[gold >= 5] Here. {gold = gold - 5}";

/// A designer who types in the Script view.
pub struct Writer {
    pub project: Project,
    pub buffer: ScreenplayBuffer,
    file: &'static str,
    cut_lines: CutLines,
}

fn buffer(project: &Project, file: &str) -> ScreenplayBuffer {
    let file = project.file(&path(file)).expect("the file exists");
    ScreenplayBuffer::new(project, file, IdSuffixes::None)
}

impl Writer {
    pub fn new(project: Project) -> Self {
        Self {
            buffer: buffer(&project, SUPPER),
            project,
            file: SUPPER,
            cut_lines: CutLines::default(),
        }
    }

    pub fn of(scene: &str) -> Self {
        Self::new(inn_with(&[(SUPPER, scene)]))
    }

    pub fn open(&mut self, file: &'static str) {
        (self.buffer, self.file) = (buffer(&self.project, file), file);
    }

    pub fn rows(&self) -> Vec<String> {
        self.buffer.text().lines().map(str::to_owned).collect()
    }

    pub fn input(&mut self, text: &str, is_paste: bool, row: Option<usize>) {
        let change = self.buffer.set_text(text, TextInput { is_paste, row }, &mut self.cut_lines);
        self.project = apply(&self.project, &change.expect("the edit is accepted"));
    }

    /// Selects all the text, and pastes over it.
    pub fn paste_over(&mut self, text: &str) {
        self.input(text, true, None);
    }

    /// Presses Enter in the row `cursor`, and types in the new row, which is at `position`.
    pub fn type_row(&mut self, cursor: usize, position: usize, text: &str) {
        let mut rows = self.rows();
        rows.insert(position, String::new());
        self.input(&rows.join("\n"), false, Some(cursor));
        rows[position] = text.to_owned();
        self.input(&rows.join("\n"), false, Some(position));
    }

    /// Cuts a row, and returns the clipboard's text.
    pub fn cut_row(&mut self, row: usize) -> String {
        let mut rows = self.rows();
        let text = rows.remove(row);
        self.buffer.copy(row..=row, &text, true, &mut self.cut_lines);
        self.input(&rows.join("\n"), false, None);
        text
    }

    /// Each phase as `[start_if] words {on_complete}`.
    fn phases(&self) -> Vec<String> {
        let phases = scene_ops(&self.project, self.file).scene.phases.iter().map(|phase| {
            let lines = phase.actions.iter().filter_map(Action::speech);
            let parts = (phase.start_if.iter().map(|condition| format!("[{condition}]")))
                .chain(lines.map(|speech| speech.text.to_string()))
                .chain(phase.on_complete.iter().map(|fragment| format!("{{{fragment}}}")));
            Vec::from_iter(parts).join(" ")
        });
        phases.collect()
    }

    /// The screenplay as the scene has it, which may differ from what was typed.
    pub fn reread(&self) -> String {
        buffer(&self.project, self.file).text()
    }
}

/// The branching scene, with another action in the phase that has a condition.
fn branches_with(action: &str) -> String {
    BRANCHES.replace(r#"look_at: "host"),"#, &format!(r#"look_at: "host"), {action},"#))
}

#[test]
fn a_name_that_is_typed_letter_by_letter_makes_one_role() {
    let mut writer = Writer::of(SUPPER_TEXT);
    for name in ["A", "Ad", "Ada", "Adam"] {
        writer.input(
            &format!("{name} (angry, low): Welcome.\nGuest: Soup.\nHost: Thanks."),
            false,
            Some(0),
        );
    }
    assert_contains(&writer.project, SUPPER, r#"actor: "ben"), Role(id: "adam")]"#);
    assert_contains(&writer.project, SUPPER, r#"id: "welcome""#);
    assert!(writer.reread().starts_with("Adam (anger, low): Welcome."));
}

#[test]
fn a_row_without_a_speaker_becomes_a_note() {
    let mut writer = Writer::of(SUPPER_TEXT);
    writer.type_row(1, 2, "he slurps");
    assert_eq!(writer.buffer.first_row_without_speaker(), Some(2));
    assert_eq!(writer.reread(), "Host: Welcome.\nGuest (he slurps): Soup.\nHost: Thanks.");
}

#[test]
fn lines_that_move_or_change_a_little_keep_their_ids() {
    let mut writer = Writer::of(SUPPER_TEXT);
    writer.paste_over(
        "Host: Welcome in.\nHost: Thanks.\nCook (whispering): None left.\nGuest: Soup.",
    );
    let expected = [
        "supper.welcome Welcome in.",
        "supper.thanks Thanks.",
        "supper.cook_none_left None left.",
        "supper.soup Soup.",
    ];
    assert_eq!(keyed_lines(&writer.project, SUPPER), expected);
    for kept in ["// Warmly.", "gold >= 5", r#"through: "order""#, r#"note: "whispering""#] {
        assert_contains(&writer.project, SUPPER, kept);
    }
}

#[test]
fn a_new_row_comes_before_a_jump_and_after_the_place_that_a_jump_leads_to() {
    let jumping = BRANCHES.replace("gold = gold - 5", "jump_to(part)");
    let mut writer = Writer::of(&jumping.replace(r#"start_if: "gold >= 5","#, ""));
    writer.type_row(1, 2, "Host: Thanks.");
    writer.buffer.finalize_ids();
    writer.type_row(3, 3, "Guest: Well.");
    assert_eq!(writer.phases(), ["Five.", "Here.", "Thanks. {jump_to(well)}", "Well.", "Bye."]);
}

#[test]
fn a_new_row_shares_the_phase_above_if_its_condition_cannot_be_tested_twice() {
    for (old, new) in [("gold >= 5", "chance(50)"), ("on_complete", "on_start")] {
        let mut writer = Writer::of(&BRANCHES.replace(old, new));
        writer.type_row(1, 2, "Host: Thanks.");
        assert!(writer.phases()[1].contains("] Here. Thanks."));
        assert_contains(&writer.project, SUPPER, r#"text: "Thanks.", delay: 1.5"#);
    }
}

#[test]
fn a_row_that_leaves_a_shared_phase_keeps_its_condition() {
    let night = r#""Bye."), Dialogue(id: "night", role: "host", text: "Night.")"#;
    let scene = branches_with(r#"Timer(id: "pause", seconds: 1)"#).replace(r#""Bye.")"#, night);
    let mut writer = Writer::of(&scene);
    writer.paste_over("Host: Five.\nHost: Bye.\nHost: Night.\nGuest: Here.");
    assert_eq!(writer.phases().last().unwrap(), "[gold >= 5] Here.");
}

#[test]
fn follow_ups_and_variants_go_where_their_rows_are() {
    let mut writer = Writer::of(SUPPER_TEXT);
    for rest in [
        "Guest (cont'd): One.\nGuest (cont'd): Three!\nGuest (instead): Stew?\nHost: Thanks.",
        "Guest (cont'd): One.\nGuest (cont'd): Two,\nGuest (cont'd): Three!\nGuest (instead): Stew?\nGuest (cont'd): Hot.\nHost: Thanks.",
        "Guest (cont'd): Three!\nGuest (cont'd): One.\nHost: Thanks.\nHost (instead): Stew?\nHost (cont'd): Hot.",
        "Host: Three!\nHost: Thanks.\nHost (cont'd): Hot.",
    ] {
        let text = format!("Host: Welcome.\nGuest: Soup.\n{rest}");
        let mut kept = keyed_lines(&writer.project, SUPPER);
        kept.retain(|line| text.contains(line.split_once(' ').unwrap().1));
        writer.open(SUPPER);
        writer.paste_over(&text);
        assert_eq!(writer.reread(), text);
        let after = keyed_lines(&writer.project, SUPPER);
        assert!(kept.iter().all(|line| after.contains(line)), "{kept:?} {after:?}");
    }
}

fn with_child_line(list: &str) -> Writer {
    let child = format!(r#""Five.", {list}: [Line(id: "less", when: "gold < 5", text: "Two.")]"#);
    Writer::of(&BRANCHES.replace(r#""Five.""#, &child))
}

#[test]
fn a_row_inserted_above_a_variant_or_a_follow_up_leaves_it_with_its_line() {
    for (list, speaker) in [("instead", "Guest"), ("instead", "Host"), ("then", "Guest")] {
        let mut writer = with_child_line(list);
        writer.type_row(0, 1, &format!("{speaker}: Why?"));
        writer.input(&writer.buffer.text().replace("Two.", "Two.!"), false, Some(2));
        assert_eq!(writer.phases(), ["Five.", "Why?", PAYS, "Bye."]);
        let child =
            format!(r#""Five.", {list}: [Line(id: "less", when: "gold < 5", text: "Two.!")]"#);
        assert_contains(&writer.project, SUPPER, &child);
    }
}

#[test]
fn a_variant_outlives_its_line() {
    let mut writer = with_child_line("instead");
    writer.paste_over("Host (instead): Two.\nGuest: Here.\nHost: Bye.");
    let action = r#"Dialogue(id: "less", role: "host", text: "Two.", when: "gold < 5")"#;
    assert_contains(&writer.project, SUPPER, action);
}

#[test]
fn a_row_that_is_moved_to_another_scene_is_the_same_line_only_once() {
    let mut writer = Writer::of(&SUPPER_TEXT.replace(r#""Soup.""#, r#""Soup.", seconds: 3"#));
    writer.paste_over("Host: Welcome.\nHost: Thanks.");
    writer.open(EMPTY);
    writer.paste_over("Guest: Soup.\nGuest: Soup.");
    assert_eq!(
        keyed_lines(&writer.project, EMPTY),
        ["supper.soup Soup.", "empty.guest_soup Soup."]
    );
    assert_contains(&writer.project, EMPTY, "seconds: 3");
}

#[test]
fn words_that_were_deleted_in_another_scene_bring_no_logic_when_they_are_typed() {
    let mut writer = Writer::of(BRANCHES);
    writer.paste_over("Host: Five.\nHost: Bye.");
    writer.open(EMPTY);
    writer.input("Guest: Here.", false, Some(0));
    assert_eq!(writer.phases(), ["Here."]);
    assert!(!contains(&writer.project, EMPTY, "dead"));
}

#[test]
fn a_role_that_is_cast_by_alias_gets_the_actor_outside_its_quest() {
    let quest = r#"Quest(aliases: [Alias(id: "payer", fill: Initiator, preview: "ben")])"#;
    let scene = BRANCHES.replace(r#"actor: "ben""#, r#"alias: "payer""#);
    let scene = scene.replace("Scene(", r#"Scene(quest: "debt","#);
    let mut writer = Writer::new(inn_with(&[(QUEST, quest), (SUPPER, &scene)]));
    let row = writer.cut_row(1);
    writer.open(EMPTY);
    writer.paste_over(&row);
    assert_contains(&writer.project, EMPTY, r#"Role(id: "guest", actor: "ben")"#);
}

#[test]
fn a_cut_row_takes_the_commands_of_its_phase_to_wherever_it_is_pasted() {
    for (file, text, expected) in [
        (EMPTY, "Guest: Here.", &[PAYS][..]),
        (SUPPER, "Host: Five.\nGuest: Here.\nHost: Bye.", &["Five.", PAYS, "Bye."]),
    ] {
        let mut writer = Writer::of(&branches_with(r#"Timer(id: "pause", seconds: 1)"#));
        writer.cut_row(1);
        assert_eq!(writer.phases(), ["Five.", "[gold >= 5]", "Bye."]);
        writer.open(file);
        writer.paste_over(text);
        assert_eq!(writer.phases(), expected);
    }
}

const ROWS: &[&str] = &[
    "Host: Five.",
    "Guest: Here.",
    "Host: Good.",
    "Host: Bye.",
    "Cook (aside): Pie?",
    "Host: Mind the step.",
];

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn shuffled_rows_keep_their_conditions(rows in subsequence(ROWS, 3..=6).prop_shuffle()) {
        let mut writer = Writer::of(&branches_with(r#"Dialogue(id: "good", role: "host", text: "Good.")"#));
        writer.paste_over(&rows.join("\n"));
        prop_assert_eq!(writer.reread(), rows.join("\n"));
        for phase in &scene_ops(&writer.project, SUPPER).scene.phases {
            for action in &phase.actions {
                let needs_gold = ["here", "good"].contains(&action.id().as_str());
                let conditions = format!("{:?} {:?}", phase.start_if, action.when());
                prop_assert!(!needs_gold || conditions.contains("gold >= 5"), "{action:?}");
            }
        }
    }
}
