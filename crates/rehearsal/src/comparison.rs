//! The behaviour diff: plays every take and scene in two versions of a project, and tells where
//! they first part and what follows.

mod consequences;
mod performance;
mod renaming;

use std::collections::BTreeSet;
use std::fmt;

use greenroom_model::units::Ticks;
use greenroom_model::{FileKind, Kind, Project, Symbol};
use rayon::prelude::*;

use crate::progress::Meter;
use crate::{Progress, Why};
use performance::{Performance, Version};

/// A scene or a take that plays differently.
#[derive(Clone, Debug, PartialEq)]
pub struct Divergence {
    pub subject: Symbol,
    pub name: String,
    /// `None` if no event shows it, as when only one version has the scene.
    pub parting: Option<Parting>,
    /// Such as `Pays is now skipped` and `the scene is 3.1 s shorter`.
    pub consequences: Vec<Why>,
}

/// The first moment at which two runs differ, and the next thing that happens in each.
#[derive(Clone, Debug, PartialEq)]
pub struct Parting {
    pub at: Ticks,
    pub before: String,
    pub after: String,
}

impl Divergence {
    /// The consequences, as one sentence.
    pub fn summary(&self) -> String {
        self.consequences.iter().map(|why| why.text.as_str()).collect::<Vec<_>>().join("; ")
    }
}

impl fmt::Display for Divergence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parting = self.parting.iter().map(|Parting { at, before, after }| {
            let sides = [Why::new("before").figure(before), Why::new("after").figure(after)];
            Why::new(format!("They first part at {at}")).because(sides)
        });
        Why::new(self.subject.to_string()).figure(self.summary()).because(parting).fmt(f)
    }
}

/// Scenes first and then takes, each in the order of their ids. It works on all threads of rayon's
/// current pool, and `None` means that it was cancelled.
pub fn compare(
    before: &Project,
    after: &Project,
    progress: Progress<'_>,
) -> Option<Vec<Divergence>> {
    let before = &renaming::with_the_ids_of(before, after);
    let (meter, versions) = (Meter::new(progress), [before, after]);
    let of_kind = |kind| {
        versions.into_iter().flat_map(move |project| project.symbols(Kind::File(kind), None))
    };
    let subjects: BTreeSet<_> = of_kind(FileKind::Scene).chain(of_kind(FileKind::Take)).collect();
    let share = 1.0 / subjects.len() as f64;
    let (old, new) = (Version::new(before, after), Version::new(after, before));
    let one = |subject: Symbol| {
        let played =
            [Performance::of(&subject, &old, &meter)?, Performance::of(&subject, &new, &meter)?];
        meter.add(share)?;
        let name = if after.declares(&subject) { after } else { before }.name_of(&subject);
        let alone = |text: String| (None, vec![Why::new(text).link(after.address_of(&subject))]);
        let (parting, consequences) = match played {
            [Ok(old), Ok(new)] => {
                let parting = old.parting(&new);
                let consequences = consequences::of(&subject, &old, &new, parting.is_some());
                (parting, consequences)
            }
            [Err(_), Err(_)] => (None, Vec::new()),
            [Ok(_), Err(_)] if !after.declares(&subject) => alone("it is gone".to_owned()),
            [Err(_), Ok(_)] if !before.declares(&subject) => alone("it is new".to_owned()),
            [Ok(_), Err(error)] => alone(format!("it can no longer be played: {error}")),
            [Err(_), Ok(_)] => alone("it can now be played".to_owned()),
        };
        Some((!consequences.is_empty()).then_some(Divergence {
            subject,
            name,
            parting,
            consequences,
        }))
    };
    let all: Vec<_> = Vec::from_iter(subjects).into_par_iter().map(one).collect::<Option<_>>()?;
    Some(all.into_iter().flatten().collect())
}
