//! Writes the commands that bring a fresh world to the moment at which something starts a scene. A
//! preview has none of them, so a scene may stall there and not in the game.

use std::collections::BTreeSet;
use std::sync::Arc;

use greenroom_model::definitions::{Quest, Scene};
use greenroom_model::language::{Command, Operator, Question, Statement, Term, TermKind, quote};
use greenroom_model::{FileKind, Kind, Symbol};

use super::sites::{Owner, Site, block, targets};
use super::survey::{Survey, ensure_running};
use crate::terms::constant;
use crate::{Run, previews};

/// How many steps of the story are followed back.
const MAX_STEPS: usize = 12;
/// The commands that make sense only at the moment at which they are written.
const PASSING: [Command; 9] = [
    Command::JumpTo,
    Command::Choose,
    Command::SkipLine,
    Command::PlayCutscene,
    Command::SkipCutscene,
    Command::Print,
    Command::Talk,
    Command::EndTalk,
    Command::Interact,
];

/// What has usually happened by the time that one site starts a scene.
pub(super) struct LeadUp<'a> {
    commands: Vec<String>,
    /// The variables that the commands set.
    pub variables: BTreeSet<Arc<str>>,
    /// The things whose sites have been followed.
    followed: Vec<Symbol>,
    survey: &'a Survey<'a>,
    /// Any run of the project, which tells whether a command can be given from outside.
    run: &'a Run,
}

impl<'a> LeadUp<'a> {
    /// With no site, it is the game that starts the scene.
    pub fn to(
        scene: &Symbol,
        site: Option<&Site<'_>>,
        survey: &'a Survey<'a>,
        run: &'a Run,
    ) -> Self {
        let (commands, variables) = Default::default();
        let mut lead_up = Self { commands, variables, followed: vec![scene.clone()], survey, run };
        site.into_iter().for_each(|site| lead_up.add_site(site));
        lead_up
    }

    /// Whether the commands do no more than a preview does, which is to start quests.
    pub fn is_empty(&self) -> bool {
        self.commands.iter().all(|command| command.starts_with("if not running("))
    }

    /// The text of a cue that gives the commands, and then starts the scene with `start`.
    pub fn cue(mut self, start: Command) -> Arc<str> {
        let scene = self.followed[0].clone();
        self.start_quest_of(&scene);
        self.commands.push(format!("{}({})", start.signature().name, scene.id));
        self.commands.join("; ").into()
    }

    fn push(&mut self, command: String) {
        if !self.commands.contains(&command) && self.run.compile(&command).is_ok() {
            self.commands.push(command);
        }
    }

    fn start_quest_of(&mut self, scene: &Symbol) {
        let definition = self.survey.project.definition::<Scene>(&scene.id);
        if let Some(quest) = definition.and_then(|scene| scene.quest.as_ref()) {
            self.push(ensure_running(quest.as_str()));
        }
    }

    fn add_site(&mut self, site: &Site<'_>) {
        match &site.owner {
            Owner::Trigger(written) => written.quest().iter().for_each(|quest| self.reach(quest)),
            // Setting the stage runs its fragment.
            Owner::Other(stage) if stage.kind == Kind::Stage => return self.reach(stage),
            Owner::Other(owner) | Owner::Scene { scene: owner, .. } => self.reach(owner),
            Owner::Meeting | Owner::Opening => {}
        }
        for gate in &site.gates {
            self.make_true(&previews::expanded(gate, self.survey.project));
        }
        site.blocks.iter().for_each(|(text, block)| self.add_statements(text, block));
    }

    /// Adds what leads to the first site of a thing. It then sets a stage, or starts a quest.
    fn reach(&mut self, thing: &Symbol) {
        if self.followed.contains(thing) {
            return;
        }
        self.followed.push(thing.clone());
        let (survey, (quest, number)) = (self.survey, thing.split());
        let stage_of = quest.filter(|_| thing.kind == Kind::Stage);
        stage_of.into_iter().for_each(|quest| self.reach(&Symbol::file(FileKind::Quest, quest)));
        let is_later = |site: &&Site<'_>| site.owner.scene() == self.followed.first();
        let site = survey.sites(thing).iter().find(|site| !is_later(site));
        if let Some(site) = site.filter(|_| self.followed.len() <= MAX_STEPS) {
            self.add_site(site);
        }
        if let Some(quest) = stage_of {
            self.push(format!("set_stage({quest}, {number})"));
        } else if thing.kind == Kind::File(FileKind::Quest) {
            self.push(ensure_running(&thing.id));
        } else if thing.kind == Kind::File(FileKind::Scene) {
            self.start_quest_of(thing);
        }
    }

    /// Adds what makes a condition true, for the parts of it that are plain enough.
    fn make_true(&mut self, term: &Term) {
        use Operator::{And, AtLeast, Equal, Greater, Or};
        match &term.meaning {
            TermKind::Binary(And, sides) => sides.iter().for_each(|side| self.make_true(side)),
            TermKind::Binary(Or, sides) => self.make_true(&sides[0]),
            TermKind::Binary(operator @ (Equal | AtLeast | Greater), sides) => {
                self.make_equal(&sides[0], &sides[1], *operator == Greater);
            }
            TermKind::Named(flag) if flag.kind == Kind::Variable => {
                self.reach(flag);
                self.assign(flag, "true");
            }
            TermKind::Not(inner) if let Some(flag) = named(inner) => self.assign(flag, "false"),
            TermKind::Ask(Question::StageDone, arguments) => {
                targets(Command::SetStage, arguments, self.survey.project)
                    .iter()
                    .take(1)
                    .for_each(|it| self.reach(it));
            }
            TermKind::Ask(Question::Dead, arguments) => {
                let actor = arguments.first().and_then(|actor| self.write(actor, ""));
                actor.into_iter().for_each(|actor| self.push(format!("kill({actor})")));
            }
            TermKind::Ask(Question::Finished, arguments) => self.finish(arguments),
            _ => {}
        }
    }

    /// Makes the left side of a comparison equal to its right side, or one more.
    fn make_equal(&mut self, left: &Term, right: &Term, is_greater: bool) {
        let number = constant(right).map(|number| number + f64::from(is_greater));
        match (&left.meaning, &right.meaning, number) {
            (TermKind::Named(variable), TermKind::Text(text), _) => {
                self.assign(variable, &quote(text))
            }
            (TermKind::Named(variable), _, Some(number)) => {
                self.assign(variable, &number.to_string())
            }
            (TermKind::Ask(Question::Stage, arguments), _, Some(least)) if least > 0.0 => {
                let quest = arguments.first().and_then(named);
                let Some(quest) = quest else { return };
                let stages =
                    self.survey.project.definition::<Quest>(&quest.id).map(|it| &it.stages);
                let numbers = stages.into_iter().flatten().map(|stage| stage.number);
                if let Some(number) = numbers.filter(|number| f64::from(*number) >= least).min() {
                    self.reach(&Symbol::item(Kind::Stage, &quest.id, &number.to_string()));
                }
            }
            (TermKind::Ask(Question::TimesPlayed, arguments), _, Some(least)) if least > 0.0 => {
                self.finish(arguments);
            }
            _ => {}
        }
    }

    /// Adds what the scene that is named by a question's argument does on its way to its end.
    fn finish(&mut self, arguments: &[Term]) {
        let Some(scene) = arguments.first().and_then(named) else { return };
        let Some(file) = self.survey.project.declaring_file(scene) else { return };
        let Some(definition) = file.definition::<Scene>() else { return };
        self.reach(scene);
        let phases =
            definition.phases.iter().flat_map(|phase| [&phase.on_start, &phase.on_complete]);
        let fragments =
            [&definition.on_begin].into_iter().chain(phases).chain([&definition.on_end]);
        for (text, statements) in fragments.filter_map(|fragment| block(file, fragment.as_ref())) {
            self.add_statements(text, statements);
        }
    }

    fn assign(&mut self, variable: &Symbol, value: &str) {
        let command = format!("{} = {value}", variable.id);
        // The latest value counts, even if the variable has had it before.
        self.commands.retain(|other| *other != command);
        self.variables.insert(variable.id.clone());
        self.push(command);
    }

    fn add_statements(&mut self, text: &str, block: &[Statement]) {
        for statement in block {
            let (name, arguments) = match statement {
                Statement::Assign(variable, value) => {
                    self.write(value, text)
                        .into_iter()
                        .for_each(|value| self.assign(variable, &value));
                    continue;
                }
                Statement::If(_, then, otherwise) => {
                    let branches = [then, otherwise];
                    let taken = branches.into_iter().find(|branch| {
                        branch.iter().flat_map(Statement::walk).any(|it| self.is_on_the_way(it))
                    });
                    taken.into_iter().for_each(|branch| self.add_statements(text, branch));
                    continue;
                }
                // These are given in their turn, or start a scene that is over by now.
                Statement::Do(..) if self.is_on_the_way(statement) => continue,
                Statement::Do(command, _) if PASSING.contains(command) => continue,
                Statement::Do(command, arguments) => (command.signature().name, arguments),
                Statement::DoInGame(function, arguments) => (&*function.id, arguments),
            };
            let written = arguments.iter().map(|argument| self.write(argument, text));
            if let Some(written) = written.collect::<Option<Vec<_>>>() {
                self.push(format!("{name}({})", written.join(", ")));
            }
        }
    }

    /// Whether a statement starts or sets one of the things that have been followed back.
    fn is_on_the_way(&self, statement: &Statement) -> bool {
        let Statement::Do(command, arguments) = statement else { return false };
        targets(*command, arguments, self.survey.project)
            .iter()
            .any(|it| self.followed.contains(it))
    }

    /// A term as a cue writes it. `text` is the fragment that holds it.
    fn write(&self, term: &Term, text: &str) -> Option<String> {
        let Some(symbol) = named(term) else {
            return text.get(term.span.range()).map(str::to_owned);
        };
        if symbol.kind != Kind::Alias {
            return Some(symbol.id.to_string());
        }
        let (quest, id) = symbol.split();
        let aliases = &self.survey.project.definition::<Quest>(quest?)?.aliases;
        Some(aliases.iter().find(|alias| alias.id.as_str() == id)?.usual_actor()?.to_string())
    }
}

fn named(term: &Term) -> Option<&Symbol> {
    if let TermKind::Named(symbol) = &term.meaning { Some(symbol) } else { None }
}
