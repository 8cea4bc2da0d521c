//! First-class modules.

use std::sync::Arc;

use pannier_base::{Diagnostic, Name, Namespace, Span};
use pannier_syntax::ast;

use super::constraint::Target;
use super::expression::{Setting, module_expr};
use super::inclusion::fits_as_package;
use super::open::own_items;
use crate::declaration::{About, Definition};
use crate::env::{Context, Subject};
use crate::signature::{ItemKind, ModuleDeclaration, ModuleType, key};
use crate::tree::ValueKind;
use crate::tree::{ModuleExpr, ModuleExprKind, VarId};
use crate::types::{Fields, Kind, Path, Type, Types, field};
use crate::{Result, infer};

fn target(dotted: Name, span: Span) -> Target {
    let mut modules: Vec<Name> = dotted.split('.').map(Name::from).collect();
    let name = modules.pop().unwrap_or(dotted);
    Target { modules, key: key(Namespace::Type, name), span }
}

fn path_within(types: &Types, module: Path, dotted: Name) -> Path {
    dotted.split('.').fold(module, |path, name| types.paths.dot(path, Name::from(name)))
}

/// A module of the type at `path`, through which its types can be named.
fn sample(types: &Types, path: Path) -> Path {
    let module = types.paths.ident(types.paths.name(path), types.level()).path();
    types.declare_module(module, ModuleDeclaration::new(ModuleType::Named(path), About::default()));
    module
}

/// The module type of a package, and its constraints.
type Package<'p> = (Path, &'p [(Name, Type)]);

impl Types<'_> {
    /// The types that must be equal for a package to be one of another type, and with `both_ways` for the converse
    /// too. What one constrains, the module type of the other may define.
    pub fn paired_constraints(&self, given: Package, wanted: Package, both_ways: bool) -> Option<Vec<(Type, Type)>> {
        let type_of = |(path, constraints): Package, name| {
            field(constraints, name).or_else(|| {
                let module = sample(self, path);
                let inner = path_within(self, module, name);
                self.declaration(inner).filter(|it| it.parameters.is_empty())?;
                let is_inner = |path| self.paths.any_part(path, &mut |part| part == module);
                self.avoid(self.named(inner, &[]), &is_inner, false).ok()
            })
        };
        let pair = |it: &(Name, Type)| type_of(given, it.0).zip(type_of(wanted, it.0));
        let only_given = given.1.iter().filter(|it| field(wanted.1, it.0).is_none()).map(pair);
        wanted.1.iter().map(pair).chain(only_given.filter(|it| both_ways || it.is_some())).collect()
    }

    /// Whether a package can be used as one of another type with no coercion, once their constraints agree.
    pub fn package_fits(&self, given: Package, wanted: Package) -> bool {
        let constrained = |(path, constraints): Package| {
            let known: Vec<_> = constraints.iter().copied().filter(|it| self.variables(&[it.1]).is_empty()).collect();
            module_type(self, path, &known, Span::default()).ok()
        };
        fits_as_package(self, ModuleType::Named(given.0), &ModuleType::Named(wanted.0))
            || constrained(given).zip(constrained(wanted)).is_some_and(|it| fits_as_package(self, it.0, &it.1))
    }
}

/// Checks that `S with type ...` constrains only abstract types of `S` that have no parameters.
pub fn check_package(types: &Types, path: Path, constraints: &[(Name, Type)], span: Span) -> Result<()> {
    if constraints.is_empty() {
        return Ok(());
    }
    let module = sample(types, path);
    for &(name, ty) in constraints {
        let inner = path_within(types, module, name);
        let fault = match types.declaration(inner) {
            None => "has no such type",
            Some(it) if !it.parameters.is_empty() => "gives it parameters",
            Some(_) if types.canonical(inner) != inner => "has it only through an alias",
            Some(it) if it.manifest.is_some() || !matches!(it.definition, Definition::Abstract) => "defines it",
            Some(it) if it.private => "makes it private",
            Some(it) if it.immediate && types.value_kind(ty) != ValueKind::Immediate => "makes it immediate",
            Some(_) => continue,
        };
        let message =
            format!("The type {name} cannot be constrained: the module type {} {fault}.", types.paths.show(path));
        return Err(Diagnostic::error(span, message));
    }
    Ok(())
}

/// The type of the module in a package.
fn module_type(types: &Types, path: Path, constraints: &[(Name, Type)], span: Span) -> Result<ModuleType> {
    if constraints.is_empty() {
        return Ok(ModuleType::Named(path));
    }
    // The copy's identifiers are all bound, so they need no scope of their own.
    let mut items = types.deeper(|| own_items(types, &ModuleType::Named(path), span))?;
    for &(name, ty) in constraints {
        types.deeper(|| {
            target(name, span).edit(types, &mut items, |items, position| {
                if let ItemKind::Type(declaration) = &mut items[position].kind {
                    Arc::make_mut(declaration).manifest = Some(types.duplicate(ty));
                }
                types.declare_item(&items[position]);
                Ok(None)
            })
        })?;
    }
    Ok(ModuleType::signature(items))
}

fn unpacked_type(types: &Types, package: Type, span: Span) -> Result<ModuleType> {
    match types.head(package) {
        Kind::Package(path, constraints) if constraints.iter().all(|it| types.variables(&[it.1]).is_empty()) => {
            module_type(types, path, &constraints, span)
        }
        Kind::Package(..) => {
            let message = format!("The type of this packed module contains variables: {}", types.show(package));
            Err(Diagnostic::error(span, message).note("Name them with (type a)."))
        }
        Kind::Variable(_) => {
            let error = Diagnostic::error(span, "The signature of this packed module cannot be inferred.");
            Err(error.note("Annotate it: (val e : S) or (module M : S)."))
        }
        _ => Err(Diagnostic::error(span, format!("This is not a packed module. It has type {}", types.show(package)))),
    }
}

/// `(val e)`
pub(super) fn unpack(cx: &mut Context, written: &ast::Expr, span: Span) -> Result<(ModuleExprKind, ModuleType)> {
    let expression = infer::expression(cx, written)?;
    let ty = unpacked_type(cx.types, expression.ty, span)?;
    Ok((ModuleExprKind::Unpack(Box::new(expression)), ty))
}

/// Binds the module of a `(module M)` pattern.
pub fn bind_unpacked(cx: &mut Context, name: Name, span: Span, variable: VarId, package: Type) -> Result<()> {
    let types = cx.types;
    let declaration = ModuleDeclaration::new(unpacked_type(types, package, span)?, About::at(span));
    let ident = types.paths.ident(name, types.open_scope());
    types.declare_module(ident.path(), declaration);
    cx.bind_module(name, ident, Some(variable));
    cx.watch(Subject::Module, name, span);
    Ok(())
}

/// `(module M)`, as a package of the module type at `path` that constrains these types. Gives the package's type.
pub fn pack(
    cx: &mut Context,
    written: &ast::ModuleExpr,
    path: Path,
    constraints: &Fields,
) -> Result<(ModuleExpr, Type)> {
    let (types, span) = (cx.types, written.span);
    let outside: Fields = constraints.iter().map(|&(name, _)| (name, types.variable())).collect();
    let code = types.deeper(|| {
        let module = module_expr(cx, written, Setting::default())?;
        if constraints.is_empty() {
            return module.seal(cx, &ModuleType::Named(path), "Signature mismatch:");
        }
        let own = module.path().unwrap_or_else(|| {
            let ident = types.paths.ident(Name::from("M"), types.open_scope());
            types.declare_module(ident.path(), ModuleDeclaration::new(module.ty(cx), About::default()));
            ident.path()
        });
        let code = module.seal(cx, &ModuleType::Named(path), "Signature mismatch:")?;
        for &(name, variable) in outside.iter() {
            let inside = types.named(types.canonical(path_within(types, own, name)), &[]);
            types.unify(inside, variable).map_err(|_| {
                Diagnostic::error(
                    span,
                    format!("The type {name} of this module cannot be exported, since it is defined inside it."),
                )
            })?;
        }
        Ok(code)
    })?;
    Ok((code, types.make(Kind::Package(path, outside))))
}
