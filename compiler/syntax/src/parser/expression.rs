//! Expressions above the level of arguments: sequences, operators, applications and the forms that a keyword opens.

use pannier_base::{Name, Span};

use super::attribute::{Decorations, attributes, decorations, dotted_name};
use super::cursor::{Cursor, Mark};
use super::postfix::{Assignment, simple_expr};
use super::primary::{constrain, starts_simple_expr, variable};
use super::{binding, declaration, module, name, pattern, types};
use crate::ast::{
    ArgLabel, Argument, Attributes, Case, Constraint, Direction, Expr, ExprKind, Extension, ForLoop, Ident, Literal,
    LiteralKind, Open, Payload, Type,
};
use crate::lexer::{Kind, Result};

/// The levels of the operators, from the loosest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Assignment,
    Tuple,
    Or,
    And,
    Comparison,
    Concatenation,
    Attribute,
    Cons,
    Sum,
    Product,
    Power,
    Unary,
}

/// The level of the operator `kind`, and the loosest level that its right operand may have.
fn infix(kind: Kind) -> Option<(Level, Level)> {
    Some(match kind {
        Kind::ColonEqual => (Level::Assignment, Level::Assignment),
        Kind::Comma => (Level::Tuple, Level::Or),
        Kind::Or | Kind::BarBar => (Level::Or, Level::Or),
        Kind::Ampersand | Kind::AmpersandAmpersand => (Level::And, Level::And),
        Kind::Comparison | Kind::Equal | Kind::Less | Kind::Greater => (Level::Comparison, Level::Concatenation),
        Kind::Concatenation => (Level::Concatenation, Level::Concatenation),
        Kind::OpenAttribute => (Level::Attribute, Level::Attribute),
        Kind::ColonColon => (Level::Cons, Level::Cons),
        Kind::Sum | Kind::Plus | Kind::PlusDot | Kind::PlusEqual | Kind::Minus | Kind::MinusDot => {
            (Level::Sum, Level::Product)
        }
        Kind::Product | Kind::Star | Kind::Percent => (Level::Product, Level::Power),
        Kind::Power => (Level::Power, Level::Power),
        _ => return None,
    })
}

pub(super) fn starts_expr(kind: Kind) -> bool {
    use Kind::*;
    starts_simple_expr(kind)
        || matches!(
            kind,
            Let | LetOperator
                | Fun
                | Function
                | Match
                | Try
                | If
                | While
                | For
                | Assert
                | Lazy
                | Minus
                | MinusDot
                | Plus
                | PlusDot
        )
}

/// `a; b; c`, or one expression.
pub(super) fn sequence(p: &mut Cursor) -> Result<Expr> {
    let mut start = p.mark();
    let mut last = expression(p)?;
    let mut earlier = Vec::new();
    let first = start;
    while p.eat(Kind::Semi) {
        if let Some(name) = p.after(Kind::Percent, dotted_name)? {
            last = extended_sequence(p, start, last, name)?;
            break;
        } else if !starts_expr(p.peek()) {
            break;
        }
        start = p.mark();
        earlier.push(std::mem::replace(&mut last, expression(p)?));
    }
    if earlier.is_empty() {
        return Ok(last);
    }
    earlier.push(last);
    Ok(Expr::new(ExprKind::Sequence(earlier, p.since(first)), p.since(first)))
}

/// What follows `first;%name`, where `first` began at `start`.
fn extended_sequence(p: &mut Cursor, start: Mark, first: Expr, name: Ident) -> Result<Expr> {
    let (rest, span) = (p.nested(sequence)?, p.since(start));
    let payload = Payload::of_expression(Expr::new(ExprKind::Sequence(vec![first, rest], span), span));
    Ok(Expr::new(ExprKind::Extension(Box::new(Extension { name, payload })), span))
}

/// An expression with no semicolon outside brackets, but for those in the body of a `let`, `fun` or case.
pub(super) fn expression(p: &mut Cursor) -> Result<Expr> {
    at_level(p, Level::Assignment)
}

fn at_level(p: &mut Cursor, loosest: Level) -> Result<Expr> {
    p.nested(|p| {
        let start = p.mark();
        let first = operand(p)?;
        operators(p, start, first, loosest)
    })
}

fn operators(p: &mut Cursor, start: Mark, mut left: Expr, loosest: Level) -> Result<Expr> {
    while let Some((level, right)) = infix(p.peek()).filter(|(level, _)| *level >= loosest) {
        let kind = match level {
            Level::Attribute => {
                left.attributes.append(attributes(p)?);
                continue;
            }
            Level::Tuple => ExprKind::Tuple(p.separated_after(left, Kind::Comma, |p| at_level(p, right))?),
            Level::Cons => {
                let constructor = p.take_ident().into();
                let pair = ExprKind::Tuple(vec![left, at_level(p, right)?]);
                ExprKind::Construct(constructor, Some(Box::new(Expr::new(pair, p.since(start).as_ghost()))))
            }
            _ => call(variable(p.take_ident()), [left, at_level(p, right)?]),
        };
        left = Expr::new(kind, p.since(start));
    }
    Ok(left)
}

/// An application without labels.
pub(super) fn call(function: Expr, arguments: impl IntoIterator<Item = Expr>) -> ExprKind {
    let arguments = arguments.into_iter().map(|value| Argument { label: ArgLabel::None, value });
    ExprKind::Apply(Box::new(function), arguments.collect())
}

fn operand(p: &mut Cursor) -> Result<Expr> {
    match p.peek() {
        Kind::Let => let_expression(p),
        Kind::LetOperator => binding::let_operator(p),
        Kind::Fun => decorated(p, binding::anonymous_function),
        Kind::Function => decorated(p, binding::function_of_cases),
        Kind::Match => decorated(p, |p, _| with_cases(p, ExprKind::Match)),
        Kind::Try => decorated(p, |p, _| with_cases(p, ExprKind::Try)),
        Kind::If => decorated(p, |p, _| conditional(p)),
        Kind::While => decorated(p, |p, _| while_loop(p)),
        Kind::For => decorated(p, |p, _| for_loop(p)),
        Kind::Assert => decorated(p, |p, _| Ok(ExprKind::Assert(Box::new(simple_expr(p, Assignment::Forbidden)?)))),
        Kind::Lazy => decorated(p, |p, _| Ok(ExprKind::Lazy(Box::new(simple_expr(p, Assignment::Forbidden)?)))),
        Kind::Minus | Kind::MinusDot | Kind::Plus | Kind::PlusDot => signed(p),
        _ => application(p),
    }
}

/// A keyword, its decorations, and what `rest` reads after them, given the place of the keyword.
pub(super) fn decorated(p: &mut Cursor, rest: impl FnOnce(&mut Cursor, Mark) -> Result<ExprKind>) -> Result<Expr> {
    let start = p.bump();
    let decorations = decorations(p)?;
    let kind = rest(p, start)?;
    Ok(decorations.apply(Expr::new(kind, p.since(start))))
}

/// The literal that a sign and a number make, if that sign suits that number.
pub(super) fn with_sign(sign: Kind, number: &LiteralKind, span: Span) -> Option<Literal> {
    let kind = match (sign, number) {
        (Kind::Minus, LiteralKind::Integer(number)) => LiteralKind::Integer(number.negated()),
        (Kind::Minus | Kind::MinusDot, LiteralKind::Float(number)) => LiteralKind::Float(number.negated()),
        (Kind::Plus, LiteralKind::Integer(_)) | (Kind::Plus | Kind::PlusDot, LiteralKind::Float(_)) => number.clone(),
        _ => return None,
    };
    Some(Literal { kind, span })
}

/// A unary sign, which becomes part of a number that follows it.
fn signed(p: &mut Cursor) -> Result<Expr> {
    let (start, sign) = (p.mark(), p.peek());
    let Ident { name, span } = p.take_ident();
    let operand = at_level(p, Level::Unary)?;
    let literal = match &operand.kind {
        ExprKind::Constant(number) if operand.attributes.is_empty() => with_sign(sign, &number.kind, p.since(start)),
        _ => None,
    };
    let kind = match literal {
        Some(literal) => ExprKind::Constant(Box::new(literal)),
        None => call(variable(Ident { name: Name::from(&format!("~{name}")), span }), [operand]),
    };
    Ok(Expr::new(kind, p.since(start)))
}

fn application(p: &mut Cursor) -> Result<Expr> {
    let start = p.mark();
    let mut head = simple_expr(p, Assignment::Allowed)?;
    if starts_simple_expr(p.peek()) && p.kind_of(start) != Kind::Begin {
        // Parentheses widen the span of a constructor, after which it is applied like any other expression.
        let bare = match &mut head.kind {
            ExprKind::Construct(name, argument) if name.span == head.span => Some(argument),
            ExprKind::Variant(tag, argument) if tag.span == head.span => Some(argument),
            _ => None,
        };
        if let Some(argument) = bare {
            *argument = Some(Box::new(simple_expr(p, Assignment::Forbidden)?));
            head.span = p.since(start);
            return Ok(head);
        }
    }
    let arguments = arguments(p)?;
    Ok(if arguments.is_empty() { head } else { Expr::new(ExprKind::Apply(Box::new(head), arguments), p.since(start)) })
}

pub(super) fn arguments(p: &mut Cursor) -> Result<Vec<Argument>> {
    let mut arguments = Vec::new();
    loop {
        let label = match p.peek() {
            Kind::Label => ArgLabel::Named(p.take_label()),
            Kind::OptionalLabel => ArgLabel::Optional(p.take_label()),
            Kind::Tilde | Kind::Question => {
                arguments.push(punned_argument(p)?);
                continue;
            }
            kind if starts_simple_expr(kind) => ArgLabel::None,
            _ => return Ok(arguments),
        };
        arguments.push(Argument { label, value: simple_expr(p, Assignment::Forbidden)? });
    }
}

/// `~x`, `?x` or `~(x : t)`
fn punned_argument(p: &mut Cursor) -> Result<Argument> {
    let optional = p.at(Kind::Question);
    p.bump();
    let opening = p.mark();
    let typed = !optional && p.eat(Kind::OpenParen);
    let name = p.ident(Kind::Lower)?;
    let mut value = variable(name);
    if typed {
        let constraint = constraint(p)?.ok_or_else(|| p.unexpected("':' and a type"))?;
        p.close(opening, Kind::CloseParen)?;
        value = constrain(value, Some(constraint), p.since(opening));
    }
    Ok(Argument { label: if optional { ArgLabel::Optional(name.name) } else { ArgLabel::Named(name.name) }, value })
}

/// `: t`, `:> t` or `: s :> t`, if one is next.
pub(super) fn constraint(p: &mut Cursor) -> Result<Option<Constraint>> {
    constraint_of(p, types::type_expr)
}

/// A constraint whose types `ty` reads.
pub(super) fn constraint_of(p: &mut Cursor, ty: fn(&mut Cursor) -> Result<Type>) -> Result<Option<Constraint>> {
    let from = p.after(Kind::Colon, ty)?;
    Ok(match p.after(Kind::ColonGreater, ty)? {
        Some(to) => Some(Constraint::Coerce { from, to }),
        None => from.map(Constraint::Type),
    })
}

fn with_cases(p: &mut Cursor, make: fn(Box<Expr>, Vec<Case>) -> ExprKind) -> Result<ExprKind> {
    let subject = Box::new(sequence(p)?);
    p.expect(Kind::With)?;
    Ok(make(subject, cases(p)?))
}

pub(super) fn cases(p: &mut Cursor) -> Result<Vec<Case>> {
    p.eat(Kind::Bar);
    p.separated(Kind::Bar, |p| {
        let pattern = pattern::pattern(p)?;
        let guard = p.after(Kind::When, sequence)?.map(Box::new);
        p.expect(Kind::Arrow)?;
        let dot = p.here();
        let refuted = guard.is_none() && p.eat(Kind::Dot);
        let body = if refuted { Expr::new(ExprKind::Unreachable, dot) } else { sequence(p)? };
        Ok(Case { pattern, guard, body })
    })
}

fn conditional(p: &mut Cursor) -> Result<ExprKind> {
    let condition = Box::new(sequence(p)?);
    p.expect(Kind::Then)?;
    let then = Box::new(expression(p)?);
    Ok(ExprKind::If { condition, then, otherwise: p.after(Kind::Else, expression)?.map(Box::new) })
}

fn loop_body(p: &mut Cursor) -> Result<Expr> {
    let opening = p.expect(Kind::Do)?;
    let body = sequence(p)?;
    p.close_phrase(opening, Kind::Done)?;
    Ok(body)
}

fn while_loop(p: &mut Cursor) -> Result<ExprKind> {
    Ok(ExprKind::While { condition: Box::new(sequence(p)?), body: Box::new(loop_body(p)?) })
}

fn for_loop(p: &mut Cursor) -> Result<ExprKind> {
    let index = pattern::pattern(p)?;
    p.expect(Kind::Equal)?;
    let from = sequence(p)?;
    let direction = match p.peek() {
        Kind::To => Direction::Up,
        Kind::Downto => Direction::Down,
        _ => p.missing("'to' or 'downto'").map(|_| Direction::Up)?,
    };
    p.eat(if direction == Direction::Up { Kind::To } else { Kind::Downto });
    Ok(ExprKind::For(Box::new(ForLoop { index, from, direction, to: sequence(p)?, body: loop_body(p)? })))
}

/// `in body`, for the `let` at `start`.
pub(super) fn let_body(p: &mut Cursor, start: Mark) -> Result<Box<Expr>> {
    p.close(start, Kind::In)?;
    sequence(p).map(Box::new)
}

fn let_expression(p: &mut Cursor) -> Result<Expr> {
    let start = p.bump();
    let subject = p.peek();
    if !matches!(subject, Kind::Module | Kind::Exception | Kind::Open) {
        let Decorations { extension, attributes } = decorations(p)?;
        let bindings = Box::new(binding::bindings(p, start, attributes, extension.is_some())?);
        let kind = ExprKind::Let(bindings, let_body(p, start)?);
        return Ok(Decorations { extension, ..Decorations::default() }.apply(Expr::new(kind, p.since(start))));
    }
    let keyword = p.bump();
    let overriding = subject == Kind::Open && p.eat(Kind::Bang);
    let decorations = decorations(p)?;
    let kind = match subject {
        Kind::Module => {
            ExprKind::LetModule(name::module_name(p)?, Box::new(module::binding_body(p)?), let_body(p, start)?)
        }
        Kind::Exception => {
            let constructor = declaration::undocumented_constructor(p, p.mark())?;
            declaration::forbid_rebinding(&constructor)?;
            ExprKind::LetException(Box::new(constructor), let_body(p, start)?)
        }
        _ => {
            let module = module::module_expr(p)?;
            let open = Open { module, overriding, span: p.since(keyword), attributes: Attributes::default() };
            ExprKind::LetOpen(Box::new(open), let_body(p, start)?)
        }
    };
    Ok(decorations.apply(Expr::new(kind, p.since(start))))
}
