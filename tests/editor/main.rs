//! The editor as a designer uses it, through the accessibility tree, with no display and no GPU.

mod board;
mod designer;
mod first_scene;
mod ground;
mod inn;
mod keyboard;
mod map;
mod stealth;
mod story;
mod world;
