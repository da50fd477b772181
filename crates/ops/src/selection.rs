//! The selection, which all views share.

use greenroom_model::document::Path;
use greenroom_model::ids::RoleId;
use greenroom_model::{Address, FilePath, Project};

/// The items that the user has selected, and the place where a paste would go.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    /// The items are all in one file. The inspector shows the last.
    items: Vec<Address>,
    /// The file of the view that was used last, even if nothing in it is selected.
    file: Option<FilePath>,
    /// The board cell that a paste goes into, as a phase and a role. The scene's own address stands
    /// for the column after the last phase.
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

    /// This selection with more items added. Items of another file are dropped.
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

    /// Keeps the items selected if their file has been moved to another folder.
    pub fn follow_move(&mut self, project: &Project) {
        let items = self.items.iter_mut().chain(self.cell.as_mut().map(|(phase, _)| phase));
        for file in items.map(|item| &mut item.file).chain(&mut self.file) {
            if let Some(to) = crate::folders::moved_to(project, file) {
                file.clone_from(to);
            }
        }
    }

    /// Deselects whatever the project no longer has.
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
