//! Turns a target's tree of modules into units and their scopes.

use std::sync::Arc;

use pannier_base::{Diagnostic, Name, UnitPath};
use pannier_middle::EnclosingPack;
use pannier_typing::tree::Linkage;
use rustc_hash::FxHashMap;

use super::{Form, Pack, Plan, Scope, ScopeId, Unit, UnitId};
use crate::workspace::{Group, Module, Namespace, Parameter, Target, bundled, module_name};

/// Where a module stands.
#[derive(Clone)]
struct Place {
    scope: ScopeId,
    parent: Option<UnitId>,
    packs: Arc<[EnclosingPack]>,
}

fn flat_group(target: &Target) -> Option<&Group> {
    target.module.group.as_ref().filter(|group| group.namespace == Namespace::Flat)
}

/// The names by which a library's users know its modules.
pub(super) fn outer_names(library: &Target) -> Vec<Name> {
    match flat_group(library) {
        Some(group) => group.members.keys().copied().collect(),
        None => module_name(&library.name.text).into_iter().collect(),
    }
}

/// Adds the units of the plan's last target.
pub(super) fn add_target(plan: &mut Plan) -> Result<(), Diagnostic> {
    let index = plan.targets.len() - 1;
    let target = plan.targets[index].target;
    let mut names = FxHashMap::default();
    // Where two libraries offer one name, one that is listed hides one that is only inherited.
    let (listed, inherited): (Vec<_>, Vec<_>) =
        (plan.targets[index].libraries.iter().map(|&library| &plan.targets[library]))
            .partition(|library| target.libraries.iter().any(|word| word.text == library.target.name.text));
    let views = listed.iter().filter(|library| library.internals_of.is_some());
    for &module in views.chain(&listed).chain(&inherited).flat_map(|library| &library.modules) {
        if !plan[module].is_private {
            names.entry(plan[module].path.name()).or_insert(module);
        }
    }
    let libraries = add_scope(plan, None, names, true);
    let place = Place { scope: libraries, parent: None, packs: Arc::default() };

    plan.targets[index].modules = if let Some(group) = flat_group(target) {
        let name = target.name.text.replace(['.', ':', '/'], "+");
        let qualifier = if target.is_library() { name } else { format!("{name}-exe") };
        add_members(plan, group, &place, |name| UnitPath::qualified(&qualifier, name))?.0
    } else if let Some(library) = plan.targets[index].internals_of {
        vec![add_internals(plan, plan.targets[library].modules[0], &target.module, &place)?]
    } else {
        let Some(name) = module_name(&target.name.text) else {
            return Err(Diagnostic::error(
                target.name.span,
                format!("The library {} has no valid module name.", target.name.text),
            ));
        };
        if let Some(other) = plan.find(UnitPath::new(&name)) {
            return Err(Diagnostic::error(target.name.span, format!("Two libraries are both the module {name}."))
                .label(plan.target_of(other).target.name.span, "the other"));
        }
        let library = add_module(plan, UnitPath::new(&name), &target.module, &place)?;
        let is_aliases = target.module.group.as_ref().is_some_and(|group| group.namespace == Namespace::Alias);
        // As under dune, members may reach one another through their library's name.
        if (is_aliases && matches!(plan[library].form, Form::Namespace)) || target.name.text == bundled::STANDARD {
            plan.scopes[libraries.0].names.entry(name).or_insert(library);
        }
        vec![library]
    };
    Ok(())
}

/// A library without its face and result signature. A plain one shares its members with the real library; a functor or
/// a recursive pack is compiled again.
fn add_internals(plan: &mut Plan, library: UnitId, module: &Module, place: &Place) -> Result<UnitId, Diagnostic> {
    // No target's name starts with a dash.
    let path = UnitPath::qualified("-internals", &plan[library].path.name());
    if plan[library].pack().is_some_and(Pack::is_instantiated) {
        return add_module(plan, path, &Module { implementation: None, interface: None, ..module.clone() }, place);
    }
    let view = add_unit(plan, path, Form::Namespace, place);
    plan.units[view.index()].members = plan[library].members.clone();
    Ok(view)
}

fn add_scope(plan: &mut Plan, outer: Option<ScopeId>, names: FxHashMap<Name, UnitId>, is_recursive: bool) -> ScopeId {
    plan.scopes.push(Scope { outer, names, is_recursive });
    ScopeId(plan.scopes.len() - 1)
}

fn add_unit(plan: &mut Plan, path: UnitPath, form: Form, place: &Place) -> UnitId {
    let id = UnitId(plan.units.len() as u32);
    plan.units.push(Unit {
        path,
        target: plan.targets.len() - 1,
        form,
        linkage: if place.packs.is_empty() { Linkage::Static } else { Linkage::Instance },
        packs: place.packs.clone(),
        parent: place.parent,
        members: Vec::new(),
        is_private: false,
        scope: place.scope,
    });
    plan.by_path.insert(path, id);
    id
}

/// Gives the members, and the scope in which they see one another.
fn add_members(
    plan: &mut Plan,
    group: &Group,
    place: &Place,
    path: impl Fn(&str) -> UnitPath,
) -> Result<(Vec<UnitId>, ScopeId), Diagnostic> {
    let scope = add_scope(plan, Some(place.scope), FxHashMap::default(), group.recursive);
    let place = Place { scope, ..place.clone() };
    let mut members = Vec::new();
    for (&name, module) in &group.members {
        if group.recursive {
            check_recursive_member(name, module)?;
        }
        let member = add_module(plan, path(&name), module, &place)?;
        plan.units[member.index()].is_private = module.is_private;
        plan.scopes[scope.0].names.insert(name, member);
        members.push(member);
    }
    Ok((members, scope))
}

fn check_recursive_member(name: Name, module: &Module) -> Result<(), Diagnostic> {
    let place = module.sources().first().map(|source| source.start()).unwrap_or_default();
    if !module.parameters.is_empty() {
        return Err(Diagnostic::error(
            place,
            format!("{name} has parameters, which a member of a recursive pack cannot have."),
        )
        .note("Write it as a functor inside a member's file."));
    }
    if module.interface.is_none() {
        return Err(Diagnostic::error(place, format!("{name} is a member of a recursive pack, and so needs an .mli."))
            .note("Write its signature in an .mli file of its name: beside its .ml, or inside it if it is a folder."));
    }
    Ok(())
}

fn add_module(plan: &mut Plan, path: UnitPath, module: &Module, place: &Place) -> Result<UnitId, Diagnostic> {
    let sources = Form::Source { implementation: module.implementation.clone(), interface: module.interface.clone() };
    let recursive = module.group.as_ref().is_some_and(|group| group.recursive);
    let is_in_recursive_pack =
        place.packs.last().is_some_and(|pack| pack.recursive && path.parent() == Some(pack.unit));
    let is_recursive_member = is_in_recursive_pack && module.group.is_some();
    let is_instantiated = recursive || is_recursive_member || !module.parameters.is_empty();
    let lone_is_face = module.group.as_ref().is_some_and(|group| group.lone_interfaces);
    let has_face = module.implementation.is_some() || lone_is_face && module.interface.is_some();
    if module.group.is_none() && !is_instantiated {
        return Ok(add_unit(plan, path, sources, place));
    }

    let id = add_unit(plan, path, Form::Namespace, place);
    let mut inside = Place { parent: Some(id), ..place.clone() };
    let parameters = if is_instantiated { add_parameters(plan, path, module, &mut inside)? } else { Vec::new() };
    let signature_scope = inside.scope;
    if let Some(group) = &module.group {
        (plan.units[id.index()].members, inside.scope) = add_members(plan, group, &inside, |name| path.child(name))?;
    }
    let (form, scope) = if is_instantiated && has_face {
        // Siblings must know a recursive member's signature before its face is checked.
        let (interface, result) =
            if is_recursive_member { (None, module.interface.clone()) } else { (module.interface.clone(), None) };
        let face = Form::Source { implementation: module.implementation.clone(), interface };
        let face = Some(add_unit(plan, path.child(&path.name()), face, &inside));
        (Form::Pack(Pack { parameters, recursive, face, result, is_recursive_member }), signature_scope)
    } else if has_face {
        (sources, inside.scope)
    } else if is_instantiated || module.interface.is_some() {
        (
            Form::Pack(Pack {
                parameters,
                recursive,
                face: None,
                result: module.interface.clone(),
                is_recursive_member,
            }),
            signature_scope,
        )
    } else {
        (Form::Namespace, inside.scope)
    };
    let unit = &mut plan.units[id.index()];
    (unit.form, unit.scope) = (form, scope);
    Ok(id)
}

/// Moves `place` inside the pack at `path`. Each parameter sees those before it.
fn add_parameters(
    plan: &mut Plan,
    path: UnitPath,
    module: &Module,
    place: &mut Place,
) -> Result<Vec<Option<UnitId>>, Diagnostic> {
    let named = |parameter: &Parameter| match parameter {
        Parameter::Named { name, .. } => Some(path.child(name)),
        Parameter::Generative => None,
    };
    let recursive = module.group.as_ref().is_some_and(|group| group.recursive);
    let pack = EnclosingPack { unit: path, parameters: module.parameters.iter().map(named).collect(), recursive };
    place.packs = place.packs.iter().cloned().chain([pack]).collect();
    let add = |parameter: &Parameter| {
        let Parameter::Named { name, interface } = parameter else { return Ok(None) };
        if *name == path.name() {
            return Err(Diagnostic::error(interface.start(), format!("A parameter of {path} is also called {name}."))
                .note("That name is kept for the pack's face and result signature. Rename the parameter."));
        }
        let id = add_unit(plan, path.child(name), Form::Parameter { interface: interface.clone() }, place);
        place.scope = add_scope(plan, Some(place.scope), [(*name, id)].into_iter().collect(), false);
        Ok(Some(id))
    };
    module.parameters.iter().map(add).collect()
}
