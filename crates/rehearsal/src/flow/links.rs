//! Finds every place in a project that starts a scene, a cutscene or a quest, sets a stage, sends
//! a signal or jumps to a phase by a command.

use std::collections::HashMap;

use greenroom_model::definitions::{
    Action, Cutscene, Function, Map, Next, Quest, Scene, SceneStep, Story, StoryNode, Trigger,
    TriggerEvent,
};
use greenroom_model::language::{Code, Command, Statement, Term, TermKind};
use greenroom_model::text::Fragment;
use greenroom_model::{Address, FileKind, FilePath, Kind, Project, ProjectFile, Symbol};

use super::EdgeKind;

/// One thing in the project that leads to another.
#[derive(Clone)]
pub(super) struct Link {
    pub from: Address,
    pub to: Address,
    pub kind: EdgeKind,
    pub condition: Option<String>,
}

/// What a command leads to.
enum Target<'a> {
    Thing(Symbol, EdgeKind),
    Signal(&'a str),
}

/// Gathers the links of a project.
struct Finder<'a> {
    project: &'a Project,
    /// The triggers that wait for each signal.
    listeners: HashMap<&'a str, Vec<Address>>,
    links: Vec<Link>,
}

pub(super) fn triggers(file: &ProjectFile) -> &[Trigger] {
    let of_quest = file.definition::<Quest>().map(|quest| &quest.triggers[..]);
    of_quest.or_else(|| Some(&file.definition::<Map>()?.triggers[..])).unwrap_or_default()
}

pub(super) fn all(project: &Project) -> Vec<Link> {
    let mut finder = Finder { project, listeners: HashMap::new(), links: Vec::new() };
    for file in project.files() {
        for trigger in triggers(file) {
            if let TriggerEvent::Signal(name) = &trigger.on {
                let address = Address::item(file.path(), &trigger.id);
                finder.listeners.entry(name.as_str()).or_default().push(address);
            }
        }
    }
    project.files().for_each(|file| finder.file(file));
    finder.links
}

/// Whether links show all that a fragment does.
pub(super) fn show_all_of(file: &ProjectFile, fragment: &Fragment) -> bool {
    file.fragment(fragment).is_some_and(|block| {
        block.iter().flat_map(Statement::walk).all(|statement| match statement {
            // Nothing may wait for a signal, and a cutscene may lead nowhere.
            Statement::Do(Command::Signal | Command::PlayCutscene, _) => false,
            Statement::Do(command, arguments) => target(*command, arguments, &[]).is_some(),
            Statement::If(..) => true,
            Statement::DoInGame(..) | Statement::Assign(..) => false,
        })
    })
}

/// The number that a term is known to be. `given` holds the known arguments of a preview.
fn number(term: &Term, given: &[Option<f64>]) -> Option<f64> {
    if let TermKind::Parameter(position, _) = term.meaning {
        return *given.get(position)?;
    }
    if let TermKind::Number(number) = term.meaning { Some(number) } else { None }
}

fn target<'a>(command: Command, terms: &'a [Term], given: &[Option<f64>]) -> Option<Target<'a>> {
    match (command, &terms.first()?.meaning) {
        (
            Command::StartScene | Command::ForceScene | Command::StartQuest | Command::PlayCutscene,
            TermKind::Named(thing),
        ) => Some(Target::Thing(thing.clone(), EdgeKind::Starts)),
        (Command::JumpTo, TermKind::Named(phase)) => {
            Some(Target::Thing(phase.clone(), EdgeKind::Continues))
        }
        (Command::SetStage, TermKind::Named(quest)) => {
            let stage = number(terms.get(1)?, given)?.to_string();
            Some(Target::Thing(Symbol::item(Kind::Stage, &quest.id, &stage), EdgeKind::SetsStage))
        }
        (Command::Signal, TermKind::Text(name)) => Some(Target::Signal(name)),
        _ => None,
    }
}

/// The conditions of some `if`s inside one another, as one.
fn joined(conditions: &[String]) -> Option<String> {
    let grouped = conditions.iter().map(|own| match conditions.len() > 1 && own.contains(" or ") {
        true => format!("({own})"),
        false => own.clone(),
    });
    (!conditions.is_empty()).then(|| format!("if {}", Vec::from_iter(grouped).join(" and ")))
}

impl Finder<'_> {
    fn file(&mut self, file: &ProjectFile) {
        let path = file.path();
        for trigger in triggers(file) {
            self.fragment(file, Some(&trigger.run), || Address::item(path, &trigger.id));
        }
        if let Some(scene) = file.definition::<Scene>() {
            self.scene(file, scene);
        } else if let Some(quest) = file.definition::<Quest>() {
            for stage in &quest.stages {
                self.fragment(file, stage.on_set.as_ref(), || Address::item(path, stage.number));
            }
        } else if let Some(cutscene) = file.definition::<Cutscene>() {
            for step in &cutscene.staging {
                if let SceneStep::Signal { signal, .. } = step {
                    self.link(&Address::root(path), Target::Signal(signal), &[]);
                }
            }
            self.fragment(file, cutscene.on_end.as_ref(), || Address::root(path));
        } else if let Some(story) = file.definition::<Story>() {
            self.story(path, &story.nodes);
        }
    }

    fn story(&mut self, file: &FilePath, nodes: &[StoryNode]) {
        for node in nodes {
            match node {
                StoryNode::Branch { nodes, .. } => self.story(file, nodes),
                StoryNode::Quest { id, quest, .. } => {
                    self.start(&Address::item(file, id), FileKind::Quest, quest.as_str(), &[]);
                }
            }
        }
    }

    fn scene(&mut self, file: &ProjectFile, scene: &Scene) {
        let path = file.path();
        if let Some(quest) = scene.quest.as_ref().filter(|_| scene.begin_on_quest_start)
            && let Some(quest) = self.project.file_with_id(FileKind::Quest, quest.as_str())
        {
            self.start(&Address::root(quest.path()), FileKind::Scene, file.id(), &[]);
        }
        self.fragment(file, scene.on_begin.as_ref(), || Address::root(path));
        for phase in &scene.phases {
            let address = || Address::item(path, &phase.id);
            self.fragment(file, phase.on_start.as_ref(), address);
            for action in &phase.actions {
                if let Action::Cutscene { cutscene, when, .. } = action {
                    let when = Vec::from_iter(when.as_ref().map(ToString::to_string));
                    self.start(&address(), FileKind::Cutscene, cutscene.as_str(), &when);
                }
            }
            for option in phase.choice().into_iter().flat_map(|choice| choice.options) {
                self.fragment(file, option.on_pick.as_ref(), || Address::item(path, &option.id));
            }
            self.fragment(file, phase.on_complete.as_ref(), address);
        }
        for position in 0..scene.phases.len() {
            self.sequels(file, scene, position);
        }
        self.fragment(file, scene.on_end.as_ref(), || Address::root(path).field(Scene::ON_END));
    }

    /// Links a phase and its options to the scenes that they `Play`.
    fn sequels(&mut self, file: &ProjectFile, scene: &Scene, position: usize) {
        let phase = &scene.phases[position];
        let options = phase.choice().into_iter().flat_map(|choice| choice.options);
        let mut nexts = options.filter_map(|option| option.next.as_ref()).chain([&phase.next]);
        if !nexts.any(|next| matches!(next, Next::Play(_))) {
            return;
        }
        for (from, condition, to) in super::scenes::exits(file, scene, position) {
            if let greenroom_model::Destination::Scene(sequel) = to
                && let Some(sequel) = self.project.file_with_id(FileKind::Scene, sequel.as_str())
            {
                let to = Address::root(sequel.path());
                self.links.push(Link { from, to, kind: EdgeKind::Starts, condition });
            }
        }
    }

    fn fragment(
        &mut self,
        file: &ProjectFile,
        fragment: Option<&Fragment>,
        from: impl FnOnce() -> Address,
    ) {
        if let Some(fragment) = fragment
            && let Some(block) = file.fragment(fragment)
        {
            self.block(&from(), (block, fragment.as_str()), &[], &[]);
        }
    }

    /// The checker drops a preview that calls itself, so this comes to an end.
    fn block(
        &mut self,
        from: &Address,
        (block, text): (&[Statement], &str),
        conditions: &[String],
        given: &[Option<f64>],
    ) {
        for statement in block {
            match statement {
                Statement::Do(command, terms) => {
                    if let Some(target) = target(*command, terms, given) {
                        self.link(from, target, conditions);
                    }
                }
                Statement::If(term, then, otherwise) => {
                    let holds = text.get(term.span.range()).unwrap_or_default().to_owned();
                    let fails = match holds.contains(' ') {
                        true => format!("not ({holds})"),
                        false => format!("not {holds}"),
                    };
                    for (branch, condition) in [(then, holds), (otherwise, fails)] {
                        let conditions = [conditions, &[condition]].concat();
                        self.block(from, (branch, text), &conditions, given);
                    }
                }
                Statement::DoInGame(function, terms) => {
                    let given = Vec::from_iter(terms.iter().map(|term| number(term, given)));
                    if let Some(preview) = preview(self.project, &function.id) {
                        self.block(from, preview, conditions, &given);
                    }
                }
                Statement::Assign(..) => {}
            }
        }
    }

    fn start(&mut self, from: &Address, kind: FileKind, id: &str, conditions: &[String]) {
        self.link(from, Target::Thing(Symbol::file(kind, id), EdgeKind::Starts), conditions);
    }

    fn link(&mut self, from: &Address, target: Target<'_>, conditions: &[String]) {
        let (targets, kind) = match target {
            Target::Thing(thing, kind) => (Vec::from_iter(self.project.address_of(&thing)), kind),
            Target::Signal(name) => {
                (self.listeners.get(name).cloned().unwrap_or_default(), EdgeKind::Signals)
            }
        };
        let link = |to| Link { from: from.clone(), to, kind, condition: joined(conditions) };
        self.links.extend(targets.into_iter().map(link));
    }
}

/// The statements and the text of the preview of one of the game's own commands.
fn preview<'a>(project: &'a Project, id: &str) -> Option<(&'a [Statement], &'a str)> {
    match (project.file(&FilePath::project())?.preview(id)?, project.manifest()?.function(id)?) {
        (Code::Fragment(block), Function::Command { preview, .. }) => {
            Some((block, preview.as_ref()?.as_str()))
        }
        (Code::Condition(_), _) | (_, Function::Question { .. }) => None,
    }
}
