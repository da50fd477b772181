//! Scans the project's folder in the background for what other programs have changed.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::Poll;

use egui::Context;
use greenroom_director::cutscene::ScriptProblem;
use greenroom_files::{FolderScan, Watcher};
use greenroom_model::document::{Document, Position, Span};
use greenroom_model::{
    Content, Fault, FileKind, FilePath, History, HistorySnapshot, ProblemCode, Project, Reload,
};

use crate::editor::job::Job;
use crate::editor::state::project_store::ProjectStore;

/// Starts a scan of the folder whenever one is due. A scan reads, merges and checks the files.
#[derive(Default)]
pub struct DiskWatcher {
    watcher: Option<Arc<Watcher>>,
    /// The folder as of the last reload.
    last_scan: Arc<FolderScan>,
    needs_full_scan: bool,
    /// Whether the system has reported a change since the last scan began.
    has_events: Arc<AtomicBool>,
    scan: Option<Job<(FolderScan, Reload)>>,
    /// The project as of the last reload.
    reloaded: Option<HistorySnapshot>,
}

impl DiskWatcher {
    /// Files that are as in `last_scan` are not read again.
    pub fn new(last_scan: FolderScan) -> Self {
        Self { last_scan: last_scan.into(), needs_full_scan: true, ..Self::default() }
    }

    pub fn rescan(&mut self) {
        self.needs_full_scan = true;
    }

    /// Whether every known change on disk has been scanned.
    pub fn is_up_to_date(&self) -> bool {
        self.scan.is_none() && !self.needs_full_scan && !self.has_events.load(Ordering::Relaxed)
    }

    pub fn take_finished_scan(&mut self) -> Option<(FolderScan, Reload)> {
        match Job::finish(&mut self.scan) {
            Poll::Ready(outcome) => outcome,
            Poll::Pending => None,
        }
    }

    /// Records that the outcome of a scan is now part of the project.
    pub fn mark_reloaded(&mut self, scan: FolderScan, history: &History) {
        (self.last_scan, self.reloaded) = (scan.into(), Some(history.snapshot()));
    }

    pub fn start_scan_if_due(&mut self, ctx: &Context, store: &ProjectStore) {
        let (Some(folder), None) = (&store.folder, &self.scan) else { return };
        let snapshot = store.history.snapshot();
        // An edit may end a conflict, or change what it is about.
        let is_outdated = !store.history.held().is_empty()
            && !self.reloaded.as_ref().is_some_and(|then| then.is_same(&snapshot));
        let is_full = std::mem::take(&mut self.needs_full_scan) || is_outdated;
        if !self.has_events.swap(false, Ordering::Relaxed) && !is_full {
            return;
        }
        let watcher = self.watcher.get_or_insert_with(|| {
            let (has_events, ctx) = (self.has_events.clone(), ctx.clone());
            Arc::new(Watcher::new(folder.clone(), move || {
                has_events.store(true, Ordering::Relaxed);
                ctx.request_repaint();
            }))
        });
        let (watcher, last_scan) = (watcher.clone(), self.last_scan.clone());
        let scan = if is_full { Watcher::rescan_all } else { Watcher::rescan_changed };
        self.scan = Some(Job::start(ctx, move |_| {
            Some(scan(&watcher, &last_scan, &snapshot, script_fault))
        }));
    }
}

/// The syntax error of a camera script, which the model cannot find.
pub fn script_fault(file: &FilePath, document: &Document) -> Option<Fault> {
    if file.kind() != FileKind::Script {
        return None;
    }
    let alone = Project::new([(file.clone(), Content::Text(document.clone()))]).ok()?;
    let ScriptProblem { line, message, .. } = ScriptProblem::on_loading(&alone, file.id())?;
    let start = Position { line, column: 1 }.offset(document.text());
    Some(Fault { code: ProblemCode::Syntax, span: Span::new(start, start), message })
}
