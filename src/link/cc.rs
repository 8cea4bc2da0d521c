//! Links through the C compiler, which knows where libraries are and takes any flag.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use pannier_base::{Diagnostic, Platform};

use super::{Link, Source};
use crate::exec::Spawn;
use crate::{error, files};

pub const C_COMPILER: &str = "cc";

/// Has `cc` link every program, with the linker that it names as `-fuse-ld=` does.
pub const CHOICE: &str = "PANNIER_LINKER";

/// What has the C compiler and its tools for another platform.
pub fn package_for(platform: Platform) -> String {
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
    /// `compiler` comes with any first arguments. If there are flags, it gives the files that the linker read.
    pub fn through(&self, compiler: &[&str]) -> Result<Vec<String>, Diagnostic> {
        let [list, rule] = ["inputs", "read.d"].map(|name| self.scratch.join(name));
        files::write(&list, &response_file(&self.input_files()?), false)?;
        let mut spawn = Spawn::new(compiler[0], self.folder).with(&compiler[1..]);
        spawn = spawn.with(self.fastest_linker().map(|name| format!("-fuse-ld={name}")));
        spawn = spawn.with(["-o".into(), self.draft().into(), [OsString::from("@"), list.into()].join("".as_ref())]);
        spawn = spawn.with(self.flags).with(pannier_runtime::LINK_ARGUMENTS);
        if self.inputs.iter().any(|it| !it.is_generated && matches!(it.source, Source::File(_)))
            || !self.flags.is_empty()
        {
            // C code may gather a table in a section that only its bounds refer to.
            spawn = spawn.with(["-Wl,-z,nostart-stop-gc"]);
        }
        if !self.flags.is_empty() {
            spawn = spawn.with(["-Xlinker".to_owned(), format!("--dependency-file={}", rule.display())]);
        }
        let ended = spawn.capture().map_err(|cause| match cause.kind() {
            std::io::ErrorKind::NotFound => missing_tool(compiler[0], "Linking"),
            _ => error(format!("Cannot start {}: {cause}.", compiler[0])),
        })?;
        if !ended.is_success() {
            let name = self.output.file_name().unwrap_or_default().display();
            let failure = error(format!("Linking {name} failed.\n{}", ended.complaint()));
            return Err(if failure.message.contains("undefined") {
                failure.note("An `external` names a function that nothing defines. Check its spelling, or add its code with c-sources, crates or link-flags.")
            } else {
                failure
            });
        }
        self.place_draft()?;
        Ok(prerequisites(&fs::read_to_string(rule).unwrap_or_default()))
    }

    fn input_files(&self) -> Result<Vec<PathBuf>, Diagnostic> {
        let files = self.inputs.iter().enumerate().map(|(index, input)| match &input.source {
            Source::File(path) => Ok(path.strip_prefix(self.folder).unwrap_or(path).to_owned()),
            Source::Bytes(bytes) => {
                let path = self.scratch.join(format!("{index}.o"));
                files::write(&path, bytes, false).map(|()| path)
            }
        });
        files.collect()
    }

    /// Gold is left out: it lacks `-z start-stop-gc`.
    fn fastest_linker(&self) -> Option<String> {
        let is_installed = |name: &&str| which::which(self.platform.tool(&format!("ld.{name}"))).is_ok();
        env::var(CHOICE).ok().or_else(|| ["lld", "mold"].into_iter().find(is_installed).map(str::to_owned))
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
