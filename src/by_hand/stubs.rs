//! Compiles a C file against pannier's `caml/*.h`.

use pannier_base::{Diagnostic, Name, Severity, Span};

use super::Command;
use super::arguments::{Invocation, Mode};
use super::compiled::stem;
use crate::actions::C_WARNING;
use crate::exec::Spawn;
use crate::workspace::C_FLAGS;
use crate::{error, files};

/// As with ocamlopt, it is in the current folder unless `-c -o` names it.
pub fn object_of(invocation: &Invocation, source: Name) -> Name {
    let beside = || Name::from(&format!("{}.o", stem(source.rsplit('/').next().unwrap_or_default())));
    invocation.output.filter(|_| invocation.mode == Mode::Compile).unwrap_or_else(beside)
}

/// Gives the object's path.
pub fn compile(command: &mut Command<'_>, source: Name) -> Result<Name, Diagnostic> {
    let (invocation, headers) =
        (command.invocation, tempfile::tempdir().map_err(files::unwritable(&std::env::temp_dir()))?);
    let (object, compiler) = (object_of(invocation, source), invocation.compiler(command.bundled.build.platform()));
    pannier_runtime::HEADERS
        .iter()
        .try_for_each(|(path, text)| files::write(&headers.path().join(path), text.as_bytes(), false))?;
    let spawn = Spawn::new(compiler[0], ".")
        .with(&compiler[1..])
        .with(C_FLAGS)
        .with(["-fPIC", "-isystem"])
        .with([headers.path()]);
    let spawn = spawn
        .with(invocation.folders.iter().map(|folder| format!("-I{folder}")))
        .with(invocation.c_flags.iter().map(Name::as_str));
    let ended = spawn.with(["-o", &object, "-c", &source]).capture();
    let ended = ended.map_err(|found| error(format!("Cannot run {} on {source}: {found}.", compiler[0])))?;
    if !ended.is_success() {
        return Err(error(format!("Compiling {source} failed.\n{}", ended.complaint())));
    }
    let severity = Severity::Alert { kind: C_WARNING.into(), fatal: false };
    let warning = || Diagnostic::new(severity, Span::default(), format!("In {source}:\n{}", ended.complaint()));
    command.warnings.extend((!ended.errors.is_empty()).then(warning));
    Ok(object)
}
