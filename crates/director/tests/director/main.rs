//! The director alone, on a stage that follows a script.

mod cutscenes;
mod fixture;
mod saving;
