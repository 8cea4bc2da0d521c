//! Constants, constructors, records and arrays.

use std::sync::Arc;

use pannier_base::{Name, deep};
use pannier_typing::tree::{
    Constant, ConstructorUse, Datum, Expr, ExprKind, Label, RecordLayout, Tag, Type, ValueKind, tag_hash,
};

use super::Context;
use super::expression::{right_to_left, value};
use super::representation::{array_kind, field_index, mutability};
use crate::ir::{ArrayKind, Atom, BlockKind, Mutability, Number, Op, Primitive, Repr};

pub fn constant(cx: &mut Context<'_>, constant: &Constant) -> Atom {
    match *constant {
        Constant::Int(value) => Atom::Int(value),
        Constant::Char(code) => Atom::Int(code.into()),
        Constant::Float(value) => cx.ir.boxed(Number::Float, Atom::float(value)),
        Constant::Int32(value) => cx.ir.boxed(Number::Int32, Atom::Word(value.into())),
        Constant::Int64(value) => cx.ir.boxed(Number::Int64, Atom::Word(value)),
        Constant::Nativeint(value) => cx.ir.boxed(Number::Nativeint, Atom::Word(value)),
        Constant::String(ref bytes) => cx.ir.string(bytes),
    }
}

pub fn datum(cx: &mut Context<'_>, data: &Datum) -> Atom {
    let mut block = |tag: u8, fields: &[Datum], next: Option<Atom>| {
        let fields: Vec<Atom> = fields.iter().map(|field| deep(|| datum(cx, field))).chain(next).collect();
        cx.ir.block(tag, &fields)
    };
    match data {
        Datum::Block(tag, fields) => block(*tag, fields, None),
        Datum::Chain(links) => {
            links.iter().rev().fold(Atom::Int(0), |next, (tag, fields)| block(*tag, fields, Some(next)))
        }
        Datum::Int(value) => Atom::Int(*value),
        Datum::String(bytes) => cx.ir.string(bytes),
    }
}

/// The argument that a constructor's value is: that of an unboxed one, or a record that it carries inline.
pub fn transparent_argument<'t>(used: &ConstructorUse, arguments: &'t [Expr]) -> Option<&'t Expr> {
    arguments.first().filter(|_| used.constructor.tag == Tag::Unboxed || used.constructor.inline_record.is_some())
}

pub fn construct<'t>(cx: &mut Context<'t>, used: &ConstructorUse, arguments: &'t [Expr]) -> Atom {
    let identity = used.identity.as_ref().map(|access| cx.access(access));
    if let Some(argument) = transparent_argument(used, arguments) {
        return match &argument.kind {
            ExprKind::Record { fields, base } => record(cx, fields, base.as_deref(), identity),
            _ => value(cx, argument),
        };
    }
    let mut fields = right_to_left(cx, arguments.iter());
    match (identity, used.constructor.tag) {
        (Some(identity), _) if fields.is_empty() => identity,
        (Some(identity), _) => {
            fields.insert(0, identity);
            cx.ir.block(0, &fields)
        }
        (None, Tag::Constant(index)) => Atom::Int(index.into()),
        (None, Tag::Block(tag)) => cx.ir.block(tag, &fields),
        (None, Tag::Unboxed | Tag::Extension) => unreachable!("these have an argument or an identity"),
    }
}

pub fn variant<'t>(cx: &mut Context<'t>, name: Name, argument: Option<&'t Expr>) -> Atom {
    let hash = Atom::Int(tag_hash(&name).into());
    let Some(argument) = argument else { return hash };
    let argument = value(cx, argument);
    cx.ir.block(0, &[hash, argument])
}

/// A field that is kept is read from the base in its turn, from right to left like the others.
pub fn record<'t>(
    cx: &mut Context<'t>,
    fields: &'t [(Arc<Label>, Option<Expr>)],
    base: Option<&'t Expr>,
    identity: Option<Atom>,
) -> Atom {
    let base = base.map_or(Atom::UNIT, |base| value(cx, base));
    let content = |(label, given): &'t (Arc<Label>, Option<Expr>)| match given {
        Some(expr) => value(cx, expr),
        None => field(cx, base, label, Repr::Value),
    };
    let mut contents: Vec<Atom> = fields.iter().rev().map(content).collect();
    let layout = fields[0].0.layout;
    if layout == RecordLayout::Extension {
        contents.push(identity.unwrap_or_else(|| cx.ir.field(base, 0)));
    }
    contents.reverse();
    let (kind, floats) = if fields.iter().any(|(label, _)| label.mutable) {
        (BlockKind::Mutable, Mutability::Mutable)
    } else {
        (BlockKind::Immutable, Mutability::Immutable)
    };
    match layout {
        RecordLayout::Unboxed => contents[0],
        RecordLayout::Floats => cx.ir.on_values(Primitive::AllocFloats(floats), Number::Float, &contents),
        RecordLayout::Block(tag) => cx.ir.primitive(Primitive::Alloc(tag, kind), &contents),
        RecordLayout::Extension => cx.ir.primitive(Primitive::Alloc(0, kind), &contents),
    }
}

pub fn field(cx: &mut Context<'_>, record: Atom, label: &Label, repr: Repr) -> Atom {
    let (index, mutability) = (field_index(label), mutability(label));
    match label.layout {
        RecordLayout::Unboxed => record,
        RecordLayout::Floats => cx.ir.on_values(Primitive::FloatField(index, mutability), Number::Float, &[record]),
        _ => cx.ir.bind(repr, Op::Primitive(Primitive::Field(index, mutability), [record][..].into())),
    }
}

pub fn set_field<'t>(cx: &mut Context<'t>, record: &'t Expr, label: &Label, content: &'t Expr) -> Atom {
    let operands = right_to_left(cx, [record, content].into_iter());
    let (index, immediate) = (field_index(label), cx.typed.kinds.of(content.ty) == ValueKind::Immediate);
    let primitive = match label.layout {
        RecordLayout::Floats => Primitive::SetFloatField(index),
        _ => Primitive::SetField { index, immediate },
    };
    cx.ir.on_values(primitive, Number::Float, &operands)
}

pub fn array<'t>(cx: &mut Context<'t>, elements: &'t [Expr], ty: Type) -> Atom {
    let elements = right_to_left(cx, elements.iter());
    let block = Primitive::Alloc(0, BlockKind::Mutable);
    match array_kind(cx.typed.kinds.of(ty)) {
        // With no fields, this is the runtime's one empty array.
        _ if elements.is_empty() => cx.ir.primitive(block, &[]),
        ArrayKind::Float => cx.ir.on_values(Primitive::AllocFloats(Mutability::Mutable), Number::Float, &elements),
        ArrayKind::Value | ArrayKind::Int => cx.ir.primitive(block, &elements),
        ArrayKind::Generic | ArrayKind::Of(_) => {
            let boxed = cx.ir.primitive(block, &elements);
            cx.ir.runtime("caml_make_array", &[boxed])
        }
    }
}
