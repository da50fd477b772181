//! The behaviour diff. It plays every take and scene in two versions of a project, and reports
//! where they first differ and what follows from that.

mod branches;
mod consequences;
mod playthrough;
mod renaming;

use std::collections::BTreeSet;
use std::fmt;

use greenroom_model::units::Ticks;
use greenroom_model::{FileKind, Kind, Project, Symbol};
use rayon::prelude::*;

use crate::progress::ProgressMeter;
use crate::{Explanation, Progress};
use playthrough::Version;

/// A scene or a take that plays differently.
#[derive(Clone, Debug, PartialEq)]
pub struct BehaviourDifference {
    /// The scene or the take.
    pub subject: Symbol,
    pub name: String,
    /// `None` if no event shows the difference, as when only one version has the scene.
    pub first_difference: Option<FirstDifference>,
    /// Clauses such as `phase “Pays” is now skipped` and `the scene is 3.1 s shorter`.
    pub consequences: Vec<Explanation>,
}

/// The first moment at which two runs differ, and the next thing that happens in each.
#[derive(Clone, Debug, PartialEq)]
pub struct FirstDifference {
    pub at: Ticks,
    pub before: String,
    pub after: String,
}

impl BehaviourDifference {
    /// The consequences, as one sentence.
    pub fn summary(&self) -> String {
        self.consequences.iter().map(|why| why.text.as_str()).collect::<Vec<_>>().join("; ")
    }

    /// The consequences one by one, and then the first difference. Links lead into `project`.
    pub fn explanation(&self, project: &Project) -> Explanation {
        Explanation::new(&self.name)
            .detail(self.subject.kind.noun())
            .link(project.address_of(&self.subject))
            .because(self.consequences.iter().cloned())
            .because(self.first_difference.as_ref().map(FirstDifference::explanation))
    }
}

impl FirstDifference {
    fn explanation(&self) -> Explanation {
        let sides = [format!("Before: {}", self.before), format!("Now: {}", self.after)];
        Explanation::new(format!("The two versions first differ at {}", self.at))
            .because(sides.map(Explanation::new))
    }
}

impl fmt::Display for BehaviourDifference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Explanation::new(self.subject.to_string())
            .detail(self.summary())
            .because(self.first_difference.as_ref().map(FirstDifference::explanation))
            .fmt(f)
    }
}

/// Finds the scenes and then the takes that play differently, each in the order of their ids. The
/// work uses all threads of rayon's current pool. Returns `None` if it is cancelled.
pub fn compare(
    before: &Project,
    after: &Project,
    progress: Progress<'_>,
) -> Option<Vec<BehaviourDifference>> {
    let before = &renaming::with_ids_of(before, after);
    let (meter, versions) = (ProgressMeter::new(progress), [before, after]);
    let of_kind = |kind| {
        versions.into_iter().flat_map(move |project| project.symbols(Kind::File(kind), None))
    };
    let subjects: BTreeSet<_> = of_kind(FileKind::Scene).chain(of_kind(FileKind::Take)).collect();
    let share = 1.0 / subjects.len() as f64;
    let (old, new) = (Version::new(before, after), Version::new(after, before));
    let compare_one = |subject: Symbol| {
        let versions = [&old, &new];
        let played = branches::play_both(&subject, versions, branches::first_picks(), &meter)?;
        let name = if after.declares(&subject) { after } else { before }.name_of(&subject);
        let alone = |rest: &str| {
            let text = format!("the {} {rest}", subject.kind.noun());
            (None, vec![Explanation::new(text).link(after.address_of(&subject))])
        };
        let (first_difference, consequences) = match played {
            [Ok(old), Ok(new)] => branches::compare(&subject, [old, new], versions, &meter)?,
            [Err(_), Err(_)] => (None, Vec::new()),
            [Ok(_), Err(_)] if !after.declares(&subject) => alone("was removed"),
            [Err(_), Ok(_)] if !before.declares(&subject) => alone("is new"),
            [Ok(_), Err(error)] => alone(&format!("can no longer be played: {error}")),
            [Err(_), Ok(_)] => alone("can now be played"),
        };
        meter.add(share)?;
        Some((!consequences.is_empty()).then_some(BehaviourDifference {
            subject,
            name,
            first_difference,
            consequences,
        }))
    };
    let all: Vec<_> =
        Vec::from_iter(subjects).into_par_iter().map(compare_one).collect::<Option<_>>()?;
    Some(all.into_iter().flatten().collect())
}
