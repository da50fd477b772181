//! Each rule of the simulation, as a small project and what must happen in it.

mod actions;
mod alerts;
mod awareness;
mod camera_scripts;
mod chance;
mod conversations;
mod cutscenes;
mod decoys;
mod example;
mod frames;
mod interruptions;
mod movement;
mod phases;
mod quests;
mod reactions;
mod routines;
mod scores;
mod script;
mod shrinking;
mod sight;
mod sketch;
mod soak;
mod starting;
mod stories;
mod takes;
mod village;
