//! How a choice is offered and answered.

use greenroom_rehearsal::Run;

use crate::builder::{ProjectBuilder, timed};

/// Ann asks for one second, and Bob answers. The phase `after` follows.
fn asking(choice: &str, options: &str) -> ProjectBuilder {
    let ask = format!(
        r#"Phase(id: "ask", on_complete: "print('complete')", actions: [
            Choice(id: "c", role: "bob", {choice} options: [{options}]),
            Dialogue(id: "question", role: "ann", text: "Well?", seconds: 1)])"#
    );
    ProjectBuilder::new().scene("a", &["ann", "bob"], "", &[ask, timed("after", 1.0)]).preview("a")
}

const YES_OR_NO: &str = r#"Option(id: "yes", text: "Yes", on_pick: "print('picked')"), Option(id: "no", text: "No", next: End)"#;

/// The options on offer, with `-` after one that is unavailable.
fn shown(run: &Run) -> Vec<String> {
    let options = run.simulation().director().offers().flat_map(|offer| offer.options);
    options.map(|it| format!("{}{}", it.id, if it.available { "" } else { "-" })).collect()
}

#[test]
fn a_choice_is_offered_after_the_lines_and_holds_its_phase_without_a_stall() {
    asking("", YES_OR_NO).check(
        r#"0..1 ? not choosing(a)
        1 choice a c [{"id":"yes","text":"Yes","available":true},{"id":"no","text":"No","available":true}]
        1..300 ? choosing(a) and in_phase(a.ask) and not stalled(a)
        300 > choose(a.yes); print(times_chosen(a.yes))
        300 chosen a c yes
        300 print picked
        300 print 1
        300 print complete
        300 ? in_phase(a.after) and not choosing(a) and times_chosen(a.no) == 0 and times_played(a) == 0
        301 ? times_played(a) == 1"#,
    );
}

#[test]
fn an_option_that_is_not_on_offer_is_an_error() {
    asking("", &format!(r#"{YES_OR_NO}, Option(id: "bribe", text: "Here", when: "n > 0")"#)).check(
        "0.5 > choose(a.yes)
        0.5 error choose: `a.yes` is not on offer; the scene offers no choice at this moment
        2 > choose(a.bribe)
        2 error choose: `a.bribe` is not on offer; the scene offers `yes`, `no`
        3 > n = 1; choose(a.bribe)
        3 chosen a c bribe",
    );
}

#[test]
fn options_follow_their_conditions_while_they_are_on_offer() {
    let project = asking(
        "",
        r#"Option(id: "pay", text: "Pay", when: "n > 0", show_unavailable: true),
        Option(id: "secret", text: "Psst", when: "flag"), Option(id: "leave", text: "Bye", when: "n < 5")"#,
    );
    assert_eq!(shown(&project.check("2 ? choosing(a)")), ["pay-", "leave"]);
    assert_eq!(shown(&project.check("2 > n = 1; flag = true")), ["pay", "secret", "leave"]);
    let greyed =
        asking("", r#"Option(id: "pay", text: "Pay", when: "n > 0", show_unavailable: true)"#);
    greyed.check("no choice\n1 ? in_phase(a.after)");
    greyed.check("0 > n = 1\n2 > n = 0\n2 ? in_phase(a.after)\nno chosen");
}

#[test]
fn chance_is_rolled_once_for_each_offer() {
    let options = r#"Option(id: "luck", text: "?", when: "chance(50)"), Option(id: "again", text: "!", next: Goto("ask"))"#;
    let mut run = asking("", options).check("1 ? choosing(a)");
    let mut counts = std::collections::BTreeSet::new();
    for _ in 0..20 {
        let first = shown(&run);
        (0..10).for_each(|_| run.step());
        assert_eq!(shown(&run), first);
        counts.insert(first.len());
        run.queue_commands("choose(a.again)").expect("a command");
        (0..21).for_each(|_| run.step());
    }
    assert_eq!(Vec::from_iter(counts), [1, 2]);
}

#[test]
fn a_spoken_option_is_said_as_it_was_shown_before_the_phase_ends() {
    let pay =
        r#"Option(id: "pay", text: "Take all {n}.", spoken: true, seconds: 2, on_pick: "n = 0")"#;
    asking("", pay).check(
        "0 > n = 7
        0 line a question ann Well? 1
        2 > choose(a.pay)
        2 line a c bob Take all 7. 2
        2..4 ? in_phase(a.ask) and speaking(bob) and not choosing(a)
        4 print complete",
    );
}

#[test]
fn when_the_time_is_up_the_default_is_picked_if_it_is_available() {
    asking(r#"seconds: 3, default: "no","#, YES_OR_NO)
        .check("4 chosen a c no\n4 scene_ended a completed");
    asking("seconds: 3,", YES_OR_NO).check("no chosen\n1..4 ? choosing(a)\n4 ? in_phase(a.after)");
    let closed = r#"Option(id: "yes", text: "Yes"), Option(id: "no", text: "No", when: "flag")"#;
    asking(r#"seconds: 3, default: "no","#, closed).check("no chosen\n4 ? in_phase(a.after)");
}

#[test]
fn a_pause_withdraws_the_offer_and_stops_its_clock() {
    let project = asking(
        r#"seconds: 3, default: "yes","#,
        r#"Option(id: "yes", text: "Yes", spoken: true, seconds: 2)"#,
    );
    project.player((1, 0)).check(
        r#"0 line a question ann Well? 1
        1 choice a c [{"id":"yes","text":"Yes","available":true}]
        2 > talk(ann)
        2..10 ? not choosing(a)
        10 > end_talk()
        10 choice a c [{"id":"yes","text":"Yes","available":true}]
        12 chosen a c yes
        12 line a c bob Yes 2
        13 > talk(ann)
        15 > end_talk()
        15 line a c bob Yes 2
        17 print complete"#,
    );
}

#[test]
fn the_chooser_may_speak_in_the_same_phase() {
    let ask = r#"Phase(id: "ask", actions: [Choice(id: "c", role: "ann", options: [Option(id: "o", text: "O")]),
        Dialogue(id: "one", role: "ann", text: "One", seconds: 1, then: [Line(id: "two", text: "Two", seconds: 1)])])"#;
    ProjectBuilder::new()
        .scene("a", &["ann"], "", &[ask])
        .preview("a")
        .check("0..2 ? not choosing(a)\n2 ? choosing(a)");
}

#[test]
fn skipping_a_line_ends_it_and_the_phase_still_completes() {
    let talk = r#"Phase(id: "talk", on_complete: "print('complete')", actions: [
        Dialogue(id: "one", role: "ann", text: "One", seconds: 9, then: [Line(id: "two", text: "Two", seconds: 9)])])"#;
    ProjectBuilder::new().scene("a", &["ann"], "", &[talk]).preview("a").check(
        "0 line a one ann One 9
        1 > skip_line(a)
        1 line a one ann Two 9
        2 > skip_line(a)
        2 print complete
        3 > skip_line(a)",
    );
}

#[test]
fn check_finds_choices_that_cannot_work() {
    let codes = |choice: &str, options: &str| asking(choice, options).problem_codes();
    assert_eq!(codes("", YES_OR_NO), [""; 0]);
    assert_eq!(codes("", ""), ["never_available"]);
    for never in ["false", "1 > 2", "flag and not flag", "times_chosen(o) > 0"] {
        assert_eq!(
            codes("", &format!(r#"Option(id: "o", text: "O", when: "{never}")"#)),
            ["never_available"]
        );
    }
    assert_eq!(codes(r#"default: "yes","#, YES_OR_NO), ["no_effect"]);
    assert_eq!(codes(r#"seconds: 1, default: "maybe","#, YES_OR_NO), ["missing_reference"]);
    assert_eq!(codes("background: true,", YES_OR_NO), ["out_of_range"]);
    assert_eq!(
        codes(
            "",
            &format!(r#"{YES_OR_NO}]), Choice(id: "d", options: [Option(id: "o", text: "O")"#)
        ),
        ["out_of_range"]
    );
}
