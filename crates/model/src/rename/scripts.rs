//! Camera scripts, which know a cutscene's roles as `frame.cast.<role>`.

use greenroom_document::Span;

use super::{Rename, Replacements, Result, refusal};
use crate::definitions::Cutscene;
use crate::{FileKind, Kind, ProjectFile, camera_script};

/// The words that a script cannot have after a dot.
const RESERVED: &str = "as async await break call case catch const continue curry debug default do \
    else eval exit export false fn for global go goto if import in is is_def_fn is_def_var is_shared \
    let loop match module new nil null package print private protected public return shared spawn \
    static super switch sync this thread throw true try type_of until use var void while with yield";

impl Rename<'_> {
    pub(super) fn in_scripts(&self, replacements: &mut Replacements) -> Result {
        let Some(file) = self.script_of(self.holder).filter(|_| self.symbol.kind == Kind::Role)
        else {
            return Ok(());
        };
        let tokens = camera_script::tokens(file.document().map_or("", |document| document.text()));
        let Self { old, new, .. } = self;
        if let Some((span, _)) = self.mentions(&tokens, new).first() {
            let reason = format!("`{new}` is written here already, and would change its meaning");
            return Err(refusal(file, span.start, reason));
        }
        let mentions = self.mentions(&tokens, old);
        if let Some(span) = unsure_mention(&tokens, old, &mentions) {
            let reason = format!("this may be the role `{old}`; if so, write `frame.cast.{old}`");
            return Err(refusal(file, span.start, reason));
        }
        let shares_it = |other: &&ProjectFile| {
            other.path() != self.holder.path()
                && self.script_of(other).is_some_and(|script| script.path() == file.path())
                && [old, new].iter().any(|id| other.item_kind(id) == Some(Kind::Role))
        };
        let sharer = self.project.files_of(FileKind::Cutscene).find(shares_it);
        if let Some((other, (span, _))) = sharer.zip(mentions.first()) {
            let reason = format!("this is also about a role of the cutscene `{}`", other.id());
            return Err(refusal(file, span.start, reason));
        }
        if !mentions.is_empty() {
            replacements.entry(file.path().clone()).or_default().extend(mentions);
        }
        Ok(())
    }

    fn script_of(&self, cutscene: &ProjectFile) -> Option<&ProjectFile> {
        let id = cutscene.definition::<Cutscene>()?.camera_script.as_ref()?;
        self.project.file_with_id(FileKind::Script, id.as_str())
    }

    /// Where a role is looked up in the cast, and what looks the new id up there.
    fn mentions(&self, tokens: &[(&str, Span)], role: &str) -> Vec<(Span, String)> {
        let (words, quoted) = (words(tokens), format!("\"{role}\""));
        let new = format!("\"{}\"", self.new);
        let is_reserved = RESERVED.split(' ').any(|word| word == self.new);
        let mention =
            |(at, (word, span)): (usize, &(&str, Span))| match (&words[..at], &words[at + 1..]) {
                ([.., "cast", "."] | [.., "cast", "?", "."], _) if *word == role => {
                    Some(match is_reserved {
                        true => (tokens[at - 1].1.to(*span), format!("[{new}]")),
                        false => (*span, self.new.to_owned()),
                    })
                }
                ([.., "cast", "["] | [.., "cast", "?", "["], ["]", ..])
                | ([.., "cast", ".", "contains" | "get", "("], [")", ..])
                | (_, ["in", _, ".", "cast", ..] | ["in", "cast", ..])
                    if *word == quoted =>
                {
                    Some((*span, new.clone()))
                }
                _ => None,
            };
        tokens.iter().enumerate().filter_map(mention).collect()
    }
}

fn words<'a>(tokens: &[(&'a str, Span)]) -> Vec<&'a str> {
    tokens.iter().map(|(word, _)| *word).collect()
}

/// A script that hands the cast around can name a role anywhere: in any text, or after any dot.
fn unsure_mention(tokens: &[(&str, Span)], role: &str, sure: &[(Span, String)]) -> Option<Span> {
    let (words, quoted) = (words(tokens), format!("\"{role}\""));
    let is_handed_around = (0..words.len()).any(|at| match words[at..] {
        ["cast", "[", key, ..] => !key.starts_with('"'),
        ["cast", ".", _, "(", ..] => true,
        ["cast", "." | "?", ..] => false,
        [word, ..] => word == "cast",
        [] => false,
    });
    let is_unsure = |at: &usize| {
        (words[*at] == quoted || (words[*at] == role && words[..*at].ends_with(&["."])))
            && sure.iter().all(|(span, _)| span.end != tokens[*at].1.end)
    };
    (0..words.len()).find(is_unsure).filter(|_| is_handed_around).map(|at| tokens[at].1)
}
