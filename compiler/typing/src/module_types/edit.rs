//! Changing one item of a signature, as `with` and the constraints of a package do.

use pannier_base::{Diagnostic, ItemKey, Name, Namespace, Span, deep};
use pannier_syntax::ast::{LongName, ModulePath, ModulePathKind, WithConstraint, WithDefinition};

use super::inclusion::{Inclusion, Misfit, Source};
use super::strengthen::type_of_path;
use crate::Result;
use crate::declaration::TypeDeclaration;
use crate::definitions::{Replacement, Substitution};
use crate::signature::{Grouping, Item, ItemKind, ModuleType, key, noun};
use crate::types::{Kind, Path, PathKind, Types};

/// A copy of a signature's items, with identifiers that are defined here.
pub fn own_items(types: &Types, ty: &ModuleType, span: Span) -> Result<Vec<Item>> {
    match types.expand_module_type(ty) {
        ModuleType::Signature(signature) => {
            Ok(Substitution::into_scope(types.open_scope()).items(types, &signature.items))
        }
        ModuleType::Functor(_) => {
            Err(Diagnostic::error(span, "This is a functor, but a structure or a signature is expected."))
        }
        _ => Err(Diagnostic::error(span, "This module type is abstract, but a signature is expected.")),
    }
}

/// An item of a signature, perhaps inside its submodules.
pub struct Target {
    pub modules: Vec<Name>,
    pub key: ItemKey,
    pub span: Span,
}

impl Target {
    pub fn new(constraint: &WithConstraint, span: Span) -> Self {
        let namespace = match constraint.definition {
            WithDefinition::Type(_) => Namespace::Type,
            WithDefinition::Module(_) => Namespace::Module,
            WithDefinition::ModuleType(_) => Namespace::ModuleType,
        };
        let LongName { prefix, name, .. } = &constraint.target;
        let (mut modules, mut rest) = (Vec::new(), prefix.as_deref());
        while let Some(ModulePath { kind, .. }) = rest {
            let (name, parent) = match kind {
                ModulePathKind::Root(name) => (*name, None),
                ModulePathKind::Dot(parent, name) => (*name, Some(&**parent)),
                ModulePathKind::Apply(..) => (Name::from(&rest.map(ToString::to_string).unwrap_or_default()), None),
            };
            modules.insert(0, name);
            rest = parent;
        }
        Self { modules, key: key(namespace, *name), span }
    }

    fn written(&self) -> String {
        self.modules.iter().chain([&self.key.name]).map(Name::as_str).collect::<Vec<_>>().join(".")
    }

    /// Lets `change` edit the list that holds the target, given its position. If that answers with a replacement, it is
    /// put wherever the signature names the target. Nothing else may use the identifiers of `items`.
    pub fn edit(
        &self,
        types: &Types,
        items: &mut Vec<Item>,
        change: impl FnOnce(&mut Vec<Item>, usize) -> Result<Option<Replacement>>,
    ) -> Result<()> {
        self.edit_within(types, items, &self.modules, change).map(drop)
    }

    fn edit_within(
        &self,
        types: &Types,
        items: &mut Vec<Item>,
        modules: &[Name],
        change: impl FnOnce(&mut Vec<Item>, usize) -> Result<Option<Replacement>>,
    ) -> Result<Option<Replacement>> {
        let wanted = modules.first().map_or(self.key, |&name| key(Namespace::Module, name));
        let position = items
            .iter()
            .position(|item| item.key() == wanted && item.grouping != Grouping::Implied)
            .ok_or_else(|| {
                let message =
                    format!("There is no {} {} for `with` to refine", noun(self.key.namespace), self.written());
                let names = items.iter().filter(|it| it.key().namespace == wanted.namespace).map(|it| it.name.as_str());
                Diagnostic::error(self.span, message).suggest(&wanted.name, names)
            })?;
        let mut path = items[position].ident.path();
        let replacement = match (modules, &mut items[position].kind) {
            ([_, inner @ ..], ItemKind::Module(module)) => {
                path = inner.iter().chain([&self.key.name]).fold(path, |path, &name| types.paths.dot(path, name));
                let (is_alias, ty) = match module.ty {
                    ModuleType::Alias(target) => (true, type_of_path(types, target, false)),
                    _ => (false, module.ty.clone()),
                };
                let mut inner_items = own_items(types, &ty, self.span)?;
                let replacement = deep(|| self.edit_within(types, &mut inner_items, inner, change))?;
                if !is_alias || replacement.is_some() {
                    module.ty = ModuleType::signature(inner_items);
                    module.present = true;
                    types.declare_item(&items[position]);
                }
                replacement
            }
            _ => change(items, position)?,
        };
        if let Some(replacement) = &replacement {
            let mut substitution = Substitution::default();
            substitution.replace(self.key.namespace, path, replacement.clone());
            self.check_removal(types, &ModuleType::signature(items.clone()), path, replacement)?;
            *items = substitution.items(types, items);
        }
        Ok(replacement)
    }

    /// Checks that what is left of the signature can do without the item at `path`.
    fn check_removal(&self, types: &Types, rest: &ModuleType, path: Path, replacement: &Replacement) -> Result<()> {
        let holds_target = |module| module != path && types.paths.any_part(path, &mut |part| part == module);
        let is_package = |ty| types.any(ty, &mut |_, kind| matches!(kind, Kind::Package(it, _) if *it == path));
        let mut is_changed_alias = |item: &Item| matches!(&item.kind, ItemKind::Module(it) if matches!(it.ty, ModuleType::Alias(it) if holds_target(it)));
        let mut is_broken_application = |part| match types.paths.kind(part) {
            PathKind::Apply(functor, argument) if holds_target(argument) => {
                let ModuleType::Functor(functor) = types.expand_module_type(&ModuleType::Alias(functor)) else {
                    return false;
                };
                let inclusion = Inclusion::new(types, None, self.span);
                functor.parameter.iter().any(|it| inclusion.module(&Source::Path(argument), &it.module.ty).is_err())
            }
            _ => false,
        };
        let fault = match replacement {
            Replacement::ModuleType(ModuleType::Signature(_) | ModuleType::Functor(_))
                if rest.any_item(&mut |item| item.kind.types().into_iter().any(is_package)) =>
            {
                "it is the type of a package, so only a name can replace it"
            }
            _ if self.modules.is_empty() => return Ok(()),
            _ if rest.any_item(&mut is_changed_alias) => "the module that holds it has an alias",
            _ if rest.mentions(types, &mut |it| types.paths.any_part(it, &mut is_broken_application)) => {
                "a functor that is applied to its module needs it"
            }
            _ => return Ok(()),
        };
        Err(Diagnostic::error(self.span, format!("{} cannot be substituted away: {fault}.", self.written())))
    }

    pub fn refuse(&self, misfit: Misfit) -> Diagnostic {
        let headline =
            format!("`with` may only add to what the signature says of {}, but this contradicts it:", self.written());
        misfit.diagnostic(self.span, &headline)
    }
}

/// Takes an item out of its list. The next of its recursive group, if any, takes its place.
pub fn remove(items: &mut Vec<Item>, position: usize) {
    let removed = items.remove(position);
    if let Some(next) = items.get_mut(position).filter(|next| next.grouping == Grouping::Next) {
        next.grouping = removed.grouping;
    }
}

/// What `:=` would put for the name of a type. If it is to be `used`, it must mean the same as that name.
pub fn replacement(types: &Types, declaration: &TypeDeclaration, used: bool, span: Span) -> Result<Replacement> {
    let body = declaration.manifest.ok_or_else(|| Diagnostic::error(span, "This gives the type no definition."))?;
    let parameters = &declaration.parameters;
    Ok(match types.kind(body) {
        Kind::Named(other, arguments)
            if arguments.len() == parameters.len()
                && arguments.iter().zip(parameters).all(|(&a, &b)| types.same(a, b)) =>
        {
            Replacement::Path(other)
        }
        _ if used && declaration.is_constrained(types) => {
            return Err(Diagnostic::error(
                span,
                "A type with constraints can only be substituted by another name for it.",
            ));
        }
        _ => Replacement::Type(parameters.clone(), body),
    })
}
