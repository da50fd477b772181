//! What several views share. Unlike a widget, each of these reads the panel's context.

mod badges;
pub mod counts;
mod easing;
mod ending;
mod items;
mod options;
mod reports;
pub mod review;
pub mod source_text;
mod triggers;
mod waveform;

pub use badges::{badges, change_mark};
pub use easing::easing_line;
pub use ending::ending_mark;
pub use items::{item_menu, portrait};
pub use options::OptionList;
pub use reports::{progress, why};
pub use triggers::{TriggerSource, add_trigger};
pub use waveform::{take_dropped_sound, waveform};
