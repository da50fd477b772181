//! Makes the first cut of the current scene, or shows it in the Viewer without saving it.

use std::task::Poll;

use egui::Context;
use greenroom_model::{Address, FilePath};
use greenroom_ops::ChangeSet;
use greenroom_rehearsal::FirstCut;

use super::Session;
use crate::editor::job::Job;
use crate::editor::notice::Notice;
use crate::editor::pane::Pane;
use crate::editor::state::cutscene_player::{CutscenePlayer, FilmedScene};

fn refusal(cause: &str) -> Notice {
    Notice::Refused(format!("There is no first cut: {cause}."))
}

impl Session {
    pub fn make_first_cut(&mut self, ctx: &Context) {
        if let Some(scene) = self.workspace.current_scene() {
            self.film(ctx, scene);
        }
    }

    fn film(&mut self, ctx: &Context, scene: FilePath) {
        let project = self.project().clone();
        self.notice = Some(Notice::Done("Filming the scene…".to_owned()));
        self.cutscenes.filming = Some(Job::start(ctx, move |_| {
            Some(FilmedScene { cut: FirstCut::of(&project, scene.id()), project, scene })
        }));
    }

    /// Adds a first cut that is ready. If the project has changed meanwhile, the cut is made again.
    pub(super) fn finish_first_cut(&mut self, ctx: &Context) {
        let Poll::Ready(Some(filmed)) = Job::finish(&mut self.cutscenes.filming) else { return };
        match filmed.cut {
            _ if !filmed.project.is_same(self.project()) => self.film(ctx, filmed.scene),
            Ok(FirstCut { file, edits, .. }) => {
                self.end_run();
                self.cutscenes.watched = None;
                let change = ChangeSet::new("Make a first cut", edits);
                self.apply(change.selecting(vec![Address::root(&file)]));
            }
            Err(error) => self.notice = Some(refusal(&error.to_string())),
        }
    }

    pub fn watch_first_cut(&mut self) {
        let Some(scene) = self.workspace.current_scene() else { return };
        self.end_run();
        self.workspace.dock.show(Pane::File(scene.clone()));
        self.workspace.dock.show_with(Pane::Viewer, &Pane::File(scene.clone()));
        self.cutscenes.players.insert(scene.clone(), CutscenePlayer::playing());
        (self.cutscenes.watched, self.notice) = (Some(scene), None);
    }

    /// The watching ends when a run begins, or when the Viewer or the scene goes out of sight.
    pub(super) fn end_watching_if_over(&mut self) {
        let (Some(scene), dock) = (&self.cutscenes.watched, &self.workspace.dock) else { return };
        let failure = self.cutscenes.player(scene).and_then(CutscenePlayer::failure).map(refusal);
        let is_in_sight = dock.is_in_front(&Pane::Viewer)
            && (dock.has_view_alone() || self.workspace.current_scene().as_ref() == Some(scene));
        if failure.is_some() || !is_in_sight || self.transport.playback.is_some() {
            self.cutscenes.players.remove(scene);
            self.cutscenes.watched = None;
            self.notice = failure.or(self.notice.take());
        }
    }
}
