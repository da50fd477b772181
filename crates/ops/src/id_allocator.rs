//! Ids for new items. An id is made from a name once, and does not follow later changes of the name.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

use greenroom_model::{FilePath, Kind, Project, Symbol, ids};

use crate::id_words::option_words;

/// Two people seldom begin different options of one scene with this many equal words.
const DISTINCTIVE_WORDS: usize = 3;

/// What is appended to an id that the designer did not choose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum IdSuffixes {
    /// A random suffix, so that the same gesture on two git branches makes different ids.
    #[default]
    Random,
    /// Nothing, so that a test can predict the ids.
    None,
}

/// Hands out ids that are unused in one file.
pub struct IdAllocator<'a> {
    pub(crate) project: &'a Project,
    pub(crate) file: &'a FilePath,
    suffixes: IdSuffixes,
    allocated: HashSet<String>,
}

impl<'a> IdAllocator<'a> {
    pub fn new(project: &'a Project, file: &'a FilePath, suffixes: IdSuffixes) -> Self {
        Self { project, file, suffixes, allocated: HashSet::new() }
    }

    pub(crate) fn has_allocated(&self, id: &str) -> bool {
        self.allocated.contains(id)
    }

    pub(crate) fn is_taken(&self, kind: Kind, id: &str) -> bool {
        self.allocated.contains(id)
            || self.project.file(self.file).is_some_and(|file| file.item_kind(id).is_some())
            || (kind == Kind::Actor && self.project.declares(&Symbol::new(kind, id)))
    }

    /// Makes an id from the name that a designer typed, which may be empty. The id gets a suffix
    /// unless it is exactly what the designer chose.
    pub fn for_name(&mut self, kind: Kind, name: &str) -> String {
        let id = self.unused_id(kind, name);
        let is_chosen = match kind {
            // A variable and a function have no name but their id.
            Kind::Variable | Kind::Function => true,
            Kind::Action | Kind::Line | Kind::Option | Kind::Step | Kind::Task | Kind::Node => {
                false
            }
            _ => id != kind.noun() && id == ids::make(name, kind.noun(), |_| false),
        };
        self.allocate(id, !is_chosen)
    }

    /// Makes an id from words that are not a name, such as a line's text. The id gets a suffix.
    pub(crate) fn generate(&mut self, kind: Kind, words: &str) -> String {
        self.allocate(self.unused_id(kind, words), true)
    }

    /// Makes an id from an option's text. Only a short or a repeated text needs a suffix.
    pub(crate) fn for_option(&mut self, text: &str) -> String {
        let words = option_words(text);
        let id = self.unused_id(Kind::Option, &words);
        let is_distinctive = id.split('_').count() >= DISTINCTIVE_WORDS
            && id == ids::make(&words, Kind::Option.noun(), |_| false);
        self.allocate(id, !is_distinctive)
    }

    /// Returns `id` itself if it is unused, and otherwise an id made from it.
    pub(crate) fn keep_or_generate(&mut self, kind: Kind, id: &str) -> String {
        if self.is_taken(kind, id) {
            return self.generate(kind, id);
        }
        self.allocate(id.to_owned(), false)
    }

    /// The first multiple of ten above the highest stage.
    pub(crate) fn next_stage_number(&mut self) -> f64 {
        let numbers = self.ids_in_use(Kind::Stage).filter_map(|id| id.parse::<f64>().ok());
        let number = (numbers.fold(0.0, f64::max) / 10.0).floor() * 10.0 + 10.0;
        self.allocated.insert(number.to_string());
        number
    }

    fn ids_in_use(&self, kind: Kind) -> impl Iterator<Item = &str> {
        let file = self.project.file(self.file);
        let in_file = file.into_iter().flat_map(move |file| file.item_ids(kind));
        in_file.chain(self.allocated.iter().map(String::as_str))
    }

    /// Ids are compared without their suffixes, so that no two items of a kind show the same name.
    fn unused_id(&self, kind: Kind, words: &str) -> String {
        let shown: HashSet<_> = self.ids_in_use(kind).map(ids::without_suffix).collect();
        ids::make(words, kind.noun(), |id| shown.contains(id) || self.is_taken(kind, id))
    }

    fn allocate(&mut self, mut id: String, needs_suffix: bool) -> String {
        if needs_suffix && self.suffixes == IdSuffixes::Random {
            id = ids::with_suffix(&id, RandomState::new().hash_one(&id));
        }
        self.allocated.insert(id.clone());
        id
    }
}
