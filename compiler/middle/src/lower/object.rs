//! Operations on objects. `stdlib/camlinternalOO.ml` describes their layout.

use pannier_typing::tree::{ObjectExpr, Type, ValueKind, tag_hash};

use super::{Context, class, expression};
use crate::ir::{ArrayKind, Atom, Mutability, Op, Primitive};

/// Whether the operation calls a function with one argument, after which an application may pass more.
pub fn is_call(operation: &ObjectExpr) -> bool {
    use ObjectExpr::{New, Send, SendAncestor, SendSelf};
    matches!(operation, New(_) | Send(..) | SendSelf { .. } | SendAncestor { .. })
}

/// That function and its argument.
pub fn callee<'t>(cx: &mut Context<'t>, operation: &'t ObjectExpr) -> (Atom, Atom) {
    match operation {
        ObjectExpr::New(class) => {
            let class = cx.access(class);
            (cx.ir.primitive(Primitive::Field(0, Mutability::Mutable), &[class]), Atom::UNIT)
        }
        ObjectExpr::Send(object, method) => {
            let object = expression::value(cx, object);
            (cx.support("OO", "public_method", &[object, Atom::Int(tag_hash(method).into())]), object)
        }
        &ObjectExpr::SendSelf { object, entry } => {
            let (object, entry) = (cx.variable(object), cx.variable(entry));
            let methods = cx.ir.field(object, 0);
            (cx.ir.primitive(Primitive::ArrayGet(ArrayKind::Value), &[methods, entry]), object)
        }
        &ObjectExpr::SendAncestor { object, definition } => (cx.variable(definition), cx.variable(object)),
        _ => unreachable!("the operation is not a call"),
    }
}

pub fn value<'t>(cx: &mut Context<'t>, operation: &'t ObjectExpr, ty: Type) -> Atom {
    match operation {
        ObjectExpr::Immediate(body, public) => class::immediate(cx, body, public),
        &ObjectExpr::Variable { object, slot } => {
            let operands = [cx.variable(object), cx.variable(slot)];
            cx.ir.bind(cx.repr(ty), Op::Primitive(Primitive::ArrayGet(ArrayKind::Value), operands[..].into()))
        }
        ObjectExpr::SetVariable { object, slot, value } => {
            let immediate = cx.typed.kinds.of(value.ty) == ValueKind::Immediate;
            let operands = [cx.variable(*object), cx.variable(*slot), expression::value(cx, value)];
            cx.ir.primitive(Primitive::ArraySet(if immediate { ArrayKind::Int } else { ArrayKind::Value }), &operands)
        }
        ObjectExpr::Copy { object, changes } => {
            let copy = cx.support("OO", "copy", &[cx.variable(*object)]);
            for (slot, content) in changes {
                let content = expression::value(cx, content);
                set_slot(cx, copy, cx.variable(*slot), content);
            }
            copy
        }
        _ => {
            let (function, argument) = callee(cx, operation);
            cx.ir.call(function, &[argument])
        }
    }
}

pub fn set_slot(cx: &mut Context<'_>, object: Atom, slot: Atom, content: Atom) {
    cx.ir.primitive(Primitive::ArraySet(ArrayKind::Value), &[object, slot, content]);
}
