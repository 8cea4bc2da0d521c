//! What the optimiser has left in a unit, in the source's terms: the calls and closures for `pannier inspect calls`.

use pannier_base::Span;
use rustc_hash::FxHashMap;

use crate::ir::{Arity, Atom, Block, Call, Callee, End, Function, Op, Primitive, Statement, closed};

/// Each call as direct, unknown or partial, and each closure that is allocated with the reason, in source order.
pub fn remarks(unit: &closed::Unit) -> Vec<(Span, String)> {
    let mut remarks = Vec::new();
    for function in &unit.functions {
        let reasons = escapes(&function.body);
        function.body.each_block(&mut |block| {
            for Statement { results, op, span } in &block.statements {
                match op {
                    Op::Call(call) => remarks.push((*span, describe_call(call))),
                    Op::Closures(closures) => remarks.extend(results.iter().zip(closures).map(|(&name, closure)| {
                        let reason =
                            reasons.get(&name.into()).map_or("holds the function's free variables", String::as_str);
                        (*span, describe_closure(closure, reason))
                    })),
                    _ => {}
                }
            }
            if let End::TailCall(call, span) = &block.end {
                remarks.push((*span, describe_call(call)));
            }
        });
    }
    remarks.retain(|(span, _)| !span.is_none());
    remarks.iter_mut().for_each(|(span, _)| *span = span.uncopied());
    remarks.sort();
    remarks.dedup();
    remarks
}

fn describe_arity(arity: Arity) -> String {
    match arity {
        Arity::Curried(count) => format!("arity {count}"),
        Arity::Tupled(count) => format!("arity 1 (a tuple of {count})"),
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn describe_call(call: &Call) -> String {
    let given = counted(call.arguments.len(), "argument");
    match (call.callee, call.short_of) {
        (Callee::Direct { code, arity, .. }, _) => format!("direct call of {code}, {}", describe_arity(arity)),
        (Callee::Value(_), Some(arity)) => format!("partial application to {given}, {}", describe_arity(arity)),
        (Callee::Value(_), None) | (Callee::Unboxed(_), _) => format!("unknown call with {given}"),
    }
}

fn describe_closure(closure: &closed::Closure, reason: &str) -> String {
    let is_partial =
        closure.code.as_str().rsplit('.').next().is_some_and(|name| name.split('~').next() == Some(Function::PARTIAL));
    let what = if is_partial { "partial application".to_owned() } else { closure.code.to_string() };
    let (arity, captures) = (describe_arity(closure.arity), counted(closure.captures.len(), "capture"));
    format!("closure for {what}, {arity}, {captures}: it {reason}")
}

/// For each value, the first use that needs it on the heap.
fn escapes(body: &Block) -> FxHashMap<Atom, String> {
    let mut reasons = FxHashMap::default();
    let mut note = |operands: &[Atom], reason: &dyn Fn() -> String| {
        for &operand in operands {
            reasons.entry(operand).or_insert_with(reason);
        }
    };
    body.each_block(&mut |block| {
        block.calls(&mut |call| match call.callee {
            Callee::Direct { code, .. } => note(&call.arguments, &|| format!("is passed to {code}")),
            Callee::Value(_) | Callee::Unboxed(_) => {
                note(&call.arguments, &|| "is passed to an unknown function".to_owned())
            }
        });
        for statement in &block.statements {
            match &statement.op {
                Op::Primitive(Primitive::Opaque, operands) => note(operands, &|| "is made opaque".to_owned()),
                Op::Primitive(_, operands) => note(operands, &|| "is stored in a block".to_owned()),
                Op::Foreign(function, operands) => note(operands, &|| format!("is passed to {}", function.name)),
                Op::Store(_, value) => note(&[*value], &|| "is a top-level value".to_owned()),
                Op::Closures(closures) => {
                    closures
                        .iter()
                        .for_each(|other| note(&other.captures, &|| format!("is captured by {}", other.code)));
                }
                _ => {}
            }
        }
        match &block.end {
            End::Return(values) => note(values, &|| "is returned".to_owned()),
            End::Jump(_, values) => note(values, &|| "is one of several values that meet".to_owned()),
            _ => {}
        }
    });
    reasons
}
