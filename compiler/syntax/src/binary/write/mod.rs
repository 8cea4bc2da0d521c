//! Writes our tree as a `Parsetree`. Each node lists its fields in the order in which OCaml declares them. This file
//! has what all nodes are made of: lists, names, places, literals and attributes.

mod class;
mod expression;
mod module;
mod pattern;
mod types;

use pannier_base::{Name, SourcePath, Span, deep};

use super::output::{Output, Written};
use super::tags::{FirstMeansYes, Label, Longident, Pconst, Ppayload};
use crate::ast::*;
use crate::lines::LexingPosition;

/// Nodes that are near each other have ends in common. So many of the latest are kept, to be shared.
const RECENT_POSITIONS: usize = 256;

pub(crate) struct Writer<'p> {
    pub out: Output,
    place: &'p dyn Fn(Span) -> [LexingPosition; 2],
    last_file: Option<(SourcePath, Written)>,
    last_span: Option<(Span, Written)>,
    positions: Vec<Option<(LexingPosition, Written)>>,
}

pub(crate) trait Write {
    fn write(&self, w: &mut Writer);
}

pub(crate) type Fields<'f> = &'f [&'f dyn Write];

impl<'p> Writer<'p> {
    pub fn new(place: &'p dyn Fn(Span) -> [LexingPosition; 2]) -> Self {
        Self { out: Output::default(), place, last_file: None, last_span: None, positions: Vec::new() }
    }

    pub fn finish(self) -> Vec<u8> {
        self.out.finish()
    }

    /// A constructor with its arguments.
    pub fn block(&mut self, tag: impl Into<u8>, fields: Fields) {
        Block(tag.into(), fields).write(self);
    }

    /// A record, a tuple or `Some`.
    pub fn record(&mut self, fields: Fields) {
        self.block(0, fields);
    }

    fn position(&mut self, position: LexingPosition) {
        self.positions.resize(RECENT_POSITIONS, None);
        let slot = position.offset as usize % RECENT_POSITIONS;
        if let Some((_, written)) = self.positions[slot].filter(|(recent, _)| *recent == position) {
            return self.out.share(written);
        }
        self.positions[slot] = Some((position, self.out.header(0, 4)));
        match self.last_file.filter(|(file, _)| *file == position.file) {
            Some((_, written)) => self.out.share(written),
            None => self.last_file = Some((position.file, self.out.string(position.file.as_bytes()))),
        }
        [position.line, position.line_start, position.offset].into_iter().for_each(|number| self.out.int(number));
    }
}

/// A constructor with its arguments, as a field of another.
pub(crate) struct Block<'f>(pub u8, pub Fields<'f>);

impl Write for Block<'_> {
    fn write(&self, w: &mut Writer) {
        w.out.header(self.0, self.1.len());
        self.1.iter().for_each(|field| field.write(w));
    }
}

/// A record or a tuple, as a field of another.
pub(crate) fn record(fields: Fields) -> Block {
    Block(0, fields)
}

/// `[]`, `None`, or the first constructor without arguments.
pub(crate) const NOTHING: &dyn Write = &0;

/// The field that a function writes.
pub(crate) struct By<F: Fn(&mut Writer)>(pub F);

impl<F: Fn(&mut Writer)> Write for By<F> {
    fn write(&self, w: &mut Writer) {
        self.0(w);
    }
}

/// The list of what a function writes for each item.
pub(crate) fn each<T>(items: &[T], write: impl Fn(&T, &mut Writer)) -> impl Write {
    By(move |w| {
        for item in items {
            w.out.header(0, 2);
            write(item, w);
        }
        w.out.int(0);
    })
}

impl<T: Write> Write for Vec<T> {
    fn write(&self, w: &mut Writer) {
        each(self, T::write).write(w);
    }
}

impl<T: Write> Write for Option<T> {
    fn write(&self, w: &mut Writer) {
        match self {
            Some(value) => w.record(&[value]),
            None => w.out.int(0),
        }
    }
}

impl<T: Write> Write for Box<T> {
    fn write(&self, w: &mut Writer) {
        T::write(self, w);
    }
}

impl<T: Write + ?Sized> Write for &T {
    fn write(&self, w: &mut Writer) {
        T::write(self, w);
    }
}

impl<A: Write, B: Write> Write for (A, B) {
    fn write(&self, w: &mut Writer) {
        w.record(&[&self.0, &self.1]);
    }
}

impl Write for i32 {
    fn write(&self, w: &mut Writer) {
        w.out.int(*self);
    }
}

impl Write for u8 {
    fn write(&self, w: &mut Writer) {
        w.out.int((*self).into());
    }
}

impl Write for bool {
    fn write(&self, w: &mut Writer) {
        w.out.int((*self).into());
    }
}

impl Write for FirstMeansYes {
    fn write(&self, w: &mut Writer) {
        (!self.0).write(w);
    }
}

impl Write for [u8] {
    fn write(&self, w: &mut Writer) {
        w.out.string(self);
    }
}

impl Write for str {
    fn write(&self, w: &mut Writer) {
        w.out.string(self.as_bytes());
    }
}

impl Write for Name {
    fn write(&self, w: &mut Writer) {
        w.out.string(self.as_bytes());
    }
}

impl Write for Span {
    fn write(&self, w: &mut Writer) {
        if let Some((_, written)) = w.last_span.filter(|(last, _)| last == self) {
            return w.out.share(written);
        }
        w.last_span = Some((*self, w.out.header(0, 3)));
        let ends = if self.is_none() { [LexingPosition::none(); 2] } else { (w.place)(*self) };
        ends.into_iter().for_each(|end| w.position(end));
        (self.ghost || self.is_none()).write(w);
    }
}

impl Write for InnerSpans {
    fn write(&self, w: &mut Writer) {
        self.0.iter().rev().collect::<Vec<_>>().write(w);
    }
}

impl Write for Ident {
    fn write(&self, w: &mut Writer) {
        w.record(&[&self.name, &self.span]);
    }
}

impl Write for ModuleName {
    fn write(&self, w: &mut Writer) {
        w.record(&[&self.name, &self.span]);
    }
}

/// A `Longident.t`, without a place.
impl Write for ModulePathKind {
    fn write(&self, w: &mut Writer) {
        deep(|| match self {
            Self::Root(name) => w.block(Longident::Ident, &[name]),
            Self::Dot(parent, name) => w.block(Longident::Dot, &[&parent.kind, name]),
            Self::Apply(functor, argument) => w.block(Longident::Apply, &[&functor.kind, &argument.kind]),
        });
    }
}

impl Write for ModulePath {
    fn write(&self, w: &mut Writer) {
        w.record(&[&self.kind, &self.span]);
    }
}

/// A name's `Longident.t`, without a place.
pub(crate) fn longident(name: &LongName) -> impl Write {
    By(|w| match &name.prefix {
        Some(prefix) => w.block(Longident::Dot, &[&prefix.kind, &name.name]),
        None => w.block(Longident::Ident, &[&name.name]),
    })
}

impl Write for LongName {
    fn write(&self, w: &mut Writer) {
        w.record(&[&longident(self), &self.span]);
    }
}

impl Write for ArgLabel {
    fn write(&self, w: &mut Writer) {
        match self {
            Self::None => w.out.int(0),
            Self::Named(name) => w.block(Label::Labelled, &[name]),
            Self::Optional(name) => w.block(Label::Optional, &[name]),
        }
    }
}

impl Write for Literal {
    fn write(&self, w: &mut Writer) {
        let kind = By(|w| match &self.kind {
            LiteralKind::Integer(number) => w.block(Pconst::Integer, &[&&*number.spelling, &number.suffix]),
            LiteralKind::Float(number) => w.block(Pconst::Float, &[&&*number.spelling, &number.suffix]),
            LiteralKind::Char(byte) => w.block(Pconst::Char, &[byte]),
            LiteralKind::String(text) => w.block(Pconst::String, &[&&*text.bytes, &text.span, &text.delimiter]),
        });
        w.record(&[&kind, &self.span]);
    }
}

impl Write for Payload {
    fn write(&self, w: &mut Writer) {
        deep(|| match self {
            Self::Structure(items) => w.block(Ppayload::Str, &[items]),
            Self::Signature(items) => w.block(Ppayload::Sig, &[items]),
            Self::Type(ty) => w.block(Ppayload::Typ, &[ty]),
            Self::Pattern(pattern, guard) => w.block(Ppayload::Pat, &[pattern, guard]),
        });
    }
}

impl Write for Attribute {
    fn write(&self, w: &mut Writer) {
        w.record(&[&self.name, &self.payload, &self.span]);
    }
}

impl Write for Attributes {
    fn write(&self, w: &mut Writer) {
        each(self, Attribute::write).write(w);
    }
}

impl Write for Extension {
    fn write(&self, w: &mut Writer) {
        w.record(&[&self.name, &self.payload]);
    }
}

/// An expression or a pattern that our tree leaves implicit, such as the tail of a list.
fn implicit<F: Fn(&mut Writer)>(span: Span, kind: F) -> impl Write {
    By(move |w| w.record(&[&By(&kind), &span, NOTHING, NOTHING]))
}

/// The constructor `::` or `[]` of a list in brackets.
fn list_constructor(name: &str, span: Span) -> LongName {
    LongName { prefix: None, name: Name::from(name), span }
}
