//! The buttons that play, step and rehearse, and the breakpoints.

use egui::{Button, DragValue, PopupCloseBehavior, RichText, Ui, vec2};
use egui_phosphor::regular as icons;
use greenroom_model::schema::CodeKind;
use greenroom_model::units::Ticks;
use greenroom_model::{FileKind, Scope, language};
use greenroom_rehearsal::Breakpoint;

use super::scrubber;
use crate::editor::command::{Command, Typing};
use crate::editor::labels;
use crate::editor::session::Session;
use crate::editor::state::cutscene_player::CutscenePlayer;
use crate::editor::state::playback::Playback;
use crate::editor::state::request::Request;
use crate::editor::theme::{self, font, size};
use crate::editor::widgets::{self, CodeField};

const SPEEDS: [f64; 7] = [0.25, 0.5, 1.0, 2.0, 4.0, 10.0, 50.0];

fn command_button(
    ui: &mut Ui,
    session: &Session,
    requests: &mut Vec<Request>,
    (command, label): (Command, &str),
    button: Button<'_>,
) {
    let response = ui.add_enabled(session.is_enabled(command), button);
    widgets::name(&response, || label.to_owned());
    let keys = command.shortcut().map(|keys| ui.ctx().format_shortcut(&keys)).unwrap_or_default();
    let words = format!("{label} ({keys})");
    if response.on_hover_text(&words).on_disabled_hover_text(&words).clicked() {
        requests.push(Request::Command(command));
    }
}

pub fn buttons(ui: &mut Ui, session: &Session, requests: &mut Vec<Request>) {
    let colours = theme::colours(ui.ctx());
    ui.spacing_mut().interact_size.y = size::ROW + 4.0;
    let is_playing =
        session.transport.playback.as_ref().is_some_and(|playback| playback.is_playing)
            || session.cutscene_player().is_some_and(CutscenePlayer::is_playing);
    let (glyph, verb) = if is_playing { (icons::PAUSE, "Pause") } else { (icons::PLAY, "Play") };
    let face = (
        widgets::icon(glyph).color(colours.on_accent),
        RichText::new(verb).font(font::strong()).color(colours.on_accent),
    );
    let main = Button::new(face).fill(colours.accent).min_size(vec2(80.0, 0.0));
    let plain = |glyph| Button::new(widgets::icon(glyph));
    for (command, label, button) in [
        (Command::PlayOrPause, verb, main),
        (Command::Stop, Command::Stop.label(), plain(icons::STOP)),
        (Command::StepForward, Command::StepForward.label(), plain(icons::SKIP_FORWARD)),
    ] {
        command_button(ui, session, requests, (command, label), button);
    }
    let speeds = widgets::menu_button(ui, &format!("{}×", session.transport.speed), |ui| {
        for speed in SPEEDS {
            if ui.selectable_label(speed == session.transport.speed, format!("{speed}×")).clicked()
            {
                requests.push(Request::SetSpeed(speed));
            }
        }
    });
    widgets::name(&speeds, || "Speed".to_owned());
    speeds.on_hover_text("Speed");
    language(ui, session, requests);
    ui.add_space(size::GAP);
    let now = session
        .transport
        .playback
        .as_ref()
        .map(Playback::now)
        .or(session.cutscene_player().map(CutscenePlayer::tick));
    let clock = RichText::new(now.unwrap_or(Ticks::ZERO).to_string()).font(font::clock());
    ui.label(if now.is_some() { clock } else { clock.weak() });
}

fn language(ui: &mut Ui, session: &Session, requests: &mut Vec<Request>) {
    let (project, chosen) = (session.project(), session.language());
    let mut codes = project.files_of(FileKind::Translation).map(|file| file.id()).peekable();
    let Some(manifest) = project.manifest().filter(|_| codes.peek().is_some()) else { return };
    let menu = widgets::menu_button(ui, chosen.unwrap_or(&manifest.language), |ui| {
        for code in [None].into_iter().chain(codes.map(Some)) {
            if ui
                .selectable_label(
                    code == chosen,
                    format!("Play in {}", code.unwrap_or(&manifest.language)),
                )
                .clicked()
            {
                requests.push(Request::SetLanguage(code.map(str::to_owned)));
            }
        }
    });
    widgets::name(&menu, || "Language of the preview".to_owned());
    menu.on_hover_text("Language of the preview");
}

/// Shows the buttons on the right. The scrubber gets the room that they leave.
pub fn right_hand_buttons(ui: &mut Ui, session: &Session, requests: &mut Vec<Request>) {
    for (command, button) in [
        (Command::Rehearse, Button::new("Rehearse")),
        (Command::SaveTake, Button::new(widgets::icon(icons::FILM_SLATE))),
    ] {
        command_button(ui, session, requests, (command, command.label()), button);
    }
    let colours = theme::colours(ui.ctx());
    let ink = if session.analyses.rehearsals.breakpoints.is_empty() {
        colours.text
    } else {
        colours.error
    };
    let button =
        ui.button(widgets::icon(icons::PAUSE_CIRCLE).color(ink)).on_hover_text("Breakpoints");
    widgets::name(&button, || "Breakpoints".to_owned());
    // A click on a suggestion lies outside the popup, and must not close it.
    let is_typing = ui.ctx().text_edit_focused();
    let closing = if is_typing {
        PopupCloseBehavior::IgnoreClicks
    } else {
        PopupCloseBehavior::CloseOnClickOutside
    };
    egui::Popup::menu(&button)
        .close_behavior(closing)
        .layout(egui::Layout::top_down(egui::Align::Min))
        .show(|ui| breakpoints(ui, session, requests));
    let mut number = session.transport.seed;
    let seed = ui.add(DragValue::new(&mut number).range(0..=u32::MAX).speed(0.1).prefix("seed "));
    requests.extend((number != session.transport.seed).then_some(Request::SetSeed(number)));
    widgets::name_field(&seed, "Seed");
    seed.on_hover_text("The same seed gives the same run. A new seed applies from the next Play.");
    scrubber::show(ui, session, requests);
}

fn breakpoints(ui: &mut Ui, session: &Session, requests: &mut Vec<Request>) {
    let (project, colours) = (session.project(), theme::colours(ui.ctx()));
    ui.set_width(size::POPUP);
    ui.weak(
        "Play pauses when one of these begins or turns true. F9 adds the selected phase or card.",
    );
    for point in &session.analyses.rehearsals.breakpoints {
        let words = labels::breakpoint(project, point);
        ui.horizontal(|ui| {
            if widgets::icon_button(ui, icons::X, &format!("Remove breakpoint {words}")).clicked() {
                requests.push(Request::ToggleBreakpoint(point.clone()));
            }
            ui.add(egui::Label::new(words).truncate());
        });
    }
    let (id, scope, hint) =
        (egui::Id::new("breakpoint"), Scope::global(project), "Pause when this condition is true");
    let mut text = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_default();
    let field = CodeField { id, kind: Some(CodeKind::Condition), scope, colours, hint };
    let (response, is_entered) = field.show(ui, &mut text);
    widgets::name_field(&response, hint);
    widgets::claim_keys(&response, Typing::Draft);
    match language::check(CodeKind::Condition, &text, &scope).result {
        _ if text.trim().is_empty() => {}
        Err(faults) => faults
            .iter()
            .take(1)
            .for_each(|fault| widgets::prose_label(ui, colours.error, &fault.to_string())),
        Ok(_) if is_entered => {
            let point = Breakpoint::Condition(std::mem::take(&mut text).trim().into());
            requests.extend(
                (!session.analyses.rehearsals.breakpoints.contains(&point))
                    .then_some(Request::ToggleBreakpoint(point)),
            );
        }
        Ok(_) => {}
    }
    ui.data_mut(|data| data.insert_temp(id, text));
}
