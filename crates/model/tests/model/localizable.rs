//! Tests that no field of speech is missed on its way to translators.

use std::collections::BTreeSet;

use greenroom_model::FileKind;
use greenroom_model::schema::{Shape, TextKind};

use crate::support::{load, tollgate};

/// Collects the name of each form under `shape` that has a field of speech.
fn forms_with_speech(shape: Shape, seen: &mut BTreeSet<&str>, found: &mut BTreeSet<&str>) {
    if let Shape::List(inner) | Shape::Table { value: inner, .. } = shape {
        return forms_with_speech(inner(), seen, found);
    }
    if !shape.starting_form().is_some_and(|form| seen.insert(form.type_name)) {
        return;
    }
    for form in shape.forms() {
        for inner in form.fields.iter().map(|field| (field.shape)()) {
            if matches!(inner, Shape::Text(TextKind::Speech)) {
                found.insert(form.name);
            }
            forms_with_speech(inner, seen, found);
        }
    }
}

/// A new field of speech fails this test until the demo has one, and translators get it.
#[test]
fn every_field_of_speech_reaches_translators() {
    let project = load(&tollgate());
    let texts = project.localizable_texts();
    let (mut in_schema, mut in_demo) = (BTreeSet::new(), BTreeSet::new());
    for shape in FileKind::ALL.iter().filter_map(|kind| kind.shape()) {
        forms_with_speech(shape, &mut BTreeSet::new(), &mut in_schema);
    }
    for file in project.files() {
        let root = file.document().and_then(|document| document.root().ok());
        let Some((root, shape)) = root.zip(file.path().kind().shape()) else { continue };
        shape.walk(root, &mut |node, shape| {
            let (Shape::Text(TextKind::Speech), Some(item)) = (shape, node.parent()) else {
                return;
            };
            let words = node.text().expect("a text");
            let is_sent =
                texts.iter().any(|it| it.item.file == *file.path() && it.text.as_str() == words);
            assert!(is_sent, "{}: “{words}” does not reach translators", file.path());
            in_demo.insert(item.name());
        });
    }
    assert_eq!(in_demo, in_schema);
}
