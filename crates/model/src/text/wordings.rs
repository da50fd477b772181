//! Writes out the plurals and selections of a text as the sentences that a player may get.

use std::borrow::Cow;

use super::{Piece, Selection, pieces};

/// The most wordings that one text is written out in.
const MAX_WORDINGS: usize = 64;

/// One way in which a text can read. Variables stay in their braces.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Wording<'a> {
    /// Each variable that picks this wording, with the key of the branch that it picks.
    pub cases: Vec<(&'a str, &'a str)>,
    pub text: String,
    /// The keys that each of the cases was picked from.
    keys: Vec<Vec<&'a str>>,
}

/// Every wording of a text. Returns `None` if there are too many to list.
pub fn wordings(text: &str) -> Option<Vec<Wording<'_>>> {
    continued(vec![Wording::default()], &pieces(text))
}

fn continued<'a>(mut all: Vec<Wording<'a>>, pieces: &[Piece<'a>]) -> Option<Vec<Wording<'a>>> {
    for piece in pieces {
        if let Piece::Selection(selection) = piece {
            all = branched(&all, selection)?;
        } else {
            let words = longest(piece);
            all.iter_mut().for_each(|wording| wording.text.push_str(&words));
        }
    }
    Some(all)
}

fn branched<'a>(starts: &[Wording<'a>], selection: &Selection<'a>) -> Option<Vec<Wording<'a>>> {
    let keys = Vec::from_iter(selection.branches.iter().map(|branch| branch.key));
    let mut all = Vec::new();
    for start in starts {
        // A variable that picks twice among the same keys picks the same one.
        let picked = start.cases.iter().zip(&start.keys).find_map(|((variable, key), among)| {
            let is_same = among.len() == keys.len() && among.iter().all(|own| keys.contains(own));
            (*variable == selection.variable && is_same).then_some(*key)
        });
        for branch in selection.branches.iter().filter(|it| picked.is_none_or(|key| key == it.key))
        {
            let mut wording = start.clone();
            if picked.is_none() {
                wording.cases.push((selection.variable, branch.key));
                wording.keys.push(keys.clone());
            }
            all.extend(continued(vec![wording], &branch.pieces)?);
            if all.len() > MAX_WORDINGS {
                return None;
            }
        }
    }
    Some(all)
}

/// The text with each plural and selection replaced by its longest branch.
pub fn longest_wording(text: &str) -> Cow<'_, str> {
    if text.contains('{') {
        String::from_iter(pieces(text).iter().map(longest)).into()
    } else {
        text.into()
    }
}

fn longest<'a>(piece: &Piece<'a>) -> Cow<'a, str> {
    match piece {
        Piece::Words(words) | Piece::Malformed(words, _) => (*words).into(),
        Piece::Variable(name, _) | Piece::Count(name) => format!("{{{name}}}").into(),
        Piece::Selection(selection) => {
            let branches = selection.branches.iter();
            let texts = branches.map(|branch| String::from_iter(branch.pieces.iter().map(longest)));
            texts.max_by_key(|text| text.chars().count()).unwrap_or_default().into()
        }
    }
}
