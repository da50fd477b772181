//! Linking costs as much as the project is large, so runs of one project share it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use greenroom_director::Program;
use greenroom_director::program::{LinkError, Options};
use greenroom_model::Project;
use greenroom_world::Layout;

type Linking = Result<Arc<Layout>, LinkError>;

/// A project that is linked once for each language in which it is played. Clones share the work.
#[derive(Clone, Debug)]
pub struct LinkedProject {
    project: Project,
    by_language: Arc<Mutex<HashMap<Option<String>, Linking>>>,
}

impl LinkedProject {
    pub fn project(&self) -> &Project {
        &self.project
    }

    pub(crate) fn layout(&self, Options { preview, language }: &Options) -> Linking {
        let link = || {
            let program = Program::link(&self.project, language.as_deref())?;
            Ok(Arc::new(Layout::new(&self.project, program.into())))
        };
        let mut known = self.by_language.lock().unwrap_or_else(PoisonError::into_inner);
        let layout = known.entry(language.clone()).or_insert_with(link).clone()?;
        drop(known);
        let Some(scene) = preview else { return Ok(layout) };
        let program = layout.program().previewing(&self.project, scene)?;
        Ok(Arc::new(layout.previewing(&self.project, program)))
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
