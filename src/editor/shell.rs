//! What surrounds the panels: the bars above and below them, and the dialogs over them.

pub mod banner;
mod conflict_prompt;
pub mod dialog;
pub mod dock;
mod encoding_field;
mod film_prompt;
mod fix_file;
mod id_prompt;
mod import_preview;
mod palette;
mod path_field;
mod path_prompt;
mod report;
mod scrubber;
pub mod status_bar;
mod take_prompt;
pub mod top_bar;
mod transfer_prompt;
mod transport;

pub use conflict_prompt::ConflictPrompt;
pub use film_prompt::FilmPrompt;
pub use fix_file::FixFileDialog;
pub use id_prompt::IdPrompt;
pub use import_preview::ImportPreview;
pub use palette::Palette;
pub use path_field::parent_folder;
pub use path_prompt::{PathPrompt, PathPurpose};
pub use report::Report;
pub use take_prompt::TakePrompt;
pub use transfer_prompt::{Transfer, TransferOptions, TransferPrompt};
