//! Reads and writes of bigarrays: in line where the type gives the elements and the layout, and otherwise by the runtime.

use pannier_typing::tree::{BigarrayElement, BigarrayLayout, ValueKind};

use super::catalogue::Direction;
use super::expand::{box_of, check_window};
use crate::ir::{Access, Atom, Builder, IntOp, Number, Primitive, Scalar};

/// How a number is stored, and how it is boxed, unless it is an immediate.
type Form = (Scalar, Option<Number>);

/// `operands` are the array, which is of this `kind`, its indices and any new value.
pub fn element(ir: &mut Builder, direction: Direction, checked: bool, kind: ValueKind, operands: &[Atom]) -> Atom {
    let (array, value) = (operands[0], written(direction, operands));
    let indices = &operands[1..operands.len() - usize::from(value.is_some())];
    let ValueKind::Bigarray(element, layout) = kind else {
        let verb = if direction == Direction::Get { "get" } else { "set" };
        return ir.runtime(&format!("caml_ba_{verb}_{}", indices.len()), operands);
    };
    let mut axes: Vec<(u8, Atom)> = (0..).zip(indices.iter().copied()).collect();
    if layout == BigarrayLayout::Fortran {
        axes.reverse();
    }
    // The position of the element's row, which an inner loop seldom changes, and its index there.
    let mut position = None;
    for (axis, mut index) in axes {
        if layout == BigarrayLayout::Fortran {
            index = ir.primitive(Primitive::Int(IntOp::Sub), &[index, Atom::Int(1)]);
        }
        let size = ir.primitive(Primitive::BigarrayDimension(axis), &[array]);
        if checked {
            ir.primitive(Primitive::CheckBound, &[index, size]);
        }
        let row = position.map_or(Atom::Int(0), |(row, outer)| {
            let rows = ir.primitive(Primitive::Int(IntOp::Add), &[row, outer]);
            ir.primitive(Primitive::Int(IntOp::Mul), &[rows, size])
        });
        position = Some((row, index));
    }
    let (form, (row, index)) = (form(element), position.expect("a primitive has an index"));
    transfer(ir, form, form.0.bytes(), [array, row, index], value)
}

/// `operands` are an array of bytes, the index of the first byte and any new value.
pub fn bytes(ir: &mut Builder, direction: Direction, checked: bool, access: Access, operands: &[Atom]) -> Atom {
    let form = (access.scalar(), box_of(access));
    if checked {
        let length = ir.primitive(Primitive::BigarrayDimension(0), &operands[..1]);
        check_window(ir, operands[1], access, length);
    }
    transfer(ir, form, 1, [operands[0], Atom::Int(0), operands[1]], written(direction, operands))
}

fn written(direction: Direction, operands: &[Atom]) -> Option<Atom> {
    operands.last().copied().filter(|_| direction == Direction::Set)
}

fn form(element: BigarrayElement) -> Form {
    match element {
        BigarrayElement::Float32 => (Scalar::F32, Some(Number::Float)),
        BigarrayElement::Float64 => (Scalar::F64, Some(Number::Float)),
        BigarrayElement::Signed8 => (Scalar::I8, None),
        BigarrayElement::Unsigned8 => (Scalar::U8, None),
        BigarrayElement::Signed16 => (Scalar::I16, None),
        BigarrayElement::Unsigned16 => (Scalar::U16, None),
        BigarrayElement::Int => (Scalar::I64, None),
        BigarrayElement::Int32 => (Scalar::I32, Some(Number::Int32)),
        BigarrayElement::Int64 => (Scalar::I64, Some(Number::Int64)),
        BigarrayElement::Nativeint => (Scalar::I64, Some(Number::Nativeint)),
    }
}

/// Stores `value`, or loads if there is none.
fn transfer(
    ir: &mut Builder,
    (scalar, number): Form,
    step: u8,
    [array, row, index]: [Atom; 3],
    value: Option<Atom>,
) -> Atom {
    let start = ir.primitive(Primitive::BigarrayAddress(step), &[array, row]);
    let Some(value) = value else {
        let raw = ir.primitive(Primitive::BigarrayGet(scalar, step), &[array, start, index]);
        let convert = number.map_or(Primitive::TagInt, Primitive::Box);
        return if scalar.is_short() { raw } else { ir.primitive(convert, &[raw]) };
    };
    let raw = ir.primitive(number.map_or(Primitive::UntagInt, Primitive::Unbox), &[value]);
    ir.primitive(Primitive::BigarraySet(scalar, step), &[array, start, index, raw])
}
