//! What background jobs work out about the project.

use egui::Context;
use greenroom_model::{Problem, Project, translation_problems};
use greenroom_rehearsal::{camera_script_problems, shot_problems_with};

use crate::editor::job::Derived;
use crate::editor::preferences::TimeUnit;
use crate::editor::state::changes::Changes;
use crate::editor::state::project_store::ProjectStore;
use crate::editor::state::rehearsals::Rehearsals;
use crate::editor::state::request::Work;
use crate::editor::state::routes::Routes;
use crate::editor::state::take_statuses::TakeStatuses;

/// The results of background jobs. Each may be an edit or two behind the project.
#[derive(Default)]
pub struct Analyses {
    pub changes: Changes,
    pub rehearsals: Rehearsals,
    pub routes: Routes,
    pub take_statuses: TakeStatuses,
    problems: Derived<Vec<Problem>>,
    /// The unit of the times in those problems.
    time_unit: TimeUnit,
}

impl Analyses {
    /// The problems of camera scripts, shots and translations, which take more than their own file to
    /// find.
    pub fn problems(&self) -> &[Problem] {
        self.problems.get().map_or(&[], Vec::as_slice)
    }

    pub fn update(&mut self, ctx: &Context, store: &ProjectStore) {
        let project = store.project();
        self.changes.update(ctx, project, store.folder.as_ref());
        self.take_statuses.update(ctx, project);
        self.rehearsals.update(project);
        self.routes.update();
        let unit = TimeUnit::of(ctx);
        if std::mem::replace(&mut self.time_unit, unit) != unit {
            self.problems.ask_again();
        }
        self.problems.update(ctx, project, || {
            move |project: &Project| {
                let shots = shot_problems_with(project, &|time| unit.text(time));
                Some(
                    [camera_script_problems(project), shots, translation_problems(project)]
                        .concat(),
                )
            }
        });
    }

    pub fn cancel(&mut self, work: &Work) {
        match work {
            Work::Rehearsal(_) => self.rehearsals.job = None,
            Work::Routes { .. } => self.routes.cancel(),
            Work::Comparison => self.changes.behaviour.job = None,
        }
    }
}
