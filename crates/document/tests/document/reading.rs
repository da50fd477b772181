use greenroom_document::{Document, Path, Position, Span, Value};

fn syntax_error(text: &str) -> String {
    let document = Document::new(text);
    let error = document.root().err().expect("a syntax error");
    let Position { line, column } = Position::of(text, error.span.start);
    format!("{line}:{column} {error}")
}

#[test]
fn syntax_errors_name_the_place_and_the_cause() {
    for (text, expected) in [
        ("", "1:1 the file is empty"),
        ("// A()", "1:7 the file holds nothing but comments"),
        (
            "// a\rA()",
            "1:9 a comment runs to the end, since these lines end in CR alone; save with LF or CRLF",
        ),
        ("A(\n  a: 1\n  b: 2,\n)", "2:7 a comma is missing here"),
        ("A(\n  a: [1,\n", "2:9 the file ends, but the `[` of line 2 is open"),
        ("A(a: \"é)", "1:6 this text has no closing quote"),
        ("A(a: “hi”)", "1:6 text must be in straight double quotes: \"…\""),
        ("A(a = 1)", "1:5 expected `:`, but found `=`"),
        ("A(a: 1.2.3)", "1:6 `1.2.3` is not a number"),
        ("A(/* a", "1:3 this comment is never closed"),
        ("A(a: 1,\n<<<<<<< HEAD\n)", "2:1 this is a conflict marker, left by an unfinished merge"),
        ("A(a: r# )", "1:7 expected `,` or `)`, but found `#`"),
        ("A() B()", "1:5 expected the end of the file, but found `B`"),
    ] {
        assert_eq!(syntax_error(text), expected);
    }
}

#[test]
fn endless_nesting_is_refused() {
    assert!(syntax_error(&"[".repeat(1_000_000)).contains("nested more than"));
}

#[test]
fn every_spelling_of_a_value_reads_the_same() {
    let plain = Document::new(r#"A(id: "a\"b", n: 16, at: (1, 2))"#);
    let fancy = Document::new(
        "#![enable(implicit_some)]\nA /* x /* y */ */ (r#id: r#\"a\"b\"#, n: 0x10, \
         gone: None, at: Some((1.0, 2e0,)),) // end",
    );
    assert_eq!(fancy.root().unwrap().value(), plain.root().unwrap().value());
}

#[test]
fn each_encoding_comes_back_byte_for_byte() {
    let text = "A(name: \"Grüße 🌍\")\r\n";
    let marked = format!("\u{feff}{text}");
    let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [text.as_bytes(), marked.as_bytes(), &little, &big] {
        let document = Document::from_bytes(bytes).unwrap();
        assert_eq!(document.text(), text);
        assert_eq!(document.to_bytes(), bytes);
    }
}

#[test]
fn other_encodings_are_named_with_their_place() {
    let error = Document::from_bytes(b"A(\n  name: \"Gr\xfc\")").unwrap_err();
    assert_eq!(error.position, Position { line: 2, column: 12 });
    for (bytes, cause) in [
        (&b"A(name: \"Gr\xfcn\")"[..], "0xFC belongs to an older encoding, such as Windows-1252"),
        (b"A(name: \"Gr\xc3", "cut short"),
        (b"\xff\xfeA\0(", "cut short"),
        (b"\xff\xfeA\0\0\xd8A\0", "half a character"),
        (b"A\0(\0)\0", "UTF-16 text with no byte order mark"),
        (b"\0A\0(\0)", "UTF-16 text with no byte order mark"),
        (b"\xff\xfe\0\0A\0\0\0", "UTF-32"),
        (b"PK\x03\x04", "workbook"),
        (&[0; 64], "zero bytes"),
    ] {
        let error = Document::from_bytes(bytes).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_part_of_a_text_is_found_behind_escapes() {
    let document = Document::new(r#"A(when: "\"é\u{e9}\"\n gold")"#);
    let node = document.find(&Path::root().field("when")).unwrap();
    let start = node.text().unwrap().find("gold").unwrap();
    assert_eq!(&document.text()[node.span_within(Span::new(start, start + 4)).range()], "gold");
}

#[test]
fn items_are_found_by_id_or_number_at_any_depth() {
    let document =
        Document::new(r#"A(extra: {"id": "b"}, x: [S(number: 10, y: [B(id: "b", n: 2)])])"#);
    assert_eq!(document.find(&Path::item("b").field("n")).unwrap().value(), Value::Number(2.0));
    assert_eq!(document.find(&Path::item(10)).unwrap().name(), "S");
}
