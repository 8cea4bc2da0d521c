//! `pannier pack`: compiles a library in both profiles, and archives it with the libraries that it needs.

use std::collections::BTreeMap;
use std::sync::Arc;

use pannier_middle::Profile;

use crate::actions::{Build, Observer};
use crate::engine::Failure;
use crate::plan::TargetId;
use crate::session::{Outcome, Request, Session};
use crate::store::{Entries, Local};
use crate::workspace::{Origin, Target, archive};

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
        let mut libraries = plan.closure(roots);
        libraries.retain(|&library| plan[library].target.origin != Origin::Bundled);
        let entries = build.entries(&libraries.iter().flat_map(|&library| plan.units(library)).collect::<Vec<_>>());
        Ok((libraries, entries))
    };
    // The session keeps its description, so both profiles compile the very same targets.
    let mut session = Session::new(request, cache);
    let (dev, outcome) = session.look(observer.clone(), BTreeMap::new(), compile);
    let Some((_, mut compiled)) = dev else { return (None, outcome) };
    session.request.options.profile = Profile::Release;
    session.look(observer, BTreeMap::new(), |build| {
        let (libraries, entries) = compile(build)?;
        compiled.extend(entries);
        let with_files = |&library: &TargetId| {
            let mut library = Target::clone(&build.plan()[library].target);
            library.foreign.carried = Some(Arc::new(build.carried_files(&library)?));
            Ok(library)
        };
        let libraries = libraries.iter().map(with_files).collect::<Result<Vec<_>, Failure>>()?;
        archive::write(|source| build.text(source), build.workspace().and_then(|it| it.version), &libraries, &compiled)
    })
}
