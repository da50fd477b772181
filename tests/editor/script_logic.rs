//! The Script view keeps and shows what decides whether a line is said, and by whom.

use egui::{Event, Key, Modifiers};
use greenroom_model::definitions::{Action, Scene};
use tempfile::TempDir;

use crate::designer::Designer;
use crate::inn::{self, EMPTY, SUPPER};
use crate::script::{go_to_row, rewrite, script};

const BRANCHES: &str = r#"Scene(
    cast: [
        Role(id: "host", actor: "ada", on_death: Ignore),
        Role(id: "guest", actor: "ben"),
    ],
    phases: [
        Phase(id: "ask", actions: [Dialogue(id: "bill", role: "host", text: "Five.")]),
        Phase(
            id: "pays",
            start_if: "gold >= 5",
            on_complete: "gold = gold - 5",
            actions: [Dialogue(id: "here", role: "guest", text: "Here.", when: "not dead(host)", look_at: "host")],
        ),
        Phase(id: "part", actions: [Dialogue(id: "bye", role: "host", text: "Bye.")]),
    ],
)
"#;

fn open(text: &str) -> (Designer, TempDir) {
    let folder = inn::folder();
    inn::write(folder.path(), SUPPER, text);
    let mut designer = Designer::opening(folder.path());
    designer.command("Script");
    (designer, folder)
}

/// Each phase as `[start_if] words {on_complete}`.
fn phases(designer: &Designer, scene: &str) -> Vec<String> {
    let scene = designer.project().definition::<Scene>(scene).expect("the scene decodes");
    let phases = scene.phases.iter().map(|phase| {
        let lines =
            phase.actions.iter().filter_map(Action::speech).map(|speech| speech.main_line());
        let parts = (phase.start_if.iter().map(|condition| format!("[{condition}]")))
            .chain(lines.map(|line| line.text.to_string()))
            .chain(phase.on_complete.iter().map(|fragment| format!("{{{fragment}}}")));
        Vec::from_iter(parts).join(" ")
    });
    phases.collect()
}

/// Selects a row, with the line break before it.
fn select_row(designer: &mut Designer, row: usize) {
    go_to_row(designer, row);
    designer.press_with(Modifiers::SHIFT, Key::Home);
    designer.press_with(Modifiers::SHIFT, Key::ArrowLeft);
}

fn add_row_below(designer: &mut Designer, row: usize, text: &str) {
    go_to_row(designer, row);
    designer.press(Key::Enter);
    designer.type_text(text);
}

#[test]
fn a_row_that_is_deleted_and_typed_again_stays_in_its_branch() {
    for leaves in [false, true] {
        let (mut designer, _folder) = open(BRANCHES);
        select_row(&mut designer, 1);
        designer.press(Key::Backspace);
        if leaves {
            designer.press(Key::Escape);
            designer.command("Script");
        }
        add_row_below(&mut designer, 0, "Guest: Take it all.");
        let wanted = ["Five.", "[gold >= 5] Take it all. {gold = gold - 5}", "Bye."];
        assert_eq!(phases(&designer, "supper"), wanted);
        assert!(leaves || designer.text_of(SUPPER).contains("not dead(host)"));
    }
}

#[test]
fn a_new_row_joins_the_branch_of_the_row_in_which_enter_was_pressed() {
    let (mut designer, _folder) = open(BRANCHES);
    add_row_below(&mut designer, 1, "Host: Thanks.");
    // The payment comes last, or it would make the condition false for the new row.
    let wanted = ["Five.", "[gold >= 5] Here.", "[gold >= 5] Thanks. {gold = gold - 5}", "Bye."];
    assert_eq!(phases(&designer, "supper"), wanted);
    for (row, text) in [(3, "Guest: Well."), (1, "Guest: Wait.")] {
        go_to_row(&mut designer, row);
        for key in [Key::Home, Key::Enter, Key::ArrowUp] {
            designer.press(key);
        }
        designer.type_text(text);
    }
    let [ask, here, thanks, bye] = wanted;
    assert_eq!(phases(&designer, "supper"), [ask, "[gold >= 5] Wait.", here, thanks, "Well.", bye]);
}

#[test]
fn a_new_row_comes_before_a_jump_and_after_the_place_that_a_jump_leads_to() {
    let jumping = BRANCHES.replace("gold = gold - 5", "jump_to(part)");
    let (mut designer, _folder) = open(&jumping.replace("start_if: \"gold >= 5\",", ""));
    add_row_below(&mut designer, 1, "Host: Thanks.");
    go_to_row(&mut designer, 3);
    for key in [Key::Home, Key::Enter, Key::ArrowUp] {
        designer.press(key);
    }
    designer.type_text("Guest: Well.");
    let wanted = ["Five.", "Here.", "Thanks. {jump_to(well)}", "Well.", "Bye."];
    assert_eq!(phases(&designer, "supper"), wanted);
}

#[test]
fn a_condition_that_cannot_be_asked_twice_gets_the_new_row_in_its_own_phase() {
    for (old, new) in [("gold >= 5", "chance(50)"), ("on_complete", "on_start")] {
        let (mut designer, _folder) = open(&BRANCHES.replace(old, new));
        add_row_below(&mut designer, 1, "Host: Thanks.");
        assert!(phases(&designer, "supper")[1].contains("] Here. Thanks."));
        designer.check_holds(SUPPER, r#"text: "Thanks.", delay: 1.5"#);
    }
}

#[test]
fn a_row_that_leaves_a_shared_phase_keeps_its_condition() {
    let walk = r#"look_at: "host"), Timer(id: "pause", seconds: 1)"#;
    let rows = r#"text: "Bye."), Dialogue(id: "night", role: "host", text: "Night.")"#;
    let text = BRANCHES.replace(r#"look_at: "host")"#, walk).replace(r#"text: "Bye.")"#, rows);
    let (mut designer, _folder) = open(&text);
    rewrite(&mut designer, "Host: Five.\nHost: Bye.\nHost: Night.\nGuest: Here.");
    assert_eq!(phases(&designer, "supper").last().unwrap(), "[gold >= 5] Here.");
}

#[test]
fn rows_take_their_casting_and_their_logic_to_another_scene() {
    for (event, left_behind) in [(Event::Cut, 2), (Event::Copy, 3)] {
        let (mut designer, _folder) = open(BRANCHES);
        select_row(&mut designer, 1);
        designer.send(event);
        designer.go_to("Empty");
        designer.command("Script");
        designer.paste();
        designer.type_text("..");
        assert_eq!(phases(&designer, "empty"), ["[gold >= 5] Here... {gold = gold - 5}"]);
        designer.check_holds(EMPTY, r#"Role(id: "guest", actor: "ben")"#);
        designer.check_holds(EMPTY, r#"Role(id: "host", actor: "ada", on_death: Ignore)"#);
        designer.check_holds(EMPTY, r#"look_at: "host", when: "not dead(host)""#);
        assert_eq!(phases(&designer, "supper").len(), left_behind);
        assert_eq!(designer.project().problems().count(), 0);
    }
}

#[test]
fn pasted_rows_use_the_role_that_their_actor_already_has() {
    let (mut designer, folder) = open(BRANCHES);
    let cast = r#"Scene(name: "Yard", cast: [Role(id: "cook", actor: "ada")])"#;
    crate::reloading::replace(&folder, EMPTY, cast);
    crate::reloading::wait_for(&mut designer, "Open scene Yard");
    designer.press_with(Modifiers::COMMAND, Key::A);
    designer.send(Event::Cut);
    designer.press(Key::Escape);
    designer.click("Open scene Yard");
    // On the board, this time.
    designer.paste();
    let wanted = ["Five.", "[gold >= 5] Here. {gold = gold - 5}", "Bye."];
    assert_eq!(phases(&designer, "empty"), wanted);
    designer.check_holds(EMPTY, r#"look_at: "cook", when: "not dead(cook)""#);
    assert_eq!(designer.text_of(EMPTY).matches("Role(").count(), 2);
}

#[test]
fn a_card_takes_its_casting_to_another_scene() {
    let (mut designer, _folder) = inn::open();
    designer.click("Says Soup.");
    designer.send(Event::Cut);
    designer.click("Open scene Empty");
    designer.paste();
    designer.check_holds(EMPTY, r#"Role(id: "guest", actor: "ben")"#);
}

#[test]
fn words_that_were_deleted_elsewhere_bring_no_logic_when_they_are_typed() {
    let (mut designer, _folder) = open(BRANCHES);
    rewrite(&mut designer, "Host: Five.\nHost: Bye.");
    designer.go_to("Empty");
    designer.command("Script");
    designer.type_text("Guest: Here.");
    assert!(!designer.text_of(EMPTY).contains("dead"));
    assert_eq!(phases(&designer, "empty"), ["Here."]);
}

#[test]
fn a_parenthetical_is_shown_and_can_be_changed_and_removed() {
    let noted = r#"text: "Five.", emotion: Anger, note: "low,slow (aside): to\nhimself""#;
    let (mut designer, _folder) = open(&BRANCHES.replace(r#"text: "Five.""#, noted));
    let shown = script(&designer).replace('\u{2060}', "");
    assert!(shown.starts_with("Host (anger, low,slow (aside): to↵himself): Five.\n"), "{shown}");
    go_to_row(&mut designer, 0);
    designer.type_text("!");
    designer.check_holds(SUPPER, r#""Five.!""#);
    designer.check_holds(SUPPER, r#"note: "low,slow (aside): to\nhimself""#);
    rewrite(&mut designer, "Host (whispering): Five.!\nGuest: Here.\nHost: Bye.");
    designer.press(Key::Escape);
    assert!(script(&designer).starts_with("Host (whispering): Five.!\n"));
    designer.command("Script");
    rewrite(&mut designer, "Host: Five.!\nGuest: Here.\nHost: Bye.");
    assert!(!designer.text_of(SUPPER).contains("note"));
}

#[test]
fn conditions_and_effects_are_shown_around_their_rows_and_lead_to_the_inspector() {
    let gate = r#"Phase(id: "gate", on_start: "stop_scene(supper)"), Phase(id: "part""#;
    let (mut designer, _folder) = open(&BRANCHES.replace(r#"Phase(id: "part""#, gate));
    let labels = [
        "if gold >= 5",
        "only if not dead(host)",
        "on complete: gold = gold - 5",
        "on start: stop_scene(supper)",
    ];
    let field = designer.rect("Text of the script");
    let places = labels.map(|label| designer.rect(label));
    assert!(places.iter().all(|place| field.contains_rect(*place)));
    assert!(places.is_sorted_by(|above, below| above.bottom() <= below.top()));
    designer.click("if gold >= 5");
    assert_eq!(designer.find("Start if").value().as_deref(), Some("gold >= 5"));
}

#[test]
fn however_rows_are_shuffled_the_scene_says_them_and_they_keep_their_conditions() {
    let together = r#"look_at: "host"), Dialogue(id: "good", role: "host", text: "Good.")"#;
    let (mut designer, _folder) = open(&BRANCHES.replace(r#"look_at: "host")"#, together));
    let (original, mut seed) = (script(&designer), 7_usize);
    let mut below = |limit: usize| {
        seed = (seed * 1103 + 12_345) % 65_521;
        seed % limit
    };
    for _ in 0..40 {
        let mut rows = Vec::from_iter(original.lines());
        rows.extend(["Cook (aside): Pie?", "Host: Mind the step."]);
        let shuffled = Vec::from_iter((0..3 + below(4)).map(|_| rows.remove(below(rows.len()))));
        let before = designer.text_of(SUPPER);
        rewrite(&mut designer, &shuffled.join("\n"));
        designer.press(Key::Escape);
        assert_eq!(script(&designer), shuffled.join("\n"));
        let scene = designer.project().definition::<Scene>("supper").unwrap();
        for phase in &scene.phases {
            for paid in
                phase.actions.iter().filter(|own| ["here", "good"].contains(&own.id().as_str()))
            {
                let conditions = format!("{:?} {:?}", phase.start_if, paid.when());
                assert!(
                    conditions.contains("gold >= 5"),
                    "{shuffled:?}: {}",
                    designer.text_of(SUPPER)
                );
            }
        }
        if designer.text_of(SUPPER) != before {
            designer.undo();
        }
        designer.command("Script");
    }
}

fn with_tied_line(list: &str) -> (Designer, TempDir) {
    let tied =
        format!(r#"text: "Five.", {list}: [Line(id: "less", when: "gold < 5", text: "Two.")]"#);
    open(&BRANCHES.replace(r#"text: "Five.""#, &tied))
}

#[test]
fn a_row_inserted_above_a_variant_or_a_follow_up_leaves_it_with_its_line() {
    for (list, speaker) in [("instead", "Guest"), ("instead", "Host"), ("then", "Guest")] {
        let (mut designer, _folder) = with_tied_line(list);
        add_row_below(&mut designer, 0, &format!("{speaker}: Why?"));
        go_to_row(&mut designer, 2);
        designer.type_text("!");
        let wanted = ["Five.", "Why?", "[gold >= 5] Here. {gold = gold - 5}", "Bye."];
        assert_eq!(phases(&designer, "supper"), wanted);
        let tied =
            format!(r#""Five.", {list}: [Line(id: "less", when: "gold < 5", text: "Two.!")]"#);
        designer.check_holds(SUPPER, &tied);
    }
}

#[test]
fn a_variant_shows_the_new_speaker_of_its_line_at_once() {
    let (mut designer, _folder) = with_tied_line("instead");
    go_to_row(&mut designer, 0);
    designer.press_with(Modifiers::SHIFT, Key::Home);
    "Cook: Six.".chars().for_each(|letter| designer.type_text(&letter.to_string()));
    assert!(script(&designer).starts_with("Cook: Six.\nCook (instead): Two.\n"));
    designer.press(Key::Home);
    "My ".chars().for_each(|letter| designer.type_text(&letter.to_string()));
    let rows = "My Cook: Six.\nMy Cook (instead): Two.\nGuest: Here.\nHost: Bye.";
    assert_eq!(script(&designer), rows);
    designer.check_holds(SUPPER, r#"text: "Six.", instead: [Line(id: "less""#);
}

#[test]
fn rows_that_are_cast_by_alias_get_its_actor_outside_its_quest() {
    let folder = inn::folder();
    let quest = r#"Quest(aliases: [Alias(id: "payer", fill: Initiator, preview: "ben")])"#;
    let scene = BRANCHES.replace(r#"actor: "ben""#, r#"alias: "payer""#);
    inn::write(folder.path(), inn::QUEST, quest);
    inn::write(folder.path(), SUPPER, &scene.replace("Scene(", r#"Scene(quest: "debt","#));
    let mut designer = Designer::opening(folder.path());
    designer.command("Script");
    select_row(&mut designer, 1);
    designer.send(Event::Cut);
    designer.go_to("Empty");
    designer.command("Script");
    designer.paste();
    designer.check_holds(EMPTY, r#"Role(id: "guest", actor: "ben")"#);
}

#[test]
fn cut_logic_leaves_a_phase_that_stays_and_comes_back_with_its_row() {
    let pause = r#"look_at: "host"), Timer(id: "pause", seconds: 1)"#;
    let (mut designer, _folder) = open(&BRANCHES.replace(r#"look_at: "host")"#, pause));
    let before = phases(&designer, "supper");
    select_row(&mut designer, 1);
    designer.send(Event::Cut);
    designer.go_to("Empty");
    designer.command("Script");
    designer.paste();
    assert_eq!(phases(&designer, "empty"), ["[gold >= 5] Here. {gold = gold - 5}"]);
    assert_eq!(phases(&designer, "supper"), ["Five.", "[gold >= 5]", "Bye."]);
    designer.undo();
    designer.go_to("Supper");
    designer.command("Script");
    go_to_row(&mut designer, 0);
    designer.paste();
    assert_eq!(phases(&designer, "supper"), before);
}

#[test]
fn a_parenthetical_is_shown_on_its_card() {
    let (plain, _folder) = inn::open();
    let folder = inn::folder();
    let noted = inn::SUPPER_TEXT.replace(r#""Soup.""#, r#""Soup.", note: "wearily""#);
    inn::write(folder.path(), SUPPER, &noted);
    let designer = Designer::opening(folder.path());
    assert_eq!(designer.description("Says Soup."), "SAYS (wearily)");
    assert!(designer.rect("Says Soup.").height() > plain.rect("Says Soup.").height());
}
