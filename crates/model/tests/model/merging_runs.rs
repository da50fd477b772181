//! Two people each make any run of edits to one file, and the merge loses neither's work.

use std::collections::{BTreeMap, BTreeSet};

use greenroom_model::document::merge::Versions;
use greenroom_model::document::{Document, Node, NodeKind, Path};
use greenroom_model::merge::{Conflict, Merge, Side};
use greenroom_model::{Edit, FilePath, History};
use proptest::prelude::*;

use crate::runs_of_edits::thrown_edit;
use crate::support::{Disk, load, path, seeded, tollgate};

const FILES: [&str; 7] = [
    "scenes/the_toll.ron",
    "cutscenes/gate_opens.ron",
    "maps/cellar.ron",
    "story/conversations.ron",
    "characters/bandit.ron",
    "takes/toll_is_paid.ron",
    "greenroom.ron",
];
const FORM: &str = "(form)";

type Facts = BTreeMap<String, String>;

/// All that a text says but for its order, in pieces that can each change alone.
fn facts(document: &Document) -> Facts {
    fn gather(node: Node<'_>, facts: &mut Facts) {
        let (path, value) = (Path::of(node), node.value());
        if let Some(list) = node.item_key().and(node.parent()) {
            facts.insert(format!("{path} is in"), Path::of(list).to_string());
        }
        match node.kind() {
            NodeKind::List
                if node
                    .children()
                    .all(|entry| !entry.name().is_empty() && entry.text().is_none()) =>
            {
                for entry in node.children().filter(|entry| entry.item_key().is_none()) {
                    facts.insert(format!("{path} has {} {FORM}", entry.value()), String::new());
                }
                let items = node.children().filter(|entry| entry.item_key().is_some());
                items.for_each(|item| gather(item, facts));
            }
            NodeKind::Record | NodeKind::Map => {
                if node.kind() == NodeKind::Record {
                    facts.insert(format!("{path} {FORM}"), node.name().to_owned());
                }
                node.children().for_each(|field| gather(field, facts));
            }
            _ => drop(facts.insert(path.to_string(), value.to_string())),
        }
    }
    let mut facts = Facts::new();
    gather(document.root().expect("a merge parses"), &mut facts);
    let comments = document.text().lines().filter_map(|line| line.split_once("// by "));
    facts.extend(
        comments.flat_map(|(_, by)| by.split(" // by ")).map(|by| (by.into(), "said".into())),
    );
    facts
}

/// The file after some edits and a new comment, and whether an edit was a move.
fn edited(disk: &Disk, file: &FilePath, run: &[Vec<u16>], author: &str) -> (Document, bool) {
    let (mut history, mut has_moved) = (History::new(load(disk)), false);
    for edit in run.iter().filter_map(|throws| thrown_edit(&load(disk), throws)) {
        // A changed id has its own tests, since the merge follows it. So have the two lists whose
        // entries are merged by name.
        let is_by_position = |path: &Path| {
            path.steps.iter().all(|step| !["params", "set_by_game"].contains(&&*step.to_string()))
        };
        let is_plain = match &edit {
            Edit::Set { at, .. } => {
                at.path.steps.last().is_some_and(|last| last.to_string() != "id")
                    && is_by_position(&at.path)
            }
            Edit::Insert { list: at, .. }
            | Edit::Remove { item: at }
            | Edit::Move { item: at, .. } => is_by_position(&at.path),
            _ => false,
        };
        if is_plain && history.apply("Edit", std::slice::from_ref(&edit), None).is_ok() {
            has_moved |= matches!(edit, Edit::Move { .. });
        }
    }
    let document = history.project().file(file).and_then(|file| file.document()).expect("text");
    let ends = Vec::from_iter(document.text().match_indices(",\n").map(|(at, _)| at + 1));
    let mut text = document.text().to_owned();
    if let Some(at) = ends.get(usize::from(run[0][1]) % (2 * ends.len()).max(1)) {
        text.insert_str(*at, &format!(" // by {author}"));
    }
    (Document::new(text), has_moved)
}

fn check(file: &str, ours: &[Vec<u16>], theirs: &[Vec<u16>]) {
    let file = path(file);
    let disk = Disk::from_iter(tollgate().remove_entry(&file));
    let base = Document::from_bytes(&disk[&file]).expect("text");
    let (ours, we_moved) = edited(&disk, &file, ours, "us");
    let (theirs, they_moved) = edited(&disk, &file, theirs, "them");
    let merge = Merge::new(&base, &ours, &theirs);
    let story = format!("{}\n{}\n{}", ours.text(), theirs.text(), merge.marked().text());
    let all = Versions { base: &base, ours: &ours, theirs: &theirs }.map(facts);
    let keys: BTreeSet<_> =
        all.base.keys().chain(all.ours.keys()).chain(all.theirs.keys()).collect();
    let versions = |key: &String| all.each_ref().map(|facts| facts.get(key));
    let is_disputed = |key: &&String| versions(key).changed_side().is_none();
    let loses_a_whole = |key: &&String| {
        let Versions { base, ours, theirs } = versions(key);
        key.ends_with(FORM)
            && (base.is_some() || (ours.is_some() && theirs.is_some()))
            && (ours != base || theirs != base)
    };
    if merge.conflicts().is_empty() {
        let merged = facts(&merge.marked());
        assert!(merged.keys().all(|key| keys.contains(key)), "{story}");
        for key in keys
            .iter()
            .filter(|key| !key.ends_with(FORM) || versions(key).changed_or_ours().is_some())
        {
            assert!(!is_disputed(key), "{key}\n{story}");
            assert_eq!(merged.get(*key), versions(key).changed_or_ours(), "{key}\n{story}");
        }
        return;
    }
    let may_conflict = keys.iter().any(|key| is_disputed(key) || loses_a_whole(key));
    let is_commented = |conflict: &Conflict| {
        [&conflict.ours, &conflict.theirs].iter().any(|it| it.contains("// by "))
    };
    let may_conflict = may_conflict || merge.conflicts().iter().all(is_commented);
    assert!(may_conflict || (we_moved && they_moved), "{:#?}\n{story}", merge.conflicts());
    // Each side's choices give back all that it wrote, and any mixture is a whole text.
    for side in Side::BOTH {
        let resolved = facts(&merge.resolved(|_| side));
        for key in &keys {
            let (old, own) = (versions(key).base, versions(key).side(side));
            assert!(
                own == old || own.is_none() || resolved.get(*key) == own,
                "{key} {side:?}\n{story}"
            );
        }
        facts(&merge.resolved(|conflict| if conflict % 2 == 0 { side } else { side.other() }));
    }
}

fn runs() -> impl Strategy<Value = Vec<Vec<u16>>> {
    prop::collection::vec(prop::collection::vec(any::<u16>(), 60).no_shrink(), 1..6)
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn edits_to_different_items_or_fields_are_all_kept(
        file in prop::sample::select(&FILES[..]), ours in runs(), theirs in runs(),
    ) {
        check(file, &ours, &theirs);
    }
}
