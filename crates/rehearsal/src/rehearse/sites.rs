//! Finds the places in a project that start each scene, quest and cutscene, and that set each stage
//! and variable.

use std::collections::BTreeMap;

use greenroom_model::definitions::{
    Action, Cutscene, Next, Phase, Quest, Scene, Story, StoryNode, TriggerEvent,
};
use greenroom_model::language::{Command, Statement, Term, TermKind};
use greenroom_model::text::{Condition, Fragment};
use greenroom_model::{FileKind, Kind, Project, ProjectFile, Symbol};

use crate::effects::WrittenTrigger;
use crate::previews;

/// What must happen for a site to take effect.
#[derive(Clone)]
pub(super) enum Owner<'a> {
    Trigger(WrittenTrigger<'a>),
    /// This stage is set, this quest starts, or this cutscene ends.
    Other(Symbol),
    /// This scene plays, or has just ended.
    Scene {
        scene: Symbol,
        has_ended: bool,
    },
    /// Two actors meet, and a story starts the quest.
    Meeting,
    /// The game begins.
    Opening,
}

impl Owner<'_> {
    pub fn scene(&self) -> Option<&Symbol> {
        if let Self::Scene { scene, .. } = self { Some(scene) } else { None }
    }
}

/// A fragment's text, and its statements.
pub(super) type Block<'a> = (&'a str, &'a [Statement]);

/// One place that starts or sets something.
#[derive(Clone)]
pub(super) struct Site<'a> {
    pub owner: Owner<'a>,
    /// The conditions that must be true for the site to be reached.
    pub gates: Vec<&'a Term>,
    /// The owner's fragments that have usually run by then, with the site's own as the last.
    pub blocks: Vec<Block<'a>>,
    pub is_forced: bool,
    /// The value, if the site sets a variable.
    pub value: Option<&'a Term>,
}

impl<'a> Site<'a> {
    fn of(owner: Owner<'a>) -> Self {
        Self { owner, gates: Vec::new(), blocks: Vec::new(), is_forced: false, value: None }
    }

    fn gated(mut self, file: &'a ProjectFile, gate: Option<&Condition>) -> Self {
        self.gates.extend(gate.and_then(|gate| file.condition(gate)));
        self
    }
}

pub(super) fn block<'a>(
    file: &'a ProjectFile,
    fragment: Option<&'a Fragment>,
) -> Option<Block<'a>> {
    Some((fragment?.as_str(), file.fragment(fragment?)?))
}

/// The sites of a project, by the thing that they start or set. A take is only a test, and has none.
pub(super) fn all(project: &Project) -> BTreeMap<Symbol, Vec<Site<'_>>> {
    let mut reader = Reader { project, sites: BTreeMap::new() };
    for written in WrittenTrigger::all(project) {
        let WrittenTrigger { file, trigger } = written;
        let event = if let TriggerEvent::When(test) = &trigger.on { Some(test) } else { None };
        let site = Site::of(Owner::Trigger(written)).gated(file, trigger.when.as_ref());
        reader.fragment(&mut site.gated(file, event), file, Some(&trigger.run));
    }
    for file in project.files() {
        let own = Symbol::file(file.path().kind(), file.id());
        if let Some(scene) = file.definition::<Scene>() {
            reader.scene(own, scene, file);
        } else if let Some(quest) = file.definition::<Quest>() {
            for stage in &quest.stages {
                let symbol = Symbol::item(Kind::Stage, file.id(), &stage.number.to_string());
                reader.fragment(&mut Site::of(Owner::Other(symbol)), file, stage.on_set.as_ref());
            }
            if quest.starts_running {
                reader.add(own, Site::of(Owner::Opening));
            }
        } else if let Some(cutscene) = file.definition::<Cutscene>() {
            reader.fragment(&mut Site::of(Owner::Other(own)), file, cutscene.on_end.as_ref());
        } else if let Some(story) = file.definition::<Story>() {
            reader.nodes(&story.nodes);
        }
    }
    reader.sites
}

/// What a command starts or sets. A stage whose number is calculated may be any of its quest's.
pub(super) fn targets(command: Command, arguments: &[Term], project: &Project) -> Vec<Symbol> {
    use Command::{ForceScene, PlayCutscene, SetStage, StartQuest, StartScene};
    let Some(TermKind::Named(named)) = arguments.first().map(|first| &first.meaning) else {
        return Vec::new();
    };
    match (command, arguments.get(1).map(|second| &second.meaning)) {
        (StartScene | ForceScene | StartQuest | PlayCutscene, _) => vec![named.clone()],
        (SetStage, Some(TermKind::Number(number))) => {
            vec![Symbol::item(Kind::Stage, &named.id, &number.to_string())]
        }
        (SetStage, _) => project.symbols(Kind::Stage, Some(&named.id)),
        _ => Vec::new(),
    }
}

struct Reader<'a> {
    project: &'a Project,
    sites: BTreeMap<Symbol, Vec<Site<'a>>>,
}

impl<'a> Reader<'a> {
    fn add(&mut self, target: Symbol, site: Site<'a>) {
        self.sites.entry(target).or_default().push(site);
    }

    /// Adds a fragment to what has run at `site`, and notes the sites in it.
    fn fragment(&mut self, site: &mut Site<'a>, file: &'a ProjectFile, text: Option<&'a Fragment>) {
        let Some(block) = block(file, text) else { return };
        site.blocks.push(block);
        self.statements(site, block.1, &mut Vec::new());
    }

    /// `called` lists the game's commands whose previews have been read.
    fn statements(
        &mut self,
        site: &Site<'a>,
        block: &'a [Statement],
        called: &mut Vec<&'a Symbol>,
    ) {
        for statement in block {
            match statement {
                Statement::Assign(variable, value) => {
                    self.add(variable.clone(), Site { value: Some(value), ..site.clone() });
                }
                Statement::Do(command, arguments) => {
                    for target in targets(*command, arguments, self.project) {
                        let is_forced = *command == Command::ForceScene;
                        self.add(target, Site { is_forced, ..site.clone() });
                    }
                }
                Statement::DoInGame(function, _) if called.contains(&function) => {}
                Statement::DoInGame(function, _) => {
                    called.push(function);
                    self.statements(site, previews::of_command(function, self.project), called);
                }
                Statement::If(test, then, otherwise) => {
                    let gates = [&site.gates[..], &[test]].concat();
                    self.statements(&Site { gates, ..site.clone() }, then, called);
                    self.statements(site, otherwise, called);
                }
            }
        }
    }

    fn scene(&mut self, own: Symbol, scene: &'a Scene, file: &'a ProjectFile) {
        if let Some(quest) = scene.quest.as_ref().filter(|_| scene.begin_on_quest_start) {
            let quest = Symbol::file(FileKind::Quest, quest.as_str());
            self.add(own.clone(), Site::of(Owner::Other(quest)));
        }
        let mut so_far = Site::of(Owner::Scene { scene: own.clone(), has_ended: false });
        let ended = Owner::Scene { scene: own, has_ended: true };
        let leaves = |next: &Next| matches!(next, Next::End | Next::Play(_));
        self.fragment(&mut so_far, file, scene.on_begin.as_ref());
        for phase in &scene.phases {
            let mut site = so_far.clone().gated(file, phase.start_if.as_ref());
            self.fragment(&mut site, file, phase.on_start.as_ref());
            self.cutscenes(phase, &site);
            let (before, mut exits) = (site.clone(), Vec::new());
            for option in phase.choice().into_iter().flat_map(|choice| choice.options) {
                let mut picked = before.clone().gated(file, option.when.as_ref());
                self.fragment(&mut picked, file, option.on_pick.as_ref());
                match option.next.as_ref().filter(|next| leaves(next)) {
                    Some(next) => exits.push((next, picked)),
                    None => site.blocks.extend(block(file, option.on_pick.as_ref())),
                }
            }
            exits
                .iter_mut()
                .for_each(|(_, it)| it.blocks.extend(block(file, phase.on_complete.as_ref())));
            self.fragment(&mut site, file, phase.on_complete.as_ref());
            if leaves(&phase.next) {
                exits.push((&phase.next, site));
            } else {
                so_far.blocks = site.blocks;
            }
            for (next, mut exit) in exits {
                let Next::Play(sequel) = next else { continue };
                exit.blocks.extend(block(file, scene.on_end.as_ref()));
                let sequel = Symbol::file(FileKind::Scene, sequel.as_str());
                self.add(sequel, Site { owner: ended.clone(), ..exit });
            }
        }
        self.fragment(&mut Site { owner: ended, ..so_far }, file, scene.on_end.as_ref());
    }

    fn cutscenes(&mut self, phase: &Phase, site: &Site<'a>) {
        for action in &phase.actions {
            if let Action::Cutscene { cutscene, .. } = action {
                self.add(Symbol::file(FileKind::Cutscene, cutscene.as_str()), site.clone());
            }
        }
    }

    fn nodes(&mut self, nodes: &[StoryNode]) {
        for node in nodes {
            match node {
                StoryNode::Branch { nodes, .. } => self.nodes(nodes),
                StoryNode::Quest { quest, .. } => {
                    self.add(
                        Symbol::file(FileKind::Quest, quest.as_str()),
                        Site::of(Owner::Meeting),
                    );
                }
            }
        }
    }
}
