//! Reading Yarn scripts, and importing them again. `tests/cli/yarn.rs` plays them.

use std::path::Path;

use greenroom_exchange::contract::IfExists;
use greenroom_exchange::plan::{ImportPlan, PlanError, ReportSection::*};
use greenroom_exchange::yarn;
use greenroom_model::definitions::Comment;
use greenroom_model::document::Value;
use greenroom_model::{Address, Edit, FilePath, History, Kind};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::properties::seeded;
use crate::{apply, assert_tells, project, written};

const HARBOUR: &str =
    concat!(include_str!("harbour/Harbour.yarn"), include_str!("harbour/People/Traders.yarn"));
const START: &str = "scenes/start.ron";
const MANIFEST: &str = "greenroom.ron";

fn plan_file(
    name: &str,
    bytes: &[u8],
    into: &History,
    existing: IfExists,
) -> Result<ImportPlan, PlanError> {
    let disk =
        yarn::Disk { list: &|path| Ok(vec![path.to_owned()]), read: &|_| Ok(bytes.to_vec()) };
    yarn::import(Path::new(name), &disk, into.project(), existing)
}

fn plan(script: &str, into: &History) -> Result<ImportPlan, PlanError> {
    plan_file("a.yarn", script.as_bytes(), into, IfExists::Keep)
}

#[track_caller]
fn import(script: &str, into: &mut History) -> ImportPlan {
    apply(plan(script, into).expect("a plan"), into)
}

/// The node `Start`, whose body begins on line 3.
fn start(body: &str) -> String {
    format!("title: Start\n---\n{body}\n===\n")
}

#[test]
fn a_script_arrives_with_no_problems_however_it_was_saved() {
    let mut history = project(&[]);
    let expected = import(HARBOUR, &mut history).edits;
    assert_eq!(Vec::from_iter(history.project().problems().map(|it| &it.message)), [""; 0]);
    let utf16 = "\u{feff}".encode_utf16().chain(HARBOUR.encode_utf16()).flat_map(u16::to_le_bytes);
    let texts = [
        format!("\u{feff}{}", HARBOUR.replace('\n', "\r\n")),
        HARBOUR.replace('\n', "\r"),
        HARBOUR.replace('\n', " \t\n"),
        HARBOUR.replace("    ", "\t"),
        HARBOUR.replace("    ", "  "),
        HARBOUR.replace("        ", "\t"),
        HARBOUR.replace("    ", "\u{a0}\u{a0}"),
        HARBOUR.trim_end().to_owned(),
    ];
    for (position, bytes) in
        texts.map(String::into_bytes).into_iter().chain([utf16.collect()]).enumerate()
    {
        let plan = plan_file("a.yarn", &bytes, &project(&[]), IfExists::Keep).expect("a plan");
        assert!(plan.edits == expected, "variant {position}");
    }
}

#[test]
fn line_ids_tags_and_comments_are_kept_and_a_copy_shares_its_id_in_sheets() {
    let mut history = project(&[]);
    import(HARBOUR, &mut history);
    let field = |file, item, field| written(&history, file, item, field);
    assert_eq!(field(START, "who_are_you", "key"), "line:h007");
    assert_eq!(field(START, "odo_you_must_be", "note"), "He has been waiting for hours.");
    assert_eq!(field(START, "odo_the_ferry_leaves_at", "extra.tags"), "grumpy");
    assert_eq!(field(START, "", "extra.position"), "-120,40");
    let copied = "odo_the_keeper_rowed_out";
    assert_eq!(field("scenes/ferry.ron", copied, "key"), format!("lighthouse.{copied}"));
    assert_eq!(field(MANIFEST, "canpayfare", "preview"), "gold >= 10");
    assert_eq!(field(MANIFEST, "", "set_by_game"), r#"["playername", "pronoun", "weather"]"#);
}

#[test]
fn what_is_altered_is_reported_with_its_line() {
    let cases = [
        ("Ann: [b]No[/b].", "the markup `[b]`"),
        ("Ann: [sighs] No.", "stays as text"),
        ("[[Go|There]]", "Yarn Spinner 1"),
        ("It leaves at 10:30.", "narrator says the whole line"),
        ("{$name}: Hello.", "cannot show a variable"),
        ("<<detour Start>>", "leads back into itself"),
        ("<<detour Elsewhere>>", "no such node"),
        ("<<jump {$where}>>", "worked out during play"),
        ("<<walk Ann door>>", "the signal `walk`"),
        ("<<shake 1>><<shake 1 2>>", "the signal `shake`"),
        ("<<wait {$long}>>", "does not wait"),
        ("<<stop>> Never.", "never plays"),
        ("<<set $Gold to 1>><<set $gold to 2>>", "`$Gold` is called `gold_2`"),
        ("=> One.\n=> Two.", "at random"),
    ];
    for (body, words) in cases {
        let plan = plan(&start(body), &project(&[])).expect(body);
        let is_it =
            |(_, line): &&(_, String)| line.starts_with("a.yarn:3: ") && line.contains(words);
        assert_eq!(plan.report.iter().find(is_it).map(|it| it.0), Some(LeftOut), "{body}\n{plan}");
    }
    let tells =
        |body, words| assert_tells(&import(&start(body), &mut project(&[])), LeftOut, words);
    tells("-> A\n\tOne.\n    Two.", "a.yarn:5: this is indented less");
    tells("-> A\n  One.\n\n  Two.", "a.yarn:6: this stays in the option");
    tells("-> A\n  One.\n\n-> B", "a.yarn:6: the empty line above makes this a new choice");
}

#[test]
fn a_mistake_is_refused_with_its_line() {
    let cases = [
        (start("<<if $a>>\nHello."), "a.yarn:3: this has no `<<endif>>`"),
        (start("Hello.\n<<endif>>"), "a.yarn:4: this belongs to no `<<if>>`"),
        (start("<<if $a>>\n<<else>>\n<<else>>\n<<endif>>"), "a.yarn:5: only `<<endif>>`"),
        (
            start("<<set $a to 1>>\n<<set $a to \"b\">>"),
            "a.yarn:4: expected a number, but this is a text",
        ),
        (start("<<set $a to gold>>"), "a.yarn:3: `gold` is not a value"),
        (start("I have {$gold."), "a.yarn:3: expected `}`"),
        (start("-> Go <<jump There>>"), "a.yarn:3: a command needs a line of its own"),
        (start("<<set $a to .Pear>>"), "a.yarn:3: no enum has the case `.Pear`"),
        (
            start("<<declare $a = not $b>>\n<<declare $b = not $a>>"),
            "a.yarn:3: `$a` is worked out from itself",
        ),
        (start("A. #line:1\n-> B. #line:1"), "a.yarn:4: the line at a.yarn:3 has `#line:1` too"),
        (start("").repeat(2), "a.yarn:5: the node at a.yarn:1 is called `Start` too"),
        ("title: Start\n---\nHello.".to_owned(), "a.yarn:1: this node has no `===`"),
        ("Ann: Hello.\n---\n===".to_owned(), "a.yarn:2: this node has no `title:`"),
        (String::new(), "a.yarn: this has no nodes"),
    ];
    for (script, expected) in cases {
        let error = plan(&script, &project(&[])).expect_err(&script).0;
        assert!(error.starts_with(expected), "{error}");
    }
}

#[test]
fn past_a_limit_the_import_refuses() {
    let doubling = (0..40)
        .map(|at| format!("title: N{at}\n---\n<<detour N{0}>>\n<<detour N{0}>>\n===\n", at + 1));
    let chain = (0..100).map(|at| format!("title: N{at}\n---\n<<detour N{}>>\n===\n", at + 1));
    let cases = [
        (start(&"<<if true>>\n".repeat(10_000)), "more than 64 options and conditions"),
        (start(&format!("{{{}1}}", "(".repeat(5_000))), "more than 100 parts"),
        (start(&format!("{{{}1}}", "1+".repeat(4_000))), "more than 100 parts"),
        (start(&"a".repeat(10_001)), "longer than 10000 bytes"),
        (" ".repeat(17 << 20), "more than 16 MB"),
        (doubling.collect(), "more than 200000 lines"),
        (chain.collect(), "more than 64 detours"),
    ];
    for (script, expected) in cases {
        let error = plan(&script, &project(&[])).expect_err(expected).0;
        assert!(error.contains(expected), "{error}");
    }
    let deepest = "<<if true>>\n".repeat(64) + "Hello.\n" + &"<<endif>>\n".repeat(64);
    import(&start(&deepest), &mut project(&[]));
}

#[test]
fn a_second_import_updates_what_was_not_edited_and_keeps_what_was() {
    let mut history = project(&[]);
    import(HARBOUR, &mut history);
    assert!(import(HARBOUR, &mut history).changes_nothing());
    let line = Address::item(&FilePath::parse(START).expect("a path"), "odo_suit_yourself");
    history.apply("Edit", &[Edit::set(line.field("text"), "As you like.")], None).expect("an edit");
    let newer =
        HARBOUR.replace("Mind the gap", "Mind the rope").replace("$gold = 12", "$gold = 30");
    let plan = import(&newer, &mut history);
    assert_tells(&plan, Changed, "scenes/ferry.ron");
    assert_tells(&plan, Kept, "scenes/start.ron, which was changed in the project");
    assert_tells(&plan, Kept, "`gold`, which starts as 12 in the project and as 30 at a.yarn:5");
    assert_eq!(written(&history, START, "odo_suit_yourself", "text"), "As you like.");

    apply(
        plan_file("a.yarn", newer.as_bytes(), &history, IfExists::Replace).expect("a plan"),
        &mut history,
    );
    assert_eq!(written(&history, START, "odo_suit_yourself", "text"), "Suit yourself.");
    assert_eq!(written(&history, MANIFEST, "", "variables.gold"), "Number(30)");
}

#[test]
fn recordings_and_reviews_follow_their_lines_and_count_as_no_change() {
    let mut history = project(&[("text/de.csv", "id,text\nline:c,Drei.")]);
    let script =
        start("Ann: One. #line:a\nAnn: Two. #line:b\nAnn: Three. #line:c\nAnn: Four.\nAnn: Five.");
    import(&script, &mut history);
    let at =
        |line: &str| Address::item(&FilePath::parse(START).expect("a path"), format!("ann_{line}"));
    let comments = vec![Comment { author: None, text: "Too gruff".into(), resolved: false }];
    let mut edits = Vec::new();
    for line in ["one", "two", "three", "four", "five"] {
        edits.push(Edit::set(at(line).field("audio"), format!("{line}.wav")));
    }
    edits.push(Edit::set(at("one").field("comments"), Value::of(&comments)));
    history.apply("Record", &edits, None).expect("edits");
    assert!(import(&script, &mut history).changes_nothing());

    let newer = start("Ann: Four.\nAnn: First. #line:a\nAnn: Five. #line:e")
        + "title: Later\n---\nAnn: Two. #line:b\n===\n";
    let plan = import(&newer, &mut history);
    assert_tells(&plan, Kept, "`one.wav`, though its line was “One.” and is now “First.”");
    assert_tells(
        &plan,
        Removed,
        "“Three.”; its recording `three.wav` is no longer used; it leaves 1 translation",
    );
    assert_eq!(
        plan.report.iter().filter(|(section, _)| [Kept, Removed].contains(section)).count(),
        2
    );
    let check = |history: &History| {
        let audio = |file, line| written(history, file, line, "audio");
        let kept = ["ann_first", "ann_four", "ann_five"].map(|line| audio(START, line));
        assert_eq!(kept, ["one.wav", "four.wav", "five.wav"]);
        assert_eq!(audio("scenes/later.ron", "ann_two"), "two.wav");
        assert!(written(history, START, "ann_first", "comments").contains("Too gruff"));
    };
    check(&history);
    assert!(import(&newer, &mut history).changes_nothing());

    history.apply("Edit", &[Edit::set(at("four").field("note"), "Mine")], None).expect("an edit");
    let replacing = plan_file("a.yarn", newer.as_bytes(), &history, IfExists::Replace);
    apply(replacing.expect("a plan"), &mut history);
    assert_eq!(written(&history, START, "ann_four", "note"), "");
    check(&history);
}

#[test]
fn a_status_on_every_line_of_a_whole_script_counts_as_no_change() {
    let mut history = project(&[]);
    import(HARBOUR, &mut history);
    let texts = history.project().localizable_texts();
    let lines = texts.iter().filter(|own| !own.is_name());
    let edits = lines.map(|own| Edit::set(own.item.field("status"), Value::Word("Final".into())));
    history.apply("Review", &Vec::from_iter(edits), None).expect("edits");
    let again = import(HARBOUR, &mut history);
    assert!(again.changes_nothing() && !again.has(Kept), "{again}");
}

#[test]
fn every_option_is_shown_while_it_is_unavailable() {
    let mut history = project(&[]);
    import(&start("-> Pay <<if $rich>>\n-> Leave"), &mut history);
    for option in ["pay", "leave"] {
        assert_eq!(written(&history, START, option, "show_unavailable"), "true");
    }
}

#[test]
fn phases_and_options_go_by_their_words_in_any_alphabet() {
    let mut history = project(&[]);
    import(
        &start("田中: こんにちは。\n-> はい\n    {$name}, как твои дела сегодня?\nÇa va."),
        &mut history,
    );
    let file = history.project().file(&FilePath::parse(START).expect("a path")).expect("the scene");
    let ids = [Kind::Phase, Kind::Option].into_iter().flat_map(|kind| file.item_ids(kind));
    let names = Vec::from_iter(ids.map(|id| file.item_name(id)));
    assert_eq!(names, ["こんにちは。", "как твои дела се…", "Ca va", "はい"]);
}

#[test]
fn ids_that_are_taken_get_a_number_and_nothing_is_overwritten() {
    let manifest = "Project(format: 1, name: \"Test\", variables: {\n    // Ours.\n    \"gold\": Flag(true),\n})";
    let mut history = project(&[(START, "Scene(name: \"Ours\")")]);
    let document = greenroom_model::document::Document::new(manifest);
    history
        .apply("Edit", &[Edit::Write { file: FilePath::project(), document }], None)
        .expect("an edit");
    let script = start("<<set $gold to 1>>\nRené: One.\nRene: Two.\n<<jump Start>>");
    assert_tells(&import(&script, &mut history), LeftOut, "`Start` is the scene `start_2`");
    assert!(import(&script, &mut history).changes_nothing());
    let other = plan_file("b.yarn", start("Three.").as_bytes(), &history, IfExists::Replace);
    assert_tells(&apply(other.expect("a plan"), &mut history), New, "scenes/start_3.ron");

    let field = |file, item, field| written(&history, file, item, field);
    assert_eq!(field(START, "", "name"), "Ours");
    assert_eq!(field("scenes/start_2.ron", "set_gold_2", "on_complete"), "gold_2 = 1");
    assert_eq!(field("scenes/start_2.ron", "two", "next"), r#"Play("start_2")"#);
    assert_eq!(field("scenes/start_2.ron", "rene", "actor"), "rene_2");
    assert_eq!(field("scenes/start_2.ron", "rene", "name"), "René");
    assert!(history.project().file(&FilePath::project()).is_some_and(|file| file.mentions("Ours")));
}

#[test]
fn spellings_of_one_name_are_one_speaker_but_accents_tell_people_apart() {
    let mut history = project(&[]);
    let body = "O'Brien: A.\nO’Brien: B.\nO'BRIEN: C.\nRené: D.\nRene\u{301}: E.\nRene: F.";
    let plan = import(&start(body), &mut history);
    assert_tells(
        &plan,
        LeftOut,
        "a.yarn:4: “O’Brien” is taken to be the same speaker as “O'Brien”",
    );
    let lines = history.project().localizable_texts();
    let speakers = lines.iter().filter(|line| line.is_spoken());
    let speakers = speakers.filter_map(|line| Some(line.speaker.as_ref()?.id.to_string()));
    let expected = ["obrien", "obrien", "obrien", "rene_2", "rene_2", "rene"];
    assert_eq!(Vec::from_iter(speakers), expected);
}

#[test]
fn a_missing_node_gets_an_empty_scene_that_a_later_import_fills() {
    let mut history = project(&[]);
    let first = import(&start("<<jump Shop>>"), &mut history);
    assert_tells(&first, StandIn, "a.yarn:3: the empty scene scenes/shop.ron");
    let shop = plan_file("b.yarn", b"title: Shop\n---\nHello.\n===", &history, IfExists::Keep);
    assert_tells(&apply(shop.expect("a plan"), &mut history), Changed, "scenes/shop.ron: 1 phase");
    assert!(import(&start("<<jump Shop>>"), &mut history).changes_nothing());
}

const SCRAPS: &[&str] = &[
    "\n",
    "\n",
    "\n",
    "\n    ",
    "\n\t",
    " ",
    "-> ",
    "=> ",
    "<<",
    ">>",
    "{",
    "}",
    "[",
    "]",
    "/]",
    "\"",
    "\\",
    "#",
    "//",
    ":",
    "%",
    "(",
    ")",
    ".",
    "-",
    "+",
    "é",
    "田",
    "\0",
    "1",
    "$a",
    "$b",
    "Ann: ",
    "Hello",
    "{$a}",
    "{1 + $b}",
    "{dice(6)}",
    "{\"{\"}",
    "\\{",
    "\\}",
    "#line:1",
    "[b]",
    "[/b]",
    "[nomarkup]",
    "[select value={$a} x=\"%#\"/]",
    "[plural value={$b} one=\"#%\"/]",
    "<<if $c>>",
    "<<else>>",
    "<<endif>>",
    "<<once>>",
    "{has_any_content(\"Other\")}",
    "<<endonce>>",
    "<<stop>>",
    "<<return>>",
    "<<jump Start>>",
    "<<detour Other>>",
    "<<detour {$a}>>",
    "<<wait 1>>",
    "<<go {$b}x 2>>",
    "<<set $b += 1>>",
    "\n===\ntitle: Other\nwhen: once\n---\n",
];

/// A script is imported, or it is refused for a mistake of its own and not for one in the scenes.
fn check_any(script: &str) -> Result<(), TestCaseError> {
    if let Err(PlanError(error)) = plan(script, &project(&[])) {
        prop_assert!(error.starts_with("a.yarn"), "{error}\n{script}");
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn any_scraps_are_imported_or_refused_with_a_place(scraps in vec(select(SCRAPS), 0..14)) {
        check_any(&start(&scraps.concat()))?;
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_damaged_script_is_imported_or_refused_with_a_place(at: Index, length in 0..30_usize, scrap in select(SCRAPS)) {
        let start = HARBOUR.floor_char_boundary(at.index(HARBOUR.len()));
        check_any(&[&HARBOUR[..start], scrap, &HARBOUR[HARBOUR.floor_char_boundary(start + length)..]].concat())?;
    }
}
