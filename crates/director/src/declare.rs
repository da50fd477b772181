//! Macros that declare a type of the host interface once, and generate its two forms.
//!
//! The internal form holds indices and units, so that a tick compares no strings. It is
//! exhaustive, so that the compiler finds every `match` that lacks a new variant.
//!
//! The public form is the one that a game sees. It holds ids and plain numbers, and it is
//! `#[non_exhaustive]`, so that a new variant or field breaks no game. It is generated into a
//! module named `public`. The C interface serialises it, and so needs no list of its own.

use std::sync::Arc;

use greenroom_model::units::{Degrees, Metres, Seconds, Ticks};

use crate::PortableValue;
use crate::handles::{
    ActorIx, CharacterIx, CutsceneIx, DoorIx, LightIx, MapIx, MarkerIx, Names, RegionIx,
};

/// Converts the internal form of a value to its public form `T`.
#[doc(hidden)]
pub trait ToPublic<'a, T> {
    fn to_public(&'a self, names: &'a Names) -> T;
}

/// Declares enums and structs in both forms, with the conversion between them.
///
/// - `actor: ActorIx as &'a str` gives a field's internal type, and then its public type. Leave
///   out `as …` if the two are the same.
/// - The fields after `; internal` are not in the public form.
/// - In a struct, `=> { name: Type = expression }` after a field adds a public field that is
///   computed from that field. A field may have several.
/// - `#[internal(…)]` and `#[public(…)]` hold attributes for one form only.
macro_rules! host_types {
    ($(
        $(#[doc = $doc:literal])*
        $(#[internal($($internal:meta),*)])?
        $(#[public($($public:meta),*)])?
        pub $keyword:ident $name:ident $(<$actor:ident = $default:ty>)?
            as $public_name:ident $(<$life:lifetime>)? { $($body:tt)* }
    )*) => {
        $(host_type! { first $keyword $name [$(<$actor = $default>)?] $public_name [] { $($body)* }
            $(#[doc = $doc])*
            #[derive(Clone, Debug, PartialEq)]
            $($(#[$internal])*)?
        })*

        pub(crate) mod public {
            #[allow(unused_imports)]
            use crate::api::*;
            use crate::declare::ToPublic;
            use crate::handles::Names;

            $(host_type! { second $keyword $name [] $public_name [$(<$life>)?] { $($body)* }
                $(#[doc = $doc])*
                #[derive(Clone, Debug, PartialEq, serde::Serialize)]
                $($(#[$public])*)?
                #[non_exhaustive]
            })*
        }
    };
}

/// Generates one form of one type. `$form` is `first` for the internal form, or `second`.
macro_rules! host_type {
    ($form:ident enum $name:ident [$($generics:tt)*] $public_name:ident [$($life:tt)*] {$(
        $(#[doc = $doc:literal])*
        $variant:ident $({
            $($(#[doc = $field_doc:literal])* $(#[internal($attribute:meta)])?
                $field:ident: $type:ty $(as $public:ty)?),* $(,)?
            $(; internal $($(#[$hidden_attribute:meta])* $hidden:ident: $hidden_type:ty),* $(,)?)?
        })?,
    )*} $($attributes:tt)*) => {$form! {
        {
            $($attributes)*
            pub enum $name $($generics)* {$(
                $(#[doc = $doc])*
                $variant $({
                    $($(#[doc = $field_doc])* $(#[$attribute])? $field: $type,)*
                    $($($(#[$hidden_attribute])* $hidden: $hidden_type,)*)?
                })?,
            )*}
        } {
            $($attributes)*
            pub enum $public_name $($life)* {$(
                $(#[doc = $doc])*
                // `$field` is named here only so that a variant with no fields stays exhaustive.
                $(#[non_exhaustive] #[doc = first!({ "" } $({ $field })*)])?
                $variant $({
                    $($(#[doc = $field_doc])* $field: first!($({ $public })? { $type }),)*
                })?,
            )*}

            impl<'a> ToPublic<'a, $public_name $($life)*> for super::$name {
                fn to_public(&'a self, names: &'a Names) -> $public_name $($life)* {
                    match self {$(
                        Self::$variant $({ $($field,)* .. })? => {
                            $public_name::$variant $({ $($field: $field.to_public(names)),* })?
                        }
                    )*}
                }
            }
        }
    }};
    ($form:ident struct $name:ident [$($generics:tt)*] $public_name:ident [$($life:tt)*] {
        $($(#[doc = $doc:literal])* $field:ident: $type:ty $(as $public:ty)?
            $(=> { $(#[doc = $extra_doc:literal])* $extra:ident: $extra_type:ty = $value:expr })*
        ),* $(,)?
        $(; internal $($(#[$hidden_attribute:meta])* $hidden:ident: $hidden_type:ty),* $(,)?)?
    } $($attributes:tt)*) => {$form! {
        {
            $($attributes)*
            pub struct $name $($generics)* {
                $($(#[doc = $doc])* pub $field: $type,)*
                $($($(#[$hidden_attribute])* pub $hidden: $hidden_type,)*)?
            }
        } {
            $($attributes)*
            pub struct $public_name $($life)* {$(
                $(#[doc = $doc])* pub $field: first!($({ $public })? { $type }),
                $($(#[doc = $extra_doc])* pub $extra: $extra_type,)*
            )*}

            impl<'a> ToPublic<'a, $public_name $($life)*> for super::$name {
                fn to_public(&'a self, names: &'a Names) -> $public_name $($life)* {
                    let Self { $($field,)* .. } = self;
                    $public_name { $($field: $field.to_public(names), $($extra: $value,)*)* }
                }
            }
        }
    }};
}

/// Declares enums without fields in both forms. Each variant has the word that spells it.
/// `pub enum Name = Existing` takes the internal form from the file format instead.
macro_rules! host_words {
    ($(
        $(#[doc = $doc:literal])*
        $(#[internal($($internal:meta),*)])?
        pub enum $name:ident $(= $existing:ty)? {$(
            $(#[doc = $variant_doc:literal])* $(#[internal($attribute:meta)])?
            $variant:ident = $word:literal,
        )*}
    )*) => {
        $(first! { $({ type $name = $existing; })? {
            $(#[doc = $doc])*
            #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
            #[derive(serde::Serialize, serde::Deserialize)]
            $($(#[$internal])*)?
            pub enum $name {$($(#[doc = $variant_doc])* $(#[$attribute])? $variant,)*}
        }})*

        pub(crate) mod public {$(
            $(#[doc = $doc])*
            #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
            #[non_exhaustive]
            pub enum $name {$($(#[doc = $variant_doc])* #[serde(rename = $word)] $variant,)*}

            impl $name {
                /// The value in lower case, as the trace and the C interface spell it.
                pub fn word(self) -> &'static str {
                    match self {$(Self::$variant => $word,)*}
                }

                /// The reverse of [`word`](Self::word).
                pub fn from_word(word: &str) -> Option<Self> {
                    [$(Self::$variant),*].into_iter().find(|own| own.word() == word)
                }
            }

            impl crate::declare::ToPublic<'_, $name> for super::$name {
                fn to_public(&self, _: &crate::handles::Names) -> $name {
                    match self {$(Self::$variant => $name::$variant,)*}
                }
            }
        )*}
    };
}

/// Expands to the contents of its first pair of braces.
macro_rules! first {
    ({ $($first:tt)* } $($rest:tt)*) => { $($first)* };
}

/// Expands to the contents of its second pair of braces.
macro_rules! second {
    ($first:tt { $($second:tt)* }) => { $($second)* };
}

macro_rules! conversions {
    ($($($type:ty),* => $public:ty: |$value:ident, $names:pat_param| $result:expr;)*) => {$($(
        impl<'a> ToPublic<'a, $public> for $type {
            fn to_public(&'a self, $names: &'a Names) -> $public {
                let $value = self;
                $result
            }
        }
    )*)*};
}

conversions! {
    bool => bool: |flag, _| *flag;
    u32 => u32: |number, _| *number;
    f64 => f64: |number, _| *number;
    Seconds, Metres, Degrees => f64: |amount, _| amount.0;
    Ticks => u32: |ticks, _| ticks.0;
    PortableValue => PortableValue: |value, _| value.clone();
    Arc<[PortableValue]> => &'a [PortableValue]: |values, _| values;
    Arc<str> => &'a str: |text, _| text;
    Arc<str>, String => String: |text, _| text.to_string();
    ActorIx => String: |actor, names| names.actors.id(*actor).to_string();
    ActorIx => &'a str: |actor, names| names.actors.id(*actor);
    CharacterIx => &'a str: |character, names| names.characters.id(*character);
    CutsceneIx => &'a str: |cutscene, names| names.cutscenes.id(*cutscene);
    DoorIx => &'a str: |door, names| names.doors.id(*door);
    LightIx => &'a str: |light, names| names.lights.id(*light);
    MarkerIx => &'a str: |marker, names| names.markers.id(*marker);
    RegionIx => &'a str: |region, names| names.regions.id(*region);
    // The fallback map has no id.
    MapIx => &'a str: |map, names| names.maps.get(*map).map_or("", |id| id);
}

impl<'a, T: ToPublic<'a, P>, P> ToPublic<'a, Option<P>> for Option<T> {
    fn to_public(&'a self, names: &'a Names) -> Option<P> {
        self.as_ref().map(|value| value.to_public(names))
    }
}

impl<'a, T: ToPublic<'a, P>, P> ToPublic<'a, Vec<P>> for [T] {
    fn to_public(&'a self, names: &'a Names) -> Vec<P> {
        self.iter().map(|item| item.to_public(names)).collect()
    }
}
