//! Attributes, extension nodes and documentation comments.

use std::ops::Deref;

use pannier_base::{Diagnostic, Name, Span};

use super::{
    Expr, ExprKind, Ident, Literal, LiteralKind, Pattern, SignatureItem, StructureItem, StructureItemKind, Type,
};

/// `[@name payload]`, with any number of `@`. A documentation comment is an attribute named `ocaml.doc`, or
/// `ocaml.text` if it describes no item.
#[derive(Clone, Debug)]
pub struct Attribute {
    /// The whole dotted name.
    pub name: Ident,
    pub payload: Payload,
    pub span: Span,
}

/// `[%name payload]`, `let%name ...` or `{%name|...|}`: input for a ppx rewriter.
#[derive(Clone, Debug)]
pub struct Extension {
    pub name: Ident,
    pub payload: Payload,
}

#[derive(Clone, Debug)]
pub enum Payload {
    Structure(Vec<StructureItem>),
    Signature(Vec<SignatureItem>),
    Type(Box<Type>),
    /// `? pattern when guard`
    Pattern(Box<Pattern>, Option<Box<Expr>>),
}

/// Payloads may hold one another to any depth.
impl Drop for Payload {
    fn drop(&mut self) {
        match self {
            Self::Structure(items) => pannier_base::deep(|| items.clear()),
            Self::Signature(items) => pannier_base::deep(|| items.clear()),
            Self::Type(_) | Self::Pattern(..) => {}
        }
    }
}

impl Payload {
    /// The payload that is one expression.
    pub(crate) fn of_expression(expr: Expr) -> Self {
        let span = expr.span;
        Self::Structure(vec![StructureItem {
            kind: StructureItemKind::Eval(Box::new(expr), Attributes::default()),
            span,
        }])
    }

    pub(crate) fn of_literal(kind: LiteralKind, literal: Span, whole: Span) -> Self {
        Self::of_expression(Expr::new(ExprKind::Constant(Box::new(Literal { kind, span: literal })), whole))
    }
}

/// The attributes of a node, in source order.
#[derive(Clone, Debug, Default)]
pub struct Attributes(Box<[Attribute]>);

/// `[@@alert kind "message"]`, or `[@@deprecated "message"]`, whose kind is `deprecated`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Alert {
    pub kind: Name,
    pub message: String,
}

impl Attribute {
    /// The name without the optional prefix `ocaml.`.
    pub fn short_name(&self) -> &'static str {
        let name = self.name.name.as_str();
        name.strip_prefix("ocaml.").unwrap_or(name)
    }

    pub fn is_empty(&self) -> bool {
        matches!(&self.payload, Payload::Structure(items) if items.is_empty())
    }

    /// The payload, if it is one expression.
    pub fn expression(&self) -> Option<&Expr> {
        match &self.payload {
            Payload::Structure(items) => match items.as_slice() {
                [StructureItem { kind: StructureItemKind::Eval(expr, _), .. }] => Some(expr),
                _ => None,
            },
            _ => None,
        }
    }

    /// The payload, if it is one string, as in `[@warning "-8"]`.
    pub fn string(&self) -> Option<String> {
        self.expression().and_then(text_of)
    }

    /// The payload, if it is one word, as in `[@inline never]` or `[@tailcall false]`.
    pub fn word(&self) -> Option<Name> {
        self.expression().and_then(word_of)
    }

    /// The alert that this attribute attaches to a declaration, if it is of that kind.
    pub fn alert(&self) -> Option<Alert> {
        let (kind, message) = match self.short_name() {
            "deprecated" => (Name::from("deprecated"), self.string()),
            "alert" => match &self.expression()?.kind {
                ExprKind::Apply(kind, arguments) => match arguments.as_slice() {
                    [message] => (word_of(kind)?, Some(text_of(&message.value)?)),
                    _ => return None,
                },
                _ => (self.word()?, None),
            },
            _ => return None,
        };
        Some(Alert { kind, message: message.unwrap_or_default() })
    }
}

impl Extension {
    /// The error for finding this where no rewriter will see it. With `[%ocaml.error "message" [%%ocaml.error "note"]]`
    /// a rewriter reports an error of its own.
    pub fn error(&self) -> Diagnostic {
        let Ident { name, span } = self.name;
        if !self.is_error() {
            return Diagnostic::error(span, format!("No ppx rewriter has expanded the extension node %{name}."))
                .note("Name the rewriter that defines it as a preprocessor, or write the code that it stands for.");
        }
        let Some((message, remarks)) = self.message() else {
            return Diagnostic::error(span, format!("The payload of %{name} must start with a string."));
        };
        remarks.iter().fold(Diagnostic::error(span, message), |error, remark| {
            if let StructureItemKind::Extension(it, _) = &remark.kind
                && it.is_error()
                && let Some((text, [])) = it.message()
            {
                return error.label(it.name.span, text);
            }
            error.label(remark.span, format!("this should be another %{name}, with one string"))
        })
    }

    fn is_error(&self) -> bool {
        matches!(self.name.name.as_str(), "error" | "ocaml.error")
    }

    /// The string that the payload starts with, and the items after it.
    fn message(&self) -> Option<(String, &[StructureItem])> {
        let Payload::Structure(items) = &self.payload else { return None };
        let [StructureItem { kind: StructureItemKind::Eval(first, _), .. }, rest @ ..] = &items[..] else {
            return None;
        };
        Some((text_of(first)?, rest))
    }
}

fn text_of(expr: &Expr) -> Option<String> {
    match &expr.kind {
        ExprKind::Constant(literal) => Some(String::from_utf8_lossy(literal.string()?).into_owned()),
        _ => None,
    }
}

fn word_of(expr: &Expr) -> Option<Name> {
    match &expr.kind {
        ExprKind::Name(name) | ExprKind::Construct(name, None) => name.simple(),
        _ => None,
    }
}

impl Attributes {
    /// The first attribute called `name` or `ocaml.name`.
    pub fn find(&self, name: &str) -> Option<&Attribute> {
        self.iter().find(|attribute| attribute.short_name() == name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    pub fn alerts(&self) -> impl Iterator<Item = Alert> {
        self.iter().filter_map(Attribute::alert)
    }

    /// The text of the documentation comments, as paragraphs.
    pub fn doc(&self) -> Option<String> {
        let docs = self.iter().filter(|attribute| attribute.short_name() == "doc");
        let texts = docs.filter_map(|doc| Some(doc.string()?.trim().to_owned()));
        Some(texts.collect::<Vec<_>>().join("\n\n")).filter(|text| !text.is_empty())
    }

    pub fn prepend(&mut self, more: Attributes) {
        if !more.is_empty() {
            let later = std::mem::replace(self, more);
            self.append(later);
        }
    }

    pub fn append(&mut self, more: Attributes) {
        if !more.is_empty() {
            let mut all = std::mem::take(&mut self.0).into_vec();
            all.extend(more.0);
            self.0 = all.into();
        }
    }
}

impl From<Vec<Attribute>> for Attributes {
    fn from(attributes: Vec<Attribute>) -> Self {
        Self(attributes.into())
    }
}

impl Deref for Attributes {
    type Target = [Attribute];

    fn deref(&self) -> &[Attribute] {
        &self.0
    }
}
