//! Applications. Nested ones become one call, whose arguments are evaluated from right to left.

use pannier_base::deep;
use pannier_syntax::Warning;
use pannier_typing::tree::{self, Access, Apply, Argument, Expr, ExprKind, ObjectExpr, Type};

use super::expression::{self, right_to_left};
use super::flow::{self, Next};
use super::function::{self, MOST_ARGUMENTS};
use super::{Context, object, primitive, tail_cons};
use crate::ir::{Atom, Call, End, Function, FunctionKind, Op, Repr, Trace};

/// An application with every argument there, after flattening.
pub struct Flat<'t> {
    pub head: &'t Expr,
    pub arguments: Vec<&'t Expr>,
}

/// What is left to do when the operands of an application have been evaluated.
enum Prepared {
    Done(Atom),
    Call(Call),
}

impl<'t> Flat<'t> {
    /// Nothing if the application skips a parameter.
    pub fn of(apply: &'t Apply) -> Option<Self> {
        Some(Self::new(&apply.function, given(&apply.arguments)?))
    }

    fn new(mut head: &'t Expr, arguments: Vec<&'t Expr>) -> Self {
        let mut reversed = arguments;
        reversed.reverse();
        loop {
            match (&head.kind, &reversed[..]) {
                // Only `&&` and `||` with both their operands at once skip the second.
                (ExprKind::Apply(inner), _) if is_connective(&inner.function) => break,
                (ExprKind::Apply(inner), _) if let Some(earlier) = given(&inner.arguments) => {
                    reversed.extend(earlier.into_iter().rev());
                    head = &inner.function;
                }
                (ExprKind::Primitive(external), &[.., second, first]) if external.name == "%revapply" => {
                    reversed.splice(reversed.len() - 2.., [first]);
                    head = second;
                }
                (ExprKind::Primitive(external), &[.., _, first]) if external.name == "%apply" => {
                    reversed.pop();
                    head = first;
                }
                _ => break,
            }
        }
        reversed.reverse();
        Self { head, arguments: reversed }
    }

    /// The name of the `external` that this applies to exactly its arguments.
    pub fn primitive(&self) -> Option<&'static str> {
        match &self.head.kind {
            ExprKind::Primitive(external) if external.parameters.len() == self.arguments.len() => {
                Some(external.name.as_str())
            }
            _ => None,
        }
    }

    fn prepare(&self, cx: &mut Context<'t>) -> Prepared {
        let mut arguments = &self.arguments[..];
        let (function, mut operands) = match &self.head.kind {
            ExprKind::Primitive(external) if (1..=arguments.len()).contains(&external.parameters.len()) => {
                let own;
                (own, arguments) = arguments.split_at(external.parameters.len());
                (primitive::applied(cx, external, self.head.ty, own), Vec::new())
            }
            ExprKind::Object(operation) if object::is_call(operation) => {
                let (function, first) = object::callee(cx, operation);
                (function, vec![first])
            }
            _ if follows_arguments(cx, self.head) => {
                let operands = right_to_left(cx, std::mem::take(&mut arguments).iter().copied());
                (expression::value(cx, self.head), operands)
            }
            _ => (expression::value(cx, self.head), Vec::new()),
        };
        operands.extend(right_to_left(cx, arguments.iter().copied()));
        if operands.is_empty() { Prepared::Done(function) } else { Prepared::Call(last_call(cx, function, &operands)) }
    }
}

impl Prepared {
    fn value(self, cx: &mut Context<'_>, repr: Repr) -> Atom {
        match self {
            Self::Done(result) => result,
            Self::Call(call) => cx.ir.bind(repr, Op::Call(call)),
        }
    }

    fn finish(self, cx: &mut Context<'_>, ty: Type, next: Next) -> End {
        match (self, next) {
            (Self::Call(call), Next::Return | Next::Build) => End::TailCall(call, cx.ir.span),
            (prepared, _) => {
                let result = prepared.value(cx, cx.repr(ty));
                next.deliver(cx, result)
            }
        }
    }
}

/// Whether a computed function is evaluated after its arguments. The manual leaves that open, so this follows ocamlopt.
fn follows_arguments(cx: &Context<'_>, mut function: &Expr) -> bool {
    // In `list |> map ~f:(...)` the list comes first, as it would if the labelled argument followed it.
    if let ExprKind::Apply(inner) = &function.kind {
        return given(&inner.arguments).is_none();
    }
    let mut defined = Vec::new();
    loop {
        function = match &function.kind {
            ExprKind::Let(it, body) => {
                defined.extend(it.bindings.iter().filter_map(function::named).map(|named| named.0));
                body
            }
            ExprKind::Match(it) if let [only] = &it.cases[..] => &only.body,
            ExprKind::Sequence(steps) => &steps[steps.len() - 1],
            ExprKind::Value(Access::Local(it)) => return defined.contains(it) || cx.functions.contains(*it),
            other => return matches!(other, ExprKind::Function(_)),
        }
    }
}

fn is_connective(function: &Expr) -> bool {
    matches!(&function.kind, ExprKind::Primitive(external) if matches!(external.name.as_str(), "%sequand" | "%sequor"))
}

fn given(arguments: &[Argument]) -> Option<Vec<&Expr>> {
    arguments.iter().map(|argument| argument.value.as_ref()).collect()
}

/// A call with any number of arguments. Those past the most that one call can pass take calls of their own, of which
/// this gives the last.
pub fn last_call(cx: &mut Context<'_>, mut function: Atom, mut arguments: &[Atom]) -> Call {
    while arguments.len() > MOST_ARGUMENTS {
        function = cx.ir.call(function, &arguments[..MOST_ARGUMENTS]);
        arguments = &arguments[MOST_ARGUMENTS..];
    }
    Call::new(function, arguments)
}

/// Applies a function to any number of arguments, or to none.
pub fn apply(cx: &mut Context<'_>, function: Atom, arguments: &[Atom]) -> Atom {
    if arguments.is_empty() {
        function
    } else {
        Prepared::Call(last_call(cx, function, arguments)).value(cx, Repr::Value)
    }
}

/// Whether this is `&&`, `||`, a `raise`, or the negation of one, which are better written as jumps than as values.
pub fn directs_control(expr: &Expr) -> bool {
    let ExprKind::Apply(apply) = &expr.kind else { return false };
    let ExprKind::Primitive(external) = &apply.function.kind else { return false };
    match (external.name.as_str(), &apply.arguments[..]) {
        ("%sequand" | "%sequor", [left, right]) => left.value.is_some() && right.value.is_some(),
        ("%boolnot", [Argument { value: Some(operand), .. }]) => deep(|| directs_control(operand)),
        (name, [Argument { value: Some(_), .. }]) => primitive::raises(name).is_some(),
        _ => false,
    }
}

fn prepare<'t>(cx: &mut Context<'t>, apply: &'t Apply, flat: Option<&Flat<'t>>) -> Prepared {
    let Some(flat) = flat else {
        let head = |cx: &mut Context<'t>, first| Flat::new(&apply.function, first).prepare(cx).value(cx, Repr::Value);
        return Prepared::Done(with_gaps(cx, &apply.arguments, head));
    };
    match flat.prepare(cx) {
        Prepared::Call(call) if apply.inline != tree::Inline::Default => {
            Prepared::Call(Call { inline: function::inline(apply.inline), ..call })
        }
        prepared => prepared,
    }
}

pub fn value<'t>(cx: &mut Context<'t>, apply: &'t Apply, ty: Type) -> Atom {
    check_tail_call(cx, apply, false);
    prepare(cx, apply, Flat::of(apply).as_ref()).value(cx, cx.repr(ty))
}

pub fn finish<'t>(cx: &mut Context<'t>, apply: &'t Apply, ty: Type, next: Next) -> End {
    let flat = Flat::of(apply);
    if let Some(flat) = &flat {
        match (flat.primitive(), &flat.arguments[..], next) {
            (Some("%sequand"), &[left, right], _) => return flow::short_circuit(cx, false, [left, right], next),
            (Some("%sequor"), &[left, right], _) => return flow::short_circuit(cx, true, [left, right], next),
            (Some("%boolnot"), &[operand], Next::Test { yes, no }) => {
                return expression::finish(cx, operand, Next::Test { yes: no, no: yes });
            }
            (Some(name), &[exception], _) if let Some(trace) = primitive::raises(name) => {
                let is_caught = matches!(&exception.kind, ExprKind::Value(Access::Local(it)) if cx.caught.contains(it));
                let trace = if is_caught && trace == Trace::Start { Trace::Continue } else { trace };
                return End::Raise(expression::value(cx, exception), trace, cx.ir.span);
            }
            (_, _, Next::Fill(hole)) if let Some(end) = tail_cons::call(cx, apply, flat, hole) => return end,
            _ => {}
        }
    }
    // Under `[@tail_mod_cons]`, the function's other entry decides.
    if !matches!(next, Next::Build) {
        check_tail_call(cx, apply, matches!(next, Next::Return));
    }
    prepare(cx, apply, flat.as_ref()).finish(cx, ty, next)
}

/// A method call or a `new` with no further argument.
pub fn send<'t>(cx: &mut Context<'t>, operation: &'t ObjectExpr, ty: Type, next: Next) -> End {
    let (function, first) = object::callee(cx, operation);
    Prepared::Call(Call::new(function, &[first])).finish(cx, ty, next)
}

fn check_tail_call(cx: &mut Context<'_>, apply: &Apply, is_tail: bool) {
    if apply.tail_call == Some(!is_tail) {
        let message = if is_tail {
            "this is a tail call, although its attribute says that it is none."
        } else {
            "work is left to do after this call, so it is no tail call."
        };
        cx.warn(Warning::WrongTailcallExpectation, cx.ir.span, message);
    }
}

/// An application that may skip parameters, and is then a function of those. `head` applies the function to the
/// arguments that it is given, which come before the first gap. Those after it are evaluated first.
pub fn with_gaps<'t>(
    cx: &mut Context<'t>,
    arguments: &'t [Argument],
    head: impl FnOnce(&mut Context<'t>, Vec<&'t Expr>) -> Atom,
) -> Atom {
    let gap = arguments.iter().position(|argument| argument.value.is_none()).unwrap_or(arguments.len());
    let held_back = gap < arguments.len() && arguments[..gap].iter().all(|argument| argument.optional);
    let (first, later) = arguments.split_at(if held_back { 0 } else { gap });
    let evaluate = |it: &'t Argument| (it.value.as_ref().map(|expr| expression::value(cx, expr)), it.optional);
    let mut later: Vec<(Option<Atom>, bool)> = later.iter().rev().map(evaluate).collect();
    later.reverse();
    let function = head(cx, first.iter().filter_map(|argument| argument.value.as_ref()).collect());
    if later.is_empty() { function } else { await_gap(cx, function, &mut later) }
}

/// A function of the first missing argument. Arguments are passed as soon as those before them are there, except that
/// optional ones wait for one that is not.
fn await_gap(cx: &mut Context<'_>, function: Atom, arguments: &mut [(Option<Atom>, bool)]) -> Atom {
    function::made(cx, (Function::PARTIAL.into(), FunctionKind::Plain), 1, |cx, missing| {
        arguments
            .iter_mut()
            .filter(|(value, _)| value.is_none())
            .take(1)
            .for_each(|(value, _)| *value = Some(missing[0]));
        let mut ready: Vec<Atom> = arguments.iter().map_while(|&(value, _)| value).collect();
        if ready.len() == arguments.len() {
            return End::TailCall(last_call(cx, function, &ready), cx.ir.span);
        }
        if arguments[..ready.len()].iter().all(|&(_, optional)| optional) {
            ready.clear();
        }
        let function = apply(cx, function, &ready);
        End::value(await_gap(cx, function, &mut arguments[ready.len()..]))
    })
}
