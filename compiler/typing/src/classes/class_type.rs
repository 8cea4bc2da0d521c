//! Class types as they are written.

use pannier_base::{Diagnostic, Span, deep};
use pannier_syntax::ast::{self, ClassTypeFieldKind, ClassTypeKind};

use super::{ClassType, members};
use crate::Result;
use crate::context::Context;
use crate::declaration::{ClassBody, ClassDeclaration};
use crate::declare::{annotation, implicitly_polymorphic};
use crate::env::Scoped;
use crate::types::{ArgumentLabel, Kind, Predefined, Type};

pub fn class_type(cx: &mut Context, written: &ast::ClassType) -> Result<ClassType> {
    let types = cx.types;
    deep(|| match &written.kind {
        ClassTypeKind::Named(name, arguments) => {
            let (_, class) = cx.class_type(name)?;
            applied(cx, name, &class, arguments, written.span)
        }
        ClassTypeKind::Object { self_type, fields } => {
            let mut body = ClassBody::empty(types);
            let ty = annotation(cx, self_type)?;
            constrain_self(cx, ty, &body, self_type.span)?;
            // The other fields decide which variables a method leaves free.
            let outer = cx.warnings;
            cx.apply_attributes(&written.attributes);
            let with_settings = fields.iter().map(|it| {
                if let ClassTypeFieldKind::Attribute(attribute) = &it.kind {
                    cx.apply_attributes(std::slice::from_ref(attribute));
                }
                (it, cx.warnings)
            });
            let (last, first): (Vec<_>, Vec<_>) = with_settings.partition(|it| is_implicitly_polymorphic(it.0));
            let checked = first.into_iter().chain(last).try_for_each(|(it, warnings)| {
                cx.warnings = warnings;
                cx.with_attributes(&it.attributes, |cx| field(cx, &mut body, it))
            });
            cx.warnings = outer;
            checked?;
            body.absorb_row(types, written.span)?;
            Ok(ClassType { arguments: Vec::new(), body })
        }
        ClassTypeKind::Arrow(label, parameter, result) => {
            let (label, mut parameter) = (ArgumentLabel::from(*label), annotation(cx, parameter)?);
            if let ArgumentLabel::Optional(_) = label {
                parameter = types.predefined(Predefined::Option, &[parameter]);
            }
            let mut result = class_type(cx, result)?;
            result.arguments.insert(0, (label, parameter));
            Ok(result)
        }
        ClassTypeKind::Open(open, inner) => cx.scoped(|cx| {
            cx.open(&open.module, false, open.span)?;
            class_type(cx, inner)
        }),
        ClassTypeKind::Extension(extension) => Err(extension.error()),
    })
}

/// The type of `[arguments] name`.
pub fn applied(
    cx: &mut Context,
    name: &ast::LongName,
    class: &ClassDeclaration,
    arguments: &[ast::Type],
    span: Span,
) -> Result<ClassType> {
    let types = cx.types;
    if cx.classes.pending.contains(&class.object) {
        return Err(Diagnostic::error(
            span,
            format!("{name} cannot be used like this until its definition has ended."),
        ));
    }
    if types.declaration(class.object).is_some_and(|object| object.manifest.is_none()) {
        let message =
            format!("{name} is declared in this group of recursive modules, so its members are not known yet");
        return Err(Diagnostic::error(name.span, message).note("Declare it before the group."));
    }
    let (wanted, given) = (class.parameters.len(), arguments.len());
    if wanted != given {
        let message = format!("{name} takes {wanted} type argument(s), and is given {given}.");
        return Err(Diagnostic::error(span, message));
    }
    let mut class = class.instance(types);
    for (written, &parameter) in arguments.iter().zip(&class.parameters) {
        types.unify(annotation(cx, written)?, parameter).map_err(|mismatch| {
            mismatch.diagnostic(
                types,
                written.span,
                "The type argument",
                "breaks the class's constraint, which asks for",
            )
        })?;
    }
    class.body.absorb_row(types, span)?;
    Ok(ClassType { arguments: class.arguments, body: class.body })
}

pub fn constrain_self(cx: &Context, ty: Type, body: &ClassBody, span: Span) -> Result<()> {
    let unified = cx.types.unify(ty, body.self_type);
    unified.map_err(|it| it.diagnostic(cx.types, span, "Self is given the type", "but it must be an object type"))
}

/// `constraint a = b`
pub fn equation(cx: &mut Context, equation: &ast::TypeEquation, span: Span) -> Result<()> {
    let (left, right) = (annotation(cx, &equation.left)?, annotation(cx, &equation.right)?);
    let unified = cx.types.unify(left, right);
    unified.map_err(|it| it.diagnostic(cx.types, span, "The class's constraints make the type", "equal to"))
}

/// The type of a method, which is explicitly polymorphic even if it binds no variable.
pub fn method_type(cx: &mut Context, written: &ast::Type) -> Result<Type> {
    let ty = annotation(cx, written)?;
    Ok(if matches!(cx.types.kind(ty), Kind::Poly(..)) { ty } else { cx.types.poly(&[], ty) })
}

fn is_implicitly_polymorphic(field: &ast::ClassTypeField) -> bool {
    matches!(&field.kind, ClassTypeFieldKind::Method { private: false, ty, .. } if !matches!(ty.kind, ast::TypeKind::Poly(..)))
}

fn field(cx: &mut Context, body: &mut ClassBody, field: &ast::ClassTypeField) -> Result<()> {
    let (types, span) = (cx.types, field.span);
    match &field.kind {
        ClassTypeFieldKind::Inherit(parent) => {
            let inherited = class_type(cx, parent)?.body;
            inherited.variables.iter().for_each(|&variable| body.describe_variable(variable));
            body.inherit_methods(types, &inherited, parent.span)
        }
        ClassTypeFieldKind::Variable { name, mutable, is_virtual, ty } => {
            body.describe_variable(members::variable(name.name, annotation(cx, ty)?, *mutable, *is_virtual));
            Ok(())
        }
        ClassTypeFieldKind::Method { name, private, is_virtual, ty } => {
            let ty =
                if is_implicitly_polymorphic(field) { implicitly_polymorphic(cx, ty) } else { method_type(cx, ty) }?;
            body.add_method(types, members::method(name.name, ty, *private, *is_virtual), span)
        }
        ClassTypeFieldKind::Constraint(constraint) => equation(cx, constraint, span),
        ClassTypeFieldKind::Attribute(_) => Ok(()),
        ClassTypeFieldKind::Extension(extension) => Err(extension.error()),
    }
}
