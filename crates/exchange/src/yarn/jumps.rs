//! Writes the ways from one node to another. A scene cannot call another and go on afterwards, so a
//! detour is written as a copy of its node.

use greenroom_model::definitions::Next;
use greenroom_model::language::quote;

use super::code::{Code, count_up};
use super::phases::Exit;
use super::statements::Written;
use super::syntax::{Expression, Operator, Place};
use super::{Importer, blocks};
use crate::plan::counted;

/// The most statements that detours may copy, together with the tests of jumps to a value and of
/// `has_any_content`.
const MAX_COPIES: usize = 200_000;

/// A node that is being written. The first is the scene's own, and the others are detours.
pub struct Frame<'a> {
    pub title: &'a str,
    /// The exits of the node's `<<return>>`s.
    returns: Vec<Exit>,
}

impl<'a> Frame<'a> {
    pub fn of(title: &'a str) -> Self {
        Self { title, returns: Vec::new() }
    }
}

impl<'a> Importer<'a> {
    pub fn is_copying(&self) -> bool {
        self.frames.len() > 1
    }

    /// The id of the scene of the node that is being written or copied.
    pub fn home_scene(&self) -> &str {
        self.frames
            .last()
            .and_then(|frame| self.scene_ids.get(frame.title))
            .map_or("", String::as_str)
    }

    pub fn count_copy(&mut self, place: &Place) -> Written {
        self.count_copies(usize::from(self.is_copying()), place)
    }

    pub fn count_copies(&mut self, count: usize, place: &Place) -> Written {
        self.copies += count;
        if self.copies > MAX_COPIES {
            return Err(place
                .error(format!("the detours and jumps would add more than {MAX_COPIES} lines")));
        }
        Ok(())
    }

    /// Leaves the scene, and so every node that a detour has entered.
    pub fn leave(&mut self, next: Next) {
        if !self.phases.open.is_empty() {
            let entered = Vec::from_iter(self.frames.iter().skip(1).map(|frame| frame.title));
            entered.into_iter().rev().for_each(|title| self.count_visit(title));
        }
        self.phases.leave(next);
    }

    fn count_visit(&mut self, title: &str) {
        if let Some(counter) = self.visit_counter(title) {
            self.phases.run(count_up(&counter));
        }
    }

    pub fn return_from_node(&mut self) {
        match &mut self.frames[..] {
            [_, .., detour] => detour.returns.append(&mut self.phases.open),
            _ => self.leave(Next::End),
        }
    }

    pub fn jump(&mut self, title: &Expression, place: &Place) -> Written {
        self.for_each_title(title, place, |importer, title| {
            importer.play(title, place);
            Ok(())
        })
    }

    fn play(&mut self, title: &str, place: &Place) {
        let scene = self.scene_id(title, place);
        self.leave(Next::Play(scene.as_str().into()));
    }

    pub fn detour(&mut self, title: &Expression, place: &Place) -> Written {
        self.for_each_title(title, place, |importer, title| importer.copy(title, place))
    }

    fn copy(&mut self, title: &str, place: &Place) -> Written {
        let Some((&title, _)) = self.nodes.get_key_value(title) else {
            let remark = format!(
                "the detour to `{title}` is left out, since these scripts have no such node"
            );
            self.remarks.add(place, remark);
            return Ok(());
        };
        if self.frames.iter().any(|frame| frame.title == title) {
            let remark = format!(
                "the detour to `{title}` leads back into itself, so it is a jump and does not return"
            );
            self.remarks.add(place, remark);
            self.play(title, place);
            return Ok(());
        } else if self.depth > blocks::MAX_DEPTH {
            let limit = blocks::MAX_DEPTH;
            return Err(place.error(format!(
                "more than {limit} detours, options and conditions are inside one another"
            )));
        }
        let remark = format!(
            "the detour is a copy of `{title}`, which a later edit of that scene does not change"
        );
        self.remarks.add(place, remark);
        self.phases.notes.push(format!("A detour to {title} begins here."));
        self.frames.push(Frame::of(title));
        self.node(title)?;
        self.phases.open.extend(self.frames.pop().into_iter().flat_map(|frame| frame.returns));
        if !self.phases.open.is_empty() {
            self.count_visit(title);
        }
        Ok(())
    }

    /// Writes the way to a title. If play works the title out, each likely title gets a branch.
    fn for_each_title(
        &mut self,
        title: &Expression,
        place: &Place,
        mut write: impl FnMut(&mut Self, &str) -> Written,
    ) -> Written {
        if let Expression::Text(title) = title {
            return write(self, title);
        }
        self.count_copies(self.nodes.len(), place)?;
        let titles = self.likely_titles(title);
        let remark = format!(
            "the node is worked out during play, so the scene tests for {} ({}), and ends for any other",
            counted(titles.len(), "title"),
            titles.join(", ")
        );
        self.remarks.add(place, remark);
        let code = self.prepared(title, place);
        let tests = titles
            .iter()
            .map(|title| code.clone().with(Operator::Equal, Code::whole(quote(title))).text);
        self.branches(tests.collect(), true, |importer, position| match titles.get(position) {
            Some(title) => write(importer, title),
            None => {
                importer.leave(Next::End);
                Ok(())
            }
        })
    }

    /// The titles that begin as a joined text does, or else those that the scripts have as texts, or
    /// else all.
    fn likely_titles(&self, title: &Expression) -> Vec<&'a str> {
        let mut first = title;
        while let Expression::Binary(Operator::Add, sides) = first {
            first = &sides[0];
        }
        let is_likely = |own: &&str| match (first, title) {
            (Expression::Text(start), _) => own.starts_with(start),
            (_, Expression::Variable(_)) => self.survey.texts.contains(own),
            _ => true,
        };
        let likely = Vec::from_iter(self.nodes.keys().copied().filter(is_likely));
        if likely.is_empty() { self.nodes.keys().copied().collect() } else { likely }
    }
}
