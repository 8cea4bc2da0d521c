//! Decides how much of a workspace's packages one build gets.
//!
//! Only a build can tell whether a dune project needs the packages that it declares, or those of its tests. So a build
//! starts with the least that it may need, and if it fails for lack of a library or a program, it starts again with more.

use std::sync::{Mutex, OnceLock};

use pannier_base::{Diagnostic, Name};
use pannier_packages::lock::{self, Lock};

use super::{Fetcher, Policy, prepare};
use crate::engine::Failure;
use crate::locked;
use crate::workspace::{Declared, Package};

/// Whether the packages that only tests need are there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tests {
    Without,
    IfLacking,
    With,
}

#[derive(Clone, Debug)]
pub struct Extent {
    pub tests: Tests,
    /// What an earlier try lacked, when it had no packages.
    pub because: Option<Diagnostic>,
}

pub struct Supply {
    pub policy: Policy,
    pub extent: Extent,
    /// What was declared, and the lock if it is in use.
    given: OnceLock<(Declared, Option<Lock>)>,
    /// The first error that more packages may cure.
    lacking: Mutex<Option<Diagnostic>>,
}

impl Supply {
    pub fn new(policy: Policy, extent: Extent) -> Self {
        Self { policy, extent, given: OnceLock::new(), lacking: Mutex::default() }
    }

    /// The packages that have sources, or nothing if the build does without the lock.
    pub fn provide(&self, fetcher: &Fetcher, declared: Declared) -> Result<Option<Vec<Package>>, Failure> {
        let has_lock = fetcher.files.root().join(lock::FILE).exists();
        let lock = (has_lock || declared.is_explicit || self.extent.because.is_some()).then(|| fetcher.lock(&declared));
        // It is observed once it is written, so that the next build has nothing to do.
        let _ = fetcher.files.contents(lock::FILE.into());
        let failure = |error| Failure::Errors(self.extent.because.iter().cloned().chain([error]).collect());
        let lock = lock.transpose().map_err(failure)?;
        let packages = lock.as_ref().map(|lock| fetcher.prepare(lock, &declared, self.extent.tests == Tests::With));
        self.given.get_or_init(|| (declared, lock));
        Ok(packages.transpose()?)
    }

    pub fn given(&self) -> Option<(&Declared, &Lock)> {
        self.given.get().and_then(|(declared, lock)| Some((declared, lock.as_ref()?)))
    }

    /// Takes note of an error about a library, a program or a package that is not there, and adds advice to it.
    pub fn lacks(&self, fetcher: &Fetcher, name: Name, error: Diagnostic) -> Diagnostic {
        let Some((declared, lock)) = self.given.get() else { return error };
        if lock.is_none() && (declared.fault.is_some() || !declared.request.wanted(&fetcher.machine).is_empty()) {
            self.note(&error);
            return error.note("The workspace's packages are not locked yet. `pannier fetch` gets them.");
        }
        let stem = name.split('.').next().unwrap_or_default();
        let index = fetcher.index_at_hand(&declared.repositories);
        let package =
            index.package_for(&name).filter(|_| lock.as_ref().is_none_or(|it| !it.packages.contains_key(stem)));
        let package = package.as_deref().unwrap_or(stem);
        let is_left_out = |package: &lock::Package| package.test && self.extent.tests != Tests::With;
        if self.extent.tests == Tests::IfLacking && lock.iter().flat_map(|it| it.packages.values()).any(is_left_out) {
            self.note(&error);
        }
        match lock.as_ref().and_then(|lock| lock.packages.get(package)) {
            Some(it) if is_left_out(it) => error.note(format!("The package {package} is a dependency of tests only.")),
            Some(it) if it.provided => {
                error.note(format!("pannier stands in for the package {package}, and lacks this."))
            }
            Some(it) if it.release.dune || it.pinned => error.note(format!("The package {package} does not have it.")),
            Some(_) => error
                .note(format!("pannier did not find it in the package {package}, which dune does not build."))
                .note(prepare::overlay_advice(package)),
            None if declared.request.own.contains(package) => error,
            None if index.releases(package).is_empty() => {
                error.note("If a package has it, add that with `pannier add PACKAGE`.")
            }
            None => error.note(format!("There is a package {package}. Add it with `pannier add {package}`.")),
        }
    }

    fn note(&self, error: &Diagnostic) {
        let mut first = locked(&self.lacking);
        *first = first.take().into_iter().chain([error.clone()]).min_by_key(|error| error.span);
    }

    /// What a build that has failed should start again with, if anything.
    pub fn wider(&self) -> Option<Extent> {
        let (because, has_lock) = (Some(locked(&self.lacking).clone()?), self.given().is_some());
        Some(Extent { tests: if has_lock { Tests::With } else { self.extent.tests }, because })
    }
}
