//! Which targets a command is about.

use pannier_base::{Diagnostic, Name};
use serde::Serialize;

use super::{Origin, Target, TargetKind, Toolchain, Workspace, load};
use crate::error;
use crate::files::Files;

#[derive(Clone, Debug, Serialize)]
pub enum Subject {
    /// The workspace's own libraries and executables.
    Default,
    /// Its tests too.
    Everything,
    /// The targets of this name.
    Named(Name),
    /// One program: the named one, or the only executable.
    Program(Option<Name>),
    Library(Name),
    /// The named tests, or all of them.
    Tests(Vec<Name>),
    /// A source that needs no manifest.
    File(Name),
}

impl Subject {
    pub(crate) fn load(&self, files: &Files, toolchain: &dyn Toolchain) -> Result<Workspace, Diagnostic> {
        let workspace = match self {
            Self::File(path) => load::lone_file(files, *path)?,
            _ => load::load(files, toolchain, self)?,
        };
        if let Self::Tests(names) = self {
            let tests: Vec<_> =
                workspace.parts().flat_map(|part| &part.targets).filter(|it| it.trial().is_some()).collect();
            names.iter().try_for_each(|&name| named(name, "test", tests.clone()).map(drop))?;
        }
        Ok(workspace)
    }

    pub fn select<'a>(&self, workspace: &'a Workspace) -> Result<Vec<&'a Target>, Diagnostic> {
        let all = workspace.targets.iter();
        let own = all.clone().filter(|target| target.origin == Origin::Own);
        match *self {
            Self::Default => Ok(own.filter(|target| target.trial().is_none()).collect()),
            Self::Everything | Self::File(_) => Ok(own.collect()),
            Self::Named(name) => named(name, "target", all.collect()),
            Self::Library(name) => named(name, "library", all.filter(|target| target.is_library()).collect()),
            Self::Tests(ref names) => {
                let is_named = |test: &Target| names.is_empty() || names.contains(&test.name.text);
                Ok(own.filter(|target| target.trial().is_some() && is_named(target)).collect())
            }
            Self::Program(Some(name)) => named(name, "executable", own.filter(|target| !target.is_library()).collect()),
            Self::Program(None) => {
                let executables: Vec<_> =
                    own.filter(|target| matches!(target.kind, TargetKind::Executable { .. })).collect();
                match executables.len() {
                    1 => Ok(executables),
                    0 => Err(error("This workspace has no executable.").note("Add [executable.NAME] to its manifest.")),
                    _ => Err(error("This workspace has several executables.")
                        .note(format!("Name one of {}.", listed(&executables)))),
                }
            }
        }
    }
}

fn named<'a>(name: Name, what: &str, candidates: Vec<&'a Target>) -> Result<Vec<&'a Target>, Diagnostic> {
    let found: Vec<_> = candidates.iter().copied().filter(|target| target.name.text == name).collect();
    if !found.is_empty() {
        return Ok(found);
    }
    let unknown = error(format!("There is no {what} called {name}."))
        .suggest(&name, candidates.iter().map(|target| target.name.text));
    let offered: Vec<_> = candidates.into_iter().filter(|target| target.origin != Origin::Bundled).collect();
    Err(if offered.is_empty() { unknown } else { unknown.note(format!("This workspace has {}.", listed(&offered))) })
}

fn listed(targets: &[&Target]) -> String {
    targets.iter().map(|target| target.name.text.as_str()).collect::<Vec<_>>().join(", ")
}
