//! Turns a target's tree of modules into units and their scopes.

use std::sync::Arc;

use pannier_base::{Diagnostic, Name, UnitPath};
use pannier_middle::EnclosingPack;
use pannier_typing::tree::Linkage;
use rustc_hash::FxHashMap;

use super::family::{Instance, Root};
use super::names::{Scope, ScopeId};
use super::{Form, PackUnit, Plan, PlannedTarget, Recipe, TargetId, Unit, UnitId};
use crate::flags::Flags;
use crate::workspace::{Group, Module, Namespace, Parameter, Source, bundled, module_name};

/// Where a module stands.
#[derive(Clone)]
struct Place {
    scope: Option<ScopeId>,
    parent: Option<UnitId>,
    packs: Arc<[EnclosingPack]>,
    flags: Arc<Flags>,
}

struct Planner<'a> {
    plan: &'a Plan,
    id: TargetId,
    planned: &'a mut PlannedTarget,
    /// The unit of each instance of the target's family, once its parameters are there.
    relatives: Vec<Option<UnitId>>,
}

/// Gives a target its units: of a program, those of the `reached` members. Gives the names that it offers its users.
pub(super) fn add_all(
    plan: &Plan,
    id: TargetId,
    planned: &mut PlannedTarget,
    Recipe { reached, internals_of, instance, family, .. }: &Recipe,
) -> Result<Vec<(Name, UnitId)>, Diagnostic> {
    let (target, relatives) = (planned.target.clone(), vec![None; family.relatives.len()]);
    let mut planner = Planner { plan, id, planned, relatives };
    let (group, flags) = (target.group(), Arc::new(Flags::parse(&target.flags)?));
    let outermost = planner.add_scope(None, FxHashMap::default(), true);
    let place = Place { scope: outermost, parent: None, packs: Arc::default(), flags };
    if let Some(instance) = instance {
        planner.planned.modules = vec![planner.add_instance(instance.clone(), &place)];
        return Ok(Vec::new());
    }
    let mut own_names = Vec::new();
    let modules = if group.namespace == Namespace::Flat {
        let name = target.name.text.replace(['.', ':', '/'], "+");
        let qualifier = if target.is_library() { name } else { format!("{name}-exe") };
        let mut group = group.only(reached.as_ref());
        let main = target.main().filter(|_| target.hides_main).and_then(|main| group.members_mut().get_mut(&main));
        if let Some(Module { implementation: Some(source), interface, .. }) = main {
            interface.get_or_insert_with(|| Source::in_memory(format!("{}i", source.path), ""));
        }
        planner.add_members(&group, &place, |name| UnitPath::qualified(&qualifier, name))?.0
    } else if let &Some(library) = internals_of {
        vec![planner.add_internals(&plan[plan[library].modules[0]], &target.module, &place)?]
    } else {
        let name = module_name(&target.name.text).ok_or_else(|| {
            Diagnostic::error(target.name.span, format!("The library {} has no valid module name.", target.name.text))
        })?;
        let library = planner.add_module(UnitPath::new(&name), &target.module, &place)?;
        // As under dune, members may reach one another through their library's name.
        let is_aliases = group.namespace == Namespace::Alias && matches!(planner.unit(library).form, Form::Namespace);
        own_names.extend((is_aliases || target.name.text == bundled::STANDARD).then_some((name, library)));
        vec![library]
    };
    let mut offered: Vec<_> = modules.iter().map(|&module| (planner.unit(module).path.name(), module)).collect();
    if let Some(prefix) = group.prefix.filter(|_| internals_of.is_none()) {
        let members = if target.is_library() { planner.unit(modules[0]).members.clone() } else { modules.clone() };
        let mut prefixed = Vec::new();
        planner.prefix(&prefix, &members, &mut prefixed);
        if target.is_library() && own_names.is_empty() {
            let aliases = planner.add_unit(UnitPath::new(&format!("{prefix}__")), Form::Namespace, &place);
            planner.planned.units[aliases.index].members = members;
            prefixed.push((planner.unit(aliases).path.name(), aliases));
        }
        own_names.extend(&prefixed);
        offered.extend(prefixed);
    }
    offered.retain(|&(_, unit)| target.is_library() && !planner.unit(unit).is_private);
    planner.planned.instances = family.names.iter().filter_map(|it| Some((it.0, planner.root(it.2, &[])?))).collect();
    own_names.extend(planner.planned.instances.iter().filter(|(_, unit)| unit.target != id));
    planner.planned.scopes[0].names.extend(own_names);
    planner.planned.modules = modules;
    Ok(offered)
}

fn flags_of(module: &Module, place: &Place) -> Result<Arc<Flags>, Diagnostic> {
    module.flags.as_ref().map_or(Ok(place.flags.clone()), |words| Flags::parse(words).map(Arc::new))
}

fn check_recursive_member(name: Name, module: &Module) -> Result<(), Diagnostic> {
    let place = module.sources().first().map(|source| source.start()).unwrap_or_default();
    if module.interface.is_none() {
        return Err(Diagnostic::error(place, format!("{name} is a member of a recursive pack, and so needs an .mli."))
            .note("Write its signature in an .mli file of its name: beside its .ml, or inside it if it is a folder."));
    }
    Ok(())
}

impl Planner<'_> {
    fn unit(&self, id: UnitId) -> &Unit {
        &self.planned.units[id.index]
    }

    /// Gives these members, and theirs, the names by which dune compiles them.
    fn prefix(&self, prefix: &str, members: &[UnitId], names: &mut Vec<(Name, UnitId)>) {
        for &member in members {
            let name = format!("{prefix}__{}", self.unit(member).path.name());
            self.prefix(&name, &self.unit(member).members, names);
            names.push((name.into(), member));
        }
    }

    /// A library without its face and result signature. A plain one shares its members with the real library; a
    /// functor or a recursive pack is compiled again.
    fn add_internals(&mut self, library: &Unit, module: &Module, place: &Place) -> Result<UnitId, Diagnostic> {
        // No target's name starts with a dash.
        let path = UnitPath::qualified("-internals", &library.path.name());
        if library.pack().is_some_and(PackUnit::is_instantiated) {
            return self.add_module(path, &Module { implementation: None, interface: None, ..module.clone() }, place);
        }
        let view = self.add_unit(path, Form::Namespace, place);
        self.planned.units[view.index].members.clone_from(&library.members);
        Ok(view)
    }

    fn add_scope(
        &mut self,
        outer: Option<ScopeId>,
        names: FxHashMap<Name, UnitId>,
        is_recursive: bool,
    ) -> Option<ScopeId> {
        self.planned.scopes.push(Scope { outer, names, is_recursive, all: Default::default() });
        Some(ScopeId(self.planned.scopes.len() - 1))
    }

    fn add_unit(&mut self, path: UnitPath, form: Form, place: &Place) -> UnitId {
        self.planned.units.push(Unit {
            path,
            form,
            flags: place.flags.clone(),
            linkage: if place.packs.is_empty() { Linkage::Static } else { Linkage::Instance },
            packs: place.packs.clone(),
            parent: place.parent,
            members: Vec::new(),
            is_private: false,
            is_private_to_project: false,
            scope: place.scope,
        });
        UnitId { target: self.id, index: self.planned.units.len() - 1 }
    }

    /// Gives the members, and the scope in which they see one another.
    fn add_members(
        &mut self,
        group: &Group,
        place: &Place,
        path: impl Fn(&str) -> UnitPath,
    ) -> Result<(Vec<UnitId>, Option<ScopeId>), Diagnostic> {
        let (position, mut members) = (self.planned.scopes.len(), Vec::new());
        let scope = self.add_scope(place.scope, FxHashMap::default(), group.recursive);
        for (&name, module) in group.members.iter() {
            if group.recursive {
                check_recursive_member(name, module)?;
            }
            let flags = flags_of(module, place)?;
            let place = Place { scope: scope.filter(|_| !module.sees_past_siblings), flags, ..place.clone() };
            let member = self.add_module(path(&name), module, &place)?;
            let unit = &mut self.planned.units[member.index];
            (unit.is_private, unit.is_private_to_project) = (module.is_private, module.is_private_to_project);
            self.planned.scopes[position].names.insert(name, member);
            members.push(member);
        }
        Ok((members, scope))
    }

    fn add_module(&mut self, path: UnitPath, module: &Module, place: &Place) -> Result<UnitId, Diagnostic> {
        let sources =
            Form::Source { implementation: module.implementation.clone(), interface: module.interface.clone() };
        let recursive = module.group.as_ref().is_some_and(|group| group.recursive);
        let is_in_recursive_pack =
            place.packs.last().is_some_and(|pack| pack.recursive && path.parent() == Some(pack.unit));
        let is_recursive_member = is_in_recursive_pack && (module.group.is_some() || !module.parameters.is_empty());
        let is_instantiated = recursive || is_recursive_member || !module.parameters.is_empty();
        let lone_is_face = module.group.as_ref().is_some_and(|group| group.lone_interfaces);
        let has_face = module.implementation.is_some() || lone_is_face && module.interface.is_some();
        if module.group.is_none() && !is_instantiated {
            return Ok(self.add_unit(path, sources, place));
        }

        let id = self.add_unit(path, Form::Namespace, place);
        let mut inside = Place { parent: Some(id), ..place.clone() };
        let parameters = if is_instantiated { self.add_parameters(path, module, &mut inside)? } else { Vec::new() };
        let family = self.relatives.iter().flatten().copied().filter(|_| place.parent.is_none()).collect();
        let signature_scope = inside.scope;
        if let Some(group) = &module.group {
            (self.planned.units[id.index].members, inside.scope) =
                self.add_members(group, &inside, |name| path.child(name))?;
        }
        let (form, scope) = if is_instantiated && has_face {
            // Siblings must know a recursive member's signature before its face is checked.
            let (interface, result) =
                if is_recursive_member { (None, module.interface.clone()) } else { (module.interface.clone(), None) };
            let face = Form::Source { implementation: module.implementation.clone(), interface };
            let face = Some(self.add_unit(path.child(&path.name()), face, &inside));
            (Form::Pack(PackUnit { parameters, recursive, family, face, result, is_recursive_member }), signature_scope)
        } else if has_face {
            self.planned.units[id.index].flags = flags_of(module, place)?;
            (sources, inside.scope)
        } else if is_instantiated || module.interface.is_some() {
            (
                Form::Pack(PackUnit {
                    parameters,
                    recursive,
                    family,
                    face: None,
                    result: module.interface.clone(),
                    is_recursive_member,
                }),
                signature_scope,
            )
        } else {
            (Form::Namespace, inside.scope)
        };
        let unit = &mut self.planned.units[id.index];
        (unit.form, unit.scope) = (form, scope);
        Ok(id)
    }

    /// Moves `place` inside the pack at `path`. Each parameter sees those before it, and the instances over those.
    fn add_parameters(
        &mut self,
        path: UnitPath,
        module: &Module,
        place: &mut Place,
    ) -> Result<Vec<Option<UnitId>>, Diagnostic> {
        let named = |parameter: &Parameter| match parameter {
            Parameter::Named { name, .. } => Some(path.child(name)),
            Parameter::Generative => None,
        };
        let recursive = module.group.as_ref().is_some_and(|group| group.recursive);
        let pack = EnclosingPack::new(path, module.parameters.iter().map(named).collect(), recursive);
        place.packs = place.packs.iter().cloned().chain([pack]).collect();
        let (is_library, mut parameters) = (path.parent().is_none() && self.planned.target.is_library(), Vec::new());
        for parameter in &module.parameters {
            let Parameter::Named { name, interface } = parameter else {
                parameters.push(None);
                continue;
            };
            if *name == path.name() {
                return Err(Diagnostic::error(
                    interface.start(),
                    format!("A parameter of {path} is also called {name}."),
                )
                .note("That name is kept for the pack's face and result signature. Rename the parameter."));
            }
            let id = self.add_unit(path.child(name), Form::Parameter { interface: interface.clone() }, place);
            place.scope = self.add_scope(place.scope, [(*name, id)].into_iter().collect(), false);
            parameters.push(Some(id));
            if is_library {
                self.add_relatives(&parameters, place);
            }
        }
        Ok(parameters)
    }

    fn root(&self, root: Root, parameters: &[Option<UnitId>]) -> Option<UnitId> {
        match root {
            Root::Static(unit) => Some(unit),
            Root::Parameter(index) => *parameters.get(index)?,
            Root::Relative(index) => self.relatives[index],
        }
    }

    /// Adds the instances of the family that need no more than these parameters, and brings their names into scope.
    fn add_relatives(&mut self, parameters: &[Option<UnitId>], place: &mut Place) {
        for index in 0..self.relatives.len() {
            let relative = self.planned.family.relatives[index].map(|root| self.root(root, parameters));
            if self.relatives[index].is_some() || relative.operands().any(|unit| unit.is_none()) {
                continue;
            }
            let instance = relative.map(|unit| unit.expect("all are there"));
            let is_copy = |it: &UnitId| it.target != self.id || place.packs[0].copied.contains(&self.unit(*it).path);
            if instance.relatives.iter().any(is_copy) {
                let path = self.path_of(&instance, place);
                Arc::make_mut(&mut place.packs)[0].copied.push(path);
            }
            self.relatives[index] = Some(self.add_instance(instance, place));
        }
        let own = self.planned.family.names.iter().filter(|it| matches!(it.2, Root::Relative(_)));
        let names: FxHashMap<_, _> = own.filter_map(|it| Some((it.0, self.root(it.2, parameters)?))).collect();
        if !names.is_empty() {
            place.scope = self.add_scope(place.scope, names, false);
        }
    }

    fn path_of(&self, instance: &Instance, place: &Place) -> UnitPath {
        let name = |unit: UnitId| {
            if unit.target == self.id { self.unit(unit).path.name().as_str() } else { self.plan[unit].path.as_str() }
        };
        UnitPath::application(place.packs.first().map(|pack| pack.unit), &instance.spelling(name))
    }

    fn add_instance(&mut self, instance: Instance, place: &Place) -> UnitId {
        self.add_unit(self.path_of(&instance, place), Form::Instance(instance), place)
    }
}
