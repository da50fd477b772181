//! The views of a cutscene: its timeline, and the viewer that shows what the camera sees.

mod timeline;
mod viewer;

pub use timeline::Timeline;
pub use viewer::Viewer;
