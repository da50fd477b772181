//! The types that a game sees. `greenroom-runtime` re-exports everything here, so nothing here may
//! be renamed or removed.
//!
//! Each type is declared once, beside the code that uses it. See [`crate::declare`].

pub use crate::cutscene::camera_pose::public::*;
pub use crate::cutscene::frame::public::*;
pub use crate::player::public::*;
pub use crate::save::patch::{RestoreChange, RestoreChangeKind, RestoreReport};
pub use crate::stage::directive::public::*;
pub use crate::stage::order::public::*;
pub use crate::stage::place::public::*;
pub use crate::stage::query::Answer;
pub use crate::stage::query::public::*;
pub use crate::stage::status::public::*;
pub use crate::stage::{Engagement, Named, Naming, Situation, Stage, Ticket};
pub use crate::trace::public::*;
pub use crate::value::public::*;
pub use crate::words::public::*;
