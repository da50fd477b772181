//! Problems, unsaved files, the last notice, and the time of day in the run.

use egui::{Align, Button, Label, Layout, RichText, Ui};
use egui_phosphor::regular as icons;

use crate::editor::command::Command;
use crate::editor::labels::counted;
use crate::editor::notice::Notice;
use crate::editor::pane::Pane;
use crate::editor::session::Session;
use crate::editor::state::request::Request;
use crate::editor::theme;
use crate::editor::widgets;

pub fn show(ui: &mut Ui, session: &Session, requests: &mut Vec<Request>) {
    let colours = theme::colours(ui.ctx());
    ui.style_mut().override_font_id = Some(theme::font::small());
    ui.horizontal_centered(|ui| {
        let errors = session.problems().filter(|problem| problem.is_error()).count();
        let (glyph, colour, text) = match (errors, session.problems().count() - errors) {
            (0, 0) => (icons::CHECK_CIRCLE, colours.accent, "No problems".to_owned()),
            (0, warnings) => (icons::WARNING, colours.warning, counted(warnings, "warning")),
            (errors, 0) => (icons::X_CIRCLE, colours.error, counted(errors, "error")),
            (errors, warnings) => (
                icons::X_CIRCLE,
                colours.error,
                format!("{}, {}", counted(errors, "error"), counted(warnings, "warning")),
            ),
        };
        let problems = ui.add(
            Button::new((widgets::icon(glyph).color(colour), RichText::new(&text).weak()))
                .frame(false),
        );
        widgets::name(&problems, || text.clone());
        requests
            .extend(problems.clicked().then_some(Request::Command(Command::Show(&Pane::Problems))));
        ui.add_space(theme::size::PADDING);
        let unsaved = session.store.history.unsaved().len();
        if unsaved > 0 {
            let save = ui.add(
                Button::new(RichText::new(counted(unsaved, "unsaved file")).color(colours.warning))
                    .frame(false),
            );
            requests.extend(
                save.on_hover_text("Save").clicked().then_some(Request::Command(Command::Save)),
            );
            ui.add_space(theme::size::PADDING);
        }
        let changes = session.analyses.changes.comparison().map_or(0, |own| own.differences.len());
        if changes > 0 {
            let words =
                RichText::new(format!("{} since the last commit", counted(changes, "change")));
            let show = ui.add(Button::new(words.color(colours.speech)).frame(false));
            requests
                .extend(show.clicked().then_some(Request::Command(Command::Show(&Pane::Changes))));
            ui.add_space(theme::size::PADDING);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            match (&session.transport.playback, &session.store.folder) {
                (Some(playback), _) => {
                    let world = playback.run().simulation().world();
                    let (clock, awake) = (world.clock(), world.unshrunk().count());
                    let shrunk = world.bodies().count() - awake;
                    let text = format!(
                        "Day {}, {}    {awake} awake, {shrunk} shrunk",
                        clock.day(),
                        clock.time()
                    );
                    let time = ui.add(Button::new(RichText::new(text).weak()).frame(false));
                    requests.extend(
                        time.clicked().then_some(Request::Command(Command::Show(&Pane::Day))),
                    );
                    time.on_hover_text("Set the clock")
                }
                (None, Some(folder)) => ui
                    .weak(folder.root().file_name().unwrap_or_default().to_string_lossy())
                    .on_hover_text(folder.root().display().to_string()),
                (None, None) => ui.weak("The built-in demo"),
            };
            let notice = session.notice.as_ref().map(|notice| match notice {
                Notice::Done(text) => widgets::prose(ui, text, RichText::weak),
                Notice::Caveat(text) => widgets::prose(ui, text, |it| it.color(colours.warning)),
                Notice::Refused(text) => widgets::prose(ui, text, |it| it.color(colours.error)),
            });
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                notice.map(|notice| ui.add(Label::new(notice).truncate()))
            });
        });
    });
}
