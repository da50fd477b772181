//! Turns a node's statements into phases.

use std::mem::take;

use greenroom_model::definitions::{Action, ChoiceOption, Next, Variable};
use greenroom_model::document::Value;
use greenroom_model::ids;
use greenroom_model::schema::{EXTRA, NOTE};

use super::Importer;
use super::code::Code;
use super::phases::{Exit, Said, text};
use super::syntax::{
    Alternative, Clause, Expression, Guard, Line, Operator, Place, Statement, StatementKind,
};
use super::words::Preparation;
use crate::imported_scene::Fields;
use crate::plan::PlanError;

/// The longest `<<wait>>` that becomes a timer, which is a day.
const MAX_WAIT_SECONDS: f64 = 86_400.0;

/// Whether some statements could be written as phases.
pub type Written = Result<(), PlanError>;

/// A guard as code.
pub struct Test {
    pub condition: Option<Code>,
    /// The statement that uses up a `once`.
    pub mark: Option<String>,
}

/// The first words of some statements, from which ids are made.
pub fn first_words(statements: &[Statement]) -> String {
    let words = statements.iter().find_map(|statement| {
        let StatementKind::Line(line) = &statement.kind else { return None };
        Some(line.first_words())
    });
    words.unwrap_or_default()
}

impl<'a> Importer<'a> {
    pub fn block(&mut self, statements: &'a [Statement]) -> Written {
        let mut is_reached = !self.phases.open.is_empty();
        self.depth += 1;
        for statement in statements {
            if self.phases.open.is_empty() && self.is_copying() {
                break;
            } else if self.phases.open.is_empty() && take(&mut is_reached) {
                self.remarks.add(
                    &statement.place,
                    "this never plays, since every way above it leaves the node",
                );
            }
            self.count_copy(&statement.place)?;
            self.phases.notes.extend_from_slice(&statement.comments);
            self.statement(statement)?;
        }
        self.depth -= 1;
        Ok(())
    }

    fn statement(&mut self, Statement { place, kind, .. }: &'a Statement) -> Written {
        match kind {
            StatementKind::Line(line) => return self.guarded_line(line),
            StatementKind::Options(options) => return self.options(options),
            StatementKind::LineGroup(items) => return self.line_group(items),
            StatementKind::Clauses(clauses) => return self.clauses(clauses),
            StatementKind::Jump(title) => return self.jump(title, place),
            StatementKind::Detour(title) => return self.detour(title, place),
            StatementKind::Set(name, value) => {
                let value = self.code(value, place).text;
                self.phases.run(format!("{} = {value}", self.declarations.id(name)));
            }
            StatementKind::Command(name, values) => match (name.as_str(), &values[..]) {
                ("wait", [Expression::Number(seconds @ 0.0..=MAX_WAIT_SECONDS)]) => {
                    self.phases.wait(*seconds)
                }
                _ => {
                    if name == "wait" {
                        self.remarks.add(
                            place,
                            "the scene does not wait here, since a timer needs a fixed time",
                        );
                    }
                    let statement = self.command(name, values, place);
                    self.phases.run(statement);
                }
            },
            StatementKind::Return => self.return_from_node(),
            StatementKind::Stop => self.leave(Next::End),
        }
        Ok(())
    }

    /// Writes one branch for each test, and with `has_else` one more. `write` takes its position.
    pub fn branches(
        &mut self,
        tests: Vec<String>,
        has_else: bool,
        mut write: impl FnMut(&mut Self, usize) -> Written,
    ) -> Written {
        if tests.is_empty() {
            return if has_else { write(self, 0) } else { Ok(()) };
        }
        let (count, mut ends) = (tests.len() + usize::from(has_else), Vec::new());
        for (position, exit) in self.phases.test(tests, has_else).into_iter().enumerate() {
            self.phases.open = vec![exit];
            if position < count {
                write(self, position)?;
            }
            ends.append(&mut self.phases.open);
        }
        self.phases.open = ends;
        Ok(())
    }

    /// The id of a variable that belongs to one place in a node. Every copy of the node shares it.
    pub fn memory(&mut self, place: &Place, purpose: &str, words: &str, start: Variable) -> String {
        let words = ids::make(&format!("{purpose} {words}"), purpose, |_| false);
        let stem = format!("{}_{words}", self.home_scene());
        self.declarations.helper(format!("{place} {}", place.offset), &stem, start)
    }

    fn test(&mut self, guard: &Guard, words: &str, place: &Place) -> Test {
        let flag = guard.once.then(|| self.memory(place, "once", words, Variable::Flag(false)));
        let own = guard.condition.as_ref().map(|condition| self.code(condition, place));
        let parts = flag.iter().map(|flag| Code::whole(flag).denied()).chain(own);
        let condition = parts.reduce(|all, part| all.with(Operator::And, part));
        Test { condition, mark: flag.map(|flag| format!("{flag} = true")) }
    }

    fn clauses(&mut self, clauses: &'a [Clause]) -> Written {
        let tests =
            clauses.iter().map(|own| self.test(&own.guard, &first_words(&own.body), &own.place));
        let (conditions, mut marks): (Vec<_>, Vec<_>) =
            tests.map(|own| (own.condition, own.mark)).unzip();
        let has_else = conditions.iter().any(Option::is_none);
        let conditions = conditions.into_iter().flatten().map(|code| code.text).collect();
        self.branches(conditions, has_else, |importer, position| {
            marks[position].take().into_iter().for_each(|mark| importer.phases.run(mark));
            importer.block(&clauses[position].body)
        })
    }

    fn guarded_line(&mut self, line: &Line) -> Written {
        let Test { condition, mark } = self.test(&line.guard, &line.first_words(), &line.place);
        let mut preparation = Preparation::default();
        preparation.statements.extend(mark);
        let mut words = self.words(line, &mut preparation);
        match condition.map(|code| code.text) {
            Some(condition) if !preparation.statements.is_empty() => {
                self.branches(vec![condition], false, |importer, _| {
                    importer.say(line, take(&mut words), None, take(&mut preparation));
                    Ok(())
                })
            }
            when => {
                self.say(line, words, when, preparation);
                Ok(())
            }
        }
    }

    pub fn say(
        &mut self,
        line: &Line,
        words: String,
        when: Option<String>,
        preparation: Preparation,
    ) {
        preparation.statements.into_iter().for_each(|statement| self.phases.run(statement));
        if words.is_empty() {
            return self.remarks.add(&line.place, "a line with no words is left out");
        }
        let (role, first_words) = (self.role(line), line.first_words());
        let id =
            self.phases.id_like(&format!("{role}_{}", ids::make(&first_words, "line", |_| false)));
        let fields = [(Action::ROLE, role.into()), (Action::TEXT, words.into())];
        let said =
            self.said(line, id, fields.into_iter().chain(text(Action::WHEN, when)).collect());
        self.phases.say(&first_words, said);
    }

    fn said(&mut self, line: &Line, id: String, mut fields: Fields) -> Said {
        let tags = line.tags.iter().filter(|tag| Line::key_in(tag).is_none());
        let tags = Vec::from_iter(tags.map(String::as_str)).join(" ");
        let extra = [text("tags", Some(tags)), text("markup", line.with_markup.clone())];
        let extra = extra.into_iter().flatten().map(|(key, value)| (key.to_owned(), value));
        fields.push((EXTRA, Value::Map(extra.collect())));
        fields.extend(text(NOTE, line.comment.clone()));
        if !self.is_copying() {
            self.sheet_ids.insert(line.place.clone(), format!("{}.{id}", self.home_scene()));
        }
        Said {
            id,
            key: line.key(),
            copied_from: self.is_copying().then(|| line.place.clone()),
            fields,
        }
    }

    fn options(&mut self, options: &'a [Alternative]) -> Written {
        let (mut preparation, mut offered, mut marks) =
            (Preparation::default(), Vec::new(), Vec::new());
        // An option's own `once` would not know about the picks in a copy of its node.
        let has_copies =
            self.frames.last().is_some_and(|frame| self.survey.may_be_copied(frame.title));
        for Alternative { comments, line, .. } in options {
            self.count_copy(&line.place)?;
            self.phases.notes.extend_from_slice(comments);
            let guard = Guard {
                once: line.guard.once && has_copies,
                condition: line.guard.condition.clone(),
            };
            let Test { condition, mark } = self.test(&guard, &line.first_words(), &line.place);
            let mut fields = vec![
                (ChoiceOption::TEXT, self.words(line, &mut preparation).into()),
                (ChoiceOption::ONCE, (line.guard.once && !has_copies).into()),
                (ChoiceOption::SHOW_UNAVAILABLE, true.into()),
            ];
            fields.extend(text(ChoiceOption::WHEN, condition.map(|code| code.text)));
            let id = self.phases.id(&line.first_words(), "option");
            offered.push(self.said(line, id, fields));
            marks.push(mark);
        }
        preparation.statements.into_iter().for_each(|statement| self.phases.run(statement));
        let (phase, mut ends) = (self.phases.offer(offered), Vec::new());
        for (position, (option, mark)) in options.iter().zip(marks).enumerate() {
            self.phases.open = vec![Exit::Option(phase, position)];
            mark.into_iter().for_each(|mark| self.phases.run(mark));
            self.block(&option.body)?;
            ends.append(&mut self.phases.open);
        }
        // The phase's own `next` serves the options that have no phases, and a choice with no
        // option available. It also tells the Script view where the branches rejoin.
        if !ends.is_empty() || !options.iter().any(|option| option.line.guard.always_holds()) {
            ends.retain(|exit| !matches!(exit, Exit::Option(own, _) if *own == phase));
            ends.push(Exit::Phase(phase));
        }
        self.phases.open = ends;
        Ok(())
    }
}
