//! The director alone, on a stage that follows a script.

mod saving;
mod theatre;
