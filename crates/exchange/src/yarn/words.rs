//! Writes a line's words as greenroom's text, which can show variables but not sums.

use std::collections::HashMap;

use greenroom_model::definitions::{ValueType, Variable};
use greenroom_model::ids;
use greenroom_model::text::{self, SelectionKind};

use super::Importer;
use super::code::{Code, unconverted};
use super::declarations::blank;
use super::syntax::{Expression, Line, Piece, Place};
use crate::yarn_markup::{SIGN_VARIABLES, selection_text};

/// The statements that work out the values which some words show.
#[derive(Default)]
pub struct Preparation {
    pub statements: Vec<String>,
    /// How often each piece of code has been shown. Each use has its own variable, since a roll of
    /// the dice differs each time.
    uses: HashMap<String, usize>,
    /// Every value of the line is a constant, and is written into the words. Otherwise each value
    /// gets a variable, since a translation from Yarn finds the values by their position.
    is_fixed: bool,
}

/// The selection that holds some pieces.
#[derive(Clone, Copy)]
struct Within<'a> {
    kind: SelectionKind,
    value: &'a Expression,
    variable: &'a str,
}

impl Importer<'_> {
    pub fn words(&mut self, line: &Line, preparation: &mut Preparation) -> String {
        preparation.is_fixed = line.pieces.iter().all(|piece| match piece {
            Piece::Value(value) => value.is_constant(),
            Piece::Selection(..) => false,
            Piece::Words(_) | Piece::Selected => true,
        });
        match &line.pieces[..] {
            [Piece::Words(words)] => text::literal(words),
            pieces => self.pieces(pieces, None, &line.place, preparation),
        }
    }

    fn pieces(
        &mut self,
        pieces: &[Piece],
        within: Option<Within<'_>>,
        place: &Place,
        preparation: &mut Preparation,
    ) -> String {
        let is_counted = within.is_some_and(|own| own.kind != SelectionKind::Select);
        let written = pieces.iter().map(|piece| match (piece, within) {
            (Piece::Words(words), _) => self.plain(words, is_counted),
            (Piece::Value(value), _) => self.shown(value, is_counted, place, preparation),
            (Piece::Selected, Some(own)) if !is_counted => {
                self.variable_shown(own.variable, own.value)
            }
            (Piece::Selected, _) => "#".to_owned(),
            (Piece::Selection(kind, value, wordings), _) => {
                let variable = self.variable_for(value, place, preparation);
                self.selection(
                    Within { kind: *kind, value, variable: &variable },
                    wordings,
                    place,
                    preparation,
                )
            }
        });
        written.collect()
    }

    /// Beside a value, a brace could join up with the value's own, and a `#` in a plural would show
    /// the number. Variables stand in for those signs.
    fn plain(&mut self, words: &str, is_counted: bool) -> String {
        let written = words.chars().map(|letter| {
            let sign = SIGN_VARIABLES.iter().find(|(sign, _)| *sign == letter);
            let Some((_, stem)) = sign.filter(|_| is_counted || letter != '#') else {
                return letter.to_string();
            };
            format!(
                "{{{}}}",
                self.declarations.helper(String::new(), stem, Variable::Text(letter.into()))
            )
        });
        written.collect()
    }

    fn shown(
        &mut self,
        value: &Expression,
        is_counted: bool,
        place: &Place,
        preparation: &mut Preparation,
    ) -> String {
        match unconverted(value) {
            Expression::Number(number) if preparation.is_fixed => number.to_string(),
            Expression::Flag(true) if preparation.is_fixed => "True".to_owned(),
            Expression::Flag(false) if preparation.is_fixed => "False".to_owned(),
            Expression::Text(words) if preparation.is_fixed => self.plain(words, is_counted),
            value => {
                let variable = self.variable_for(value, place, preparation);
                self.variable_shown(&variable, value)
            }
        }
    }

    /// Yarn shows a flag with a capital.
    fn variable_shown(&self, variable: &str, value: &Expression) -> String {
        if self.survey.type_of(value) == ValueType::Flag {
            format!("{{{variable}, select, true {{True}} false {{False}}}}")
        } else {
            format!("{{{variable}}}")
        }
    }

    /// Works a value out once, so that several tests can compare it.
    pub fn prepared(&mut self, value: &Expression, place: &Place) -> Code {
        let mut preparation = Preparation::default();
        let variable = self.variable_for(value, place, &mut preparation);
        preparation.statements.into_iter().for_each(|statement| self.phases.run(statement));
        Code::whole(variable)
    }

    /// A variable that holds the value when the words are shown.
    fn variable_for(
        &mut self,
        value: &Expression,
        place: &Place,
        preparation: &mut Preparation,
    ) -> String {
        const SIGNS: [(&str, &str); 4] =
            [(" + ", " plus "), (" - ", " minus "), (" * ", " times "), (" / ", " over ")];
        const MAX_STEM_LENGTH: usize = 40;
        let code = self.code(value, place).text;
        if matches!(value, Expression::Variable(name) if self.survey.formula(name).is_none()) {
            return code;
        }
        let spelled =
            SIGNS.iter().fold(format!("shown {code}"), |all, (sign, word)| all.replace(sign, word));
        let mut stem = ids::from_full_name(&spelled, "shown", |_| false);
        stem.truncate(MAX_STEM_LENGTH);
        let uses = preparation.uses.entry(code.clone()).or_default();
        *uses += 1;
        let start = blank(self.survey.type_of(value));
        let variable =
            self.declarations.helper(format!("{uses} {code}"), stem.trim_end_matches('_'), start);
        preparation.statements.push(format!("{variable} = {code}"));
        variable
    }

    fn selection(
        &mut self,
        within: Within<'_>,
        wordings: &[(String, Vec<Piece>)],
        place: &Place,
        preparation: &mut Preparation,
    ) -> String {
        let Within { kind, value, variable } = within;
        let is_flag = self.survey.type_of(value) == ValueType::Flag;
        let branches = wordings.iter().map(|(key, pieces)| {
            (key.clone(), self.pieces(pieces, Some(within), place, preparation))
        });
        selection_text(kind, variable, is_flag, branches.collect())
    }
}
