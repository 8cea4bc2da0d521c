//! Class expressions: what stands around and between the bodies of objects.

use pannier_base::{Diagnostic, Span, deep};
use pannier_syntax::Warning;
use pannier_syntax::ast::{self, ClassExprKind};

use super::ClassType;
use super::class_type::{applied, class_type};
use super::object::{Kind as BodyKind, body};
use crate::context::Context;
use crate::declaration::{About, ClassDeclaration, ClassMember};
use crate::env::{Scoped, with_inner_type_variables};
use crate::module_types::classes as inclusion;
use crate::tree::ClassExpr;
use crate::types::{ArgumentLabel, Kind, Level, Predefined, Types};
use crate::{Result, infer};

/// Where a class expression stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Position {
    /// It may have virtual members.
    pub is_virtual: bool,
    /// Outside every function, the level to which the variables of a `let` that is no value belong: it runs once.
    pub shared: Option<Level>,
}

pub fn class_expr(cx: &mut Context, written: &ast::ClassExpr, position: Position) -> Result<(ClassExpr, ClassType)> {
    deep(|| cx.with_attributes(&written.attributes, |cx| cx.scoped(|cx| of_kind(cx, written, position))))
}

fn of_kind(cx: &mut Context, written: &ast::ClassExpr, position: Position) -> Result<(ClassExpr, ClassType)> {
    let (types, span) = (cx.types, written.span);
    match &written.kind {
        ClassExprKind::Named(name, arguments) => {
            let (_, class, access) = cx.class(name)?;
            let class = applied(cx, name, &class, arguments, span)?;
            // A signature may hide members that the class has at run time.
            Ok((restricted(ClassExpr::Named(access), &class), class))
        }
        ClassExprKind::Object(fields) => {
            let (tree, body) = body(cx, fields, BodyKind::Class(position), span)?;
            Ok((ClassExpr::Object(tree), ClassType { arguments: Vec::new(), body }))
        }
        ClassExprKind::Function(parameter, inner) => {
            let (parameter, label, ty) = infer::class_parameter(cx, parameter)?;
            let (inner, mut class) = class_expr(cx, inner, Position { shared: None, ..position })?;
            if label.is_optional() && class.arguments.iter().all(|it| it.0 != ArgumentLabel::None) {
                let message = "no unlabelled parameter follows this optional one, so new cannot leave it out.";
                cx.warn(Warning::UnerasableOptionalArgument, parameter.pattern.span, message);
            }
            class.arguments.insert(0, (label, ty));
            Ok((ClassExpr::Function(Box::new(parameter), Box::new(inner)), class))
        }
        ClassExprKind::Apply(function, arguments) => apply(cx, function, arguments, position),
        ClassExprKind::Let(bindings, inner) => {
            let bindings = infer::class_bindings(cx, bindings)?;
            for binding in &bindings.bindings {
                if let Some(level) = position.shared.filter(|_| !infer::is_value(cx, &binding.value)) {
                    types.at_level(level, || types.weaken(binding.pattern.ty));
                }
            }
            let (inner, class) = class_expr(cx, inner, position)?;
            Ok((ClassExpr::Let(bindings, Box::new(inner)), class))
        }
        ClassExprKind::Constraint(inner, wanted) => {
            let (tree, given) = with_inner_type_variables(cx, |cx| class_expr(cx, inner, position))?;
            let wanted = with_inner_type_variables(cx, |cx| class_type(cx, wanted))?;
            constrain(types, given, &wanted, inner.span)?;
            Ok((restricted(tree, &wanted), wanted))
        }
        ClassExprKind::Open(open, inner) => {
            cx.open(&open.module, false, open.span)?;
            class_expr(cx, inner, position)
        }
        ClassExprKind::Extension(extension) => Err(extension.error()),
    }
}

fn restricted(class: ClassExpr, to: &ClassType) -> ClassExpr {
    let names = |members: &[ClassMember]| members.iter().map(|member| member.name).collect();
    ClassExpr::Constraint {
        class: Box::new(class),
        variables: names(&to.body.variables),
        methods: names(&to.body.methods),
    }
}

/// A class is applied as a function is, with its body for a result that takes no more arguments.
fn apply(
    cx: &mut Context,
    function: &ast::ClassExpr,
    arguments: &[ast::Argument],
    position: Position,
) -> Result<(ClassExpr, ClassType)> {
    let types = cx.types;
    let (tree, mut class) = class_expr(cx, function, position)?;
    if arguments.len() > class.arguments.len() {
        let message =
            format!("This class takes {} argument(s), but is given {}.", class.arguments.len(), arguments.len());
        return Err(Diagnostic::error(function.span, message));
    }
    let parameters = class.arguments.iter().rev();
    let ty = parameters.fold(class.body.self_type, |result, &(label, parameter)| types.arrow(label, parameter, result));
    let (arguments, mut result) = infer::class_arguments(cx, ty, function.span, arguments)?;
    class.body.absorb_row(types, function.span)?;
    let mut remaining = Vec::new();
    while let Kind::Arrow(arrow) = types.kind(result) {
        remaining.push((arrow.label, arrow.parameter));
        result = arrow.result;
    }
    Ok((ClassExpr::Apply(Box::new(tree), arguments), ClassType { arguments: remaining, body: class.body }))
}

fn constrain(types: &Types, given: ClassType, wanted: &ClassType, span: Span) -> Result<()> {
    let declaration = |class: &ClassType| ClassDeclaration {
        parameters: Vec::new(),
        variance: Vec::new(),
        arguments: class.arguments.clone(),
        body: class.body.clone(),
        object: Predefined::Unit.path(),
        is_virtual: false,
        about: About::default(),
    };
    let fail = |reason| Diagnostic::error(span, "This class does not match its class type.").note(reason);
    let given = declaration(&given).with_own_self(types);
    let wanted = declaration(wanted);
    let rest_of_self = |class: &ClassDeclaration| types.open_rest(types.expand(class.body.self_type));
    let selves = [rest_of_self(&given), rest_of_self(&wanted)];
    let mut loose = types.variables(&given.all_types());
    loose.retain(|&variable| !selves.contains(&Some(variable)));
    for pair in inclusion::pairs(&given, &wanted).map_err(fail)? {
        // The class must be as general as the constraint, whose own variables therefore have to stay variables.
        let (shared, mut own) = (types.variables(&[pair.given]), types.variables(&[pair.wanted]));
        own.retain(|variable| !shared.contains(variable));
        types.unify(pair.given, pair.wanted).map_err(|mismatch| fail(pair.explain(types, &mismatch)))?;
        if !own.into_iter().all(|variable| types.is_variable(variable)) {
            return Err(fail("The class type is more general than the class.".to_owned()));
        }
    }
    // Self has another type in each subclass, for which no one variable can stand.
    match rest_of_self(&wanted).is_some_and(|rest| types.variables(&loose).contains(&rest)) {
        true => Err(fail("The class type has the type of self where the class has not. Annotate it.".to_owned())),
        false => Ok(()),
    }
}
