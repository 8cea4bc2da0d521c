//! What configure scripts ask a compiler about itself.

use std::path::Path;

use pannier_base::{Diagnostic, Name, Platform};

use super::Output;
use crate::report::Report;
use crate::workspace::dune::configuration;
use crate::workspace::toolchain;

#[derive(Clone, Copy)]
pub(super) enum Question {
    Where,
    Configuration,
    Entry(Name),
}

/// The entries whose value is the toolchain's folder.
const PLACES: [&str; 2] = ["standard_library_default", "standard_library"];

impl Question {
    pub fn answer(self, cache: &Path, platform: Platform) -> Output {
        match self.text(cache, platform) {
            Ok(text) => Output { text, reports: Vec::new() },
            Err(error) => Output { text: String::new(), reports: vec![Report::unplaced(&error)] },
        }
    }

    /// The folder is written only if the answer names it.
    fn text(self, cache: &Path, platform: Platform) -> Result<String, Diagnostic> {
        let folder = || {
            let place = toolchain::place_in(&std::path::absolute(cache).unwrap_or_else(|_| cache.into()));
            toolchain::install(&place).map(|()| place.display().to_string())
        };
        let entries = configuration(platform);
        match self {
            Self::Where => Ok(folder()? + "\n"),
            Self::Entry(name) if PLACES.contains(&name.as_str()) => Ok(folder()? + "\n"),
            Self::Entry(name) => {
                let unknown = || {
                    let error = crate::error(format!("The configuration has no entry {name}."));
                    error.suggest(&name, entries.iter().map(|entry| entry.0))
                };
                Ok(format!("{}\n", entries.iter().find(|entry| name == entry.0).ok_or_else(unknown)?.1))
            }
            Self::Configuration => {
                let (folder, (version, rest)) = (folder()?, entries.split_at(1));
                let places = PLACES.map(|name| (name, folder.clone()));
                Ok(version
                    .iter()
                    .chain(&places)
                    .chain(rest)
                    .map(|(name, value)| format!("{name}: {value}\n"))
                    .collect())
            }
        }
    }
}
