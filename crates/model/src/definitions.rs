//! What each kind of file holds. The doc comments of the fields are the editor's tooltips.

mod action;
mod character;
mod choice;
mod cutscene;
mod easing;
mod function;
mod line;
mod map;
mod package;
mod project;
mod quest;
mod review;
mod scene;
mod settings;
mod story;
mod take;
mod translation;
mod trigger;

use std::sync::Arc;

pub use action::*;
pub use character::*;
pub use choice::*;
pub use cutscene::*;
pub use function::*;
pub use line::*;
pub use map::*;
pub use package::*;
pub use project::*;
pub use quest::*;
pub use review::*;
pub use scene::*;
pub use settings::*;
pub use story::*;
pub use take::*;
pub use translation::*;
pub use trigger::*;

use crate::FileKind;
use crate::schema::{Describe, Shape};

/// A type that a whole file decodes into.
pub trait FileDefinition: Sized {
    const KIND: FileKind;

    fn from_definition(definition: &Definition) -> Option<&Arc<Self>>;
}

macro_rules! definitions {
    (ron: $($kind:ident($type:ident)),*; text: $($other:ident),*; none: $($none:ident),*) => {
        /// The decoded content of a file.
        #[derive(Clone, Debug, PartialEq)]
        pub enum Definition {
            $($kind(Arc<$type>),)*
            $($other(Arc<$other>),)*
        }

        impl Definition {
            /// `None` for a kind of file that is not RON.
            pub(crate) fn decode(kind: FileKind, text: &str) -> Option<ron::error::SpannedResult<Self>> {
                let options = greenroom_document::ron_options();
                match kind {
                    $(FileKind::$kind => Some(options.from_str(text).map(Self::$kind)),)*
                    $(FileKind::$other)|* | $(FileKind::$none)|* => None,
                }
            }
        }

        impl FileKind {
            /// `None` for a kind of file that is not RON.
            pub fn shape(self) -> Option<Shape> {
                match self {
                    $(Self::$kind => Some($type::shape()),)*
                    $(Self::$other)|* | $(Self::$none)|* => None,
                }
            }
        }

        $(definitions!(@defined $kind $type);)*
        $(definitions!(@defined $other $other);)*
    };
    (@defined $kind:ident $type:ident) => {
        impl FileDefinition for $type {
            const KIND: FileKind = FileKind::$kind;

            fn from_definition(definition: &Definition) -> Option<&Arc<Self>> {
                if let Definition::$kind(inner) = definition { Some(inner) } else { None }
            }
        }
    };
}

definitions!(
    ron: Project(Manifest), Scene(Scene), Cutscene(Cutscene), Map(Map), Quest(Quest), Story(Story),
        Take(Take), Character(Character);
    text: Translation;
    none: Script, Audio, Image
);

/// A record whose every field may be left out, with all of them left out.
fn all_defaults<T: serde::de::DeserializeOwned>() -> T {
    ron::from_str("()").expect("every field has a default")
}
