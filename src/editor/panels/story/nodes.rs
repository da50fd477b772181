//! What a node of the story graph shows and offers.

use egui::{Align, Frame, Label, Layout, PopupCloseBehavior, Response, RichText, Ui};
use egui_graph::{FramedResponse, NodeCtx};
use egui_phosphor::regular as icons;
use greenroom_director::{StoryPath, Verdict};
use greenroom_model::definitions::{Scene, StoryEvent};
use greenroom_model::document::Value;
use greenroom_model::{Address, Edit, FileKind, Kind};

use super::plan::{Planned, Subject};
use super::wiring;
use crate::editor::order;
use crate::editor::theme::{font, size};
use crate::editor::view::{Change, Request, View};
use crate::editor::widgets::{self, Choice, Picked, Picker};

/// An event's play button asks for its two actors one after the other.
#[derive(Default)]
pub struct Sender {
    initiator: Option<String>,
}

fn path<'a>(view: &View<'a>, node: &Planned) -> Option<&'a StoryPath> {
    let director = view.playback?.run().simulation().director();
    let story = director
        .program()
        .names
        .stories
        .find(node.address.file.id())
        .filter(|_| node.address.file.kind() == FileKind::Story)?;
    director.story_path(story)
}

pub fn verdict<'a>(view: &View<'a>, node: &Planned) -> Option<&'a Verdict> {
    path(view, node)?.verdict(node.address.path.item.as_deref()?)
}

pub fn show(
    frame: NodeCtx<'_>,
    view: &mut View<'_>,
    node: &Planned,
    sender: &mut Sender,
) -> FramedResponse<()> {
    let (colours, state) = (view.colours, frame.interaction());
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
            ui.horizontal(|ui| heading(ui, view, node, sender));
            let line = |ui: &mut Ui, text: RichText| _ = widgets::cut_label(ui, Label::new(text));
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
                None if node.manner.is_empty() => {}
                None => line(ui, RichText::new(&node.manner).small().weak()),
            }
            if let Some((text, colour)) = problem(view, node).or_else(|| outcome(view, node)) {
                line(ui, RichText::new(text).small().color(colour));
            }
        });
    })
}

fn heading(ui: &mut Ui, view: &mut View<'_>, node: &Planned, sender: &mut Sender) {
    let colours = view.colours;
    let (kind, colour) = match &node.subject {
        Subject::Event(event) => (format!("{} event", Value::of(event).name()), colours.accent),
        Subject::Branch => ("Branch".to_owned(), colours.code),
        Subject::Quest(_) => ("Quest".to_owned(), colours.movement),
        Subject::Scene => ("Scene".to_owned(), colours.speech),
    };
    ui.label(widgets::caption(&kind).color(colour));
    ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
        if let Subject::Scene = node.subject {
            if widgets::icon_button(
                ui,
                icons::ARROW_SQUARE_OUT,
                &format!("Open the board of {}", node.title),
            )
            .clicked()
            {
                view.request(Request::Reveal(node.address.clone()));
            }
            return;
        }
        let add = widgets::icon_button(ui, icons::PLUS, &format!("Add under {}", node.title));
        popup(&add, |ui| match &node.subject {
            Subject::Quest(quest) => choose_scene(ui, view, quest.as_str()),
            _ => choose_node(ui, view, &node.address),
        });
        if let Subject::Event(event) = node.subject {
            let play =
                widgets::icon_button(ui, icons::PLAY, &format!("Send the event of {}", node.title));
            sender.initiator.take_if(|_| play.clicked());
            popup(&play, |ui| sender.show(ui, view, event));
        }
    });
}

fn popup(button: &Response, contents: impl FnOnce(&mut Ui)) {
    widgets::dropdown(button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        ui.set_width(size::POPUP);
        contents(ui);
    });
}

fn choose_node(ui: &mut Ui, view: &mut View<'_>, parent: &Address) {
    let branch = Choice {
        label: "A branch".to_owned(),
        detail: "chooses among nodes".to_owned(),
        value: None,
    };
    let quests = order::files(view.project.files_of(FileKind::Quest)).into_iter().map(|file| {
        Choice { label: file.name(), detail: "quest".to_owned(), value: Some(file.id()) }
    });
    let picker =
        Picker { id: ui.id(), hint: "A quest, or a new name", new: Some("a new conversation") };
    let Some(picked) = picker.show(ui, &Vec::from_iter([branch].into_iter().chain(quests))) else {
        return;
    };
    view.change(match picked {
        Picked::Choice(None) => wiring::add_branch(view.project, parent),
        Picked::Choice(Some(quest)) => wiring::add_quest(view.project, parent, quest),
        Picked::New(name) => wiring::add_conversation(view.project, parent, &name),
    });
    ui.close();
}

fn choose_scene(ui: &mut Ui, view: &mut View<'_>, quest: &str) {
    let is_loose = |file: &&greenroom_model::ProjectFile| {
        file.definition::<Scene>().is_some_and(|scene| scene.quest.is_none())
    };
    let scenes = order::files(view.project.files_of(FileKind::Scene).filter(is_loose));
    let choices = scenes.into_iter().map(|file| Choice {
        label: file.name(),
        detail: "scene".to_owned(),
        value: Address::root(file.path()),
    });
    let picker = Picker { id: ui.id(), hint: "A scene, or a new name", new: Some("a new scene") };
    let Some(picked) = picker.show(ui, &Vec::from_iter(choices)) else { return };
    view.change(match picked {
        Picked::Choice(scene) => wiring::adopt(&scene, quest),
        Picked::New(name) => {
            let mut new = crate::editor::compose::new_file(view.project, FileKind::Scene, &name);
            new.edits.extend(
                new.select.iter().flatten().flat_map(|scene| wiring::adopt(scene, quest).edits),
            );
            new
        }
    });
    ui.close();
}

impl Sender {
    fn show(&mut self, ui: &mut Ui, view: &mut View<'_>, event: StoryEvent) {
        let actors = order::symbols(view.project, Kind::Actor)
            .into_iter()
            .filter(|actor| self.initiator.as_deref() != Some(&actor.id));
        let choices = actors.map(|actor| Choice {
            label: view.project.name_of(&actor),
            detail: view.project.holder(&actor).map(|map| map.name()).unwrap_or_default(),
            value: actor.id.to_string(),
        });
        let hint = self.initiator.as_ref().map_or_else(
            || "Who speaks first?".to_owned(),
            |id| format!("To whom does {} speak?", view.actor_name(id)),
        );
        let picker = Picker { id: ui.id().with(self.initiator.is_some()), hint: &hint, new: None };
        let Some(Picked::Choice(actor)) = picker.show(ui, &Vec::from_iter(choices)) else { return };
        match self.initiator.take() {
            None => self.initiator = Some(actor),
            Some(initiator) => {
                let command = if event == StoryEvent::Hello { "greet" } else { "converse" };
                view.request(Request::Give(format!("{command}({initiator}, {actor})")));
                view.request(Request::Watch(initiator));
                ui.close();
            }
        }
    }
}

pub fn menu(ui: &mut Ui, view: &mut View<'_>, node: &Planned) {
    let list =
        crate::editor::compose::node(view.project, &node.address).and_then(|node| node.parent());
    let list = list.map(greenroom_model::document::Path::of).unwrap_or_default();
    let [before, after] = node.neighbours.clone();
    let earlier = before.map(|before| ("Try it earlier", node.address.clone(), Some(before)));
    let later = after.map(|after| {
        ("Try it later", Address::item(&node.address.file, after), node.address.path.item.clone())
    });
    for (label, item, before) in earlier.into_iter().chain(later) {
        if ui.button(label).clicked() {
            view.change(Change::new(
                "Move node",
                vec![Edit::Move { item, list: list.clone(), before }],
            ));
        }
    }
    if matches!(node.subject, Subject::Scene)
        && view.project.value_at(&node.address.field("quest")).is_some()
        && ui.button("Take it from its quest").clicked()
    {
        let fields = ["quest", "begin_on_quest_start", "end_quest_on_end"];
        view.change(Change::new(
            "Unwire scene",
            fields.map(|field| Edit::unset(node.address.field(field))).into(),
        ));
    }
    widgets::item_menu(ui, view);
}

fn problem(view: &View<'_>, node: &Planned) -> Option<(String, egui::Color32)> {
    let is_own = |problem: &&greenroom_model::Problem| {
        matches!(node.subject, Subject::Scene) || problem.path.item == node.address.path.item
    };
    let worst =
        widgets::worst(view.project.file(&node.address.file)?.problems().iter().filter(is_own))?;
    Some((worst.message.clone(), widgets::severity(view.colours, worst).1))
}

/// How the last event fared at this node, or how its scene stands.
fn outcome(view: &View<'_>, node: &Planned) -> Option<(String, egui::Color32)> {
    let (playback, colours) = (view.playback?, view.colours);
    let failure = match &node.subject {
        Subject::Scene => {
            let report = playback
                .report(node.address.file.id())
                .filter(|report| report.standing().is_begun())?;
            return Some((
                if report.gathering().is_some() { "waits until the two meet" } else { "playing" }
                    .to_owned(),
                colours.accent,
            ));
        }
        Subject::Event(_) => {
            let path = path(view, node)?;
            let [from, to] = path
                .pair
                .both()
                .map(|actor| view.actor_name(playback.run().program().names.actors.id(actor)));
            return Some((format!("{from} → {to}, at {}", path.at), colours.accent));
        }
        Subject::Branch | Subject::Quest(_) => match verdict(view, node)? {
            Verdict::Passed => return Some(("passed".to_owned(), colours.accent)),
            // The condition stands just above.
            Verdict::Condition(_) => "its condition was false".to_owned(),
            failure => greenroom_rehearsal::Narrator(view.project).node_result(failure),
        },
    };
    Some((failure, colours.warning))
}
