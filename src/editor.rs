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

const WINDOW: egui::Vec2 = egui::vec2(1500.0, 900.0);
/// The screen that has room for the window, its title bar and the desktop's task bar.
const ROOMY_SCREEN: egui::Vec2 = egui::vec2(WINDOW.x, WINDOW.y + 80.0);

/// Shows the editor in a window until that is closed.
pub fn run(mut editor: Editor) -> eframe::Result {
    editor.play_on(sound::Speakers);
    let icon =
        eframe::icon_data::from_png_bytes(include_bytes!("../assets/icon.png")).unwrap_or_default();
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("greenroom")
        .with_icon(icon)
        .with_inner_size(ROOMY_SCREEN)
        .with_min_inner_size([900.0, 560.0]);
    let options = eframe::NativeOptions {
        viewport,
        window_builder: Some(Box::new(fit_to_screen)),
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

/// Maximises the window on a small screen, where its edges would be out of reach. eframe has cut the
/// requested size down to the screen's, which is the only way to learn that size in time.
fn fit_to_screen(viewport: egui::ViewportBuilder) -> egui::ViewportBuilder {
    let room = viewport.inner_size.unwrap_or(ROOMY_SCREEN);
    let size = room - (ROOMY_SCREEN - WINDOW);
    viewport.with_inner_size(size).with_maximized(room != ROOMY_SCREEN)
}
