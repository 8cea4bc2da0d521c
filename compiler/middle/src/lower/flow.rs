//! Where the value of an expression goes, and the constructs that only direct control.

use pannier_typing::tree::{Constant, Expr, ExprKind, For, PredefinedException, Tag};

use super::expression::{effect, finish, value};
use super::tail_cons::Hole;
use super::{Context, call, naming};
use crate::ir::{Atom, Builder, Comparison, End, IntOp, Label, Primitive, Repr, Role};

#[derive(Clone, Copy)]
pub enum Next {
    Return,
    /// `Return`, in a `[@tail_mod_cons]` function.
    Build,
    /// Into a block that such a function has begun.
    Fill(Hole),
    Jump(Label),
    /// To a label that takes no value.
    Skip(Label),
    /// To one of two labels, as the value is true or false.
    Test {
        yes: Label,
        no: Label,
    },
}

impl Next {
    pub fn deliver(self, cx: &mut Context<'_>, result: Atom) -> End {
        match self {
            Self::Return | Self::Build => End::value(result),
            Self::Fill(hole) => hole.fill(cx, result),
            Self::Jump(label) => End::jump(label, &[result]),
            Self::Skip(label) => End::jump(label, &[]),
            Self::Test { yes, no } => match result {
                Atom::Int(truth) => End::jump(if truth == 0 { no } else { yes }, &[]),
                _ => End::branch(result, End::jump(yes, &[]).into(), End::jump(no, &[]).into()),
            },
        }
    }
}

/// Writes both sides of a condition: first the one where it holds.
pub fn branch<'t>(
    cx: &mut Context<'t>,
    condition: &'t Expr,
    side: &mut dyn FnMut(&mut Context<'t>, bool) -> End,
) -> End {
    if !call::directs_control(condition) {
        let test = value(cx, condition);
        return End::branch(test, cx.block(|cx| side(cx, true)), cx.block(|cx| side(cx, false)));
    }
    let (yes, no) = (cx.ir.label(), cx.ir.label());
    let holds = cx.block(|cx| {
        let test = cx.block(|cx| finish(cx, condition, Next::Test { yes, no }));
        cx.ir.join(yes, &[], test);
        side(cx, true)
    });
    cx.ir.join(no, &[], holds);
    side(cx, false)
}

/// `left && right` if `decisive` is false, and `left || right` if it is true.
pub fn short_circuit<'t>(cx: &mut Context<'t>, decisive: bool, [left, right]: [&'t Expr; 2], next: Next) -> End {
    branch(cx, left, &mut |cx, holds| {
        if holds == decisive { next.deliver(cx, Atom::bool(decisive)) } else { finish(cx, right, next) }
    })
}

pub fn assert<'t>(cx: &mut Context<'t>, condition: &'t Expr, next: Next) -> End {
    let span = cx.ir.span;
    let is_false = match &condition.kind {
        ExprKind::Construct(used, _) => used.constructor.tag == Tag::Constant(0),
        kind => matches!(kind, ExprKind::Constant(Constant::Int(0))),
    };
    if is_false {
        cx.raise_at(PredefinedException::AssertFailure, span)
    } else if cx.options.no_assert {
        next.deliver(cx, Atom::UNIT)
    } else {
        branch(cx, condition, &mut |cx, holds| {
            if holds { next.deliver(cx, Atom::UNIT) } else { cx.raise_at(PredefinedException::AssertFailure, span) }
        })
    }
}

pub fn while_loop<'t>(cx: &mut Context<'t>, condition: &'t Expr, body: &'t Expr) {
    let (head, exit) = (cx.ir.label(), cx.ir.label());
    let turn = cx.block(|cx| {
        branch(cx, condition, &mut |cx, holds| {
            if holds { finish(cx, body, Next::Skip(head)) } else { End::jump(exit, &[]) }
        })
    });
    cx.ir.join(exit, &[], Builder::repeat(head, &[], &[], turn).into());
}

/// The index is compared with the last value before it steps, so a loop up to `max_int` ends.
pub fn for_loop<'t>(cx: &mut Context<'t>, cycle: &'t For) {
    let (first, last) = (value(cx, &cycle.first), value(cx, &cycle.last));
    let (beyond, step) = if cycle.upwards { (Comparison::Greater, IntOp::Add) } else { (Comparison::Less, IntOp::Sub) };
    let (head, exit, index) = (cx.ir.label(), cx.ir.label(), cx.ir.var(Repr::Int));
    cx.bind(cycle.index, index.into());
    let turn = cx.block(|cx| {
        naming::variable(cx, cycle.index, Role::Local);
        effect(cx, &cycle.body);
        let done = cx.ir.primitive(Primitive::IntCompare(Comparison::Equal), &[index.into(), last]);
        let again =
            cx.block(|cx| End::jump(head, &[cx.ir.primitive(Primitive::Int(step), &[index.into(), Atom::Int(1)])]));
        End::branch(done, End::jump(exit, &[]).into(), again)
    });
    let empty = cx.ir.primitive(Primitive::IntCompare(beyond), &[first, last]);
    let whole = End::branch(empty, End::jump(exit, &[]).into(), Builder::repeat(head, &[index], &[first], turn).into());
    cx.ir.join(exit, &[], whole.into());
}
