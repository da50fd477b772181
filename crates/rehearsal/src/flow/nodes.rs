//! Makes the node of a quest's start, a trigger, a stage, a scene, a cutscene or a meeting.

use greenroom_model::definitions::{
    Actor, Cutscene, Quest, Scene, Stage, Story, StoryNode, Trigger, TriggerEvent,
};
use greenroom_model::ids::{MarkerId, RegionId, Someone};
use greenroom_model::text::{Condition, Fragment};
use greenroom_model::{Address, FileKind, Kind, ProjectFile, Scope, Symbol};

use super::{Builder, FlowNode, NodeKind, links, members};

impl FlowNode {
    pub(super) fn new(address: Address, kind: NodeKind, title: String) -> Self {
        let (conditions, commands, notes, problems) = Default::default();
        Self {
            address,
            kind,
            title,
            home: None,
            words: None,
            conditions,
            commands,
            notes,
            problems,
        }
    }

    pub(super) fn condition(mut self, word: &str, condition: Option<&Condition>) -> Self {
        self.conditions.extend(condition.map(|condition| format!("{word} {condition}")));
        self
    }

    pub(super) fn running(mut self, file: &ProjectFile, fragment: Option<&Fragment>) -> Self {
        fragment.into_iter().for_each(|fragment| self.add_commands(file, fragment));
        self
    }

    /// Lists a fragment among the node's commands, unless edges show all that it does.
    pub(super) fn add_commands(&mut self, file: &ProjectFile, fragment: &Fragment) {
        if !links::show_all_of(file, fragment) {
            let lines = Vec::from_iter(fragment.as_str().trim().lines().map(str::trim));
            self.commands.push(lines.join("; "));
        }
    }

    pub(super) fn noting(mut self, is_so: bool, note: &str) -> Self {
        self.notes.extend(is_so.then(|| note.to_owned()));
        self
    }
}

impl Builder<'_> {
    pub(super) fn add(&mut self, address: &Address) {
        let Some(file) = self.project.file(&address.file) else { return };
        let item = address.path.item.as_deref();
        let trigger = links::triggers(file).iter().find(|own| Some(own.id.as_str()) == item);
        let node = match (trigger, item) {
            (Some(trigger), _) => Some(self.trigger(file, trigger)),
            (None, Some(item)) => stage(file, item).or_else(|| meeting(file, item)),
            (None, None) => Some(whole(file)),
        };
        let Some(node) = node else { return };
        let quest = members::quest_of(self.project, file.path());
        let home = match quest.filter(|quest| *quest != self.quest.id()) {
            _ if node.kind == NodeKind::Quest => None,
            Some(quest) => Some(self.project.name_of(&Symbol::file(FileKind::Quest, quest))),
            None => (file.path().kind() == FileKind::Map).then(|| file.name()),
        };
        let position = self.push(FlowNode { home, ..node });
        if let Some(trigger) = trigger {
            let event = if let TriggerEvent::When(own) = &trigger.on { Some(own) } else { None };
            self.note_waits(position, file, trigger.when.iter().chain(event));
        }
    }

    fn trigger(&self, file: &ProjectFile, trigger: &Trigger) -> FlowNode {
        let scope = Scope::of_file(self.project, file.path());
        let name = |kinds: &[Kind], written: &str| match scope.resolve(kinds, written) {
            Some(symbol) => self.project.name_of(&symbol),
            None => format!("{}?", if written.is_empty() { "…" } else { written }),
        };
        let crossing = |order: &str, verb: &str, region: &RegionId| {
            let region = name(RegionId::KINDS, region.as_str());
            match trigger.who.as_str() {
                Actor::PLAYER => format!("{order} {region}"),
                who => format!("{} {verb} {region}", name(Someone::KINDS, who)),
            }
        };
        let own_name = file.item_name(trigger.id.as_str());
        let (title, event) = match &trigger.on {
            TriggerEvent::Talk(who) => {
                (format!("Talk to {}", name(Someone::KINDS, who.as_str())), None)
            }
            TriggerEvent::Enter(region) => (crossing("Enter", "enters", region), None),
            TriggerEvent::Leave(region) => (crossing("Leave", "leaves", region), None),
            TriggerEvent::Use(marker) => {
                (format!("Use {}", name(MarkerId::KINDS, marker.as_str())), None)
            }
            TriggerEvent::Signal(signal) => (format!("Signal “{signal}”"), None),
            TriggerEvent::When(condition) => (own_name.clone(), Some(condition)),
        };
        let is_named = event.is_none() && file.has_name(trigger.id.as_str());
        let (title, words) = if is_named { (own_name, Some(title)) } else { (title, None) };
        let node = FlowNode::new(Address::item(file.path(), &trigger.id), NodeKind::Trigger, title);
        FlowNode { words, ..node }
            .condition("when", event)
            .condition("if", trigger.when.as_ref())
            .running(file, Some(&trigger.run))
            .noting(trigger.once, "once")
    }
}

/// The node of a whole file.
fn whole(file: &ProjectFile) -> FlowNode {
    let node = |kind| FlowNode::new(Address::root(file.path()), kind, file.name());
    if let Some(scene) = file.definition::<Scene>() {
        node(NodeKind::Scene)
            .condition("repeats while", scene.repeat_while.as_ref())
            .condition("pauses while", scene.pause_while.as_ref())
            .running(file, scene.on_begin.as_ref())
            .running(file, scene.on_end.as_ref())
            .noting(scene.end_quest_on_end, "stops its quest")
    } else if file.path().kind() == FileKind::Cutscene {
        let on_end = file.definition::<Cutscene>().and_then(|own| own.on_end.as_ref());
        node(NodeKind::Cutscene).running(file, on_end)
    } else if file.path().kind() == FileKind::Quest {
        let starts_running = file.definition::<Quest>().is_some_and(|own| own.starts_running);
        node(NodeKind::Quest).noting(starts_running, "starts with the game")
    } else {
        node(NodeKind::Scene)
    }
}

fn stage(file: &ProjectFile, id: &str) -> Option<FlowNode> {
    let quest = file.definition::<Quest>()?;
    let number = id.parse().ok()?;
    let Stage { on_set, journal, ending, .. } =
        quest.stages.iter().find(|stage| stage.number == number)?;
    let is_ending = quest.endings().any(|stage| stage.number == number);
    let kind = if is_ending { NodeKind::Ending(*ending) } else { NodeKind::Stage };
    let title = match file.has_name(id) {
        true => format!("{number}: {}", file.item_name(id)),
        false => format!("Stage {number}"),
    };
    let node = FlowNode::new(Address::item(file.path(), id), kind, title);
    let words = journal.as_ref().map(ToString::to_string);
    Some(FlowNode { words, ..node }.running(file, on_set.as_ref()))
}

fn meeting(file: &ProjectFile, id: &str) -> Option<FlowNode> {
    let node = FlowNode::new(Address::item(file.path(), id), NodeKind::Meeting, file.name());
    let conditions = way_to(&file.definition::<Story>()?.nodes, id)?;
    Some(conditions.into_iter().rev().fold(node, |node, when| node.condition("if", when)))
}

/// The conditions of a story's node and of the branches around it, the innermost first.
fn way_to<'a>(nodes: &'a [StoryNode], id: &str) -> Option<Vec<Option<&'a Condition>>> {
    nodes.iter().find_map(|node| match node {
        StoryNode::Quest { when, .. } => (node.id().as_str() == id).then(|| vec![when.as_ref()]),
        StoryNode::Branch { when, nodes, .. } => {
            Some([way_to(nodes, id)?, vec![when.as_ref()]].concat())
        }
    })
}
