//! Gives the older version the ids of the newer one, since a player cannot see that an id changed.

use greenroom_model::document::merge::old_ids;
use greenroom_model::{Address, FileKind, History, Kind, Project, ProjectFile, Symbol};

pub(super) fn with_ids_of(before: &Project, after: &Project) -> Project {
    let mut history = History::new(before.clone());
    // A rename that is refused stays a difference.
    let rename = |history: &mut History, symbol: &Symbol, new: &str| {
        history.apply("", &history.project().rename(symbol, new).ok()?, None).ok()
    };
    for kind in FileKind::in_folders().filter(|kind| kind.shape().is_some()) {
        let only_in = |own: &Project, other: &Project| {
            Vec::from_iter(
                own.files_of(kind)
                    .filter(|file| other.file_with_id(kind, file.id()).is_none())
                    .cloned(),
            )
        };
        let added = only_in(after, before);
        for gone in only_in(before, after) {
            if let [new] = &Vec::from_iter(added.iter().filter(|new| is_alike(&gone, new)))[..] {
                rename(&mut history, &Symbol::file(kind, gone.id()), new.id());
            }
        }
    }
    for new in after.files() {
        let Some(old) = history.project().file_with_id(new.path().kind(), new.id()).cloned() else {
            continue;
        };
        let texts = old.document().zip(new.document()).filter(|(old, new)| old != new);
        for (id, was) in texts.map(|(old, new)| old_ids(old, new)).unwrap_or_default() {
            if let Some(symbol) = history.project().symbol_at(&Address::item(old.path(), &was)) {
                rename(&mut history, &symbol, &id);
            }
        }
    }
    history.project().clone()
}

/// Whether two files have the same text, or items with the same ids.
fn is_alike(one: &ProjectFile, other: &ProjectFile) -> bool {
    let has_items = Kind::all().any(|kind| one.item_ids(kind).next().is_some());
    one.document() == other.document()
        || (has_items && Kind::all().all(|kind| one.item_ids(kind).eq(other.item_ids(kind))))
}
