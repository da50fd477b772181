//! Finds the translations and the recordings that serve a language.

use std::iter::successors;

use super::{Project, ProjectFile};
use crate::definitions::{Translated, Translation};
use crate::localizable::name_id;
use crate::text::{is_same_language, language_fallbacks};
use crate::units::Seconds;
use crate::{FileKind, Kind, Symbol};

/// A project as it plays in one language. Whatever the language lacks comes from a more general
/// one, so `de-AT` falls back to `de`.
#[derive(Clone, Debug)]
pub struct Localization<'a> {
    project: &'a Project,
    /// The translations, in the order in which they are tried.
    files: Vec<&'a ProjectFile>,
    /// The codes that are tried, the most specific first.
    codes: Vec<String>,
    /// The language is, or falls back to, the one that the project is written in.
    reaches_original: bool,
}

impl Project {
    /// The translation into exactly this language, however its code is spelled. If a project has
    /// several, the one that is spelled like `code` counts.
    pub fn translation_file(&self, code: &str) -> Option<&ProjectFile> {
        self.translation_files(code).next()
    }

    fn translation_files<'a>(&'a self, code: &str) -> impl Iterator<Item = &'a ProjectFile> {
        let others = self.files_of(FileKind::Translation);
        let others =
            others.filter(move |file| file.id() != code && is_same_language(file.id(), code));
        self.file_with_id(FileKind::Translation, code).into_iter().chain(others)
    }

    /// Whether the project's lines are written in this language.
    pub fn is_written_in(&self, code: &str) -> bool {
        self.manifest().is_some_and(|manifest| is_same_language(&manifest.language, code))
    }

    pub fn localization(&self, code: &str) -> Localization<'_> {
        let mut found = Localization {
            project: self,
            files: Vec::new(),
            codes: Vec::new(),
            reaches_original: false,
        };
        for code in language_fallbacks(code) {
            // A translation that is spelled unlike the project's own language can still be asked for.
            let is_asked_for = self.manifest().is_some_and(|manifest| manifest.language != code)
                && self.file_with_id(FileKind::Translation, code).is_some();
            found.reaches_original = self.is_written_in(code);
            if !found.reaches_original || is_asked_for {
                found.files.extend(self.translation_files(code));
                found.codes.push(code.to_owned());
            }
            if found.reaches_original {
                break;
            }
        }
        found
    }

    /// What a player calls a thing in a language. `None` stands for the language as written.
    pub fn name_in(&self, symbol: &Symbol, language: Option<&str>) -> String {
        let translated = language.and_then(|code| self.localization(code).get(&name_id(symbol)));
        translated.map_or_else(|| self.name_of(symbol), |(row, _)| row.text.clone())
    }

    /// The folders under `audio/` that are named after a language, in any spelling. The search
    /// leaps through the sorted paths, so it takes no longer if there are many recordings.
    fn audio_folders_like<'a>(&'a self, code: &str) -> impl Iterator<Item = &'a str> {
        let kind = Kind::File(FileKind::Audio);
        let from = move |start: &str| {
            let (symbol, _) = self.declarers.range(Symbol::new(kind, start)..).next()?;
            (symbol.kind == kind).then_some(&*symbol.id)
        };
        let next = move |path: &&str| {
            let head = path.split('/').next().unwrap_or_default();
            let fits = |end: usize| {
                head.get(..end).zip(code.get(..end)).is_some_and(|(a, b)| is_same_language(a, b))
            };
            // Nothing that begins like this path, up to its first misfit, can be the language.
            let misfit = path.char_indices().map(|(at, c)| at + c.len_utf8()).find(|at| !fits(*at));
            from(&format!("{}{}", &path[..misfit.unwrap_or(path.len())], char::MAX))
                .filter(|it| it > path)
        };
        successors(from(""), next)
            .filter_map(|path| Some(path.split_once('/')?.0))
            .filter(move |folder| is_same_language(folder, code))
    }
}

impl<'a> Localization<'a> {
    /// Whether the project has this language, or one that it falls back to.
    pub fn exists(&self) -> bool {
        self.reaches_original || !self.files.is_empty()
    }

    /// The translations, in the order in which they are tried.
    pub fn files(&self) -> &[&'a ProjectFile] {
        &self.files
    }

    /// The translation of a text, and the code of the language that has it.
    pub fn get(&self, id: &str) -> Option<(&'a Translated, &'a str)> {
        let row = |file: &&'a ProjectFile| {
            let file = *file;
            Some((file.definition::<Translation>()?.get(id)?, file.id()))
        };
        self.files.iter().find_map(row)
    }

    /// The folders under `audio/` that hold this language's recordings, in the order in which they
    /// are tried.
    pub fn dub_folders(&self) -> Vec<&'a str> {
        let spellings = |code: &String| {
            let mut folders = Vec::from_iter(self.project.audio_folders_like(code));
            folders.sort_by_key(|folder| folder != code);
            folders
        };
        self.codes.iter().flat_map(spellings).collect()
    }

    /// The path and the length of a line's recording. A translated line has the original recording
    /// only if its language falls back to the original one, as `en-GB` does to `en`.
    pub fn recording(
        &self,
        audio: &str,
        dub_folders: &[&str],
        is_translated: bool,
    ) -> Option<(&'a str, Seconds)> {
        let dub = dub_folders.iter().find_map(|folder| self.project.recording(audio, Some(folder)));
        let may_be_original = self.reaches_original || !is_translated;
        dub.or_else(|| self.project.recording(audio, None).filter(|_| may_be_original))
    }
}
