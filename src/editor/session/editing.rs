//! Changes the project: applying edits, deleting, the clipboard, undo and redo.

use egui::Context;
use greenroom_model::{Address, FilePath, ProjectFile};
use greenroom_ops as ops;
use greenroom_ops::cutscene::{Ripple, remove_unused_markers};
use greenroom_ops::folders::moved_to;
use greenroom_ops::script::CutLines;
use greenroom_ops::{ChangeSet, Selection};
use greenroom_rehearsal::flow::{FlowGraph, Phases};

use super::Session;
use crate::editor::notice::Notice;
use crate::editor::pane::Pane;

impl Session {
    /// Applies the edits of a gesture.
    pub fn apply_gesture(&mut self, ctx: &Context, change: ChangeSet) {
        if change.is_cancelled {
            return self.keep_for_undo(&change);
        }
        let drag = change.gesture.filter(|_| ctx.input(|input| input.pointer.any_down()));
        // Stray markers stay during a drag or typing, which may yet come back to them.
        let change = match change.gesture {
            Some(_) => change,
            None => remove_unused_markers(self.project(), change),
        };
        if self.apply(change) {
            self.gestures.dragged = drag;
        }
    }

    /// Applies edits as one undo step. Returns whether the project changed.
    pub(super) fn apply(&mut self, change: ChangeSet) -> bool {
        let before = self.project().clone();
        let outcome = self.store.history.apply(&change.name, &change.edits, change.gesture);
        self.notice = outcome
            .err()
            .map(|error| Notice::Refused(format!("{} was not done. {error}", change.name)));
        if let Some(items) = change.select.filter(|_| self.notice.is_none()) {
            if let Some(item) = items.last() {
                self.reveal(item);
            }
            self.workspace.selection = Selection::of(items);
        }
        self.forget_missing();
        !before.is_same(self.project())
    }

    pub(super) fn attempt(&mut self, change: Result<ChangeSet, String>) {
        match change {
            Ok(change) => _ = self.apply(change),
            Err(reason) => self.notice = Some(Notice::Refused(reason)),
        }
    }

    /// The first missing variable of the selected file or else of the current scene, with its file.
    pub(super) fn missing_variable(&self) -> Option<(&ProjectFile, &str)> {
        let paths = [self.workspace.selection.file().cloned(), self.workspace.current_scene()];
        let mut files = paths.iter().flatten().filter_map(|path| self.project().file(path));
        files.find_map(|file| Some((file, ops::variables::first_missing(file)?)))
    }

    pub fn add_missing_variable(&mut self) {
        let Some((file, name)) = self.missing_variable() else { return };
        let done = Notice::Done(format!("Added the variable “{name}”"));
        if self.apply(ops::variables::add_missing(self.project(), file, name)) {
            self.notice = Some(done);
        }
    }

    /// Leaves the project as it is, with the change one Undo away.
    fn keep_for_undo(&mut self, change: &ChangeSet) {
        let before = self.project().clone();
        let outcome = self.store.history.apply(&change.name, &change.edits, None);
        if outcome.is_ok() && !before.is_same(self.project()) {
            self.store.history.cancel_last("Cancel typing");
            self.notice = Some(Notice::cancelled());
        }
    }

    fn deletion(&self, items: &[Address]) -> Result<ChangeSet, String> {
        let ripple = items.first().map_or(Ripple::Off, |item| self.cutscenes.ripple(&item.file));
        ops::delete(self.project(), items, ripple)
    }

    /// Deletes items. Unlike a cut, this also removes the markers that only the deleted clips used.
    pub fn delete(&mut self, items: &[Address]) {
        if items.is_empty() {
            return;
        }
        let change = self.deletion(items);
        self.attempt(change.map(|own| remove_unused_markers(self.project(), own)));
    }

    pub fn copy(&mut self, ctx: &Context) {
        self.set_clipboard(ctx, ops::copy(self.project(), self.workspace.selection.items()));
    }

    /// Copies the selection for a cut. [`finish_cut`](Self::finish_cut) or a deletion then removes
    /// it.
    pub fn begin_cut(&mut self, ctx: &Context) {
        self.set_clipboard(ctx, ops::cut(self.project(), self.workspace.selection.items()));
    }

    pub fn finish_cut(&mut self, items: &[Address]) {
        let name = ops::undo_step_name("Cut", self.project(), items);
        self.attempt(self.deletion(items).map(|change| ChangeSet { name, ..change }));
    }

    fn set_clipboard(&mut self, ctx: &Context, text: String) {
        let file = self
            .workspace
            .selection
            .items()
            .first()
            .and_then(|item| self.project().file(&item.file));
        self.copied = file.map(|file| (text.clone(), file.clone()));
        ctx.copy_text(text);
    }

    /// `cut_lines` are the lines that were cut or copied in the Script view.
    pub fn paste(&mut self, text: &str, cut_lines: &CutLines) {
        let copied = self.copied.as_ref().filter(|(own, _)| own.lines().eq(text.lines()));
        let source = ops::PasteSource { cards_from: copied.map(|(_, file)| file), rows: cut_lines };
        let pasted =
            ops::paste(self.project(), &self.workspace.selection, text, &source, self.id_suffixes);
        self.attempt(pasted.and_then(|change| self.place_new_clips(change, &[])));
    }

    pub fn duplicate(&mut self) {
        let items = self.workspace.selection.items();
        let copies = ops::duplicate(self.project(), items, self.id_suffixes);
        self.attempt(copies.and_then(|change| self.place_new_clips(change, items)));
    }

    pub fn undo(&mut self) {
        self.undo_or_redo(true);
    }

    pub fn redo(&mut self) {
        self.undo_or_redo(false);
    }

    fn undo_or_redo(&mut self, is_undo: bool) {
        let (verb, name) = if is_undo {
            ("Undone", self.store.history.undo_name())
        } else {
            ("Redone", self.store.history.redo_name())
        };
        self.notice = name.map(|name| Notice::Done(format!("{verb}: {name}")));
        let before = self.project().clone();
        if let Some(subject) =
            if is_undo { self.store.history.undo() } else { self.store.history.redo() }
            // A move between folders opens no view.
            && [&before, self.project()].iter().all(|own| moved_to(own, &subject.file).is_none())
        {
            // A file whose id was changed is shown under the one that it has now.
            let is_back = |file: &&FilePath| {
                before.file(file).is_none() && file.kind() == subject.file.kind()
            };
            let renamed =
                self.project().files().map(|file| file.path()).find(is_back).map(Address::root);
            let is_gone = self.project().file(&subject.file).is_none();
            let subject = renamed.filter(|_| is_gone).unwrap_or(subject);
            let graph = self.graph_in_use_that_shows(&subject);
            self.reveal(&subject);
            graph.into_iter().for_each(|pane| self.workspace.dock.show(pane));
        }
        self.forget_missing();
    }

    /// The quest's flow graph that the user is in, if it has a node for a value.
    fn graph_in_use_that_shows(&self, address: &Address) -> Option<Pane> {
        let Pane::File(quest) = self.workspace.current_pane()? else { return None };
        let graph = FlowGraph::of(self.project(), &quest, Phases::default())?;
        graph.node_around(self.project(), address).map(|_| Pane::File(quest))
    }
}
