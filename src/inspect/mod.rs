//! `pannier inspect`: what the compiler made of a workspace, as text.

mod code;
mod graph;
mod interface;
mod parameters;

use pannier_base::{Diagnostic, Name};

pub use self::graph::GraphFormat;
use crate::engine::{Engine, Goal, Objects, Observer};
use crate::error;
use crate::files::Files;
use crate::plan::{Pack, Plan, UnitId};
use crate::session::{Memory, Outcome, Request, Session};
use crate::stages::{self, Stop};
use crate::store::Local;
use crate::workspace::{Namespace, Subject, Target, module_name};

/// What to show. A module is named by its dotted path, in which a library may be spelled as in the manifest,
/// and a file by its path from the workspace's root.
#[derive(Clone, Copy)]
pub enum View {
    Interface(Name),
    Parameters(Name),
    Conversion(Name),
    Graph(GraphFormat),
    Calls(Name),
    Ir { file: Name, after: Option<Name> },
}

impl View {
    /// How far the workspace must be compiled.
    pub fn goal(self) -> Goal {
        match self {
            Self::Graph(_) => Goal::Plan,
            Self::Interface(_) | Self::Parameters(_) => Goal::Types,
            Self::Conversion(_) | Self::Calls(_) | Self::Ir { .. } => Goal::Objects,
        }
    }

    /// Diagnostics go to `outcome`.
    pub fn show(
        self,
        request: &Request,
        cache: &Local,
        observer: &dyn Observer,
        outcome: &mut Outcome,
    ) -> Option<String> {
        let files = &Files::new(&request.root, &Vec::new());
        let whole = request.load(files, cache, observer, outcome)?;
        let (mut request, mut workspace) = (request.clone(), &whole);
        if let Self::Interface(path) | Self::Parameters(path) | Self::Conversion(path) = self {
            let first = path.split('.').next().unwrap_or_default();
            workspace = whole.part_with(|target| is_called(target, first));
            let target = workspace.targets.iter().find(|target| is_called(target, first));
            request.subject = Subject::Named(target.map_or(first.into(), |target| target.name.text));
        }
        if let Self::Calls(file) | Self::Ir { file, .. } = self {
            workspace = whole.part_with(|target| target.holds(file));
            // Which of the programs that share a folder holds the file is known only after scanning.
            if let [target] = workspace.targets.iter().filter(|target| target.holds(file)).collect::<Vec<_>>()[..] {
                request.subject = Subject::Named(target.name.text);
            }
        }
        let session = Session { request: &request, files, cache, objects: &Objects::default(), observer };
        session.compile(workspace, &mut Memory::default(), outcome, |engine| {
            match stages::guarded(|| self.text(engine)) {
                Ok(text) => text,
                Err(Stop::Abandoned) => Err(engine.diagnostics()),
                Err(Stop::Panicked(detail)) => Err(vec![error(format!("Internal error while inspecting: {detail}"))]),
            }
        })
    }

    fn text(self, engine: &Engine) -> Result<String, Vec<Diagnostic>> {
        let (plan, one) = (engine.plan, |error| vec![error]);
        match self {
            Self::Interface(path) => Ok(interface::show(engine, &modules(plan, path).map_err(one)?)),
            Self::Parameters(path) => parameters::show(engine, &packs(plan, path).map_err(one)?).map_err(one),
            Self::Conversion(path) => Ok(code::conversion(engine, &packs(plan, path).map_err(one)?)),
            Self::Graph(format) => Ok(graph::show(plan, engine.order, format)),
            Self::Calls(file) => code::calls(engine, unit_of(plan, file).map_err(one)?),
            Self::Ir { file, after } => code::ir(engine, unit_of(plan, file).map_err(one)?, after),
        }
    }
}

fn unit_of(plan: &Plan, file: Name) -> Result<UnitId, Diagnostic> {
    let found = plan.ids().find(|&unit| plan[unit].implementation().is_some_and(|source| source.path == file));
    found.ok_or_else(|| error(format!("{file} is not the implementation of any module of this workspace.")))
}

fn is_called(target: &Target, name: &str) -> bool {
    target.name.text == name || module_name(&target.name.text).is_some_and(|module| module == name)
}

/// The module at a path, or the modules of a flat library.
fn modules(plan: &Plan, path: Name) -> Result<Vec<UnitId>, Diagnostic> {
    let mut names = path.split('.');
    let first = names.next().unwrap_or_default();
    let Some(target) = plan.targets.iter().find(|planned| is_called(planned.target, first)) else {
        return Err(error(format!("There is no library {first}.")));
    };
    let is_flat = target.target.module.group.as_ref().is_some_and(|group| group.namespace == Namespace::Flat);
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
fn packs(plan: &Plan, path: Name) -> Result<Vec<UnitId>, Diagnostic> {
    let roots = modules(plan, path)?;
    let is_instantiated = |unit: UnitId| plan[unit].pack().is_some_and(Pack::is_instantiated);
    let is_inside = |unit: UnitId| plan.ancestors(unit).any(|ancestor| roots.contains(&ancestor));
    let packs: Vec<_> = plan.ids().filter(|&unit| is_instantiated(unit) && is_inside(unit)).collect();
    if packs.is_empty() {
        return Err(error(format!("{path} has no parameters, and is not recursive.")).note("Name a functor pack."));
    }
    Ok(packs)
}
