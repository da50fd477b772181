//! Words with their variables, plurals and selections linked, ready to be filled in.

use std::collections::BTreeSet;
use std::sync::Arc;

use greenroom_model::text::{self, Branch, Piece, PluralRules, SelectionKind};

use crate::PortableValue;
use crate::handles::{Directory, VariableIx};

/// A piece of a line: literal text, or something to fill in.
#[derive(Clone, Debug)]
pub(crate) enum TextPart {
    Text(Box<str>),
    Variable(VariableIx),
    Selection(Box<Selection>),
}

/// Several wordings, of which a variable picks one.
#[derive(Clone, Debug)]
pub(crate) struct Selection {
    variable: VariableIx,
    /// The rules of the text's language, for a plural.
    plural: Option<PluralRules>,
    branches: Vec<(Box<str>, Vec<TextPart>)>,
}

impl TextPart {
    /// Links words that are written in `language`.
    pub(super) fn link(
        words: &str,
        language: &str,
        variables: &Directory<VariableIx>,
    ) -> Vec<Self> {
        Self::link_pieces(&text::pieces(words), language, variables)
    }

    fn link_pieces(
        pieces: &[Piece<'_>],
        language: &str,
        variables: &Directory<VariableIx>,
    ) -> Vec<Self> {
        let unknown = |name| Self::Text(format!("{{{name}}}").into());
        let link = |piece: &Piece<'_>| match *piece {
            Piece::Words(words) | Piece::Malformed(words, _) => Self::Text(words.into()),
            Piece::Variable(name, _) | Piece::Count(name) => {
                variables.find(name).map_or_else(|| unknown(name.to_owned()), Self::Variable)
            }
            Piece::Selection(ref selection) => {
                let Some(variable) = variables.find(selection.variable) else {
                    return unknown(selection.variable.to_owned());
                };
                let is_plural = selection.kind != SelectionKind::Select;
                let branches = selection.branches.iter().map(|Branch { key, pieces }| {
                    (Box::from(*key), Self::link_pieces(pieces, language, variables))
                });
                let plural =
                    is_plural.then(|| PluralRules::of_or_english(language, selection.kind));
                Self::Selection(Selection { variable, plural, branches: branches.collect() }.into())
            }
        };
        pieces.iter().map(link).collect()
    }

    pub fn join(words: &[Self], value: impl Fn(VariableIx) -> PortableValue) -> Arc<str> {
        let mut text = String::new();
        Self::write(words, &value, &mut text);
        text.into()
    }

    fn write(words: &[Self], value: &impl Fn(VariableIx) -> PortableValue, text: &mut String) {
        for part in words {
            match part {
                Self::Text(words) => text.push_str(words),
                Self::Variable(variable) => text.push_str(&value(*variable).to_string()),
                Self::Selection(selection) => {
                    Self::write(selection.branch(&value(selection.variable)), value, text)
                }
            }
        }
    }

    /// The variables that the words show, or pick a wording by.
    pub fn variables(words: &[Self]) -> BTreeSet<VariableIx> {
        let of_part = |part: &Self| match part {
            Self::Text(_) => BTreeSet::new(),
            Self::Variable(variable) => BTreeSet::from([*variable]),
            Self::Selection(selection) => {
                let inner = selection.branches.iter().flat_map(|(_, words)| Self::variables(words));
                inner.chain([selection.variable]).collect()
            }
        };
        words.iter().flat_map(of_part).collect()
    }
}

impl Selection {
    /// The wording for a value. With no fitting key and no `other`, it is the last one.
    fn branch(&self, value: &PortableValue) -> &[TextPart] {
        let shown = value.to_string();
        let keyed = |is_it: &dyn Fn(&str) -> bool| self.branches.iter().find(|(key, _)| is_it(key));
        let own = match &self.plural {
            None => keyed(&|key| key == shown),
            Some(rules) => {
                keyed(&|key| Branch::exact_number(key).is_some_and(|it| shown.parse() == Ok(it)))
                    .or_else(|| keyed(&|key| key == rules.form(&shown)))
            }
        };
        let chosen = own.or_else(|| keyed(&|key| key == Branch::OTHER)).or(self.branches.last());
        chosen.map_or(&[], |(_, words)| words)
    }
}
