//! Makes ids from another program's names, which may differ only by their capitals.

use std::collections::{HashMap, HashSet};

use greenroom_model::{ids, language};

/// A name in lower case, or the nearest thing to that which is an id.
pub fn natural(name: &str, fallback: &str) -> String {
    let lower = name.to_lowercase();
    if ids::is_valid(&lower) && !language::is_keyword(&lower) {
        return lower;
    }
    ids::from_full_name(name, fallback, |_| false)
}

/// Hands out each id once.
#[derive(Default)]
pub struct FreeIds {
    taken: HashSet<String>,
    /// The last number that was put after each stem.
    numbers: HashMap<String, usize>,
}

impl FreeIds {
    /// Returns whether the id was still free.
    pub fn reserve(&mut self, id: &str) -> bool {
        self.taken.insert(id.to_owned())
    }

    /// A free id that is made from the first of some words.
    pub fn of_words(&mut self, words: &str, fallback: &str) -> String {
        self.take(&ids::make(words, fallback, |_| false), |_| true)
    }

    /// The stem, or the stem with the first number that makes it free and usable.
    pub fn take(&mut self, stem: &str, is_usable: impl Fn(&str) -> bool) -> String {
        const ROOM_FOR_A_NUMBER: usize = 8;
        let short = &stem[..stem.floor_char_boundary(ids::LONGEST - ROOM_FOR_A_NUMBER)];
        let mut id = stem[..stem.floor_char_boundary(ids::LONGEST)].to_owned();
        while self.taken.contains(&id) || !is_usable(&id) {
            let number = self.numbers.entry(short.to_owned()).or_insert(1);
            *number += 1;
            id = format!("{short}_{number}");
        }
        self.reserve(&id);
        id
    }

    /// An id for each name. No name gets a number while its natural id could still be its own.
    /// `is_usable` takes a name and an id.
    pub fn take_all<'a>(
        &mut self,
        names: impl IntoIterator<Item = &'a str>,
        fallback: &str,
        is_usable: impl Fn(&str, &str) -> bool,
    ) -> HashMap<&'a str, String> {
        let mut names =
            Vec::from_iter(names.into_iter().map(|name| (name, natural(name, fallback))));
        names.sort_by_key(|(name, id)| (name != id, name.to_lowercase() != *id));
        let (lucky, others): (Vec<_>, Vec<_>) = names
            .into_iter()
            .partition(|(name, id)| is_usable(name, id) && self.taken.insert(id.clone()));
        let numbered = others
            .into_iter()
            .map(|(name, stem)| (name, self.take(&stem, |id| is_usable(name, id))));
        lucky.into_iter().chain(numbered).collect()
    }
}
