//! What belongs to the user rather than to a project: name, theme, scale, unit of time, the
//! Viewer's options and recent projects.

mod time_unit;

use std::path::{Path, PathBuf};

use greenroom_files::{RecoveryDir, write_atomically};
use serde::{Deserialize, Serialize};

use crate::film::Aspect;
pub use time_unit::TimeUnit;

const RECENT_PROJECTS: usize = 8;
const SCALES: (f32, f32) = (0.6, 3.0);

/// The user's settings, which apply to every project.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub light: bool,
    /// The name that the user's comments are signed with. It starts as their login name.
    pub author: String,
    /// The unit of a cutscene's times.
    pub(super) time_unit: TimeUnit,
    pub(super) picture: PictureOptions,
    scale: f32,
    /// The projects that were opened, the latest first.
    recent: Vec<PathBuf>,
    /// The file in which the preferences are stored. With none, they last as long as the window.
    #[serde(skip)]
    file: Option<PathBuf>,
}

/// How the Viewer frames its picture, and what it draws over it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct PictureOptions {
    pub aspect: Aspect,
    pub shows_thirds: bool,
    pub shows_names: bool,
}

impl Default for PictureOptions {
    fn default() -> Self {
        Self { aspect: Aspect::default(), shows_thirds: false, shows_names: true }
    }
}

impl Default for Preferences {
    fn default() -> Self {
        let login =
            ["USER", "USERNAME", "LOGNAME"].iter().find_map(|name| std::env::var(name).ok());
        Self {
            light: false,
            author: login.unwrap_or_default(),
            time_unit: TimeUnit::default(),
            picture: PictureOptions::default(),
            scale: 1.0,
            recent: Vec::new(),
            file: None,
        }
    }
}

impl Preferences {
    /// Loads the preferences from the platform's configuration folder.
    pub fn of_user() -> Self {
        let folders = directories::ProjectDirs::from("", "", "greenroom");
        folders
            .map(|folders| Self::load(folders.config_dir().join("preferences.ron")))
            .unwrap_or_default()
    }

    /// A file that is missing or damaged gives the defaults.
    pub fn load(file: PathBuf) -> Self {
        let stored = std::fs::read_to_string(&file).ok().and_then(|text| ron::from_str(&text).ok());
        Self { file: Some(file), ..stored.unwrap_or_default() }
    }

    /// Failing to remember a preference is not worth interrupting the user.
    pub fn store(&self) {
        if let (Some(file), Ok(text)) =
            (&self.file, ron::ser::to_string_pretty(self, Default::default()))
        {
            let _ = write_atomically(file, text.as_bytes());
        }
    }

    /// The place for unsaved work on the demo, which has no folder.
    pub(super) fn recovery_dir(&self) -> Option<RecoveryDir> {
        Some(RecoveryDir::At(self.file.as_ref()?.with_file_name("recovery")))
    }

    pub fn scale(&self) -> f32 {
        if self.scale.is_finite() { self.scale.clamp(SCALES.0, SCALES.1) } else { 1.0 }
    }

    pub fn set_scale(&mut self, scale: f32) {
        self.scale = (scale * 10.0).round() / 10.0;
    }

    pub fn recent(&self) -> &[PathBuf] {
        &self.recent
    }

    pub fn remember(&mut self, project: &Path) {
        self.recent.retain(|other| other != project);
        self.recent.insert(0, project.to_owned());
        self.recent.truncate(RECENT_PROJECTS);
        self.store();
    }
}
