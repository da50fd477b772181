//! Everything that the editor can import, and how each format comes to a plan.
//!
//! To add a format, add a variant to [`Format`] and to [`ImportKind::ALL`]. The compiler then asks
//! for its labels, its plan and its entry in the File menu. Dropping and the preview follow from
//! those.

use std::path::{Path, PathBuf};

use greenroom_exchange::contract::{self, ContractProblem, IfExists};
use greenroom_exchange::plan::ImportPlan;
use greenroom_exchange::{fountain, spriggit, tiled, yarn};
use greenroom_files::{
    audio_files_in, files_under, is_audio_file, nearest_files, read_linked, read_tree,
};
use greenroom_model::Project;
use greenroom_model::localizable::SOUND_EXTENSIONS;

/// The extensions of a translator's sheet.
pub const SHEET_EXTENSIONS: &[&str] = &["xlsx", "csv", "tsv", "txt"];

/// Something that the editor can import.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImportKind {
    Format(Format),
    /// A translator's sheet, for which the user chooses a language first.
    Lines,
    /// Sound files, which are matched to lines by their names.
    Recordings,
}

impl ImportKind {
    /// A dropped file is of the first kind that takes it.
    const ALL: &[Self] = &[
        Self::Format(Format::Fountain),
        Self::Format(Format::Spriggit),
        Self::Format(Format::Tiled),
        Self::Format(Format::Yarn),
        Self::Format(Format::Cutscene),
        Self::Lines,
        Self::Recordings,
    ];

    /// The kind of a file or folder that was dropped on the window.
    pub fn of(path: &Path) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| match kind {
            Self::Format(format) => format.takes(path),
            Self::Lines => has_extension(path, SHEET_EXTENSIONS),
            Self::Recordings => {
                audio_files_in(path).is_ok_and(|files| files.iter().any(|file| is_audio_file(file)))
            }
        })
    }

    /// One line for each kind, which names the kind and its files.
    pub fn descriptions() -> impl Iterator<Item = String> {
        Self::ALL.iter().map(|kind| {
            let (noun, extensions) = match kind {
                Self::Format(format) => (format.info().noun, format.info().extensions),
                Self::Lines => ("Translated lines", Some(SHEET_EXTENSIONS)),
                Self::Recordings => ("Recordings", Some(&SOUND_EXTENSIONS[..])),
            };
            match extensions {
                Some(extensions) => format!("{noun}: .{}", extensions.join(", .")),
                None => format!("{noun}: a folder"),
            }
        })
    }
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|end| extensions.iter().any(|own| end.eq_ignore_ascii_case(own)))
}

/// Another program's format, whose import is an [`ImportPlan`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Cutscene,
    Fountain,
    Spriggit,
    Tiled,
    Yarn,
}

/// The labels and file extensions of a format.
pub struct FormatInfo {
    /// What the format is called in the list of what can be imported.
    pub noun: &'static str,
    /// The name of the undo step.
    pub step: &'static str,
    pub title: &'static str,
    /// The sentence that tells the user what to choose.
    pub hint: &'static str,
    /// The extensions of the format's files. `None` means that the source is a folder.
    pub extensions: Option<&'static [&'static str]>,
}

impl Format {
    pub fn info(self) -> FormatInfo {
        match self {
            Self::Cutscene => FormatInfo {
                noun: "Cutscenes in contract JSON",
                step: "Import cutscene",
                title: "Import a cutscene",
                hint: "Choose a file of contract JSON, or drop one on the window.",
                extensions: Some(&["json"]),
            },
            Self::Fountain => FormatInfo {
                noun: "Screenplays in Fountain or plain text",
                step: "Import screenplay",
                title: "Import a screenplay",
                hint: "Choose a Fountain file or a text file, or drop one on the window.",
                extensions: Some(&["fountain", "spmd", "txt"]),
            },
            Self::Spriggit => FormatInfo {
                noun: "Skyrim scenes from Spriggit",
                step: "Import Skyrim scenes",
                title: "Import Skyrim scenes",
                hint: "Choose the folder that Spriggit wrote, or drop it on the window.",
                extensions: None,
            },
            Self::Tiled => FormatInfo {
                noun: "Tiled maps",
                step: "Import Tiled map",
                title: "Import a Tiled map",
                hint: "Choose a .tmx, .tmj or .json map, or drop one on the window.",
                extensions: Some(&tiled::MAP_EXTENSIONS),
            },
            Self::Yarn => FormatInfo {
                noun: "Yarn Spinner scripts",
                step: "Import Yarn scripts",
                title: "Import Yarn scripts",
                hint: "Choose a .yarn or .yarnproject file, or drop one or a folder on the window.",
                extensions: Some(&[yarn::SCRIPT, yarn::PROJECT]),
            },
        }
    }

    /// Whether a dropped file or folder is in this format.
    fn takes(self, path: &Path) -> bool {
        const HEADS: [&str; 3] = ["RecordData.yaml", "RecordData.json", "spriggit-meta.json"];
        let is_named_so = has_extension(path, self.info().extensions.unwrap_or_default());
        match self {
            Self::Tiled if has_extension(path, &["json"]) => {
                read_linked(path).is_ok_and(|bytes| tiled::is_tiled_json(&bytes))
            }
            Self::Cutscene | Self::Tiled => is_named_so,
            // A translator's sheet may be a text file too.
            Self::Fountain if has_extension(path, SHEET_EXTENSIONS) => {
                is_named_so && read_linked(path).is_ok_and(|it| fountain::is_screenplay(&it))
            }
            Self::Fountain => is_named_so,
            Self::Yarn if path.is_dir() => {
                files_under(path, yarn::SCRIPT).is_ok_and(|scripts| !scripts.is_empty())
            }
            Self::Yarn => is_named_so,
            Self::Spriggit => {
                HEADS.iter().any(|head| path.ends_with(head) || path.join(head).is_file())
            }
        }
    }
}

/// What to import, and how.
#[derive(Clone, Debug, PartialEq)]
pub struct ImportSource {
    pub format: Format,
    pub path: PathBuf,
    /// Whether to write over the scenes that have been changed in the project.
    pub replaces: bool,
    /// The scale of a Tiled map. With `None`, the map's own property decides.
    pub metres_per_tile: Option<f64>,
}

impl ImportSource {
    pub fn new(format: Format, path: &Path) -> Self {
        Self { format, path: path.to_owned(), replaces: false, metres_per_tile: None }
    }

    /// Reads the source, which may take long. An error lists every reason against the import.
    pub fn plan(&self, project: &Project) -> Result<ImportPlan, Vec<String>> {
        fn reason(error: impl ToString) -> Vec<String> {
            vec![error.to_string()]
        }
        let existing = if self.replaces { IfExists::Replace } else { IfExists::Keep };
        match self.format {
            Format::Cutscene => {
                let reading = contract::read(&read_linked(&self.path).map_err(reason)?, None);
                let read = reading.contract.ok_or_else(|| listed(&reading.findings))?;
                contract::import(&read, project, IfExists::Replace)
                    .map(ImportPlan::from)
                    .map_err(reason)
            }
            Format::Fountain => {
                let bytes = read_linked(&self.path).map_err(reason)?;
                fountain::import(&self.path, &bytes, project, existing).map_err(reason)
            }
            Format::Spriggit => {
                let files = read_tree(&self.path, &spriggit::FOLDERS, &spriggit::EXTENSIONS);
                spriggit::import(&files.map_err(reason)?, project, existing).map_err(reason)
            }
            Format::Yarn => {
                let disk = yarn::Disk {
                    list: &|path| {
                        files_under(path, yarn::SCRIPT).map_err(|error| error.to_string())
                    },
                    read: &|path| read_linked(path).map_err(|error| error.to_string()),
                };
                yarn::import(&self.path, &disk, project, existing).map_err(reason)
            }
            Format::Tiled => {
                let read = |path: &Path| read_linked(path).map_err(|error| error.to_string());
                let projects = nearest_files(&self.path, tiled::PROJECT_EXTENSION);
                tiled::import(&self.path, &projects, &read, self.metres_per_tile, project)
                    .map_err(reason)
            }
        }
    }
}

pub fn listed(findings: &[ContractProblem]) -> Vec<String> {
    let line = |found: &ContractProblem| {
        format!("Line {}, {}: {found}", found.position.line, found.code.as_str())
    };
    findings.iter().map(line).collect()
}
