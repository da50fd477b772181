//! Follows what other programs change in the project's folder. Reading, merging and checking
//! happen beside the UI thread, which only swaps the outcome in.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::Poll;

use egui::{Context, Event};
use greenroom_files::{Folder, FolderScan, Watcher};
use greenroom_model::document::{Document, Position, Span};
use greenroom_model::merge::Side;
use greenroom_model::{
    Baseline, Clashes, Content, Fault, FileKind, FilePath, Held, ProblemCode, Project, Reload,
};
use greenroom_rehearsal::ScriptProblem;

use super::{Notice, Session};
use crate::editor::job::Job;
use crate::editor::wording;

#[derive(Default)]
pub(super) struct Reloading {
    watcher: Option<Arc<Watcher>>,
    /// The folder as of the last reload.
    scan: Arc<FolderScan>,
    /// The whole folder is to be looked at.
    is_due: bool,
    /// The watcher has heard of something.
    is_woken: Arc<AtomicBool>,
    look: Option<Job<(FolderScan, Reload)>>,
    /// The project as of the last reload.
    reconciled: Option<Baseline>,
}

impl Session {
    /// Makes a folder the project's home. `scan` spares reading its files once more.
    pub fn move_into(&mut self, folder: Folder, scan: FolderScan) {
        self.keep_work_on(greenroom_files::RecoveryDir::InProject(folder.clone()));
        self.folder = Some(folder);
        self.reloading = Reloading { scan: scan.into(), ..Reloading::default() };
        self.look_again();
    }

    pub fn look_again(&mut self) {
        self.reloading.is_due = true;
    }

    /// Whether every change on disk that is known of has been looked at.
    pub fn is_abreast(&self) -> bool {
        let Reloading { look, is_due, is_woken, .. } = &self.reloading;
        look.is_none() && !is_due && !is_woken.load(Ordering::Relaxed)
    }

    pub fn follow_disk(&mut self, ctx: &Context) {
        // A network share, for one, may send no events.
        if ctx.input(|input| input.events.contains(&Event::WindowFocused(true))) {
            self.look_again();
        }
        // Escape takes a dragged number back by undoing, so no step may come in between.
        if self.dragged.is_none()
            && let Poll::Ready(Some((scan, reload))) = Job::finish(&mut self.reloading.look)
        {
            self.take_in(scan, reload);
            ctx.request_repaint();
        }
        let (Some(folder), None) = (&self.folder, &self.reloading.look) else { return };
        let Reloading { watcher, scan, is_due, is_woken, look, reconciled } = &mut self.reloading;
        let baseline = self.history.baseline();
        // An edit may end a clash, or change what it is about.
        let is_outdated = !self.history.held().is_empty()
            && !reconciled.as_ref().is_some_and(|then| then.is_same(&baseline));
        let is_whole = std::mem::take(is_due) || is_outdated;
        if !is_woken.swap(false, Ordering::Relaxed) && !is_whole {
            return;
        }
        let watcher = watcher.get_or_insert_with(|| {
            let (is_woken, ctx) = (is_woken.clone(), ctx.clone());
            Arc::new(Watcher::new(folder.clone(), move || {
                is_woken.store(true, Ordering::Relaxed);
                ctx.request_repaint();
            }))
        });
        let (watcher, scan) = (watcher.clone(), scan.clone());
        let how = if is_whole { Watcher::rescan_all } else { Watcher::rescan_changed };
        *look = Some(Job::start(ctx, move |_| Some(how(&watcher, &scan, &baseline, inspect))));
    }

    fn take_in(&mut self, scan: FolderScan, reload: Reload) {
        // Words whose place is about to go become an unsaved edit, which follows a file or clashes.
        if self.panels.keep_typing_from(&reload, &mut self.history) {
            return self.look_again();
        }
        let (files, moves) = (reload.files().to_vec(), reload.moves().to_vec());
        let new_paths = Vec::from_iter(
            files.iter().chain(moves.iter().map(|[from, _]| from)).filter_map(|from| {
                Some([from.clone(), reload.destination(from).filter(|to| *to != from)?.clone()])
            }),
        );
        let what = match &files[..] {
            [file] => file.to_string(),
            files => wording::counted(files.len(), "file"),
        };
        if !self.history.reload(&format!("Reload {what}"), reload) {
            return self.look_again();
        }
        self.reloading.scan = scan.into();
        self.reloading.reconciled = Some(self.history.baseline());
        if !files.is_empty() {
            let is_merged = files.iter().any(|file| self.history.is_unsaved(file));
            let rest = if is_merged { ", and kept your unsaved changes" } else { "" };
            self.notice = Some(Notice::Done(match &moves[..] {
                [[from, to]] => format!("{from} was moved to {to}, with your unsaved changes"),
                _ => format!("Reloaded {what}{rest}"),
            }));
            for [from, to] in &new_paths {
                self.dock.follow_move(from, to);
                self.panels.follow_move(from, to);
            }
            self.forget_what_is_gone();
        }
    }

    pub fn clashes(&self) -> impl Iterator<Item = &Clashes> {
        self.history.held().values().filter_map(|held| match held {
            Held::Clashing(clashes) => Some(&**clashes),
            Held::Broken(_) => None,
        })
    }

    /// `sides` has one for each clash.
    pub fn settle(&mut self, clashes: &Clashes, sides: &[Side]) {
        let file = &clashes.file;
        if self.history.settle(&format!("Merge {file}"), clashes, |position| sides[position]) {
            self.notice = Some(Notice::Done(format!("Merged {file}")));
            self.forget_what_is_gone();
        }
        self.look_again();
    }
}

/// Whether a camera script compiles, which the model cannot tell.
pub fn inspect(file: &FilePath, document: &Document) -> Option<Fault> {
    if file.kind() != FileKind::Script {
        return None;
    }
    let alone = Project::new([(file.clone(), Content::Text(document.clone()))]).ok()?;
    let ScriptProblem { line, message, .. } = ScriptProblem::on_loading(&alone, file.id())?;
    let start = Position { line, column: 1 }.offset(document.text());
    Some(Fault { code: ProblemCode::Syntax, span: Span::new(start, start), message })
}
