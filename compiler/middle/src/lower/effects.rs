//! Handlers of effects. The body and each sort of case become functions, which `CamlinternalEffect.handle` runs.

use pannier_typing::tree::Handler;

use super::expression::finish;
use super::flow::Next;
use super::{Context, cases, function};
use crate::ir::{Atom, Call, End, Function, FunctionKind};
use crate::matching::{Failure, Subject};

fn closure<'t>(cx: &mut Context<'t>, arity: usize, body: impl FnOnce(&mut Context<'t>, &[Atom]) -> End) -> Atom {
    function::made(cx, (Function::ANONYMOUS.into(), FunctionKind::Plain), arity, body)
}

pub fn handle<'t>(cx: &mut Context<'t>, handler: &'t Handler) -> Atom {
    let matching = &handler.matching;
    let body = closure(cx, 1, |cx, _| finish(cx, &matching.subject, Next::Return));
    // One function has the cases for values and for exceptions, since a case may be for both.
    let ended = closure(cx, 2, |cx, given| {
        cases::with_exceptions(cx, matching, &[matching.subject.ty], Next::Return, |cx, label, raised| {
            let returned = End::jump(label, &[given[1]]).into();
            End::branch(given[0], cx.block(|cx| raised(cx, given[1])), returned)
        })
    });
    let [returned, raised] = [0, 1].map(|has_raised| {
        closure(cx, 1, |cx, given| End::TailCall(Call::new(ended, &[Atom::Int(has_raised), given[0]]), cx.ir.span))
    });
    let performed = closure(cx, 3, |cx, given| {
        cx.bind(handler.continuation, given[1]);
        cases::select(cx, Subject::Whole(given[0]), &handler.effects, Failure::Forward(given[2]), Next::Return)
    });
    cx.support("Effect", "handle", &[body, returned, raised, performed])
}
