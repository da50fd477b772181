//! What surrounds the panels: the bars above and below them, and the dialogs over them.

pub mod banner;
mod clash;
pub mod dialog;
mod errand_prompt;
mod folder_prompt;
mod id_prompt;
mod import_preview;
mod mending;
mod palette;
mod path_field;
mod report;
mod scrubber;
pub mod status_bar;
mod take_prompt;
pub mod top_bar;
mod transport;

pub use clash::ClashPrompt;
pub use errand_prompt::{Errand, ErrandPrompt, Order, SHEET_EXTENSIONS};
pub use folder_prompt::{FolderPrompt, Purpose};
pub use id_prompt::IdPrompt;
pub use import_preview::ImportPreview;
pub use mending::Mending;
pub use palette::Palette;
pub use path_field::beside;
pub use report::Report;
pub use take_prompt::TakePrompt;
