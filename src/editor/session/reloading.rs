//! Brings in changes from the disk: reloads, merges and recovered work.

use egui::{Context, Event};
use greenroom_files::{Folder, FolderScan, RecoveryDir};
use greenroom_model::merge::Side;
use greenroom_model::{Address, FileConflicts, FilePath, History, Reload};

use super::Session;
use crate::editor::labels;
use crate::editor::notice::Notice;
use crate::editor::state::disk_watcher::DiskWatcher;

impl Session {
    /// Makes a folder the project's home. Files that are as in `scan` are not read again.
    pub fn set_folder(&mut self, folder: Folder, scan: FolderScan) {
        self.autosave.start_in(RecoveryDir::InProject(folder.clone()));
        self.store.folder = Some(folder);
        self.disk = DiskWatcher::new(scan);
    }

    /// Reloads what has changed on disk, and returns the old and new path of each moved file.
    ///
    /// Before a reload, `commit_typing` may write text that is being typed into the project. If it
    /// returns true, the reload is dropped and the folder is scanned again.
    pub fn sync_with_disk(
        &mut self,
        ctx: &Context,
        commit_typing: impl FnOnce(&Reload, &mut History) -> bool,
    ) -> Vec<[FilePath; 2]> {
        // A network share, for one, may send no events.
        if ctx.input(|input| input.events.contains(&Event::WindowFocused(true))) {
            self.disk.rescan();
        }
        let mut moves = Vec::new();
        // Escape takes a dragged number back by undoing, so no step may come in between.
        if self.gestures.dragged.is_none()
            && let Some((scan, reload)) = self.disk.take_finished_scan()
        {
            if commit_typing(&reload, &mut self.store.history) {
                self.disk.rescan();
            } else {
                moves = self.reload(scan, reload);
            }
            ctx.request_repaint();
        }
        self.disk.start_scan_if_due(ctx, &self.store);
        moves
    }

    /// Makes what a scan has read part of the project. Returns the old and new path of each moved
    /// file.
    fn reload(&mut self, scan: FolderScan, reload: Reload) -> Vec<[FilePath; 2]> {
        let (files, moves) = (reload.files().to_vec(), reload.moves().to_vec());
        let new_paths = Vec::from_iter(
            files.iter().chain(moves.iter().map(|[from, _]| from)).filter_map(|from| {
                Some([from.clone(), reload.destination(from).filter(|to| *to != from)?.clone()])
            }),
        );
        let what = match &files[..] {
            [file] => file.to_string(),
            files => labels::counted(files.len(), "file"),
        };
        if !self.store.history.reload(&format!("Reload {what}"), reload) {
            self.disk.rescan();
            return Vec::new();
        }
        self.disk.mark_reloaded(scan, &self.store.history);
        if files.is_empty() {
            return Vec::new();
        }
        let is_merged = files.iter().any(|file| self.store.history.is_unsaved(file));
        let rest = if is_merged { ", and kept your unsaved changes" } else { "" };
        self.notice = Some(Notice::Done(match &moves[..] {
            [[from, to]] => format!("{from} was moved to {to}, with your unsaved changes"),
            _ => format!("Reloaded {what}{rest}"),
        }));
        for [from, to] in &new_paths {
            self.workspace.dock.follow_move(from, to);
        }
        self.forget_missing();
        new_paths
    }

    /// Merges a file. `sides` says which side to keep of each conflict.
    pub fn resolve_conflicts(&mut self, conflicts: &FileConflicts, sides: &[Side]) {
        let file = &conflicts.file;
        if self
            .store
            .history
            .resolve_conflicts(&format!("Merge {file}"), conflicts, |position| sides[position])
        {
            self.notice = Some(Notice::Done(format!("Merged {file}")));
            self.forget_missing();
        }
        self.disk.rescan();
    }

    /// Merges the work that another window left unsaved. Returns whether it came back.
    pub fn recover_work(&mut self) -> bool {
        let files = match self.autosave.accept_offer(&mut self.store.history) {
            Some(Ok(files)) => files,
            Some(Err(reason)) => {
                self.notice = Some(Notice::Refused(format!("Nothing was recovered: {reason}")));
                return false;
            }
            None => return false,
        };
        if let Some(file) = files.iter().find(|file| self.project().file(file).is_some()) {
            self.reveal(&Address::root(file));
        }
        self.notice = Some(Notice::Done("Your work is recovered, but not saved yet".to_owned()));
        self.forget_missing();
        self.disk.rescan();
        true
    }
}
