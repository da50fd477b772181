//! The review status and the comments of lines, options, subtitles and journal entries.

use greenroom_model::definitions::{Comment, Line, ReviewStatus, Stage};
use greenroom_model::document::{PathStep, ron_options};
use greenroom_model::schema::value_of;
use greenroom_model::text::counted;
use greenroom_model::{Address, Edit, Project};

use crate::{ChangeSet, node};

/// What the team has noted about one line.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Review {
    pub status: Option<ReviewStatus>,
    pub comments: Vec<Comment>,
}

impl Review {
    /// `None` means that the item has no words to review.
    pub fn of(project: &Project, item: &Address) -> Option<Self> {
        let node = node(project, item).filter(|node| node.item_key().is_some())?;
        let fields = [Line::TEXT, Stage::JOURNAL, Line::STATUS, Line::COMMENTS];
        fields.iter().find_map(|field| node.field(field))?;
        let written = |field| node.field(field).map(|own| own.source());
        let status = written(Line::STATUS).and_then(|own| ron_options().from_str(own).ok());
        let comments = written(Line::COMMENTS).and_then(|own| ron_options().from_str(own).ok());
        Some(Self { status, comments: comments.unwrap_or_default() })
    }

    /// A line's review, with the comments on its variants and follow-ups too.
    pub fn with_inner_lines(project: &Project, item: &Address) -> Option<Self> {
        let mut review = Self::of(project, item)?;
        let ids = node(project, item)?.descendants().filter_map(|inner| inner.item_key());
        let inner = ids.map(|id| Address::item(&item.file, id)).filter(|inner| inner != item);
        let reviews = inner.filter_map(|inner| Self::of(project, &inner));
        review.comments.extend(reviews.flat_map(|inner| inner.comments));
        Some(review)
    }

    /// The comments that are not resolved.
    pub fn open_comments(&self) -> impl Iterator<Item = &Comment> {
        self.comments.iter().filter(|comment| !comment.resolved)
    }
}

/// The items that still exist and have words to review.
pub fn reviewable(project: &Project, items: &[Address]) -> Vec<Address> {
    items.iter().filter(|item| Review::of(project, item).is_some()).cloned().collect()
}

fn step_name(verb: &str, items: &[Address]) -> String {
    match items {
        [_] => format!("{verb} line"),
        _ => format!("{verb} {}", counted(items.len(), "line")),
    }
}

/// Gives lines a status, or with `None` takes it away.
pub fn set_status(project: &Project, items: &[Address], status: Option<ReviewStatus>) -> ChangeSet {
    let (items, value) = (reviewable(project, items), status.as_ref().map(value_of));
    let set = |item: &Address| Edit::Set { at: item.field(Line::STATUS), value: value.clone() };
    ChangeSet::new(step_name("Set status of", &items), items.iter().map(set).collect())
}

/// Adds the same comment to each of the lines.
pub fn add_comment(project: &Project, items: &[Address], author: &str, text: &str) -> ChangeSet {
    let author = Some(author.trim().to_owned()).filter(|author| !author.is_empty());
    let comment = value_of(&Comment { author, text: text.trim().into(), resolved: false });
    let add = |item: &Address| Edit::Insert {
        list: item.field(Line::COMMENTS),
        before: None,
        item: comment.clone().into(),
    };
    let items = reviewable(project, items);
    ChangeSet::new(step_name("Comment on", &items), items.iter().map(add).collect())
}

fn comment_at(item: &Address, position: usize) -> Address {
    item.field(Line::COMMENTS).then(PathStep::Index(position))
}

pub fn set_resolved(item: &Address, position: usize, is_resolved: bool) -> ChangeSet {
    let edit = Edit::set(comment_at(item, position).field(Comment::RESOLVED), is_resolved);
    ChangeSet::new(if is_resolved { "Resolve comment" } else { "Reopen comment" }, vec![edit])
}

/// Resolves every open comment on the lines.
pub fn resolve_all(project: &Project, items: &[Address]) -> ChangeSet {
    let mut edits = Vec::new();
    for item in items {
        let comments = Review::of(project, item).unwrap_or_default().comments;
        let open = (0..comments.len()).filter(|position| !comments[*position].resolved);
        edits.extend(open.flat_map(|position| set_resolved(item, position, true).edits));
    }
    ChangeSet::new(format!("Resolve {}", counted(edits.len(), "comment")), edits)
}

pub fn reword_comment(item: &Address, position: usize, text: &str) -> ChangeSet {
    let edit = Edit::set(comment_at(item, position).field(Comment::TEXT), text.trim());
    ChangeSet::new("Change comment", vec![edit])
}

pub fn delete_comment(item: &Address, position: usize) -> ChangeSet {
    ChangeSet::new("Delete comment", vec![Edit::unset(comment_at(item, position))])
}
