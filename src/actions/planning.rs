//! Adds targets to the plan, as a build comes to need them.

use std::collections::BTreeSet;
use std::sync::Arc;

use pannier_base::{Name, SourcePath};

use super::scan::Scan;
use super::{Build, all};
use crate::engine::{Action, Failure, Label};
use crate::flags::Flags;
use crate::plan::{TargetId, UnitId};
use crate::stages::Part;
use crate::workspace::{Deferred, Module, Target, Use, Want, Word, bundled, module_name};

/// Adds a target and its libraries to the plan.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Planned {
    target: Deferred<Target>,
    /// Of a program, the members that nothing names are planned too.
    is_whole: bool,
}

impl Action<Build> for Planned {
    type Output = TargetId;

    fn perform(&self, build: &Build) -> Result<TargetId, Failure> {
        let target = self.target.get(build)?;
        let standard = build.bundled()?.library(Word::implied(bundled::STANDARD));
        let uses = standard.iter().filter(|_| target.name.text != bundled::STANDARD).chain(&target.libraries);
        let libraries = uses.map(|used| Ok(Self { target: build.resolve_use(used)?, is_whole: false }));
        let libraries: Vec<_> = build.need_all(all(libraries.collect())?)?.into_iter().copied().collect();
        let reached = target.main().filter(|_| !self.is_whole).map(|main| reached(build, &target, main)).transpose()?;
        let unalias = |unit: UnitId, path: &[Name]| {
            pannier_typing::resolve_module(build.plan()[unit].path, path, &build.imports(unit))
        };
        Ok(build.plan().add(&target, &libraries, reached, &unalias)?)
    }

    fn label(&self, _: &Build) -> Option<Label> {
        Some(self.target.label().clone())
    }
}

/// The members of a program that its entry module names, directly or not.
fn reached(build: &Build, target: &Target, main: Name) -> Result<BTreeSet<Name>, Failure> {
    let (flags, group) = (Arc::new(Flags::parse(&target.flags)?), target.group());
    let member = |path: &Name| {
        let first = path.split('.').next().unwrap_or_default();
        let bare = group.prefix.and_then(|prefix| first.strip_prefix(prefix.as_str())?.split("__").nth(1));
        Some(Name::from(bare.unwrap_or(first))).filter(|name| group.members.contains_key(name))
    };
    let (mut reached, mut latest) =
        (BTreeSet::new(), Vec::from_iter(flags.opens.iter().filter_map(member).chain([main])));
    while !latest.is_empty() {
        latest.retain(|&name| reached.insert(name));
        let parts = latest.iter().filter_map(|name| group.members.get(name)).flat_map(Module::parts);
        let scans = parts.map(|(source, part)| Scan { source: source.clone(), part, flags: flags.clone() });
        let scanned = build.need_all(scans)?;
        latest = scanned.iter().flat_map(|scanned| &scanned.mentions).filter_map(|(path, _)| member(path)).collect();
    }
    Ok(reached)
}

impl Build {
    pub(super) fn resolve_use(&self, used: &Use) -> Result<Deferred<Target>, Failure> {
        used.target.clone().map_or_else(|| self.workspace().ok_or(Failure::REPORTED)?.resolve(used, self), Ok)
    }

    pub fn planned(&self, target: &Deferred<Target>) -> Result<TargetId, Failure> {
        self.need(&Planned { target: target.clone(), is_whole: false }).copied()
    }

    /// The targets that some wants come to. One that cannot be read is left out, and has said why.
    pub fn targets(&self, wants: &[Want]) -> Vec<Deferred<Target>> {
        let targets = |want: &Want| match want {
            Want::Target(target) | Want::Test(target) => vec![target.clone()],
            Want::Group(group) => group.get(self).map(|wants| self.targets(&wants)).unwrap_or_default(),
            _ => Vec::new(),
        };
        wants.iter().flat_map(targets).collect()
    }

    /// Plans what can be planned of these targets. Gives that, with its libraries, each after those that it uses.
    pub fn plan_all(&self, targets: &[Deferred<Target>]) -> Vec<TargetId> {
        self.plan_each(targets.iter().map(|target| Planned { target: target.clone(), is_whole: false }))
    }

    /// Likewise, with the members of a program that nothing names.
    pub fn plan_whole(&self, targets: &[Deferred<Target>]) -> Vec<TargetId> {
        let is_program = |target: &Deferred<Target>| target.get(self).is_ok_and(|it| !it.is_library());
        self.plan_each(targets.iter().map(|target| Planned { target: target.clone(), is_whole: is_program(target) }))
    }

    fn plan_each(&self, planned: impl Iterator<Item = Planned>) -> Vec<TargetId> {
        let planned: Vec<_> = planned.collect();
        self.plan().closure(self.engine.need_each(self, planned, super::EARLY).into_iter().flatten().copied())
    }

    /// The unit whose source is a file, in one of these targets or their libraries. It sees all its siblings.
    pub fn unit_of(&self, targets: &[Deferred<Target>], file: SourcePath, part: Part) -> Option<UnitId> {
        let (plan, name) = (self.plan(), module_name(file.stem_and_extension().0));
        let unit_in =
            |target| plan.units(target).find(|&unit| plan[unit].source(part).is_some_and(|it| it.path == file));
        let known: Vec<_> = targets.iter().filter_map(|target| Some((target, target.get(self).ok()?))).collect();
        let holds = |target: &Target| target.module.sources().iter().any(|source| source.path == file);
        let with_main = known.iter().find(|(_, it)| it.main().is_some() && it.main() == name && holds(it));
        match with_main.or_else(|| known.iter().find(|(_, it)| holds(it))) {
            Some((target, it)) => {
                unit_in(*self.need(&Planned { target: (*target).clone(), is_whole: !it.is_library() }).ok()?)
            }
            None => self.plan_all(targets).into_iter().find_map(unit_in),
        }
    }
}
