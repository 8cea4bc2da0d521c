//! The value restriction: which expressions cannot create mutable state that their result keeps, so that every
//! variable of their type may be generalised.

use pannier_base::deep;

use crate::context::Context;
use crate::tree::{Apply, Bindings, Expr, ExprKind, Item, ModuleExpr, ModuleExprKind, ObjectExpr, ObjectField};
use crate::types::Kind;

pub(crate) fn is_value(cx: &Context, expression: &Expr) -> bool {
    let is_value = |part: &Expr| is_value(cx, part);
    deep(|| match &expression.kind {
        ExprKind::Value(_)
        | ExprKind::Primitive(_)
        | ExprKind::Constant(_)
        | ExprKind::Format(_)
        | ExprKind::Function(_)
        | ExprKind::Unreachable => true,
        ExprKind::Let(bindings, body) => binds_values(cx, bindings) && is_value(body),
        ExprKind::LetItem(item, body) => match &**item {
            Item::Extension(_) | Item::Rebind(..) => false,
            item => is_value_item(cx, item) && is_value(body),
        },
        ExprKind::Apply(apply) => is_value_call(cx, apply),
        ExprKind::Match(matching) => {
            is_value(&matching.subject)
                && matching
                    .cases
                    .iter()
                    .all(|case| case.exception.is_none() && case.guard.iter().all(is_value) && is_value(&case.body))
        }
        ExprKind::Tuple(parts) | ExprKind::Construct(_, parts) | ExprKind::List(parts) => parts.iter().all(is_value),
        ExprKind::Variant(_, argument) => argument.as_deref().is_none_or(is_value),
        ExprKind::Record { fields, base } => {
            fields.iter().all(|(label, value)| value.as_ref().is_none_or(|value| !label.mutable && is_value(value)))
                && base.as_deref().is_none_or(is_value)
        }
        ExprKind::Field(operand, _) | ExprKind::Lazy(operand) | ExprKind::Assert(operand) => is_value(operand),
        ExprKind::Array(elements) => elements.is_empty(),
        // What a condition or a statement creates cannot reach the result.
        ExprKind::If(_, then, otherwise) => is_value(then) && otherwise.as_deref().is_none_or(is_value),
        ExprKind::Sequence(steps) => steps.last().is_none_or(is_value),
        ExprKind::Pack(module) => is_value_module(cx, module),
        ExprKind::Object(object) => match &**object {
            ObjectExpr::New(_) => matches!(cx.types.kind(expression.ty), Kind::Arrow(_)),
            ObjectExpr::Immediate(body, _) => body.fields.iter().all(|field| match field {
                ObjectField::Inherit(..) => false,
                ObjectField::Variable(_, value) => !body.has_state && is_value(value),
                ObjectField::Method(..) => true,
                ObjectField::Initializer(method) => is_value(&method.body),
            }),
            _ => false,
        },
        ExprKind::Try(..) | ExprKind::Handle(_) | ExprKind::SetField(..) | ExprKind::While(..) | ExprKind::For(_) => {
            false
        }
    })
}

fn binds_values(cx: &Context, bindings: &Bindings) -> bool {
    bindings.bindings.iter().all(|binding| is_value(cx, &binding.value))
}

/// A call that skips the first parameter runs nothing, and one that raises has no result.
fn is_value_call(cx: &Context, apply: &Apply) -> bool {
    let raises = apply.arguments.len() == 1
        && matches!(&apply.function.kind, ExprKind::Primitive(primitive)
            if matches!(primitive.name.as_str(), "%raise" | "%reraise" | "%raise_notrace"));
    (raises || apply.arguments.first().is_some_and(|first| first.value.is_none()))
        && is_value(cx, &apply.function)
        && apply.arguments.iter().flat_map(|argument| &argument.value).all(|value| is_value(cx, value))
}

fn is_value_item(cx: &Context, item: &Item) -> bool {
    match item {
        Item::Evaluate(_) | Item::Rebind(..) => true,
        Item::Values(bindings) => binds_values(cx, bindings),
        Item::Module(_, module) | Item::Include(module, _) | Item::Open(module, _) => is_value_module(cx, module),
        Item::RecursiveModules(modules) => modules.iter().all(|it| is_value_module(cx, &it.module)),
        Item::Extension(_) | Item::Classes(_) => false,
    }
}

fn is_value_module(cx: &Context, module: &ModuleExpr) -> bool {
    deep(|| match &module.kind {
        ModuleExprKind::Access(_) | ModuleExprKind::Unit(..) | ModuleExprKind::Functor(..) => true,
        ModuleExprKind::Structure(items, _) => items.iter().all(|item| is_value_item(cx, item)),
        ModuleExprKind::Coerce(inner, _) => is_value_module(cx, inner),
        ModuleExprKind::Unpack(package) => is_value(cx, package),
        ModuleExprKind::Apply(..) | ModuleExprKind::Pack(_) | ModuleExprKind::Instance(_) => false,
    })
}
