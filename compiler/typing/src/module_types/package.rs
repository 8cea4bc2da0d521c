//! The module types of packages: which constraints they may have, and when two are interchangeable.

use std::sync::Arc;

use pannier_base::{Diagnostic, Name, Namespace, Span};

use super::edit::{Target, own_items};
use super::inclusion::fits_as_package;
use crate::Result;
use crate::declaration::{About, Definition};
use crate::signature::{ItemKind, ModuleDeclaration, ModuleType, key};
use crate::tree::ValueKind;
use crate::types::{Path, Type, Types, field};

fn target(dotted: Name, span: Span) -> Target {
    let mut modules: Vec<Name> = dotted.split('.').map(Name::from).collect();
    let name = modules.pop().unwrap_or(dotted);
    Target { modules, key: key(Namespace::Type, name), span }
}

pub fn path_within(types: &Types, module: Path, dotted: Name) -> Path {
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
        self.compared_packages.borrow_mut().extend([given.0, wanted.0]);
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
pub fn module_type(types: &Types, path: Path, constraints: &[(Name, Type)], span: Span) -> Result<ModuleType> {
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
