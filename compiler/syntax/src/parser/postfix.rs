//! What follows a primary expression: fields, method calls, indexing, and assignment to a field or an index.

use pannier_base::{Name, Span};

use super::cursor::{Cursor, Mark, Mistake, error};
use super::expression::{call, expression, sequence};
use super::name::{self, Applications};
use super::primary::{elements, primary, variable};
use crate::ast::{Expr, ExprKind, LongName, ModulePath, ModulePathKind};
use crate::lexer::{Kind, Result};

/// Whether `<- e` may follow. It may not in an argument.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Assignment {
    Allowed,
    Forbidden,
}

/// An expression that can be an argument as it stands.
pub(super) fn simple_expr(p: &mut Cursor, assignment: Assignment) -> Result<Expr> {
    let start = p.mark();
    if assignment == Assignment::Allowed && p.at(Kind::Lower) && p.ahead(1) == Kind::LeftArrow {
        let name = p.take_ident();
        p.bump();
        let value = Box::new(expression(p)?);
        return Ok(Expr::new(ExprKind::SetInstanceVariable(name, value), p.since(start)));
    }
    let mut expr = primary(p)?;
    loop {
        let kind = match p.peek() {
            Kind::Dot | Kind::DotOperator => projection(p, start, expr, assignment)?,
            Kind::Hash => {
                p.bump();
                ExprKind::Send(Box::new(expr), p.ident(Kind::Lower)?)
            }
            Kind::HashOperator => call(variable(p.take_ident()), [expr, hash_operand(p)?]),
            _ => return Ok(expr),
        };
        expr = Expr::new(kind, p.since(start));
    }
}

/// The right operand of an operator such as `##`, which takes projections but no further `#`.
fn hash_operand(p: &mut Cursor) -> Result<Expr> {
    let start = p.mark();
    let mut expr = primary(p)?;
    while matches!(p.peek(), Kind::Dot | Kind::DotOperator) {
        expr = Expr::new(projection(p, start, expr, Assignment::Forbidden)?, p.since(start));
    }
    Ok(expr)
}

fn assigned_value(p: &mut Cursor, assignment: Assignment) -> Result<Option<Expr>> {
    if assignment == Assignment::Allowed { p.after(Kind::LeftArrow, expression) } else { Ok(None) }
}

/// What a dot makes of `subject`, which began at `start`.
fn projection(p: &mut Cursor, start: Mark, subject: Expr, assignment: Assignment) -> Result<ExprKind> {
    if !p.eat(Kind::Dot) {
        return custom_index(p, start, subject, None, assignment);
    }
    let label = match p.peek() {
        Kind::OpenParen | Kind::OpenBracket | Kind::OpenBrace => return builtin_index(p, start, subject, assignment),
        Kind::Upper => {
            let first = p.mark();
            let path = name::module_path(p, Applications::Forbidden)?;
            if p.at(Kind::DotOperator) {
                return custom_index(p, start, subject, Some(Box::new(path)), assignment);
            }
            p.expect(Kind::Dot)?;
            let last = p.ident(Kind::Lower)?;
            name::qualify(p, first, path, last)
        }
        Kind::Lower => p.take_ident().into(),
        _ => p.missing("a field or an index")?.into(),
    };
    Ok(match assigned_value(p, assignment)? {
        Some(value) => ExprKind::SetField(Box::new(subject), label, Box::new(value)),
        None => ExprKind::Field(Box::new(subject), label),
    })
}

fn function_named(prefix: Option<Box<ModulePath>>, name: Name, span: Span) -> Expr {
    Expr::new(ExprKind::Name(LongName { prefix, name, span }), span)
}

/// `a.(i)`, `a.[i]` or `a.{i, j}`, as a call into `Array`, `String` or `Bigarray`.
fn builtin_index(p: &mut Cursor, start: Mark, subject: Expr, assignment: Assignment) -> Result<ExprKind> {
    let (closing, ..) = name::index_brackets(p)?;
    let opening = p.bump();
    let mut index = sequence(p)?;
    p.close_phrase(opening, closing)?;
    let value = assigned_value(p, assignment)?;
    if closing == Kind::CloseBracket && value.is_some() {
        p.mistake = Some(Mistake::StringSet);
        return Err(Box::new(error(p.since(start), "a string cannot be changed").note("For bytes, use Bytes.set.")));
    }
    let span = p.since(start).as_ghost();

    let (root, member, indices) = match (closing, &mut index.kind) {
        (Kind::CloseParen, _) => ("Array", None, vec![index]),
        (Kind::CloseBracket, _) => ("String", None, vec![index]),
        (_, ExprKind::Tuple(coordinates)) => match std::mem::take(coordinates) {
            two if two.len() == 2 => ("Bigarray", Some("Array2"), two),
            three if three.len() == 3 => ("Bigarray", Some("Array3"), three),
            many => ("Bigarray", Some("Genarray"), vec![Expr::new(ExprKind::Array(many), span)]),
        },
        _ => ("Bigarray", Some("Array1"), vec![index]),
    };
    let mut path = Box::new(ModulePath { kind: ModulePathKind::Root(Name::from(root)), span });
    if let Some(member) = member {
        path = Box::new(ModulePath { kind: ModulePathKind::Dot(path, Name::from(member)), span });
    }
    let name = match (p.unchecked_indexing && member != Some("Genarray"), value.is_some()) {
        (false, false) => "get",
        (false, true) => "set",
        (true, false) => "unsafe_get",
        (true, true) => "unsafe_set",
    };
    Ok(call(function_named(Some(path), Name::from(name), span), [subject].into_iter().chain(indices).chain(value)))
}

/// `a.%(i)` or `a.M.%{i; j}`, as a call to the operator of that name.
fn custom_index(
    p: &mut Cursor,
    start: Mark,
    subject: Expr,
    prefix: Option<Box<ModulePath>>,
    assignment: Assignment,
) -> Result<ExprKind> {
    let dot = p.take_ident().name;
    let (closing, open, close) = name::index_brackets(p)?;
    if p.ahead(1) == closing {
        p.bump();
        return Err(p.unexpected("an index"));
    }
    let (mut indices, _) = elements(p, closing)?;
    let several = indices.len() > 1;
    let value = assigned_value(p, assignment)?;
    let index = if several { Expr::new(ExprKind::Array(indices), p.since(start)) } else { indices.remove(0) };
    let name = name::index_operator_name(dot, (open, close), several, value.is_some());
    let function = function_named(prefix, name, p.since(start).as_ghost());
    Ok(call(function, [subject, index].into_iter().chain(value)))
}
