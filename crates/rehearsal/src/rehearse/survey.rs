//! What the rehearsals of all scenes need to know about their project.

use std::collections::{BTreeMap, BTreeSet};

use greenroom_model::definitions::{Map, Scene, TriggerEvent};
use greenroom_model::language::{Question, Term, TermKind, quote};
use greenroom_model::{FileKind, Kind, Project, Symbol};

use super::remedy::Remedy;
use super::sites::{self, Owner, Site};
use super::values::Assignment;
use crate::effects::WrittenTrigger;
use crate::terms::{asks, constant};
use crate::{Narrator, Run};

/// Who starts and sets each thing in a project, and which actors cannot die.
pub(super) struct Survey<'a> {
    pub project: &'a Project,
    pub essential: BTreeSet<&'a str>,
    sites: BTreeMap<Symbol, Vec<Site<'a>>>,
}

impl<'a> Survey<'a> {
    pub fn of(project: &'a Project) -> Self {
        let maps = project.files_of(FileKind::Map).filter_map(|file| file.definition::<Map>());
        let essential = maps.flat_map(|map| &map.actors).filter(|actor| actor.essential);
        let essential = essential.map(|actor| actor.id.as_str()).collect();
        Self { project, essential, sites: sites::all(project) }
    }

    /// The places that start a scene, a quest or a cutscene, or that set a stage or a variable.
    pub fn sites(&self, target: &Symbol) -> &[Site<'a>] {
        self.sites.get(target).map_or(&[], Vec::as_slice)
    }

    pub fn setters(&self, variable: &str) -> &[Site<'a>] {
        self.sites(&Symbol::new(Kind::Variable, variable))
    }

    fn is_listed(&self, variable: &str) -> bool {
        let mut listed = self.project.manifest().into_iter().flat_map(|it| &it.set_by_game);
        listed.any(|id| id.as_str() == variable)
    }

    /// Whether the game may change a variable, since the project says so, or no file sets it.
    pub fn is_set_by_game(&self, variable: &str) -> bool {
        self.is_listed(variable) || self.setters(variable).is_empty()
    }

    /// Whether no file sets a variable, and the project does not say that the game does.
    pub fn is_never_set(&self, variable: &str) -> bool {
        !self.is_listed(variable) && self.setters(variable).is_empty()
    }

    /// Whether a variable could have this value when `scene` begins, with nothing to change it back.
    pub fn can_stay(&self, (variable, value): &Assignment, scene: &str) -> bool {
        let sets_it = |site: &Site<'_>| {
            site.owner.scene().is_none_or(|own| *own.id != *scene)
                && site.value.and_then(literal).as_ref() == Some(value)
        };
        self.is_listed(variable) || self.setters(variable).iter().all(sets_it)
    }

    /// Whether something could start a scene at this moment of a run, apart from the scene `own`.
    /// The game could start one that nothing in the project starts.
    pub fn could_start(&self, target: &Symbol, own: &str, run: &Run) -> bool {
        let own = Symbol::file(FileKind::Scene, own);
        let (mut seen, mut pending) = (BTreeSet::from([&own]), vec![target]);
        while let Some(next) = pending.pop() {
            if !seen.insert(next) || is_running(next, run) {
                continue;
            }
            if self.sites(next).is_empty() {
                return true;
            }
            for site in self.sites(next) {
                match &site.owner {
                    Owner::Trigger(written) if can_fire(*written, run) => return true,
                    Owner::Meeting => return true,
                    Owner::Other(owner) | Owner::Scene { scene: owner, .. } => pending.push(owner),
                    Owner::Trigger(_) | Owner::Opening => {}
                }
            }
        }
        false
    }

    /// The remedy that starts a quest or a scene, if nothing in the project does.
    pub fn start_by_game(&self, thing: &Symbol, run: &Run) -> Option<Remedy> {
        if !self.sites(thing).is_empty() || is_running(thing, run) {
            return None;
        }
        let words = format!("the game to start {}", Narrator(self.project).mention(thing));
        if thing.kind == Kind::File(FileKind::Quest) {
            return Some(Remedy::new(format!("start_quest({})", thing.id), words).slow());
        }
        let quest = self.project.definition::<Scene>(&thing.id)?.quest.iter();
        let commands = quest.map(|quest| ensure_running(quest.as_str()));
        let commands = Vec::from_iter(commands.chain([format!("start_scene({})", thing.id)]));
        Some(Remedy {
            guesses: vec![thing.clone()],
            ..Remedy::new(commands.join("; "), words).slow()
        })
    }
}

/// The command that starts a quest unless it is running.
pub(super) fn ensure_running(quest: &str) -> String {
    format!("if not running({quest}) {{ start_quest({quest}) }}")
}

fn is_running(thing: &Symbol, run: &Run) -> bool {
    thing.kind == Kind::File(FileKind::Quest)
        && run.ask(&format!("running({})", thing.id)).is_ok_and(|is| is.is_true())
}

/// A trigger that waits for the story to move on fires by itself when it does, and not before.
fn can_fire(written: WrittenTrigger<'_>, run: &Run) -> bool {
    let simulation = run.simulation();
    let report = simulation.director().trigger_report(&written.symbol().id, simulation.world());
    let is_open =
        report.is_some_and(|it| it.is_active && it.when.is_none_or(|it| it.reading.is_true()));
    let TriggerEvent::When(condition) = &written.trigger.on else { return is_open };
    let at_any_time = [Question::Hour, Question::Distance, Question::Inside, Question::Awareness];
    let term = written.file.condition(condition);
    is_open && term.is_some_and(|term| at_any_time.into_iter().any(|question| asks(term, question)))
}

/// A constant as the language writes it.
fn literal(term: &Term) -> Option<String> {
    match &term.meaning {
        TermKind::Flag(flag) => Some(flag.to_string()),
        TermKind::Text(text) => Some(quote(text)),
        _ => constant(term).map(|number| number.to_string()),
    }
}
