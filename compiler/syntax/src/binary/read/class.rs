//! Reads classes, class types and the bodies of objects.

use pannier_base::{Span, deep};

use super::expression::{bindings, value_parameter};
use super::{Read, Reader, Result, Simple, Value, at_least};
use crate::ast::*;
use crate::binary::tags::{Cfk, FirstMeansYes, Pcf, Pcl, Pctf, Pcty, Pexp};

impl<Body: Read> Read for ClassDeclaration<Body> {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        let (FirstMeansYes(is_virtual), parameters, name, body, span, attributes) = r.fields(value)?;
        Ok(Self { name, is_virtual, parameters, body, span, attributes })
    }
}

impl Read for ClassExpr {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        let (kind, span, attributes) = r.fields(value)?;
        Ok(Self { kind: deep(|| class_kind(r, kind, span))?, span, attributes })
    }
}

fn class_kind(r: &mut Reader, it: Value, span: Span) -> Result<ClassExprKind> {
    use ClassExprKind as C;
    match r.tag(it)? {
        Pcl::Constr => r.fields(it).map(|(Simple(name), arguments)| C::Named(name, arguments)),
        Pcl::Structure => r.only(it).map(C::Object),
        Pcl::Fun => {
            let (label, default, pattern, body): (_, _, Pattern, _) = r.fields(it)?;
            let span = span.to(pattern.span);
            Ok(C::Function(Box::new(value_parameter(label, default, pattern, span)?), body))
        }
        Pcl::Apply => {
            let (class, arguments) = r.fields(it)?;
            Ok(C::Apply(class, at_least(1, arguments, span, "an application without arguments")?))
        }
        Pcl::Let => {
            let (recursive, all, body) = r.fields(it)?;
            Ok(C::Let(bindings(recursive, all, span)?, body))
        }
        Pcl::Constraint => r.fields(it).map(|(class, ty)| C::Constraint(class, ty)),
        Pcl::Extension => r.only(it).map(C::Extension),
        Pcl::Open => r.fields(it).map(|(open, body)| C::Open(open, body)),
    }
}

impl Read for ClassBody {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        r.fields(value).map(|(self_pattern, fields)| Self { self_pattern, fields })
    }
}

fn equation((left, right): (Type, Type)) -> TypeEquation {
    TypeEquation { span: left.span.to(right.span), left, right }
}

impl Read for ClassField {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        use ClassFieldKind as F;
        let (it, span, attributes) = r.fields(value)?;
        let kind = match r.tag(it)? {
            Pcf::Inherit => {
                r.fields(it).map(|(FirstMeansYes(overriding), parent, alias)| F::Inherit { overriding, parent, alias })
            }
            Pcf::Val => {
                let (name, mutable, definition) = r.only(it)?;
                Ok(F::Variable { name, mutable, definition: member(r, definition, Pcf::Val)? })
            }
            Pcf::Method => {
                let (name, FirstMeansYes(private), definition) = r.only(it)?;
                Ok(F::Method { name, private, definition: member(r, definition, Pcf::Method)? })
            }
            Pcf::Constraint => r.only(it).map(equation).map(F::Constraint),
            Pcf::Initializer => r.only(it).map(F::Initializer),
            Pcf::Attribute => r.only(it).map(F::Attribute),
            Pcf::Extension => r.only(it).map(F::Extension),
        }?;
        Ok(Self { kind, span, attributes })
    }
}

/// A method's body and annotation are one expression.
fn member(r: &mut Reader, it: Value, kind: Pcf) -> Result<MemberDefinition> {
    if r.tag::<Cfk>(it)? == Cfk::Virtual {
        return r.only(it).map(MemberDefinition::Virtual);
    }
    let (FirstMeansYes(overriding), expr) = r.fields(it)?;
    let (inside, span, _, attributes): (_, _, Value, Value) = r.fields(expr)?;
    if kind != Pcf::Method || r.tag_if_any(inside) != Some(Pexp::Poly) {
        return Ok(MemberDefinition::Concrete { overriding, annotation: None, body: r.get(expr)?, span });
    }
    let (mut body, annotation): (Expr, _) = r.fields(inside)?;
    body.attributes.append(r.get(attributes)?);
    Ok(MemberDefinition::Concrete { overriding, annotation, body, span })
}

impl Read for ClassType {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        use ClassTypeKind as C;
        let (it, span, attributes) = r.fields(value)?;
        let kind = deep(|| match r.tag(it)? {
            Pcty::Constr => r.fields(it).map(|(name, arguments)| C::Named(name, arguments)),
            Pcty::Signature => r.only(it).map(|(self_type, fields)| C::Object { self_type, fields }),
            Pcty::Arrow => r.fields(it).map(|(label, parameter, result)| C::Arrow(label, parameter, result)),
            Pcty::Extension => r.only(it).map(C::Extension),
            Pcty::Open => r.fields(it).map(|(open, body)| C::Open(open, body)),
        })?;
        Ok(Self { kind, span, attributes })
    }
}

impl Read for ClassTypeField {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        use ClassTypeFieldKind as F;
        let (it, span, attributes) = r.fields(value)?;
        let kind =
            match r.tag(it)? {
                Pctf::Inherit => r.only(it).map(F::Inherit),
                Pctf::Val => r.only(it).map(|(name, mutable, FirstMeansYes(is_virtual), ty)| F::Variable {
                    name,
                    mutable,
                    is_virtual,
                    ty,
                }),
                Pctf::Method => r.only(it).map(|(name, FirstMeansYes(private), FirstMeansYes(is_virtual), ty)| {
                    F::Method { name, private, is_virtual, ty }
                }),
                Pctf::Constraint => r.only(it).map(equation).map(F::Constraint),
                Pctf::Attribute => r.only(it).map(F::Attribute),
                Pctf::Extension => r.only(it).map(F::Extension),
            }?;
        Ok(Self { kind, span, attributes })
    }
}
