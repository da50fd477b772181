//! Files for an import to read.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use greenroom_exchange::plan::{ImportPlan, PlanError};
use greenroom_exchange::tiled;
use greenroom_model::History;

use crate::{apply, errors, project, written};

/// The files of a folder of fixtures, with changes.
#[derive(Clone)]
pub struct Disk(HashMap<PathBuf, Vec<u8>>);

/// A project, and the last import into it.
pub struct Imported {
    pub history: History,
    pub plan: ImportPlan,
}

impl Disk {
    pub fn of(folder: &str) -> Self {
        let folder =
            Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/exchange/tiled").join(folder);
        let entries = folder.read_dir().expect("a folder").flatten();
        let files = entries.filter_map(|entry| {
            Some((entry.file_name().into(), std::fs::read(entry.path()).ok()?))
        });
        Self(files.collect())
    }

    pub fn bytes(&self, name: &str) -> &[u8] {
        &self.0[Path::new(name)]
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8_lossy(self.bytes(name)).into_owned()
    }

    pub fn with(mut self, name: &str, content: impl Into<Vec<u8>>) -> Self {
        self.0.insert(name.into(), content.into());
        self
    }

    #[track_caller]
    pub fn replacing(self, name: &str, old: &str, new: &str) -> Self {
        let text = self.text(name);
        assert!(text.contains(old), "{name} has no {old}");
        self.with(name, text.replace(old, new))
    }

    pub fn plan(&self, map: &str, into: &History) -> Result<ImportPlan, PlanError> {
        let read = |path: &Path| {
            self.0.get(path).cloned().ok_or(format!("{} does not exist", path.display()))
        };
        let is_project =
            |path: &&PathBuf| path.extension().is_some_and(|end| end == tiled::PROJECT_EXTENSION);
        let mut projects = Vec::from_iter(self.0.keys().filter(is_project).cloned());
        projects.sort();
        tiled::import(Path::new(map), &projects, &read, None, into.project())
    }

    #[track_caller]
    pub fn import(&self, map: &str) -> Imported {
        self.import_into(map, project(&[]))
    }

    #[track_caller]
    pub fn import_into(&self, map: &str, mut history: History) -> Imported {
        let plan = apply(self.plan(map, &history).expect("an import"), &mut history);
        assert_eq!(errors(&history), [""; 0]);
        Imported { history, plan }
    }

    #[track_caller]
    pub fn refusal(&self, map: &str) -> String {
        self.plan(map, &project(&[])).expect_err("a refusal").0
    }
}

impl Imported {
    pub fn field(&self, item: &str, field: &str) -> String {
        written(&self.history, self.plan.subject.as_ref().expect("a map").as_str(), item, field)
    }

    #[track_caller]
    pub fn has(&self, expected: &[(&str, &str, &str)]) {
        for (item, field, value) in expected {
            assert_eq!(self.field(item, field), *value, "{item}.{field}");
        }
    }

    #[track_caller]
    pub fn leaves_out(&self, words: &str) {
        crate::assert_tells(&self.plan, greenroom_exchange::plan::ReportSection::LeftOut, words);
    }

    pub fn picture(&self) -> image::RgbaImage {
        let png = &self.plan.picture.as_ref().expect("a picture").1;
        image::load_from_memory(png).expect("a PNG").into_rgba8()
    }
}

/// A map with cells of 32 pixels.
pub fn tmx(content: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" width="4" height="4" tilewidth="32" tileheight="32">{content}</map>"#
    )
}

/// A map with cells of 32 pixels. `content` is some more of its keys.
pub fn tmj(content: &str) -> String {
    format!(r#"{{"orientation": "orthogonal", "tilewidth": 32, "tileheight": 32, {content}}}"#)
}
