//! Brings a picture from outside into the project, as a map's background.

use std::path::Path;

use glam::DVec2;
use greenroom_model::document::Value;
use greenroom_model::{Address, Edit, FileKind, FilePath};

use super::Session;
use crate::editor::view::Change;

impl Session {
    /// Undo takes the background away, and leaves the copy in the folder.
    pub(super) fn trace(
        &mut self,
        map: &FilePath,
        picture: &Path,
        at: DVec2,
        width: f64,
    ) -> Result<Change, String> {
        let folder = self
            .folder
            .clone()
            .ok_or("Save the project first, so that the picture has a folder to go to.")?;
        if !image::ImageFormat::from_path(picture).is_ok_and(|format| format.reading_enabled()) {
            return Err(format!("{} is not a PNG or JPEG file.", picture.display()));
        }
        let file = self
            .write_assets(&folder, |transaction, _| {
                transaction.import_asset(FileKind::Image, picture)
            })
            .map_err(|error| error.to_string())?;
        let fields = [
            ("image", file.id().into()),
            ("at", Value::point(at.x, at.y)),
            ("metres_wide", width.into()),
        ];
        let edit = Edit::set(Address::root(map).field("background"), Value::record("", fields));
        Ok(Change::new("Trace a picture", vec![edit]).selecting(vec![Address::root(map)]))
    }
}
