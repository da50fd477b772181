//! Finds the files with errors that a run needs. A run goes on without such a file, so its result
//! cannot be trusted.

use std::collections::{BTreeSet, HashMap, VecDeque};

use super::{Project, ProjectFile};
use crate::definitions::Quest;
use crate::{FileKind, FilePath};

impl ProjectFile {
    pub fn has_errors(&self) -> bool {
        self.errors().next().is_some()
    }

    /// Whether the file is part of every run, even of a run that never names it.
    pub fn is_in_every_run(&self) -> bool {
        match self.path().kind() {
            FileKind::Project | FileKind::Map | FileKind::Character | FileKind::Story => true,
            FileKind::Quest => self
                .definition::<Quest>()
                .map_or_else(|| self.mentions(Quest::STARTS_RUNNING), |quest| quest.starts_running),
            FileKind::Scene | FileKind::Cutscene | FileKind::Take | FileKind::Script => false,
            FileKind::Translation | FileKind::Audio | FileKind::Image => false,
        }
    }
}

/// The files with errors, by the files whose runs need them.
#[derive(Debug, Default)]
pub struct BrokenFiles {
    in_every_run: Vec<FilePath>,
    others: Vec<FilePath>,
    /// For each file that refers to one with errors, however indirectly, the nearest of those.
    nearest: HashMap<FilePath, FilePath>,
}

impl BrokenFiles {
    pub fn of(project: &Project) -> Self {
        let broken = project.files().filter(|file| file.has_errors());
        let (shared, others): (Vec<_>, Vec<_>) = broken.partition(|file| file.is_in_every_run());
        let in_every_run = shared.into_iter().map(|file| file.path().clone()).collect();
        let mut users = HashMap::<_, Vec<_>>::new();
        for file in project.files().filter(|_| !others.is_empty()) {
            for holder in file.uses().iter().filter_map(|used| project.declaring_file(&used.symbol))
            {
                users.entry(holder.path()).or_default().push(file.path());
            }
        }
        let mut nearest = HashMap::new();
        let mut open = VecDeque::from_iter(others.iter().map(|file| (file.path(), file.path())));
        while let Some((file, cause)) = open.pop_front() {
            nearest.entry(file.clone()).or_insert_with(|| cause.clone());
            open.extend(users.remove(file).into_iter().flatten().map(|user| (user, cause)));
        }
        let others = others.into_iter().map(|file| file.path().clone()).collect();
        Self { in_every_run, others, nearest }
    }

    /// The files with errors that a run of `file` needed: those in every run, the nearest that `file`
    /// refers to, and those that the run's `errors` blame.
    pub fn needed_by(&self, file: &FilePath, errors: &[&str]) -> BTreeSet<&FilePath> {
        let is_blamed = |path: &&FilePath| {
            errors.iter().any(|error| {
                error.contains(&format!("{} `{}` has errors", path.kind().noun(), path.id()))
            })
        };
        let blamed = self.others.iter().filter(is_blamed);
        self.in_every_run.iter().chain(self.nearest.get(file)).chain(blamed).collect()
    }
}
