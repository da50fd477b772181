//! The formats that can be imported, and how each comes to a plan.

use std::path::{Path, PathBuf};

use greenroom_exchange::contract::{self, ContractProblem, IfExists};
use greenroom_exchange::plan::ImportPlan;
use greenroom_exchange::{spriggit, tiled};
use greenroom_files::{read_linked, read_tree};
use greenroom_model::Project;

/// A format that the editor can import.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Cutscene,
    Spriggit,
    Tiled,
}

/// The labels and file extensions of a format.
pub struct FormatInfo {
    /// The name of the undo step.
    pub step: &'static str,
    pub title: &'static str,
    /// The sentence that tells the user what to choose.
    pub hint: &'static str,
    /// The extensions of the format's files. `None` means that the source is a folder.
    pub extensions: Option<&'static [&'static str]>,
}

impl Format {
    const ALL: [Self; 3] = [Self::Cutscene, Self::Spriggit, Self::Tiled];

    pub fn info(self) -> FormatInfo {
        match self {
            Self::Cutscene => FormatInfo {
                step: "Import cutscene",
                title: "Import a cutscene",
                hint: "Choose a file of contract JSON, or drop one on the window.",
                extensions: Some(&["json"]),
            },
            Self::Spriggit => FormatInfo {
                step: "Import Skyrim scenes",
                title: "Import Skyrim scenes",
                hint: "Choose the folder that Spriggit wrote, or drop it on the window.",
                extensions: None,
            },
            Self::Tiled => FormatInfo {
                step: "Import Tiled map",
                title: "Import a Tiled map",
                hint: "Choose a .tmx file, or drop one on the window.",
                extensions: Some(&["tmx"]),
            },
        }
    }

    /// The format of a file or folder that was dropped on the window.
    pub fn of(path: &Path) -> Option<Self> {
        const HEADS: [&str; 3] = ["RecordData.yaml", "RecordData.json", "spriggit-meta.json"];
        if HEADS.iter().any(|head| path.ends_with(head) || path.join(head).is_file()) {
            return Some(Self::Spriggit);
        }
        let end = path.extension()?;
        let takes_it = |format: &Self| {
            format.info().extensions.into_iter().flatten().any(|own| end.eq_ignore_ascii_case(own))
        };
        Self::ALL.into_iter().find(takes_it)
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
        match self.format {
            Format::Cutscene => {
                let reading = contract::read(&read_linked(&self.path).map_err(reason)?, None);
                let read = reading.contract.ok_or_else(|| listed(&reading.findings))?;
                contract::import(&read, project, IfExists::Replace)
                    .map(ImportPlan::from)
                    .map_err(reason)
            }
            Format::Spriggit => {
                let files = read_tree(&self.path, &spriggit::FOLDERS, &spriggit::EXTENSIONS);
                let existing = if self.replaces { IfExists::Replace } else { IfExists::Keep };
                spriggit::import(&files.map_err(reason)?, project, existing).map_err(reason)
            }
            Format::Tiled => {
                let read = |path: &Path| read_linked(path).map_err(|error| error.to_string());
                tiled::import(&self.path, &read, self.metres_per_tile, project).map_err(reason)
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
