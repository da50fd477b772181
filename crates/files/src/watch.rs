//! Hears of changes in a project's folder, and finds out what they mean for an open project.
//!
//! An event only says where to look. What has changed is told by content, so a doubled event does
//! no harm, a lost one is made up for by the next whole look, and the program's own saves are no
//! change at all.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use greenroom_model::{Baseline, Found, Inspection, Reload};
use notify_debouncer_full::file_id::{FileId, get_file_id};
use notify_debouncer_full::notify::{self, EventKindMask, RecommendedWatcher, RecursiveMode};
use notify_debouncer_full::{Config, DebounceEventResult, Debouncer, NoCache, new_debouncer_opt};

use crate::{Folder, FolderScan};

/// The events of one save arrive within this.
const QUIET: Duration = Duration::from_millis(40);
/// A file that is missing or broken may be in the middle of being saved, and is given this long.
const GRACE: Duration = Duration::from_millis(100);
const POLLING: Duration = Duration::from_millis(250);

type Wake = Arc<dyn Fn() + Send + Sync>;
/// The paths that events have named since the last look, or `None` if anything may have changed.
type Heard = Arc<Mutex<Option<BTreeSet<PathBuf>>>>;

pub struct Watcher {
    folder: Folder,
    wake: Wake,
    heard: Heard,
    means: Mutex<Means>,
}

enum Means {
    NotYet,
    Events(Box<Events>),
    /// The system has no watches left. The thread that polls ends when this is dropped.
    Polling(#[expect(dead_code, reason = "it is only held")] Arc<()>),
}

/// Folders are watched, since editors save by rename; and one by one, since a project may share
/// its folder with a repository or a whole game.
struct Events {
    debouncer: Debouncer<RecommendedWatcher, NoCache>,
    watched: BTreeMap<PathBuf, FileId>,
}

impl Watcher {
    /// From the first [`rescan_all`](Self::look) on, another thread calls `wake` when one is due again.
    pub fn new(folder: Folder, wake: impl Fn() + Send + Sync + 'static) -> Self {
        Self { folder, wake: Arc::new(wake), heard: Heard::default(), means: Means::NotYet.into() }
    }

    /// Works out what is different on disk. It takes a while, so it is for a thread of its own.
    pub fn rescan_all(
        &self,
        last: &FolderScan,
        baseline: &Baseline,
        inspect: Inspection,
    ) -> (FolderScan, Reload) {
        self.compare(last, self.scan(last), baseline, inspect)
    }

    /// Like [`rescan_all`](Self::look), but only where events have pointed, if that is enough. `last`
    /// must be what the look or glance before this one gave.
    pub fn rescan_changed(
        &self,
        last: &FolderScan,
        baseline: &Baseline,
        inspect: Inspection,
    ) -> (FolderScan, Reload) {
        let paths = self.take_heard().filter(|paths| !paths.is_empty());
        let scan = paths.and_then(|paths| self.folder.rescan_paths(last, &paths));
        self.compare(last, scan.unwrap_or_else(|| self.scan(last)), baseline, inspect)
    }

    fn take_heard(&self) -> Option<BTreeSet<PathBuf>> {
        self.heard.lock().unwrap_or_else(PoisonError::into_inner).replace(BTreeSet::new())
    }

    fn compare(
        &self,
        last: &FolderScan,
        scan: FolderScan,
        baseline: &Baseline,
        inspect: Inspection,
    ) -> (FolderScan, Reload) {
        let compare = |scan: FolderScan| {
            let found = Found {
                contents: scan.contents(),
                replaced_assets: scan.assets_replaced_since(last),
            };
            (scan, baseline.reload(&found, inspect))
        };
        let (scan, reload) = compare(scan);
        if !reload.may_be_premature() {
            return (scan, reload);
        }
        std::thread::sleep(GRACE);
        compare(self.scan(&scan))
    }

    /// A folder may change between being read and being watched, so a new one is read again.
    fn scan(&self, last: &FolderScan) -> FolderScan {
        self.take_heard();
        let mut scan = self.folder.scan(last);
        while self.cover(&scan.folders) {
            scan = self.folder.scan(&scan);
        }
        scan
    }

    /// Says whether any of the folders was not watched before.
    fn cover(&self, folders: &BTreeSet<PathBuf>) -> bool {
        let mut means = self.means.lock().unwrap_or_else(PoisonError::into_inner);
        let covered = match &mut *means {
            Means::NotYet => Events::start(self).map(|events| {
                *means = Means::Events(events.into());
                true
            }),
            Means::Events(events) => events.cover(folders),
            Means::Polling(_) => Ok(false),
        };
        covered.unwrap_or_else(|_| {
            *means = Means::Polling(poll(self.folder.clone(), self.wake.clone()));
            *self.heard.lock().unwrap_or_else(PoisonError::into_inner) = None;
            true
        })
    }
}

impl Events {
    fn start(watcher: &Watcher) -> notify::Result<Self> {
        // Reading is left out, or each look would call for another.
        let options = notify::Config::default().with_event_kinds(EventKindMask::CORE);
        let config = Config::default().with_timeout(QUIET).with_notify_config(options);
        let (root, wake, heard) =
            (watcher.folder.root.clone(), watcher.wake.clone(), watcher.heard.clone());
        let hear = move |events: DebounceEventResult| {
            let events = events.ok().filter(|events| !events.iter().any(|own| own.need_rescan()));
            let paths = events.map(|events| {
                let paths = events.into_iter().flat_map(|event| event.event.paths);
                Vec::from_iter(paths.filter(|path| !is_foreign(&root, path)))
            });
            if paths.as_ref().is_some_and(Vec::is_empty) {
                return;
            }
            let mut heard = heard.lock().unwrap_or_else(PoisonError::into_inner);
            match (heard.as_mut(), paths) {
                (Some(heard), Some(paths)) => heard.extend(paths),
                _ => *heard = None,
            }
            drop(heard);
            wake();
        };
        Ok(Self { debouncer: new_debouncer_opt(config, hear, NoCache)?, watched: BTreeMap::new() })
    }

    fn cover(&mut self, folders: &BTreeSet<PathBuf>) -> notify::Result<bool> {
        // A watch ends with its folder, or goes along when that is moved.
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
            match self.debouncer.watch(path, RecursiveMode::NonRecursive) {
                Ok(()) => _ = self.watched.insert(path.clone(), id),
                // One that has just gone, or that may not be read, has nothing to tell.
                Err(_) if path.read_dir().is_err() => {}
                Err(error) => return Err(error),
            }
        }
        Ok(self.watched.len() > known)
    }
}

/// A file beside the project file, such as a game's log, that cannot be one of the project's.
fn is_foreign(root: &Path, path: &Path) -> bool {
    let is_ours = |end: &std::ffi::OsStr| {
        ["ron", "rhai", "csv"].iter().any(|ours| end.eq_ignore_ascii_case(ours))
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

    /// No test can use up the system's watches, so this one starts from within.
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
