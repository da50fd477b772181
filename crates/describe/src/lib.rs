//! `#[described]`: from one declaration, a definition's serde form and its schema.
//!
//! This crate is internal to greenroom, and its interface may change in any release.

mod field;

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Attribute, Fields, FieldsNamed, Ident, Item, ItemEnum, ItemStruct, LitStr, parse_quote};

use field::Description;

/// Derives `Serialize`, `Deserialize` and `Describe` for a type of `greenroom-model`.
///
/// Doc comments become the editor's tooltips. Options, lists, maps and flags may be left out.
///
/// On the type, `labelled` adds the fields `name`, `note` and `extra`. `written = "Role"` gives the
/// name that files write before the bracket, which may be empty.
///
/// On a field, in `#[field(...)]`: `default`, `default = value`, `range = low..=high`,
/// `label = "..."`, `unit = "..."`, and `origin = "..."` for a number that a source gives. A field
/// that is written by position may have a `name = "..."` for JSON and the editor.
///
/// On a variant, `#[variant(label = "...")]` replaces the label that is made from its name.
///
/// In an enum, a variant marked `#[shared]` only lends its fields to all the others. They come first
/// if the shared variant does, and otherwise last. Each shared field gets an accessor.
///
/// The type also gains constants, so that code which edits files never spells a name as a string:
/// - each field's name, such as `Phase::START_IF`
/// - a struct's schema as `Phase::FORM`, and each variant's as in `Action::DIALOGUE_FORM`
#[proc_macro_attribute]
pub fn described(
    arguments: proc_macro::TokenStream,
    item: proc_macro::TokenStream,
) -> proc_macro::TokenStream {
    let mut options = Options::default();
    let parser = syn::meta::parser(|meta| {
        if meta.path.is_ident("labelled") {
            options.labelled = true;
        } else if meta.path.is_ident("written") {
            options.written = Some(meta.value()?.parse::<LitStr>()?.value());
        } else {
            return Err(meta.error("expected `labelled` or `written`"));
        }
        Ok(())
    });
    syn::parse_macro_input!(arguments with parser);
    let expanded = match syn::parse_macro_input!(item as Item) {
        Item::Struct(item) => expand_struct(item, &options),
        Item::Enum(item) => expand_enum(item, &options),
        other => Err(syn::Error::new_spanned(other, "expected a struct or an enum")),
    };
    expanded.unwrap_or_else(syn::Error::into_compile_error).into()
}

/// The arguments of `#[described(...)]`.
#[derive(Default)]
struct Options {
    labelled: bool,
    written: Option<String>,
}

fn expand_struct(mut item: ItemStruct, options: &Options) -> syn::Result<TokenStream> {
    if let (true, Fields::Named(fields)) = (options.labelled, &mut item.fields) {
        add_labels(fields, &quote!(pub));
    }
    let ident = item.ident.clone();
    let written = options.written.clone().unwrap_or_else(|| ident.to_string());
    let serde_name = if written.is_empty() { ident.to_string() } else { written.clone() };
    let (form, helpers) = form(&ident, &written, &mut item.attrs, &mut item.fields)?;
    let field_names = field_names(&item.fields);
    Ok(quote! {
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(deny_unknown_fields, rename = #serde_name)]
        #item

        impl #ident {
            /// The schema of this type.
            pub const FORM: crate::schema::Form = #form;
            #field_names
            #helpers
        }

        impl crate::schema::Describe for #ident {
            fn shape() -> crate::schema::Shape {
                crate::schema::Shape::Record(&Self::FORM)
            }
        }
    })
}

fn expand_enum(mut item: ItemEnum, options: &Options) -> syn::Result<TokenStream> {
    let (mut leading, mut trailing) = (Vec::new(), Vec::new());
    for variant in std::mem::take(&mut item.variants) {
        if !variant.attrs.iter().any(|attribute| attribute.path().is_ident("shared")) {
            item.variants.push(variant);
        } else if item.variants.is_empty() {
            leading.extend(variant.fields);
        } else {
            trailing.extend(variant.fields);
        }
    }
    let ident = item.ident.clone();
    let (mut forms, mut helpers) = (Vec::new(), TokenStream::new());
    for variant in &mut item.variants {
        if let Fields::Named(fields) = &mut variant.fields {
            let own = std::mem::take(&mut fields.named);
            fields.named = leading.iter().cloned().chain(own).chain(trailing.clone()).collect();
            if options.labelled {
                add_labels(fields, &TokenStream::new());
            }
        }
        let written = variant.ident.to_string();
        let (form, own_helpers) = form(&ident, &written, &mut variant.attrs, &mut variant.fields)?;
        let constant = format_ident!("{}_FORM", words(&written).join("_").to_uppercase());
        helpers.extend(quote! {
            /// The schema of the variant of this name.
            pub const #constant: crate::schema::Form = #form;
            #own_helpers
        });
        forms.push(constant);
    }
    let variants: Vec<_> = item.variants.iter().map(|variant| &variant.ident).collect();
    let accessors =
        leading.iter().chain(&trailing).map(|syn::Field { ident: name, ty, .. }| {
            quote! {
                pub fn #name(&self) -> &#ty {
                    match self { #(Self::#variants { #name, .. })|* => #name }
                }
            }
        });
    let field_names = field_names(item.variants.iter().flat_map(|variant| &variant.fields));
    Ok(quote! {
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        #item

        impl #ident {
            /// The schema of this value's variant.
            pub fn form(&self) -> &'static crate::schema::Form {
                match self { #(Self::#variants { .. } => &Self::#forms,)* }
            }
            #field_names
            #helpers
            #(#accessors)*
        }

        impl crate::schema::Describe for #ident {
            fn shape() -> crate::schema::Shape {
                crate::schema::Shape::Enum(&[#(Self::#forms),*])
            }
        }
    })
}

/// Adds `name` and `note` after the field that identifies the item, and `extra` at the end.
fn add_labels(fields: &mut FieldsNamed, visibility: &TokenStream) {
    let position = |fields: &FieldsNamed, names: &[&str]| {
        let is_named = |ident: &Ident| names.iter().any(|name| ident == name);
        fields.named.iter().rposition(|field| field.ident.as_ref().is_some_and(is_named))
    };
    let mut at = position(fields, &["id", "number", "name"]).map_or(0, |found| found + 1);
    if position(fields, &["name"]).is_none() {
        fields.named.insert(
            at,
            parse_quote! {
                /// The name that the editor shows.
                #visibility name: Option<String>
            },
        );
        at += 1;
    }
    fields.named.insert(
        at,
        parse_quote! {
            /// A remark for whoever works on this next.
            #visibility note: Option<crate::text::Note>
        },
    );
    fields.named.push(parse_quote! {
        /// Your game's own keys and texts. greenroom passes them on unchanged.
        #visibility extra: indexmap::IndexMap<String, String>
    });
}

/// A constant for the name of each field. Variants share the constant of a name that they share.
fn field_names<'a>(fields: impl IntoIterator<Item = &'a syn::Field>) -> TokenStream {
    let names = fields.into_iter().filter_map(|field| Some(field.ident.as_ref()?.to_string()));
    let constant = |name: String| {
        let constant = format_ident!("{}", name.to_uppercase());
        quote! {
            /// The name of this field in files.
            pub const #constant: &'static str = #name;
        }
    };
    BTreeSet::from_iter(names).into_iter().map(constant).collect()
}

/// Splits a name such as `InOrder` into `in` and `order`.
fn words(name: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for letter in name.chars() {
        match words.last_mut().filter(|_| !letter.is_uppercase()) {
            Some(word) => word.push(letter),
            None => words.push(letter.to_lowercase().to_string()),
        }
    }
    words
}

/// A `Form` expression, and the functions that it and serde need for the defaults.
fn form(
    owner: &Ident,
    written: &str,
    attributes: &mut Vec<Attribute>,
    fields: &mut Fields,
) -> syn::Result<(TokenStream, TokenStream)> {
    let brackets = match fields {
        Fields::Named(_) => quote!(Named),
        Fields::Unnamed(_) => quote!(Positional),
        Fields::Unit => quote!(None),
    };
    let (mut described, mut helpers) = (Vec::new(), TokenStream::new());
    for field in fields {
        let description = Description::take_from(field)?;
        let default = format_ident!("default_{}_{}", written.to_lowercase(), description.name);
        helpers.extend(description.attach_default(field, owner, &default));
        described.push(description.expression(&field.ty, owner, &default));
    }
    let help = field::help(attributes);
    let mut label = field::label(&words(written).join("_"));
    for attribute in attributes.extract_if(.., |attribute| attribute.path().is_ident("variant")) {
        attribute.parse_nested_meta(|meta| {
            if !meta.path.is_ident("label") {
                return Err(meta.error("expected `label`"));
            }
            label = meta.value()?.parse::<LitStr>()?.value();
            Ok(())
        })?;
    }
    let form = quote! {
        crate::schema::Form {
            name: #written,
            type_name: stringify!(#owner),
            label: #label,
            help: #help,
            brackets: crate::schema::Brackets::#brackets,
            fields: &[#(#described),*],
        }
    };
    Ok((form, helpers))
}
