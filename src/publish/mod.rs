//! A library's releases. `pannier pack` compiles it in both profiles, and archives it with the libraries that it needs.
//! Of the packages that those need, the archive holds only the names.

pub mod diff;
mod flatten;
pub mod opam;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use pannier_middle::Profile;

use crate::actions::{Build, Observer};
use crate::engine::Failure;
use crate::packages;
use crate::plan::TargetId;
use crate::session::{Outcome, Request, Session};
use crate::store::{Entries, Local};
use crate::workspace::archive::{self, Needs};
use crate::workspace::{Origin, Target};

/// The bytes of the archive of the request's library.
pub fn archive(request: Request, cache: Arc<Local>, observer: Arc<dyn Observer>) -> (Option<Vec<u8>>, Outcome) {
    let (subject, here) = (request.subject.clone(), request.here);
    let compile = |build: &Build| -> Result<(Vec<TargetId>, Entries), Failure> {
        let roots = build
            .targets(&build.wants(&subject, here)?)
            .iter()
            .map(|it| build.planned(it))
            .collect::<Result<Vec<_>, _>>()?;
        roots.iter().try_for_each(|&library| build.compile(library, true))?;
        let plan = build.plan();
        let mut libraries = plan.closure(roots.iter().copied());
        libraries.retain(|&library| plan[library].target.origin != Origin::Bundled);
        libraries.retain(|&library| package_of(&plan[library].target).is_none());
        let mut units = build.reached_from(roots.iter().flat_map(|&root| plan.units(root)));
        units.retain(|unit| libraries.contains(&unit.target));
        libraries.retain(|&library| !plan.is_instance(library));
        Ok((libraries, build.entries(&units)))
    };
    // The session keeps its description, so both profiles compile the very same targets.
    let mut session = Session::new(request, cache);
    let (dev, outcome) = session.look(observer.clone(), BTreeMap::new(), compile);
    let Some((_, mut compiled)) = dev else { return (None, outcome) };
    session.request.options.profile = Profile::Release;
    session.look(observer, BTreeMap::new(), |build| {
        let (libraries, entries) = compile(build)?;
        compiled.extend(entries);
        let needs = needs(build, &libraries);
        let with_files = |&library: &TargetId| {
            let mut library = Target::clone(&build.plan()[library].target);
            library.foreign.carried = Some(Arc::new(build.carried_files(&library)?));
            for used in &mut library.libraries {
                let known = used.target.as_ref().and_then(|it| it.known()).filter(|it| package_of(it).is_some());
                used.name.text = known.and_then(|it| build.workspace()?.public_name(it)).unwrap_or(used.name.text);
            }
            Ok(library)
        };
        let libraries = libraries.iter().map(with_files).collect::<Result<Vec<_>, Failure>>()?;
        archive::write(
            |source| build.input(source),
            build.workspace().and_then(|it| it.version),
            &libraries,
            &compiled,
            needs,
        )
    })
}

/// The package that a library is part of.
pub(crate) fn package_of(library: &Target) -> Option<&'static str> {
    packages::home(library.folder)?.file_name().split('.').next()
}

/// What the workspace asks of the packages that these libraries use, and its checks of the system.
fn needs(build: &Build, libraries: &[TargetId]) -> Needs {
    let (plan, mut needs) = (build.plan(), Needs::default());
    let Some((declared, lock)) = build.described.supply.given() else { return needs };
    let packages = |libraries: Vec<TargetId>| -> BTreeSet<_> {
        libraries.into_iter().filter_map(|library| package_of(&plan[library].target)).collect()
    };
    let mut unnamed = packages(libraries.iter().flat_map(|&library| plan[library].libraries.iter().copied()).collect());
    let reached = packages(plan.closure(libraries.iter().copied()));
    let is_needed = |name: &str| reached.contains(name) || lock.packages.get(name).is_some_and(|it| it.release.check);
    for requirement in declared.request.depends.iter().filter(|it| it.names().into_iter().any(is_needed)) {
        unnamed.retain(|name| !requirement.names().contains(name));
        needs.depends.insert(requirement.formula.to_string());
    }
    needs.depends.extend(unnamed.iter().map(|name| format!("\"{name}\"")));
    let pins = declared.request.pins.iter().filter(|(name, _)| is_needed(name));
    needs.pins = pins.map(|(name, pin)| (name.clone(), pin.source.clone())).collect();
    needs
}
