//! What the actions of a package get: a short list of variables, no network, and one folder to write in.

use std::path::{Path, PathBuf};

use pannier_base::Diagnostic;
use tempfile::TempDir;

use super::Build;
use crate::exec::{Confinement, Environment};
use crate::packages;
use crate::workspace::Rule;

pub struct Confined {
    pub confinement: Confinement,
    pub environment: Environment,
    _scratch: TempDir,
}

impl Build {
    fn confined_to(&self, writable: Vec<PathBuf>) -> Result<Confined, Diagnostic> {
        let (scratch, environment) =
            (self.folder.scratch()?, packages::environment(&self.files, self.store.local.folder())?);
        let confinement = Confinement { scratch: scratch.path().to_owned(), writable };
        Ok(Confined { confinement, environment, _scratch: scratch })
    }

    /// If a rule is a package's, it may write only that package's part of `tree` and the folders of its outputs.
    pub(super) fn confine(&self, rule: &Rule, tree: &Path) -> Result<Option<Confined>, Diagnostic> {
        let Some(home) = packages::home(rule.surroundings.folder) else { return Ok(None) };
        let folders = rule.outputs.iter().map(|output| output.path.parent()).chain([home]);
        self.confined_to(folders.map(|folder| tree.join(folder.confined())).collect()).map(Some)
    }
}
