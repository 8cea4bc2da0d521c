//! The folder of a workspace's object files. They are copies, so that trimming the cache cannot disturb a link.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use pannier_base::{Diagnostic, Fingerprint, Name, UnitPath};
use rustc_hash::FxHashMap;

use crate::files::Stamp;
use crate::locked;

/// For each file that a build made, the hash of what it was made from and its metadata just after.
pub type Made = FxHashMap<Name, (Fingerprint, Stamp)>;

#[derive(Default)]
pub struct Objects {
    /// Absent if the objects are wanted only in the cache.
    folder: Option<PathBuf>,
    made: Mutex<Made>,
}

impl Objects {
    pub fn new(folder: &Path, made: Made) -> Self {
        Self { folder: Some(folder.to_owned()), made: Mutex::new(made) }
    }

    /// The name of a unit's object file.
    pub fn name(unit: UnitPath) -> Name {
        Name::from(&format!("{}.o", unit.as_str().replace(':', ".")))
    }

    pub fn path(&self, name: Name) -> PathBuf {
        self.folder.clone().unwrap_or_default().join(name.as_str())
    }

    /// Sees that the file `name` holds the bytes that belong to `key`.
    pub fn provide<B: AsRef<[u8]>>(
        &self,
        name: Name,
        key: Fingerprint,
        bytes: impl FnOnce() -> Result<B, Diagnostic>,
    ) -> Result<(), Diagnostic> {
        if self.folder.is_none() {
            return bytes().map(drop);
        }
        self.make(name, key, |path| {
            fs::write(path, bytes()?)
                .map_err(|error| crate::error(format!("Cannot write {}: {error}.", path.display())))
        })
    }

    /// Calls `write`, unless the file was made from `key` and has not been touched since.
    pub fn make(
        &self,
        name: Name,
        key: Fingerprint,
        write: impl FnOnce(&Path) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let (path, last) = (self.path(name), locked(&self.made).get(&name).copied());
        if last.is_some_and(|(last_key, stamp)| last_key == key && Stamp::of(&path) == Some(stamp)) {
            return Ok(());
        }
        write(&path)?;
        locked(&self.made).extend(Stamp::of(&path).map(|stamp| (name, (key, stamp))));
        Ok(())
    }

    pub fn into_made(self) -> Made {
        std::mem::take(&mut locked(&self.made))
    }
}
