//! Embeds the standard library's sources, and computes the two hashes by which a build knows its tools.

use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// The files under `folder`, in order. A packaged crate lacks the other crates' folders, and its version stands for
/// them.
fn files(folder: &str) -> io::Result<Vec<PathBuf>> {
    let (mut found, mut pending) = (Vec::new(), vec![PathBuf::from(folder)]);
    if !pending[0].exists() {
        return Ok(found);
    }
    println!("cargo::rerun-if-changed={folder}");
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            for entry in fs::read_dir(path)? {
                pending.push(entry?.path());
            }
        } else {
            found.push(path);
        }
    }
    found.sort();
    Ok(found)
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|wanted| found == *wanted))
}

fn hash<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> io::Result<u64> {
    let mut hasher = DefaultHasher::new();
    env!("CARGO_PKG_VERSION").hash(&mut hasher);
    for path in paths {
        (path, fs::read(path)?).hash(&mut hasher);
    }
    Ok(hasher.finish())
}

fn main() -> io::Result<()> {
    let mut library = files("stdlib")?;
    library.retain(|path| has_extension(path, &["ml", "mli"]));
    let mut compiler = [files("compiler")?, files("src")?].concat();
    compiler.retain(|path| has_extension(path, &["rs", "ml"]));
    compiler.extend(files("Cargo.lock")?);
    // Of the runtime, only the layout of values shapes generated code.
    let (layout, runtime): (Vec<_>, Vec<_>) =
        files("runtime")?.into_iter().partition(|path| path.to_string_lossy().contains("layout"));

    let mut table = String::from("&[\n");
    for path in &library {
        let name = path.strip_prefix("stdlib").unwrap_or(path);
        let _ = writeln!(table, "({name:?}, include_bytes!({:?})),", fs::canonicalize(path)?);
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join("embedded.rs"), table + "]")?;
    println!("cargo::rustc-env=PANNIER_COMPILER_HASH={:016x}", hash(compiler.iter().chain(&layout))?);
    println!("cargo::rustc-env=PANNIER_BUNDLE_HASH={:016x}", hash(library.iter().chain(&runtime))?);
    Ok(())
}
