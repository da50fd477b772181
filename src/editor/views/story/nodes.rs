//! What a node of the story graph shows and offers.

use egui::{Align, Frame, Label, Layout, PopupCloseBehavior, Response, RichText, Ui};
use egui_graph::{FramedResponse, NodeCtx};
use egui_phosphor::regular as icons;
use greenroom_director::{NodeOutcome, StoryPath};
use greenroom_model::definitions::{Scene, StoryEvent};
use greenroom_model::document::Value;
use greenroom_model::{Address, Edit, FileKind, Kind};
use greenroom_ops::{ChangeSet, order};

use super::layout::{GraphNode, NodeKind};
use super::wiring;
use crate::editor::state::panel_context::PanelContext;
use crate::editor::state::request::Request;
use crate::editor::theme::{font, size};
use crate::editor::views::common;
use crate::editor::widgets::{self, Picked, Picker, PickerEntry};

/// An event's play button asks for its two actors one after the other.
#[derive(Default)]
pub struct EventPrompt {
    initiator: Option<String>,
}

fn path<'a>(panel: &PanelContext<'a>, node: &GraphNode) -> Option<&'a StoryPath> {
    let director = panel.playback?.run().simulation().director();
    let story = director
        .program()
        .names
        .stories
        .find(node.address.file.id())
        .filter(|_| node.address.file.kind() == FileKind::Story)?;
    director.story_path(story)
}

pub fn node_outcome<'a>(panel: &PanelContext<'a>, node: &GraphNode) -> Option<&'a NodeOutcome> {
    path(panel, node)?.outcome(node.address.path.item.as_deref()?)
}

pub fn show(
    frame: NodeCtx<'_>,
    panel: &mut PanelContext<'_>,
    node: &GraphNode,
    sender: &mut EventPrompt,
) -> FramedResponse<()> {
    let (colours, state) = (panel.colours, frame.interaction());
    let outline =
        if state.selected || state.in_selection_rect { colours.text } else { colours.line };
    let look = Frame::NONE
        .fill(colours.card)
        .stroke((1.5, outline))
        .corner_radius(size::RADIUS)
        .inner_margin(egui::vec2(size::PADDING, 4.0));
    frame.framed_with(look, |ui, _| {
        ui.set_width(size::STORY_NODE - 2.0 * size::PADDING);
        (ui.spacing_mut().item_spacing, ui.spacing_mut().interact_size.y) =
            (egui::vec2(0.0, 1.0), 0.0);
        ui.vertical(|ui| {
            ui.horizontal(|ui| heading(ui, panel, node, sender));
            let line = |ui: &mut Ui, text: RichText| _ = ui.add(Label::new(text).truncate());
            line(ui, RichText::new(&node.title).font(font::strong()));
            match &node.when {
                Some(when) => {
                    let text = widgets::fitted(
                        ui,
                        format!("if {when}"),
                        font::code(),
                        colours.code,
                        ui.available_width(),
                        2,
                    );
                    ui.add(Label::new(text));
                }
                None if node.description.is_empty() => {}
                None => line(ui, RichText::new(&node.description).small().weak()),
            }
            if let Some((text, colour)) = problem(panel, node).or_else(|| outcome(panel, node)) {
                let text = widgets::prose(ui, &text, |words| words.small().color(colour));
                ui.add(Label::new(text).truncate());
            }
        });
    })
}

fn heading(ui: &mut Ui, panel: &mut PanelContext<'_>, node: &GraphNode, sender: &mut EventPrompt) {
    let colours = panel.colours;
    let (kind, colour) = match &node.kind {
        NodeKind::Event(event) => (format!("{} event", Value::of(event).name()), colours.accent),
        NodeKind::Branch => ("Branch".to_owned(), colours.code),
        NodeKind::Quest(_) => ("Quest".to_owned(), colours.movement),
        NodeKind::Scene => ("Scene".to_owned(), colours.speech),
    };
    ui.label(widgets::caption(&kind).color(colour));
    ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
        if let NodeKind::Scene = node.kind {
            if widgets::icon_button(
                ui,
                icons::ARROW_SQUARE_OUT,
                &format!("Open the board of {}", node.title),
            )
            .clicked()
            {
                panel.request(Request::Reveal(node.address.clone()));
            }
            return;
        }
        let add = widgets::icon_button(ui, icons::PLUS, &format!("Add under {}", node.title));
        popup(&add, |ui| match &node.kind {
            NodeKind::Quest(quest) => choose_scene(ui, panel, quest.as_str()),
            _ => choose_node(ui, panel, &node.address),
        });
        if let NodeKind::Event(event) = node.kind {
            let play =
                widgets::icon_button(ui, icons::PLAY, &format!("Send the event of {}", node.title));
            sender.initiator.take_if(|_| play.clicked());
            popup(&play, |ui| sender.show(ui, panel, event));
        }
    });
}

fn popup(button: &Response, contents: impl FnOnce(&mut Ui)) {
    egui::Popup::menu(button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        ui.set_width(size::POPUP);
        contents(ui);
    });
}

fn choose_node(ui: &mut Ui, panel: &mut PanelContext<'_>, parent: &Address) {
    let branch = PickerEntry {
        label: "A branch".to_owned(),
        detail: "chooses one of its children".to_owned(),
        value: None,
    };
    let quests = order::files(panel.project.files_of(FileKind::Quest)).into_iter().map(|file| {
        PickerEntry { label: file.name(), detail: "quest".to_owned(), value: Some(file.id()) }
    });
    let picker =
        Picker { id: ui.id(), hint: "A quest, or a new name", new: Some("a new conversation") };
    let Some(picked) = picker.show(ui, &Vec::from_iter([branch].into_iter().chain(quests))) else {
        return;
    };
    panel.change(match picked {
        Picked::Existing(None) => wiring::add_branch(panel.project, parent, panel.id_suffixes),
        Picked::Existing(Some(quest)) => {
            wiring::add_quest(panel.project, parent, quest, panel.id_suffixes)
        }
        Picked::New(name) => {
            wiring::add_conversation(panel.project, parent, &name, panel.id_suffixes)
        }
    });
    ui.close();
}

fn choose_scene(ui: &mut Ui, panel: &mut PanelContext<'_>, quest: &str) {
    let is_loose = |file: &&greenroom_model::ProjectFile| {
        file.definition::<Scene>().is_some_and(|scene| scene.quest.is_none())
    };
    let scenes = order::files(panel.project.files_of(FileKind::Scene).filter(is_loose));
    let choices = scenes.into_iter().map(|file| PickerEntry {
        label: file.name(),
        detail: "scene".to_owned(),
        value: Address::root(file.path()),
    });
    let picker = Picker { id: ui.id(), hint: "A scene, or a new name", new: Some("a new scene") };
    let Some(picked) = picker.show(ui, &Vec::from_iter(choices)) else { return };
    panel.change(match picked {
        Picked::Existing(scene) => wiring::attach_scene(&scene, quest),
        Picked::New(name) => {
            let mut new = greenroom_ops::new_file(panel.project, FileKind::Scene, &name);
            new.edits.extend(
                new.select
                    .iter()
                    .flatten()
                    .flat_map(|scene| wiring::attach_scene(scene, quest).edits),
            );
            new
        }
    });
    ui.close();
}

impl EventPrompt {
    fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>, event: StoryEvent) {
        let actors = order::symbols(panel.project, Kind::Actor)
            .into_iter()
            .filter(|actor| self.initiator.as_deref() != Some(&actor.id));
        let choices = actors.map(|actor| PickerEntry {
            label: panel.project.name_of(&actor),
            detail: panel.project.declaring_file(&actor).map(|map| map.name()).unwrap_or_default(),
            value: actor.id.to_string(),
        });
        let hint = self.initiator.as_ref().map_or_else(
            || "Who speaks first?".to_owned(),
            |id| format!("To whom does {} speak?", panel.actor_name(id)),
        );
        let picker = Picker { id: ui.id().with(self.initiator.is_some()), hint: &hint, new: None };
        let Some(Picked::Existing(actor)) = picker.show(ui, &Vec::from_iter(choices)) else {
            return;
        };
        match self.initiator.take() {
            None => self.initiator = Some(actor),
            Some(initiator) => {
                let command = if event == StoryEvent::Hello { "greet" } else { "converse" };
                panel.request(Request::RunCommand(format!("{command}({initiator}, {actor})")));
                panel.request(Request::FollowActor(initiator));
                ui.close();
            }
        }
    }
}

pub fn menu(ui: &mut Ui, panel: &mut PanelContext<'_>, node: &GraphNode) {
    let list = greenroom_ops::node(panel.project, &node.address).and_then(|node| node.parent());
    let list = list.map(greenroom_model::document::Path::of).unwrap_or_default();
    let [before, after] = node.neighbours.clone();
    let earlier = before.map(|before| ("Move up", node.address.clone(), Some(before)));
    let later = after.map(|after| {
        ("Move down", Address::item(&node.address.file, after), node.address.path.item.clone())
    });
    for (label, item, before) in earlier.into_iter().chain(later) {
        if ui.button(label).clicked() {
            panel.change(ChangeSet::new(
                "Move node",
                vec![Edit::Move { item, list: list.clone(), before }],
            ));
        }
    }
    if matches!(node.kind, NodeKind::Scene)
        && panel.project.value_at(&node.address.field(Scene::QUEST)).is_some()
        && ui.button("Disconnect from its quest").clicked()
    {
        let fields = [Scene::QUEST, Scene::BEGIN_ON_QUEST_START, Scene::END_QUEST_ON_END];
        panel.change(ChangeSet::new(
            "Disconnect scene",
            fields.map(|field| Edit::unset(node.address.field(field))).into(),
        ));
    }
    common::item_menu(ui, panel);
}

fn problem(panel: &PanelContext<'_>, node: &GraphNode) -> Option<(String, egui::Color32)> {
    let is_own = |problem: &&greenroom_model::Problem| {
        matches!(node.kind, NodeKind::Scene) || problem.path.item == node.address.path.item
    };
    let worst =
        widgets::worst(panel.project.file(&node.address.file)?.problems().iter().filter(is_own))?;
    Some((worst.message.clone(), widgets::severity(panel.colours, worst).1))
}

/// How the last event fared at this node, or how its scene stands.
fn outcome(panel: &PanelContext<'_>, node: &GraphNode) -> Option<(String, egui::Color32)> {
    let (playback, colours) = (panel.playback?, panel.colours);
    let failure = match &node.kind {
        NodeKind::Scene => {
            let report = playback
                .report(node.address.file.id())
                .filter(|report| report.state().is_active())?;
            return Some((
                if report.gathering().is_some() { "waits until the two meet" } else { "playing" }
                    .to_owned(),
                colours.accent,
            ));
        }
        NodeKind::Event(_) => {
            let path = path(panel, node)?;
            let [from, to] = path
                .pair
                .both()
                .map(|actor| panel.actor_name(playback.run().program().names.actors.id(actor)));
            return Some((format!("{from} → {to}, at {}", path.at), colours.accent));
        }
        NodeKind::Branch | NodeKind::Quest(_) => match node_outcome(panel, node)? {
            NodeOutcome::Passed => return Some(("passed".to_owned(), colours.accent)),
            // The condition stands just above.
            NodeOutcome::Condition(_) => "its condition was false".to_owned(),
            failure => greenroom_rehearsal::Narrator(panel.project).node_result(failure),
        },
    };
    Some((failure, colours.warning))
}
