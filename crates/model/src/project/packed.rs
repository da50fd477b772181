//! The scenes and translations of a compact export, which are read only when play needs them.

use std::sync::{Arc, OnceLock};

use super::{NewerFormat, Project, ProjectFile, Source};
use crate::definitions::Definition;
use crate::{Content, FileKind, FilePath, check};

/// A file that stays compressed. Each part of it that is asked for is read once, and then kept.
#[derive(Debug)]
pub struct PackedFile {
    bytes: Box<[u8]>,
    decompress: fn(&[u8]) -> Content,
    begins_with_quest: Option<Box<str>>,
    declarations: OnceLock<Box<Source>>,
    definition: OnceLock<Option<Definition>>,
}

impl PackedFile {
    pub fn new(
        bytes: Box<[u8]>,
        decompress: fn(&[u8]) -> Content,
        begins_with_quest: Option<Box<str>>,
    ) -> Self {
        let (declarations, definition) = Default::default();
        Self { bytes, decompress, begins_with_quest, declarations, definition }
    }

    /// The quest whose start begins this scene. This is known without reading the scene.
    pub fn begins_with_quest(&self) -> Option<&str> {
        self.begins_with_quest.as_deref()
    }

    fn content(&self) -> Content {
        (self.decompress)(&self.bytes)
    }
}

impl Source {
    /// A source that says nothing. It has an asset's content, since nothing checks an asset.
    fn without_text(path: &FilePath) -> Self {
        Self::unread(path.clone(), Content::Asset { length: None })
    }

    fn only_declarations(path: &FilePath, content: &Content) -> Box<Self> {
        let mut source = Self::without_text(path);
        check::declarations_of(content, &mut source);
        source.items.shrink_to_fit();
        source.into()
    }
}

impl ProjectFile {
    /// `None` unless the file comes from a compact export, and is read on demand.
    pub fn packed(&self) -> Option<&PackedFile> {
        self.source.packed.as_deref()
    }

    /// The source that has the file's name, its quest and its items.
    pub(super) fn declarations(&self) -> &Source {
        let Some(packed) = self.packed() else { return &self.source };
        packed
            .declarations
            .get_or_init(|| Source::only_declarations(self.path(), &packed.content()))
    }

    pub(super) fn any_definition(&self) -> Option<&Definition> {
        let Some(packed) = self.packed() else { return self.source.definition.as_ref() };
        let read = || Source::read(self.path().clone(), packed.content()).definition;
        packed.definition.get_or_init(read).as_ref()
    }
}

impl Project {
    /// A project of which some files stay packed. `spawned` lists the actors that only files which
    /// were left out declare.
    pub fn with_packed(
        files: Vec<(FilePath, Content)>,
        packed: Vec<(FilePath, PackedFile)>,
        mut spawned: Vec<Box<str>>,
    ) -> Result<Self, NewerFormat> {
        let read = files.into_iter().map(|(path, content)| {
            let mut source = Source::read(path, content);
            if source.path.kind() == FileKind::Project {
                source.spawned.append(&mut spawned);
            }
            source
        });
        let unread = packed.into_iter().map(|(path, file)| Source {
            packed: Some(file.into()),
            ..Source::without_text(&path)
        });
        let mut project = Self::default();
        project.install(read.chain(unread).map(|it| (it.path.clone(), Some(it))).collect());
        project.refusing_newer_format()
    }

    /// One of the project's files, read and checked. The project does not keep the result, so the
    /// text of a packed file takes memory only while the caller needs it.
    pub fn unpack(&self, file: &ProjectFile) -> ProjectFile {
        let Some(packed) = file.packed() else { return file.clone() };
        let source = Source::read(file.path().clone(), packed.content());
        // The check asks for the declarations, and this spares it a second reading.
        packed.declarations.get_or_init(|| {
            let Source { name, quest, items, .. } = &source;
            let (name, quest, items) = (name.clone(), quest.clone(), items.clone());
            Source { name, quest, items, ..Source::without_text(file.path()) }.into()
        });
        let results = Arc::new(check::in_context(self, &source));
        ProjectFile { source: Arc::new(source), results }
    }
}
