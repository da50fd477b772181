//! Reloads a project when files come and go in its folder.
//!
//! Bevy reloads an asset only when a file that its loader has read is written. It overlooks a new
//! file, a removed file, and a file that a rename replaces, which is how the editor saves.

use std::path::{Path, PathBuf};
use std::time::Duration;

use async_channel::Receiver;
use bevy::asset::AssetPath;
use bevy::asset::io::{AssetSource, AssetSourceEvent, AssetSourceId, AssetWatcher};
use bevy::prelude::*;

use crate::Greenroom;
use crate::asset::folder_of;

/// The time for which a change must have settled. Bevy waits as long.
const DEBOUNCE: Duration = Duration::from_millis(300);

pub(crate) fn plugin(app: &mut App) {
    let assets = app.get_added_plugins::<AssetPlugin>().first().map(|it| it.file_path.clone());
    app.insert_resource(Watching { assets: assets.unwrap_or_default().into(), watch: None });
}

/// The game's folder of assets, and the watch on the project that is being played.
#[derive(Resource)]
pub(crate) struct Watching {
    assets: PathBuf,
    watch: Option<Watch>,
}

struct Watch {
    project: AssetPath<'static>,
    /// The watcher stops when it is dropped. There is none without Bevy's feature `file_watcher`.
    _watcher: Option<Box<dyn AssetWatcher>>,
    events: Receiver<AssetSourceEvent>,
}

pub(crate) fn follow_folder(
    game: Option<Res<Greenroom>>,
    server: Res<AssetServer>,
    mut watching: ResMut<Watching>,
) {
    let Watching { assets, watch } = &mut *watching;
    let project = game.as_ref().and_then(|game| game.handle().path());
    let project = project.filter(|it| *it.source() == AssetSourceId::Default);
    if project != watch.as_ref().map(|watch| &watch.project) {
        *watch = project.filter(|_| server.watching_for_changes()).and_then(|project| {
            let folder = assets.join(folder_of(project)?).to_str()?.to_owned();
            let (sender, events) = async_channel::unbounded();
            let watcher = AssetSource::get_default_watcher(folder, DEBOUNCE)(sender);
            Some(Watch { project: project.clone(), _watcher: watcher, events })
        });
    }
    let Some(watch) = watch else { return };
    if std::iter::from_fn(|| watch.events.try_recv().ok()).filter(is_overlooked).count() > 0 {
        server.reload(&watch.project);
    }
}

fn is_overlooked(event: &AssetSourceEvent) -> bool {
    // The editor keeps its lock, its temporary files and its unsaved work under hidden names.
    let is_seen = |path: &Path| !path.iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
    match event {
        AssetSourceEvent::AddedAsset(path)
        | AssetSourceEvent::AddedFolder(path)
        | AssetSourceEvent::RemovedAsset(path)
        | AssetSourceEvent::RemovedFolder(path)
        | AssetSourceEvent::RemovedUnknown { path, .. } => is_seen(path),
        AssetSourceEvent::RenamedAsset { old, new }
        | AssetSourceEvent::RenamedFolder { old, new } => is_seen(old) || is_seen(new),
        _ => false,
    }
}
