//! Binding operators. `let* p = a and* q = b in e` becomes `( let* ) (( and* ) a b) (fun (p, q) -> e)`, with the
//! operands evaluated from left to right.

use pannier_base::Span;
use pannier_syntax::ast;

use super::application::{let_in, local};
use super::expected::Expected;
use super::{Context, Result, cases, expression};
use crate::tree::{Apply, Argument, Expr, ExprKind, Function, FunctionAttributes, FunctionBody, Inline, Parameter};
use crate::types::{ArgumentLabel, Type};

/// An operator, with the types of its two operands and of its result.
struct Operator {
    function: Expr,
    left: Type,
    right: Type,
    result: Type,
}

pub(super) fn infer(cx: &mut Context, bindings: &[ast::OperatorBinding], body: &ast::Expr, span: Span) -> Result<Expr> {
    let types = cx.types;
    let (first, others) = (&bindings[0], &bindings[1..]);
    bindings.iter().for_each(|it| cx.index.pun(it.pattern.span, it.value.span));
    let mut pattern = first.pattern.clone();
    for other in others {
        let span = pattern.span.to(other.pattern.span);
        pattern = ast::Pattern::new(ast::PatternKind::Tuple(vec![pattern, other.pattern.clone()]), span);
    }
    let (bound, produced) = types.apart(|| {
        (others.iter().fold(types.variable(), |bound, _| types.tuple(&[bound, types.variable()])), types.variable())
    });
    let binder = operator(cx, first, || types.arrow(ArgumentLabel::None, bound, produced))?;
    let subject = operands(cx, bindings, binder.left)?;
    let because = Expected::by_source(produced, first.operator.span, "expected because of this operator");
    let (pattern, exhaustive, body) =
        cases::parameter(cx, &pattern, bound, because, span, |cx, expected, _| expression::check(cx, body, expected))?;
    let parameters = vec![Parameter { span: pattern.span, pattern, default: None, exhaustive }];
    let function = Function {
        parameters,
        body: FunctionBody::Expr(body),
        attributes: FunctionAttributes { implicit: true, ..Default::default() },
    };
    let continuation = Expr { kind: ExprKind::Function(Box::new(function)), ty: binder.right, span };
    Ok(call(binder, subject, continuation, span))
}

fn operator(cx: &mut Context, binding: &ast::OperatorBinding, right: impl FnOnce() -> Type) -> Result<Operator> {
    let (types, ast::Ident { name, span }) = (cx.types, binding.operator);
    let operator = types.apart(|| {
        let function = expression::value(cx, &binding.operator.into(), span)?;
        let (left, right, result) = (types.variable(), right(), types.variable());
        let wanted = types.arrow(ArgumentLabel::None, left, types.arrow(ArgumentLabel::None, right, result));
        types.unify(function.ty, wanted).map_err(|mismatch| {
            mismatch.diagnostic(types, span, &format!("The operator {name} has type"), "but this use needs")
        })?;
        Result::Ok(Operator { function, left, right, result })
    })?;
    [operator.left, operator.right, operator.result].into_iter().for_each(|ty| types.generalize_structure(ty));
    Ok(Operator { result: types.instance(operator.result), ..operator })
}

/// The values of the bindings, joined by their `and` operators.
fn operands(cx: &mut Context, bindings: &[ast::OperatorBinding], expected: Type) -> Result<Expr> {
    let types = cx.types;
    let (earlier, last) = (&bindings[..bindings.len() - 1], &bindings[bindings.len() - 1]);
    let because = |ty| Expected::by_source(ty, last.operator.span, "expected because of this operator");
    if earlier.is_empty() {
        return expression::check(cx, &last.value, because(expected));
    }
    let joiner = operator(cx, last, || types.variable())?;
    let left = pannier_base::deep(|| operands(cx, earlier, joiner.left))?;
    let right = expression::check(cx, &last.value, because(joiner.right))?;
    types.unify(joiner.result, types.instance(expected)).map_err(|mismatch| {
        mismatch.diagnostic(types, last.operator.span, "This operator gives the type", "but the expected type is")
    })?;
    let variable = cx.variable("left".into(), left.span);
    let joined = call(joiner, local(variable, left.ty, left.span), right, last.span);
    Ok(let_in(variable, left, joined))
}

fn call(operator: Operator, left: Expr, right: Expr, span: Span) -> Expr {
    let arguments = [left, right].map(|value| Argument { value: Some(value), optional: false }).into();
    let apply = Apply { function: operator.function, arguments, inline: Inline::Default, tail_call: None };
    Expr { kind: ExprKind::Apply(Box::new(apply)), ty: operator.result, span }
}
