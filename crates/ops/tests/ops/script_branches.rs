//! Writing choices, conditions and jumps in a screenplay.

use greenroom_model::definitions::{Next, Scene};
use greenroom_model::{ProblemCode, Project};
use greenroom_ops::script::indentation::{self, Shift};

use crate::screenplay::{BRANCHES, Writer};
use crate::support::*;

pub const CAST: &str = r#"cast: [Role(id: "host", actor: "ada"), Role(id: "guest", actor: "ben")]"#;

const HUB: &str = "\
Host: Welcome.
# hub
Host: What else?
-> Any news? <<once>> <<spoken>>
    Host: The well is dry.
    -> Why?
        Host: Nobody knows.
    -> Pity.
    Host: So it goes.
    <<jump hub>>
-> A room. <<if gold >= 5>> <<greyed>>
    <<set gold = gold - 5>>
    <<if chance(50)>>
        Host: Here is the key.
    <<else>>
        Host: We are full.
        <<set gold = gold + 5>>
    <<endif>>
    <<jump hub>>
-> Leave
Host: Farewell.";

pub fn new_scene() -> Writer {
    let road = r#"Map(actors: [Actor(id: "player", character: "local", at: (0, 0))])"#;
    Writer::new(inn_with(&[(SUPPER, &format!("Scene({CAST})")), ("maps/road.ron", road)]))
}

fn scene(project: &Project) -> &Scene {
    scene_ops(project, SUPPER).scene
}

fn codes(writer: &Writer) -> Vec<ProblemCode> {
    writer.project.problems().map(|problem| problem.code).collect()
}

fn written(text: &str) -> Writer {
    let mut writer = new_scene();
    writer.paste_over(text);
    writer.open(SUPPER);
    writer
}

#[track_caller]
fn replace(writer: &mut Writer, old: &str, new: &str) {
    let text = writer.buffer.text();
    assert!(text.contains(old), "no {old} in {text}");
    writer.input(&text.replacen(old, new, 1), false, None);
}

fn problems(writer: &Writer) -> Vec<String> {
    writer.buffer.problems.iter().map(|own| format!("{}: {}", own.row, own.message)).collect()
}

#[test]
fn a_hub_that_is_typed_letter_by_letter_is_the_scene_that_pasting_makes() {
    let mut typist = new_scene();
    for (end, letter) in HUB.char_indices() {
        let text = &HUB[..=end];
        typist.input(text, false, Some(HUB[..end].matches('\n').count()));
        if letter == '\n' {
            typist.buffer.finalize_ids();
        }
    }
    let pasted = written(HUB);
    assert_eq!(scene(&typist.project).phases.len(), scene(&pasted.project).phases.len());
    for writer in [&typist, &pasted] {
        assert_eq!(codes(writer), []);
        // Both branches of the test end in the same jump, so each shows it.
        let jumps = "key.\n        <<jump hub>>";
        let tidied = HUB
            .replace("key.", jumps)
            .replace("    <<endif>>\n    <<jump hub>>", "        <<jump hub>>\n    <<endif>>");
        assert_eq!(writer.reread(), tidied);
    }
    let room = r#"Option(id: "a_room", text: "A room.", when: "gold >= 5", show_unavailable: true,
        on_pick: "gold = gold - 5", next: Goto("if_chance_50"))"#;
    assert_contains(&pasted.project, SUPPER, room);
    assert_contains(&pasted.project, SUPPER, r#"Role(id: "player", actor: "player")"#);
}

#[test]
fn a_spoken_option_causes_no_error_in_a_project_with_no_player() {
    let mut writer = Writer::of("Scene()");
    writer.paste_over("-> Hello. <<spoken>>");
    assert_eq!(codes(&writer), [ProblemCode::EmptyRole]);
    assert_eq!(writer.reread(), "<<speaker Player>>\n-> Hello. <<spoken>>");
}

#[test]
fn these_scripts_come_back_as_they_were_typed() {
    for text in [
        "-> Yes\n    Host: Good.\n-> No\n    Host: Pity.",
        "-> Yes\n-> No\n<<choice>>\n-> Up\n-> Down\n    <<play empty>>",
        "<<time 2.5>> <<speaker Guest>> <<if gold > 0>>\n-> Duck! <<spoken>>\n-> Freeze <<default>>\n    <<end>>",
        "# menu\n-> A <<once>>\n    Host: One.\n-> B\n    <<end>>\n<<jump menu>>",
        "<<if gold > 5>>\n    Host: Rich.\n<<elseif gold > 0>>\n    Host: Poor.\n<<endif>>\nHost: Next.",
        "<<if gold > 5>>\n    Host: Rich.\n    <<end>>\n<<endif>>\nHost: Poor.",
        "Host: Hi. <<if gold > 1>>\nHost (instead): Ho. <<if gold > 2>>\n<<set gold = 1>>\n<<do print(gold)>>",
    ] {
        let writer = written(text);
        assert_eq!(writer.buffer.text(), text);
        assert_eq!(codes(&writer), [], "{text}");
    }
}

#[test]
fn where_every_option_is_greyed_the_tag_shows_only_if_it_can_matter() {
    let mut writer = written("-> Pay <<if gold > 1>> <<greyed>>\n-> Leave <<greyed>>");
    assert_eq!(writer.buffer.text(), "-> Pay <<if gold > 1>> <<greyed>>\n-> Leave");
    replace(&mut writer, "Leave", "Leave now");
    assert_contains(&writer.project, SUPPER, r#"text: "Leave now", show_unavailable: true"#);
    replace(&mut writer, "now", "now <<once>>");
    assert_eq!(writer.reread(), "-> Pay <<if gold > 1>> <<greyed>>\n-> Leave now <<once>>");
}

#[test]
fn other_ways_to_write_a_thing_are_tidied() {
    for (typed, tidied) in [
        (
            "-> Go <<set gold = 0>> <<end>>\n-> Stay <<show_unavailable",
            "-> Go\n    <<set gold = 0>>\n    <<end>>\n-> Stay <<greyed>>",
        ),
        (
            "<<if gold > 1>>\nHost: A.\n<<else>>\nHost: B.\n<<endif>>",
            "<<if gold > 1>>\n    Host: A.\n<<else>>\n    Host: B.\n<<endif>>",
        ),
        (
            "#Old well\nHost: A.\n\n->Again\n\t<<jump old_well>>",
            "# Old well\nHost: A.\n-> Again\n    <<jump Old well>>",
        ),
    ] {
        assert_eq!(written(typed).buffer.text(), tidied);
    }
}

const BY_HAND: &str = r#"Scene(
    cast: [Role(id: "host", actor: "ada"), Role(id: "guest", actor: "ben")],
    phases: [
        Phase(id: "hub", actions: [Choice(id: "menu", options: [
            // The first topic.
            Option(id: "ask", text: "Any news?", key: "old.ask", seconds: 3, note: "eager", next: Goto("news")),
            Option(id: "bye", text: "Goodbye.", next: Goto("part")),
            Option(id: "more", text: "Which well?", next: Goto("well")),
        ])]),
        Phase(id: "news", actions: [Dialogue(id: "dry", role: "host", text: "It is dry.")]),
        Phase(id: "well", next: Goto("hub"), actions: [Timer(id: "pause", seconds: 1)]),
        Phase(id: "part", start_if: "gold > 0", next: End, actions: [Dialogue(id: "tip", role: "host", text: "A tip?")]),
        Phase(id: "sulk", actions: [Dialogue(id: "hm", role: "host", text: "Hm.")]),
    ],
)"#;

#[test]
fn a_branch_that_cannot_be_nested_has_a_jump_and_a_label() {
    let expected = "\
# hub
-> Any news?
    Host: It is dry.
    # well
    <<jump hub>>
-> Goodbye.
    Host: A tip?
    <<end>> <<unless skipped>>
    Host: Hm.
-> Which well?
    <<jump well>>";
    assert_eq!(Writer::of(BY_HAND).buffer.text(), expected);
}

#[test]
fn typing_one_word_changes_only_that_word() {
    for (old, new, in_file) in [
        ("Any news?", "Any gossip?", BY_HAND.replace("Any news?", "Any gossip?")),
        ("dry.", "wet.", BY_HAND.replace("dry.", "wet.")),
        ("jump well", "jump sulk", BY_HAND.replace(r#"Goto("well")"#, r#"Goto("sulk")"#)),
        ("# hub", "# Topics", BY_HAND.replace(r#"id: "hub","#, r#"id: "hub", name: "Topics","#)),
    ] {
        let mut writer = Writer::of(BY_HAND);
        replace(&mut writer, old, new);
        assert_contains(&writer.project, SUPPER, &in_file);
    }
}

#[test]
fn a_jump_follows_its_label_to_a_new_name_and_to_a_new_first_line() {
    let mut writer = written("# hub\nHost: Well?\n-> Again\n    <<jump hub>>");
    replace(&mut writer, "# hub", "# menu");
    writer.buffer.finalize_ids();
    writer.type_row(0, 1, "Guest: Hello.");
    assert_eq!(writer.reread(), "# menu\nGuest: Hello.\nHost: Well?\n-> Again\n    <<jump menu>>");
}

#[test]
fn a_phase_that_loses_its_rows_stays_in_its_branch_or_in_none() {
    let mut writer = Writer::of(BY_HAND);
    replace(&mut writer, "    # well\n", "");
    assert!(writer.reread().contains("dry.\n    # well\n    <<jump hub>>"), "{}", writer.reread());
    writer.paste_over("-> Goodbye.\n    Host: A tip?");
    assert_contains(&writer.project, SUPPER, r#"Timer(id: "pause""#);
    assert_eq!(codes(&writer), [ProblemCode::UnreachablePhase]);
}

#[test]
fn options_after_a_conditional_line_leave_its_logic_alone() {
    let mut writer = Writer::of(BRANCHES);
    writer.input(
        "Host: Five.\n-> Pay\n    Guest: Here.\n-> Run\n    Host: Stop!\nHost: Bye.",
        false,
        None,
    );
    assert_contains(
        &writer.project,
        SUPPER,
        r#"start_if: "gold >= 5", on_complete: "gold = gold - 5""#,
    );
    assert_contains(&writer.project, SUPPER, r#"when: "not dead(host)""#);
    let phases = &scene(&writer.project).phases;
    // If the payment is skipped, the scene must not fall into the other option's branch.
    assert_eq!(phases[2].next, Next::Goto("part".into()));
    assert!(phases[3].start_if.is_none());
    assert!(
        writer
            .reread()
            .ends_with("Here. <<if not dead(host)>>\n-> Run\n    Host: Stop!\nHost: Bye.")
    );
}

#[test]
fn half_typed_markup_is_kept_and_its_row_says_what_is_wrong() {
    for (row, kept, problem) in [
        ("<<ju", r#"note: "<<ju""#, "A row can begin with <<jump>>"),
        ("<<time soon>>", r#"note: "<<time soon>>""#, "Give the time limit in seconds"),
        ("<<jump nowhere>>", r#"Goto("nowhere")"#, "There is no phase `nowhere`"),
        ("<<set gld = 1>>", r#""gld = 1""#, "`gld`"),
        ("-> Pay <<if gold >", r#"when: "gold""#, "The closing >> is missing."),
        ("-> Pay <<onc", r#"text: "Pay <<onc""#, "is read as words"),
        ("<<else>>", "Hi.", "needs an <<if>> above it"),
    ] {
        let mut writer = written("Host: Hi.");
        writer.type_row(0, 1, row);
        assert_eq!(writer.buffer.text(), format!("Host: Hi.\n{row}"));
        assert_contains(&writer.project, SUPPER, kept);
        let found = problems(&writer);
        assert!(
            found.iter().any(|own| own.starts_with("1: ") && own.contains(problem)),
            "{row}: {found:?}"
        );
    }
}

#[test]
fn words_that_look_like_tags_stay_words() {
    let scene =
        BY_HAND.replace("It is dry.", "Say <<if so>>.").replace("Goodbye.", "<<once>> more");
    let mut writer = Writer::of(&scene);
    replace(&mut writer, "Say", "Sing");
    replace(&mut writer, "more", "again");
    assert_contains(
        &writer.project,
        SUPPER,
        &scene.replace("Say", "Sing").replace(" more", " again"),
    );
}

#[test]
fn an_option_that_is_cut_and_pasted_keeps_its_hidden_fields() {
    let mut writer = Writer::of(BY_HAND);
    let row = writer.cut_row(1);
    writer.buffer.finalize_ids();
    writer.paste_over(&format!("{}\n{row}", writer.buffer.text()));
    assert_contains(&writer.project, SUPPER, "// The first topic.");
    assert_contains(
        &writer.project,
        SUPPER,
        r#"Option(id: "ask", text: "Any news?", key: "old.ask", seconds: 3"#,
    );
    let row = writer.cut_row(writer.rows().len() - 1);
    writer.open(EMPTY);
    writer.paste_over(&format!("{row}\n{row}"));
    assert_contains(
        &writer.project,
        EMPTY,
        r#"note: "eager", text: "Any news?", key: "old.ask", seconds: 3)"#,
    );
    assert_eq!(texts(&writer.project)[&path(EMPTY)].matches("old.ask").count(), 1);
}

#[test]
fn indenting_moves_the_selected_rows_and_the_selection() {
    assert_eq!(
        indentation::shift("a\nb\nc", 0..4, Shift::In),
        ("    a\n    b\nc".to_owned(), 0..12)
    );
    assert_eq!(indentation::shift("a\n", 2..2, Shift::In), ("a\n    ".to_owned(), 6..6));
    assert_eq!(indentation::shift("a\n\t  é", 7..7, Shift::Out), ("a\n    é".to_owned(), 8..8));
}

#[test]
fn a_review_stays_with_an_option_and_a_line_that_move_to_another_branch() {
    let review = r#"status: NeedsWork, comments: [Comment(text: "Shorter?")]"#;
    let scene = BY_HAND.replace(r#"note: "eager""#, review);
    let mut writer = Writer::of(&scene.replace(r#""Hm.""#, &format!(r#""Hm.", {review}"#)));
    writer.paste_over("-> Goodbye.\n    -> Any news? <<once>>\n        Host: Hm.\n-> Which well?");
    assert_eq!(texts(&writer.project)[&path(SUPPER)].matches("Shorter?").count(), 2);
    // The phase with the timer has lost its label, and stays under its option.
    let nested = "    -> Any news? <<once>>\n        # well\n        Host: Hm.";
    assert!(writer.reread().contains(nested), "{}", writer.reread());
}
