//! Expressions. One that runs straight through gives an atom; one that branches sends its value on from each branch.

use pannier_typing::tree::{Expr, ExprKind};

use super::flow::{self, Next};
use super::{Context, call, cases, data, effects, function, module, object, primitive, suspension, tail_cons};
use crate::ir::{Atom, End};

/// Evaluates an expression in the open block.
pub fn value<'t>(cx: &mut Context<'t>, expr: &'t Expr) -> Atom {
    cx.at(expr.span, |cx| match &expr.kind {
        ExprKind::Value(access) => cx.access(access),
        ExprKind::Primitive(external) => primitive::unapplied(cx, external, expr.ty),
        ExprKind::Constant(constant) => data::constant(cx, constant),
        ExprKind::Format(format) => data::datum(cx, format),
        ExprKind::Let(..) | ExprKind::LetItem(..) | ExprKind::Sequence(_) => {
            let last = prelude(cx, expr);
            value(cx, last)
        }
        ExprKind::Function(function) => {
            let function = function::anonymous(cx, function);
            cx.ir.function(function)
        }
        ExprKind::Apply(apply) if !branches(expr) => call::value(cx, apply, expr.ty),
        ExprKind::Tuple(parts) => {
            let fields = right_to_left(cx, parts.iter());
            cx.ir.block(0, &fields)
        }
        ExprKind::Construct(used, arguments) => data::construct(cx, used, arguments),
        ExprKind::List(elements) => elements.iter().rev().fold(Atom::Int(0), |rest, element| {
            let element = value(cx, element);
            cx.ir.block(0, &[element, rest])
        }),
        ExprKind::Variant(name, argument) => data::variant(cx, *name, argument.as_deref()),
        ExprKind::Record { fields, base } => data::record(cx, fields, base.as_deref(), None),
        ExprKind::Field(record, label) => {
            let record = value(cx, record);
            data::field(cx, record, label, cx.repr(expr.ty))
        }
        ExprKind::SetField(record, label, content) => data::set_field(cx, record, label, content),
        ExprKind::Array(elements) => data::array(cx, elements, expr.ty),
        ExprKind::While(condition, body) => {
            flow::while_loop(cx, condition, body);
            Atom::UNIT
        }
        ExprKind::For(cycle) => {
            flow::for_loop(cx, cycle);
            Atom::UNIT
        }
        ExprKind::Lazy(body) => suspension::suspend(cx, body),
        ExprKind::Handle(handler) => effects::handle(cx, handler),
        ExprKind::Pack(packed) => module::block(cx, packed, None),
        ExprKind::Object(operation) => object::value(cx, operation, expr.ty),
        ExprKind::Apply(_)
        | ExprKind::Match(_)
        | ExprKind::Try(..)
        | ExprKind::If(..)
        | ExprKind::Assert(_)
        | ExprKind::Unreachable => cx.joined(cx.repr(expr.ty), |cx, label| finish(cx, expr, Next::Jump(label))),
    })
}

/// Evaluates an expression and drops its value.
pub fn effect<'t>(cx: &mut Context<'t>, expr: &'t Expr) {
    let last = prelude(cx, expr);
    if branches(last) {
        let label = cx.ir.label();
        let body = cx.block(|cx| finish(cx, last, Next::Skip(label)));
        cx.ir.join(label, &[], body);
    } else {
        value(cx, last);
    }
}

/// Ends the open block by evaluating an expression and sending its value to `next`.
pub fn finish<'t>(cx: &mut Context<'t>, expr: &'t Expr, next: Next) -> End {
    let expr = prelude(cx, expr);
    cx.at(expr.span, |cx| match &expr.kind {
        ExprKind::Apply(apply) => call::finish(cx, apply, expr.ty, next),
        ExprKind::Match(matching) => cases::matching(cx, matching, next),
        ExprKind::Try(body, handlers) => cases::handle(cx, body, handlers, next),
        ExprKind::If(condition, yes, no) => flow::branch(cx, condition, &mut |cx, holds| match (holds, no) {
            (true, _) => finish(cx, yes, next),
            (false, Some(no)) => finish(cx, no, next),
            (false, None) => next.deliver(cx, Atom::UNIT),
        }),
        ExprKind::Assert(condition) => flow::assert(cx, condition, next),
        ExprKind::Unreachable => End::Unreachable,
        ExprKind::Object(operation) if object::is_call(operation) => call::send(cx, operation, expr.ty, next),
        _ => tail_cons::construct(cx, expr, next).unwrap_or_else(|| {
            let result = value(cx, expr);
            next.deliver(cx, result)
        }),
    })
}

/// Evaluates expressions from the last to the first, and gives their values in the order of writing.
pub fn right_to_left<'t>(cx: &mut Context<'t>, all: impl DoubleEndedIterator<Item = &'t Expr>) -> Vec<Atom> {
    let mut values: Vec<Atom> = all.rev().map(|expr| value(cx, expr)).collect();
    values.reverse();
    values
}

/// Runs the bindings and statements with which an expression starts, and gives what is left of it.
fn prelude<'t>(cx: &mut Context<'t>, mut expr: &'t Expr) -> &'t Expr {
    loop {
        expr = match &expr.kind {
            ExprKind::Let(bindings, body) => {
                cx.at(expr.span, |cx| cases::local(cx, bindings));
                body
            }
            ExprKind::LetItem(item, body) => {
                cx.at(expr.span, |cx| module::item(cx, item, None));
                body
            }
            ExprKind::Sequence(all) => {
                let Some((last, first)) = all.split_last() else { return expr };
                first.iter().for_each(|statement| cx.at(statement.span, |cx| effect(cx, statement)));
                last
            }
            _ => return expr,
        };
    }
}

fn branches(expr: &Expr) -> bool {
    use ExprKind::{Assert, If, Match, Try, Unreachable};
    matches!(expr.kind, Match(_) | Try(..) | If(..) | Assert(_) | Unreachable) || call::directs_control(expr)
}
