//! Makes a command that was waiting in a save follow the renames since.

use std::collections::BTreeMap;

use greenroom_director::Patch;
use greenroom_model::schema::CodeKind;
use greenroom_model::{Kind, Project, Scope, Symbol, language};
use serde::{Deserialize, Serialize};

/// A piece of a command's text. A save says what each name meant, since a scene and a quest may
/// share an id, and the project that told them apart may be gone.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Piece {
    pub text: String,
    /// The kind and the whole id of what the text names.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    symbol: Option<(String, String)>,
}

/// Splits commands at the names of the project's things.
pub(crate) fn pieces(text: &str, project: &Project) -> Vec<Piece> {
    let uses = language::check(CodeKind::Fragment, text, &Scope::global(project)).uses;
    let (mut pieces, mut end) = (Vec::new(), 0);
    let plain = |text: &str| Piece { text: text.to_owned(), symbol: None };
    for (span, symbol) in BTreeMap::from_iter(uses.into_iter().map(|(it, span)| (span, it))) {
        let Some(before) = text.get(end..span.start) else { continue };
        let symbol = Some((symbol.kind.word().to_owned(), symbol.id.to_string()));
        pieces.extend([plain(before), Piece { symbol, ..plain(&text[span.range()]) }]);
        end = span.end;
    }
    pieces.push(plain(&text[end..]));
    pieces
}

impl Piece {
    /// The text with the present id. `None` means that the thing it named was removed, and another
    /// was renamed to its id.
    pub fn present_text(&self, patch: &Patch) -> Option<String> {
        let Some((kind, id)) = &self.symbol else { return Some(self.text.clone()) };
        let symbol = Symbol::new(Kind::named(kind)?, id.as_str());
        let (Some(file), item) = symbol.split() else {
            return patch.present_id(symbol.kind, id).map(str::to_owned);
        };
        let ids = patch.present_ids(*symbol.kind.declaring_file_kinds().first()?, [file, item])?;
        let is_bare = symbol.kind == Kind::Stage || !self.text.contains('.');
        Some(if is_bare { ids[1].to_owned() } else { ids.join(".") })
    }
}
