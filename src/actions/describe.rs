//! The actions that read the workspace: loading it, and working out what its description has deferred.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use pannier_base::{Diagnostic, Name, SourcePath};

use super::Build;
use super::file::Item;
use crate::engine::{Action, Failure, Label};
use crate::files::{Bytes, Files, Observations};
use crate::packages::{Fetcher, Supply};
use crate::plan::Plan;
use crate::workspace::bundled::Bundled;
use crate::workspace::dune::Settings;
use crate::workspace::{Declared, File, Loading, Outputs, Package, Source, Subject, Target, Thunk, Want, Workspace};

/// A workspace's description and its plan. They serve one build after another, for as long as what they were read from
/// stays the same, which the text of OCaml sources is no part of.
pub struct Described {
    pub files: Arc<Files>,
    pub(super) plan: Plan,
    bundled: OnceLock<Result<Arc<Bundled>, Diagnostic>>,
    workspace: OnceLock<Workspace>,
    settings: Settings,
    pub supply: Supply,
    /// It has read what a rule made, which only a build can tell to be still the same.
    rests_on_rules: AtomicBool,
}

impl Described {
    pub fn new(root: &Path, earlier: &Observations, settings: Settings, supply: Supply) -> Self {
        let (plan, bundled, workspace, rests_on_rules) = Default::default();
        Self { files: Arc::new(Files::new(root, earlier)), plan, bundled, workspace, settings, supply, rests_on_rules }
    }

    pub fn is_loaded(&self) -> bool {
        self.workspace.get().is_some()
    }

    pub(super) fn known_libraries(&self) -> impl Iterator<Item = &Arc<Target>> {
        self.workspace.get().into_iter().flat_map(Workspace::known_libraries)
    }

    pub fn is_current(&self) -> bool {
        !self.rests_on_rules.load(Ordering::Relaxed)
            && !self.files.is_disturbed()
            && Files::new(self.files.root(), &self.files.observations()).are_unchanged()
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Evaluate(Thunk);

impl Action<Build> for Evaluate {
    type Output = ();

    fn perform(&self, build: &Build) -> Result<(), Failure> {
        self.0.force(build)
    }

    fn label(&self, _: &Build) -> Option<Label> {
        Some(self.0.label().clone())
    }
}

impl Outputs for Build {
    fn evaluate(&self, thunk: &Thunk) -> Result<(), Failure> {
        self.need(&Evaluate(thunk.clone())).copied()
    }

    fn read(&self, file: &Arc<File>) -> Result<Bytes, Failure> {
        self.described.rests_on_rules.store(true, Ordering::Relaxed);
        self.text(&Source { path: file.path, content: crate::workspace::Content::Made(file.clone()) })
    }

    fn list(&self, folder: &Arc<File>) -> Result<Vec<SourcePath>, Failure> {
        self.described.rests_on_rules.store(true, Ordering::Relaxed);
        let file = |item: &Item| if let Item::File(path, _) = item { Some(*path) } else { None };
        Ok(self.make(folder)?.iter().filter_map(file).collect())
    }

    fn packages(&self, declared: Declared) -> Result<Option<Vec<Package>>, Failure> {
        self.described.supply.provide(&self.fetcher(), declared)
    }

    fn lacks(&self, name: Name, error: Diagnostic) -> Diagnostic {
        self.described.supply.lacks(&self.fetcher(), name, error)
    }
}

impl Build {
    pub fn bundled(&self) -> Result<&Arc<Bundled>, Diagnostic> {
        let read = || Bundled::read(&self.described.files).map(Arc::new);
        self.described.bundled.get_or_init(read).as_ref().map_err(Clone::clone)
    }

    pub fn fetcher(&self) -> Fetcher<'_> {
        let Described { files, supply, .. } = &*self.described;
        Fetcher::new(files, self.store.local.folder(), supply.policy, self.platform(), &*self.observer)
    }

    pub fn loading(&self) -> Result<Loading<'_>, Diagnostic> {
        let Described { files, settings, .. } = &*self.described;
        Ok(Loading { files, bundled: self.bundled()?, settings, outputs: self })
    }

    /// Reads the workspace, unless an earlier build has. Call it from the root.
    pub fn load(&self, subject: &Subject) -> Result<&Workspace, Failure> {
        let workspace = match self.workspace() {
            Some(workspace) => workspace,
            None => {
                let loaded = self.timed("Load".to_owned(), || Workspace::load(self.loading()?, subject))?;
                self.described.workspace.get_or_init(|| loaded)
            }
        };
        self.store.packs.get_or_init(|| workspace.compiled.clone());
        Ok(workspace)
    }

    /// What a command asks of the workspace.
    pub fn wants(&self, subject: &Subject, here: SourcePath) -> Result<Vec<Want>, Failure> {
        self.load(subject)?.wants(subject, here, self)
    }

    /// Absent while it is being read.
    pub fn workspace(&self) -> Option<&Workspace> {
        self.described.workspace.get()
    }
}
