//! Reads a `Parsetree` into our tree, and refuses what the parser could not have built and the checker could not
//! take. This file has what all nodes are made of: lists, names, places, literals and attributes.

mod class;
mod expression;
mod module;
mod pattern;
mod types;

use std::collections::HashSet;
use std::sync::Arc;

use pannier_base::{Diagnostic, Name, SourcePath, Span, deep};

use super::graph::{Graph, Value};
use super::tags::{FirstMeansYes, Label, Longident, Pconst, Ppayload, Tag};
use crate::LineTable;
use crate::ast::*;
use crate::lexer::Result;
use crate::lines::LexingPosition;
use crate::parser::MAX_PATH_LENGTH;

pub(crate) struct Reader<'g> {
    graph: &'g Graph<'g>,
    file: SourcePath,
    lines: LineTable,
    /// The place that was read last, which is near any fault.
    latest: Span,
    /// Nearly all positions share one string as their file.
    latest_file: Option<(Value, SourcePath)>,
    /// The `::` that are known to end in something other than `[]`, so that no chain is followed twice.
    not_lists: HashSet<Value>,
    /// The one expression that may be `.`: the body of the latest case.
    case_body: Value,
}

pub(crate) trait Read: Sized {
    fn read(r: &mut Reader, value: Value) -> Result<Self>;
}

/// The tuples that the fields of a block are read into.
pub(crate) trait Fields: Sized {
    fn of(r: &mut Reader, fields: &[Value]) -> Result<Self>;
}

macro_rules! tuples {
    ($(($($field:ident $ty:ident),*))*) => {$(
        impl<$($ty: Read),*> Fields for ($($ty,)*) {
            fn of(r: &mut Reader, fields: &[Value]) -> Result<Self> {
                let &[$($field),*] = fields else { return Err(r.damaged()) };
                Ok(($($ty::read(r, $field)?,)*))
            }
        }

        impl<$($ty: Read),*> Read for ($($ty,)*) {
            fn read(r: &mut Reader, value: Value) -> Result<Self> {
                r.fields(value)
            }
        }
    )*};
}

tuples! {
    (a A)
    (a A, b B)
    (a A, b B, c C)
    (a A, b B, c C, d D)
    (a A, b B, c C, d D, e E)
    (a A, b B, c C, d D, e E, f F)
    (a A, b B, c C, d D, e E, f F, g G, h H)
}

/// `[]`, `None`, or the first constructor without arguments.
const NOTHING: Value = Value::Int(0);

impl<'g> Reader<'g> {
    pub fn new(graph: &'g Graph<'g>, file: SourcePath, lines: LineTable) -> Self {
        Self {
            graph,
            file,
            lines,
            latest: Span::start_of(file),
            latest_file: None,
            not_lists: HashSet::new(),
            case_body: NOTHING,
        }
    }

    pub fn into_lines(self) -> LineTable {
        self.lines
    }

    #[cold]
    fn damaged(&self) -> Box<Diagnostic> {
        let message = "The preprocessor's syntax tree cannot be read: it does not have the type of one.";
        Box::new(Diagnostic::error(Span::start_of(self.file), message))
    }

    pub fn get<T: Read>(&mut self, value: Value) -> Result<T> {
        T::read(self, value)
    }

    pub fn fields<T: Fields>(&mut self, value: Value) -> Result<T> {
        let (_, fields) = self.graph.block(value).ok_or_else(|| self.damaged())?;
        T::of(self, fields)
    }

    /// The argument of a constructor that has one.
    pub fn only<T: Read>(&mut self, value: Value) -> Result<T> {
        self.fields(value).map(|(only,)| only)
    }

    pub fn tag<T: Tag>(&self, value: Value) -> Result<T> {
        self.tag_if_any(value).ok_or_else(|| self.damaged())
    }

    fn tag_if_any<T: Tag>(&self, value: Value) -> Option<T> {
        T::ALL.get(usize::from(self.graph.block(value)?.0)).copied()
    }

    fn bytes(&self, value: Value) -> Result<&'g [u8]> {
        self.graph.string(value).ok_or_else(|| self.damaged())
    }

    /// The fields of a block that has `N`, unread.
    fn parts<const N: usize>(&self, value: Value) -> Option<[Value; N]> {
        self.graph.block(value)?.1.try_into().ok()
    }

    /// What an expression or a pattern is, if it has neither attributes nor parentheses.
    fn undecorated(&self, node: Value) -> Option<Value> {
        let [kind, _, NOTHING, NOTHING] = self.parts(node)? else { return None };
        Some(kind)
    }

    /// The arguments of `kind`, if it is the constructor `tag`.
    fn arguments<T: Tag + PartialEq, const N: usize>(&self, kind: Value, tag: T) -> Option<[Value; N]> {
        self.parts(kind).filter(|_| self.tag_if_any(kind) == Some(tag))
    }

    /// Whether a name is this constructor, with a ghost place, as those of a list in brackets are.
    fn is_ghost_named(&self, name: Value, wanted: &str) -> bool {
        let test = || {
            let [longident, place] = self.parts(name)?;
            let ([text], [_, _, ghost]) = (self.arguments(longident, Longident::Ident)?, self.parts(place)?);
            Some(ghost != NOTHING && self.graph.string(text)? == wanted.as_bytes())
        };
        test() == Some(true)
    }

    /// The elements and the end of the list in brackets that `kind` stands for, if it is a chain of ghost `::` up to a
    /// ghost `[]`. `unwrap` finds the pair in the argument of a constructor.
    fn list<T: Tag + PartialEq, Element: Read>(
        &mut self,
        mut kind: Value,
        construct: T,
        tuple: T,
        unwrap: fn(&Self, Value) -> Option<Value>,
    ) -> Result<Option<(Vec<Element>, Span)>> {
        let link = |kind| {
            let [name, argument] = self.arguments(kind, construct)?;
            let [argument] = self.parts(argument).filter(|_| self.is_ghost_named(name, "::"))?;
            let [pair] = self.arguments(self.undecorated(unwrap(self, argument)?)?, tuple)?;
            let [element, rest] = self.parts(pair)?;
            let [tail, NOTHING] = self.parts(rest)? else { return None };
            Some((element, self.undecorated(tail)?)).filter(|_| !self.not_lists.contains(&kind))
        };
        let mut links = Vec::new();
        while let Some((element, tail)) = link(kind) {
            links.push((std::mem::replace(&mut kind, tail), element));
        }
        match self.arguments(kind, construct) {
            Some([nil, NOTHING]) if !links.is_empty() && self.is_ghost_named(nil, "[]") => {
                let elements = links.into_iter().map(|(_, element)| self.get(element)).collect::<Result<_>>()?;
                Ok(Some((elements, self.get::<LongName>(nil)?.span)))
            }
            _ => {
                self.not_lists.extend(links.into_iter().map(|(link, _)| link));
                Ok(None)
            }
        }
    }

    /// A `Longident.t`, all of whose parts get `span`.
    fn path(&mut self, value: Value, span: Span, length: usize) -> Result<ModulePath> {
        require(length < MAX_PATH_LENGTH, span, "a path of more than a thousand components")?;
        let part = |r: &mut Self, value| deep(|| r.path(value, span, length + 1).map(Box::new));
        let kind = match self.tag(value)? {
            Longident::Ident => ModulePathKind::Root(self.only(value)?),
            Longident::Dot => {
                let (parent, name) = self.fields(value)?;
                ModulePathKind::Dot(part(self, parent)?, name)
            }
            Longident::Apply => {
                let (functor, argument) = self.fields(value)?;
                ModulePathKind::Apply(part(self, functor)?, part(self, argument)?)
            }
        };
        Ok(ModulePath { kind, span })
    }
}

/// Refuses a tree that `holds` something which no program can spell.
fn require(condition: bool, span: Span, holds: &str) -> Result<()> {
    if condition { Ok(()) } else { Err(ill_formed(span, holds)) }
}

#[cold]
fn ill_formed(span: Span, holds: &str) -> Box<Diagnostic> {
    Box::new(Diagnostic::error(span, format!("The preprocessor made an ill-formed syntax tree, with {holds}.")))
}

fn at_least<T>(count: usize, items: Vec<T>, span: Span, holds: &str) -> Result<Vec<T>> {
    require(items.len() >= count, span, holds).map(|()| items)
}

/// A field that is read later, or not at all.
impl Read for Value {
    fn read(_: &mut Reader, value: Value) -> Result<Self> {
        Ok(value)
    }
}

impl Read for i32 {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        if let Value::Int(number) = value { Ok(number) } else { Err(r.damaged()) }
    }
}

impl Read for u8 {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        i32::read(r, value)?.try_into().map_err(|_| r.damaged())
    }
}

impl Read for bool {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        Ok(i32::read(r, value)? != 0)
    }
}

impl Read for FirstMeansYes {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        bool::read(r, value).map(|second| Self(!second))
    }
}

impl Read for Name {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        Ok(Name::from(&String::from_utf8_lossy(r.bytes(value)?)))
    }
}

impl Read for Arc<[u8]> {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        r.bytes(value).map(Self::from)
    }
}

impl<T: Read> Read for Box<T> {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        T::read(r, value).map(Box::new)
    }
}

impl<T: Read> Read for Option<T> {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        if value == NOTHING { Ok(None) } else { r.only(value).map(Some) }
    }
}

impl<T: Read> Read for Vec<T> {
    fn read(r: &mut Reader, mut value: Value) -> Result<Self> {
        let mut items = Vec::new();
        while value != NOTHING {
            let [item, rest] = r.parts(value).ok_or_else(|| r.damaged())?;
            items.push(r.get(item)?);
            value = rest;
        }
        Ok(items)
    }
}

impl Read for LexingPosition {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        let (name, line, line_start, offset) = r.fields(value)?;
        let file = match r.latest_file {
            Some((latest, file)) if latest == name => file,
            _ => SourcePath::from(Name::read(r, name)?.as_str()),
        };
        r.latest_file = Some((name, file));
        Ok(Self { file, line, line_start, offset })
    }
}

impl Read for Span {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        let (start, end, ghost) = r.fields(value)?;
        let span = Span { ghost, serial: r.latest.serial.wrapping_add(1), ..Span::start_of(r.file) };
        r.latest = r.lines.admit(span, [start, end]);
        Ok(r.latest)
    }
}

impl Read for InnerSpans {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        Ok(Self(Vec::read(r, value)?.into_iter().rev().collect()))
    }
}

impl Read for Ident {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        r.fields(value).map(|(name, span)| Self { name, span })
    }
}

impl Read for ModuleName {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        r.fields(value).map(|(name, span)| Self { name, span })
    }
}

impl Read for ModulePath {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        let (longident, span) = r.fields(value)?;
        r.path(longident, span, 0)
    }
}

impl Read for LongName {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        let ModulePath { kind, span } = r.get(value)?;
        match kind {
            ModulePathKind::Root(name) => Ok(Self { prefix: None, name, span }),
            ModulePathKind::Dot(prefix, name) => Ok(Self { prefix: Some(prefix), name, span }),
            ModulePathKind::Apply(..) => Err(ill_formed(span, "a functor application where a name must be")),
        }
    }
}

/// A name or a path that stands for something at run time, and so may hold no functor application.
struct Simple<T>(T);

fn forbid_applications(mut path: &ModulePath) -> Result<()> {
    while let ModulePathKind::Dot(parent, _) = &path.kind {
        path = parent;
    }
    require(matches!(path.kind, ModulePathKind::Root(_)), path.span, "a functor application in a path that allows none")
}

impl Read for Simple<ModulePath> {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        let path = r.get(value)?;
        forbid_applications(&path).map(|()| Self(path))
    }
}

impl Read for Simple<LongName> {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        let name: LongName = r.get(value)?;
        name.prefix.as_deref().map_or(Ok(()), forbid_applications).map(|()| Self(name))
    }
}

impl Read for ArgLabel {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        if value == NOTHING {
            return Ok(Self::None);
        }
        match r.tag(value)? {
            Label::Labelled => r.only(value).map(Self::Named),
            Label::Optional => r.only(value).map(Self::Optional),
        }
    }
}

impl Read for Number {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        let (spelling, suffix) = r.fields(value)?;
        Ok(Self { spelling: String::from_utf8_lossy(r.bytes(spelling)?).into(), suffix })
    }
}

impl Read for Literal {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        let (kind, span) = r.fields(value)?;
        let kind = match r.tag(kind)? {
            Pconst::Integer => LiteralKind::Integer(r.get(kind)?),
            Pconst::Float => LiteralKind::Float(r.get(kind)?),
            Pconst::Char => LiteralKind::Char(r.only(kind)?),
            Pconst::String => {
                LiteralKind::String(r.fields(kind).map(|(bytes, span, delimiter)| Text { bytes, span, delimiter })?)
            }
        };
        Ok(Self { kind, span })
    }
}

impl Read for Payload {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        deep(|| match r.tag(value)? {
            Ppayload::Str => r.only(value).map(Self::Structure),
            Ppayload::Sig => r.only(value).map(Self::Signature),
            Ppayload::Typ => r.only(value).map(Self::Type),
            Ppayload::Pat => r.fields(value).map(|(pattern, guard)| Self::Pattern(pattern, guard)),
        })
    }
}

impl Read for Attribute {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        r.fields(value).map(|(name, payload, span)| Self { name, payload, span })
    }
}

impl Read for Attributes {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        Vec::read(r, value).map(Self::from)
    }
}

impl Read for Extension {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        r.fields(value).map(|(name, payload)| Self { name, payload })
    }
}
