//! Checks that a rename misses no reference, and changes the meaning of none.

use std::collections::HashSet;

use super::{Rename, RenameError, Result, refusal};
use crate::definitions::Actor;
use crate::text::is_same_language;
use crate::{FileFormat, FileKind, Kind, Problem, Project, ProjectFile, Symbol, ids, language};

impl Rename<'_> {
    pub(super) fn check_new_id(&self) -> Result {
        let Self { project, symbol, holder, old, new } = *self;
        let is_recorded = || {
            let sounds = project.files_of(FileKind::Audio);
            let mut folders = sounds.filter_map(|sound| Some(sound.id().split_once('/')?.0));
            !is_same_language(old, new) && folders.any(|folder| is_same_language(folder, old))
        };
        let is_any_name = matches!(symbol.kind, Kind::File(kind) if kind.is_asset() || kind == FileKind::Translation);
        let taken = self.renamed(symbol).filter(|renamed| project.declares(renamed));
        let taken = taken.or_else(|| {
            // A function and a variable may share an id.
            let is_apart = self.is_of_a_file() || holder.path().kind() == FileKind::Project;
            let kind = holder.item_kind(new).filter(|_| !is_apart)?;
            Some(Symbol::item(kind, holder.id(), new))
        });
        Err(RenameError(match symbol.kind {
            Kind::File(FileKind::Project) => "the project file keeps its name".to_owned(),
            Kind::File(_) if is_any_name && self.new_path().is_none() => {
                format!("`{new}` cannot be the name of a file")
            }
            Kind::File(FileKind::Translation) if is_recorded() => {
                format!(
                    "its recordings would be left behind; first move audio/{old} to audio/{new}"
                )
            }
            Kind::Stage
                if new.parse::<u32>().ok().is_none_or(|number| number.to_string() != new) =>
            {
                format!("`{new}` is not a stage's number")
            }
            Kind::Actor if [old, new].contains(&Actor::PLAYER) => {
                format!("the id `{}` is what makes an actor the player", Actor::PLAYER)
            }
            kind if kind != Kind::Stage && !is_any_name && !ids::is_valid(new) => {
                ids::invalid_id_message(new)
            }
            _ if language::is_keyword(new) => format!("`{new}` is a word of the language"),
            _ => {
                return taken.map_or(Ok(()), |taken| {
                    Err(RenameError(format!("the {taken} exists already")))
                });
            }
        }))
    }

    /// Refuses a rename while an error could hide a reference.
    pub(super) fn check_that_all_is_read(&self) -> Result {
        for file in self.project.files().filter(|file| !file.path().kind().is_asset()) {
            let is_read =
                file.document().is_some_and(|document| match file.path().kind().format() {
                    FileFormat::Ron => document.root().is_ok(),
                    FileFormat::Rhai => true,
                    FileFormat::Csv => file.is_decoded(),
                    FileFormat::Audio | FileFormat::Image => false,
                });
            let mut errors = file.errors();
            if let Some(error) = errors.find(|error| !is_read || self.may_hide_a_use(file, error)) {
                let reason = format!(
                    "{}; fix this first, since it may hide a use of `{}`",
                    error.message, self.old
                );
                return Err(refusal(file, error.span.start, reason));
            }
        }
        Ok(())
    }

    /// Whether the value with the error has the old id in it, other than as a known use.
    fn may_hide_a_use(&self, file: &ProjectFile, error: &Problem) -> bool {
        let document = file.document().filter(|_| file.path().kind().shape().is_some());
        let Some(node) = document.and_then(|document| document.find(&error.path)) else {
            return false;
        };
        // An error on a whole definition or item is about its name or its fields, which are read.
        if error.path.steps.is_empty() && error.span == node.name_span() && !file.source.is_broken()
        {
            return false;
        }
        let (source, start) = (node.source(), node.span().start);
        let is_letter = |c: char| c.is_ascii_alphanumeric() || c == '_';
        source.match_indices(self.old).any(|(at, word)| {
            let (before, after) = (&source[..at], &source[at + word.len()..]);
            let is_after_escape =
                before.get(..at.saturating_sub(1)).is_some_and(|it| it.ends_with('\\'));
            (!before.ends_with(is_letter) || is_after_escape)
                && !after.starts_with(is_letter)
                && !file.uses().iter().any(|used| used.span.range().contains(&(start + at)))
        })
    }

    /// Every name must mean afterwards what it meant before, and nothing may be newly wrong.
    pub(super) fn check_outcome(&self, outcome: &Project) -> Result {
        let (mut wrong, new_path) = (None, self.new_path().filter(|_| self.is_of_a_file()));
        for file in self.project.files() {
            let own_path = new_path.as_ref().filter(|_| file.path() == self.holder.path());
            let Some(later) = outcome.file(own_path.unwrap_or(file.path())) else { continue };
            let meant =
                file.uses().iter().map(|it| self.renamed(&it.symbol).unwrap_or(it.symbol.clone()));
            let (meant, means) = (Vec::from_iter(meant), later.uses());
            let differs = |at: &usize| meant.get(*at) != means.get(*at).map(|used| &used.symbol);
            if let Some(at) = (0..meant.len().max(means.len())).find(differs) {
                let is_gained = means.len() > meant.len();
                let (file, used) =
                    if is_gained { (later, &means[at]) } else { (file, &file.uses()[at]) };
                let (new, symbol) = (self.new, meant.get(at).filter(|_| !is_gained));
                let reason = match (symbol, means.get(at).filter(|_| means.len() == meant.len())) {
                    (Some(meant), Some(means)) => {
                        format!("`{new}` would mean the {} here, and not the {meant}", means.symbol)
                    }
                    (Some(_), None) => format!("`{new}` would have another meaning here"),
                    (None, _) => {
                        format!("`{new}` is written here already, and would change its meaning")
                    }
                };
                return Err(refusal(file, used.span.start, reason));
            }
            if later.errors().count() > file.errors().count() {
                let known: HashSet<_> = file.errors().map(|error| &error.message).collect();
                let error = later.errors().find(|error| !known.contains(&error.message));
                // The renamed file's own error is the most useful, because it names the other file.
                if wrong.is_none() || own_path.is_some() {
                    wrong = error.map(|error| {
                        RenameError(format!("`{}` cannot be used: {}", self.new, error.message))
                    });
                }
            }
        }
        wrong.map_or(Ok(()), Err)
    }
}
