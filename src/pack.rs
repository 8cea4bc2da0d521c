//! `pannier pack`: compiles a library in both profiles, and archives it with the libraries that it needs.

use pannier_middle::Profile;

use crate::engine::{Engine, Objects, Observer};
use crate::files::Files;
use crate::link;
use crate::session::{Memory, Outcome, Request, Session};
use crate::store::{Entries, Local};
use crate::workspace::{Origin, archive};

/// The bytes of the archive of the request's library. Diagnostics go to `outcome`.
pub fn archive(request: &Request, cache: &Local, observer: &dyn Observer, outcome: &mut Outcome) -> Option<Vec<u8>> {
    let files = &Files::new(&request.root, &Vec::new());
    let workspace = request.load(files, cache, observer, outcome)?;
    let (objects, mut memory) = (&Objects::default(), Memory::default());

    let dev = &Request { profile: Profile::Dev, ..request.clone() };
    let session = Session { request: dev, files, cache, objects, observer };
    let mut compiled = session.compile(&workspace, &mut memory, outcome, |engine| Ok(entries(engine)))?;

    // The second profile repeats the warnings of the first.
    outcome.reports.clear();
    memory.outlines.clear();
    let release = &Request { profile: Profile::Release, ..request.clone() };
    Session { request: release, ..session }.compile(&workspace, &mut memory, outcome, |engine| {
        compiled.extend(entries(engine));
        let targets = engine.plan.targets.iter().map(|planned| planned.target);
        let mut libraries: Vec<_> = targets.filter(|target| target.origin != Origin::Bundled).cloned().collect();
        for library in &mut libraries {
            library.foreign.carried = link::carried_files(files, library).map_err(|error| vec![error])?;
        }
        archive::write(files, workspace.version, &libraries, &compiled).map_err(|error| vec![error])
    })
}

fn entries(engine: &Engine) -> Entries {
    let units = engine.plan.ids().filter(|&unit| engine.plan.origin(unit) != Origin::Bundled);
    units.flat_map(|unit| engine.entries(unit)).collect()
}
