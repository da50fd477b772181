//! Addresses of values that stay valid while the text around them changes.

use std::fmt;

use crate::{Node, NodeKind};

/// The address of a value: an item, which is found by its id, and the steps from that item to the
/// value.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Path {
    /// `None` is the definition itself.
    pub item: Option<String>,
    pub steps: Vec<PathStep>,
}

/// One step of a [`Path`], from a container to a value in it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum PathStep {
    /// A record's field, or a map's key.
    Field(String),
    /// A position in a tuple, or in a list whose entries have no id.
    Index(usize),
}

impl Path {
    pub fn root() -> Self {
        Self::default()
    }

    pub fn item(id: impl fmt::Display) -> Self {
        Self { item: Some(id.to_string()), steps: Vec::new() }
    }

    #[must_use]
    pub fn then(&self, step: PathStep) -> Self {
        let mut longer = self.clone();
        longer.steps.push(step);
        longer
    }

    #[must_use]
    pub fn field(&self, name: &str) -> Self {
        self.then(PathStep::Field(name.to_owned()))
    }

    /// The item or definition that this path starts from.
    #[must_use]
    pub fn owner(&self) -> Self {
        Self { item: self.item.clone(), steps: Vec::new() }
    }

    /// The path of a node, from the nearest item around it.
    pub fn of(node: Node<'_>) -> Self {
        let Some(parent) = node.parent() else { return Self::root() };
        if let Some(id) = node.item_key() {
            return Self::item(id);
        }
        let above = Self::of(parent);
        match parent.kind() {
            NodeKind::Record | NodeKind::Map => above.field(&node.key()),
            _ if parent.unwrapped().index() == node.index() => above,
            _ => above.then(PathStep::Index(node.position())),
        }
    }

    pub(crate) fn follow<'a>(&self, owner: Node<'a>) -> Option<Node<'a>> {
        self.steps.iter().try_fold(owner, |node, step| match step {
            PathStep::Field(name) => node.field(name),
            PathStep::Index(index) => node.children().nth(*index).map(Node::unwrapped),
        })
    }
}

impl fmt::Display for PathStep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Field(name) => name.fmt(f),
            Self::Index(index) => index.fmt(f),
        }
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let steps = self.steps.iter().map(PathStep::to_string);
        f.write_str(&self.item.iter().cloned().chain(steps).collect::<Vec<_>>().join("."))
    }
}
