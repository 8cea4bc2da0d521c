//! Compiles a C file against pannier's `caml/*.h`.

use std::process::{Command, Stdio};
use std::{fs, io};

use pannier_base::{Diagnostic, Name};

use super::arguments::{Invocation, Mode};
use super::compiled::stem;
use crate::error;
use crate::link::C_FLAGS;

/// Gives the object's path. As with ocamlopt, it is in the current folder unless `-c -o` names it.
pub fn compile(invocation: &Invocation, source: Name) -> Result<Name, Diagnostic> {
    let beside = || Name::from(&format!("{}.o", stem(source.rsplit('/').next().unwrap_or_default())));
    let object = invocation.output.filter(|_| invocation.mode == Mode::Compile).unwrap_or_else(beside);
    let run = || -> io::Result<_> {
        let headers = tempfile::tempdir()?;
        fs::create_dir(headers.path().join("caml"))?;
        pannier_runtime::HEADERS.iter().try_for_each(|(path, text)| fs::write(headers.path().join(path), text))?;
        Command::new("cc")
            .args(C_FLAGS)
            .arg("-isystem")
            .arg(headers.path())
            .args(invocation.folders.iter().map(|folder| format!("-I{folder}")))
            .args(invocation.c_flags.iter().map(Name::as_str))
            .args(["-o", &object, "-c", &source])
            .stdin(Stdio::null())
            .output()
    };
    let done = run().map_err(|found| error(format!("Cannot run cc on {source}: {found}.")))?;
    if !done.status.success() {
        return Err(error(format!("Compiling {source} failed.\n{}", String::from_utf8_lossy(&done.stderr).trim_end())));
    }
    Ok(object)
}
