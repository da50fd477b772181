//! The buttons above a quest's flow graph.

use egui::{Button, Frame, Popup, PopupCloseBehavior, Response, SetOpenCommand, Ui};
use egui_phosphor::regular as icons;
use greenroom_model::definitions::{Quest, Scene, Stage, TriggerEvent};
use greenroom_model::language::Command;
use greenroom_model::schema::Describe;
use greenroom_model::{Address, FileKind, FilePath, ProjectFile};
use greenroom_ops::{ChangeSet, order, player, quest};
use greenroom_rehearsal::flow::Phases;

use super::picture::Picture;
use super::{Gestures, connecting};
use crate::editor::command::Command as EditorCommand;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::playback::RunSource;
use crate::editor::state::request::Request;
use crate::editor::theme::size;
use crate::editor::views::common;
use crate::editor::widgets::{self, Picked, Picker, PickerEntry};

/// `subject` is the address of the selected node.
pub fn show(
    ui: &mut Ui,
    panel: &mut PanelContext<'_>,
    quest: &FilePath,
    (picture, subject): (&Picture, Option<&Address>),
    phases: &mut Phases,
    gestures: &mut Gestures,
) {
    Frame::NONE.inner_margin(size::GAP).show(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            add_buttons(ui, panel, quest, gestures);
            ui.separator();
            connect_button(ui, panel, quest, subject, gestures);
            play_button(ui, panel, quest);
            let help = "Explores everything that a player can do, and marks the dead ends here";
            if ui.button("Rehearse the quest").on_hover_text(help).clicked() {
                panel.request(Request::RehearseQuest(quest.clone()));
            }
            let is_all = *phases == Phases::All;
            let label = match picture.graph.hidden_phases() {
                0 => "All phases".to_owned(),
                count => format!("All phases ({count} more)"),
            };
            let help = "Gives every phase a node, so that you can drag an arrow to it";
            if widgets::chip(ui, panel.colours, is_all, &label).on_hover_text(help).clicked() {
                *phases = if is_all { Phases::ThatMatter } else { Phases::All };
            }
            gestures.frames_all |=
                widgets::icon_button(ui, icons::CORNERS_OUT, "Show the whole graph").clicked();
        });
    });
}

fn add_buttons(
    ui: &mut Ui,
    panel: &mut PanelContext<'_>,
    file: &FilePath,
    gestures: &mut Gestures,
) {
    let trigger = widgets::menu_button(ui, "+ Trigger", |ui| {
        for event in TriggerEvent::shape().forms() {
            if ui.button(event.label).on_hover_text(event.help).clicked() {
                common::add_trigger(panel, file, event, None);
            }
        }
    });
    widgets::name(&trigger, || "Add a trigger".to_owned());
    let scene = ui.button("+ Scene");
    widgets::name(&scene, || "Add a scene".to_owned());
    popup(&scene, false, |ui| {
        if let Some((change, scene)) = choose_scene(ui, panel, file) {
            panel.change(change);
            panel.select(scene.clone());
            gestures.to_focus = Some(scene);
            ui.close();
        }
    });
    let stage = ui.button("+ Stage");
    widgets::name(&stage, || "Add a stage".to_owned());
    if stage.clicked() {
        let change = quest::add_stage(panel.project, file, panel.id_suffixes);
        panel.change_and_fill_in(change, |stage| stage.field(Stage::JOURNAL));
    }
}

fn choose_scene(
    ui: &mut Ui,
    panel: &PanelContext<'_>,
    file: &FilePath,
) -> Option<(ChangeSet, Address)> {
    let is_loose =
        |file: &&ProjectFile| file.definition::<Scene>().is_some_and(|own| own.quest.is_none());
    let scenes = order::files(panel.project.files_of(FileKind::Scene).filter(is_loose));
    let entries = Vec::from_iter(scenes.into_iter().map(|scene| PickerEntry {
        label: scene.name(),
        detail: "has no quest".to_owned(),
        value: Address::root(scene.path()),
    }));
    let picker = Picker { id: ui.id(), hint: "A new name, or a scene", new: Some("a new scene") };
    Some(match picker.show(ui, &entries)? {
        Picked::Existing(scene) => (quest::add_existing_scene(file, &scene), scene),
        Picked::New(name) => quest::add_new_scene(panel.project, file, &name),
    })
}

fn connect_button(
    ui: &mut Ui,
    panel: &mut PanelContext<'_>,
    quest: &FilePath,
    subject: Option<&Address>,
    gestures: &mut Gestures,
) {
    let help = format!(
        "Makes the selected node lead to something. You can also drag from the node, or press {}.",
        connecting::KEY.name()
    );
    let button = ui.add_enabled(subject.is_some(), Button::new(connecting::LABEL));
    let button = button.on_hover_text(&help).on_disabled_hover_text(&help);
    let opens = std::mem::take(&mut gestures.opens_targets);
    let Some(from) = subject else { return };
    popup(&button, opens, |ui| {
        let is_cancelled = ui.input(|input| input.key_pressed(egui::Key::Escape));
        if connecting::choose_target(ui, panel, quest, from) || is_cancelled {
            gestures.to_focus = Some(from.clone());
            ui.close();
        }
    });
}

fn play_button(ui: &mut Ui, panel: &mut PanelContext<'_>, quest: &FilePath) {
    let help =
        "Starts this quest, gives you control of the player, and lights up the path that you take";
    if ui.button("Play the quest").on_hover_text(help).clicked() {
        panel.request(Request::Play(RunSource::World));
        if panel.project.definition::<Quest>(quest.id()).is_some_and(|own| !own.starts_running) {
            let start = Command::StartQuest.signature().name;
            panel.request(Request::RunCommand(format!("{start}({})", quest.id())));
        }
        if player::placement(panel.project).is_some() {
            panel.request(Request::Command(EditorCommand::BeThePlayer));
        }
    }
}

/// A popup under a button. It opens on a click, or if `opens` is true.
fn popup(button: &Response, opens: bool, contents: impl FnOnce(&mut Ui)) {
    let mut popup = Popup::menu(button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    if opens {
        popup = popup.open_memory(SetOpenCommand::Bool(true));
    }
    popup.show(|ui| {
        ui.set_width(size::POPUP);
        contents(ui);
    });
}
