//! What each stage of each kind of unit is keyed by, and what it does.

use std::sync::Arc;

use pannier_base::{Diagnostic, Fingerprint, Name, Platform, Span, UnitPath};
use pannier_middle::{Audience, Spelling};
use pannier_typing::{Imports, InstanceShape, Interface, Query, Role, unbound_module};

use super::reads::Recorder;
use super::stage::{self, Artefact, Code, Outline, Product};
use super::{Stage, Task};
use crate::actions::Build;
use crate::engine::Failure;
use crate::engine::trace::encode;
use crate::flags::Flags;
use crate::plan::{Form, Instance, PackUnit, Unit, UnitId};
use crate::stages::{self, PackMembers, Part, RecursiveMember, Setting, Staged, Tree, Typed};
use crate::workspace::{Namespace, Origin, Source, bundled};
use crate::{COMPILER_IDENTITY, locked};

/// The hash of all that a stage depends on but its reads, and the hash of its sources alone.
pub fn key(build: &Build, task: Task) -> Result<(Fingerprint, Fingerprint), Failure> {
    let (plan, Task { unit, stage }) = (build.plan(), task);
    if stage == Stage::Lower {
        let check = build.settled(Task { unit, stage: Stage::Check });
        return Ok((lowering_key(build, unit, check), check.sources));
    }
    let sources: Vec<&Source> = match (stage, &plan[unit].form) {
        (Stage::Interface, Form::Pack(_)) => {
            let parameters =
                |member: UnitId| plan[member].pack().into_iter().flat_map(|it| it.parameters.iter().flatten());
            let parts = plan[unit].members.iter().flat_map(|member| parameters(*member).chain([member]));
            parts.filter_map(|&part| plan[part].interface()).collect()
        }
        (Stage::Interface, _) => plan[unit].interface().into_iter().collect(),
        _ => plan[unit].implementation().into_iter().chain(plan[unit].interface()).collect(),
    };
    let hashes = sources.iter().map(|source| Ok((source.path, build.fingerprint(source)?)));
    let sources = Fingerprint::of(&hashes.collect::<Result<Vec<_>, Failure>>()?);
    let structure = match (stage, &plan[unit].form) {
        (Stage::Interface, Form::Pack(pack)) => {
            let roles: Vec<_> = plan[unit]
                .members
                .iter()
                .map(|&member| (role(build, member), plan[member].pack().map(|it| parameter_paths(build, it))))
                .collect();
            encode(&(shape(build, unit, pack), roles))
        }
        (_, Form::Pack(pack)) => encode(&(shape(build, unit, pack), pack.is_recursive_member)),
        (_, Form::Instance(instance)) => encode(&instance_shape(build, instance)),
        (_, Form::Namespace) => encode(&named(build, &plan[unit].members)),
        _ => encode(&role(build, unit)),
    };
    Ok((Fingerprint::of(&(COMPILER_IDENTITY, stage, setting(build, unit), sources, structure)), sources))
}

/// Lowering inherits the reads of checking.
pub fn lowering_key(build: &Build, unit: UnitId, check: &Outline) -> Fingerprint {
    Fingerprint::of(&(Stage::Lower, check.key, check.reads, build.options.profile, audience(build, unit)))
}

pub fn run(build: &Build, task: Task, recorder: &Recorder) -> Staged<Product> {
    let (interfaces, warnings) = match task.stage {
        Stage::Interface => interfaces(build, task.unit, recorder)?,
        Stage::Check => {
            let ((interface, typed), warnings) = check(build, task.unit, recorder)?;
            if build.will_lower(task.unit) {
                locked(&build.units.typed).insert(task.unit, typed);
            }
            (interface.into_iter().collect(), warnings)
        }
        Stage::Lower => return lower(build, task.unit, recorder),
    };
    Ok((
        Product { artefact: Artefact::Interfaces(interfaces.into_iter().map(Arc::new).collect()), code: None },
        warnings,
    ))
}

pub fn setting(build: &Build, unit: UnitId) -> Setting {
    let (plan, target) = (build.plan(), build.plan().target_of(unit));
    let (Unit { path, packs, parent, .. }, group) = (&plan[unit], target.group());
    let mut flags = Flags::clone(&plan[unit].flags);
    flags.opens = plan.opens(unit);
    flags.no_stdlib |= plan.standard_library(unit.target) == Some(unit);
    if target.origin == Origin::Bundled {
        flags.no_labels = bundled::ignores_labels(&path.name());
        flags.no_stdlib |= bundled::precedes_face(&path.name());
    }
    let wrapped = packs.is_empty() && (group.namespace == Namespace::Alias || !target.is_library());
    let sealed =
        parent.and_then(|parent| plan[parent].pack()).is_some_and(|it| it.result.is_some() && it.face.is_none());
    let spelling = group.prefix.map(|prefix| {
        let (own, has_face) = (path.to_string().replace('.', "__"), target.module.implementation.is_some());
        let name = if target.is_library() { own } else { format!("{prefix}__{own}") }.into();
        Spelling { name, names_exceptions: has_face || !target.is_library() }
    });
    // dune opens the module of aliases last.
    let after_opens = if spelling.is_some() && !flags.opens.is_empty() { plan.siblings(unit) } else { Vec::new() };
    Setting {
        after_opens,
        path: *path,
        packs: packs.clone(),
        flags,
        wrapped,
        sealed,
        lone_interfaces: group.lone_interfaces,
        spelling,
    }
}

pub fn audience(build: &Build, unit: UnitId) -> Audience {
    match build.plan().origin(unit) {
        Origin::Bundled => Audience::Bundled,
        _ if build.plan().main(unit.target) == Some(unit) => Audience::Nobody,
        _ => Audience::Workspace,
    }
}

pub fn role(build: &Build, unit: UnitId) -> Role {
    let plan = build.plan();
    match plan[unit].form {
        Form::Parameter { .. } => Role::Parameter,
        // An entry module has no implementation only when a lone `.mli` is checked.
        _ if plan[unit].has_code() || plan.main(unit.target) == Some(unit) => Role::Implemented,
        _ => Role::Alone,
    }
}

fn named(build: &Build, members: &[UnitId]) -> Vec<(Name, UnitPath)> {
    let public = members.iter().map(|&member| &build.plan()[member]).filter(|member| !member.is_private);
    public.map(|member| (member.path.name(), member.path)).collect()
}

fn parameter_paths(build: &Build, pack: &PackUnit) -> Vec<Option<UnitPath>> {
    pack.parameters.iter().map(|parameter| parameter.map(|unit| build.plan()[unit].path)).collect()
}

fn instance_shape(build: &Build, instance: &Instance) -> InstanceShape {
    let Instance { pack, arguments, relatives } = instance.map(|unit| build.plan()[unit].path);
    InstanceShape { pack: build.plan()[pack].path, arguments, relatives }
}

fn shape(build: &Build, unit: UnitId, pack: &PackUnit) -> PackMembers {
    let path = |unit: UnitId| build.plan()[unit].path;
    PackMembers {
        parameters: parameter_paths(build, pack),
        recursive: pack.recursive,
        family: pack.family.iter().copied().map(path).collect(),
        members: named(build, build.order(unit.target).members(unit)),
        instances: build.order(unit.target).instances(build.plan(), unit).into_iter().map(path).collect(),
        face: pack.face.map(path),
    }
}

fn tree(build: &Build, unit: UnitId, part: Part) -> Result<Option<Tree>, Vec<Diagnostic>> {
    build.take_tree(unit, part).map_err(Failure::into_errors)
}

/// Whether it is a parameter whose module type is in a manifest.
fn is_declared(unit: &Unit) -> bool {
    unit.interface().and_then(Source::declaration).is_some()
}

fn recursive_member(build: &Build, member: UnitId) -> Result<Option<RecursiveMember>, Vec<Diagnostic>> {
    let plan = build.plan();
    let parameter = |parameter: &Option<UnitId>| {
        let Some(unit) = *parameter else { return Ok(None) };
        Ok(tree(build, unit, Part::Interface)?.map(|tree| (plan[unit].path.name(), tree, is_declared(&plan[unit]))))
    };
    let parameters =
        plan[member].pack().iter().flat_map(|pack| &pack.parameters).map(parameter).collect::<Result<_, Vec<_>>>()?;
    let (setting, role) = (setting(build, member), role(build, member));
    Ok(tree(build, member, Part::Interface)?.map(|tree| RecursiveMember { setting, parameters, tree, role }))
}

pub fn interfaces(build: &Build, unit: UnitId, imports: &dyn Imports) -> Staged<Vec<Interface>> {
    let planned = &build.plan()[unit];
    if planned.pack().is_some() {
        let (mut members, mut errors) = (Vec::new(), Vec::new());
        for &member in &planned.members {
            match recursive_member(build, member) {
                Ok(member) => members.extend(member),
                Err(found) => errors.extend(found),
            }
        }
        return if errors.is_empty() { stages::check_recursive_interfaces(&members, imports) } else { Err(errors) };
    }
    let (interface, warnings) = match tree(build, unit, Part::Interface)? {
        Some(tree) if is_declared(planned) => setting(build, unit).check_parameter(&tree, imports)?,
        Some(tree) => setting(build, unit).check_interface(&tree, role(build, unit), imports)?,
        None => (Interface::namespace(planned.path, &named(build, &planned.members)), Vec::new()),
    };
    Ok((vec![interface], warnings))
}

pub fn check(build: &Build, unit: UnitId, imports: &dyn Imports) -> Staged<(Option<Interface>, Typed)> {
    let (plan, setting) = (build.plan(), setting(build, unit));
    let own = || imports.read(plan[unit].path, Query::Whole);
    if let Some(source) = tree(build, unit, Part::Implementation)? {
        return setting.check_implementation(&source, plan[unit].interface().and_then(|_| own()).as_deref(), imports);
    }
    if let Some(instance) = plan[unit].instance() {
        // An instance that nobody lists can fail only where one that is listed does.
        let place = |error| Some(Diagnostic { span: plan.listing(unit)?, ..error });
        let checked = setting.check_instance(&instance_shape(build, instance), imports);
        return checked.map_err(|errors| errors.into_iter().filter_map(place).collect());
    }
    let pack = plan[unit].pack().expect("any other unit with code is a pack");
    let mut inside = std::iter::once(&unit).chain(&pack.face).chain(&plan[unit].members);
    let span = inside.find_map(|&unit| plan[unit].file()).map_or_else(Span::default, Source::start);
    let shape = shape(build, unit, pack);
    match pack.is_recursive_member.then(own).flatten() {
        Some(declared) => {
            let result = if pack.parameters.is_empty() { None } else { tree(build, unit, Part::Interface)? };
            setting.check_recursive_folder(shape, (&declared, result.as_ref()), span, imports)
        }
        None => setting.check_pack(shape, tree(build, unit, Part::Interface)?.as_ref(), span, imports),
    }
}

fn lower(build: &Build, unit: UnitId, recorder: &Recorder) -> Staged<Product> {
    let typed = loop {
        // A typed tree is never stored, so one that is needed again is made again.
        let kept = locked(&build.units.typed).remove(&unit);
        match kept {
            Some(typed) => break typed,
            None => {
                locked(&build.units.lowered).insert(unit.target);
                drop(stage::repeat(build, Task { unit, stage: Stage::Check }));
            }
        }
    };
    let (compiled, warnings) =
        setting(build, unit).lower(&typed, build.options.profile, audience(build, unit), recorder)?;
    require_implementations(build, unit, &compiled.uses).map_err(|error| vec![error])?;
    // The IR holds offsets, which the source turns into lines.
    let source = build.plan()[unit].implementation().and_then(|source| build.fingerprint(source).ok());
    let object = Fingerprint::of(&(COMPILER_IDENTITY, "object", build.options.profile, &compiled.code.unit, source));
    locked(&build.units.code).insert(unit, Arc::new(compiled.code));
    let code = Some(Code { object, uses: compiled.uses, pack_use: compiled.pack_use });
    Ok((Product { artefact: Artefact::Summary(Arc::new(compiled.summary)), code }, warnings))
}

/// A module that has only an `.mli` may declare values under dune, but no code can use them.
fn require_implementations(build: &Build, user: UnitId, uses: &[UnitPath]) -> Result<(), Diagnostic> {
    let plan = build.plan();
    let mut used = uses.iter().filter_map(|&used| Some(&plan[plan.find(user.target, used)?]));
    let Some(used) = used.find(|used| !used.has_code()) else { return Ok(()) };
    let start = |unit: &Unit| unit.file().map_or_else(Span::default, Source::start);
    let message = format!("{} uses a value of {}, which has no implementation.", plan[user].path, used.path);
    Err(Diagnostic::error(start(&plan[user]), message).label(start(used), "only this interface exists"))
}

/// What lowering has left. A cross build keeps it, since the other platform may need it too.
pub fn take_code(build: &Build, unit: UnitId) -> Option<Arc<stages::Emittable>> {
    let mut code = locked(&build.units.code);
    if build.is_cross() { code.get(&unit).cloned() } else { code.remove(&unit) }
}

/// The bytes of a unit's object file.
pub fn object(build: &Build, unit: UnitId, platform: Platform) -> Result<Vec<u8>, Diagnostic> {
    let key = build.object_key(unit, platform);
    if let Some(bytes) = build.store.get(key, build.reach(unit)).next() {
        return Ok(bytes);
    }
    let code = loop {
        match take_code(build, unit) {
            Some(code) => break code,
            None => drop(stage::repeat(build, Task { unit, stage: Stage::Lower })),
        }
    };
    let emit = || stages::emit(&code, build.options.profile, platform, &build.units.routines);
    let bytes = build.timed(format!("Emit {}", build.plan()[unit].path), emit)?;
    if !build.files.is_disturbed() {
        build.store.put(key, &bytes);
    }
    Ok(bytes)
}

/// Adds to each "Unbound module" what only the plan knows: where the workspace does have a module of that name.
pub fn explain_unbound(build: &Build, task: Task, unbound: impl Iterator<Item = Name>, errors: &mut [Diagnostic]) {
    for name in unbound {
        for error in errors.iter_mut().filter(|error| unbound_module(error) == Some(name)) {
            error.notes.extend(build.plan().why_hidden(build.viewer(task), name, build.described.known_libraries()));
        }
    }
}
