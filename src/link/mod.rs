//! Calls `cc` to link object files into an executable, with the fastest linker present.

mod embedded;
mod linker;

use std::ffi::OsString;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use pannier_base::{Diagnostic, Platform};

pub use self::embedded::EmbeddedObject;
use crate::exec::Spawn;
use crate::{error, files};

pub const C_COMPILER: &str = "cc";

/// One call of the linker.
pub struct Link<'a> {
    pub platform: Platform,
    /// The C compiler, with any first arguments.
    pub compiler: &'a [&'a str],
    /// Where it runs, and so where relative paths start.
    pub folder: &'a Path,
    /// The start-up object, the units' objects, the runtime and foreign code.
    pub inputs: Vec<PathBuf>,
    /// The user's.
    pub flags: Vec<OsString>,
    pub has_foreign_code: bool,
    pub output: &'a Path,
    /// An empty folder on the output's file system.
    pub scratch: &'a Path,
}

/// What has the C compiler and its tools for another platform.
fn package_for(platform: Platform) -> String {
    format!("your system's package gcc-{}", platform.gnu_triple().replace('_', "-"))
}

pub fn missing_tool(name: &str, purpose: &str) -> Diagnostic {
    let missing = error(format!("{purpose} needs the program {name}, which is not on the PATH."));
    match name {
        "cargo" => missing.note("Install Rust, and see that cargo is on the PATH."),
        _ if let Some(platform) = Platform::ALL.into_iter().find(|it| name.starts_with(&it.gnu_triple())) => {
            missing.note(format!("Install a C compiler for {platform}, such as {}.", package_for(platform)))
        }
        _ => missing.note("Install a C compiler, such as your system's package gcc or build-essential."),
    }
}

impl Link<'_> {
    /// Replaces the output only once the new one is whole, so that a failure leaves the last good executable. If there
    /// are flags, it gives the files that the linker read.
    pub fn run(&self) -> Result<Vec<String>, Diagnostic> {
        let (name, output) =
            (self.output.file_name().unwrap_or_default().to_string_lossy(), self.folder.join(self.output));
        let [list, rule, written] = ["inputs", "read.d", "program"].map(|name| self.scratch.join(name));
        // A device such as `/dev/null` is written to, and not replaced.
        let is_device = output.metadata().is_ok_and(|found| !found.is_file());
        files::write(&list, &response_file(&self.inputs), false)?;

        let mut spawn =
            Spawn::new(self.compiler[0], self.folder).with(&self.compiler[1..]).with(linker::fastest(self.platform));
        spawn = spawn.with(["-o".as_ref(), &*written]).with([[OsString::from("@"), list.into()].join("".as_ref())]);
        spawn = spawn.with(&self.flags).with(pannier_runtime::LINK_ARGUMENTS);
        if self.has_foreign_code || !self.flags.is_empty() {
            // C code may gather a table in a section that only its bounds refer to.
            spawn = spawn.with(["-Wl,-z,nostart-stop-gc"]);
        }
        if !self.flags.is_empty() {
            spawn = spawn.with(["-Xlinker".to_owned(), format!("--dependency-file={}", rule.display())]);
        }
        let ended = spawn.capture().map_err(|cause| match cause.kind() {
            std::io::ErrorKind::NotFound => missing_tool(self.compiler[0], "Linking"),
            _ => error(format!("Cannot start {}: {cause}.", self.compiler[0])),
        })?;
        if !ended.is_success() {
            let failure = error(format!("Linking {name} failed.\n{}", ended.complaint()));
            return Err(if failure.message.contains("undefined") {
                failure.note("An `external` names a function that nothing defines. Check its spelling, or add its code with c-sources, crates or link-flags.")
            } else {
                failure
            });
        }
        let placed = if is_device {
            fs::read(&written).and_then(|it| fs::write(&output, it))
        } else {
            fs::rename(&written, &output)
        };
        placed.map_err(files::unwritable(self.output))?;
        Ok(prerequisites(&fs::read_to_string(rule).unwrap_or_default()))
    }
}

/// The text of a file that stands for these arguments, of which a command line holds only so many.
fn response_file(paths: &[PathBuf]) -> Vec<u8> {
    let escaped = |&byte: &u8| {
        (byte.is_ascii_whitespace() || b"\\'\"".contains(&byte)).then_some(b'\\').into_iter().chain([byte])
    };
    paths.iter().flat_map(|path| path.as_os_str().as_bytes().iter().flat_map(escaped).chain([b'\n'])).collect()
}

/// The prerequisites in a dependency file of `make`'s syntax.
pub fn prerequisites(rule: &str) -> Vec<String> {
    let joined = rule.replace("\\\n", " ");
    let (_, list) = joined.lines().next().and_then(|line| line.split_once(": ")).unwrap_or_default();
    let unescape = |path: &str| path.replace('\0', " ").replace("\\#", "#").replace("$$", "$");
    list.replace("\\ ", "\0").split_whitespace().map(unescape).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn reads_continued_and_escaped_prerequisites() {
        let rule = "a\\ b.o: my\\ lib/a.c x$$.h \\\n  y\\#.h\n\nx$$.h:\n";
        assert_eq!(super::prerequisites(rule), ["my lib/a.c", "x$.h", "y#.h"]);
    }
}
