//! Screenplays in Fountain.

use crate::Demo;

const FERRY: &str = "Title: The Ferry\n\nEXT. JETTY - DAWN #1#\n\nThe ferry leaves at 10:30.\n\n\
    BRAM\n(angry)\nPay {gold}.\n\n田中\nはい。\n\n/* cut */\n\nINT. CABIN\n\nNobody speaks.\n";

#[test]
fn a_screenplay_plays_as_it_was_written() {
    let demo = Demo::new();
    demo.write("ferry.fountain", FERRY);
    let import = "import fountain ferry.fountain --into .";
    let report = "scenes/ext_jetty_dawn.ron: EXT. JETTY - DAWN, 2 lines…int_cabin.ron…Line 14: the boneyard…(田中)";
    demo.check(&format!("{import} --dry-run"), 0, report, "dry run");
    assert!(!demo.at("scenes/int_cabin.ron").exists());
    demo.check(import, 0, report, "Imported.");
    demo.check("check .", 0, "", "No problems");
    assert_eq!(demo.run("fmt . --check").status, Some(0));
    let played = demo.run("run . --scene ext_jetty_dawn");
    assert!(played.out.contains("Bram (anger): Pay {gold}."), "{played:?}");
    assert!(played.out.contains("田中: はい。"), "{played:?}");
    assert!(!played.out.to_lowercase().contains("zhong"), "{played:?}");
    demo.check(import, 0, "Unchanged", "Nothing was changed.");
}

#[test]
fn a_screenplay_in_an_old_encoding_is_refused_at_its_line() {
    let demo = Demo::new();
    demo.write("old.fountain", b"INT. INN\n\nREN\xc9\nHello.");
    demo.check("import fountain old.fountain --into .", 1, "", "old.fountain:3: this is not UTF-8");
}
