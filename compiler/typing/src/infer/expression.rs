//! The entry points for expressions, and the forms that need no file of their own. Some forms have a type whatever is
//! expected of them; the others pass what is expected on to their parts.

use pannier_base::{Diagnostic, Span, deep};
use pannier_syntax::ast::{self, ExprKind as Source};

use super::expected::Expected;
use super::{
    Context, Reliance, Result, annotation, application, binding, cases, constructor, format, function, let_operator,
    record, salvage, statement, unused,
};
use crate::env::{Place, Scoped, Site};
use crate::tree::{Access, Constant, Expr, ExprKind, For, Item, Tag};
use crate::types::{Kind, PathKind, Predefined, Type, Types};
use crate::{classes, modules};

/// Each definition can double the size of a type, so a short program could otherwise fill the memory.
const MAX_TYPE_SIZE: usize = 500_000;

pub(super) fn check(cx: &mut Context, expression: &ast::Expr, expected: Expected) -> Result<Expr> {
    let check = |cx: &mut Context| match &expression.attributes[..] {
        [] => check_form(cx, expression, expected),
        attributes => cx.with_attributes(attributes, |cx| {
            let as_callee = if cx.inference.callee == expression.span { Site::Callee } else { Site::Plain };
            let typed = check_form(cx, expression, expected)?;
            cx.check_attributes(attributes, &[as_callee, function::site(&typed)]);
            Ok(typed)
        }),
    };
    cx.index.visit(expression.span);
    note_expected(cx, expression, expected);
    let Some(typed) = deep(|| cx.recover(expression.span, check)) else {
        if cx.index.is_tolerant() {
            deep(|| salvage::parts(cx, expression));
            let mut typed = erroneous(cx.types, expression.span);
            typed.ty = cx.types.instance(expected.ty);
            return Ok(typed);
        }
        cx.types.poison(expected.ty);
        return Ok(erroneous(cx.types, expression.span));
    };
    cx.index.term(expression.span, typed.ty);
    Ok(typed)
}

/// Tells the index what is expected, in case the expression is the cursor.
#[inline]
pub(super) fn note_expected(cx: &mut Context, expression: &ast::Expr, expected: Expected) {
    if let Source::Name(name) = &expression.kind {
        cx.index.expect(name.name, expected.ty);
    }
}

/// What stands in the tree for an expression that has an error. It is never lowered.
fn erroneous(types: &Types, span: Span) -> Expr {
    Expr { kind: ExprKind::Constant(Constant::Int(0)), ty: types.predefined(Predefined::Erroneous, &[]), span }
}

/// Checks an expression of which nothing is expected.
pub(crate) fn infer(cx: &mut Context, expression: &ast::Expr) -> Result<Expr> {
    match &expression.kind {
        Source::Name(name) if expression.attributes.is_empty() && !cx.index.is_tolerant() => {
            let typed = cx.recover(expression.span, |cx| plain_value(cx, name, expression.span));
            Ok(typed.unwrap_or_else(|| erroneous(cx.types, expression.span)))
        }
        _ => check(cx, expression, cx.types.variable().into()),
    }
}

fn check_form(cx: &mut Context, expression: &ast::Expr, expected: Expected) -> Result<Expr> {
    let (types, span) = (cx.types, expression.span);
    let kind = match &expression.kind {
        Source::Let(..) => return binding::chain(cx, expression, expected),
        Source::Function(it) => return function::check(cx, it, expression, expected),
        Source::Construct(name, argument) => return constructor::build(cx, name, argument.as_deref(), span, expected),
        Source::List(elements, end) => return constructor::list(cx, elements, *end, span, expected),
        Source::Array(elements) => return array(cx, elements, span, expected),
        Source::Record { fields, base } => return record::build(cx, fields, base.as_deref(), span, expected),
        Source::Constant(literal)
            if let Some(text) = literal.string()
                && format::is_expected(types, expected.ty) =>
        {
            Reliance::Format.on(cx, expected.ty, span);
            let typed = format::literal(types, text, cx.options.strict_formats, span)?;
            expected.meet(types, typed.ty, span)?;
            return Ok(typed);
        }
        Source::Match(subject, all) => cases::matching(cx, subject, all, span, expected),
        Source::Try(body, handlers) => cases::handling(cx, body, handlers, expected),
        Source::Tuple(parts) => tuple(cx, parts, span, expected),
        Source::Variant(tag, argument) => constructor::tag(cx, tag.name, argument.as_deref(), span, expected),
        Source::If { condition, then, otherwise } => branch(cx, condition, then, otherwise.as_deref(), span, expected),
        Source::Sequence(steps, _) => sequence(cx, steps, expected),
        Source::Lazy(body) => lazy(cx, body, span, expected),
        Source::LetModule(name, module, body) => {
            return within(cx, body, span, expected, |cx| modules::local_module(cx, *name, module).map(Some));
        }
        Source::LetException(it, body) => {
            return within(cx, body, span, expected, |cx| modules::local_exception(cx, it).map(Some));
        }
        Source::LetOpen(open, body) => return within(cx, body, span, expected, |cx| modules::local_open(cx, open)),
        Source::Pack(module) => pack(cx, module, span, expected),
        Source::Unreachable => Ok(ExprKind::Unreachable),
        _ => {
            let typed = synthesise(cx, expression)?;
            expected.meet(types, typed.ty, span)?;
            return Ok(typed);
        }
    };
    Ok(Expr { kind: kind?, ty: types.instance(expected.ty), span })
}

/// The forms that make no use of an expected type.
fn synthesise(cx: &mut Context, expression: &ast::Expr) -> Result<Expr> {
    let span = expression.span;
    match &expression.kind {
        Source::Name(name) => plain_value(cx, name, span),
        Source::Constant(literal) => {
            let (constant, ty) = constant(cx.types, literal)?;
            Ok(Expr { kind: ExprKind::Constant(constant), ty, span })
        }
        Source::Apply(function, arguments) => application::infer(cx, function, arguments, expression),
        Source::Field(record, label) => record::read(cx, record, label, span),
        Source::SetField(record, label, value) => record::assign(cx, record, label, value, span),
        Source::While { condition, body } => while_loop(cx, condition, body, span),
        Source::For(range) => for_loop(cx, range, span),
        Source::Constraint(inner, constraint) => annotation::constrained(cx, inner, constraint, span),
        Source::LetOperator(bindings, body) => let_operator::infer(cx, bindings, body, span),
        Source::Assert(condition) => assertion(cx, condition, expression.bare_span()),
        Source::Extension(extension) => extension_node(cx, extension, span),
        Source::Send(receiver, method) => classes::send(cx, receiver, method, span),
        Source::New(class) => classes::new(cx, class, span),
        Source::SetInstanceVariable(name, value) => classes::set_variable(cx, name, value, span),
        Source::Override(changes) => classes::copy(cx, changes, span),
        Source::Object(body) => classes::object(cx, body, span),
        _ => unreachable!("the other forms pass the expected type on"),
    }
}

pub(super) fn constant(types: &Types, literal: &ast::Literal) -> Result<(Constant, Type)> {
    let constant = match literal.value()? {
        ast::Constant::Int(it) => Constant::Int(it),
        ast::Constant::Int32(it) => Constant::Int32(it),
        ast::Constant::Int64(it) => Constant::Int64(it),
        ast::Constant::Nativeint(it) => Constant::Nativeint(it),
        ast::Constant::Float(it) => Constant::Float(it),
        ast::Constant::Char(it) => Constant::Char(it),
        ast::Constant::String(ref it) => Constant::String(it[..].into()),
    };
    let ty = constant_type(types, &constant);
    Ok((constant, ty))
}

pub(super) fn constant_type(types: &Types, constant: &Constant) -> Type {
    let predefined = match constant {
        Constant::Int(_) => Predefined::Int,
        Constant::Int32(_) => Predefined::Int32,
        Constant::Int64(_) => Predefined::Int64,
        Constant::Nativeint(_) => Predefined::Nativeint,
        Constant::Float(_) => Predefined::Float,
        Constant::Char(_) => Predefined::Char,
        Constant::String(_) => Predefined::String,
    };
    types.predefined(predefined, &[])
}

/// A name, which may stand for an inline record.
pub(super) fn value(cx: &mut Context, name: &ast::LongName, span: Span) -> Result<Expr> {
    let types = cx.types;
    let found = cx.value(name).map_err(|error| suggest_rec(cx, name, error))?;
    let mut scheme = found.declaration.ty;
    let is_inner = |first| matches!(found.place, Place::Access(Access::Local(it)) if it.as_u32() as usize >= first);
    if cx.inference.outside_refinement.is_some_and(|first| !is_inner(first)) {
        scheme = types.duplicate(scheme);
    }
    let before = types.node_count();
    let ty = types.instance(scheme);
    if types.node_count() - before > MAX_TYPE_SIZE {
        let message = format!("The type of {name} has more than {MAX_TYPE_SIZE} parts, which is the limit");
        return Err(Diagnostic::error(span, message).note("Name its parts with type declarations."));
    }
    cx.index.term(span, ty);
    let kind = match (found.place, found.declaration.primitive) {
        (Place::Member(member), _) => return classes::member(cx, member, span),
        (Place::Access(access), _) => {
            if let Access::Local(variable) = access {
                cx.inference.variables.mark_used(variable);
            }
            ExprKind::Value(access)
        }
        (Place::Primitive, Some(primitive)) => {
            if primitive.name.starts_with('%') {
                types.want_primitive(ty, &primitive);
            }
            ExprKind::Primitive(primitive)
        }
        _ => {
            let message = format!("The value {name} cannot be used here, since its module has no implementation");
            return Err(Diagnostic::error(name.span, message));
        }
    };
    Ok(Expr { kind, ty, span })
}

fn plain_value(cx: &mut Context, name: &ast::LongName, span: Span) -> Result<Expr> {
    let typed = value(cx, name, span)?;
    if is_inline_record(cx.types, typed.ty) { Err(record::escapes(span)) } else { Ok(typed) }
}

pub(super) fn is_inline_record(types: &Types, ty: Type) -> bool {
    let is_inline = |path| matches!(types.paths.kind(path), PathKind::InlineRecord(..) | PathKind::ExtensionRecord(_));
    types.kind(ty).path().is_some_and(is_inline)
}

#[cold]
fn suggest_rec(cx: &Context, name: &ast::LongName, error: Diagnostic) -> Diagnostic {
    match cx.inference.defining.iter().rfind(|it| name.simple() == Some(it.0)) {
        Some(&(_, span)) => error.label(span, "to call itself, this function needs `let rec`"),
        None => error,
    }
}

fn tuple(cx: &mut Context, parts: &[ast::Expr], span: Span, expected: Expected) -> Result<ExprKind> {
    let types = cx.types;
    let components = match types.kind(expected.ty) {
        Kind::Tuple(components) if components.len() == parts.len() => components,
        _ => {
            let components = types.apart(|| {
                let components = parts.iter().map(|_| types.variable()).collect::<std::rc::Rc<[Type]>>();
                expected.meet(types, types.make(Kind::Tuple(components.clone())), span).map(|()| components)
            })?;
            components.iter().for_each(|&component| types.generalize_structure(component));
            components
        }
    };
    let parts = parts.iter().zip(components.iter()).map(|(part, &ty)| check(cx, part, expected.part(ty)));
    Ok(ExprKind::Tuple(parts.collect::<Result<_>>()?))
}

/// What is expected of the content, where the expression at `span` builds a `container`.
pub(super) fn content(types: &Types, container: Predefined, span: Span, expected: Expected) -> Result<Expected> {
    if let Kind::Named(path, arguments) = types.kind(expected.ty)
        && path == container.path()
    {
        return Ok(expected.part(arguments[0]));
    }
    let content = types.apart(|| {
        let content = types.variable();
        expected.meet(types, types.predefined(container, &[content]), span).map(|()| content)
    })?;
    types.generalize_structure(content);
    Ok(expected.part(content))
}

/// Checks expressions that must have one type.
pub(super) fn elements(cx: &mut Context, elements: &[ast::Expr], mut expected: Expected) -> Result<Vec<Expr>> {
    if let Some(first) = elements.first() {
        expected = expected.like(cx.types, first.span, "expected because of this first element");
    }
    elements.iter().map(|element| check(cx, element, expected)).collect()
}

fn array(cx: &mut Context, source: &[ast::Expr], span: Span, expected: Expected) -> Result<Expr> {
    let types = cx.types;
    let element = content(types, Predefined::Array, span, expected)?;
    let ty = types.predefined(Predefined::Array, &[types.instance(element.ty)]);
    types.want_kind(ty);
    Ok(Expr { kind: ExprKind::Array(elements(cx, source, element)?), ty, span })
}

fn lazy(cx: &mut Context, body: &ast::Expr, span: Span, expected: Expected) -> Result<ExprKind> {
    let body = check(cx, body, content(cx.types, Predefined::Lazy, span, expected)?)?;
    cx.types.want_kind(body.ty);
    Ok(ExprKind::Lazy(Box::new(body)))
}

fn boxed(cx: &mut Context, expression: &ast::Expr, ty: Predefined, rule: &'static str) -> Result<Box<Expr>> {
    check(cx, expression, Expected::by_rule(cx.types, ty, rule)).map(Box::new)
}

fn branch(
    cx: &mut Context,
    condition: &ast::Expr,
    then: &ast::Expr,
    otherwise: Option<&ast::Expr>,
    span: Span,
    expected: Expected,
) -> Result<ExprKind> {
    let condition = boxed(cx, condition, Predefined::Bool, "the condition of an if")?;
    let Some(otherwise) = otherwise else {
        let then = boxed(cx, then, Predefined::Unit, "the result of an if that has no else")?;
        expected.meet(cx.types, then.ty, span).map_err(|error| error.note("An if that has no else gives ()."))?;
        return Ok(ExprKind::If(condition, then, None));
    };
    let like_first = expected.like(cx.types, then.span, "expected because of this branch");
    let then = Box::new(check(cx, then, expected)?);
    Ok(ExprKind::If(condition, then, Some(Box::new(check(cx, otherwise, like_first)?))))
}

fn sequence(cx: &mut Context, steps: &[ast::Expr], expected: Expected) -> Result<ExprKind> {
    let mut typed = Vec::with_capacity(steps.len());
    for (position, step) in steps.iter().enumerate() {
        let is_last = position + 1 == steps.len();
        typed.push(if is_last { check(cx, step, expected) } else { statement::check(cx, step) }?);
    }
    Ok(ExprKind::Sequence(typed))
}

/// A loop whose condition is the constant `true` never ends, and so has any type.
fn while_loop(cx: &mut Context, condition: &ast::Expr, body: &ast::Expr, span: Span) -> Result<Expr> {
    let condition = boxed(cx, condition, Predefined::Bool, "the condition of a while loop")?;
    let ty = unit_unless(cx.types, is_boolean(&condition, true));
    Ok(Expr { kind: ExprKind::While(condition, Box::new(statement::check(cx, body)?)), ty, span })
}

fn assertion(cx: &mut Context, condition: &ast::Expr, span: Span) -> Result<Expr> {
    let condition = boxed(cx, condition, Predefined::Bool, "the condition of an assertion")?;
    let ty = unit_unless(cx.types, is_boolean(&condition, false));
    Ok(Expr { kind: ExprKind::Assert(condition), ty, span })
}

fn is_boolean(condition: &Expr, value: bool) -> bool {
    matches!(&condition.kind, ExprKind::Construct(it, _) if it.constructor.tag == Tag::Constant(value.into()))
}

fn unit_unless(types: &Types, never_returns: bool) -> Type {
    if never_returns { types.variable() } else { types.predefined(Predefined::Unit, &[]) }
}

fn for_loop(cx: &mut Context, range: &ast::ForLoop, span: Span) -> Result<Expr> {
    let types = cx.types;
    let first = *boxed(cx, &range.from, Predefined::Int, "a bound of a for loop")?;
    let last = *boxed(cx, &range.to, Predefined::Int, "a bound of a for loop")?;
    let name = match range.index.kind {
        ast::PatternKind::Variable(name) => name.name,
        ast::PatternKind::Any => "_".into(),
        _ => return Err(Diagnostic::error(range.index.span, "The index of a for loop must be a variable or _")),
    };
    let ty = types.predefined(Predefined::Int, &[]);
    let index = cx.written_variable(name, range.index.span, ty);
    unused::watch_index(cx, index, span);
    let body = cx.scoped(|cx| {
        cx.bind_value(name, index, binding::declaration(ty, range.index.span));
        statement::check(cx, &range.body)
    })?;
    let range = For { index, first, last, upwards: range.direction == ast::Direction::Up, body };
    Ok(Expr { kind: ExprKind::For(Box::new(range)), ty: types.predefined(Predefined::Unit, &[]), span })
}

/// Checks `body` in the scope of a local module, exception or `open`. The expected type belongs further out, so what
/// the item declares cannot escape through it.
fn within(
    cx: &mut Context,
    body: &ast::Expr,
    span: Span,
    expected: Expected,
    item: impl FnOnce(&mut Context) -> Result<Option<Item>>,
) -> Result<Expr> {
    let types = cx.types;
    let (item, mut body) = types.deeper(|| cx.scoped(|cx| Ok((item(cx)?, check(cx, body, expected)?))))?;
    let ty = types.instance(expected.ty);
    Ok(match item {
        Some(item) => Expr { kind: ExprKind::LetItem(Box::new(item), Box::new(body)), ty, span },
        None => {
            body.ty = ty;
            body
        }
    })
}

fn pack(cx: &mut Context, module: &ast::ModuleExpr, span: Span, expected: Expected) -> Result<ExprKind> {
    let types = cx.types;
    match types.head(types.instance(expected.ty)) {
        Kind::Package(path, constraints) => {
            Reliance::Pack.on(cx, expected.ty, span);
            let (module, ty) = modules::pack(cx, module, path, &constraints)?;
            expected.meet(types, ty, span)?;
            Ok(ExprKind::Pack(Box::new(module)))
        }
        Kind::Variable(_) => Err(Diagnostic::error(span, "Nothing says which signature this module is packed with")
            .note("Give it one: (module M : S).")),
        _ => {
            let message = format!("This packs a module, but the expected type is {}", types.show(expected.ty));
            Err(expected.explain(Diagnostic::error(span, message)))
        }
    }
}

/// `[%extension_constructor C]` is the one extension node that needs no rewriter.
fn extension_node(cx: &mut Context, extension: &ast::Extension, span: Span) -> Result<Expr> {
    if !matches!(extension.name.name.as_str(), "extension_constructor" | "ocaml.extension_constructor") {
        return Err(extension.error());
    }
    if let ast::Payload::Structure(items) = &extension.payload
        && let [ast::StructureItem { kind: ast::StructureItemKind::Eval(payload, _), .. }] = &items[..]
        && let Source::Construct(name, None) = &payload.kind
    {
        let identity = constructor::identity(cx, name)?;
        let ty = cx.types.predefined(Predefined::ExtensionConstructor, &[]);
        return Ok(Expr { kind: ExprKind::Value(identity), ty, span });
    }
    Err(Diagnostic::error(span, "The payload of [%extension_constructor] must be a constructor"))
}
