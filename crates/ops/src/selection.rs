//! What the user is working on. All views share it.

use greenroom_model::document::Path;
use greenroom_model::ids::RoleId;
use greenroom_model::{Address, FilePath, Project};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    /// All in one file; the last is the one that the inspector shows.
    items: Vec<Address>,
    /// The file of the view that was used last, even if nothing in it is selected.
    file: Option<FilePath>,
    /// The cell of the board into which a paste goes: its phase, or the scene for the column
    /// after the last, and its role.
    pub cell: Option<(Address, Option<RoleId>)>,
}

impl Selection {
    pub fn of(items: Vec<Address>) -> Self {
        Self { file: items.last().map(|item| item.file.clone()), items, cell: None }
    }

    pub fn nothing_in(file: &FilePath) -> Self {
        Self { file: Some(file.clone()), ..Self::default() }
    }

    pub fn items(&self) -> &[Address] {
        &self.items
    }

    pub fn file(&self) -> Option<&FilePath> {
        self.file.as_ref()
    }

    /// What the inspector shows.
    pub fn subject(&self) -> Option<Address> {
        self.items.last().cloned().or_else(|| self.file.as_ref().map(Address::root))
    }

    pub fn has_item(&self, file: &FilePath, id: &str) -> bool {
        self.file.as_ref() == Some(file)
            && self.items.iter().any(|item| item.path.item.as_deref() == Some(id))
    }

    /// The selection with more of the same file in it.
    pub fn with(&self, more: Vec<Address>) -> Self {
        let stays = |item: &&Address| {
            item.path != Path::root()
                && more.iter().all(|new| new.file == item.file && new != *item)
        };
        let mut selection =
            Self::of(self.items.iter().filter(stays).chain(&more).cloned().collect());
        selection.file = selection.file.or_else(|| self.file.clone());
        selection
    }

    pub fn toggled(&self, item: Address) -> Self {
        if !self.items.contains(&item) {
            return self.with(vec![item]);
        }
        Self {
            items: self.items.iter().filter(|other| **other != item).cloned().collect(),
            ..self.clone()
        }
    }

    /// Lets go of what the project no longer has.
    pub fn prune(&mut self, project: &Project) {
        self.items.retain(|item| exists(project, item));
        self.file.take_if(|file| project.file(file).is_none());
        self.cell.take_if(|(phase, _)| !exists(project, phase));
    }
}

pub fn exists(project: &Project, address: &Address) -> bool {
    project.file(&address.file).is_some_and(|file| {
        address.path == Path::root()
            || file.document().is_some_and(|text| text.find(&address.path).is_some())
    })
}
