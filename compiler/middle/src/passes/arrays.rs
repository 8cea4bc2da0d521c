//! Makes an access to an array of unknown kind direct where the use of the element shows its type, as it does once
//! polymorphic code is inlined or a functor is specialised.
//!
//! An array that holds a float still has its tag tested, because programs fill arrays with `Obj.magic 0` before they
//! store floats in them. What is saved is the box.

use std::mem::take;

use pannier_base::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{
    ArrayKind, Atom, Block, Builder, Comparison, End, Mutability, Number, Op, Primitive, Repr, Statement, Var,
};
use crate::program::Program;

pub(super) const FLOAT_ARRAY_TAG: i64 = 254;

pub(super) fn run(program: &mut Program) -> bool {
    let mut builder = Builder::default();
    builder.supply = take(&mut program.supply);
    let (mut boxes, mut changed) = (FxHashSet::default(), false);
    program.body.each_block(&mut |block| {
        let is_box = |statement: &&Statement| matches!(statement.op, Op::Primitive(Primitive::Box(Number::Float), _));
        boxes.extend(block.statements.iter().filter(is_box).map(|statement| Atom::Var(statement.results[0])));
    });
    program.body.each_block_mut(&mut |block| {
        let is_generic = |statement: &Statement| {
            matches!(
                statement.op,
                Op::Primitive(Primitive::ArrayGet(ArrayKind::Generic) | Primitive::ArraySet(ArrayKind::Generic), _)
            )
        };
        if block.statements.iter().any(is_generic) {
            changed |= rewrite(block, &boxes, &mut builder);
        }
    });
    program.supply = builder.supply;
    changed
}

/// Walks backwards, with what the coming primitives take each variable to be. A call or a branch in between could be
/// what establishes the type, so it forgets everything.
fn rewrite(block: &mut Block, boxes: &FxHashSet<Atom>, builder: &mut Builder) -> bool {
    let (mut demands, mut changed) = (FxHashMap::default(), false);
    let mut reversed = Vec::with_capacity(block.statements.len());
    while let Some(mut statement) = block.statements.pop() {
        let Statement { results, op: Op::Primitive(primitive, operands), span } = &mut statement else {
            demands.clear();
            reversed.push(statement);
            continue;
        };
        let demand = results.first().and_then(|&result| demands.get(&Atom::Var(result))).copied();
        match (*primitive, demand) {
            (Primitive::ArrayGet(ArrayKind::Generic), Some(Repr::Int)) => {
                *primitive = Primitive::ArrayGet(ArrayKind::Value)
            }
            (Primitive::ArrayGet(ArrayKind::Generic), Some(_)) => {
                reversed.extend(get_float(results[0], operands, *span, builder).into_iter().rev());
                changed = true;
                continue;
            }
            (Primitive::ArraySet(ArrayKind::Generic), _) if boxes.contains(&operands[2]) => {
                statement = set_float(operands, *span, builder);
                changed = true;
            }
            (Primitive::Unbox(Number::Float), _) => _ = demands.insert(operands[0], Repr::Float),
            _ => {
                let signature = primitive.signature();
                let integers = operands.iter().enumerate().filter(|&(index, _)| signature.operand(index) == Repr::Int);
                demands.extend(integers.map(|(_, &operand)| (operand, Repr::Int)));
            }
        }
        reversed.push(statement);
    }
    block.statements.extend(reversed.into_iter().rev());
    changed
}

/// A join of the access to a flat array and to any other. `access` gives what each passes on.
fn by_tag(
    array: Atom,
    results: &[Var],
    span: Span,
    builder: &mut Builder,
    access: impl Fn(&mut Builder, ArrayKind) -> Option<Atom>,
) -> Statement {
    let label = builder.label();
    builder.span = span;
    builder.open();
    let tag = builder.primitive(Primitive::Tag(Mutability::Immutable), &[array]);
    let is_flat = builder.primitive(Primitive::IntCompare(Comparison::Equal), &[tag, Atom::Int(FLOAT_ARRAY_TAG)]);
    let [flat, other] = [ArrayKind::Float, ArrayKind::Value].map(|kind| {
        builder.open();
        let result = access(builder, kind);
        builder.close(End::jump(label, result.as_slice()))
    });
    Statement::new(results, Op::Join(label, Box::new(builder.close(End::branch(is_flat, flat, other)))), span)
}

fn get_float(element: Var, operands: &[Atom], span: Span, builder: &mut Builder) -> [Statement; 2] {
    let raw = builder.var(Repr::Float);
    let read = by_tag(operands[0], &[raw], span, builder, |builder, kind| {
        let read = builder.primitive(Primitive::ArrayGet(kind), operands);
        Some(if kind == ArrayKind::Float { read } else { builder.unboxed(Number::Float, read) })
    });
    [read, Statement::primitive(element, Primitive::Box(Number::Float), &[raw.into()], span)]
}

fn set_float(operands: &[Atom], span: Span, builder: &mut Builder) -> Statement {
    by_tag(operands[0], &[], span, builder, |builder, kind| {
        builder.on_values(Primitive::ArraySet(kind), Number::Int64, operands);
        None
    })
}
