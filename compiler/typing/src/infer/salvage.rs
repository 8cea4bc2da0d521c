//! For an index, checks the parts of an expression that an error has kept from being checked. Nothing is expected of
//! them, and the variables of the patterns around them may have any type.

use pannier_base::deep;
use pannier_syntax::ast::{self, ExprKind as Source};

use super::{Context, binding, expression};
use crate::env::Scoped;

pub(super) fn parts(cx: &mut Context, whole: &ast::Expr) {
    match &whole.kind {
        Source::Apply(callee, arguments) => {
            all(cx, std::iter::once(&**callee).chain(arguments.iter().map(|it| &it.value)))
        }
        Source::Construct(_, argument) | Source::Variant(_, argument) => all(cx, argument.as_deref()),
        Source::Tuple(parts) | Source::List(parts, _) | Source::Array(parts) => all(cx, parts),
        Source::Record { fields, base } => {
            all(cx, base.as_deref().into_iter().chain(fields.iter().map(|it| &it.value)))
        }
        Source::SetField(_, _, inner)
        | Source::SetInstanceVariable(_, inner)
        | Source::Constraint(inner, _)
        | Source::Lazy(inner)
        | Source::LetOpen(_, inner)
        | Source::LetModule(_, _, inner)
        | Source::LetException(_, inner) => all(cx, [&**inner]),
        Source::If { then, otherwise, .. } => all(cx, std::iter::once(&**then).chain(otherwise.as_deref())),
        Source::For(range) => under(cx, [&range.index], |cx| all(cx, [&range.body])),
        Source::Match(_, all) | Source::Try(_, all) => cases(cx, all),
        Source::Let(group, body) => {
            all(cx, group.bindings.iter().map(|it| &it.value));
            under(cx, group.bindings.iter().map(|it| &it.pattern), |cx| all(cx, [&**body]));
        }
        Source::LetOperator(group, body) => {
            all(cx, group.iter().map(|it| &it.value));
            under(cx, group.iter().map(|it| &it.pattern), |cx| all(cx, [&**body]));
        }
        Source::Function(function) => {
            let patterns = function.parameters.iter().filter_map(|it| match it {
                ast::Parameter::Value(it) => Some(&it.pattern),
                ast::Parameter::Type(..) => None,
            });
            under(cx, patterns, |cx| match &function.body {
                ast::FunctionBody::Expr(body) => all(cx, [body]),
                ast::FunctionBody::Cases { cases: all, .. } => cases(cx, all),
            });
        }
        Source::Extension(extension) if let ast::Payload::Structure(items) = &extension.payload => {
            for item in items {
                if let ast::StructureItemKind::Eval(inner, _) = &item.kind {
                    all(cx, [&**inner]);
                }
            }
        }
        _ => {}
    }
}

fn all<'a>(cx: &mut Context, expressions: impl IntoIterator<Item = &'a ast::Expr>) {
    for part in expressions {
        match part.kind {
            _ if cx.index.is_visited(part.span) => {}
            // The arguments of a constructor are checked without their tuple.
            Source::Tuple(_) => deep(|| parts(cx, part)),
            _ => drop(expression::check(cx, part, cx.types.variable().into())),
        }
    }
}

fn cases(cx: &mut Context, cases: &[ast::Case]) {
    for case in cases {
        under(cx, [&case.pattern], |cx| all(cx, case.guard.as_deref().into_iter().chain([&case.body])));
    }
}

fn under<'a>(cx: &mut Context, patterns: impl IntoIterator<Item = &'a ast::Pattern>, work: impl FnOnce(&mut Context)) {
    cx.scoped(|cx| {
        for ast::Ident { name, span } in patterns.into_iter().flat_map(variables) {
            let (variable, ty) = (cx.variable(name, span), cx.types.variable());
            cx.bind_value(name, variable, binding::declaration(ty, span));
        }
        work(cx);
    });
}

pub(super) fn variables(pattern: &ast::Pattern) -> impl Iterator<Item = ast::Ident> {
    pattern.parts().filter_map(|part| match part.kind {
        ast::PatternKind::Variable(name) | ast::PatternKind::Alias(_, name) => Some(name),
        _ => None,
    })
}
