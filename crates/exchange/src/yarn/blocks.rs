//! Puts a node's rows together, by their indentation and by their `<<if>>` and `<<endif>>`.

use std::iter::Peekable;
use std::vec;

use super::rows::{Arrow, Step};
use super::syntax::{Alternative, Clause, Guard, Line, Place, Remarks, Statement, StatementKind};
use crate::plan::PlanError;

/// The most options and conditions that may stand inside one another.
pub const MAX_DEPTH: usize = 64;

/// A step, with the layout around it.
pub struct Row {
    pub place: Place,
    pub indent: usize,
    /// The least indentation of the blank rows straight above, if there are any.
    pub blank_above: Option<usize>,
    pub comments: Vec<String>,
    pub step: Step,
}

struct Blocks<'a> {
    rows: Peekable<vec::IntoIter<Row>>,
    remarks: &'a mut Remarks,
    depth: usize,
}

pub fn read(rows: Vec<Row>, remarks: &mut Remarks) -> Result<Vec<Statement>, PlanError> {
    let mut blocks = Blocks { rows: rows.into_iter().peekable(), remarks, depth: 0 };
    let body = blocks.block(0)?;
    match blocks.rows.next() {
        Some(row) => Err(row.place.error("this belongs to no `<<if>>` or `<<once>>`")),
        None => Ok(body),
    }
}

impl Row {
    fn ends_a_clause(&self) -> bool {
        matches!(self.step, Step::Otherwise(_) | Step::Close)
    }
}

impl Blocks<'_> {
    /// Reads the statements that are indented by at least `floor`.
    fn block(&mut self, floor: usize) -> Result<Vec<Statement>, PlanError> {
        let mut statements = Vec::new();
        while let Some(row) = self.rows.next_if(|row| row.indent >= floor && !row.ends_a_clause()) {
            let Row { place, indent, blank_above, mut comments, step } = row;
            if self.depth > MAX_DEPTH {
                let cause =
                    format!("more than {MAX_DEPTH} options and conditions are inside one another");
                return Err(place.error(cause));
            }
            if blank_above.is_some_and(|blank| blank < floor) {
                let remark = "this stays in the option that it is indented under, though some \
                    versions of Yarn Spinner end the option at the empty line above";
                self.remarks.add(&place, remark);
            }
            self.depth += 1;
            let kind = match step {
                Step::Statement(kind) => kind,
                Step::Open(guard) => StatementKind::Clauses(self.clauses(&place, guard)?),
                Step::Alternative(arrow, line) => {
                    let first = (indent, std::mem::take(&mut comments), line);
                    let alternatives = self.alternatives(arrow, first, floor)?;
                    match arrow {
                        Arrow::Option => StatementKind::Options(alternatives),
                        Arrow::LineGroup => StatementKind::LineGroup(alternatives),
                    }
                }
                Step::Otherwise(_) | Step::Close => unreachable!("the loop stops before these"),
            };
            self.depth -= 1;
            statements.push(Statement { place, comments, kind });
        }
        Ok(statements)
    }

    fn clauses(&mut self, start: &Place, guard: Guard) -> Result<Vec<Clause>, PlanError> {
        let end = if guard.once { "<<endonce>>" } else { "<<endif>>" };
        let (mut clauses, mut head) = (Vec::new(), (start.clone(), guard));
        loop {
            let (place, guard) = head;
            let is_last = guard.always_holds();
            clauses.push(Clause { place, guard, body: self.block(0)? });
            let row =
                self.rows.next().ok_or_else(|| start.error(format!("this has no `{end}`")))?;
            let Step::Otherwise(guard) = row.step else { return Ok(clauses) };
            if is_last {
                return Err(row.place.error(format!("only `{end}` may follow `<<else>>`")));
            }
            head = (row.place, guard);
        }
    }

    /// `head` is the indentation, the comments and the line of the first alternative.
    fn alternatives(
        &mut self,
        arrow: Arrow,
        mut head: (usize, Vec<String>, Line),
        floor: usize,
    ) -> Result<Vec<Alternative>, PlanError> {
        let mut alternatives = Vec::new();
        loop {
            let (indent, comments, line) = head;
            let is_inside = |row: &&Row| row.indent > indent && !row.ends_a_clause();
            let body_floor = self.rows.peek().filter(is_inside).map(|row| row.indent);
            let body = body_floor.map(|floor| self.block(floor)).transpose()?.unwrap_or_default();
            alternatives.push(Alternative { comments, line, body });
            if let Some(row) = self.rows.peek().filter(is_inside) {
                let remark = "this is indented less than the lines above it, so it is outside \
                    their option; a tab counts as 8 spaces";
                self.remarks.add(&row.place, remark);
            }
            let is_sibling = |row: &&Row| {
                row.indent >= floor && matches!(row.step, Step::Alternative(own, _) if own == arrow)
            };
            let Some(next) = self.rows.peek().filter(is_sibling) else { return Ok(alternatives) };
            if next.blank_above.is_some_and(|blank| body_floor.is_none_or(|floor| blank < floor)) {
                if alternatives.len() == 1 {
                    let remark = "the empty line above makes this a new choice, as it does since \
                        Yarn Spinner 2.3";
                    self.remarks.add(&next.place, remark);
                }
                return Ok(alternatives);
            }
            let Some(Row { indent, comments, step: Step::Alternative(_, line), .. }) =
                self.rows.next()
            else {
                return Ok(alternatives);
            };
            head = (indent, comments, line);
        }
    }
}
