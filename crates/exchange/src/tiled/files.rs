//! Reads one of Tiled's files, whether it is XML or JSON. The content decides, and not the name.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use super::format::{Class, Line, Map, Project, Template, Tileset};
use super::xml::Element;
use super::{Reader, json, xml};
use crate::plan::{PlanError, decode};

/// An error in a file.
pub struct Fault {
    pub line: Line,
    pub cause: String,
}

impl Fault {
    pub const CUT_SHORT: &str = "the file ends too soon, so it may have been cut short";
}

/// A place in a file.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub file: &'a Path,
    pub line: Line,
}

impl Place<'_> {
    pub fn refusal(self, cause: impl std::fmt::Display) -> PlanError {
        match self.line {
            Some(line) => PlanError::at(self.file.display(), line, cause),
            None => PlanError(format!("{}: {cause}", self.file.display())),
        }
    }
}

/// The path of a file that `file` names.
pub fn beside(file: &Path, name: &str) -> PathBuf {
    file.parent().unwrap_or(file).join(name)
}

/// The content of one kind of file.
pub trait TiledFile: DeserializeOwned {
    /// The name of the root element in XML, and the `type` in JSON.
    const TYPE: &'static str;

    fn from_xml(root: Element<'_>) -> Result<Self, Fault>;
}

impl TiledFile for Map {
    const TYPE: &'static str = "map";

    fn from_xml(root: Element<'_>) -> Result<Self, Fault> {
        root.map()
    }
}

impl TiledFile for Tileset {
    const TYPE: &'static str = "tileset";

    fn from_xml(root: Element<'_>) -> Result<Self, Fault> {
        root.tileset()
    }
}

impl TiledFile for Template {
    const TYPE: &'static str = "template";

    fn from_xml(root: Element<'_>) -> Result<Self, Fault> {
        root.template()
    }
}

impl TiledFile for Vec<Class> {
    const TYPE: &'static str = "objecttypes";

    fn from_xml(root: Element<'_>) -> Result<Self, Fault> {
        root.object_types()
    }
}

/// Reads a file. If it is missing, the error is at the place that names it.
pub fn open<T: TiledFile>(
    file: &Path,
    named_at: Option<Place<'_>>,
    read: Reader<'_>,
) -> Result<T, PlanError> {
    let text = text(file, named_at, read)?;
    let mistaken = |found: &str| {
        let cause = match found {
            Map::TYPE | Tileset::TYPE | Template::TYPE => {
                format!("this is a {found}, and not a {}", T::TYPE)
            }
            _ => format!("this is not a Tiled {} file", T::TYPE),
        };
        Fault { line: None, cause }
    };
    let content = if json::is_json(&text) {
        match json::type_of(&text).filter(|found| found != T::TYPE) {
            Some(found) => Err(mistaken(&found)),
            None => json::parse(&text),
        }
    } else if text.trim_start().starts_with('<') {
        xml::parse(&text, |root| match root.name() {
            name if name == T::TYPE => T::from_xml(root),
            name => Err(mistaken(name)),
        })
    } else {
        Err(mistaken(""))
    };
    content.map_err(|Fault { line, cause }| Place { file, line }.refusal(cause))
}

pub fn open_project(file: &Path, read: Reader<'_>) -> Result<Project, PlanError> {
    json::parse(&text(file, None, read)?)
        .map_err(|Fault { line, cause }| Place { file, line }.refusal(cause))
}

fn text(file: &Path, named_at: Option<Place<'_>>, read: Reader<'_>) -> Result<String, PlanError> {
    let bytes = read(file).map_err(|cause| match named_at {
        Some(place) => place.refusal(cause),
        None => PlanError(cause),
    })?;
    decode(file.display(), &bytes)
}
