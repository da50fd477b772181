//! Spaces the merged parts of a container. The side that changed the container's layout decides.

use super::{Side, Versions};
use crate::layout::Style;
use crate::tree::{Gap, Indent, Part, Tree};

/// How the entries of a container are spread over lines.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LineBreaks {
    OneLine,
    LineEach,
    Mixed,
}

impl LineBreaks {
    /// `None` for a container with no entries.
    fn of(tree: &Tree<'_>) -> Option<Self> {
        let mut breaks = tree.entries().map(|part| part.gap.breaks_line());
        let first = breaks.next()?;
        Some(match (first, breaks.all(|other| other == first)) {
            (_, false) => Self::Mixed,
            (true, true) => Self::LineEach,
            (false, true) => Self::OneLine,
        })
    }
}

/// A merged part, and the gap that it had in each version of the container.
pub(super) type SpacedPart<'t> = (Part<'t>, Versions<Option<Gap<'t>>>);

/// `None` if neither side has the container.
pub(super) fn arrange<'t>(
    trees: Versions<Option<&Tree<'t>>>,
    placed: Vec<SpacedPart<'t>>,
    style: &Style,
) -> Option<Tree<'t>> {
    let layouts = trees.map(|tree| LineBreaks::of(tree?));
    let has_comments = placed.iter().any(|(part, _)| !part.above.is_empty());
    let is_empty = placed.iter().all(|(part, _)| !part.is_entry());
    let leader = match (layouts.ours, layouts.theirs) {
        _ if trees.ours.is_none() => Side::Theirs,
        _ if trees.theirs.is_none() => Side::Ours,
        (None, Some(_)) if is_empty => Side::Ours,
        (Some(_), None) if is_empty => Side::Theirs,
        (None, Some(_)) => Side::Theirs,
        (Some(_), None) => Side::Ours,
        (Some(LineBreaks::OneLine), _) if has_comments => Side::Theirs,
        (_, Some(LineBreaks::OneLine)) if has_comments => Side::Ours,
        _ => layouts.changed_side().unwrap_or(Side::Ours),
    };
    let (model, layout) = (trees.side(leader)?, layouts.side(leader));
    let is_alike = layouts.ours == layouts.theirs && trees.side(leader.other()).is_some();
    let own_line = Gap::Lines(style.newline, Indent::Steps(1));
    let first_gap = model.entries().next().map_or(own_line, |part| part.gap);
    let usual = match (layout, first_gap) {
        (Some(LineBreaks::LineEach), Gap::Lines(_, indent)) => Gap::Lines(style.newline, indent),
        _ => Gap::SPACE,
    };
    let is_tight = model.parts.iter().skip(1).any(|part| part.gap == Gap::NONE);
    let space = |(position, (part, gaps)): (usize, SpacedPart<'t>)| {
        let gap = match (gaps.side(leader), gaps.side(leader.other())) {
            (Some(_), Some(_)) if is_alike => gaps.changed_or_ours().unwrap_or(usual),
            (Some(gap), _) => gap,
            (_, Some(gap)) if layout != Some(LineBreaks::OneLine) && gap.breaks_line() => gap,
            _ if is_alike || !part.is_entry() => part.gap,
            _ => usual,
        };
        let gap = match gap {
            Gap::Space(_) if !part.is_entry() => gap,
            Gap::Space(_) if position == 0 => first_gap,
            Gap::Space("") if !is_tight => Gap::SPACE,
            _ => gap,
        };
        Part { gap, ..part }
    };
    let parts = placed.into_iter().enumerate().map(space).collect();
    let ends = trees.map(|tree| tree.map(|tree| (tree.has_last_comma, tree.before_close)));
    let (has_last_comma, before_close) =
        if is_alike { ends.changed_or_ours() } else { ends.side(leader) }?;
    let head = trees.map(|tree| tree.map(|tree| tree.head)).changed_or_ours().unwrap_or(model.head);
    Some(Tree { node: model.node, head, parts, has_last_comma, before_close, close: model.close })
}
