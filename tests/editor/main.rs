//! The editor as a designer uses it, through the accessibility tree, with no display and no GPU.

mod board;
mod branches;
mod clipboard;
mod contract;
mod cutting;
mod designer;
mod files;
mod film;
mod first_cutscene;
mod first_scene;
mod ground;
mod inn;
mod inspector;
mod keyboard;
mod map;
mod monkey;
mod play;
mod recovery;
mod reloading;
mod stealth;
mod story;
mod timeline;
mod viewer;
mod world;
