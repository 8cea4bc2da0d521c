//! The variables that a process sees.

use std::collections::BTreeMap;
use std::env;
use std::ffi::{OsStr, OsString};
use std::process::Command;

use serde::Serialize;

use crate::files::Files;

/// The settings of the remote cache start with this. They hold its credentials, so no child gets any.
const REMOTE_PREFIX: &str = "PANNIER_REMOTE_";

/// What every shared action sees.
const FIXED: &[&str] = &["PATH", "LD_LIBRARY_PATH", "LANG", "LC_ALL", "TZ"];

#[derive(Clone, Serialize)]
pub struct Environment {
    inherits: bool,
    pub variables: BTreeMap<OsString, OsString>,
}

impl Environment {
    /// pannier's own, for an action whose result stays in the workspace.
    pub fn inherited() -> Self {
        Self { inherits: true, variables: BTreeMap::new() }
    }

    /// For an action whose result is shared: a few usual variables and these, all of which belong in its key.
    pub fn shared<'a>(files: &Files, declared: impl IntoIterator<Item = &'a str>) -> Self {
        let names = FIXED.iter().copied().chain(declared).filter(|name| !name.starts_with(REMOTE_PREFIX));
        let variables = names.filter_map(|name| Some((name.into(), files.variable(name.into())?))).collect();
        Self { inherits: false, variables }
    }

    pub fn set(&mut self, name: impl AsRef<OsStr>, value: impl AsRef<OsStr>) {
        self.variables.insert(name.as_ref().to_owned(), value.as_ref().to_owned());
    }

    pub fn get(&self, name: &str) -> Option<OsString> {
        self.variables.get(OsStr::new(name)).cloned().or_else(|| env::var_os(name).filter(|_| self.inherits))
    }

    pub(super) fn apply(&self, command: &mut Command) {
        let is_passed = |name: &OsStr| self.inherits && !name.as_encoded_bytes().starts_with(REMOTE_PREFIX.as_bytes());
        command.env_clear().envs(env::vars_os().filter(|(name, _)| is_passed(name))).envs(&self.variables);
    }
}
