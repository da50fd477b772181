//! Ids and references, each with a type that says what it names. A reference may dangle:
//! the checker says so, and the rest of the project goes on.

use std::fmt;
use std::sync::Arc;

use crate::schema::{Describe, Shape};
use crate::{FileKind, Kind};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident => $($kind:expr),+;)*) => {$(
        /// A typed id or reference. [`KINDS`](Self::KINDS) says what it may name.
        ///
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        #[serde(transparent)]
        pub struct $name(Arc<str>);

        impl $name {
            /// The kinds of thing that such an id may name. The first kind that has the id wins.
            pub const KINDS: &[Kind] = &[$($kind),+];

            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl Describe for $name {
            fn shape() -> Shape {
                Shape::Reference(Self::KINDS)
            }
        }

        impl From<&str> for $name {
            fn from(id: &str) -> Self {
                Self(id.into())
            }
        }

        impl std::borrow::Borrow<str> for $name {
            fn borrow(&self) -> &str {
                &self.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    )*};
}

ids! {
    SceneId => Kind::File(FileKind::Scene);
    CutsceneId => Kind::File(FileKind::Cutscene);
    MapId => Kind::File(FileKind::Map);
    QuestId => Kind::File(FileKind::Quest);
    CharacterId => Kind::File(FileKind::Character);
    ScriptId => Kind::File(FileKind::Script);
    /// A path under `audio/`.
    AudioPath => Kind::File(FileKind::Audio);
    /// A path under `images/`.
    ImagePath => Kind::File(FileKind::Image);
    VariableId => Kind::Variable;
    FunctionId => Kind::Function;
    ActorId => Kind::Actor;
    /// A marker's id. It is `marker` where it is declared, and `map.marker` where it is used.
    MarkerId => Kind::Marker;
    DoorId => Kind::Door;
    RegionId => Kind::Region;
    WallId => Kind::Wall;
    LightId => Kind::Light;
    WaterId => Kind::Water;
    TaskId => Kind::Task;
    AliasId => Kind::Alias;
    RoleId => Kind::Role;
    PhaseId => Kind::Phase;
    ActionId => Kind::Action;
    LineId => Kind::Line;
    OptionId => Kind::Option;
    TriggerId => Kind::Trigger;
    NodeId => Kind::Node;
    PlaceId => Kind::Place;
    StepId => Kind::Step;
    /// Somewhere to go or to look.
    Place => Kind::Role, Kind::Alias, Kind::Actor, Kind::Marker;
    /// An actor, or what stands for one in the scene at hand.
    Someone => Kind::Role, Kind::Alias, Kind::Actor;
    /// Something that the player can talk to or use.
    Interactable => Kind::Role, Kind::Alias, Kind::Actor, Kind::Door, Kind::Marker;
    /// A role or place of the cutscene at hand.
    Toward => Kind::Role, Kind::Place;
}

pub const LONGEST: usize = 96;
pub const LONGEST_NAMESPACE: usize = 32;
const SUFFIX_SEPARATOR: &str = "__";
const SUFFIX_LENGTH: usize = 4;

/// Whether `id` matches `^[a-z][a-z0-9_]{0,95}$`.
pub fn is_valid(id: &str) -> bool {
    id.len() <= LONGEST
        && id.starts_with(|first: char| first.is_ascii_lowercase())
        && id.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
}

/// A free id made from the first words of `name`, or from `fallback` if it has none.
pub fn make(name: &str, fallback: &str, is_taken: impl Fn(&str) -> bool) -> String {
    of_words(4, name, fallback, |id| is_taken(id) || is_reserved_on_windows(id))
}

/// Whether Windows keeps this name of a file or folder for a device, whatever the extension.
pub fn is_reserved_on_windows(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_lowercase();
    let port = stem.strip_suffix(|last: char| last.is_ascii_digit());
    matches!(stem.as_str(), "con" | "prn" | "aux" | "nul") || matches!(port, Some("com" | "lpt"))
}

/// A free id made from every word of `name`, for a name from another program.
pub fn from_full_name(name: &str, fallback: &str, is_taken: impl Fn(&str) -> bool) -> String {
    of_words(usize::MAX, name, fallback, is_taken)
}

fn of_words(count: usize, name: &str, fallback: &str, is_taken: impl Fn(&str) -> bool) -> String {
    const ROOM_FOR_A_NUMBER: usize = 8;
    let plain = deunicode::deunicode(without_suffix(name)).to_lowercase().replace('\'', "");
    let words = plain.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut stem = words.take(count).collect::<Vec<_>>().join("_");
    if !stem.starts_with(|first: char| first.is_ascii_lowercase()) {
        stem = format!("{fallback}_{stem}").trim_end_matches('_').to_owned();
    }
    stem.truncate(LONGEST - ROOM_FOR_A_NUMBER);
    let is_free = |id: &String| !is_taken(id) && !crate::language::is_keyword(id);
    if is_free(&stem) {
        return stem;
    }
    // A copy of `guard_2` is `guard_3`.
    let numbered = stem.rsplit_once('_').filter(|(_, last)| last.parse::<u32>().is_ok());
    let base = numbered.map_or(stem.as_str(), |(base, _)| base);
    (2..).map(|number| format!("{base}_{number}")).find(is_free).unwrap_or(stem)
}

/// `id` with a random suffix, as in `phase__k3f9`. The suffix keeps it apart from the same id made
/// on another git branch. Displayed names leave the suffix out.
pub fn with_suffix(id: &str, chance: u64) -> String {
    let digits =
        (0..SUFFIX_LENGTH).filter_map(|at| char::from_digit((chance >> (5 * at)) as u32 % 32, 32));
    let stem = &id[..id.floor_char_boundary(LONGEST - SUFFIX_SEPARATOR.len() - SUFFIX_LENGTH)];
    format!("{stem}{SUFFIX_SEPARATOR}{}", String::from_iter(digits))
}

pub fn without_suffix(id: &str) -> &str {
    let is_mark = |mark: &str| {
        mark.len() == SUFFIX_LENGTH && mark.bytes().all(|it| it.is_ascii_alphanumeric())
    };
    id.rsplit_once(SUFFIX_SEPARATOR).filter(|(_, mark)| is_mark(mark)).map_or(id, |(stem, _)| stem)
}

/// What to show for a thing that has no name: `stop_line` is "Stop line".
pub fn display_name(id: &str) -> String {
    let mut characters = without_suffix(id).chars().map(|c| if c == '_' { ' ' } else { c });
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

/// Why `id` is not valid, and what would be.
pub fn invalid_id_message(id: &str) -> String {
    format!(
        "`{id}` is not an id, which has at most {LONGEST} small letters, digits and `_`, and \
         begins with a letter; did you mean `{}`?",
        make(id, "id", |_| false)
    )
}
