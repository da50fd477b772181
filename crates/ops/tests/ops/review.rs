//! The review status and the comments of lines, and replacing words in plurals.

use greenroom_model::Project;
use greenroom_model::definitions::ReviewStatus;
use greenroom_model::document::Document;
use greenroom_model::merge::Merge;
use greenroom_ops::review::{self, Review};
use greenroom_ops::search::{Query, replace};
use greenroom_ops::{IdSuffixes, duplicate};

use crate::screenplay::Writer;
use crate::support::*;

fn commented(project: &Project, author: &str, text: &str) -> Project {
    apply(project, &review::add_comment(project, &items(SUPPER, &["soup"]), author, text))
}

fn of(project: &Project, id: &str) -> Review {
    Review::of(project, &items(SUPPER, &[id])[0]).expect("the line exists")
}

#[test]
fn lines_options_subtitles_and_journal_entries_are_reviewed_together() {
    let choice = r#"Scene(phases: [Phase(id: "p", actions: [Choice(id: "c", options: [Option(id: "go", text: "Go")])])])"#;
    let quest = r#"Quest(stages: [Stage(number: 1, journal: "Paid."), Stage(number: 2)])"#;
    let project = inn_with(&[(EMPTY, choice), (QUEST, quest)]);
    let all = [
        items(SUPPER, &["soup", "enter", "greet"]),
        items(EMPTY, &["go", "c"]),
        items(TOAST, &["cheers", "dawn"]),
        items(QUEST, &["1", "2"]),
    ]
    .concat();
    let change = review::set_status(&project, &all, Some(ReviewStatus::NeedsWork));
    assert_eq!(change.name, "Set status of 4 lines");
    let after = apply(&project, &change);
    let after = apply(&after, &review::add_comment(&after, &all, "Kim", " Shorter? "));
    let texts_with = after.localizable_texts().into_iter();
    let texts_with = texts_with.filter(|own| own.status.is_some() && own.open_comments() == 1);
    let ids = Vec::from_iter(texts_with.map(|own| own.id.to_string()));
    assert_eq!(ids, ["empty.go", "supper.soup", "toast.cheers", "debt.1"]);
    assert_contains(
        &after,
        QUEST,
        r#"status: NeedsWork, comments: [Comment(author: "Kim", text: "Shorter?")]"#,
    );
    let resolved = apply(&after, &review::resolve_all(&after, &all));
    assert!(resolved.localizable_texts().iter().all(|own| own.open_comments() == 0));
}

#[test]
fn a_comment_is_reworded_reopened_and_deleted_without_a_trace() {
    let (project, soup) = (commented(&inn(), "", "Stew?"), &items(SUPPER, &["soup"])[0]);
    let project = apply(&project, &review::reword_comment(soup, 0, "Broth?"));
    let project = apply(&project, &review::set_resolved(soup, 0, true));
    assert_contains(&project, SUPPER, r#"[Comment(text: "Broth?", resolved: true)]"#);
    let project = apply(&project, &review::set_resolved(soup, 0, false));
    assert_contains(&project, SUPPER, r#"[Comment(text: "Broth?")]"#);
    assert!(!contains(&apply(&project, &review::delete_comment(soup, 0)), SUPPER, "comments"));
}

#[test]
fn comments_that_two_people_add_to_one_line_merge() {
    let text = |project: &Project| Document::new(texts(project)[&path(SUPPER)].as_str());
    let soup = items(SUPPER, &["soup"]);
    for (base, earlier) in [(inn(), 0), (commented(&inn(), "Eve", "Which soup?"), 1)] {
        let ours = commented(&apply(&base, &review::resolve_all(&base, &soup)), "Kim", "Leek.");
        let theirs = commented(&base, "Lee", "Onion.");
        let theirs = apply(&theirs, &review::set_status(&theirs, &soup, Some(ReviewStatus::Ready)));
        let merge = Merge::new(&text(&base), &text(&ours), &text(&theirs));
        assert_eq!(merge.conflicts(), []);
        let merged = of(&inn_with(&[(SUPPER, merge.marked().text())]), "soup");
        let open = Vec::from_iter(merged.open_comments().map(|own| own.text.as_str()));
        assert_eq!(open, ["Leek.", "Onion."]);
        assert_eq!(
            (merged.status, merged.comments.len()),
            (Some(ReviewStatus::Ready), earlier + 2)
        );
    }
}

#[test]
fn a_review_survives_a_copy_and_edits_of_the_script() {
    let (project, soup) = (commented(&inn(), "Kim", "Stew?"), items(SUPPER, &["soup"]));
    let project = apply(&project, &review::set_status(&project, &soup, Some(ReviewStatus::Draft)));
    let wanted = of(&project, "soup");
    let copied = apply(&project, &duplicate(&project, &soup, IdSuffixes::None).unwrap());
    assert_eq!(of(&copied, "soup_2"), wanted);
    let mut writer = Writer::new(project);
    writer.paste_over(&writer.buffer.text().replace("Soup.", "Soup, hot."));
    assert_contains(&writer.project, SUPPER, "Soup, hot.");
    assert_eq!(of(&writer.project, "soup"), wanted);
}

#[test]
fn replacing_reaches_every_wording_and_never_the_markup() {
    let plural = "{gold, plural, one {one other coin} other {# other coins}}";
    let scene = SUPPER_TEXT.replace("Soup.", plural);
    let quest = r#"Quest(stages: [Stage(number: 1, journal: "The other inn.")])"#;
    let project = inn_with(&[(SUPPER, &scene), (QUEST, quest)]);
    let replaced = |words: &str, with| {
        let hits = Query { words: words.into(), ..Query::default() }.hits(&project);
        let change = replace(&Vec::from_iter(hits.iter().filter(|hit| hit.is_spoken)), with);
        change.map(|change| apply(&project, &change))
    };
    let after = replaced("other", "more").unwrap();
    assert_contains(&after, SUPPER, "{gold, plural, one {one more coin} other {# more coins}}");
    assert_contains(&after, QUEST, "The more inn.");
    for markup in ["plural", "gold", "#", "coin}", ","] {
        assert_contains(&replaced(markup, "x").unwrap(), SUPPER, plural);
    }
    assert!(replaced("coin", "}").unwrap_err().starts_with("Nothing was replaced"));
}
