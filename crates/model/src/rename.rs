//! Changes an id, and everything that refers to it. Where that cannot be done for certain,
//! nothing is done.

mod guards;
mod scripts;
mod sheets;
mod stages;

use std::collections::BTreeMap;

use greenroom_document::{Document, Path, Span, Value};

use crate::schema::{Shape, TextKind};
use crate::{
    Address, Edit, FileKind, FilePath, History, Kind, Project, ProjectFile, Scope, Symbol,
};

/// Why an id was left as it is.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct RenameError(String);

type Result<T = (), E = RenameError> = std::result::Result<T, E>;

/// Parts of files to replace, which keeps the spelling of all around them.
type Replacements = BTreeMap<FilePath, BTreeMap<Span, String>>;

impl Project {
    /// The file, item or variable that is declared at an address.
    pub fn symbol_at(&self, address: &Address) -> Option<Symbol> {
        let file = self.file(&address.file)?;
        let id = match (&address.path.item, &address.path.steps[..]) {
            (None, []) => return Some(Symbol::file(file.path().kind(), file.id())),
            (Some(id), []) => id.clone(),
            (_, [.., last]) => last.to_string(),
        };
        let symbol = Symbol::item(file.item_kind(&id)?, file.id(), &id);
        let is_there = address.path.steps.is_empty() || self.address_of(&symbol)? == *address;
        is_there.then_some(symbol)
    }

    /// The edits, for one step of the history, that give `symbol` the id `new`. For an item, that
    /// is its own id, without its file's.
    pub fn rename(&self, symbol: &Symbol, new: &str) -> Result<Vec<Edit>> {
        let missing = || RenameError(Scope::global(self).missing(&[symbol.kind], &symbol.id));
        let holder = self.holder(symbol).ok_or_else(missing)?;
        let rename = Rename { project: self, symbol, holder, old: symbol.split().1, new };
        if rename.old == new {
            return Ok(Vec::new());
        }
        rename.check_new_id()?;
        rename.check_that_all_is_read()?;
        let mut replacements = Replacements::new();
        rename.in_definitions(&mut replacements);
        rename.in_stage_comparisons(&mut replacements)?;
        rename.in_scripts(&mut replacements)?;
        rename.in_sheets(&mut replacements);
        let write = |(file, parts): (FilePath, BTreeMap<Span, String>)| {
            let document = self.file(&file)?.document()?.with_replaced(parts);
            Some(Edit::Write { file, document })
        };
        let mut edits = Vec::from_iter(replacements.into_iter().filter_map(write));
        edits.extend(rename.sheet_keys());
        edits.extend(rename.declaration());
        let mut trial = History::new(self.clone());
        trial.apply("", &edits, None).map_err(|error| RenameError(error.to_string()))?;
        rename.check_outcome(trial.project())?;
        Ok(edits)
    }
}

struct Rename<'a> {
    project: &'a Project,
    symbol: &'a Symbol,
    /// The file that is, or that declares, the symbol.
    holder: &'a ProjectFile,
    old: &'a str,
    new: &'a str,
}

impl Rename<'_> {
    fn is_of_a_file(&self) -> bool {
        matches!(self.symbol.kind, Kind::File(_))
    }

    /// What a symbol becomes, if it changes. The items of a file change with it.
    fn renamed(&self, symbol: &Symbol) -> Option<Symbol> {
        let (file, item) = symbol.split();
        if symbol == self.symbol {
            return Some(Symbol::item(symbol.kind, file.unwrap_or_default(), self.new));
        }
        let is_inside = self.is_of_a_file()
            && file == Some(self.old)
            && self
                .project
                .holder(symbol)
                .is_some_and(|holder| holder.path() == self.holder.path());
        is_inside.then(|| Symbol::item(symbol.kind, self.new, item))
    }

    /// A renamed file stays in its folder.
    fn new_path(&self) -> Option<FilePath> {
        let (stem, extension) = self.holder.path().as_str().rsplit_once('.')?;
        let path =
            FilePath::parse(&format!("{}{}.{extension}", stem.strip_suffix(self.old)?, self.new));
        path.filter(|path| path.id() == self.new)
    }

    fn in_definitions(&self, replacements: &mut Replacements) {
        for (file, document) in self.definitions() {
            for used in file.uses() {
                let Some(renamed) = self.renamed(&used.symbol) else { continue };
                let written = &document.text()[used.span.range()];
                let is_bare = !written.contains('.') || renamed.kind == Kind::Stage;
                if is_bare && used.symbol != *self.symbol {
                    continue;
                }
                let id = if is_bare { renamed.split().1 } else { &renamed.id };
                let is_whole_text = written.ends_with(['"', '#']);
                let text = if is_whole_text { Value::from(id).to_string() } else { id.to_owned() };
                replacements.entry(file.path().clone()).or_default().insert(used.span, text);
            }
        }
        // A variable is declared by a key, which no `Edit::Set` changes in its place.
        let variables =
            self.holder.document().and_then(|it| it.find(&Path::root().field("variables")));
        let mut keys = variables.into_iter().flat_map(|variables| variables.children());
        if let Some(key) =
            keys.find(|key| self.symbol.kind == Kind::Variable && key.key() == self.old)
        {
            let own = replacements.entry(self.holder.path().clone()).or_default();
            own.insert(key.key_span(), Value::from(self.new).to_string());
        }
    }

    fn definitions(&self) -> impl Iterator<Item = (&ProjectFile, &Document)> {
        let files = self.project.files().filter(|file| file.path().kind().shape().is_some());
        files.filter_map(|file| Some((file, file.document()?)))
    }

    /// A line keeps the id under which it is translated and recorded as its `key`, and needs
    /// none once it is back at that id.
    fn sheet_keys(&self) -> Vec<Edit> {
        let (file, mut edits) = (self.holder.path(), Vec::new());
        let root = self.holder.document().and_then(|document| document.root().ok());
        let Some((root, shape)) = root.zip(file.kind().shape()) else { return edits };
        shape.walk(root, &mut |node, shape| {
            let line = node.parent().filter(|_| matches!(shape, Shape::Text(TextKind::Speech)));
            let Some((line, id)) = line.and_then(|line| Some((line, line.item_key()?))) else {
                return;
            };
            let symbol = self.holder.item_kind(&id).map(|kind| Symbol::item(kind, file.id(), &id));
            let Some((old, new)) = symbol.and_then(|old| self.renamed(&old).map(|new| (old, new)))
            else {
                return;
            };
            let at = Address::item(file, &id).field("key");
            match line.field("key").and_then(|key| key.text()) {
                None => edits.push(Edit::set(at, &*old.id)),
                Some(key) if *key == *new.id => edits.push(Edit::unset(at)),
                Some(_) => {}
            }
        });
        edits
    }

    /// `None` for a variable, and for an actor that only `spawn` declares.
    fn declaration(&self) -> Option<Edit> {
        let (file, kind) = (self.holder.path(), self.symbol.kind);
        let item = Address::item(file, self.old);
        match kind {
            Kind::File(_) => Some(Edit::Rename { file: file.clone(), to: self.new_path()? }),
            Kind::Stage => Some(Edit::set(item.field("number"), self.new.parse::<f64>().ok()?)),
            _ => (file.kind() != FileKind::Project
                && self.holder.item_kind(self.old) == Some(kind))
            .then(|| Edit::set(item.field("id"), self.new)),
        }
    }
}

/// The refusal for something at a place in a file.
fn refusal(file: &ProjectFile, offset: usize, reason: impl std::fmt::Display) -> RenameError {
    let text = file.document().map_or("", Document::text);
    let line = greenroom_document::Position::of(text, offset).line;
    RenameError(format!("{}:{line}: {reason}", file.path()))
}
