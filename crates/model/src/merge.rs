//! Three-way merges of a project's files: definitions by id and field, translations by row and
//! column, and anything else by lines. A file's kind is recognised from its text.

mod sheet;

use std::collections::HashMap;

use greenroom_document::merge::{self, ConflictResolver, Versions};
pub use greenroom_document::merge::{ConflictKind, Side};
use greenroom_document::{Document, Path};

use crate::FileKind;
use crate::describe_place::PlaceDescriber;

/// A place where the work of the two sides cannot both be kept.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict {
    /// For a translation, the item is the row's id, and the field is the column.
    pub path: Path,
    pub kind: ConflictKind,
    /// The place in words, as in "Haggle: Osk's line".
    pub place: String,
    /// Each side's text, which is empty where that side has removed it.
    pub ours: String,
    pub theirs: String,
}

impl Conflict {
    /// What happened there, as in "changed on both sides".
    pub fn cause(&self) -> &'static str {
        match self.kind {
            ConflictKind::Value | ConflictKind::Lines(_) => "changed on both sides",
            ConflictKind::Added => "added on both sides, differently",
            ConflictKind::Removed(_) => "removed on one side and changed on the other",
            ConflictKind::Place => "moved to two different places",
            ConflictKind::Order => "put into two different orders",
            ConflictKind::Comment => "its comment changed on both sides",
        }
    }
}

type Method = fn(Versions<&Document>, &mut ConflictResolver<'_>) -> Option<String>;

/// A three-way merge of one file, with any conflicts still open.
#[derive(Clone, Debug)]
pub struct Merge {
    versions: Versions<Document>,
    method: Method,
    conflicts: Vec<Conflict>,
    /// The text with every conflict resolved for our side, and for their side.
    outcomes: [String; 2],
}

impl Merge {
    /// For a file that both sides have added, `base` is empty.
    pub fn new(base: &Document, ours: &Document, theirs: &Document) -> Self {
        let versions = Versions { base, ours, theirs }.normalized();
        let methods: [Method; 4] = [one_sided, merge::by_items, sheet::by_rows, by_lines];
        let merged = methods.into_iter().find_map(|method| Self::by(method, &versions));
        merged.expect("any texts can be merged by lines")
    }

    fn by(method: Method, versions: &Versions<Document>) -> Option<Self> {
        let mut found = Vec::new();
        let mut outcome = |side| {
            let choose = |_: &merge::TextConflict| side;
            let mut resolver = ConflictResolver::new(&choose);
            let text = method(versions.each_ref(), &mut resolver)?;
            found.append(&mut resolver.conflicts);
            Some((text, found.is_empty()))
        };
        let (ours, is_clean) = outcome(Side::Ours)?;
        let theirs = if is_clean { ours.clone() } else { outcome(Side::Theirs)?.0 };
        let sites =
            merge::numbered(found.iter().map(|conflict| (conflict.path.clone(), conflict.kind)));
        let distinct = found.into_iter().zip(sites).filter(|(_, (_, earlier))| *earlier == 0);
        let shape = FileKind::of_text(&versions.ours).and_then(FileKind::shape);
        let words =
            versions.each_ref().map(|document| PlaceDescriber { document, shape, project: None });
        let conflicts = distinct.map(|(conflict, _)| in_words(conflict, words)).collect();
        Some(Self { versions: versions.clone(), method, conflicts, outcomes: [ours, theirs] })
    }

    pub fn conflicts(&self) -> &[Conflict] {
        &self.conflicts
    }

    /// The merged file, with conflict markers at any conflicts.
    pub fn marked(&self) -> Document {
        let [ours, theirs] = &self.outcomes;
        self.versions.ours.with_text(&merge::with_markers(ours, theirs))
    }

    /// The merged file, with each conflict resolved for the side that `choose` gives for its position
    /// among [`conflicts`](Self::conflicts). Of choices that cannot go together, the first counts.
    pub fn resolved(&self, choose: impl Fn(usize) -> Side) -> Document {
        let sites = self.conflicts.iter().map(|conflict| (&conflict.path, conflict.kind));
        let sides: HashMap<_, _> = sites.zip((0..self.conflicts.len()).map(&choose)).collect();
        let first = if sides.is_empty() { Side::Ours } else { choose(0) };
        let side_of = |conflict: &merge::TextConflict| {
            sides.get(&(&conflict.path, conflict.kind)).copied().unwrap_or(first)
        };
        let mixed = (sides.values().any(|side| *side != first))
            .then(|| (self.method)(self.versions.each_ref(), &mut ConflictResolver::new(&side_of)))
            .flatten();
        self.versions.ours.with_text(mixed.as_ref().unwrap_or(&self.outcomes[first as usize]))
    }
}

fn one_sided(versions: Versions<&Document>, _: &mut ConflictResolver<'_>) -> Option<String> {
    let texts = versions.map(Document::text);
    Some(texts.side(texts.changed_side()?).to_owned())
}

/// Lines that merge cleanly can still break a definition, so a definition is one whole conflict.
fn by_lines(versions: Versions<&Document>, resolver: &mut ConflictResolver<'_>) -> Option<String> {
    let texts = versions.map(Document::text);
    if versions.map(|version| merge::has_unique_ids(version).then_some(())).transpose().is_some() {
        let text = |side| texts.side(side).to_owned();
        return Some(text(resolver.resolve(&Path::root(), ConflictKind::Value, text)));
    }
    Some(merge::by_lines(texts, resolver))
}

fn in_words(conflict: merge::TextConflict, words: Versions<PlaceDescriber<'_>>) -> Conflict {
    let merge::TextConflict { path, kind, ours, theirs } = conflict;
    let place = |path: &Path| {
        let versions = [words.ours, words.theirs, words.base];
        let knowing = versions.iter().find(|words| words.document.find(&path.owner()).is_some());
        Some(knowing.unwrap_or(&words.ours).place(path)).filter(|place| !place.is_empty())
    };
    let [ours, theirs] = match kind {
        ConflictKind::Place => Side::BOTH.map(|side| {
            let list = words.side(side).document.find(&path).and_then(|item| item.parent());
            format!("In {}", list.and_then(|list| place(&Path::of(list))).unwrap_or_default())
        }),
        _ => [ours, theirs],
    };
    let place = match kind {
        ConflictKind::Lines(line) => format!("Line {line}"),
        _ => place(&path).unwrap_or_else(|| "The file".to_owned()),
    };
    Conflict { path, kind, place, ours, theirs }
}
