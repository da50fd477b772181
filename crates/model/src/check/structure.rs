//! Checks a text against the schema. Unlike decoding, the check goes on after a fault.

use std::collections::HashSet;

use greenroom_document::{Node, NodeKind, Span};

use crate::ids::LONGEST_NAMESPACE;
use crate::schema::{Brackets, Form, NumberRange, Presence, Shape, TextKind};
use crate::suggest::{did_you_mean, one_of};
use crate::text::Colour;
use crate::units::TimeOfDay;
use crate::{Fault, Kind, ProblemCode, ids};

/// The result of checking a text against the schema.
pub(super) struct StructureCheck {
    /// A value that is only out of range still decodes, so that the editor can fix it.
    pub can_decode: bool,
}

pub(super) fn check(root: Node<'_>, shape: Shape, faults: &mut Vec<Fault>) -> StructureCheck {
    let mut checker = Checker { faults, can_decode: true };
    checker.value(root, shape);
    StructureCheck { can_decode: checker.can_decode }
}

struct Checker<'a> {
    faults: &'a mut Vec<Fault>,
    can_decode: bool,
}

impl Checker<'_> {
    fn out_of_range(&mut self, span: Span, message: String) {
        self.faults.push(Fault::new(ProblemCode::OutOfRange, span, message));
    }

    fn undecodable(&mut self, code: ProblemCode, span: Span, message: String) {
        self.can_decode = false;
        self.faults.push(Fault::new(code, span, message));
    }

    fn mismatch(&mut self, node: Node<'_>, wanted: &str) {
        let found = match node.kind() {
            NodeKind::Text => "a text".to_owned(),
            NodeKind::Number => "a number".to_owned(),
            NodeKind::List => "a list".to_owned(),
            NodeKind::Map => "a map".to_owned(),
            NodeKind::Word => format!("`{}`", node.name()),
            NodeKind::Tuple if node.name().is_empty() => {
                format!("brackets that hold {}", node.child_count())
            }
            NodeKind::Record | NodeKind::Tuple => format!("`{}(…)`", node.name()),
        };
        let message = format!("expected {wanted}, but found {found}");
        self.undecodable(ProblemCode::InvalidType, node.span(), message);
    }

    fn value(&mut self, node: Node<'_>, shape: Shape) {
        match (shape, node.kind()) {
            (Shape::Flag, NodeKind::Word) if matches!(node.name(), "true" | "false") => {}
            (Shape::Flag, _) => self.mismatch(node, "`true` or `false`"),
            (Shape::Number(scale), _) => self.number(node, scale),
            (Shape::Text(_) | Shape::Code(_) | Shape::Id(_) | Shape::Reference(_), _) => {
                match node.text() {
                    Some(text) => self.text(&text, node.span(), shape),
                    None => self.mismatch(node, "a text in double quotes"),
                }
            }
            (Shape::Point, _) => {
                self.pair(node, Shape::Number(NumberRange::COORDINATE), "a point `(x, y)`")
            }
            (Shape::Pair(item), _) => self.pair(node, item(), "a pair `(from, to)`"),
            (Shape::List(item), NodeKind::List) => {
                node.children().for_each(|child| self.value(child, item()));
            }
            (Shape::List(_), _) => self.mismatch(node, "a list `[…]`"),
            (Shape::Table { key, value }, NodeKind::Map) => self.table(node, key(), value()),
            (Shape::Table { .. }, _) => self.mismatch(node, "a map `{\"key\": …}`"),
            (Shape::Record(form), NodeKind::Tuple)
                if form.brackets == Brackets::Positional && node.name() == form.name =>
            {
                self.variant(node, std::slice::from_ref(form));
            }
            (Shape::Record(form), NodeKind::Record)
                if form.brackets == Brackets::Named && ["", form.name].contains(&node.name()) =>
            {
                self.fields(node, form);
            }
            (Shape::Record(form), _) => self.mismatch(node, &format!("`{}`", pattern(form))),
            (Shape::Enum(forms), _) => self.variant(node, forms),
        }
    }

    fn number(&mut self, node: Node<'_>, NumberRange { unit, min, max, whole }: NumberRange) {
        let is_infinite_word =
            node.kind() == NodeKind::Word && ["inf", "NaN"].contains(&node.name());
        let Some(number) = node.number().or(is_infinite_word.then_some(f64::NAN)) else {
            return self.mismatch(node, "a number");
        };
        let is_hexadecimal = node.source().contains('x');
        if whole && !is_hexadecimal && node.source().contains(['.', 'e', 'E']) {
            let message = format!("expected a whole number, but found {}", node.source());
            self.undecodable(ProblemCode::InvalidType, node.span(), message);
        } else if !(min..=max).contains(&number) {
            self.can_decode &=
                if whole { (0.0..=4e9).contains(&number) } else { number.is_finite() };
            let range = format!("from {min} to {max} {unit}");
            let message =
                format!("{} is out of range: it must be {}", node.source(), range.trim_end());
            self.out_of_range(node.span(), message);
        }
    }

    fn text(&mut self, text: &str, span: Span, shape: Shape) {
        let invalid_id_message = match shape {
            Shape::Id(_) if !ids::is_valid(text) => Some(ids::invalid_id_message(text)),
            Shape::Text(kind) => self.text_format(text, kind),
            _ => None,
        };
        invalid_id_message.into_iter().for_each(|message| self.out_of_range(span, message));
    }

    /// Says why `text` is not in the format that its kind asks for.
    fn text_format(&mut self, text: &str, kind: TextKind) -> Option<String> {
        match kind {
            TextKind::Plain | TextKind::Note | TextKind::Speech | TextKind::BarkKind => None,
            TextKind::Colour => Colour::parse(text)
                .is_none()
                .then(|| format!("`{text}` is not a colour, which is written like `#5b9cf2`")),
            TextKind::TimeOfDay => TimeOfDay::parse(text).is_none().then(|| {
                self.can_decode = false;
                format!("`{text}` is not a time of day, which is written like `08:30` or `22:00`")
            }),
            TextKind::Namespace => {
                (!ids::is_valid(text) || text.len() > LONGEST_NAMESPACE).then(|| {
                    format!(
                        "`{text}` is not a namespace, which has at most {LONGEST_NAMESPACE} small \
                     letters, digits and `_`, and begins with a letter"
                    )
                })
            }
        }
    }

    fn pair(&mut self, node: Node<'_>, item: Shape, wanted: &str) {
        if node.kind() == NodeKind::Tuple && node.name().is_empty() && node.child_count() == 2 {
            node.children().for_each(|child| self.value(child, item));
        } else {
            self.mismatch(node, wanted);
        }
    }

    fn table(&mut self, node: Node<'_>, key: Shape, value: Shape) {
        let mut seen = HashSet::new();
        for child in node.children() {
            self.text(&child.key(), child.key_span(), key.declaring());
            // Variables are items, whose duplicates are found with those of all other ids.
            if !seen.insert(child.key()) && !matches!(key, Shape::Reference([Kind::Variable])) {
                self.out_of_range(child.key_span(), format!("`{}` appears twice", child.key()));
            }
            self.value(child, value);
        }
    }

    fn variant(&mut self, node: Node<'_>, forms: &'static [Form]) {
        let names = || forms.iter().map(|form| form.name);
        let Some(form) = forms.iter().find(|form| form.name == node.name()) else {
            let written = node.text().unwrap_or(node.name().into());
            let mut message = format!("expected {}", one_of(names()));
            if !written.is_empty() {
                let found = if node.kind() == NodeKind::Text { node.source() } else { &written };
                message += &format!(", but found `{found}`{}", did_you_mean(&written, names()));
            }
            return self.undecodable(ProblemCode::InvalidType, node.span(), message);
        };
        match (form.brackets, node.kind()) {
            (Brackets::None, NodeKind::Word) => {}
            (Brackets::Named, NodeKind::Record) => self.fields(node, form),
            (Brackets::Positional, NodeKind::Tuple) if node.child_count() == form.fields.len() => {
                for (child, field) in node.children().zip(form.fields) {
                    self.value(child, (field.shape)());
                }
            }
            _ => {
                let message = format!("this is written `{}`", pattern(form));
                self.undecodable(ProblemCode::InvalidType, node.span(), message);
            }
        }
    }

    fn fields(&mut self, node: Node<'_>, form: &Form) {
        let owner = if form.name.is_empty() { node.key() } else { form.name.into() };
        let (mut seen, mut hints) = (0_u64, String::new());
        for child in node.children() {
            let key = child.key();
            let Some(position) = form.fields.iter().position(|field| field.name == key) else {
                let hint = did_you_mean(&key, form.fields.iter().map(|field| field.name));
                let message = format!("`{owner}` has no field `{key}`{hint}");
                self.undecodable(ProblemCode::UnknownField, child.key_span(), message);
                hints += &hint;
                continue;
            };
            if seen & (1 << position) != 0 {
                let message = format!("the field `{key}` appears twice");
                self.undecodable(ProblemCode::OutOfRange, child.key_span(), message);
            }
            seen |= 1 << position;
            let field = &form.fields[position];
            match field.presence {
                Presence::Optional if child.is_none() => {}
                Presence::Optional => self.value(child.unwrapped(), (field.shape)()),
                _ => self.value(child, (field.shape)()),
            }
        }
        for (position, field) in form.fields.iter().enumerate() {
            // A misspelt field is one mistake, not also a missing one.
            let is_absent = field.is_required() && seen & (1 << position) == 0;
            if is_absent && !hints.contains(&format!("`{}`", field.name)) {
                let message = format!("`{owner}` needs the field `{}`", field.name);
                self.undecodable(ProblemCode::InvalidType, node.name_span(), message);
            }
        }
    }
}

/// How a form is written, such as `Wait(seconds: …)`.
fn pattern(form: &Form) -> String {
    let required = form.fields.iter().filter(|field| field.is_required());
    let parts: Vec<_> =
        match form.brackets {
            Brackets::None => return form.name.to_owned(),
            Brackets::Positional => required
                .map(|field| {
                    if field.label.is_empty() {
                        "…".to_owned()
                    } else {
                        field.label.to_lowercase()
                    }
                })
                .collect(),
            Brackets::Named => required.map(|field| format!("{}: …", field.name)).collect(),
        };
    format!("{}({})", form.name, parts.join(", "))
}
