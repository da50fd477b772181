//! The order in which names are listed: capitals do not count, and S2 comes before S10.

use std::cmp::Ordering;

use greenroom_model::{FileKind, Kind, Project, ProjectFile, Scope, Symbol};

/// A name as a sort key.
#[derive(PartialEq, Eq)]
pub struct Name(String);

pub fn name(text: &str) -> Name {
    Name(text.to_lowercase())
}

impl Ord for Name {
    fn cmp(&self, other: &Self) -> Ordering {
        alphanumeric_sort::compare_str(&self.0, &other.0)
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// A file's sort key: its kind, then its name. Folders do not count, since most lists do not show them.
pub fn file(file: &ProjectFile) -> (FileKind, Name) {
    (file.path().kind(), name(&file.name()))
}

pub fn files<'a>(files: impl Iterator<Item = &'a ProjectFile>) -> Vec<&'a ProjectFile> {
    let mut files = Vec::from_iter(files);
    files.sort_by_cached_key(|own| file(own));
    files
}

/// Sorts each run of one kind by name. Items whose order has a meaning, such as phases, keep that
/// order.
pub fn sort_by_symbol<T>(project: &Project, things: &mut [T], symbol: impl Fn(&T) -> &Symbol) {
    for same_kind in things.chunk_by_mut(|one, other| symbol(one).kind == symbol(other).kind) {
        same_kind.sort_by_cached_key(|thing| {
            let (thing, holder) = (symbol(thing), project.declaring_file(symbol(thing)));
            let own_name = || Some(name(&project.name_of(thing)));
            match thing.kind {
                Kind::Actor | Kind::Variable => (None, own_name()),
                Kind::Marker | Kind::Door | Kind::Light | Kind::Region => {
                    (holder.map(file), own_name())
                }
                _ => (holder.map(file), None),
            }
        });
    }
}

/// The result of [`Scope::candidates`], sorted.
pub fn candidates(scope: &Scope<'_>, kinds: &[Kind]) -> Vec<(String, Symbol)> {
    let mut candidates = scope.candidates(kinds);
    sort_by_symbol(scope.project(), &mut candidates, |(_, symbol)| symbol);
    candidates
}

pub fn symbols(project: &Project, kind: Kind) -> Vec<Symbol> {
    let mut symbols = project.symbols(kind, None);
    sort_by_symbol(project, &mut symbols, |symbol| symbol);
    symbols
}
