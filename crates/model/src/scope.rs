//! What names mean at one place in a project.

use crate::definitions::{Function, Manifest, Variable};
use crate::language::Type;
use crate::suggest::{did_you_mean, one_of};
use crate::{FileKind, FilePath, Kind, Project, ProjectFile, Symbol};

/// Only this many faults of a file get a "did you mean" hint, because finding one is slow.
const MOST_HINTS: usize = 100;

/// Resolves names as they are written in one file.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    project: &'a Project,
    file: Option<&'a FilePath>,
    /// The file at `file`, if the project has it.
    own: Option<&'a ProjectFile>,
    /// The quest whose aliases stand for actors here.
    quest: Option<&'a str>,
    /// The function whose parameters are names here.
    function: Option<&'a Function>,
    /// How many faults have been found here so far.
    faults: usize,
    /// Whether a running game has added an actor with this id.
    is_added_actor: &'a (dyn Fn(&str) -> bool + Sync),
}

impl<'a> Scope<'a> {
    /// The scope outside any file, as in the console.
    pub fn global(project: &'a Project) -> Self {
        Self {
            project,
            file: None,
            own: None,
            quest: None,
            function: None,
            faults: 0,
            is_added_actor: &|_| false,
        }
    }

    /// This scope with the actors that a running game has added.
    #[must_use]
    pub fn with_actors(self, is_added_actor: &'a (dyn Fn(&str) -> bool + Sync)) -> Self {
        Self { is_added_actor, ..self }
    }

    pub fn of_file(project: &'a Project, file: &'a FilePath) -> Self {
        let own = project.file(file);
        let quest = match file.kind() {
            FileKind::Quest => Some(file.id()),
            _ => own.and_then(ProjectFile::quest),
        };
        Self { file: Some(file), own, quest, ..Self::global(project) }
    }

    /// The scope of the code that an item of this file holds. A function's preview can name the
    /// function's parameters.
    #[must_use]
    pub fn within(self, item: Option<&str>) -> Self {
        let item = item.filter(|_| self.file_kind() == Some(FileKind::Project));
        Self { function: item.and_then(|id| self.own_function(id)), ..self }
    }

    /// The function whose preview this is the scope of.
    pub fn function(&self) -> Option<&'a Function> {
        self.function
    }

    /// The game's own questions and commands.
    pub fn own_functions(&self) -> &'a [Function] {
        self.project.manifest().map_or(&[], |manifest| &manifest.functions)
    }

    pub fn own_function(&self, id: &str) -> Option<&'a Function> {
        self.project.manifest()?.function(id)
    }

    /// This scope after `faults` more faults have been found in it.
    pub(crate) fn after(self, faults: usize) -> Self {
        Self { faults: self.faults + faults, ..self }
    }

    /// Whether `written` could be an alias of the quest that the scene was meant to name.
    pub(crate) fn may_be_stray_alias(&self, written: &str) -> bool {
        let Some(file) = self.own else { return false };
        let is_unknown = match self.quest {
            Some(quest) => self.project.file_with_id(FileKind::Quest, quest).is_none(),
            None => file.path().kind() == FileKind::Scene && file.source.is_broken(),
        };
        let is_it = |alias: &Symbol| alias.split().1 == written;
        is_unknown
            && self.project.symbols_near(Kind::Alias, &format!(".{written}")).iter().any(is_it)
    }

    pub fn project(&self) -> &'a Project {
        self.project
    }

    pub fn file_kind(&self) -> Option<FileKind> {
        self.file.map(FilePath::kind)
    }

    /// The id of the file whose items of this kind are written bare here.
    fn home(&self, kind: Kind) -> Option<&'a str> {
        match kind {
            Kind::Alias => self.quest,
            Kind::Role | Kind::Place | Kind::Phase | Kind::Action | Kind::Option => self
                .file
                .filter(|file| kind.declaring_file_kinds().contains(&file.kind()))
                .map(FilePath::id),
            _ => None,
        }
    }

    /// Whether things of this kind can be named only in their own file or quest.
    fn is_private(kind: Kind) -> bool {
        matches!(kind, Kind::Alias | Kind::Role | Kind::Place)
    }

    /// What `written` names: the first of `kinds` that has such a thing.
    pub fn resolve(&self, kinds: &[Kind], written: &str) -> Option<Symbol> {
        let found = kinds.iter().find_map(|&kind| {
            let symbol = match self.home(kind).filter(|_| !written.contains('.')) {
                // Most references are to the file's own items, which need no search.
                Some(home) if self.own.is_some_and(|own| own.item_kind(written) == Some(kind)) => {
                    return Some(Symbol::item(kind, home, written));
                }
                Some(home) => Symbol::item(kind, home, written),
                None if Self::is_private(kind) => return None,
                None => Symbol::new(kind, written),
            };
            let is_added = || kind == Kind::Actor && (self.is_added_actor)(written);
            (self.project.declares(&symbol) || is_added()).then_some(symbol)
        });
        found.or_else(|| self.role_of_a_scene(kinds, written))
    }

    /// A take and the console may name a role as `scene.role`, which is how they name a stand-in.
    fn role_of_a_scene(&self, kinds: &[Kind], written: &str) -> Option<Symbol> {
        let is_outside = self.file_kind().is_none_or(|kind| kind == FileKind::Take);
        let is_someone = kinds.contains(&Kind::Role) && kinds.contains(&Kind::Actor);
        let (scene, role) = written.split_once('.').filter(|_| is_outside && is_someone)?;
        let file = self.project.file_with_id(FileKind::Scene, scene)?;
        file.may_declare(Kind::Role, role).then(|| Symbol::new(Kind::Role, written))
    }

    /// Everything of these kinds that can be named here, and how it is written.
    pub fn candidates(&self, kinds: &[Kind]) -> Vec<(String, Symbol)> {
        self.candidates_among(kinds, |kind, _| self.project.symbols(kind, None))
    }

    /// `public` gives the symbols of a kind that any file can name, given this file's id if it has
    /// such items of its own.
    fn candidates_among(
        &self,
        kinds: &[Kind],
        public: impl Fn(Kind, Option<&str>) -> Vec<Symbol>,
    ) -> Vec<(String, Symbol)> {
        let mut found = Vec::new();
        for &kind in kinds {
            let home = self.home(kind);
            if Self::is_private(kind) && home.is_none() {
                continue;
            }
            let symbols = if Self::is_private(kind) {
                self.project.symbols(kind, home)
            } else {
                public(kind, home)
            };
            for symbol in symbols {
                let written = match symbol.split() {
                    (file, item) if file == home => item.to_owned(),
                    _ => symbol.id.to_string(),
                };
                found.push((written, symbol));
            }
        }
        found
    }

    /// The message for a reference that does not resolve.
    pub fn missing(&self, kinds: &[Kind], written: &str) -> String {
        let possible = |kind: &&Kind| {
            kinds.len() == 1 || !Self::is_private(**kind) || self.home(**kind).is_some()
        };
        let nouns = one_of(kinds.iter().filter(possible).map(|kind| kind.noun()));
        if written.is_empty() {
            return format!("no {nouns} is chosen");
        }
        if kinds == [Kind::Alias] && self.quest.is_none() {
            return format!("there is no alias `{written}`, since the scene has no quest");
        }
        let hint = if self.faults < MOST_HINTS { self.hint(kinds, written) } else { String::new() };
        format!("there is no {nouns} `{written}`{hint}")
    }

    /// Finds a hint. The items of the named file are tried first, which usually avoids a wider search.
    fn hint(&self, kinds: &[Kind], written: &str) -> String {
        let file = written.split_once('.').map(|(file, _)| file);
        let is_there = |kind: &&Kind| {
            file.is_some() && !kind.declaring_file_kinds().is_empty() && !Self::is_private(**kind)
        };
        let there =
            kinds.iter().filter(is_there).flat_map(|kind| self.project.symbols(*kind, file));
        match did_you_mean(written, there.map(|symbol| symbol.id)) {
            hint if !hint.is_empty() => hint,
            _ => {
                let near = self.candidates_among(kinds, |kind, home| {
                    let own = home.map(|home| self.project.symbols(kind, Some(home)));
                    [own.unwrap_or_default(), self.project.symbols_near(kind, written)].concat()
                });
                did_you_mean(written, near.into_iter().map(|(id, _)| id))
            }
        }
    }

    /// `Any` for a variable of a project file that cannot be decoded.
    pub fn variable_type(&self, name: &str) -> Option<Type> {
        let file = self.project.file(&FilePath::project())?;
        let Some(manifest) = file.definition::<Manifest>() else {
            return file.may_declare(Kind::Variable, name).then_some(Type::Any);
        };
        manifest.variables.get(name).map(|variable| match variable {
            Variable::Number(_) => Type::Number,
            Variable::Flag(_) => Type::Flag,
            Variable::Text(_) => Type::Text,
        })
    }
}
