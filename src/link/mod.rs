//! Makes an executable of object files: in this process where the inputs allow, and otherwise through `cc`.

mod cc;
mod embedded;
mod own;

use std::fs;
use std::path::{Path, PathBuf};

use pannier_base::{Diagnostic, Fingerprint, Platform, UnitPath};
pub use pannier_link::{Input, Source};
use pannier_middle::Profile;

pub use self::cc::{C_COMPILER, CHOICE, missing_tool, prerequisites};
pub use self::embedded::EmbeddedObject;
use crate::{error, files};

/// One link. It replaces the output only once the new one is whole, so a failure leaves the last good executable, and
/// a program that is running keeps its file.
pub struct Link<'a> {
    pub platform: Platform,
    /// Where the relative paths of the flags and the output start.
    pub folder: &'a Path,
    /// The start-up object, the units' objects, the runtime and foreign code.
    pub inputs: Vec<Input<'a>>,
    /// The user's.
    pub flags: &'a [&'a str],
    pub output: &'a Path,
    /// An empty folder on the output's file system.
    pub scratch: &'a Path,
}

/// The object that defines `main`, for a program that initialises these units in order.
pub fn startup(units: &[UnitPath], platform: Platform, profile: Profile) -> Result<Vec<u8>, Diagnostic> {
    pannier_codegen::startup(units, platform, profile)
        .map_err(|cause| error(format!("Cannot make the start-up code: {cause}.")))
}

/// Generated code that is in no file.
pub fn in_memory<'a>(name: &'a str, bytes: &'a [u8]) -> Input<'a> {
    Input { name, identity: Fingerprint::of_bytes(bytes), source: Source::Bytes(bytes), is_generated: true }
}

impl Link<'_> {
    fn draft(&self) -> PathBuf {
        self.scratch.join("program")
    }

    fn place_draft(&self) -> Result<(), Diagnostic> {
        let output = self.folder.join(self.output);
        // A device such as `/dev/null` is written to, and not replaced.
        let placed = if output.metadata().is_ok_and(|found| !found.is_file()) {
            fs::read(self.draft()).and_then(|bytes| fs::write(&output, bytes))
        } else {
            files::exchange(&self.draft(), &output)
        };
        placed.map_err(files::unwritable(self.output))
    }
}
