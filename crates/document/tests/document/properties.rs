use greenroom_document::merge::{self, ConflictResolver, Side, Versions};
use greenroom_document::{Document, Path, Splice, Value};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn values() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        any::<bool>().prop_map(Value::Flag),
        (-1000..1000).prop_map(|n| Value::Number(f64::from(n) / 8.0)),
        any::<String>().prop_map(Value::Text),
        "[\"\\\\\n\r\t/*,) ]{0,6}".prop_map(Value::Text),
        "[AB]".prop_map(Value::Word),
    ];
    leaf.prop_recursive(4, 40, 4, |inner| {
        let fields =
            || prop::collection::btree_map("[a-d]", inner.clone(), 0..4).prop_map(Vec::from_iter);
        prop_oneof![
            ("[AB]?", fields()).prop_map(|(name, fields)| Value::Record(name, fields)),
            fields().prop_map(Value::Map),
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::List),
            prop::collection::vec(inner.clone(), 1..3)
                .prop_map(|items| Value::Tuple("T".into(), items)),
        ]
    })
}

/// The value with arbitrary spacing and comments.
fn messy_text(value: &Value, gaps: &mut impl Iterator<Item = &'static str>) -> String {
    let (open, close) = match value {
        Value::Record(..) | Value::Tuple(..) => ('(', ')'),
        Value::List(_) => ('[', ']'),
        Value::Map(_) => ('{', '}'),
        _ => return value.to_string(),
    };
    let quote = if open == '{' { "\"" } else { "" };
    let fields = value.fields().iter().map(|(key, part)| (format!("{quote}{key}{quote}:"), part));
    let parts: Vec<_> =
        fields.chain(value.items().iter().map(|item| (String::new(), item))).collect();
    let mut text = format!("{}{open}", value.name());
    for (position, (key, part)) in parts.iter().enumerate() {
        let part = messy_text(part, gaps);
        let [before, after] = [(); 2].map(|()| gaps.next().unwrap_or_default());
        let comma = if position + 1 < parts.len() || before.len() % 2 == 0 { "," } else { "" };
        text += &format!("{before}{key}{part}{after}{comma}");
    }
    format!("{text}{}{close}", gaps.next().unwrap_or_default())
}

fn gaps() -> impl Strategy<Value = Vec<&'static str>> {
    let gaps = [
        "",
        "",
        "",
        " ",
        "\n",
        "\n  ",
        "\r\n\t",
        " // c\n",
        "/* c */",
        "\n// c\n\n",
        "\n/* c\n*/ ",
    ];
    prop::collection::vec(prop::sample::select(gaps.to_vec()), 120)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn any_value_is_read_as_it_was_written(value in values()) {
        let document = Document::of(&value);
        prop_assert_eq!(document.root().unwrap().value(), value);
        prop_assert!(ron::from_str::<serde::de::IgnoredAny>(document.text()).is_ok());
        for node in document.root().unwrap().descendants() {
            prop_assert_eq!(node.child_count(), node.children().count());
        }
    }

    #[test]
    fn any_layout_can_be_set_to_any_value_and_undone(old in values(), new in values(), gaps in gaps()) {
        let document = Document::new(messy_text(&old, &mut gaps.into_iter()));
        let mut draft = document.draft().unwrap();
        draft.set(&Path::root(), &new).unwrap();
        let (edited, splices) = draft.finish();
        prop_assert_eq!(edited.root().unwrap().value(), new);
        prop_assert_eq!(edited.spliced(splices.iter().rev().map(Splice::reversed)), document);
    }

    #[test]
    fn moving_in_any_layout_loses_no_comment(
        mut items in prop::collection::vec(values(), 1..5), gaps in gaps(), from in 0..5_usize, to in 0..5_usize,
    ) {
        let document = Document::new(messy_text(&Value::List(items.clone()), &mut gaps.into_iter()));
        let (from, to) = (from % items.len(), to % items.len());
        let mut draft = document.draft().unwrap();
        let snippet = draft.take(&Path::root().then(greenroom_document::PathStep::Index(from))).unwrap();
        draft.insert(&Path::root(), to, &snippet).unwrap();
        let item = items.remove(from);
        items.insert(to, item);
        prop_assert_eq!(draft.document().root().unwrap().value(), Value::List(items));
        let comments = |text: &str| text.matches("// c").count() + text.matches("/* c").count();
        prop_assert_eq!(comments(draft.document().text()), comments(document.text()));
    }

    #[test]
    fn any_layouts_merge_into_text_that_parses(values in [values(), values(), values()], gaps in gaps()) {
        let mut gaps = gaps.into_iter().cycle();
        let [base, ours, theirs] = values.map(|value| Document::new(messy_text(&value, &mut gaps)));
        let merged = |base, ours, theirs| {
            merge::by_items(Versions { base, ours, theirs }, &mut ConflictResolver::new(&|_| Side::Theirs))
        };
        prop_assert!(merged(&base, &ours, &theirs).is_some());
        prop_assert_eq!(merged(&base, &base, &base).unwrap(), base.text());
        let alone = Document::new(merged(&base, &base, &theirs).unwrap());
        prop_assert_eq!(alone.root().unwrap().value(), theirs.root().unwrap().value());
    }

    #[test]
    fn any_layout_is_formatted_once_and_for_all_with_every_comment(value in values(), gaps in gaps()) {
        let document = Document::new(messy_text(&value, &mut gaps.into_iter()));
        let formatted = document.formatted().unwrap();
        prop_assert_eq!(formatted.root().unwrap().value(), value.clone());
        prop_assert_eq!(formatted.formatted().unwrap().text().to_owned(), formatted.text());
        let comments = |text: &str| text.matches("// c").count() + text.matches("/* c").count();
        prop_assert_eq!(comments(formatted.text()), comments(document.text()));
        let bare = Document::new(value.to_string()).formatted().unwrap();
        prop_assert_eq!(bare, Document::of(&value));
    }

    #[test]
    fn no_text_makes_the_parser_panic(text in "[\\]\\[(){}\"\\\\:,/*#r!aé1. \n-]{0,40}") {
        let document = Document::new(text.as_str());
        match document.root() {
            Ok(root) => prop_assert!(Document::of(&root.value()).root().is_ok()),
            Err(error) => prop_assert!(text.get(error.span.range()).is_some()),
        }
    }
}
