//! Loading a project, and looking things up in it.

use std::ffi::c_char;

use super::boundary::{borrow, guard, hand_over, slice, take_back, text};
use super::data::GreenroomData;
use super::json::hand_out;
use crate::Project;

/// A project that is ready to play, in one language. Any threads may share it.
pub struct GreenroomProject(pub(super) Project);

/// One of a project's files, in memory.
#[repr(C)]
pub struct GreenroomFile {
    /// The path from the project's folder, such as `scenes/the_toll.ron`.
    pub path: *const c_char,
    pub bytes: *const u8,
    pub length: usize,
}

/// Reads a project's folder. A file with errors does not stop the others from playing. This
/// function exists only with the feature `files`, which is on by default.
#[cfg(feature = "files")]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn greenroom_project_open(folder: *const c_char) -> *mut GreenroomProject {
    guard(|| {
        // SAFETY: the terms of the interface.
        let folder = unsafe { text(folder, "folder") }?;
        Ok(hand_over(GreenroomProject(Project::open(folder)?)))
    })
}

/// Loads a folder's files from memory. No pointer to them is kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn greenroom_project_from_files(
    files: *const GreenroomFile,
    count: usize,
) -> *mut GreenroomProject {
    guard(|| {
        let mut taken = Vec::new();
        // SAFETY: the terms of the interface, which hold for the pointers in each file too.
        unsafe {
            for file in slice(files, count, "files")? {
                taken.push((text(file.path, "path")?, slice(file.bytes, file.length, "bytes")?));
            }
        }
        Ok(hand_over(GreenroomProject(Project::from_files(taken)?)))
    })
}

/// Takes the text that `greenroom export json` wrote.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn greenroom_project_from_json(json: *const c_char) -> *mut GreenroomProject {
    guard(|| {
        // SAFETY: the terms of the interface.
        let json = unsafe { text(json, "json") }?;
        Ok(hand_over(GreenroomProject(Project::from_json(json)?)))
    })
}

/// Loads the file that `greenroom export compact` wrote. No pointer to the bytes is kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn greenroom_project_from_compact(
    bytes: *const u8,
    length: usize,
) -> *mut GreenroomProject {
    guard(|| {
        // SAFETY: the terms of the interface.
        let bytes = unsafe { slice(bytes, length, "bytes") }?;
        Ok(hand_over(GreenroomProject(Project::from_compact(bytes)?)))
    })
}

/// A second project, with the lines and voices of one of the first's languages.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn greenroom_project_in_language(
    project: *const GreenroomProject,
    language: *const c_char,
) -> *mut GreenroomProject {
    guard(|| {
        // SAFETY: the terms of the interface.
        let (project, language) =
            unsafe { (borrow(project, "project")?, text(language, "language")?) };
        Ok(hand_over(GreenroomProject(project.0.in_language(language)?)))
    })
}

/// A list of texts: the language that the project is written in, and then the languages of its
/// translations.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn greenroom_project_languages(
    project: *const GreenroomProject,
) -> *mut GreenroomData {
    // SAFETY: the terms of the interface.
    guard(|| Ok(hand_out(&unsafe { borrow(project, "project") }?.0.languages())))
}

/// A list of texts: the errors in the project's files, as `file:line:column: cause`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn greenroom_project_errors(
    project: *const GreenroomProject,
) -> *mut GreenroomData {
    // SAFETY: the terms of the interface.
    guard(|| Ok(hand_out(&unsafe { borrow(project, "project") }?.0.errors())))
}

/// A text: an actor's name in the project's language. NULL, with no error, if there is no such actor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn greenroom_project_actor_name(
    project: *const GreenroomProject,
    actor: *const c_char,
) -> *mut GreenroomData {
    guard(|| {
        // SAFETY: the terms of the interface.
        let (project, actor) = unsafe { (borrow(project, "project")?, text(actor, "actor")?) };
        Ok(hand_out(&project.0.actor_name(actor)))
    })
}

/// A text: the name of a role, given as `scene.role`, in the project's language. NULL, with no
/// error, if there is no such role.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn greenroom_project_role_name(
    project: *const GreenroomProject,
    role: *const c_char,
) -> *mut GreenroomData {
    guard(|| {
        // SAFETY: the terms of the interface.
        let (project, role) = unsafe { (borrow(project, "project")?, text(role, "role")?) };
        Ok(hand_out(&project.0.role_name(role)))
    })
}

/// The pose of a marker, given as `map.marker`. NULL, with no error, if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn greenroom_project_marker(
    project: *const GreenroomProject,
    marker: *const c_char,
) -> *mut GreenroomData {
    guard(|| {
        // SAFETY: the terms of the interface.
        let (project, marker) = unsafe { (borrow(project, "project")?, text(marker, "marker")?) };
        Ok(hand_out(&project.0.marker(marker)))
    })
}

/// The pose in which a map places an actor. NULL, with no error, if none does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn greenroom_project_placement(
    project: *const GreenroomProject,
    actor: *const c_char,
) -> *mut GreenroomData {
    guard(|| {
        // SAFETY: the terms of the interface.
        let (project, actor) = unsafe { (borrow(project, "project")?, text(actor, "actor")?) };
        Ok(hand_out(&project.0.placement(actor)))
    })
}

/// Frees a project. The games that were made from it play on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn greenroom_project_free(project: *mut GreenroomProject) {
    // SAFETY: the terms of the interface.
    unsafe { take_back(project) }
}
