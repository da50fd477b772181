//! The editor as a designer uses it, through the accessibility tree, with no display and no GPU.

mod designer;
mod first_scene;
mod ground;
mod map;
mod stealth;
mod story;
mod world;
