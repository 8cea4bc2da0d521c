//! `pannier inspect`: what the compiler made of a workspace, as text.

mod code;
mod expanded;
mod graph;
mod interface;
mod parameters;

use std::collections::BTreeMap;
use std::sync::Arc;

use pannier_base::{Diagnostic, Name, SourcePath};

pub use self::graph::GraphFormat;
use crate::actions::{Build, Goal, Observer};
use crate::engine::Failure;
use crate::error;
use crate::plan::{PackUnit, Plan, TargetId, UnitId};
use crate::session::{Outcome, Session};
use crate::stages::Part;
use crate::workspace::{Deferred, Namespace, Target, module_name};

/// What to show. A module is named by its dotted path, in which a library may be spelled as in the manifest,
/// and a file by its path from the workspace's root.
#[derive(Clone, Copy)]
pub enum View {
    Interface(Name),
    Parameters(Name),
    Conversion(Name),
    Graph(GraphFormat),
    Expanded(SourcePath),
    Calls(SourcePath),
    Ir { file: SourcePath, after: Option<Name> },
}

impl View {
    /// How far the workspace must be compiled.
    pub fn goal(self) -> Goal {
        match self {
            Self::Graph(_) | Self::Expanded(_) | Self::Interface(_) | Self::Parameters(_) => Goal::Types,
            Self::Conversion(_) | Self::Calls(_) | Self::Ir { .. } => Goal::Code,
        }
    }

    pub fn show(self, session: &mut Session, observer: Arc<dyn Observer>) -> (Option<String>, Outcome) {
        let (subject, here) = (session.request.subject.clone(), session.request.here);
        let (text, outcome) = session
            .look(observer, BTreeMap::new(), |build| self.text(build, &build.targets(&build.wants(&subject, here)?)));
        (text.filter(|_| outcome.is_success()), outcome)
    }

    fn text(self, build: &Build, targets: &[Deferred<Target>]) -> Result<String, Failure> {
        let (plan, needs_code) = (build.plan(), self.goal() == Goal::Code);
        let modules = |path: Name| {
            let target = called(build, targets, path.split('.').next().unwrap_or_default())?;
            build.compile(target, needs_code).and_then(|()| Ok(modules(plan, target, path)?))
        };
        let unit_of = |file| {
            let unknown = || error(format!("{file} is not the implementation of any module of this workspace."));
            build.unit_of(targets, file, Part::Implementation).ok_or_else(unknown)
        };
        match self {
            Self::Interface(path) => Ok(interface::show(build, &modules(path)?)),
            Self::Parameters(path) => parameters::show(build, &packs(plan, path, &modules(path)?)?),
            Self::Conversion(path) => Ok(code::conversion(build, &packs(plan, path, &modules(path)?)?)),
            Self::Graph(format) => Ok(graph::show(build, &build.plan_all(targets), format)),
            Self::Expanded(file) => {
                let part = if file.ends_with(".mli") { Part::Interface } else { Part::Implementation };
                let source = build.unit_of(targets, file, part).and_then(|unit| plan[unit].source(part));
                let unknown = || error(format!("{file} is not a source of any module of this workspace."));
                expanded::show(build, source.ok_or_else(unknown)?)
            }
            Self::Calls(file) => code::calls(build, unit_of(file)?),
            Self::Ir { file, after } => code::ir(build, unit_of(file)?, after),
        }
    }
}

/// The target that a module path starts with: one of the workspace's own, or any library that it has.
fn called(build: &Build, own: &[Deferred<Target>], name: &str) -> Result<TargetId, Failure> {
    let is_called = |target: &str| target == name || module_name(target).is_some_and(|module| module == name);
    let listed = build.workspace().into_iter().flat_map(|workspace| workspace.listed());
    match own.iter().chain(listed).find(|target| is_called(&target.label().name)) {
        Some(target) => build.planned(target),
        None => {
            let used = build.plan_all(own).into_iter().find(|&it| is_called(&build.plan()[it].target.name.text));
            used.ok_or_else(|| error(format!("There is no library {name}.")).into())
        }
    }
}

/// The module at a path, or the modules of a flat library.
fn modules(plan: &Plan, target: TargetId, path: Name) -> Result<Vec<UnitId>, Diagnostic> {
    let (target, names) = (&plan[target], path.split('.').skip(1));
    let is_flat = target.target.group().namespace == Namespace::Flat;
    let mut found = target.modules.clone();
    let mut candidates = if is_flat { &found } else { &plan[found[0]].members }.clone();
    for name in names {
        let member = candidates.iter().copied().find(|&member| plan[member].path.name() == name).ok_or_else(|| {
            error(format!("There is no module {path}."))
                .suggest(name, candidates.iter().map(|&member| plan[member].path.name()))
        })?;
        (found, candidates) = (vec![member], plan[member].members.clone());
    }
    Ok(found)
}

/// The packs with parameters or recursion at a path, or inside it.
fn packs(plan: &Plan, path: Name, roots: &[UnitId]) -> Result<Vec<UnitId>, Diagnostic> {
    let is_instantiated = |unit: UnitId| plan[unit].pack().is_some_and(PackUnit::is_instantiated);
    let is_inside = |unit: UnitId| plan.ancestors(unit).any(|ancestor| roots.contains(&ancestor));
    let packs: Vec<_> = roots
        .iter()
        .take(1)
        .flat_map(|root| plan.units(root.target))
        .filter(|&unit| is_instantiated(unit) && is_inside(unit))
        .collect();
    if packs.is_empty() {
        return Err(error(format!("{path} has no parameters, and is not recursive.")).note("Name a functor pack."));
    }
    Ok(packs)
}
