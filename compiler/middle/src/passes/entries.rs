//! Has an unknown call pass floats and boxed integers without their boxes, if the closure turns out to have an entry for
//! that. `close/entry.rs` makes such entries.
//!
//! The call becomes a choice between that and the ordinary one. `unbox` and `sink` then move the boxes into the latter.

use pannier_base::Span;
use rustc_hash::FxHashSet;

use crate::ir::{Atom, Atoms, Block, Call, Callee, End, Op, Primitive, Repr, Statement, Supply, Unboxing, Var};
use crate::knowledge::Knowledge;
use crate::program::Program;

pub(super) fn run(Program { body, supply, knowledge, .. }: &mut Program) -> bool {
    // The boxes that are made here, and those that are opened.
    let (mut made, mut opened) = (FxHashSet::default(), FxHashSet::default());
    body.each_statement(&mut |Statement { results, op, .. }| match op {
        Op::Primitive(Primitive::Box(_), _) => _ = made.insert(Atom::Var(results[0])),
        Op::Primitive(Primitive::Unbox(_), operands) => _ = opened.insert(operands[0]),
        _ => {}
    });
    let mut changed = false;
    let mut rewrite = |block: &mut Block| {
        for Statement { results, op, span } in &mut block.statements {
            let (Op::Call(call), &[result]) = (&*op, &results[..]) else { continue };
            let is_unknown = matches!(call.callee, Callee::Value(Atom::Var(_) | Atom::Slot(_)));
            // A loop feeds its accumulator back, where it is never opened.
            let is_fed_back =
                matches!(result.repr, Repr::Boxed(_)) && call.arguments.iter().any(|it| it.repr() == result.repr);
            let saves =
                is_fed_back || opened.contains(&result.into()) || call.arguments.iter().any(|it| made.contains(it));
            if let Some(choice) =
                (is_unknown && saves).then(|| either(call, result, *span, supply, knowledge)).flatten()
            {
                (*op, changed) = (choice, true);
            }
        }
    };
    inner_first(body, &mut rewrite);
    changed
}

/// The blocks that `visit` adds are not met.
fn inner_first(block: &mut Block, visit: &mut impl FnMut(&mut Block)) {
    block.blocks_mut(&mut |inner| inner_first(inner, visit));
    visit(block);
}

fn either(call: &Call, result: Var, span: Span, supply: &mut Supply, knowledge: &mut Knowledge) -> Option<Op> {
    let reprs: Vec<_> = call.arguments.iter().map(|&argument| knowledge.repr(argument)).collect();
    let (unboxing, closure, label) = (Unboxing::of(&reprs, result.repr)?, call.callee.function(), supply.label());

    let mut fast = Vec::new();
    let mut unboxed = |(&argument, repr): (&Atom, Repr)| {
        let Repr::Boxed(number) = repr else { return argument };
        let raw = supply.var(number.unboxed());
        fast.push(Statement::primitive(raw, Primitive::Unbox(number), &[argument], Span::default()));
        raw.into()
    };
    let arguments: Atoms = call.arguments.iter().zip(reprs).map(&mut unboxed).collect();
    let [returned, whole, ordinary] = [result.repr.unboxed(), result.repr, result.repr].map(|repr| supply.var(repr));
    let direct = Call { callee: Callee::Unboxed(closure), arguments, ..call.clone() };
    fast.push(Statement::new(&[returned], Op::Call(direct), span));
    let value = if let Repr::Boxed(number) = result.repr {
        fast.push(Statement::primitive(whole, Primitive::Box(number), &[returned.into()], Span::default()));
        whole
    } else {
        returned
    };
    let slow = vec![Statement::new(&[ordinary], Op::Call(call.clone()), span)];

    let arm = |statements, value: Var| Block { statements, end: End::jump(label, &[value.into()]) };
    let has_entry = supply.var(Repr::Int);
    let test = Statement::primitive(has_entry, Primitive::HasEntry(unboxing), &[closure], Span::default());
    let end = End::branch(has_entry.into(), arm(fast, value), arm(slow, ordinary));
    Some(Op::Join(label, Box::new(Block { statements: vec![test], end })))
}
