//! Compiles this crate a second time, with `std`, into the one object file that OCaml programs link with.

use pannier_embed::run;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var_os("CARGO_FEATURE_OBJECT").is_none() {
        return;
    }
    println!("cargo::rerun-if-changed=src");
    pannier_embed::objects("caml_*", |target| {
        let flags = ["--crate-type=staticlib", "-Copt-level=3", "-Clto=fat", "--emit=obj,link"];
        run(target.rustc("src/lib.rs", "pannier_runtime").args(flags));
        target.folder.join("pannier_runtime.o")
    });
}
