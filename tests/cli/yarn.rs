//! Yarn scripts, imported and then played.

use serde_json::Value;

use crate::Demo;

fn harbour() -> Demo {
    let demo = Demo::copy_of("crates/exchange/tests/exchange/harbour");
    demo.check("new game", 0, "", "Made");
    demo
}

/// What is said, and what the game is told, when a scene plays.
fn play(demo: &Demo, options: &str) -> Vec<String> {
    let output = demo.run(format!("run game --scene start --json {options}").trim_end());
    assert_eq!(output.status, Some(0), "{output:#?}");
    let told = output.out.lines().filter_map(|row| {
        let event: Value = serde_json::from_str(row).expect("JSON");
        match event["event"].as_str()? {
            "line" => Some(event["text"].as_str()?.to_owned()),
            "command" | "signal" => {
                Some(format!("{} {}", event["name"].as_str()?, event["values"]))
            }
            _ => None,
        }
    });
    told.collect()
}

#[track_caller]
fn check(body: &str, options: &str, expected: &[&str]) {
    let demo = harbour();
    demo.write("a.yarn", format!("title: Start\n---\n{body}\n===\n"));
    let output = demo.run("import yarn a.yarn --into game");
    assert_eq!(output.status, Some(0), "{output:#?}");
    assert_eq!(play(&demo, options), expected);
}

#[test]
fn a_project_file_brings_its_scripts_which_pass_check_and_play() {
    let demo = harbour();
    demo.write("Old~/Start.yarn", "not a script");
    let import = "import yarn Harbour.yarnproject --into game";
    demo.check(import, 0, "scenes/fishmonger.ron…German.csv…People/Traders.yarn:3:", "Imported.");
    demo.check("check game", 0, "", "No problems");
    let expected = [
        "fade_in [1.5]",
        "The harbour smells of tar and herring.",
        "You can barely see the end of the pier.",
        "You must be Wren.",
        "The ferry leaves at 10:30, with you or without.",
        "The fare is ten crowns.",
        "Gulls argue over a crate.",
        "Herring! Fresh herring!",
        "Your 1st. Enjoy it.",
        "Come back soon.",
        "You are back on the quay.",
        "The lamp has been dark since spring.",
        "The keeper rowed out one night, and the boat came back alone.",
        "But you did not hear it from me.",
        "You are back on the quay.",
        r#"play_sound ["coins on wood",0.8]"#,
        "That leaves you 1 crown.",
        "You are back on the quay.",
        "Mind the gap, Wren.",
        "And keep their fish downwind, Captain.",
        "The lamp has been dark since spring.",
        "You know the rest.",
        "The ferry slides into the fog.",
        "fade_out [2]",
    ];
    assert_eq!(play(&demo, "--choose 2,2,1,4,1,5"), expected);
    demo.check(import, 0, "Unchanged:", "Nothing was changed.");
    demo.check("import yarn . --into game", 1, "", "Old~/Start.yarn:1:…Nothing was imported.");
    demo.check("import yarn People --into game --dry-run", 1, "", "Traders.yarn:35: no enum has");
    demo.check("import yarn Gone.yarn --into game", 2, "", "Gone.yarn does not exist");
}

#[test]
fn a_translation_from_yarn_fits_the_imported_lines() {
    let demo = harbour();
    let body = r#"Ada: {"Ben"} owes {$debt + 2}. #line:a1"#;
    demo.write("a.yarn", format!("title: Start\n---\n{body}\n===\n"));
    demo.write(
        "de.csv",
        "language,id,text,file,node,lineNumber,lock,comment\n\
         de,line:a1,Ada: {1} schuldet {0}.,a.yarn,Start,3,0,\n",
    );
    for import in ["yarn a.yarn", "lines de.csv --language de"] {
        assert_eq!(demo.run(&format!("import {import} --into game")).status, Some(0));
    }
    assert_eq!(play(&demo, "--language de"), ["2 schuldet Ben."]);
}

#[test]
fn a_translations_markup_is_read_as_its_lines_is() {
    let demo = harbour();
    let body = r#"<<declare $n = 2>><<declare $who = "f">><<declare $rich = true>>
        Ada: [wave]Lovely[/wave] day. Press \[E\]. #line:a
        Ada: [select value={$who} m="He" f="She"/] has {$n + 3} [plural value={$n + 3} one="pie" other="pies"/]. #line:b
        Ada: \{{$who}\} [plural value={$n} one="a cup" other="{$n} cups"/] [select value={$rich} True="!" False="?"/] #line:c"#;
    demo.write("a.yarn", format!("title: Start\n---\n{body}\n===\n"));
    let sheet = r#"language,id,text,file,node,lineNumber,lock,comment
pl,line:a,Ada: [wave]Piękny[/wave] [pause=5/] dzień. Naciśnij \[E\].
pl,line:b,"Ada: [select value={0} m=""On"" f=""Ona""/] ma [plural value={2} one=""% placek"" few=""% placki"" many=""% placków"" other=""% placka""/]."
pl,line:c,"Ada: {0} [plural value={1} one=""kubek"" other=""{2} kubki""/][select value={3} True=""!"" False=""?""/]"
"#;
    demo.write("pl.csv", sheet);
    demo.check("import yarn a.yarn --into game", 0, "New:", "Imported.");
    let output = demo.run("import lines pl.csv --language pl --into game");
    assert!(output.out.contains("the markup `[wave]` is taken out"), "{output:#?}");
    let expected = ["Piękny dzień. Naciśnij [E].", "Ona ma 5 placków.", "f 2 kubki!"];
    assert_eq!(play(&demo, "--language pl"), expected, "{output:#?}");
}

#[test]
fn recordings_fit_under_the_names_that_yarn_gives_them() {
    let demo = harbour();
    demo.write("a.yarn", "title: Start\n---\nAda: One. #line:0a1f\nAda: Two. #line:b2\n===\n");
    demo.write("voice/0a1f.wav", crate::lines::wav());
    demo.write("voice/line-b2.wav", crate::lines::wav());
    demo.check("import yarn a.yarn --into game", 0, "New:", "Imported.");
    let report = "0a1f.wav is `line:0a1f`…2 recordings attached";
    demo.check("import voice voice --into game", 0, report, "");
}

#[test]
fn a_group_has_content_while_one_of_its_nodes_could_play() {
    check(
        r#"{has_any_content("Gossip")} {has_any_content("Start")}
        <<detour Gossip>>
        {has_any_content("Gossip")}
        <<set $drunk to true>>
        {has_any_content("Gossip")}
        ===
        title: Gossip
        when: once
        ---
        A secret.
        ===
        title: Gossip
        when: $drunk
        ---
        A song."#,
        "",
        &["True True", "A secret.", "False", "True"],
    );
}

#[test]
fn expressions_keep_yarns_precedence_and_functions() {
    check(
        r#"{true or false and false} {not false == false} {true xor true} {1 < 2 is 2 lt 3}
        {10 - (4 - 1)} {-(1 + 2) * 2} {7 % 4} {12 / 2 / 3}
        {inc(1.5)} {inc(2)} {dec(1.5)} {int(-1.5)} {decimal(4.25)} {round_places(1.256, 2)} {max(1, floor(2.9))}
        {dice(1)} {random_range(4, 4)} {random() < 1} {random_range_float(2, 3) >= 2} {number("3") + 1} {bool(2)}
        <<set $room to "room " + string(2 + 3)>>
        {$room + "!"} \{{$room}\} \{plain\} [plural value={2} one="x" other="\#%"/]"#,
        "",
        &[
            "False False False True",
            "7 -6 3 2",
            "2 3 1 -1 0.25 1.26 2",
            "1 4 True True 4 True",
            "room 5! {room 5} {plain} #2",
        ],
    );
}

#[test]
fn a_commands_values_keep_their_types_and_their_spaces() {
    check(
        r#"<<set $n to 2>>
        <<Show "old key" 007 -1.5 true {$n} page{$n}>>
        <<walk Ann door>>
        <<call ring($n + 1)>>"#,
        "",
        &[r#"show ["old key","007",-1.5,true,2,"page2"]"#, r#"walk ["Ann","door"]"#, "ring [3]"],
    );
}

#[test]
fn every_copy_of_a_detour_shares_its_visits_its_turns_and_what_is_said_once() {
    check(
        r#"<<detour Chat>>
        <<detour Chat>>
        <<detour Chat>>
        {visited_count("Chat")}
        ===
        title: Chat
        ---
        => Rain.
        => Wind.
        Hello. <<once>>
        -> Ask <<once>>
            Asked.
        "#,
        "--choose 1",
        &["Rain.", "Hello.", "Asked.", "Wind.", "Rain.", "3"],
    );
}
