//! What differs when programs are built for another platform than the host's.
//!
//! Types and the IR suit every platform, so only objects and links are made twice: for the target, and for the host if
//! the build itself runs them. The tree holds the target's programs. A rule that runs one gets a sandbox, in which the
//! host's program stands in its place.

use std::ffi::OsString;
use std::sync::Arc;

use pannier_base::{Diagnostic, Fingerprint, Platform, SourcePath};

use super::Build;
use super::link::Link;
use crate::engine::Failure;
use crate::exec::Runner;
use crate::workspace::{File, Maker, Rule, Use, Want};

/// A program that a rule runs, as it is built for the host.
pub struct Tool {
    /// In the tree.
    pub path: SourcePath,
    pub executable: SourcePath,
    pub identity: Fingerprint,
}

impl Build {
    /// What the programs that a command asks for are built for.
    pub fn platform(&self) -> Platform {
        self.options.platform()
    }

    pub(super) fn is_cross(&self) -> bool {
        self.platform() != Platform::HOST
    }

    /// Where a file goes that is no concern of the user's, and that holds code for a platform.
    pub(super) fn internal_for(&self, platform: Platform, name: &str) -> SourcePath {
        self.folder.internal(&format!("{}{name}", if platform == self.platform() { "" } else { "host/" }))
    }

    /// What the target's programs are started with.
    pub(super) fn runner(&self) -> Result<Runner, Diagnostic> {
        Runner::new(self.platform(), || self.files.variable(Runner::VARIABLE.into()))
    }

    /// The variables through which the programs that a rule runs learn of the target.
    pub(super) fn target_variables(&self) -> Vec<(OsString, OsString)> {
        self.options.target.map(|target| crate::packages::describing(target, &self.files)).unwrap_or_default()
    }

    /// The programs among a rule's inputs that it runs, or that it finds on its `PATH`, in a cross build.
    pub(super) fn tools_of(&self, rule: &Rule) -> Result<Vec<Tool>, Failure> {
        let (mut pending, mut programs) = (Vec::new(), Vec::new());
        pending.extend(rule.inputs.iter().filter(|_| self.is_cross()).cloned());
        let is_run = |path: SourcePath| {
            let is_named = |want: &Want| matches!(want, Want::Runnable(it) if *it == path);
            let is_searched = rule.surroundings.search.contains(&path.parent());
            rule.surroundings.tested != Some(path)
                && (is_searched || rule.recipe.may_run(path) || rule.inputs.iter().any(is_named))
        };
        let mut seen = Vec::new();
        while let Some(want) = pending.pop() {
            match want {
                Want::File(file) if is_run(file.path) => programs.extend(program(&file).map(|it| (file.path, it))),
                // One that fails says why when the inputs are made.
                Want::Group(group) if !seen.contains(&group) => {
                    pending.extend(group.get(self).iter().flat_map(|wants| wants.iter().cloned()));
                    seen.push(group);
                }
                _ => {}
            }
        }
        programs.sort_by_key(|(path, _)| *path);
        programs.dedup_by_key(|(path, _)| *path);
        let link = |(_, used): &(_, Use)| Ok(Link(self.planned(&self.resolve_use(used)?)?, Platform::HOST));
        let linked = self.need_all(programs.iter().map(link).collect::<Result<Vec<_>, Failure>>()?)?;
        let tools = programs.iter().zip(linked);
        Ok(tools.map(|(&(path, _), it)| Tool { path, executable: it.path, identity: it.identity }).collect())
    }
}

/// The program that a file is, or is a copy of.
fn program(file: &Arc<File>) -> Option<Use> {
    match &file.maker {
        Maker::Program(used) => Some(used.clone()),
        Maker::Copy { original, .. } => program(original),
        _ => None,
    }
}
