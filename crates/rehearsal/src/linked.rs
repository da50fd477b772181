//! Lets the runs of a project share its linked program and the starting state of its world, which
//! are slow to make in a large project.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use greenroom_director::handles::ActorIx;
use greenroom_director::program::LinkError;
use greenroom_director::{Entry, Program};
use greenroom_model::Project;
use greenroom_model::units::TimeOfDay;
use greenroom_world::{Simulation, StaticWorld, WorldStart};

use crate::Setup;

/// How many starting states are cached. Each may hold every actor.
const MAX_CACHED_STARTS: usize = 32;

/// A project that is linked once for each language in which it is played. Clones share the work.
#[derive(Clone, Debug)]
pub struct LinkedProject {
    project: Project,
    by_language: Arc<Mutex<ByLanguage>>,
}

/// The key `None` is the language in which the project is written.
type ByLanguage = HashMap<Option<String>, Result<LinkedLanguage, LinkError>>;

/// The project, linked in one language.
#[derive(Debug)]
struct LinkedLanguage {
    layout: Arc<StaticWorld>,
    /// The world's starting states, by the minute of the day.
    starts: HashMap<u16, Arc<WorldStart>>,
}

impl LinkedProject {
    pub fn project(&self) -> &Project {
        &self.project
    }

    /// Makes a simulation that has not played its first tick.
    pub(crate) fn start(
        &self,
        setup: &Setup,
        trace: &mut Vec<Entry>,
    ) -> Result<Simulation, LinkError> {
        let (mut layout, start) = self.shared(&setup.options.language, setup.clock)?;
        if let Some(scene) = &setup.options.preview {
            let program = layout.program().previewing(&self.project, scene)?;
            layout = layout.previewing(&self.project, program).into();
        }
        Ok(Simulation::from_start(&start, layout, setup.seed, trace))
    }

    /// A copy that is linked in one language and caches no starting state. A run that shared its
    /// starting state with the cache would have to copy each shrunk actor that it changes.
    pub(crate) fn without_starts(&self, language: &Option<String>) -> Self {
        let known = self.by_language.lock().unwrap_or_else(PoisonError::into_inner);
        let layout = known
            .get(language)
            .and_then(|linked| linked.as_ref().ok())
            .map(|own| own.layout.clone());
        let linked = layout.map(|layout| {
            (language.clone(), Ok(LinkedLanguage { layout, starts: HashMap::new() }))
        });
        Self {
            project: self.project.clone(),
            by_language: Arc::new(Mutex::new(linked.into_iter().collect())),
        }
    }

    /// A copy whose world lacks some actors, when it is played in this set-up's language.
    pub(crate) fn without_actors(
        &self,
        setup: &Setup,
        is_left_out: impl Fn(ActorIx) -> bool,
    ) -> Result<Self, LinkError> {
        let language = &setup.options.language;
        let layout = self.shared(language, setup.clock)?.0.without(is_left_out).into();
        let linked = (language.clone(), Ok(LinkedLanguage { layout, starts: HashMap::new() }));
        Ok(Self {
            project: self.project.clone(),
            by_language: Arc::new(Mutex::new([linked].into())),
        })
    }

    fn shared(
        &self,
        language: &Option<String>,
        clock: TimeOfDay,
    ) -> Result<(Arc<StaticWorld>, Arc<WorldStart>), LinkError> {
        let link = || {
            let program = Program::link(&self.project, language.as_deref())?;
            Ok(LinkedLanguage {
                layout: StaticWorld::new(&self.project, program.into()).into(),
                starts: HashMap::new(),
            })
        };
        let mut known = self.by_language.lock().unwrap_or_else(PoisonError::into_inner);
        let LinkedLanguage { layout, starts } = known
            .entry(language.clone())
            .or_insert_with(link)
            .as_mut()
            .map_err(|error| error.clone())?;
        if starts.len() > MAX_CACHED_STARTS {
            starts.clear();
        }
        let start = starts
            .entry(clock.minutes())
            .or_insert_with(|| WorldStart::new(layout.clone(), clock).into());
        Ok((layout.clone(), start.clone()))
    }
}

impl From<&Project> for LinkedProject {
    fn from(project: &Project) -> Self {
        Self { project: project.clone(), by_language: Arc::default() }
    }
}

impl From<&Self> for LinkedProject {
    fn from(linked: &Self) -> Self {
        linked.clone()
    }
}
