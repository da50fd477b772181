//! The `extra` of a line, on its way to a game.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;

use crate::declare::ToPublic;
use crate::handles::Names;

type Pairs = BTreeMap<String, String>;

/// The keys and texts that a designer has written for the game. Most lines have none, and then this
/// takes no memory of its own.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Extra(Option<Arc<Pairs>>);

impl From<&IndexMap<String, String>> for Extra {
    fn from(written: &IndexMap<String, String>) -> Self {
        Self((!written.is_empty()).then(|| Arc::new(written.clone().into_iter().collect())))
    }
}

impl Extra {
    fn pairs(&self) -> &Pairs {
        static NONE: Pairs = Pairs::new();
        self.0.as_deref().unwrap_or(&NONE)
    }
}

impl<'a> ToPublic<'a, &'a Pairs> for Extra {
    fn to_public(&'a self, _: &Names) -> &'a Pairs {
        self.pairs()
    }
}

impl ToPublic<'_, Pairs> for Extra {
    fn to_public(&self, _: &Names) -> Pairs {
        self.pairs().clone()
    }
}
