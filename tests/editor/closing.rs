//! The ways out that eframe takes without showing a frame.

use eframe::App;
use egui::{RawInput, ViewportCommand, ViewportEvent, ViewportId};

use crate::designer::Designer;
use crate::inn;
use crate::reloading::{change_line, wait_for};

/// What the editor tells its window.
fn close_while_minimised(designer: &mut Designer) -> Vec<ViewportCommand> {
    let mut input = RawInput::default();
    let window = input.viewports.entry(ViewportId::ROOT).or_default();
    (window.minimized, window.events) = (Some(true), vec![ViewportEvent::Close]);
    let (ctx, mut frame) = (designer.harness.ctx.clone(), eframe::Frame::_new_kittest());
    let output = ctx.run_logic(&input, |ctx| designer.harness.state_mut().logic(ctx, &mut frame));
    output.viewport_commands.into_values().flatten().collect()
}

fn enter_a_line(designer: &mut Designer) {
    change_line(designer, "Soup.", "Soup. Hot.");
}

fn leave_a_line_open(designer: &mut Designer) {
    designer.double_click("Says Soup.");
    designer.type_text(" Hot.");
}

#[test]
fn a_minimised_window_comes_back_to_ask() {
    for work in [enter_a_line, leave_a_line_open] {
        let (mut designer, _folder) = inn::open();
        work(&mut designer);
        let commands = close_while_minimised(&mut designer);
        assert!(commands.contains(&ViewportCommand::CancelClose));
        assert!(commands.contains(&ViewportCommand::Minimized(false)));
        designer.settle();
        assert!(designer.sees("Save your changes?") && designer.sees("Says Soup. Hot."));
        assert!(!designer.has_closed);
    }
}

#[test]
fn a_minimised_window_with_nothing_to_save_closes_and_keeps_its_layout() {
    let (mut designer, folder) = inn::open();
    designer.click("Open scene Empty");
    assert!(!close_while_minimised(&mut designer).contains(&ViewportCommand::CancelClose));
    assert!(!Designer::opening(folder.path()).sees("Says Soup."));
}

#[test]
fn an_exit_that_cannot_be_refused_leaves_the_work_to_be_recovered() {
    for work in [enter_a_line, leave_a_line_open] {
        let (mut designer, folder) = inn::open();
        work(&mut designer);
        // The process may end right after this, so the editor is not dropped.
        designer.harness.state_mut().on_exit(
            #[cfg(not(any(windows, target_os = "macos")))]
            None,
        );
        let mut next = Designer::opening(folder.path());
        wait_for(&mut next, "Recover unsaved work?");
        next.click("Recover");
        next.find("Says Soup. Hot.");
    }
}
