//! What each stage of each kind of unit is keyed by, and what it does.

use std::sync::Arc;

use pannier_base::{Diagnostic, Fingerprint, Name, Span, UnitPath};
use pannier_middle::Audience;
use pannier_typing::{Imports, Interface, Query, Role, unbound_module};

use super::reads::Recorder;
use super::settle::{self, Artefact, Product};
use super::trace::{self, Code, Outline};
use super::{Engine, Goal, Stage, Task};
use crate::files::Source;
use crate::plan::{Form, Pack, Unit, UnitId};
use crate::stages::{self, PackMembers, Part, Setting, Staged, Tree, Typed};
use crate::workspace::{Namespace, Origin, bundled};
use crate::{COMPILER_IDENTITY, locked};

/// The hash of all that a stage depends on but its reads, and the hash of its sources alone.
pub fn key(engine: &Engine, task: Task) -> Result<(Fingerprint, Fingerprint), Diagnostic> {
    let (plan, Task { unit, stage }) = (engine.plan, task);
    if stage == Stage::Lower {
        let check = engine.settled(Task { unit, stage: Stage::Check });
        return Ok((lowering_key(engine, unit, check), check.sources));
    }
    let sources: Vec<&Source> = match (stage, &plan[unit].form) {
        (Stage::Interface, Form::Pack(_)) => {
            plan[unit].members.iter().filter_map(|&member| plan[member].interface()).collect()
        }
        (Stage::Interface, _) => plan[unit].interface().into_iter().collect(),
        _ => plan[unit].implementation().into_iter().chain(plan[unit].interface()).collect(),
    };
    let hashes = sources.iter().map(|source| Ok((source.path, engine.files.fingerprint(source)?)));
    let sources = Fingerprint::of(&hashes.collect::<Result<Vec<_>, Diagnostic>>()?);
    let structure = match (stage, &plan[unit].form) {
        (Stage::Interface, Form::Pack(pack)) => {
            let roles: Vec<_> = plan[unit].members.iter().map(|&member| role(engine, member)).collect();
            trace::encode(&(shape(engine, unit, pack), roles))
        }
        (_, Form::Pack(pack)) => trace::encode(&(shape(engine, unit, pack), pack.is_recursive_member)),
        (_, Form::Namespace) => trace::encode(&named(engine, &plan[unit].members)),
        _ => trace::encode(&role(engine, unit)),
    };
    Ok((Fingerprint::of(&(COMPILER_IDENTITY, stage, setting(engine, unit), sources, structure)), sources))
}

/// Lowering inherits the reads of checking.
pub fn lowering_key(engine: &Engine, unit: UnitId, check: &Outline) -> Fingerprint {
    Fingerprint::of(&(Stage::Lower, check.key, check.reads, engine.profile, audience(engine, unit)))
}

pub fn run(engine: &Engine, task: Task, recorder: &Recorder) -> Staged<Product> {
    let (interfaces, warnings) = match task.stage {
        Stage::Interface => interfaces(engine, task.unit, recorder)?,
        Stage::Check => {
            let ((interface, typed), warnings) = check(engine, task.unit, recorder)?;
            if engine.goal == Goal::Objects {
                *locked(&engine.cell(task.unit).typed) = Some(typed);
            }
            (interface.into_iter().collect(), warnings)
        }
        Stage::Lower | Stage::Emit => return lower(engine, task.unit, recorder),
    };
    Ok((
        Product { artefact: Artefact::Interfaces(interfaces.into_iter().map(Arc::new).collect()), code: None },
        warnings,
    ))
}

pub fn setting(engine: &Engine, unit: UnitId) -> Setting {
    let (plan, target) = (engine.plan, engine.plan.target_of(unit));
    let mut flags = target.flags.clone();
    flags.no_stdlib |= plan.standard_library() == Some(unit);
    if target.target.origin == Origin::Bundled {
        flags.no_labels = bundled::ignores_labels(&plan[unit].path.name());
    }
    let namespace = target.target.module.group.as_ref().map(|group| group.namespace);
    let wrapped = plan[unit].packs.is_empty() && (namespace == Some(Namespace::Alias) || !target.target.is_library());
    let pack = plan[unit].parent.and_then(|parent| plan[parent].pack());
    let sealed = pack.is_some_and(|pack| pack.result.is_some() && pack.face.is_none());
    let lone_interfaces = target.target.module.group.as_ref().is_some_and(|group| group.lone_interfaces);
    Setting { path: plan[unit].path, packs: plan[unit].packs.clone(), flags, wrapped, sealed, lone_interfaces }
}

pub fn audience(engine: &Engine, unit: UnitId) -> Audience {
    match engine.plan.origin(unit) {
        Origin::Bundled => Audience::Bundled,
        _ if engine.plan.main(engine.plan[unit].target) == Some(unit) => Audience::Nobody,
        _ => Audience::Workspace,
    }
}

fn role(engine: &Engine, unit: UnitId) -> Role {
    let plan = engine.plan;
    match plan[unit].form {
        Form::Parameter { .. } => Role::Parameter,
        // An entry module has no implementation only when a lone `.mli` is checked.
        _ if plan[unit].has_code() || plan.main(plan[unit].target) == Some(unit) => Role::Implemented,
        _ => Role::Alone,
    }
}

fn named(engine: &Engine, members: &[UnitId]) -> Vec<(Name, UnitPath)> {
    let public = members.iter().map(|&member| &engine.plan[member]).filter(|member| !member.is_private);
    public.map(|member| (member.path.name(), member.path)).collect()
}

fn shape(engine: &Engine, unit: UnitId, pack: &Pack) -> PackMembers {
    let path = |unit: UnitId| engine.plan[unit].path;
    PackMembers {
        parameters: pack.parameters.iter().map(|parameter| parameter.map(path)).collect(),
        recursive: pack.recursive,
        members: named(engine, engine.order.members(unit)),
        instances: engine.order.instances(engine.plan, unit).into_iter().map(path).collect(),
        face: pack.face.map(path),
    }
}

fn tree(engine: &Engine, unit: UnitId, part: Part) -> Result<Option<Tree>, Vec<Diagnostic>> {
    engine.scanner.take_tree(engine.plan, unit, part).map_err(|error| vec![error])
}

fn interfaces(engine: &Engine, unit: UnitId, imports: &dyn Imports) -> Staged<Vec<Interface>> {
    let planned = &engine.plan[unit];
    if planned.pack().is_some() {
        let (mut members, mut errors) = (Vec::new(), Vec::new());
        for &member in &planned.members {
            match tree(engine, member, Part::Interface) {
                Ok(tree) => members.extend(tree.map(|tree| (setting(engine, member), tree, role(engine, member)))),
                Err(found) => errors.extend(found),
            }
        }
        return if errors.is_empty() { stages::check_recursive_interfaces(&members, imports) } else { Err(errors) };
    }
    let (interface, warnings) = match tree(engine, unit, Part::Interface)? {
        Some(tree) => setting(engine, unit).check_interface(&tree, role(engine, unit), imports)?,
        None => (Interface::namespace(planned.path, &named(engine, &planned.members)), Vec::new()),
    };
    Ok((vec![interface], warnings))
}

pub fn check(engine: &Engine, unit: UnitId, imports: &dyn Imports) -> Staged<(Option<Interface>, Typed)> {
    let (plan, setting) = (engine.plan, setting(engine, unit));
    let own = || imports.read(plan[unit].path, Query::Whole);
    if let Some(source) = tree(engine, unit, Part::Implementation)? {
        return setting.check_implementation(&source, plan[unit].interface().and_then(|_| own()).as_deref(), imports);
    }
    let pack = plan[unit].pack().expect("a unit with code has an implementation or is a pack");
    let mut inside = std::iter::once(&unit).chain(&pack.face).chain(&plan[unit].members);
    let span = inside.find_map(|&unit| plan[unit].file()).map_or_else(Span::default, Source::start);
    let shape = shape(engine, unit, pack);
    match pack.is_recursive_member.then(own).flatten() {
        Some(declared) => setting.check_recursive_folder(shape, &declared, span, imports),
        None => setting.check_pack(shape, tree(engine, unit, Part::Interface)?.as_ref(), span, imports),
    }
}

fn lower(engine: &Engine, unit: UnitId, recorder: &Recorder) -> Staged<Product> {
    let cell = engine.cell(unit);
    let typed = loop {
        // A typed tree is never stored, so one that is needed again is made again.
        let kept = locked(&cell.typed).take();
        match kept {
            Some(typed) => break typed,
            None => drop(settle::repeat(engine, Task { unit, stage: Stage::Check })),
        }
    };
    let (compiled, warnings) = setting(engine, unit).lower(&typed, engine.profile, audience(engine, unit), recorder)?;
    require_implementations(engine, unit, &compiled.uses).map_err(|error| vec![error])?;
    // The IR holds offsets, which the source turns into lines.
    let source = engine.plan[unit].implementation().and_then(|source| engine.files.fingerprint(source).ok());
    let object = Fingerprint::of(&(COMPILER_IDENTITY, Stage::Emit, engine.profile, &compiled.code.unit, source));
    *locked(&cell.code) = Some(compiled.code);
    let code = Some(Code { object, uses: compiled.uses, pack_use: compiled.pack_use });
    Ok((Product { artefact: Artefact::Summary(Arc::new(compiled.summary)), code }, warnings))
}

/// A module that has only an `.mli` may declare values under dune, but no code can use them.
fn require_implementations(engine: &Engine, user: UnitId, uses: &[UnitPath]) -> Result<(), Diagnostic> {
    let plan = engine.plan;
    let mut used = uses.iter().filter_map(|&used| Some(&plan[plan.find(used)?]));
    let Some(used) = used.find(|used| !used.has_code()) else { return Ok(()) };
    let start = |unit: &Unit| unit.file().map_or_else(Span::default, Source::start);
    let message = format!("{} uses a value of {}, which has no implementation.", plan[user].path, used.path);
    Err(Diagnostic::error(start(&plan[user]), message).label(start(used), "only this interface exists"))
}

/// The bytes of a unit's object file.
pub fn object(engine: &Engine, unit: UnitId, key: Fingerprint) -> Result<Vec<u8>, Diagnostic> {
    if let Some(bytes) = engine.store.get(key, engine.reach(unit)).next() {
        return Ok(bytes);
    }
    let code = loop {
        let kept = locked(&engine.cell(unit).code).take();
        match kept {
            Some(code) => break code,
            None => drop(settle::repeat(engine, Task { unit, stage: Stage::Lower })),
        }
    };
    let bytes = engine.timed(Task { unit, stage: Stage::Emit }, || stages::emit(&code, engine.profile))?;
    if !engine.files.is_disturbed() {
        engine.store.put(key, &bytes);
    }
    Ok(bytes)
}

/// Adds to each "Unbound module" what only the plan knows: where the workspace does have a module of that name.
pub fn explain_unbound(engine: &Engine, task: Task, unbound: impl Iterator<Item = Name>, errors: &mut [Diagnostic]) {
    for name in unbound {
        for error in errors.iter_mut().filter(|error| unbound_module(error) == Some(name)) {
            error.notes.extend(engine.plan.why_hidden(engine.viewer(task), name));
        }
    }
}
