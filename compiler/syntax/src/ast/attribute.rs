//! Attributes, extension nodes and documentation comments.

use std::ops::Deref;

use pannier_base::{Name, Span};

use super::{Constant, Expr, ExprKind, Ident, Pattern, SignatureItem, StructureItem, StructureItemKind, Type};

/// `[@name payload]`, with any number of `@`. A documentation comment is an attribute named `ocaml.doc`.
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
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Payload {
    Structure(Vec<StructureItem>),
    Signature(Vec<SignatureItem>),
    Type(Box<Type>),
    /// `? pattern when guard`
    Pattern(Box<Pattern>, Option<Box<Expr>>),
    /// The text of a documentation comment.
    Doc(Box<str>),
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

fn text_of(expr: &Expr) -> Option<String> {
    match &expr.kind {
        ExprKind::Constant(Constant::String(bytes)) => Some(String::from_utf8_lossy(bytes).into_owned()),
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
        let texts = self.iter().filter_map(|attribute| match &attribute.payload {
            Payload::Doc(text) => Some(text.trim()),
            _ => None,
        });
        Some(texts.collect::<Vec<_>>().join("\n\n")).filter(|text| !text.is_empty())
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
