//! Copies pictures and recordings into the project. Undo takes back the edits that use them, and
//! leaves the copies in the folder.

use std::path::{Path, PathBuf};

use glam::DVec2;
use greenroom_exchange::plan::ImportPlan;
use greenroom_files::VoiceImport;
use greenroom_model::definitions::{Background, Map};
use greenroom_model::document::Value;
use greenroom_model::{Address, Edit, FileKind, FilePath};
use greenroom_ops::ChangeSet;

use super::Session;
use crate::editor::labels::counted;
use crate::editor::notice::Notice;

impl Session {
    pub fn import(&mut self, step: &str, plan: ImportPlan) {
        let stored = match plan.picture.zip(self.store.folder.clone()) {
            Some(((file, png), folder)) => self
                .store
                .write_assets(&folder, |transaction, _| transaction.store_asset(&file, &png)),
            None => Ok(()),
        };
        let change = ChangeSet::new(step, plan.edits)
            .selecting(plan.subject.iter().map(Address::root).collect());
        self.attempt(
            stored.map(|()| change).map_err(|error| format!("{step} was not done. {error}")),
        );
    }

    /// Copies a picture into the project, and lays it under a map.
    pub fn set_map_background(&mut self, map: &FilePath, picture: &Path, at: DVec2, width: f64) {
        let change = self.background_change(map, picture, at, width);
        self.attempt(change);
    }

    fn background_change(
        &mut self,
        map: &FilePath,
        picture: &Path,
        at: DVec2,
        width: f64,
    ) -> Result<ChangeSet, String> {
        let folder = self
            .store
            .folder
            .clone()
            .ok_or("Save the project first, so that the picture has a folder to go to.")?;
        if !image::ImageFormat::from_path(picture).is_ok_and(|format| format.reading_enabled()) {
            return Err(format!("{} is not a PNG or JPEG file.", picture.display()));
        }
        let file = self
            .store
            .write_assets(&folder, |transaction, _| {
                transaction.import_asset(FileKind::Image, picture)
            })
            .map_err(|error| error.to_string())?;
        let fields = [
            (Background::IMAGE, file.id().into()),
            (Background::AT, Value::point(at.x, at.y)),
            (Background::METRES_WIDE, width.into()),
        ];
        let edit = Edit::set(Address::root(map).field(Map::BACKGROUND), Value::record("", fields));
        Ok(ChangeSet::new("Set background picture", vec![edit]).selecting(vec![Address::root(map)]))
    }

    pub fn attach_recording(&mut self, item: &Address, sound: PathBuf) {
        let mut import =
            VoiceImport { language: self.language().map(str::to_owned), ..VoiceImport::default() };
        let lines = self.project().localizable_texts_in(&item.file);
        lines
            .iter()
            .filter(|line| line.item == *item && line.is_spoken())
            .for_each(|line| import.add(sound.clone(), line));
        match import.matched[..] {
            [] if import.left_out.is_empty() => {
                let reason = "Only a line or a spoken option can have a recording.";
                self.notice = Some(Notice::Refused(reason.to_owned()));
            }
            [] => self.notice = Some(Notice::Refused(import.to_string().trim().to_owned())),
            _ => self.import_recordings(&import),
        }
    }

    pub fn import_recordings(&mut self, import: &VoiceImport) {
        let edits = match self.store.folder.clone() {
            Some(folder) => self
                .store
                .write_assets(&folder, |transaction, project| {
                    transaction.import_voice(project, import)
                })
                .map_err(|error| error.to_string()),
            None => {
                Err("Save the project first, so that recordings have a folder to go to.".to_owned())
            }
        };
        let recordings = counted(import.matched.len(), "recording");
        self.attempt(edits.map(|edits| ChangeSet::new(format!("Attach {recordings}"), edits)));
        let language =
            import.language.as_ref().map(|code| format!(" in {code}")).unwrap_or_default();
        self.notice.get_or_insert(Notice::Done(format!("Attached {recordings}{language}")));
    }
}
