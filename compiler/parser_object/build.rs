//! Compiles `pannier-syntax` a second time, with `std` and nothing else, into one object file.

use std::path::{Path, PathBuf};

use pannier_embed::{run, variable};

fn main() {
    let syntax = PathBuf::from(variable("DEP_PANNIER_SYNTAX_SOURCES"));
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rerun-if-changed={}", syntax.display());

    // Optimising takes most of the time, and an unoptimised build of pannier is for tests.
    let level = if variable("OPT_LEVEL") == "0" { "-Copt-level=0" } else { "-Copt-level=s" };
    pannier_embed::objects("caml_syntax_*", |target| {
        let compile = |root: &Path, name: &str, uses: &[&str], flags: &[&str]| {
            let uses = uses.iter().flat_map(|used| ["--extern", used]);
            run(target.rustc(root, name).args(["--cfg=in_programs", level]).args(uses).args(flags));
        };
        compile("src/base.rs".as_ref(), "pannier_base", &[], &["--crate-type=rlib"]);
        let library = ["--crate-type=rlib", "-Clinker-plugin-lto"];
        compile(&syntax.join("lib.rs"), "pannier_syntax", &["pannier_base"], &library);
        let whole = ["--crate-type=staticlib", "-Clto=fat", "--emit=obj,link"];
        compile("src/primitives.rs".as_ref(), "whole", &["pannier_base", "pannier_syntax"], &whole);
        target.folder.join("whole.o")
    });
}
