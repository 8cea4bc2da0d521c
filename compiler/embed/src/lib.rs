//! For the build scripts of the crates that programs link with: compiles Rust into one object file for each target.
//!
//! The targets are the one that pannier itself is built for, and those that `PANNIER_CROSS_TARGETS` lists. The latter are
//! compiled by `PANNIER_CROSS_RUSTC`, if that is set. Faults are panics, as is usual in a build script.

use std::ffi::OsString;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

pub struct Target {
    triple: String,
    rustc: OsString,
    /// Where `rustc` leaves its outputs, and finds libraries.
    pub folder: PathBuf,
}

/// A variable that cargo sets.
pub fn variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("cargo sets {name}"))
}

fn setting(name: &str) -> Option<String> {
    println!("cargo::rerun-if-env-changed={name}");
    env::var(name).ok().filter(|value| !value.is_empty())
}

/// Writes `objects.rs` in `OUT_DIR`: a slice of each target's triple and object. `compile` gives an object file, of
/// whose symbols only those that match `exported` stay global.
pub fn objects(exported: &str, compile: impl Fn(&Target) -> PathBuf) {
    let (out, own, rustc) = (PathBuf::from(variable("OUT_DIR")), variable("TARGET"), variable("RUSTC"));
    let (others, cross_rustc) = (setting("PANNIER_CROSS_TARGETS").unwrap_or_default(), setting("PANNIER_CROSS_RUSTC"));
    let others = others.split([',', ' ']).filter(|triple| !triple.is_empty() && *triple != own);
    let others = others.map(|triple| (triple, cross_rustc.as_ref().unwrap_or(&rustc)));

    let mut table = String::from("&[\n");
    for (triple, rustc) in [(own.as_str(), &rustc)].into_iter().chain(others) {
        let target = Target { triple: triple.to_owned(), rustc: rustc.into(), folder: out.join(triple) };
        fs::create_dir_all(&target.folder).expect("OUT_DIR is writable");
        let object = target.localise(&compile(&target), exported);
        let _ = writeln!(table, "({triple:?}, include_bytes!({object:?})),");
    }
    fs::write(out.join("objects.rs"), table + "]").expect("OUT_DIR is writable");
}

impl Target {
    /// The start of a command that compiles a crate.
    pub fn rustc(&self, root: impl AsRef<Path>, name: &str) -> Command {
        let mut command = Command::new(&self.rustc);
        command.arg(root.as_ref()).args(["--crate-name", name, "--edition=2024", "--cap-lints=allow"]);
        command.args(["-Cpanic=abort", "-Cdebug-assertions=off", "-Ccodegen-units=1", "--target", &self.triple]);
        command.arg("-L").arg(&self.folder).arg("--out-dir").arg(&self.folder);
        command
    }

    /// Hides the other symbols and drops section groups, so that a program can link several copies of `std`.
    fn localise(&self, whole: &Path, exported: &str) -> PathBuf {
        let is_native = self.triple == variable("HOST");
        let prefix = if is_native { String::new() } else { self.triple.replace("-unknown", "") + "-" };
        let object = self.folder.join("embedded.o");
        run(Command::new(prefix + "objcopy")
            .args(["--strip-debug", "-R", ".group", "-R", ".llvmbc", "-R", ".llvmcmd", "-w", "-G", exported])
            .args([whole, &object]));
        object
    }
}

pub fn run(command: &mut Command) {
    let status = command.status().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
    assert!(status.success(), "{command:?} failed");
}
