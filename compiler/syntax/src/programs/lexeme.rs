//! `Parser__engine.lexeme`: a token or a comment, in the terms of our lexer.

use std::sync::Arc;

use pannier_base::Name;

use crate::ast::Number;
use crate::binary::graph::Value;
use crate::binary::read::{Read, Reader};
use crate::binary::tags::Plexeme;
use crate::binary::write::{Write, Writer};
use crate::lexer::{Fault, Kind, Result};

pub(super) enum Lexeme {
    Newline,
    EndOfFile,
    /// Where the program's lexer raised an exception, or gave a token that is in no rule.
    Invalid,
    /// A keyword or a symbol.
    Fixed(Name),
    /// A name, a label or an operator, without the signs that its kind implies.
    Spelled(Kind, Name),
    Integer(Number),
    Float(Number),
    Char(u8),
    /// With its delimiter.
    String(Arc<[u8]>, Option<Name>),
    Extension {
        is_item: bool,
        name: Name,
        contents: Arc<[u8]>,
        delimiter: Option<Name>,
    },
    Comment(Arc<[u8]>),
    Doc(Arc<[u8]>),
    /// A line's number and its file.
    Directive(i32, Name),
    /// With the compiler's message.
    Fault(Fault, String),
}

/// `Parser__engine.family`, with what stands before and after the name in each.
#[rustfmt::skip]
pub(super) const FAMILIES: [(Kind, &str, &str); 14] = [
    (Kind::Lower, "", ""), (Kind::Upper, "", ""), (Kind::Label, "~", ":"), (Kind::OptionalLabel, "?", ":"),
    (Kind::Prefix, "", ""), (Kind::Comparison, "", ""), (Kind::Concatenation, "", ""), (Kind::Sum, "", ""),
    (Kind::Product, "", ""), (Kind::Power, "", ""), (Kind::HashOperator, "", ""), (Kind::DotOperator, ".", ""),
    (Kind::LetOperator, "", ""), (Kind::AndOperator, "", ""),
];

pub(super) fn family(kind: Kind) -> Option<usize> {
    FAMILIES.iter().position(|family| family.0 == kind)
}

impl Write for Lexeme {
    fn write(&self, w: &mut Writer) {
        match self {
            Self::Newline => w.out.int(0),
            Self::EndOfFile => w.out.int(1),
            Self::Invalid => w.out.int(2),
            Self::Fixed(text) => w.block(Plexeme::Fixed, &[text]),
            Self::Spelled(kind, name) => w.block(Plexeme::Spelled, &[&(family(*kind).unwrap_or(0) as u8), name]),
            Self::Integer(number) => w.block(Plexeme::Integer, &[&&*number.spelling, &number.suffix]),
            Self::Float(number) => w.block(Plexeme::Float, &[&&*number.spelling, &number.suffix]),
            Self::Char(byte) => w.block(Plexeme::Char, &[byte]),
            Self::String(contents, delimiter) => w.block(Plexeme::String, &[&&**contents, delimiter]),
            Self::Extension { is_item, name, contents, delimiter } => {
                w.block(Plexeme::Extension, &[is_item, name, &&**contents, delimiter]);
            }
            Self::Comment(text) => w.block(Plexeme::Comment, &[&&**text]),
            Self::Doc(text) => w.block(Plexeme::Doc, &[&&**text]),
            Self::Directive(line, file) => w.block(Plexeme::Directive, &[line, file]),
            Self::Fault(fault, message) => w.block(Plexeme::Fault, &[&(*fault as u8), &message.as_str()]),
        }
    }
}

impl Read for Lexeme {
    fn read(r: &mut Reader, it: Value) -> Result<Self> {
        match it {
            Value::Int(0) => return Ok(Self::Newline),
            Value::Int(1) => return Ok(Self::EndOfFile),
            Value::Int(_) => return Ok(Self::Invalid),
            Value::Object(_) => {}
        }
        match r.tag(it)? {
            Plexeme::Fixed => r.only(it).map(Self::Fixed),
            Plexeme::Spelled => r.fields(it).map(|(family, name): (u8, _)| {
                FAMILIES.get(usize::from(family)).map_or(Self::Invalid, |family| Self::Spelled(family.0, name))
            }),
            Plexeme::Integer => r.get(it).map(Self::Integer),
            Plexeme::Float => r.get(it).map(Self::Float),
            Plexeme::Char => r.only(it).map(Self::Char),
            Plexeme::String => r.fields(it).map(|(contents, delimiter)| Self::String(contents, delimiter)),
            Plexeme::Extension => r.fields(it).map(|(is_item, name, contents, delimiter)| Self::Extension {
                is_item,
                name,
                contents,
                delimiter,
            }),
            Plexeme::Comment => r.only(it).map(Self::Comment),
            Plexeme::Doc => r.only(it).map(Self::Doc),
            Plexeme::Directive | Plexeme::Fault => Ok(Self::Invalid),
        }
    }
}
