//! Makes random patches, and keeps its own record of what has become of each thing.

use std::collections::{BTreeMap, BTreeSet};

use greenroom_director::{Dice, RandomStream};
use greenroom_model::definitions::{Manifest, Stage, Variable};
use greenroom_model::document::{Path, Value};
use greenroom_model::{Address, Edit, FileKind, FilePath, History, Kind, Project, Symbol, schema};

/// A project that is patched at random.
pub struct Patcher {
    history: History,
    before: Project,
    stream: RandomStream,
    /// The present symbol of each thing that was there before the latest patch, and is still there.
    survivors: BTreeMap<Symbol, Symbol>,
    /// The things whose ids have been given up, and may be used again.
    freed: Vec<Symbol>,
}

impl Patcher {
    pub fn new(project: Project, seed: u64) -> Self {
        let (history, stream) = (History::new(project.clone()), Dice::new(seed).stream());
        Self { history, before: project, stream, survivors: BTreeMap::new(), freed: Vec::new() }
    }

    pub fn project(&self) -> &Project {
        self.history.project()
    }

    pub fn survivors(&self) -> impl Iterator<Item = (&Symbol, &Symbol)> {
        self.survivors.iter()
    }

    /// Whether a map had an error before the latest patch, or has one now. Such a map is empty.
    pub fn has_broken_a_map(&self) -> bool {
        let mut maps =
            [&self.before, self.project()].into_iter().flat_map(|it| it.files_of(FileKind::Map));
        maps.any(|map| map.errors().next().is_some())
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.stream.between(0.0, limit as f64) as usize
    }

    pub fn pick<'a, T>(&mut self, options: &'a [T]) -> Option<&'a T> {
        self.stream.dice().pick(options)
    }

    pub fn symbol(&mut self, kind: Kind) -> Option<Symbol> {
        self.pick(&self.project().symbols(kind, None)).cloned()
    }

    /// Makes several changes, to things that the text of a save seems to name.
    pub fn patch(&mut self, save: &str) {
        self.before = self.project().clone();
        let all = Kind::all().flat_map(|kind| self.project().symbols(kind, None));
        self.survivors = all.map(|symbol| (symbol.clone(), symbol)).collect();
        let words = BTreeSet::from_iter(save.split(|c: char| !c.is_alphanumeric() && c != '_'));
        let is_named = |old: &Symbol| old.id.split('.').all(|word| words.contains(word));
        for _ in 0..6 {
            let named = self.survivors.iter().filter(|(old, _)| is_named(old));
            let mut named = Vec::from_iter(named.map(|(_, present)| present.clone()));
            let kinds = Vec::from_iter(BTreeSet::from_iter(named.iter().map(|it| it.kind)));
            let kind = self.pick(&kinds).copied();
            named.retain(|symbol| Some(symbol.kind) == kind);
            let Some(symbol) = self.pick(&named) else { return };
            _ = match self.below(10) {
                0..=3 => self.rename(symbol),
                4 | 5 => self.remove(symbol),
                6 | 7 => self.copy(symbol),
                _ if symbol.kind == Kind::Variable => self.retype(symbol),
                _ => self.reorder(symbol),
            };
        }
    }

    fn apply(&mut self, edit: Edit) -> Option<()> {
        self.history.apply("", &[edit], None).ok()?;
        let project = self.history.project();
        let gone = self.survivors.extract_if(.., |_, present| !project.declares(present));
        self.freed.extend(gone.map(|(_, present)| present));
        Some(())
    }

    /// An id for a sibling of `symbol`, which is often one that has been used before.
    fn free_id(&mut self, symbol: &Symbol) -> String {
        let is_free = |old: &&Symbol| {
            (old.kind, old.split().0) == (symbol.kind, symbol.split().0)
                && !self.project().declares(old)
        };
        let used =
            Vec::from_iter(self.freed.iter().filter(is_free).map(|it| it.split().1.to_owned()));
        let number = self.below(1000);
        match (self.pick(&used), symbol.kind) {
            (Some(id), _) if number >= 250 => id.clone(),
            (_, Kind::Stage) => number.to_string(),
            _ => format!("{}{number}", ["a", "m", "z"][number % 3]),
        }
    }

    fn rename(&mut self, symbol: &Symbol) -> Option<()> {
        let (new, old) = (self.free_id(symbol), self.project().clone());
        self.history.apply("", &old.rename(symbol, &new).ok()?, None).ok()?;
        let file = old.declaring_file(symbol).filter(|_| matches!(symbol.kind, Kind::File(_)));
        let is_in_file = |item: &Symbol| {
            let holder = old.declaring_file(item).filter(|_| item.split().0.is_some());
            holder.zip(file).is_some_and(|(holder, file)| holder.path() == file.path())
        };
        for present in self.survivors.values_mut() {
            if present == symbol {
                *present = Symbol::item(symbol.kind, symbol.split().0.unwrap_or_default(), &new);
            } else if is_in_file(present) {
                *present = Symbol::item(present.kind, &new, present.split().1);
            }
        }
        self.freed.push(symbol.clone());
        Some(())
    }

    /// Removes a thing, and usually also whatever that breaks.
    fn remove(&mut self, symbol: &Symbol) -> Option<()> {
        self.delete(self.project().address_of(symbol)?)?;
        for _ in 0..[0, 20, 20][self.below(3)] {
            let mut errors = self.project().problems().filter(|problem| problem.is_error());
            let broken = errors.next()?.address();
            drop(errors);
            self.delete(broken.clone()).or_else(|| self.delete(broken.owner()))?;
        }
        Some(())
    }

    fn delete(&mut self, at: Address) -> Option<()> {
        self.apply(match (&at.path.item, &at.path.steps[..]) {
            (None, []) => {
                Edit::Delete { file: Some(at.file).filter(|it| *it != FilePath::project())? }
            }
            (Some(_), []) => Edit::Remove { item: at },
            _ => Edit::unset(at),
        })
    }

    /// Adds a copy of a thing, before it.
    fn copy(&mut self, symbol: &Symbol) -> Option<()> {
        let (id, at) = (self.free_id(symbol), self.project().address_of(symbol)?);
        let document = self.project().file(&at.file)?.document()?.clone();
        let node = document.find(&at.path)?;
        let edit = match (symbol.kind, node.value()) {
            (Kind::File(FileKind::Map), _) => return None,
            (Kind::File(kind), _) => {
                self.project().file_with_id(kind, &id).is_none().then_some(())?;
                Edit::Write { file: FilePath::new(kind, &id), document: document.clone() }
            }
            (Kind::Variable, value) => {
                Edit::set(at.owner().field(Manifest::VARIABLES).field(&id), value)
            }
            (_, Value::Record(name, mut fields)) => {
                let key = fields
                    .iter_mut()
                    .find(|(key, _)| [schema::ID, Stage::NUMBER].contains(&&**key))?;
                key.1 = id.parse().map_or(Value::Text(id), Value::Number);
                let list = Address { path: Path::of(node.parent()?), ..at.clone() };
                Edit::Insert {
                    list,
                    before: at.path.item,
                    item: Value::Record(name, fields).into(),
                }
            }
            _ => return None,
        };
        self.apply(edit)
    }

    fn retype(&mut self, variable: &Symbol) -> Option<()> {
        let value = Value::of(&Variable::Text(String::new()));
        self.apply(Edit::set(self.project().address_of(variable)?, value))?;
        self.survivors.retain(|_, present| present != variable);
        Some(())
    }

    /// Moves an item to before another of its kind in its file, which may be in another list.
    fn reorder(&mut self, symbol: &Symbol) -> Option<()> {
        let item = self.project().address_of(symbol)?;
        let file = self.project().file(&item.file)?.clone();
        let other = *self.pick(&Vec::from_iter(file.item_ids(symbol.kind)))?;
        let list = Path::of(file.document()?.find(&Path::item(other))?.parent()?);
        self.apply(Edit::Move { item, list, before: Some(other.to_owned()) })
    }
}
