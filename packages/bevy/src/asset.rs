//! Loads a project as an asset, from the compact export or from the project's folder.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, AssetPath, AssetServerMode, LoadContext};
use bevy::prelude::*;
use bevy::tasks::futures_lite::StreamExt;
use greenroom_runtime::Project;

/// The file that makes a folder a project.
const PROJECT_FILE: &str = "greenroom.ron";

pub(crate) fn plugin(app: &mut App) {
    app.init_asset::<ProjectAsset>();
    let server = app.world().resource::<AssetServer>().clone();
    app.register_asset_loader(ProjectLoader { server });
}

/// A project. Load the `.greenroom` file that `greenroom export compact` wrote, or the
/// `greenroom.ron` in a project's folder.
#[derive(Asset, TypePath, Clone, Debug, Deref)]
pub struct ProjectAsset {
    #[deref]
    project: Project,
    /// A hash of the files, since one save in the editor may load them several times.
    pub(crate) fingerprint: Option<u64>,
}

impl From<Project> for ProjectAsset {
    fn from(project: Project) -> Self {
        Self { project, fingerprint: None }
    }
}

/// The folder of the project whose asset has this path, unless it is an export.
pub(crate) fn folder_of<'a>(path: &'a AssetPath<'_>) -> Option<&'a Path> {
    let path = path.path();
    path.parent()
        .filter(|_| path.file_name().is_some_and(|it| it.eq_ignore_ascii_case(PROJECT_FILE)))
}

#[derive(TypePath)]
struct ProjectLoader {
    /// A `LoadContext` cannot list a folder, but the server can.
    server: AssetServer,
}

impl AssetLoader for ProjectLoader {
    type Asset = ProjectAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> Result<ProjectAsset> {
        let (path, mut bytes, mut hasher) =
            (context.path().clone(), Vec::new(), DefaultHasher::new());
        reader.read_to_end(&mut bytes).await?;
        let project = if let Some(folder) = folder_of(&path) {
            let mut files = vec![(PROJECT_FILE.to_owned(), bytes)];
            for file in self.files_in_subfolders(&path, folder).await? {
                let name = file.strip_prefix(folder)?.to_string_lossy().into_owned();
                let file = AssetPath::from_path_buf(file).with_source(path.source().clone_owned());
                files.push((name, context.read_asset_bytes(file).await?));
            }
            files.hash(&mut hasher);
            Project::from_files(files)?
        } else {
            bytes.hash(&mut hasher);
            Project::from_compact(&bytes)?
        };
        Ok(ProjectAsset { project, fingerprint: Some(hasher.finish()) })
    }

    fn extensions(&self) -> &[&str] {
        &["greenroom"]
    }
}

impl ProjectLoader {
    async fn files_in_subfolders(
        &self,
        asset: &AssetPath<'_>,
        root: &Path,
    ) -> Result<Vec<PathBuf>> {
        let source = self.server.get_source(asset.source())?;
        let reader = match self.server.mode() {
            AssetServerMode::Unprocessed => source.reader(),
            AssetServerMode::Processed => source.processed_reader()?,
        };
        let (mut folders, mut files) = (vec![root.to_owned()], Vec::new());
        while let Some(folder) = folders.pop() {
            let mut entries = reader.read_directory(&folder).await?;
            while let Some(entry) = entries.next().await {
                if reader.is_directory(&entry).await? {
                    folders.push(entry);
                } else if folder != root {
                    files.push(entry);
                }
            }
        }
        files.sort();
        Ok(files)
    }
}
