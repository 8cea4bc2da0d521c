//! What a package's commands and actions see of the machine: a short list of variables, and pannier under the names of
//! OCaml's tools, which `configure` scripts ask for. So no secret reaches a package, and no other OCaml does.

use std::env;
use std::ffi::OsString;
use std::path::Path;

use super::Result;
use crate::exec::Environment;
use crate::files::{self, Files};
use crate::workspace::toolchain;
use crate::{Platform, TARGET_VARIABLE, error, store};

/// The variables that are passed on, beside those of every shared action. They say where C libraries are.
pub const VARIABLES: &[&str] = &[
    "CC",
    "CFLAGS",
    "CPPFLAGS",
    "LDFLAGS",
    "CPATH",
    "C_INCLUDE_PATH",
    "CPLUS_INCLUDE_PATH",
    "LIBRARY_PATH",
    "PKG_CONFIG",
    "PKG_CONFIG_PATH",
    "PKG_CONFIG_LIBDIR",
    "NIX_CFLAGS_COMPILE",
    "NIX_LDFLAGS",
];

/// Marks a copy of the compiler's folder that lacks nothing.
const WHOLE: &str = ".whole";

/// A confined pannier has a cache that lasts for one action, so it is not asked for the folder of the headers.
const COMPILER: &str = r#"[ "$*" = -where ] && exec echo "$PANNIER_WHERE"; exec "$PANNIER" opt "$@""#;

/// Each with its script. `$PANNIER` is this program.
const TOOLS: &[(&str, &str)] = &[
    (
        "ocaml",
        r#"case $1 in -v*) exec "$PANNIER" opt "$1" ;; esac; s=$1; shift; PANNIER_TARGET= exec "$PANNIER" run "$s" -- "$@""#,
    ),
    ("ocamlc", COMPILER),
    ("ocamlopt", COMPILER),
    ("ocamldep", r#"exec "$PANNIER" dep "$@""#),
    // Scripts look for these, and then leave them unused.
    ("ocamldoc", r#"echo "pannier has no ocamldoc." >&2; exit 2"#),
    ("ocamlmklib", r#"echo "pannier has no ocamlmklib." >&2; exit 2"#),
];

pub fn environment(files: &Files, cache: &Path) -> Result<Environment> {
    let cache = &std::path::absolute(cache).map_err(files::unwritable(cache))?;
    let headers = toolchain::place_in(cache);
    if !headers.join(WHOLE).exists() {
        toolchain::install(&headers).and_then(|()| files::write(&headers.join(WHOLE), b"", false))?;
    }
    let mut environment = Environment::shared(files, VARIABLES.iter().copied());
    put_on_path(TOOLS, &mut environment, cache)?;
    environment.set(
        "PANNIER",
        env::current_exe().map_err(|cause| error(format!("Cannot find pannier's own file: {cause}.")))?,
    );
    environment.set("PANNIER_WHERE", headers);
    Ok(environment)
}

/// Puts scripts, each with its name, in front of the `PATH`.
fn put_on_path(scripts: &[(&str, &str)], environment: &mut Environment, cache: &Path) -> Result<()> {
    let folder = cache.join(format!("tools/{}", store::hex(pannier_base::Fingerprint::of(&scripts))));
    for (name, script) in scripts.iter().filter(|(name, _)| !folder.join(name).exists()) {
        files::replace(&folder.join(name), format!("#!/bin/sh\n{script}\n").as_bytes(), Some(true))?;
    }
    let inherited = environment.get("PATH").unwrap_or_default();
    let search = env::join_paths([folder].into_iter().chain(env::split_paths(&inherited)));
    environment.set("PATH", search.unwrap_or(inherited.clone()));
    Ok(())
}

/// The variables that make pannier and `pkg-config` answer for a platform.
pub fn describing(platform: Platform, files: &Files) -> Vec<(OsString, OsString)> {
    const LIBRARIES: &str = "PKG_CONFIG_LIBDIR";
    let mut variables = vec![(TARGET_VARIABLE.into(), platform.triple().into())];
    if platform != Platform::HOST && files.variable(LIBRARIES.into()).is_none() {
        let triple = platform.gnu_triple();
        let folders = format!("/usr/lib/{triple}/pkgconfig:/usr/{triple}/lib/pkgconfig:/usr/share/pkgconfig");
        variables.push((LIBRARIES.into(), folders.into()));
    }
    variables
}

/// Makes a package's commands see another platform's C compiler under the usual names.
pub(super) fn aim_at(platform: Platform, environment: &mut Environment, files: &Files, cache: &Path) -> Result<()> {
    let scripts = ["cc", "gcc", "c++", "g++"].map(|name| (name, format!("exec {} \"$@\"", platform.tool(name))));
    environment.variables.extend(describing(platform, files));
    environment.set("CC", platform.tool("cc"));
    put_on_path(&scripts.each_ref().map(|(name, script)| (*name, script.as_str())), environment, cache)
}
