//! The generated unit of a pack that has parameters, is recursive or has a result signature.
//!
//! Members name each other and the parameters as units. The pack's type binds all of those, so that each application
//! substitutes them. A member that the result does not show, but whose types it needs, stays as a hidden module.

use pannier_base::{Name, Span, UnitPath};
use pannier_syntax::ast::SignatureItem;
use rustc_hash::{FxHashMap, FxHashSet};

use super::alias::{module_item, namespace_members};
use super::expression::Module;
use super::recursive::{seal_recursive_member, shape};
use super::weak::reopen_weak_variables;
use crate::context::Context;
use crate::declaration::About;
use crate::definitions::Substitution;
use crate::module_types::inclusion::code_of_path;
use crate::signature::{Grouping, Item, ItemKind, ModuleDeclaration, ModuleType, Parameter};
use crate::tree::{self, ModuleExpr, ModuleExprKind, PackMember};
use crate::types::{Level, Path, PathKind, Types};
use crate::{Result, Role};

pub struct PackShape<'p> {
    /// Nothing stands for `()`.
    pub parameters: Vec<Option<UnitPath>>,
    pub recursive: bool,
    /// The instances of other packs over its parameters, each after those that it is made from.
    pub family: Vec<UnitPath>,
    /// What the result shows, in the order of initialisation. A member may be a plain namespace.
    pub members: Vec<(Name, UnitPath)>,
    /// Every instance unit that this pack binds, in the order of initialisation, with the face last.
    pub instances: Vec<UnitPath>,
    /// The unit that stands for the pack instead of its members.
    pub face: Option<UnitPath>,
    pub result: Option<&'p [SignatureItem]>,
    /// Where errors that concern the whole pack are reported.
    pub span: Span,
}

impl PackShape<'_> {
    /// Whether the unit has the pack as its one item.
    pub(crate) fn binds_members(&self) -> bool {
        self.recursive || !self.parameters.is_empty()
    }
}

/// The code of the pack's unit, and its items.
pub fn generate_pack(cx: &mut Context, pack: &PackShape) -> Result<(ModuleExpr, Vec<Item>)> {
    match module_of_pack(cx, pack)? {
        (code, ModuleType::Signature(signature)) if !pack.binds_members() => Ok((code, signature.items.clone())),
        (code, ty) => {
            let item = module_item(cx.types, cx.unit.path.name(), ModuleDeclaration::new(ty, About::at(pack.span)));
            Ok((only_item(cx, code), vec![item]))
        }
    }
}

/// A structure that holds one module, under the unit's name.
pub(super) fn only_item(cx: &mut Context, module: ModuleExpr) -> ModuleExpr {
    let (span, variable) = (module.span, cx.variable(cx.unit.path.name(), module.span));
    ModuleExpr {
        kind: ModuleExprKind::Structure(vec![tree::Item::Module(Some(variable), module)], vec![variable]),
        span,
    }
}

fn module_of_pack(cx: &mut Context, pack: &PackShape) -> Result<(ModuleExpr, ModuleType)> {
    let (types, name) = (cx.types, cx.unit.path.name());
    cx.sees_instances |= pack.binds_members();
    let mut binder =
        Binder { types, unit: cx.unit.path, pack, bound: Substitution::default(), shown: FxHashSet::default() };
    let (code, items) = match (pack.result, pack.face) {
        (None, None) if pack.binds_members() => binder.members(cx),
        (result, _) => {
            let whole = unsealed(types, pack);
            let wanted = match result {
                Some(written) => {
                    let items = super::signature(cx, written)?;
                    items.iter().for_each(|item| cx.uses.export(&item.kind, true));
                    ModuleType::signature(items)
                }
                None => whole.path().and_then(|face| types.module(face)).map_or_else(|| whole.ty(cx), |it| it.ty),
            };
            let code = match result {
                Some(_) => {
                    pack.members.iter().for_each(|member| reopen_weak_variables(types, member.1));
                    whole.seal(cx, &wanted, &format!("The pack {name} does not match its result signature:"))?
                }
                None => whole.into_code(types),
            };
            (code, if let ModuleType::Signature(it) = wanted { it.items.clone() } else { Vec::new() })
        }
    };
    if !pack.binds_members() {
        return Ok((code, ModuleType::signature(items)));
    }
    Ok((instantiate(types, pack, code), binder.close(items)))
}

/// The code of a folder or a functor that is a member of a recursive pack, and so has its type `declared` beforehand.
pub fn generate_folder(cx: &mut Context, pack: &PackShape, declared: ModuleType) -> Result<ModuleExpr> {
    let (types, unit) = (cx.types, cx.unit.path);
    let headline = format!("The pack {} does not match its result signature:", unit.name());
    if !pack.parameters.is_empty() {
        let (code, ty) = module_of_pack(cx, pack)?;
        let module = Module::new(code.kind, ty, pack.span);
        let code = seal_recursive_member(cx, types.paths.unit(unit), module, declared, &headline)?;
        return Ok(only_item(cx, code));
    }
    pack.members.iter().for_each(|member| reopen_weak_variables(types, member.1));
    let code = seal_recursive_member(cx, types.paths.unit(unit), unsealed(types, pack), declared, &headline)?;
    Ok(instantiate(types, pack, code))
}

/// What a pack shows before any result signature applies.
fn unsealed(types: &Types, pack: &PackShape) -> Module {
    pack.face.map_or_else(|| aliases(types, pack), |face| Module::named(types.paths.unit(face), pack.span))
}

/// Binds the pack's parameters and instances around `code`.
fn instantiate(types: &Types, pack: &PackShape, code: ModuleExpr) -> ModuleExpr {
    let has_code = |unit: &&UnitPath| types.form(**unit).is_some_and(|form| form.role != Role::Alone);
    let member = |&unit: &UnitPath| {
        let shape = pack.recursive.then(|| member_shape(types, unit));
        PackMember { unit, shape }
    };
    let members = pack.instances.iter().filter(has_code).map(member).collect();
    let (parameters, family) = (pack.parameters.clone(), pack.family.clone());
    let body = tree::Pack { parameters, recursive: pack.recursive, family, members, result: code };
    ModuleExpr { kind: ModuleExprKind::Pack(Box::new(body)), span: pack.span }
}

fn member_shape(types: &Types, unit: UnitPath) -> std::result::Result<tree::Shape, tree::Obstacle> {
    let shape = shape(types, &ModuleType::Alias(types.paths.unit(unit)), &unit.name(), Span::default())?;
    Ok(if types.form(unit).is_some_and(|form| form.single) { tree::Shape::Module(vec![shape]) } else { shape })
}

/// A structure with an alias for each member.
fn aliases(types: &Types, pack: &PackShape) -> Module {
    let alias = |&(name, unit): &(Name, UnitPath)| {
        let ty = ModuleType::Alias(types.paths.unit(unit));
        module_item(types, name, ModuleDeclaration { ty, present: false, about: About::default() })
    };
    let ty = ModuleType::signature(pack.members.iter().map(alias).collect());
    Module::new(ModuleExprKind::Structure(Vec::new(), Vec::new()), ty, pack.span)
}

struct Binder<'b> {
    types: &'b Types<'b>,
    unit: UnitPath,
    pack: &'b PackShape<'b>,
    /// From each unit that the pack binds to its path in the pack's type.
    bound: Substitution,
    shown: FxHashSet<UnitPath>,
}

impl Binder<'_> {
    fn type_of(&self, unit: UnitPath) -> ModuleType {
        self.types.module(self.types.paths.unit(unit)).map_or_else(|| ModuleType::signature(Vec::new()), |it| it.ty)
    }

    /// A structure of all the members, in terms of units.
    fn members(&mut self, cx: &mut Context) -> (ModuleExpr, Vec<Item>) {
        let (code, mut items) = self.structure(cx, &self.pack.members, None);
        if self.pack.recursive {
            items.iter_mut().enumerate().for_each(|(position, item)| item.grouping = Grouping::in_group(position));
        }
        (code, items)
    }

    fn structure(
        &mut self,
        cx: &mut Context,
        members: &[(Name, UnitPath)],
        parent: Option<Path>,
    ) -> (ModuleExpr, Vec<Item>) {
        let (types, span) = (self.types, self.pack.span);
        let (mut bindings, mut fields, mut items) = (Vec::new(), Vec::new(), Vec::new());
        for &(name, unit) in members {
            let ident = types.paths.ident(name, Level::OUTERMOST);
            let path = parent.map_or(ident.path(), |parent| types.paths.dot(parent, name));
            self.bound.add(types.paths.unit(unit), path);
            self.shown.insert(unit);
            let (code, ty) = match self.namespace(unit) {
                Some(inner) => {
                    let (code, items) = self.structure(cx, &inner, Some(path));
                    (code, ModuleType::signature(items))
                }
                None => (code_of_path(types, types.paths.unit(unit), span), self.type_of(unit)),
            };
            let variable = cx.variable(name, span);
            bindings.push(tree::Item::Module(Some(variable), code));
            fields.push(variable);
            items.push(Item::new(name, ident, ItemKind::Module(ModuleDeclaration::new(ty, About::default()))));
        }
        (ModuleExpr { kind: ModuleExprKind::Structure(bindings, fields), span }, items)
    }

    /// The members of a plain namespace, in the order of initialisation.
    fn namespace(&self, unit: UnitPath) -> Option<Vec<(Name, UnitPath)>> {
        let mut members = namespace_members(self.types, unit)?;
        members.sort_by_cached_key(|&(_, member)| {
            self.pack.instances.iter().position(|it| *it == member || it.is_inside(member))
        });
        Some(members)
    }

    /// The type of the pack whose result has these items.
    fn close(mut self, mut items: Vec<Item>) -> ModuleType {
        let (types, pack) = (self.types, self.pack);
        let mut hidden = self.hidden(&items);
        hidden.append(&mut items);
        for instance in pack.family.iter().map(|&unit| types.paths.unit(unit)) {
            self.bound.add(instance, types.canonical_module(instance));
        }
        let parameter = |unit: &Option<UnitPath>| {
            let unit = (*unit)?;
            let ident = types.paths.ident(unit.name(), Level::OUTERMOST);
            self.bound.add(types.paths.unit(unit), ident.path());
            Some(Parameter { ident, module: ModuleDeclaration::new(self.type_of(unit), About::default()) })
        };
        let parameters: Vec<_> = pack.parameters.iter().map(parameter).collect();
        let ty = parameters
            .into_iter()
            .rev()
            .fold(ModuleType::signature(hidden), |result, it| ModuleType::functor(it, result));
        self.bound.capturing_module_type(types, &ty)
    }

    /// A module for each member that is not shown but that the items need, directly or not.
    fn hidden(&mut self, items: &[Item]) -> Vec<Item> {
        let (types, pack) = (self.types, self.pack);
        let candidates: FxHashSet<UnitPath> =
            pack.instances.iter().copied().filter(|it| !self.shown.contains(it)).collect();
        let mut needed = FxHashMap::default();
        let mut pending = if candidates.is_empty() { Vec::new() } else { vec![ModuleType::signature(items.to_vec())] };
        while let Some(ty) = pending.pop() {
            ty.mentions(types, &mut |path| {
                types.paths.any_part(path, &mut |part| {
                    if let PathKind::Unit(unit) = types.paths.kind(part)
                        && candidates.contains(&unit)
                        && !needed.contains_key(&unit)
                    {
                        needed.insert(unit, self.type_of(unit));
                        pending.push(self.type_of(unit));
                    }
                    false
                })
            });
        }
        let prefix = format!("{}.", self.unit.as_str());
        let hide = |unit: &UnitPath| {
            let module = ModuleDeclaration { ty: needed.remove(unit)?, present: false, about: About::default() };
            let item = module_item(
                types,
                Name::from(&format!("{}#", unit.as_str().strip_prefix(&prefix).unwrap_or(&unit.name()))),
                module,
            );
            self.bound.add(types.paths.unit(*unit), item.ident.path());
            Some(item)
        };
        pack.instances.iter().filter_map(hide).collect()
    }
}
