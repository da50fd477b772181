//! The files that a user names to import or to export, wherever they are.

use std::collections::{BTreeSet, HashSet};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use greenroom_model::{FilePath, Project};

use crate::atomic::{is_read_only, write_atomically};
use crate::load::MAX_TEXT_BYTES;
use crate::private::PRIVATE;
use crate::{Folder, FolderError, Result, at, project_file_in, resolve};

/// The bytes of a file to check or to import.
pub fn read_source(path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => FolderError::Missing(path.to_owned()),
        _ => at(path)(error),
    })?;
    let mut bytes = Vec::new();
    file.take(MAX_TEXT_BYTES + 1).read_to_end(&mut bytes).map_err(at(path))?;
    if bytes.len() as u64 > MAX_TEXT_BYTES {
        return Err(refusal(path, "this is larger than 64 MB"));
    }
    Ok(bytes)
}

/// The bytes of a file that another file refers to. A pipe is refused, since reading it might never
/// end.
pub fn read_linked(path: &Path) -> Result<Vec<u8>> {
    if path.exists() && !path.is_file() {
        return Err(refusal(path, "this is not an ordinary file"));
    }
    read_source(path)
}

/// The files with this extension in the folder of `file`, or else in the nearest folder above it that
/// has any. They are sorted by name.
pub fn nearest_files(file: &Path, extension: &str) -> Vec<PathBuf> {
    let file = resolve(file).unwrap_or_else(|_| file.to_owned());
    let is_wanted = |path: &PathBuf| {
        let is_hidden =
            path.file_name().is_some_and(|name| name.to_string_lossy().starts_with('.'));
        path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
            && !is_hidden
            && path.is_file()
    };
    let files_in = |folder: &Path| {
        let entries = folder.read_dir().into_iter().flatten().flatten();
        Vec::from_iter(entries.map(|entry| entry.path()).filter(is_wanted))
    };
    let nearest = file.ancestors().skip(1).map(files_in).find(|files| !files.is_empty());
    let mut files = nearest.unwrap_or_default();
    files.sort();
    files
}

/// Reads the files with one of `extensions` that are directly in `root`, or anywhere in one of its
/// `folders`. Each file comes with its path relative to `root`. If `root` is a file, its folder is
/// used.
pub fn read_tree(
    root: &Path,
    folders: &[&str],
    extensions: &[&str],
) -> Result<Vec<(String, Vec<u8>)>> {
    const MAX_DEPTH: usize = 4;
    const MAX_FILES: usize = 500_000;
    const MAX_BYTES: u64 = 1 << 30;
    let real = resolve(root)?;
    let root = real.parent().filter(|_| real.is_file()).unwrap_or(root);
    let is_among =
        |names: &[&str], name: &str| names.iter().any(|own| own.eq_ignore_ascii_case(name));
    let (mut files, mut bytes, mut open) =
        (Vec::new(), 0, vec![(root.to_owned(), String::new(), 0)]);
    while let Some((folder, prefix, depth)) = open.pop() {
        for entry in folder.read_dir().map_err(at(&folder))? {
            let path = entry.map_err(at(&folder))?.path();
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            if name.starts_with(['.', '~', '#']) {
                continue;
            } else if path.is_dir() {
                if depth < MAX_DEPTH && (depth > 0 || is_among(folders, &name)) {
                    open.push((path, format!("{prefix}{name}/"), depth + 1));
                }
            } else if name.rsplit_once('.').is_some_and(|(_, end)| is_among(extensions, end)) {
                bytes += path.metadata().map_or(0, |file| file.len());
                files.push((format!("{prefix}{name}"), path));
                if bytes > MAX_BYTES {
                    return Err(refusal(root, "this holds more than 1 GB"));
                } else if files.len() > MAX_FILES {
                    return Err(refusal(root, &format!("this holds more than {MAX_FILES} files")));
                }
            }
        }
    }
    files.into_iter().map(|(name, path)| Ok((name, read_linked(&path)?))).collect()
}

/// The files with this extension in a folder and all its subfolders, apart from hidden ones. If
/// `path` is a file, the list holds that file, whatever its name.
pub fn files_under(path: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let real = |path: &Path| resolve(if path == Path::new("") { Path::new(".") } else { path });
    if !real(path)?.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    // A link may lead back to a folder that has been searched.
    let (mut files, mut searched, mut open) = (Vec::new(), HashSet::new(), vec![path.to_owned()]);
    while let Some(folder) = open.pop() {
        let place = real(&folder)?;
        if !searched.insert(place.clone()) {
            continue;
        }
        let names = place.read_dir().map_err(at(&folder))?.map(|entry| Ok(entry?.file_name()));
        for name in names.collect::<io::Result<BTreeSet<_>>>().map_err(at(&folder))? {
            let path = folder.join(&name);
            if name.as_encoded_bytes().starts_with(b".") {
                continue;
            } else if path.is_dir() {
                open.push(path);
            } else if path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension)) {
                files.push(path);
            }
        }
    }
    Ok(files)
}

/// Writes an exported file. Any path is allowed except one that this project or another would read
/// as its own file.
pub fn write_export(
    home: Option<&Folder>,
    project: &Project,
    path: &Path,
    bytes: &[u8],
) -> Result<()> {
    match export_file(home, project, path)? {
        Some(real) => write_atomically(&real, bytes).map_err(at(path)),
        None => std::fs::write(path, bytes).map_err(at(path)),
    }
}

/// Checks that [`write_export`] would accept a path, before long work makes the file's bytes.
pub fn check_export(home: Option<&Folder>, project: &Project, path: &Path) -> Result<()> {
    if path.is_dir() {
        return Err(refusal(path, "this is a folder, not a file"));
    }
    export_file(home, project, path).map(drop)
}

/// The real path of the file that an export creates or replaces. This is `None` for a pipe or a
/// device, which takes the bytes and must not be replaced by a file.
fn export_file(home: Option<&Folder>, project: &Project, path: &Path) -> Result<Option<PathBuf>> {
    let metadata = path.metadata().ok();
    if metadata.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        return Ok(None);
    }
    let parent = path.parent().filter(|parent| *parent != Path::new(""));
    let name = path.file_name().ok_or_else(|| refusal(path, "this path has no file name"))?;
    let parent = parent.unwrap_or(Path::new("."));
    if matches!(parent.try_exists(), Ok(false)) {
        let reason = format!("there is no folder “{}” to put it in", parent.display());
        return Err(refusal(path, &reason));
    }
    let named = resolve(parent)?.join(name);
    let real = if metadata.is_some() { resolve(&named)? } else { named.clone() };
    let leads_here =
        |file: &FilePath| home.is_some_and(|home| home.locate(file).is_ok_and(|own| own == real));
    if is_in_a_project(&named)
        || is_in_a_project(&real)
        || project.files().any(|file| leads_here(file.path()))
    {
        return Err(refusal(
            path,
            "this path is reserved for a project's own file; export somewhere else",
        ));
    }
    if is_read_only(&real) {
        return Err(refusal(path, "this is read-only"));
    }
    Ok(Some(real))
}

fn is_in_a_project(path: &Path) -> bool {
    let roots = path.ancestors().skip(1).filter(|root| project_file_in(root).is_some());
    roots.map(PathBuf::from).any(|root| {
        let is_kept_there = [PRIVATE, ".git", ".gitattributes", ".gitignore"]
            .iter()
            .any(|own| path.starts_with(root.join(own)));
        is_kept_there || Folder { root }.file_path(path).is_some()
    })
}

fn refusal(path: &Path, reason: &str) -> FolderError {
    at(path)(io::Error::other(reason))
}
