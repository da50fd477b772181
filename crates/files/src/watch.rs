//! Watches a project's folder, and works out what a change means for an open project.
//!
//! An event only says where to look, and the content shows what has changed. So a repeated event
//! does no harm, the next full scan makes up for a lost event, and the program's own saves count as
//! no change.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use greenroom_model::{DiskContents, ExtraCheck, FileKind, HistorySnapshot, Reload};
use notify_debouncer_full::file_id::{FileId, get_file_id};
use notify_debouncer_full::notify::{self, EventKindMask, RecommendedWatcher, RecursiveMode};
use notify_debouncer_full::{Config, DebounceEventResult, Debouncer, NoCache, new_debouncer_opt};

use crate::{Folder, FolderScan};

/// The events of one save arrive within this time.
const DEBOUNCE: Duration = Duration::from_millis(40);
/// A file that is missing or broken may be in the middle of being saved, and is given this long.
const GRACE: Duration = Duration::from_millis(100);
const POLLING: Duration = Duration::from_millis(250);

type Wake = Arc<dyn Fn() + Send + Sync>;
/// The paths that events have named since the last scan, or `None` if anything may have changed.
type ChangedPaths = Arc<Mutex<Option<BTreeSet<PathBuf>>>>;

/// Watches a project's folder for changes that other programs make.
pub struct Watcher {
    folder: Folder,
    wake: Wake,
    changed: ChangedPaths,
    mode: Mutex<WatchMode>,
}

/// How the watcher learns of changes.
enum WatchMode {
    NotYet,
    EventWatcher(Box<EventWatcher>),
    /// The system has no watches left. The thread that polls ends when this is dropped.
    Polling(#[expect(dead_code, reason = "it is only held")] Arc<()>),
}

/// The system's file events. Folders are watched rather than files, since editors save by renaming.
/// Each folder is watched separately, since a project may share its folder with a repository or a
/// whole game. Windows has one watch for the whole project instead, because a watch there keeps its
/// folder open, and no folder above an open one can be renamed.
struct EventWatcher {
    debouncer: Debouncer<RecommendedWatcher, NoCache>,
    watched: BTreeMap<PathBuf, FileId>,
    /// The folders whose events matter, when one watch covers the whole project.
    wanted: Arc<Mutex<BTreeSet<PathBuf>>>,
}

impl Watcher {
    /// Creates a watcher. After the first [`rescan_all`](Self::rescan_all), another thread calls
    /// `wake` whenever a rescan is due.
    pub fn new(folder: Folder, wake: impl Fn() + Send + Sync + 'static) -> Self {
        Self {
            folder,
            wake: Arc::new(wake),
            changed: ChangedPaths::default(),
            mode: WatchMode::NotYet.into(),
        }
    }

    /// Scans the whole folder, and works out what is different on disk. This is slow, so call it on
    /// a background thread.
    pub fn rescan_all(
        &self,
        last: &FolderScan,
        snapshot: &HistorySnapshot,
        inspect: ExtraCheck,
    ) -> (FolderScan, Reload) {
        self.compare(last, self.scan(last), snapshot, inspect)
    }

    /// Like [`rescan_all`](Self::rescan_all), but reads only the paths that events have named, if
    /// that is enough. `last` must be the result of the previous rescan.
    pub fn rescan_changed(
        &self,
        last: &FolderScan,
        snapshot: &HistorySnapshot,
        inspect: ExtraCheck,
    ) -> (FolderScan, Reload) {
        let paths = self.take_changed_paths().filter(|paths| !paths.is_empty());
        let scan = paths.and_then(|paths| self.folder.rescan_paths(last, &paths));
        self.compare(last, scan.unwrap_or_else(|| self.scan(last)), snapshot, inspect)
    }

    fn take_changed_paths(&self) -> Option<BTreeSet<PathBuf>> {
        self.changed.lock().unwrap_or_else(PoisonError::into_inner).replace(BTreeSet::new())
    }

    fn compare(
        &self,
        last: &FolderScan,
        scan: FolderScan,
        snapshot: &HistorySnapshot,
        inspect: ExtraCheck,
    ) -> (FolderScan, Reload) {
        let compare = |scan: FolderScan| {
            let found = DiskContents {
                contents: scan.contents(),
                replaced_assets: scan.assets_replaced_since(last),
            };
            (scan, snapshot.reload(&found, inspect))
        };
        let (scan, reload) = compare(scan);
        if !reload.may_be_mid_save() {
            return (scan, reload);
        }
        std::thread::sleep(GRACE);
        compare(self.scan(&scan))
    }

    /// Scans and watches the folders. A folder may change between being read and being watched, so
    /// a new folder is read again.
    fn scan(&self, last: &FolderScan) -> FolderScan {
        self.take_changed_paths();
        let mut scan = self.folder.scan(last);
        while self.watch_folders(&scan.folders) {
            scan = self.folder.scan(&scan);
        }
        scan
    }

    /// Watches the folders, and returns whether any of them was not watched before.
    fn watch_folders(&self, folders: &BTreeSet<PathBuf>) -> bool {
        let mut mode = self.mode.lock().unwrap_or_else(PoisonError::into_inner);
        let found_new = match &mut *mode {
            WatchMode::NotYet => EventWatcher::start(self).map(|events| {
                *mode = WatchMode::EventWatcher(events.into());
                true
            }),
            WatchMode::EventWatcher(events) if cfg!(windows) => {
                events.watch_tree(&self.folder.root, folders)
            }
            WatchMode::EventWatcher(events) => {
                events.watch_folders(folders, RecursiveMode::NonRecursive)
            }
            WatchMode::Polling(_) => Ok(false),
        };
        found_new.unwrap_or_else(|_| {
            *mode = WatchMode::Polling(poll(self.folder.clone(), self.wake.clone()));
            *self.changed.lock().unwrap_or_else(PoisonError::into_inner) = None;
            true
        })
    }
}

impl EventWatcher {
    fn start(watcher: &Watcher) -> notify::Result<Self> {
        // Read events are left out, or each scan would cause another.
        let options = notify::Config::default().with_event_kinds(EventKindMask::CORE);
        let config = Config::default().with_timeout(DEBOUNCE).with_notify_config(options);
        let (root, wake, changed) =
            (watcher.folder.root.clone(), watcher.wake.clone(), watcher.changed.clone());
        let wanted = Arc::new(Mutex::new(BTreeSet::<PathBuf>::new()));
        let folders = wanted.clone();
        let is_wanted = move |path: &PathBuf| {
            let folders = folders.lock().unwrap_or_else(PoisonError::into_inner);
            !cfg!(windows) || path.ancestors().take(2).any(|folder| folders.contains(folder))
        };
        let on_events = move |events: DebounceEventResult| {
            let events = events.ok().filter(|events| !events.iter().any(|own| own.need_rescan()));
            let paths = events.map(|events| {
                let paths = events.into_iter().flat_map(|event| event.event.paths);
                Vec::from_iter(paths.filter(|path| is_wanted(path) && !is_foreign(&root, path)))
            });
            if paths.as_ref().is_some_and(Vec::is_empty) {
                return;
            }
            let mut changed = changed.lock().unwrap_or_else(PoisonError::into_inner);
            match (changed.as_mut(), paths) {
                (Some(changed), Some(paths)) => changed.extend(paths),
                _ => *changed = None,
            }
            drop(changed);
            wake();
        };
        Ok(Self {
            debouncer: new_debouncer_opt(config, on_events, NoCache)?,
            watched: BTreeMap::new(),
            wanted,
        })
    }

    /// Watches `root` with all that is in it, and passes on only the events of `folders`.
    fn watch_tree(&mut self, root: &Path, folders: &BTreeSet<PathBuf>) -> notify::Result<bool> {
        let mut wanted = self.wanted.lock().unwrap_or_else(PoisonError::into_inner);
        let has_new = !folders.is_subset(&wanted);
        wanted.clone_from(folders);
        drop(wanted);
        Ok(self.watch_folders(&[root.to_owned()].into(), RecursiveMode::Recursive)? || has_new)
    }

    fn watch_folders(
        &mut self,
        folders: &BTreeSet<PathBuf>,
        mode: RecursiveMode,
    ) -> notify::Result<bool> {
        // A watch ends when its folder is deleted, and follows the folder when it is moved.
        let live = self.debouncer.watched_paths()?.into_iter().map(|watch| watch.path);
        let live = BTreeSet::from_iter(live);
        self.watched.retain(|path, id| {
            let is_there = get_file_id(path).is_ok_and(|present| present == *id);
            let holds = is_there && live.contains(path) && folders.contains(path);
            if !holds {
                let _ = self.debouncer.unwatch(path);
            }
            holds
        });
        let known = self.watched.len();
        for path in folders {
            let is_new = !self.watched.contains_key(path);
            let Some(id) = is_new.then(|| get_file_id(path).ok()).flatten() else { continue };
            match self.debouncer.watch(path, mode) {
                Ok(()) => _ = self.watched.insert(path.clone(), id),
                // A folder that has just gone, or that may not be read, needs no watch.
                Err(_) if path.read_dir().is_err() => {}
                Err(error) => return Err(error),
            }
        }
        Ok(self.watched.len() > known)
    }
}

/// Whether a path is an unrelated file beside the project file, such as a game's log.
fn is_foreign(root: &Path, path: &Path) -> bool {
    let is_ours = |end: &std::ffi::OsStr| {
        let mut extensions = FileKind::ALL.iter().filter_map(|kind| kind.format().extension());
        extensions.any(|ours| end.eq_ignore_ascii_case(ours))
    };
    path.parent() == Some(root) && path.is_file() && !path.extension().is_some_and(is_ours)
}

fn poll(folder: Folder, wake: Wake) -> Arc<()> {
    let stamps = move || folder.listing().files;
    let (owner, mut last) = (Arc::new(()), stamps());
    let wanted = Arc::downgrade(&owner);
    std::thread::spawn(move || {
        while wanted.strong_count() > 0 {
            std::thread::sleep(POLLING);
            if std::mem::replace(&mut last, stamps()) != last {
                wake();
            }
        }
    });
    owner
}

#[cfg(test)]
mod tests {
    use super::*;

    /// No test can use up the system's watches, so this test calls `poll` directly.
    #[test]
    fn polling_tells_of_a_change_and_ends_with_its_owner() {
        let home = tempfile::tempdir().unwrap();
        let (folder, (wake, wakes)) =
            (Folder::create(home.path()).unwrap(), std::sync::mpsc::channel());
        let owner = poll(folder, Arc::new(move || _ = wake.send(())));
        std::fs::write(home.path().join("greenroom.ron"), "").unwrap();
        wakes.recv_timeout(Duration::from_secs(60)).unwrap();
        drop(owner);
        assert!(wakes.iter().count() <= 1);
    }
}
