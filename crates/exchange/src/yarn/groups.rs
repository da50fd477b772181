//! Writes line groups and node groups. Of the members whose conditions hold, the one that has been
//! seen least plays. Ties go to the one with more conditions, and then to the first.

use std::cmp::Reverse;

use greenroom_model::definitions::Variable;
use greenroom_model::language::Question;

use super::Importer;
use super::built_in::BuiltIn;
use super::code::{Code, count_up};
use super::jumps::Frame;
use super::statements::{Written, first_words};
use super::syntax::{Alternative, Expression, Guard, Line, Operator, Place, Statement};
use super::words::Preparation;

/// More times than any member is seen.
const NEVER_REACHED: u32 = 1_000_000;

/// One line of a line group, or one node of a node group.
struct Member<'a> {
    place: &'a Place,
    guards: &'a [Guard],
    comments: &'a [String],
    line: Option<&'a Line>,
    body: &'a [Statement],
}

impl Member<'_> {
    fn first_words(&self) -> String {
        self.line.map_or_else(|| first_words(self.body), Line::first_words)
    }

    fn is_once(&self) -> bool {
        self.guards.iter().any(|guard| guard.once)
    }

    fn conditions(&self) -> impl Iterator<Item = &Expression> {
        self.guards.iter().filter_map(|guard| guard.condition.as_ref())
    }

    /// Yarn's score for how particular the member is.
    fn complexity(&self) -> usize {
        fn joins(expression: &Expression) -> usize {
            let is_one = matches!(
                expression,
                Expression::Binary(Operator::And | Operator::Or | Operator::Xor, _)
            );
            usize::from(is_one) + expression.parts().iter().map(joins).sum::<usize>()
        }
        let onces = self.guards.iter().filter(|guard| guard.once).count();
        onces + self.conditions().map(|condition| 1 + joins(condition)).sum::<usize>()
    }
}

fn all(parts: impl IntoIterator<Item = Code>) -> Option<Code> {
    parts.into_iter().reduce(|all, part| all.with(Operator::And, part))
}

impl<'a> Importer<'a> {
    pub fn line_group(&mut self, items: &'a [Alternative]) -> Written {
        let members = items.iter().map(|Alternative { comments, line, body }| Member {
            place: &line.place,
            guards: std::slice::from_ref(&line.guard),
            comments,
            line: Some(line),
            body,
        });
        self.group(members.collect())
    }

    fn members(&self, title: &str) -> Vec<Member<'a>> {
        let members = self.nodes.get(title).into_iter().flatten().map(|&node| Member {
            place: &node.place,
            guards: &node.guards,
            comments: &[],
            line: None,
            body: &node.body,
        });
        members.collect()
    }

    /// Writes the node with this title, or the group of all that have it.
    pub fn node(&mut self, title: &str) -> Written {
        self.group(self.members(title))
    }

    /// The condition that some node with this title could play. Returns `None` if the scripts lack
    /// the title, or if its nodes ask the same question and so might never end.
    pub fn has_any_content(&mut self, title: &str) -> Option<Code> {
        fn asks(expression: &Expression) -> bool {
            matches!(BuiltIn::called_by(expression), Some(BuiltIn::HasAnyContent(_)))
                || expression.parts().iter().any(asks)
        }
        let (&title, nodes) = self.nodes.get_key_value(title)?;
        self.count_copies(nodes.len(), &nodes[0].place.clone()).ok()?;
        let members = self.members(title);
        if members.iter().flat_map(Member::conditions).any(asks) {
            return None;
        } else if members.iter().any(|member| member.complexity() == 0) {
            return Some(Code::whole(true));
        }
        // The variables that count the views are named after the group's own scene.
        self.frames.push(Frame::of(title));
        let fits = members.iter().filter_map(|member| {
            let is_unseen = member
                .is_once()
                .then(|| Code::whole(self.views(member)).with(Operator::Equal, Code::whole(0)));
            all(member.conditions().map(|own| self.code(own, member.place)).chain(is_unseen))
        });
        let any = fits.reduce(|any, fits| any.with(Operator::Or, fits));
        self.frames.pop();
        any
    }

    /// The variable that counts how often a member has played.
    fn views(&mut self, member: &Member<'_>) -> String {
        self.memory(member.place, "views", &member.first_words(), Variable::Number(0.0))
    }

    fn group(&mut self, mut members: Vec<Member<'a>>) -> Written {
        members.sort_by_cached_key(|member| Reverse(member.complexity()));
        for member in &members {
            self.count_copy(member.place)?;
        }
        if let Some([first, _]) =
            members.array_windows().find(|[one, next]| one.complexity() == next.complexity())
        {
            let remark = "members of a group that fit equally well play in the order written, where \
                Yarn Spinner picks among them at random unless the game says otherwise";
            self.remarks.add(first.place, remark);
        }
        match &members[..] {
            [only] if !only.is_once() => {
                let test = all(only.conditions().map(|own| self.code(own, only.place)))
                    .map(|code| code.text);
                let has_else = test.is_none();
                self.branches(Vec::from_iter(test), has_else, |importer, _| importer.member(only))
            }
            [first, ..] if first.complexity() == 0 => self.in_turn(&members, first),
            _ => self.least_seen(&members),
        }
    }

    /// Members with no conditions simply take turns.
    fn in_turn(&mut self, members: &[Member<'a>], first: &Member<'a>) -> Written {
        let turn = self.memory(first.place, "turn", &first.first_words(), Variable::Number(0.0));
        let tests = (0..members.len() - 1).map(|position| format!("{turn} == {position}"));
        self.branches(tests.collect(), true, |importer, position| {
            importer.phases.run(format!("{turn} = {}", (position + 1) % members.len()));
            importer.member(&members[position])
        })
    }

    fn least_seen(&mut self, members: &[Member<'a>]) -> Written {
        let fewest = self.declarations.helper(String::new(), "fewest_views", Variable::Number(0.0));
        let (mut statements, mut tests, mut counters) =
            (vec![format!("{fewest} = {NEVER_REACHED}")], Vec::new(), Vec::new());
        for member in members {
            let words = member.first_words();
            let views = self.views(member);
            let mut condition = all(member.conditions().map(|own| self.code(own, member.place)));
            // The condition is used twice, and must not be rolled twice.
            if let Some(rolled) = condition
                .as_mut()
                .filter(|_| member.conditions().any(|own| self.survey.may_vary(own)))
            {
                let flag = self.memory(member.place, "fits", &words, Variable::Flag(false));
                statements.push(format!("{flag} = {}", rolled.text));
                *rolled = Code::whole(flag);
            }
            let has_views =
                |count: &str| Code::whole(&views).with(Operator::Equal, Code::whole(count));
            let is_once = member.is_once();
            let least = Code::ask(Question::Min, [&fewest, &views].map(Code::whole)).text;
            statements.push(
                match all(condition.clone().into_iter().chain(is_once.then(|| has_views("0")))) {
                    Some(fits) => format!("if {} {{ {fewest} = {least} }}", fits.text),
                    None => format!("{fewest} = {least}"),
                },
            );
            let is_least = has_views(if is_once { "0" } else { &fewest });
            tests.extend(all(condition.into_iter().chain([is_least])).map(|code| code.text));
            counters.push(views);
        }
        statements.into_iter().for_each(|statement| self.phases.run(statement));
        self.branches(tests, false, |importer, position| {
            importer.phases.run(count_up(&counters[position]));
            importer.member(&members[position])
        })
    }

    fn member(&mut self, member: &Member<'a>) -> Written {
        self.phases.notes.extend_from_slice(member.comments);
        if let Some(line) = member.line {
            let mut preparation = Preparation::default();
            let words = self.words(line, &mut preparation);
            self.say(line, words, None, preparation);
        }
        self.block(member.body)
    }
}
