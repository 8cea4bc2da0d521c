//! Compiles this crate a second time, with `std`, into the one object file that OCaml programs link with.

use std::env;
use std::path::PathBuf;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var_os("CARGO_FEATURE_OBJECT").is_none() {
        return;
    }
    println!("cargo::rerun-if-changed=src");
    let variable = |name| env::var_os(name).unwrap_or_else(|| panic!("cargo sets {name}"));
    let out = PathBuf::from(variable("OUT_DIR"));

    run(Command::new(variable("RUSTC"))
        .args(["src/lib.rs", "--crate-name=pannier_runtime", "--edition=2024", "--crate-type=staticlib"])
        .args(["-Copt-level=3", "-Cpanic=abort", "-Clto=fat", "-Ccodegen-units=1", "--cap-lints=allow"])
        .args(["--emit=obj,link", "--target"])
        .arg(variable("TARGET"))
        .arg("--out-dir")
        .arg(&out));

    // Only the C interface stays global, and section groups go, so that a program can link a second copy of `std`.
    run(Command::new("objcopy")
        .args(["--strip-debug", "-R", ".group", "-R", ".llvmbc", "-R", ".llvmcmd", "-w", "-G", "caml_*"])
        .arg(out.join("pannier_runtime.o"))
        .arg(out.join("runtime.o")));
}

fn run(command: &mut Command) {
    let status = command.status().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
    assert!(status.success(), "{command:?} failed");
}
