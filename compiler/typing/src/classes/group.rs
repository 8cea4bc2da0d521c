//! Recursive groups of classes, class specifications or class types. Each name is first declared with types that are
//! still unknown and not generic; checking a class fills its own in, and the group is generalised as a whole.

use std::sync::Arc;

use pannier_base::{Diagnostic, Span};
use pannier_syntax::ast::{self, ClassExprKind, ClassTypeKind};

use super::class_expr::{Position, class_expr};
use super::class_type::class_type;
use super::{ClassType, Defining};
use crate::context::Context;
use crate::declaration::{About, ClassBody, ClassDeclaration, Definition, TypeDeclaration};
use crate::env::{Scoped, with_type_variables};
use crate::modules::DeclaredClass;
use crate::tree::{ClassBinding, Item};
use crate::types::{ArgumentLabel, Kind, Level, Predefined, Printer, Type, Types};
use crate::{Result, declare, infer};

/// What a group declares.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sort {
    Definition,
    Specification,
    ClassType,
}

pub fn declarations(
    cx: &mut Context,
    group: &[ast::ClassDeclaration<ast::ClassExpr>],
) -> Result<(Item, Vec<DeclaredClass>)> {
    let mut trees = Vec::new();
    let shared = Some(cx.types.level());
    let declared = check(cx, group, Sort::Definition, labels_of_definition, |cx, written| {
        let (tree, class) = class_expr(cx, &written.body, Position { is_virtual: written.is_virtual, shared })?;
        trees.push(tree);
        Ok(class)
    })?;
    let variables: Vec<_> = declared.iter().filter_map(|it| it.variable).collect();
    if let Some(early) = trees.iter().position(|tree| infer::class_reads_group(cx.types, &variables, tree)) {
        let message = "This class would use a class of its own group before that class exists.";
        return Err(
            Diagnostic::error(group[early].body.span, message).note("Move the use into a method or a function.")
        );
    }
    let bindings = declared.iter().zip(trees).filter_map(|(it, class)| {
        let (public_methods, span) = (it.declaration.body.public_methods(), it.declaration.about.span);
        Some(ClassBinding { variable: it.variable?, class, public_methods, span })
    });
    Ok((Item::Classes(bindings.collect()), declared))
}

pub fn descriptions(cx: &mut Context, group: &[ast::ClassDeclaration<ast::ClassType>]) -> Result<Vec<DeclaredClass>> {
    check(cx, group, Sort::Specification, |_| Vec::new(), |cx, written| class_type(cx, &written.body))
}

pub fn class_types(cx: &mut Context, group: &[ast::ClassDeclaration<ast::ClassType>]) -> Result<Vec<DeclaredClass>> {
    check(cx, group, Sort::ClassType, |_| Vec::new(), |cx, written| class_type(cx, &written.body))
}

/// The parameters that a definition visibly has, so that `new` can be used inside the group.
fn labels_of_definition(mut class: &ast::ClassExpr) -> Vec<ArgumentLabel> {
    let mut labels = Vec::new();
    loop {
        class = match &class.kind {
            ClassExprKind::Function(parameter, inner) => {
                labels.push(parameter.label.into());
                inner
            }
            ClassExprKind::Let(_, inner) | ClassExprKind::Open(_, inner) => inner,
            ClassExprKind::Constraint(_, constraint) => {
                let mut rest = &**constraint;
                while let ClassTypeKind::Arrow(label, _, result) = &rest.kind {
                    labels.push((*label).into());
                    rest = result;
                }
                return labels;
            }
            _ => return labels,
        };
    }
}

fn check<Body>(
    cx: &mut Context,
    group: &[ast::ClassDeclaration<Body>],
    sort: Sort,
    labels: impl Fn(&Body) -> Vec<ArgumentLabel>,
    mut check_body: impl FnMut(&mut Context, &ast::ClassDeclaration<Body>) -> Result<ClassType>,
) -> Result<Vec<DeclaredClass>> {
    let types = cx.types;
    let (scope, pending, groups) = (types.open_scope(), cx.classes.pending.len(), cx.open_classes.len());
    let mut coercions = Vec::new();
    let checked = types.deeper(|| {
        let mut classes = Vec::new();
        for written in group {
            classes.push(provisional(cx, written, sort, &labels(&written.body), scope));
        }
        for (class, written) in classes.iter_mut().zip(group) {
            cx.classes.defining.push(Defining { object: class.declaration.object, self_coercions: Vec::new() });
            // One level further in, so that self cannot leave through the types of the group's other classes.
            let checked = types.deeper(|| {
                cx.with_attributes(&written.attributes, |cx| {
                    with_type_variables(cx, |cx| {
                        let parameters = written.parameters.iter().map(|it| declare::type_parameter(cx, it));
                        Ok((parameters.collect::<Result<Vec<Type>>>()?, check_body(cx, written)?))
                    })
                })
            });
            coercions.push(cx.classes.defining.pop().map(|it| it.self_coercions).unwrap_or_default());
            let (parameters, ty) = checked?;
            fill_in(types, class, parameters, ty, sort)?;
            cx.classes.pending.retain(|&path| path != class.declaration.object);
            cx.bind_declared_class(class, sort != Sort::ClassType);
        }
        classes.iter().try_for_each(|class| check_regularity(types, class, &classes)).map(|()| classes)
    });
    cx.classes.pending.truncate(pending);
    cx.open_classes.truncate(groups);
    let mut classes = checked?;
    classes.iter().flat_map(roots).for_each(|ty| types.generalize(ty));
    classes.iter().try_for_each(|class| check_variables(types, &class.declaration))?;
    let varying = classes.iter().zip(group).map(|(class, it)| declare::Varying {
        path: class.ident.path(),
        written: &it.parameters,
        span: it.span,
    });
    declare::settle_variance(types, &varying.collect::<Vec<_>>())?;
    for class in &mut classes {
        class.object = types.declaration(class.ident.path()).unwrap_or_else(|| class.object.clone());
        Arc::make_mut(&mut class.declaration).variance.clone_from(&class.object.variance);
    }
    for (class, coercions) in classes.iter().zip(coercions) {
        cx.bind_declared_class(class, sort != Sort::ClassType);
        coercions.into_iter().try_for_each(|span| check_self_coercion(types, &class.declaration, span))?;
    }
    Ok(classes)
}

fn roots(class: &DeclaredClass) -> Vec<Type> {
    let object = class.object.parameters.iter().copied().chain(class.object.manifest);
    class.declaration.all_types().into_iter().chain(object).collect()
}

fn provisional<Body>(
    cx: &mut Context,
    written: &ast::ClassDeclaration<Body>,
    sort: Sort,
    labels: &[ArgumentLabel],
    scope: Level,
) -> DeclaredClass {
    let types = cx.types;
    let ident = types.paths.ident(written.name.name, scope);
    let parameters: Vec<Type> = written.parameters.iter().map(|_| types.variable()).collect();
    let mut object = TypeDeclaration::opaque(parameters.clone(), Definition::Abstract, written.span);
    object.manifest = Some(types.object(Vec::new(), types.variable()));
    let argument = |&label| match label {
        ArgumentLabel::Optional(_) => (label, types.predefined(Predefined::Option, &[types.variable()])),
        _ => (label, types.variable()),
    };
    let declaration = ClassDeclaration {
        parameters,
        variance: object.variance.clone(),
        arguments: labels.iter().map(argument).collect(),
        body: ClassBody::empty(types),
        object: ident.path(),
        is_virtual: written.is_virtual,
        about: About::of(written.span, &written.attributes),
    };
    let variable = (sort == Sort::Definition).then(|| cx.variable(written.name.name, written.name.span));
    let class = DeclaredClass { ident, variable, declaration: Arc::new(declaration), object: Arc::new(object) };
    cx.classes.pending.push(ident.path());
    cx.open_classes.push((ident.path(), types.level()));
    cx.bind_declared_class(&class, sort != Sort::ClassType);
    class
}

/// Replaces a provisional declaration, whose types the group may already have constrained.
fn fill_in(types: &Types, class: &mut DeclaredClass, parameters: Vec<Type>, ty: ClassType, sort: Sort) -> Result<()> {
    let provisional = &*class.declaration;
    let (span, name) = (provisional.about.span, types.paths.name(provisional.object));
    let actual = ClassDeclaration { parameters, arguments: ty.arguments, body: ty.body, ..provisional.clone() };
    if !actual.is_virtual {
        actual.body.require_concrete(if sort == Sort::ClassType { "class type" } else { "class" }, span)?;
    }
    let require_open_self = || match types.open_rest(types.expand(actual.body.self_type)) {
        Some(rest) if types.is_variable(rest) && types.level_of(rest) > types.level() => Ok(()),
        _ => {
            Err(Diagnostic::error(span, format!("The type of self cannot be closed or escape from the class {name}.")))
        }
    };
    require_open_self()?;
    collapse_conjunctions(types, &actual)?;
    let agree = |found, used, what: &str| {
        types
            .unify(found, used)
            .map_err(|it| it.diagnostic(types, span, &format!("{what} {name} is"), "but it is used as"))
    };
    agree(actual.with_own_self(types).body.self_type, provisional.body.self_type, "The open type of")?;
    let closed = actual.with_own_self(types);
    if let Some(rest) = types.open_rest(types.expand(closed.body.self_type)) {
        types.set_kind(rest, Kind::End);
    }
    class.object.manifest.map_or(Ok(()), |used| agree(closed.body.self_type, used, "The type of the objects of"))?;
    for (&found, &used) in closed.parameters.iter().zip(&provisional.parameters) {
        agree(found, used, "A type parameter of")?;
    }
    for (found, used) in closed.arguments.iter().zip(&provisional.arguments) {
        agree(found.1, used.1, "The type of a parameter of")?;
    }
    require_open_self()?;
    class.declaration = Arc::new(actual);
    Ok(())
}

/// Within its group, a class's object type is used only with its own parameters.
fn check_regularity(types: &Types, class: &DeclaredClass, group: &[DeclaredClass]) -> Result<()> {
    let mut pairs = Vec::new();
    types.walk(&roots(class), |ty, kind| {
        if let Kind::Named(path, arguments) = kind
            && let Some(used) = group.iter().find(|it| it.declaration.object == *path)
        {
            pairs.extend(arguments.iter().zip(&used.object.parameters).map(|(&a, &b)| (ty, a, b)));
        }
        true
    });
    pairs.into_iter().try_for_each(|(ty, argument, parameter)| {
        let has = format!("In {}, an argument is", types.show(ty));
        let span = class.declaration.about.span;
        types
            .unify(argument, parameter)
            .map_err(|it| it.diagnostic(types, span, &has, "but within its own group it must be"))
    })
}

/// Every variable in the type of a public method is a parameter's or self's, and none is weak.
fn check_variables(types: &Types, class: &ClassDeclaration) -> Result<()> {
    let mut bound = types.variables(&class.parameters);
    bound.extend(types.open_rest(types.expand(class.body.self_type)));
    let self_type = types.expand(class.body.self_type);
    let is_loose = |ty: Type| !bound.contains(&ty) && types.is_generic(ty);
    let public = class.body.methods.iter().filter(|method| !method.private);
    if let Some(loose) = types.variables(&[self_type]).into_iter().find(|&ty| is_loose(ty)) {
        let mentions = |ty| {
            let mut found = false;
            types.walk(&[ty], |node, _| {
                found |= node == loose;
                node != self_type
            });
            found
        };
        let mut error =
            Diagnostic::error(class.about.span, "A public method's type has a variable that nothing binds.");
        if let Some(method) = public.into_iter().find(|method| mentions(method.ty)) {
            let mut printer = Printer::new(types, &[method.ty]);
            let (ty, loose) = (printer.ty(method.ty), printer.name(loose));
            error = error.note(format!("The method {} has type {ty}, in which {loose} is free.", method.name));
        }
        return Err(error.note("Annotate the method, make it polymorphic, or give the class a type parameter."));
    }
    if types.variables(&class.all_types()).into_iter().any(|ty| !types.is_generic(ty)) {
        let message = "All objects of this class share a value whose type is not fully known. Annotate it, or make it for each object.";
        return Err(Diagnostic::error(class.about.span, message));
    }
    Ok(())
}

/// A parameter is copied into each use of its class, so a tag in it can have only one argument.
fn collapse_conjunctions(types: &Types, class: &ClassDeclaration) -> Result<()> {
    let mut pairs = Vec::new();
    types.walk(&class.parameters, |_, kind| {
        if let Kind::Possible(tag) = kind {
            pairs.extend(tag.arguments.windows(2).map(|pair| (pair[0], pair[1])));
        }
        true
    });
    pairs.into_iter().try_for_each(|(a, b)| types.unify(a, b)).map_err(|mismatch| {
        mismatch.diagnostic(types, class.about.span, "A tag in this class's constraints must carry both", "and")
    })
}

fn check_self_coercion(types: &Types, class: &ClassDeclaration, span: Span) -> Result<()> {
    let class = class.instance(types);
    let object = types.named(class.object, &class.parameters);
    let holds = types.subtype(class.body.self_type, object).is_ok();
    if holds && types.open_rest(types.expand(class.body.self_type)).is_some() {
        return Ok(());
    }
    let message = format!("An heir of this class may not be a {}, so self has no such coercion", types.show(object));
    Err(Diagnostic::error(span, message).note("A method takes an argument that has the type of self."))
}
