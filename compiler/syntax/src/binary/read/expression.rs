//! Reads expressions, functions and bindings.

use pannier_base::{Span, deep};

use super::{NOTHING, Read, Reader, Result, Simple, Value, at_least, ill_formed, require};
use crate::ast::*;
use crate::binary::tags::{Pconstraint, Pexp, Pfunction, Pparam};

impl Read for Expr {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        let may_refute = value == r.case_body;
        let (kind, span, inner_spans, attributes) = r.fields(value)?;
        require(kind != NOTHING || may_refute, span, "a refutation that is not the body of a case")?;
        let kind = if kind == NOTHING { ExprKind::Unreachable } else { deep(|| expr_kind(r, kind, span))? };
        Ok(Self { kind, span, inner_spans, attributes })
    }
}

fn expr_kind(r: &mut Reader, it: Value, span: Span) -> Result<ExprKind> {
    use ExprKind as E;
    let constrained = |inner, constraint| E::Constraint(inner, Box::new(constraint));
    match r.tag(it)? {
        Pexp::Ident => r.only(it).map(|Simple(name)| E::Name(name)),
        Pexp::Constant => r.only(it).map(E::Constant),
        Pexp::Let => {
            let (recursive, all, body) = r.fields(it)?;
            Ok(E::Let(Box::new(bindings(recursive, all, span)?), body))
        }
        Pexp::Function => {
            let function = r.fields(it).map(|(parameters, result, body)| Function { parameters, result, body })?;
            let takes_nothing = function.parameters.is_empty() && matches!(function.body, FunctionBody::Expr(_));
            require(!takes_nothing, span, "a function without parameters")?;
            Ok(E::Function(Box::new(function)))
        }
        Pexp::Apply => {
            let (function, arguments) = r.fields(it)?;
            Ok(E::Apply(function, at_least(1, arguments, span, "an application without arguments")?))
        }
        Pexp::Match => r.fields(it).map(|(subject, cases)| E::Match(subject, cases)),
        Pexp::Try => r.fields(it).map(|(body, cases)| E::Try(body, cases)),
        Pexp::Tuple => at_least(2, r.only(it)?, span, "a tuple of fewer than two components").map(E::Tuple),
        Pexp::Construct => match r.list(it, Pexp::Construct, Pexp::Tuple, |_, pair| Some(pair))? {
            Some((elements, end)) => Ok(E::List(elements, end)),
            None => r.fields(it).map(|(Simple(constructor), argument)| E::Construct(constructor, argument)),
        },
        Pexp::Variant => r.fields(it).map(|(name, argument)| E::Variant(Ident { name, span }, argument)),
        Pexp::Record => {
            let (fields, base) = r.fields(it)?;
            Ok(E::Record { fields: at_least(1, fields, span, "a record without fields")?, base })
        }
        Pexp::Field => r.fields(it).map(|(record, Simple(label))| E::Field(record, label)),
        Pexp::SetField => r.fields(it).map(|(record, Simple(label), value)| E::SetField(record, label, value)),
        Pexp::Array => r.only(it).map(E::Array),
        Pexp::If => r.fields(it).map(|(condition, then, otherwise)| E::If { condition, then, otherwise }),
        Pexp::Sequence => sequence(r, it, span),
        Pexp::While => r.fields(it).map(|(condition, body)| E::While { condition, body }),
        Pexp::For => r.fields(it).map(|(index, from, to, down, body)| {
            let direction = if down { Direction::Down } else { Direction::Up };
            E::For(Box::new(ForLoop { index, from, direction, to, body }))
        }),
        Pexp::Constraint => r.fields(it).map(|(inner, ty)| constrained(inner, Constraint::Type(ty))),
        Pexp::Coerce => r.fields(it).map(|(inner, from, to)| constrained(inner, Constraint::Coerce { from, to })),
        Pexp::Send => r.fields(it).map(|(object, method)| E::Send(object, method)),
        Pexp::New => r.only(it).map(|Simple(class)| E::New(class)),
        Pexp::SetInstanceVariable => r.fields(it).map(|(name, value)| E::SetInstanceVariable(name, value)),
        Pexp::Override => r.only(it).map(E::Override),
        Pexp::LetModule => r.fields(it).map(|(name, module, body)| E::LetModule(name, module, body)),
        Pexp::LetException => r.fields(it).map(|(constructor, body)| E::LetException(constructor, body)),
        Pexp::Assert => r.only(it).map(E::Assert),
        Pexp::Lazy => r.only(it).map(E::Lazy),
        Pexp::Poly => Err(ill_formed(span, "the body of a method outside a method")),
        Pexp::Object => r.only(it).map(E::Object),
        Pexp::Newtype => r.fields(it).map(|(name, body)| E::over_type(name, body)),
        Pexp::Pack => r.only(it).map(E::Pack),
        Pexp::Open => r.fields(it).map(|(open, body)| E::LetOpen(open, body)),
        Pexp::LetOperator => r.only(it).map(|(first, ands, body): (_, Vec<_>, _)| {
            E::LetOperator(std::iter::once(first).chain(ands).collect(), body)
        }),
        Pexp::Extension => r.only(it).map(E::Extension),
    }
}

/// The offset at which an expression starts.
fn start(r: &Reader, expr: Value) -> Option<Value> {
    let [_, place, _, _] = r.parts(expr)?;
    let [position, _, _] = r.parts(place)?;
    r.parts(position).map(|[_, _, _, offset]| offset)
}

/// Flattens `a; b; c`, in which `b; c` is an expression, unless brackets or `begin` set that apart.
fn sequence(r: &mut Reader, it: Value, mut whole: Span) -> Result<ExprKind> {
    let (first, mut rest) = r.fields(it)?;
    let mut steps = vec![first];
    while let Some([step, later]) = r.undecorated(rest).and_then(|kind| r.arguments(kind, Pexp::Sequence))
        && start(r, rest) == start(r, step)
    {
        (_, whole, _, _) = r.fields::<(Value, _, Value, Value)>(rest)?;
        steps.push(r.get(step)?);
        rest = later;
    }
    steps.push(r.get(rest)?);
    Ok(ExprKind::Sequence(steps, whole))
}

impl Read for Argument {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        r.fields(value).map(|(label, value)| Self { label, value })
    }
}

impl Read for Case {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        let (pattern, guard, body) = r.fields(value)?;
        r.case_body = body;
        while let Some([inner, _]) = r.undecorated(r.case_body).and_then(|kind| r.arguments(kind, Pexp::Constraint)) {
            r.case_body = inner;
        }
        Ok(Self { pattern, guard, body: r.get(body)? })
    }
}

impl Read for RecordField {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        r.fields(value).map(|(Simple(label), value)| Self { label, value })
    }
}

impl Read for Constraint {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        match r.tag(value)? {
            Pconstraint::Type => r.only(value).map(Self::Type),
            Pconstraint::Coerce => r.fields(value).map(|(from, to)| Self::Coerce { from, to }),
        }
    }
}

pub(super) fn value_parameter(
    label: ArgLabel,
    default: Option<Box<Expr>>,
    pattern: Pattern,
    span: Span,
) -> Result<ValueParameter> {
    require(default.is_none() || label.is_optional(), span, "a default for a parameter that is not optional")?;
    Ok(ValueParameter { label, pattern, default, span })
}

impl Read for Parameter {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        let (span, kind) = r.fields(value)?;
        match r.tag(kind)? {
            Pparam::Val => {
                let (label, default, pattern) = r.fields(kind)?;
                value_parameter(label, default, pattern, span).map(Self::Value)
            }
            Pparam::Newtype => Ok(Self::Type(r.only(kind)?, span)),
        }
    }
}

impl Read for FunctionBody {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        match r.tag(value)? {
            Pfunction::Body => r.only(value).map(Self::Expr),
            Pfunction::Cases => {
                r.fields(value).map(|(cases, span, attributes)| Self::Cases { cases, span, attributes })
            }
        }
    }
}

pub(super) fn bindings(recursive: bool, all: Vec<Binding>, span: Span) -> Result<Bindings> {
    Ok(Bindings { recursive, bindings: at_least(1, all, span, "a let without bindings")? })
}

impl Read for Binding {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        let (pattern, value, constraint, attributes, span) = r.fields(value)?;
        let mut binding = Self { pattern, constraint, value, span, attributes };
        // Rewriters write `let (x : 'a. t) = e` for `let x : 'a. t = e`, as parsers did before OCaml 5.1.
        if let (PatternKind::Constraint(inner, ty), None) = (&binding.pattern.kind, &binding.constraint)
            && matches!((&inner.kind, &ty.kind), (PatternKind::Variable(_), TypeKind::Poly(..)))
        {
            binding.constraint = Some(Box::new(BindingConstraint::Type((**ty).clone())));
            let mut variable = (**inner).clone();
            variable.attributes.append(std::mem::take(&mut binding.pattern.attributes));
            binding.pattern = variable;
        }
        Ok(binding)
    }
}

impl Read for BindingConstraint {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        match r.tag(value)? {
            Pconstraint::Type => {
                r.fields(value).map(
                    |(names, ty): (Vec<_>, _)| {
                        if names.is_empty() { Self::Type(ty) } else { Self::LocallyAbstract(names, ty) }
                    },
                )
            }
            Pconstraint::Coerce => r.fields(value).map(|(from, to)| Self::Coerce { from, to }),
        }
    }
}

impl Read for OperatorBinding {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        r.fields(value).map(|(operator, pattern, value, span)| Self { operator, pattern, value, span })
    }
}
