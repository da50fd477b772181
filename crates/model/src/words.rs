//! What a designer calls the things in a file: "Haggle: Osk's line: Emotion".

use greenroom_document::{Document, Node, NodeKind, Path, Step, Value};

use crate::schema::Shape;
use crate::sheet::Sheet;
use crate::{FileKind, Kind, Project, Symbol, ids};

impl FileKind {
    /// What a text is by what it says, for a file whose name does not tell.
    pub fn of_text(document: &Document) -> Option<Self> {
        let Ok(root) = document.root() else {
            return Sheet::read(document.text()).is_ok().then_some(Self::Translation);
        };
        let kinds = std::iter::once(Self::Project).chain(Self::IN_FOLDERS);
        let fits = kinds.filter_map(|kind| {
            let form = kind.shape()?.form("").filter(|_| root.kind() == NodeKind::Record)?;
            let unknown = root.children().filter(|field| form.field(&field.key()).is_none());
            ["", form.name].contains(&root.name()).then(|| (unknown.count(), kind))
        });
        fits.min().map(|(_, kind)| kind)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Words<'a> {
    pub document: &'a Document,
    /// `None` for a definition of no known kind.
    pub shape: Option<Shape>,
    /// Knows the names of the actors. Without it, their ids do.
    pub project: Option<&'a Project>,
}

impl Words<'_> {
    /// The way to a value, which need not be written. It is empty for the definition itself.
    pub fn place(&self, path: &Path) -> String {
        let Some(owner) = self.document.find(&path.owner()) else { return path.to_string() };
        let mut way = self.around(owner);
        way.extend(path.item.as_ref().map(|_| self.title(owner)));
        if !(self.speaker(owner).is_some() && path.steps == [Step::Field("text".to_owned())]) {
            let mut shape = self.shape.and_then(|shape| shape.at(owner));
            for (depth, step) in path.steps.iter().enumerate() {
                let around = Path { steps: path.steps[..depth].to_vec(), ..path.owner() };
                let name = self.document.find(&around).map_or("", Node::name);
                let field = shape.and_then(|shape| shape.form(name)?.field(&step.to_string()));
                way.push(match (step, field) {
                    (_, Some(field)) => field.label.to_owned(),
                    (Step::Field(key), None) => key.clone(),
                    (Step::Index(position), None) => format!("entry {}", position + 1),
                });
                shape = shape.and_then(|shape| shape.step(name, step));
            }
        }
        way.join(": ")
    }

    /// The titles of the items that a node stands in, the outermost first.
    pub fn around(&self, node: Node<'_>) -> Vec<String> {
        let outward = std::iter::successors(node.parent(), |node| node.parent());
        let mut titles: Vec<_> =
            outward.filter(|node| node.item_key().is_some()).map(|item| self.title(item)).collect();
        titles.reverse();
        titles
    }

    pub fn title(&self, item: Node<'_>) -> String {
        let id = item.item_key().unwrap_or_default();
        match (text_field(item, "name"), self.speaker(item)) {
            (Some(name), _) => name,
            (_, Some(speaker)) => format!("{speaker}'s line"),
            _ if item.field("id").is_none() => format!("Stage {id}"),
            _ => ids::display_name(&id),
        }
    }

    /// An item's title with its kind, as in "Phase Haggle", where the title does not say.
    pub fn introduction(&self, item: Node<'_>) -> String {
        let title = self.title(item);
        if self.speaker(item).is_some() || title.starts_with(item.name()) {
            return title;
        }
        format!("{} {title}", item.name()).trim_start().to_owned()
    }

    /// Who says an item that is a line and has no name.
    fn speaker(&self, item: Node<'_>) -> Option<String> {
        item.field("text").filter(|_| text_field(item, "name").is_none())?;
        let role = text_field(item, "role")?;
        let cast = self.document.find(&Path::item(&role));
        let Some(actor) = cast.and_then(|cast| text_field(cast, "actor")) else {
            let name = cast.and_then(|cast| text_field(cast, "name"));
            return Some(name.unwrap_or_else(|| ids::display_name(&role)));
        };
        Some(match self.project {
            Some(project) => project.name_of(&Symbol::new(Kind::Actor, actor)),
            None => ids::display_name(&actor),
        })
    }
}

/// A value as the inspector shows it.
pub(crate) fn value(value: &Value, shape: Option<Shape>) -> String {
    match (value, shape) {
        (Value::Flag(flag), _) => if *flag { "yes" } else { "no" }.to_owned(),
        (Value::Number(_), Some(Shape::Number(scale))) if !scale.unit.is_empty() => {
            format!("{value} {}", scale.unit)
        }
        (Value::Text(text), Some(Shape::Reference(_) | Shape::Id(_))) => text.clone(),
        _ => value.to_string(),
    }
}

fn text_field(node: Node<'_>, name: &str) -> Option<String> {
    let Value::Text(text) = node.field(name)?.value() else { return None };
    (!text.trim().is_empty()).then_some(text)
}
