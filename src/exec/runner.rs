//! Starts programs that were built for another platform.

use std::ffi::OsString;

use pannier_base::{Diagnostic, Platform};
use serde::Serialize;

use super::Spawn;

/// The words that go before a program and its arguments. The host's own programs need none.
#[derive(Clone, Default, Serialize)]
pub struct Runner(Vec<String>);

impl Runner {
    pub const VARIABLE: &str = "PANNIER_RUNNER";

    /// For the programs of a platform. `setting` gives the value of the variable.
    pub fn new(platform: Platform, setting: impl FnOnce() -> Option<OsString>) -> Result<Self, Diagnostic> {
        if platform == Platform::HOST {
            return Ok(Self::default());
        }
        let words: Vec<_> =
            setting().unwrap_or_default().to_string_lossy().split_whitespace().map(Into::into).collect();
        if words.is_empty() {
            let (triple, variable) = (platform.gnu_triple(), Self::VARIABLE);
            let processor = triple.split('-').next().unwrap_or_default();
            return Err(crate::error(format!("A program for {platform} needs a runner, and {variable} is not set."))
                .note(format!("Install qemu-user, and set {variable}=\"qemu-{processor} -L /usr/{triple}\".")));
        }
        Ok(Self(words))
    }

    pub fn wrap(&self, spawn: Spawn) -> Spawn {
        let [first, rest @ ..] = &self.0[..] else { return spawn };
        let arguments = rest.iter().map(Into::into).chain([spawn.program.into()]).chain(spawn.arguments).collect();
        // A relative path starts at the user's folder, and not at the program's.
        let program = first.contains('/').then(|| std::path::absolute(first).ok()).flatten();
        Spawn { program: program.unwrap_or_else(|| first.into()), arguments, ..spawn }
    }
}
