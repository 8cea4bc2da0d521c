//! What the optimiser has left in a unit, in the source's terms: the calls and closures for `pannier inspect calls`,
//! and the allocations that `[@zero_alloc]` forbids.

use pannier_syntax::{Diagnostic, Name, Severity, Span};
use rustc_hash::FxHashMap;

use crate::ir::{Arity, Atom, Block, Call, Callee, End, Op, Primitive, Statement, closed};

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
        (Callee::Value(_), None) => format!("unknown call with {given}"),
    }
}

fn describe_closure(closure: &closed::Closure, reason: &str) -> String {
    let is_partial =
        closure.code.as_str().rsplit('.').next().is_some_and(|name| name.split('~').next() == Some(PARTIAL));
    let what = if is_partial { "partial application".to_owned() } else { closure.code.to_string() };
    let (arity, captures) = (describe_arity(closure.arity), counted(closure.captures.len(), "capture"));
    format!("closure for {what}, {arity}, {captures}: it {reason}")
}

/// The name of the function that a partial application becomes.
pub(crate) const PARTIAL: &str = "partial";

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
            Callee::Value(_) => note(&call.arguments, &|| "is passed to an unknown function".to_owned()),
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

/// A warning at each allocation in a function marked `[@zero_alloc]`, except on the way to a `raise`.
pub(crate) fn check_zero_alloc(program: &Block) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    program.each_block(&mut |block| {
        let groups =
            block.statements.iter().filter_map(|s| if let Op::Functions(group) = &s.op { Some(group) } else { None });
        for function in groups.flatten().filter(|function| function.zero_alloc) {
            function.body.each_local_block(&mut |block| {
                for Statement { op, span, .. } in
                    block.statements.iter().filter(|_| !matches!(block.end, End::Raise(..)))
                {
                    let what = match op {
                        Op::Functions(_) => "closure",
                        Op::Primitive(Primitive::Box(_), _) => "boxed number",
                        Op::Primitive(Primitive::Alloc(..) | Primitive::AllocFloats(_), fields)
                            if !fields.is_empty() =>
                        {
                            "block"
                        }
                        _ => continue,
                    };
                    found.push((if span.is_none() { function.span } else { *span }, what, function.name));
                }
            });
        }
    });
    found.sort();
    found.dedup();
    let warn = |(span, what, name)| {
        let severity = Severity::Alert { kind: Name::from("zero_alloc"), fatal: false };
        Diagnostic::new(severity, span, format!("This {what} escapes to the heap, but {name} is marked [@zero_alloc]."))
            .note("Use it only where it is made, or remove the attribute. `pannier inspect calls` tells why a closure escapes.")
    };
    found.into_iter().map(warn).collect()
}
