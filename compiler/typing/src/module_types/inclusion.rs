//! Whether a module fits a module type, and the coercion that gives it that type's layout.

use std::rc::Rc;

use pannier_base::{Diagnostic, ItemKey, Span, UnitPath};

use super::{classes, compare};
use crate::declaration::Definition;
use crate::definitions::{Location, Substitution};
use crate::index::Home;
use crate::interface;
use crate::signature::{
    Functor, Grouping, Item, ItemKind, ModuleDeclaration, ModuleType, Parameter, Signature, is_hidden,
};
use crate::tree::{Coercion, Component, ModuleExpr, ModuleExprKind};
use crate::types::{Path, PathKind, Types};
use crate::uses::{Usage, Uses};

/// What is known of the module that has to fit.
#[derive(Clone)]
pub enum Source {
    /// It is the module at this path, of which only the items that are wanted are read.
    Path(Path),
    Type(ModuleType),
}

/// Why a module does not fit.
pub struct Misfit {
    /// From the inside out.
    pub(super) within: Vec<String>,
    pub(super) explanation: String,
    pub(super) given: Span,
    wanted: Span,
}

type Outcome<T> = Result<T, Misfit>;

impl Misfit {
    pub fn new(explanation: String) -> Self {
        Self { within: Vec::new(), explanation, given: Span::default(), wanted: Span::default() }
    }

    fn within(mut self, place: String) -> Self {
        self.within.push(place);
        self
    }

    pub fn diagnostic(self, span: Span, headline: &str) -> Diagnostic {
        let places = self.within.iter().rev().map(|place| format!("In {place}:"));
        let lines: Vec<String> = [headline.to_owned()].into_iter().chain(places).chain([self.explanation]).collect();
        Diagnostic::error(span, lines.join("\n")).label(self.wanted, "asked for here").label(self.given, "given here")
    }
}

#[derive(Clone, Copy)]
pub struct Inclusion<'t> {
    types: &'t Types<'t>,
    uses: Option<&'t Uses>,
    span: Span,
    /// The source's path is rooted in the code's scope, so the targets of its aliases can be reached directly.
    in_scope: bool,
    /// The source is in a package, whose aliases are not modules of their own.
    is_packed: bool,
}

/// An item of the source.
pub(super) struct Given {
    pub path: Path,
    pub kind: ItemKind,
    slot: Option<u32>,
}

/// Whether a package of the first module type can be used as one of the second with no coercion.
pub fn fits_as_package(types: &Types, given: ModuleType, wanted: &ModuleType) -> bool {
    let inclusion = Inclusion { is_packed: true, ..Inclusion::new(types, None, Span::default()) };
    matches!(inclusion.module(&Source::Type(given), wanted), Ok(Coercion::Identity))
}

pub fn coerced(module: ModuleExpr, coercion: Coercion) -> ModuleExpr {
    match coercion {
        Coercion::Identity => module,
        _ => ModuleExpr { span: module.span, kind: ModuleExprKind::Coerce(Box::new(module), coercion) },
    }
}

/// The code for the module at a path, in its own layout.
pub fn code_of_path(types: &Types, path: Path, span: Span) -> ModuleExpr {
    let kind = match types.location(path) {
        Some(Location::Block(access)) => ModuleExprKind::Access(access),
        Some(Location::Unit(unit)) => {
            types.require_unit(unit);
            ModuleExprKind::Unit(unit, types.unit_fields(unit))
        }
        None => ModuleExprKind::Structure(Vec::new(), Vec::new()),
    };
    ModuleExpr { kind, span }
}

impl<'t> Inclusion<'t> {
    pub fn new(types: &'t Types<'t>, uses: Option<&'t Uses>, span: Span) -> Self {
        Self { types, uses, span, in_scope: false, is_packed: false }
    }

    /// The code for the module at a path that is in scope, in the layout of `wanted`.
    pub fn path(&self, path: Path, wanted: &ModuleType) -> Outcome<ModuleExpr> {
        let (types, this) = (self.types, Self { in_scope: true, ..*self });
        if let Some(Location::Unit(unit)) = types.location(path)
            && !matches!(wanted, ModuleType::Alias(_))
            && let ModuleType::Signature(wanted) = types.expand_module_type(wanted)
        {
            return this.static_unit(unit, &wanted);
        }
        let coercion = this.module(&Source::Path(path), wanted)?;
        Ok(coerced(code_of_path(types, path, self.span), coercion))
    }

    /// Takes only the items that are wanted, so that the code does not depend on the others.
    fn static_unit(&self, unit: UnitPath, wanted: &Signature) -> Outcome<ModuleExpr> {
        let mut keys = Vec::new();
        let mut components = self.components(&Source::Path(self.types.paths.unit(unit)), wanted)?;
        for (component, item) in components.iter_mut().zip(wanted.fields()) {
            match component {
                Component::Field(slot, _) => {
                    *slot = keys.len() as u32;
                    keys.push(item.key());
                }
                Component::Primitive(external, _) => self.types.name_external(self.types.paths.unit(unit), external),
                Component::Alias(_) => {}
            }
        }
        self.types.require_unit(unit);
        let kind = ModuleExprKind::Unit(unit, keys);
        Ok(coerced(ModuleExpr { kind, span: self.span }, Coercion::Block(components)))
    }

    pub fn module(&self, source: &Source, wanted: &ModuleType) -> Outcome<Coercion> {
        let types = self.types;
        if let ModuleType::Alias(target) = *wanted {
            let mut is_application = |part| matches!(types.paths.kind(part), PathKind::Apply(..));
            return match *source {
                _ if types.paths.any_part(target, &mut is_application) => {
                    Err(Misfit::new(format!("No module can be an alias of {}.", types.paths.show(target))))
                }
                Source::Path(path) if types.canonical_module(path) == types.canonical_module(target) => {
                    Ok(Coercion::Identity)
                }
                _ => Err(Misfit::new(format!("The module is not an alias of {}.", types.paths.show(target)))),
            };
        }
        let (source, declared) = match *source {
            Source::Path(path) | Source::Type(ModuleType::Alias(path)) => {
                let canonical = types.canonical_module(path);
                let is_plain_unit =
                    matches!(types.paths.kind(canonical), PathKind::Unit(_)) && types.is_structure(canonical);
                let path = if self.in_scope { path } else { canonical };
                (Source::Path(path), if is_plain_unit { None } else { types.module(canonical).map(|it| it.ty) })
            }
            Source::Type(ref ty) => (Source::Type(types.expand_module_type(ty)), Some(ty.clone())),
        };
        let same_name = |a: &ModuleType, b: &ModuleType| matches!((a, b), (&ModuleType::Named(a), &ModuleType::Named(b)) if types.canonical_module_type(a) == types.canonical_module_type(b));
        if declared.as_ref().is_some_and(|it| same_name(it, wanted)) {
            return Ok(Coercion::Identity);
        }
        let (given, expanded) = (declared.map(|it| types.expand_module_type(&it)), types.expand_module_type(wanted));
        let outcome = types.nested(|| match (&given, &expanded) {
            (None | Some(ModuleType::Signature(_)), ModuleType::Signature(wanted)) => self.signature(&source, wanted),
            (Some(ModuleType::Functor(given)), ModuleType::Functor(wanted)) => self.functor(&source, given, wanted),
            _ => {
                let describe = |ty: Option<&ModuleType>| match ty {
                    Some(ModuleType::Functor(_)) => "a functor".to_owned(),
                    Some(ModuleType::Named(path)) => {
                        format!("a module of the abstract type {}", types.paths.show(*path))
                    }
                    _ => "a structure".to_owned(),
                };
                Err(Misfit::new(format!(
                    "This is {}, but {} is expected.",
                    describe(given.as_ref()),
                    describe(Some(&expanded))
                )))
            }
        });
        outcome.unwrap_or_else(|| Err(Misfit::new("The comparison does not end.".to_owned())))
    }

    fn functor(&self, source: &Source, given: &Rc<Functor>, wanted: &Functor) -> Outcome<Coercion> {
        let (types, this) = (self.types, Self { in_scope: false, ..*self });
        let mut wanted_result = wanted.result.clone();
        let (argument, result) = match (&given.parameter, &wanted.parameter) {
            // Each application of a named functor has new types, which no weak variable of its body can stand for.
            (None, None) if let Source::Path(_) = source => {
                let scope = types.deeper(|| types.level());
                (Coercion::Identity, Source::Type(Substitution::into_scope(scope).module_type(types, &given.result)))
            }
            (None, None) => (Coercion::Identity, Source::Type(given.result.clone())),
            (Some(needed), Some(Parameter { ident, module })) => {
                let (mut promised, scope) = (ident.path(), types.paths.scope(needed.ident.path()));
                // A weak variable from outside the given functor must not come to name the parameter.
                if types.paths.scope(promised) < scope {
                    let inner = types.paths.ident(types.paths.name(promised), scope);
                    types.declare_parameter(&Parameter { ident: inner, module: module.clone() });
                    wanted_result = Substitution::single(promised, inner.path()).module_type(types, &wanted_result);
                    promised = inner.path();
                }
                let argument = this.module(&Source::Path(promised), &needed.module.ty);
                let result = match source {
                    Source::Path(path) => Source::Path(types.paths.apply(*path, promised)),
                    Source::Type(_) => Source::Type(
                        Substitution::single(needed.ident.path(), promised).module_type(types, &given.result),
                    ),
                };
                (argument.map_err(|it| it.within("what the functor asks of its argument".to_owned()))?, result)
            }
            _ => return Err(Misfit::new("Only one of the two functors is generative.".to_owned())),
        };
        let result = this.module(&result, &wanted_result).map_err(|it| it.within("the functor's result".to_owned()))?;
        Ok(match (argument, result) {
            (Coercion::Identity, Coercion::Identity) => Coercion::Identity,
            (argument, result) => Coercion::Functor { argument: Box::new(argument), result: Box::new(result) },
        })
    }

    fn signature(&self, source: &Source, wanted: &Signature) -> Outcome<Coercion> {
        let components = self.components(source, wanted)?;
        let in_place = components
            .iter()
            .zip(0..)
            .all(|it| matches!(it, (Component::Field(slot, Coercion::Identity), at) if *slot == at));
        let size = || match source {
            Source::Path(path) => self.types.field_count(*path),
            Source::Type(ModuleType::Signature(given)) => given.fields().count(),
            Source::Type(_) => 0,
        };
        Ok(if in_place && size() == components.len() { Coercion::Identity } else { Coercion::Block(components) })
    }

    pub(super) fn find(&self, source: &Source, key: ItemKey) -> Option<Given> {
        match source {
            Source::Path(module) => {
                let component = self.types.component(*module, key)?;
                let module = if matches!(component.kind, ItemKind::Module(_)) {
                    *module
                } else {
                    self.types.canonical_module(*module)
                };
                Some(Given {
                    path: self.types.paths.dot(module, key.name),
                    kind: component.kind.clone(),
                    slot: component.slot,
                })
            }
            Source::Type(ModuleType::Signature(signature)) => {
                let position = signature.position(key)?;
                let item = &signature.items[position];
                Some(Given {
                    path: item.ident.path(),
                    kind: item.kind.clone(),
                    slot: item.has_field().then(|| signature.slot(position)),
                })
            }
            Source::Type(_) => None,
        }
    }

    /// Says what answers to each item and what is lacking, whether or not the items then fit.
    #[cold]
    fn tell_listener(&self, source: &Source, wanted: &Signature) {
        let (types, mut lacking) = (self.types, Vec::new());
        for item in wanted.items.iter().filter(|item| !is_hidden(item.name)) {
            match self.find(source, item.key()) {
                Some(given) => types.link_item(&given.kind, item),
                None => lacking.push(item),
            }
        }
        let home = match *source {
            _ if lacking.is_empty() => return,
            Source::Type(_) => Home::At(self.span),
            Source::Path(path) => match types.paths.kind(types.canonical_module(path)) {
                PathKind::Unit(unit) => Home::Unit(unit),
                _ => Home::At(types.module(types.canonical_module(path)).map(|it| it.about.span).unwrap_or_default()),
            },
        };
        types.note_lack(self.span, home, &lacking);
    }

    fn components(&self, source: &Source, wanted: &Signature) -> Outcome<Vec<Component>> {
        if self.types.is_listened_to() {
            self.tell_listener(source, wanted);
        }
        let mut pairs = Vec::with_capacity(wanted.items.len());
        let mut pairing = Substitution::default();
        for item in &wanted.items {
            match self.find(source, item.key()) {
                Some(given) => {
                    if !matches!(item.kind, ItemKind::Value(_)) {
                        pairing.add(item.ident.path(), given.path);
                    }
                    pairs.push((given, item));
                }
                None if is_hidden(item.name) => {}
                None => {
                    let explanation = format!("It lacks the {}.", item.describe());
                    return Err(Misfit { wanted: item.about().span, ..Misfit::new(explanation) });
                }
            }
        }
        let mut components = Vec::new();
        for (given, item) in pairs {
            let component = self.item(&given, item, &pairing.item_kind(self.types, &item.kind))?;
            components.extend(component.filter(|_| item.has_field()));
        }
        Ok(components)
    }

    /// `wanted` is what `item` says, in terms of the source.
    pub(super) fn item(&self, given: &Given, item: &Item, wanted: &ItemKind) -> Outcome<Option<Component>> {
        let types = self.types;
        let locate = |misfit: Misfit| match misfit.wanted.is_none() {
            true => Misfit { given: given.kind.about().span, wanted: item.about().span, ..misfit },
            false => misfit,
        };
        self.mark(item, &given.kind, wanted);
        let verdict = match (&given.kind, wanted) {
            (ItemKind::Module(module), ItemKind::Module(wanted)) => {
                return self
                    .submodule(given, module, wanted)
                    .map_err(|it| locate(it.within(format!("module {}", item.name))));
            }
            (ItemKind::ModuleType(module), ItemKind::ModuleType(wanted)) => {
                let actual = module.definition.clone().unwrap_or(ModuleType::Named(given.path));
                let outcome = wanted.definition.as_ref().map_or(Ok(()), |wanted| self.equivalent(&actual, wanted));
                return outcome.map(|()| None).map_err(|it| locate(it.within(format!("module type {}", item.name))));
            }
            (ItemKind::Value(given), ItemKind::Value(wanted)) => compare::values(types, given, wanted),
            (ItemKind::Type(_), ItemKind::Type(_)) if is_hidden(item.name) => Ok(()),
            (ItemKind::Type(actual), ItemKind::Type(wanted)) => {
                compare::declarations(types, given.path, actual, wanted)
            }
            (ItemKind::Extension(given), ItemKind::Extension(wanted)) => compare::constructors(types, given, wanted),
            (ItemKind::Class(given), ItemKind::Class(wanted)) => classes::includes(types, given, wanted),
            (ItemKind::ClassType(_), _) if item.grouping == Grouping::Implied => Ok(()),
            (ItemKind::ClassType(given), ItemKind::ClassType(wanted)) => classes::equal(types, given, wanted),
            _ => Ok(()),
        };
        verdict.map_err(|reason| locate(mismatch(types, item, &given.kind, wanted, &reason)))?;
        if let (ItemKind::Value(given), ItemKind::Value(wanted)) = (&given.kind, wanted)
            && let Some(primitive) = given.primitive.as_ref().filter(|_| item.has_field())
        {
            types.want_primitive(wanted.ty, primitive);
            return Ok(Some(Component::Primitive(primitive.clone(), wanted.ty)));
        }
        Ok(given.slot.map(|slot| Component::Field(slot, Coercion::Identity)))
    }

    fn submodule(
        &self,
        given: &Given,
        module: &ModuleDeclaration,
        wanted: &ModuleDeclaration,
    ) -> Outcome<Option<Component>> {
        let types = self.types;
        let is_alias = |it: &ModuleDeclaration| matches!(it.ty, ModuleType::Alias(_));
        if self.is_packed && is_alias(module) && !is_alias(wanted) {
            return Err(Misfit::new("It is an alias.".to_owned()));
        }
        if !wanted.present {
            // No code is made, so an alias is compared without reading its unit.
            return self.module(&Source::Path(given.path), &wanted.ty).map(|_| None);
        }
        let is_reachable_alias =
            || self.in_scope && matches!(module.ty, ModuleType::Alias(target) if types.location(target).is_some());
        Ok(Some(match given.slot {
            Some(slot) if !is_reachable_alias() => {
                Component::Field(slot, self.module(&Source::Path(given.path), &wanted.ty)?)
            }
            _ => Component::Alias(self.path(given.path, &wanted.ty)?),
        }))
    }

    pub fn equivalent(&self, a: &ModuleType, b: &ModuleType) -> Outcome<()> {
        let this = Self { in_scope: false, ..*self };
        match (this.module(&Source::Type(a.clone()), b)?, this.module(&Source::Type(b.clone()), a)?) {
            (Coercion::Identity, Coercion::Identity) => Ok(()),
            _ => Err(Misfit::new("The two have the same items, but in another order.".to_owned())),
        }
    }

    fn mark(&self, item: &Item, given: &ItemKind, wanted: &ItemKind) {
        let Some(uses) = self.uses else { return };
        if item.grouping != Grouping::Implied {
            uses.note_dropped_alerts(item.name, given.about(), wanted.about(), self.span);
        }
        if let (ItemKind::Type(given), ItemKind::Type(wanted)) = (given, wanted) {
            uses.note_dropped_alerts_of_parts(given, wanted, self.span);
        }
        if !uses.is_watching() {
            return;
        }
        let usage = |private| if private { Usage::ExportPrivate } else { Usage::Export };
        match (given, wanted) {
            (ItemKind::Extension(given), ItemKind::Extension(wanted)) => {
                uses.mark(given.about.span, usage(wanted.private))
            }
            (ItemKind::Type(given), ItemKind::Type(wanted)) => {
                uses.mark(given.about.span, Usage::Export);
                if !matches!(wanted.definition, Definition::Abstract) {
                    uses.export_parts(given, usage(wanted.private));
                }
            }
            _ => uses.mark(given.about().span, Usage::Export),
        }
    }
}

pub fn mismatch(types: &Types, item: &Item, given: &ItemKind, wanted: &ItemKind, reason: &str) -> Misfit {
    let grouping = if matches!(given, ItemKind::Type(_)) { Grouping::First } else { Grouping::Alone };
    let show = |kind: &ItemKind| interface::print_item(types, &Item { grouping, kind: kind.clone(), ..*item });
    let (given, wanted) = (show(given), show(wanted));
    Misfit::new(format!("The {} is\n  {given}\nbut it has to be\n  {wanted}\n{reason}", item.describe()))
}
