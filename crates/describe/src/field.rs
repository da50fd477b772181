//! Reads the attributes and doc comment of one field.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{
    Attribute, Expr, ExprLit, ExprRange, Field, Ident, Lit, LitStr, Meta, Type, parse_quote,
};

/// A field's label, tooltip, default and limits.
#[derive(Default)]
pub struct Description {
    pub name: String,
    label: String,
    help: String,
    default: Option<Expr>,
    range: Option<ExprRange>,
    unit: Option<LitStr>,
    origin: Option<LitStr>,
}

impl Description {
    /// Reads and removes the field's `#[field(...)]`.
    pub fn take_from(field: &mut Field) -> syn::Result<Self> {
        let name = field.ident.as_ref().map(Ident::to_string).unwrap_or_default();
        let mut this =
            Self { label: label(&name), help: help(&field.attrs), name, ..Self::default() };
        if ["Option", "Vec", "IndexMap", "bool"].iter().any(|name| is_named(&field.ty, name))
            && field.ident.is_some()
        {
            this.default = Some(parse_quote!(Default::default()));
        }
        for attribute in field.attrs.extract_if(.., |attribute| attribute.path().is_ident("field"))
        {
            attribute.parse_nested_meta(|meta| {
                match meta.path.require_ident()?.to_string().as_str() {
                    "default" if meta.input.peek(syn::Token![=]) => {
                        this.default = Some(converted(meta.value()?.parse()?));
                    }
                    "default" => this.default = Some(parse_quote!(Default::default())),
                    "name" => {
                        this.name = meta.value()?.parse::<LitStr>()?.value();
                        this.label = label(&this.name);
                    }
                    "range" => this.range = Some(meta.value()?.parse()?),
                    "label" => this.label = meta.value()?.parse::<LitStr>()?.value(),
                    "unit" => this.unit = Some(meta.value()?.parse()?),
                    "origin" => this.origin = Some(meta.value()?.parse()?),
                    _ => return Err(meta.error("not an option of `field`")),
                }
                Ok(())
            })?;
        }
        Ok(this)
    }

    /// Tells serde to fill in and leave out the default; returns the functions that do it.
    pub fn attach_default(&self, field: &mut Field, owner: &Ident, default: &Ident) -> TokenStream {
        let Some(value) = &self.default else { return TokenStream::new() };
        let is_default = format_ident!("is_{default}");
        let (make, test) = (format!("{owner}::{default}"), format!("{owner}::{is_default}"));
        field.attrs.push(parse_quote!(#[serde(default = #make, skip_serializing_if = #test)]));
        let ty = &field.ty;
        quote! {
            fn #default() -> #ty { #value }
            #[allow(clippy::ptr_arg)]
            fn #is_default(value: &#ty) -> bool { *value == Self::#default() }
        }
    }

    /// The field's entry in its `Form`.
    pub fn expression(&self, ty: &Type, owner: &Ident, default: &Ident) -> TokenStream {
        let Self { name, label, help, .. } = self;
        let presence = match &self.default {
            None => quote!(Required),
            Some(_) if is_named(ty, "Option") => quote!(Optional),
            Some(_) => quote!(Defaults(|| crate::schema::value_of(&#owner::#default()))),
        };
        let range = self.range.as_ref().map(|range| quote!(.within(#range)));
        let unit = self.unit.as_ref().map(|unit| quote!(.in_unit(#unit)));
        let declaring = (name == "id").then(|| quote!(.declaring()));
        let origin = self.origin.as_ref().map_or(quote!(None), |origin| quote!(Some(#origin)));
        quote! {
            crate::schema::Field {
                name: #name,
                label: #label,
                help: #help,
                origin: #origin,
                presence: crate::schema::Presence::#presence,
                shape: || <#ty as crate::schema::Describe>::shape() #range #unit #declaring,
            }
        }
    }
}

/// Lets `default = 1.5` and `default = "en"` stand for a field with a type of its own.
fn converted(value: Expr) -> Expr {
    match &value {
        Expr::Lit(ExprLit { lit: Lit::Float(_) | Lit::Str(_), .. }) => {
            parse_quote!((#value).into())
        }
        _ => value,
    }
}

fn is_named(ty: &Type, name: &str) -> bool {
    matches!(ty, Type::Path(path) if path.path.segments.last().is_some_and(|last| last.ident == name))
}

/// Turns `start_if` into "Start if".
pub fn label(name: &str) -> String {
    let (first, rest) = name.split_at(name.len().min(1));
    first.to_uppercase() + &rest.replace('_', " ")
}

/// The doc comment, joined into one line.
pub fn help(attributes: &[Attribute]) -> String {
    let lines = attributes.iter().filter_map(|attribute| match &attribute.meta {
        Meta::NameValue(doc) if doc.path.is_ident("doc") => match &doc.value {
            Expr::Lit(ExprLit { lit: Lit::Str(line), .. }) => Some(line.value().trim().to_owned()),
            _ => None,
        },
        _ => None,
    });
    lines.collect::<Vec<_>>().join(" ")
}
