use std::fmt;
use std::sync::Arc;

use greenroom_director::Program;
use greenroom_director::program::LinkError;

use greenroom_director::cutscene::ScriptProblem;
use greenroom_model::definitions::Map;
use greenroom_model::{Content, FileFormat, FileKind, FilePath, Kind, Problem, Symbol};
#[cfg(feature = "world")]
use greenroom_world::StaticWorld;

use crate::{Error, ErrorKind, Pose};

/// A project that is ready to play, in one language. A clone costs almost nothing.
#[derive(Clone)]
pub struct Project {
    pub(crate) files: greenroom_model::Project,
    pub(crate) program: Arc<Program>,
    language: Option<Arc<str>>,
    /// The maps and routines, which are built when a simulation first needs them.
    #[cfg(feature = "world")]
    static_world: Arc<std::sync::OnceLock<Arc<StaticWorld>>>,
}

impl Project {
    /// Reads a project's folder.
    ///
    /// A file with errors does not stop the others from playing: see [`errors`](Self::errors).
    #[cfg(feature = "files")]
    pub fn open(folder: impl AsRef<std::path::Path>) -> Result<Self, Error> {
        let files = greenroom_files::Folder::open(folder.as_ref()).and_then(|folder| folder.load());
        Self::link(files.map_err(unreadable)?, None)
    }

    /// Loads a folder's files from memory, each with a path such as `scenes/the_toll.ron`. A file
    /// that is not part of a project is ignored.
    pub fn from_files(
        files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>,
    ) -> Result<Self, Error> {
        let files = files.into_iter().filter_map(|(path, bytes)| {
            let path = path.as_ref().replace('\\', "/");
            let (path, bytes) = (FilePath::parse(path.trim_start_matches("./"))?, bytes.as_ref());
            let content = match path.kind().format() {
                FileFormat::Audio => match sound_content(&path, bytes) {
                    Ok(content) => content,
                    Err(error) => return Some(Err(error)),
                },
                FileFormat::Image => Content::Asset { length: None },
                FileFormat::Ron | FileFormat::Rhai | FileFormat::Csv => Content::from_bytes(bytes),
            };
            Some(Ok((path, content)))
        });
        let files = files.collect::<Result<Vec<_>, Error>>()?;
        Self::link(greenroom_model::Project::new(files).map_err(unreadable)?, None)
    }

    /// Loads the text that `greenroom export json` wrote.
    pub fn from_json(json: &str) -> Result<Self, Error> {
        Self::link(greenroom_json::read(json).map_err(unreadable)?, None)
    }

    /// Loads the file that `greenroom export compact` wrote. This is the fastest way to load, and
    /// takes the least memory, because each scene and each language is read when it is first used.
    ///
    /// A file that is damaged, or that a later release wrote, is refused.
    pub fn from_compact(bytes: &[u8]) -> Result<Self, Error> {
        Self::link(greenroom_compact::read(bytes).map_err(unreadable)?, None)
    }

    /// The same project with the lines and voices of one of its [`languages`](Self::languages).
    /// Letter case does not matter, and `_` counts as `-`. A language falls back to a more general
    /// one, as `de-DE` does to `de`. A line that has no translation is said as it was written.
    pub fn in_language(&self, language: &str) -> Result<Self, Error> {
        Self::link(self.files.clone(), Some(language.to_owned()))
    }

    fn link(files: greenroom_model::Project, language: Option<String>) -> Result<Self, Error> {
        let program = Program::link(&files, language.as_deref()).map_err(|error| match error {
            LinkError::Missing(message) => ErrorKind::Argument.because(message),
            LinkError::BrokenManifest => {
                let first = files.file(&FilePath::project()).and_then(|file| file.errors().next());
                let missing = || format!("there is no {} among the files", FilePath::PROJECT);
                unreadable(first.map_or_else(missing, located))
            }
        })?;
        Ok(Self {
            files,
            program: program.into(),
            language: language.map(Arc::from),
            #[cfg(feature = "world")]
            static_world: Arc::default(),
        })
    }

    /// The language that the project is written in, and then the languages of its translations.
    pub fn languages(&self) -> Vec<&str> {
        let own = self.files.manifest().map(|manifest| manifest.language.as_str());
        let translated = self.files.files_of(FileKind::Translation).map(|file| file.id());
        own.into_iter().chain(translated.filter(|code| Some(*code) != own)).collect()
    }

    /// The errors in the project's files, as `file:line:column: cause`. A scene, quest or cutscene
    /// that has one refuses to start, with an [error event](crate::EventKind::Error).
    ///
    /// Without the feature `camera-scripts`, each camera script is listed too. Its cutscenes still play.
    pub fn errors(&self) -> Vec<String> {
        let errors = self.files.problems().filter(|problem| problem.is_error()).map(located);
        let scripts =
            self.files.files_of(FileKind::Script).filter(|_| !ScriptProblem::CAN_RUN_SCRIPTS);
        let refused = scripts.filter_map(|file| ScriptProblem::on_loading(&self.files, file.id()));
        errors
            .chain(refused.map(|it| format!("{}:{}:1: {}", it.file, it.line, it.message)))
            .collect()
    }

    /// An actor's name in the project's language, to show beside its lines.
    pub fn actor_name(&self, actor: &str) -> Option<String> {
        self.name(&Symbol::new(Kind::Actor, actor))
    }

    /// The name of a role, given as `scene.role`, in the project's language.
    pub fn role_name(&self, role: &str) -> Option<String> {
        self.name(&Symbol::new(Kind::Role, role))
    }

    fn name(&self, symbol: &Symbol) -> Option<String> {
        self.files.declares(symbol).then(|| self.files.name_in(symbol, self.language.as_deref()))
    }

    /// Where a marker is, given as `map.marker`.
    pub fn marker(&self, id: &str) -> Option<Pose> {
        let (map, id) = id.split_once('.')?;
        let mut markers = self.files.definition::<Map>(map)?.markers.iter();
        let marker = markers.find(|marker| marker.id.as_str() == id)?;
        Some(Pose::new(map, marker.at.0.x, marker.at.0.y, marker.facing.0))
    }

    /// Where a map places an actor at the start.
    pub fn placement(&self, actor: &str) -> Option<Pose> {
        self.files.files_of(FileKind::Map).find_map(|file| {
            let mut actors = file.definition::<Map>()?.actors.iter();
            let placed = actors.find(|placed| placed.id.as_str() == actor)?;
            Some(Pose::new(file.id(), placed.at.0.x, placed.at.0.y, placed.facing.0))
        })
    }

    #[cfg(feature = "world")]
    pub(crate) fn static_world(&self) -> Arc<StaticWorld> {
        self.static_world
            .get_or_init(|| StaticWorld::new(&self.files, self.program.clone()).into())
            .clone()
    }

    pub(crate) fn namespace(&self) -> &str {
        self.files.manifest().map_or("", |manifest| manifest.namespace.as_str())
    }
}

#[cfg(feature = "files")]
fn sound_content(_: &FilePath, bytes: &[u8]) -> Result<Content, Error> {
    Ok(greenroom_files::sound_content(bytes))
}

#[cfg(not(feature = "files"))]
fn sound_content(path: &FilePath, _: &[u8]) -> Result<Content, Error> {
    Err(unreadable(format_args!(
        "{path} cannot be measured, since greenroom was built without the feature `files`; \
         turn it on, or load the project from `greenroom export json`"
    )))
}

fn unreadable(cause: impl fmt::Display) -> Error {
    ErrorKind::Project.because(cause)
}

fn located(Problem { file, position, message, .. }: &Problem) -> String {
    format!("{file}:{}:{}: {message}", position.line, position.column)
}

impl fmt::Debug for Project {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Project").field("namespace", &self.namespace()).finish_non_exhaustive()
    }
}
