//! Links object files into an executable, through `cc` and the fastest linker present.

mod foreign;
mod linker;
mod program;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, io};

use pannier_base::{Diagnostic, Span};

pub use self::foreign::{C_FLAGS, carried_files};
pub use self::program::{program, provide_runtime};

/// One call of the linker.
pub struct Link<'a> {
    /// Where `cc` runs, and so where relative paths start.
    pub folder: &'a Path,
    /// The start-up object, the units' objects, foreign code and the runtime.
    pub inputs: Vec<PathBuf>,
    /// The user's `link-flags`.
    pub flags: Vec<OsString>,
    pub output: &'a Path,
}

impl Link<'_> {
    /// Replaces the output only once the new one is whole, so that a failure leaves the last good executable.
    pub fn run(&self) -> Result<(), Diagnostic> {
        let error = |message: String| Diagnostic::error(Span::default(), message);
        let name = self.output.file_name().unwrap_or_default().to_string_lossy();
        // The linker of a build that was killed may still be writing, so no two processes share a name.
        let temporary = format!(".{name}.{}.new", std::process::id());
        // A device such as `/dev/null` is written to, and not replaced.
        let is_device = self.folder.join(self.output).metadata().is_ok_and(|found| !found.is_file());
        let temporary =
            if is_device { std::env::temp_dir().join(temporary) } else { self.output.with_file_name(temporary) };
        let (output, written) = (self.folder.join(self.output), self.folder.join(&temporary));
        let done = Command::new("cc")
            .current_dir(self.folder)
            .args(linker::fastest())
            .arg("-o")
            .arg(&temporary)
            .args(&self.inputs)
            .args(&self.flags)
            .args(pannier_runtime::LINK_ARGUMENTS)
            .stdin(Stdio::null())
            .output()
            .map_err(|found| match found.kind() {
                io::ErrorKind::NotFound => error("Linking needs the program cc, which is not on the PATH.".to_owned())
                    .note("Install a C compiler, such as your system's package gcc or build-essential."),
                _ => error(format!("Cannot start cc: {found}.")),
            })?;
        if !done.status.success() {
            let _ = fs::remove_file(&written);
            let printed = String::from_utf8_lossy(&done.stderr);
            let failure = error(format!("Linking {name} failed.\n{}", printed.trim_end()));
            return Err(if printed.contains("undefined") {
                failure.note("An `external` names a function that nothing defines. Check its spelling, or add its code with c-sources, crates or link-flags.")
            } else {
                failure
            });
        }
        let placed = match is_device {
            true => fs::read(&written).and_then(|bytes| fs::write(&output, bytes)).and(fs::remove_file(&written)),
            false => fs::rename(&written, &output),
        };
        placed.map_err(|found| error(format!("Cannot write {}: {found}.", self.output.display())))
    }
}

/// Removes what killed links of this executable left beside it. The caller holds the folder's lock.
fn remove_unfinished(output: &Path) {
    let prefix = format!(".{}.", output.file_name().unwrap_or_default().display());
    let process_of = |name: &str| name.strip_prefix(&prefix)?.split_once(".new")?.0.parse::<u32>().ok();
    for entry in output.parent().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten() {
        if entry.file_name().to_str().and_then(process_of).is_some() {
            let _ = fs::remove_file(entry.path());
        }
    }
}
