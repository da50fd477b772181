//! The parts of the editor's state for an open project, each with one job.

pub mod analyses;
pub mod autosave;
pub mod changes;
pub mod cutscene_player;
pub mod demo_examples;
pub mod disk_watcher;
pub mod dock;
pub mod gestures;
pub mod overlays;
pub mod pane_focus;
pub mod panel_context;
pub mod playback;
pub mod project_store;
pub mod rehearsals;
pub mod request;
pub mod routes;
pub mod score_history;
pub mod take_statuses;
pub mod transport;
pub mod workspace;
