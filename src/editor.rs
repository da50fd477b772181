//! The editor. It is a library, so that tests drive it as a user does, with no window.

mod app;
mod command;
mod font_fallback;
mod import_source;
mod job;
mod labels;
mod manual;
mod notice;
mod pane;
mod preferences;
mod session;
mod shell;
mod sound;
mod state;
mod theme;
mod views;
mod widgets;

pub use app::Editor;
pub use greenroom_ops::IdSuffixes;
pub use preferences::Preferences;
pub use sound::{Mixer, SoundDevice};

/// Shows the editor in a window until that is closed.
pub fn run(mut editor: Editor) -> eframe::Result {
    editor.play_on(sound::Speakers);
    let icon =
        eframe::icon_data::from_png_bytes(include_bytes!("../assets/icon.png")).unwrap_or_default();
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("greenroom")
        .with_icon(icon)
        .with_inner_size([1500.0, 900.0])
        .with_min_inner_size([900.0, 560.0]);
    let options = eframe::NativeOptions {
        viewport,
        // The default menu takes Cmd+Q, and ends the program before the editor can ask to save.
        #[cfg(target_os = "macos")]
        event_loop_builder: Some(Box::new(|builder| {
            winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(builder, false);
        })),
        ..eframe::NativeOptions::default()
    };
    let result = eframe::run_native("greenroom", options, Box::new(|_| Ok(Box::new(editor))));
    // Closing the window cancels an export, whose thread would otherwise end with the program.
    crate::film::wait_for_encoders();
    result
}
