//! Compiles `pannier-syntax` a second time, with `std` and nothing else, into one object file.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

fn variable(name: &str) -> OsString {
    env::var_os(name).unwrap_or_else(|| panic!("cargo sets {name}"))
}

fn main() {
    let (out, syntax) = (PathBuf::from(variable("OUT_DIR")), PathBuf::from(variable("DEP_PANNIER_SYNTAX_SOURCES")));
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rerun-if-changed={}", syntax.display());

    // Optimising takes most of the time, and an unoptimised build of pannier is for tests.
    let level = if variable("OPT_LEVEL") == "0" { "-Copt-level=0" } else { "-Copt-level=s" };
    let rustc = |root: &Path, name: &str, uses: &[&str]| {
        let mut command = Command::new(variable("RUSTC"));
        command.arg(root).args(["--crate-name", name, "--edition=2024", "--cfg=in_programs", "--cap-lints=allow"]);
        command.args([level, "-Cpanic=abort", "-Cdebug-assertions=off", "-Ccodegen-units=1"]);
        command.arg("--target").arg(variable("TARGET")).arg("-L").arg(&out).arg("--out-dir").arg(&out);
        command.args(uses.iter().flat_map(|used| ["--extern", used]));
        command
    };
    run(rustc("src/base.rs".as_ref(), "pannier_base", &[]).arg("--crate-type=rlib"));
    run(rustc(&syntax.join("lib.rs"), "pannier_syntax", &["pannier_base"])
        .args(["--crate-type=rlib", "-Clinker-plugin-lto"]));
    run(rustc("src/primitives.rs".as_ref(), "whole", &["pannier_base", "pannier_syntax"]).args([
        "--crate-type=staticlib",
        "-Clto=fat",
        "--emit=obj,link",
    ]));

    // Only the primitives stay global, and section groups go, so that this `std` does not meet the runtime's.
    run(Command::new("objcopy")
        .args(["--strip-debug", "-R", ".group", "-R", ".llvmbc", "-R", ".llvmcmd", "-w", "-G", "caml_syntax_*"])
        .arg(out.join("whole.o"))
        .arg(out.join("parser.o")));
}

fn run(command: &mut Command) {
    let status = command.status().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
    assert!(status.success(), "{command:?} failed");
}
