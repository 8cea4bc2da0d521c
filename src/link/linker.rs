//! Chooses the linker that `cc` calls.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

use pannier_base::Platform;

/// Names a linker as `cc -fuse-ld=` does, in place of the one that would be chosen.
const CHOICE: &str = "PANNIER_LINKER";

/// The arguments that make `cc` use the fastest linker present. Rust's own lld comes first, since it starts sooner
/// than a distribution's. Gold is left out: it lacks `-z start-stop-gc`.
pub fn fastest(platform: Platform) -> Vec<OsString> {
    let using = |name: &str| OsString::from(format!("-fuse-ld={name}"));
    if let Ok(name) = env::var(CHOICE) {
        return vec![using(&name)];
    }
    if let Some(folder) = rust_lld() {
        return vec!["-B".into(), folder.into(), using("lld")];
    }
    let path = env::var_os("PATH").unwrap_or_default();
    let is_installed =
        |name: &&str| env::split_paths(&path).any(|it| it.join(platform.tool(&format!("ld.{name}"))).is_file());
    ["lld", "mold"].into_iter().find(is_installed).map(using).into_iter().collect()
}

/// The folder of `ld.lld` in a toolchain that rustup installed. Asking `rustc` would take as long as the link.
fn rust_lld() -> Option<PathBuf> {
    let rustup = env::var_os("RUSTUP_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".rustup")))?;
    let toolchains = rustup.join("toolchains").read_dir().ok()?.flatten();
    let folders =
        toolchains.map(|toolchain| toolchain.path().join(format!("lib/rustlib/{}/bin/gcc-ld", Platform::HOST)));
    folders.filter(|folder| folder.join("ld.lld").is_file()).max()
}
