//! What applying a functor gives, in a module expression or in a path.

use pannier_base::{Diagnostic, Name, Span, deep};
use pannier_syntax::ast::ModulePath;

use super::avoid::Avoider;
use super::cycles;
use super::inclusion::{Inclusion, Misfit, Source};
use crate::Result;
use crate::declaration::{About, Definition};
use crate::definitions::Substitution;
use crate::signature::{Functor, Item, ItemKind, ModuleDeclaration, ModuleType, Parameter, is_hidden};
use crate::types::{Kind, Level, Path, PathKind, Type, Types};
use crate::uses::Uses;

pub fn functor_of(types: &Types, source: &Source) -> Option<std::rc::Rc<Functor>> {
    let ty = match source {
        Source::Path(path) => ModuleType::Alias(*path),
        Source::Type(ty) => ty.clone(),
    };
    if let ModuleType::Functor(functor) = types.expand_module_type(&ty) { Some(functor) } else { None }
}

pub fn wrong_argument(
    types: &Types,
    misfit: Misfit,
    [argument, functor]: [&str; 2],
    parameter: &Parameter,
    span: Span,
) -> Diagnostic {
    let parameter = types.paths.name(parameter.ident.path());
    misfit.diagnostic(span, &format!("{argument} does not match the parameter {parameter} of {functor}:"))
}

/// What an argument has for the abstract types that `wanted` and its submodules declare. Their kinds will be known.
pub fn types_given(types: &Types, argument: &Source, wanted: &ModuleType) -> Vec<(Name, Type)> {
    let ModuleType::Signature(wanted) = types.expand_module_type(wanted) else { return Vec::new() };
    let path_of = |item: &Item| match argument {
        Source::Path(path) => Some(types.paths.dot(*path, item.name)),
        Source::Type(ty) => {
            let ModuleType::Signature(given) = types.expand_module_type(ty) else { return None };
            Some(given.items[given.position(item.key())?].ident.path())
        }
    };
    let mut all = Vec::new();
    for item in &wanted.items {
        match &item.kind {
            ItemKind::Type(it)
                if it.parameters.is_empty()
                    && it.manifest.is_none()
                    && matches!(it.definition, Definition::Abstract)
                    && !is_hidden(item.name) =>
            {
                let ty = path_of(item).map(|path| types.make_at(Level::GENERIC, Kind::Named(path, types.list(&[]))));
                all.extend(ty.inspect(|&ty| types.want_kind(ty)).map(|ty| (item.name, ty)));
            }
            ItemKind::Module(module) if !matches!(module.ty, ModuleType::Alias(_)) => {
                let inner = path_of(item).map(|path| deep(|| types_given(types, &Source::Path(path), &module.ty)));
                all.extend(
                    inner.into_iter().flatten().map(|(name, ty)| (format!("{}.{name}", item.name).as_str().into(), ty)),
                );
            }
            _ => {}
        }
    }
    all
}

/// What an applicative functor gives.
pub fn result(
    types: &Types,
    path: Option<Path>,
    functor: &Functor,
    parameter: &Parameter,
    argument: Source,
    span: Span,
) -> Result<Source> {
    let with = |argument| Substitution::single(parameter.ident.path(), argument).module_type(types, &functor.result);
    let with = |argument| cycles::recheck_type(types, with(argument), span);
    match (path, argument) {
        (Some(path), Source::Path(argument)) => {
            let application = types.canonical(types.paths.apply(path, argument));
            cycles::recheck(types, application, &functor.result, span).map(|()| Source::Path(application))
        }
        (None, Source::Path(argument)) => Ok(Source::Type(with(types.canonical_module(argument))?)),
        (_, Source::Type(ty)) => {
            let nameless = types.paths.ident(types.paths.name(parameter.ident.path()), types.level()).path();
            types.declare_module(nameless, ModuleDeclaration::new(ty, About::default()));
            let avoided = Avoider::new(types, &|path| path == nameless).module_type(&with(nameless)?);
            avoided.map(Source::Type).map_err(|path| {
                let message = format!(
                    "The result of this application needs {}, but the argument has no name.",
                    types.paths.show(path)
                );
                Diagnostic::error(span, message).note("Bind the argument to a module name first.")
            })
        }
    }
}

/// `F(X)` in the path of a type.
pub fn apply_paths(
    types: &Types,
    uses: &Uses,
    written: &ModulePath,
    (path, argument): (Path, Path),
    span: Span,
) -> Result<Path> {
    let functor = functor_of(types, &Source::Path(path))
        .ok_or_else(|| Diagnostic::error(span, format!("{written} is given an argument, but it is no functor")))?;
    let Some(parameter) = &functor.parameter else {
        return Err(Diagnostic::error(
            span,
            format!(
                "Each application of {written} makes new types, so a path cannot name them. Bind one to a module first."
            ),
        ));
    };
    let fits = Inclusion::new(types, Some(uses), span).module(&Source::Path(argument), &parameter.module.ty);
    fits.map_err(|it| wrong_argument(types, it, ["The argument", &written.to_string()], parameter, span))?;
    if types.alias_target(argument).is_some() {
        types.definitions.applied_aliases.borrow_mut().extend(types.module(argument).map(|it| it.about.span));
    }
    let application = types.paths.apply(path, argument);
    cycles::recheck(types, application, &functor.result, span).map(|()| application)
}

/// The error for asking a module for items that it cannot have.
pub fn not_a_structure(types: &Types, module: Path, written: &ModulePath, span: Span) -> Diagnostic {
    let mut ty = types.expand_module_type(&ModuleType::Alias(module));
    let mut arguments = String::new();
    while let ModuleType::Functor(functor) = ty.clone() {
        let name = functor.parameter.as_ref().map(|it| types.paths.name(it.ident.path()));
        arguments += &format!(" ({})", name.unwrap_or_default());
        ty = types.expand_module_type(&functor.result);
    }
    let is_unit = matches!(types.paths.kind(types.canonical_module(module)), PathKind::Unit(_));
    let message = match ty {
        _ if !arguments.is_empty() => {
            let what = if is_unit { "functor pack" } else { "functor" };
            let error =
                Diagnostic::error(span, format!("{written} is a {what}, and has no members until it is applied."));
            return error.note(format!("Apply it first: module M = {written}{arguments}"));
        }
        ModuleType::Alias(missing) => {
            let target = types.paths.show(types.canonical_module(missing));
            format!("The module {written} stands for {target}, which is missing.")
        }
        ModuleType::Named(path) if path == module => {
            format!("The recursive module {written} is used before its signature is known.")
        }
        _ => format!("The type of {written} is abstract, so nothing is known to be in it"),
    };
    Diagnostic::error(span, message)
}
