//! Reads a fragment without running it, to find what it may change.

use std::collections::BTreeSet;
use std::sync::Arc;

use greenroom_model::definitions::{Map, Next, Quest, Scene, Trigger};
use greenroom_model::language::{Code, Command, Statement, Term, TermKind};
use greenroom_model::{FileKind, Kind, Project, ProjectFile, Symbol};

use crate::previews;

/// A trigger as it is written, with its file.
#[derive(Clone, Copy)]
pub(crate) struct WrittenTrigger<'a> {
    pub file: &'a ProjectFile,
    pub trigger: &'a Trigger,
}

impl<'a> WrittenTrigger<'a> {
    /// Every trigger of a project, in the order in which they are tried.
    pub fn all(project: &'a Project) -> impl Iterator<Item = Self> {
        let files = project.files_of(FileKind::Quest).chain(project.files_of(FileKind::Map));
        files.flat_map(|file| {
            let of_quest = file.definition::<Quest>().map(|quest| &quest.triggers);
            let triggers = of_quest.or(file.definition::<Map>().map(|map| &map.triggers));
            triggers.into_iter().flatten().map(move |trigger| Self { file, trigger })
        })
    }

    pub fn symbol(self) -> Symbol {
        Symbol::item(Kind::Trigger, self.file.id(), self.trigger.id.as_str())
    }

    /// The quest that must be running. A map's trigger has none.
    pub fn quest(self) -> Option<Symbol> {
        let kind = self.file.path().kind();
        (kind == FileKind::Quest).then(|| Symbol::file(kind, self.file.id()))
    }

    pub fn run(self) -> &'a [Statement] {
        self.file.fragment(&self.trigger.run).unwrap_or_default()
    }
}

/// What some commands may do, directly or through the stages that they set and the previews of the
/// game's commands.
#[derive(Default)]
pub(crate) struct Effects {
    /// The variables that are set, and the things that commands act on.
    pub changed: BTreeSet<Symbol>,
    /// The scenes, quests and cutscenes that are started.
    pub started: BTreeSet<Symbol>,
    pub signals: BTreeSet<Arc<str>>,
    /// The built-in commands that are given.
    pub commands: Vec<Command>,
    /// The stages and functions that have been read, since they may lead to one another in a circle.
    visited: BTreeSet<Symbol>,
}

impl Effects {
    pub fn of(block: &[Statement], project: &Project) -> Self {
        let mut effects = Self::default();
        effects.add(block, project);
        effects
    }

    /// All that may follow from starting a scene or a quest.
    pub fn of_starting(thing: Symbol, project: &Project) -> Self {
        let thing = BTreeSet::from([thing]);
        Self { changed: thing.clone(), started: thing, ..Self::default() }.with_what_starts(project)
    }

    /// Adds all that the started scenes and cutscenes may do, and the scenes that those lead to.
    pub fn with_what_starts(mut self, project: &Project) -> Self {
        while let Some(next) = self.started.difference(&self.visited).next().cloned() {
            let file = project.declaring_file(&next);
            // Until one of its stages is set or one of its triggers fires, a quest only starts scenes.
            let file = file.filter(|file| file.path().kind() != FileKind::Quest);
            let used = file.into_iter().flat_map(ProjectFile::uses).map(|used| used.symbol.clone());
            let cutscenes = used.filter(|symbol| symbol.kind == Kind::File(FileKind::Cutscene));
            for started in cutscenes.chain(opening_scenes(&next, project)) {
                self.changed.insert(started.clone());
                self.started.insert(started);
            }
            self.visited.insert(next);
            fragments_of(file).for_each(|block| self.add(block, project));
            let nexts = file.and_then(|file| file.definition::<Scene>());
            for (_, next) in nexts.into_iter().flat_map(|scene| scene.nexts()) {
                if let Next::Play(sequel) = next {
                    let sequel = Symbol::file(FileKind::Scene, sequel.as_str());
                    self.changed.insert(sequel.clone());
                    self.started.insert(sequel);
                }
            }
        }
        self
    }

    fn add(&mut self, block: &[Statement], project: &Project) {
        for statement in block.iter().flat_map(Statement::walk) {
            match statement {
                Statement::Assign(variable, _) => _ = self.changed.insert(variable.clone()),
                Statement::Do(command, arguments) => self.add_command(*command, arguments, project),
                Statement::DoInGame(function, arguments) => {
                    self.changed.extend(arguments.iter().filter_map(thing_named_by));
                    if self.visited.insert(function.clone()) {
                        self.add(previews::of_command(function, project), project);
                    }
                }
                Statement::If(..) => {}
            }
        }
    }

    fn add_command(&mut self, command: Command, arguments: &[Term], project: &Project) {
        self.commands.push(command);
        let named = Vec::from_iter(arguments.iter().filter_map(thing_named_by));
        let meanings = Vec::from_iter(arguments.iter().map(|argument| &argument.meaning));
        let starters =
            [Command::StartScene, Command::ForceScene, Command::StartQuest, Command::PlayCutscene];
        if starters.contains(&command) {
            self.started.extend(named.iter().cloned());
        } else if let (Command::Signal, [TermKind::Text(name), ..]) = (command, &meanings[..]) {
            self.signals.insert(name.clone());
        } else if let (Command::SetStage, [TermKind::Named(quest), stage]) =
            (command, &meanings[..])
        {
            self.add_stages(quest, stage, project);
        }
        self.changed.extend(named);
    }

    /// A number that is computed may be that of any stage.
    fn add_stages(&mut self, quest: &Symbol, number: &TermKind, project: &Project) {
        let Some(file) = project.declaring_file(quest) else { return };
        for stage in file.definition::<Quest>().into_iter().flat_map(|quest| &quest.stages) {
            let is_other =
                matches!(number, TermKind::Number(own) if *own != f64::from(stage.number));
            let symbol = Symbol::item(Kind::Stage, file.id(), &stage.number.to_string());
            if !is_other && self.visited.insert(symbol) {
                let on_set = stage.on_set.as_ref().and_then(|text| file.fragment(text));
                self.add(on_set.unwrap_or_default(), project);
            }
        }
    }
}

/// The scenes that begin with a quest. The list is empty for any other symbol.
fn opening_scenes(quest: &Symbol, project: &Project) -> Vec<Symbol> {
    if quest.kind != Kind::File(FileKind::Quest) {
        return Vec::new();
    }
    let opens = |scene: &Arc<Scene>| {
        scene.begin_on_quest_start
            && scene.quest.as_ref().is_some_and(|own| *own.as_str() == *quest.id)
    };
    let files =
        project.files_of(FileKind::Scene).filter(|file| file.definition().is_some_and(opens));
    files.map(|file| Symbol::file(FileKind::Scene, file.id())).collect()
}

/// The fragments of a file, in no order.
pub(crate) fn fragments_of(file: Option<&ProjectFile>) -> impl Iterator<Item = &[Statement]> {
    file.into_iter().flat_map(ProjectFile::code).filter_map(|(_, code)| match code {
        Code::Fragment(block) => Some(&block[..]),
        Code::Condition(_) => None,
    })
}

/// The thing that a term names. A phase, an action or an option counts as its scene.
pub(crate) fn thing_named_by(term: &Term) -> Option<Symbol> {
    let TermKind::Named(symbol) = &term.meaning else { return None };
    let is_in_scene = [Kind::Phase, Kind::Action, Kind::Option].contains(&symbol.kind);
    let scene = symbol.split().0.filter(|_| is_in_scene);
    Some(scene.map_or_else(|| symbol.clone(), |scene| Symbol::file(FileKind::Scene, scene)))
}
