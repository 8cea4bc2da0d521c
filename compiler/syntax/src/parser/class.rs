//! Class expressions and the bodies of objects.

use pannier_base::Span;

use super::attribute::{and_group, attributes, extension, floating_attribute, item_attributes};
use super::binding::{self, starts_parameter, value_parameter};
use super::cursor::{Cursor, Mark, error};
use super::docs::Items;
use super::expression::{arguments, constraint, sequence};
use super::name::{self, Applications};
use super::primary::constrain;
use super::{class_type, declaration, pattern, types};
use crate::ast::{
    Attributes, ClassBody, ClassDeclaration, ClassExpr, ClassExprKind, ClassField, ClassFieldKind, Constraint, Expr,
    ExprKind, Ident, MemberDefinition, ObjectField, Pattern, PatternKind, RowField, Type, TypeKind,
};
use crate::lexer::{Kind, Result};

/// What follows the `class` or `class type` at `start`. `body` reads what follows each name.
pub(super) fn declarations<Body>(
    p: &mut Cursor,
    start: Mark,
    leading: Attributes,
    body: fn(&mut Cursor) -> Result<Body>,
) -> Result<Vec<ClassDeclaration<Body>>> {
    let one = |p: &mut Cursor, start, leading| {
        let is_virtual = p.eat(Kind::Virtual);
        let parameters = class_type::bracketed(p, declaration::type_parameter)?;
        let (name, body) = (p.ident(Kind::Lower)?, body(p)?);
        let attributes = item_attributes(p, start, leading)?;
        Ok(ClassDeclaration { name, is_virtual, parameters, body, span: p.since(start), attributes })
    };
    let first = one(p, start, leading)?;
    and_group(p, first, one)
}

fn node(p: &Cursor, start: Mark, kind: ClassExprKind) -> ClassExpr {
    ClassExpr { kind, span: p.since(start), attributes: Attributes::default() }
}

/// Any number of parameters, and then what `body` reads.
fn with_parameters(p: &mut Cursor, body: fn(&mut Cursor) -> Result<ClassExpr>) -> Result<ClassExpr> {
    if !starts_parameter(p.peek()) {
        return body(p);
    }
    let start = p.mark();
    let (parameter, rest) = (value_parameter(p)?, p.nested(|p| with_parameters(p, body))?);
    Ok(node(p, start, ClassExprKind::Function(Box::new(parameter), Box::new(rest))))
}

/// What follows the name in `class c parameters : t = body`.
pub(super) fn definition(p: &mut Cursor) -> Result<ClassExpr> {
    with_parameters(p, |p| {
        let start = p.mark();
        let ty = p.after(Kind::Colon, class_type::class_type)?;
        p.expect(Kind::Equal)?;
        let body = class_expr(p)?;
        Ok(match ty {
            Some(ty) => node(p, start, ClassExprKind::Constraint(Box::new(body), Box::new(ty))),
            None => body,
        })
    })
}

fn class_expr(p: &mut Cursor) -> Result<ClassExpr> {
    let mut class = p.nested(without_attributes)?;
    class.attributes.append(attributes(p)?);
    Ok(class)
}

fn without_attributes(p: &mut Cursor) -> Result<ClassExpr> {
    let start = p.mark();
    let kind = match p.peek() {
        Kind::Fun => {
            p.bump();
            let attributes = attributes(p)?;
            if !starts_parameter(p.peek()) {
                return Err(p.unexpected("a parameter"));
            }
            let mut function = with_parameters(p, |p| p.expect(Kind::Arrow).and_then(|_| class_expr(p)))?;
            // OCaml's place for it leaves the keyword out.
            function.attributes = attributes;
            return Ok(function);
        }
        Kind::Let if p.ahead(1) == Kind::Open => {
            let (open, attributes) = class_type::let_open(p)?;
            let kind = ClassExprKind::Open(open, Box::new(class_expr(p)?));
            return Ok(ClassExpr { kind, span: p.since(start), attributes });
        }
        Kind::Let => {
            p.bump();
            let leading = attributes(p)?;
            let bindings = binding::bindings(p, start, leading, false)?;
            p.close(start, Kind::In)?;
            ClassExprKind::Let(bindings, Box::new(class_expr(p)?))
        }
        Kind::OpenExtension | Kind::QuotedExtension => ClassExprKind::Extension(Box::new(extension(p)?)),
        _ => match (simple_class(p)?, arguments(p)?) {
            (class, none) if none.is_empty() => return Ok(class),
            (class, arguments) => ClassExprKind::Apply(Box::new(class), arguments),
        },
    };
    Ok(node(p, start, kind))
}

fn simple_class(p: &mut Cursor) -> Result<ClassExpr> {
    let start = p.mark();
    if p.eat(Kind::Object) {
        let (attributes, body) = (attributes(p)?, body(p, start)?);
        return Ok(ClassExpr { kind: ClassExprKind::Object(body), span: p.since(start), attributes });
    }
    let kind = if p.eat(Kind::OpenParen) {
        let (inner, ty) = (class_expr(p)?, p.after(Kind::Colon, class_type::class_type)?);
        p.close_phrase(start, Kind::CloseParen)?;
        let Some(ty) = ty else { return Ok(inner) };
        ClassExprKind::Constraint(Box::new(inner), Box::new(ty))
    } else {
        let arguments = class_type::bracketed(p, types::type_expr)?;
        ClassExprKind::Named(name::lowercase_path(p, Applications::Forbidden)?, arguments)
    };
    Ok(node(p, start, kind))
}

/// What follows the `object` at `opening`, up to and with its `end`.
pub(super) fn body(p: &mut Cursor, opening: Mark) -> Result<ClassBody> {
    let self_pattern = match p.peek() {
        Kind::OpenParen => pattern::parenthesised(p)?,
        _ => Pattern::new(PatternKind::Any, p.omission().as_ghost()),
    };
    let mut fields = Items::new(p, |text| ClassField {
        span: text.span,
        kind: ClassFieldKind::Attribute(text),
        attributes: Attributes::default(),
    });
    while let (start, Some(field)) = (p.mark(), field(p)?) {
        fields.push(p, start, field);
    }
    let fields = fields.finish(p);
    p.close_phrase(opening, Kind::End)?;
    Ok(ClassBody { self_pattern, fields })
}

fn field(p: &mut Cursor) -> Result<Option<ClassField>> {
    let (start, keyword) = (p.mark(), p.peek());
    let mut leading = Attributes::default();
    let kind = match keyword {
        Kind::OpenFloatingAttribute => ClassFieldKind::Attribute(floating_attribute(p)?),
        Kind::OpenItemExtension | Kind::QuotedItemExtension => ClassFieldKind::Extension(extension(p)?),
        Kind::Inherit | Kind::Val | Kind::Method | Kind::Constraint | Kind::Initializer => {
            p.bump();
            let member = p.mark();
            let overriding = matches!(keyword, Kind::Inherit | Kind::Val | Kind::Method) && p.eat(Kind::Bang);
            leading = attributes(p)?;
            match keyword {
                Kind::Inherit => {
                    let parent = class_expr(p)?;
                    ClassFieldKind::Inherit { overriding, parent, alias: p.after(Kind::As, |p| p.ident(Kind::Lower))? }
                }
                Kind::Val => variable(p, member, overriding)?,
                Kind::Method => method(p, member, overriding)?,
                Kind::Constraint => ClassFieldKind::Constraint(types::equation(p)?),
                _ => ClassFieldKind::Initializer(sequence(p)?),
            }
        }
        _ => return Ok(None),
    };
    let attributes = if keyword == Kind::OpenFloatingAttribute { leading } else { item_attributes(p, start, leading)? };
    Ok(Some(ClassField { kind, span: p.since(start), attributes }))
}

fn virtual_member(p: &mut Cursor, name: Ident, overriding: bool) -> Result<Mark> {
    if overriding {
        return Err(error(name.span, "a virtual member overrides nothing, so it takes no '!'"));
    }
    p.expect(Kind::Colon)
}

/// The rest of a variable, where `start` is just after the keyword.
fn variable(p: &mut Cursor, start: Mark, overriding: bool) -> Result<ClassFieldKind> {
    let (mutable, is_virtual) = class_type::modifiers(p, Kind::Mutable);
    let name = p.ident(Kind::Lower)?;
    let definition = if is_virtual {
        virtual_member(p, name, overriding)?;
        MemberDefinition::Virtual(types::type_expr(p)?)
    } else {
        let constraint = constraint(p)?;
        p.expect(Kind::Equal)?;
        let body = constrain(sequence(p)?, constraint, p.since(start));
        MemberDefinition::Concrete { overriding, annotation: None, span: body.span, body }
    };
    Ok(ClassFieldKind::Variable { name, mutable, definition })
}

fn method(p: &mut Cursor, start: Mark, overriding: bool) -> Result<ClassFieldKind> {
    let (private, is_virtual) = class_type::modifiers(p, Kind::Private);
    let name = p.ident(Kind::Lower)?;
    let concrete = |annotation, body, span: Span| MemberDefinition::Concrete {
        overriding,
        annotation,
        body,
        span: span.as_ghost(),
    };
    let definition = if is_virtual {
        virtual_member(p, name, overriding)?;
        MemberDefinition::Virtual(types::polymorphic(p, types::type_expr)?)
    } else if !p.eat(Kind::Colon) {
        let body = binding::definition(p)?;
        let span = body.span;
        concrete(None, body, span)
    } else if p.at(Kind::Type) {
        let names = types::locally_abstract(p)?;
        let first = names[0].span;
        let (annotation, body) = locally_abstract_method(p, start, names)?;
        concrete(Some(annotation), body, first.to(p.since(start)))
    } else {
        let first = p.mark();
        let annotation = types::polymorphic(p, types::type_expr)?;
        p.expect(Kind::Equal)?;
        concrete(Some(annotation), sequence(p)?, p.since(first))
    };
    Ok(ClassFieldKind::Method { name, private, definition })
}

/// Reads the rest of `m : type a. t = e`, which began at `start`, as `m : 'a. t = fun (type a) -> (e : t)`.
fn locally_abstract_method(p: &mut Cursor, start: Mark, names: Vec<Ident>) -> Result<(Type, Expr)> {
    p.expect(Kind::Dot)?;
    let ty = types::type_expr(p)?;
    p.expect(Kind::Equal)?;
    let (body, span) = (sequence(p)?, p.since(start));

    let mut general = ty.clone();
    turn_into_variables(&mut general, &names);
    let body = constrain(body, Some(Constraint::Type(ty)), span);
    let body = names.iter().rfold(body, |body, &name| Expr::new(ExprKind::over_type(name, body), span));
    Ok((Type::new(TypeKind::Poly(names, Box::new(general)), span.as_ghost()), body))
}

fn turn_into_variables(ty: &mut Type, names: &[Ident]) {
    let visit = |ty: &mut Type| pannier_base::deep(|| turn_into_variables(ty, names));
    match &mut ty.kind {
        TypeKind::Named(path, none) if none.is_empty() && names.iter().any(|n| path.simple() == Some(n.name)) => {
            ty.kind = TypeKind::Variable(path.name);
        }
        TypeKind::Any | TypeKind::Variable(_) | TypeKind::Extension(_) => {}
        TypeKind::Arrow(_, parameter, result) => [&mut **parameter, &mut **result].into_iter().for_each(visit),
        TypeKind::Tuple(types) | TypeKind::Named(_, types) | TypeKind::Class(_, types) => {
            types.iter_mut().for_each(visit);
        }
        TypeKind::Alias(inner, _) | TypeKind::Poly(_, inner) | TypeKind::Open(_, inner) => visit(inner),
        TypeKind::Object { fields, .. } => {
            fields.iter_mut().for_each(|(ObjectField::Method { ty, .. } | ObjectField::Inherit(ty, _))| visit(ty));
        }
        TypeKind::Variant(fields, _) => fields.iter_mut().for_each(|field| match field {
            RowField::Tag(tag) => tag.arguments.iter_mut().for_each(visit),
            RowField::Inherit(ty, _) => visit(ty),
        }),
        TypeKind::Package(package) => package.constraints.iter_mut().for_each(|(_, ty)| visit(ty)),
    }
}
