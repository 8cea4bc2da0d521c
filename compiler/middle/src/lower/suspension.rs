//! Making and forcing lazy values. `stdlib/camlinternalLazy.ml` describes their states.

use pannier_typing::tree::{Constant, Expr, ExprKind, ValueKind};

use super::Context;
use super::expression::{finish, value};
use super::flow::Next;
use super::representation::{FORWARD_TAG, LAZY_TAG, RUNNING_TAG};
use crate::ir::{Atom, BlockKind, End, Function, Mutability, Primitive, Repr, Switch};

/// How `lazy body` is made.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Suspended,
    /// The body needs no work, but its value could be mistaken for a float or a suspension.
    Forwarded,
    /// The body needs no work, and its value stands for itself.
    Itself,
}

pub fn form(cx: &Context<'_>, body: &Expr) -> Form {
    match &body.kind {
        ExprKind::Constant(Constant::Float(_)) => Form::Forwarded,
        ExprKind::Constant(_) | ExprKind::Function(_) | ExprKind::Variant(_, None) => Form::Itself,
        ExprKind::Construct(_, arguments) if arguments.is_empty() => Form::Itself,
        ExprKind::Value(_) => match cx.typed.kinds.of(body.ty) {
            ValueKind::Any | ValueKind::Parameter(_) | ValueKind::Float | ValueKind::Lazy => Form::Forwarded,
            _ => Form::Itself,
        },
        _ => Form::Suspended,
    }
}

pub fn suspend<'t>(cx: &mut Context<'t>, body: &'t Expr) -> Atom {
    let (tag, content) = match form(cx, body) {
        Form::Itself if matches!(body.kind, ExprKind::Function(_)) => return value(cx, body),
        // It must not be known as an immediate, since it may be equal to a forwarded value.
        Form::Itself => {
            let itself = value(cx, body);
            return cx.ir.primitive(Primitive::Opaque, &[itself]);
        }
        Form::Forwarded => (FORWARD_TAG, value(cx, body)),
        Form::Suspended => (LAZY_TAG, thunk(cx, |cx| finish(cx, body, Next::Return))),
    };
    cx.ir.primitive(Primitive::Alloc(tag, BlockKind::Mutable), &[content])
}

/// The function that a suspension holds.
pub fn thunk<'t>(cx: &mut Context<'t>, body: impl FnOnce(&mut Context<'t>) -> End) -> Atom {
    let (unit, body) = (cx.ir.var(Repr::Int), cx.block(body));
    cx.ir.function(Function::new("lazy".into(), vec![unit], body, cx.ir.span))
}

pub fn force(cx: &mut Context<'_>, suspension: Atom) -> Atom {
    cx.joined(Repr::Value, |cx, done| {
        let give = |result: Atom| End::jump(done, &[result]);
        let block = cx.block(|cx| {
            let resume = cx.ir.label();
            let finished = cx.block(|cx| {
                let scrutinee = cx.ir.primitive(Primitive::Tag(Mutability::Mutable), &[suspension]);
                let forced =
                    cx.block(|cx| give(cx.ir.primitive(Primitive::Field(0, Mutability::Mutable), &[suspension])));
                let unfinished = [RUNNING_TAG, LAZY_TAG].map(|tag| (tag.into(), End::jump(resume, &[]).into()));
                let cases = unfinished.into_iter().chain([(FORWARD_TAG.into(), forced)]).collect();
                End::Switch(Box::new(Switch { scrutinee, cases, default: Some(give(suspension).into()) }))
            });
            cx.ir.join(resume, &[], finished);
            give(cx.support("Lazy", "resume", &[suspension]))
        });
        End::branch(cx.ir.primitive(Primitive::IsInt, &[suspension]), give(suspension).into(), block)
    })
}
