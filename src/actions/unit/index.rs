//! The interfaces and typed indexes of a whole workspace, as an editor needs them. Indexes are kept in the local cache.

use std::cell::RefCell;
use std::sync::Arc;

use pannier_base::{Fingerprint, Name, SourcePath, UnitPath};
use pannier_typing::Interface;
use pannier_typing::index::{Index, Listening, Matchings, Question};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Stage, Task, Viewpoint, run};
use crate::actions::Build;
use crate::engine::trace::{decode, encode};
use crate::engine::{Failure, abandon, guarded};
use crate::files::Bytes;
use crate::plan::UnitId;
use crate::stages::Part;
use crate::workspace::{Content, Source};
use crate::{COMPILER_IDENTITY, embedded, packages};

/// An index and what was read to make it. It holds places in other files, which the fingerprints of items leave out,
/// so it depends on every byte of those interfaces.
#[derive(Serialize, Deserialize)]
struct Entry {
    names: Vec<(Name, Option<UnitPath>)>,
    interfaces: Vec<(UnitPath, Fingerprint)>,
    index: Index,
}

/// The interfaces of one build, with two differences. A unit that has an error has as much of an interface as can be
/// made. And every place is up to date, whereas a build keeps an interface when what it includes has only moved.
pub struct Shelf<'a> {
    pub build: &'a Build,
    known: RefCell<FxHashMap<UnitId, Option<Arc<Interface>>>>,
}

fn hash(interface: Option<&Arc<Interface>>) -> Fingerprint {
    interface.map_or(Fingerprint::ABSENT, |it| Fingerprint::of_bytes(it.to_bytes()))
}

impl<'a> Shelf<'a> {
    pub fn new(build: &'a Build) -> Self {
        Self { build, known: RefCell::default() }
    }

    pub fn interface(&self, unit: UnitId) -> Option<Arc<Interface>> {
        if let Some(known) = self.known.borrow().get(&unit) {
            return known.clone();
        }
        let built = guarded(String::new, || Ok(self.build.interface(unit))).ok();
        if self.build.is_cancelled() {
            abandon(Failure::REPORTED);
        }
        // A cycle of units ends here.
        self.known.borrow_mut().insert(unit, built.clone());
        if built.as_ref().is_some_and(|it| self.has_current_places(unit, it)) {
            return built;
        }
        let made = guarded(String::new, || Ok(pannier_base::deep(|| self.make_interface(unit))));
        let interface = made.ok().flatten().map(Arc::new).or(built);
        self.known.borrow_mut().insert(unit, interface.clone());
        interface
    }

    fn has_current_places(&self, unit: UnitId, interface: &Interface) -> bool {
        let planned = &self.build.plan()[unit];
        let own = planned.interface().or(planned.file()).map(|source| source.path);
        let is_fixed = |file: SourcePath| file.starts_with(embedded::PREFIX) || packages::is_sealed(file);
        own.is_some_and(is_fixed)
            || interface.places().all(|it| it.is_none() || Some(it.file) == own || is_fixed(it.file))
    }

    fn make_interface(&self, unit: UnitId) -> Option<Interface> {
        let (build, (task, position)) = (self.build, self.build.interface_task(unit));
        let planned = &build.plan()[unit];
        let viewpoint = Viewpoint::new(build, build.viewer(task), SourcePath::default(), Part::Interface);
        let imports = viewpoint.imports(Some(self));
        let is_declared = planned.interface().is_some_and(|source| source.declaration().is_some());
        let checked = match task.unit != unit || is_declared {
            true => run::interfaces(build, task.unit, &imports).ok().and_then(|it| it.0.into_iter().nth(position)),
            false => self.is_generated(unit).then(|| run::check(build, unit, &imports).ok()?.0.0).flatten(),
        };
        // No one source says what a functor or a recursive pack is.
        if checked.is_some()
            || is_declared
            || planned.pack().is_some_and(|it| it.recursive || !it.parameters.is_empty())
        {
            return checked;
        }
        let part = if planned.interface().is_some() { Part::Interface } else { Part::Implementation };
        Interface::from_bytes(self.index(unit, part)?.1.interface?)
    }

    fn is_generated(&self, unit: UnitId) -> bool {
        let planned = &self.build.plan()[unit];
        planned.has_code() && planned.implementation().is_none()
    }

    /// What the check of a unit that has no implementation of its own brings to light.
    pub fn matchings(&self, unit: UnitId) -> Option<Matchings> {
        self.is_generated(unit).then(|| {
            let viewpoint = Viewpoint::new(self.build, unit, SourcePath::default(), Part::Implementation);
            let imports = viewpoint.imports(Some(self));
            let listening = Listening::new(&imports);
            let _ = guarded(String::new, || Ok(run::check(self.build, unit, &listening).is_ok()));
            listening.finish()
        })
    }

    /// The text that a user sees of a source: that before any preprocessor.
    pub fn text(&self, source: &Source) -> Option<Bytes> {
        self.build.bytes(source.path, source.content.steps().last().unwrap_or(&Content::Disk)).ok()
    }

    /// The text of one of a unit's sources, and the index of its names.
    pub fn index(&self, unit: UnitId, part: Part) -> Option<(Bytes, Index)> {
        let (build, plan) = (self.build, self.build.plan());
        let source = plan[unit].source(part)?;
        let text = self.text(source)?;
        let hashes = (Fingerprint::of_bytes(&text), build.fingerprint(source).ok());
        let kind = (run::setting(build, unit), run::role(build, unit), plan[unit].interface().is_some());
        let key = Fingerprint::of(&(COMPILER_IDENTITY, "index", kind, source.path, part, hashes));
        let now = |path| hash(plan.find(unit.target, path).and_then(|read| self.interface(read)).as_ref());
        let holds = |entry: &Entry| {
            entry.names.iter().all(|&(name, before)| build.resolve(unit, name) == before)
                && entry.interfaces.iter().all(|&(path, before)| now(path) == before)
        };
        if let Some(entry) = build.store.local.get(key).and_then(|bytes| decode(&bytes)).filter(holds) {
            return Some((text, entry.index));
        }

        let viewpoint = Viewpoint::new(build, unit, source.path, part);
        let index = viewpoint.index(Some(self), &text, Question::Names);
        let interfaces = viewpoint.interfaces.borrow().iter().map(|(&path, it)| (path, hash(it.as_ref()))).collect();
        let entry = Entry { names: viewpoint.names.take().into_iter().collect(), interfaces, index };
        if !build.is_cancelled() && !build.files.is_disturbed() {
            build.store.local.put(key, &encode(&entry));
        }
        Some((text, entry.index))
    }
}

impl Build {
    /// Whether this build has checked one of a unit's sources, and found no error.
    pub fn has_passed(&self, unit: UnitId, part: Part) -> bool {
        let task =
            if part == Part::Interface { self.interface_task(unit).0 } else { Task { unit, stage: Stage::Check } };
        self.engine.finished(&task).is_some()
    }
}
