//! Gives a new file the owner, permissions, access control list and extended attributes of the
//! file that it replaces.

use std::io;
use std::path::Path;

use tempfile::NamedTempFile;

#[cfg(unix)]
pub(crate) fn copy(from: &Path, to: &NamedTempFile) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};

    let (metadata, file) = (from.metadata()?, to.as_file());
    // Only root may give a file away, but any member of its group may keep it in that group.
    let _ = fchown(file, None, Some(metadata.gid()));
    let _ = fchown(file, Some(metadata.uid()), None);
    if cfg!(target_os = "macos") {
        // The access control list is no extended attribute there, but a copy keeps both.
        std::fs::copy(from, to.path())?;
        file.set_len(0)?;
    } else {
        copy_extended(from, file)?;
    }
    // Some disks have no permissions, and refuse to set them.
    if file.metadata()?.permissions() != metadata.permissions() {
        file.set_permissions(metadata.permissions())?;
    }
    Ok(())
}

#[cfg(unix)]
fn copy_extended(from: &Path, to: &std::fs::File) -> io::Result<()> {
    use xattr::FileExt;

    const ACCESS_LIST: &str = "system.posix_acl_access";
    /// These attributes certify the old contents.
    const NOT_COPIED: [&str; 3] = ["security.capability", "security.evm", "security.ima"];

    // A disk that has no extended attributes cannot list them.
    let Ok(names) = xattr::list(from) else { return Ok(()) };
    // The new file may have inherited a list from its folder that the old file did not have.
    let _ = to.remove_xattr(ACCESS_LIST);
    for name in names.filter(|name| NOT_COPIED.iter().all(|other| name != other)) {
        let Some(value) = xattr::get(from, &name)? else { continue };
        match to.set_xattr(&name, &value) {
            // The system's security policy decides which labels a new file may have.
            Err(_) if name.as_encoded_bytes().starts_with(b"security.") => {}
            outcome => outcome?,
        }
    }
    Ok(())
}

/// On Windows, the new file inherits the access control list of its folder.
#[cfg(not(unix))]
pub(crate) fn copy(_: &Path, _: &NamedTempFile) -> io::Result<()> {
    Ok(())
}
