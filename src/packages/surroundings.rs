//! What a package's commands and actions see of the machine: a short list of variables, and pannier under the names of
//! OCaml's tools, which `configure` scripts ask for. So no secret reaches a package, and no other OCaml does.

use std::env;
use std::path::Path;

use super::Result;
use crate::exec::Environment;
use crate::files::{self, Files};
use crate::workspace::toolchain;
use crate::{error, store};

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
    ("ocaml", r#"case $1 in -v*) exec "$PANNIER" opt "$1" ;; esac; s=$1; shift; exec "$PANNIER" run "$s" -- "$@""#),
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
    let name = format!("tools/{}", store::hex(pannier_base::Fingerprint::of(&TOOLS)));
    let folder = cache.join(name);
    for (name, script) in TOOLS.iter().filter(|(name, _)| !folder.join(name).exists()) {
        files::replace(&folder.join(name), format!("#!/bin/sh\n{script}\n").as_bytes(), Some(true))?;
    }
    let mut environment = Environment::shared(files, VARIABLES.iter().copied());
    let inherited = environment.get("PATH").unwrap_or_default();
    environment.set(
        "PATH",
        env::join_paths([folder].into_iter().chain(env::split_paths(&inherited))).unwrap_or(inherited.clone()),
    );
    environment.set(
        "PANNIER",
        env::current_exe().map_err(|cause| error(format!("Cannot find pannier's own file: {cause}.")))?,
    );
    environment.set("PANNIER_WHERE", headers);
    Ok(environment)
}
