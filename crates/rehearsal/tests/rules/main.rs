//! Each rule of the simulation, as a small project and what must happen in it.

mod actions;
mod chance;
mod example;
mod interruptions;
mod movement;
mod phases;
mod quests;
mod routines;
mod script;
mod sketch;
mod starting;
mod takes;
