//! Changes an id, and everything that refers to it. Where that cannot be done for certain,
//! nothing is done.

mod guards;
mod scripts;
mod sheets;
mod stages;

use std::collections::BTreeMap;

use greenroom_document::{Document, Path, Span, Value};

use crate::definitions::{Manifest, Stage};
use crate::{
    Address, Edit, FileKind, FilePath, History, Kind, Project, ProjectFile, Scope, Symbol, schema,
};

/// The reason why a rename was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct RenameError(String);

type Result<T = (), E = RenameError> = std::result::Result<T, E>;

/// Parts of files to replace. The text around them stays exactly as it is.
type Replacements = BTreeMap<FilePath, BTreeMap<Span, String>>;

impl Project {
    /// The file, item or variable that is declared at an address.
    pub fn symbol_at(&self, address: &Address) -> Option<Symbol> {
        let file = self.file(&address.file)?;
        let id = match (&address.path.item, &address.path.steps[..]) {
            (None, []) => return Some(Symbol::file(file.path().kind(), file.id())),
            (Some(id), []) if file.source.functions.contains_key(id.as_str()) => {
                return Some(Symbol::new(Kind::Function, id.as_str()));
            }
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
        if let Kind::File(kind) = symbol.kind
            && kind.is_asset()
        {
            let (noun, word) = (kind.noun(), symbol.kind.word());
            let reason =
                format!("moving a {noun} cannot be undone; use `greenroom rename` with `{word}`");
            return Err(RenameError(reason));
        }
        Ok(self.rename_on_disk(symbol, new)?.edits)
    }

    /// Like [`rename`](Self::rename), for a caller that can also move sounds and images.
    pub fn rename_on_disk(&self, symbol: &Symbol, new: &str) -> Result<Renaming> {
        let missing = || RenameError(Scope::global(self).missing(&[symbol.kind], &symbol.id));
        let holder = self.declaring_file(symbol).ok_or_else(missing)?;
        let rename = Rename { project: self, symbol, holder, old: symbol.split().1, new };
        if rename.old == new {
            return Ok(Renaming::default());
        }
        rename.check_new_id()?;
        rename.check_that_all_is_read()?;
        let renaming = Renaming { edits: rename.edits()?, moves: rename.moves()? };
        let mut moved = self.clone();
        moved.update(renaming.moves.iter().flat_map(|[from, to]| {
            [(from.clone(), None), (to.clone(), self.file(from).map(|it| it.content().clone()))]
        }));
        let mut trial = History::new(moved);
        trial.apply("", &renaming.edits, None).map_err(|error| RenameError(error.to_string()))?;
        rename.check_outcome(trial.project())?;
        Ok(renaming)
    }
}

/// The edits and file moves that carry out a rename.
#[derive(Debug, Default)]
pub struct Renaming {
    pub edits: Vec<Edit>,
    /// Sounds and images, each from a path to another.
    pub moves: Vec<[FilePath; 2]>,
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
    fn edits(&self) -> Result<Vec<Edit>> {
        let mut replacements = Replacements::new();
        self.in_definitions(&mut replacements);
        self.in_stage_comparisons(&mut replacements)?;
        self.in_scripts(&mut replacements)?;
        self.in_sheets(&mut replacements);
        let has_new_keys = self.in_sheet_keys(&mut replacements);
        let write = |(file, parts): (FilePath, BTreeMap<Span, String>)| {
            let old = self.project.file(&file)?.document()?;
            let mut document = old.with_replaced(parts);
            // A key may push a line past the margin.
            if has_new_keys && file == *self.holder.path() && old.formatted().as_ref() == Ok(old) {
                document = document.formatted().unwrap_or_else(|_| document.clone());
            }
            Some(Edit::Write { file, document })
        };
        let record = self.project.record_rename(self.symbol, self.new);
        let writes = replacements.into_iter().filter_map(write);
        // Undo and Redo show the place of a step's last edit, so the renamed thing comes last.
        Ok(writes.chain(record).chain(self.declaration()).collect())
    }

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
                .declaring_file(symbol)
                .is_some_and(|holder| holder.path() == self.holder.path());
        is_inside.then(|| Symbol::item(symbol.kind, self.new, item))
    }

    /// A renamed file stays in its folder.
    fn new_path(&self) -> Option<FilePath> {
        let kind = self.holder.path().kind();
        if kind.is_asset() {
            return FilePath::parse(&format!("{}/{}", kind.folder(), self.new));
        }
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
            self.holder.document().and_then(|it| it.find(&Path::root().field(Manifest::VARIABLES)));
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

    /// A sound takes its dubbed versions along.
    fn moves(&self) -> Result<Vec<[FilePath; 2]>> {
        let kind = self.holder.path().kind();
        let path = |id: &str| FilePath::parse(&format!("{}/{id}", kind.folder()));
        let dubs =
            (kind == FileKind::Audio).then(|| self.project.dubs(self.old)).into_iter().flatten();
        let stem = self.new.rsplit_once('.').map_or(self.new, |(stem, _)| stem);
        let dubs = dubs.filter_map(|(language, dub)| {
            Some([
                dub.clone(),
                path(&format!("{language}/{stem}.{}", dub.as_str().rsplit('.').next()?))?,
            ])
        });
        let own =
            path(self.new).filter(|_| kind.is_asset()).map(|to| [self.holder.path().clone(), to]);
        let paths = dubs.chain(own);
        let free = |[from, to]: [FilePath; 2]| match self.project.file(&to) {
            Some(_) => Err(RenameError(format!("{to} exists already"))),
            None => Ok([from, to]),
        };
        paths.map(free).collect()
    }

    /// `None` for a variable, a sound, an image, and an actor that only `spawn` declares.
    fn declaration(&self) -> Option<Edit> {
        let (file, kind) = (self.holder.path(), self.symbol.kind);
        let item = Address::item(file, self.old);
        match kind {
            Kind::File(kind) if kind.is_asset() => None,
            Kind::File(_) => Some(Edit::Rename { file: file.clone(), to: self.new_path()? }),
            Kind::Stage => {
                Some(Edit::set(item.field(Stage::NUMBER), self.new.parse::<f64>().ok()?))
            }
            Kind::Function => Some(Edit::set(item.field(schema::ID), self.new)),
            _ => (file.kind() != FileKind::Project
                && self.holder.item_kind(self.old) == Some(kind))
            .then(|| Edit::set(item.field(schema::ID), self.new)),
        }
    }
}

/// The refusal for something at a place in a file.
fn refusal(file: &ProjectFile, offset: usize, reason: impl std::fmt::Display) -> RenameError {
    let text = file.document().map_or("", Document::text);
    let line = greenroom_document::Position::of(text, offset).line;
    RenameError(format!("{}:{line}: {reason}", file.path()))
}
