//! Writes the IR of a primitive whose operands have been evaluated.

use pannier_typing::tree::ValueKind;

use super::bigarray;
use super::catalogue::{Bounds, BoxedOp, Direction, Operation, width};
use crate::ir::{
    Access, ArrayKind, Atom, AtomicOp, Builder, Comparison, End, Foreign, IntOp, Mutability, Number, Op, Primitive,
    Repr,
};
use crate::lower::representation::{array_kind, number, repr};
use crate::lower::{Context, suspension};

/// `kinds` are those of the parameters and then of the result, as far as they are known.
pub fn expand(cx: &mut Context<'_>, operation: Operation, kinds: &[ValueKind], operands: &[Atom]) -> Atom {
    let kind = |index: usize| kinds.get(index).copied().unwrap_or_default();
    let unchecked = cx.options.unchecked;
    let is_checked = |bounds| bounds == Bounds::Checked && !unchecked;
    let ir = &mut cx.ir;
    match operation {
        Operation::Identity => operands[0],
        Operation::Constant(value) => Atom::Int(value),
        Operation::Instruction(read @ (Primitive::Field(..) | Primitive::Atomic(AtomicOp::Load)), _) => {
            ir.bind(repr(kind(1)), Op::Primitive(read, operands.into()))
        }
        Operation::Instruction(primitive, words) => ir.on_values(primitive, words, operands),
        Operation::WithConstant(op, constant) => ir.primitive(Primitive::Int(op), &[operands[0], Atom::Int(constant)]),
        Operation::Negate => ir.primitive(Primitive::Int(IntOp::Sub), &[Atom::Int(0), operands[0]]),
        Operation::Boxed(number, op) => boxed(ir, number, op, operands),
        Operation::Step(step) => add_to(ir, operands[0], Atom::Int(step)),
        Operation::Compare(comparison) => compare(ir, comparison, kind(0), operands),
        Operation::SetField(index) => {
            ir.primitive(Primitive::SetField { index, immediate: kind(1) == ValueKind::Immediate }, operands)
        }
        Operation::Element(direction, bounds, fixed) => {
            if is_checked(bounds) {
                let length = ir.primitive(Primitive::ArrayLength, &operands[..1]);
                ir.primitive(Primitive::CheckBound, &[operands[1], length]);
            }
            match (direction, fixed.unwrap_or(array_kind(kind(0)))) {
                (Direction::Get, array @ (ArrayKind::Value | ArrayKind::Of(_))) => {
                    ir.bind(repr(kind(2)), Op::Primitive(Primitive::ArrayGet(array), operands.into()))
                }
                (Direction::Get, array) => ir.on_values(Primitive::ArrayGet(array), Number::Float, operands),
                (Direction::Set, array) => ir.on_values(Primitive::ArraySet(array), Number::Float, operands),
            }
        }
        Operation::Bytes(direction, bounds, access) => bytes(ir, direction, is_checked(bounds), access, operands),
        Operation::Perform => cx.support("Effect", "perform", operands),
        Operation::Apply { function } => ir.call(operands[function], &[operands[1 - function]]),
        Operation::Raise(trace) => {
            if operands.len() == 2 {
                ir.runtime("caml_restore_raw_backtrace", operands);
            }
            cx.joined(Repr::Value, |cx, _| End::Raise(operands[0], trace, cx.ir.span))
        }
        Operation::Force => suspension::force(cx, operands[0]),
        Operation::Location(location) => {
            let here = location.value(cx);
            operands.first().map_or(here, |&operand| cx.ir.block(0, &[here, operand]))
        }
        Operation::Runtime(name) => ir.runtime(name, &[Atom::UNIT]),
        Operation::BigarrayElement(direction, bounds) => {
            bigarray::element(ir, direction, is_checked(bounds), kind(0), operands)
        }
        Operation::BigarrayBytes(direction, bounds, access) => {
            bigarray::bytes(ir, direction, is_checked(bounds), access, operands)
        }
        Operation::Unsupported(_) => Atom::UNIT,
    }
}

fn boxed(ir: &mut Builder, number: Number, op: BoxedOp, operands: &[Atom]) -> Atom {
    let is_float = number == Number::Float;
    let word = match op {
        BoxedOp::Arithmetic(op @ (IntOp::ShiftLeft | IntOp::ShiftRight | IntOp::ShiftRightUnsigned)) => {
            let count = ir.primitive(Primitive::UntagInt, &operands[1..]);
            return ir.on_values(Primitive::Word(op, width(number)), number, &[operands[0], count]);
        }
        BoxedOp::Arithmetic(op) => return ir.on_values(Primitive::Word(op, width(number)), number, operands),
        BoxedOp::Negate => {
            return ir.on_values(Primitive::Word(IntOp::Sub, width(number)), number, &[Atom::Word(0), operands[0]]);
        }
        BoxedOp::ToFloat => return ir.on_values(Primitive::WordToFloat, number, operands),
        BoxedOp::ToInt => {
            let raw = ir.unboxed(number, operands[0]);
            let word = if is_float { ir.primitive(Primitive::FloatToWord, &[raw]) } else { raw };
            return ir.primitive(Primitive::TagInt, &[word]);
        }
        BoxedOp::OfInt => ir.primitive(Primitive::UntagInt, operands),
        BoxedOp::From(other) => ir.unboxed(other, operands[0]),
        BoxedOp::OfFloat => {
            let float = ir.unboxed(Number::Float, operands[0]);
            let conversion = if number == Number::Int32 { Primitive::FloatToInt32 } else { Primitive::FloatToWord };
            let raw = ir.primitive(conversion, &[float]);
            return ir.boxed(number, raw);
        }
    };
    let raw = match number {
        Number::Float => ir.primitive(Primitive::WordToFloat, &[word]),
        Number::Int32 => ir.primitive(Primitive::Extend32, &[word]),
        Number::Int64 | Number::Nativeint => word,
    };
    ir.boxed(number, raw)
}

/// Adds to the integer in a block's first field.
fn add_to(ir: &mut Builder, block: Atom, amount: Atom) -> Atom {
    let before = ir.bind(Repr::Int, Op::Primitive(Primitive::Field(0, Mutability::Mutable), [block][..].into()));
    let after = ir.primitive(Primitive::Int(IntOp::Add), &[before, amount]);
    ir.primitive(Primitive::SetField { index: 0, immediate: true }, &[block, after])
}

fn compare(ir: &mut Builder, comparison: Option<Comparison>, kind: ValueKind, operands: &[Atom]) -> Atom {
    let mut call = |name: &str, no_alloc| {
        ir.bind(Repr::Int, Op::Foreign(Foreign { name: name.into(), no_alloc }, operands.into()))
    };
    match (kind, number(kind), comparison) {
        (ValueKind::Immediate, ..) => {
            ir.primitive(comparison.map_or(Primitive::IntOrder, Primitive::IntCompare), operands)
        }
        (_, Some(Number::Float), _) => {
            ir.on_values(comparison.map_or(Primitive::FloatOrder, Primitive::FloatCompare), Number::Float, operands)
        }
        (_, Some(number), _) => {
            ir.on_values(comparison.map_or(Primitive::WordOrder, Primitive::WordCompare), number, operands)
        }
        (ValueKind::String | ValueKind::Bytes, _, None) => call("caml_string_compare", true),
        (ValueKind::String | ValueKind::Bytes, _, Some(Comparison::Equal)) => call("caml_string_equal", true),
        (ValueKind::String | ValueKind::Bytes, _, Some(Comparison::NotEqual)) => {
            let equal = call("caml_string_equal", true);
            ir.primitive(Primitive::Not, &[equal])
        }
        (ValueKind::String | ValueKind::Bytes, _, Some(comparison)) => {
            let order = call("caml_string_compare", true);
            ir.primitive(Primitive::IntCompare(comparison), &[order, Atom::Int(0)])
        }
        (.., None) => call("caml_compare", false),
        (.., Some(Comparison::Equal)) => call("caml_equal", false),
        (.., Some(Comparison::NotEqual)) => call("caml_notequal", false),
        (.., Some(Comparison::Less)) => call("caml_lessthan", false),
        (.., Some(Comparison::LessEqual)) => call("caml_lessequal", false),
        (.., Some(Comparison::Greater)) => call("caml_greaterthan", false),
        (.., Some(Comparison::GreaterEqual)) => call("caml_greaterequal", false),
    }
}

fn bytes(ir: &mut Builder, direction: Direction, checked: bool, access: Access, operands: &[Atom]) -> Atom {
    if checked {
        let length = ir.primitive(Primitive::BytesLength, &operands[..1]);
        check_window(ir, operands[1], access, length);
    }
    let primitive = if direction == Direction::Get { Primitive::BytesGet(access) } else { Primitive::BytesSet(access) };
    ir.on_values(primitive, box_of(access).unwrap_or(Number::Int64), operands)
}

/// How the result of an access is boxed, unless it is an immediate.
pub fn box_of(access: Access) -> Option<Number> {
    match access {
        Access::Bits8 | Access::Bits16 => None,
        Access::Bits32 => Some(Number::Int32),
        Access::Bits64 => Some(Number::Int64),
    }
}

/// Checks that the bytes of an access from `first` on lie within `length`.
pub fn check_window(ir: &mut Builder, first: Atom, access: Access, length: Atom) {
    let size = i64::from(access.scalar().bytes());
    ir.primitive(Primitive::CheckBound, &[first, length]);
    if size > 1 {
        let last = ir.primitive(Primitive::Int(IntOp::Add), &[first, Atom::Int(size - 1)]);
        ir.primitive(Primitive::CheckBound, &[last, length]);
    }
}
