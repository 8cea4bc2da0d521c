//! The check of `[@poll error]`, on optimised code.

use pannier_base::{Diagnostic, Span};

use crate::Profile;
use crate::ir::{ArrayKind, Atom, Block, Call, Callee, End, Function, Op, Primitive};

/// The functions that are marked `[@poll error]`.
fn each_marked(program: &Block, visit: &mut impl FnMut(&Function)) {
    program.each_block(&mut |block| {
        let groups =
            block.statements.iter().filter_map(|s| if let Op::Functions(group) = &s.op { Some(group) } else { None });
        groups.flatten().filter(|function| function.poll_error).for_each(&mut *visit);
    });
}

/// An error at each function marked `[@poll error]` in which another thread or a signal handler could get a turn.
///
/// Only the release profile inlines, so only it can judge a call of a known function.
pub(crate) fn check(program: &Block, profile: Profile) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    each_marked(program, &mut |function| found.extend(first_poll(function, profile).map(|poll| (poll, function.name))));
    found.sort();
    found.dedup();
    let report = |((span, what), name)| {
        Diagnostic::error(span, format!("{name} is marked [@poll error], but it can be interrupted at this {what}."))
            .note("Such a function may not allocate, call a function or loop, except for a fixed few turns.")
    };
    found.into_iter().map(report).collect()
}

fn first_poll(function: &Function, profile: Profile) -> Option<(Span, &'static str)> {
    let counts = |call: &Call| profile == Profile::Release || matches!(call.callee, Callee::Value(Atom::Var(_)));
    let mut polls = Vec::new();
    function.body.each_local_block(&mut |block| {
        let judged =
            block.statements.iter().filter(|statement| !matches!(&statement.op, Op::Call(call) if !counts(call)));
        polls.extend(judged.filter_map(|statement| Some((statement.span, poll_in(&statement.op)?))));
        match &block.end {
            End::TailCall(call, span) if counts(call) => polls.push((*span, "call")),
            End::Loop(cycle) if !cycle.is_short() => polls.push((function.span, "function's loop")),
            _ => {}
        }
    });
    polls.into_iter().map(|(span, what)| (if span.is_none() { function.span } else { span.uncopied() }, what)).min()
}

fn poll_in(op: &Op) -> Option<&'static str> {
    match op {
        Op::Call(_) => Some("call"),
        Op::Foreign(foreign, _) if !foreign.no_alloc => Some("call of C"),
        Op::Functions(_) | Op::Primitive(Primitive::Box(_), _) => Some("allocation"),
        Op::Primitive(Primitive::Alloc(..) | Primitive::AllocFloats(_), fields) if !fields.is_empty() => {
            Some("allocation")
        }
        Op::Primitive(Primitive::ArrayGet(ArrayKind::Generic | ArrayKind::Of(_)), _) => {
            Some("read of an array that may hold floats")
        }
        _ => None,
    }
}
